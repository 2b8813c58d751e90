//! Where each virtual register is mentioned, and where it is live. It need not have a single definition.
//!
//! The registers that cross blocks are followed 64 at a time, one in each bit of a word. A range is then put together
//! from its occurrences and the places where it begins or ends between two blocks, so the blocks that it merely
//! passes through cost it next to nothing.

use std::ops::Range;

use super::points::{Fuel, Numbering, Point, Rank, Segment, slice};
use crate::mir::{Role, VReg};
use crate::support::index::{Idx, IndexVec, index_type};
use crate::support::worklist::Worklist;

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
    /// That of one operand. The results of terminators, which share an index, are early.
    #[inline]
    pub(super) fn new(reg: VReg, role: Role, rank: Rank, index: u32, is_terminator: bool) -> Self {
        let writes = role.is_def();
        let is_late = (role == Role::Def) & !is_terminator;
        let extent = Segment::new(2 * index + u32::from(is_late), 2 * index + 1 + u32::from(writes));
        Self { reg, rank, extent, reads: !writes, writes, needs_register: true }
    }

    pub(super) fn read(reg: VReg, rank: Rank, point: Point) -> Self {
        Self { reg, rank, extent: Segment::new(point, point + 1), reads: true, writes: false, needs_register: true }
    }

    pub(super) fn index(&self) -> u32 {
        self.extent.start / 2
    }
}

pub(super) struct Liveness {
    pub(super) occurrences: IndexVec<OccurrenceId, Occurrence>,
    /// The registers that occur, in the order of their first occurrences.
    pub(super) registers: Vec<VReg>,
    /// The occurrences of all registers, and where those of each lie among them.
    pub(super) by_register: Vec<OccurrenceId>,
    pub(super) lists: IndexVec<VReg, Range<u32>>,
    /// The ranges of all registers, and where each lies among them.
    pub(super) segments: Vec<Segment>,
    pub(super) ranges: IndexVec<VReg, Range<u32>>,
}

impl Liveness {
    /// The registers are below `count`. When the fuel is gone, those that live through many blocks are taken to be
    /// live everywhere.
    pub(super) fn new(
        numbering: &Numbering,
        all: IndexVec<OccurrenceId, Occurrence>,
        count: usize,
        fuel: &mut Fuel,
    ) -> Self {
        let (registers, by_register, lists) = group_by_register(&all, count);
        let (mut segments, mut ranges) = (Vec::with_capacity(all.len()), IndexVec::filled(0..0, count));
        let mut crossing = Vec::with_capacity(registers.len());
        for &reg in &registers {
            let occurrences = slice(&by_register, &lists[reg]);
            let (first, last) = (&all[occurrences[0]], &all[occurrences[occurrences.len() - 1]]);
            if first.reads | (first.rank != last.rank) {
                crossing.push((reg, occurrences));
            } else {
                let mut range = Growing::new(&mut segments, first.extent);
                occurrences[1..].iter().for_each(|&id| range.add_occurrence(&all[id]));
                ranges[reg] = range.finish();
            }
        }
        if !crossing.is_empty() {
            let mut solver = Solver::new(numbering, &all);
            for batch in crossing.chunks(Bits::BITS as usize) {
                let is_solved = solver.spread(batch, fuel);
                let first_cuts = solver.find_cuts(fuel);
                for (&(reg, occurrences), first_cut) in batch.iter().zip(first_cuts) {
                    ranges[reg] = match is_solved {
                        true => solver.range(occurrences, first_cut, &mut segments),
                        false => Growing::new(&mut segments, Segment::new(1, numbering.end())).finish(),
                    };
                }
            }
        }
        Self { occurrences: all, registers, by_register, lists, segments, ranges }
    }

    #[inline]
    pub(super) fn occurrences_of(&self, reg: VReg) -> &[OccurrenceId] {
        slice(&self.by_register, &self.lists[reg])
    }

    #[inline]
    pub(super) fn range(&self, reg: VReg) -> &[Segment] {
        slice(&self.segments, &self.ranges[reg])
    }
}

/// Returns the fields `registers`, `by_register` and `lists` of [`Liveness`].
fn group_by_register(all: &[Occurrence], count: usize) -> (Vec<VReg>, Vec<OccurrenceId>, IndexVec<VReg, Range<u32>>) {
    let mut lists = IndexVec::filled(0..0, count);
    let (mut registers, mut found) = (vec![VReg(0); all.len().min(count + 1)], 0);
    for &Occurrence { reg, .. } in all {
        registers[found] = reg;
        found += usize::from(lists[reg].end == 0);
        lists[reg].end += 1;
    }
    registers.truncate(found);
    let mut start = 0;
    for &reg in &registers {
        start += std::mem::replace(&mut lists[reg], start..start).end;
    }
    let mut by_register = vec![OccurrenceId(0); all.len()];
    for (occurrence, id) in all.iter().zip(0..) {
        let end = &mut lists[occurrence.reg].end;
        by_register[*end as usize] = OccurrenceId(id);
        *end += 1;
    }
    (registers, by_register, lists)
}

/// A bit for each register of a batch.
type Bits = u64;

/// What is known of the current batch in one block.
#[derive(Clone, Copy, Default)]
struct Marks {
    written: Bits,
    live_in: Bits,
    live_out: Bits,
}

/// A place between two blocks where a register is live on one side only.
#[derive(Clone, Copy)]
struct Cut {
    point: Point,
    is_start: bool,
    /// The register's next cut. Cut 0 ends every list, and lies past all points.
    next: u32,
}

