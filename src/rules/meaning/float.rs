//! What the operations on floats of 16, 32 and 64 bits give in a meaning, when rounding is to the nearest.
//!
//! A double holds each of them exactly, and has over twice the precision of the narrower two, so a sum, a product, a
//! quotient or a root that is rounded twice comes out as if it were rounded once.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use crate::dag::Op;
use crate::dag::evaluate::Operation;
use crate::support::bits::{low_mask, sign_extend};

/// The result's bits. A NaN that it makes is quiet and positive, and has no payload.
pub(crate) fn compute_float(Operation { op, width, input_width, attribute }: Operation, operands: [u64; 3]) -> u64 {
    let (sign, [first, second, third]) = (1 << (width - 1), operands);
    let value = |bits| to_double(bits, input_width);
    let result = match op {
        Op::Bitcast => return first,
        Op::FNeg => return first ^ sign,
        Op::FAbs => return first & !sign,
        Op::FpToSint => {
            return (value(first) as i64).clamp(sign_extend(sign, width), (sign - 1) as i64) as u64 & low_mask(width);
        }
        Op::FpToUint => return (value(first) as u64).min(low_mask(width)),
        Op::FSetCc => {
            let outcome = match value(first).partial_cmp(&value(second)) {
                Some(Ordering::Equal) => 1,
                Some(Ordering::Greater) => 2,
                Some(Ordering::Less) => 4,
                None => 8,
            };
            return u64::from(attribute & outcome != 0);
        }
        // These would suffer from being rounded twice.
        Op::SintToFp if width == 32 => (sign_extend(first, input_width) as f32).into(),
        Op::UintToFp if width == 32 => (first as f32).into(),
        Op::Fma if width == 32 => (value(first) as f32).mul_add(value(second) as f32, value(third) as f32).into(),
        Op::Fma if width == 16 => value(half(first).mul_add(half(second), half(third)).value.to_bits() as u64),

        Op::SintToFp => sign_extend(first, input_width) as f64,
        Op::UintToFp => first as f64,
        Op::Fma => value(first).mul_add(value(second), value(third)),
        Op::FAdd => value(first) + value(second),
        Op::FSub => value(first) - value(second),
        Op::FMul => value(first) * value(second),
        Op::FDiv => value(first) / value(second),
        Op::FSqrt => value(first).sqrt(),
        Op::FFloor => value(first).floor(),
        Op::FCeil => value(first).ceil(),
        Op::FTrunc => value(first).trunc(),
        Op::FRound => value(first).round(),
        Op::FRoundEven | Op::FRint | Op::FNearbyInt => value(first).round_ties_even(),
        Op::FpExtend | Op::FpRound => value(first),
        // As in IEEE 754-2008, only a quiet NaN gives way to a number. The signs order the two zeros.
        Op::FMinNum | Op::FMaxNum => match [first, second].map(value) {
            _ if is_signalling(first, width) || is_signalling(second, width) => f64::NAN,
            [nan, other] | [other, nan] if nan.is_nan() => other,
            [a, b] if op == Op::FMinNum => std::cmp::min_by(a, b, f64::total_cmp),
            [a, b] => std::cmp::max_by(a, b, f64::total_cmp),
        },
        _ => unreachable!("{op:?} is no operation on floats"),
    };
    from_double(result, width)
}

fn half(bits: u64) -> Half {
    Half::from_bits(bits.into())
}

fn to_double(bits: u64, width: u32) -> f64 {
    match width {
        16 => f64::from_bits(FloatConvert::<Double>::convert(half(bits), &mut false).value.to_bits() as u64),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

fn from_double(value: f64, width: u32) -> u64 {
    match width {
        _ if value.is_nan() => low_mask(width - 1) & !(quiet_bit(width) - 1),
        16 => {
            FloatConvert::<Half>::convert(Double::from_bits(value.to_bits().into()), &mut false).value.to_bits() as u64
        }
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The highest bit of the fraction.
fn quiet_bit(width: u32) -> u64 {
    match width {
        16 => 1 << 9,
        32 => 1 << 22,
        _ => 1 << 51,
    }
}

fn is_signalling(bits: u64, width: u32) -> bool {
    to_double(bits, width).is_nan() && bits & quiet_bit(width) == 0
}
