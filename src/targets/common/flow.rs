//! Small analyses of control flow and data flow.

use crate::mir::{BlockId, Function, VReg};
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

/// How many ways lead into each block, the function's own entry among them.
pub(crate) fn count_entries(function: &Function) -> IndexVec<BlockId, usize> {
    let mut entries = IndexVec::filled(0, function.blocks.len());
    entries[function.entry()] = 1;
    function.blocks.iter().flat_map(|block| &block.successors).for_each(|edge| entries[edge.to] += 1);
    entries
}

/// Marks the registers in `pending`, and all those that `edges` lead to from them.
pub(crate) fn spread(function: &Function, mut pending: Vec<VReg>, edges: &[(VReg, VReg)]) -> IndexVec<VReg, bool> {
    let count = function.classes.len();
    let edges = Groups::new(count, edges.iter().map(|&(from, to)| (from.index(), to)));
    let mut is_marked = IndexVec::filled(false, count);
    while let Some(reg) = pending.pop() {
        if !std::mem::replace(&mut is_marked[reg], true) {
            pending.extend(edges.get(reg.index()));
        }
    }
    is_marked
}
