//! How much code a machine instruction becomes.

use super::isa::reg::ZR;
use super::pseudos::*;
use super::{AArch64, constants};
use crate::hooks::{Cost, Costs};
use crate::mc::RegSet;
use crate::mir::{Inst, Operand, generic};

impl Costs for AArch64 {
    fn cost(&self, inst: &Inst) -> Cost {
        let instructions = match (inst.opcode, &inst.operands[..]) {
            (generic::IMPLICIT_DEF | generic::UNREACHABLE | generic::ENTRY, _) => 0,
            (MOV, &[_, Operand::Imm(value)]) => constants::length(value),
            (MOVS, &[_, Operand::Imm(bits)]) => constants::float_length(bits, 32),
            (MOVD, &[_, Operand::Imm(bits)]) => constants::float_length(bits, 64),
            (LA | LA_GOT | MOV_IF | BL_MARKED | BLR_MARKED, _) => 2,
            (LA_TLS_LE, _) => 3,
            (LA_TLS_IE | BR_TABLE | PROBE_TO, _) => 4,
            (CMPXCHG, _) => 5,
            (CALL_TLS | ATOMIC | PROBE_DOWN, _) => 6,
            (ATOMIC_PAIR | CMPXCHG_PAIR, _) => 7,
            _ => 1,
        };
        Cost { instructions, bytes: 4 * instructions }
    }

    fn takes_index(&self, bytes: u32, scale: u64) -> bool {
        scale == 1 || scale == u64::from(bytes)
    }

    fn steps_base(&self, _bytes: u32, step: i64) -> bool {
        (-256..256).contains(&step)
    }

    fn branches_compare(&self) -> bool {
        false
    }

    fn constant_registers(&self) -> RegSet {
        RegSet::single(ZR)
    }
}
