//! Gathers the values that should share a register into webs: phis and tied operands are joined, the dearest first.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::constants::Constants;
use super::liveness::Liveness;
use super::machine::Machine;
use super::points::{Fuel, Numbering, Point, PointSet, Segment, covers, overlaps};
use super::scan::{PhiInput, Scan, Tie};
use crate::mir::{BlockId, Function, VReg};
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

pub(super) struct Webs {
    pub(super) numbering: Numbering,
    /// By the edge's source. The inputs of one edge are adjacent.
    pub(super) phi_inputs: Groups<PhiInput>,
    /// The register that stands for the web of each. It is a constant only when it is alone in its web.
    pub(super) leaders: IndexVec<VReg, VReg>,
    /// Only of the results and inputs of phis and ties.
    liveness: Liveness,
    /// The ranges of the webs with several members, and which of them each leader has.
    unions: Vec<PointSet>,
    union_of: IndexVec<VReg, Option<u32>>,
    has_phi: IndexVec<VReg, bool>,
    /// For the phis that get their result by a copy at the top of the block, the source of that copy.
    carriers: FxHashMap<VReg, VReg>,
}

/// A copy that disappears if two registers are joined.
struct Affinity {
    price: f32,
    result: VReg,
    input: VReg,
    /// Another input that would do as well.
    alternative: Option<VReg>,
}

impl Webs {
    pub(super) fn new(function: &mut Function, scan: Scan, machine: &Machine, constants: &Constants) -> Self {
        let affinities = affinities(function, &scan, machine, constants);
        let Scan { numbering, mut occurrences, sources, phi_inputs, calls, .. } = scan;
        let mut has_phi = IndexVec::filled(false, sources.len());
        function.blocks.iter().flat_map(|block| &block.phis).for_each(|phi| has_phi[phi.result] = true);
        let mut matters = has_phi.clone();
        for &Affinity { result, input, alternative, .. } in &affinities {
            [result, input, alternative.unwrap_or(input)].into_iter().for_each(|reg| matters[reg] = true);
        }
        // This is `retain` with no branch to mispredict.
        let mut kept = 0;
        for at in 0..occurrences.len() {
            occurrences[kept] = occurrences[at];
            kept += usize::from(matters[occurrences[at].reg]);
        }
        occurrences.truncate(kept);
        let mut webs = Self {
            liveness: Liveness::new(&numbering, occurrences.into(), sources.len(), &mut Fuel::new(&numbering)),
            unions: Vec::with_capacity(affinities.len() / 2),
            union_of: IndexVec::filled(None, sources.len()),
            carriers: FxHashMap::default(),
            leaders: sources,
            numbering,
            phi_inputs,
            has_phi,
        };
        webs.detach_overwritten_phis(function);

        // A constant is better made again than kept through a call. And a second return must find the value that it
        // had, which a later member of its web would overwrite.
        let stays_alone = |webs: &Self, reg: VReg| {
            (function.frame.returns_twice || constants.of(reg).is_some()) && overlaps(webs.range(reg), &calls)
        };
        for &Affinity { result, input, alternative, .. } in dearest_first(&affinities) {
            let result = webs.carriers.get(&result).copied().unwrap_or(result);
            let mut choices = [Some(input), alternative];
            if alternative.is_some_and(|other| webs.seniority(other) > webs.seniority(input)) {
                choices.reverse();
            }
            if !stays_alone(&webs, result) {
                choices.into_iter().flatten().find(|&input| !stays_alone(&webs, input) && webs.join(result, input));
            }
        }
        for reg in webs.leaders.ids() {
            let parent = webs.leaders[reg];
            webs.leaders[reg] = webs.leaders.root(parent);
        }
        webs
    }

    /// A phi that is still needed at the branch round its loop, when its next value is there already, would need a
    /// block on that edge. A copy at the top of the loop saves the jump.
    fn detach_overwritten_phis(&mut self, function: &mut Function) {
        for span in self.numbering.spans.iter().filter(|span| function.blocks[span.block].flow.heads_loop) {
            let header = &function.blocks[span.block];
            for phi in &header.phis {
                let is_latch = |&&(from, _): &&(BlockId, VReg)| {
                    function.blocks[from].flow.loop_depth >= header.flow.loop_depth
                        && self.numbering.span(from).label >= span.label
                };
                let needs_block = |&(latch, next): &(BlockId, VReg)| {
                    function.blocks[latch].successors.len() > 1
                        && self.is_live(phi.result, 2 * self.numbering.span(latch).terminator)
                        && !self.is_live(self.leaders[next], span.start())
                };
                let mut latches = phi.inputs.iter().filter(is_latch).peekable();
                if latches.peek().is_some() && latches.all(needs_block) {
                    let carrier = function.classes.push(function.classes[phi.result]);
                    self.leaders.push(carrier);
                    self.has_phi.push(true);
                    self.union_of.push(Some(self.unions.len() as u32));
                    self.unions.push(PointSet(smallvec![Segment::new(span.start(), span.start() + 1)]));
                    self.carriers.insert(phi.result, carrier);
                }
            }
        }
    }

