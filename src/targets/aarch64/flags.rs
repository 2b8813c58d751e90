//! Drops comparisons whose flags another instruction gives.

use super::isa::op::*;
use super::isa::reg::ZR;
use super::pairing::writes;
use crate::mc::{Effects, Opcode};
use crate::mir::{Function, Inst, Operand};
use crate::passes::{close_gaps, take};
use crate::support::index::IndexVec;
use crate::targets::common::flow::count_entries;

/// How many instructions apart a comparison and a subtraction may be.
const WINDOW: usize = 12;
const CHANGES_FLAGS: Effects = Effects::SETS_FLAGS.union(Effects::CALL);

/// The addition or subtraction that does the same to its result as an `adds` or a `subs`.
fn without_flags(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        SUBSW_I => SUBW_I,
        SUBSX_I => SUBX_I,
        SUBSW_S => SUBW_S,
        SUBSX_S => SUBX_S,
        SUBSW_E => SUBW_E,
        SUBSX_E => SUBX_E,
        ADDSW_I => ADDW_I,
        ADDSX_I => ADDX_I,
        ADDSW_S => ADDW_S,
        ADDSX_S => ADDX_S,
        _ => return None,
    })
}

/// Whether `plain` has the inputs of `comparison`, which a sum of two registers may have either way round.
fn has_inputs_of(plain: &Inst, comparison: &Inst) -> bool {
    match (plain.opcode, &plain.operands[1..], &comparison.operands[1..]) {
        (ADDW_S | ADDX_S, &[x, y, shift @ Operand::Imm(0)], inputs) if inputs == [y, x, shift] => true,
        (_, own, inputs) => own == inputs,
    }
}

fn is_comparison(inst: &Inst) -> bool {
    inst.effects == Effects::SETS_FLAGS && inst.defs().all(|reg| reg == ZR.into())
}

/// In SSA form, makes one `subs` or `adds` of a comparison and that operation on the same operands, where the earlier
/// stands.
pub(super) fn merge_subtractions(function: &mut Function) {
    for block in function.blocks.iter_mut() {
        let (insts, mut has_gaps) = (&mut block.insts, false);
        for at in 0..insts.len() {
            let Some(plain) = without_flags(insts[at].opcode).filter(|_| is_comparison(&insts[at])) else { continue };
            let is_twin = |&other: &usize| insts[other].opcode == plain && has_inputs_of(&insts[other], &insts[at]);
            let leaves_flags = |&other: &usize| !insts[other].effects.intersects(CHANGES_FLAGS | Effects::READS_FLAGS);
            let earlier = (at.saturating_sub(WINDOW)..at).rev().take_while(leaves_flags);
            let later = (at + 1..insts.len().min(at + WINDOW))
                .take_while(|&other| !insts[other].effects.contains(Effects::CALL));
            if let Some(twin) = earlier.chain(later).find(is_twin) {
                function.notes.rewrote("merge_into_subs", [insts[at].origin, insts[twin].origin]);
                let (result, mut merged) = (take(&mut insts[twin]).operands[0], take(&mut insts[at]));
                merged.operands[0] = result;
                insts[at.min(twin)] = merged;
                has_gaps = true;
            }
        }
        if has_gaps {
            close_gaps(insts);
        }
    }
}

/// Once blocks are placed, drops a comparison that is still in the flags, from its own block or its only predecessor.
pub(super) fn drop_repeated_comparisons(function: &mut Function) {
    let entries = count_entries(function);
    let mut inherited = IndexVec::filled(None::<Inst>, function.blocks.len());
    for &id in &function.layout {
        let (block, mut held) = (&mut function.blocks[id], inherited[id].take());
        block.insts.retain(|inst| {
            if let Some(held) =
                held.as_ref().filter(|held| held.opcode == inst.opcode && held.operands == inst.operands)
            {
                function.notes.rewrote("drop_comparison", [held.origin, inst.origin]);
                return false;
            }
            let changes_input = |held: &Inst| held.uses().any(|reg| writes(inst, reg));
            if inst.effects.intersects(CHANGES_FLAGS) || held.as_ref().is_some_and(changes_input) {
                held = is_comparison(inst).then(|| inst.clone());
            }
            true
        });
        let is_direct = |inst: &Inst| matches!(inst.operands.first(), Some(Operand::Block(_)));
        if held.is_some() && block.insts.last().is_some_and(is_direct) {
            block
                .successors
                .iter()
                .filter(|edge| entries[edge.to] == 1)
                .for_each(|edge| inherited[edge.to] = held.clone());
        }
    }
}
