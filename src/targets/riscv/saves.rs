//! Which registers a frame saves, and where.
//!
//! From the top down come the homed arguments, `ra` and the frame pointer, the other integer registers, a handler's
//! `fcsr`, and the float registers.

use super::RiscV;
use super::frame::{FRAME_POINTER, TEMPORARY};
use super::isa::op::CSRRW;
use super::isa::reg::{RA, SP, ZERO};
use super::pseudos::inst;
use super::registers::{FLOATS, load, store};
use crate::hooks::FrameLayout;
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, Inst, Operand};
use crate::targets::common::frames;

const FCSR: i64 = 3;

/// The part of a frame that holds saved registers. Depths count down from the stack pointer on entry.
pub(super) struct Saves {
    integers: RegSet,
    floats: RegSet,
    /// The depth at which the integers begin.
    top: u32,
    word: u32,
    float_bytes: u32,
    /// The interrupted code must get its exception flags back, and the handler expects the default rounding mode.
    swaps_status: bool,
}

impl RiscV {
    /// The registers that a function must save, given the preserved ones that it has `written`.
    pub(super) fn registers_to_save(&self, frame: &Frame, written: RegSet) -> RegSet {
        let pointers = self.pointers(frame);
        let mut saved = if pointers.is_empty() { written } else { written | pointers | RegSet::single(RA) };
        if frame.interrupt_return.is_some() && !frame.never_returns {
            // A callee preserves no more of a float register than the ABI passes in one.
            if frame.has_calls && 8 * self.registers.float_bytes > self.abi.float_bits() {
                saved |= FLOATS;
            }
            if saved.meets(FLOATS) || frames::most_local_bytes(frame) > 2032 {
                saved.insert(TEMPORARY);
            }
        }
        saved
    }

    pub(super) fn saves(&self, saved: RegSet, homed: RegSet, is_handler: bool) -> Saves {
        let (word, floats) = (self.xlen / 8, saved & FLOATS);
        Saves {
            integers: saved - FLOATS,
            floats,
            top: homed.len() as u32 * word,
            word,
            float_bytes: if is_handler { self.registers.float_bytes } else { self.abi.float_bits() / 8 },
            swaps_status: is_handler && !floats.is_empty(),
        }
    }

    pub(super) fn saves_of(&self, layout: &FrameLayout) -> Saves {
        self.saves(layout.area.saved, layout.homed, layout.is_handler)
    }
}

impl Saves {
    /// The depth of the last word, which is `fcsr` if that is saved.
    fn last_word(&self) -> u32 {
        self.top + self.word * (self.integers.len() as u32 + u32::from(self.swaps_status))
    }

    /// The depth of the lowest register.
    pub(super) fn size(&self) -> u32 {
        match self.floats.len() as u32 {
            0 => self.last_word(),
            count => self.last_word().next_multiple_of(self.float_bytes) + count * self.float_bytes,
        }
    }

    /// Shows `visit` each register with its size, and its offset once the stack pointer is lowered by `step`.
    fn for_each(&self, step: i64, mut visit: impl FnMut(PhysReg, u32, i64)) {
        let linked = const { RegSet::of(&[RA, FRAME_POINTER]) };
        let mut run = |regs: RegSet, bytes: u32, top: u32| {
            for (reg, n) in regs.iter().zip(1..) {
                visit(reg, bytes, step - i64::from(top + n * bytes));
            }
        };
        run(self.integers & linked, self.word, self.top);
        run(self.integers - linked, self.word, self.top + self.word * (self.integers & linked).len() as u32);
        run(self.floats, self.float_bytes, self.size() - self.floats.len() as u32 * self.float_bytes);
    }

    pub(super) fn save(&self, step: i64, out: &mut Vec<Inst>) {
        self.for_each(step, |reg, bytes, offset| out.push(store(reg, bytes, Operand::read(SP), offset)));
        if self.swaps_status {
            out.push(swap_status(TEMPORARY, ZERO));
            out.push(store(TEMPORARY, self.word, Operand::read(SP), step - i64::from(self.last_word())));
        }
    }

    pub(super) fn restore(&self, step: i64, out: &mut Vec<Inst>) {
        if self.swaps_status {
            out.push(load(TEMPORARY, self.word, Operand::read(SP), step - i64::from(self.last_word())));
            out.push(swap_status(ZERO, TEMPORARY));
        }
        self.for_each(step, |reg, bytes, offset| out.push(load(reg, bytes, Operand::read(SP), offset)));
    }
}

fn swap_status(old: PhysReg, new: PhysReg) -> Inst {
    inst(CSRRW, &[Operand::def(old), Operand::Imm(FCSR), Operand::read(new)])
}
