//! The statements of a meaning: assignments, stores, and the words that only mark an effect.

use super::scope::{Elaborator, Scope, Value};
use super::{Action, BOX, Effect, Kind, Place, Register, TermId};
use crate::dag::{Op, Type};
use crate::rules::Expr;
use crate::rules::outline::effect_named;
use crate::support::diagnostic::{Problem, Result};
use crate::syntax::{Definition, Statement, Term};

impl Elaborator<'_> {
    pub(super) fn statements<'a>(
        &mut self,
        statements: &'a [Statement<'a>],
        scope: &mut Scope<'a>,
        outer: Option<TermId>,
    ) -> Result<()> {
        for statement in statements {
            let (place, term, own) = match statement {
                Statement::Let(name, term) => {
                    let value = self.value(term, scope, None)?;
                    scope.names.push((name.text, value));
                    continue;
                }
                Statement::Act { place, term, condition } => (place, term, condition),
            };
            let condition = match own.as_ref().map(|own| Ok((self.value(own, scope, None)?, own.span))).transpose()? {
                Some((Value::Number(Expr::Int(0)), _)) => continue,
                None | Some((Value::Number(Expr::Int(_)), _)) => outer,
                Some((own, span)) => {
                    let own = self.as_truth(own, span)?;
                    Some(outer.map_or(own, |outer| self.both(outer, own)))
                }
            };
            let effect = match place {
                Some(place) => self.assignment(place, term, scope)?,
                None => self.action(term, scope, condition)?,
            };
            self.meaning.actions.extend(effect.map(|effect| Action { condition, effect }));
        }
        Ok(())
    }

    fn both(&mut self, first: TermId, second: TermId) -> TermId {
        let ty = self.meaning.terms[second].ty;
        let zero = self.add(ty, Kind::Number(Expr::Int(0)));
        self.add_operation(Op::Select, ty, &[first, second, zero])
    }

    fn assignment<'a>(&mut self, place: &'a Term<'a>, term: &'a Term<'a>, scope: &Scope<'a>) -> Result<Option<Effect>> {
        if place.head.text == "pc" {
            return Ok(Some(Effect::Jump(self.typed(term, scope, self.word)?)));
        }
        let Value::Place(place, ty) = self.value(place, scope, None)? else {
            return Err(Problem::error(place.span, "only a register, a flag or `pc` can be given a value"));
        };
        let value = self.typed(term, scope, ty)?;
        Ok(match place {
            Place::Register(Register::Fixed(reg)) if Some(reg) == self.table.zero => None,
            Place::Register(Register::Fixed(reg)) if self.table.counter.is_some_and(|it| it.0 == reg) => {
                // Its lowest bit is no part of an address.
                let even = self.add(ty, Kind::Number(Expr::Int(!1)));
                Some(Effect::Jump(self.add_operation(Op::And, ty, &[value, even])))
            }
            Place::Register(Register::Fixed(reg)) if ty.bits() == 32 && self.boxed.iter().any(|it| it.0 == reg) => {
                let bits = self.add_operation(Op::Bitcast, Type::I32, &[value]);
                let low = self.add_operation(Op::ZeroExtend, Type::I64, &[bits]);
                let ones = self.add(Type::I64, Kind::Number(Expr::Int(BOX.into())));
                Some(Effect::Write(place, self.add_operation(Op::Or, Type::I64, &[low, ones])))
            }
            _ => Some(Effect::Write(place, value)),
        })
    }

    fn action<'a>(
        &mut self,
        term: &'a Term<'a>,
        scope: &Scope<'a>,
        condition: Option<TermId>,
    ) -> Result<Option<Effect>> {
        let head = scope.row.word(term.head);
        match (head.text, &term.items[..]) {
            ("store", [value, address]) => {
                let ty = self.access_type(term, scope)?;
                let whole = self.value(value, scope, None)?;
                let value = self.cut(whole, ty, value.span)?;
                Ok(Some(Effect::Store { value, address: self.typed(address, scope, self.word)? }))
            }
            ("store", _) => Err(Problem::error(term.span, "`store` takes a value and an address")),
            ("trap", []) => Ok(Some(Effect::Trap)),
            ("ordered" | "fence" | "returns" | "nothing", []) => Ok(None),
            ("unknown", effects) => {
                match effects.iter().find(|it| effect_named(scope.row.word(it.head).text).is_none()) {
                    Some(effect) => Err(Problem::error(effect.span, format!("unknown effect `{}`", effect.head.text))),
                    None => Ok(Some(Effect::Unknown)),
                }
            }
            (name, items) if self.is_defined(name) => {
                let arguments = items.iter().map(|item| self.value(item, scope, None)).collect::<Result<_>>()?;
                let ty = self.tagged_type(term, scope)?;
                self.within(head, arguments, ty, |this, definition, inner| match definition {
                    Definition::Statements(body) => this.statements(body, inner, condition).map(|()| None),
                    Definition::Value(..) => Err(unused(term)),
                })
            }
            _ => Err(unused(term)),
        }
    }

    /// The type that a load or a store is tagged with.
    pub(super) fn access_type<'a>(&mut self, access: &'a Term<'a>, scope: &Scope<'a>) -> Result<Type> {
        let ty = self.tagged_type(access, scope)?.filter(|ty| matches!(ty.bits(), 8 | 16 | 32 | 64));
        ty.ok_or_else(|| {
            Problem::error(access.head.span, "an access to memory has 8, 16, 32 or 64 bits")
                .help(format!("tag it: `({}:i32 ...)`", access.head.text))
        })
    }
}

fn unused(term: &Term) -> Problem {
    Problem::error(term.span, "this value is given to nothing").help("assign it: `rd = ...`")
}
