//! Removes, on RV64, the sign extensions of 32-bit values that change nothing or that nobody looks at.

use super::isa::feature::ZCB;
use super::isa::op::*;
use super::isa::reg::ZERO;
use super::pseudos::LOW_WORD;
use crate::mc::Features;
use crate::mir::{Function, Inst, Operand, Reg, VReg, generic};
use crate::rules::meaning::HalvesTable;
use crate::targets::common::extensions::{drop_repeated, insts, read_whole};

pub(super) fn drop_needless_extensions(function: &mut Function, table: &HalvesTable, features: Features) {
    drop_repeated(function, table, ZERO, extended_by);
    let has_short_product = features.contains(ZCB);
    let may_shrink = |opcode| matches!(opcode, ADDW | SLLIW | LOW_WORD) || opcode == MULW && has_short_product;
    if !insts(function).any(|inst| may_shrink(inst.opcode) || extended_by(inst).is_some()) {
        return;
    }
    let is_read_whole = read_whole(function, table);
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        match (inst.opcode, inst.operands.first()) {
            (LOW_WORD, _) => inst.opcode = generic::COPY,
            (_, Some(&Operand::Reg(Reg::Virtual(result), _))) if is_read_whole[result] => {}
            (_, Some(Operand::Reg(Reg::Physical(_), _))) => {}
            (ADDIW, _) if extended_by(inst).is_some() => {
                inst.opcode = generic::COPY;
                inst.operands.pop();
            }
            // These compress more often.
            (ADDW, _) => inst.opcode = ADD,
            (SLLIW, _) => inst.opcode = SLLI,
            (MULW, _) if has_short_product => inst.opcode = MUL,
            _ => {}
        }
    }
}

fn extended_by(inst: &Inst) -> Option<VReg> {
    match (inst.opcode, &inst.operands[..]) {
        (ADDIW, &[_, Operand::Reg(Reg::Virtual(from), _), Operand::Imm(0)]) => Some(from),
        _ => None,
    }
}
