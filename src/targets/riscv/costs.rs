//! How much code a machine instruction becomes. The bytes are an estimate: compression itself happens in `mc`.

use super::isa::feature::ZCA;
use super::isa::op::*;
use super::isa::reg::ZERO;
use super::pseudos::*;
use super::registers::FLOATS;
use super::{RiscV, constants, short_forms};
use crate::hooks::{Cost, Costs};
use crate::mc::RegSet;
use crate::mir::{Inst, Operand, Reg, generic};

impl Costs for RiscV {
    fn cost(&self, inst: &Inst) -> Cost {
        // How many instructions, and how many of those have a 16-bit form.
        let (instructions, short) = match (inst.opcode, &inst.operands[..]) {
            (LI, &[_, Operand::Imm(value)]) => return constants::cost_of_li(value, self.features),
            (generic::IMPLICIT_DEF | generic::UNREACHABLE | generic::ENTRY, _) => (0, 0),
            (generic::COPY, &[Operand::Reg(Reg::Physical(to), _), _]) if FLOATS.contains(to) => (1, 0),
            (generic::COPY | generic::JUMP | CALLR | TAILR | RET | BRIND | BRIND_OFFSET, _) => (1, 1),
            // The linker shortens most calls to one instruction.
            (CALL | CALL_REG | TAIL | SAVE | RESTORE, _) => (2, 2),
            (CM_PUSH | CM_POP | CM_POPRET | CM_POPRETZ | CM_MVA01S | CM_MVSA01, _) => (1, 1),
            (LA | LLA | LGA | LA_TLS_GD | JUMP_FAR, _) => (2, 0),
            (LA_TLS_LE | LA_TLS_IE, _) => (3, 0),
            (SELECT, [to, _, _, _, x, y]) if to.reg() == x.reg() || to.reg() == y.reg() => (2, 1),
            (SELECT, _) => (4, 3),
            (SELECT_S | SELECT_D, [to, _, _, _, x, y]) if to.reg() == x.reg() || to.reg() == y.reg() => (2, 0),
            (SELECT_S | SELECT_D, _) => (4, 1),
            (POOL_BASE, _) => (1 + u32::from(self.is_relative), 0),
            (PROBE_TO, _) => (3, 1),
            (PROBE_DOWN, _) => (6, 2),
            (TABLE_ENTRY, _) => (5, 2),
            (BRIND_NEAR, _) => (3, 2),
            (CMPXCHG_W | CMPXCHG_D, _) => (5, 0),
            (UPDATE_W | UPDATE_D, _) => (6, 0),
            (MASKED_CMPXCHG | MASKED_SWAP | MASKED_ADD | MASKED_SUB | MASKED_NAND | MASKED_MIN | MASKED_MAX, _) => {
                (9, 0)
            }
            _ => (1, u32::from(short_forms::is_short(inst, self.features))),
        };
        Cost { instructions, bytes: 4 * instructions - if self.features.contains(ZCA) { 2 * short } else { 0 } }
    }

    fn constant_registers(&self) -> RegSet {
        RegSet::single(ZERO)
    }
}
