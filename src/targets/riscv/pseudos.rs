//! An opcode for each row of `pseudos.rules`, and the operands that only they take.

use super::isa::{self, ANY, DOUBLE, OPERANDS, SINGLE};
use crate::ir::AtomicOp::{Add, And, Max, Min, Nand, Or, Sub, UMax, UMin, Xchg, Xor};
use crate::mc::Access::{Read, Write};
use crate::mc::OperandKind as Kind;
use crate::targets::common::pseudos::{CONDITIONS, pseudo_instructions};

#[rustfmt::skip]
const OPERATIONS: &[(&str, i64)] = &[
    ("xchg", Xchg as i64), ("add", Add as i64), ("sub", Sub as i64), ("and", And as i64), ("nand", Nand as i64),
    ("or", Or as i64), ("xor", Xor as i64), ("max", Max as i64), ("min", Min as i64), ("umax", UMax as i64),
    ("umin", UMin as i64),
];

static MORE_OPERANDS: &[Kind] = &[
    Kind::choice("cond", CONDITIONS),
    Kind::choice("operation", OPERATIONS),
    Kind::reg("chosen", Read, &ANY).or_number().hinted(),
    Kind::reg("other", Read, &ANY).or_number().hinted(),
    Kind::reg("sd", Write, &SINGLE),
    Kind::reg("chosen_s", Read, &SINGLE).hinted(),
    Kind::reg("other_s", Read, &SINGLE).hinted(),
    Kind::reg("dd", Write, &DOUBLE),
    Kind::reg("chosen_d", Read, &DOUBLE).hinted(),
    Kind::reg("other_d", Read, &DOUBLE).hinted(),
    Kind::reg("x", Read, &ANY),
    Kind::reg("y", Read, &ANY),
    Kind::reg("address", Read, &ANY),
    Kind::reg("mask", Read, &ANY),
];

pseudo_instructions!("riscv/pseudos", isa::TABLE, isa::feature::FEATURES, OPERANDS, MORE_OPERANDS);
