//! Operation legalization: replaces what the target has no instruction for.

use super::{expand, library, memory};
use crate::dag::{Dag, Extension, NodeId, Op};
use crate::hooks::{Context, LibraryCall};
use crate::mir::Frame;
use crate::support::index::Idx;
use crate::trace::{Kind, Trace};

pub(crate) fn legalize_operations(dag: &mut Dag, context: &Context, frame: &mut Frame, trace: &mut Trace) {
    let (before, mut next) = (dag.len(), 0);
    // A replacement's nodes come last, so they get their turn.
    while next < dag.len() {
        let node = NodeId::new(next);
        next += 1;
        let op = dag[node].op;
        let is_legal = match op {
            Op::Load | Op::Store => memory::is_legal(dag[node].memory(), context.legality),
            _ => !op.is_arithmetic() || context.legality.supports(op, dag[node].ty),
        };
        if !is_legal && dag.is_live(node) {
            dag.position_at(node);
            let replacement = legalize(dag, context, frame, node);
            dag.replace(node, replacement);
            trace.rewrote(dag, Kind::Legalization, "expand_operation", [node, replacement]);
        }
    }
    if dag.len() > before {
        dag.remove_unused();
    }
}

#[inline(never)]
fn legalize(dag: &mut Dag, context: &Context, frame: &mut Frame, node: NodeId) -> NodeId {
    let (op, ty, legality) = (dag[node].op, dag[node].ty, context.legality);
    let extension = match op {
        Op::Load => return memory::split_load(dag, node),
        Op::Store => return memory::split_store(dag, node),
        Op::URem if legality.supports(Op::UDiv, ty) => return expand::expand(dag, context, node),
        Op::SRem if legality.supports(Op::SDiv, ty) => return expand::expand(dag, context, node),
        Op::Ctlz if let Some(name) = context.target.library().zero_counter => {
            let (value, width) = (dag.operand(node, 0), dag.constant(ty, ty.bits().into()));
            let count = LibraryCall { name, arguments: &[value], result: ty, is_pure: true }.make(dag, context, frame);
            return dag.select(value, count, width);
        }
        Op::Mul => match expand::multiply_by_shifts(dag, node) {
            Some(product) => return product,
            None => Extension::Any,
        },
        Op::UDiv | Op::URem => Extension::Zero,
        Op::SDiv | Op::SRem => Extension::Sign,
        _ => return expand::expand(dag, context, node),
    };
    let arguments = dag.inputs::<2>(node).map(|operand| dag.resize(extension, legality.word, operand));
    let result = match library::divide_once(dag, context, frame, node, arguments) {
        Some(library::SharedDivision { own, partner, for_partner }) => {
            let resized = dag.resize(Extension::Any, ty, for_partner);
            dag.replace(partner, resized);
            own
        }
        None => library::call(dag, context, frame, op, arguments),
    };
    dag.resize(Extension::Any, ty, result)
}
