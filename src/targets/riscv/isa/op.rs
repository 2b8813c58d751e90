//! An opcode for each row of `instructions.rules`.

use super::{DOUBLES, OPERANDS, SINGLES};

crate::mc::declared_in!(
    "riscv/isa/instructions",
    0,
    super::feature::FEATURES,
    &[("", &[OPERANDS]), ("S", &[OPERANDS, SINGLES]), ("D", &[OPERANDS, DOUBLES])]
);

pub(crate) const COUNT: usize = ROWS.len();
