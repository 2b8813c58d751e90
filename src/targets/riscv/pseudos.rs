//! An opcode for each row of `pseudos.rules`, and the operands that only they take.

use super::isa::{self, ANY, OPERANDS};
use crate::mc::Access::Read;
use crate::mc::OperandKind as Kind;
use crate::targets::common::pseudos::{CONDITIONS, pseudo_instructions};

static MORE_OPERANDS: &[Kind] = &[
    Kind::choice("cond", CONDITIONS),
    Kind::reg("chosen", Read, &ANY).or_number().hinted(),
    Kind::reg("other", Read, &ANY).or_number().hinted(),
    Kind::reg("x", Read, &ANY),
    Kind::reg("y", Read, &ANY),
    Kind::reg("address", Read, &ANY),
    Kind::reg("mask", Read, &ANY),
];

pseudo_instructions!("riscv/pseudos", isa::TABLE, isa::feature::FEATURES, OPERANDS, MORE_OPERANDS);
