//! An opcode for each row of `instructions.rules`, and the sets of operands that the rows are `using`.

use super::operands::*;
use crate::mc::OperandKind;

type Kinds = &'static [&'static [OperandKind]];

pub(super) static W32: Kinds = &[WORD, COMMON];
pub(super) static X64: Kinds = &[DOUBLEWORD, COMMON];

crate::mc::declared_in!(
    "aarch64/isa/instructions",
    0,
    super::feature::FEATURES,
    &[
        ("", &[SIZE_8, COMMON]),
        ("W", W32),
        ("X", X64),
        ("S", &[SINGLE, COMMON]),
        ("D", &[DOUBLE, COMMON]),
        ("BY_1", &[SIZE_1, COMMON]),
        ("BY_2", &[SIZE_2, COMMON]),
        ("BY_4", &[SIZE_4, COMMON]),
        ("BY_8", &[SIZE_8, COMMON]),
        ("BY_16", &[SIZE_16, COMMON]),
    ]
);
