//! How to find the caller's registers from within a function. The CFA is the stack pointer's value on entry.

use smallvec::SmallVec;

use crate::mc::{Cfi, FrameExtension, PhysReg};

/// Where the caller's value of a register is, if not in the register itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whereabouts {
    /// In memory, at this offset from the CFA.
    Saved(i64),
    In(PhysReg),
    Lost,
}

/// A way of signing the return address, as an unwinder is told of it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SigningKey {
    /// Follows the instruction that signs, and the one that authenticates.
    pub(crate) toggle: &'static FrameExtension,
    /// Names the key for the whole function, unless that is the usual one.
    pub(crate) key: Option<&'static FrameExtension>,
}

/// What holds at one instruction.
#[derive(Clone, Debug)]
pub(crate) struct FrameRow {
    /// The CFA is this register plus this offset.
    pub(crate) cfa: (PhysReg, i64),
    pub(crate) moved: SmallVec<[(PhysReg, Whereabouts); 16]>,
    /// How the return address is signed, if it is.
    pub(crate) signature: Option<&'static SigningKey>,
}

impl FrameRow {
    pub(crate) fn find(&self, reg: PhysReg) -> Option<Whereabouts> {
        self.moved.iter().find(|entry| entry.0 == reg).map(|entry| entry.1)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FrameDescription {
    /// In order. Each comes before an instruction: the position of its block in the layout, and its own in the block.
    pub(crate) directives: Vec<((usize, usize), Cfi)>,
    /// What holds between the prologue and the epilogues. Outlined code has no such part.
    pub(crate) body: Option<FrameRow>,
}
