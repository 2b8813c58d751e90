//! What the scalar operations compute, on bit patterns. `None` is poison.

pub(super) mod float;
pub(super) mod intrinsics;
mod routines;

use num_bigint::BigInt;

pub(crate) use self::routines::{Number, Routine};
use super::{AtomicOp, BinaryOp, CastOp, Flags, IntPredicate};
use crate::support::wide::Wide;

pub(crate) const BAD_DIVISION: &str = "this divides by zero, or its quotient overflows";

pub(super) fn truth(holds: bool) -> Wide {
    Wide::new(1, u8::from(holds))
}

/// Also `None` for a division by zero or one that overflows, which are worse than poison.
pub(super) fn binary(op: BinaryOp, flags: Flags, a: &Wide, b: &Wide) -> Option<Wide> {
    let amount = || b.to_u64().filter(|&amount| amount < a.bits().into()).map(|amount| amount as u32);
    let exact = |is_exact: bool| (is_exact || !flags.contains(Flags::EXACT)).then_some(());
    let signed_div_rem = || a.signed_div_rem(b).filter(|_| *a != Wide::signed_min(a.bits()) || !b.not().is_zero());
    let result = match op {
        BinaryOp::Add => a.add(b),
        BinaryOp::Sub => a.sub(b),
        BinaryOp::Mul => a.mul(b),
        BinaryOp::Shl => a.shl(amount()?),
        BinaryOp::LShr | BinaryOp::AShr => {
            exact(a.trailing_zeros() >= amount()?)?;
            if op == BinaryOp::LShr { a.lshr(amount()?) } else { a.ashr(amount()?) }
        }
        BinaryOp::UDiv | BinaryOp::SDiv => {
            let (quotient, remainder) = if op == BinaryOp::UDiv { a.unsigned_div_rem(b) } else { signed_div_rem() }?;
            exact(remainder.is_zero())?;
            quotient
        }
        BinaryOp::URem => a.unsigned_div_rem(b)?.1,
        BinaryOp::SRem => signed_div_rem()?.1,
        BinaryOp::And => a.and(b),
        BinaryOp::Or if flags.contains(Flags::DISJOINT) && !a.and(b).is_zero() => return None,
        BinaryOp::Or => a.or(b),
        BinaryOp::Xor => a.xor(b),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => float::binary(op, a, b),
    };
    let wraps = |flag, signed| flags.contains(flag) && unbounded(op, signed, a, b) != number(signed, &result);
    (!wraps(Flags::NSW, true) && !wraps(Flags::NUW, false)).then_some(result)
}

pub(super) fn number(signed: bool, value: &Wide) -> BigInt {
    if signed { value.signed() } else { value.unsigned().clone().into() }
}

/// The result of an `add`, `sub`, `mul` or `shl` if nothing wrapped. A shift's amount is below the width.
pub(super) fn unbounded(op: BinaryOp, signed: bool, a: &Wide, b: &Wide) -> BigInt {
    match op {
        BinaryOp::Add => number(signed, a) + number(signed, b),
        BinaryOp::Sub => number(signed, a) - number(signed, b),
        BinaryOp::Mul => number(signed, a) * number(signed, b),
        BinaryOp::Shl => number(signed, a) << b.low_u64(),
        _ => unreachable!("{op:?} cannot wrap"),
    }
}

/// The value of `bits` bits nearest to `value`.
pub(super) fn saturate(signed: bool, bits: u32, value: BigInt) -> Wide {
    let least = if signed { Wide::signed_min(bits) } else { Wide::zero(bits) };
    Wide::from_signed(bits, value.clamp(number(signed, &least), number(signed, &least.not())))
}

pub(super) fn compare(predicate: IntPredicate, flags: Flags, a: &Wide, b: &Wide) -> Option<bool> {
    if flags.contains(Flags::SAME_SIGN) && a.is_negative() != b.is_negative() {
        return None;
    }
    Some(match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ne => a != b,
        IntPredicate::Ugt => a.unsigned_cmp(b).is_gt(),
        IntPredicate::Uge => a.unsigned_cmp(b).is_ge(),
        IntPredicate::Ult => a.unsigned_cmp(b).is_lt(),
        IntPredicate::Ule => a.unsigned_cmp(b).is_le(),
        IntPredicate::Sgt => a.signed_cmp(b).is_gt(),
        IntPredicate::Sge => a.signed_cmp(b).is_ge(),
        IntPredicate::Slt => a.signed_cmp(b).is_lt(),
        IntPredicate::Sle => a.signed_cmp(b).is_le(),
    })
}

/// `bits` is the width of the result.
pub(super) fn cast(op: CastOp, flags: Flags, value: &Wide, bits: u32) -> Option<Wide> {
    if flags.contains(Flags::NNEG) && value.is_negative() {
        return None;
    }
    let signed = matches!(op, CastOp::FpToSi | CastOp::SiToFp);
    match op {
        CastOp::Trunc => {
            let result = value.zext(bits);
            let wraps = |flag, signed| flags.contains(flag) && number(signed, &result) != number(signed, value);
            (!wraps(Flags::NSW, true) && !wraps(Flags::NUW, false)).then_some(result)
        }
        CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Bitcast => Some(value.zext(bits)),
        CastOp::SExt => Some(value.sext(bits)),
        CastOp::FpTrunc | CastOp::FpExt => Some(float::convert(value, bits)),
        CastOp::UiToFp | CastOp::SiToFp => Some(float::from_integer(&number(signed, value), bits)),
        CastOp::FpToUi | CastOp::FpToSi => {
            let whole = float::to_integer(value)?;
            Some(Wide::from_signed(bits, whole.clone())).filter(|result| number(signed, result) == whole)
        }
    }
}

/// The operations of `atomicrmw`, among which are the minima and maxima that intrinsics share.
pub(crate) fn modify(op: AtomicOp, a: &Wide, b: &Wide) -> Option<Wide> {
    let binary = |op| binary(op, Flags::empty(), a, b);
    let pick = |first: bool| Some(if first { a } else { b }.clone());
    match op {
        AtomicOp::Xchg => pick(false),
        AtomicOp::Add => binary(BinaryOp::Add),
        AtomicOp::Sub => binary(BinaryOp::Sub),
        AtomicOp::And => binary(BinaryOp::And),
        AtomicOp::Nand => Some(a.and(b).not()),
        AtomicOp::Or => binary(BinaryOp::Or),
        AtomicOp::Xor => binary(BinaryOp::Xor),
        AtomicOp::Max => pick(a.signed_cmp(b).is_gt()),
        AtomicOp::Min => pick(a.signed_cmp(b).is_lt()),
        AtomicOp::UMax => pick(a.unsigned_cmp(b).is_gt()),
        AtomicOp::UMin => pick(a.unsigned_cmp(b).is_lt()),
        AtomicOp::FAdd => binary(BinaryOp::FAdd),
        AtomicOp::FSub => binary(BinaryOp::FSub),
        AtomicOp::FMax | AtomicOp::FMin => match float::compare(a, b) {
            None => pick(float::is_nan(b)),
            // The signs order the two zeros.
            Some(order) => pick(order.then(b.is_negative().cmp(&a.is_negative())).is_gt() == (op == AtomicOp::FMax)),
        },
    }
}
