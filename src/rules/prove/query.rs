//! One instance of a combine as a question for the solver: can its result fail to refine its pattern?

use rustc_hash::FxHashMap;

use super::instance::{Instance, resolve_conversion};
use super::numbers::{modular, number};
use super::operations::{Value, undefined_when};
use super::script::{Script, Term};
use crate::dag::{Cond, Op};
use crate::rules::expr::{Function, Property};
use crate::rules::{Expr, Slot, Template, Test};

pub(super) struct Query {
    /// Defines every term, and assumes the premises and that the pattern has no undefined behaviour.
    pub(super) script: String,
    pub(super) is_wrong: Term,
    /// Indexed by [`Slot`].
    pub(super) nodes: Vec<Value>,
    pub(super) attributes: Vec<Term>,
    pub(super) result: Value,
    pub(super) is_result_undefined: Term,
}

impl Query {
    pub(super) fn new(instance: &Instance) -> Self {
        let slots = instance.widths.len();
        let mut encoder = Encoder {
            instance,
            script: Script::default(),
            nodes: vec![Value::definite(Term::never()); slots],
            attributes: vec![Term::literal(0, 8); slots],
            unknowns: FxHashMap::default(),
            undefined: String::new(),
        };
        let pattern = encoder.node(0);
        let is_pattern_undefined = encoder.take_undefined();
        encoder.script.assume(format_args!("(not {is_pattern_undefined})"));
        for guard in instance.form.guards.iter().filter(|guard| guard.is_premise) {
            let answer = encoder.number(&guard.test);
            encoder.script.assume(format_args!("(distinct {answer} {})", answer.zero()));
        }
        let result = encoder.template(&instance.form.result);
        let is_result_undefined = encoder.take_undefined();

        let Encoder { mut script, nodes, attributes, .. } = encoder;
        let [old, new] = [&pattern, &result].map(|side| script.unsigned(&side.term, instance.fixed_bits(0)));
        let is_open = if instance.form.root() == Op::Freeze { &nodes[1].is_poison } else { &Term::never() };
        let differs = format!("(or {} (not (or {is_open} (= {old} {new}))))", result.is_poison);
        let is_wrong =
            script.truth(format_args!("(or {is_result_undefined} (and (not {}) {differs}))", pattern.is_poison));
        Self { script: script.text, is_wrong, nodes, attributes, result, is_result_undefined }
    }
}

struct Encoder<'a> {
    instance: &'a Instance<'a>,
    script: Script,
    nodes: Vec<Value>,
    attributes: Vec<Term>,
    /// What the solver may choose: facts about nodes, and the target's answers. Asking twice gives the same.
    unknowns: FxHashMap<String, Term>,
    /// The conditions for undefined behaviour so far, each after a space.
    undefined: String,
}

