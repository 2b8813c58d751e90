//! Prologues, epilogues and the addresses of stack slots.
//!
//! The frame pointer points just above the saved registers, so that `ra` and the caller's frame pointer are the
//! two words below it, as the psABI asks.

use super::RiscV;
use super::isa::feature::{ZCA, ZCMP};
use super::isa::op::*;
use super::isa::reg::{S0, S1, SP, T0};
use super::pseudos::{LI, inst};
use super::registers::{load, store};
use super::saves::{ROUTINE_TEMPORARIES, Saves};
use crate::hooks::{FrameLayout, FrameSteps, Frames, SaveArea};
use crate::mc::{Effects, Opcode, PhysReg, RegSet};
use crate::mir::{Frame, Function, Goal, Inst, Operand, Reg, generic};
use crate::support::bits::{fits_signed, sign_extend};
use crate::targets::common::frames;
use crate::targets::common::probes::{self, Probing};

pub(super) const FRAME_POINTER: PhysReg = S0;
const BASE_POINTER: PhysReg = S1;
/// For a prologue or an epilogue that moves the stack pointer far. It carries no argument, result or callee.
pub(super) const TEMPORARY: PhysReg = T0;
/// The most that one `addi` adds while it keeps the stack aligned.
pub(super) const LONGEST_STEP: i64 = 2032;
/// The most that two `addi`s move the stack pointer either way.
const MOST_IN_STEPS: i64 = 2 * LONGEST_STEP;

fn with_immediate(opcode: Opcode, to: PhysReg, from: PhysReg, value: i64) -> Inst {
    inst(opcode, &[Operand::def(to), Operand::read(from), Operand::Imm(value)])
}

/// Sets `to` to `from + amount`. The stack pointer stays aligned throughout.
pub(super) fn add(to: PhysReg, from: PhysReg, amount: i64, out: &mut Vec<Inst>) {
    if amount == 0 && to == from {
        return;
    }
    let step = if amount < 0 { -2048 } else { LONGEST_STEP };
    if fits_signed(amount, 12) {
        out.push(with_immediate(ADDI, to, from, amount));
    } else if fits_signed(amount - step, 12) && (to != SP || from == SP) {
        out.extend([with_immediate(ADDI, to, from, step), with_immediate(ADDI, to, to, amount - step)]);
    } else {
        let temporary = if to == from || to == SP { TEMPORARY } else { to };
        out.push(inst(LI, &[Operand::def(temporary), Operand::Imm(amount)]));
        out.push(inst(ADD, &[Operand::def(to), Operand::read(from), Operand::read(temporary)]));
    }
}

impl RiscV {
    fn word(&self) -> i64 {
        (self.xlen / 8).into()
    }

    /// The registers that a function with this frame sets up to reach it.
    pub(super) fn pointers(&self, frame: &Frame) -> RegSet {
        frames::pointers(frame, self.stack_align(), FRAME_POINTER, BASE_POINTER)
    }

    /// `offset` plus the offset that follows the slot at `position`.
    fn whole_offset(&self, user: &Inst, position: usize, offset: i64) -> i64 {
        assert!(user.opcode != generic::INLINE_ASM, "inline assembly takes a slot's address in a register");
        let Operand::Imm(extra) = user.operands[position + 1] else { panic!("an offset follows a slot") };
        sign_extend((offset + extra) as u64, self.xlen)
    }

    /// How far a group lowers the stack pointer, and how far that is lowered in all before other registers are saved.
    /// Doing the rest afterwards keeps their offsets in range, or short.
    fn first_steps(&self, layout: &FrameLayout, saves: &Saves) -> (i64, i64) {
        let (opened, singles) = (saves.group.map_or(0, |group| group.bytes), saves.singles() + layout.homed.len());
        let least = i64::from(layout.area.size.next_multiple_of(self.stack_align()));
        let short_reach = 64 * self.word();
        let gains_bytes = self.features.contains(ZCA)
            && layout.size > short_reach + 2 * self.word()
            && singles >= if layout.goal == Goal::Speed { 6 } else { 3 };
        let step = match layout.size {
            _ if singles == 0 => opened,
            _ if layout.area.probes.is_some() => least.max(opened),
            size if size > LONGEST_STEP || gains_bytes => least.max(short_reach.min(496)),
            size => size,
        };
        (opened, step)
    }
}

impl Frames for RiscV {
    fn stack_pointer(&self) -> PhysReg {
        SP
    }

    fn stack_align(&self) -> u32 {
        self.abi.stack_align(self.features)
    }

    fn save_area(&self, function: &Function, written: RegSet) -> SaveArea {
        let (frame, pointers) = (&function.frame, self.pointers(&function.frame));
        let ((saved, grouped), is_handler) = (self.registers_to_save(frame, written), frame.interrupt_return.is_some());
        let homed = frame.homed_registers.len() as u32 * self.xlen / 8;
        SaveArea {
            saved,
            grouped,
            size: self.saves((saved, grouped), frame.homed_registers, is_handler, 0).size(),
            size_below: 0,
            frame_pointer: pointers.contains(FRAME_POINTER).then_some((FRAME_POINTER, homed)),
            base_pointer: pointers.contains(BASE_POINTER).then_some(BASE_POINTER),
            is_movable: pointers.is_empty() && !is_handler,
            probes: probes::needed(frame, saved),
            signature: None,
        }
    }

