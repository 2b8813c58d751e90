//! Avoids erratum 835769 of the Cortex-A53: a 64-bit multiply-accumulate just after a memory access may go wrong.

use super::isa::op::{HINT, MADDX, MSUBX, SMADDL, SMSUBL, UMADDL, UMSUBL};
use super::isa::reg::ZR;
use crate::hooks::Target;
use crate::mc::Effects;
use crate::mir::{Function, Inst, Operand, generic};

fn accumulates(inst: &Inst) -> bool {
    matches!(inst.opcode, MADDX | MSUBX | SMADDL | SMSUBL | UMADDL | UMSUBL)
        && inst.operands[3].reg() != Some(ZR.into())
}

/// Puts a `nop` between the two.
pub(super) fn separate_accumulations(function: &mut Function, _: &dyn Target) {
    let mut follows_access = false;
    for &block in &function.layout {
        let insts = &mut function.blocks[block].insts;
        for inst in std::mem::take(insts) {
            if follows_access && accumulates(&inst) {
                insts.push(Inst::new(HINT, Effects::ORDERED, &[Operand::Imm(0)]));
            }
            follows_access = match inst.opcode {
                // These may come to no code.
                generic::COPY | generic::IMPLICIT_DEF | generic::JUMP | generic::ENTRY | generic::ASM_EXIT => {
                    follows_access
                }
                generic::INLINE_ASM => true,
                _ => inst.effects.intersects(Effects::LOADS | Effects::STORES),
            };
            insts.push(inst);
        }
    }
}
