//! What inline assembly asks of a target, and the intrinsics that stand for some.

use super::Emitter;
use crate::mc::PhysReg;
use crate::mir::VReg;

/// What one code of a constraint allows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Constraint {
    /// Any integer register, or any two for a value of two words.
    Integer,
    Float,
    /// One of these registers, the most wanted first.
    Among(&'static [PhysReg]),
    /// One of these registers and the one after it.
    Pair(&'static [PhysReg]),
    /// A symbol, perhaps with an offset.
    Symbol,
    /// An output that is 1 if the flags meet the target's condition of this number, and otherwise 0.
    Condition(i64),
}

/// What an intrinsic does with a register that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RegisterUse {
    Read,
    Write,
    WriteConstant,
}

pub(crate) trait InlineAssembly {
    /// The meaning of a code such as `l`, `cr` or `@cceq`. It is asked before the codes that every target has.
    /// `is_wide` tells that the operand is wider than a word.
    fn constraint(&self, _code: &str, _is_wide: bool) -> Option<Constraint> {
        None
    }

    /// Whether a code such as `I` takes this number.
    fn takes_constant(&self, _code: &str, _value: i64) -> bool {
        false
    }

    /// Gives `result` the value of a [`Constraint::Condition`], and leaves the flags alone.
    fn read_condition(&self, _emitter: &mut Emitter, _result: VReg, _condition: i64) {
        unreachable!("the target has no flag outputs")
    }

    /// The template and the constraints of the statement that an intrinsic stands for. `name` is what follows `llvm.`.
    fn builtin(&self, _name: &str) -> Option<[&'static str; 2]> {
        None
    }

    /// Why an intrinsic has no such statement, if it belongs to an extension with no rows.
    fn excuse_for_builtin(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// The mnemonic that copies any integer register to another.
    fn copy_mnemonic(&self) -> Option<&'static str> {
        None
    }

    /// The template and the constraint that move `$0` from or to a system register. The assembler checks the name.
    fn system_register(&self, _name: &str, _usage: RegisterUse) -> Option<(String, &'static str)> {
        None
    }
}
