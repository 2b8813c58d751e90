//! Merges neighbouring loads or stores into `ldp` and `stp`, and additions to a base into the access itself.
//!
//! Pairing runs twice. In SSA form no reuse of a register stands in its way, and after allocation it also finds spills.

use super::isa::op::{ADDX_I, SUBX_I};
use super::isa::reg::{SP, ZR};
use super::transfer::{self, Mode, Transfer};
use crate::mc::Effects;
use crate::mir::{Function, Inst, Notes, Operand, Reg, SlotKind};
use crate::passes::{close_gaps, take};

/// How many instructions apart two may be.
const WINDOW: usize = 16;
/// Nothing moves past an instruction with one of these.
const FENCES: Effects = Effects::ORDERED.union(Effects::CALL).union(Effects::BRANCH).union(Effects::RETURN);

pub(super) fn writes(inst: &Inst, reg: Reg) -> bool {
    inst.defs().any(|def| def == reg)
}

fn touches(inst: &Inst, reg: Reg) -> bool {
    inst.regs().any(|(other, _)| other == reg)
}

pub(super) fn pair_transfers(function: &mut Function) {
    let slots = &function.frame.slots;
    // The allocator can repeat the load of an argument, but not that of two.
    let is_argument = |base| matches!(base, Operand::Slot(slot) if matches!(slots[slot].kind, SlotKind::Incoming(_)));
    for block in function.blocks.iter_mut() {
        let mut has_gaps = false;
        for at in 0..block.insts.len() {
            if let Some(first) = Transfer::of(&block.insts[at]).filter(|it| !is_argument(it.base)) {
                has_gaps |= pair_first(&mut block.insts[at..], first, &mut function.notes).is_some();
            }
        }
        if has_gaps {
            close_gaps(&mut block.insts);
        }
    }
}

/// Looks for a partner for the first of `insts`, and moves one of them to the other.
fn pair_first(insts: &mut [Inst], first: Transfer, notes: &mut Notes) -> Option<()> {
    let (pair, is_load) = (first.access.paired?, first.access.is_load());
    let name = Some(if is_load { "pair_into_ldp" } else { "pair_into_stp" }).filter(|name| notes.allows(name))?;
    for at in 1..insts.len().min(WINDOW) {
        if (insts[0].effects | insts[at].effects).intersects(FENCES) {
            return None;
        }
        if insts[at].effects != insts[0].effects {
            continue;
        }
        let is_neighbour = |it: &Transfer| {
            (it.access.scaled, it.base) == (first.access.scaled, first.base)
                && (it.offset - first.offset).abs() == it.access.size
        };
        let Some(second) = Transfer::of(&insts[at]).filter(is_neighbour) else { continue };
        if first.base.reg().is_some_and(|base| insts[..at].iter().any(|earlier| writes(earlier, base))) {
            return None;
        }
        let (mut values, offset) = ([insts[0].operands[0], insts[at].operands[0]], first.offset.min(second.offset));
        let reached = if matches!(first.base, Operand::Slot(_)) { offset % first.access.size } else { offset };
        if transfer::access(pair).reaching(reached).is_none() || is_load && values[0] == values[1] {
            continue;
        }
        let can_move = |moved: Transfer, value: Operand| insts[1..at].iter().all(|other| can_pass(moved, value, other));
        // In SSA form a load can always rise and a store sink, as far as registers go.
        let mut moves = [(second, values[1], 0, at), (first, values[0], at, 0)];
        moves.rotate_left(usize::from(!is_load));
        let Some((.., kept, gone)) = moves.into_iter().find(|it| can_move(it.0, it.1)) else { continue };
        values.rotate_left(usize::from(second.offset < first.offset));
        notes.rewrote(name, [insts[0].origin, insts[at].origin]);
        take(&mut insts[gone]);
        insts[kept].opcode = pair;
        insts[kept].operands = [values[0], values[1], first.base, Operand::Imm(offset)].into();
        return Some(());
    }
    None
}

/// Whether the transfer of `value` may change places with `other`, which leaves its base alone.
fn can_pass(moved: Transfer, value: Operand, other: &Inst) -> bool {
    let (is_load, value) = (moved.access.is_load(), value.reg().expect("a register is transferred"));
    let conflicts = if is_load { Effects::STORES } else { Effects::STORES | Effects::LOADS };
    let is_zero = value == ZR.into();
    (is_zero || !if is_load { touches(other, value) } else { writes(other, value) })
        && (!other.effects.intersects(conflicts) || Transfer::of(other).is_some_and(|other| moved.is_apart_from(other)))
}

/// The register and the amount of an addition in place.
fn as_step(inst: &Inst) -> Option<(Reg, i64)> {
    match (inst.opcode, &inst.operands[..]) {
        (ADDX_I | SUBX_I, &[Operand::Reg(to, _), Operand::Reg(from, _), Operand::Imm(amount), Operand::Imm(0)])
            if to == from =>
        {
            Some((to, if inst.opcode == ADDX_I { amount } else { -amount }))
        }
        _ => None,
    }
}

/// After allocation, lets the nearest use of a base make the addition to it. The stack pointer stays where it is, since
/// it protects the memory above it.
pub(super) fn fold_steps(function: &mut Function) {
    for block in function.blocks.iter_mut() {
        let (insts, mut has_gaps) = (&mut block.insts, false);
        for at in 0..insts.len() {
            let Some((base, step)) = as_step(&insts[at]).filter(|it| it.0 != SP.into()) else { continue };
            let stops = |&other: &usize| touches(&insts[other], base) || insts[other].effects.intersects(FENCES);
            // Each with the offset of an access at the base's old value.
            let earlier = (at.saturating_sub(WINDOW)..at).rev().find(stops).map(|user| (user, 0));
            let later = (at + 1..insts.len().min(at + WINDOW)).find(stops).map(|user| (user, -step));
            let folded = earlier.into_iter().chain(later).find_map(|(user, old)| {
                let transfer = Transfer::of(&insts[user]).filter(|it| it.base.reg() == Some(base))?;
                let mode = match transfer.offset - old {
                    0 => Mode::PostIndex,
                    offset if offset == step => Mode::PreIndex,
                    _ => return None,
                };
                Some((user, transfer.with_writeback(&insts[user], mode, step)?))
            });
            if let Some((user, inst)) = folded {
                insts[user] = Inst { origin: insts[user].origin, ..inst };
                function.notes.rewrote("fold_step", [insts[user].origin, take(&mut insts[at]).origin]);
                has_gaps = true;
            }
        }
        if has_gaps {
            close_gaps(insts);
        }
    }
}
