//! Leaves SSA form: makes copies of the phis that were not joined with their inputs.
//!
//! The copies are only listed. They become instructions once the registers are known, if they are still needed.

use smallvec::SmallVec;

use super::coalesce::Webs;
use super::constants::{ConstantId, Constants};
use super::machine::Machine;
use super::scan::PhiInput;
use crate::mir::{BlockId, Function, Inst, Reg, VReg};
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

/// Past this many successors, nobody checks whether a copy for one edge would harm the others.
const FEW_SUCCESSORS: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Reg(Reg),
    Constant(ConstantId),
    /// Any value will do. Such a copy only keeps its web from being live before it.
    Undefined,
}

/// The copies into webs at the top of each block, and those before its terminators. Those in one place are parallel.
pub(super) struct PhiCopies(Groups<(VReg, Source)>);

impl PhiCopies {
    fn key(block: BlockId, is_at_end: bool) -> usize {
        2 * block.index() + usize::from(is_at_end)
    }

    #[inline]
    pub(super) fn at(&self, block: BlockId, is_at_end: bool) -> &[(VReg, Source)] {
        self.0.get(Self::key(block, is_at_end))
    }
}

/// A copy into a web, on the way to a block.
type EdgeCopy = (BlockId, VReg, Source);

struct Planner<'a> {
    function: &'a mut Function,
    webs: &'a Webs,
    machine: &'a Machine<'a>,
    constants: &'a Constants,
    /// For each phi, the register that carries its value along the edges.
    carriers: IndexVec<VReg, VReg>,
    /// For the successors of one block: the chance of the edge, and the block that it should lead to.
    ways: IndexVec<BlockId, (f32, BlockId)>,
    copies: Vec<(usize, (VReg, Source))>,
}

/// Removes the phis. An edge that needs a block for its copies gets one, after its source in the layout.
pub(super) fn replace_phis(
    function: &mut Function,
    webs: &Webs,
    machine: &Machine,
    constants: &Constants,
) -> PhiCopies {
    let carriers = IndexVec::filled(VReg(0), function.classes.len());
    let ways = IndexVec::filled((0.0, BlockId(0)), function.blocks.len());
    let mut planner = Planner { function, webs, machine, constants, carriers, ways, copies: Vec::new() };
    for span in webs.numbering.spans.iter() {
        if !planner.function.blocks[span.block].phis.is_empty() {
            planner.take_phis(span.block);
        }
    }
    planner.function.layout.clear();
    for span in webs.numbering.spans.iter() {
        planner.function.layout.push(span.block);
        if !webs.phi_inputs.get(span.block.index()).is_empty() {
            planner.copy_on_edges(span.block);
        }
    }
    PhiCopies(Groups::new(2 * planner.function.blocks.len(), planner.copies.iter().copied()))
}

impl Planner<'_> {
    fn add(&mut self, block: BlockId, is_at_end: bool, web: VReg, source: Source) {
        self.copies.push((PhiCopies::key(block, is_at_end), (web, source)));
    }

    /// When an edge that cannot be split would need a copy, the carrier is a new register, which nothing else uses.
    fn take_phis(&mut self, block: BlockId) {
        let (webs, numbering, constants) = (self.webs, &self.webs.numbering, self.constants);
        let predecessors = numbering.predecessors(numbering.ranks[block]);
        for phi in std::mem::take(&mut self.function.blocks[block].phis) {
            let (result, mut carrier) = (webs.leaders[phi.result], webs.carrier(phi.result));
            let defined = phi.inputs.iter().filter(|input| !constants.is_undefined(input.1));
            let is_stuck =
                |&(from, input): &(BlockId, VReg)| webs.leaders[input] != carrier && !self.function.can_retarget(from);
            if defined.clone().any(is_stuck) {
                carrier = self.function.new_vreg(self.function.classes[carrier]);
            }
            self.carriers[phi.result] = carrier;
            if carrier != result {
                self.add(block, false, result, Source::Reg(carrier.into()));
            }
            if defined.clone().count() < predecessors.len() {
                let mut defined: Vec<_> = defined.map(|input| input.0).collect();
                defined.sort_unstable();
                for from in predecessors.iter().map(|&rank| numbering.spans[rank]) {
                    if defined.binary_search(&from.block).is_err() && !webs.is_live(carrier, 2 * from.terminator) {
                        self.add(from.block, true, carrier, Source::Undefined);
                    }
                }
            }
        }
    }

    fn copy_on_edges(&mut self, from: BlockId) {
        let mut copies = SmallVec::<[EdgeCopy; 8]>::new();
        for &PhiInput { to, result, input } in self.webs.phi_inputs.get(from.index()) {
            let web = self.webs.leaders[input];
            if web != self.carriers[result] && !self.constants.is_undefined(input) {
                let source = self.constants.cheap(input).map_or(Source::Reg(web.into()), Source::Constant);
                copies.push((to, self.carriers[result], source));
            }
        }
        if copies.is_empty() {
            return;
        }
        let block = &self.function.blocks[from];
        block.successors.iter().for_each(|edge| self.ways[edge.to] = (edge.weight, edge.to));
        let (frequency, blocks_before) = (block.flow.frequency, self.function.blocks.len());
        for edge in copies.chunk_by(|a, b| a.0 == b.0) {
            let (to, count) = (edge[0].0, edge.len() as f32);
            let chance = self.ways[to].0;
            let is_cheaper =
                count * self.machine.price(frequency) <= (count + 1.0) * self.machine.price(frequency * chance);
            let mut block = from;
            if self.function.can_retarget(from) && !(is_cheaper && self.can_precede_branches(from, edge, &copies)) {
                block = self.function.new_block_between(from, to, chance);
                self.ways[to].1 = block;
            }
            edge.iter().for_each(|&(_, web, source)| self.add(block, true, web, source));
        }
        if self.function.blocks.len() > blocks_before {
            self.function.retarget_all(from, |to| self.ways.get(to.index()).map_or(to, |way| way.1));
        }
    }

    /// Whether the copies of `edge`, which are among `all` of the block, harm neither its branches nor its other edges.
    fn can_precede_branches(&self, from: BlockId, edge: &[EdgeCopy], all: &[EdgeCopy]) -> bool {
        let block = &self.function.blocks[from];
        if block.successors.len() > FEW_SUCCESSORS {
            return false;
        }
        let (to, mut needed) = (edge[0].0, SmallVec::<[VReg; 8]>::new());
        for (reg, _) in block.insts[block.first_terminator()..].iter().flat_map(Inst::regs) {
            if let Reg::Virtual(reg) = reg {
                needed.push(self.webs.leaders[reg]);
            }
        }
        for copy in all.iter().filter(|copy| copy.0 != to) {
            if let Source::Reg(Reg::Virtual(web)) = copy.2 {
                needed.push(web);
            }
        }
        needed.sort_unstable();
        edge.iter().all(|&(_, web, _)| {
            let mut others = block.successors.iter().filter(|other| other.to != to);
            needed.binary_search(&web).is_err()
                && !others.any(|other| self.webs.is_live(web, self.webs.numbering.span(other.to).start()))
        })
    }
}
