//! What ARMv6-M has instructions for, and what it asks of the combiner.

use super::isa::{ATOMICS_32, LATER_CORE};
use super::{Thumb1, constants};
use crate::dag::{Dag, NodeId, Op, OpSet, Type};
use crate::hooks::{Absorbed, Combining, Legality};
use crate::mc::Features;
use crate::rules::{Question, RuleFile, rule_files};
use crate::support::bits::low_mask;

pub(super) fn legality(features: Features) -> Legality {
    use Op::*;
    Legality {
        word: Type::I32,
        types: vec![(Type::I32, OpSet::of(&[Mul, Rotr, Bswap, AddParts, SubParts, SetCcParts]))],
        allows_misaligned: false,
        widest_atomic: if features.meets(ATOMICS_32 | LATER_CORE) { 32 } else { 0 },
        prefers_sign_extension: false,
    }
}

impl Combining for Thumb1 {
    fn legality(&self) -> &Legality {
        &self.legality
    }

    fn rule_files(&self) -> &'static [RuleFile] {
        rule_files!["targets/thumb1/patterns", "targets/thumb1/memory", "targets/thumb1/conditions"]
    }

    fn is_cheap_immediate(&self, op: Op, _width: u32, value: i64) -> bool {
        match op {
            Op::Add | Op::Sub => (-255..=255).contains(&value),
            _ => (0..=255).contains(&value),
        }
    }

    fn absorbs(&self, op: Op, work: Absorbed) -> bool {
        (op, work) == (Op::And, Absorbed::Complement)
    }

    fn has_conditional_move(&self) -> bool {
        false
    }

    fn choose_constant(&self, op: Op, _width: u32, value: u64, demanded: u64) -> Option<u64> {
        let (value, demanded) = (value as u32, demanded as u32);
        let (set, clear) = (value & demanded, !value & demanded);
        let (low, high) = (low_mask(32 - set.leading_zeros()) as u32, u32::MAX.unbounded_shl(set.trailing_zeros()));
        let candidates = [value, 0xff, 0xffff, set, !clear, low, high];
        let agreeing = candidates.into_iter().filter(|candidate| candidate & demanded == set);
        agreeing.min_by_key(|&candidate| logic_bytes(op, candidate)).filter(|&it| it != value).map(u64::from)
    }

    fn questions(&self) -> &'static [(&'static str, usize)] {
        &[("constant_bytes", 1), ("is_only_an_address", 0)]
    }

    fn answer(&self, question: &Question) -> i64 {
        match question.name {
            "constant_bytes" => constants::bytes(question.arguments[0] as u32).into(),
            _ => is_only_an_address(question.dag, question.node).into(),
        }
    }
}

/// Whether every user of a sum can add its terms for itself.
fn is_only_an_address(dag: &Dag, sum: NodeId) -> bool {
    let folds = |user: NodeId| dag[user].op == Op::Load || dag[user].op == Op::Store && dag.operand(user, 0) != sum;
    dag.users(sum).take(4).all(folds)
}

/// The size of an `and`, `or` or `xor` with `value`, as the patterns select it.
fn logic_bytes(op: Op, value: u32) -> u32 {
    let is_mask = |bits: u32| bits & bits.wrapping_add(1) == 0;
    match (op, value) {
        (Op::And, 0xff | 0xffff) | (Op::Xor, u32::MAX) => 2,
        (Op::And, _) if is_mask(value) || is_mask(!value) => 4,
        (Op::And, _) => 2 + constants::bytes(value).min(constants::bytes(!value)),
        _ => 2 + constants::bytes(value),
    }
}