    fn prologue(&self, layout: &FrameLayout) -> Vec<Inst> {
        let mut out = Vec::with_capacity(layout.area.saved.len() + 2);
        let saves = self.saves_of(layout);
        let (opened, step) = self.first_steps(layout, &saves);
        out.extend(saves.group.map(|group| group.save()));
        add(SP, SP, opened - step, &mut out);
        saves.save(step, &mut out);
        for (reg, n) in layout.homed.iter().zip(-(layout.homed.len() as i64)..) {
            out.push(store(reg, self.xlen / 8, Operand::read(SP), step + n * self.word()));
        }
        if let Some((pointer, below)) = layout.area.frame_pointer {
            add(pointer, SP, step - i64::from(below), &mut out);
        }
        self.lower_stack_pointer(layout, layout.size - step, &mut out);
        match layout.realign.map(i64::from) {
            None => {}
            Some(align @ ..=2048) => out.push(with_immediate(ANDI, SP, SP, -align)),
            Some(align) => {
                let bits = align.trailing_zeros().into();
                out.extend([with_immediate(SRLI, TEMPORARY, SP, bits), with_immediate(SLLI, SP, TEMPORARY, bits)]);
            }
        }
        out.extend(layout.area.base_pointer.map(|pointer| Inst::copy(pointer, SP)));
        out
    }

    fn epilogue(&self, layout: &FrameLayout, exit: &mut Inst) -> Vec<Inst> {
        let mut out = Vec::with_capacity(layout.area.saved.len() + 2);
        let saves = self.saves_of(layout);
        let (opened, step) = self.first_steps(layout, &saves);
        match layout.area.frame_pointer.filter(|_| layout.loses_stack_pointer) {
            Some((pointer, below)) => add(SP, pointer, i64::from(below) - step, &mut out),
            None => add(SP, SP, layout.size - step, &mut out),
        }
        saves.restore(step, &mut out);
        add(SP, SP, step - opened, &mut out);
        if let Some(group) = saves.group {
            let rest = group.restore(self.xlen / 8, exit, &mut out);
            add(SP, SP, rest, &mut out);
        }
        out
    }

    fn frame_temporaries(&self, layout: &FrameLayout) -> RegSet {
        if !layout.area.grouped.is_empty() && !self.features.contains(ZCMP) {
            return ROUTINE_TEMPORARIES;
        }
        let is_far = layout.size > MOST_IN_STEPS || layout.realign > Some(2048) || layout.area.probes.is_some();
        if is_far { RegSet::single(TEMPORARY) } else { RegSet::EMPTY }
    }

    fn frame_step_registers(&self) -> Option<[PhysReg; 2]> {
        Some([FRAME_POINTER, TEMPORARY])
    }

    fn frame_steps(&self, inst: &Inst, steps: &mut FrameSteps) {
        self.steps(inst, steps);
    }

    fn resolve_slot(&self, user: &mut Inst, position: usize, base: PhysReg, offset: i64) -> Option<Vec<Inst>> {
        let whole = self.whole_offset(user, position, offset);
        if fits_signed(whole, 12) {
            set_address(user, position, base, whole);
            return Some(Vec::new());
        }
        // An integer result can hold the address first.
        let Some(Reg::Physical(result @ PhysReg(1..32))) = user.defs().next() else { return None };
        if user.opcode != ADDI {
            let is_plain_load = user.effects.contains(Effects::LOADS) && user.uses().next().is_none();
            return is_plain_load.then(|| self.resolve_far_slot(user, position, (base, offset), result));
        }
        let mut before = Vec::new();
        add(result, base, whole, &mut before);
        *user = Inst { origin: user.origin, ..before.pop().expect("a far address takes some code") };
        Some(before)
    }

    fn resolve_far_slot(&self, user: &mut Inst, position: usize, address: (PhysReg, i64), via: PhysReg) -> Vec<Inst> {
        let (base, offset) = (address.0, self.whole_offset(user, position, address.1));
        let near = offset.clamp(-2048, LONGEST_STEP);
        let low = if fits_signed(offset - near, 12) { offset - near } else { sign_extend(offset as u64, 12) };
        let mut before = Vec::new();
        add(via, base, offset - low, &mut before);
        set_address(user, position, via, low);
        before
    }

    fn push(&self, reg: PhysReg) -> Vec<Inst> {
        vec![
            with_immediate(ADDI, SP, SP, -i64::from(self.stack_align())),
            store(reg, self.xlen / 8, Operand::read(SP), 0),
        ]
    }

    fn pop(&self, reg: PhysReg) -> Vec<Inst> {
        vec![load(reg, self.xlen / 8, Operand::read(SP), 0), with_immediate(ADDI, SP, SP, self.stack_align().into())]
    }
}

fn set_address(user: &mut Inst, position: usize, base: PhysReg, offset: i64) {
    user.operands[position] = Operand::read(base);
    user.operands[position + 1] = Operand::Imm(offset);
}
