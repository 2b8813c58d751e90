//! How much code a machine instruction becomes, and how a branch is inverted.

use super::isa::op::*;
use super::pseudos::*;
use super::{Thumb1, constants};
use crate::hooks::{Branches, CopyBatch, Cost, Costs, Scheduling, Selection};
use crate::mc::Row;
use crate::mir::{Inst, Operand, Reg, generic};
use crate::targets::common::arm_conditions::Code;

impl Costs for Thumb1 {
    /// A literal counts without its word in the pool, which its other uses share.
    fn cost(&self, inst: &Inst) -> Cost {
        let instructions = match (inst.opcode, &inst.operands[..]) {
            (BL | BL_RET | DMB, _) => return Cost { instructions: 1, bytes: 4 },
            (opcode, _) if opcode.is_users() => {
                return Cost { instructions: 1, bytes: self.instructions().get(opcode).map_or(4, Row::size) as u32 };
            }
            (generic::IMPLICIT_DEF | generic::UNREACHABLE | generic::ENTRY, _) => 0,
            (LI, &[_, Operand::Imm(value)]) if constants::bytes(value as u32) == 4 => 2,
            (ADDI, &[to, from, Operand::Imm(amount)]) => {
                let is_in_place = to.reg() == from.reg() || matches!(to.reg(), Some(Reg::Virtual(_)));
                let first = if is_in_place { 255 } else { 7 };
                1 + ((amount.unsigned_abs() as u32).saturating_sub(first)).div_ceil(255)
            }
            (BR_IF | RELATIVE, _) => 2,
            (STORE_FAR, _) => 3,
            (SELECT | SELECT_FLAGS, [to, x, y, ..]) if to.reg() == x.reg() || to.reg() == y.reg() => 3,
            (SELECT | SELECT_FLAGS | BR_TABLE | PROBE_TO, _) => 4,
            (PROBE_DOWN, _) => 7,
            _ => 1,
        };
        Cost { instructions, bytes: 2 * instructions }
    }

    fn takes_index(&self, bytes: u32, scale: u64) -> bool {
        bytes <= 4 && scale == 1
    }

    /// As an `ldm` or an `stm`.
    fn steps_base(&self, bytes: u32, step: i64) -> bool {
        (bytes, step) == (4, 4)
    }

    fn branches_compare(&self) -> bool {
        false
    }

    /// Each batch becomes an `ldm` and an `stm`.
    fn copy_batch(&self) -> CopyBatch {
        CopyBatch { longest: 3, moves_whole: true }
    }
}

/// A Cortex-M0 finishes each instruction before it starts the next.
impl Scheduling for Thumb1 {}

/// Literal pools move branches apart, so emission lengthens branches as it places the pools.
impl Branches for Thumb1 {
    fn invert(&self, branch: &mut Inst) -> bool {
        invert(branch)
    }
}

pub(super) fn invert(branch: &mut Inst) -> bool {
    match branch.opcode {
        BR_IF => branch.operands[1] = Operand::Imm(condition(branch, 1).inverse() as i64),
        B_COND => branch.operands[0] = Code(immediate(branch, 0)).inverse().into(),
        _ => return false,
    }
    true
}
