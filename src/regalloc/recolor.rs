//! Improves a finished assignment by trading registers, so that more copies vanish and more instructions are short.
//! Nothing is spilled here: a piece takes a register only if those that it displaces find others.

use smallvec::SmallVec;

use super::pieces::{PieceId, Pieces};
use crate::mc::PhysReg;
use crate::support::index::IndexVec;

/// How many pieces may be displaced at once.
const MAX_DISPLACED: usize = 4;
/// How many registers a piece tries to get.
const MAX_TRIES: usize = 4;
/// Gains smaller than this are rounding errors.
const EPSILON: f32 = 1e-3;

pub(super) fn recolor(pieces: &mut Pieces) {
    let (survey, mut wants_more) = (pieces.survey, IndexVec::filled(false, pieces.all.len()));
    let register_of = |occurrence| pieces.register_of(occurrence);
    survey.hints.unmet(survey.machine.compact, register_of, |party| wants_more[pieces.owner(party)] = true);
    for id in pieces.all.ids().filter(|&id| wants_more[id]) {
        if let (Some(current), false) = (pieces.all[id].reg, pieces.fuel.is_empty()) {
            improve(pieces, id, current);
        }
    }
}

fn improve(pieces: &mut Pieces, id: PieceId, current: PhysReg) {
    let compact = pieces.survey.machine.compact;
    let gains = pieces.gains(pieces.occurrences(id));
    let now = gains.of(current, compact);
    let mut better = SmallVec::<[_; 8]>::new();
    for reg in (gains.better_than(current, compact) & pieces.all[id].allowed & pieces.paid_for).iter() {
        let gain = gains.of(reg, compact) - now;
        if gain > EPSILON {
            better.push((reg, gain));
        }
    }
    better.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (reg, gain) in better.into_iter().take(MAX_TRIES) {
        if trade(pieces, id, (current, reg), gain) {
            return;
        }
    }
}

/// Moves `id` from `old` to `new`, for `gain`, unless the displaced pieces lose more.
fn trade(pieces: &mut Pieces, id: PieceId, (old, new): (PhysReg, PhysReg), mut gain: f32) -> bool {
    let compact = pieces.survey.machine.compact;
    let mut displaced = SmallVec::<[PieceId; MAX_DISPLACED + 1]>::new();
    pieces.fuel.burn(pieces.all[id].length as usize / 16 + 4 * pieces.segments(id).len());
    let are_few = pieces.occupancy.all_holders(pieces.segments(id), new, |holder| {
        if !displaced.contains(&holder) {
            displaced.push(holder);
        }
        displaced.len() <= MAX_DISPLACED
    });
    if !are_few {
        return false;
    }
    // The displaced do not overlap each other, so each can choose alone. It does so as if `id` had moved.
    let mut homes = SmallVec::<[PhysReg; MAX_DISPLACED]>::new();
    for &other in &displaced {
        let mut free = pieces.free_registers(other);
        if pieces.all[other].allowed.contains(old)
            && pieces.occupancy.all_holders(pieces.segments(other), old, |holder| holder == id)
        {
            free.insert(old);
        }
        pieces.fuel.burn(pieces.all[other].length as usize / 16 + 8 * pieces.occurrences(other).len());
        if (free & pieces.paid_for).is_empty() {
            return false;
        }
        pieces.all[id].reg = Some(new);
        let gains = pieces.gains(pieces.occurrences(other));
        pieces.all[id].reg = Some(old);
        let (home, after) = pieces.best_register(other, &gains, free & pieces.paid_for).expect("a register is free");
        gain += after - gains.of(new, compact);
        if gain <= EPSILON {
            return false;
        }
        homes.push(home);
    }
    pieces.unassign(id);
    displaced.iter().for_each(|&other| pieces.unassign(other));
    pieces.assign(id, new);
    displaced.iter().zip(homes).for_each(|(&other, home)| pieces.assign(other, home));
    true
}
