//! What the instructions of prologues and epilogues do, for call-frame information.

use super::RiscV;
use super::isa::StackList;
use super::isa::op::*;
use super::pseudos::{LI, PROBE_TO, SAVE};
use crate::hooks::{FrameStep, FrameSteps};
use crate::mc::RegSet;
use crate::mir::{Inst, Operand, Reg};

impl RiscV {
    pub(super) fn steps(&self, inst: &Inst, steps: &mut FrameSteps) {
        let word = i64::from(self.xlen / 8);
        match (inst.opcode, &inst.operands[..]) {
            (ADD | ADDI, &[to, left, right, ..]) => steps.push(FrameStep::Add(to, left, right)),
            (LI, &[to, value, ..]) => steps.push(FrameStep::Add(to, value, Operand::Imm(0))),
            (PROBE_TO, &[end, ..]) => steps.push(FrameStep::Approach(end)),
            (SW | SD | FSW | FSD, &[from, base, Operand::Imm(offset), ..]) => {
                steps.push(FrameStep::Store(from, base, offset));
            }
            (LW | LD | FLW | FLD, &[to, base, Operand::Imm(offset), ..]) => {
                steps.push(FrameStep::Load(to, base, offset));
            }
            // The last register of a list lies highest.
            (CM_PUSH | CM_POP, &[Operand::Imm(number), sp, _, ref list @ ..]) => {
                let bytes = i64::from(StackList::from_number(number).expect("it is a list").bytes(self.features));
                let slots = list.iter().rev().zip(1..).map(|(&reg, n)| (reg, -n * word));
                if inst.opcode == CM_PUSH {
                    steps.extend(slots.map(|(reg, offset)| FrameStep::Store(reg, sp, offset)));
                    steps.push(FrameStep::Add(sp, sp, Operand::Imm(-bytes)));
                } else {
                    steps.extend(slots.map(|(reg, offset)| FrameStep::Load(reg, sp, bytes + offset)));
                    steps.push(FrameStep::Add(sp, sp, Operand::Imm(bytes)));
                }
            }
            // A routine puts the first highest.
            (SAVE, &[_, sp, ..]) => {
                let saved: RegSet = inst.uses().skip(1).filter_map(Reg::physical).collect();
                steps.extend(saved.iter().zip(1..).map(|(reg, n)| FrameStep::Store(Operand::read(reg), sp, -n * word)));
                steps.push(FrameStep::Add(sp, sp, Operand::Imm(-self.group(saved, 0).bytes)));
            }
            _ => {}
        }
    }
}
