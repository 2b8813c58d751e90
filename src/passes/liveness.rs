//! Which physical registers are live, once allocation is done.

use rustc_hash::FxHashSet;

use crate::hooks::Registers;
use crate::mc::{Effects, RegSet};
use crate::mir::{Block, BlockId, Function, Inst, Operand, Reg};
use crate::support::graph::Graph;
use crate::support::index::IndexVec;
use crate::support::worklist::Worklist;

/// The registers that an instruction or a run of them reads before writing, and those it writes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    pub(crate) read: RegSet,
    pub(crate) written: RegSet,
}

impl Access {
    /// That of this code and then `next`.
    #[inline]
    pub(crate) fn then(self, next: Self) -> Self {
        Self { read: self.live_before(next.read), written: self.written | next.written }
    }

    #[inline]
    pub(crate) fn live_before(self, live_after: RegSet) -> RegSet {
        (live_after - self.written) | self.read
    }
}

/// What calls and returns do to the registers that they do not name.
#[derive(Clone, Copy)]
pub(crate) struct Convention {
    clobbered: RegSet,
    preserved: RegSet,
}

impl Convention {
    pub(crate) fn of(target: &dyn Registers) -> Self {
        Self { preserved: target.callee_saved(), ..Self::before_frame(target) }
    }

    /// As [`Self::of`], but it knows that an interrupt handler returns every register as it found it.
    pub(super) fn within(function: &Function, target: &dyn Registers) -> Self {
        Self { preserved: target.preserved(&function.frame), ..Self::before_frame(target) }
    }

    /// For as long as there is no epilogue to restore anything, a return reads only its operands.
    pub(crate) fn before_frame(target: &dyn Registers) -> Self {
        Self { clobbered: target.caller_saved(), preserved: RegSet::EMPTY }
    }

    #[inline(always)]
    pub(crate) fn access(self, inst: &Inst) -> Access {
        let (mut read, mut written) = (RegSet::EMPTY, RegSet::EMPTY);
        for operand in &inst.operands {
            if let Operand::Reg(Reg::Physical(reg), role) = *operand {
                if role.is_def() { written.insert(reg) } else { read.insert(reg) }
            }
        }
        if inst.effects.contains(Effects::RETURN) {
            // It may restore some of them itself.
            read = (read | self.preserved) - (written & self.preserved);
        } else if inst.effects.contains(Effects::CALL) {
            written |= self.clobbered - inst.spared();
        }
        Access { read, written }
    }
}

/// The registers that no temporary may take, whatever is live, once there is a prologue. A return keeps the caller's
/// unsaved registers live on its way, but an unwinder needs them on paths that have no return.
pub(crate) fn never_free(function: &Function, target: &dyn Registers) -> RegSet {
    let frame = &function.frame;
    target.reserved(frame) | if frame.is_unwound { target.preserved(frame) - frame.saved } else { RegSet::EMPTY }
}

/// The registers live at the start of each block.
pub(crate) fn live_in(
    function: &Function,
    graph: &Graph<BlockId>,
    convention: Convention,
) -> IndexVec<BlockId, RegSet> {
    let summarize =
        |block: &Block| block.insts.iter().fold(Access::default(), |all, inst| all.then(convention.access(inst)));
    solve(function, graph, &function.blocks.iter().map(summarize).collect())
}

/// Like [`live_in`], given what each block reads and writes.
pub(super) fn solve(
    function: &Function,
    graph: &Graph<BlockId>,
    summaries: &IndexVec<BlockId, Access>,
) -> IndexVec<BlockId, RegSet> {
    let mut live = IndexVec::filled(RegSet::EMPTY, function.blocks.len());
    let mut pending = Worklist::new(graph.order().len());
    (0..graph.order().len()).for_each(|position| pending.insert(position));
    while let Some(position) = pending.pop_last() {
        let id = graph.order()[position];
        let at_start = summaries[id].live_before(live_out(function, id, &live));
        if std::mem::replace(&mut live[id], at_start) != at_start {
            graph.predecessors(id).iter().for_each(|&from| pending.insert(graph.position(from) as usize));
        }
    }
    live
}

#[inline]
pub(crate) fn live_out(function: &Function, block: BlockId, live_in: &IndexVec<BlockId, RegSet>) -> RegSet {
    function.blocks[block].successors.iter().fold(RegSet::EMPTY, |live, edge| live | live_in[edge.to])
}

/// The blocks whose flags a later block reads, as when tail merging has cut a carry chain in two.
pub(crate) fn blocks_that_pass_flags(function: &Function) -> FxHashSet<BlockId> {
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
