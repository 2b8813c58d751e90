//! Lets the code after a loop work out a counter's last value from its next one.
//!
//! Otherwise both are alive from the step to the exit, and every turn takes a copy.

use rustc_hash::FxHashMap;

use super::Rewriter;
use super::shape::{Counter, Loop};
use crate::ir::{BinaryOp, Flags, Inst, Operand, Type, ValueId};

/// A value that differs by a constant from a counter's next.
#[derive(Clone, Copy)]
struct Relative<'a> {
    within: &'a Loop,
    next: ValueId,
    distance: i64,
    /// What takes its place after the loop, once something has.
    stand_in: Option<Operand>,
}

impl Rewriter<'_> {
    pub(super) fn derive_last_values(&mut self, loops: &[Loop]) {
        let (body, mut relatives) = (self.body, FxHashMap::default());
        for within in loops {
            let values = within.blocks.iter().flat_map(|&(block, _)| body[block].values());
            relatives.extend(values.filter_map(|value| Some((value, self.as_relative(within, value)?))));
        }
        if relatives.is_empty() {
            return;
        }
        for &block in body.graph().order() {
            for user in body[block].values() {
                body.for_each_use(user, |used, from| {
                    let Some(relative) = relatives.get_mut(&used).filter(|it| !it.within.defines(user)) else { return };
                    if body.dominators().dominates(body.block_of(relative.next), from.unwrap_or(block)) {
                        let stand_in = relative.stand_in.unwrap_or_else(|| self.step_back(used, *relative));
                        relative.stand_in = Some(stand_in);
                        self.edit.redirect(user, from, used, stand_in);
                    }
                });
            }
        }
    }

    fn as_relative<'a>(&self, within: &'a Loop, value: ValueId) -> Option<Relative<'a>> {
        let (origin, offset) = match self.body[value].inst {
            Inst::Phi(_) => (Operand::Local(value), 0),
            Inst::Gep { base, offset, indices } if indices.is_empty() && self.body[value].ty == Type::Ptr => {
                (base, offset)
            }
            Inst::Binary { op: BinaryOp::Add, lhs, rhs, .. } => (lhs, rhs.signed()?),
            _ => return None,
        };
        let Counter { next, step, .. } =
            within.counter(origin).filter(|it| it.next != value && !self.retired.contains(&it.phi))?;
        Some(Relative { within, next, distance: offset.wrapping_sub(step.signed()?), stand_in: None })
    }

    /// Computes `value` again, just after the step. Sinking then takes that out of the loop.
    fn step_back(&mut self, value: ValueId, Relative { next, distance, .. }: Relative) -> Operand {
        let (ty, after) = (self.body[next].ty, ValueId(next.0 + 1));
        self.allow_wrapping(next);
        // This keeps the combiner from cancelling the two steps.
        let lhs = Operand::Local(self.edit.insert(after, ty, Inst::Freeze(Operand::Local(next))));
        let inst = match ty {
            Type::Int(bits) => {
                Inst::Binary { op: BinaryOp::Add, flags: Flags::empty(), lhs, rhs: Operand::int(bits, distance as u64) }
            }
            _ => self.edit.gep(lhs, distance, &[]),
        };
        self.notes.rewrote("derive_last_value", [self.body[value].offset]);
        Operand::Local(self.edit.insert(after, ty, inst))
    }
}
