//! Builds the result of a combine rule.

use smallvec::SmallVec;

use crate::dag::{Dag, Detail, Extension, NodeId, Op};
use crate::hooks::Context;
use crate::rules::{Match, Matcher, Phases, Template};
use crate::trace::Trace;

/// The name of the first rule that fits `node`, and what it makes of it.
pub(super) fn apply_rule<'a>(
    dag: &mut Dag,
    context: &Context<'a>,
    phase: Phases,
    node: NodeId,
    trace: &Trace,
) -> Option<(&'a str, NodeId)> {
    let matcher = context.matcher();
    let (rule, form, found) = matcher.find(dag, node, phase, |rule, form, found| {
        trace.allows(&context.rules[rule].name) && stays_legal(&form.result, dag, context, phase, found)
    })?;
    let replacement = build(&form.result, dag, &matcher, &found);
    (replacement != node).then_some((&context.rules[rule].name, replacement))
}

/// Whether a result holds nothing that legalization has already removed.
fn stays_legal(template: &Template, dag: &Dag, context: &Context, phase: Phases, found: &Match) -> bool {
    let Template::Node { op, ty, operands, .. } = template else { return true };
    let ty = found.ty(dag, *ty);
    let is_integer = !ty.is_float() && op.is_arithmetic();
    (phase == Phases::INITIAL && is_integer || context.legality.is_legal(ty))
        && (phase != Phases::LEGAL && is_integer || context.legality.supports(*op, ty))
        && operands.iter().all(|operand| stays_legal(operand, dag, context, phase, found))
}

fn build(template: &Template, dag: &mut Dag, matcher: &Matcher, found: &Match) -> NodeId {
    match template {
        Template::Matched(slot) => found.node(*slot),
        Template::Constant(ty, value) => dag.constant(found.ty(dag, *ty), value.evaluate(matcher, dag, found) as i64),
        Template::Node { op, ty, operands, attribute } => {
            let ty = found.ty(dag, *ty);
            let detail =
                attribute.as_ref().map_or(Detail::None, |it| Detail::Int(it.evaluate(matcher, dag, found) as i64));
            let operands: SmallVec<[_; 3]> =
                operands.iter().map(|operand| build(operand, dag, matcher, found)).collect();
            match op {
                Op::ZeroExtend => dag.resize(Extension::Zero, ty, operands[0]),
                Op::SignExtend => dag.resize(Extension::Sign, ty, operands[0]),
                Op::AnyExtend | Op::Truncate => dag.resize(Extension::Any, ty, operands[0]),
                _ => dag.node(*op, ty, &operands, detail),
            }
        }
        _ => unreachable!("a combine makes no instructions"),
    }
}
