//! A pattern and its numbers as terms for the solver.

use rustc_hash::FxHashMap;

use super::instance::Instance;
use super::numbers::{modular, number};
use super::operations::{Value, undefined_when};
use super::script::{Script, Term};
use crate::dag::{Cond, Extension, Op};
use crate::mc::{Operand, OperandClass, OperandKind};
use crate::rules::expr::{Function, Property};
use crate::rules::{Expr, RuleSet, Slot, Test, Transfer};

pub(super) struct Encoder<'a> {
    pub(super) instance: &'a Instance<'a>,
    pub(super) rules: &'a RuleSet,
    pub(super) script: Script,
    pub(super) nodes: Vec<Value>,
    pub(super) attributes: Vec<Term>,
    /// What the pattern's load finds in memory.
    pub(super) loaded: Option<Value>,
    /// Whether a value from outside the pattern may be poison. By selection, it is some value in a register.
    has_poison: bool,
    /// What the solver may choose: facts about nodes, and the target's answers. Asking twice gives the same.
    unknowns: FxHashMap<String, Term>,
    /// The conditions for undefined behaviour so far, each after a space.
    undefined: String,
}

impl<'a> Encoder<'a> {
    /// Defines each node, and assumes the premises and that the pattern has no undefined behaviour.
    pub(super) fn new(instance: &'a Instance<'a>, rules: &'a RuleSet, has_poison: bool) -> Self {
        let slots = instance.types.len();
        let (nodes, attributes) = (vec![Value::definite(Term::never()); slots], vec![Term::literal(0, 8); slots]);
        let (script, unknowns, undefined) = Default::default();
        let mut this =
            Self { instance, rules, script, nodes, attributes, loaded: None, has_poison, unknowns, undefined };
        this.node(0);
        let is_undefined = this.take_undefined();
        this.script.assume(format_args!("(not {is_undefined})"));
        let premises = instance.form.guards.iter().filter(|guard| guard.is_premise).map(|guard| &guard.test);
        premises.chain(&instance.form.assumptions).for_each(|premise| this.assume(premise));
        this
    }

    pub(super) fn holds(&mut self, test: &Expr) -> Term {
        let answer = self.number(test);
        self.script.truth(format_args!("(distinct {answer} {})", answer.zero()))
    }

    pub(super) fn assume(&mut self, test: &Expr) {
        let holds = self.holds(test);
        self.script.assume(holds);
    }

    fn any_value(&mut self, width: u32) -> Value {
        Value {
            term: self.script.declare(width),
            is_poison: if self.has_poison { self.script.declare(0) } else { Term::never() },
        }
    }

