//! The right side of a combine: turns a term into a template, and finds the type of every node in it.

use super::{Binding, Checker, unknown};
use crate::dag::{Cond, Op, Shape, Type};
use crate::rules::expr::{Function, Property};
use crate::rules::{Expr, Slot, Template, Test, Transfer, TypeRef};
use crate::support::diagnostic::{Problem, Result};
use crate::syntax::{Term, TermForm};

impl<'a> Checker<'a> {
    pub(super) fn replacement(&mut self, term: &'a Term<'a>) -> Result<Template> {
        let Some(old) = self.steps[0].access.filter(|_| self.steps[0].test == Test::Op(Op::Store)) else {
            return self.value(term, TypeRef::Of(0));
        };
        let (op, operands, _) = self.operation(term)?;
        let address =
            self.steps.iter().rposition(|step| (step.parent, step.position) == (0, 1)).map(|slot| slot as Slot);
        let tag = self.access_type(term)?;
        let is_same_size = matches!(tag, Some(Type::Int(bits)) if old == Transfer::Truncating(bits));
        let is_whole =
            old == Transfer::Whole && tag.is_none_or(|ty| self.canonical(TypeRef::Of(1)) == TypeRef::Fixed(ty));
        if op != Op::Store || self.matched(&operands[1])? != address || !is_same_size && !is_whole {
            return Err(Problem::error(term.span, "expected a store of the same size to the same address"));
        }
        let ty = self.own_type(&operands[0])?.filter(|_| is_same_size).unwrap_or(TypeRef::Of(1));
        if let (Transfer::Truncating(bits), TypeRef::Of(slot)) = (old, ty) {
            self.require(
                Expr::of(Function::AtLeast, [Expr::Of(Property::Width, slot), Expr::Int(bits.into())]),
                term.span,
            );
            self.require(Expr::of(Function::Not, [Expr::Of(Property::IsFloat, slot)]), term.span);
        } else if matches!((old, ty), (Transfer::Truncating(bits), TypeRef::Fixed(ty)) if ty.is_float() || ty.bits() < bits.into())
        {
            return Err(Problem::error(operands[0].span, "this has fewer bits than are stored, or is no integer"));
        }
        Ok(Template::Store(Box::new(self.value(&operands[0], ty)?)))
    }

    /// The node that a term names, if it is a bound name.
    pub(super) fn matched(&self, term: &Term) -> Result<Option<Slot>> {
        match self.lookup(term.head).filter(|_| term.form == TermForm::Atom) {
            Some(Binding::Value(0)) if !self.is_fragment() => {
                Err(Problem::error(term.span, "a result cannot use the node that it replaces"))
            }
            Some(Binding::Value(slot)) => Ok(Some(slot)),
            _ => Ok(None),
        }
    }

    pub(super) fn tagged_type(&self, term: &Term<'a>) -> Result<Option<TypeRef>> {
        let named = |&tag| self.type_named(tag).ok_or_else(|| unknown("type", tag, ["type", "word"]));
        term.tags.first().map(named).transpose()
    }

    /// The type that a term has whatever surrounds it.
    fn own_type(&self, term: &'a Term<'a>) -> Result<Option<TypeRef>> {
        if let Some(ty) = self.matched(term)?.map(TypeRef::Of).or(self.tagged_type(term)?) {
            return Ok(Some(ty));
        }
        if term.form != TermForm::Node {
            return Ok(None);
        }
        let (op, operands, _) = self.operation(term)?;
        match op.shape() {
            Shape::Uniform(_) | Shape::InRegister => self.common_type(operands),
            Shape::Select => self.common_type(&operands[1..]),
            _ => Ok(None),
        }
    }