    /// Higher for the input that a result should sooner take over: one that goes round a loop, or else the older.
    fn seniority(&mut self, reg: VReg) -> (bool, std::cmp::Reverse<Option<Segment>>) {
        let web = self.leaders.root(reg);
        (self.has_phi[web], std::cmp::Reverse(self.range(web).first().copied()))
    }

    fn join(&mut self, result: VReg, input: VReg) -> bool {
        let (leader, other) = (self.leaders.root(result), self.leaders.root(input));
        if leader == other {
            return true;
        }
        let (first, second) = (self.range(leader), self.range(other));
        if overlaps(first, second) {
            return false;
        }
        let (larger, smaller) = if first.len() < second.len() { (other, leader) } else { (leader, other) };
        let union = self.union_of[larger].unwrap_or_else(|| {
            self.unions.push(PointSet(SmallVec::from_slice(self.liveness.range(larger))));
            self.unions.len() as u32 - 1
        });
        let spent = self.union_of[smaller].map(|spent| std::mem::take(&mut self.unions[spent as usize]));
        self.unions[union as usize].absorb(spent.as_ref().map_or_else(|| self.liveness.range(smaller), |it| &it.0));
        self.union_of[leader] = Some(union);
        self.has_phi[leader] |= self.has_phi[other];
        self.leaders[other] = leader;
        true
    }

    /// Empty for a register that no longer leads its web.
    #[inline]
    fn range(&self, web: VReg) -> &[Segment] {
        match self.union_of[web] {
            _ if self.leaders[web] != web => &[],
            Some(union) => &self.unions[union as usize].0,
            None => self.liveness.range(web),
        }
    }

    /// Frees the rest, whose memory the next steps can then use.
    pub(super) fn into_leaders(self) -> IndexVec<VReg, VReg> {
        self.leaders
    }

    /// The web in which the value of the phi `result` arrives.
    pub(super) fn carrier(&self, result: VReg) -> VReg {
        self.leaders[self.carriers.get(&result).copied().unwrap_or(result)]
    }

    /// Whether the web led by `web`, which holds a phi, is live at `point`. One that is newer than these is not.
    pub(super) fn is_live(&self, web: VReg, point: Point) -> bool {
        web.index() < self.leaders.len() && covers(self.range(web), point)
    }
}

fn affinities(function: &Function, scan: &Scan, machine: &Machine, constants: &Constants) -> Vec<Affinity> {
    let mut affinities = Vec::with_capacity(scan.ties.len() + scan.phi_inputs.total());
    let mut add = |price, result, input, alternative: Option<VReg>| {
        if !constants.is_undefined(input) {
            let (input, alternative) = (scan.sources[input], alternative.map(|other| scan.sources[other]));
            affinities.push(Affinity { price, result, input, alternative });
        }
    };
    for &Tie { block, result, input, alternative } in &scan.ties {
        add(machine.price(function.blocks[block].flow.frequency), result, input, alternative);
    }
    let mut chances = IndexVec::filled(0.0, function.blocks.len());
    for &from in function.layout.iter().filter(|from| !scan.phi_inputs.get(from.index()).is_empty()) {
        let block = &function.blocks[from];
        block.successors.iter().for_each(|edge| chances[edge.to] = edge.weight);
        // A copy on a critical edge may cost a jump too, and one that cannot be split costs copies on other edges.
        let scale = match block.successors.len() {
            _ if !function.can_retarget(from) => 16.0,
            1 => 1.0,
            _ => 2.0,
        };
        for &PhiInput { to, result, input } in scan.phi_inputs.get(from.index()) {
            let scale = if constants.of(input).is_some() { 0.01 } else { scale };
            add(scale * machine.price(block.flow.frequency * chances[to]), result, input, None);
        }
    }
    affinities
}

/// Those with an alternative come last, since they can better choose once the phis are settled.
fn dearest_first(affinities: &[Affinity]) -> impl Iterator<Item = &Affinity> {
    let rank =
        |affinity: &Affinity| u32::from(affinity.alternative.is_some()) << 31 | !affinity.price.to_bits() & !(1 << 31);
    let mut keys: Vec<u64> = affinities.iter().zip(0..).map(|(it, index)| u64::from(rank(it)) << 32 | index).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| &affinities[key as u32 as usize])
}
