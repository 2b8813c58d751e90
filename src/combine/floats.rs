//! Combines on floats, whether or not the target has instructions for them. A float constant is a bitcast of its bits.

use smallvec::SmallVec;

use crate::dag::evaluate::Operation;
use crate::dag::{Cond, Dag, NodeId, Op, OpSet, outcome};
use crate::hooks::Context;
use crate::rules::meaning::compute_float;
use crate::support::bits::low_mask;

/// `frint` and `fnearbyint` are not among them, since they are there to follow the rounding mode.
pub(super) const FOLDABLE: OpSet = {
    use Op::*;
    OpSet::of(&[
        FAdd, FSub, FMul, FDiv, Fma, FNeg, FAbs, FCopySign, FSqrt, FFloor, FCeil, FTrunc, FRound, FRoundEven, FMinNum,
        FMaxNum, FpExtend, FpRound, FpToSint, FpToUint, SintToFp, UintToFp, FClass, FSetCc,
    ])
};

pub(super) const WITH_IDENTITY: OpSet = OpSet::of(&[Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FNeg, Op::Bitcast]);

/// The bits of a constant of either kind, if it has no more than 64.
fn constant_bits(dag: &Dag, node: NodeId) -> Option<u64> {
    let bits = if dag[node].op == Op::Bitcast { dag.operand(node, 0) } else { node };
    dag.unsigned_value(bits).filter(|_| dag[node].ty.bits() <= 64)
}

/// Replaces an operation on constants, unless it gives a NaN: which one that is, is left to the machine.
pub(super) fn fold_float_constants(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let ty = Some(dag[node].ty).filter(|ty| ty.bits() <= 64)?;
    let operands: SmallVec<[_; 3]> = dag.operands(node).map(|it| constant_bits(dag, it)).collect::<Option<_>>()?;
    let bits = compute_float(Operation::of(dag, node), std::array::from_fn(|at| operands[at % operands.len()]));
    if ty.is_float() && bits & low_mask(ty.bits() - 1) > ty.infinity_bits() {
        return None;
    }
    let constant = dag.constant(ty.as_int(), bits as i64);
    Some(dag.bitcast(ty, constant))
}

/// Drops an operation that gives its operand back. LLVM lets it do so for a signalling NaN too.
pub(super) fn float_identity(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let (op, ty, first) = (dag[node].op, dag[node].ty, dag.operand(node, 0));
    let neutral = match op {
        Op::FNeg | Op::Bitcast => return (dag[first].op == op).then(|| dag.operand(first, 0)),
        _ if ty.bits() > 64 => return None,
        // The sum of -0 and +0 is +0.
        Op::FAdd => 1 << (ty.bits() - 1),
        Op::FSub => 0,
        _ => ty.power_of_two_bits(0),
    };
    let (second, is_neutral) = (dag.operand(node, 1), |operand| constant_bits(dag, operand) == Some(neutral));
    is_neutral(second).then_some(first).or((op.commutes() && is_neutral(first)).then_some(second))
}

/// `-0.0 - x` is how a negation used to be written, and `x * -1.0` is one too.
pub(super) fn find_negation(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let (ty, [left, right]) = (dag[node].ty, dag.inputs(node));
    let is_difference = dag[node].op == Op::FSub;
    let (constant, value) = if is_difference { (left, right) } else { (right, left) };
    let bits = constant_bits(dag, constant)?;
    let magnitude = if is_difference { 0 } else { ty.power_of_two_bits(0) };
    (bits == 1 << (ty.bits() - 1) | magnitude).then(|| dag.unary(Op::FNeg, value))
}

/// Moves a negation out of a product, and into the sum or the difference that takes it. Rounding to the nearest treats
/// both signs alike.
pub(super) fn absorb_negation(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let (op, [left, right]) = (dag[node].op, dag.inputs(node));
    let adds = |user: NodeId| matches!(dag[user].op, Op::FAdd | Op::FSub | Op::Fma);
    let is_term = || dag.users(node).all(|user| adds(user) || dag.is_unused(user));
    let is_negation = |it: NodeId| dag[it].op == Op::FNeg && (op != Op::FMul || dag.has_one_use(it) && is_term());
    let (kept, negation) = match op {
        _ if is_negation(right) => (left, right),
        Op::FAdd | Op::FMul if is_negation(left) => (right, left),
        _ => return None,
    };
    let value = dag.operand(negation, 0);
    Some(match op {
        Op::FAdd => dag.binary(Op::FSub, kept, value),
        Op::FSub => dag.binary(Op::FAdd, kept, value),
        _ => {
            let product = dag.binary(Op::FMul, kept, value);
            dag.unary(Op::FNeg, product)
        }
    })
}

/// Spares a call where a soft float is tested for being equal to a number, or for being a NaN.
pub(super) fn compare_float_bits(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let ([value, other], outcomes, answer) = (dag.inputs(node), dag[node].int() as u8, dag[node].ty);
    let (ty, legality) = (dag[value].ty, context.legality);
    let constant = constant_bits(dag, other).filter(|_| !legality.is_legal(ty))?;
    let (magnitude, infinity) = (low_mask(ty.bits() - 1), ty.infinity_bits());
    let is_inverse = outcomes & outcome::LESS != 0;
    let (mask, cond, against) = match if is_inverse { outcomes ^ outcome::ANY } else { outcomes } {
        _ if constant & magnitude > infinity => return None,
        outcome::EQUAL if constant & magnitude == 0 => (magnitude, Cond::Eq, 0),
        outcome::EQUAL => (u64::MAX, Cond::Eq, constant),
        outcome::UNORDERED if ty.bits() <= legality.word.bits() => (magnitude, Cond::Ugt, infinity),
        _ => return None,
    };
    let bits = dag.bits_of(value);
    let tested = dag.with_constant(Op::And, bits, mask as i64);
    Some(dag.compare_with(answer, tested, if is_inverse { cond.inverse() } else { cond }, against as i64))
}

/// Spares an instruction the constant 2.
pub(super) fn double_by_adding(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let (ty, [value, factor]) = (dag[node].ty, dag.inputs(node));
    let is_two = constant_bits(dag, factor).is_some_and(|bits| bits == ty.power_of_two_bits(1));
    (is_two && context.legality.supports(Op::FAdd, ty)).then(|| dag.binary(Op::FAdd, value, value))
}

/// A value that is only on its way to or from memory need not change from one kind of register to the other.
pub(super) fn access_without_cast(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let (is_store, input) = (dag[node].op == Op::Store, dag.operand(node, 0));
    let (access, ty) = match dag[input].op {
        // Within a word, a pattern can do the same.
        Op::Bitcast if is_store && dag[input].ty.bits() > context.legality.word.bits() => {
            (node, dag[dag.operand(input, 0)].ty)
        }
        Op::Load if !is_store => (input, dag[node].ty),
        _ => return None,
    };
    let (memory, legality) = (dag[access].memory(), context.legality);
    // Only an integer can be accessed in pieces.
    let is_whole = memory.is_aligned() || legality.allows_misaligned;
    let suits = memory.bits() == ty.bits() && ty.bits() <= 64 && (!ty.is_float() || is_whole && legality.is_legal(ty));
    if !suits || !memory.is_plain() || !dag.has_one_use(input) {
        return None;
    }
    let address = dag.operand(access, usize::from(is_store));
    dag.position_at(access);
    Some(if is_store { dag.store(dag.operand(input, 0), address, memory) } else { dag.load(ty, address, memory) })
}
