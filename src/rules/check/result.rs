//! The right side of a rule: turns a term into a template, and finds the type of every node in it.

use super::{Binding, Checker, unknown};
use crate::dag::{Cond, Op, Shape};
use crate::mc::{Access, Effects, OperandClass, OperandKind};
use crate::rules::expr::{Field, Function, Property};
use crate::rules::{Expr, Slot, Template, Test, TypeRef};
use crate::support::diagnostic::{Problem, Result};
use crate::syntax::{Term, TermForm};

impl<'a> Checker<'a> {
    pub(super) fn result(&mut self, term: &'a Term<'a>) -> Result<Template> {
        if !self.is_selection {
            return self.value(term, TypeRef::Of(0));
        }
        let has_value = !matches!(self.steps[0].test, Test::Op(op) if op.is_chained());
        match term.form {
            TermForm::Node => self.instruction(term, has_value, TypeRef::Of(0)),
            _ if has_value => self.register(term),
            _ => Err(Problem::error(term.span, "expected an instruction")),
        }
    }

    /// The node that a term names, if it is a bound name.
    fn matched(&self, term: &Term) -> Result<Option<Slot>> {
        match self.lookup(term.head).filter(|_| term.form == TermForm::Atom) {
            Some(Binding::Value(0)) => Err(Problem::error(term.span, "a result cannot use the node that it replaces")),
            Some(Binding::Value(slot)) => Ok(Some(slot)),
            _ => Ok(None),
        }
    }

    fn tagged_type(&self, term: &Term<'a>) -> Result<Option<TypeRef>> {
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

        let (op, terms, attribute) = self.operation(term)?;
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
            self.require(Expr::Apply(Function::AtLeast, vec![self.expression(term)?, Expr::Int(lowest)]), term.span);
            self.require(Expr::Apply(Function::Less, vec![self.expression(term)?, limit]), term.span);
        }
        Ok(())
    }

    fn instruction(&mut self, term: &'a Term<'a>, needs_value: bool, default_type: TypeRef) -> Result<Template> {
        let (table, head) = (self.dialect.table, self.substitute(term.head));
        let opcode = table.opcode(head.text);
        let opcode = opcode.ok_or_else(|| unknown("instruction", head, table.rows().map(|(_, row)| row.name)))?;
        let row = &table[opcode];
        if needs_value && !row.operands().iter().any(|kind| kind.access().is_some_and(|it| it != Access::Read)) {
            return Err(Problem::error(head.span, format!("`{}` gives no value", head.text)));
        }
        if !self.dialect.features.contains(row.needs) {
            self.require(Expr::Int(0), head.span);
        }

        let inputs = || row.operands().iter().filter(|kind| kind.access() != Some(Access::Write));
        let wanted = inputs().count() + usize::from(row.effects.contains(Effects::READS_FLAGS));
        if term.items.len() != wanted {
            let problem = Problem::error(term.span, format!("`{}` takes {wanted} inputs", head.text));
            return Err(problem.note(format!("it is written `{}`", row.syntax)));
        }
        let mut operands = Vec::with_capacity(wanted);
        for (kind, item) in inputs().zip(&term.items) {
            operands.push(self.input(kind, item)?);
        }
        if let Some(setter) = term.items.get(operands.len()) {
            operands.push(self.instruction(setter, false, TypeRef::Fixed(self.dialect.word))?);
        }
        Ok(Template::Instruction { opcode, ty: self.tagged_type(term)?.unwrap_or(default_type), operands })
    }

    fn input(&mut self, kind: &'static OperandKind, term: &'a Term<'a>) -> Result<Template> {
        match kind.class {
            OperandClass::Reg(..) => self.register(term),
            OperandClass::Target(_)
                if term.head.text == "destination" && self.steps[0].test == Test::Op(Op::BrCond) =>
            {
                Ok(Template::Destination)
            }
            OperandClass::Target(_) => Err(Problem::error(term.span, "expected the `destination` of a `brcond`")),
            OperandClass::Choice(words)
                if self.expression(term).is_err()
                    && let Some(word) = words.iter().find(|word| word.0 == self.substitute(term.head).text) =>
            {
                Ok(Template::Immediate(Expr::Int(word.1.into())))
            }
            _ => {
                if !self.literal(term).is_some_and(|value| kind.fits(value as i64, self.dialect.features)) {
                    self.require(Expr::Fits(Field(kind), Box::new(self.expression(term)?)), term.span);
                }
                Ok(Template::Immediate(self.expression(term)?))
            }
        }
    }

    /// A part of a selection pattern's result that ends up in a register.
    fn register(&mut self, term: &'a Term<'a>) -> Result<Template> {
        let head = self.substitute(term.head);
        let word = TypeRef::Fixed(self.dialect.word);
        if term.form == TermForm::Node {
            return self.instruction(term, true, word);
        }
        if let Some(name) = head.text.strip_prefix('$') {
            return self
                .dialect
                .table
                .register(name)
                .map(Template::Register)
                .ok_or_else(|| unknown("register", head, []));
        }
        match (self.matched(term)?, self.lookup(head).filter(|_| term.form == TermForm::Atom)) {
            (Some(slot), _) | (_, Some(Binding::Constant(slot))) => Ok(Template::Matched(slot)),
            _ => Ok(Template::Constant(self.tagged_type(term)?.unwrap_or(word), self.expression(term)?)),
        }
    }
}
