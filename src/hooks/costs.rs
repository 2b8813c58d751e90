//! What the passes over machine code ask about single instructions.

use crate::mc::RegSet;
use crate::mir::Inst;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    pub(crate) instructions: u32,
    pub(crate) bytes: u32,
}

pub(crate) trait Costs {
    /// What `inst`, which may be a generic one, will most likely become. Virtual registers are assumed to suit
    /// a short encoding.
    fn cost(&self, inst: &Inst) -> Cost;

    /// The physical registers that hold one value for the whole of a function.
    fn constant_registers(&self) -> RegSet {
        RegSet::EMPTY
    }
}
