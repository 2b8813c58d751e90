//! The intrinsics on floats that have no operation of their own, and are done on the bits.

use super::Builder;
use crate::dag::outcome::{EQUAL, GREATER, LESS, UNORDERED};
use crate::dag::{Cond, Dag, Extension, NodeId, Op, Type};
use crate::ir::Intrinsic;
use crate::support::bits::low_mask;

/// The classes that `isinf` asks for.
const INFINITIES: u64 = 0x204;

impl Builder<'_, '_> {
    pub(super) fn copy_sign(&mut self, magnitude: NodeId, sign: NodeId) -> NodeId {
        let ty = self.dag[magnitude].ty;
        let (magnitude, sign) = (
            self.dag.masked(Op::And, magnitude, 0, ty.bits() - 1),
            self.dag.masked(Op::And, sign, ty.bits() - 1, ty.bits()),
        );
        let bits = self.dag.binary(Op::Or, magnitude, sign);
        self.dag.bitcast(ty, bits)
    }

    /// `minimum` or `maximum`, where a NaN wins, or their `num` forms, where it loses. In all, -0 is less than +0.
    pub(super) fn extremum(&mut self, which: Intrinsic, operands @ [left, right]: [NodeId; 2]) -> NodeId {
        let (ty, is_minimum) = (self.dag[left].ty, matches!(which, Intrinsic::Minimum | Intrinsic::MinimumNum));
        let op = if is_minimum { Op::FMinNum } else { Op::FMaxNum };
        if matches!(which, Intrinsic::Minimum | Intrinsic::Maximum) && self.has_instruction(op, ty) {
            let [number, nan] = [op, Op::FAdd].map(|op| self.float(op, &operands));
            let has_nan = self.compare_floats(UNORDERED, operands);
            return self.dag.select(has_nan, nan, number);
        }
        let [left, right] = [left, right].map(|value| self.dag.bits_of(value));
        let left_wins = self.compare_floats(if is_minimum { LESS } else { GREATER }, operands);
        let equal = self.compare_floats(EQUAL, operands);
        let either_zero = self.dag.binary(if is_minimum { Op::Or } else { Op::And }, left, right);
        let with_nan = if matches!(which, Intrinsic::Minimum | Intrinsic::Maximum) {
            (self.compare_floats(UNORDERED, operands), self.dag.run_of_ones(ty, ty.float_fields().0 - 1, ty.bits() - 1))
        } else {
            (self.compare_floats(UNORDERED, [operands[1]; 2]), left)
        };
        let choices = [(left_wins, left), (equal, either_zero), with_nan];
        let bits =
            choices.into_iter().fold(right, |other, (condition, chosen)| self.dag.select(condition, chosen, other));
        self.dag.bitcast(ty, bits)
    }

