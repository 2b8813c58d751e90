//! Combines that deal with constants, whatever the operation.

use smallvec::SmallVec;

use crate::dag::evaluate::Operation;
use crate::dag::{Dag, Detail, NodeId, Op, OpSet};
use crate::hooks::Context;

pub(super) const TURNABLE: OpSet = OpSet::COMMUTATIVE.with(Op::SetCc);

/// Replaces an operation whose operands are constants, or whose every bit is known.
pub(super) fn fold_constants(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let (op, ty) = (dag[node].op, dag[node].ty);
    if op.is_chained() {
        return None;
    }
    let value = dag[node].known.value().or_else(|| {
        let is_constant = |operand| dag[operand].op == Op::Constant && !dag[operand].ty.is_wide();
        if !dag.operands(node).rev().all(is_constant) || !op.is_arithmetic() || ty.is_wide() {
            return None;
        }
        let operands: SmallVec<[_; 3]> = dag.operands(node).filter_map(|operand| dag.unsigned_value(operand)).collect();
        // Poison may be any value.
        Some(Operation::of(dag, node).evaluate(&operands).unwrap_or(0))
    })?;
    Some(dag.constant(ty, value as i64))
}

pub(super) fn constant_to_the_right(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let [left, right] = dag.inputs(node);
    (dag[left].op == Op::Constant && dag[right].op != Op::Constant).then(|| match dag[node].op {
        Op::SetCc => dag.compare(dag[node].ty, right, dag[node].cond().swapped(), left),
        op => dag.binary(op, right, left),
    })
}

pub(super) fn constant_branch(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let Detail::Blocks(taken, otherwise) = dag[node].detail else { return None };
    let to = if dag.signed_value(dag.operand(node, 0))? != 0 { taken } else { otherwise };
    Some(dag.effect(Op::Br, &[], Detail::Blocks(to, to)))
}
