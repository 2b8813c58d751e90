//! How often each block and edge is expected to run.
//!
//! It is estimated once, after selection. A pass that adds a block says what flows through it, which costs far less
//! than finding the dominators and loops again.

use std::ops::{Range, RangeInclusive};

use super::{BlockId, Cfg, Function, generic};
use crate::support::graph::{Groups, LoopId};
use crate::support::index::{Idx, IndexVec};

/// What an edge's weight is multiplied by when it leaves a loop, or leads to a block that control never leaves.
const LOOP_EXIT: f32 = 1.0 / 8.0;
const DEAD_END: f32 = 1.0 / 4096.0;
const MAX_TRIPS: f32 = 64.0;
/// An exit is followed through this many loops at most, which keeps deep nests linear.
const MAX_EXIT_LEVELS: u32 = 8;
const FREQUENCIES: RangeInclusive<f32> = 1e-9..=1e12;

/// How control passes through a block. The last two are more than guesses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flow {
    /// How often it runs in one call.
    pub(crate) frequency: f32,
    pub(crate) loop_depth: u32,
    pub(crate) heads_loop: bool,
    /// No path from here returns.
    pub(crate) never_returns: bool,
    /// The function has a frame, but not while it is here.
    pub(crate) is_frameless: bool,
}

impl Flow {
    /// That of a block between two others, which takes this share of the runs of the first.
    pub(crate) fn between(from: Self, to: Self, share: f32) -> Self {
        Self {
            frequency: from.frequency * share,
            loop_depth: from.loop_depth.min(to.loop_depth),
            heads_loop: false,
            ..to
        }
    }
}

impl Function {
    /// Sets the flow of each block, and turns the weights of the edges into chances.
    pub(crate) fn estimate_flow(&mut self, cfg: &Cfg) {
        self.weigh_edges(cfg);
        let frequencies = self.frequencies(cfg);
        let mut returning = Vec::with_capacity(self.layout.len());
        for &id in cfg.graph.order() {
            let block = &mut self.blocks[id];
            let (loop_depth, heads_loop) = (cfg.loops.depth(id), cfg.loops.headed_by(id).is_some());
            block.flow = Flow {
                frequency: frequencies[id],
                loop_depth,
                heads_loop,
                never_returns: !block.returns(),
                is_frameless: false,
            };
            if block.returns() {
                returning.push(id);
            }
        }
        while let Some(id) = returning.pop() {
            for &from in cfg.graph.predecessors(id) {
                if std::mem::take(&mut self.blocks[from].flow.never_returns) {
                    returning.push(from);
                }
            }
        }
    }

    fn weigh_edges(&mut self, cfg: &Cfg) {
        let is_dead_end: IndexVec<BlockId, bool> = self
            .blocks
            .iter()
            .map(|block| block.insts.last().is_some_and(|it| it.opcode == generic::UNREACHABLE))
            .collect();
        for &from in cfg.graph.order() {
            let (edges, around) = (&mut self.blocks[from].successors[..], cfg.loops.innermost(from));
            let mut total = 0.0;
            for edge in &mut *edges {
                let is_exit = around.is_some_and(|id| !cfg.loops.contains(id, edge.to));
                edge.weight = edge.weight.max(1e-9)
                    * if is_dead_end[edge.to] { DEAD_END } else { 1.0 }
                    * if is_exit { LOOP_EXIT } else { 1.0 };
                total += edge.weight;
            }
            edges.iter_mut().for_each(|edge| edge.weight /= total);
        }
    }

    /// Spreads one unit of flow through each loop, inner ones first. To the code around it, a finished loop is one
    /// node whose edges are its exits, and what does not come back to the header tells how often that runs.
    fn frequencies(&self, Cfg { graph, loops, .. }: &Cfg) -> IndexVec<BlockId, f32> {
        let top = loops.all.len();
        let region_of = |block| {
            let around = loops.headed_by(block).map_or(loops.innermost(block), |id| loops.all[id].parent);
            around.map_or(top, LoopId::index)
        };
        let regions: Vec<_> = graph.order().iter().map(|&block| (region_of(block), block)).collect();
        let members = Groups::new(top + 1, regions.iter().copied());
        let mut flow = IndexVec::filled(0.0f32, self.blocks.len());
        flow[self.entry()] = 1.0;
        let mut exits: Vec<(BlockId, f32)> = Vec::with_capacity(4 * top);
        let mut summaries = IndexVec::<LoopId, (f32, Range<usize>)>::with_capacity(top + 1);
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
                    } else if graph.position(to) > graph.position(block) {
                        flow[to] += amount * chance;
                    }
                };
                match loops.headed_by(block).filter(|&inner| Some(inner) != current) {
                    Some(inner) => summaries[inner].1.clone().for_each(|exit| {
                        let (to, chance) = exits[exit];
                        send(&mut exits, to, chance);
                    }),
                    None => {
                        self.blocks[block].successors.iter().for_each(|edge| send(&mut exits, edge.to, edge.weight))
                    }
                }
            }
            let leaving = exits[first_exit..].iter().map(|exit| exit.1).sum::<f32>().max(f32::MIN_POSITIVE);
            exits[first_exit..].iter_mut().for_each(|exit| exit.1 /= leaving);
            summaries.push((leaving.recip().min(MAX_TRIPS), first_exit..exits.len()));
        }
        for (region, block) in regions {
            let scale = if region < top { flow[loops.all[LoopId::new(region)].header] } else { 1.0 };
            let trips = loops.headed_by(block).map_or(1.0, |id| summaries[id].0);
            flow[block] = (flow[block] * scale * trips).clamp(*FREQUENCIES.start(), *FREQUENCIES.end());
        }
        flow
    }
}
