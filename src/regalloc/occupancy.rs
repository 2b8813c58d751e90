//! Which physical registers are taken at each point, and by whom.

use super::masks::Masks;
use super::pieces::PieceId;
use super::points::Segment;
use crate::mc::{PhysReg, RegSet};

#[derive(Clone, Copy)]
struct Entry {
    segment: Segment,
    piece: PieceId,
    next: u32,
}

/// The registers given to pieces. For each register and bucket of [`Masks`], a list holds the segments there.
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
        let mut entries = Vec::with_capacity(4 * masks.bucket_count());
        entries.push(Entry { segment: Segment::new(0, 0), piece: PieceId(0), next: 0 });
        Self { heads: vec![0; masks.bucket_count() * stride], masks, fixed, stride, entries }
    }

    #[inline]
    pub(super) fn insert(&mut self, piece: PieceId, segments: &[Segment], reg: PhysReg) {
        let regs = RegSet::single(reg);
        for &segment in segments {
            let mut was_alone = false;
            for bucket in self.masks.buckets_of(segment) {
                let is_alone = self.masks.add_in(bucket, segment, regs);
                let head = &mut self.heads[bucket * self.stride + usize::from(reg.0)];
                // The buckets that the segment fills share one entry.
                if !(is_alone & was_alone) {
                    self.entries.push(Entry { segment, piece, next: *head });
                }
                (*head, was_alone) = (self.entries.len() as u32 - 1, is_alone);
            }
        }
    }

    pub(super) fn remove(&mut self, segments: &[Segment], reg: PhysReg) {
        let regs = RegSet::single(reg);
        for &segment in segments {
            for bucket in self.masks.buckets_of(segment) {
                let head = &mut self.heads[bucket * self.stride + usize::from(reg.0)];
                let (mut previous, mut current) = (0, *head as usize);
                while self.entries[current].segment != segment {
                    (previous, current) = (current, self.entries[current].next as usize);
                }
                let next = self.entries[current].next;
                *(if previous == 0 { &mut *head } else { &mut self.entries[previous].next }) = next;
                self.masks.remove_in(bucket, segment, regs, *head == 0 && !self.fixed.in_bucket(bucket).meets(regs));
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
                let bucket = self.masks.bucket_at(seen_to.max(segment.start));
                let mut current = self.heads[bucket * self.stride + usize::from(reg.0)];
                seen_to = segment.end.min(self.masks.bucket_end(bucket));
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
