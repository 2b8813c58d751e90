//! Removes, on RV64, the sign extensions of 32-bit values that change nothing or that nobody looks at.

use super::isa::op::*;
use super::isa::reg::ZERO;
use super::pseudos::{LI, SELECT};
use crate::mir::{Function, Inst, Operand, Reg, VReg, generic};
use crate::support::bits::fits_signed;
use crate::support::index::IndexVec;
use crate::targets::common::flow::{phi_pairs, spread, undefined_phis};

pub(super) fn drop_needless_extensions(function: &mut Function) {
    if insts(function).any(is_extension) {
        let is_arbitrary = arbitrary_values(function);
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
            if is_extension(inst) && register(inst, 1).is_some_and(|source| !is_arbitrary[source]) {
                make_copy(inst);
            }
        }
    }
    if insts(function).any(|inst| matches!(inst.opcode, ADDW | SLLIW) || is_extension(inst)) {
        let is_read_whole = values_read_whole(function);
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
            match inst.opcode {
                _ if register(inst, 0).is_none_or(|result| is_read_whole[result]) => {}
                ADDIW if is_extension(inst) => make_copy(inst),
                // These compress more often.
                ADDW => inst.opcode = ADD,
                SLLIW => inst.opcode = SLLI,
                _ => {}
            }
        }
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.insts)
}

fn register(inst: &Inst, position: usize) -> Option<VReg> {
    match inst.operands.get(position) {
        Some(&Operand::Reg(Reg::Virtual(reg), _)) => Some(reg),
        _ => None,
    }
}

fn immediate(inst: &Inst) -> Option<i64> {
    if let Some(&Operand::Imm(value)) = inst.operands.last() { Some(value) } else { None }
}

fn is_extension(inst: &Inst) -> bool {
    inst.opcode == ADDIW && immediate(inst) == Some(0) && register(inst, 1).is_some()
}

fn make_copy(inst: &mut Inst) {
    inst.opcode = generic::COPY;
    inst.operands.pop();
}

/// The registers that may hold something else than a sign-extended word.
fn arbitrary_values(function: &Function) -> IndexVec<VReg, bool> {
    let mut seeds = undefined_phis(function);
    let mut edges = Vec::from_iter(phi_pairs(function).map(|(result, input)| (input, result)));
    for inst in insts(function) {
        let sources = match (inst.opcode, immediate(inst)) {
            (
                ADDW | SUBW | MULW | DIVW | DIVUW | REMW | REMUW | SLLW | SRLW | SRAW | ADDIW | SLLIW | SRLIW | SRAIW,
                _,
            )
            | (LB | LBU | LH | LHU | LW | SLT | SLTU | SLTI | SLTIU, _)
            | (ANDI, Some(0..))
            | (SRLI, Some(33..))
            | (SRAI, Some(32..)) => continue,
            (LI, Some(value)) if fits_signed(value, 32) => continue,
            (generic::COPY | ANDI | ORI | XORI | SRAI, _) => 1..2,
            (AND | OR | XOR | MIN | MINU | MAX | MAXU, _) => 1..3,
            (SELECT, _) => 4..6,
            _ => {
                seeds.extend(inst.defs().filter_map(|reg| if let Reg::Virtual(reg) = reg { Some(reg) } else { None }));
                continue;
            }
        };
        let Some(result) = register(inst, 0) else { continue };
        for &source in &inst.operands[sources] {
            match source {
                Operand::Reg(Reg::Virtual(source), _) => edges.push((source, result)),
                Operand::Reg(Reg::Physical(ZERO), _) | Operand::Imm(_) => {}
                _ => seeds.push(result),
            }
        }
    }
    spread(function, seeds, &edges)
}

/// The registers whose upper half may matter.
fn values_read_whole(function: &Function) -> IndexVec<VReg, bool> {
    let (mut seeds, mut edges) = (Vec::new(), Vec::from_iter(phi_pairs(function)));
    for inst in insts(function) {
        for (position, &operand) in inst.operands.iter().enumerate() {
            let Operand::Reg(Reg::Virtual(input), role) = operand else { continue };
            match (inst.opcode, position, immediate(inst)) {
                _ if role.is_def() => {}
                (
                    ADDW | SUBW | MULW | DIVW | DIVUW | REMW | REMUW | SLLW | SRLW | SRAW | ADDIW | SLLIW | SRLIW
                    | SRAIW,
                    ..,
                )
                | (ROLW | RORW | RORIW | CLZW | CTZW | CPOPW | SEXT_B | SEXT_H | ZEXT_H_RV64 | SLLI_UW, ..)
                | (SB | SH | SW, 0, _)
                | (ADD_UW | SH1ADD_UW | SH2ADD_UW | SH3ADD_UW, 1, _)
                | (SLL | SRL | SRA, 2, _)
                | (ANDI, _, Some(0..))
                | (SLLI, _, Some(32..)) => {}
                // The low half of the result depends on the low halves of the inputs alone.
                (generic::COPY | ADD | SUB | MUL | AND | OR | XOR | ADDI | ANDI | ORI | XORI | SLL | SLLI, ..)
                | (SELECT, 4.., _)
                    if let Some(result) = register(inst, 0) =>
                {
                    edges.push((result, input));
                }
                _ => seeds.push(input),
            }
        }
    }
    spread(function, seeds, &edges)
}
