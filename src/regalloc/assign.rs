//! Gives pieces their registers: a free one if there is any, or else that of lighter pieces, or else it splits them.

use std::collections::BinaryHeap;

use super::liveness::OccurrenceId;
use super::pieces::{PieceId, Pieces};
use super::split::Splitter;
use crate::mc::{PhysReg, RegSet};

/// How much heavier a piece must be than those it evicts. With the limit on evictions, this keeps pieces from
/// chasing each other.
const EVICTION_MARGIN: f32 = 1.05;
const MAX_EVICTIONS: u8 = 6;
/// Without fuel, no piece longer than this is tried.
const SHORT: u32 = 64;

/// On failure, returns an operand for which no register is left.
pub(super) fn assign_registers(pieces: &mut Pieces) -> Result<(), OccurrenceId> {
    let survey = pieces.survey;
    let mut queue = Vec::with_capacity(survey.classes.len());
    for web in survey.classes.ids().filter(|&web| !survey.liveness.range(web).is_empty()) {
        let occurrences = survey.liveness.occurrences_of(web);
        let id = pieces.add(web, survey.liveness.range(web), occurrences, 0);
        let is_idle = |&id: &OccurrenceId| {
            let occurrence = &survey.liveness.occurrences[id];
            !occurrence.reads && !occurrence.needs_register
        };
        if !occurrences.iter().all(is_idle) {
            queue.push(priority(pieces, id));
        }
    }
    // Most pieces are queued once, and sorting those is cheaper than a heap.
    queue.sort_unstable();
    let mut later = BinaryHeap::new();
    let mut splitter = Splitter::default();
    while let Some(key) = if later.peek() > queue.last() { later.pop() } else { queue.pop() } {
        let id = PieceId(!(key as u32));
        let piece = &pieces.all[id];
        let is_hopeless = pieces.fuel.is_empty() && piece.length > SHORT
            || survey.constants.is_undefined(piece.web) && !piece.is_essential();
        if !is_hopeless {
            let free = pieces.free_registers(id);
            if !free.is_empty() {
                let gains = pieces.gains(pieces.occurrences(id));
                let (reg, _) = pieces.best_register(id, &gains, free).expect("a register is free");
                pieces.assign(id, reg);
                continue;
            }
            if let Some(reg) = cheapest_eviction(pieces, id) {
                for victim in holders(pieces, id, reg) {
                    pieces.unassign(victim);
                    pieces.all[victim].evictions = pieces.all[victim].evictions.saturating_add(1);
                    later.push(priority(pieces, victim));
                }
                pieces.assign(id, reg);
                continue;
            }
        }
        if pieces.all[id].is_essential() {
            return Err(pieces.occurrences(id)[0]);
        } else if !is_hopeless && !std::mem::replace(&mut pieces.all[id].is_deferred, true) {
            later.push(priority(pieces, id));
        } else {
            let first_new = pieces.all.len();
            splitter.split(pieces, id);
            let waiting = pieces.all.ids().skip(first_new).filter(|&new| pieces.all[new].reg.is_none());
            later.extend(waiting.map(|new| priority(pieces, new)));
        }
    }
    Ok(())
}

/// Pieces that a copy ties to a physical register go first. Then come those that span blocks, the longest first as
/// they are the hardest to fit, and then the rest in the order of the code, which packs a block best. The low half
/// of the result is the complement of `id`.
fn priority(pieces: &Pieces, id: PieceId) -> u64 {
    const LIMIT: u32 = (1 << 29) - 1;
    let piece = &pieces.all[id];
    let is_hinted = || pieces.survey.wishes.names_register(pieces.occurrences(id), piece.allowed);
    let (tier, order) = match piece.is_local {
        _ if piece.is_deferred => (0, piece.length),
        true => (if is_hinted() { 3 } else { 1 }, LIMIT.saturating_sub(pieces.segments(id)[0].start)),
        false => (if is_hinted() { 4 } else { 2 }, piece.length),
    };
    u64::from(tier << 29 | order.min(LIMIT)) << 32 | u64::from(!id.0)
}

/// The register whose heaviest holder is lightest, if `id` outweighs that one.
fn cheapest_eviction(pieces: &mut Pieces, id: PieceId) -> Option<PhysReg> {
    let piece = &pieces.all[id];
    if !piece.is_essential() && (piece.is_deferred || piece.evictions > MAX_EVICTIONS) {
        return None;
    }
    let (mut best, mut limit) = (None, piece.weight / EVICTION_MARGIN);
    let order = pieces.survey.machine.class(pieces.survey.classes[piece.web]).order;
    let mut work = 0;
    for &reg in order.iter().filter(|&&reg| RegSet::contains(piece.allowed, reg)) {
        let mut heaviest = 0.0f32;
        let are_lighter = pieces.occupancy.all_holders(pieces.segments(id), reg, |holder| {
            work += 1;
            heaviest = heaviest.max(pieces.all[holder].weight);
            heaviest < limit
        });
        if are_lighter {
            (best, limit) = (Some(reg), heaviest);
        }
    }
    pieces.fuel.burn(work + piece.length as usize / 16);
    best
}

fn holders(pieces: &Pieces, id: PieceId, reg: PhysReg) -> Vec<PieceId> {
    let mut holders = Vec::new();
    pieces.occupancy.all_holders(pieces.segments(id), reg, |holder| {
        holders.push(holder);
        true
    });
    holders.sort_unstable();
    holders.dedup();
    holders
}
