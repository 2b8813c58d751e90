//! Gathers the values that should share a register into webs.
//!
//! Copies between virtual registers are propagated away first, so two registers never hold one value and interfere
//! exactly when their ranges overlap. Phis and tied operands are then joined, the dearest first.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::constants::Constants;
use super::liveness::{Liveness, Occurrence, Occurrences};
use super::machine::Machine;
use super::points::{Fuel, Numbering, PointSet, Rank, Segment, covers, overlaps};
use crate::mc::Effects;
use crate::mir::{BlockId, Cfg, Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

/// Replaces the result of each copy, and of each phi with one predecessor, by its input. Returns the use counts.
pub(super) fn propagate_copies(function: &mut Function, cfg: &Cfg) -> IndexVec<VReg, u32> {
    let mut source: IndexVec<VReg, VReg> = function.classes.ids().collect();
    let mut uses = IndexVec::filled(0, source.len());
    for &id in cfg.graph.order() {
        let block = &mut function.blocks[id];
        if cfg.graph.predecessors(id).len() == 1 {
            block.phis.retain(|phi| phi.inputs.first().map(|input| source[phi.result] = source[input.1]).is_none());
        }
        block.insts.retain_mut(|inst| {
            if let (generic::COPY, &[Operand::Reg(Reg::Virtual(to), _), Operand::Reg(Reg::Virtual(from), _)]) =
                (inst.opcode, &inst.operands[..])
            {
                source[to] = source[from];
                return false;
            }
            for operand in &mut inst.operands {
                if let Operand::Reg(Reg::Virtual(reg), role) = operand {
                    *reg = source[*reg];
                    uses[*reg] += u32::from(!role.is_def());
                }
            }
            true
        });
    }
    for input in function.blocks.iter_mut().flat_map(|block| &mut block.phis).flat_map(|phi| &mut phi.inputs) {
        input.1 = source[input.1];
        uses[input.1] += 1;
    }
    uses
}

/// What one phi takes along one edge.
#[derive(Clone, Copy)]
pub(super) struct PhiInput {
    pub(super) to: BlockId,
    pub(super) result: VReg,
    pub(super) input: VReg,
}

pub(super) struct Webs {
    pub(super) numbering: Numbering,
    /// By the rank of the edge's source. The inputs of one edge are adjacent.
    pub(super) phi_inputs: Groups<PhiInput>,
    parents: IndexVec<VReg, VReg>,
    /// Known only for the leaders of the webs that hold a phi, a phi's input or a tied operand.
    ranges: IndexVec<VReg, PointSet>,
    has_phi: IndexVec<VReg, bool>,
    calls: Vec<Segment>,
    /// For the phis that get their result by a copy at the top of the block, the source of that copy.
    carriers: FxHashMap<VReg, VReg>,
}

/// A copy that disappears if two registers are joined.
struct Affinity {
    price: f32,
    result: VReg,
    input: VReg,
    /// The other input of a commutative instruction, which would do as well.
    alternative: Option<VReg>,
}

impl Webs {
    pub(super) fn new(function: &mut Function, cfg: &Cfg, machine: &Machine, constants: &Constants) -> Self {
        let numbering = Numbering::new(function);
        let mut inputs = Vec::new();
        let mut has_phi = IndexVec::filled(false, function.classes.len());
        for &to in &function.layout {
            for phi in &function.blocks[to].phis {
                has_phi[phi.result] = true;
                inputs.extend(
                    phi.inputs.iter().map(|&(from, input)| {
                        (numbering.ranks[from].index(), PhiInput { to, result: phi.result, input })
                    }),
                );
            }
        }
        let phi_inputs = Groups::new(numbering.spans.len(), inputs.iter().copied());
        let parents = function.classes.ids().collect();
        let mut webs = Self {
            numbering,
            phi_inputs,
            parents,
            ranges: IndexVec::default(),
            has_phi,
            calls: Vec::new(),
            carriers: FxHashMap::default(),
        };
        let mut affinities = webs.affinities(function, cfg, machine, constants);
        if !affinities.is_empty() || webs.has_phi.contains(&true) {
            webs.ranges = webs.live_ranges(function, &affinities);
        }
        webs.detach_overwritten_phis(function, cfg);
        if !webs.carriers.is_empty() {
            affinities.iter_mut().for_each(|affinity| affinity.result = webs.carrier(affinity.result));
        }
        // A commutative instruction can better choose its input once the phis are settled.
        affinities
            .sort_by(|a, b| a.alternative.is_some().cmp(&b.alternative.is_some()).then(b.price.total_cmp(&a.price)));
        for Affinity { result, input, alternative, .. } in affinities {
            let mut choices = [Some(input), alternative];
            if alternative.is_some_and(|other| webs.seniority(other) > webs.seniority(input)) {
                choices.reverse();
            }
            // A constant is better made again than kept through a call. And a second return must find the value that it
            // had, which a later member of its web would overwrite.
            let stays_alone = |webs: &Self, reg: VReg| {
                (function.frame.returns_twice || constants.of(reg).is_some())
                    && overlaps(&webs.ranges[reg].0, &webs.calls)
            };
            if !stays_alone(&webs, result) {
                choices.into_iter().flatten().find(|&input| !stays_alone(&webs, input) && webs.join(result, input));
            }
        }
        webs
    }

    fn affinities(&self, function: &Function, cfg: &Cfg, machine: &Machine, constants: &Constants) -> Vec<Affinity> {
        let mut affinities = Vec::new();
        let mut chances = IndexVec::filled(0.0, function.blocks.len());
        for (rank, span) in self.numbering.spans.entries() {
            let (block, frequency) = (&function.blocks[span.block], cfg.frequency[span.block]);
            for inst in &block.insts {
                for (result, input) in tied_pairs(inst) {
                    let alternative = commuted_input(inst).map(|(_, other)| other);
                    affinities.push(Affinity { price: machine.price(frequency), result, input, alternative });
                }
            }
            let inputs = self.phi_inputs.get(rank.index());
            if inputs.is_empty() {
                continue;
            }
            cfg.chances(function, span.block).for_each(|(to, chance)| chances[to] = chance);
            // A copy on a critical edge may cost a jump too, and one that cannot be split costs copies on other edges.
            let scale = match block.successors.len() {
                _ if !function.can_retarget(span.block) => 16.0,
                1 => 1.0,
                _ => 2.0,
            };
            for &PhiInput { to, result, input } in inputs {
                let scale = if constants.of(input).is_some() { 0.01 } else { scale };
                let price = scale * machine.price(frequency * chances[to]);
                affinities.push(Affinity { price, result, input, alternative: None });
            }
        }
        affinities.retain(|affinity| !constants.is_undefined(affinity.input));
        affinities
    }

    fn live_ranges(&mut self, function: &Function, affinities: &[Affinity]) -> IndexVec<VReg, PointSet> {
        let mut matters = self.has_phi.clone();
        for affinity in affinities {
            [affinity.result, affinity.input]
                .into_iter()
                .chain(affinity.alternative)
                .for_each(|reg| matters[reg] = true);
        }
        let mut occurrences = Occurrences::new(matters.len());
        for (rank, &span) in self.numbering.spans.entries() {
            let block = &function.blocks[span.block];
            occurrences.begin_instruction();
            for phi in &block.phis {
                occurrences.add(Occurrence::write(phi.result, rank, span.label, false));
            }
            for (offset, inst) in block.insts.iter().enumerate() {
                let index = span.index(offset);
                if span.label + 1 + offset as u32 == index {
                    occurrences.begin_instruction();
                }
                for (position, operand) in inst.operands.iter().enumerate() {
                    if let Operand::Reg(Reg::Virtual(reg), role) = *operand
                        && matters[reg]
                    {
                        occurrences.add(occurrence(inst, position, (reg, role), rank, index, index == span.terminator));
                    }
                }
                if inst.effects.contains(Effects::CALL) {
                    self.calls.push(Segment::new(2 * index + 1, 2 * index + 2));
                }
            }
            occurrences.begin_instruction();
            for input in self.phi_inputs.get(rank.index()).iter().filter(|input| matters[input.input]) {
                occurrences.add(Occurrence::read(input.input, rank, span.end() - 1));
            }
        }
        let liveness = Liveness::new(&self.numbering, occurrences, &mut Fuel::new(&self.numbering));
        let mut ranges: IndexVec<_, _> = std::iter::repeat_with(PointSet::default).take(matters.len()).collect();
        for reg in matters.ids().filter(|&reg| matters[reg]) {
            ranges[reg].0.extend_from_slice(liveness.range(reg));
        }
        ranges
    }

    /// A phi that is still needed at the branch round its loop, when its next value is there already, would need a
    /// block on that edge. A copy at the top of the loop saves the jump.
    fn detach_overwritten_phis(&mut self, function: &mut Function, cfg: &Cfg) {
        for span in self.numbering.spans.iter().filter(|span| cfg.loops.headed_by(span.block).is_some()) {
            for phi in &function.blocks[span.block].phis {
                let is_latch = |input: &&(BlockId, VReg)| cfg.dominators.dominates(span.block, input.0);
                let needs_block = |&(latch, next): &(BlockId, VReg)| {
                    function.blocks[latch].successors.len() > 1
                        && self.is_live(phi.result, 2 * self.numbering.span(latch).terminator)
                        && !self.is_live(next, span.start())
                };
                if phi.inputs.iter().filter(is_latch).all(needs_block) {
                    let carrier = function.classes.push(function.classes[phi.result]);
                    self.parents.push(carrier);
                    self.has_phi.push(true);
                    self.ranges.push(PointSet(smallvec![Segment::new(span.start(), span.start() + 1)]));
                    self.carriers.insert(phi.result, carrier);
                }
            }
        }
    }

    /// The web in which the value of the phi `result` arrives.
    pub(super) fn carrier(&mut self, result: VReg) -> VReg {
        self.leader(self.carriers.get(&result).copied().unwrap_or(result))
    }

    /// Higher for the input that a result should sooner take over: one that goes round a loop, or else the older.
    fn seniority(&mut self, reg: VReg) -> (bool, std::cmp::Reverse<Option<Segment>>) {
        let web = self.leader(reg);
        (self.has_phi[web], std::cmp::Reverse(self.ranges[web].0.first().copied()))
    }

    fn join(&mut self, result: VReg, input: VReg) -> bool {
        let (leader, other) = (self.leader(result), self.leader(input));
        if leader == other {
            return true;
        }
        let (first, second) = (&self.ranges[leader].0, &self.ranges[other].0);
        if overlaps(first, second) {
            return false;
        }
        if first.len() < second.len() {
            self.ranges.swap(leader.index(), other.index());
        }
        let smaller = std::mem::take(&mut self.ranges[other]);
        self.ranges[leader].absorb(&smaller.0);
        self.has_phi[leader] |= self.has_phi[other];
        self.parents[other] = leader;
        true
    }

    /// The register that stands for the web of `reg`. It is a constant only when it is alone in its web.
    pub(super) fn leader(&mut self, mut reg: VReg) -> VReg {
        while let Some(&parent) = self.parents.get(reg.index())
            && parent != reg
        {
            self.parents[reg] = self.parents[parent];
            reg = self.parents[reg];
        }
        reg
    }

    /// Whether the web led by `web`, which holds a phi, is live at `point`.
    pub(super) fn is_live(&self, web: VReg, point: u32) -> bool {
        self.ranges.get(web.index()).is_some_and(|range| covers(&range.0, point))
    }
}

/// The results and inputs of `inst` that are tied and virtual.
fn tied_pairs(inst: &Inst) -> impl Iterator<Item = (VReg, VReg)> {
    inst.operands.iter().filter_map(|operand| match *operand {
        Operand::Reg(Reg::Virtual(input), Role::Tied(to)) => match inst.operands[usize::from(to)] {
            Operand::Reg(Reg::Virtual(result), _) => Some((result, input)),
            _ => None,
        },
        _ => None,
    })
}

/// The position and register of the input that may change places with the tied one, if there are just those two.
pub(super) fn commuted_input(inst: &Inst) -> Option<(usize, VReg)> {
    if !inst.effects.contains(Effects::COMMUTES) || inst.uses().count() != 2 {
        return None;
    }
    let mut found = None;
    for (position, operand) in inst.operands.iter().enumerate() {
        match *operand {
            Operand::Reg(_, Role::EarlyDef) => return None,
            Operand::Reg(Reg::Virtual(reg), Role::Use) => found = Some((position, reg)),
            _ => {}
        }
    }
    found
}

/// A tied input that stays out of its result's web is copied there just before the instruction. So the result
/// starts early, unless that copy could not overwrite another input.
fn occurrence(
    inst: &Inst,
    position: usize,
    operand: (VReg, Role),
    rank: Rank,
    index: u32,
    is_last: bool,
) -> Occurrence {
    let starts_early = |result: usize| {
        let is_tie = |&(_, role): &(Reg, Role)| role == Role::Tied(result as u8);
        let is_endangered = |(tied, _)| commuted_input(inst).is_none() && inst.uses().any(|other| other != tied);
        is_last
            || matches!(inst.operands[result], Operand::Reg(_, Role::EarlyDef))
            || inst.regs().find(is_tie).is_some_and(is_endangered)
    };
    match operand {
        (reg, Role::Def | Role::EarlyDef) => Occurrence::write(reg, rank, index, starts_early(position)),
        (reg, Role::Tied(to)) => Occurrence::read(reg, rank, 2 * index - u32::from(starts_early(to.into()))),
        (reg, Role::Use | Role::Hinted(_)) => Occurrence::read(reg, rank, 2 * index),
    }
}
