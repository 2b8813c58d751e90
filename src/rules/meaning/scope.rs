//! What the names in a meaning stand for, and the definitions that it may use.

use super::{Argument, Kind, Meaning, Place, Register, Term, TermId};
use crate::dag::{Op, Type};
use crate::mc::{PhysReg, Table};
use crate::rules::Expr;
use crate::rules::outline::{MOST_NESTED, MOST_TERMS, TOO_LARGE};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::syntax::{Body, Definition, Substitution, Word, is_same};

/// Numbers and registers take their type from where they are used.
#[derive(Clone)]
pub(super) enum Value {
    Number(Expr),
    /// With the type of all that the operand names. Fewer bits of it may be read.
    Place(Place, Type),
    Term(TermId),
}

impl Value {
    pub(super) fn of(argument: &Argument, position: u8, ty: Type) -> Self {
        match argument {
            Argument::Number(number) => Self::Number(number.clone()),
            Argument::Register(known) => {
                Self::Place(Place::Register(known.map_or(Register::Operand(position), Register::Fixed)), ty)
            }
        }
    }

    pub(super) fn into_number(self, span: Span) -> Result<Expr> {
        match self {
            Self::Number(number) => Ok(number),
            _ => Err(Problem::error(span, "expected a number that the instruction's immediates settle")
                .help("on registers, write an operation such as `(add x, y)`")),
        }
    }
}

pub(super) struct Scope<'a> {
    pub(super) row: Substitution<'a>,
    pub(super) names: Vec<(&'a str, Value)>,
    /// What the tag `type` means.
    pub(super) ty: Type,
}

impl<'a> Scope<'a> {
    pub(super) fn new(row: Substitution<'a>, names: Vec<(&'a str, Value)>, ty: Type) -> Self {
        Self { row, names, ty }
    }

    pub(super) fn lookup(&self, name: &str) -> Option<&Value> {
        self.names.iter().rfind(|entry| is_same(entry.0, name)).map(|entry| &entry.1)
    }
}

/// Builds one [`Meaning`].
pub(super) struct Elaborator<'t> {
    pub(super) table: &'t Table,
    pub(super) word: Type,
    /// The bytes of the instruction.
    pub(super) size: usize,
    pub(super) meaning: Meaning,
    /// The operands whose floats are [boxed](crate::mc::Contents::Boxed), and whether reading them checks that.
    pub(super) boxed: Vec<(PhysReg, bool)>,
    /// Whether the text at hand is a user's.
    is_users: bool,
    steps: u32,
    nesting: usize,
}

impl<'t> Elaborator<'t> {
    pub(super) fn new(table: &'t Table, word: Type, size: usize, is_users: bool) -> Self {
        Self { table, word, size, is_users, meaning: Meaning::default(), boxed: Vec::new(), steps: 0, nesting: 0 }
    }

    pub(super) fn add(&mut self, ty: Type, kind: Kind) -> TermId {
        self.meaning.terms.push(Term { ty, kind })
    }

    pub(super) fn add_operation(&mut self, op: Op, ty: Type, operands: &[TermId]) -> TermId {
        self.add(ty, Kind::Operation(op, operands.into(), Expr::Int(0)))
    }

    /// The address of the instruction plus some bytes.
    pub(super) fn pc_plus(&mut self, bytes: usize) -> TermId {
        let operands = [Kind::Pc, Kind::Number(Expr::Int(bytes as i128))].map(|kind| self.add(self.word, kind));
        self.add_operation(Op::Add, self.word, &operands)
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.table.definition(name, self.is_users).is_some()
    }

    /// Counts work toward the limit.
    pub(super) fn spend(&mut self, steps: u32, span: Span) -> Result<()> {
        self.steps += steps;
        if self.steps > MOST_TERMS || self.nesting > MOST_NESTED {
            Err(Problem::error(span, TOO_LARGE))
        } else {
            Ok(())
        }
    }

    pub(super) fn defined_value(&mut self, name: Word, arguments: Vec<Value>, ty: Option<Type>) -> Result<Value> {
        self.within(name, arguments, ty, |this, definition, scope| {
            let Definition::Value(body, assumptions) = definition else {
                return Err(Problem::error(name.span, "it acts, and has no value"));
            };
            for assumption in assumptions {
                let assumption = this.number(assumption, scope)?;
                this.meaning.assumptions.push(assumption);
            }
            this.value(body, scope, ty.map(super::terms::Want::Hint))
        })
    }

    /// Does `work` in the body of a definition. An error there is reported where the definition is used, since it may
    /// stand in another file.
    pub(super) fn within<T>(
        &mut self,
        name: Word,
        arguments: Vec<Value>,
        ty: Option<Type>,
        work: impl FnOnce(&mut Self, &'static Definition<'static>, &mut Scope<'static>) -> Result<T>,
    ) -> Result<T> {
        let (declaration, is_users) =
            self.table.definition(name.text, self.is_users).expect("the caller has looked it up");
        let item = declaration.item();
        let Body::Define(parameters, definition) = &item.body else { unreachable!("the table lists definitions") };
        if parameters.len() != arguments.len() {
            return Err(Problem::error(name.span, format!("`{}` takes {} argument(s)", name.text, parameters.len())));
        }
        let names = parameters.iter().map(|it| it.text).zip(arguments).collect();
        self.nesting += 1;
        self.spend(1, name.span)?;
        let was_users = std::mem::replace(&mut self.is_users, is_users);
        let done = work(self, definition, &mut Scope::new(Substitution::default(), names, ty.unwrap_or(self.word)));
        (self.nesting, self.is_users) = (self.nesting - 1, was_users);
        done.map_err(|problem| {
            let problem = problem.moved_to(name.span);
            if self.nesting == 0 {
                problem.note(format!("this is within the definition of `{}`", name.text))
            } else {
                problem
            }
        })
    }
}
