//! The left side of a rule: turns a term into steps, and binds its names.

use super::{Binding, Checker, unknown};
use crate::dag::{Op, Shape};
use crate::rules::expr::{Function, Property};
use crate::rules::rule::MOST_SLOTS;
use crate::rules::{Expr, Slot, Step, Test, TypeRef};
use crate::support::diagnostic::{Problem, Result};
use crate::syntax::{Term, TermForm, Word};

/// A constant or an attribute that must equal an expression, whose names may be bound further on.
type Deferred<'a> = (Property, Slot, &'a Term<'a>);

impl<'a> Checker<'a> {
    pub(super) fn pattern(&mut self, root: &'a Term<'a>) -> Result<()> {
        if root.form != TermForm::Node {
            return Err(Problem::error(root.span, "a pattern starts with an operation, such as `(add x, y)`"));
        }
        let mut deferred = Vec::new();
        self.step(root, 0, 0, None, &mut deferred)?;
        for (property, slot, term) in deferred {
            let mut wanted = self.expression(term)?;
            if property == Property::Value {
                wanted = Expr::Apply(Function::SignExtend, vec![wanted, Expr::Of(Property::Width, slot)]);
            }
            self.require(Expr::Apply(Function::Equal, vec![Expr::Of(property, slot), wanted]), term.span);
        }
        Ok(())
    }

    /// The operation that a node names, its operands, and the term for its attribute if it has one.
    pub(super) fn operation(&self, term: &'a Term<'a>) -> Result<(Op, &'a [Term<'a>], Option<&'a Term<'a>>)> {
        let head = self.substitute(term.head);
        let op = Op::named(head.text).ok_or_else(|| unknown("operation", head, Op::ALL.iter().map(|op| op.name())))?;
        let (operands, attributes) = match op.shape() {
            Shape::Uniform(count) => (count.into(), 0),
            Shape::Convert => (1, 0),
            Shape::Compare => (2, 1),
            Shape::Select => (3, 0),
            Shape::InRegister => (1, 1),
            _ if self.is_selection && op == Op::BrCond => (1, 0),
            _ if self.is_selection && matches!(op, Op::Trap | Op::DebugTrap) => (0, 0),
            _ => return Err(Problem::error(head.span, format!("this kind of rule cannot hold `{}`", head.text))),
        };
        if term.items.len() != operands + attributes {
            let message = format!("`{}` takes {} operands, not {}", head.text, operands + attributes, term.items.len());
            return Err(Problem::error(term.span, message));
        }
        Ok((op, &term.items[..operands], term.items.get(operands)))
    }

    fn step(
        &mut self,
        term: &'a Term<'a>,
        parent: Slot,
        position: u8,
        typed_like: Option<Slot>,
        deferred: &mut Vec<Deferred<'a>>,
    ) -> Result<()> {
        if self.steps.len() == MOST_SLOTS {
            return Err(Problem::error(term.span, format!("a pattern may have at most {MOST_SLOTS} nodes")));
        }
        let slot = self.steps.len() as Slot;
        let same_type_as = typed_like.map_or(slot, |other| self.steps[usize::from(other)].same_type_as);
        let (test, span) = (Test::Any, term.span);
        self.steps.push(Step { parent, position, test, attribute: None, required: None, same_type_as, span });
        for &tag in &term.tags {
            self.tag(tag, slot)?;
        }
        self.steps[usize::from(slot)].test = match term.form {
            TermForm::Node => Test::Op(self.operands(term, slot, deferred)?),
            _ => self.leaf(term, slot, deferred),
        };
        let mut ancestors =
            std::iter::successors(Some(parent), |&it| (it > 0).then(|| self.steps[usize::from(it)].parent));
        if matches!(self.steps[usize::from(slot)].test, Test::Same(earlier) if ancestors.any(|it| it == earlier)) {
            return Err(Problem::error(term.span, "a node cannot be an operand of itself"));
        }
        Ok(())
    }

    fn tag(&mut self, tag: Word<'a>, slot: Slot) -> Result<()> {
        let Some(ty) = self.type_named(tag) else {
            self.names.push((tag.text, Binding::Value(slot)));
            return Ok(());
        };
        match (self.canonical(TypeRef::Of(slot)), self.canonical(ty)) {
            (TypeRef::Fixed(has), TypeRef::Fixed(wanted)) if has != wanted => {
                return Err(Problem::error(tag.span, format!("this is an {has}, so it cannot be an {wanted}")));
            }
            _ => self.steps[usize::from(slot)].required = Some(ty),
        }
        if let TypeRef::Of(other) = ty {
            self.unify(slot, other);
        }
        Ok(())
    }

    fn operands(&mut self, term: &'a Term<'a>, slot: Slot, deferred: &mut Vec<Deferred<'a>>) -> Result<Op> {
        let (op, operands, attribute) = self.operation(term)?;
        if slot > 0 && op.is_chained() {
            return Err(Problem::error(term.span, format!("`{}` has no value", op.name())));
        }
        for (position, operand) in (0..).zip(operands) {
            let typed_like = match (op.shape(), position) {
                (Shape::Uniform(_) | Shape::InRegister, _) | (Shape::Select, 1..) => Some(slot),
                (Shape::Compare, 1) => Some(slot + 1),
                _ => None,
            };
            self.step(operand, slot, position, typed_like, deferred)?;
        }
        if let Some(term) = attribute {
            match (self.literal(term), self.new_name(term)) {
                (Some(value), _) => self.steps[usize::from(slot)].attribute = Some(value as i64),
                (_, Some(name)) => self.names.push((name, Binding::Attribute(slot))),
                _ => deferred.push((Property::Attribute, slot, term)),
            }
        }
        Ok(op)
    }

    fn leaf(&mut self, term: &'a Term<'a>, slot: Slot, deferred: &mut Vec<Deferred<'a>>) -> Test {
        if let Some(value) = self.literal(term) {
            return Test::Literal(value as i64);
        }
        if let Some(name) = self.new_name(term) {
            let is_constant = name.starts_with(|first: char| first.is_ascii_uppercase());
            self.names.push((name, if is_constant { Binding::Constant(slot) } else { Binding::Value(slot) }));
            return if is_constant { Test::Constant } else { Test::Any };
        }
        if let (TermForm::Atom, Some(Binding::Value(earlier))) = (term.form, self.lookup(term.head)) {
            self.unify(slot, earlier);
            return Test::Same(earlier);
        }
        deferred.push((Property::Value, slot, term));
        Test::Constant
    }

    /// The name that a term introduces, if it is one that means nothing yet.
    fn new_name(&self, term: &'a Term<'a>) -> Option<&'a str> {
        let is_name = term.form == TermForm::Atom && term.head.text.starts_with(|first: char| first.is_alphabetic());
        (is_name && self.lookup(term.head).is_none() && self.predefined(term.head).is_none()).then_some(term.head.text)
    }

    fn unify(&mut self, one: Slot, other: Slot) {
        let [one, other] = [one, other].map(|slot| self.steps[usize::from(slot)].same_type_as);
        for step in self.steps.iter_mut().filter(|step| step.same_type_as == one.max(other)) {
            step.same_type_as = one.min(other);
        }
    }
}
