//! Gives pieces their registers: a free one if there is any, or else that of lighter pieces, or else it splits them.

use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::liveness::OccurrenceId;
use super::pieces::{PieceId, Pieces};
use super::split::Splitter;
use crate::mir::Goal;
use crate::support::index::Idx;

/// How much heavier a piece must be than those it evicts. With the limit on evictions, this keeps pieces from
/// chasing each other.
const LOCAL_MARGIN: f32 = 1.05;
const GLOBAL_MARGIN: f32 = 1.25;
const MAX_EVICTIONS: u8 = 3;

/// A web longer than this is not split just to save copies: the search would take longer than it is worth.
const MAX_LENGTH_FOR_COPIES: u32 = 128;
/// What a compact register is worth to others at each crowded point, in short instructions.
const COMPACT_RENT: f32 = 0.01;

/// See [`priority`].
const TIERS: usize = 5;

/// On failure, returns an operand for which no register is left.
pub(super) fn assign_registers(pieces: &mut Pieces) -> Result<(), OccurrenceId> {
    // The pieces are in the order of the code, so the tiers of local ones are as good as sorted.
    let mut tiers: [Vec<u64>; TIERS] = std::array::from_fn(|tier| Vec::with_capacity(tier.min(1) * pieces.all.len()));
    for id in pieces.all.ids().rev().filter(|&id| !pieces.all[id].is_idle) {
        let key = priority(pieces, id);
        tiers[(key >> 61) as usize].push(key);
    }
    tiers.iter_mut().for_each(|tier| tier.sort_unstable());
    let webs = tiers.concat();
    Assigner { pieces, webs, later: BinaryHeap::new(), splitter: Splitter::default() }.drain()
}

struct Assigner<'a, 'b> {
    pieces: &'a mut Pieces<'b>,
    /// The queue has two parts, because most pieces are in it from the start, and sorting is cheaper than a heap.
    webs: Vec<u64>,
    later: BinaryHeap<u64>,
    splitter: Splitter,
}

impl Assigner<'_, '_> {
    fn enqueue(&mut self, id: PieceId) {
        self.later.push(priority(self.pieces, id));
    }

    fn drain(&mut self) -> Result<(), OccurrenceId> {
        while let Some(key) = if self.later.peek() > self.webs.last() { self.later.pop() } else { self.webs.pop() } {
            let (id, first_new) = (PieceId(!(key as u32)), self.pieces.all.len());
            let piece = &self.pieces.all[id];
            let (is_essential, is_deferred) = (piece.is_essential(), piece.is_deferred);
            let is_hopeless = !self.pieces.can_afford(piece.length)
                || !is_essential && self.pieces.survey.constants.is_undefined(piece.web);
            if is_hopeless || !(self.take_free_register(id) || self.evict_for(id)) {
                if is_essential {
                    return Err(self.pieces.occurrences(id)[0]);
                } else if is_hopeless || is_deferred {
                    self.splitter.split(self.pieces, id);
                } else {
                    self.pieces.all[id].is_deferred = true;
                    self.enqueue(id);
                }
            }
            for new in (first_new..self.pieces.all.len()).map(PieceId::new) {
                if self.pieces.all[new].reg.is_none() {
                    self.enqueue(new);
                }
            }
        }
        Ok(())
    }

