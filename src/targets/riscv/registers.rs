//! The registers that the allocator may use.

use super::frame::{FRAME_POINTER, pointers};
use super::isa::feature::ZCA;
use super::isa::op::*;
use super::isa::reg::*;
use super::pseudos::inst;
use super::{RiscV, short_forms};
use crate::hooks::{Class, Registers, ShortForm};
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, Inst, Operand, RegClass, SlotId};
use crate::targets::common::frames;

/// `t0` comes late because a jump through it is predicted as a return.
const ORDER: &[PhysReg] =
    &[A0, A1, A2, A3, A4, A5, A6, A7, T1, T2, T3, T4, T5, T6, T0, S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, RA];

const fn integers(spill_size: u32) -> [Class; 1] {
    [Class { name: "integer", order: ORDER, spill_size, survives_calls: true }]
}

impl Registers for RiscV {
    fn classes(&self) -> &[Class] {
        if self.xlen == 32 { &const { integers(4) } } else { &const { integers(8) } }
    }

    fn caller_saved(&self) -> RegSet {
        const { RegSet::of(&[RA, A0, A1, A2, A3, A4, A5, A6, A7, T0, T1, T2, T3, T4, T5, T6]) }
    }

    fn callee_saved(&self) -> RegSet {
        const { RegSet::of(&[RA, S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11]) }
    }

    fn reserved(&self, frame: &Frame) -> RegSet {
        self.frame_registers(frame) | const { RegSet::of(&[ZERO, SP, GP, TP]) }
    }

    fn frame_registers(&self, frame: &Frame) -> RegSet {
        pointers(frame) | frames::kept_free(frame, FRAME_POINTER)
    }

    fn spill(&self, _: RegClass, from: PhysReg, slot: SlotId) -> Inst {
        inst(if self.xlen == 32 { SW } else { SD }, &[Operand::read(from), Operand::Slot(slot), Operand::Imm(0)])
    }

    fn reload(&self, _: RegClass, to: PhysReg, slot: SlotId) -> Inst {
        inst(if self.xlen == 32 { LW } else { LD }, &[Operand::def(to), Operand::Slot(slot), Operand::Imm(0)])
    }

    fn compact(&self) -> RegSet {
        short_forms::COMPACT
    }

    fn short_form(&self, inst: &Inst) -> ShortForm {
        self.features.contains(ZCA).then(|| short_forms::needs(inst, self.features)).flatten().unwrap_or_default()
    }
}
