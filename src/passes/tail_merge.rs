//! Makes blocks that end alike share one copy of their ending.
//!
//! The blocks are split into groups by their last instruction, each group by the instruction before, and so on,
//! so every instruction is looked at about once however many blocks meet.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::movable::fingerprint;
use crate::hooks::Target;
use crate::mir::{Block, BlockId, Edge, Flow, Function, Goal, Inst, generic};

/// When tuning for speed, the bytes that must be saved for each jump that a call of the function runs more.
const BYTES_PER_JUMP: f32 = 16.0;

type Group = SmallVec<[BlockId; 4]>;

struct Merger<'a> {
    function: &'a mut Function,
    target: &'a dyn Target,
    /// Blocks that agree in their last so many instructions.
    pending: Vec<(Group, usize)>,
    has_merged: bool,
}

/// Returns whether anything was merged.
pub(super) fn merge_tails(function: &mut Function, target: &dyn Target) -> bool {
    if function.layout.len() < 3 || function.keeps_calls_apart || !function.notes.allows("merge_tails") {
        return false;
    }
    // No table could describe a dead end that is reached both with the frame and without it.
    let is_apart = |&id: &BlockId| {
        let flow = function.blocks[id].flow;
        flow.is_frameless && flow.never_returns && function.goal != Goal::MinSize
    };
    let (frameless, others) = function.layout.iter().copied().partition(is_apart);
    let pending = vec![(frameless, 0), (others, 0)];
    let mut merger = Merger { function, target, pending, has_merged: false };
    while let Some((blocks, agreed)) = merger.pending.pop() {
        for group in merger.split(&blocks, agreed) {
            merger.merge(group, agreed + 1);
        }
    }
    merger.has_merged
}

fn are_alike(first: &Inst, second: &Inst) -> bool {
    first.opcode == second.opcode && first.effects == second.effects && first.operands == second.operands
}

impl Merger<'_> {
    /// The instruction before the last `skipped` of a block.
    fn before(&self, block: BlockId, skipped: usize) -> Option<&Inst> {
        self.function.blocks[block].insts.iter().nth_back(skipped)
    }

    /// The groups of two or more among `blocks` that agree in one more instruction, in order of appearance.
    fn split(&self, blocks: &[BlockId], agreed: usize) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut firsts = FxHashMap::<u64, (BlockId, Option<usize>)>::default();
        firsts.reserve(blocks.len());
        for &block in blocks {
            let Some(inst) = self.before(block, agreed) else { continue };
            let (first, group) = firsts.entry(fingerprint(inst, &inst.operands)).or_insert((block, None));
            if *first != block && self.before(*first, agreed).is_some_and(|other| are_alike(other, inst)) {
                let group = *group.get_or_insert_with(|| {
                    groups.push(smallvec![*first]);
                    groups.len() - 1
                });
                groups[group].push(block);
            }
        }
        groups
    }

    fn merge(&mut self, group: Group, mut agreed: usize) {
        while let Some(inst) = self.before(group[0], agreed)
            && group[1..].iter().all(|&block| self.before(block, agreed).is_some_and(|other| are_alike(other, inst)))
        {
            agreed += 1;
        }
        let is_only_jump = agreed == 1 && self.before(group[0], 0).is_some_and(|last| last.opcode == generic::JUMP);
        let (joining, staying) = if is_only_jump { Default::default() } else { self.choose(&group, agreed) };
        if joining.len() < 2 {
            // Two blocks that differ here have nothing more to share.
            self.pending.extend((group.len() > 2).then_some((group, agreed)));
            return;
        }
        let Function { blocks, notes, .. } = &mut *self.function;
        for skipped in (0..agreed).rev().take(if notes.are_kept() { agreed } else { 0 }) {
            let merged = joining.iter().rev().map(|&id| &blocks[id].insts[blocks[id].insts.len() - 1 - skipped]);
            if merged.clone().all(|inst| inst.opcode != generic::JUMP) {
                notes.rewrote("merge_tails", merged.map(|inst| inst.origin));
            }
        }
        let tail = self.function.blocks.push(Block::default());
        self.function.layout.push(tail);
        let frequency = joining.iter().map(|&id| self.function.blocks[id].flow.frequency).sum();
        let flow = Flow { frequency, heads_loop: false, ..self.function.blocks[joining[0]].flow };
        for &id in &joining {
            let block = &mut self.function.blocks[id];
            let insts = block.insts.split_off(block.insts.len() - agreed);
            block.insts.push(Inst::jump(tail));
            let successors = std::mem::replace(&mut block.successors, smallvec![Edge { to: tail, weight: 1.0 }]);
            self.function.blocks[tail] = Block { insts, successors, flow, ..Block::default() };
        }
        self.has_merged = true;
        self.pending.push((joining, 1));
        if staying.len() > 1 {
            self.pending.push((staying, agreed));
        }
    }

    /// Divides the blocks into those that gain by sharing their last `length` instructions, and the rest.
    fn choose(&self, group: &[BlockId], length: usize) -> (Group, Group) {
        let size = |block: BlockId| self.function.blocks[block].insts.len();
        let splits_branches = |&id: &BlockId| size(id) - length > self.function.blocks[id].first_terminator();
        let insts = &self.function.blocks[group[0]].insts;
        let tail = &insts[insts.len() - length..];
        let bytes = |inst: &Inst| self.target.cost(inst).bytes as i32;
        let jump = bytes(&Inst::jump(group[0]));
        let mut saved: i32 = tail.iter().map(bytes).sum();
        let is_fork = self.function.blocks[group[0]].successors.len() > 1;
        let ends_in_jump = tail[length - 1].opcode == generic::JUMP;
        if ends_in_jump && is_fork {
            // It will most likely fall through.
            saved -= jump;
        }
        // One block falls into the shared tail at no cost: the hottest, unless the tail is all of some block.
        let frequency =
            |id: BlockId| if self.function.goal == Goal::Speed { self.function.blocks[id].flow.frequency } else { 0.0 };
        let has_whole = group.iter().any(|&id| size(id) == length);
        let hottest = group.iter().copied().max_by(|&first, &second| frequency(first).total_cmp(&frequency(second)));
        group.iter().copied().partition(|&id| {
            if splits_branches(&id) || saved <= 0 {
                return false;
            }
            let is_free = size(id) == length || !has_whole && Some(id) == hottest;
            is_free || (saved - jump) as f32 > frequency(id) * BYTES_PER_JUMP
        })
    }
}
