//! The IEEE 754 formats, and shorthands for working on a float's bits. A width tells a format.

use super::{Dag, NodeId, Op, Type};
use crate::support::bits::low_mask;

/// The outcomes of a comparison. The condition of an `fsetcc` is a set of them.
pub(crate) mod outcome {
    pub(crate) const EQUAL: u8 = 1;
    pub(crate) const GREATER: u8 = 2;
    pub(crate) const LESS: u8 = 4;
    pub(crate) const UNORDERED: u8 = 8;
    pub(crate) const ANY: u8 = 15;
}

impl Type {
    /// The widths of the fraction and of the exponent.
    pub(crate) fn float_fields(self) -> (u32, u32) {
        match self.bits() {
            16 => (10, 5),
            32 => (23, 8),
            64 => (52, 11),
            _ => (112, 15),
        }
    }

    pub(crate) fn exponent_bias(self) -> i64 {
        low_mask(self.float_fields().1 - 1) as i64
    }

    /// The bits of 2 to the power of `exponent`, in a format of up to 64 bits.
    pub(crate) fn power_of_two_bits(self, exponent: i64) -> u64 {
        ((self.exponent_bias() + exponent) as u64) << self.float_fields().0
    }

    /// The bits of infinity in such a format. A greater magnitude is that of a NaN.
    pub(crate) fn infinity_bits(self) -> u64 {
        self.power_of_two_bits(self.exponent_bias() + 1)
    }

    /// What ends the names of C's functions on this format. They have none on a half.
    pub(crate) fn c_suffix(self) -> &'static str {
        match self.bits() {
            32 => "f",
            64 => "",
            _ => "l",
        }
    }

    pub(crate) const fn as_float(self) -> Self {
        Self::Float(self.bits() as u16)
    }
}

impl Dag {
    pub(crate) fn bits_of(&mut self, value: NodeId) -> NodeId {
        self.bitcast(self[value].ty.as_int(), value)
    }

    /// The float that has these bits.
    pub(crate) fn float_of(&mut self, value: NodeId) -> NodeId {
        self.bitcast(self[value].ty.as_float(), value)
    }

    /// The integer constant, as wide as `ty`, whose bits from `start` up to `end` are set.
    pub(crate) fn run_of_ones(&mut self, ty: Type, start: u32, end: u32) -> NodeId {
        let below = |bit: u32, word: u32| low_mask(bit.saturating_sub(64 * word));
        self.constant_from_words(ty.as_int(), |word| below(end, word) & !below(start, word))
    }

    /// A bitwise operation on the bits of `value` and a run of ones.
    pub(crate) fn masked(&mut self, op: Op, value: NodeId, start: u32, end: u32) -> NodeId {
        let (bits, mask) = (self.bits_of(value), self.run_of_ones(self[value].ty, start, end));
        self.binary(op, bits, mask)
    }
}
