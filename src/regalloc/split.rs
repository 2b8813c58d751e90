//! Cuts up a piece that found no register.
//!
//! A loop that uses it, and has no register to spare, becomes a piece of its own, heavy enough to evict others.
//! Otherwise it takes the regions where some register is free. What is left of it is in memory, but for runs of
//! occurrences inside a block; these are cut ever shorter, down to the single operand that must have a register.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::liveness::OccurrenceId;
use super::nodes::{Kind, Node, list_nodes};
use super::pieces::{PieceId, Pieces};
use super::points::{PointSet, Segment};
use super::region::Regions;
use crate::mc::PhysReg;
use crate::mir::Goal;
use crate::support::graph::LoopId;

/// A piece that took this many splits to make is only cut inside blocks.
const MAX_DEPTH: u8 = 6;

/// Which new piece each node, and the link into it, goes to. What goes to none is left in memory.
#[derive(Default)]
pub(super) struct Partition {
    pub(super) of_node: Vec<Option<u32>>,
    pub(super) of_link: Vec<Option<u32>>,
    /// For each new piece, the register that is known to be free for it.
    pub(super) registers: Vec<Option<PhysReg>>,
}

impl Partition {
    pub(super) fn add_part(&mut self, reg: Option<PhysReg>) -> Option<u32> {
        self.registers.push(reg);
        Some(self.registers.len() as u32 - 1)
    }

    fn reset(&mut self, nodes: usize) {
        for parts in [&mut self.of_node, &mut self.of_link] {
            parts.clear();
            parts.resize(nodes, None);
        }
        self.registers.clear();
    }
}

#[derive(Default)]
pub(super) struct Splitter {
    nodes: Vec<Node>,
    partition: Partition,
    regions: Regions,
}

impl Splitter {
    pub(super) fn split(&mut self, pieces: &mut Pieces, id: PieceId) {
        let (survey, piece) = (pieces.survey, &pieces.all[id]);
        let is_thorough = !pieces.fuel.is_empty()
            && piece.depth < MAX_DEPTH
            && survey.machine.goal != Goal::CompileTime
            && !survey.constants.is_undefined(piece.web);
        let may_take_loops = !piece.is_local && !piece.is_outside_loops && survey.machine.goal != Goal::MinSize;
        list_nodes(survey, pieces.segments(id), pieces.occurrences(id), !is_thorough, &mut self.nodes);
        pieces.fuel.burn(4 * self.nodes.len());
        self.partition.reset(self.nodes.len());
        let takes_loops = is_thorough && may_take_loops && self.take_loops(pieces, id);
        if !takes_loops {
            if is_thorough {
                self.regions.take(pieces, id, &self.nodes, &mut self.partition);
            }
            self.take_runs(pieces, id);
        }
        self.make_pieces(pieces, id, takes_loops);
    }

    /// Part 0 becomes all that is outside the loops taken. False when there are none.
    fn take_loops(&mut self, pieces: &Pieces, id: PieceId) -> bool {
        let (survey, web) = (pieces.survey, pieces.all[id].web);
        let loops = &survey.cfg.loops;
        let peer = |node: &Node| survey.blocks[node.rank].peer;
        // The largest loops that hold only some of the occurrences and some of the links.
        let linked = self.nodes.iter().filter(|node| node.is_linked);
        let outer_depth = linked.map(|node| loops.depth(peer(node))).min().unwrap_or(0);
        let loop_of = |node: &Node| {
            let depth = loops.depth(peer(node));
            let around = std::iter::successors(loops.innermost(peer(node)), |&inner| loops.all[inner].parent);
            around.take(depth.saturating_sub(outer_depth).min(8) as usize).last()
        };
        let mut parts = FxHashMap::<LoopId, (_, Option<u32>)>::default();
        for node in self.nodes.iter().filter(|node| matches!(node.kind, Kind::Occurrence(_))) {
            parts.extend(loop_of(node).map(|inner| (inner, (survey.machine.members(survey.classes[web]), None))));
        }
        if parts.is_empty() {
            return false;
        }
        let outside = self.partition.add_part(None);
        for pair in self.nodes.windows(2).filter(|pair| pair[1].is_linked) {
            if let Some((free, part @ None)) = loop_of(&pair[1]).and_then(|inner| parts.get_mut(&inner)) {
                let link = [Segment::new(pair[0].extent.start, pair[1].extent.end)];
                *free = pieces.occupancy.masks.clear_in(&link, *free & survey.allowed(web, &link));
                if free.is_empty() {
                    *part = self.partition.add_part(None);
                }
            }
        }
        if self.partition.registers.len() == 1 {
            self.partition.registers.clear();
            return false;
        }
        let mut bundles = FxHashMap::default();
        for (index, node) in self.nodes.iter().enumerate() {
            let part = loop_of(node).and_then(|inner| parts.get(&inner)?.1);
            self.partition.of_link[index] = part.or(outside);
            if let (Kind::Entry(bundle), Some(part)) = (node.kind, part) {
                bundles.insert(bundle, part);
            }
        }
        for (index, node) in self.nodes.iter().enumerate() {
            self.partition.of_node[index] = match node.kind {
                Kind::Entry(bundle) | Kind::Exit(bundle) => bundles.get(&bundle).copied().or(outside),
                Kind::Occurrence(_) => self.partition.of_link[index],
            };
        }
        true
    }

