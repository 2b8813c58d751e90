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

/// Each result of a phi with each of its inputs.
pub(crate) fn phi_pairs(function: &Function) -> impl Iterator<Item = (VReg, VReg)> {
    let phis = function.blocks.iter().flat_map(|block| &block.phis);
    phis.flat_map(|phi| phi.inputs.iter().map(|&(_, input)| (phi.result, input)))
}

/// The phis that some edge gives no input, and that may therefore hold any bits at all.
pub(crate) fn undefined_phis(function: &Function) -> Vec<VReg> {
    let entries = count_entries(function);
    let phis = function.blocks.entries().flat_map(|(id, block)| block.phis.iter().map(move |phi| (id, phi)));
    phis.filter(|&(id, phi)| phi.inputs.len() < entries[id]).map(|(_, phi)| phi.result).collect()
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
