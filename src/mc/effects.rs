//! What an instruction does besides writing its register operands.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Effects: u16 {
        const PURE = 0;
        const LOADS = 1 << 0;
        const STORES = 1 << 1;
        /// Never removed, repeated or moved past another access: volatile, atomic, a fence, a trap.
        const ORDERED = 1 << 2;
        const SETS_FLAGS = 1 << 3;
        const READS_FLAGS = 1 << 4;
        /// May go to another block of the function.
        const BRANCH = 1 << 5;
        /// Never goes on to the next instruction.
        const BARRIER = 1 << 6;
        /// Overwrites every caller-saved register, and the flags.
        const CALL = 1 << 7;
        /// Leaves the function: a return or a tail call.
        const RETURN = 1 << 8;
        /// Its first two register inputs may be swapped.
        const COMMUTES = 1 << 9;
        /// It is a call that touches none of the program's memory, but for an `errno` that the IR does not read.
        const SPARES_MEMORY = 1 << 13;
        /// The outliner leaves it in its function.
        const STAYS = 1 << 15;
        /// It is part of a prologue.
        const MAKES_FRAME = 1 << 14;
    }
}

/// The slowest kind of arithmetic in an instruction's meaning, from which a target tells its latency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Work {
    Simple,
    Product,
    Quotient,
    Float,
    FusedFloat,
    /// A square root too.
    FloatQuotient,
}

/// What an instruction's meaning says that it touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub(crate) effects: Effects,
    /// A bit for each operand. A register that is in neither set is accessed as its kind says.
    pub(crate) reads: u16,
    pub(crate) writes: u16,
    pub(crate) work: Work,
}

impl Footprint {
    pub(crate) const MOST_OPERANDS: usize = 8;
}
