//! Removes the comparisons whose flags another instruction sets anyway.

use super::isa::op::*;
use super::liveness::{FLAGS, Liveness, access};
use super::pseudos::{immediate, inst, register, with_immediate};
use super::registers::LOW;
use crate::hooks::Target;
use crate::mc::{Effects, RegSet};
use crate::mir::{Function, Goal, Inst, Operand, generic};
use crate::passes::liveness::{Access, Convention};
use crate::targets::common::arm_conditions::Code;
use crate::targets::common::flow::count_entries;

/// How far back the instruction that can stand in for a comparison is looked for.
const WINDOW: usize = 6;

/// The position of the comparison that decides a block's branch.
fn final_comparison(insts: &[Inst]) -> Option<usize> {
    let [.., compare, branch, _] = insts else { return None };
    (branch.opcode == B_COND && matches!(compare.opcode, CMP | CMP_IMM)).then_some(insts.len() - 3)
}

pub(super) fn fold_compares(function: &mut Function, target: &dyn Target) {
    if function.goal == Goal::CompileTime {
        return;
    }
    let convention = Convention::of(target);
    let mut liveness = None;
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        if let Some((at, shift)) = tested_extension(&function.blocks[id].insts, convention)
            && function.notes.allows("test_sign_by_shift")
            && let live = liveness.get_or_insert_with(|| Liveness::new(function, target)).within(function, id)
            && !live[at].contains(FLAGS)
            && !live[live.len() - 1].contains(register(&shift, 0))
        {
            function.notes.rewrote("test_sign_by_shift", [shift.origin]);
            function.blocks[id].insts[at] = shift;
        }
        if function.notes.allows("fold_cmp")
            && let Some(origins) = fold(&mut function.blocks[id].insts, convention)
        {
            function.notes.rewrote("fold_cmp", origins);
        }
    }
}

/// A sign extension that nothing in its block reads but the final comparison with zero, and the shift that can replace
/// it. That keeps the sign as well, and sets the flags.
fn tested_extension(insts: &[Inst], convention: Convention) -> Option<(usize, Inst)> {
    let end = final_comparison(insts).filter(|&at| insts[at].operands[1] == Operand::Imm(0))?;
    let (start, tested) = (end.saturating_sub(WINDOW), register(&insts[end], 0));
    let at = (start..end).rfind(|&at| matches!(insts[at].opcode, SXTB | SXTH) && register(&insts[at], 0) == tested)?;
    let mut between = insts[at + 1..end].iter().map(|inst| access(convention, inst));
    let shift =
        with_immediate(LSLS_IMM, tested, register(&insts[at], 1), if insts[at].opcode == SXTB { 24 } else { 16 });
    between
        .all(|it| !(it.read | it.written).contains(tested))
        .then_some((at, Inst { origin: insts[at].origin, ..shift }))
}

/// If the comparison has gone, returns its origin and that of the instruction which stands in for it.
fn fold(insts: &mut Vec<Inst>, convention: Convention) -> Option<[u32; 2]> {
    let at = final_comparison(insts)?;
    let (compare, cond) = (&insts[at], Code(immediate(&insts[at + 1], 0)));
    let (compared, origin) = (access(convention, compare).read, compare.origin);
    // What the instructions between the candidate and the comparison touch.
    let mut between = Access::default();
    for position in (at.saturating_sub(WINDOW)..at).rev() {
        let own = access(convention, &insts[position]);
        if let Some((setter, cond)) = stand_in(&insts[position], compare, cond) {
            // If something between sets the flags, it has to move down to the branch.
            let stays = !between.written.contains(FLAGS);
            let is_independent = (own.read & between.written).is_empty()
                && ((own.written - RegSet::single(FLAGS)) & (between.read | between.written)).is_empty();
            if between.read.contains(FLAGS) || !stays && !is_independent {
                return None;
            }
            let origins = [origin, setter.origin];
            insts[at + 1].operands[0] = cond.into();
            insts[if stays { position } else { at }] = setter;
            insts.remove(if stays { at } else { position });
            return Some(origins);
        }
        if !(own.written & compared).is_empty() || insts[position].effects.intersects(Effects::CALL | Effects::ORDERED)
        {
            return None;
        }
        between = Access { read: between.read | own.read, written: between.written | own.written };
    }
    None
}

/// `candidate` as an instruction that sets the flags for `compare`, and the condition to test after it.
fn stand_in(candidate: &Inst, compare: &Inst, cond: Code) -> Option<(Inst, Code)> {
    let (inputs, tested) = (&compare.operands[..], compare.operands[0].reg());
    let is_subtraction = matches!(candidate.opcode, SUBS | SUBS_IMM3) && candidate.operands[1..] == *inputs;
    if is_subtraction && inputs.iter().all(|input| input.reg() != candidate.operands[0].reg()) {
        return Some((candidate.clone(), cond));
    }
    // Other instructions tell only whether their result is zero or negative.
    let cond = match (inputs[1], cond) {
        (Operand::Imm(0), Code::EQ | Code::NE) => cond,
        (Operand::Imm(0), Code::LT) => Code::MI,
        (Operand::Imm(0), Code::GE) => Code::PL,
        _ => return None,
    };
    let holds = |position: usize| candidate.operands.get(position).is_some_and(|operand| operand.reg() == tested);
    match candidate.opcode {
        generic::COPY if (holds(0) || holds(1)) && [0, 1].iter().all(|&at| LOW.contains(register(candidate, at))) => {
            Some((Inst { origin: candidate.origin, ..inst(MOVS, &candidate.operands) }, cond))
        }
        // A user's instruction may set the flags in any way.
        opcode if opcode == generic::INLINE_ASM || opcode.is_users() => None,
        _ => {
            let gives_it = candidate.defs().next() == tested;
            (candidate.effects.contains(Effects::SETS_FLAGS) && gives_it).then(|| (candidate.clone(), cond))
        }
    }
}

/// Drops a comparison that starts a block, if the only block before it ends with the same one.
pub(super) fn share_compares(function: &mut Function, _: &dyn Target) {
    if function.goal == Goal::CompileTime || function.layout.len() == 1 || !function.notes.allows("share_cmp") {
        return;
    }
    let entries = count_entries(function);
    let mut repeating = Vec::new();
    for block in function.blocks.iter() {
        let Some(compare) = final_comparison(&block.insts).map(|at| &block.insts[at]) else { continue };
        let repeats = |first: &Inst| first.opcode == compare.opcode && first.operands == compare.operands;
        let successors = block.successors.iter().map(|edge| edge.to);
        repeating.extend(
            successors
                .filter(|&to| entries[to] == 1 && repeats(&function.blocks[to].insts[0]))
                .map(|to| (to, compare.origin)),
        );
    }
    for (block, kept) in repeating {
        let origin = function.blocks[block].insts.remove(0).origin;
        function.notes.rewrote("share_cmp", [origin, kept]);
    }
}
