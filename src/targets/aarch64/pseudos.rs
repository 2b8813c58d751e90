//! An opcode for each row of `pseudos.rules`, and the operands that only they take.

use super::isa::reg::x;
use super::isa::{self, COMMON};
use crate::mc::{Immediate, OperandKind as Kind, PhysReg};
use crate::targets::common::pseudos::pseudo_instructions;

pub(super) const SCRATCH: PhysReg = x(16);
pub(super) const SECOND_SCRATCH: PhysReg = x(17);

static MORE_OPERANDS: &[Kind] = &[
    Kind::imm("count", Immediate::unsigned(32)),
    Kind::imm("log", Immediate::unsigned(2)),
    Kind::imm("operation", Immediate::unsigned(4)),
];

pseudo_instructions!("aarch64/pseudos", isa::TABLE, isa::feature::FEATURES, COMMON, MORE_OPERANDS);