    fn take_free_register(&mut self, id: PieceId) -> bool {
        let pieces = &mut *self.pieces;
        let (survey, piece, free) = (pieces.survey, &pieces.all[id], pieces.free_registers(id));
        if free.is_empty() {
            return false;
        }
        let mut gains = pieces.gains(pieces.occurrences(id));
        if free.meets(survey.machine.compact & survey.machine.members[0]) {
            gains.compact -=
                COMPACT_RENT * survey.machine.space_price() * survey.crowded_points(pieces.segments(id)) as f32;
        }
        let (reg, _) = pieces.best_register(id, &gains, free).expect("a register is free");

        let may_split = piece.depth == 0
            && !piece.is_local
            && piece.length < MAX_LENGTH_FOR_COPIES
            && survey.machine.goal != Goal::CompileTime;
        let favourite = || gains.particular.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|entry| entry.0);
        let denied = may_split.then(favourite).flatten().filter(|&favourite| !piece.allowed.contains(favourite));
        if !denied.is_some_and(|favourite| self.splitter.split_for_copies(pieces, id, favourite)) {
            pieces.assign(id, reg);
        }
        true
    }

    /// Takes the register whose heaviest holder is lightest, if `id` outweighs that one.
    fn evict_for(&mut self, id: PieceId) -> bool {
        let pieces = &mut *self.pieces;
        let piece = &pieces.all[id];
        if !piece.is_essential() && (piece.evictions > MAX_EVICTIONS || piece.is_deferred && !piece.is_local) {
            return false;
        }
        let (segments, mut work) = (pieces.segments(id), piece.length as usize / 16);
        let mut heaviest_holder = |segments, reg, limit: f32| {
            let mut heaviest = 0.0f32;
            let are_lighter = pieces.occupancy.all_holders(segments, reg, |holder| {
                work += 1;
                heaviest = heaviest.max(pieces.all[holder].weight);
                heaviest < limit
            });
            are_lighter.then_some((reg, heaviest))
        };
        // The holders in the longest segment rule out most registers, and tell which of the rest to try first.
        let longest = segments.iter().max_by_key(|segment| segment.len()).map_or(segments, std::slice::from_ref);
        let (mut best, mut limit) = (None, piece.weight / if piece.is_local { LOCAL_MARGIN } else { GLOBAL_MARGIN });
        let order = pieces.survey.machine.class(pieces.survey.classes[piece.web]).order.iter();
        let allowed = order.filter(|&&reg| piece.allowed.contains(reg));
        let mut bounds = SmallVec::<[_; 32]>::new();
        allowed.filter_map(|&reg| heaviest_holder(longest, reg, limit)).for_each(|bound| bounds.push(bound));
        bounds.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (reg, bound) in bounds {
            if bound < limit
                && let Some((_, heaviest)) = heaviest_holder(segments, reg, limit)
            {
                (best, limit) = (Some(reg), heaviest);
            }
        }
        pieces.fuel.burn(work);
        let Some(reg) = best else { return false };
        let mut victims = SmallVec::<[PieceId; 8]>::new();
        pieces.occupancy.all_holders(pieces.segments(id), reg, |holder| {
            victims.push(holder);
            true
        });
        victims.into_iter().for_each(|victim| self.evict(victim));
        self.pieces.assign(id, reg);
        true
    }

    fn evict(&mut self, id: PieceId) {
        if self.pieces.all[id].reg.is_some() {
            self.pieces.unassign(id);
            self.pieces.all[id].evictions = self.pieces.all[id].evictions.saturating_add(1);
            self.enqueue(id);
        }
    }
}

/// Pieces that a copy ties to a physical register go first. Then come those that span blocks, the long and busy
/// first, and then the rest in the order of the code, which packs a block best. The low half of the result is the
/// complement of `id`.
#[inline]
fn priority(pieces: &Pieces, id: PieceId) -> u64 {
    const LIMIT: u32 = (1 << 29) - 1;
    let piece = &pieces.all[id];
    let magnitude = |amount: f32| amount.max(0.0).to_bits() >> 2;
    let (tier, order) = match piece.is_local {
        _ if piece.is_deferred => (0, magnitude(piece.benefit)),
        true => (if piece.has_physical_hint { 3 } else { 1 }, LIMIT.saturating_sub(pieces.segments(id)[0].start)),
        false => (if piece.has_physical_hint { 4 } else { 2 }, magnitude(piece.benefit * piece.length as f32)),
    };
    u64::from(tier << 29 | order.min(LIMIT)) << 32 | u64::from(!id.0)
}
