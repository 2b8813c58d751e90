//! The units of allocation. A piece is a web, or a part of one, that gets one register or none.
//!
//! Wherever no piece of a web has a register, the web is in memory: in its slot or, for a constant, nowhere.

use std::ops::Range;

use super::liveness::OccurrenceId;
use super::occupancy::Occupancy;
use super::points::{Fuel, Segment};
use super::survey::Survey;
use super::wishes::Gains;
use crate::mc::{PhysReg, RegSet};
use crate::mir::VReg;
use crate::support::index::{Idx, IndexVec, index_type};

index_type!(PieceId, "piece");

/// What is added to a piece's length when it is weighed, so that the shortest do not outweigh everything.
const LENGTH_BIAS: f32 = 8.0;
/// Without fuel, no piece longer than this gets a register.
const SHORT: u32 = 64;
/// How much dearer a load or a store is than a copy.
const MEMORY_SURCHARGE: f32 = 0.2;
/// The weight of a piece that one instruction cannot do without, for each of its points.
const ESSENTIAL: f32 = 1e30;

#[derive(Clone)]
pub(super) struct Piece {
    pub(super) web: VReg,
    segments: Range<u32>,
    occurrences: Range<u32>,
    pub(super) length: u32,
    /// What a register saves it.
    pub(super) benefit: f32,
    /// Its claim to a register that another piece wants too: the benefit for each point.
    pub(super) weight: f32,
    pub(super) allowed: RegSet,
    pub(super) reg: Option<PhysReg>,
    /// It lies inside one block.
    pub(super) is_local: bool,
    /// How many splits made it.
    pub(super) depth: u8,
    pub(super) evictions: u8,
    /// It found no register once, and waits for all that have not tried yet.
    pub(super) is_deferred: bool,
}

impl Piece {
    pub(super) fn is_essential(&self) -> bool {
        self.weight >= ESSENTIAL
    }
}