struct Solver<'a> {
    numbering: &'a Numbering,
    all: &'a IndexVec<OccurrenceId, Occurrence>,
    marks: IndexVec<Rank, Marks>,
    touched: Worklist,
    pending: Worklist,
    cuts: Vec<Cut>,
}

impl<'a> Solver<'a> {
    /// How many edges a batch may follow without fuel, for each occurrence.
    const SHORT_WALK: usize = 16;

    fn new(numbering: &'a Numbering, all: &'a IndexVec<OccurrenceId, Occurrence>) -> Self {
        let blocks = numbering.spans.len();
        let mut cuts = Vec::with_capacity(4 * blocks);
        cuts.push(Cut { point: Point::MAX, is_start: false, next: 0 });
        let marks = IndexVec::filled(Marks::default(), blocks);
        Self { numbering, all, marks, touched: Worklist::new(blocks), pending: Worklist::new(blocks), cuts }
    }

    /// Walks back from the reads to the writes. False when it gave up.
    fn spread(&mut self, batch: &[(VReg, &[OccurrenceId])], fuel: &mut Fuel) -> bool {
        let mut allowance = 0;
        for (bit, &(_, occurrences)) in batch.iter().enumerate() {
            for occurrence in occurrences.iter().map(|&id| &self.all[id]) {
                let marks = &mut self.marks[occurrence.rank];
                marks.live_in |= Bits::from(occurrence.reads) << bit & !marks.written;
                marks.written |= Bits::from(occurrence.writes) << bit;
                self.pending.insert(occurrence.rank.index());
            }
            allowance += Self::SHORT_WALK * occurrences.len();
        }
        let (limit, mut steps) = (if fuel.is_empty() { allowance } else { usize::MAX }, 0);
        while let Some(rank) = self.pending.pop_last().map(Rank::new) {
            self.touched.insert(rank.index());
            let live = self.marks[rank].live_in;
            if live == 0 || steps > limit {
                continue;
            }
            for &before in self.numbering.predecessors(rank) {
                steps += 1;
                let marks = &mut self.marks[before];
                if live & !marks.live_out != 0 {
                    marks.live_out |= live;
                    marks.live_in |= live & !marks.written;
                    self.pending.insert(before.index());
                }
            }
        }
        fuel.burn(10 * steps);
        steps <= limit
    }

    /// Turns the marks into a list of cuts for each register, and returns where the lists begin.
    fn find_cuts(&mut self, fuel: &mut Fuel) -> [u32; Bits::BITS as usize] {
        let mut firsts = [0; Bits::BITS as usize];
        self.cuts.truncate(1);
        let mut cut = |point, before: Bits, after: Bits| {
            let mut changes = before ^ after;
            while changes != 0 {
                let bit = changes.trailing_zeros() as usize;
                let next = std::mem::replace(&mut firsts[bit], self.cuts.len() as u32);
                self.cuts.push(Cut { point, is_start: after >> bit & 1 != 0, next });
                changes &= changes - 1;
            }
        };
        // The start of the block that was seen last, and what is live there.
        let (mut start, mut live) = (0, 0);
        while let Some(rank) = self.touched.pop_last().map(Rank::new) {
            let (marks, span) = (std::mem::take(&mut self.marks[rank]), self.numbering.spans[rank]);
            if span.end() != start {
                cut(start, 0, std::mem::take(&mut live));
            }
            cut(span.end(), marks.live_out, live);
            (start, live) = (span.start(), marks.live_in);
        }
        cut(start, 0, live);
        fuel.burn(4 * self.cuts.len());
        firsts
    }

    fn range(&self, occurrences: &[OccurrenceId], first_cut: u32, segments: &mut Vec<Segment>) -> Range<u32> {
        let mut cut = self.cuts[first_cut as usize];
        let start = cut.point.min(self.all[occurrences[0]].extent.start);
        let mut range = Growing::new(segments, Segment::new(start, start));
        let mut cut_until = |range: &mut Growing, point: Point| {
            while cut.point <= point {
                range.add(if cut.is_start {
                    Segment::new(cut.point, cut.point + 1)
                } else {
                    Segment::new(0, cut.point)
                });
                cut = self.cuts[cut.next as usize];
            }
        };
        for occurrence in occurrences.iter().map(|&id| &self.all[id]) {
            cut_until(&mut range, occurrence.extent.start);
            range.add_occurrence(occurrence);
        }
        cut_until(&mut range, Point::MAX - 1);
        range.finish()
    }
}

/// A range that is built from its start. Its last segment is not in the list yet.
struct Growing<'a> {
    segments: &'a mut Vec<Segment>,
    first: u32,
    last: Segment,
}

impl<'a> Growing<'a> {
    #[inline]
    fn new(segments: &'a mut Vec<Segment>, last: Segment) -> Self {
        Self { first: segments.len() as u32, segments, last }
    }

    /// A segment that starts at 0 only lengthens the last one.
    #[inline]
    fn add(&mut self, segment: Segment) {
        if segment.start > self.last.end {
            self.segments.push(self.last);
            self.last.start = segment.start;
        }
        self.last.end = self.last.end.max(segment.end);
    }

    #[inline]
    fn add_occurrence(&mut self, occurrence: &Occurrence) {
        self.add(Segment::new(if occurrence.reads { 0 } else { occurrence.extent.start }, occurrence.extent.end));
    }

    #[inline]
    fn finish(self) -> Range<u32> {
        self.segments.push(self.last);
        self.first..self.segments.len() as u32
    }
}