impl Encoder<'_> {
    fn node(&mut self, slot: Slot) -> Value {
        let (step, width) = (self.instance.form.steps[usize::from(slot)], self.instance.widths[usize::from(slot)]);
        let value = match step.test {
            Test::Any => Value { term: self.script.declare(width), is_poison: self.script.declare(0) },
            Test::Constant => Value::definite(self.script.declare(width)),
            Test::Literal(value) => Value::definite(Term::literal(value, width)),
            Test::Same(earlier) => self.nodes[usize::from(earlier)].clone(),
            Test::Op(op) => {
                let operands: Vec<_> = self.instance.form.operands(slot).map(|operand| self.node(operand)).collect();
                let attribute = match (step.attribute, op) {
                    (None, Op::SetCc) => self.between(0, Cond::ALL.len() as u32 - 1),
                    (None, Op::SignExtendInReg) => self.between(1, width - 1),
                    (fixed, _) => Term::literal(fixed.unwrap_or(0), 8),
                };
                self.attributes[usize::from(slot)] = attribute.clone();
                self.operation(op, width, &operands, &attribute)
            }
        };
        self.nodes[usize::from(slot)] = value.clone();
        value
    }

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
            _ => unreachable!("a combine makes no instructions"),
        }
    }

    fn operation(&mut self, op: Op, width: u32, operands: &[Value], attribute: &Term) -> Value {
        self.undefined.extend(undefined_when(op, operands).map(|condition| format!(" {condition}")));
        self.script.operation(op, width, operands, attribute)
    }

    fn take_undefined(&mut self) -> Term {
        self.script.truth(format_args!("(or false{})", std::mem::take(&mut self.undefined)))
    }

    /// Any number in a range, in 8 bits.
    fn between(&mut self, least: u32, greatest: u32) -> Term {
        let (term, [least, greatest]) = (self.script.declare(8), [least, greatest].map(|it| Term::literal(it, 8)));
        self.script.assume(format_args!("(and (bvule {least} {term}) (bvule {term} {greatest}))"));
        term
    }

    /// The low bits of a number, worked out in just those bits where that is exact.
    fn low_bits(&mut self, expr: &Expr, bits: u32) -> Term {
        if let Expr::Apply(function, arguments) = expr {
            if let Some(name) = modular(*function) {
                let arguments: String = arguments.iter().map(|it| format!(" {}", self.low_bits(it, bits))).collect();
                return self.script.define(bits, format_args!("({name}{arguments})"));
            }
            if *function == Function::ShiftLeft {
                let (value, amount) = (self.low_bits(&arguments[0], bits), self.number(&arguments[1]));
                return self.script.shift_left(&value, &amount, bits);
            }
        }
        let whole = self.number(expr);
        self.script.signed(&whole, bits)
    }

    fn number(&mut self, expr: &Expr) -> Term {
        if let Some(value) = self.constant(expr) {
            return number(value);
        }
        match *expr {
            Expr::Apply(function, ref arguments) => match (function, arguments.get(1).and_then(|it| self.constant(it)))
            {
                (Function::SignExtend, Some(bits @ 1..=64)) => self.low_bits(&arguments[0], bits as u32),
                _ => {
                    let arguments: Vec<_> = arguments.iter().map(|argument| self.number(argument)).collect();
                    self.script.apply(function, &arguments[0], &arguments[arguments.len() - 1])
                }
            },
            Expr::Of(Property::Value, slot) => self.nodes[usize::from(slot)].term.clone(),
            Expr::Of(Property::Attribute, slot) => self.attributes[usize::from(slot)].clone(),
            Expr::Of(Property::Unsigned, slot) => {
                let term = &self.nodes[usize::from(slot)].term;
                self.script.unsigned(term, term.bits + 1)
            }
            _ => {
                let key = format!("{expr:?}");
                let term = self.unknowns.get(&key).cloned().unwrap_or_else(|| self.unknown(expr));
                self.unknowns.insert(key, term.clone());
                term
            }
        }
    }

    /// The value of a number that the widths settle.
    fn constant(&self, expr: &Expr) -> Option<i128> {
        match *expr {
            Expr::Int(value) => Some(value),
            Expr::Of(Property::Width, slot) => Some(self.instance.widths[usize::from(slot)].into()),
            Expr::Apply(function, ref arguments) => {
                Some(function.apply([self.constant(&arguments[0])?, self.constant(&arguments[arguments.len() - 1])?]))
            }
            _ => None,
        }
    }

    /// The analyses may know any part of the truth about a value, and may claim anything of poison.
    fn unknown(&mut self, expr: &Expr) -> Term {
        let (property, Value { term, is_poison }) = match *expr {
            Expr::Ask(..) => return self.script.declare(64),
            Expr::Of(Property::OneUse | Property::IsConstant, _) | Expr::Goal(_) => return self.between(0, 1),
            Expr::Of(property, slot) => (property, self.nodes[usize::from(slot)].clone()),
            _ => unreachable!("only a selection pattern asks whether an operand fits"),
        };
        let (width, zero) = (term.bits, term.zero());
        let fact = match property {
            Property::SignBits => self.between(1, width),
            Property::SignificantBits => self.between(0, width),
            _ => self.script.declare(width),
        };
        let operand = self.script.unsigned(&fact, width);
        let is_true = match property {
            Property::KnownZero => format!("(= (bvand {term} {fact}) {zero})"),
            Property::KnownOne => format!("(= (bvand {term} {fact}) {fact})"),
            Property::SignificantBits => format!("(= (bvlshr {term} {operand}) {zero})"),
            _ => {
                let copies = format!("(bvsub {operand} {})", Term::literal(1, width));
                format!("(= (bvashr (bvshl {term} {copies}) {copies}) {term})")
            }
        };
        self.script.assume(format_args!("(or {is_poison} {is_true})"));
        fact
    }
}
