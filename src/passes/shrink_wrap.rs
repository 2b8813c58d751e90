//! Chooses the part of a function that runs with its frame set up, so that early exits skip the prologue.

use rustc_hash::FxHashMap;

use crate::mc::Effects;
use crate::mir::{BlockId, Cfg, Function, Goal};

/// A block outside loops that runs this often runs in every call, or as good as.
const ALWAYS: f32 = 0.99;

/// The blocks that one block dominates. The prologue opens it, and an epilogue stands on every way out after
/// which the frame would be in the way.
pub(super) struct Region {
    pub(super) first: BlockId,
    returns: Vec<BlockId>,
    exits: Vec<(BlockId, BlockId)>,
    /// The blocks outside it.
    others: Vec<BlockId>,
}

impl Region {
    pub(super) fn whole(function: &Function) -> Self {
        let returns = function.layout.iter().copied().filter(|&id| function.blocks[id].returns()).collect();
        Self { first: function.entry(), returns, exits: Vec::new(), others: Vec::new() }
    }

    /// The least often entered region around the blocks that need the frame, if that beats the whole function.
    /// `lets_address_out` tells that a pointer into the frame may be anywhere.
    pub(super) fn smallest(
        function: &Function,
        needs_frame: impl Fn(BlockId) -> bool,
        must_be_frameless: impl Fn(BlockId) -> bool,
        lets_address_out: bool,
    ) -> Option<Self> {
        let flow = |id: BlockId| function.blocks[id].flow;
        if function.layout.iter().any(|&id| flow(id).loop_depth == 0 && flow(id).frequency >= ALWAYS && needs_frame(id))
        {
            return None;
        }
        let cfg = Cfg::new(function);
        let dominators = &cfg.dominators;
        let blocks = cfg.graph.order().iter().copied();
        let lowest = blocks.clone().filter(|&id| needs_frame(id)).reduce(|all, id| dominators.common(all, id))?;
        let first = std::iter::successors(Some(lowest), |&id| dominators.parent(id))
            .find(|&id| cfg.loops.depth(id) == 0 && flow(id).frequency < ALWAYS)?;
        // Around a cycle that is no natural loop, control could leave the region and come back for a saved register.
        let is_tangled = |id: BlockId| {
            let retreats =
                |&from: &BlockId| cfg.graph.position(from) > cfg.graph.position(id) && !dominators.dominates(id, from);
            cfg.graph.predecessors(id).iter().any(retreats)
        };
        if blocks.clone().any(is_tangled) {
            return None;
        }
        let others = blocks.clone().filter(|&id| !dominators.dominates(first, id)).collect();
        let mut region = Self { first, returns: Vec::new(), exits: Vec::new(), others };
        for id in blocks.filter(|&id| dominators.dominates(first, id)) {
            let block = &function.blocks[id];
            region.returns.extend(block.returns().then_some(id));
            for edge in block
                .successors
                .iter()
                .filter(|edge| must_be_frameless(edge.to) && !dominators.dominates(first, edge.to))
            {
                if !function.can_retarget(id) {
                    return None;
                }
                region.exits.push((id, edge.to));
            }
        }
        let mut destinations: Vec<BlockId> = region.exits.iter().map(|exit| exit.1).collect();
        destinations.sort_unstable();
        destinations.dedup();
        let touches_memory = |&id: &BlockId| {
            let block = &function.blocks[id];
            let accesses = Effects::LOADS | Effects::STORES | Effects::CALL | Effects::ORDERED;
            !block.successors.is_empty() || block.insts.iter().any(|inst| inst.effects.intersects(accesses))
        };
        let epilogues = destinations.len() + usize::from(!region.returns.is_empty());
        let is_compact = epilogues <= if function.goal == Goal::Speed { 3 } else { 1 };
        (is_compact && !(lets_address_out && destinations.iter().any(touches_memory))).then_some(region)
    }

    /// Puts a block on the edges to each place outside, and returns all the blocks that need an epilogue.
    pub(super) fn close(mut self, function: &mut Function) -> Vec<BlockId> {
        let mut gates = FxHashMap::default();
        for (from, to) in self.exits {
            let gate = *gates.entry(to).or_insert_with(|| {
                self.returns.push(function.new_block_between(from, to, 0.0));
                self.returns[self.returns.len() - 1]
            });
            function.blocks[gate].flow.frequency +=
                function.blocks[from].flow.frequency * function.blocks[from].chance(to);
            function.retarget(from, to, gate);
        }
        self.others.into_iter().for_each(|id| function.blocks[id].flow.is_frameless = true);
        self.returns
    }
}
