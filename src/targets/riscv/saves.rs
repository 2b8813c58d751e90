//! Which registers a frame saves, where, and with what instructions.
//!
//! From the top down come the homed arguments or a [`Group`], `ra` and the frame pointer, the other integer registers,
//! a handler's `fcsr`, and the float registers.

use super::RiscV;
use super::frame::{FRAME_POINTER, LONGEST_STEP, TEMPORARY};
use super::isa::feature::{E, SAVE_RESTORE, ZCMP};
use super::isa::op::{CM_POP, CM_POPRET, CM_PUSH, CSRRW};
use super::isa::reg::*;
use super::isa::{Abi, StackList};
use super::pseudos::{RESTORE, RET, SAVE, inst};
use super::registers::{FLOATS, SAVED_INTEGERS, load, store};
use crate::hooks::FrameLayout;
use crate::mc::{Opcode, PhysReg, RegSet};
use crate::mir::{Frame, Inst, Operand};
use crate::targets::common::{frames, probes};

const FCSR: i64 = 3;
const GROUPED: RegSet = RegSet(SAVED_INTEGERS.0 | RegSet::single(RA).0);
/// What a call of `__riscv_save_N` overwrites.
pub(super) const ROUTINE_TEMPORARIES: RegSet = RegSet::of(&[T0, T1]);

/// `ra` and the first few of s0 to s11, which are saved at once, by something that also lowers the stack pointer.
#[derive(Clone, Copy)]
pub(super) struct Group {
    registers: RegSet,
    means: Means,
    /// How far it lowers the stack pointer.
    pub(super) bytes: i64,
}

#[derive(Clone, Copy)]
enum Means {
    Push(StackList),
    /// `__riscv_save_N`, with this N. It may save more registers than it is asked to.
    Routine(u32),
}

/// The part of a frame that holds saved registers. Depths count down from the stack pointer on entry.
pub(super) struct Saves {
    pub(super) group: Option<Group>,
    /// Those that are saved one by one.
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
    /// The registers that a function with this frame would save as a [`Group`].
    pub(super) fn groupable(&self, frame: &Frame) -> RegSet {
        let can_group = if self.features.contains(ZCMP) {
            // A push puts `ra` below the frame pointer, where no backtrace looks for it.
            !frame.keeps_frame_pointer
        } else {
            // The routines' layout depends on the ABI in one library, and on the machine in another.
            let is_layout_known = self.features.contains(E) == (self.abi == Abi::Embedded);
            self.features.contains(SAVE_RESTORE) && frame.interrupt_return.is_none() && is_layout_known
        };
        if can_group && frame.homed_registers.is_empty() { GROUPED } else { RegSet::EMPTY }
    }

    /// The registers that a function saves, given the preserved ones that it has `written`, and those of them that
    /// form a group.
    pub(super) fn registers_to_save(&self, frame: &Frame, written: RegSet) -> (RegSet, RegSet) {
        let pointers = self.pointers(frame);
        let mut saved = if pointers.is_empty() { written } else { written | pointers | RegSet::single(RA) };
        if frame.interrupt_return.is_some() && !frame.never_returns {
            // A callee preserves no more of a float register than the ABI passes in one.
            if frame.has_calls && 8 * self.registers.float_bytes > self.abi.float_bits() {
                saved |= FLOATS;
            }
            if saved.meets(FLOATS)
                || frames::most_local_bytes(frame) > LONGEST_STEP
                || probes::needed(frame, saved).is_some()
            {
                saved.insert(TEMPORARY);
            }
        }
        let grouped = match (saved & self.groupable(frame)).iter().last() {
            None => RegSet::EMPTY,
            Some(S10) if self.features.contains(ZCMP) => GROUPED,
            Some(last) => GROUPED.iter().take_while(|&reg| reg <= last).collect(),
        };
        (saved | grouped, grouped)
    }

