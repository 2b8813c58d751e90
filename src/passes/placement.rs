//! Orders the blocks so that few jumps remain, and few of those are hot.
//!
//! Edges are taken in order of what falling through would save, and link blocks into chains. Loops rotate by
//! themselves: a latch's jump is worth more than any edge out of the header, so the header lands after the latch.

use super::jumps::{destination, final_jump, set_destination};
use crate::hooks::Branches;
use crate::mir::{BlockId, Edge, Function, Goal};
use crate::support::index::IndexVec;

/// What a taken branch costs beside one that falls through, in instructions.
const TAKEN_BRANCH: f32 = 0.1;

struct Link {
    from: BlockId,
    to: BlockId,
    /// Lowest for the link that gains most. Of equals it favours blocks that are close in reverse postorder, since
    /// keeping that order keeps branches short.
    rank: u64,
}

pub(super) fn place_blocks(function: &mut Function) {
    if !function.notes.allows("reorder_blocks") {
        return;
    }
    let before = function.notes.are_kept().then(|| function.layout.clone());
    let positions = function.search().positions;
    let mut links = Vec::with_capacity(2 * function.layout.len());
    for &from in &function.layout {
        let block = &function.blocks[from];
        let Some(otherwise) = final_jump(block) else { continue };
        let taken = block.insts.iter().nth_back(1).and_then(destination);
        let ways = block.successors.iter().filter(|way| way.to == otherwise || Some(way.to) == taken);
        // With neither way next, the jump goes on the colder one.
        let jump_chance = ways.clone().map(|way| way.weight).fold(1.0, f32::min);
        for &Edge { to, weight: chance } in ways.clone().filter(|way| way.to != function.entry()) {
            let goes_back = positions[to] <= positions[from];
            // Where the other way only leads here, it can lie in between, and then no way takes a jump.
            let is_detour = |way: &Edge| matches!(function.blocks[way.to].successors[..], [onward] if onward.to == to);
            let gain: f32 = match (function.goal, taken, goes_back) {
                (Goal::Speed, Some(_), false) if ways.clone().any(is_detour) => {
                    block.flow.frequency * TAKEN_BRANCH * chance
                }
                (Goal::Speed, Some(_), true) => block.flow.frequency * 0.9 * jump_chance,
                (Goal::Speed, ..) => block.flow.frequency * (jump_chance + TAKEN_BRANCH * chance),
                // A jump has only one way to vanish; a branch has two.
                (_, None, true) => 3.0,
                (_, None, false) => 2.0,
                (_, Some(_), false) => 1.0,
                (_, Some(_), true) => 0.0,
            };
            let distance = positions[to].wrapping_sub(positions[from]);
            links.push(Link { from, to, rank: u64::from(!gain.to_bits()) << 32 | u64::from(distance) });
        }
    }
    links.sort_by_key(|link| link.rank);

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
    firsts[1..].sort_by_key(|&id| positions[id]);
    function.layout.clear();
    function.layout.extend(firsts.into_iter().flat_map(|first| std::iter::successors(Some(first), |&id| next[id])));
    if before.is_some_and(|before| before != function.layout) {
        function.notes.rewrote("reorder_blocks", []);
    }
}

/// Inverts the branches whose destination comes next, and those that leave their hotter way to a jump.
pub(super) fn orient_branches(function: &mut Function, target: &dyn Branches) {
    if !function.notes.allows("invert_branch") {
        return;
    }
    for (index, &id) in function.layout.iter().enumerate() {
        let block = &function.blocks[id];
        let Some(otherwise) = final_jump(block) else { continue };
        let Some(taken) = block.insts.iter().nth_back(1).and_then(destination) else { continue };
        let next = function.layout.get(index + 1).copied();
        let is_jump_hotter = || function.goal != Goal::CompileTime && block.chance(otherwise) > block.chance(taken);
        if (next == Some(taken) || next != Some(otherwise) && is_jump_hotter())
            && let [.., branch, jump] = &mut function.blocks[id].insts[..]
            && target.invert(branch)
        {
            set_destination(branch, otherwise);
            set_destination(jump, taken);
            function.notes.rewrote("invert_branch", [branch.origin]);
        }
    }
}
