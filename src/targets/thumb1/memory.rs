//! Selects loads and stores, and their addresses.

use super::isa::op::*;
use super::pseudos::ADDRESS;
use crate::dag::{Detail, Memory, NodeId, Op, Ordering, Reach, Type};
use crate::hooks::Emitter;
use crate::mir::{Operand, SlotId, SlotKind};

pub(super) fn load(emitter: &mut Emitter, node: NodeId, memory: Memory) {
    let address = address(emitter, emitter.dag.operand(node, 0), memory);
    let (size, is_signed) = (memory.bytes.ilog2() as usize, memory.sign_extends && memory.bytes < 4);
    match (address[1], is_signed) {
        (Operand::Imm(_), false) => emitter.define([LDRB_IMM, LDRH_IMM, LDR_IMM][size], &address),
        // Only the forms with an index extend the sign.
        (Operand::Imm(_), true) => {
            let unsigned = emitter.compute([LDRB_IMM, LDRH_IMM][size], &address);
            if is_only_compared_with_zero(emitter, node) {
                // A shift keeps the sign as well, and stands in for the comparison.
                emitter.define(LSLS_IMM, &[unsigned, Operand::Imm((32 - memory.bits()).into())]);
            } else {
                emitter.define([SXTB, SXTH][size], &[unsigned]);
            }
        }
        (_, false) => emitter.define([LDRB, LDRH, LDR][size], &address),
        (_, true) => emitter.define([LDRSB, LDRSH][size], &address),
    }
    barrier_if(emitter, memory.ordering.acquires());
}

fn is_only_compared_with_zero(emitter: &Emitter, node: NodeId) -> bool {
    let dag = emitter.dag;
    let is_test = |user: NodeId| dag[user].op == Op::SetCc && dag.signed_value(dag.operand(user, 1)) == Some(0);
    dag.has_one_use(node) && dag.users(node).all(is_test)
}

pub(super) fn store(emitter: &mut Emitter, node: NodeId, memory: Memory) {
    let [value, target] = emitter.dag.inputs(node);
    let (value, [base, offset]) = (emitter.read(value), address(emitter, target, memory));
    let opcodes = if offset.reg().is_some() { [STRB, STRH, STR] } else { [STRB_IMM, STRH_IMM, STR_IMM] };
    barrier_if(emitter, memory.ordering.releases());
    emitter.build(opcodes[memory.bytes.ilog2() as usize], None, &[value, base, offset]);
    barrier_if(emitter, memory.ordering == Ordering::Sequential);
}

pub(super) fn barrier_if(emitter: &mut Emitter, is_needed: bool) {
    const FULL_SYSTEM: Operand = Operand::Imm(15);
    if is_needed {
        emitter.build(DMB, None, &[FULL_SYSTEM]);
    }
}

/// The operand for a slot whose address is taken. One instruction gives that only if it is a multiple of 4.
pub(super) fn aligned_slot(emitter: &mut Emitter, slot: SlotId) -> Operand {
    let slot_data = &mut emitter.function.frame.slots[slot];
    if slot_data.kind == SlotKind::Local {
        slot_data.align = slot_data.align.max(4);
    }
    Operand::Slot(slot)
}

/// The base of an access, and its offset or index.
fn address(emitter: &mut Emitter, address: NodeId, memory: Memory) -> [Operand; 2] {
    let (dag, size) = (emitter.dag, i64::from(memory.bytes));
    let (base, offset) = dag.base_and_offset(address);
    // The part of a number that the instruction can hold.
    let low = |value: i64| value & (31 * size);
    let (base, offset) = match (dag[base].op, dag[base].detail) {
        (Op::FrameIndex, Detail::Slot(slot)) if size == 4 => (Operand::Slot(slot), offset),
        // Only words can be reached from the stack pointer.
        (Op::FrameIndex, Detail::Slot(slot)) => {
            let inputs = [aligned_slot(emitter, slot), Operand::Imm(offset - low(offset))];
            (emitter.compute(ADDRESS, &inputs), low(offset))
        }
        (Op::Constant, Detail::Int(value)) if offset == 0 => {
            (emitter.constant(Type::I32, value - low(value)), low(value))
        }
        (Op::Add, _) if offset == 0 && !emitter.is_needed(base) && is_only_an_address(emitter, base) => {
            return dag.inputs(base).map(|term| emitter.read(term));
        }
        _ if offset == low(offset) => (emitter.read(base), offset),
        _ if emitter.is_needed(address) => (emitter.read(address), 0),
        // Neighbouring fields then share a literal.
        (Op::GlobalAddress, Detail::Symbol(symbol)) if symbol.reach == Reach::Direct && offset > 0 => {
            let near = emitter.temporary(Type::I32);
            emitter.target.load_address(emitter, near, base, (offset - low(offset)) as i32);
            (Operand::read(near), low(offset))
        }
        _ if (-255..0).contains(&offset) => (emitter.read(address), 0),
        _ => return [emitter.read(base), emitter.constant(Type::I32, offset)],
    };
    [base, Operand::Imm(offset)]
}

/// Whether every user of a sum can add its terms for itself.
fn is_only_an_address(emitter: &Emitter, sum: NodeId) -> bool {
    let dag = emitter.dag;
    let folds = |user: NodeId| dag[user].op == Op::Load || dag[user].op == Op::Store && dag.operand(user, 0) != sum;
    dag.users(sum).take(4).all(folds)
}
