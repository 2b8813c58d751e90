//! Moves operands of inline assembly to and from the scratch registers that they ask for.
//!
//! This comes after every pass that could put other code between a statement and these copies.

use super::insert_all;
use crate::mir::{Function, Inst, Operand, generic};

pub(super) fn are_pending(function: &Function) -> bool {
    function.inline_asm.iter().any(|assembly| !assembly.staged.is_empty())
}

pub(super) fn move_staged_operands(function: &mut Function) {
    let mut additions = Vec::new();
    for &id in &function.layout {
        let insts = &mut function.blocks[id].insts;
        for (at, inst) in insts.iter_mut().enumerate().filter(|(_, inst)| inst.opcode == generic::INLINE_ASM) {
            let first = additions.len();
            for &(number, scratch) in &function.inline_asm[inst.asm_index()].staged {
                let Operand::Reg(stand_in, role) = &mut inst.operands[number + 1] else {
                    unreachable!("only a register is staged")
                };
                let (position, copy) = match role.is_def() {
                    true => (at + 1, Inst::copy(*stand_in, scratch)),
                    false => (at, Inst::copy(scratch, *stand_in)),
                };
                *stand_in = scratch.into();
                additions.push((position, Inst { origin: inst.origin, ..copy }));
            }
            additions[first..].sort_by_key(|&(position, _)| position);
        }
        insert_all(insts, &mut additions);
    }
}
