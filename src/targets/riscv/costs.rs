//! How much code a machine instruction becomes. The bytes are an estimate: compression itself happens in `mc`.

use super::isa::feature::C;
use super::isa::op::*;
use super::isa::reg::{A5, S0, SP, ZERO};
use super::pseudos::*;
use super::{RiscV, constants};
use crate::hooks::{Cost, Costs};
use crate::mc::RegSet;
use crate::mir::{Inst, Operand, Reg, generic};
use crate::support::bits::{fits_signed, sign_extend};

impl Costs for RiscV {
    fn cost(&self, inst: &Inst) -> Cost {
        // How many instructions, and how many of those have a 16-bit form.
        let (instructions, short) = match (inst.opcode, &inst.operands[..]) {
            (LI, &[_, Operand::Imm(value)]) => return constants::cost(value, self.features),
            (generic::IMPLICIT_DEF | generic::UNREACHABLE | generic::ENTRY, _) => (0, 0),
            (generic::COPY | generic::JUMP | CALLR | TAILR | RET | BRIND | BRIND_OFFSET, _) => (1, 1),
            // The linker shortens most calls to one instruction.
            (CALL | CALL_REG | TAIL, _) => (2, 2),
            (LA | LLA | LGA | LA_TLS_GD | JUMP_FAR, _) => (2, 0),
            (LA_TLS_LE | LA_TLS_IE, _) => (3, 0),
            (SELECT, [to, _, _, _, x, y]) if to.reg() == x.reg() || to.reg() == y.reg() => (2, 1),
            (SELECT, _) => (4, 3),
            (TABLE_ENTRY, _) => (5, 2),
            (BRIND_NEAR, _) => (3, 2),
            (CMPXCHG_W | CMPXCHG_D | NAND_W | NAND_D, _) => (5, 0),
            (MASKED_CMPXCHG | MASKED_SWAP | MASKED_ADD | MASKED_SUB | MASKED_NAND | MASKED_MIN | MASKED_MAX, _) => {
                (9, 0)
            }
            _ => (1, u32::from(has_short_form(inst))),
        };
        Cost { instructions, bytes: 4 * instructions - if self.features.contains(C) { 2 * short } else { 0 } }
    }

    fn constant_registers(&self) -> RegSet {
        RegSet::single(ZERO)
    }
}

fn has_short_form(inst: &Inst) -> bool {
    let is = |operand: Operand, reg| operand.reg() == Some(Reg::Physical(reg));
    let is_stack = |operand| is(operand, SP) || matches!(operand, Operand::Slot(_));
    let is_popular = |operand: Operand| match operand.reg() {
        Some(Reg::Physical(reg)) => (S0..=A5).contains(&reg),
        other => other.is_some(),
    };
    let is_same = |to: Operand, from: Operand| match (to.reg(), from.reg()) {
        (Some(Reg::Virtual(_)), Some(Reg::Virtual(_))) => true,
        (to, from) => to == from,
    };
    match (inst.opcode, &inst.operands[..]) {
        (LW | SW | LD | SD, &[value, base, Operand::Imm(offset)]) => {
            let size = if matches!(inst.opcode, LW | SW) { 4 } else { 8 };
            let slots = if is_stack(base) { 64 } else { 32 * i64::from(is_popular(value) && is_popular(base)) };
            offset % size == 0 && (0..slots).contains(&(offset / size))
        }
        (ADDI, &[to, from, Operand::Imm(value)]) if is_stack(from) => {
            value == 0
                || if is(to, SP) { fits_signed(value, 10) } else { is_popular(to) && value % 4 == 0 && value < 1024 }
        }
        (ADDI | ADDIW, &[to, from, Operand::Imm(value)]) => {
            fits_signed(value, 6) && (is_same(to, from) || is(from, ZERO) || value == 0 && inst.opcode == ADDI)
        }
        (LUI, &[_, Operand::Imm(upper)]) => fits_signed(sign_extend(upper as u64, 20), 6),
        (SLLI, &[to, from, _]) => is_same(to, from),
        (SRLI | SRAI, &[to, from, _]) => is_same(to, from) && is_popular(to),
        (ANDI, &[to, from, Operand::Imm(mask)]) => is_same(to, from) && is_popular(to) && fits_signed(mask, 6),
        (ADD, &[to, first, second]) => is_same(to, first) || is_same(to, second),
        (SUB | SUBW, &[to, first, second]) => is_same(to, first) && is_popular(to) && is_popular(second),
        (AND | OR | XOR | ADDW, &[to, first, second]) => {
            (is_same(to, first) || is_same(to, second)) && is_popular(first) && is_popular(second)
        }
        (BEQ | BNE, &[first, second, _]) => is_popular(first) && is(second, ZERO),
        _ => false,
    }
}
