//! What RISC-V has instructions for, and what it asks of the combiner.

use super::RiscV;
use super::isa::feature::{D, F, FORCED_ATOMICS, I, M, RV64, ZALRSC, ZBB, ZBB_OR_ZBKB, ZBKB, ZBS, ZCB, ZICOND, ZMMUL};
use crate::dag::{Dag, Detail, NodeId, Op, OpSet, Type};
use crate::hooks::{Absorbed, Combining, Legality};
use crate::mc::Features;
use crate::rules::{Question, RuleFile, rule_files};
use crate::support::bits::{fits_signed, low_mask, sign_extend};

pub(super) fn legality(features: Features) -> Legality {
    use Op::*;
    let common = OpSet::of(&[Mul]).when(features.contains(ZMMUL))
        | OpSet::of(&[UDiv, SDiv, URem, SRem]).when(features.contains(M))
        | OpSet::of(&[SMin, SMax, UMin, UMax, Ctlz, Cttz, Ctpop]).when(features.contains(ZBB))
        | OpSet::of(&[Rotl, Rotr, Bswap]).when(features.contains(ZBB_OR_ZBKB))
        | OpSet::of(&[Bitreverse]).when(features.contains(ZBKB));
    let whole = common | OpSet::of(&[MulHighUnsigned, MulHighSigned]).when(features.contains(ZMMUL));
    let float = OpSet::of(&[FAdd, FSub, FMul, FDiv, Fma, FSqrt, FNeg, FAbs, FCopySign, FMinNum, FMaxNum, FSetCc])
        | OpSet::of(&[FpExtend, FpRound, FpToSint, FpToUint, SintToFp, UintToFp, FClass]);
    let is_64 = features.contains(RV64);
    let word = if is_64 { Type::I64 } else { Type::I32 };
    let types = [(RV64, Type::I32, common), (I, word, whole), (D, Type::Float(64), float), (F, Type::Float(32), float)];
    Legality {
        word,
        types: types.into_iter().filter(|it| features.contains(it.0)).map(|(_, ty, ops)| (ty, ops)).collect(),
        allows_misaligned: false,
        widest_atomic: if features.contains(ZALRSC) || features.contains(FORCED_ATOMICS) { word.bits() } else { 0 },
        prefers_sign_extension: is_64,
    }
}

impl Combining for RiscV {
    fn legality(&self) -> &Legality {
        &self.legality
    }

    fn rule_files(&self) -> &'static [RuleFile] {
        rule_files![
            "targets/riscv/patterns",
            "targets/riscv/memory",
            "targets/riscv/bitmanip",
            "targets/riscv/conditional",
            "targets/riscv/float"
        ]
    }

    /// As a rotate, `~(1 << n)` would hide a `bclr` from the `and` that uses it.
    fn should_form_rotate(&self, dag: &Dag, node: NodeId) -> bool {
        let is_mask = dag.operation_with_constant(Op::Xor, node).is_some();
        !(self.features.contains(ZBS) && is_mask && dag.users(node).any(|user| dag[user].op == Op::And))
    }

    fn absorbs(&self, _op: Op, work: Absorbed) -> bool {
        match work {
            Absorbed::Complement => self.features.contains(ZBB_OR_ZBKB),
            Absorbed::Bit => self.features.contains(ZBS),
            Absorbed::AmountMask => true,
            Absorbed::Comparison => false,
        }
    }

    fn has_conditional_move(&self) -> bool {
        self.features.contains(ZICOND)
    }

    fn conversions_round(&self) -> bool {
        true
    }

    fn questions(&self) -> &'static [(&'static str, usize)] {
        &[("is_absolute", 0), ("is_condition", 0), ("is_only_passed", 0)]
    }

    fn answer(&self, &Question { name, dag, node, .. }: &Question) -> i64 {
        let tests = |user: NodeId| matches!(dag[user].op, Op::BrCond | Op::Select) && dag.operand(user, 0) == node;
        i64::from(match name {
            "is_absolute" => !self.is_relative,
            "is_condition" => dag.users(node).any(tests),
            "is_only_passed" => dag.users(node).all(|user| matches!(dag[user].detail, Detail::Call(_))),
            _ => unreachable!("`{name}` is not among the questions"),
        })
    }

    fn is_cheap_immediate(&self, _op: Op, _width: u32, value: i64) -> bool {
        fits_signed(value, 12)
    }

    /// From the best down: what a compressed instruction holds, an immediate, a mask that two shifts make, and a `lui`.
    fn choose_constant(&self, op: Op, width: u32, value: u64, demanded: u64) -> Option<u64> {
        let (set, clear) = (value & demanded, !value & demanded);
        let agrees = |candidate: &u64| candidate & set == set && candidate & clear == 0;
        let filled_from = |bit: u32| (set | !low_mask(bit)) & low_mask(width);
        let within = |bits: u32| {
            let fits = move |it: &u64| fits_signed(sign_extend(*it, width), bits);
            [value, set, filled_from(bits - 1)].into_iter().filter(fits).find(agrees)
        };
        let is_and = op == Op::And;
        let mask = || Some(low_mask(64 - set.leading_zeros())).filter(|_| is_and).filter(agrees);
        let upper = || within(32).map(|it| it & !0xfff).filter(agrees);
        let zero_extension = || Some(0xff).filter(|_| is_and && self.features.contains(ZCB)).filter(agrees);
        let chosen = within(6)
            .filter(|_| is_and)
            .or_else(zero_extension)
            .or_else(|| within(12))
            .or_else(upper)
            .or_else(mask)
            .or_else(|| within(32));
        chosen.filter(|&chosen| chosen != value)
    }
}
