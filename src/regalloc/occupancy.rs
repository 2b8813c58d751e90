//! Which physical registers are taken at each point, and by whom.

use std::ops::Range;

use super::pieces::PieceId;
use super::points::{Point, Segment};
use crate::mc::{PhysReg, RegSet};

/// Points are summed up in chunks of this many.
const CHUNK: usize = 16;

fn chunks_of(segment: Segment) -> Range<usize> {
    segment.start as usize / CHUNK..(segment.end as usize).div_ceil(CHUNK)
}

#[inline(always)]
fn union(masks: &[RegSet]) -> RegSet {
    masks.iter().fold(RegSet::EMPTY, |all, &mask| all | mask)
}

/// A set of registers for each point.
#[derive(Clone)]
pub(super) struct Masks {
    points: Vec<RegSet>,
    chunks: Vec<RegSet>,
}

impl Masks {
    pub(super) fn new(end: Point) -> Self {
        let end = end as usize;
        Self { points: vec![RegSet::EMPTY; end], chunks: vec![RegSet::EMPTY; end.div_ceil(CHUNK)] }
    }

    pub(super) fn add(&mut self, segment: Segment, regs: RegSet) {
        self.points[segment.start as usize..segment.end as usize].iter_mut().for_each(|mask| *mask |= regs);
        self.chunks[chunks_of(segment)].iter_mut().for_each(|mask| *mask |= regs);
    }

    pub(super) fn at(&self, point: Point) -> RegSet {
        self.points[point as usize]
    }

    /// The registers that are set at some point of `segment`.
    #[inline(always)]
    pub(super) fn within(&self, segment: Segment) -> RegSet {
        let (start, end) = (segment.start as usize, segment.end as usize);
        if end - start < 2 * CHUNK { union(&self.points[start..end]) } else { self.within_long(start, end) }
    }

    fn within_long(&self, start: usize, end: usize) -> RegSet {
        let (first, last) = (start.div_ceil(CHUNK), end / CHUNK);
        union(&self.points[start..first * CHUNK])
            | union(&self.chunks[first..last])
            | union(&self.points[last * CHUNK..end])
    }

    /// Those of `regs` that are set nowhere in `segments`.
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

#[derive(Clone, Copy)]
struct Entry {
    segment: Segment,
    piece: PieceId,
    next: u32,
}

/// The registers given to pieces. For each chunk and register, a linked list holds the segments there.
pub(super) struct Occupancy<'a> {
    /// The registers of pieces, and the fixed ones.
    pub(super) masks: Masks,
    fixed: &'a Masks,
    /// One more than the highest register number.
    stride: usize,
    /// Entry 0 is the end of every list.
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

impl<'a> Occupancy<'a> {
    pub(super) fn new(fixed: &'a Masks, registers: RegSet) -> Self {
        let masks = fixed.clone();
        let stride = RegSet::CAPACITY - registers.0.leading_zeros() as usize;
        let mut entries = Vec::with_capacity(masks.points.len() / 2);
        entries.push(Entry { segment: Segment::new(0, 0), piece: PieceId(0), next: 0 });
        Self { heads: vec![0; masks.chunks.len() * stride], masks, fixed, stride, entries }
    }

    pub(super) fn insert(&mut self, piece: PieceId, segments: &[Segment], reg: PhysReg) {
        for &segment in segments {
            self.masks.add(segment, RegSet::single(reg));
            for chunk in chunks_of(segment) {
                let head = &mut self.heads[chunk * self.stride + usize::from(reg.0)];
                let next = std::mem::replace(head, self.entries.len() as u32);
                self.entries.push(Entry { segment, piece, next });
            }
        }
    }

    pub(super) fn remove(&mut self, segments: &[Segment], reg: PhysReg) {
        for &segment in segments {
            self.masks.points[segment.start as usize..segment.end as usize]
                .iter_mut()
                .for_each(|mask| mask.remove(reg));
            for chunk in chunks_of(segment) {
                let head = &mut self.heads[chunk * self.stride + usize::from(reg.0)];
                let (mut previous, mut current) = (0, *head as usize);
                while self.entries[current].segment != segment {
                    (previous, current) = (current, self.entries[current].next as usize);
                }
                let next = self.entries[current].next;
                *(if previous == 0 { &mut *head } else { &mut self.entries[previous].next }) = next;
                if *head == 0 && !self.fixed.chunks[chunk].contains(reg) {
                    self.masks.chunks[chunk].remove(reg);
                }
            }
        }
    }

    /// Shows `accept` the pieces that hold `reg` somewhere in `segments`, some of them repeatedly, until it refuses one.
    #[inline]
    pub(super) fn all_holders(
        &self,
        segments: &[Segment],
        reg: PhysReg,
        mut accept: impl FnMut(PieceId) -> bool,
    ) -> bool {
        // All the holders before `seen_to` have been shown.
        let (mut latest, mut seen_to) = (None, 0);
        for &segment in segments {
            while seen_to < segment.end {
                let chunk = seen_to.max(segment.start) as usize / CHUNK;
                let mut current = self.heads[chunk * self.stride + usize::from(reg.0)];
                seen_to = segment.end.min((CHUNK * (chunk + 1)) as Point);
                while current != 0 {
                    let entry = self.entries[current as usize];
                    let overlaps = entry.segment.start < segment.end && segment.start < entry.segment.end;
                    if overlaps && latest.replace(entry.piece) != Some(entry.piece) && !accept(entry.piece) {
                        return false;
                    }
                    seen_to = if overlaps { seen_to.max(entry.segment.end) } else { seen_to };
                    current = entry.next;
                }
            }
        }
        true
    }
}
