//! Loads and stores, seen apart from their addressing modes.

use super::isa::Mode;
use super::isa::op::*;
use super::pseudos::TABLE;
use crate::mc::{Effects, Features, Opcode};
use crate::mir::{Inst, Operand, Role};

/// The opcode that names the family of a load or a store, and the mode of this one.
pub(super) fn family(opcode: Opcode) -> Option<(Opcode, Mode)> {
    let mode = match opcode.0 {
        FIRST_ACCESS..FIRST_PAIR => (opcode.0 - FIRST_ACCESS) % 6,
        FIRST_PAIR..Opcode::FIRST_PSEUDO => (opcode.0 - FIRST_PAIR) % 3,
        _ => return None,
    };
    Some((Opcode(opcode.0 - mode), Mode::ALL[usize::from(mode)]))
}

fn is_pair(access: Opcode) -> bool {
    access.0 >= FIRST_PAIR
}

pub(super) fn is_load(access: Opcode) -> bool {
    TABLE[access].effects.contains(Effects::LOADS)
}

/// The bytes that it moves in all.
pub(super) fn size(access: Opcode) -> i64 {
    match access {
        STRB | LDRB | LDRSBX | LDRSBW | STRFB | LDRFB => 1,
        STRH | LDRH | LDRSHX | LDRSHW | STRFH | LDRFH => 2,
        STRW | LDRW | LDRSW | STRS | LDRS => 4,
        STRQ | LDRQ | STPX | LDPX | STPD | LDPD => 16,
        STPQ | LDPQ => 32,
        _ => 8,
    }
}

/// What does the work of two.
pub(super) fn paired(access: Opcode) -> Option<Opcode> {
    Some(match access {
        STRW => STPW,
        LDRW => LDPW,
        LDRSW => LDPSW,
        STRX => STPX,
        LDRX => LDPX,
        STRS => STPS,
        LDRS => LDPS,
        STRD => STPD,
        LDRD => LDPD,
        STRQ => STPQ,
        LDRQ => LDPQ,
        _ => return None,
    })
}

fn takes(opcode: Opcode, offset: i64) -> bool {
    TABLE[opcode].operands().last().is_some_and(|kind| kind.fits(offset, Features::NONE))
}

/// The row of a family that reaches `offset` from its base.
pub(super) fn reaching(access: Opcode, offset: i64) -> Option<Opcode> {
    let unscaled = (!is_pair(access)).then(|| Mode::Unscaled.of(access));
    [access].into_iter().chain(unscaled).find(|&opcode| takes(opcode, offset))
}

/// A load or a store, of one register or two, at a constant offset from a register or a slot.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) access: Opcode,
    pub(super) base: Operand,
    pub(super) offset: i64,
}

impl Transfer {
    #[inline]
    pub(super) fn of(inst: &Inst) -> Option<Self> {
        match (family(inst.opcode)?, &inst.operands[..]) {
            ((access, Mode::Offset | Mode::Unscaled), &[.., base, Operand::Imm(offset)]) => {
                Some(Self { access, base, offset })
            }
            _ => None,
        }
    }

    /// Whether the two are sure to have no byte in common.
    pub(super) fn is_apart_from(self, other: Self) -> bool {
        self.base == other.base
            && (self.offset + size(self.access) <= other.offset || other.offset + size(other.access) <= self.offset)
    }

    /// `inst`, which is this transfer, in a mode that also adds `step` to its base.
    pub(super) fn with_writeback(self, inst: &Inst, mode: Mode, step: i64) -> Option<Inst> {
        let (opcode, base, values) =
            (mode.of(self.access), self.base.reg()?, &inst.operands[..inst.operands.len() - 2]);
        let address = [Operand::def(base), Operand::Imm(step), Operand::Reg(base, Role::Tied(values.len() as u8))];
        (takes(opcode, step) && values.iter().all(|value| value.reg() != Some(base))).then(|| Inst {
            opcode,
            operands: values.iter().copied().chain(address).collect(),
            ..*inst
        })
    }
}
