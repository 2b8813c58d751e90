//! The part of RISC-V's selection that patterns cannot say: addresses, memory, selects, jumps and calls.

use super::isa::feature::RV64;
use super::isa::modifier::{HI, LO};
use super::isa::op::*;
use super::isa::reg::{S0, SP, T1, TP, ZERO};
use super::pseudos::*;
use super::{RiscV, atomics, words};
use crate::dag::{Cond, Detail, NodeId, Op, Reach, Type};
use crate::hooks::{Emitter, Selection};
use crate::mc::{Features, Modifier, Opcode, PhysReg, Table};
use crate::mir::{Function, Goal, Inst, Operand, Reg, Role, SlotId, VReg};
use crate::support::bits::{fits_signed, sign_extend};
use crate::targets::common::select::{CallRows, stack_operation};

/// From this many entries on, halving a jump table pays for the longer code that reads it.
const NEAR_TABLE_ENTRIES: usize = 7;

const CALLS: CallRows = CallRows { direct: CALL, indirect: CALLR, tail: TAIL, indirect_tail: TAILR, tail_callee: T1 };

impl Selection for RiscV {
    fn instructions(&self) -> &'static Table {
        &TABLE
    }

    fn features(&self) -> Features {
        self.features
    }

    fn zero_register(&self) -> Option<PhysReg> {
        Some(ZERO)
    }

    /// On RV64 an `i32` is always sign-extended.
    fn takes_any_bits(&self, ty: Type) -> bool {
        ty != Type::I32 || ty == self.legality.word
    }

    fn takes_constant(&self, letter: char, value: i64) -> bool {
        match letter {
            'I' => fits_signed(value, 12),
            'J' => value == 0,
            'K' => (0..32).contains(&value),
            _ => false,
        }
    }

    fn load_constant(&self, emitter: &mut Emitter, result: VReg, _ty: Type, value: i64) {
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
            _ if self.is_absolute(emitter, leaf) => LA,
            (_, Detail::Symbol(address)) if address.reach == Reach::Direct => LLA,
            _ => LGA,
        };
        emitter.build(opcode, result, &[emitter.symbol(leaf, offset, Modifier::NONE)]);
    }

    fn select(&self, emitter: &mut Emitter, node: NodeId) -> Option<&'static str> {
        let dag = emitter.dag;
        match (dag[node].op, dag[node].detail) {
            (Op::Load, Detail::Memory(memory)) => {
                let is_signed = memory.sign_extends || memory.bits() == dag[node].ty.bits();
                let opcodes = if is_signed { [LB, LH, LW, LD] } else { [LBU, LHU, LWU, LD] };
                let address = self.address(emitter, dag.operand(node, 0));
                atomics::fenced(emitter, |emitter| emitter.define(opcodes[memory.bytes.ilog2() as usize], &address));
            }
            (Op::Store, Detail::Memory(memory)) => {
                let value = emitter.read(dag.operand(node, 0));
                let [base, offset] = self.address(emitter, dag.operand(node, 1));
                atomics::fenced(emitter, |emitter| {
                    emitter.build(store(memory.bytes.into()), None, &[value, base, offset])
                });
            }
            (Op::Select, _) => select_value(emitter, node),
            (Op::AtomicRmw | Op::AtomicCmpSwap, _) => atomics::update(emitter, node, self.xlen),
            (Op::Fence, Detail::Fence(ordering)) => atomics::fence(emitter, ordering),
            (Op::BrTable, Detail::Table(table)) => {
                self.jump_through(emitter, Operand::JumpTable(table, Modifier::NONE))
            }
            (Op::BrIndirect, Detail::Table(table)) => {
                let address = Operand::read(emitter.vreg(dag.operand(node, 0)));
                emitter.build(BRIND, None, &[address, Operand::JumpTable(table, Modifier::NONE)]);
            }
            (Op::ThreadPointer, _) => emitter.copy_from(TP),
            _ => stack_operation(emitter, SP, S0)?,
        }
        Some(dag[node].op.name())
    }

    fn store_argument(&self, emitter: &mut Emitter, value: Operand, ty: Type, slot: SlotId, offset: u32) {
        emitter.build(store(ty.bytes()), None, &[value, Operand::Slot(slot), Operand::Imm(offset.into())]);
    }

    fn call(&self, emitter: &mut Emitter, callee: NodeId, is_tail: bool) -> Inst {
        CALLS.call(emitter, callee, is_tail)
    }

    fn ret(&self, emitter: &mut Emitter) -> Inst {
        emitter.inst(emitter.function.frame.interrupt_return.unwrap_or(RET), &[])
    }

    fn refine(&self, function: &mut Function) {
        if self.features.contains(RV64) {
            words::drop_needless_extensions(function);
        }
    }
}

