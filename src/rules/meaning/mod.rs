//! What an instruction does, as typed terms that can be run, proved and matched.
//!
//! A meaning is total: no operation in it is poison or undefined ([`compute`] says what each gives). Its terms read the
//! state from before the instruction, and only then do its actions write, in order.

mod float;
mod halves;
mod scope;
mod statements;
mod terms;

use smallvec::SmallVec;

pub(crate) use self::float::{BOX, QUIET_NAN, compute_float};
pub(crate) use self::halves::{Halves, HalvesTable};
use self::scope::{Elaborator, Scope, Value};
use super::Expr;
use crate::dag::evaluate::Operation;
use crate::dag::{Op, Type};
use crate::mc::{Contents, Opcode, OperandClass, PhysReg, Table};
use crate::support::bits::{low_mask, sign_extend};
use crate::support::diagnostic::{Diagnostic, Result};
use crate::support::index::{IndexVec, index_type};
use crate::support::source::Source;
use crate::syntax::{Body, Contract, Substitution, Word};

index_type!(TermId, "term");

#[derive(Debug, Default)]
pub(crate) struct Meaning {
    /// Each comes after its operands. Every load among them happens, whatever the conditions of the actions.
    pub(crate) terms: IndexVec<TermId, Term>,
    pub(crate) actions: Vec<Action>,
    /// What the definitions that it uses let a proof take for granted.
    pub(crate) assumptions: Vec<Expr>,
}

/// An integer of up to 64 bits, or a float of 16, 32 or 64.
#[derive(Debug)]
pub(crate) struct Term {
    pub(crate) ty: Type,
    pub(crate) kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// The low bits of a number. It is an [`Expr::Int`] if all the arguments were.
    Number(Expr),
    /// The low bits of a register.
    Read(Place),
    /// The address of the instruction.
    Pc,
    /// Any value.
    Undefined,
    /// The little-endian bytes at an address.
    Load(TermId),
    /// An operation of the DAG, with the condition, the number of bits or the way of rounding that it takes, or else 0.
    Operation(Op, SmallVec<[TermId; 3]>, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Register(Register),
    /// The upper half of a register of 128 bits.
    High(Register),
    /// One of [`FLAGS`](super::outline::FLAGS), which has one bit.
    Flag(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Register {
    /// Whichever the operand at this position turns out to be.
    Operand(u8),
    Fixed(PhysReg),
}

#[derive(Debug)]
pub(crate) struct Action {
    /// The action is skipped where this is zero.
    pub(crate) condition: Option<TermId>,
    pub(crate) effect: Effect,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    /// The rest of the register becomes zero, its upper half too, unless a later action writes that.
    Write(Place, TermId),
    Jump(TermId),
    Store {
        value: TermId,
        address: TermId,
    },
    /// The program stops.
    Trap,
    /// The row does not say what happens, so it can be neither run nor proved.
    Unknown,
}

/// What is known of one operand.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    /// Where the register is given, the table's zero register, its program counter and the boxes around floats act as
    /// the hardware's do.
    Register(Option<PhysReg>),
    Number(Expr),
}

/// A table, the type of a pointer, and whether the text at hand is a user's.
pub(super) type Setting<'a> = (&'a Table, Type, bool);

impl Meaning {
    /// That of an instruction with one argument for each of its operands, on a machine whose pointers are `word`s.
    pub(crate) fn of(
        table: &Table,
        word: Type,
        opcode: Opcode,
        arguments: &[Argument],
    ) -> std::result::Result<Self, Diagnostic> {
        let row = &table[opcode];
        let Some((declaration, repeat)) = row.declaration else {
            return Ok(Self { actions: vec![Action { condition: None, effect: Effect::Unknown }], ..Self::default() });
        };
        let item = declaration.item();
        let Body::Instruction(text) = &item.body else { unreachable!("a row is declared as an instruction") };
        let operands = (0..).zip(row.operands()).zip(arguments).map(|((position, kind), argument)| {
            let ty = match kind.class {
                OperandClass::Reg(_, view) => contents_type(view.contents, word),
                _ => word,
            };
            (kind.name, Value::of(argument, position, ty))
        });
        let substitution = item.substitution(repeat.into());
        let mut scope = Scope::new(substitution, operands.collect(), word);
        let mut elaborator = Elaborator::new(table, word, row.size(), opcode.is_users());
        for (kind, argument) in row.operands().iter().zip(arguments) {
            if let (OperandClass::Reg(_, view), &Argument::Register(Some(reg))) = (kind.class, argument)
                && let Contents::Boxed { checked } = view.contents
            {
                elaborator.boxed.push((reg, checked));
            }
        }
        let done = elaborator.statements(&text.meaning, &mut scope, None);
        done.map_err(|problem| Source::new(declaration.file_name, declaration.file_text).locate(problem))?;
        Ok(elaborator.meaning)
    }

    /// The value whose low bits a fragment promises for a node of type `ty`, and what it promises of its outputs.
    pub(super) fn of_contract(
        (table, word, is_users): Setting,
        (contract, ty, access_size): (&Contract, Type, u32),
        outputs: &[Argument],
    ) -> Result<(Self, TermId, Vec<Expr>)> {
        let named = (0..).zip(&contract.outputs).zip(outputs);
        let named = named.map(|((position, name), output)| (name.head.text, Value::of(output, position, word)));
        let scope = Scope::new(
            Substitution::default(),
            named.chain([("access_size", Value::Number(Expr::Int(access_size.into())))]).collect(),
            ty,
        );
        let mut elaborator = Elaborator::new(table, word, 0, is_users);
        let value = match contract.is_test {
            true => elaborator.truth(&contract.value, &scope)?,
            false => elaborator.at_least(&contract.value, &scope, ty)?,
        };
        let promises = contract.guards.iter().map(|guard| elaborator.number(guard, &scope)).collect::<Result<_>>()?;
        Ok((elaborator.meaning, value, promises))
    }

    /// What the `define` called `name` makes of some numbers, and what a proof may then assume.
    pub(super) fn of_numbers(
        (table, word, is_users): Setting,
        name: Word,
        numbers: Vec<Expr>,
    ) -> Result<(Expr, Vec<Expr>)> {
        let mut elaborator = Elaborator::new(table, word, 0, is_users);
        let value = elaborator.defined_value(name, numbers.into_iter().map(Value::Number).collect(), None)?;
        Ok((value.into_number(name.span)?, elaborator.meaning.assumptions))
    }
}

/// The type at which a meaning sees a register.
pub(crate) fn contents_type(contents: Contents, word: Type) -> Type {
    match contents {
        Contents::Word => word,
        Contents::Int(bits) => Type::Int(bits),
        Contents::Float(bits) => Type::Float(bits),
        Contents::Boxed { .. } => Type::Float(32),
    }
}

/// What an operation on integers gives in a meaning. Where the DAG's has no result, a shift moves every bit out, a
/// division by zero gives all ones and leaves the dividend as its remainder, and a quotient that overflows wraps.
pub(crate) fn compute(operation: Operation, operands: &[u64]) -> u64 {
    operation.evaluate(operands).unwrap_or_else(|| {
        let is_by_zero = operands.get(1) == Some(&0);
        low_mask(operation.width)
            & match operation.op {
                Op::Sra => (sign_extend(operands[0], operation.width) >> 63) as u64,
                Op::UDiv | Op::SDiv if is_by_zero => u64::MAX,
                Op::SDiv => operands[0],
                Op::URem | Op::SRem if is_by_zero => operands[0],
                _ => 0,
            }
    })
}
