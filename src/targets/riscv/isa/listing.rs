//! What a listing needs to know beyond the rows.

use super::op::{AUIPC, JALR};
use super::reg::ZERO;
use super::{FORMS, TABLE};
use crate::mc::{Access, Effects, Features, Inst, Operand, PhysReg};

/// The length of an instruction, which its lowest bits give even when it is unknown.
pub(super) fn size(first_byte: u8) -> usize {
    match first_byte.trailing_ones() {
        0..2 => 2,
        2..5 => 4,
        5 => 6,
        6 => 8,
        _ => 2,
    }
}

/// The target of a `jalr` whose base an `auipc` has set, with no jump between them.
pub(super) fn destination(
    inst: &Inst,
    address: u64,
    features: Features,
    known: &mut Vec<(PhysReg, u64)>,
) -> Option<u64> {
    let expanded = FORMS.expand(inst.opcode, &inst.operands, features);
    let full = expanded.as_ref().unwrap_or(inst);
    let target = match (inst.opcode, &inst.operands[..]) {
        (JALR, &[_, Operand::Reg(base), Operand::Imm(offset)]) => {
            let value =
                if base == ZERO { Some(0) } else { known.iter().find(|entry| entry.0 == base).map(|entry| entry.1) };
            value.map(|value| value.wrapping_add_signed(offset))
        }
        _ => None,
    };
    let Some(row) = TABLE.get(full.opcode) else {
        known.clear();
        return None;
    };
    for (kind, &operand) in row.operands().iter().zip(&full.operands) {
        if kind.access().is_some_and(|access| access != Access::Read) {
            known.retain(|entry| Operand::Reg(entry.0) != operand);
        }
    }
    if let (AUIPC, &[Operand::Reg(reg), Operand::Imm(upper)]) = (full.opcode, &full.operands[..]) {
        known.push((reg, address.wrapping_add_signed(((upper << 12) as i32).into())));
    } else if row.effects.intersects(Effects::BRANCH | Effects::CALL | Effects::RETURN) {
        known.clear();
    }
    target
}
