//! IEEE 754 arithmetic in software, so that every host gives the same bits. A pattern's width tells its format.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::ir::{BinaryOp, FloatType};
use crate::support::bits::low_mask;
use crate::support::wide::Wide;

/// Evaluates `$body` with `$format` standing for the format of `$bits` bits.
macro_rules! with_format {
    ($bits:expr, $format:ident => $body:expr) => {
        with_format!($bits, $format => $body, 16: Half, 32: Single, 64: Double, _: Quad)
    };
    ($bits:expr, $format:ident => $body:expr, $($width:tt: $ty:ty),*) => {
        match $bits {
            $($width => {
                type $format = $ty;
                $body
            })*
        }
    };
}

fn decode<F: Float>(pattern: &Wide) -> F {
    F::from_bits(pattern.low_u128())
}

fn encode<F: Float>(value: F) -> Wide {
    Wide::new(F::BITS as u32, value.to_bits())
}

/// Every other format fits in this one exactly.
fn widen(pattern: &Wide) -> Quad {
    with_format!(pattern.bits(), F => decode::<F>(pattern).convert(&mut false).value)
}

fn narrow(value: Quad, bits: u32) -> Wide {
    with_format!(bits, F => encode::<F>(value.convert(&mut false).value))
}

pub(in crate::ir) fn convert(pattern: &Wide, bits: u32) -> Wide {
    narrow(widen(pattern), bits)
}

/// `None` if `format` cannot hold the value. A NaN keeps its payload, and stays signalling if it was.
pub(in crate::ir) fn from_double_exactly(double: u64, format: FloatType) -> Option<Wide> {
    let (pattern, bits) = (Wide::new(64, double), format.bits());
    if format == FloatType::Double {
        return Some(pattern);
    }
    if f64::from_bits(double).is_nan() && bits < 64 {
        let fraction_bits = with_format!(bits, F => F::PRECISION as u32 - 1);
        let (dropped, sign) = (52 - fraction_bits, double >> 63 << (bits - 1));
        return (double.trailing_zeros() >= dropped)
            .then(|| Wide::new(bits, sign | double >> dropped & low_mask(bits - 1)));
    }
    Some(convert(&pattern, bits)).filter(|converted| convert(converted, 64) == pattern)
}

pub(in crate::ir) fn binary(op: BinaryOp, a: &Wide, b: &Wide) -> Wide {
    with_format!(a.bits(), F => {
        let (a, b) = (decode::<F>(a), decode::<F>(b));
        let result = match op {
            BinaryOp::FAdd => a + b,
            BinaryOp::FSub => a - b,
            BinaryOp::FMul => a * b,
            BinaryOp::FDiv => a / b,
            BinaryOp::FRem => a.c_fmod(b),
            _ => unreachable!("{op:?} is not an operation on floats"),
        };
        encode(result.value)
    })
}

pub(in crate::ir) fn fused_multiply_add(a: &Wide, b: &Wide, c: &Wide) -> Wide {
    with_format!(a.bits(), F => encode(decode::<F>(a).mul_add(decode(b), decode(c)).value))
}

/// `None` if either is a NaN.
pub(in crate::ir) fn compare(a: &Wide, b: &Wide) -> Option<Ordering> {
    with_format!(a.bits(), F => decode::<F>(a).partial_cmp(&decode(b)))
}

pub(in crate::ir) fn is_nan(pattern: &Wide) -> bool {
    compare(pattern, pattern).is_none()
}

pub(in crate::ir) fn round(pattern: &Wide, mode: Round) -> Wide {
    with_format!(pattern.bits(), F => encode(decode::<F>(pattern).round_to_integral(mode).value))
}

/// The one bit of the mask of `llvm.is.fpclass` that describes this value.
pub(in crate::ir) fn class(pattern: &Wide) -> u64 {
    with_format!(pattern.bits(), F => {
        let value = decode::<F>(pattern);
        let size = [value.is_zero(), value.is_denormal(), value.is_finite(), true].iter().take_while(|is| !**is).count();
        match (value.is_nan(), value.is_negative()) {
            (true, _) => 2 >> u8::from(value.is_signaling()),
            (false, true) => 32 >> size,
            (false, false) => 64 << size,
        }
    })
}

/// The nearest float to `mantissa * 2^exponent`, which is not subnormal.
fn from_scaled(mantissa: &BigInt, exponent: i32, bits: u32) -> Wide {
    // Whatever lies below the top 120 bits matters only for not being zero.
    let magnitude = mantissa.magnitude();
    let dropped = magnitude.bits().saturating_sub(120);
    let sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let top = (magnitude >> dropped).to_u128().expect("120 bits fit") | u128::from(sticky);
    // Rounding 120 bits to a half overflows before the exponent can scale it back, so a half goes by way of a quad.
    if bits == 16 {
        return narrow(decode(&from_scaled(mantissa, exponent, 128)), 16);
    }
    with_format!(bits, F => {
        let value = F::from_u128(top).value.scalbn(exponent + dropped as i32);
        encode(if mantissa.sign() == Sign::Minus { -value } else { value })
    })
}

pub(in crate::ir) fn from_integer(value: &BigInt, bits: u32) -> Wide {
    from_scaled(value, 0, bits)
}

/// A finite value as `mantissa * 2^exponent`, where the mantissa has 113 bits or is zero.
fn to_scaled(pattern: &Wide) -> Option<(BigInt, i32)> {
    let (value, mut exponent) = (Some(widen(pattern)).filter(|value| value.is_finite())?, 0);
    let mantissa = value.frexp(&mut exponent).scalbn(113).to_i128(128).value;
    Some((mantissa.into(), exponent - 113))
}

/// Rounds toward zero. `None` for an infinity or a NaN.
pub(in crate::ir) fn to_integer(pattern: &Wide) -> Option<BigInt> {
    let (mantissa, exponent) = to_scaled(&round(pattern, Round::TowardZero))?;
    Some(if exponent < 0 { mantissa >> -exponent } else { mantissa << exponent })
}

pub(in crate::ir) fn square_root(pattern: &Wide) -> Wide {
    let value = widen(pattern);
    if value.is_negative() && !value.is_zero() && !value.is_nan() {
        return narrow(Quad::NAN, pattern.bits());
    }
    let Some((mantissa, exponent)) = to_scaled(pattern).filter(|_| !value.is_zero()) else {
        return narrow(value, pattern.bits());
    };
    // Enough extra bits to round by, and an even exponent to halve.
    let shift = 128 + (exponent & 1);
    let square = mantissa << shift;
    let root = square.sqrt();
    let inexact = u8::from(&root * &root != square);
    from_scaled(&(root * 2 + inexact), (exponent - shift) / 2 - 1, pattern.bits())
}

/// The fraction and the exponent that `frexp` gives.
pub(in crate::ir) fn normalize(pattern: &Wide) -> (Wide, i32) {
    match to_scaled(pattern) {
        Some((mantissa, exponent)) if mantissa.sign() != Sign::NoSign => {
            (from_scaled(&mantissa, -113, pattern.bits()), exponent + 113)
        }
        _ => (pattern.clone(), 0),
    }
}

/// `pattern * 2^exponent`.
pub(in crate::ir) fn scale(pattern: &Wide, exponent: i32) -> Wide {
    with_format!(pattern.bits(), F => encode(decode::<F>(pattern).scalbn(exponent)))
}
