//! The arithmetic between an alias's operands and its instruction's, for registers of `WIDTH` bits.

use super::codecs::number;
use crate::mc::{Conversion, Operand};
use crate::support::bits::low_mask;

/// Rewrites the last two operands, which are numbers.
fn last_two(operands: &mut [Operand], convert: impl Fn(i64, i64) -> Option<(i64, i64)>) -> bool {
    let [.., Operand::Imm(first), Operand::Imm(second)] = operands else { return false };
    convert(*first, *second).map(|converted| (*first, *second) = converted).is_some()
}

/// The immediate and the shift with which `movz` makes the low `width` bits of `value`.
pub(crate) fn halfword(value: i64, width: u32) -> Option<(i64, i64)> {
    let value = value as u64 & low_mask(width);
    let shift = value.trailing_zeros() & 48;
    (value >> shift <= 0xffff).then_some(((value >> shift) as i64, shift.into()))
}

pub(super) struct At<const WIDTH: u32>;

impl<const WIDTH: u32> At<WIDTH> {
    const BITS: i64 = WIDTH as i64;

    pub(super) const SHIFT_LEFT: Conversion = Conversion {
        read: |it| last_two(it, |amount, _| Some((-amount & (Self::BITS - 1), Self::BITS - 1 - amount))),
        print: |it| last_two(it, |immr, imms| (imms + 1 == immr).then_some((Self::BITS - immr, 0))),
    };

    pub(super) const SHIFT_RIGHT: Conversion = Conversion {
        read: |it| last_two(it, |amount, _| Some((amount, Self::BITS - 1))),
        print: |it| last_two(it, |immr, imms| (imms == Self::BITS - 1).then_some((immr, 0))),
    };

    pub(super) const INSERT: Conversion = Conversion {
        read: |it| {
            last_two(it, |lsb, length| (lsb + length <= Self::BITS).then_some((-lsb & (Self::BITS - 1), length - 1)))
        },
        print: |it| last_two(it, |immr, imms| (imms < immr).then_some((Self::BITS - immr, imms + 1))),
    };

    pub(super) const CLEAR: Conversion = Conversion {
        read: Self::INSERT.read,
        print: |it| {
            last_two(it, |immr, imms| (imms < immr || immr == 0).then_some((-immr & (Self::BITS - 1), imms + 1)))
        },
    };

    pub(super) const EXTRACT: Conversion = Conversion {
        read: |it| last_two(it, |lsb, length| Some((lsb, lsb + length - 1))),
        print: |it| last_two(it, |immr, imms| Some((immr, imms + 1 - immr))),
    };

    /// Of the instructions that can make a value, `mov` means `movz`, or else `movn`, or else `orr`.
    pub(super) const MOVE_ZERO: Conversion = Conversion {
        read: |it| last_two(it, |value, _| halfword(value, WIDTH)),
        print: |it| last_two(it, |bits, shift| (bits != 0 || shift == 0).then_some((bits << shift, 0))),
    };

    pub(super) const MOVE_NOT: Conversion = Conversion {
        read: |it| last_two(it, |value, _| halfword(!value, WIDTH)),
        print: |it| {
            last_two(it, |bits, shift| {
                let value = !(bits << shift) & low_mask(WIDTH) as i64;
                ((bits != 0 || shift == 0) && halfword(value, WIDTH).is_none()).then_some((value, 0))
            })
        },
    };

    pub(super) const MOVE_MASK: Conversion = Conversion {
        read: |_| true,
        print: |it| number(it[2]).is_some_and(|value| halfword(value, WIDTH).or(halfword(!value, WIDTH)).is_none()),
    };

    pub(super) const IMPLIED_SHIFT: Conversion = super::address_parts::IMPLIED_SHIFT;

    /// An addition's immediate may be written without its shift.
    pub(super) const SPLIT: Conversion =
        Conversion { read: |it| last_two(it, |value, _| split(value)), print: |_| false };

    pub(super) const NEGATE: Conversion =
        Conversion { read: |it| last_two(it, |value, _| split(value.checked_neg()?)), print: |_| false };

    pub(super) const COMPLEMENT: Conversion = Conversion {
        read: |it| number(it[2]).map(|value| it[2] = Operand::Imm(!value & low_mask(WIDTH) as i64)).is_some(),
        print: |_| false,
    };
}

/// The immediate and the shift with which one instruction adds `value`.
pub(crate) fn split(value: i64) -> Option<(i64, i64)> {
    [0, 12].into_iter().find(|shift| value & !(0xfff << shift) == 0).map(|shift| (value >> shift, shift))
}
