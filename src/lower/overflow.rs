//! Arithmetic that reports overflow or saturates, in terms of plain operations.

use super::Builder;
use crate::dag::{Cond, Extension, NodeId, Op, Type};
use crate::support::bits::low_mask;

fn extension(is_signed: bool) -> Extension {
    if is_signed { Extension::Sign } else { Extension::Zero }
}

impl Builder<'_, '_> {
    /// The wrapped result of `add`, `sub`, `mul` or `shl`, and whether it differs from the true one.
    pub(super) fn checked(&mut self, op: Op, is_signed: bool, [left, right]: [NodeId; 2]) -> [NodeId; 2] {
        if let Some(exact) = self.exact(op, is_signed, [left, right]) {
            let ty = self.dag[left].ty;
            let kept = self.dag.extend_in_register(extension(is_signed), ty.bits(), exact);
            return [self.dag.resize(Extension::Any, ty, kept), self.dag.compare(self.boolean, kept, Cond::Ne, exact)];
        }
        let (dag, boolean) = (&mut *self.dag, self.boolean);
        let (ty, result) = (dag[left].ty, dag.binary(op, left, right));
        let overflowed = match (op, is_signed) {
            (Op::Add, false) => dag.compare(boolean, result, Cond::Ult, left),
            (Op::Sub, false) => dag.compare(boolean, left, Cond::Ult, right),
            // The signs tell, and they are all in the highest words.
            (Op::Add | Op::Sub, true) if ty.bits() > self.word.bits() => {
                let changed = dag.binary(Op::Xor, result, left);
                let opposed = dag.binary(Op::Xor, right, if op == Op::Add { result } else { left });
                let both = dag.binary(Op::And, changed, opposed);
                dag.compare_with(boolean, both, Cond::Lt, 0)
            }
            // Without overflow, the result moves the way that the sign of the right operand says.
            (Op::Add | Op::Sub, true) => {
                let moved = dag.compare(boolean, result, if op == Op::Add { Cond::Lt } else { Cond::Gt }, left);
                let is_negative = dag.compare_with(boolean, right, Cond::Lt, 0);
                dag.compare(boolean, moved, Cond::Ne, is_negative)
            }
            (Op::Mul, _) => {
                let high = dag.binary(if is_signed { Op::MulHighSigned } else { Op::MulHighUnsigned }, left, right);
                let expected = if is_signed { dag.sign_mask(result) } else { dag.constant(ty, 0) };
                dag.compare(boolean, high, Cond::Ne, expected)
            }
            _ => {
                let restored = dag.binary(if is_signed { Op::Sra } else { Op::Srl }, result, right);
                dag.compare(boolean, restored, Cond::Ne, left)
            }
        };
        [result, overflowed]
    }

    /// The true result, if a register holds it and a test of that is the shortest way.
    fn exact(&mut self, op: Op, is_signed: bool, operands: [NodeId; 2]) -> Option<NodeId> {
        let (ty, legality) = (self.dag[operands[0]].ty, self.context.legality);
        let bits = match op {
            Op::Mul => 2 * ty.bits(),
            Op::Add | Op::Sub if is_signed && (!legality.is_legal(ty) || legality.prefers_sign_extension) => {
                ty.bits() + 1
            }
            _ => return None,
        };
        let (wide, _) = Some(legality.registers_for(Type::int(bits.min(128)))).filter(|&(_, count)| count == 1)?;
        let [left, right] = operands.map(|operand| self.dag.resize(extension(is_signed), wide, operand));
        Some(self.dag.binary(op, left, right))
    }

    pub(super) fn saturating(&mut self, op: Op, is_signed: bool, operands @ [left, right]: [NodeId; 2]) -> NodeId {
        let (ty, legality) = (self.dag[left].ty, self.context.legality);
        let has_extremes = legality.supports(Op::UMax, legality.word) && ty.bits() <= self.word.bits();
        if has_extremes && !is_signed && op != Op::Shl {
            let (bound, room) = if op == Op::Sub { (Op::UMax, right) } else { (Op::UMin, self.dag.not(right)) };
            let bounded = self.dag.binary(bound, left, room);
            return self.dag.binary(op, bounded, right);
        }
        if (has_extremes || !legality.is_legal(ty))
            && let Some(exact) = self.exact(op, is_signed, operands)
        {
            let greatest = low_mask(ty.bits() - 1) as i64;
            let capped = self.dag.with_constant(Op::SMin, exact, greatest);
            let clamped = self.dag.with_constant(Op::SMax, capped, !greatest);
            return self.dag.resize(Extension::Any, ty, clamped);
        }
        let [result, overflowed] = self.checked(op, is_signed, operands);
        let limit = if is_signed {
            // A shift overflows toward the side that its operand is on. A sum that overflows ends up on the wrong side.
            let sign = self.dag.sign_mask(if op == Op::Shl { left } else { result });
            let greatest = self.dag.low_bits(ty, ty.bits() - 1);
            let if_positive = if op == Op::Shl { greatest } else { self.dag.not(greatest) };
            self.dag.binary(Op::Xor, sign, if_positive)
        } else {
            self.dag.constant(ty, if op == Op::Sub { 0 } else { -1 })
        };
        self.dag.select(overflowed, limit, result)
    }

    /// -1, 0 or 1 as `left` is less than, equal to or greater than `right`.
    pub(super) fn three_way(&mut self, less: Cond, [left, right]: [NodeId; 2], ty: Type) -> NodeId {
        let [above, below] = [less.swapped(), less].map(|cond| self.dag.compare(self.boolean, left, cond, right));
        let order = self.dag.binary(Op::Sub, above, below);
        self.dag.resize(Extension::Sign, ty, order)
    }
}
