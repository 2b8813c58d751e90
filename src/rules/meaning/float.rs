//! What the operations on floats of 16, 32 and 64 bits give in a meaning.
//!
//! A double holds each of them exactly, and has over twice the precision of the narrower two, so a sum, a product, a
//! quotient or a root that is rounded to the nearest twice comes out as if it were rounded once. The other ways of
//! rounding are done in software.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::dag::Op;
use crate::dag::evaluate::Operation;
use crate::support::bits::{low_mask, sign_extend};

/// What lies above a [boxed](crate::mc::Contents::Boxed) float, and what one reads as when something else does.
pub(crate) const BOX: u64 = !0 << 32;
pub(crate) const QUIET_NAN: u32 = 0x7fc0_0000;

/// The ways of rounding, by the number that may follow the operands of an operation that [`rounds`].
pub(super) const ROUNDINGS: [Round; 5] = [
    Round::NearestTiesToEven,
    Round::TowardZero,
    Round::TowardNegative,
    Round::TowardPositive,
    Round::NearestTiesToAway,
];

pub(super) fn rounds(op: Op) -> bool {
    use Op::*;
    matches!(op, FAdd | FSub | FMul | FDiv | Fma | FSqrt | FpRound | SintToFp | UintToFp)
}

/// The result's bits. A NaN that it makes is quiet and positive, and has no payload.
pub(crate) fn compute_float(operation: Operation, operands: [u64; 3]) -> u64 {
    let Operation { op, width, input_width, attribute } = operation;
    let (sign, [first, second, third]) = (1 << (width - 1), operands);
    let value = |bits| to_double(bits, input_width);
    let result = match op {
        Op::Bitcast => return first,
        Op::FNeg => return first ^ sign,
        Op::FAbs => return first & !sign,
        Op::FCopySign => return first & !sign | second & sign,
        Op::FpToSint => {
            return (value(first) as i64).clamp(sign_extend(sign, width), (sign - 1) as i64) as u64 & low_mask(width);
        }
        Op::FpToUint => return (value(first) as u64).min(low_mask(width)),
        Op::FClass => return 1 << class(first, input_width) & low_mask(width),
        Op::FSetCc => {
            let outcome = match value(first).partial_cmp(&value(second)) {
                Some(Ordering::Equal) => 1,
                Some(Ordering::Greater) => 2,
                Some(Ordering::Less) => 4,
                None => 8,
            };
            return u64::from(attribute & outcome != 0);
        }
        _ if attribute != 0 && width == 16 => value_of(directed::<Half>(operation, operands), width),
        _ if attribute != 0 && width == 32 => value_of(directed::<Single>(operation, operands), width),
        _ if attribute != 0 => value_of(directed::<Double>(operation, operands), width),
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

fn value_of(float: impl Float, width: u32) -> f64 {
    to_double(float.to_bits() as u64, width)
}

/// The result of an operation that does not round in the usual way.
fn directed<F: Float>(operation: Operation, operands: [u64; 3]) -> F
where
    Double: FloatConvert<F>,
{
    let Operation { op, width, input_width, attribute } = operation;
    let (way, [a, b, c]) =
        (ROUNDINGS[attribute as usize], operands.map(|bits| F::from_bits((bits & low_mask(width)).into())));
    let double = |bits, width| Double::from_bits(to_double(bits, width).to_bits().into());
    match op {
        Op::FAdd => a.add_r(b, way).value,
        Op::FSub => a.sub_r(b, way).value,
        Op::FMul => a.mul_r(b, way).value,
        Op::FDiv => a.div_r(b, way).value,
        Op::Fma => a.mul_add_r(b, c, way).value,
        Op::FpRound => double(operands[0], input_width).convert_r(way, &mut false).value,
        Op::SintToFp => F::from_i128_r(sign_extend(operands[0], input_width).into(), way).value,
        Op::UintToFp => F::from_u128_r(operands[0].into(), way).value,
        // A root is never halfway between two floats, and a quad holds the square of the nearest exactly.
        Op::FSqrt => {
            let nearest = compute_float(Operation { attribute: 0, ..operation }, operands);
            let [root, wanted] =
                [nearest, operands[0]].map(|bits| FloatConvert::<Quad>::convert(double(bits, width), &mut false).value);
            let nearest = F::from_bits(nearest.into());
            match ((root * root).value.partial_cmp(&wanted), way) {
                (Some(Ordering::Greater), Round::TowardZero | Round::TowardNegative) => nearest.next_down().value,
                (Some(Ordering::Less), Round::TowardPositive) => nearest.next_up().value,
                _ => nearest,
            }
        }
        _ => unreachable!("{op:?} does not round"),
    }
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

fn class(bits: u64, width: u32) -> u32 {
    let (value, size) = (to_double(bits, width), bits & low_mask(width - 1));
    let rank = u32::from(size != 0) + u32::from(size >= 2 * quiet_bit(width)) + u32::from(value.is_infinite());
    match value.is_sign_negative() {
        _ if value.is_nan() => 9 - u32::from(is_signalling(bits, width)),
        true => 3 - rank,
        false => 4 + rank,
    }
}

fn is_signalling(bits: u64, width: u32) -> bool {
    to_double(bits, width).is_nan() && bits & quiet_bit(width) == 0
}