fn store(bytes: u32) -> Opcode {
    [SB, SH, SW, SD][bytes.ilog2() as usize]
}

impl RiscV {
    /// Whether `lui` can reach a symbol.
    fn is_absolute(&self, emitter: &Emitter, node: NodeId) -> bool {
        !self.is_relative && emitter.dag[node].op == Op::GlobalAddress
    }

    /// The base and the offset of an access.
    fn address(&self, emitter: &mut Emitter, address: NodeId) -> [Operand; 2] {
        let dag = emitter.dag;
        let (base, offset) = dag.base_and_offset(address);
        let split = |value: i64| (value.wrapping_sub(sign_extend(value as u64, 12)), sign_extend(value as u64, 12));
        // More accesses than two are better off sharing the whole address, since they can then be compressed.
        let is_rarely_used = (base == address || dag.has_one_use(base)) && dag.use_count(address) <= 2;
        let (base, offset) = match dag[base].detail {
            _ if self.is_absolute(emitter, base)
                && is_rarely_used
                && fits_signed(offset, 21)
                && !emitter.is_needed(address) =>
            {
                let high = emitter.compute(LUI, &[emitter.symbol(base, offset as i32, HI)]);
                return [high, emitter.symbol(base, offset as i32, LO)];
            }
            Detail::Slot(slot) if dag[base].op == Op::FrameIndex && fits_signed(offset, 12) => {
                (Operand::Slot(slot), offset)
            }
            Detail::Int(value) if dag[base].op == Op::Constant && fits_signed(value, 32) && offset == 0 => {
                (emitter.constant(dag[base].ty, split(value).0), split(value).1)
            }
            _ if fits_signed(offset, 12) => (emitter.read(base), offset),
            _ if emitter.is_needed(address) || !fits_signed(offset, 31) => (emitter.read(address), 0),
            _ => {
                let (high, low) = split(offset);
                let inputs = [emitter.read(base), emitter.constant(dag[base].ty, high)];
                (emitter.compute(ADD, &inputs), low)
            }
        };
        [base, Operand::Imm(offset)]
    }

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

/// A select becomes a branch over a move, once registers are known.
fn select_value(emitter: &mut Emitter, node: NodeId) {
    let dag = emitter.dag;
    let [condition, chosen, otherwise] = dag.inputs(node);
    let (compared, cond) = match dag[condition].op {
        Op::SetCc => (dag.inputs(condition).map(|operand| emitter.read(operand)), dag[condition].cond()),
        _ => ([emitter.read(condition), Operand::read(ZERO)], Cond::Ne),
    };
    let [chosen, otherwise] = [chosen, otherwise].map(|value| match dag.signed_value(value) {
        Some(number) if fits_signed(number, 12) => Operand::Imm(number),
        _ => Operand::Reg(Reg::Virtual(emitter.vreg(value)), Role::Hinted(0)),
    });
    let result = Operand::def(emitter.result(node));
    emitter
        .emit(emitter.inst(SELECT, &[result, compared[0], compared[1], Operand::Imm(cond as i64), chosen, otherwise]));
}
