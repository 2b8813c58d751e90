//! The registers that the allocator may use: the eight that every instruction can name.

use super::Thumb1;
use super::isa::op::{LDR_IMM, STR_IMM};
use super::isa::reg::*;
use super::pseudos::{ADDI, inst};
use crate::hooks::{Class, Registers, ShortForm};
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, Inst, Operand, RegClass, SlotId};
use crate::targets::common::frames;

const ORDER: &[PhysReg] = &[R0, R1, R2, R3, R4, R5, R6, R7];
pub(super) const LOW: RegSet = RegSet::of(ORDER);
pub(super) const ARGUMENTS: RegSet = RegSet::of(&[R0, R1, R2, R3]);
/// Only inline assembly writes these, unless one is the frame pointer.
pub(super) const HIGH_SAVED: RegSet = RegSet::of(&[R8, R9, R10, R11]);

impl Registers for Thumb1 {
    fn classes(&self) -> &[Class] {
        &[Class { name: "low", order: ORDER, spill_size: 4, survives_calls: true }]
    }

    fn caller_saved(&self) -> RegSet {
        ARGUMENTS | const { RegSet::of(&[R12, LR]) }
    }

    fn callee_saved(&self) -> RegSet {
        HIGH_SAVED | const { RegSet::of(&[R4, R5, R6, R7, LR]) }
    }

    fn reserved(&self, frame: &Frame) -> RegSet {
        self.frame_registers(frame) | HIGH_SAVED | const { RegSet::of(&[R12, SP, LR, PC]) }
    }

    fn frame_registers(&self, frame: &Frame) -> RegSet {
        self.pointers(frame) | frames::kept_free(frame, self.frame_pointer())
    }

    /// A veneer may overwrite `r12`, and the farthest jump is a `bl`.
    fn scratch_registers(&self) -> RegSet {
        const { RegSet::of(&[R12, LR]) }
    }

    fn spill(&self, _: RegClass, from: PhysReg, slot: SlotId) -> Inst {
        inst(STR_IMM, &[Operand::read(from), Operand::Slot(slot), Operand::Imm(0)])
    }

    fn reload(&self, _: RegClass, to: PhysReg, slot: SlotId) -> Inst {
        inst(LDR_IMM, &[Operand::def(to), Operand::Slot(slot), Operand::Imm(0)])
    }

    /// It is one more bit in a `push` and a `pop`.
    fn save_cost(&self) -> f32 {
        0.25
    }

    fn short_form(&self, inst: &Inst) -> ShortForm {
        let is_long = inst.opcode == ADDI && !matches!(inst.operands[2], Operand::Imm(-7..=7));
        ShortForm { compact: 0, same_as_result: is_long.then_some(1) }
    }
}
