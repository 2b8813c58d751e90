//! What the machine outliner asks of a target.

use crate::mc::{Effects, PhysReg, RegSet, SymbolId};
use crate::mir::Inst;

/// How a repeated sequence ends, which decides how its one remaining copy is entered and left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It is called, and gets a return of its own.
    Plain,
    /// It is called, and the call at its end becomes a tail call.
    Call,
    /// It is jumped to, and returns for its user.
    Return,
}

impl Ending {
    pub(crate) const ALL: [Self; 3] = [Self::Plain, Self::Call, Self::Return];

    pub(crate) fn of(sequence: &[Inst]) -> Self {
        match sequence.last() {
            Some(last) if last.effects.contains(Effects::RETURN) => Self::Return,
            Some(last) if last.effects.contains(Effects::CALL) => Self::Call,
            _ => Self::Plain,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Linkage {
    /// The register that entering overwrites. Unless the ending is a return, it holds the way back.
    pub(crate) link: PhysReg,
    /// The bytes left at each use, and those added once to the outlined copy.
    pub(crate) entry_size: u32,
    pub(crate) exit_size: u32,
}

/// By default nothing is outlined.
pub(crate) trait Outlining {
    /// `None` if sequences with this ending cannot be outlined.
    fn linkage(&self, _ending: Ending) -> Option<Linkage> {
        None
    }

    /// The registers that leaving overwrites, which such a sequence must not use.
    fn scratch(&self, _ending: Ending) -> RegSet {
        RegSet::EMPTY
    }

    /// The instruction that stands for an outlined sequence.
    fn enter_outlined(&self, ending: Ending, _symbol: SymbolId) -> Inst {
        unreachable!("the target has no linkage for {ending:?}")
    }

    /// What outlined code starts with where branch targets are marked, since a linker's veneer may lead to it.
    fn entry_marker(&self) -> Option<Inst> {
        None
    }

    /// Turns a sequence into the body of a function.
    fn finish_outlined(&self, _ending: Ending, _body: &mut Vec<Inst>) {}
}
