//! Which registers are live in allocated code, the flags among them.

use rustc_hash::FxHashSet;

use crate::hooks::Target;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{BlockId, Function, Inst};
use crate::passes::liveness::{Access, Convention, live_in, live_out};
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

/// The blocks whose flags a later block reads, as when tail merging has cut a carry chain in two.
pub(super) fn blocks_that_pass_flags(function: &Function) -> FxHashSet<BlockId> {
    let first_touch = |id: BlockId| {
        let touches = Effects::READS_FLAGS | Effects::SETS_FLAGS | Effects::CALL;
        function.blocks[id].insts.iter().map(|inst| inst.effects).find(|effects| effects.intersects(touches))
    };
    let reads_first = |&id: &BlockId| first_touch(id).is_some_and(|effects| effects.contains(Effects::READS_FLAGS));
    let mut readers: Vec<_> = function.layout.iter().copied().filter(reads_first).collect();
    let (mut passing, mut graph) = (FxHashSet::default(), None);
    while let Some(reader) = readers.pop() {
        for &from in graph.get_or_insert_with(|| function.graph()).predecessors(reader) {
            if passing.insert(from) && first_touch(from).is_none() {
                readers.push(from);
            }
        }
    }
    passing
}

pub(super) struct Liveness {
    pub(super) convention: Convention,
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
            reserved: target.reserved(&function.frame),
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
