//! The right side of a selection pattern or of a fragment's case: instructions and their operands.

use super::{Binding, Checker, unknown};
use crate::dag::Op;
use crate::mc::{Access, Effects, OperandClass, OperandKind, Row};
use crate::rules::expr::{Field, Function, Property};
use crate::rules::meaning::Meaning;
use crate::rules::{Expr, Output, Slot, Symbol, Template, Test, TypeRef};
use crate::support::diagnostic::{Problem, Result};
use crate::syntax::{Term, TermForm, Word};

/// What an instruction in a result is there for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The value of the node being selected, or one of its words.
    Result,
    Input,
    Flags,
    /// What a node without a value does.
    Effect(Op),
}

impl<'a> Checker<'a> {
    pub(super) fn code(&mut self, terms: &'a [Term<'a>]) -> Result<Template> {
        let (set, root) = (self.set, self.steps[0].test);
        let outputs = set.fragment_of(self.rule).map(|fragment| &*set[fragment].heading.outputs);
        let wanted =
            outputs.map_or(if matches!(root, Test::Op(Op::AddParts | Op::SubParts)) { 2 } else { 1 }, <[_]>::len);
        if terms.len() != wanted {
            return Err(Problem::error(
                terms[terms.len() - 1].span,
                format!("expected {wanted} result(s), found {}", terms.len()),
            ));
        }
        match (outputs, root, &terms[0]) {
            (Some(outputs), ..) => {
                let each = outputs.iter().zip(terms).map(|(&kind, term)| self.output(kind, term));
                each.collect::<Result<_>>().map(Template::Several)
            }
            (_, Test::Op(op), term) if op.is_chained() && op != Op::Load => match term.form {
                TermForm::Node => self.instruction(term, Purpose::Effect(op)),
                _ => Err(Problem::error(term.span, "expected an instruction")),
            },
            _ => {
                let mut values = terms.iter().map(|term| self.result_value(term)).collect::<Result<Vec<_>>>()?;
                Ok(if wanted == 1 { values.remove(0) } else { Template::Several(values) })
            }
        }
    }

    fn result_value(&mut self, term: &'a Term<'a>) -> Result<Template> {
        if term.form == TermForm::Node {
            return self.instruction(term, Purpose::Result);
        }
        let template = self.register(term)?;
        self.check_copy(&template, term.span)?;
        Ok(template)
    }

    fn output(&mut self, kind: Output, term: &'a Term<'a>) -> Result<Template> {
        // Each output is emitted where its user wants it, so none may lean on another.
        self.names.retain(|(_, binding)| !matches!(binding, Binding::Labelled(..)));
        match (kind, self.given(term)) {
            (Output::Offset, Some((output, Output::Offset | Output::Number)))
            | (Output::Either, Some((output, Output::Either))) => Ok(output),
            (Output::Offset, _) if let Some(symbol) = self.symbol(term)? => Ok(symbol),
            (Output::Number | Output::Offset, _) => self.expression(term).map(Template::Immediate),
            (Output::Flags, _) => self.flags(term),
            (Output::Either, _) if self.is_immediate(term) => self.expression(term).map(Template::Immediate),
            _ => {
                let template = self.register(term)?;
                self.check_output(&template, term.span)?;
                Ok(template)
            }
        }
    }

    /// The output of a fragment that a term names, and its kind.
    fn given(&self, term: &Term) -> Option<(Template, Output)> {
        match self.lookup(term.head).filter(|_| term.form == TermForm::Atom)? {
            Binding::Output(slot, position, kind) => Some((Template::Output(slot, position), kind)),
            _ => None,
        }
    }

    /// Whether a term stays a number where a register would do too. A user's never does, since only the target knows
    /// which numbers its pseudo-instructions take.
    fn is_immediate(&mut self, term: &'a Term<'a>) -> bool {
        let is_register = term.form == TermForm::Node
            || matches!(term.head.text, "slot" | "address" | "register")
            || term.head.text.starts_with('$')
            || matches!(
                self.lookup(term.head),
                Some(Binding::Value(_) | Binding::Labelled(..) | Binding::Output(.., Output::Register))
            );
        self.rule.is_built_in && !is_register
    }

    fn instruction(&mut self, term: &'a Term<'a>, purpose: Purpose) -> Result<Template> {
        let (table, name) = (self.dialect.table, self.row.pasted(term.head));
        let head = Word { text: &name, ..self.substitute(term.head) };
        let opcode = table
            .opcode(head.text)
            .ok_or_else(|| unknown("instruction", head, table.rows().map(|(_, row)| row.name)))?;
        let row = &table[opcode];
        let result = row.operands().iter().find(|kind| kind.access().is_some_and(|it| it != Access::Read));
        if matches!(purpose, Purpose::Result | Purpose::Input) && result.is_none() {
            return Err(Problem::error(head.span, format!("`{}` gives no value", head.text)));
        }
        self.check_use(opcode, purpose, head.span)?;
        if !self.dialect.features.contains(row.needs) {
            self.require(Expr::Int(0), head.span);
        }

        let operands = self.inputs(row, term)?;
        let (mut ty, mut label) = (None, None);
        for &tag in &term.tags {
            match self.type_named(tag) {
                None if label.is_none() && self.labels < u8::MAX => label = Some((tag.text, self.labels)),
                named => ty = Some(named.ok_or_else(|| unknown("type", tag, ["type", "word"]))?),
            }
        }
        let ty = match (purpose, result) {
            (Purpose::Result, Some(kind)) => {
                let is_word = matches!(self.steps[0].test, Test::Op(Op::AddParts | Op::SubParts));
                let ty = if is_word { TypeRef::Fixed(self.dialect.word) } else { TypeRef::Of(0) };
                self.check_register(kind, ty, head.span).map(|()| ty)?
            }
            (_, Some(kind)) => self.temporary_type(kind, ty, head.span)?,
            (_, None) => TypeRef::Fixed(self.dialect.word),
        };
        if let Some((name, number)) = label {
            self.names
                .push((name, Binding::Labelled(number, result.map(|_| ty), row.effects.contains(Effects::SETS_FLAGS))));
            self.labels += 1;
        }
        Ok(Template::Instruction { opcode, ty, operands, label: label.map(|(_, number)| number) })
    }

    fn inputs(&mut self, row: &'static Row, term: &'a Term<'a>) -> Result<Vec<Template>> {
        let inputs = || row.operands().iter().filter(|kind| kind.access() != Some(Access::Write));
        let wanted = inputs().count() + usize::from(row.effects.contains(Effects::READS_FLAGS));
        if term.items.len() != wanted {
            let problem = Problem::error(term.span, format!("`{}` takes {wanted} inputs", row.name));
            return Err(problem.note(format!("it is written `{}`", row.syntax)));
        }
        let mut operands = Vec::with_capacity(wanted);
        for (kind, item) in inputs().zip(&term.items) {
            let is_after_slot = matches!(operands.last(), Some(Template::Slot(_)));
            operands.push(if is_after_slot {
                Template::Immediate(self.expression(item)?)
            } else {
                self.input(kind, item)?
            });
        }
        if let Some(setter) = term.items.get(operands.len()) {
            operands.push(self.flags(setter)?);
        }
        Ok(operands)
    }

    fn flags(&mut self, term: &'a Term<'a>) -> Result<Template> {
        match (term.form, self.lookup(term.head)) {
            (TermForm::Node, _) => self.instruction(term, Purpose::Flags),
            (TermForm::Atom, Some(Binding::Output(slot, position, Output::Flags))) => {
                Ok(Template::Output(slot, position))
            }
            (TermForm::Atom, Some(Binding::Labelled(label, _, true))) if label + 1 == self.labels => {
                Ok(Template::Labelled(label))
            }
            _ => Err(Problem::error(term.span, "expected the instruction that sets the flags")),
        }
    }

    fn input(&mut self, kind: &'static OperandKind, term: &'a Term<'a>) -> Result<Template> {
        match (kind.class, self.given(term)) {
            (OperandClass::Reg(..), Some((output, Output::Either))) if kind.takes_numbers => Ok(output),
            (OperandClass::Reg(..), _) if kind.takes_numbers && self.is_immediate(term) => {
                self.expression(term).map(Template::Immediate)
            }
            (OperandClass::Reg(..), _) => {
                let template = self.register(term)?;
                self.check_input(kind, &template, term)?;
                Ok(template)
            }
            _ if term.head.text == "destination"
                && self.steps[0].test == Test::Op(Op::BrCond)
                && !kind.fixups.is_empty() =>
            {
                Ok(Template::Destination)
            }
            _ if let Some(symbol) = self.symbol(term)? => Ok(symbol),
            (OperandClass::Target(_), _) => Err(Problem::error(term.span, "expected the `destination` of a `brcond`")),
            (_, Some((Template::Output(slot, position), Output::Offset))) => {
                self.require(Expr::Takes(Field(kind), slot, position), term.span);
                Ok(Template::Output(slot, position))
            }
            (OperandClass::Choice(words), _)
                if let Some(word) = words.iter().find(|word| word.0 == self.substitute(term.head).text)
                    && self.expression(term).is_err() =>
            {
                Ok(Template::Immediate(Expr::Int(word.1.into())))
            }
            _ => {
                let value = self.expression(term)?;
                if !matches!(value, Expr::Int(known) if kind.fits(known as i64, self.dialect.features)) {
                    self.require(Expr::Fits(Field(kind), Box::new(value.clone())), term.span);
                }
                Ok(Template::Immediate(value))
            }
        }
    }

    /// A part of a result that ends up in a register.
    fn register(&mut self, term: &'a Term<'a>) -> Result<Template> {
        let head = self.substitute(term.head);
        if let Some(name) = head.text.strip_prefix('$') {
            return self
                .dialect
                .table
                .register(name)
                .map(Template::Register)
                .ok_or_else(|| unknown("register", head, []));
        }
        match (term.form, head.text, &term.items[..]) {
            (TermForm::Node, ..) => return self.instruction(term, Purpose::Input),
            (TermForm::Call, "register", [value]) => return self.register(value),
            (TermForm::Call, "slot", [leaf]) if self.rule.is_built_in => {
                return Ok(Template::Slot(self.displaced(leaf)?.0));
            }
            (TermForm::Call, "address", [sum]) if self.rule.is_built_in => {
                return self.displaced(sum).map(|(slot, offset)| Template::Address(slot, offset));
            }
            _ => {}
        }
        match (self.matched(term)?, self.lookup(head).filter(|_| term.form == TermForm::Atom)) {
            (Some(slot), _) | (_, Some(Binding::Constant(slot))) => Ok(Template::Matched(slot)),
            (_, Some(Binding::Output(slot, position, Output::Register))) => Ok(Template::Output(slot, position)),
            (_, Some(Binding::Labelled(label, Some(_), _))) => Ok(Template::Labelled(label)),
            _ => Ok(Template::Constant(
                self.tagged_type(term)?.unwrap_or(TypeRef::Fixed(self.dialect.word)),
                self.expression(term)?,
            )),
        }
    }

    /// Reads `leaf` or `leaf + number`.
    fn displaced(&mut self, term: &'a Term<'a>) -> Result<(Slot, Expr)> {
        let (leaf, offset) = match (term.head.text, &term.items[..]) {
            ("+", [leaf, offset]) => (leaf, self.expression(offset)?),
            _ => (term, Expr::Int(0)),
        };
        match self.lookup(leaf.head) {
            Some(Binding::Value(slot)) if matches!(self.step_at(slot).test, Test::Op(op) if op.is_leaf()) => {
                let fits = Expr::of(Function::FitsSigned, [offset.clone(), Expr::Int(32)]);
                if !matches!(fits, Expr::Int(1)) {
                    self.require(fits, term.span);
                }
                Ok((slot, offset))
            }
            _ => Err(Problem::error(leaf.span, "expected the name of a `FrameIndex` or of a `GlobalAddress`")),
        }
    }

    /// Reads `operator(symbol + number)`. A `define` of the operator's name says what the linker makes of it.
    fn symbol(&mut self, term: &'a Term<'a>) -> Result<Option<Template>> {
        let operators =
            self.dialect.relocations.iter().filter(|_| self.rule.is_built_in && term.form == TermForm::Call);
        let (Some(&(_, modifier)), [sum]) = (operators.clone().find(|it| it.0 == term.head.text), &term.items[..])
        else {
            return Ok(None);
        };
        let (slot, offset) = self.displaced(sum)?;
        let address = Expr::of(Function::Add, [Expr::Of(Property::Value, slot), offset.clone()]);
        let address = Expr::of(Function::SignExtend, [address, Expr::Int(self.dialect.word.bits().into())]);
        let (value, assumptions) =
            Meaning::of_numbers(self.set.setting(self.rule), term.head, vec![address, Expr::Here])?;
        self.assumptions.extend(assumptions);
        Ok(Some(Template::Symbol(Box::new(Symbol { slot, offset, modifier, value }))))
    }
}
