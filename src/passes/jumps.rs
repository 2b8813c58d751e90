//! Tidies control flow after allocation: jumps to jumps, branches that decide nothing, and straight runs of blocks.

use crate::mc::Effects;
use crate::mir::{Block, BlockId, Function, Inst, Operand, generic};
use crate::support::index::IndexVec;

/// The block that a direct branch goes to.
#[inline]
pub(crate) fn destination(branch: &Inst) -> Option<BlockId> {
    if !branch.effects.contains(Effects::BRANCH) {
        return None;
    }
    branch.operands.iter().find_map(|operand| if let Operand::Block(to) = *operand { Some(to) } else { None })
}

pub(super) fn set_destination(branch: &mut Inst, to: BlockId) {
    for operand in &mut branch.operands {
        if let Operand::Block(old) = operand {
            *old = to;
        }
    }
}

/// Where the `JUMP` that ends `block` goes.
#[inline]
pub(super) fn final_jump(block: &Block) -> Option<BlockId> {
    block.insts.last().filter(|inst| inst.opcode == generic::JUMP).and_then(destination)
}

pub(super) fn simplify_jumps(function: &mut Function) {
    if function.layout.len() > 1 && function.notes.allows("thread_jumps") {
        let entries = thread_jumps(function);
        join_blocks(function, &entries);
    }
}

/// Returns how many ways lead into each block. The caller counts as two.
fn thread_jumps(function: &mut Function) -> IndexVec<BlockId, u32> {
    let mut onward: IndexVec<BlockId, BlockId> = function.blocks.ids().collect();
    let mut relays = Vec::new();
    for &id in function.layout.iter().rev() {
        let block = &function.blocks[id];
        if block.insts.len() == 1
            && let Some(to) = final_jump(block)
        {
            // The last block of an empty endless loop leads to itself, and stays.
            onward[id] = onward.root(to);
            relays.extend((onward[id] != id).then_some(id));
        }
    }
    for &id in &relays {
        onward[id] = onward.root(id);
    }
    let mut entries = IndexVec::filled(0, function.blocks.len());
    entries[function.entry()] = 2;
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        let block = &function.blocks[id];
        // A call is no branch that could be dropped, so its two ways stay apart.
        let joins_ways =
            || block.invoke().is_some() && onward[block.successors[0].to] == onward[block.successors[1].to];
        if block.successors.iter().any(|edge| onward[edge.to] != edge.to) && function.can_retarget(id) && !joins_ways()
        {
            let moves_on = |branch: &&Inst| destination(branch).is_some_and(|to| onward[to] != to);
            for branch in block.insts[block.first_terminator()..].iter().filter(moves_on) {
                function.notes.rewrote("thread_jumps", [branch.origin]);
            }
            function.retarget_all(id, |to| onward[to]);
        }
        let block = &mut function.blocks[id];
        block.successors.iter().for_each(|edge| entries[edge.to] += 1);
        while let [.., branch, jump] = &block.insts[..]
            && destination(branch).is_some_and(|to| jump.opcode == generic::JUMP && destination(jump) == Some(to))
        {
            block.insts.remove(block.insts.len() - 2);
        }
    }
    for id in relays {
        if entries[id] == 0 {
            entries[onward[id]] -= 1;
            function.blocks[id] = Block { address: function.blocks[id].address, ..Block::default() };
        }
    }
    function.layout.retain(|&id| entries[id] > 0);
    entries
}

/// Appends each block to its only predecessor, if it is that one's only successor.
fn join_blocks(function: &mut Function, entries: &IndexVec<BlockId, u32>) {
    let joins = |function: &Function, id: BlockId| {
        let block = &function.blocks[id];
        let [edge] = block.successors[..] else { return None };
        (entries[edge.to] == 1 && function.blocks[edge.to].address.is_none()).then(|| final_jump(block)).flatten()
    };
    let mut is_joined = IndexVec::filled(false, function.blocks.len());
    function.layout.iter().filter_map(|&id| joins(function, id)).for_each(|to| is_joined[to] = true);
    function.layout.retain(|&id| !is_joined[id]);
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        while let Some(to) = joins(function, id) {
            let Block { mut insts, successors, .. } = std::mem::take(&mut function.blocks[to]);
            let block = &mut function.blocks[id];
            block.insts.pop();
            block.insts.append(&mut insts);
            block.successors = successors;
        }
    }
}
