//! Prologues, epilogues and the addresses of stack slots.
//!
//! The frame pointer points at its own saved value, which has `lr` above it. `r4` is saved whenever the prologue or
//! the epilogue needs a temporary.
//!
//! The frame pointer is `r7`, or `r11` in the AAPCS frame chain. No `push` or `pop` takes `r11`, so there `r7` makes its
//! place in the list and is then overwritten in memory. If `r7` itself must be saved, it goes with the high registers.

use super::isa::AAPCS_FRAME_CHAIN;
use super::isa::op::*;
use super::isa::reg::{LR, R4, R5, R6, R7, R11, SP};
use super::pseudos::*;
use super::registers::{ARGUMENTS, HIGH_SAVED};
use super::{Thumb1, frame_steps, layout};
use crate::hooks::{FrameLayout, FrameSteps, Frames, SaveArea};
use crate::mc::{Opcode, PhysReg, RegSet};
use crate::mir::{Frame, Function, Goal, Inst, Operand, Reg};
use crate::targets::common::frames;
use crate::targets::common::probes::{self, Probing};

const STACK_ALIGN: u32 = 8;
/// Offsets are never negative, so a frame that moves its stack pointer reaches its slots from below.
const BASE_POINTER: PhysReg = R6;
pub(super) const TEMPORARY: PhysReg = R4;
/// The most that one instruction moves the stack pointer, and the most that is done in such steps.
const STEP: i64 = 508;
const MOST_IN_STEPS: i64 = 3 * STEP;
/// The farthest that one instruction reaches from the stack pointer.
pub(super) const SLOT_REACH: i64 = 1020;

impl Thumb1 {
    pub(super) fn frame_pointer(&self) -> PhysReg {
        if self.features.contains(AAPCS_FRAME_CHAIN) { R11 } else { R7 }
    }

    /// The registers that a function with this frame sets up to reach it.
    pub(super) fn pointers(&self, frame: &Frame) -> RegSet {
        match frame.is_dynamic {
            true => RegSet::of(&[self.frame_pointer(), BASE_POINTER]),
            false if frame.keeps_frame_pointer || frames::is_realigned(frame, STACK_ALIGN) => {
                RegSet::single(self.frame_pointer())
            }
            false => RegSet::EMPTY,
        }
    }
}

/// The list of the first `push`, and the registers that are then saved one by one.
fn saved_lists(area: SaveArea) -> (RegSet, RegSet) {
    let (low, high) = (area.saved - HIGH_SAVED, area.saved & HIGH_SAVED);
    match area.frame_pointer {
        Some((R11, _)) => (low | RegSet::single(R7), (high - RegSet::single(R11)) | (low & RegSet::single(R7))),
        _ => (low, high),
    }
}

fn bytes(regs: RegSet) -> i64 {
    4 * regs.len() as i64
}

/// An instruction whose syntax names `sp` and no other base.
pub(super) fn on_stack(opcode: Opcode, value: Operand, offset: i64) -> Inst {
    inst(opcode, &[value, Operand::Imm(offset), Operand::read(SP)])
}

/// Divides the offset of a word into the part that must be added to `base` first, and the part that a load holds.
pub(super) fn split_offset(base: PhysReg, offset: i64) -> (i64, i64) {
    let is_near = base == SP && (SLOT_REACH..=SLOT_REACH + 124).contains(&offset);
    let low = if is_near { offset - SLOT_REACH } else { offset } & 124;
    (offset - low, low)
}

pub(super) fn move_stack_pointer(amount: i64, out: &mut Vec<Inst>) {
    if amount.abs() > MOST_IN_STEPS {
        out.push(inst(LI, &[Operand::def(TEMPORARY), Operand::Imm(amount)]));
        return out.push(in_place(ADD, SP, Operand::read(TEMPORARY)));
    }
    for done in (0..amount.abs()).step_by(STEP as usize) {
        let operands = [Operand::Imm(STEP.min(amount.abs() - done)), Operand::def(SP), Operand::read(SP)];
        out.push(inst(if amount < 0 { LOWER_SP } else { RAISE_SP }, &operands));
    }
}

