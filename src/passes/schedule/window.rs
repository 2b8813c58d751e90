//! The instructions that may be placed next: those near the earliest unplaced one that wait for no other.

use super::dependences::{Dependences, WINDOW};
use crate::support::bits::{low_mask, set_bits};

/// Bit 0 of each set is the instruction at `first`.
pub(super) struct Window {
    /// The earliest instruction that is still to be placed.
    pub(super) first: usize,
    /// The position of the fence, which is never a candidate.
    end: usize,
    placed: u64,
    candidates: u64,
    /// When the operands of each candidate are there, by its position modulo [`WINDOW`].
    ready: [u32; WINDOW],
}

impl Window {
    pub(super) fn new(graph: &Dependences) -> Self {
        let end = graph.nodes.len() - 1;
        let mut window = Self { first: 0, end, placed: 0, candidates: 0, ready: [0; WINDOW] };
        (0..end.min(WINDOW)).for_each(|at| window.consider(graph, at));
        window
    }

    pub(super) fn is_empty(&self) -> bool {
        self.first == self.end
    }

    /// The position of each, in order, and when its operands are there.
    pub(super) fn candidates(&self) -> impl Iterator<Item = (usize, u32)> {
        set_bits(self.candidates).map(|offset| self.first + offset).map(|at| (at, self.ready[at % WINDOW]))
    }

    /// Takes out a candidate whose start is known, and lets in those that have waited for it.
    pub(super) fn place(&mut self, graph: &Dependences, at: usize) {
        let old_end = self.end.min(self.first + WINDOW);
        self.placed |= 1 << (at - self.first);
        self.candidates &= !self.placed;
        for distance in set_bits(graph.nodes[at].before & low_mask((old_end - at - 1) as u32)) {
            self.consider(graph, at + 1 + distance);
        }
        let done = self.placed.trailing_ones();
        self.first += done as usize;
        (self.placed, self.candidates) = (self.placed.unbounded_shr(done), self.candidates.unbounded_shr(done));
        (old_end..self.end.min(self.first + WINDOW)).for_each(|at| self.consider(graph, at));
    }

    #[inline]
    fn consider(&mut self, graph: &Dependences, at: usize) {
        let offset = at - self.first;
        let mut awaited = set_bits(graph.nodes[at].after & low_mask(offset as u32));
        if awaited.all(|distance| self.placed >> (offset - 1 - distance) & 1 != 0) {
            self.candidates |= 1 << offset;
            self.ready[at % WINDOW] = graph.ready(at);
        }
    }
}
