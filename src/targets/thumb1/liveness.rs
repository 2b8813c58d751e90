//! Which registers are live in allocated code, the flags among them.

use rustc_hash::FxHashSet;

use crate::hooks::Target;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{BlockId, Function, Inst};
use crate::passes::liveness::{Access, Convention, blocks_that_pass_flags, live_in, live_out, never_free};
use crate::support::index::IndexVec;

/// Stands for the flags in a set of registers.
pub(super) const FLAGS: PhysReg = PhysReg(16);

/// What `inst` reads and writes.
pub(super) fn access(convention: Convention, inst: &Inst) -> Access {
    let mut access = convention.access(inst);
    if inst.effects.contains(Effects::READS_FLAGS) {
        access.read.insert(FLAGS);
    }
    if inst.effects.intersects(Effects::SETS_FLAGS | Effects::CALL) {
        access.written.insert(FLAGS);
    }
    access
}

pub(super) struct Liveness {
    pub(super) convention: Convention,
    /// The registers that are never free.
    pub(super) reserved: RegSet,
    at_start: IndexVec<BlockId, RegSet>,
    passing_flags: FxHashSet<BlockId>,
}

impl Liveness {
    pub(super) fn new(function: &Function, target: &dyn Target) -> Self {
        let convention = Convention::of(target);
        let at_start = live_in(function, &function.graph(), convention);
        Self {
            convention,
            reserved: never_free(function, target),
            at_start,
            passing_flags: blocks_that_pass_flags(function),
        }
    }

    /// What is live before each instruction of a block, and then at its end. Reserved registers always are.
    pub(super) fn within(&self, function: &Function, block: BlockId) -> Vec<RegSet> {
        let insts = &function.blocks[block].insts;
        let mut at_end = live_out(function, block, &self.at_start) | self.reserved;
        if self.passing_flags.contains(&block) {
            at_end.insert(FLAGS);
        }
        let mut live = vec![at_end; insts.len() + 1];
        for (at, inst) in insts.iter().enumerate().rev() {
            live[at] = access(self.convention, inst).live_before(live[at + 1]) | self.reserved;
        }
        live
    }
}