/// Some of `free` that a `push` or a `pop` can take along to cover all the slots, which spares moving the stack
/// pointer. Each takes a cycle, so more than one is only for small code.
fn filler(layout: &FrameLayout, free: RegSet) -> RegSet {
    let (area, most) = (layout.area, if layout.goal >= Goal::Size { free.len() } else { free.len().min(1) });
    let words = (layout.size - i64::from(area.size)) as usize / 4;
    let is_plain = area.frame_pointer.is_none() && (area.saved & HIGH_SAVED).is_empty();
    if words <= most && is_plain && !area.saved.is_empty() {
        free.iter().skip(free.len() - words).collect()
    } else {
        RegSet::EMPTY
    }
}

impl Frames for Thumb1 {
    fn stack_pointer(&self) -> PhysReg {
        SP
    }

    fn stack_align(&self) -> u32 {
        STACK_ALIGN
    }

    fn save_area(&self, function: &Function, written: RegSet) -> SaveArea {
        let (frame, pointers) = (&function.frame, self.pointers(&function.frame));
        let (homed, locals, mut saved) = (frame.homed_registers, frames::most_local_bytes(frame), written | pointers);
        let is_unusual =
            frame.is_dynamic || frames::is_realigned(frame, STACK_ALIGN) || !(homed | saved & HIGH_SAVED).is_empty();
        let probes = probes::needed(frame, saved);
        if is_unusual || probes.is_some() || locals + i64::from(STACK_ALIGN) > MOST_IN_STEPS {
            saved.insert(TEMPORARY);
        }
        // Saving `lr` too lets the `pop` return.
        if !saved.is_empty() || !frame.never_returns && layout::may_jump_far(function, self) {
            saved.insert(LR);
        }
        if locals == 0 && (saved.len() + homed.len()) % 2 == 1 {
            let padding = if pointers.contains(R11) { [R6, R5, R4, R7] } else { [R7, R6, R5, R4] };
            saved |= padding.into_iter().filter(|&reg| !saved.contains(reg)).take(1).collect();
        }
        let pointer = self.frame_pointer();
        SaveArea {
            saved,
            size: (bytes(homed) + bytes(saved)) as u32,
            frame_pointer: pointers.contains(pointer).then_some((pointer, bytes(homed) as u32 + 8)),
            base_pointer: pointers.contains(BASE_POINTER).then_some(BASE_POINTER),
            probes,
            ..SaveArea::default()
        }
    }

    fn prologue(&self, layout: &FrameLayout) -> Vec<Inst> {
        let (mut out, area, filler) = (Vec::new(), layout.area, filler(layout, ARGUMENTS));
        let ((pushed, singles), temporary) = (saved_lists(area), RegSet::single(TEMPORARY));
        let lists = [layout.homed, pushed | filler].into_iter().filter(|list| !list.is_empty());
        out.extend(lists.map(|list| with_list(PUSH, SP, list)));
        let record = bytes(pushed) - 8;
        match area.frame_pointer {
            Some((R11, _)) => out.extend([
                Inst::copy(TEMPORARY, R11),
                on_stack(STR_SP, Operand::read(TEMPORARY), record),
                on_stack(SP_PLUS, Operand::def(TEMPORARY), record),
                Inst::copy(R11, TEMPORARY),
            ]),
            Some((pointer, _)) => out.push(on_stack(SP_PLUS, Operand::def(pointer), record)),
            None => {}
        }
        for single in singles.iter() {
            out.extend([Inst::copy(TEMPORARY, single), with_list(PUSH, SP, temporary)]);
        }
        self.lower_stack_pointer(layout, layout.size - i64::from(area.size) - bytes(filler), &mut out);
        if let Some(align) = layout.realign {
            out.push(Inst::copy(TEMPORARY, SP));
            out.extend(
                [LSRS_IMM, LSLS_IMM].map(|shift| with_immediate(shift, TEMPORARY, TEMPORARY, align.ilog2().into())),
            );
            out.push(Inst::copy(SP, TEMPORARY));
        }
        out.extend(area.base_pointer.map(|pointer| Inst::copy(pointer, SP)));
        out
    }

