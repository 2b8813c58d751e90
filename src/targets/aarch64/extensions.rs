//! Drops the zero extension of a word that is already extended, as it is after any instruction that writes 32 bits.

use super::isa::op::ORRW_S;
use super::isa::reg::ZR;
use crate::mir::{Function, Operand, Reg};
use crate::rules::meaning::HalvesTable;
use crate::targets::common::extensions::drop_repeated;

pub(super) fn drop_needless_extensions(function: &mut Function, table: &HalvesTable) {
    drop_repeated(function, table, ZR, |inst| match (inst.opcode, &inst.operands[..]) {
        (ORRW_S, &[_, zero, Operand::Reg(Reg::Virtual(from), _), Operand::Imm(0)]) if zero == Operand::read(ZR) => {
            Some(from)
        }
        _ => None,
    });
}
