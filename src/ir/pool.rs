//! A vector that only grows, so that threads can read it without a lock while another appends.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// Items in the first segment. Each further segment doubles, and none ever moves.
const FIRST_SEGMENT: u64 = 32;

pub(super) struct Pool<T> {
    segments: [OnceLock<Box<[OnceLock<T>]>>; 28],
    len: AtomicU32,
}

impl<T> Pool<T> {
    pub(super) fn push(&self, item: T) -> u32 {
        let index = self.len.fetch_add(1, Ordering::Relaxed);
        let (segment, slot) = locate(index);
        let slots =
            self.segments[segment].get_or_init(|| (0..FIRST_SEGMENT << segment).map(|_| OnceLock::new()).collect());
        slots[slot].get_or_init(|| item);
        index
    }

    pub(super) fn get(&self, index: u32) -> &T {
        let (segment, slot) = locate(index);
        self.segments[segment].get().and_then(|slots| slots[slot].get()).expect("an index comes from `push`")
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { segments: Default::default(), len: AtomicU32::new(0) }
    }
}

fn locate(index: u32) -> (usize, usize) {
    let position = u64::from(index) + FIRST_SEGMENT;
    let segment = position.ilog2() - FIRST_SEGMENT.ilog2();
    (segment as usize, (position - (FIRST_SEGMENT << segment)) as usize)
}
