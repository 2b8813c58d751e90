//! What register allocation asks of a target.

use super::Costs;
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, Inst, RegClass, SlotId};

/// What a [`RegClass`] stands for. Classes may share registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    pub(crate) name: &'static str,
    /// Its registers, the most wanted first. Those that a function reserves are skipped.
    pub(crate) order: &'static [PhysReg],
    /// The size and alignment of a spill slot, in bytes.
    pub(crate) spill_size: u32,
    /// False when a call preserves only a part of the register that holds such a value.
    pub(crate) survives_calls: bool,
}

/// What an instruction needs of its registers to get a shorter encoding.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShortForm {
    /// One bit for each of the first three operands that must hold one of [`Registers::compact`].
    pub(crate) compact: u8,
    /// The position of an input that must be in the register of operand 0. When the instruction commutes, the
    /// other input does as well.
    pub(crate) same_as_result: Option<u8>,
}

pub(crate) trait Registers: Costs {
    /// Indexed by [`RegClass`].
    fn classes(&self) -> &[Class];

    /// The registers that a call overwrites, the link register among them.
    fn caller_saved(&self) -> RegSet;

    /// The registers that a function must save before it writes them, the link register among them.
    fn callee_saved(&self) -> RegSet;

    /// The registers that a function with this frame must return as it found them.
    fn preserved(&self, frame: &Frame) -> RegSet {
        self.callee_saved() | if frame.interrupt_return.is_some() { self.caller_saved() } else { RegSet::EMPTY }
    }

    /// The registers that never hold a virtual register in a function with this frame. They may be read and
    /// written anywhere. Spill slots must not change the answer.
    fn reserved(&self, frame: &Frame) -> RegSet;

    /// The reserved registers that hold the frame pointer and the base pointer, or that are kept free for them.
    fn frame_registers(&self, _frame: &Frame) -> RegSet {
        RegSet::EMPTY
    }

    /// The reserved registers that code may overwrite without naming them: a pseudo-instruction, an access to a far
    /// slot, a far jump, or a linker's veneer. A target with none has its temporaries found by `passes::scavenge`.
    fn scratch_registers(&self) -> RegSet {
        RegSet::EMPTY
    }

    /// Whether inline assembly may ask for an integer in `reg`, which the assembler knows but the machine may lack.
    fn can_hold_integer(&self, _reg: PhysReg) -> bool {
        true
    }

    /// Stores `from` in `slot`, leaving the flags alone.
    fn spill(&self, class: RegClass, from: PhysReg, slot: SlotId) -> Inst;

    /// Loads `to` from `slot`, leaving the flags alone.
    fn reload(&self, class: RegClass, to: PhysReg, slot: SlotId) -> Inst;

    /// How many instructions it takes, in effect, to save and restore one more register.
    fn save_cost(&self) -> f32 {
        2.0
    }

    /// The registers that take time to save in a function with this frame, but add no instruction of their own.
    fn saved_in_no_space(&self, _frame: &Frame) -> RegSet {
        RegSet::EMPTY
    }

    /// The registers that fit the narrow fields of short encodings.
    fn compact(&self) -> RegSet {
        RegSet::EMPTY
    }

    /// How the choice of registers could shorten `inst`; the default when it cannot.
    fn short_form(&self, _inst: &Inst) -> ShortForm {
        ShortForm::default()
    }
}
