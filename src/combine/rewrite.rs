//! Builds the result of a combine rule.

use smallvec::SmallVec;

use super::fuel;
use crate::dag::{Dag, Detail, Extension, Memory, NodeId, Op, Type};
use crate::hooks::Context;
use crate::rules::{Form, Match, Matcher, Phases, RuleId, RuleSet, Template, Transfer};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::trace::Trace;

/// What a combine makes of a node.
#[derive(Clone, Copy)]
pub(super) struct Rewrite<'a> {
    pub(super) name: &'a str,
    /// The rule and its pattern's text. `None` for a combine written in Rust.
    pub(super) rule: Option<(RuleId, Span)>,
    pub(super) is_in_order: bool,
    /// Where the node's IR instruction starts in the source.
    pub(super) origin: u32,
    pub(super) replacement: NodeId,
}

impl Rewrite<'_> {
    pub(super) fn native(name: &'static str, dag: &Dag, node: NodeId, replacement: NodeId) -> Self {
        Self { name, rule: None, is_in_order: false, origin: dag[node].origin, replacement }
    }

    /// An error at the rule's text, if it has any.
    pub(super) fn blame(&self, rules: &RuleSet, fault: &str) -> Problem {
        let problem = Problem::error(Span::at(self.origin), format!("`{}` {fault}", self.name));
        match self.rule {
            Some((rule, pattern)) => problem.caused_at(rules[rule].source.location(pattern)),
            None => problem,
        }
    }
}

/// Applies the first rule that fits `node`.
#[inline(always)]
pub(super) fn apply_rule<'a>(
    dag: &mut Dag,
    context: &Context<'a>,
    phase: Phases,
    node: NodeId,
    found: &mut Match,
    trace: &mut Trace,
) -> Result<Option<Rewrite<'a>>> {
    let rules = context.rules;
    let fitting = context.matcher().find(dag, node, phase, found, |rule, form, found| {
        trace.allows(&rules[rule].name) && stays_legal(&form.result, dag, context, phase, (form, found))
    });
    let Some((rule, number)) = fitting else { return Ok(None) };
    let (cited, form) = rules.form(rule, number);
    trace.fired(cited, form);
    apply(dag, context, rule, form, found)
}

fn apply<'a>(
    dag: &mut Dag,
    context: &Context<'a>,
    rule: RuleId,
    form: &Form,
    found: &Match,
) -> Result<Option<Rewrite<'a>>> {
    let (rules, node, mut is_nested) = (context.rules, found.node(0), false);
    let replacement = build(&form.result, dag, &context.matcher(), (form, found), &mut is_nested);
    let rewrite = Rewrite {
        name: &rules[rule].name,
        rule: Some((rule, form.steps[0].span)),
        is_in_order: form.is_in_order,
        origin: dag[node].origin,
        replacement,
    };
    if is_nested { Err(fuel::endless(&mut [rewrite], rules)) } else { Ok((replacement != node).then_some(rewrite)) }
}

/// Whether a result holds nothing that legalization has already removed.
fn stays_legal(template: &Template, dag: &Dag, context: &Context, phase: Phases, matched: (&Form, &Match)) -> bool {
    let (op, ty, operands, found) = match template {
        Template::Node { op, ty, operands, .. } => (op, ty, operands, matched.1),
        Template::Load { .. } => {
            let (old, ty, _, memory) = part_of_load(template, dag, &context.matcher(), matched);
            let is_reachable = memory.is_aligned() || context.legality.allows_misaligned;
            return phase == Phases::INITIAL && !ty.is_float() && (is_reachable || !dag[old].memory().is_aligned())
                || is_reachable && context.legality.is_legal(ty);
        }
        // A float is made of its bits.
        &Template::Constant(ty, _) if let ty @ Type::Float(_) = matched.1.ty(dag, ty) => {
            return phase == Phases::INITIAL || context.legality.is_legal(ty.as_int());
        }
        _ => return template.parts().iter().all(|part| stays_legal(part, dag, context, phase, matched)),
    };
    let ty = found.ty(dag, *ty);
    let is_integer = !ty.is_float() && op.is_arithmetic();
    // What makes an integer of a float is listed under the float's type.
    let listed_under = match (op.floats(), &operands[..]) {
        ([Some(false), Some(true)], &[Template::Matched(slot), ..]) => dag[found.node(slot)].ty,
        _ => ty,
    };
    // A pattern may match floats through a select, but no arithmetic works on them.
    (is_integer || !op.is_arithmetic() || matches!(op, Op::Select | Op::Freeze))
        && (phase == Phases::INITIAL && is_integer || context.legality.is_legal(ty))
        && (phase != Phases::LEGAL && is_integer || context.legality.supports(*op, listed_under))
        && operands.iter().all(|operand| stays_legal(operand, dag, context, phase, matched))
}

/// The load that a pattern has matched, and the type, the offset and the access of the one that `template` makes of it.
fn part_of_load(
    template: &Template,
    dag: &Dag,
    matcher: &Matcher,
    (form, found): (&Form, &Match),
) -> (NodeId, Type, u32, Memory) {
    let (Template::Load { ty, access, offset }, Some(slot)) = (template, form.load()) else {
        unreachable!("both sides load")
    };
    let (old, ty, offset) = (found.node(slot), found.ty(dag, *ty), offset.evaluate(matcher, dag, found) as u32);
    let (bits, is_signed) = match *access {
        Transfer::Extending(extension, bits) => (bits.into(), extension == Extension::Sign),
        _ => (ty.bits(), false),
    };
    (old, ty, offset, dag[old].memory().part(offset, bits / 8).extending(is_signed && bits < ty.bits()))
}

/// Sets `is_nested` if the result holds the very node that it is to replace.
fn build(
    template: &Template,
    dag: &mut Dag,
    matcher: &Matcher,
    matched: (&Form, &Match),
    is_nested: &mut bool,
) -> NodeId {
    let found = matched.1;
    match template {
        Template::Load { .. } => {
            let (old, ty, offset, memory) = part_of_load(template, dag, matcher, matched);
            dag.position_at(old);
            let address = dag.offset(dag.operand(old, 0), offset);
            let load = dag.load(ty, address, memory);
            dag.position_at(found.node(0));
            load
        }
        Template::Store(value) => {
            let (old, value) = (found.node(0), build(value, dag, matcher, matched, is_nested));
            dag.store(value, dag.operand(old, 1), dag[old].memory())
        }
        Template::Matched(slot) => found.node(*slot),
        Template::Constant(ty, value) => {
            let ty = found.ty(dag, *ty);
            let bits = dag.constant(ty.as_int(), value.evaluate(matcher, dag, found) as i64);
            dag.bitcast(ty, bits)
        }
        Template::Node { op, ty, operands, attribute } => {
            let ty = found.ty(dag, *ty);
            let detail =
                attribute.as_ref().map_or(Detail::None, |it| Detail::Int(it.evaluate(matcher, dag, found) as i64));
            let operands: SmallVec<[_; 3]> =
                operands.iter().map(|operand| build(operand, dag, matcher, matched, is_nested)).collect();
            *is_nested |= operands.contains(&found.node(0));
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
