//! Steps a pointer a little at a time through a loop that has been unrolled with an exit after each part.
//!
//! The optimizer computes `p + 4`, `p + 8` and `p + 12` from `p`, which must then outlive them all. As a chain they share
//! one register, and each step can become part of an access.

use super::Rewriter;
use super::shape::Loop;
use crate::dag::Op;
use crate::ir::{Inst, Operand, Type};

impl Rewriter<'_> {
    pub(super) fn chain_steps(&mut self, current: &Loop) {
        if current.blocks.len() == 1 || !self.notes.allows("chain_steps") {
            return;
        }
        let (body, target) = (self.body, self.context.target);
        for counter in current.counters.iter().filter(|counter| body[counter.phi].ty == Type::Ptr) {
            // The latest offset from the pointer that needs a register anyway, as of the start of the block.
            let mut link = None;
            for &(block, _) in current.blocks.iter().filter(|(_, is_always_run)| *is_always_run) {
                let earlier = link;
                for value in body[block].values() {
                    let Inst::Gep { base, offset, indices } = body[value].inst else { continue };
                    if base != Operand::Local(counter.phi) || !indices.is_empty() || body[value].ty != Type::Ptr {
                        continue;
                    }
                    if let Some((from, passed)) = earlier
                        && let Some(rest @ 1..) = offset.checked_sub(passed)
                        && target.is_cheap_immediate(Op::Load, 8, rest)
                    {
                        let step = self.edit.gep(from, rest, &[]);
                        self.edit.replace(value, step);
                        self.notes.rewrote("chain_steps", [body[value].offset]);
                    }
                    if self.uses[value].all > self.uses[value].accesses {
                        link = Some((Operand::Local(value), offset));
                    }
                }
            }
        }
    }
}
