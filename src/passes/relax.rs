//! Lengthens the branches that do not reach.
//!
//! A conditional branch goes to a jump next to it instead, and a jump becomes the target's far one. That moves
//! other code apart, so the pass repeats until everything reaches.
//!
//! A far jump needs a temporary. If no register is free it pushes one, and goes to a *landing*: a block just before
//! its destination that pops the register.

use rustc_hash::FxHashMap;

use super::jumps::{destination, set_destination};
use super::scavenge::Scavenger;
use crate::hooks::{Branches, Target};
use crate::mc::RegSet;
use crate::mir::{BlockId, Edge, Function, Inst, generic};
use crate::support::index::{Idx, IndexVec};

/// After this many rounds, and again after twice as many, only half of each reach is trusted. That ends a cascade
/// in which each round pushes just one more branch out of range.
const PATIENCE: u32 = 6;

pub(super) fn relax_branches(function: &mut Function, target: &dyn Target) {
    let count: usize = function.blocks.iter().map(|block| block.insts.len()).sum();
    let asm_bytes: u64 = function.inline_asm.iter().map(|assembly| assembly.extent.code).sum();
    // A target may put its jump tables among the instructions.
    let entries: usize = function.jump_tables.iter().map(|table| table.blocks.len()).sum();
    if (count + entries) as u64 * u64::from(target.longest_instruction()) + asm_bytes <= target.shortest_reach().into()
    {
        return;
    }
    let (mut round, mut landings) = (0, FxHashMap::default());
    while lengthen(function, target, &mut landings, (round / PATIENCE).min(2)) {
        round += 1;
    }
}

fn max_size(function: &Function, inst: &Inst, next: Option<BlockId>, target: &dyn Branches) -> u64 {
    match inst.opcode {
        generic::JUMP if destination(inst) == next => 0,
        generic::ASM_EXIT => 0,
        generic::INLINE_ASM => function.assembly(inst).extent.code,
        _ => target.max_size(inst).into(),
    }
}

/// An `asm goto` may use any of the target's branches, and has half of the reach for its own length.
fn reach(branch: &Inst, target: &dyn Branches) -> Option<u32> {
    if branch.opcode == generic::ASM_EXIT { Some(target.shortest_reach() / 2) } else { target.reach(branch) }
}

/// One round, trusting each reach shifted right by `caution`. Returns false if every branch reached already.
/// `landings` has the landing of each block that has been given one.
fn lengthen(
    function: &mut Function,
    target: &dyn Target,
    landings: &mut FxHashMap<BlockId, BlockId>,
    caution: u32,
) -> bool {
    let mut starts = IndexVec::filled(0, function.blocks.len());
    let mut branches = Vec::new();
    let mut offset = 0;
    for (index, &id) in function.layout.iter().enumerate() {
        starts[id] = offset;
        for (at, inst) in function.blocks[id].insts.iter().enumerate() {
            branches.extend(destination(inst).and_then(|to| Some((index, at, offset, to, reach(inst, target)?))));
            offset += max_size(function, inst, function.layout.get(index + 1).copied(), target);
        }
    }
    if branches.iter().all(|&(_, _, offset, to, reach)| starts[to].abs_diff(offset) <= u64::from(reach)) {
        return false;
    }
    branches.retain(|&(_, _, offset, to, reach)| starts[to].abs_diff(offset) > u64::from(reach >> caution));
    let layout = function.layout.clone();
    for &(index, at, ..) in &branches {
        function.notes.rewrote("lengthen_branch", [function.blocks[layout[index]].insts[at].origin]);
    }
    let is_jump = |index: usize, at: usize| at + 1 == function.blocks[layout[index]].insts.len();
    let (jumps, forks): (Vec<_>, Vec<_>) = branches.into_iter().partition(|&(index, at, ..)| is_jump(index, at));
    let scavenger = (!jumps.is_empty()).then(|| Scavenger::new(function, target));
    // Found before any block is added, since the scavenger knows nothing of those.
    let free = |id| scavenger.as_ref().and_then(|it| it.free_outside(it.live_out(function, id)));
    let temporaries: Vec<_> = jumps.iter().map(|&(index, ..)| free(layout[index])).collect();

    // The new blocks, each with the index of the block that it follows.
    let mut added: Vec<(usize, BlockId)> = Vec::new();
    for (index, at, _, to, _) in forks {
        let (id, next) = (layout[index], layout.get(index + 1).copied());
        let is_alone = added.last().is_none_or(|&(last, _)| last != index);
        if let (Some(next), [branch, jump]) = (next.filter(|_| is_alone), &mut function.blocks[id].insts[at..])
            && destination(jump) == Some(next)
            && target.invert(branch)
        {
            set_destination(branch, next);
            set_destination(jump, to);
        } else {
            added.push((index, add_stop(function, id, at, to)));
        }
    }
    for ((index, at, _, to, _), free) in jumps.into_iter().zip(temporaries) {
        let id = layout[index];
        let jump = &mut function.blocks[id].insts[at];
        if let Some(temporary) = free {
            *jump = Inst { origin: jump.origin, ..target.far_jump(to, temporary) };
            continue;
        }
        let victim = scavenger.as_ref().expect("there is a jump").victim(RegSet::EMPTY);
        let landing = *landings.entry(to).or_insert_with(|| {
            let landing = function.new_block_between(id, to, 0.0);
            function.blocks[landing].insts.splice(..0, target.pop(victim));
            landing
        });
        function.frame.pushed_size = target.stack_align();
        let stop = add_stop(function, id, at, to);
        let block = &mut function.blocks[stop];
        block.insts = target.push(victim);
        block.insts.push(target.far_jump(landing, victim));
        block.successors[0].to = landing;
        added.push((index, stop));
    }
    added.sort_by_key(|&(index, _)| index);
    let mut added = added.into_iter().peekable();
    function.layout.clear();
    for (index, id) in layout.into_iter().enumerate() {
        function.layout.extend(landings.get(&id).filter(|landing| landing.index() >= starts.len()));
        function.layout.push(id);
        function.layout.extend(std::iter::from_fn(|| added.next_if(|stop| stop.0 == index)).map(|stop| stop.1));
    }
    true
}

/// Sends the branch at `at` in `from` to a new block, which jumps on to `to`.
fn add_stop(function: &mut Function, from: BlockId, at: usize, to: BlockId) -> BlockId {
    let stop = function.new_block_between(from, to, function.blocks[from].chance(to));
    let block = &mut function.blocks[from];
    set_destination(&mut block.insts[at], stop);
    if !block.insts.iter().rev().map_while(destination).any(|other| other == to) {
        block.successors.retain(|edge| edge.to != to);
    }
    block.successors.push(Edge { to: stop, weight: 1.0 });
    stop
}
