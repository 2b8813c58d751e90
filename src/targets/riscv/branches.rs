//! Inverting and lengthening branches. The assembler widens a conditional branch as far as a `jal` reaches, so
//! only a function of about a megabyte needs more.

use super::RiscV;
use super::isa::op::*;
use super::isa::opposite;
use crate::hooks::{Branches, Costs};
use crate::mc::{Effects, PhysReg};
use crate::mir::{BlockId, Inst, Operand, Role, generic};

/// That of `jal`, which in a widened branch is the second instruction.
const REACH: u32 = (1 << 20) - 8;

impl Branches for RiscV {
    fn invert(&self, branch: &mut Inst) -> bool {
        opposite(branch.opcode).map(|opposite| branch.opcode = opposite).is_some()
    }

    fn reach(&self, branch: &Inst) -> Option<u32> {
        (branch.opcode != JUMP_FAR).then_some(REACH)
    }

    fn shortest_reach(&self) -> u32 {
        REACH
    }

    fn longest_instruction(&self) -> u32 {
        40
    }

    fn max_size(&self, inst: &Inst) -> u32 {
        let is_widened = inst.effects.contains(Effects::BRANCH) && inst.opcode != generic::JUMP;
        4 * self.cost(inst).instructions.max(2 * u32::from(is_widened))
    }

    fn far_jump(&self, to: BlockId, temporary: PhysReg) -> Inst {
        let operands = [Operand::Block(to), Operand::Reg(temporary.into(), Role::Spoiled)];
        Inst::new(JUMP_FAR, Effects::BRANCH | Effects::BARRIER, &operands)
    }
}
