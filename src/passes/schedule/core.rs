//! A model of an in-order core, which tells when each instruction starts.

use crate::hooks::{Timing, Unit};

pub(super) struct Core {
    width: u8,
    cycle: u32,
    /// How many instructions have started in this cycle.
    started: u8,
    /// When each unit can take another instruction.
    free: [u32; Unit::COUNT],
    /// When the last result is written.
    written: u32,
}

impl Core {
    pub(super) fn new(width: u8) -> Self {
        Self { width, cycle: 0, started: 0, free: [0; Unit::COUNT], written: 0 }
    }

    /// When an instruction would start if it came next, and had its operands at `ready`.
    #[inline]
    pub(super) fn earliest(&self, timing: &Timing, ready: u32) -> u32 {
        let next = self.cycle + u32::from(self.started == self.width);
        let free = timing.occupies.map_or(0, |(unit, _)| self.free[unit as usize]);
        ready.max(next).max(free).max(self.written.saturating_sub(timing.latency.into()))
    }

    /// Starts an instruction, and returns the cycle.
    #[inline]
    pub(super) fn issue(&mut self, timing: &Timing, ready: u32) -> u32 {
        let start = self.earliest(timing, ready);
        self.started = if start == self.cycle { self.started + 1 } else { 1 };
        (self.cycle, self.written) = (start, start + u32::from(timing.latency));
        if let Some((unit, cycles)) = timing.occupies {
            self.free[unit as usize] = start + u32::from(cycles);
        }
        start
    }

    /// When all that has started is done.
    pub(super) fn drained(&self) -> u32 {
        self.written
    }
}