    /// Makes a part of each run of linked occurrences that have none yet.
    fn take_runs(&mut self, pieces: &Pieces, id: PieceId) {
        let (survey, piece) = (pieces.survey, &pieces.all[id]);
        let (nodes, partition) = (&self.nodes, &mut self.partition);
        let constant = survey.constants.of(piece.web);
        let left_over = |partition: &Partition, index: usize| match nodes[index].kind {
            Kind::Occurrence(id) if partition.of_node[index].is_none() => {
                Some(&survey.liveness.occurrences[id]).filter(|occurrence| occurrence.reads || constant.is_none())
            }
            _ => None,
        };
        let length = |index: usize| nodes[index].extent.start - nodes[index - 1].extent.start;
        // A piece inside one block has failed as a run already, so it loses its longer links.
        let longest_kept = match (1..nodes.len()).filter(|&index| nodes[index].is_linked).map(length) {
            _ if constant.is_some_and(|constant| constant.is_undefined()) => 0,
            lengths if piece.is_local && partition.registers.is_empty() => {
                (lengths.clone().sum::<u32>() / lengths.count().max(1) as u32).saturating_sub(1)
            }
            _ => u32::MAX,
        };
        let mut start = 0;
        while start < nodes.len() {
            let mut end = start + 1;
            if let Some(first) = left_over(partition, start) {
                let continues = |index: usize| {
                    nodes[index].is_linked && length(index) <= longest_kept && left_over(partition, index).is_some()
                };
                end += (end..nodes.len()).take_while(|&index| continues(index)).count();
                if first.needs_register || end - start > 1 {
                    let part = partition.add_part(None);
                    partition.of_node[start..end].fill(part);
                    partition.of_link[start + 1..end].fill(part);
                }
            }
            start = end;
        }
    }

    fn make_pieces(&mut self, pieces: &mut Pieces, id: PieceId, took_loops: bool) {
        let Partition { of_node, of_link, registers } = &self.partition;
        let mut parts = vec![(PointSet::default(), SmallVec::<[OccurrenceId; 4]>::new()); registers.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let (true, Some(part)) = (node.is_linked, of_link[index]) {
                // A value leaves its register in the gap after a write, but in the gap before a read, which may be
                // followed at once by a write to that register.
                let before = self.nodes[index - 1].extent;
                let start = if of_node[index - 1] == Some(part) { before.start } else { before.end & !1 };
                parts[part as usize].0.push(Segment::new(start, node.extent.start));
            }
            if let Some(part) = of_node[index] {
                let (range, occurrences) = &mut parts[part as usize];
                range.push(node.extent);
                if let Kind::Occurrence(occurrence) = node.kind {
                    occurrences.push(occurrence);
                }
            }
        }
        let (web, depth) = (pieces.all[id].web, pieces.all[id].depth.saturating_add(1));
        for (index, (range, occurrences)) in parts.iter().enumerate().filter(|(_, part)| !part.0.0.is_empty()) {
            let new = pieces.add(web, &range.0, occurrences, depth);
            pieces.all[new].is_outside_loops = took_loops && index == 0;
            if let Some(reg) = registers[index] {
                pieces.assign(new, reg);
            }
        }
    }
}
