//! Declares the instructions that only a code generator knows.

use crate::mc::{Immediate, OperandKind};

/// Operands that are never encoded, so that any number or reference fits.
pub(crate) static UNBOUNDED: &[OperandKind] = &[
    OperandKind::imm("value", Immediate::signed(64)),
    OperandKind::imm("symbol", Immediate::signed(64)),
    OperandKind::imm("table", Immediate::signed(64)),
];

/// Declares rows without encodings, `TABLE` with the machine's rows and these, and `inst`, which builds any of them.
///
/// ```text
/// pseudo_instructions! {
///     extending isa::TABLE, using isa::OPERANDS;
///     RET  "ret"  I  RETURN | BARRIER;
/// }
/// ```
macro_rules! pseudo_instructions {
    (extending $machine:path, using $($kinds:path),+; $($rows:tt)*) => {
        $crate::mc::instructions! {
            pseudo PSEUDOS using $($kinds,)+ $crate::targets::common::pseudos::UNBOUNDED;
            $($rows)*
        }

        pub(super) static TABLE: $crate::mc::Table = $machine.with_pseudos(&PSEUDOS);

        pub(super) fn inst(opcode: $crate::mc::Opcode, operands: &[$crate::mir::Operand]) -> $crate::mir::Inst {
            $crate::mir::Inst::new(opcode, TABLE[opcode].effects, operands)
        }
    };
}
pub(crate) use pseudo_instructions;
