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

    /// Whether a load or a store of `bytes` can add a register, times `scale`, to its base.
    fn takes_index(&self, _bytes: u32, _scale: u64) -> bool {
        false
    }

    /// Whether a load or a store of `bytes` can add `step` to its base afterwards.
    fn steps_base(&self, _bytes: u32, _step: i64) -> bool {
        false
    }

    /// Whether one instruction compares two registers and branches.
    fn branches_compare(&self) -> bool {
        true
    }

    /// The physical registers that hold one value for the whole of a function.
    fn constant_registers(&self) -> RegSet {
        RegSet::EMPTY
    }
}
