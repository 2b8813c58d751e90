//! Demanded bits: which bits of an operand can reach the bits that are wanted of a result.
//!
//! The answer uses constants but no other known bits. Were `and x, y` to drop a bit of `x` because `y` is zero
//! there, and the same bit of `y` because `x` is, both might change.

use super::evaluate::Operation;
use super::{Dag, NodeId, Op};
use crate::support::bits::low_mask;

/// Shows `visit` each operand of `node` that is no leaf, with those of its bits that the `demanded` ones depend on.
#[inline]
pub(crate) fn of_operands(dag: &Dag, node: NodeId, demanded: u64, mut visit: impl FnMut(NodeId, u64)) {
    let (op, ty) = (dag[node].op, dag[node].ty);
    for (position, operand) in dag.operands(node).enumerate().filter(|&(_, operand)| !dag[operand].op.is_leaf()) {
        let wanted = match op {
            Op::Store if position == 0 => low_mask(dag[node].memory().bits()),
            _ if ty.bits() > 64 => u64::MAX,
            Op::BuildPair => {
                let below: u32 = dag.operands(node).take(position).map(|piece| dag[piece].ty.bits()).sum();
                demanded >> below.min(63)
            }
            _ if op.is_arithmetic() => {
                let last = dag.operands(node).next_back().and_then(|last| dag.unsigned_value(last));
                through(Operation::of(dag, node), position, last, demanded)
            }
            _ => u64::MAX,
        };
        visit(operand, wanted & dag[operand].ty.mask());
    }
}

/// Those bits for one operand of a bare operation, whose last operand is `constant` if that is given.
#[inline]
pub(crate) fn through(operation: Operation, position: usize, constant: Option<u64>, demanded: u64) -> u64 {
    let Operation { op, width, input_width, attribute } = operation;
    let up_to_highest = low_mask(64 - demanded.leading_zeros());
    let amount = constant.filter(|&amount| amount < width.into());
    let undo = |op, operands: &[u64]| Operation { op, ..operation }.evaluate(operands).unwrap_or(u64::MAX);
    let with_sign = |from: u32| demanded & low_mask(from) | u64::from(demanded > low_mask(from)) << (from - 1);
    match (op, position, constant) {
        (Op::And, 0, Some(mask)) => demanded & mask,
        (Op::Or, 0, Some(mask)) => demanded & !mask,
        (Op::Mul, 0, Some(factor @ 1..)) => up_to_highest >> factor.trailing_zeros(),
        (Op::And | Op::Or | Op::Xor | Op::Truncate | Op::ZeroExtend | Op::AnyExtend, ..) => demanded,
        (Op::Select, 1.., _) => demanded,
        (Op::Add | Op::Sub | Op::Mul, ..) => up_to_highest,
        (Op::Shl, 0, _) => amount.map_or(up_to_highest, |amount| demanded >> amount),
        (Op::Srl | Op::Sra, 0, _) => match amount {
            Some(amount) if op == Op::Sra => demanded << amount | with_sign(width - amount as u32) << amount,
            Some(amount) => demanded << amount,
            None => !low_mask(demanded.trailing_zeros()),
        },
        (Op::Rotl, 0, Some(amount)) => undo(Op::Rotr, &[demanded, amount]),
        (Op::Rotr, 0, Some(amount)) => undo(Op::Rotl, &[demanded, amount]),
        (Op::Rotl | Op::Rotr, 1, _) | (Op::Fshl | Op::Fshr, 2, _) if width.is_power_of_two() => (width - 1).into(),
        (Op::Bswap | Op::Bitreverse, ..) => undo(op, &[demanded]),
        (Op::SignExtend, ..) => with_sign(input_width),
        (Op::SignExtendInReg, ..) => with_sign(attribute as u32),
        _ => u64::MAX,
    }
}
