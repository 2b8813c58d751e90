//! Which instructions the passes over SSA form may move, share or delete.

use std::hash::BuildHasher;

use crate::mc::{Effects, RegSet};
use crate::mir::{Inst, Operand, Reg, Role, VReg, generic};

/// The effects that an instruction can have and still do nothing but compute its results.
const HARMLESS: Effects = Effects::COMMUTES.union(Effects::SETS_FLAGS);

/// Whether a later instruction of the block reads the flags that `insts[at]` sets.
#[inline]
fn sets_live_flags(insts: &[Inst], at: usize) -> bool {
    insts[at].effects.contains(Effects::SETS_FLAGS) && are_flags_live(&insts[at + 1..])
}

/// Whether the rest of a block reads the flags before it sets them.
#[inline]
pub(super) fn are_flags_live(rest: &[Inst]) -> bool {
    let touches = Effects::READS_FLAGS | Effects::SETS_FLAGS | Effects::CALL;
    let first = rest.iter().find(|inst| inst.effects.intersects(touches));
    first.is_some_and(|inst| inst.effects.contains(Effects::READS_FLAGS))
}

fn is_marker(inst: &Inst) -> bool {
    matches!(inst.opcode, generic::ENTRY | generic::UNREACHABLE)
}

/// Whether `insts[at]` can go if nothing reads the registers that it defines.
#[inline]
pub(super) fn is_removable(insts: &[Inst], at: usize) -> bool {
    let inst = &insts[at];
    (HARMLESS | Effects::LOADS | Effects::READS_FLAGS).contains(inst.effects)
        && !is_marker(inst)
        && !sets_live_flags(insts, at)
}

/// The result of `insts[at]`, if it has just one and that depends on nothing but its virtual operands.
#[inline]
pub(super) fn pure_result(insts: &[Inst], at: usize, constants: RegSet) -> Option<VReg> {
    let inst = &insts[at];
    if !HARMLESS.contains(inst.effects) || is_marker(inst) || inst.opcode == generic::INLINE_ASM {
        return None;
    }
    let [Operand::Reg(Reg::Virtual(result), Role::Def | Role::EarlyDef), inputs @ ..] = &inst.operands[..] else {
        return None;
    };
    let is_fixed = |operand: &Operand| match *operand {
        Operand::Reg(_, role) if role.is_def() => false,
        Operand::Reg(Reg::Physical(reg), _) => constants.contains(reg),
        _ => true,
    };
    (inputs.iter().all(is_fixed) && !sets_live_flags(insts, at)).then_some(*result)
}

pub(super) fn virtual_inputs(inst: &Inst) -> impl Iterator<Item = VReg> {
    inst.operands.iter().filter_map(|operand| match *operand {
        Operand::Reg(Reg::Virtual(reg), role) if !role.is_def() => Some(reg),
        _ => None,
    })
}

pub(super) fn virtual_results(inst: &Inst) -> impl Iterator<Item = VReg> {
    inst.operands.iter().filter_map(|operand| match *operand {
        Operand::Reg(Reg::Virtual(reg), role) if role.is_def() => Some(reg),
        _ => None,
    })
}

/// Whether `inst` makes a constant or a fixed address, which the allocator can make again instead of spilling it.
#[inline]
pub(super) fn is_constant(inst: &Inst) -> bool {
    virtual_inputs(inst).next().is_none()
}

/// Whether two pure instructions give equal results.
pub(super) fn same_computation(first: &Inst, second: &Inst) -> bool {
    first.opcode == second.opcode && first.operands[1..] == second.operands[1..]
}

/// A hash that is equal when opcodes and `operands` are. A symbol's number varies from run to run, so it must
/// never decide an order.
#[inline]
pub(super) fn fingerprint(inst: &Inst, operands: &[Operand]) -> u64 {
    let word = |operand: &Operand| match *operand {
        Operand::Reg(Reg::Virtual(reg), _) => u64::from(reg.0) | 1 << 40,
        Operand::Reg(Reg::Physical(reg), _) => u64::from(reg.0) | 2 << 40,
        Operand::Imm(value) => value as u64,
        other => rustc_hash::FxBuildHasher.hash_one(other),
    };
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    operands.iter().map(word).fold(mix(0, inst.opcode.0.into()), mix)
}

/// Takes `inst` out of its block, leaving a gap for [`close_gaps`].
#[inline]
pub(crate) fn take(inst: &mut Inst) -> Inst {
    std::mem::replace(inst, gap())
}

#[inline]
fn gap() -> Inst {
    Inst::new(generic::IMPLICIT_DEF, Effects::PURE, &[])
}

/// Moves each of `additions`, which are in the order of the code, to just before the instruction at its position.
pub(crate) fn insert_all(insts: &mut Vec<Inst>, additions: &mut Vec<(usize, Inst)>) {
    let mut end = insts.len();
    insts.resize_with(end + additions.len(), gap);
    while let Some((position, added)) = additions.pop() {
        let earlier = additions.len();
        (position..end).rev().for_each(|from| insts.swap(from, from + earlier + 1));
        (insts[position + earlier], end) = (added, position);
    }
}

pub(crate) fn close_gaps(insts: &mut Vec<Inst>) {
    insts.retain(|inst| inst.opcode != generic::IMPLICIT_DEF || !inst.operands.is_empty());
}
