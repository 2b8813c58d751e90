//! Everything that the choice of registers depends on.

use petgraph::unionfind::UnionFind;

use super::constants::Constants;
use super::hints::Hints;
use super::liveness::Liveness;
use super::machine::Machine;
use super::masks::Masks;
use super::points::{Fuel, Numbering, Point, Rank, Segment, overlaps};
use super::steps::{Steps, Walk};
use crate::mc::RegSet;
use crate::mir::{Function, Goal, RegClass, VReg};
use crate::support::index::{IndexVec, index_type};

index_type! {
    /// A bundle of edges: all that leave one block or enter one block are in the same. A web is in one place all
    /// through a bundle, so splitting it never puts code on an edge.
    Bundle, "bundle"
}

#[derive(Clone, Copy)]
pub(super) struct BlockFacts {
    /// Of one more short instruction here.
    pub(super) price: f32,
    pub(super) entry: Bundle,
    pub(super) exit: Bundle,
}

pub(super) struct Survey<'a> {
    pub(super) machine: &'a Machine<'a>,
    pub(super) constants: &'a Constants,
    pub(super) classes: IndexVec<VReg, RegClass>,
    pub(super) steps: Steps,
    pub(super) numbering: Numbering,
    pub(super) blocks: IndexVec<Rank, BlockFacts>,
    pub(super) liveness: Liveness,
    pub(super) hints: Hints,
    /// Where physical registers are live or overwritten.
    pub(super) fixed: Masks,
    /// The registers that cost nothing to write: nobody needs them back, or they are saved anyway.
    pub(super) paid_for: RegSet,
    calls: Vec<Segment>,
    /// For each point, at how many before it more webs are live than there are compact registers, in the first class.
    crowded_before: Vec<u32>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(function: &Function, walk: Walk<'a>) -> (Self, Fuel) {
        let (machine, constants, classes) = (walk.machine, walk.constants, function.classes.clone());
        let numbering = Numbering::new(function, walk.spans);
        let mut fixed = Masks::new(&numbering);
        walk.fixed.into_iter().for_each(|(segment, regs)| fixed.add(segment, regs));
        let mut fuel = Fuel::new(&numbering);
        let liveness = Liveness::new(&numbering, walk.occurrences, classes.len(), &mut fuel);
        let must_save = if function.frame.never_returns { RegSet::EMPTY } else { machine.callee_saved - walk.written };
        let survey = Self {
            machine,
            constants,
            steps: walk.steps,
            blocks: block_facts(function, &numbering, machine),
            hints: walk.hints.finish(&liveness),
            paid_for: RegSet::ALL - must_save,
            calls: walk.calls,
            crowded_before: count_crowded_points(&numbering, &liveness, machine, &classes),
            classes,
            numbering,
            liveness,
            fixed,
        };
        (survey, fuel)
    }

    /// The registers that could hold `web` all through `segments`, if no other web did.
    #[inline]
    pub(super) fn allowed(&self, web: VReg, segments: &[Segment]) -> RegSet {
        let class = self.classes[web];
        if !self.machine.class(class).survives_calls && self.crosses_call(segments) {
            return RegSet::EMPTY;
        }
        self.fixed.clear_in(segments, self.machine.members(class))
    }

    pub(super) fn crosses_call(&self, segments: &[Segment]) -> bool {
        overlaps(segments, &self.calls)
    }

    /// At how many points of `segments` the compact registers do not go round.
    pub(super) fn crowded_points(&self, segments: &[Segment]) -> u32 {
        let before = |point: Point| self.crowded_before.get(point as usize).copied().unwrap_or(0);
        segments.iter().map(|segment| before(segment.end) - before(segment.start)).sum()
    }

    /// What it costs to get `web` back into a register and to put it away, as multiples of the price of a copy.
    #[inline]
    pub(super) fn memory_prices(&self, web: VReg) -> (f32, f32) {
        self.constants.of(web).map_or((1.0, 1.0), |constant| (constant.price, 0.0))
    }
}

fn count_crowded_points(
    numbering: &Numbering,
    liveness: &Liveness,
    machine: &Machine,
    classes: &IndexVec<VReg, RegClass>,
) -> Vec<u32> {
    if machine.compact.is_empty() || machine.goal == Goal::CompileTime {
        return Vec::new();
    }
    let mut changes = vec![0u32; numbering.end() as usize + 1];
    for &web in liveness.registers.iter().filter(|&&web| classes[web] == RegClass(0)) {
        for segment in liveness.range(web) {
            changes[segment.start as usize] = changes[segment.start as usize].wrapping_add(1);
            changes[segment.end as usize] = changes[segment.end as usize].wrapping_sub(1);
        }
    }
    let compact = machine.compact & (machine.members(RegClass(0)) | machine.reserved);
    let (mut live, mut crowded, limit) = (0u32, 0, compact.len() as u32);
    for entry in &mut changes {
        live = live.wrapping_add(std::mem::replace(entry, crowded));
        crowded += u32::from(live > limit);
    }
    changes
}

fn block_facts(function: &Function, numbering: &Numbering, machine: &Machine) -> IndexVec<Rank, BlockFacts> {
    let mut bundles = UnionFind::<u32>::new(2 * numbering.spans.len());
    for rank in numbering.spans.ids() {
        for before in numbering.predecessors(rank) {
            bundles.union(2 * rank.0, 2 * before.0 + 1);
        }
    }
    let bundles = bundles.into_labeling();
    let facts = numbering.spans.iter().zip(bundles.chunks(2)).map(|(span, bundles)| BlockFacts {
        price: machine.price(function.blocks[span.block].flow.frequency),
        entry: Bundle(bundles[0]),
        exit: Bundle(bundles[1]),
    });
    facts.collect()
}