    /// `is.fpclass`. The classes are ranges of the magnitude, and all but the NaNs come once for each sign.
    pub(super) fn is_in_classes(&mut self, value: NodeId, classes: u64) -> NodeId {
        if self.has_instruction(Op::FClass, self.dag[value].ty) {
            // The IR numbers the two NaNs first.
            let class = self.dag.convert(Op::FClass, self.boolean, value);
            let found = self.dag.with_constant(Op::And, class, (classes >> 2 & 0xff | (classes & 3) << 8) as i64);
            return self.dag.compare_with(self.boolean, found, Cond::Ne, 0);
        }
        let (ty, bits) = (self.dag[value].ty, self.dag.bits_of(value));
        let (fraction, top) = (ty.float_fields().0, ty.bits() - 1);
        let magnitude = self.dag.masked(Op::And, value, 0, top);
        if classes == INFINITIES {
            let infinity = self.dag.run_of_ones(ty, fraction, top);
            return self.dag.compare(self.boolean, magnitude, Cond::Eq, infinity);
        }
        let is_negative = self.dag.compare_with(self.boolean, bits, Cond::Lt, 0);
        // From zero upward: how each class begins, and its flags when negative and when positive.
        let starts = [
            (Cond::Ugt, (0, 0), 4, 7),
            (Cond::Uge, (fraction, fraction + 1), 3, 8),
            (Cond::Uge, (fraction, top), 2, 9),
            (Cond::Ugt, (fraction, top), 0, 0),
            (Cond::Uge, (fraction - 1, top), 1, 1),
        ];
        let wanted = |flags: [u32; 2]| flags.map(|flag| (classes >> flag & 1) as i64);
        let answer = |dag: &mut Dag, wanted: [i64; 2]| {
            let [negative, positive] = wanted.map(|it| dag.constant(self.boolean, it));
            dag.select(is_negative, negative, positive)
        };
        let mut last = wanted([5, 6]);
        let mut so_far = answer(self.dag, last);
        for (cond, (start, end), negative, positive) in starts {
            // Neighbouring classes with the same answer are one range.
            if std::mem::replace(&mut last, wanted([negative, positive])) != last {
                let (bound, from_there) = (self.dag.run_of_ones(ty, start, end), answer(self.dag, last));
                let has_begun = self.dag.compare(self.boolean, magnitude, cond, bound);
                so_far = self.dag.select(has_begun, from_there, so_far);
            }
        }
        so_far
    }

    /// Converts to an integer, giving its nearest value when the float is beyond it, and zero for a NaN.
    pub(super) fn float_to_int_saturating(&mut self, value: NodeId, to: Type, is_signed: bool) -> NodeId {
        if self.has_instruction(if is_signed { Op::FpToSint } else { Op::FpToUint }, self.dag[value].ty)
            && to.bits() <= self.word.bits()
        {
            return self.saturate_by_instruction(value, to, is_signed);
        }
        let (ty, bits) = (self.dag[value].ty, self.dag.bits_of(value));
        let (fraction, exponent) = ty.float_fields();
        let digits = to.bits() - u32::from(is_signed);
        let converted = self.float_to_int(value, to, is_signed);
        let (zero, greatest) = (self.dag.constant(to, 0), self.dag.low_bits(to, digits));
        let least = if is_signed { self.dag.not(greatest) } else { zero };

        let magnitude = self.dag.masked(Op::And, value, 0, ty.bits() - 1);
        let power = self.dag.with_constant(Op::Srl, magnitude, fraction);
        let infinity = self.dag.run_of_ones(ty, fraction, ty.bits() - 1);
        let first_too_large = (ty.exponent_bias() + i64::from(digits)).min(low_mask(exponent) as i64);
        let is_beyond = self.dag.compare_with(self.boolean, power, Cond::Uge, first_too_large);
        let is_negative = self.dag.compare_with(self.boolean, bits, Cond::Lt, 0);
        let is_nan = self.dag.compare(self.boolean, magnitude, Cond::Ugt, infinity);
        let below = self.dag.select(is_beyond, least, if is_signed { converted } else { zero });
        let above = self.dag.select(is_beyond, greatest, converted);
        let number = self.dag.select(is_negative, below, above);
        self.dag.select(is_nan, zero, number)
    }

    /// The instruction saturates at the width of a register.
    fn saturate_by_instruction(&mut self, value: NodeId, to: Type, is_signed: bool) -> NodeId {
        let (wide, _) = self.context.legality.registers_for(to);
        let mut number = self.float_to_int(value, wide, is_signed);
        if to != wide {
            let greatest = low_mask(to.bits() - u32::from(is_signed)) as i64;
            number = self.dag.with_constant(if is_signed { Op::SMin } else { Op::UMin }, number, greatest);
            if is_signed {
                number = self.dag.with_constant(Op::SMax, number, !greatest);
            }
        }
        let (is_nan, zero) = (self.compare_floats(UNORDERED, [value; 2]), self.dag.constant(wide, 0));
        let number = self.dag.select(is_nan, zero, number);
        self.dag.resize(Extension::Any, to, number)
    }
}
