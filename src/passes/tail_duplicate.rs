//! Replaces a hot jump to a small block by a copy of that block, when the copy mostly needs no jump of its own.

use super::jumps::final_jump;
use crate::mc::Effects;
use crate::mir::{Function, Operand, generic};

/// The most instructions copied of a block that returns or branches, and of one that ends in a computed `goto`.
const MAX_SHORT: usize = 4;
const MAX_DISPATCH: usize = 12;
/// A jump that runs less often than this in a call is left alone.
const MIN_FREQUENCY: f32 = 0.1;
/// The jumps that a call must save for each instruction that a copied branch adds.
const JUMPS_PER_INSTRUCTION: f32 = 0.5;
/// Each copy repeats the block's edges, so their number is bounded, for each block of the function.
const EDGES_PER_BLOCK: usize = 32;

/// Runs after placement, and keeps the layout.
pub(super) fn duplicate_tails(function: &mut Function) {
    let mut edges_left = EDGES_PER_BLOCK * function.layout.len();
    let mut has_copied = false;
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        let block = &function.blocks[id];
        let Some(to) = final_jump(block).filter(|to| function.layout.get(index + 1) != Some(to)) else { continue };
        let tail = &function.blocks[to];
        let length = tail.insts.len();
        let is_worthwhile = match tail.successors[..] {
            _ if !function.can_retarget(to) => length <= MAX_DISPATCH && tail.successors.len() <= edges_left,
            _ if length > MAX_SHORT || to == id => false,
            [] => tail.returns() && (block.flow.frequency >= MIN_FREQUENCY || length == 1),
            // The copy jumps on its colder way, unless one of the two comes next.
            [first, second] if final_jump(tail).is_some() && edges_left >= 2 => {
                let goes_on = [first, second].iter().any(|way| function.layout.get(index + 1) == Some(&way.to));
                let (saved, added) =
                    if goes_on { (1.0, length - 2) } else { (first.weight.max(second.weight), length - 1) };
                saved * block.flow.frequency >= added as f32 * JUMPS_PER_INSTRUCTION
            }
            _ => false,
        };
        let is_copyable = || {
            let has_own_table = |operand: &Operand| matches!(*operand, Operand::JumpTable(table, _) if function.jump_tables[table].emitted);
            tail.insts.iter().all(|inst| {
                !matches!(inst.opcode, generic::INLINE_ASM | generic::ASM_EXIT)
                    && !inst.effects.contains(Effects::CALL)
                    && !inst.operands.iter().any(has_own_table)
            })
        };
        if is_worthwhile && block.successors.len() == 1 && is_copyable() {
            let (mut insts, successors) = (tail.insts.clone(), tail.successors.clone());
            if let Some(log) = function.notes.log() {
                insts.iter_mut().for_each(|inst| log.copied("duplicate_ending", inst));
            }
            edges_left -= successors.len();
            let block = &mut function.blocks[id];
            block.insts.pop();
            block.insts.extend(insts);
            block.successors = successors;
            has_copied = true;
        }
    }
    if has_copied {
        function.remove_unreachable_blocks();
    }
}
