//! The part of RISC-V's selection that patterns cannot say: constants, addresses, atomics, jumps and calls.

use super::isa::feature::RV64;
use super::isa::modifier::{HI, LO};
use super::isa::op::*;
use super::isa::reg::{S0, SP, T1, TP, ZERO};
use super::pseudos::*;
use super::{RiscV, atomics, floats, words};
use crate::dag::{Detail, NodeId, Op, Reach, Type};
use crate::hooks::{Emitter, Selection};
use crate::mc::{Features, Modifier, PhysReg, Table};
use crate::mir::{Function, Goal, Inst, Operand, RegClass, SlotId, VReg};
use crate::targets::common::probes::Probing;
use crate::targets::common::select::{CallRows, stack_operation};

/// From this many entries on, halving a jump table pays for the longer code that reads it.
const NEAR_TABLE_ENTRIES: usize = 7;

const CALLS: CallRows = CallRows { direct: CALL, indirect: CALLR, tail: TAIL, indirect_tail: TAILR, tail_callee: T1 };

impl Selection for RiscV {
    fn instructions(&self) -> &'static Table {
        self.table
    }

    fn features(&self) -> Features {
        self.features
    }

    fn class_of(&self, ty: Type) -> RegClass {
        self.registers.class_of(ty)
    }

    fn zero_register(&self) -> Option<PhysReg> {
        Some(ZERO)
    }

    /// On RV64 an `i32` is always sign-extended.
    fn takes_any_bits(&self, ty: Type) -> bool {
        ty != Type::I32 || ty == self.legality.word
    }

    fn is_boxed(&self, ty: Type) -> bool {
        ty == Type::Float(32)
    }

    fn load_constant(&self, emitter: &mut Emitter, result: VReg, ty: Type, value: i64) {
        if ty.is_float() {
            return self.load_float(emitter, result, ty, value);
        }
        emitter.build(LI, result, &[Operand::Imm(value)]);
    }

    fn load_address(&self, emitter: &mut Emitter, result: VReg, leaf: NodeId, offset: i32) {
        let node = &emitter.dag[leaf];
        let opcode = match (node.op, node.detail) {
            (_, Detail::Slot(slot)) => {
                return emitter.build(ADDI, result, &[Operand::Slot(slot), Operand::Imm(offset.into())]);
            }
            (Op::TlsAddress, Detail::Symbol(address)) => match address.reach {
                Reach::Dynamic => LA_TLS_GD,
                Reach::Table => LA_TLS_IE,
                Reach::Direct | Reach::Weak => LA_TLS_LE,
            },
            (Op::GlobalAddress, _) if !self.is_relative => LA,
            (_, Detail::Symbol(address)) if address.reach == Reach::Direct => LLA,
            _ => LGA,
        };
        emitter.build(opcode, result, &[emitter.symbol(leaf, offset, Modifier::NONE)]);
    }

    fn relocations(&self) -> &'static [(&'static str, Modifier)] {
        &[("hi", HI), ("lo", LO)]
    }

    fn fence_access(&self, emitter: &mut Emitter, is_after: bool) -> bool {
        atomics::fence_access(emitter, is_after);
        true
    }

    fn select(&self, emitter: &mut Emitter, node: NodeId) -> Option<&'static str> {
        let dag = emitter.dag;
        match (dag[node].op, dag[node].detail) {
            (Op::AtomicRmw | Op::AtomicCmpSwap, _) => atomics::update(emitter, node, self.xlen),
            (Op::Fence, Detail::Fence(ordering)) => atomics::fence(emitter, ordering),
            (Op::BrTable, Detail::Table(table)) => {
                self.jump_through(emitter, Operand::JumpTable(table, Modifier::NONE))
            }
            (Op::BrIndirect, Detail::Table(table)) => {
                let address = Operand::read(emitter.vreg(dag.operand(node, 0)));
                emitter.build(BRIND, None, &[address, Operand::JumpTable(table, Modifier::NONE)]);
            }
            (Op::Bitcast | Op::BuildPair | Op::ExtractElement, _) => self.select_float_bits(emitter, node)?,
            (Op::ProbeStack, Detail::Int(stride)) => self.select_probes(emitter, stride),
            (Op::ThreadPointer, _) => emitter.copy_from(TP),
            _ => stack_operation(emitter, SP, S0)?,
        }
        Some(dag[node].op.name())
    }

    fn store_argument(&self, emitter: &mut Emitter, value: Operand, ty: Type, slot: SlotId, offset: u32) {
        let opcode = if ty.is_float() { [FSW, FSD] } else { [SW, SD] }[usize::from(ty.bits() == 64)];
        emitter.build(opcode, None, &[value, Operand::Slot(slot), Operand::Imm(offset.into())]);
    }

    fn call(&self, emitter: &mut Emitter, callee: NodeId, is_tail: bool) -> Inst {
        CALLS.call(emitter, callee, is_tail)
    }

    fn ret(&self, emitter: &mut Emitter) -> Inst {
        emitter.inst(emitter.function.frame.interrupt_return.unwrap_or(RET), &[])
    }

    fn refine(&self, function: &mut Function) {
        floats::drop_repeated_transfers(function);
        if self.features.contains(RV64) && function.notes.allows("drop_extension") {
            words::drop_needless_extensions(function, &self.halves, self.features);
        }
    }
}

impl RiscV {
    fn jump_through(&self, emitter: &mut Emitter, table: Operand) {
        let index = emitter.read(emitter.dag.operand(emitter.node, 0));
        let Operand::JumpTable(id, _) = table else { unreachable!("{table:?} is no table") };
        if emitter.function.goal == Goal::MinSize && emitter.function.jump_tables[id].blocks.len() >= NEAR_TABLE_ENTRIES
        {
            let distance = emitter.compute(TABLE_ENTRY, &[index, table]);
            return emitter.build(BRIND_NEAR, None, &[distance, table]);
        }
        let scaled = emitter.compute(SLLI, &[index, Operand::Imm(2)]);
        if self.is_relative {
            let start = emitter.compute(LLA, &[table]);
            let entry = emitter.compute(ADD, &[scaled, start]);
            let distance = emitter.compute(LW, &[entry, Operand::Imm(0)]);
            let address = emitter.compute(ADD, &[distance, start]);
            return emitter.build(BRIND_OFFSET, None, &[address, table]);
        }
        // `%lo` cannot go in the load: a linker that relaxes it replaces the base register, and the index with it.
        let start = emitter.compute(LA, &[table]);
        let entry = emitter.compute(ADD, &[scaled, start]);
        let address = emitter.compute(LW, &[entry, Operand::Imm(0)]);
        emitter.build(BRIND, None, &[address, table]);
    }
}
