//! The intrinsics that compute one lane from the same lane of their arguments.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_apfloat::Round;

use super::{float, modify, saturate, truth, unbounded};
use crate::ir::{AtomicOp, BinaryOp, CastOp, Flags, Intrinsic, MathFunction, Reduction};
use crate::support::wide::Wide;

/// The operation whose overflow an intrinsic detects or saturates, and whether it is signed.
pub(in crate::ir) fn wrapping_operation(intrinsic: Intrinsic) -> (BinaryOp, bool) {
    use Intrinsic::*;
    let op = match intrinsic {
        SAddOverflow | UAddOverflow | SAddSat | UAddSat => BinaryOp::Add,
        SSubOverflow | USubOverflow | SSubSat | USubSat => BinaryOp::Sub,
        SShlSat | UShlSat => BinaryOp::Shl,
        _ => BinaryOp::Mul,
    };
    (op, matches!(intrinsic, SAddOverflow | SSubOverflow | SMulOverflow | SAddSat | SSubSat | SShlSat))
}

pub(in crate::ir) fn reduce(reduction: Reduction, a: &Wide, b: &Wide) -> Option<Wide> {
    let op = match reduction {
        Reduction::Mul => return Some(a.mul(b)),
        Reduction::FMul => return Some(float::binary(BinaryOp::FMul, a, b)),
        Reduction::Add => AtomicOp::Add,
        Reduction::And => AtomicOp::And,
        Reduction::Or => AtomicOp::Or,
        Reduction::Xor => AtomicOp::Xor,
        Reduction::SMin => AtomicOp::Min,
        Reduction::SMax => AtomicOp::Max,
        Reduction::UMin => AtomicOp::UMin,
        Reduction::UMax => AtomicOp::UMax,
        Reduction::FAdd => AtomicOp::FAdd,
        Reduction::FMin => AtomicOp::FMin,
        Reduction::FMax => AtomicOp::FMax,
    };
    modify(op, a, b)
}

/// `bits` is the width of the result, here and below.
pub(in crate::ir) fn unary(intrinsic: Intrinsic, a: &Wide, bits: u32) -> Option<Wide> {
    Some(match intrinsic {
        Intrinsic::Ctpop => Wide::new(bits, a.count_ones()),
        Intrinsic::Bswap => a.swap_bytes(),
        Intrinsic::BitReverse => a.reverse_bits(),
        Intrinsic::FAbs => a.and(&Wide::signed_min(bits).not()),
        Intrinsic::Sqrt => float::square_root(a),
        Intrinsic::Floor => float::round(a, Round::TowardNegative),
        Intrinsic::Ceil => float::round(a, Round::TowardPositive),
        Intrinsic::Trunc => float::round(a, Round::TowardZero),
        Intrinsic::Round => float::round(a, Round::NearestTiesToAway),
        Intrinsic::RoundEven | Intrinsic::Rint | Intrinsic::NearbyInt => float::round(a, Round::NearestTiesToEven),
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat if float::is_nan(a) => Wide::zero(bits),
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat => {
            let infinity = || BigInt::from(if a.is_negative() { -1 } else { 1 }) << bits;
            saturate(intrinsic == Intrinsic::FpToSiSat, bits, float::to_integer(a).unwrap_or_else(infinity))
        }
        Intrinsic::Math(function) if rounds(function) => {
            let away = matches!(function, MathFunction::Lround | MathFunction::Llround);
            let whole = float::round(a, if away { Round::NearestTiesToAway } else { Round::NearestTiesToEven });
            super::cast(CastOp::FpToSi, Flags::empty(), &whole, bits).unwrap_or(Wide::zero(bits))
        }
        Intrinsic::Math(function) => host_math(function, a, a),
        _ => unreachable!("{intrinsic:?} does not take one argument"),
    })
}

/// Both members of the result. `bits` is the width of the second.
pub(in crate::ir) fn two_results(intrinsic: Intrinsic, a: &Wide, bits: u32) -> [Wide; 2] {
    match intrinsic {
        Intrinsic::SinCos => [MathFunction::Sin, MathFunction::Cos].map(|function| host_math(function, a, a)),
        Intrinsic::Frexp => {
            let (fraction, exponent) = float::normalize(a);
            [fraction, Wide::from_signed(bits, exponent)]
        }
        Intrinsic::Modf => {
            let (whole, sign) = (float::round(a, Round::TowardZero), Wide::signed_min(bits));
            let is_whole = float::compare(a, &whole).is_some_and(Ordering::is_eq);
            [if is_whole { a.and(&sign) } else { float::binary(BinaryOp::FSub, a, &whole) }, whole]
        }
        _ => unreachable!("{intrinsic:?} does not give two results"),
    }
}

