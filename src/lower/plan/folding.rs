//! Finds the values that all their users can fold into themselves.
//!
//! Selection sees one block at a time. So such an address, comparison or mask is deferred: it is computed again in each
//! block that uses it, and its operands cross instead.

use super::{DEEPEST, Planner, ValuePlan};
use crate::dag::Op;
use crate::hooks::Absorbed;
use crate::ir::{BinaryOp, BlockId, CastOp, Inst, Operand, Type, ValueId};
use crate::mir::Goal;
use crate::support::index::Idx;

impl Planner<'_> {
    #[inline(always)]
    pub(super) fn count_uses(&mut self, user: ValueId) {
        let inst = &self.body[user].inst;
        self.body.for_each_operand(inst, |operand| {
            if let Operand::Local(value) = operand {
                self.values[value].uses += 1;
            }
        });
        let foldable = match *inst {
            Inst::Load { address, .. } | Inst::Store { address, .. } => address,
            Inst::Gep { base, indices, .. } if indices.is_empty() => base,
            Inst::Gep { base: Operand::Local(base), .. } => return self.indexed.push((user, base)),
            Inst::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, rhs, .. }
                if self.is_amount_mask(rhs) =>
            {
                rhs
            }
            Inst::Binary { op: op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), lhs, rhs, .. } => {
                let Some(operand) = self.absorbed_operand(op, [lhs, rhs]) else { return };
                operand
            }
            Inst::Branch { condition, .. } | Inst::Select { condition, .. } => condition,
            Inst::ICmp { lhs: lhs @ Operand::Local(value), rhs, .. } if rhs.unsigned() == Some(0) => {
                if !matches!(self.body[value].inst, Inst::Binary { .. }) || value.0 + 1 != user.0 {
                    return;
                }
                lhs
            }
            _ => return,
        };
        self.note_folded(foldable);
    }

    /// Where an index takes an addition of its own, the access still has room for the base's offset.
    pub(super) fn count_indexed_uses(&mut self) {
        for &(address, base) in self.indexed.iter().filter(|_| !self.context.target.takes_index(1, 1)) {
            let ValuePlan { uses, foldable_uses, .. } = self.values[address];
            let is_near = matches!(self.body[base].inst, Inst::Gep { offset, .. } if self.context.target.is_cheap_immediate(Op::Load, 8, offset));
            self.values[base].foldable_uses += u32::from(is_near && uses == foldable_uses);
        }
    }

    #[inline(always)]
    pub(super) fn note_folded(&mut self, operand: Operand) {
        if let Operand::Local(value) = operand {
            self.values[value].foldable_uses += 1;
        }
    }

    /// The operands of `operand`, if it is `wanted` on integers that one register holds.
    #[inline(always)]
    fn operands_of(&self, wanted: BinaryOp, operand: Operand) -> Option<[Operand; 2]> {
        let Operand::Local(value) = operand else { return None };
        match (&self.body[value].inst, self.body[value].ty) {
            (&Inst::Binary { op, lhs, rhs, .. }, Type::Int(bits @ 2..)) if op == wanted => {
                (bits <= self.context.legality.word.bits()).then_some([lhs, rhs])
            }
            _ => None,
        }
    }

    fn is_amount_mask(&self, amount: Operand) -> bool {
        let is_whole = |mask: Operand| match mask {
            Operand::Int { bits: bits @ (32 | 64), .. } => mask.unsigned() == Some((bits - 1).into()),
            _ => false,
        };
        self.operands_of(BinaryOp::And, amount).is_some_and(|[_, mask]| is_whole(mask))
            && self.context.target.absorbs(Op::Shl, Absorbed::AmountMask)
    }

    /// The operand of a bitwise operation that is a complement or a single bit, if one instruction does both.
    fn absorbed_operand(&self, op: BinaryOp, operands: [Operand; 2]) -> Option<Operand> {
        let (target, is_and) = (self.context.target, op == BinaryOp::And);
        let op = match op {
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            _ => Op::Xor,
        };
        let is_bit = |operand| {
            self.operands_of(BinaryOp::Shl, operand).is_some_and(|[one, _]| one.unsigned() == Some(1))
                && target.absorbs(op, Absorbed::Bit)
        };
        let is_absorbed = |&operand: &Operand| match self.operands_of(BinaryOp::Xor, operand) {
            Some([inner, ones]) if ones.signed() == Some(-1) => {
                matches!(operands[1], Operand::Local(_))
                    && (target.absorbs(op, Absorbed::Complement) || is_and && is_bit(inner))
            }
            _ => is_bit(operand),
        };
        operands.into_iter().find(is_absorbed)
    }

    #[inline(always)]
    pub(super) fn consider_deferring(&mut self, block: BlockId, value: ValueId) {
        let (plan, ty, word) = (self.values[value], self.body[value].ty, self.context.legality.word.bits());
        let is_folded = plan.uses == plan.foldable_uses && self.context.goal != Goal::CompileTime;
        let is_address = |operand| match operand {
            Operand::Local(base) => {
                self.values[base].is_deferred && matches!(self.body[base].inst, Inst::Alloca { .. })
            }
            _ => false,
        };
        let fits_a_word = |operand| self.module.types.bits(self.body.type_of(self.module, operand)) <= word;
        let (is_wanted, source) = match self.body[value].inst {
            Inst::Alloca { count, .. } => (block.index() == 0 && count.unsigned().is_some(), count),
            Inst::Gep { base, indices, .. } if indices.is_empty() && ty == Type::Ptr => {
                (is_address(base) || is_folded, base)
            }
            Inst::Cast { op: CastOp::Bitcast, value, .. } => (ty == Type::Ptr, value),
            Inst::ICmp { lhs, .. } if ty == Type::BOOL => (is_folded && (plan.uses == 1 || fits_a_word(lhs)), lhs),
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. } => {
                (is_folded && ty != Type::BOOL && rhs.unsigned().is_some(), lhs)
            }
            Inst::Binary { op: BinaryOp::Xor, lhs, rhs, .. } => {
                (is_folded && ty != Type::BOOL && rhs.signed() == Some(-1), lhs)
            }
            Inst::Binary { op: BinaryOp::Shl, lhs, rhs, .. } => {
                (is_folded && ty != Type::BOOL && lhs.unsigned() == Some(1), rhs)
            }
            _ => return,
        };
        let mut depth = if let Operand::Local(source) = source { self.values[source].depth } else { 0 };
        if let Inst::ICmp { rhs: Operand::Local(other), .. } = self.body[value].inst {
            depth = depth.max(self.values[other].depth);
        }
        if is_wanted && depth < DEEPEST {
            (self.values[value].is_deferred, self.values[value].depth) = (true, depth + 1);
        }
    }
}
