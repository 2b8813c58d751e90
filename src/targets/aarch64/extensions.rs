//! Drops the zero extension of a word that is already extended, as it is after any instruction that writes 32 bits.

use super::isa::op::ORRW_S;
use super::isa::reg::ZR;
use super::pseudos::{MOV, TABLE};
use crate::mc::OperandClass;
use crate::mir::{Function, Inst, Operand, Reg, VReg, generic};
use crate::targets::common::flow::{phi_pairs, spread, undefined_phis};

/// The result and the input of a `mov` of 32 bits.
fn as_extension(inst: &Inst) -> Option<(Reg, VReg)> {
    match (inst.opcode, &inst.operands[..]) {
        (ORRW_S, &[Operand::Reg(to, _), zero, Operand::Reg(Reg::Virtual(from), _), Operand::Imm(0)]) => {
            (zero == Operand::read(ZR)).then_some((to, from))
        }
        _ => None,
    }
}

fn clears_upper_half(inst: &Inst, position: usize) -> bool {
    if let (MOV, &[_, Operand::Imm(value)]) = (inst.opcode, &inst.operands[..]) {
        return value >> 32 == 0;
    }
    let kind = TABLE.get(inst.opcode).and_then(|row| row.operands().get(position));
    kind.is_some_and(|kind| matches!(kind.class, OperandClass::Reg(_, view) if view.names.prefix == "w"))
}

pub(super) fn drop_needless_extensions(function: &mut Function) {
    if !function.blocks.iter().flat_map(|block| &block.insts).any(|inst| as_extension(inst).is_some()) {
        return;
    }
    // Copies and phis are taken to be extended until one of their inputs turns out not to be.
    let mut dirty = undefined_phis(function);
    let mut flows = Vec::from_iter(phi_pairs(function).map(|(result, input)| (input, result)));
    for inst in function.blocks.iter().flat_map(|block| &block.insts) {
        for (position, &operand) in inst.operands.iter().enumerate() {
            match (operand, &inst.operands[..]) {
                (Operand::Reg(Reg::Virtual(to), _), &[_, Operand::Reg(Reg::Virtual(from), _)])
                    if inst.opcode == generic::COPY =>
                {
                    flows.push((from, to));
                    break;
                }
                (Operand::Reg(Reg::Virtual(to), role), _) if role.is_def() && !clears_upper_half(inst, position) => {
                    dirty.push(to)
                }
                _ => {}
            }
        }
    }
    let is_dirty = spread(function, dirty, &flows);
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Some((to, from)) = as_extension(inst).filter(|&(_, from)| !is_dirty[from]) {
            *inst = Inst { origin: inst.origin, ..Inst::copy(to, from) };
        }
    }
}
