//! The control flow of a machine function: its analysis, and the edits that keep branches, edges and phis in step.

use smallvec::smallvec;

use super::{Block, BlockId, Edge, Function, Inst, Operand, generic};
use crate::mc::Effects;
use crate::support::graph::{Dominators, Graph, Groups, LoopId, Loops};
use crate::support::index::{Idx, IndexVec};

/// What an edge's weight is multiplied by when it leaves a loop, or leads to a block that control never leaves.
const LOOP_EXIT: f32 = 1.0 / 15.0;
const DEAD_END: f32 = 1.0 / 4096.0;
const MAX_TRIPS: f32 = 64.0;
/// An exit is followed through this many loops at most, which keeps deep nests linear.
const MAX_EXIT_LEVELS: u32 = 8;
const FREQUENCIES: std::ops::RangeInclusive<f32> = 1e-9..=1e12;

/// A snapshot: it knows nothing of blocks and edges that are added later.
pub(crate) struct Cfg {
    pub(crate) graph: Graph<BlockId>,
    pub(crate) dominators: Dominators<BlockId>,
    pub(crate) loops: Loops<BlockId>,
    /// How often each block is expected to run in one call; above zero for every reachable block.
    pub(crate) frequency: IndexVec<BlockId, f32>,
}

impl Cfg {
    pub(crate) fn new(function: &Function) -> Self {
        let graph = function.graph();
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        let mut cfg = Self { graph, dominators, loops, frequency: IndexVec::default() };
        cfg.frequency = cfg.estimate_frequencies(function);
        cfg
    }

    /// The successors of `from`, each with the chance that it runs next.
    pub(crate) fn chances<'a>(
        &'a self,
        function: &'a Function,
        from: BlockId,
    ) -> impl Iterator<Item = (BlockId, f32)> + 'a {
        let edges = &function.blocks[from].successors;
        let around = self.loops.innermost(from);
        let weigh = move |edge: &Edge| {
            if edges.len() == 1 {
                return 1.0;
            }
            let is_dead_end = function.blocks[edge.to].insts.last().is_some_and(|i| i.opcode == generic::UNREACHABLE);
            let is_exit = around.is_some_and(|id| !self.loops.contains(id, edge.to));
            edge.weight.max(1e-9) * if is_dead_end { DEAD_END } else { 1.0 } * if is_exit { LOOP_EXIT } else { 1.0 }
        };
        let total: f32 = edges.iter().map(weigh).sum();
        edges.iter().map(move |edge| (edge.to, weigh(edge) / total))
    }

    /// How often the edge is taken in one call. It takes time in proportion to the edges of `from`.
    pub(crate) fn edge_frequency(&self, function: &Function, from: BlockId, to: BlockId) -> f32 {
        self.chances(function, from).find(|edge| edge.0 == to).map_or(0.0, |edge| edge.1 * self.frequency[from])
    }

    /// Spreads one unit of flow through each loop, inner ones first. To the code around it, a finished loop is one
    /// node whose edges are its exits, and what does not come back to the header tells how often that runs.
    fn estimate_frequencies(&self, function: &Function) -> IndexVec<BlockId, f32> {
        let loops = &self.loops;
        let top = loops.all.len();
        let region_of = |block| {
            let around = loops.headed_by(block).map_or(loops.innermost(block), |id| loops.all[id].parent);
            around.map_or(top, LoopId::index)
        };
        let members = Groups::new(top + 1, self.graph.order().iter().map(|&block| (region_of(block), block)));
        let mut flow = IndexVec::filled(0.0f32, function.blocks.len());
        flow[function.entry()] = 1.0;
        let mut exits: Vec<(BlockId, f32)> = Vec::new();
        let mut summaries = IndexVec::<LoopId, (f32, std::ops::Range<usize>)>::default();
        for region in 0..=top {
            let current = (region < top).then(|| LoopId::new(region));
            let first_exit = exits.len();
            let header = current.map(|id| loops.all[id].header);
            for block in header.into_iter().chain(members.get(region).iter().copied()) {
                let amount = if Some(block) == header { 1.0 } else { flow[block] };
                let mut send = |exits: &mut Vec<_>, to, chance: f32| {
                    if current.is_some_and(|id| !loops.contains(id, to)) {
                        if loops.depth(block).abs_diff(loops.depth(to)) <= MAX_EXIT_LEVELS {
                            exits.push((to, amount * chance));
                        }
                    } else if self.graph.position(to) > self.graph.position(block) {
                        flow[to] += amount * chance;
                    }
                };
                match loops.headed_by(block).filter(|&inner| Some(inner) != current) {
                    Some(inner) => summaries[inner].1.clone().for_each(|exit| {
                        let (to, chance) = exits[exit];
                        send(&mut exits, to, chance);
                    }),
                    None => self.chances(function, block).for_each(|(to, chance)| send(&mut exits, to, chance)),
                }
            }
            let leaving = exits[first_exit..].iter().map(|exit| exit.1).sum::<f32>().max(f32::MIN_POSITIVE);
            exits[first_exit..].iter_mut().for_each(|exit| exit.1 /= leaving);
            summaries.push((leaving.recip().min(MAX_TRIPS), first_exit..exits.len()));
        }
        for &block in self.graph.order() {
            let region = region_of(block);
            let scale = if region < top { flow[loops.all[LoopId::new(region)].header] } else { 1.0 };
            let trips = loops.headed_by(block).map_or(1.0, |id| summaries[id].0);
            flow[block] = (flow[block] * scale * trips).clamp(*FREQUENCIES.start(), *FREQUENCIES.end());
        }
        flow
    }
}

impl Block {
    /// Where the branches, or the return, that end the block begin.
    pub(crate) fn first_terminator(&self) -> usize {
        let ends = Effects::BRANCH | Effects::BARRIER | Effects::RETURN;
        let is_body = |inst: &Inst| !inst.effects.intersects(ends) && inst.opcode != generic::UNREACHABLE;
        self.insts.iter().rposition(is_body).map_or(0, |last| last + 1)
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

    /// Whether the branches of `from` may be pointed elsewhere. Those of an `indirectbr` may not.
    pub(crate) fn can_retarget(&self, from: BlockId) -> bool {
        let is_computed =
            |operand: &Operand| matches!(*operand, Operand::JumpTable(table, _) if !self.jump_tables[table].emitted);
        !self.blocks[from].insts.last().is_some_and(|inst| inst.operands.iter().any(is_computed))
    }

    /// Sends each branch of `from`, jump tables included, to the block that `map` gives for its destination.
    /// Phis are left as they are.
    pub(crate) fn retarget_all(&mut self, from: BlockId, map: impl Fn(BlockId) -> BlockId) {
        let block = &mut self.blocks[from];
        let first = block.first_terminator();
        for operand in block.insts[first..].iter_mut().flat_map(|inst| &mut inst.operands) {
            match operand {
                Operand::Block(to) => *to = map(*to),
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

    /// A new block, last in the layout, that only jumps to `to`.
    pub(crate) fn new_block_to(&mut self, to: BlockId) -> BlockId {
        let successors = smallvec![Edge { to, weight: 1.0 }];
        let block = self.blocks.push(Block { insts: vec![Inst::jump(to)], successors, ..Block::default() });
        self.layout.push(block);
        block
    }

    /// Puts a new block, last in the layout, on an edge whose source passes [`Self::can_retarget`].
    pub(crate) fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let middle = self.new_block_to(to);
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
                pending.extend(self.blocks[block].successors.iter().map(|edge| edge.to));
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
