//! The blocks of `malloc`. Each takes whole granules and is followed by at least one that is never allocated, so most
//! accesses past a block's end, or after it has been freed, can be caught.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::memory::HEAP;

/// In bytes. It is also the alignment of a block.
const GRANULE: u64 = 16;

#[derive(Default)]
pub(super) struct Heap {
    bytes: Vec<u8>,
    /// For each granule.
    is_allocated: Vec<bool>,
    /// The size of each block that is allocated, by its address.
    sizes: FxHashMap<u64, u64>,
    /// The addresses of the blocks that have been freed, the earliest first, by their room.
    freed: FxHashMap<u64, VecDeque<u64>>,
}

/// The bytes that are set aside for a block. Only four amounts lie between two powers of two, so that blocks get
/// reused.
fn room(size: u64) -> u64 {
    let needed = size.next_multiple_of(GRANULE) + GRANULE;
    needed.next_multiple_of((needed.next_power_of_two() / 8).max(GRANULE))
}

fn granules(address: u64, size: u64) -> std::ops::Range<usize> {
    let offset = address - HEAP.start;
    (offset / GRANULE) as usize..(offset + size).div_ceil(GRANULE) as usize
}

impl Heap {
    /// `None` if there is no room.
    pub(super) fn allocate(&mut self, size: u64) -> Option<u64> {
        let room = room(Some(size).filter(|&size| size < HEAP.end)?);
        let address = self.freed.get_mut(&room).and_then(VecDeque::pop_front).or_else(|| self.grow(room))?;
        self.is_allocated[granules(address, size)].fill(true);
        self.sizes.insert(address, size);
        Some(address)
    }

    fn grow(&mut self, room: u64) -> Option<u64> {
        let start = HEAP.start + self.bytes.len() as u64;
        let length = Some(start + room).filter(|&end| end <= HEAP.end)? - HEAP.start;
        self.bytes.resize(length as usize, 0);
        self.is_allocated.resize((length / GRANULE) as usize, false);
        Some(start)
    }

    /// That of the block which starts at `address`, if one is allocated.
    pub(super) fn size(&self, address: u64) -> Option<u64> {
        self.sizes.get(&address).copied()
    }

    pub(super) fn free(&mut self, address: u64) {
        if let Some(size) = self.sizes.remove(&address) {
            self.is_allocated[granules(address, size)].fill(false);
            self.freed.entry(room(size)).or_default().push_back(address);
        }
    }

    pub(super) fn covers(&self, address: u64) -> bool {
        address.checked_sub(HEAP.start).is_some_and(|offset| offset < self.bytes.len() as u64)
    }

    /// Some bytes at or above the heap's start, if they are all allocated.
    #[inline]
    pub(super) fn bytes(&mut self, address: u64, size: u64) -> Option<&mut [u8]> {
        let bytes = self.bytes.get_mut((address - HEAP.start) as usize..)?.get_mut(..usize::try_from(size).ok()?)?;
        self.is_allocated[granules(address, size)].iter().all(|&is_allocated| is_allocated).then_some(bytes)
    }
}
