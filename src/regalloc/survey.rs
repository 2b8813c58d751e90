//! Everything that the choice of registers depends on, gathered in one walk over a function that has left SSA form.

use petgraph::unionfind::UnionFind;

use super::constants::Constants;

use super::liveness::{Liveness, Occurrence, Occurrences};
use super::machine::Machine;
use super::occupancy::Masks;
use super::points::{Fuel, Numbering, Point, Rank, Segment, Span, overlaps};
use super::wishes::{Party, WishList, Wishes};
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{BlockId, Function, Goal, Inst, Operand, Reg, RegClass, Role, VReg, generic};
use crate::support::index::{IndexVec, index_type};

index_type! {
    /// The ends of blocks that edges join, directly or not. A web is in one place all through a bundle, so
    /// splitting it never puts code on an edge.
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
    pub(super) numbering: Numbering,
    pub(super) blocks: IndexVec<Rank, BlockFacts>,
    pub(super) liveness: Liveness,
    pub(super) wishes: Wishes,
    /// Where physical registers are live or overwritten.
    pub(super) fixed: Masks,
    /// The registers that cost nothing to write: nobody needs them back, or they are saved anyway.
    pub(super) paid_for: RegSet,
    calls: Vec<Segment>,
    /// For each point, at how many before it more webs are live than there are compact registers.
    crowded_before: Vec<u32>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        function: &Function,
        machine: &'a Machine<'a>,
        constants: &'a Constants,
        frequencies: &IndexVec<BlockId, f32>,
    ) -> (Self, Fuel) {
        let numbering = Numbering::new(function);
        let blocks = block_facts(&numbering, machine, frequencies);
        let mut walk = Walk {
            machine,
            constants,
            occurrences: Occurrences::new(function.classes.len()),
            wishes: WishList::default(),
            fixed: Masks::new(numbering.end()),
            fixed_until: [0; RegSet::CAPACITY],
            written: RegSet::EMPTY,
            calls: Vec::new(),
            parties: Vec::new(),
        };
        for (rank, &span) in numbering.spans.entries() {
            for (offset, inst) in function.blocks[span.block].insts.iter().enumerate() {
                if span.label + 1 + offset as u32 <= span.terminator {
                    walk.occurrences.begin_instruction();
                }
                walk.visit(inst, rank, span, span.index(offset));
                walk.wishes.add(inst, &walk.parties, machine, blocks[rank].price);
            }
        }
        let mut fuel = Fuel::new(&numbering);
        let liveness = Liveness::new(&numbering, walk.occurrences, &mut fuel);
        let wishes = walk.wishes.finish(&liveness);
        let must_save = if function.frame.never_returns { RegSet::EMPTY } else { machine.callee_saved - walk.written };
        let (classes, paid_for) = (function.classes.clone(), RegSet::ALL - must_save);
        let Walk { fixed, calls, .. } = walk;
        let crowded_before = count_crowded_points(&numbering, &liveness, machine, &classes);
        (
            Self {
                machine,
                constants,
                classes,
                numbering,
                blocks,
                liveness,
                wishes,
                fixed,
                paid_for,
                calls,
                crowded_before,
            },
            fuel,
        )
    }

    /// The registers that could hold `web` all through `segments`, if no other web did.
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
    for (web, _) in classes.entries().filter(|&(_, &class)| !(machine.members(class) & machine.compact).is_empty()) {
        for segment in liveness.range(web) {
            changes[segment.start as usize] = changes[segment.start as usize].wrapping_add(1);
            changes[segment.end as usize] = changes[segment.end as usize].wrapping_sub(1);
        }
    }
    let (mut live, mut crowded, limit) = (0u32, 0, machine.compact.len() as u32);
    for entry in &mut changes {
        live = live.wrapping_add(std::mem::replace(entry, crowded));
        crowded += u32::from(live > limit);
    }
    changes
}

fn block_facts(
    numbering: &Numbering,
    machine: &Machine,
    frequencies: &IndexVec<BlockId, f32>,
) -> IndexVec<Rank, BlockFacts> {
    let mut bundles = UnionFind::<u32>::new(2 * numbering.spans.len());
    for rank in numbering.spans.ids() {
        for before in numbering.predecessors(rank) {
            bundles.union(2 * rank.0, 2 * before.0 + 1);
        }
    }
    let bundles = bundles.into_labeling();
    let facts = numbering.spans.iter().zip(bundles.chunks(2)).map(|(span, bundles)| BlockFacts {
        price: machine.price(frequencies[span.block]),
        entry: Bundle(bundles[0]),
        exit: Bundle(bundles[1]),
    });
    facts.collect()
}

struct Walk<'a> {
    machine: &'a Machine<'a>,
    constants: &'a Constants,
    occurrences: Occurrences,
    wishes: WishList,
    fixed: Masks,
    /// How far each physical register is known to be live.
    fixed_until: [Point; RegSet::CAPACITY],
    written: RegSet,
    calls: Vec<Segment>,
    /// One for each operand of the latest instruction.
    parties: Vec<Party>,
}

impl Walk<'_> {
    fn visit(&mut self, inst: &Inst, rank: Rank, span: Span, index: u32) {
        let is_optional = matches!(inst.opcode, generic::COPY | generic::IMPLICIT_DEF);
        let (reading, writing) = (Segment::new(2 * index, 2 * index + 1), Segment::new(2 * index + 1, 2 * index + 2));
        let mut defined = RegSet::EMPTY;
        self.parties.clear();
        for operand in &inst.operands {
            let party = match *operand {
                Operand::Reg(Reg::Virtual(reg), role) => Party::Virtual(self.occurrences.add(if role.is_def() {
                    let needs_register = !is_optional && self.constants.held_by[reg].is_none();
                    let is_early = role == Role::EarlyDef || index == span.terminator;
                    Occurrence { needs_register, ..Occurrence::write(reg, rank, index, is_early) }
                } else {
                    Occurrence { needs_register: !is_optional, ..Occurrence::read(reg, rank, reading.start) }
                })),
                Operand::Reg(Reg::Physical(reg), role) => {
                    if role.is_def() {
                        defined.insert(reg);
                    }
                    if !role.is_def() {
                        self.keep_live(reg, span, reading.end);
                    } else if role == Role::EarlyDef || inst.opcode == generic::INLINE_ASM {
                        self.fixed.add(reading, RegSet::single(reg));
                    }
                    Party::Physical(reg)
                }
                _ => Party::None,
            };
            self.parties.push(party);
        }
        defined.iter().for_each(|reg| self.fixed_until[usize::from(reg.0)] = writing.end);
        if inst.effects.contains(Effects::RETURN) {
            // The epilogue, which comes just before, restores these.
            self.fixed.add(reading, self.machine.callee_saved);
        } else if inst.effects.contains(Effects::CALL) {
            defined |= self.machine.caller_saved;
            self.calls.push(writing);
        }
        if !defined.is_empty() {
            self.fixed.add(writing, defined);
            self.written |= if inst.opcode == generic::ENTRY { RegSet::EMPTY } else { defined };
        }
    }

    fn keep_live(&mut self, reg: PhysReg, span: Span, end: Point) {
        if let (false, Some(until)) =
            (self.machine.reserved.contains(reg), self.fixed_until.get_mut(usize::from(reg.0)))
        {
            self.fixed.add(Segment::new(span.start().max(*until).min(end), end), RegSet::single(reg));
            *until = end;
        }
    }
}
