//! Floating-point operations that are done on the bits of the IEEE 754 formats.

use super::Builder;
use super::float::{EQUAL, GREATER, LESS, UNORDERED};
use crate::dag::{Cond, Extension, NodeId, Op, Type};
use crate::ir::Intrinsic;
use crate::support::bits::low_mask;
use crate::support::diagnostic::Result;

/// The widths of a format's fraction and exponent.
fn fields(ty: Type) -> (u32, u32) {
    match ty.bits() {
        16 => (10, 5),
        32 => (23, 8),
        64 => (52, 11),
        _ => (112, 15),
    }
}

fn bias(ty: Type) -> i64 {
    low_mask(fields(ty).1 - 1) as i64
}

impl Builder<'_, '_> {
    fn bits(&mut self, value: NodeId) -> NodeId {
        self.dag.bitcast(self.dag[value].ty.as_int(), value)
    }

    /// The constant whose bits from `start` up to `end` are set.
    fn run_of_ones(&mut self, ty: Type, start: u32, end: u32) -> NodeId {
        let below = |bit: u32, word: u32| low_mask(bit.saturating_sub(64 * word));
        self.dag.constant_from_words(ty.as_int(), |word| below(end, word) & !below(start, word))
    }

    fn masked(&mut self, op: Op, value: NodeId, start: u32, end: u32) -> NodeId {
        let (bits, mask) = (self.bits(value), self.run_of_ones(self.dag[value].ty, start, end));
        self.dag.binary(op, bits, mask)
    }

    /// `fneg` or `fabs`.
    pub(super) fn change_sign(&mut self, op: Op, value: NodeId) -> NodeId {
        let ty = self.dag[value].ty;
        let bits = match op {
            _ if self.has_instruction(op, ty) => return self.dag.unary(op, value),
            Op::FNeg => self.masked(Op::Xor, value, ty.bits() - 1, ty.bits()),
            _ => self.masked(Op::And, value, 0, ty.bits() - 1),
        };
        self.dag.bitcast(ty, bits)
    }

    pub(super) fn copy_sign(&mut self, magnitude: NodeId, sign: NodeId) -> NodeId {
        let ty = self.dag[magnitude].ty;
        let (magnitude, sign) =
            (self.masked(Op::And, magnitude, 0, ty.bits() - 1), self.masked(Op::And, sign, ty.bits() - 1, ty.bits()));
        let bits = self.dag.binary(Op::Or, magnitude, sign);
        self.dag.bitcast(ty, bits)
    }

    /// `minimum` or `maximum`, where a NaN wins, or their `num` forms, where it loses. In all, -0 is less than +0.
    pub(super) fn extremum(&mut self, which: Intrinsic, operands @ [left, right]: [NodeId; 2]) -> Result<NodeId> {
        let (ty, is_minimum) = (self.dag[left].ty, matches!(which, Intrinsic::Minimum | Intrinsic::MinimumNum));
        let [left, right] = [left, right].map(|value| self.bits(value));
        let left_wins = self.compare_floats(if is_minimum { LESS } else { GREATER }, operands)?;
        let equal = self.compare_floats(EQUAL, operands)?;
        let either_zero = self.dag.binary(if is_minimum { Op::Or } else { Op::And }, left, right);
        let with_nan = if matches!(which, Intrinsic::Minimum | Intrinsic::Maximum) {
            (self.compare_floats(UNORDERED, operands)?, self.run_of_ones(ty, fields(ty).0 - 1, ty.bits() - 1))
        } else {
            (self.compare_floats(UNORDERED, [operands[1]; 2])?, left)
        };
        let choices = [(left_wins, left), (equal, either_zero), with_nan];
        let bits =
            choices.into_iter().fold(right, |other, (condition, chosen)| self.dag.select(condition, chosen, other));
        Ok(self.dag.bitcast(ty, bits))
    }

    /// `is.fpclass`. The classes are ranges of the magnitude, and all but the NaNs come once for each sign.
    pub(super) fn is_in_classes(&mut self, value: NodeId, classes: u64) -> NodeId {
        let (ty, bits) = (self.dag[value].ty, self.bits(value));
        let (fraction, top) = (fields(ty).0, ty.bits() - 1);
        let magnitude = self.masked(Op::And, value, 0, top);
        let is_negative = self.dag.compare_with(self.boolean, bits, Cond::Lt, 0);
        // From zero upward: how each class begins, and its flags when negative and when positive.
        let starts = [
            (Cond::Ugt, (0, 0), 4, 7),
            (Cond::Uge, (fraction, fraction + 1), 3, 8),
            (Cond::Uge, (fraction, top), 2, 9),
            (Cond::Ugt, (fraction, top), 0, 0),
            (Cond::Uge, (fraction - 1, top), 1, 1),
        ];
        let is_wanted = |builder: &mut Self, flags: [u32; 2]| {
            let [negative, positive] =
                flags.map(|flag| builder.dag.constant(builder.boolean, (classes >> flag & 1) as i64));
            builder.dag.select(is_negative, negative, positive)
        };
        starts.into_iter().fold(is_wanted(self, [5, 6]), |below, (cond, (start, end), negative, positive)| {
            let (bound, wanted) = (self.run_of_ones(ty, start, end), is_wanted(self, [negative, positive]));
            let has_begun = self.dag.compare(self.boolean, magnitude, cond, bound);
            self.dag.select(has_begun, wanted, below)
        })
    }

