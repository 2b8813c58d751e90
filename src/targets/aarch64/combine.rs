//! What AArch64 has instructions for, and what it asks of the combiner.

use super::isa::feature::{FLOAT, NEON, STRICT_ALIGN};
use super::isa::{bitmask, split};
use super::{AArch64, constants};
use crate::dag::{Op, OpSet, Type};
use crate::hooks::{Absorbed, Combining, Legality};
use crate::mc::Features;
use crate::rules::{Question, RuleFile, rule_files};
use crate::support::bits::low_mask;

pub(super) fn legality(features: Features) -> Legality {
    use Op::*;
    let integer = OpSet::of(&[Mul, UDiv, SDiv, Rotr, Abs, Ctlz, Bswap, Bitreverse])
        | OpSet::of(&[Ctpop]).when(features.contains(NEON));
    let wide = OpSet::of(&[MulHighUnsigned, MulHighSigned, AddParts, SubParts, SetCcParts, UbsanTrap]);
    let mut types = vec![(Type::I32, integer), (Type::I64, integer | wide)];
    if features.contains(FLOAT) {
        let resizing = OpSet::of(&[FpExtend, FpRound]);
        let float = resizing
            | OpSet::of(&[FAdd, FSub, FMul, FDiv, Fma, FNeg, FAbs, FSqrt, FMinNum, FMaxNum, FSetCc])
            | OpSet::of(&[FFloor, FCeil, FTrunc, FRound, FRoundEven, FRint, FNearbyInt])
            | OpSet::of(&[FpToSint, FpToUint, SintToFp, UintToFp]);
        types.extend(
            [(64, float), (32, float), (16, resizing), (128, OpSet::EMPTY)].map(|(bits, ops)| (Type::Float(bits), ops)),
        );
    }
    Legality {
        word: Type::I64,
        types,
        allows_misaligned: !features.contains(STRICT_ALIGN),
        widest_atomic: 128,
        prefers_sign_extension: false,
    }
}

impl Combining for AArch64 {
    fn legality(&self) -> &Legality {
        &self.legality
    }

    fn rule_files(&self) -> &'static [RuleFile] {
        rule_files![
            "targets/aarch64/integer",
            "targets/aarch64/fields",
            "targets/aarch64/conditions",
            "targets/aarch64/arithmetic",
            "targets/aarch64/memory",
            "targets/aarch64/float"
        ]
    }

    /// How many instructions it takes to build a constant.
    fn questions(&self) -> &'static [(&'static str, usize)] {
        &[("constant_length", 1)]
    }

    fn answer(&self, question: &Question) -> i64 {
        constants::length(question.arguments[0]).into()
    }

    fn is_cheap_immediate(&self, op: Op, width: u32, value: i64) -> bool {
        match op {
            Op::And | Op::Or | Op::Xor => bitmask::encode(value as u64, if width > 32 { 64 } else { 32 }).is_some(),
            Op::Load | Op::Store => (-256..4096).contains(&value),
            _ => split(value.wrapping_abs()).is_some(),
        }
    }

    fn absorbs(&self, _op: Op, work: Absorbed) -> bool {
        work != Absorbed::Bit
    }

    fn scales_operands(&self) -> bool {
        true
    }

    /// Fills the bits that nobody wants so that the constant becomes an immediate. A `not` stays, for `bic` and its kin.
    fn choose_constant(&self, op: Op, width: u32, value: u64, demanded: u64) -> Option<u64> {
        let is_not = op == Op::Xor && value & low_mask(width) == low_mask(width);
        if is_not || bitmask::encode(value, width).is_some() { None } else { bitmask::fill(value, demanded, width) }
    }
}
