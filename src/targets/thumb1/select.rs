//! The part of selection that patterns cannot say: addresses of symbols, barriers, long carry chains, jumps and calls.

use super::Thumb1;
use super::isa::elf::{GOT_PREL, GOTTPOFF, TLSGD, TPOFF};
use super::isa::op::*;
use super::isa::reg::SP;
use super::pseudos::*;
use crate::dag::{Detail, NodeId, Op, Ordering, Reach, Type};
use crate::hooks::{Emitter, Selection};
use crate::mc::{Features, Modifier, Table};
use crate::mir::{Inst, Operand, SlotId, SlotKind, VReg};
use crate::targets::common::arm_conditions::Code;
use crate::targets::common::probes::Probing;
use crate::targets::common::select::{carry_chain, stack_operation};

impl Selection for Thumb1 {
    fn instructions(&self) -> &'static Table {
        self.table
    }

    fn features(&self) -> Features {
        self.features
    }

    fn load_constant(&self, emitter: &mut Emitter, result: VReg, _ty: Type, value: i64) {
        emitter.build(LI, result, &[Operand::Imm((value as i32).into())]);
    }

    fn load_address(&self, emitter: &mut Emitter, result: VReg, leaf: NodeId, offset: i32) {
        let node = &emitter.dag[leaf];
        let reach = match node.detail {
            Detail::Slot(slot) => {
                // One instruction gives the address only if it is a multiple of 4.
                let slot_data = &mut emitter.function.frame.slots[slot];
                if slot_data.kind == SlotKind::Local {
                    slot_data.align = slot_data.align.max(4);
                }
                return emitter.build(ADDRESS, result, &[Operand::Slot(slot), Operand::Imm(offset.into())]);
            }
            _ => node.address().expect("any other address is a symbol's").reach,
        };
        let (opcode, modifier) = match (node.op, reach) {
            (Op::TlsAddress, Reach::Dynamic) => (RELATIVE, TLSGD),
            (Op::TlsAddress, Reach::Table) => (RELATIVE, GOTTPOFF),
            (Op::TlsAddress, _) => (LITERAL, TPOFF),
            (_, Reach::Table) => (RELATIVE, GOT_PREL),
            _ => (if self.is_position_independent { RELATIVE } else { LITERAL }, Modifier::NONE),
        };
        let symbol = emitter.symbol(leaf, offset, modifier);
        if reach != Reach::Table {
            return emitter.build(opcode, result, &[symbol]);
        }
        let entry = emitter.compute(opcode, &[symbol]);
        emitter.build(LDR_IMM, result, &[entry, Operand::Imm(0)]);
    }

    fn fence_access(&self, emitter: &mut Emitter, is_after: bool) -> bool {
        let access = &emitter.dag[emitter.node];
        let is_needed = match access.op {
            Op::Load => is_after,
            _ => !is_after || access.memory().ordering == Ordering::Sequential,
        };
        if is_needed {
            barrier(emitter);
        }
        true
    }

    fn select(&self, emitter: &mut Emitter, node: NodeId) -> Option<&'static str> {
        let dag = emitter.dag;
        match (dag[node].op, dag[node].detail) {
            (Op::ProbeStack, Detail::Int(stride)) => self.select_probes(emitter, stride),
            (Op::Fence, _) => barrier(emitter),
            (Op::AddParts, _) => carry_chain(emitter, [ADDS, ADCS, ADCS], &[]),
            (Op::SubParts, _) => carry_chain(emitter, [SUBS, SBCS, SBCS], &[]),
            (Op::SetCcParts, _) => {
                carry_chain(emitter, [CMP, SBCS, SBCS], &[]);
                emitter.define(SELECT_FLAGS, &[Operand::Imm(1), Operand::Imm(0), Code::of(dag[node].cond()).into()]);
            }
            (op @ (Op::BrTable | Op::BrIndirect), Detail::Table(table)) => {
                let inputs = [emitter.read(dag.operand(node, 0)), Operand::JumpTable(table, Modifier::NONE)];
                emitter.build(if op == Op::BrTable { BR_TABLE } else { BR_INDIRECT }, None, &inputs);
            }
            _ => stack_operation(emitter, SP, self.frame_pointer())?,
        }
        Some(dag[node].op.name())
    }

    fn store_argument(&self, emitter: &mut Emitter, value: Operand, _ty: Type, slot: SlotId, offset: u32) {
        emitter.build(STR_IMM, None, &[value, Operand::Slot(slot), Operand::Imm(offset.into())]);
    }

    fn call(&self, emitter: &mut Emitter, callee: NodeId, _is_tail: bool) -> Inst {
        if emitter.dag[callee].op == Op::GlobalAddress {
            return emitter.inst(BL, &[emitter.symbol(callee, 0, Modifier::NONE)]);
        }
        let address = emitter.read(callee);
        emitter.inst(BLX, &[address])
    }

    fn ret(&self, emitter: &mut Emitter) -> Inst {
        emitter.inst(RET, &[])
    }
}

fn barrier(emitter: &mut Emitter) {
    const FULL_SYSTEM: Operand = Operand::Imm(15);
    emitter.build(DMB, None, &[FULL_SYSTEM]);
}
