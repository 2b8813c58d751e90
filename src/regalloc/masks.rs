//! A set of registers for each point of a function.
//!
//! The points are cut into strips, each a block or a short part of one. A register that is set all through a strip is
//! noted there once, so a long segment costs a step for each strip, and most that cross blocks cost nothing more.

use std::ops::Range;

use super::points::{Numbering, Point, Segment};
use crate::mc::RegSet;

/// The most points in a strip. It is even.
const STRIP: Point = 16;

#[derive(Clone, Copy)]
struct Strip {
    extent: Segment,
    /// The registers that are set at all its points; `Masks::points` does not repeat them.
    throughout: RegSet,
    anywhere: RegSet,
}

impl Strip {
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
    strips: Vec<Strip>,
    /// For each pair of points, an odd one and the next.
    strip_of_pair: Vec<u32>,
}

impl Masks {
    pub(super) fn new(numbering: &Numbering) -> Self {
        const PAIRS: usize = STRIP as usize / 2;
        let end = numbering.end() as usize;
        let mut strips = Vec::with_capacity(numbering.spans.len() + end / STRIP as usize);
        let mut strip_of_pair = vec![0; end / 2 + PAIRS];
        for span in numbering.spans.iter() {
            let mut start = span.start();
            while start < span.end() {
                // The next strip corrects what this writes too far.
                strip_of_pair[start as usize / 2..][..PAIRS].fill(strips.len() as u32);
                let extent = Segment::new(start, span.end().min(start + STRIP));
                strips.push(Strip { extent, throughout: RegSet::EMPTY, anywhere: RegSet::EMPTY });
                start = extent.end;
            }
        }
        Self { points: vec![RegSet::EMPTY; end], strips, strip_of_pair }
    }

    pub(super) fn strip_count(&self) -> usize {
        self.strips.len()
    }

    #[inline]
    pub(super) fn strip_at(&self, point: Point) -> usize {
        self.strip_of_pair[(point as usize - 1) / 2] as usize
    }

    #[inline]
    pub(super) fn strip_end(&self, strip: usize) -> Point {
        self.strips[strip].extent.end
    }

    #[inline]
    pub(super) fn strips_of(&self, segment: Segment) -> Range<usize> {
        self.strip_at(segment.start)..self.strip_at(segment.end - 1) + 1
    }

    pub(super) fn add(&mut self, segment: Segment, regs: RegSet) {
        self.strips_of(segment).for_each(|strip| _ = self.add_in(strip, segment, regs));
    }

    /// Sets `regs` where `segment` lies in one strip. Returns whether that is all of the strip.
    #[inline]
    pub(super) fn add_in(&mut self, strip: usize, segment: Segment, regs: RegSet) -> bool {
        let strip = &mut self.strips[strip];
        strip.anywhere |= regs;
        let Some(part) = strip.part(segment) else {
            strip.throughout |= regs;
            return true;
        };
        self.points[part].iter_mut().for_each(|mask| *mask |= regs);
        false
    }

    /// Undoes [`Self::add_in`]. `are_gone` tells that nothing else has set `regs` in the strip.
    #[inline]
    pub(super) fn remove_in(&mut self, strip: usize, segment: Segment, regs: RegSet, are_gone: bool) {
        let strip = &mut self.strips[strip];
        strip.anywhere = strip.anywhere - if are_gone { regs } else { RegSet::EMPTY };
        match strip.part(segment) {
            None => strip.throughout = strip.throughout - regs,
            Some(part) => self.points[part].iter_mut().for_each(|mask| *mask = *mask - regs),
        }
    }

    #[inline]
    pub(super) fn at(&self, point: Point) -> RegSet {
        self.points[point as usize] | self.strips[self.strip_at(point)].throughout
    }

    #[inline]
    pub(super) fn in_strip(&self, strip: usize) -> RegSet {
        self.strips[strip].anywhere
    }

    /// The registers that are set at some point of `segment`, which is not empty.
    #[inline]
    pub(super) fn within(&self, segment: Segment) -> RegSet {
        let in_part = |strip: &Strip| match strip.part(segment) {
            Some(part) if strip.anywhere != strip.throughout => {
                self.points[part].iter().fold(strip.throughout, |all, &mask| all | mask)
            }
            _ => strip.anywhere,
        };
        let first = self.strip_at(segment.start);
        let mut regs = in_part(&self.strips[first]);
        if segment.end > self.strips[first].extent.end {
            let last = self.strip_at(segment.end - 1);
            regs = self.strips[first + 1..last].iter().fold(regs, |all, strip| all | strip.anywhere);
            regs |= in_part(&self.strips[last]);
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
