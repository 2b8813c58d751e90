//! Combines that deal with constants, whatever the operation.

use smallvec::SmallVec;

use crate::dag::evaluate::Operation;
use crate::dag::{Dag, Detail, NodeId, Op, OpSet};
use crate::hooks::Context;

pub(super) const TURNABLE: OpSet = OpSet::COMMUTATIVE.with(Op::SetCc);

/// Replaces an operation whose operands are constants, or whose every bit is known.
pub(super) fn fold_constants(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let (op, ty) = (dag[node].op, dag[node].ty);
    let value = match dag[node].known.value() {
        Some(value) => value,
        None if op.is_arithmetic() && dag[dag.operand(node, 0)].op == Op::Constant => evaluate(dag, node)?,
        None => return None,
    };
    Some(dag.constant(ty, value as i64))
}

#[inline(never)]
fn evaluate(dag: &Dag, node: NodeId) -> Option<u64> {
    let value = |operand| dag.unsigned_value(operand).filter(|_| !dag[operand].ty.is_wide() && !dag[node].ty.is_wide());
    let operands: SmallVec<[_; 3]> = dag.operands(node).map(value).collect::<Option<_>>()?;
    // Poison may be any value.
    Some(Operation::of(dag, node).evaluate(&operands).unwrap_or(0))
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
