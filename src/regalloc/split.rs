//! Cuts up a piece that found no register.
//!
//! It first takes the regions where some register is free and worth having, such as a loop or the code between two
//! calls. What is left of it is in memory, but for runs of occurrences inside a block. These may evict other pieces,
//! and are cut ever shorter, down to the single operand that must have a register.

use super::liveness::OccurrenceId;
use super::nodes::{Kind, Node, list_nodes};
use super::pieces::{PieceId, Pieces};
use super::points::{PointSet, Segment};
use super::region::Regions;
use crate::mc::PhysReg;
use crate::mir::Goal;

/// A piece that took this many splits to make is only cut inside blocks.
const MAX_DEPTH: u8 = 3;
/// So is one lighter than this, in short instructions for each point.
const MIN_WEIGHT: f32 = 0.003;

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
    /// The range and the occurrences of each new piece. They are left empty.
    parts: Vec<(PointSet, Vec<OccurrenceId>)>,
}

impl Splitter {
    pub(super) fn split(&mut self, pieces: &mut Pieces, id: PieceId) {
        let (survey, piece) = (pieces.survey, &pieces.all[id]);
        let is_thorough = !pieces.fuel.is_empty()
            && piece.depth < MAX_DEPTH
            && piece.weight > MIN_WEIGHT * survey.machine.space_price()
            && survey.machine.goal != Goal::CompileTime
            && !survey.constants.is_undefined(piece.web);
        let wanted = if is_thorough { pieces.segments(id) } else { &[] };
        list_nodes(survey, pieces.segments(id), pieces.occurrences(id), wanted, &mut self.nodes);
        pieces.fuel.burn(4 * self.nodes.len());
        self.partition.reset(self.nodes.len());
        if is_thorough {
            self.regions.take(pieces, id, &self.nodes, &mut self.partition);
        }
        self.take_runs(pieces, id);
        self.make_pieces(pieces, id);
    }

    /// Keeps `id` in `reg`, which it cannot have throughout, where that saves copies. False if it saves none.
    pub(super) fn split_for_copies(&mut self, pieces: &mut Pieces, id: PieceId, reg: PhysReg) -> bool {
        let survey = pieces.survey;
        let web = pieces.all[id].web;
        if pieces.fuel.is_empty()
            || survey.constants.of(web).is_some()
            || !survey.machine.members(survey.classes[web]).contains(reg)
        {
            return false;
        }
        list_nodes(survey, pieces.segments(id), pieces.occurrences(id), pieces.segments(id), &mut self.nodes);
        pieces.fuel.burn(4 * self.nodes.len());
        self.partition.reset(self.nodes.len());
        let pays = self.regions.take_for_copies(pieces, id, reg, &self.nodes, &mut self.partition);
        if pays {
            self.make_pieces(pieces, id);
        }
        pays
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

    fn make_pieces(&mut self, pieces: &mut Pieces, id: PieceId) {
        let Partition { of_node, of_link, registers } = &self.partition;
        let parts = &mut self.parts;
        parts.resize_with(parts.len().max(registers.len()), Default::default);
        for (index, node) in self.nodes.iter().enumerate() {
            if let (Some(part), true) = (of_link[index], node.is_linked) {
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
        for ((range, occurrences), &reg) in parts.iter_mut().zip(registers).filter(|(part, _)| !part.0.0.is_empty()) {
            let new = pieces.add(web, &range.0, occurrences, depth);
            if let Some(reg) = reg {
                pieces.assign(new, reg);
            }
            range.0.clear();
            occurrences.clear();
        }
    }
}
