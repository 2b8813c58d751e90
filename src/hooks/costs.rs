//! What single instructions cost.

use crate::mc::RegSet;
use crate::mir::Inst;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    pub(crate) instructions: u32,
    pub(crate) bytes: u32,
}

/// The loads of an inline copy that go before their stores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CopyBatch {
    pub(crate) longest: usize,
    /// One instruction loads or stores a whole batch of aligned words, so longer copies are worth inlining.
    pub(crate) moves_whole: bool,
}

pub(crate) trait Costs {
    /// What `inst`, which may be a generic one, will most likely become. Virtual registers are assumed to suit
    /// a short encoding.
    fn cost(&self, inst: &Inst) -> Cost;

    fn copy_batch(&self) -> CopyBatch {
        CopyBatch { longest: 2, moves_whole: false }
    }

    /// The physical registers that hold one value for the whole of a function.
    fn constant_registers(&self) -> RegSet {
        RegSet::EMPTY
    }
}
