//! One instance of a rule as a question for the solver, and that question for a combine: can its result fail to refine
//! its pattern?

use super::encoder::Encoder;
use super::instance::{Instance, resolve_conversion};
use super::operations::Value;
use super::script::Term;
use crate::dag::Op;
use crate::rules::{RuleSet, Template, Transfer};

pub(super) struct Query {
    /// Defines every term, and assumes the premises and that the pattern has no undefined behaviour.
    pub(super) script: String,
    pub(super) is_wrong: Term,
    /// Each way to be wrong, the first that holds being the one to report.
    pub(super) faults: Vec<Fault>,
    /// Indexed by slot.
    pub(super) nodes: Vec<Value>,
    pub(super) attributes: Vec<Term>,
    /// Further inputs that a counterexample shows, by name.
    pub(super) inputs: Vec<(String, Value)>,
}

pub(super) struct Fault {
    pub(super) holds: Term,
    /// Each `{}` in it stands for one of `shown`.
    pub(super) message: String,
    pub(super) shown: Vec<Value>,
}

impl Query {
    pub(super) fn new(encoder: Encoder, faults: Vec<Fault>, mut inputs: Vec<(String, Value)>) -> Self {
        let Encoder { mut script, nodes, attributes, loaded, .. } = encoder;
        inputs.extend(loaded.map(|loaded| ("memory".into(), loaded)));
        let is_wrong = script
            .truth(format_args!("(or false{})", faults.iter().map(|it| format!(" {}", it.holds)).collect::<String>()));
        Self { script: script.text, is_wrong, faults, nodes, attributes, inputs }
    }

    pub(super) fn of_combine(instance: &Instance, rules: &RuleSet) -> Self {
        let mut encoder = Encoder::new(instance, rules, true);
        let (pattern, result) = (encoder.nodes[0].clone(), encoder.template(&instance.form.result));
        let is_undefined = encoder.take_undefined();
        let [old, new] = [&pattern, &result].map(|side| encoder.script.unsigned(&side.term, instance.fixed_bits(0)));
        let is_open =
            if instance.form.root() == Some(Op::Freeze) { &encoder.nodes[1].is_poison } else { &Term::never() };
        let differs =
            format!("(and (not {}) (or {} (not (or {is_open} (= {old} {new})))))", pattern.is_poison, result.is_poison);
        let faults = vec![
            Fault {
                holds: is_undefined,
                message: "the pattern is {}, but the result has undefined behaviour".into(),
                shown: vec![pattern.clone()],
            },
            Fault {
                holds: encoder.script.truth(differs),
                message: "the pattern is {}, but the result is {}".into(),
                shown: vec![pattern, result],
            },
        ];
        Self::new(encoder, faults, Vec::new())
    }
}

impl Encoder<'_> {
    fn template(&mut self, template: &Template) -> Value {
        match template {
            Template::Matched(slot) => self.nodes[usize::from(*slot)].clone(),
            Template::Constant(ty, value) => Value::definite(self.low_bits(value, self.instance.width(*ty))),
            Template::Node { op, ty, operands, attribute } => {
                let operands: Vec<_> = operands.iter().map(|operand| self.template(operand)).collect();
                let attribute = attribute.as_ref().map_or(Term::literal(0, 8), |it| self.low_bits(it, 8));
                let width = self.instance.width(*ty);
                match resolve_conversion(*op, operands[0].term.bits, width) {
                    Some(op) => self.operation(op, width, &operands, &attribute),
                    None => operands[0].clone(),
                }
            }
            Template::Store(value) => self.template(value),
            Template::Load { ty, access, offset } => {
                let (whole, width) = (self.loaded.clone().expect("the pattern loads"), self.instance.width(*ty));
                let (offset, eight) = (self.low_bits(offset, whole.term.bits), Term::literal(8, whole.term.bits));
                let rest = self
                    .script
                    .define(whole.term.bits, format_args!("(bvlshr {} (bvmul {offset} {eight}))", whole.term));
                let bits = if let Transfer::Extending(_, bits) = *access { bits.into() } else { width };
                let term = self.script.unsigned(&rest, bits);
                self.extended(Value { term, ..whole }, Some(*access), width)
            }
            _ => unreachable!("a combine makes no instructions"),
        }
    }
}
