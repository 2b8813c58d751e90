//! Where each virtual register is mentioned, and where it is live. It need not have a single definition.

use super::points::{Fuel, Numbering, Point, Rank, Segment};
use crate::mir::VReg;
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec, index_type};

index_type! {
    /// Occurrences are numbered in the order of their points.
    OccurrenceId, "@"
}

/// Everything that one instruction does with one register.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub(super) reg: VReg,
    pub(super) rank: Rank,
    pub(super) extent: Segment,
    pub(super) reads: bool,
    pub(super) writes: bool,
    /// False when the instruction can do without: a copy becomes a load or a store, and a constant is made later.
    pub(super) needs_register: bool,
}

impl Occurrence {
    pub(super) fn read(reg: VReg, rank: Rank, point: Point) -> Self {
        Self { reg, rank, extent: Segment::new(point, point + 1), reads: true, writes: false, needs_register: true }
    }

    pub(super) fn write(reg: VReg, rank: Rank, index: u32, is_early: bool) -> Self {
        let extent = Segment::new(2 * index + u32::from(!is_early), 2 * index + 2);
        Self { reg, rank, extent, reads: false, writes: true, needs_register: true }
    }

    pub(super) fn index(&self) -> u32 {
        self.extent.start / 2
    }
}

pub(super) struct Occurrences {
    all: IndexVec<OccurrenceId, Occurrence>,
    /// One more than the number of each register's latest occurrence.
    latest: IndexVec<VReg, u32>,
    before_instruction: u32,
}

impl Occurrences {
    pub(super) fn new(registers: usize) -> Self {
        let all = Vec::with_capacity(2 * registers).into();
        Self { all, latest: IndexVec::filled(0, registers), before_instruction: 0 }
    }

    pub(super) fn begin_instruction(&mut self) {
        self.before_instruction = self.all.len() as u32;
    }

    #[inline]
    pub(super) fn add(&mut self, new: Occurrence) -> OccurrenceId {
        let latest = &mut self.latest[new.reg];
        if *latest <= self.before_instruction {
            *latest = self.all.len() as u32 + 1;
            return self.all.push(new);
        }
        let id = OccurrenceId(*latest - 1);
        let old = &mut self.all[id];
        old.extent = Segment::new(old.extent.start.min(new.extent.start), old.extent.end.max(new.extent.end));
        old.reads |= new.reads;
        old.writes |= new.writes;
        id
    }
}

pub(super) struct Liveness {
    pub(super) occurrences: IndexVec<OccurrenceId, Occurrence>,
    by_register: Groups<OccurrenceId>,
    /// The ranges of all registers, one after another, and where each begins.
    segments: Vec<Segment>,
    starts: Vec<u32>,
}

impl Liveness {
    /// When the fuel is gone, a register that lives through many blocks is taken to be live everywhere.
    pub(super) fn new(numbering: &Numbering, occurrences: Occurrences, fuel: &mut Fuel) -> Self {
        let Occurrences { all, latest, .. } = occurrences;
        let keyed = all.iter().zip(0..).map(|(occurrence, id)| (occurrence.reg.index(), OccurrenceId(id)));
        let by_register = Groups::new(latest.len(), keyed);
        let marks = IndexVec::filled(Marks::default(), numbering.spans.len());
        let (touched, pending) = (Vec::with_capacity(marks.len()), Vec::new());
        let mut walk = Walk { numbering, all: &all, marks, touched, pending, fuel };
        let (mut segments, mut starts) = (Vec::with_capacity(all.len()), vec![0; latest.len() + 1]);
        for (reg, end) in starts[1..].iter_mut().enumerate() {
            if !by_register.get(reg).is_empty() {
                walk.add_range(by_register.get(reg), &mut segments);
            }
            *end = segments.len() as u32;
        }
        Self { occurrences: all, by_register, segments, starts }
    }

    pub(super) fn occurrences_of(&self, reg: VReg) -> &[OccurrenceId] {
        self.by_register.get(reg.index())
    }

    pub(super) fn range(&self, reg: VReg) -> &[Segment] {
        &self.segments[self.starts[reg.index()] as usize..self.starts[reg.index() + 1] as usize]
    }
}

