//! Positions in a function, and sets of them.
//!
//! Each block's label has an index, then each instruction; the terminators share one, as nothing may come between
//! them. Index `i` reads at point `2i` and writes at `2i + 1`, and moves go in the gap just before `2i`. A label
//! writes the phis of its block, and reads what leaves the block listed before it.

use std::ops::Range;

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
}

pub(super) struct Numbering {
    pub(super) spans: IndexVec<Rank, Span>,
    pub(super) ranks: IndexVec<BlockId, Rank>,
    predecessors: Groups<Rank>,
}

impl Numbering {
    /// `spans` has the blocks of the layout.
    pub(super) fn new(function: &Function, spans: IndexVec<Rank, Span>) -> Self {
        let mut ranks = IndexVec::filled(Rank(0), function.blocks.len());
        spans.entries().for_each(|(rank, span)| ranks[span.block] = rank);
        let mut edges = Vec::with_capacity(2 * spans.len());
        for (rank, span) in spans.entries() {
            function.blocks[span.block].successors.iter().for_each(|edge| edges.push((ranks[edge.to], rank)));
        }
        let predecessors = Groups::new(spans.len(), edges.iter().map(|&(to, from)| (to.index(), from)));
        Self { spans, ranks, predecessors }
    }

    /// One past the last point.
    pub(super) fn end(&self) -> Point {
        self.spans.last().map_or(1, |last| last.end())
    }

    /// The block that holds `point`, which is quick to find if it comes just after `previous`.
    #[inline]
    pub(super) fn rank_at(&self, point: Point, previous: Rank) -> Rank {
        match self.spans.get(previous.index() + 1) {
            Some(next) if (next.start()..next.end()).contains(&point) => Rank(previous.0 + 1),
            _ => Rank::new(self.spans.partition_point(|span| span.end() <= point)),
        }
    }

    pub(super) fn span(&self, block: BlockId) -> Span {
        self.spans[self.ranks[block]]
    }

    #[inline]
    pub(super) fn predecessors(&self, rank: Rank) -> &[Rank] {
        self.predecessors.get(rank.index())
    }
}

#[inline]
pub(super) fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

/// Whether one of the sorted `segments` holds `point`.
#[inline]
pub(super) fn covers(segments: &[Segment], point: Point) -> bool {
    segments.get(segments.partition_point(|segment| segment.end <= point)).is_some_and(|next| next.start <= point)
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
    #[inline]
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
        Self(6_000_000 + 15 * numbering.end() as usize)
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
