//! Which physical registers are live, once allocation is done.

use crate::hooks::Registers;
use crate::mc::{Effects, RegSet};
use crate::mir::{BlockId, Function, Inst, Operand, Reg};
use crate::support::graph::Graph;
use crate::support::index::IndexVec;

/// The registers that an instruction or a run of them reads before writing, and those it writes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    pub(crate) read: RegSet,
    pub(crate) written: RegSet,
}

impl Access {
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

    /// For as long as there is no epilogue to restore anything, a return reads only its operands.
    pub(crate) fn before_frame(target: &dyn Registers) -> Self {
        Self { clobbered: target.caller_saved(), preserved: RegSet::EMPTY }
    }

    pub(crate) fn access(self, inst: &Inst) -> Access {
        let mut access = Access::default();
        if inst.effects.contains(Effects::RETURN) {
            access.read = self.preserved;
        } else if inst.effects.contains(Effects::CALL) {
            access.written = self.clobbered;
        }
        for operand in &inst.operands {
            if let Operand::Reg(Reg::Physical(reg), role) = *operand {
                if role.is_def() { access.written.insert(reg) } else { access.read.insert(reg) }
            }
        }
        if inst.effects.contains(Effects::RETURN) {
            // It may restore some of them itself.
            access.read = access.read - (access.written & self.preserved);
        }
        access
    }
}

/// The registers live at the start of each block.
pub(crate) fn live_in(
    function: &Function,
    graph: &Graph<BlockId>,
    convention: Convention,
) -> IndexVec<BlockId, RegSet> {
    let mut summaries = IndexVec::filled(Access::default(), function.blocks.len());
    for &id in graph.order() {
        for inst in &function.blocks[id].insts {
            let (access, summary) = (convention.access(inst), &mut summaries[id]);
            summary.read |= access.read - summary.written;
            summary.written |= access.written;
        }
    }
    let mut live = IndexVec::filled(RegSet::EMPTY, function.blocks.len());
    let mut is_pending = IndexVec::filled(true, function.blocks.len());
    let mut pending: std::collections::VecDeque<_> = graph.order().iter().rev().copied().collect();
    while let Some(id) = pending.pop_front() {
        is_pending[id] = false;
        let at_start = summaries[id].live_before(live_out(function, id, &live));
        if std::mem::replace(&mut live[id], at_start) != at_start {
            for &from in graph.predecessors(id) {
                if !std::mem::replace(&mut is_pending[from], true) {
                    pending.push_back(from);
                }
            }
        }
    }
    live
}

pub(crate) fn live_out(function: &Function, block: BlockId, live_in: &IndexVec<BlockId, RegSet>) -> RegSet {
    function.blocks[block].successors.iter().fold(RegSet::EMPTY, |live, edge| live | live_in[edge.to])
}