    /// Converts to an integer, giving its nearest value when the float is beyond it, and zero for a NaN.
    pub(super) fn float_to_int_saturating(&mut self, value: NodeId, to: Type, is_signed: bool) -> Result<NodeId> {
        let (ty, bits) = (self.dag[value].ty, self.bits(value));
        let (fraction, exponent) = fields(ty);
        let digits = to.bits() - u32::from(is_signed);
        let converted = self.float_to_int(value, to, is_signed)?;
        let (zero, greatest) = (self.dag.constant(to, 0), self.dag.low_bits(to, digits));
        let least = if is_signed { self.dag.not(greatest) } else { zero };

        let magnitude = self.masked(Op::And, value, 0, ty.bits() - 1);
        let power = self.dag.with_constant(Op::Srl, magnitude, fraction);
        let infinity = self.run_of_ones(ty, fraction, ty.bits() - 1);
        let first_too_large = (bias(ty) + i64::from(digits)).min(low_mask(exponent) as i64);
        let is_beyond = self.dag.compare_with(self.boolean, power, Cond::Uge, first_too_large);
        let is_negative = self.dag.compare_with(self.boolean, bits, Cond::Lt, 0);
        let is_nan = self.dag.compare(self.boolean, magnitude, Cond::Ugt, infinity);
        let below = self.dag.select(is_beyond, least, if is_signed { converted } else { zero });
        let above = self.dag.select(is_beyond, greatest, converted);
        let number = self.dag.select(is_negative, below, above);
        Ok(self.dag.select(is_nan, zero, number))
    }

    /// Converts to an integer that no routine gives.
    pub(super) fn float_to_wide_int(&mut self, value: NodeId, to: Type) -> NodeId {
        let (ty, bits) = (self.dag[value].ty, self.bits(value));
        let (fraction, exponent) = fields(ty);
        let work = Type::int(to.bits().max(ty.bits()));
        let power = self.dag.with_constant(Op::Srl, bits, fraction);
        let power = self.dag.resize(Extension::Zero, Type::I32, power);
        let power = self.dag.extend_in_register(Extension::Zero, exponent, power);
        let power = self.dag.with_constant(Op::Sub, power, bias(ty));

        // With the significand at the very top, one shift to the right makes the integer.
        let significand = self.dag.resize(Extension::Any, work, bits);
        let significand = self.dag.with_constant(Op::Shl, significand, work.bits() - 1 - fraction);
        let significand = self.masked(Op::Or, significand, work.bits() - 1, work.bits());
        let top = self.dag.constant(Type::I32, (work.bits() - 1).into());
        let amount = self.dag.binary(Op::Sub, top, power);
        let amount = self.dag.resize(Extension::Zero, work, amount);
        let magnitude = self.dag.binary(Op::Srl, significand, amount);
        let magnitude = self.dag.resize(Extension::Any, to, magnitude);

        let (negated, zero) = (self.dag.negate(magnitude), self.dag.constant(to, 0));
        let [is_negative, is_fraction] = [bits, power].map(|it| self.dag.compare_with(self.boolean, it, Cond::Lt, 0));
        let whole = self.dag.select(is_negative, negated, magnitude);
        self.dag.select(is_fraction, zero, whole)
    }

    /// Converts from an integer, or to a format, that no routine takes. It rounds to nearest, ties to even.
    pub(super) fn int_to_float_by_bits(&mut self, value: NodeId, to: Type, is_signed: bool) -> NodeId {
        let (result, (fraction, _)) = (to.as_int(), fields(to));
        let work = Type::int(self.dag[value].ty.bits().max(to.bits()).max(32));
        let value = self.dag.resize(if is_signed { Extension::Sign } else { Extension::Zero }, work, value);
        let magnitude = if is_signed { self.dag.unary(Op::Abs, value) } else { value };
        let zeros = self.dag.unary(Op::Ctlz, magnitude);
        let normal = self.dag.binary(Op::Shl, magnitude, zeros);

        let significand = self.dag.with_constant(Op::Srl, normal, work.bits() - 1 - fraction);
        let odd = self.dag.with_constant(Op::And, significand, 1);
        let dropped = self.dag.with_constant(Op::Shl, normal, fraction + 1);
        let dropped = self.dag.binary(Op::Or, dropped, odd);
        let half = self.run_of_ones(work, work.bits() - 1, work.bits());
        let round_up = self.dag.compare(self.boolean, dropped, Cond::Ugt, half);

        // The significand's leading one adds 1 to the exponent, as does a carry out of the rounding.
        let zeros = self.dag.resize(Extension::Any, Type::I32, zeros);
        let highest = self.dag.constant(Type::I32, i64::from(work.bits()) - 2 + bias(to));
        let power = self.dag.binary(Op::Sub, highest, zeros);
        let is_infinite = self.dag.compare_with(self.boolean, power, Cond::Ge, 2 * bias(to));
        let [power, significand, round_up] =
            [power, significand, round_up].map(|it| self.dag.resize(Extension::Zero, result, it));
        let placed = self.dag.with_constant(Op::Shl, power, fraction);
        let finite = [significand, round_up].into_iter().fold(placed, |sum, term| self.dag.binary(Op::Add, sum, term));

        let (infinity, zero) = (self.run_of_ones(result, fraction, result.bits() - 1), self.dag.constant(result, 0));
        let is_zero = self.dag.compare_with(self.boolean, value, Cond::Eq, 0);
        let mut bits = self.dag.select(is_infinite, infinity, finite);
        bits = self.dag.select(is_zero, zero, bits);
        if is_signed {
            let negated = self.masked(Op::Or, bits, result.bits() - 1, result.bits());
            let is_negative = self.dag.compare_with(self.boolean, value, Cond::Lt, 0);
            bits = self.dag.select(is_negative, negated, bits);
        }
        self.dag.bitcast(to, bits)
    }
}
