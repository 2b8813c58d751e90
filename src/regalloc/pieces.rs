//! The units of allocation. A piece is a web, or a part of one, that gets one register or none.
//!
//! Wherever no piece of a web has a register, the web is in memory: in its slot or, for a constant, nowhere.

use std::ops::Range;

use super::hints::Gains;
use super::liveness::OccurrenceId;
use super::occupancy::Occupancy;
use super::points::{Fuel, Segment, slice};
use super::survey::Survey;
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
    /// It is copied to or from a physical register that it may have.
    pub(super) has_physical_hint: bool,
    /// It is a whole web that nothing reads, and that can be written without a register.
    pub(super) is_idle: bool,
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
    /// Makes a piece of each web, in the order of their first occurrences.
    pub(super) fn new(survey: &'a Survey<'a>, fuel: Fuel) -> Self {
        fn with_room<T: Copy>(items: &[T]) -> Vec<T> {
            let mut all = Vec::with_capacity(items.len() + items.len() / 2);
            all.extend_from_slice(items);
            all
        }
        let liveness = &survey.liveness;
        let last_class = survey.classes.iter().map(|class| class.0).max().unwrap_or(0);
        let classes = &survey.machine.members[..=usize::from(last_class)];
        let mut pieces = Self {
            survey,
            all: IndexVec::with_capacity(liveness.registers.len() * 3 / 2),
            occupancy: Occupancy::new(&survey.fixed, classes.iter().fold(RegSet::EMPTY, |all, &regs| all | regs)),
            paid_for: survey.paid_for,
            fuel,
            segments: with_room(&liveness.segments),
            occurrences: with_room(&liveness.by_register),
            owners: IndexVec::filled(PieceId(0), liveness.occurrences.len()),
        };
        for &web in &liveness.registers {
            pieces.weigh(web, liveness.ranges[web].clone(), liveness.lists[web].clone(), 0);
        }
        pieces
    }

    pub(super) fn add(&mut self, web: VReg, segments: &[Segment], occurrences: &[OccurrenceId], depth: u8) -> PieceId {
        fn append<T: Copy>(all: &mut Vec<T>, items: &[T]) -> Range<u32> {
            all.extend_from_slice(items);
            (all.len() - items.len()) as u32..all.len() as u32
        }
        let (segments, occurrences) =
            (append(&mut self.segments, segments), append(&mut self.occurrences, occurrences));
        self.weigh(web, segments, occurrences, depth)
    }

    /// Makes a piece of segments and occurrences that are listed already.
    fn weigh(&mut self, web: VReg, segment_range: Range<u32>, occurrence_range: Range<u32>, depth: u8) -> PieceId {
        let survey = self.survey;
        let (segments, occurrences) =
            (slice(&self.segments, &segment_range), slice(&self.occurrences, &occurrence_range));
        let (load, store) = survey.memory_prices(web);
        let (start, end) = (segments[0].start, segments[segments.len() - 1].end);
        let length =
            if let [only] = segments { only.len() } else { segments.iter().map(|segment| segment.len()).sum() };
        let allowed = if self.can_afford(length) { survey.allowed(web, segments) } else { RegSet::EMPTY };
        let (mut benefit, mut has_physical_hint, mut is_idle) = (0.0, false, true);
        for &id in occurrences {
            let occurrence = &survey.liveness.occurrences[id];
            // A piece that starts at a read begins with a reload.
            let reloads = occurrence.reads & (occurrence.extent.start == start);
            let mut saved = f32::from(occurrence.reads) * load + f32::from(occurrence.writes) * store;
            if !occurrence.needs_register {
                let (can_vanish, is_named) = survey.hints.prospects(id, allowed);
                has_physical_hint |= is_named;
                if !can_vanish {
                    saved = (saved - 1.0).max(0.0) + MEMORY_SURCHARGE * saved.min(1.0);
                }
            }
            is_idle &= !occurrence.reads & !occurrence.needs_register;
            benefit += (saved - f32::from(reloads) * load) * survey.blocks[occurrence.rank].price;
            self.owners[id] = PieceId::new(self.all.len());
        }
        let first = occurrences.first().map(|&id| &survey.liveness.occurrences[id]);
        let is_local = first.is_some_and(|first| {
            let span = survey.numbering.spans[first.rank];
            (span.start() < start) & (end < span.end())
        });
        let is_essential = first.is_some_and(|first| first.needs_register & (first.extent.len() == length));
        self.fuel.burn(length as usize / 8);
        self.all.push(Piece {
            web,
            segments: segment_range,
            occurrences: occurrence_range,
            length,
            benefit,
            weight: if is_essential { ESSENTIAL * length as f32 } else { benefit / (length as f32 + LENGTH_BIAS) },
            allowed,
            reg: None,
            is_local,
            has_physical_hint,
            is_idle: is_idle && depth == 0,
            depth,
            evictions: 0,
            is_deferred: false,
        })
    }

    /// Whether a piece of this length may look for a register.
    pub(super) fn can_afford(&self, length: u32) -> bool {
        length <= SHORT || !self.fuel.is_empty()
    }

    #[inline]
    pub(super) fn segments(&self, id: PieceId) -> &[Segment] {
        slice(&self.segments, &self.all[id].segments)
    }

    #[inline]
    pub(super) fn occurrences(&self, id: PieceId) -> &[OccurrenceId] {
        slice(&self.occurrences, &self.all[id].occurrences)
    }

    #[inline]
    pub(super) fn register_of(&self, occurrence: OccurrenceId) -> Option<PhysReg> {
        self.all[self.owners[occurrence]].reg
    }

    #[inline]
    pub(super) fn free_registers(&self, id: PieceId) -> RegSet {
        self.occupancy.masks.clear_in(self.segments(id), self.all[id].allowed)
    }

    #[inline]
    pub(super) fn owner(&self, occurrence: OccurrenceId) -> PieceId {
        self.owners[occurrence]
    }

    pub(super) fn gains(&self, occurrences: &[OccurrenceId]) -> Gains {
        self.survey.hints.gains(occurrences, self.survey.machine.compact, |other| self.register_of(other))
    }

    /// The registers that cost nothing more to write, now that the pieces have theirs.
    pub(super) fn used(&self) -> RegSet {
        self.survey.paid_for | self.all.iter().filter_map(|piece| piece.reg).collect()
    }

    /// What it costs to save and restore `reg`, unless that is done already.
    #[inline]
    pub(super) fn entry_fee(&self, reg: PhysReg) -> f32 {
        if self.paid_for.contains(reg) { 0.0 } else { self.survey.machine.save_price(reg) }
    }

    /// The register of `free` that gains most, and that gain. Of equals, it is the first in the target's order.
    pub(super) fn best_register(&self, id: PieceId, gains: &Gains, free: RegSet) -> Option<(PhysReg, f32)> {
        let (machine, class) = (self.survey.machine, self.survey.classes[self.all[id].web]);
        let first_of =
            |regs: RegSet| machine.first(class, if regs.meets(self.paid_for) { regs & self.paid_for } else { regs });
        let worth = |reg| (reg, gains.of(reg, machine.compact) - self.entry_fee(reg));
        let first = first_of(free)?;
        let mut best = worth(first);
        let mut consider = |(reg, gain)| {
            if gain > best.1 {
                best = (reg, gain);
            }
        };
        let other_kind = match machine.compact.contains(first) {
            false if gains.compact > 0.0 => free & machine.compact,
            true if gains.compact < 0.0 => free - machine.compact,
            _ => RegSet::EMPTY,
        };
        if !other_kind.is_empty()
            && let Some(reg) = first_of(other_kind)
        {
            consider(worth(reg));
        }
        for &(reg, gain) in gains.particular.iter().filter(|entry| free.contains(entry.0)) {
            let for_compact = if machine.compact.contains(reg) { gains.compact } else { 0.0 };
            consider((reg, gain + for_compact - self.entry_fee(reg)));
        }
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
