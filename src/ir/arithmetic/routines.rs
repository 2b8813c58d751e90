//! The routines of libgcc and of C's maths library that compiled code calls, as functions on bit patterns.
//!
//! A `long` has 64 bits, and a `long double` is an `fp128`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{float, intrinsics};
use crate::ir::{BinaryOp, CastOp, Flags, Intrinsic, intrinsic};
use crate::support::wide::Wide;

/// Widths, with libgcc's names for them.
const INTEGERS: [(u32, &str); 3] = [(32, "si"), (64, "di"), (128, "ti")];
const FLOATS: [(u32, &str); 4] = [(16, "hf"), (32, "sf"), (64, "df"), (128, "tf")];

/// Each with its result for unordered operands, and whether it holds for less, equal, greater and unordered ones.
const COMPARISONS: [(&str, i8, [i8; 4]); 6] = [
    ("eq", 1, [0, 1, 0, 0]),
    ("ne", 1, [1, 0, 1, 1]),
    ("lt", 1, [1, 0, 0, 0]),
    ("le", 1, [1, 1, 0, 0]),
    ("gt", -1, [0, 0, 1, 0]),
    ("ge", -1, [0, 1, 1, 0]),
];

/// The type of a parameter or a result.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) bits: u32,
    pub(crate) is_float: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Routine {
    /// Only the first `count` are its own.
    params: [Number; 3],
    count: usize,
    pub(crate) result: Number,
    operation: Operation,
}

#[derive(Clone, Copy)]
enum Operation {
    Binary(BinaryOp),
    Cast(CastOp),
    Intrinsic(Intrinsic),
    Count(fn(&Wide) -> u32),
    /// For less, equal, greater and unordered: the results, and whether the comparison holds.
    Compare([i8; 4], [i8; 4]),
}

static ALL: LazyLock<FxHashMap<String, Routine>> = LazyLock::new(all);

impl Routine {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALL.get(name)
    }

    pub(crate) fn params(&self) -> &[Number] {
        &self.params[..self.count]
    }

    /// The same routine, except that a comparison gives 0 or 1.
    pub(crate) fn boolean(self) -> Self {
        let Operation::Compare(_, holds) = self.operation else { return self };
        Self { operation: Operation::Compare(holds, holds), ..self }
    }

    /// The division that goes with a remainder.
    pub(crate) fn quotient(self) -> Self {
        let is_signed = matches!(self.operation, Operation::Binary(BinaryOp::SRem));
        Self { operation: Operation::Binary(if is_signed { BinaryOp::SDiv } else { BinaryOp::UDiv }), ..self }
    }

    /// The results of `modf` or `frexp`.
    pub(crate) fn two_results(intrinsic: Intrinsic, argument: &Wide) -> [Wide; 2] {
        intrinsics::two_results(intrinsic, argument, if intrinsic == Intrinsic::Frexp { 32 } else { argument.bits() })
    }

    /// A shift or a conversion that is out of range gives zero, since code may compute one and then discard it.
    pub(crate) fn call(&self, arguments: &[Wide]) -> Result<Wide, &'static str> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let bits = self.result.bits;
        let result = match (self.operation, arguments) {
            (Operation::Binary(op), [a, b]) => super::binary(op, Flags::empty(), a, &b.zext(bits)),
            (Operation::Cast(op), [a]) => super::cast(op, Flags::empty(), a, bits),
            (Operation::Intrinsic(intrinsic), [a]) => intrinsics::unary(intrinsic, a, bits),
            (Operation::Intrinsic(intrinsic), [a, b]) => intrinsics::binary(intrinsic, a, b, bits),
            (Operation::Intrinsic(intrinsic), [a, b, c]) => Some(intrinsics::ternary(intrinsic, a, b, c)),
            (Operation::Count(count), [a]) => Some(Wide::new(bits, count(a))),
            (Operation::Compare(results, _), [a, b]) => {
                let outcome = float::compare(a, b).map_or(3, |order| order as i8 + 1);
                Some(Wide::from_signed(bits, results[outcome as usize]))
            }
            _ => unreachable!("a routine gets an argument for each parameter"),
        };
        match (result, self.operation) {
            (None, Operation::Binary(UDiv | SDiv | URem | SRem)) => Err(super::BAD_DIVISION),
            (result, _) => Ok(result.unwrap_or_else(|| Wide::zero(bits))),
        }
    }
}

