//! What the instructions of prologues and epilogues do, for call-frame information.

use super::branch_protection;
use super::isa::Access;
use super::isa::op::*;
use super::pseudos::{MOV, PROBE_TO};
use crate::hooks::{FrameStep, FrameSteps};
use crate::mir::{Inst, Operand};

/// The operand of an addition that takes all of its second register, unshifted.
pub(super) const UXTX: Operand = Operand::Imm(3 << 3);

pub(super) fn steps(inst: &Inst, steps: &mut FrameSteps) {
    match (inst.opcode, &inst.operands[..]) {
        (ADDX_I | SUBX_I, &[to, from, Operand::Imm(bits), Operand::Imm(shift), ..]) => {
            let amount = if inst.opcode == ADDX_I { bits << shift } else { -(bits << shift) };
            steps.push(FrameStep::Add(to, from, Operand::Imm(amount)));
        }
        (ADDX_X, &[to, left, right, UXTX, ..]) => steps.push(FrameStep::Add(to, left, right)),
        (MOV, &[to, value, ..]) => steps.push(FrameStep::Add(to, value, Operand::Imm(0))),
        (PROBE_TO, &[end, ..]) => steps.push(FrameStep::Approach(end)),
        (HINT, _) => steps.extend(branch_protection::frame_step(inst)),
        _ => transfer_steps(inst, steps),
    }
}

/// Those of a load or a store of whole words. Any other that adds to its base has only that step.
fn transfer_steps(inst: &Inst, steps: &mut FrameSteps) {
    let Some(at) = inst.operands.iter().position(|operand| matches!(operand, Operand::Imm(_))) else { return };
    let ([values @ .., base], Operand::Imm(offset)) = (&inst.operands[..at], inst.operands[at]) else { return };
    let Some(access) = Access::in_any_mode(inst.opcode) else { return };
    if access.size == 8 * values.len() as i64 {
        let first = if inst.opcode == access.post_index { 0 } else { offset };
        let step = if access.is_load() { FrameStep::Load } else { FrameStep::Store };
        steps.extend(values.iter().zip(0..).map(|(&value, n)| step(value, *base, first + 8 * n)));
    }
    if [access.pre_index, access.post_index].contains(&inst.opcode) {
        steps.push(FrameStep::Add(*base, *base, Operand::Imm(offset)));
    }
}