pub(super) struct Pieces<'a> {
    pub(super) survey: &'a Survey<'a>,
    pub(super) all: IndexVec<PieceId, Piece>,
    pub(super) occupancy: Occupancy<'a>,
    /// The registers that can be written at no further cost.
    pub(super) paid_for: RegSet,
    pub(super) fuel: Fuel,
    segments: Vec<Segment>,
    occurrences: Vec<OccurrenceId>,
    owners: IndexVec<OccurrenceId, PieceId>,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(survey: &'a Survey<'a>, fuel: Fuel) -> Self {
        let count = survey.liveness.occurrences.len();
        Self {
            survey,
            all: Vec::with_capacity(survey.classes.len()).into(),
            occupancy: Occupancy::new(&survey.fixed, survey.machine.allocatable()),
            paid_for: survey.paid_for,

            fuel,
            segments: Vec::with_capacity(count),
            occurrences: Vec::with_capacity(count),
            owners: IndexVec::filled(PieceId(0), count),
        }
    }

    pub(super) fn add(&mut self, web: VReg, segments: &[Segment], occurrences: &[OccurrenceId], depth: u8) -> PieceId {
        fn append<T: Copy>(all: &mut Vec<T>, items: &[T]) -> Range<u32> {
            all.extend_from_slice(items);
            (all.len() - items.len()) as u32..all.len() as u32
        }
        let survey = self.survey;
        let (load, store) = survey.memory_prices(web);
        let (start, end) = (segments[0].start, segments[segments.len() - 1].end);
        let rank = survey.numbering.rank_at(start);
        let is_local = survey.numbering.spans[rank].start() < start && end < survey.numbering.spans[rank].end();
        let length = segments.iter().map(|segment| segment.len()).sum::<u32>();
        let allowed = if self.can_afford(length) { survey.allowed(web, segments) } else { RegSet::EMPTY };
        let mut benefit = 0.0;
        for &id in occurrences {
            let occurrence = &survey.liveness.occurrences[id];
            let mut saved = if occurrence.reads { load } else { 0.0 } + if occurrence.writes { store } else { 0.0 };
            if !occurrence.needs_register && !survey.wishes.can_vanish(id, allowed) {
                saved = (saved - 1.0).max(0.0) + MEMORY_SURCHARGE * saved.min(1.0);
            }
            // A piece that starts at a read begins with a reload.
            if occurrence.reads && occurrence.extent.start == start {
                saved -= load;
            }
            benefit += saved * survey.blocks[occurrence.rank].price;
            self.owners[id] = PieceId::new(self.all.len());
        }
        let is_essential = matches!(occurrences, &[only] if {
            let only = &survey.liveness.occurrences[only];
            only.needs_register && only.extent.len() == length
        });
        self.fuel.burn(length as usize / 8);
        self.all.push(Piece {
            web,
            segments: append(&mut self.segments, segments),
            occurrences: append(&mut self.occurrences, occurrences),
            length,
            benefit,
            weight: if is_essential { ESSENTIAL * length as f32 } else { benefit / (length as f32 + LENGTH_BIAS) },
            allowed,
            reg: None,
            is_local,
            depth,
            evictions: 0,
            is_deferred: false,
        })
    }

    /// Whether a piece of this length may look for a register.
    pub(super) fn can_afford(&self, length: u32) -> bool {
        length <= SHORT || !self.fuel.is_empty()
    }

    pub(super) fn segments(&self, id: PieceId) -> &[Segment] {
        slice(&self.segments, &self.all[id].segments)
    }

    pub(super) fn occurrences(&self, id: PieceId) -> &[OccurrenceId] {
        slice(&self.occurrences, &self.all[id].occurrences)
    }

    pub(super) fn register_of(&self, occurrence: OccurrenceId) -> Option<PhysReg> {
        self.all[self.owners[occurrence]].reg
    }

    pub(super) fn free_registers(&self, id: PieceId) -> RegSet {
        self.occupancy.masks.clear_in(self.segments(id), self.all[id].allowed)
    }

    pub(super) fn gains(&self, occurrences: &[OccurrenceId]) -> Gains {
        self.survey.wishes.gains(occurrences, self.survey.machine.compact, |other| self.register_of(other))
    }

    /// What it costs to save and restore `reg`, unless that is done already.
    pub(super) fn entry_fee(&self, reg: PhysReg) -> f32 {
        if self.paid_for.contains(reg) { 0.0 } else { self.survey.machine.save_price() }
    }

    /// The register of `free` that gains most, and that gain. Of equals, it is the first in the target's order.
    pub(super) fn best_register(&self, id: PieceId, gains: &Gains, free: RegSet) -> Option<(PhysReg, f32)> {
        let (machine, class) = (self.survey.machine, self.survey.classes[self.all[id].web]);
        let worth = |reg| (reg, gains.of(reg, machine.compact) - self.entry_fee(reg));
        let first_of = |regs| machine.first(class, regs & self.paid_for).or_else(|| machine.first(class, regs));
        let first = first_of(free)?;
        let mut best = worth(first);
        let mut consider = |reg| best = std::cmp::max_by(worth(reg), best, |a, b| a.1.total_cmp(&b.1));
        match machine.compact.contains(first) {
            false if gains.compact > 0.0 => first_of(free & machine.compact).map(&mut consider),
            true if gains.compact < 0.0 => first_of(free - machine.compact).map(&mut consider),
            _ => None,
        };
        gains.particular.iter().filter(|entry| free.contains(entry.0)).for_each(|entry| consider(entry.0));
        Some(best)
    }

    pub(super) fn assign(&mut self, id: PieceId, reg: PhysReg) {
        let piece = &mut self.all[id];
        piece.reg = Some(reg);
        self.paid_for.insert(reg);

        self.fuel.burn(piece.length as usize / 2);
        self.occupancy.insert(id, slice(&self.segments, &piece.segments), reg);
    }

    pub(super) fn unassign(&mut self, id: PieceId) {
        let piece = &mut self.all[id];

        if let Some(reg) = piece.reg.take() {
            self.occupancy.remove(slice(&self.segments, &piece.segments), reg);
        }
    }
}

fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}
