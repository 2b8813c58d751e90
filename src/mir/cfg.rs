//! The control flow of a machine function: its analysis, and the edits that keep branches, edges and phis in step.

use smallvec::smallvec;

use super::{Block, BlockId, Edge, Flow, Function, Handler, Inst, Operand, generic};
use crate::mc::Effects;
use crate::support::graph::{Dominators, Graph, Loops, Search};
use crate::support::index::IndexVec;

/// A snapshot: it knows nothing of blocks and edges that are added later.
pub(crate) struct Cfg {
    pub(crate) graph: Graph<BlockId>,
    pub(crate) dominators: Dominators<BlockId>,
    pub(crate) loops: Loops<BlockId>,
}

impl Cfg {
    pub(crate) fn new(function: &Function) -> Self {
        let graph = function.graph();
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        Self { graph, dominators, loops }
    }

    /// `from` and the blocks that dominate it, the nearest first, and at most `limit` in all.
    #[inline]
    pub(crate) fn climb(&self, from: BlockId, limit: usize) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(from), |&block| self.dominators.parent(block)).take(limit)
    }

    /// [`Dominators::common`] for a pass that asks too often to climb far: `None` if it is past `limit`.
    #[inline]
    pub(crate) fn nearby_common_dominator(&self, from: BlockId, other: BlockId, limit: usize) -> Option<BlockId> {
        self.climb(from, limit).find(|&above| self.dominators.dominates(above, other))
    }
}

impl Block {
    /// Where the branches, or the return, that end the block begin.
    pub(crate) fn first_terminator(&self) -> usize {
        let ends = Effects::BRANCH | Effects::BARRIER | Effects::RETURN;
        let is_body = |inst: &Inst| !inst.effects.intersects(ends) && inst.opcode != generic::UNREACHABLE;
        self.insts.iter().rposition(is_body).map_or(0, |last| last + 1)
    }

    /// The chance that `to` runs next. It takes time in proportion to the block's edges.
    pub(crate) fn chance(&self, to: BlockId) -> f32 {
        self.successors.iter().find(|edge| edge.to == to).map_or(0.0, |edge| edge.weight)
    }

    /// Whether it ends in a return or a tail call.
    pub(crate) fn returns(&self) -> bool {
        self.insts.last().is_some_and(|inst| inst.effects.contains(Effects::RETURN))
    }
}

impl Function {
    pub(crate) fn graph(&self) -> Graph<BlockId> {
        Graph::new(self.blocks.len(), self.entry(), |block| self.blocks[block].successors.iter().map(|edge| edge.to))
    }

    /// The order of the blocks in [`Self::graph`], for less work.
    pub(crate) fn search(&self) -> Search<BlockId> {
        let successors = |block| self.blocks[block].successors.iter().map(|edge: &Edge| edge.to);
        Search::new(self.blocks.len(), self.entry(), successors, |_, _| {})
    }

    /// Whether the branches of `from` may be pointed elsewhere. Those of an `indirectbr` may not.
    pub(crate) fn can_retarget(&self, from: BlockId) -> bool {
        let is_computed =
            |operand: &Operand| matches!(*operand, Operand::JumpTable(table, _) if !self.jump_tables[table].emitted);
        self.jump_tables.is_empty()
            || !self.blocks[from].insts.last().is_some_and(|inst| inst.operands.iter().any(is_computed))
    }

    /// Sends each branch of `from`, jump tables included, to the block that `map` gives for its destination.
    /// Phis are left as they are.
    pub(crate) fn retarget_all(&mut self, from: BlockId, map: impl Fn(BlockId) -> BlockId) {
        let block = &mut self.blocks[from];
        let first = block.first_terminator();
        for operand in block.insts[first..].iter_mut().flat_map(|inst| &mut inst.operands) {
            match operand {
                Operand::Block(to) | Operand::Handler(Handler { pad: to, .. }) => *to = map(*to),
                Operand::JumpTable(table, _) => {
                    self.jump_tables[*table].blocks.iter_mut().for_each(|to| *to = map(*to));
                }
                _ => {}
            }
        }
        block.successors.iter_mut().for_each(|edge| edge.to = map(edge.to));
        if block.successors.len() > 2 {
            block.successors.sort_by_key(|edge| edge.to);
        }
        block.successors.dedup_by(|later, kept| {
            let is_repeat = later.to == kept.to;
            if is_repeat {
                kept.weight += later.weight;
            }
            is_repeat
        });
    }

    /// Sends the branches from `from` to `old` to `new` instead. It may reorder the successors of `from`.
    pub(crate) fn retarget(&mut self, from: BlockId, old: BlockId, new: BlockId) {
        self.retarget_all(from, |to| if to == old { new } else { to });
    }

    /// A new block, last in the layout, that only jumps to `to`, and takes this share of the runs of `from`.
    pub(crate) fn new_block_between(&mut self, from: BlockId, to: BlockId, share: f32) -> BlockId {
        let successors = smallvec![Edge { to, weight: 1.0 }];
        let flow = Flow::between(self.blocks[from].flow, self.blocks[to].flow, share);
        let block = self.blocks.push(Block { insts: vec![Inst::jump(to)], successors, flow, ..Block::default() });
        self.layout.push(block);
        block
    }

    /// Puts a new block, last in the layout, on an edge whose source passes [`Self::can_retarget`].
    pub(crate) fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let middle = self.new_block_between(from, to, self.blocks[from].chance(to));
        self.retarget(from, to, middle);
        for input in self.blocks[to].phis.iter_mut().flat_map(|phi| &mut phi.inputs) {
            if input.0 == from {
                input.0 = middle;
            }
        }
        middle
    }

    /// Empties the blocks that the entry does not reach and takes them out of the layout. They keep their `address`.
    pub(crate) fn remove_unreachable_blocks(&mut self) {
        let mut is_reached = IndexVec::filled(false, self.blocks.len());
        let mut pending = vec![self.entry()];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_reached[block], true) {
                self.blocks[block].successors.iter().for_each(|edge| pending.push(edge.to));
            }
        }
        if self.layout.iter().all(|&block| is_reached[block]) {
            return;
        }
        for &id in &self.layout {
            let block = &mut self.blocks[id];
            block.phis.iter_mut().for_each(|phi| phi.inputs.retain(|input| is_reached[input.0]));
            if !is_reached[id] {
                *block = Block { address: block.address, ..Block::default() };
            }
        }
        self.layout.retain(|&block| is_reached[block]);
    }
}