fn all() -> FxHashMap<String, Routine> {
    use {BinaryOp::*, CastOp::*, Operation::*};
    let [integer, float] = [false, true].map(|is_float| move |bits| Number { bits, is_float });
    let integers = INTEGERS.map(|(bits, mode)| (integer(bits), mode));
    let (floats, int) = (FLOATS.map(|(bits, mode)| (float(bits), mode)), integer(32));
    let mut all = FxHashMap::default();
    let mut add = |name: String, own: &[Number], result, operation| {
        let params = std::array::from_fn(|at| *own.get(at).unwrap_or(&int));
        all.insert(name, Routine { params, count: own.len(), result, operation });
    };
    for (ty, mode) in integers {
        for (name, op) in [("mul", Mul), ("udiv", UDiv), ("div", SDiv), ("umod", URem), ("mod", SRem)] {
            add(format!("__{name}{mode}3"), &[ty, ty], ty, Binary(op));
        }
        for (name, op) in [("ashl", Shl), ("lshr", LShr), ("ashr", AShr)] {
            add(format!("__{name}{mode}3"), &[ty, int], ty, Binary(op));
        }
        add(format!("__clz{mode}2"), &[ty], int, Count(Wide::leading_zeros));
        add(format!("__ctz{mode}2"), &[ty], int, Count(Wide::trailing_zeros));
        add(format!("__popcount{mode}2"), &[ty], int, Count(Wide::count_ones));
    }
    for (ty, mode) in floats {
        for (name, op) in [("add", FAdd), ("sub", FSub), ("mul", FMul), ("div", FDiv)] {
            add(format!("__{name}{mode}3"), &[ty, ty], ty, Binary(op));
        }
        for (name, unordered, holds) in COMPARISONS {
            add(format!("__{name}{mode}2"), &[ty, ty], int, Compare([-1, 0, 1, unordered], holds));
        }
        add(format!("__unord{mode}2"), &[ty, ty], int, Compare([0, 0, 0, 1], [0, 0, 0, 1]));
        add(format!("__powi{mode}2"), &[ty, int], ty, Intrinsic(intrinsic::Intrinsic::Powi));
        for (wider, wider_mode) in floats.into_iter().filter(|other| other.0.bits > ty.bits) {
            add(format!("__extend{mode}{wider_mode}2"), &[ty], wider, Cast(FpExt));
            add(format!("__trunc{wider_mode}{mode}2"), &[wider], ty, Cast(FpTrunc));
        }
        for (whole, whole_mode) in integers {
            add(format!("__fix{mode}{whole_mode}"), &[ty], whole, Cast(FpToSi));
            add(format!("__fixuns{mode}{whole_mode}"), &[ty], whole, Cast(FpToUi));
            add(format!("__float{whole_mode}{mode}"), &[whole], ty, Cast(SiToFp));
            add(format!("__floatun{whole_mode}{mode}"), &[whole], ty, Cast(UiToFp));
        }
    }
    for (ty, suffix) in [(float(32), "f"), (float(64), ""), (float(128), "l")] {
        add(format!("fmod{suffix}"), &[ty, ty], ty, Binary(FRem));
        for (name, intrinsic, result, params) in intrinsic::c_functions() {
            let number = |letter, otherwise| if letter == b'F' { ty } else { otherwise };
            let params: Vec<_> = params.iter().map(|&letter| number(letter, int)).collect();
            if intrinsics::is_computed(intrinsic, ty.bits) {
                add(format!("{name}{suffix}"), &params, number(result, integer(64)), Intrinsic(intrinsic));
            }
        }
    }
    all
}
