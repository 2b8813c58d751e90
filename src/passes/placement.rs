//! Orders the blocks so that few jumps remain, and few of those are hot.
//!
//! Edges are taken in order of what falling through would save, and link blocks into chains. Loops rotate by
//! themselves: a latch's jump is worth more than any edge out of the header, so the header lands after the latch.

use super::jumps::{destination, final_jump, set_destination};
use crate::hooks::Branches;
use crate::mir::{BlockId, Cfg, Function, Goal};
use crate::support::index::IndexVec;

/// What a taken branch costs beside one that falls through, in instructions.
const TAKEN_BRANCH: f32 = 0.1;

struct Link {
    from: BlockId,
    to: BlockId,
    gain: f32,
    /// How far apart the blocks are in reverse postorder. Keeping that order keeps branches short.
    distance: u32,
}

pub(super) fn place_blocks(function: &mut Function, cfg: &Cfg) {
    let position = |block| cfg.graph.position(block);
    let mut links = Vec::with_capacity(2 * function.layout.len());
    for &from in &function.layout {
        let block = &function.blocks[from];
        let Some(otherwise) = final_jump(block) else { continue };
        let taken = block.insts.iter().nth_back(1).and_then(destination);
        let mut ways = smallvec::SmallVec::<[(BlockId, f32); 2]>::new();
        ways.extend(cfg.chances(function, from).filter(|way| way.0 == otherwise || Some(way.0) == taken));
        // With neither way next, the jump goes on the colder one.
        let jump_chance = ways.iter().map(|way| way.1).fold(1.0, f32::min);
        for &(to, chance) in ways.iter().filter(|way| way.0 != function.entry()) {
            let closes_loop = taken.is_some() && cfg.dominators.dominates(to, from);
            let gain = if function.goal == Goal::Speed {
                cfg.frequency[from] * if closes_loop { 0.9 * jump_chance } else { jump_chance + TAKEN_BRANCH * chance }
            } else if taken.is_none() {
                // A jump has only one way to vanish; a branch has two.
                if cfg.dominators.dominates(to, from) { 3.0 } else { 2.0 }
            } else {
                if closes_loop { 0.0 } else { 1.0 }
            };
            links.push(Link { from, to, gain, distance: position(to).wrapping_sub(position(from)) });
        }
    }
    links.sort_by(|first, second| second.gain.total_cmp(&first.gain).then(first.distance.cmp(&second.distance)));

    let mut next = IndexVec::<BlockId, Option<BlockId>>::filled(None, function.blocks.len());
    let mut is_first = IndexVec::filled(true, function.blocks.len());
    // For the first and the last block of a chain, the one at its other end.
    let mut other_end: IndexVec<BlockId, BlockId> = function.blocks.ids().collect();
    for Link { from, to, .. } in links {
        if next[from].is_none() && is_first[to] && other_end[from] != to {
            let (first, last) = (other_end[from], other_end[to]);
            (other_end[first], other_end[last]) = (last, first);
            (next[from], is_first[to]) = (Some(to), false);
        }
    }
    let mut firsts: Vec<BlockId> = function.layout.iter().copied().filter(|&id| is_first[id]).collect();
    firsts[1..].sort_by_key(|&id| position(id));
    function.layout.clear();
    function.layout.extend(firsts.into_iter().flat_map(|first| std::iter::successors(Some(first), |&id| next[id])));
}

/// Inverts the branches whose destination comes next, and those that leave their hotter way to a jump.
pub(super) fn orient_branches(function: &mut Function, cfg: Option<&Cfg>, target: &dyn Branches) {
    for (index, &id) in function.layout.iter().enumerate() {
        let block = &function.blocks[id];
        let Some(otherwise) = final_jump(block) else { continue };
        let Some(taken) = block.insts.iter().nth_back(1).and_then(destination) else { continue };
        let next = function.layout.get(index + 1).copied();
        let is_jump_hotter =
            |cfg: &Cfg| cfg.edge_frequency(function, id, otherwise) > cfg.edge_frequency(function, id, taken);
        if (next == Some(taken) || next != Some(otherwise) && cfg.is_some_and(is_jump_hotter))
            && let [.., branch, jump] = &mut function.blocks[id].insts[..]
            && target.invert(branch)
        {
            set_destination(branch, otherwise);
            set_destination(jump, taken);
        }
    }
}
