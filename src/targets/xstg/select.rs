//! The part of selection that patterns cannot say: constants, addresses, indirect jumps and calls.

use super::Xstg;
use super::abi::{FRAME_POINTER, STACK_POINTER, TAIL_ADDRESS};
use super::emit::{RET, TAIL, TAILABS};
use super::isa::{ADDI, CALL, CALLABS, FENCE, JABS, LOADU, MOVIMM, SHLI, STORE};
use crate::dag::{Detail, NodeId, Op, Type};
use crate::hooks::{Emitter, InlineAssembly, Selection};
use crate::mc::{Features, Modifier, Table};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Inst, SlotId, VReg};
use crate::targets::common::select::{CallRows, stack_operation};

const WORD: Operand = Imm(64);

const CALLS: CallRows =
    CallRows { direct: CALL, indirect: CALLABS, tail: TAIL, indirect_tail: TAILABS, tail_callee: TAIL_ADDRESS };

impl InlineAssembly for Xstg {}

impl Selection for Xstg {
    fn instructions(&self) -> &'static Table {
        self.table
    }

    fn features(&self) -> Features {
        self.features
    }

    fn load_constant(&self, emitter: &mut Emitter, result: VReg, ty: Type, value: i64) {
        emitter.build(MOVIMM, result, &[Imm(value), Imm(ty.bits().into())]);
    }

    /// There is one thread, so a thread-local variable is addressed like any other.
    fn load_address(&self, emitter: &mut Emitter, result: VReg, leaf: NodeId, offset: i32) {
        match emitter.dag[leaf].detail {
            Detail::Slot(slot) => emitter.build(ADDI, result, &[Operand::Slot(slot), Imm(offset.into()), WORD]),
            _ => emitter.build(MOVIMM, result, &[emitter.symbol(leaf, offset, Modifier::NONE), WORD]),
        }
    }

    fn select(&self, emitter: &mut Emitter, node: NodeId) -> Option<&'static str> {
        let dag = emitter.dag;
        match (dag[node].op, dag[node].detail) {
            (op @ (Op::BrTable | Op::BrIndirect), Detail::Table(table)) => {
                let (mut to, table) = (emitter.read(dag.operand(node, 0)), Operand::JumpTable(table, Modifier::NONE));
                if op == Op::BrTable {
                    let scaled = emitter.compute(SHLI, &[to, Imm(3), WORD]);
                    to = emitter.compute(LOADU, &[scaled, table, WORD]);
                }
                emitter.build(JABS, None, &[to, table]);
            }
            (Op::ThreadPointer, _) => emitter.define(MOVIMM, &[Imm(0), WORD]),
            (Op::Fence, _) => emitter.build(FENCE, None, &[]),
            _ => stack_operation(emitter, STACK_POINTER, FRAME_POINTER)?,
        }
        Some(dag[node].op.name())
    }

    fn store_argument(&self, emitter: &mut Emitter, value: Operand, _: Type, slot: SlotId, offset: u32) {
        emitter.build(STORE, None, &[value, Operand::Slot(slot), Imm(offset.into()), WORD]);
    }

    fn call(&self, emitter: &mut Emitter, callee: NodeId, is_tail: bool) -> Inst {
        CALLS.call(emitter, callee, is_tail)
    }

    fn ret(&self, emitter: &mut Emitter) -> Inst {
        emitter.inst(RET, &[])
    }
}