pub(in crate::ir) fn binary(intrinsic: Intrinsic, a: &Wide, b: &Wide, bits: u32) -> Option<Wide> {
    use Intrinsic::*;
    let unless_flagged = |is_edge: bool, result| (!is_edge || b.is_zero()).then_some(result);
    let exponent = || b.signed().clamp((-100_000).into(), 100_000.into()).to_i32();
    match intrinsic {
        Ctlz => unless_flagged(a.is_zero(), Wide::new(bits, a.leading_zeros())),
        Cttz => unless_flagged(a.is_zero(), Wide::new(bits, a.trailing_zeros())),
        Abs => unless_flagged(*a == Wide::signed_min(bits), if a.is_negative() { a.neg() } else { a.clone() }),
        SMin => modify(AtomicOp::Min, a, b),
        SMax => modify(AtomicOp::Max, a, b),
        UMin => modify(AtomicOp::UMin, a, b),
        UMax => modify(AtomicOp::UMax, a, b),
        SCmp => Some(Wide::from_signed(bits, a.signed_cmp(b) as i8)),
        UCmp => Some(Wide::from_signed(bits, a.unsigned_cmp(b) as i8)),
        SShlSat | UShlSat if b.to_u64().is_none_or(|amount| amount >= bits.into()) => None,
        SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat => {
            let (op, signed) = wrapping_operation(intrinsic);
            Some(saturate(signed, bits, unbounded(op, signed, a, b)))
        }
        PtrMask => Some(a.and(&b.zext(bits))),
        CopySign => Some(a.xor(&a.xor(b).and(&Wide::signed_min(bits)))),
        Minimum | Maximum if float::compare(a, b).is_none() => Some(float::binary(BinaryOp::FAdd, a, b)),
        MinNum | MinimumNum | Minimum => modify(AtomicOp::FMin, a, b),
        MaxNum | MaximumNum | Maximum => modify(AtomicOp::FMax, a, b),
        IsFpClass => Some(truth(float::class(a) & b.low_u64() != 0)),
        Powi => Some(integer_power(a, &b.signed())),
        Math(MathFunction::Ldexp) => Some(float::scale(a, exponent()?)),
        Math(function) => Some(host_math(function, a, b)),
        _ => unreachable!("{intrinsic:?} does not take two arguments"),
    }
}

pub(in crate::ir) fn ternary(intrinsic: Intrinsic, a: &Wide, b: &Wide, c: &Wide) -> Wide {
    let amount = || (c.unsigned() % c.bits()).to_u32().expect("it is below the width");
    match intrinsic {
        Intrinsic::Fshl => a.shl(amount()).or(&b.lshr(b.bits() - amount())),
        Intrinsic::Fshr => a.shl(a.bits() - amount()).or(&b.lshr(amount())),
        Intrinsic::Fma => float::fused_multiply_add(a, b, c),
        Intrinsic::FMulAdd => float::binary(BinaryOp::FAdd, &float::binary(BinaryOp::FMul, a, b), c),
        _ => unreachable!("{intrinsic:?} does not take three arguments"),
    }
}

/// By repeated squaring, and for a half in single precision, which rounds as the usual run-time libraries do.
fn integer_power(base: &Wide, exponent: &BigInt) -> Wide {
    if base.bits() == 16 {
        return float::convert(&integer_power(&float::convert(base, 32), exponent), 16);
    }
    let one = float::from_integer(&1.into(), base.bits());
    let (mut power, mut square) = (one.clone(), base.clone());
    for bit in 0..exponent.bits() {
        if exponent.magnitude().bit(bit) {
            power = float::binary(BinaryOp::FMul, &power, &square);
        }
        square = float::binary(BinaryOp::FMul, &square, &square);
    }
    if *exponent < BigInt::ZERO { float::binary(BinaryOp::FDiv, &one, &power) } else { power }
}

/// Whether `intrinsic` can be computed on floats of `bits` bits. The host has nothing wider than a double.
pub(in crate::ir) fn is_computed(intrinsic: Intrinsic, bits: u32) -> bool {
    match intrinsic {
        Intrinsic::Math(function) if function == MathFunction::Ldexp || rounds(function) => true,
        Intrinsic::Math(_) | Intrinsic::SinCos => bits <= 64,
        _ => true,
    }
}

fn rounds(function: MathFunction) -> bool {
    matches!(function, MathFunction::Lround | MathFunction::Llround | MathFunction::Lrint | MathFunction::Llrint)
}

/// Computed by the host in double precision, so the last bit may differ from another library's.
fn host_math(function: MathFunction, a: &Wide, b: &Wide) -> Wide {
    let [x, y] = [a, b].map(|value| f64::from_bits(float::convert(value, 64).low_u64()));
    let result = match function {
        MathFunction::Sin => x.sin(),
        MathFunction::Cos => x.cos(),
        MathFunction::Tan => x.tan(),
        MathFunction::Asin => x.asin(),
        MathFunction::Acos => x.acos(),
        MathFunction::Atan => x.atan(),
        MathFunction::Sinh => x.sinh(),
        MathFunction::Cosh => x.cosh(),
        MathFunction::Tanh => x.tanh(),
        MathFunction::Exp => x.exp(),
        MathFunction::Exp2 => x.exp2(),
        MathFunction::Exp10 => 10f64.powf(x),
        MathFunction::Log => x.ln(),
        MathFunction::Log2 => x.log2(),
        MathFunction::Log10 => x.log10(),
        MathFunction::Pow => x.powf(y),
        MathFunction::Atan2 => x.atan2(y),
        _ => unreachable!("{function:?} is computed exactly"),
    };
    float::convert(&Wide::new(64, result.to_bits()), a.bits())
}