    fn epilogue(&self, layout: &FrameLayout, exit: &mut Inst) -> Vec<Inst> {
        let results = exit.uses().filter_map(Reg::physical);
        let (mut out, area, filler) = (Vec::new(), layout.area, filler(layout, ARGUMENTS - results.collect()));
        match area.frame_pointer.filter(|_| layout.loses_stack_pointer) {
            Some((pointer, below)) => {
                let distance = i64::from(below) - i64::from(area.size);
                out.extend([with_immediate(ADDRESS, TEMPORARY, pointer, distance), Inst::copy(SP, TEMPORARY)]);
            }
            None => move_stack_pointer(layout.size - i64::from(area.size) - bytes(filler), &mut out),
        }
        let (pushed, singles) = saved_lists(area);
        for single in Vec::from_iter(singles.iter()).into_iter().rev() {
            out.extend([with_list(POP, SP, RegSet::single(TEMPORARY)), Inst::copy(single, TEMPORARY)]);
        }
        if let Some((R11, _)) = area.frame_pointer {
            let record = bytes(pushed) - 8;
            out.extend([on_stack(LDR_SP, Operand::def(TEMPORARY), record), Inst::copy(R11, TEMPORARY)]);
            out.push(on_stack(STR_SP, Operand::read(R7), record));
        }
        let popped = pushed | filler;
        if !layout.homed.is_empty() {
            // The homed registers lie above the return address, and must be dropped before it is used.
            let low = popped - RegSet::single(LR);
            out.extend([on_stack(LDR_SP, Operand::def(TEMPORARY), bytes(low)), Inst::copy(LR, TEMPORARY)]);
            out.push(with_list(POP, SP, low));
            move_stack_pointer(4 + bytes(layout.homed), &mut out);
        } else if !popped.is_empty() {
            let mut pop = Inst { origin: exit.origin, ..with_list(POP_RET, SP, popped) };
            pop.operands.extend_from_slice(&exit.operands);
            *exit = pop;
        }
        out
    }

    fn frame_step_registers(&self) -> Option<[PhysReg; 2]> {
        Some([self.frame_pointer(), TEMPORARY])
    }

    fn frame_steps(&self, inst: &Inst, steps: &mut FrameSteps) {
        frame_steps::steps(inst, steps);
    }

    fn resolve_slot(&self, user: &mut Inst, position: usize, base: PhysReg, offset: i64) -> Option<Vec<Inst>> {
        assert!(matches!(user.opcode, ADDRESS | LDR_IMM | STR_IMM), "only three instructions take a slot");
        let offset = i64::from((offset + immediate(user, position + 1)) as i32);
        user.operands[position] = Operand::read(base);
        user.operands[position + 1] = Operand::Imm(offset);
        match user.opcode {
            ADDRESS => {}
            _ if base == SP && offset & !SLOT_REACH == 0 => {
                user.opcode = if user.opcode == LDR_IMM { LDR_SP } else { STR_SP };
                user.operands.swap(position, position + 1);
            }
            _ if offset & !124 == 0 && base != R11 => {}
            STR_IMM => user.opcode = STORE_FAR,
            _ => {
                let (result, (high, low)) = (register(user, 0), split_offset(base, offset));
                user.operands[position] = Operand::read(result);
                user.operands[position + 1] = Operand::Imm(low);
                return Some(vec![Inst { origin: user.origin, ..with_immediate(ADDRESS, result, base, high) }]);
            }
        }
        Some(Vec::new())
    }
}
