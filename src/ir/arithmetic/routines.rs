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

pub(crate) struct Routine {
    /// The width of each parameter.
    pub(crate) params: Vec<u32>,
    result: u32,
    operation: Operation,
}

#[derive(Clone, Copy)]
enum Operation {
    Binary(BinaryOp),
    Cast(CastOp),
    Intrinsic(Intrinsic),
    /// The results for less, equal, greater and unordered.
    Compare([i8; 4]),
}

impl Routine {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        static ALL: LazyLock<FxHashMap<String, Routine>> = LazyLock::new(all);
        ALL.get(name)
    }

    /// The results of `modf` or `frexp`, if `name` is a form of one. `argument` is told the float's width.
    pub(crate) fn with_second_result(name: &str, argument: impl FnOnce(u32) -> Wide) -> Option<[Wide; 2]> {
        let stems = [("modf", Intrinsic::Modf), ("frexp", Intrinsic::Frexp)];
        let (suffix, intrinsic) = stems.into_iter().find_map(|(stem, it)| Some((name.strip_prefix(stem)?, it)))?;
        let (_, bits) = [("f", 32), ("", 64), ("l", 128)].into_iter().find(|form| form.0 == suffix)?;
        Some(intrinsics::two_results(intrinsic, &argument(bits), if intrinsic == Intrinsic::Frexp { 32 } else { bits }))
    }

    /// A shift or a conversion that is out of range gives zero, since code may compute one and then discard it.
    pub(crate) fn call(&self, arguments: &[Wide]) -> Result<Wide, &'static str> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let bits = self.result;
        let result = match (self.operation, arguments) {
            (Operation::Binary(op), [a, b]) => super::binary(op, Flags::empty(), a, &b.zext(bits)),
            (Operation::Cast(op), [a]) => super::cast(op, Flags::empty(), a, bits),
            (Operation::Intrinsic(intrinsic), [a]) => intrinsics::unary(intrinsic, a, bits),
            (Operation::Intrinsic(intrinsic), [a, b]) => intrinsics::binary(intrinsic, a, b, bits),
            (Operation::Intrinsic(intrinsic), [a, b, c]) => Some(intrinsics::ternary(intrinsic, a, b, c)),
            (Operation::Compare(results), [a, b]) => {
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
    let mut all = FxHashMap::default();
    let mut add = |name: String, params: &[u32], result, operation| {
        all.insert(name, Routine { params: params.into(), result, operation });
    };
    for (bits, mode) in INTEGERS {
        for (name, op) in [("mul", Mul), ("udiv", UDiv), ("div", SDiv), ("umod", URem), ("mod", SRem)] {
            add(format!("__{name}{mode}3"), &[bits, bits], bits, Binary(op));
        }
        for (name, op) in [("ashl", Shl), ("lshr", LShr), ("ashr", AShr)] {
            add(format!("__{name}{mode}3"), &[bits, 32], bits, Binary(op));
        }
    }
    for (bits, mode) in FLOATS {
        for (name, op) in [("add", FAdd), ("sub", FSub), ("mul", FMul), ("div", FDiv)] {
            add(format!("__{name}{mode}3"), &[bits, bits], bits, Binary(op));
        }
        for (name, unordered) in [("eq", 1), ("ne", 1), ("lt", 1), ("le", 1), ("gt", -1), ("ge", -1)] {
            add(format!("__{name}{mode}2"), &[bits, bits], 32, Compare([-1, 0, 1, unordered]));
        }
        add(format!("__unord{mode}2"), &[bits, bits], 32, Compare([0, 0, 0, 1]));
        add(format!("__powi{mode}2"), &[bits, 32], bits, Intrinsic(intrinsic::Intrinsic::Powi));
        for (wider, wider_mode) in FLOATS.into_iter().filter(|other| other.0 > bits) {
            add(format!("__extend{mode}{wider_mode}2"), &[bits], wider, Cast(FpExt));
            add(format!("__trunc{wider_mode}{mode}2"), &[wider], bits, Cast(FpTrunc));
        }
        for (integer, integer_mode) in INTEGERS {
            add(format!("__fix{mode}{integer_mode}"), &[bits], integer, Cast(FpToSi));
            add(format!("__fixuns{mode}{integer_mode}"), &[bits], integer, Cast(FpToUi));
            add(format!("__float{integer_mode}{mode}"), &[integer], bits, Cast(SiToFp));
            add(format!("__floatun{integer_mode}{mode}"), &[integer], bits, Cast(UiToFp));
        }
    }
    for (bits, suffix) in [(32, "f"), (64, ""), (128, "l")] {
        add(format!("fmod{suffix}"), &[bits, bits], bits, Binary(FRem));
        for (name, intrinsic, result, params) in intrinsic::c_functions() {
            let width = |letter, integer| if letter == b'F' { bits } else { integer };
            let params: Vec<_> = params.iter().map(|&letter| width(letter, 32)).collect();
            if intrinsics::is_computed(intrinsic, bits) {
                add(format!("{name}{suffix}"), &params, width(result, 64), Intrinsic(intrinsic));
            }
        }
    }
    all
}