    /// `registers` as a group that takes along what it can of a frame of `size` bytes.
    pub(super) fn group(&self, registers: RegSet, size: i64) -> Group {
        let (count, word) = (registers.len() as u32 - 1, self.xlen / 8);
        if self.features.contains(ZCMP) {
            let least = i64::from(StackList { saved: count, extra: 0 }.bytes(self.features));
            let list = StackList { saved: count, extra: ((size - least) / 16).clamp(0, 3) as u32 };
            return Group { registers, means: Means::Push(list), bytes: list.bytes(self.features).into() };
        }
        // Libraries for 16 registers agree only on how far the last routine moves the stack pointer.
        let count = if self.features.contains(E) { 2 } else { count };
        let bytes = (word * (count + 1)).next_multiple_of(self.abi.stack_align(self.features));
        Group { registers, means: Means::Routine(count), bytes: bytes.into() }
    }

    /// The arguments are those of a [`FrameLayout`]. The size of the result does not depend on `size`.
    pub(super) fn saves(
        &self,
        (saved, grouped): (RegSet, RegSet),
        homed: RegSet,
        is_handler: bool,
        size: i64,
    ) -> Saves {
        let (word, floats) = (self.xlen / 8, saved & FLOATS);
        let group = (!grouped.is_empty()).then(|| self.group(grouped, size));
        let top = match group.map(|group| group.means) {
            None => word * homed.len() as u32,
            // Other things may use a push's padding, as long as the frame is sure to be rounded up to cover it.
            Some(Means::Push(_)) if self.abi != Abi::Embedded => word * grouped.len() as u32,
            Some(_) => self.group(grouped, 0).bytes as u32,
        };
        Saves {
            group,
            integers: saved - grouped - FLOATS,
            floats,
            top,
            word,
            float_bytes: if is_handler { self.registers.float_bytes } else { self.abi.float_bits() / 8 },
            swaps_status: is_handler && !floats.is_empty(),
        }
    }

    pub(super) fn saves_of(&self, layout: &FrameLayout) -> Saves {
        self.saves((layout.area.saved, layout.area.grouped), layout.homed, layout.is_handler, layout.size)
    }
}

impl Group {
    fn inst(self, opcode: Opcode, number: i64, operand: fn(PhysReg) -> Operand) -> Inst {
        let mut inst = inst(opcode, &[Operand::Imm(number), Operand::def(SP), Operand::read(SP)]);
        inst.operands.extend(self.registers.iter().map(operand));
        inst
    }

    pub(super) fn save(self) -> Inst {
        match self.means {
            Means::Push(list) => self.inst(CM_PUSH, list.number(), Operand::read),
            Means::Routine(count) => {
                let mut call = self.inst(SAVE, count.into(), Operand::read);
                call.operands.extend(ROUTINE_TEMPORARIES.iter().map(Operand::def));
                call
            }
        }
    }

    /// Restores the registers in `exit` itself if that is a plain return, and else in `out`. Returns how far the stack
    /// pointer has still to be raised.
    pub(super) fn restore(self, word: u32, exit: &mut Inst, out: &mut Vec<Inst>) -> i64 {
        let mut leaving = match (self.means, exit.opcode) {
            (Means::Push(list), RET) => self.inst(CM_POPRET, list.number(), Operand::def),
            (Means::Routine(count), RET) => self.inst(RESTORE, count.into(), Operand::def),
            (Means::Push(list), _) => {
                out.push(self.inst(CM_POP, list.number(), Operand::def));
                return 0;
            }
            (Means::Routine(_), _) => {
                let slots = self.registers.iter().zip(1..).map(|(reg, n)| (reg, self.bytes - i64::from(n * word)));
                out.extend(slots.map(|(reg, offset)| load(reg, word, Operand::read(SP), offset)));
                return self.bytes;
            }
        };
        leaving.operands.extend_from_slice(&exit.operands);
        *exit = Inst { origin: exit.origin, ..leaving };
        0
    }
}

impl Saves {
    /// How many registers are saved one by one.
    pub(super) fn singles(&self) -> usize {
        (self.integers | self.floats).len()
    }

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