    fn node(&mut self, slot: Slot) -> Value {
        let (step, width) = (self.instance.form.steps[usize::from(slot)], self.instance.bits(slot));
        let operands: Vec<_> = self.instance.form.operands(slot).map(|operand| self.node(operand)).collect();
        let value = match step.test {
            Test::Any => self.any_value(width),
            Test::Constant | Test::Fragment(..) | Test::Op(Op::FrameIndex | Op::GlobalAddress) => {
                Value::definite(self.script.declare(width))
            }
            Test::Literal(value) => Value::definite(Term::literal(value, width)),
            Test::Same(earlier) => self.nodes[usize::from(earlier)].clone(),
            Test::Op(Op::Load) => {
                let loaded = self.any_value(self.instance.bits_accessed(slot).unwrap_or(width));
                self.loaded = Some(loaded.clone());
                self.extended(loaded, step.access, width)
            }
            // What is stored, and what is tested, stand for the node.
            Test::Op(Op::Store | Op::BrCond) => operands[0].clone(),
            Test::Op(Op::Trap | Op::DebugTrap) => Value::definite(Term::literal(0, 1)),
            Test::Op(op) => {
                let attribute = match (step.attribute, op) {
                    (None, Op::SetCc) => self.between(0, Cond::ALL.len() as u32 - 1),
                    (None, Op::SetCcParts) => {
                        self.among(&[Cond::Lt, Cond::Ge, Cond::Ult, Cond::Uge].map(|it| it as i64), 8)
                    }
                    (None, Op::FSetCc) => self.between(1, 14),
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

    /// The value that a load of `width` bits makes of what is in memory.
    pub(super) fn extended(&mut self, loaded: Value, access: Option<Transfer>, width: u32) -> Value {
        let is_signed = matches!(access, Some(Transfer::Extending(Extension::Sign, _)));
        let term =
            if is_signed { self.script.signed(&loaded.term, width) } else { self.script.unsigned(&loaded.term, width) };
        Value { term, ..loaded }
    }

    fn among(&mut self, values: &[i64], bits: u32) -> Term {
        let term = self.script.declare(bits);
        let is_one = one_of(&term, values);
        self.script.assume(is_one);
        term
    }

    pub(super) fn operation(&mut self, op: Op, width: u32, operands: &[Value], attribute: &Term) -> Value {
        self.undefined.extend(undefined_when(op, operands).map(|condition| format!(" {condition}")));
        self.script.operation(op, width, operands, attribute)
    }

    pub(super) fn take_undefined(&mut self) -> Term {
        self.script.truth(format_args!("(or false{})", std::mem::take(&mut self.undefined)))
    }

    /// Any number in a range, in 8 bits.
    fn between(&mut self, least: u32, greatest: u32) -> Term {
        let (term, [least, greatest]) = (self.script.declare(8), [least, greatest].map(|it| Term::literal(it, 8)));
        self.script.assume(format_args!("(and (bvule {least} {term}) (bvule {term} {greatest}))"));
        term
    }

    /// The low bits of a number, worked out in just those bits where that is exact.
    pub(super) fn low_bits(&mut self, expr: &Expr, bits: u32) -> Term {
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

    pub(super) fn number(&mut self, expr: &Expr) -> Term {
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
            Expr::Case(ref index, ref choices) => {
                let (index, choices): (_, Vec<_>) =
                    (self.number(index), choices.iter().map(|it| self.number(it)).collect());
                self.script.case(&index, &choices)
            }
            Expr::Fits(field, ref value) if let Some(fits) = self.fits(field.0, value) => self.script.flag(2, fits),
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

    /// Whether an operand takes a number. `None` where that is more than a range or a short list can say, as of a
    /// bitmask: the proof must then hold for any number.
    fn fits(&mut self, kind: &OperandKind, value: &Expr) -> Option<String> {
        const WIDEST_LISTED: u32 = 8;
        let (value, features) = (self.low_bits(value, 64), self.rules.dialect.features);
        if let OperandClass::Imm(number) | OperandClass::Target(number) = kind.class {
            let (range, step) = number.range(features);
            let [least, greatest, low] = [*range.start(), *range.end(), step - 1].map(|it| Term::literal(it, 64));
            let zero = value.zero();
            let is_allowed = if kind.fits(0, features) { "true".into() } else { format!("(distinct {value} {zero})") };
            return Some(format!(
                "(and (bvsle {least} {value}) (bvsle {value} {greatest}) (= (bvand {value} {low}) {zero}) {is_allowed})"
            ));
        }
        let bits = Some(kind.stored_bits().end).filter(|&bits| bits <= WIDEST_LISTED)?;
        let decoded = (0..1 << bits).filter_map(|field| {
            if let Operand::Imm(value) = kind.decode(field, features)? { Some(value) } else { None }
        });
        Some(one_of(&value, &Vec::from_iter(decoded)))
    }

    /// The value of a number that the widths settle.
    pub(super) fn constant(&self, expr: &Expr) -> Option<i128> {
        match *expr {
            Expr::Int(value) => Some(value),
            Expr::Of(Property::Width, slot) => Some(self.instance.bits(slot).into()),
            Expr::Of(Property::IsFloat, slot) => Some(self.instance.types[usize::from(slot)].is_float().into()),
            Expr::Of(Property::OperandCount, slot) => Some(self.instance.form.operands(slot).count() as i128),
            Expr::Of(Property::Attribute, slot) => {
                self.instance.form.steps[usize::from(slot)].attribute.map(i128::from)
            }
            Expr::AccessSize => Some(self.instance.access_size.into()),
            Expr::Case(ref index, ref choices) => self.constant(Expr::pick(self.constant(index)?, choices)),
            Expr::Fits(field, ref value) => {
                Some(field.0.fits(self.constant(value)? as i64, self.rules.dialect.features).into())
            }
            Expr::Apply(function, ref arguments) => {
                Some(function.apply([self.constant(&arguments[0])?, self.constant(&arguments[arguments.len() - 1])?]))
            }
            _ => None,
        }
    }

    /// A power of two that divides the address of a symbol or of an access.
    fn alignment(&mut self, slot: Slot) -> Term {
        let form = self.instance.form;
        let address =
            if form.steps[usize::from(slot)].access.is_some() { form.operands(slot).last() } else { Some(slot) };
        let alignment = self.among(&Vec::from_iter((0..=32).map(|log| 1 << log)), 64);
        let address = self.script.unsigned(&self.nodes[usize::from(address.unwrap_or(slot))].term, 64);
        self.script.assume(format_args!(
            "(= (bvand {address} (bvsub {alignment} {})) {})",
            Term::literal(1, 64),
            address.zero()
        ));
        alignment
    }

    /// The analyses may know any part of the truth about a value, and may claim anything of poison.
    fn unknown(&mut self, expr: &Expr) -> Term {
        let (property, Value { term, is_poison }) = match *expr {
            Expr::Of(
                property @ (Property::KnownZero | Property::KnownOne | Property::SignBits | Property::SignificantBits),
                slot,
            ) => (property, self.nodes[usize::from(slot)].clone()),
            Expr::Of(Property::Alignment, slot) => return self.alignment(slot),
            Expr::Here => return self.script.declare(self.rules.dialect.word.bits()),
            Expr::Ask(..) | Expr::Output(..) | Expr::Of(Property::UseCount, _) => return self.script.declare(64),
            _ => return self.between(0, 1),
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

fn one_of(term: &Term, values: &[i64]) -> String {
    format!(
        "(or false{})",
        values.iter().map(|&it| format!(" (= {term} {})", Term::literal(it, term.bits))).collect::<String>()
    )
}