    fn common_type(&self, terms: &'a [Term<'a>]) -> Result<Option<TypeRef>> {
        terms.iter().find_map(|term| self.own_type(term).transpose()).transpose()
    }

    /// A part of a combine's result, which must have type `ty`.
    fn value(&mut self, term: &'a Term<'a>, ty: TypeRef) -> Result<Template> {
        let matched = self.matched(term)?;
        let own = matched.map(TypeRef::Of).or(self.tagged_type(term)?);
        if own.is_some_and(|own| self.canonical(own) != self.canonical(ty)) {
            return Err(Problem::error(term.span, "this may not have the type that is needed here")
                .help("convert it with `zero_extend`, `sign_extend` or `truncate`, or tag it in the pattern"));
        }
        if term.form != TermForm::Node {
            return Ok(match matched {
                Some(slot) => Template::Matched(slot),
                None => Template::Constant(ty, self.expression(term)?),
            });
        }

        let extended = self.extended_load(term)?;
        let (load, access) = extended.unwrap_or((term, Transfer::Whole));
        let (op, terms, attribute) = self.operation(load)?;
        match op {
            Op::Load => return self.load(load, access, ty),
            Op::Store => return Err(Problem::error(term.span, "`store` has no value")),
            _ => {}
        }
        let free = match op.shape() {
            Shape::Convert | Shape::Select => &terms[..1],
            Shape::Compare => terms,
            _ => &[],
        };
        let mut operands = Vec::with_capacity(terms.len());
        for (position, operand) in terms.iter().enumerate() {
            let ty = if position < free.len() { self.common_type(free)? } else { Some(ty) };
            let unclear =
                || Problem::error(operand.span, "the type of this is unclear").help("tag it: `(add:i32 ...)`");
            operands.push(self.value(operand, ty.ok_or_else(unclear)?)?);
        }
        if op == Op::Bitcast
            && let (TypeRef::Fixed(to), Some(TypeRef::Fixed(from))) =
                (self.canonical(ty), self.common_type(free)?.map(|ty| self.canonical(ty)))
            && from.bits() != to.bits()
        {
            return Err(Problem::error(term.span, format!("a `bitcast` cannot make an {to} of an {from}")));
        }
        if let Some(term) = attribute {
            self.bound_attribute(op, ty, term)?;
        }
        Ok(Template::Node { op, ty, operands, attribute: attribute.map(|term| self.expression(term)).transpose()? })
    }

    /// Keeps a rule from making a node whose condition or number of bits has no meaning.
    fn bound_attribute(&mut self, op: Op, ty: TypeRef, term: &'a Term<'a>) -> Result<()> {
        let (lowest, limit) = match (op, ty) {
            (Op::SetCc, _) => (0, Expr::Int(Cond::ALL.len() as i128)),
            (Op::FSetCc, _) => (1, Expr::Int(15)),
            (_, TypeRef::Of(slot)) => (1, Expr::Of(Property::Width, slot)),
            (_, TypeRef::Fixed(ty)) => (1, Expr::Int(ty.bits().into())),
        };
        if !matches!((self.literal(term), &limit), (Some(value), Expr::Int(limit)) if (lowest..*limit).contains(&value))
        {
            let value = self.expression(term)?;
            self.require(Expr::Apply(Function::AtLeast, vec![value.clone(), Expr::Int(lowest)]), term.span);
            self.require(Expr::Apply(Function::Less, vec![value, limit]), term.span);
        }
        Ok(())
    }

    /// Some of the bytes of the pattern's load, at its address plus a number.
    fn load(&mut self, load: &'a Term<'a>, access: Transfer, ty: TypeRef) -> Result<Template> {
        let matched = (0..).zip(&self.steps).find(|(_, step)| step.test == Test::Op(Op::Load));
        let (slot, old) = matched
            .map(|(slot, step)| (slot, step.access))
            .ok_or_else(|| Problem::error(load.span, "a result may load only if its pattern does"))?;
        let (base, offset) = match (load.items[0].form, load.items[0].head.text, &load.items[0].items[..]) {
            (TermForm::Node, "add", [base, offset]) => (base, self.expression(offset)?),
            _ => (&load.items[0], Expr::Int(0)),
        };
        if self.matched(base)? != Some(slot + 1) {
            return Err(Problem::error(base.span, "expected the address of the pattern's load, perhaps plus a number"));
        }
        let bits = |access, ty| match (access, ty) {
            (Some(Transfer::Extending(_, bits)), _) => Expr::Int(bits.into()),
            (_, TypeRef::Of(slot)) => Expr::Of(Property::Width, slot),
            (_, TypeRef::Fixed(ty)) => Expr::Int(ty.bits().into()),
        };
        let size = bits(Some(access), ty);
        let end = Expr::of(Function::Add, [Expr::of(Function::Multiply, [offset.clone(), Expr::Int(8)]), size.clone()]);
        let mut premises = vec![
            Expr::of(Function::AtLeast, [offset.clone(), Expr::Int(0)]),
            Expr::of(Function::AtMost, [end, bits(old, TypeRef::Of(slot))]),
            Expr::of(Function::AtLeast, [size.clone(), Expr::Int(8)]),
            Expr::of(Function::IsPowerOf2, [size.clone()]),
            Expr::of(Function::AtMost, [size, bits(None, ty)]),
        ];
        // The old load must go, or memory would be read twice.
        premises.extend(self.ancestry(slot).filter(|&it| it > 0).map(|it| Expr::Of(Property::OneUse, it)));
        premises.into_iter().for_each(|premise| self.require(premise, load.span));
        Ok(Template::Load { ty, access, offset })
    }
}
