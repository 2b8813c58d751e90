//! Positions in a function, and sets of them.
//!
//! Each block's label has an index, then each instruction; the terminators share one, as nothing may come between
//! them. Index `i` reads at point `2i` and writes at `2i + 1`, and moves go in the gap just before `2i`. A label
//! writes the phis of its block, and reads what leaves the block listed before it.

use smallvec::SmallVec;

use crate::mir::{BlockId, Function};
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec, index_type};

pub(super) type Point = u32;

index_type! {
    /// A block's place in the layout.
    Rank, "#"
}

/// The points from `start` up to, but without, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Segment {
    pub(super) start: Point,
    pub(super) end: Point,
}

impl Segment {
    pub(super) fn new(start: Point, end: Point) -> Self {
        Self { start, end }
    }

    pub(super) fn len(self) -> u32 {
        self.end - self.start
    }
}

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) block: BlockId,
    pub(super) label: u32,
    pub(super) terminator: u32,
}

impl Span {
    pub(super) fn start(self) -> Point {
        2 * self.label + 1
    }

    pub(super) fn end(self) -> Point {
        2 * self.terminator + 3
    }

    /// The index of the block's instruction number `offset`.
    pub(super) fn index(self, offset: usize) -> u32 {
        (self.label + 1 + offset as u32).min(self.terminator)
    }
}

pub(super) struct Numbering {
    pub(super) spans: IndexVec<Rank, Span>,
    pub(super) ranks: IndexVec<BlockId, Rank>,
    rank_of_index: Vec<Rank>,
    predecessors: Groups<Rank>,
}

impl Numbering {
    pub(super) fn new(function: &Function) -> Self {
        let mut spans = IndexVec::from(Vec::with_capacity(function.layout.len()));
        let mut ranks = IndexVec::filled(Rank(0), function.blocks.len());
        let mut rank_of_index = Vec::new();
        for &block in &function.layout {
            let label = rank_of_index.len() as u32;
            let terminator = label + 1 + function.blocks[block].first_terminator() as u32;
            ranks[block] = spans.push(Span { block, label, terminator });
            rank_of_index.resize(terminator as usize + 1, ranks[block]);
        }
        let mut edges = Vec::with_capacity(2 * spans.len());
        for (rank, span) in spans.entries() {
            edges.extend(function.blocks[span.block].successors.iter().map(|edge| (ranks[edge.to].index(), rank)));
        }
        let predecessors = Groups::new(spans.len(), edges.iter().copied());
        Self { spans, ranks, rank_of_index, predecessors }
    }

    /// One past the last point.
    pub(super) fn end(&self) -> Point {
        2 * self.rank_of_index.len() as u32 + 1
    }

    pub(super) fn rank_at(&self, point: Point) -> Rank {
        self.rank_of_index[(point as usize - 1) / 2]
    }

    pub(super) fn span(&self, block: BlockId) -> Span {
        self.spans[self.ranks[block]]
    }

    pub(super) fn predecessors(&self, rank: Rank) -> &[Rank] {
        self.predecessors.get(rank.index())
    }
}

/// Whether one of the sorted `segments` holds `point`.
pub(super) fn covers(segments: &[Segment], point: Point) -> bool {
    overlaps(segments, &[Segment::new(point, point + 1)])
}

/// Whether two sorted lists share a point, in time that depends mostly on the shorter.
pub(super) fn overlaps(first: &[Segment], second: &[Segment]) -> bool {
    let (few, mut many) = if first.len() < second.len() { (first, second) } else { (second, first) };
    few.iter().any(|segment| {
        many = &many[many.partition_point(|other| other.end <= segment.start)..];
        many.first().is_some_and(|other| other.start < segment.end)
    })
}

/// Sorted segments that do not touch.
#[derive(Clone, Default)]
pub(super) struct PointSet(pub(super) SmallVec<[Segment; 2]>);

impl PointSet {
    /// Adds a segment that starts no earlier than the last.
    pub(super) fn push(&mut self, segment: Segment) {
        match self.0.last_mut() {
            _ if segment.start >= segment.end => {}
            Some(last) if segment.start <= last.end => last.end = last.end.max(segment.end),
            _ => self.0.push(segment),
        }
    }

    /// Adds sorted segments. Those of its own that come before them all are not moved.
    pub(super) fn absorb(&mut self, others: &[Segment]) {
        let Some(first) = others.first() else { return };
        let kept = self.0.partition_point(|segment| segment.start < first.start);
        if 16 * others.len() < self.0.len() - kept {
            return others.iter().for_each(|&other| self.insert(other));
        }
        let tail = SmallVec::<[Segment; 16]>::from_slice(&self.0[kept..]);
        self.0.truncate(kept);
        let mut tail = tail.iter().copied().peekable();
        for &other in others {
            while let Some(own) = tail.next_if(|own| own.start < other.start) {
                self.push(own);
            }
            self.push(other);
        }
        tail.for_each(|own| self.push(own));
    }

    fn insert(&mut self, new: Segment) {
        let first = self.0.partition_point(|segment| segment.end < new.start);
        let end = self.0.partition_point(|segment| segment.start <= new.end);
        if first == end {
            return self.0.insert(first, new);
        }
        self.0[first] = Segment::new(new.start.min(self.0[first].start), new.end.max(self.0[end - 1].end));
        self.0.drain(first + 1..end);
    }
}

/// A bound on the work that could grow faster than the input. Without fuel, the code is worse but still right.
pub(super) struct Fuel(usize);

impl Fuel {
    pub(super) fn new(numbering: &Numbering) -> Self {
        Self(1_000_000 + 100 * numbering.end() as usize)
    }

    pub(super) fn burn(&mut self, work: usize) {
        self.0 = self.0.saturating_sub(work);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0 == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_absorbs_few_segments_or_many() {
        let set_of = |points: &mut dyn Iterator<Item = Point>| {
            let mut set = PointSet::default();
            points.for_each(|point| set.push(Segment::new(point, point + 1)));
            set
        };
        let mut rng = fastrand::Rng::with_seed(1);
        for rarity in 2..200 {
            let owners: Vec<_> = (0..400).map(|_| (rng.bool(), rng.u32(..rarity) == 0)).collect();
            let mut set = set_of(&mut (0..400).filter(|&point| owners[point as usize].0));
            set.absorb(&set_of(&mut (0..400).filter(|&point| owners[point as usize].1)).0);
            assert_eq!(set.0, set_of(&mut (0..400).filter(|&point| owners[point as usize] != (false, false))).0);
        }
    }
}
