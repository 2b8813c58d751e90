//! Tidies control flow after allocation: jumps to jumps, branches that decide nothing, and straight runs of blocks.

use crate::mc::Effects;
use crate::mir::{Block, BlockId, Function, Inst, Operand, Reg, generic};
use crate::support::index::IndexVec;

/// The block that a direct branch goes to.
pub(crate) fn destination(branch: &Inst) -> Option<BlockId> {
    branch.operands.iter().find_map(|operand| match *operand {
        Operand::Block(to) if branch.effects.contains(Effects::BRANCH) => Some(to),
        _ => None,
    })
}

pub(super) fn set_destination(branch: &mut Inst, to: BlockId) {
    for operand in &mut branch.operands {
        if let Operand::Block(old) = operand {
            *old = to;
        }
    }
}

/// Where the `JUMP` that ends `block` goes.
pub(super) fn final_jump(block: &Block) -> Option<BlockId> {
    block.insts.last().filter(|inst| inst.opcode == generic::JUMP).and_then(destination)
}

/// Drops the instructions that stand for no code.
pub(super) fn drop_placeholders(function: &mut Function) {
    let is_idle = |inst: &Inst| match (inst.opcode, &inst.operands[..]) {
        (generic::COPY, [Operand::Reg(to @ Reg::Physical(_), _), Operand::Reg(from, _)]) => to == from,
        (opcode, _) => matches!(opcode, generic::IMPLICIT_DEF | generic::ENTRY),
    };
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !is_idle(inst)));
}

pub(super) fn simplify_jumps(function: &mut Function) {
    if function.layout.len() > 1 {
        thread_jumps(function);
        function.remove_unreachable_blocks();
        join_blocks(function);
    }
}

fn thread_jumps(function: &mut Function) {
    let mut onward: IndexVec<BlockId, BlockId> = function.blocks.ids().collect();
    let follow = |onward: &IndexVec<BlockId, BlockId>, mut block: BlockId| {
        while onward[block] != block {
            block = onward[block];
        }
        block
    };
    for &id in function.layout.iter().rev() {
        let block = &function.blocks[id];
        if let (1, Some(to)) = (block.insts.len(), final_jump(block)) {
            // The last block of an empty endless loop leads to itself, and stays.
            onward[id] = follow(&onward, to);
        }
    }
    for &id in &function.layout {
        onward[id] = follow(&onward, id);
    }
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        if function.blocks[id].successors.iter().any(|edge| onward[edge.to] != edge.to) && function.can_retarget(id) {
            function.retarget_all(id, |to| onward[to]);
        }
        let block = &mut function.blocks[id];
        while let [.., branch, jump] = &block.insts[..]
            && destination(branch).is_some_and(|to| jump.opcode == generic::JUMP && destination(jump) == Some(to))
        {
            block.insts.remove(block.insts.len() - 2);
        }
    }
}

/// Appends each block to its only predecessor, if it is that one's only successor.
fn join_blocks(function: &mut Function) {
    let mut entries = IndexVec::<BlockId, u32>::filled(0, function.blocks.len());
    entries[function.entry()] = 2;
    function.blocks.iter().flat_map(|block| &block.successors).for_each(|edge| entries[edge.to] += 1);
    let joins = |function: &Function, id: BlockId| {
        let block = &function.blocks[id];
        final_jump(block)
            .filter(|&to| block.successors.len() == 1 && entries[to] == 1 && function.blocks[to].address.is_none())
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