/// What is known of the current register in one block.
#[derive(Clone, Copy, Default)]
struct Marks {
    is_touched: bool,
    is_written: bool,
    live_in: bool,
    live_out: bool,
}

struct Walk<'a> {
    numbering: &'a Numbering,
    all: &'a IndexVec<OccurrenceId, Occurrence>,
    marks: IndexVec<Rank, Marks>,
    touched: Vec<Rank>,
    pending: Vec<Rank>,
    fuel: &'a mut Fuel,
}

impl Walk<'_> {
    /// How many blocks a walk may visit without fuel.
    const SHORT_WALK: usize = 16;

    fn add_range(&mut self, occurrences: &[OccurrenceId], segments: &mut Vec<Segment>) {
        let mut range = Growing { segments, last: Segment::new(0, 0) };
        let (first, last) = (&self.all[occurrences[0]], &self.all[occurrences[occurrences.len() - 1]]);
        if !first.reads && first.rank == last.rank {
            occurrences.iter().for_each(|&id| range.add_occurrence(&self.all[id]));
        } else if self.mark_blocks(occurrences) {
            self.sort_touched();
            let mut occurrences = occurrences;
            for &rank in &self.touched {
                let (marks, span) = (std::mem::take(&mut self.marks[rank]), self.numbering.spans[rank]);
                if marks.live_in {
                    range.add(Segment::new(span.start(), span.start() + 1));
                }
                while let [next, rest @ ..] = occurrences
                    && self.all[*next].rank == rank
                {
                    range.add_occurrence(&self.all[*next]);
                    occurrences = rest;
                }
                if marks.live_out {
                    range.last.end = span.end();
                }
            }
            self.touched.clear();
        } else {
            self.touched.drain(..).for_each(|rank| self.marks[rank] = Marks::default());
            self.pending.clear();
            range.add(Segment::new(1, self.numbering.end()));
        }
        range.segments.push(range.last);
    }

    /// Walks back from the reads to the writes. False when it gave up.
    fn mark_blocks(&mut self, occurrences: &[OccurrenceId]) -> bool {
        for occurrence in occurrences.iter().map(|&id| &self.all[id]) {
            let marks = &mut self.marks[occurrence.rank];
            if !std::mem::replace(&mut marks.is_touched, true) {
                self.touched.push(occurrence.rank);
                if occurrence.reads {
                    marks.live_in = true;
                    self.pending.push(occurrence.rank);
                }
            }
            marks.is_written |= occurrence.writes;
        }
        let limit = if self.fuel.is_empty() { Self::SHORT_WALK + 4 * occurrences.len() } else { usize::MAX };
        let mut steps = 0;
        while let Some(rank) = self.pending.pop() {
            let predecessors = self.numbering.predecessors(rank);
            steps += predecessors.len();
            if steps > limit {
                return false;
            }
            for &before in predecessors {
                let marks = &mut self.marks[before];
                marks.live_out = true;
                if !std::mem::replace(&mut marks.is_touched, true) {
                    self.touched.push(before);
                }
                if !marks.is_written && !std::mem::replace(&mut marks.live_in, true) {
                    self.pending.push(before);
                }
            }
        }
        self.fuel.burn(steps);
        true
    }

    fn sort_touched(&mut self) {
        let (low, high) =
            self.touched.iter().fold((u32::MAX, 0), |(low, high), rank| (low.min(rank.0), high.max(rank.0)));
        if (high - low) as usize > 8 * self.touched.len() {
            return self.touched.sort_unstable();
        }
        self.touched.clear();
        for rank in (low..high + 1).map(Rank) {
            if self.marks[rank].is_touched {
                self.touched.push(rank);
            }
        }
    }
}

/// A range that is built from its start. Its last segment is not in the list yet.
struct Growing<'a> {
    segments: &'a mut Vec<Segment>,
    last: Segment,
}

impl Growing<'_> {
    #[inline]
    fn add(&mut self, segment: Segment) {
        if segment.start > self.last.end {
            self.segments.extend(Some(self.last).filter(|last| last.end > 0));
            self.last.start = segment.start;
        }
        self.last.end = self.last.end.max(segment.end);
    }

    #[inline]
    fn add_occurrence(&mut self, occurrence: &Occurrence) {
        self.add(if occurrence.reads { Segment::new(self.last.end, occurrence.extent.end) } else { occurrence.extent });
    }
}
