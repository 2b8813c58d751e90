//! How long instructions take on the in-order core that a target is tuned for.

use crate::mir::{Inst, Operand};

/// A part of the core that takes one instruction at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Memory,
    Multiplier,
    Divider,
    Float,
}

impl Unit {
    pub(crate) const COUNT: usize = 4;
}

/// All figures are cycles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// From its start until its result is written. Results are written in the order of the code.
    pub(crate) latency: u8,
    /// Its result can bypass the registers, and so reach an instruction that reads late.
    pub(crate) is_forwarded: bool,
    /// How long after its start it needs each of its first four operands, if that is forwarded.
    pub(crate) grace: [u8; 4],
    /// The unit that it keeps to itself, and for how long.
    pub(crate) occupies: Option<(Unit, u8)>,
}

impl Timing {
    pub(crate) const fn of(latency: u8) -> Self {
        Self { latency, is_forwarded: false, grace: [0; 4], occupies: None }
    }

    pub(crate) const fn occupying(self, unit: Unit, cycles: u8) -> Self {
        Self { occupies: Some((unit, cycles)), ..self }
    }

    pub(crate) const fn forwarding(self, grace: u8) -> Self {
        Self { is_forwarded: true, grace: [grace; 4], ..self }
    }
}

/// The bytes that a load or a store touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// A register or a slot.
    pub(crate) base: Operand,
    /// A number, or the low part of a symbol's address.
    pub(crate) offset: Operand,
    pub(crate) bytes: u32,
}

/// The defaults suit a core that never waits for a result, whose code stays in the order of the source.
pub(crate) trait Scheduling {
    /// How many instructions can start in one cycle. `None` if their order makes no difference.
    fn issue_width(&self) -> Option<u8> {
        None
    }

    /// `None` if `inst`, which may be a generic one, must keep its place.
    fn timing(&self, _inst: &Inst) -> Option<Timing> {
        None
    }

    /// `None` unless `inst` is an access at a constant offset.
    fn extent(&self, _inst: &Inst) -> Option<Extent> {
        None
    }
}
