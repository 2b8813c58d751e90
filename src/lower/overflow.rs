//! Arithmetic that reports overflow or saturates, in terms of plain operations.

use super::Builder;
use crate::dag::{Cond, Extension, NodeId, Op, Type};

impl Builder<'_, '_> {
    /// The wrapped result of `add`, `sub`, `mul` or `shl`, and whether it differs from the true one.
    pub(super) fn checked(&mut self, op: Op, is_signed: bool, [left, right]: [NodeId; 2]) -> [NodeId; 2] {
        let (dag, boolean) = (&mut *self.dag, self.boolean);
        let (ty, result) = (dag[left].ty, dag.binary(op, left, right));
        let overflowed = match (op, is_signed) {
            (Op::Add, false) => dag.compare(boolean, result, Cond::Ult, left),
            (Op::Sub, false) => dag.compare(boolean, left, Cond::Ult, right),
            // Without overflow, the result moves the way that the sign of the right operand says.
            (Op::Add | Op::Sub, true) => {
                let moved = dag.compare(boolean, result, if op == Op::Add { Cond::Lt } else { Cond::Gt }, left);
                let is_negative = dag.compare_with(boolean, right, Cond::Lt, 0);
                dag.compare(boolean, moved, Cond::Ne, is_negative)
            }
            (Op::Mul, _) if 2 * ty.bits() <= self.word.bits() => {
                let extension = if is_signed { Extension::Sign } else { Extension::Zero };
                let (wide, _) = self.context.legality.registers_for(Type::int(2 * ty.bits()));
                let [left, right] = [left, right].map(|factor| dag.resize(extension, wide, factor));
                let product = dag.binary(Op::Mul, left, right);
                let kept = dag.extend_in_register(extension, ty.bits(), product);
                return [dag.resize(Extension::Any, ty, product), dag.compare(boolean, kept, Cond::Ne, product)];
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

    pub(super) fn saturating(&mut self, op: Op, is_signed: bool, operands: [NodeId; 2]) -> NodeId {
        let [result, overflowed] = self.checked(op, is_signed, operands);
        let ty = self.dag[result].ty;
        let limit = if is_signed {
            // A signed result can only overflow toward the side that the left operand is on.
            let (sign, greatest) = (self.dag.sign_mask(operands[0]), self.dag.low_bits(ty, ty.bits() - 1));
            self.dag.binary(Op::Xor, sign, greatest)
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
