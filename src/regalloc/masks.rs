//! A set of registers for each point of a function.
//!
//! The points are cut into *buckets*, each a block or a short part of one. A register that is set all through a bucket
//! is noted there once, so a long segment costs a step for each bucket, and most that cross blocks cost nothing more.

use std::ops::Range;

use super::points::{Numbering, Point, Segment};
use crate::mc::RegSet;

/// The most points in a bucket. It is even.
const BUCKET_SIZE: Point = 16;

#[derive(Clone, Copy)]
struct Bucket {
    extent: Segment,
    /// The registers that are set at all its points; `Masks::points` does not repeat them.
    throughout: RegSet,
    anywhere: RegSet,
}

impl Bucket {
    /// The points of `segment` that lie here, unless that is all of them.
    #[inline]
    fn part(&self, segment: Segment) -> Option<Range<usize>> {
        let part = Segment::new(segment.start.max(self.extent.start), segment.end.min(self.extent.end));
        (part != self.extent).then_some(part.start as usize..part.end as usize)
    }
}

#[derive(Clone)]
pub(super) struct Masks {
    points: Vec<RegSet>,
    buckets: Vec<Bucket>,
    /// For each pair of points, an odd one and the next.
    bucket_of_pair: Vec<u32>,
}

impl Masks {
    pub(super) fn new(numbering: &Numbering) -> Self {
        const PAIRS: usize = BUCKET_SIZE as usize / 2;
        let end = numbering.end() as usize;
        let mut buckets = Vec::with_capacity(numbering.spans.len() + end / BUCKET_SIZE as usize);
        let mut bucket_of_pair = vec![0; end / 2 + PAIRS];
        for span in numbering.spans.iter() {
            let mut start = span.start();
            while start < span.end() {
                // The next bucket corrects what this writes too far.
                bucket_of_pair[start as usize / 2..][..PAIRS].fill(buckets.len() as u32);
                let extent = Segment::new(start, span.end().min(start + BUCKET_SIZE));
                buckets.push(Bucket { extent, throughout: RegSet::EMPTY, anywhere: RegSet::EMPTY });
                start = extent.end;
            }
        }
        Self { points: vec![RegSet::EMPTY; end], buckets, bucket_of_pair }
    }

    pub(super) fn bucket_count(&self) -> usize {
        self.buckets.len()
    }

    #[inline]
    pub(super) fn bucket_at(&self, point: Point) -> usize {
        self.bucket_of_pair[(point as usize - 1) / 2] as usize
    }

    #[inline]
    pub(super) fn bucket_end(&self, bucket: usize) -> Point {
        self.buckets[bucket].extent.end
    }

    #[inline]
    pub(super) fn buckets_of(&self, segment: Segment) -> Range<usize> {
        self.bucket_at(segment.start)..self.bucket_at(segment.end - 1) + 1
    }

    pub(super) fn add(&mut self, segment: Segment, regs: RegSet) {
        self.buckets_of(segment).for_each(|bucket| _ = self.add_in(bucket, segment, regs));
    }

    /// Sets `regs` where `segment` lies in one bucket. Returns whether that is all of the bucket.
    #[inline]
    pub(super) fn add_in(&mut self, bucket: usize, segment: Segment, regs: RegSet) -> bool {
        let bucket = &mut self.buckets[bucket];
        bucket.anywhere |= regs;
        let Some(part) = bucket.part(segment) else {
            bucket.throughout |= regs;
            return true;
        };
        self.points[part].iter_mut().for_each(|mask| *mask |= regs);
        false
    }

    /// Undoes [`Self::add_in`]. `are_gone` tells that nothing else has set `regs` in the bucket.
    #[inline]
    pub(super) fn remove_in(&mut self, bucket: usize, segment: Segment, regs: RegSet, are_gone: bool) {
        let bucket = &mut self.buckets[bucket];
        bucket.anywhere = bucket.anywhere - if are_gone { regs } else { RegSet::EMPTY };
        match bucket.part(segment) {
            None => bucket.throughout = bucket.throughout - regs,
            Some(part) => self.points[part].iter_mut().for_each(|mask| *mask = *mask - regs),
        }
    }

    #[inline]
    pub(super) fn at(&self, point: Point) -> RegSet {
        self.points[point as usize] | self.buckets[self.bucket_at(point)].throughout
    }

    #[inline]
    pub(super) fn in_bucket(&self, bucket: usize) -> RegSet {
        self.buckets[bucket].anywhere
    }

    /// The registers that are set at some point of `segment`, which is not empty.
    #[inline]
    pub(super) fn within(&self, segment: Segment) -> RegSet {
        let in_part = |bucket: &Bucket| match bucket.part(segment) {
            Some(part) if bucket.anywhere != bucket.throughout => {
                self.points[part].iter().fold(bucket.throughout, |all, &mask| all | mask)
            }
            _ => bucket.anywhere,
        };
        let first = self.bucket_at(segment.start);
        let mut regs = in_part(&self.buckets[first]);
        if segment.end > self.buckets[first].extent.end {
            let last = self.bucket_at(segment.end - 1);
            regs = self.buckets[first + 1..last].iter().fold(regs, |all, bucket| all | bucket.anywhere);
            regs |= in_part(&self.buckets[last]);
        }
        regs
    }

    /// Like [`Self::within`] for one to three points, with no loop to mispredict.
    #[inline(always)]
    pub(super) fn within_short(&self, Segment { start, end }: Segment) -> RegSet {
        debug_assert!((1..=3).contains(&(end - start)));
        self.at(start) | self.at(end - 1) | self.points[(start + end) as usize / 2]
    }

    /// Those of `regs` that are set nowhere in `segments`.
    #[inline]
    pub(super) fn clear_in(&self, segments: &[Segment], mut regs: RegSet) -> RegSet {
        for &segment in segments {
            if regs.is_empty() {
                break;
            }
            regs = regs - self.within(segment);
        }
        regs
    }
}
