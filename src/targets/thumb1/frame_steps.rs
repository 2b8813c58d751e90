//! What the instructions of prologues and epilogues do, for call-frame information.

use super::isa::op::*;
use super::pseudos::{LITERAL, PROBE_TO};
use crate::hooks::{FrameStep, FrameSteps};
use crate::mir::Inst;
use crate::mir::Operand::Imm;

pub(super) fn steps(inst: &Inst, steps: &mut FrameSteps) {
    use FrameStep::{Add, Load, Multiply, Store};
    match (inst.opcode, &inst.operands[..]) {
        (PUSH, &[_, sp, _, ref list @ ..]) => {
            steps.push(Add(sp, sp, Imm(-4 * list.len() as i64)));
            steps.extend(list.iter().zip(0..).map(|(&reg, n)| Store(reg, sp, 4 * n)));
        }
        (POP, &[_, sp, _, ref list @ ..]) => {
            steps.extend(list.iter().zip(0..).map(|(&reg, n)| Load(reg, sp, 4 * n)));
            steps.push(Add(sp, sp, Imm(4 * list.len() as i64)));
        }
        (STR_SP, &[from, Imm(offset), sp, ..]) => steps.push(Store(from, sp, offset)),
        (LDR_SP, &[to, Imm(offset), sp, ..]) => steps.push(Load(to, sp, offset)),
        (RAISE_SP, &[amount, sp, ..]) => steps.push(Add(sp, sp, amount)),
        (LOWER_SP, &[Imm(amount), sp, ..]) => steps.push(Add(sp, sp, Imm(-amount))),
        (PROBE_TO, &[end, ..]) => steps.push(FrameStep::Approach(end)),
        (SP_PLUS, &[to, offset, sp, ..]) => steps.push(Add(to, sp, offset)),
        (ADD | ADDS_IMM8, &[to, other, ..]) => steps.push(Add(to, to, other)),
        (SUBS_IMM8, &[to, Imm(amount), ..]) => steps.push(Add(to, to, Imm(-amount))),
        (ADDS_IMM3, &[to, from, amount, ..]) => steps.push(Add(to, from, amount)),
        (SUBS_IMM3, &[to, from, Imm(amount), ..]) => steps.push(Add(to, from, Imm(-amount))),
        (MOVS_IMM | LITERAL, &[to, value, ..]) => steps.push(Add(to, value, Imm(0))),
        (LSLS_IMM, &[to, from, Imm(amount), ..]) => steps.push(Multiply(to, from, 1 << amount)),
        (MVNS, &[to, from, ..]) => steps.extend([Multiply(to, from, -1), Add(to, to, Imm(-1))]),
        _ => {}
    }
}
