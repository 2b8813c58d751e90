//! Lengthens the branches that do not reach.
//!
//! A conditional branch goes to a jump next to it instead, and a jump becomes the target's far one. That moves
//! other code apart, so the pass repeats until everything reaches.

use super::jumps::{destination, set_destination};
use crate::hooks::Branches;
use crate::mir::{BlockId, Edge, Function, Inst, Operand, generic};
use crate::support::index::IndexVec;

/// After this many rounds, and again after twice as many, only half of each reach is trusted. That ends a cascade
/// in which each round pushes just one more branch out of range.
const PATIENCE: u32 = 6;

pub(super) fn relax_branches(function: &mut Function, target: &dyn Branches) {
    let count: usize = function.blocks.iter().map(|block| block.insts.len()).sum();
    let asm_lines: usize = function.inline_asm.iter().map(|assembly| statements(&assembly.template)).sum();
    // A target may put its jump tables among the instructions.
    let entries: usize = function.jump_tables.iter().map(|table| table.blocks.len()).sum();
    if (count + asm_lines + entries) as u64 * u64::from(target.longest_instruction()) <= target.shortest_reach().into()
    {
        return;
    }
    let mut round = 0;
    while lengthen(function, target, (round / PATIENCE).min(2)) {
        round += 1;
    }
}

fn statements(text: &str) -> usize {
    text.split(['\n', ';']).count()
}

fn max_size(function: &Function, inst: &Inst, next: Option<BlockId>, target: &dyn Branches) -> u64 {
    match (inst.opcode, inst.operands.first()) {
        (generic::JUMP, _) if destination(inst) == next => 0,
        (generic::INLINE_ASM, Some(&Operand::Imm(index))) => {
            statements(&function.inline_asm[index as usize].template) as u64 * u64::from(target.longest_instruction())
        }
        _ => target.max_size(inst).into(),
    }
}

/// One round, trusting each reach shifted right by `caution`. Returns false if every branch reached already.
fn lengthen(function: &mut Function, target: &dyn Branches, caution: u32) -> bool {
    let mut starts = IndexVec::filled(0, function.blocks.len());
    let mut branches = Vec::new();
    let mut offset = 0;
    for (index, &id) in function.layout.iter().enumerate() {
        starts[id] = offset;
        for (at, inst) in function.blocks[id].insts.iter().enumerate() {
            branches.extend(destination(inst).and_then(|to| Some((index, at, offset, to, target.reach(inst)?))));
            offset += max_size(function, inst, function.layout.get(index + 1).copied(), target);
        }
    }
    if branches.iter().all(|&(_, _, offset, to, reach)| starts[to].abs_diff(offset) <= u64::from(reach)) {
        return false;
    }
    branches.retain(|&(_, _, offset, to, reach)| starts[to].abs_diff(offset) > u64::from(reach >> caution));
    let layout = function.layout.clone();
    let mut added = Vec::new();
    for &(index, at, _, to, _) in &branches {
        let id = layout[index];
        let next = layout.get(index + 1).copied();
        let is_alone = added.last().is_none_or(|&(last, _)| last != index);
        match &mut function.blocks[id].insts[at..] {
            [jump] => *jump = Inst { origin: jump.origin, ..target.far_jump(to) },
            rest => {
                if let (Some(next), [branch, jump]) = (next.filter(|_| is_alone), rest)
                    && destination(jump) == Some(next)
                    && target.invert(branch)
                {
                    set_destination(branch, next);
                    set_destination(jump, to);
                    continue;
                }
                let stop = function.new_block_between(id, to, function.blocks[id].chance(to));
                let block = &mut function.blocks[id];
                set_destination(&mut block.insts[at], stop);
                if !block
                    .insts
                    .iter()
                    .rev()
                    .take_while(|inst| destination(inst).is_some())
                    .any(|i| destination(i) == Some(to))
                {
                    block.successors.retain(|edge| edge.to != to);
                }
                block.successors.push(Edge { to: stop, weight: 1.0 });
                added.push((index, stop));
            }
        }
    }
    let mut added = added.into_iter().peekable();
    function.layout.clear();
    for (index, id) in layout.into_iter().enumerate() {
        function.layout.push(id);
        function.layout.extend(std::iter::from_fn(|| added.next_if(|stop| stop.0 == index)).map(|stop| stop.1));
    }
    true
}
