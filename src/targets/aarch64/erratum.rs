//! Avoids erratum 835769 of the Cortex-A53: a 64-bit multiply-accumulate just after a memory access may go wrong.

use super::constants;
use super::isa::feature::FIX_835769;
use super::isa::op::{HINT, MADDX, MSUBX, SMADDL, SMSUBL, UMADDL, UMSUBL};
use super::isa::reg::ZR;
use super::pseudos::{LA_GOT, MOVD};
use crate::hooks::Target;
use crate::mc::{Effects, Features};
use crate::mir::{Function, Inst, Operand, generic};

fn accumulates(inst: &Inst) -> bool {
    matches!(inst.opcode, MADDX | MSUBX | SMADDL | SMSUBL | UMADDL | UMSUBL)
        && inst.operands[3].reg() != Some(ZR.into())
}

/// The most bytes that [`separate_accumulations`] will put before `inst`.
pub(super) fn most_padding(inst: &Inst, features: Features) -> u32 {
    if features.contains(FIX_835769) && accumulates(inst) { 4 } else { 0 }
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
                // These end with a load of a constant, which is not among their effects.
                LA_GOT => true,
                MOVD => matches!(inst.operands[1], Operand::Imm(bits) if constants::is_loaded(bits)),
                _ => inst.effects.intersects(Effects::LOADS | Effects::STORES),
            };
            insts.push(inst);
        }
    }
}
