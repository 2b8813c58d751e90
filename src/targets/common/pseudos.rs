//! Declares the instructions that only a code generator knows.

use crate::dag::Cond;
use crate::mc::{Immediate, OperandKind};

/// The DAG's own conditions, as an operand.
#[rustfmt::skip]
pub(crate) const CONDITIONS: &[(&str, i64)] = &[
    ("EQ", Cond::Eq as i64), ("NE", Cond::Ne as i64),
    ("LT", Cond::Lt as i64), ("GE", Cond::Ge as i64), ("GT", Cond::Gt as i64), ("LE", Cond::Le as i64),
    ("ULT", Cond::Ult as i64), ("UGE", Cond::Uge as i64), ("UGT", Cond::Ugt as i64), ("ULE", Cond::Ule as i64),
];

/// Operands that are never encoded, so that any number or reference fits.
pub(crate) static UNBOUNDED: &[OperandKind] = &[
    OperandKind::imm("value", Immediate::signed(64)),
    OperandKind::imm("symbol", Immediate::signed(64)).only_symbolic(),
    OperandKind::imm("table", Immediate::signed(64)).only_symbolic(),
];

/// Declares the rows of a `.rules` file, `TABLE` with the machine's rows and these, and `inst`, which builds any of them.
macro_rules! pseudo_instructions {
    ($file:literal, $machine:path, $features:path, $($kinds:path),+) => {
        mod rows {
            use super::*;

            $crate::mc::declared_in!(
                $file,
                $crate::mc::Opcode::FIRST_PSEUDO,
                $features,
                &[("", &[$($kinds,)+ $crate::targets::common::pseudos::UNBOUNDED])]
            );
        }
        pub(super) use rows::*;

        pub(super) static TABLE: $crate::mc::Table = $machine.with_pseudos(&rows::ROWS);

        pub(super) fn inst(opcode: $crate::mc::Opcode, operands: &[$crate::mir::Operand]) -> $crate::mir::Inst {
            $crate::mir::Inst::new(opcode, TABLE[opcode].effects, operands)
        }
    };
}
pub(crate) use pseudo_instructions;
