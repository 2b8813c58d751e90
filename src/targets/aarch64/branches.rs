//! Inverting and lengthening branches.

use super::isa::op::*;
use super::pseudos::BR_TABLE;
use super::{AArch64, tables};
use crate::hooks::{Branches, Costs};
use crate::mir::{Inst, Operand, generic};

const BIT_TEST_REACH: u32 = (1 << 15) - 4;
const CONDITIONAL_REACH: u32 = (1 << 20) - 4;

impl Branches for AArch64 {
    fn invert(&self, branch: &mut Inst) -> bool {
        if let (B_COND, Operand::Imm(code)) = (branch.opcode, &mut branch.operands[0]) {
            *code ^= 1;
            return true;
        }
        let opposites = [[CBZW, CBNZW], [CBZX, CBNZX], [TBZW, TBNZW], [TBZX, TBNZX]];
        let both = opposites.into_iter().find(|both| both.contains(&branch.opcode));
        both.map(|both| branch.opcode = both[usize::from(both[0] == branch.opcode)]).is_some()
    }

    fn reach(&self, branch: &Inst) -> Option<u32> {
        match branch.opcode {
            generic::JUMP => None,
            TBZW | TBNZW | TBZX | TBNZX => Some(BIT_TEST_REACH),
            _ => Some(CONDITIONAL_REACH),
        }
    }

    fn shortest_reach(&self) -> u32 {
        BIT_TEST_REACH
    }

    fn longest_instruction(&self) -> u32 {
        28
    }

    fn max_size(&self, inst: &Inst) -> u32 {
        if inst.opcode == BR_TABLE { tables::size(inst) } else { self.cost(inst).bytes }
    }
}
