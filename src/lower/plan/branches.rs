//! Finds the compound conditions and the selects that are better off as branches.

use smallvec::SmallVec;

use super::{DEEPEST, Planner};
use crate::dag::Op;
use crate::hooks::Absorbed;
use crate::ir::{self, BinaryOp, BlockId, Body, CastOp, Inst, Operand, Type, ValueId};
use crate::mir::Goal;
use crate::support::bits::fits_signed;

/// The two sides of a logical `and` (true) or `or` (false) of booleans.
pub(in crate::lower) fn connective(body: &Body, value: ValueId) -> Option<(bool, [Operand; 2])> {
    match body[value].inst {
        _ if body[value].ty != Type::BOOL => None,
        Inst::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), lhs, rhs, .. } => {
            Some((op == BinaryOp::And, [lhs, rhs]))
        }
        Inst::Select { condition, if_true, if_false } if if_false.unsigned() == Some(0) => {
            Some((true, [condition, if_true]))
        }
        Inst::Select { condition, if_true, if_false } if if_true.unsigned() == Some(1) => {
            Some((false, [condition, if_false]))
        }
        _ => None,
    }
}

impl Planner<'_> {
    pub(super) fn split(&mut self, block: BlockId, condition: Operand, depth: u8) {
        if let Operand::Local(value) = condition
            && let Some((_, sides)) = connective(self.body, value)
            && self.values[value].uses == 1
            && self.body[block].contains(value)
            && depth < 2 * DEEPEST
        {
            if self.is_chain(sides) {
                return;
            }
            (self.values[value].is_split, self.values[value].is_deferred) = (true, true);
            let is_select = matches!(self.body[value].inst, Inst::Select { .. });
            for (position, side) in sides.into_iter().enumerate() {
                if position == 1 || !is_select {
                    self.note_folded(side);
                }
                self.split(block, side, depth + 1);
            }
        }
    }

    /// Whether two comparisons and one branch are shorter than a branch after each. A test for zero or of the sign takes no
    /// comparison of its own.
    fn is_chain(&self, sides: [Operand; 2]) -> bool {
        let against = |side| match side {
            Operand::Local(side) if let Inst::ICmp { lhs, rhs, .. } = self.body[side].inst => {
                let fits =
                    self.module.types.bits(self.body.type_of(self.module, lhs)) <= self.context.legality.word.bits();
                (fits && self.values[side].uses == 1 && !matches!(rhs.signed(), Some(0 | -1))).then_some(rhs)
            }
            _ => None,
        };
        let can_follow =
            |rhs: Operand| matches!(rhs, Operand::Local(_)) || rhs.signed().is_some_and(|it| fits_signed(it, 6));
        self.context.target.absorbs(Op::And, Absorbed::Comparison)
            && matches!(sides.map(against), [Some(first), Some(second)] if can_follow(first) || can_follow(second))
    }

    pub(super) fn consider_branching(&mut self, block: BlockId, select: ValueId) {
        let ir::Value { inst: Inst::Select { condition: Operand::Local(condition), if_true, if_false }, ty, .. } =
            self.body[select]
        else {
            return;
        };
        // Selects on one condition share a branch as it is.
        if !matches!(ty, Type::Int(2..) | Type::Ptr) || self.values[condition].uses != 1 {
            return;
        }
        let mut work = SmallVec::new();
        [if_true, if_false].into_iter().for_each(|arm| self.gather_work(block, arm, 0, &mut work));
        let is_free = |value: ValueId| matches!(self.body[value].inst, Inst::Cast { op: CastOp::Trunc, .. });
        let least = if self.context.goal == Goal::Speed { 1 } else { 2 };
        if work.iter().filter(|&&value| !is_free(value)).count() >= least {
            self.values[select].is_branch = true;
            for value in work {
                self.values[value].is_deferred = true;
                self.values[value].is_behind_branch = self.values[value].uses == 1;
            }
        }
    }

    /// Adds the instructions of `block` that serve only to compute `operand` and cannot trap, and any truncations that they
    /// share with others.
    fn gather_work(&self, block: BlockId, operand: Operand, depth: u8, work: &mut SmallVec<[ValueId; 8]>) {
        use {BinaryOp::*, CastOp::*};
        let Operand::Local(value) = operand else { return };
        let (inst, plan) = (&self.body[value].inst, self.values[value]);
        let is_pure = matches!(
            inst,
            Inst::Binary { op: Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor, .. }
                | Inst::Cast { op: Trunc | ZExt | SExt, .. }
                | Inst::ICmp { .. }
        );
        if !is_pure || !self.body[block].contains(value) || depth == DEEPEST || plan.is_deferred {
        } else if plan.uses == 1 {
            work.push(value);
            self.body.for_each_operand(inst, |operand| self.gather_work(block, operand, depth + 1, work));
        } else if depth > 0 && matches!(inst, Inst::Cast { op: Trunc, .. }) {
            work.push(value);
        }
    }
}
