//! Which instructions will be compressed, or could be with the right registers.
//!
//! `isa/pairs.rs` decides that in the end. It needs physical registers and known offsets, so this is an estimate of it.

use super::isa::op::*;
use super::isa::reg::{A0, A1, A2, A3, A4, A5, S0, S1, SP, ZERO};
use crate::hooks::ShortForm;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Inst, Operand, Reg};
use crate::support::bits::{fits_signed, sign_extend};

/// The registers that a 3-bit field can name.
pub(super) const COMPACT: RegSet = RegSet::of(&[S0, S1, A0, A1, A2, A3, A4, A5]);

/// What `inst` needs of its registers, if its other operands allow a short form that depends on them.
#[inline]
pub(super) fn needs(inst: &Inst) -> Option<ShortForm> {
    let (compact, same_as_result) = match (inst.opcode, &inst.operands[..]) {
        (LW | SW, &[_, Operand::Reg(..), Operand::Imm(offset)]) if offset & !0x7c == 0 => (0b11, None),
        (LD | SD, &[_, Operand::Reg(..), Operand::Imm(offset)]) if offset & !0xf8 == 0 => (0b11, None),
        (ADDI, &[_, Operand::Slot(_), Operand::Imm(offset)]) if offset & !0x3fc == 0 => (0b1, None),
        (ADDI | ADDIW, &[_, _, Operand::Imm(value)]) if fits_signed(value, 6) => (0, Some(1)),
        (ADD | SLLI, _) => (0, Some(1)),
        (ANDI, &[_, _, Operand::Imm(mask)]) if fits_signed(mask, 6) => (0b11, Some(1)),
        (SRLI | SRAI, _) => (0b11, Some(1)),
        (SUB | SUBW | AND | OR | XOR | ADDW, _) => (0b111, Some(1)),
        (BEQ | BNE, &[_, second, _]) if is(second, ZERO) => (0b1, None),
        _ => return None,
    };
    Some(ShortForm { compact, same_as_result })
}

/// Virtual registers are taken to get whatever is needed.
pub(super) fn is_short(inst: &Inst) -> bool {
    let is_stack = |operand| is(operand, SP) || matches!(operand, Operand::Slot(_));
    match (inst.opcode, &inst.operands[..]) {
        (LW | SW, &[_, base, Operand::Imm(offset)]) if is_stack(base) => offset & !0xfc == 0,
        (LD | SD, &[_, base, Operand::Imm(offset)]) if is_stack(base) => offset & !0x1f8 == 0,
        (ADDI, &[_, _, Operand::Imm(0)]) => true,
        (ADDI, &[to, from, Operand::Imm(value)]) if is_stack(from) => {
            if is(to, SP) {
                fits_signed(value, 10)
            } else {
                is_compact(to) && value % 4 == 0 && value < 1024
            }
        }
        (ADDI | ADDIW, &[_, from, Operand::Imm(value)]) if is(from, ZERO) => fits_signed(value, 6),
        (LUI, &[_, Operand::Imm(upper)]) => fits_signed(sign_extend(upper as u64, 20), 6),
        _ => needs(inst).is_some_and(|form| meets(inst, form)),
    }
}

fn meets(inst: &Inst, ShortForm { compact, same_as_result }: ShortForm) -> bool {
    let is_result = |position: usize| match (inst.operands[0].reg(), inst.operands[position].reg()) {
        (Some(Reg::Virtual(_)), Some(Reg::Virtual(_))) => true,
        (result, input) => result == input,
    };
    (0..3).all(|position| compact >> position & 1 == 0 || is_compact(inst.operands[position]))
        && (same_as_result.is_none() || is_result(1) || inst.effects.contains(Effects::COMMUTES) && is_result(2))
}

fn is(operand: Operand, reg: PhysReg) -> bool {
    operand.reg() == Some(Reg::Physical(reg))
}

fn is_compact(operand: Operand) -> bool {
    match operand.reg() {
        Some(Reg::Physical(reg)) => COMPACT.contains(reg),
        other => other.is_some(),
    }
}
