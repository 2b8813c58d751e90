//! Guards and computed constants: resolves their names and functions.

use super::{Binding, Checker, unknown};
use crate::dag::{Cond, Op};
use crate::mir::Goal;
use crate::rules::expr::{FUNCTIONS, Function, PROPERTIES, Property};
use crate::rules::meaning::Meaning;
use crate::rules::{Expr, Output};
use crate::support::diagnostic::{Problem, Result};
use crate::syntax::{self, Term, TermForm, Word};

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, term: &'a Term<'a>) -> Result<Expr> {
        match (self.literal(term), term.form) {
            (Some(value), _) => Ok(Expr::Int(value)),
            (_, TermForm::Atom) => self.variable(self.substitute(term.head)),
            (_, TermForm::Call) => self.call(term),
            (_, TermForm::Node) => Err(Problem::error(term.span, "expected a number, found an operation")),
        }
    }

    /// The value of a number, a negated number or a condition.
    pub(super) fn literal(&self, term: &Term<'a>) -> Option<i128> {
        let text = self.substitute(term.head).text;
        match (term.form, &term.items[..]) {
            (TermForm::Call, [operand]) if text == "-" => Some(-self.literal(operand)?),
            (TermForm::Atom, _) if let Some(value) = syntax::number(text) => Some(value.into()),
            (TermForm::Atom, _) => Cond::named(text).map(|cond| cond as i128),
            _ => None,
        }
    }

    pub(super) fn predefined(&self, word: Word) -> Option<Expr> {
        Some(match word.text {
            "width" | "type" => Expr::Of(Property::Width, 0),
            "word" | "xlen" => Expr::Int(self.dialect.word.bits().into()),
            "optsize" => Expr::Goal(Goal::Size),
            "minsize" => Expr::Goal(Goal::MinSize),
            _ => return None,
        })
    }

    fn variable(&mut self, word: Word) -> Result<Expr> {
        match self.lookup(word) {
            Some(Binding::Constant(slot)) => Ok(Expr::Of(Property::Value, slot)),
            Some(Binding::Attribute(slot)) => Ok(Expr::Of(Property::Attribute, slot)),
            Some(Binding::Output(slot, position, Output::Number)) => Ok(Expr::Output(slot, position)),
            Some(Binding::Output(..) | Binding::Labelled(..)) => {
                Err(Problem::error(word.span, format!("`{}` may not be a number", word.text)))
            }
            Some(Binding::Value(_)) => Err(not_constant(word)),
            None if self.dialect.table.definition(word.text, !self.rule.is_built_in).is_some() => {
                self.defined(word, Vec::new())
            }
            None => self.predefined(word).ok_or_else(|| self.unbound(word)),
        }
    }

    fn defined(&mut self, name: Word, arguments: Vec<Expr>) -> Result<Expr> {
        let (value, assumptions) = Meaning::of_numbers(self.set.setting(self.rule), name, arguments)?;
        // Only the linker's refusals may be taken for granted, so here they are tested.
        assumptions.into_iter().for_each(|assumption| self.require(assumption, name.span));
        Ok(value)
    }

    fn arguments(&mut self, term: &'a Term<'a>) -> Result<Vec<Expr>> {
        term.items.iter().map(|item| self.expression(item)).collect()
    }

    fn call(&mut self, term: &'a Term<'a>) -> Result<Expr> {
        let (head, count) = (self.substitute(term.head), term.items.len());
        let miscounted = |wanted| Problem::error(term.span, format!("`{}` takes {wanted} argument(s)", head.text));
        if let Some(name) = head.text.strip_prefix("target.") {
            let hooks = &self.dialect.hooks;
            let known = hooks.iter().find(|hook| hook.0 == name);
            let word = Word { text: name, ..head };
            let &(name, wanted) = known.ok_or_else(|| unknown("hook", word, hooks.iter().map(|hook| hook.0)))?;
            if count != wanted {
                return Err(miscounted(wanted));
            }
            return Ok(Expr::Ask(name, term.items.iter().map(|it| self.hook_argument(it)).collect::<Result<_>>()?));
        }
        if let Some(&(_, property)) = PROPERTIES.iter().find(|(name, _)| *name == head.text) {
            let [subject] = &term.items[..] else { return Err(miscounted(1)) };
            return match self.lookup(subject.head).filter(|_| subject.form == TermForm::Atom) {
                Some(Binding::Value(_)) if property == Property::Unsigned => Err(not_constant(subject.head)),
                _ if property == Property::IsNeeded && (!self.is_in_guard || self.rule.is_combine()) => {
                    Err(Problem::error(head.span, "only the guard of a selection pattern can ask this"))
                }
                Some(Binding::Value(slot) | Binding::Constant(slot)) => Ok(Expr::Of(property, slot)),
                _ => Err(Problem::error(subject.span, format!("`{}` takes the name of a matched node", head.text))),
            };
        }
        match (head.text, count) {
            ("access_size", 0) => return Ok(Expr::AccessSize),
            ("case", 2..) => {
                let mut choices = self.arguments(term)?;
                return Ok(Expr::Case(Box::new(choices.remove(0)), choices));
            }
            (name, _) if self.dialect.table.definition(name, !self.rule.is_built_in).is_some() => {
                let arguments = self.arguments(term)?;
                return self.defined(head, arguments);
            }
            _ => {}
        }
        if let Some(function) = Function::named(head.text, count) {
            return Ok(Expr::of(function, self.arguments(term)?));
        }
        match FUNCTIONS.iter().find(|(name, ..)| *name == head.text) {
            Some(&(_, wanted, _)) => Err(miscounted(wanted)),
            None => {
                let names = FUNCTIONS.iter().map(|it| it.0).chain(PROPERTIES.iter().map(|it| it.0));
                Err(unknown("function", head, names))
            }
        }
    }

    /// A hook may also be asked about an operation, which it gets as a number.
    fn hook_argument(&mut self, term: &'a Term<'a>) -> Result<Expr> {
        match Op::named(self.substitute(term.head).text).filter(|_| term.form == TermForm::Atom) {
            Some(op) => Ok(Expr::Int(op as i128)),
            None => self.expression(term),
        }
    }

    pub(super) fn unbound(&self, word: Word) -> Problem {
        unknown("name", word, self.names.iter().map(|(name, _)| *name))
    }
}

fn not_constant(word: Word) -> Problem {
    Problem::error(word.span, format!("`{}` is not a constant", word.text))
        .help("a name that starts with a capital letter matches constants")
}
