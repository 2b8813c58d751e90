//! Prologues, epilogues and the addresses of stack slots.
//!
//! Where a frame has a fixed size, the saved registers lie below its slots, so the `stp` that saves the first two can
//! allocate all of it. Otherwise they lie above. The frame pointer points at the saved x29 and x30.

use smallvec::SmallVec;

use super::frame_steps::{self, UXTX};
use super::isa::op::*;
use super::isa::reg::{FP, LR, SP, is_float, x};
use super::isa::split;
use super::pseudos::{MOV, SCRATCH, inst};
use super::transfer::{self, Mode, Transfer};
use super::{AArch64, branch_protection};
use crate::hooks::{FrameLayout, FrameSteps, Frames, SaveArea};
use crate::ir::Signing;
use crate::mc::{Opcode, PhysReg, RegSet};
use crate::mir::{Frame, Function, Inst, Operand, Reg};
use crate::targets::common::frames;
use crate::targets::common::probes::{self, Probing};

const STACK_ALIGN: u32 = 16;
const BASE_POINTER: PhysReg = x(19);
/// With more bytes of outgoing arguments below them, the saved registers could be out of the reach of `stp`.
const MOST_OUTGOING: u32 = 256;

/// The registers that a function with this frame sets up to reach it.
pub(super) fn pointers(frame: &Frame) -> RegSet {
    frames::pointers(frame, STACK_ALIGN, FP, BASE_POINTER)
}

/// Sets `to` to `from + amount`.
pub(super) fn add(to: PhysReg, mut from: PhysReg, amount: i64, out: &mut Vec<Inst>) {
    let (def, size) = (Operand::def(to), amount.abs());
    if size >> 24 != 0 {
        out.push(inst(MOV, &[Operand::def(SCRATCH), Operand::Imm(amount)]));
        return out.push(inst(ADDX_X, &[def, Operand::read(from), Operand::read(SCRATCH), UXTX]));
    }
    for (part, is_last) in [(size & !0xfff, false), (size & 0xfff, true)] {
        if part != 0 || is_last && to != from {
            let (bits, shift) = split(part).expect("each part has twelve bits");
            let operands = [def, Operand::read(from), Operand::Imm(bits), Operand::Imm(shift)];
            out.push(inst(if amount < 0 { SUBX_I } else { ADDX_I }, &operands));
            from = to;
        }
    }
}

/// The bytes of the homed integer registers, and of both variadic areas together.
fn homed_sizes(homed: RegSet) -> (u32, u32) {
    let floats = homed.iter().filter(|&reg| is_float(reg)).count() as u32;
    let integers = 8 * (homed.len() as u32 - floats);
    (integers, integers.next_multiple_of(STACK_ALIGN) + 16 * floats)
}

/// Loads or stores registers of one kind from `offset` upwards, two at a time. Returns the offset after them.
fn transfer_all(access: Opcode, regs: &[PhysReg], mut offset: i64, out: &mut Vec<Inst>) -> i64 {
    let access = transfer::access(access);
    let role = if access.is_load() { Operand::def } else { Operand::read };
    for regs in regs.chunks(2) {
        let opcode = if regs.len() == 2 { access.paired.expect("whole registers pair") } else { access.scaled };
        let operands: SmallVec<[_; 4]> =
            regs.iter().map(|&reg| role(reg)).chain([Operand::read(SP), Operand::Imm(offset)]).collect();
        out.push(inst(opcode, &operands));
        offset += regs.len() as i64 * access.size;
    }
    offset
}

fn by_kind(regs: impl Iterator<Item = PhysReg>) -> [SmallVec<[PhysReg; 12]>; 2] {
    <[_; 2]>::from(regs.partition(|&reg| !is_float(reg)))
}

/// How far the stack pointer is lowered before the registers are saved, and where they then start.
fn save_place(layout: &FrameLayout) -> (i64, i64) {
    match layout.area.size {
        0 if layout.area.size_below > 0 => (layout.size, layout.outgoing.next_multiple_of(8).into()),
        size => (size.into(), 0),
    }
}

fn transfer_saved(layout: &FrameLayout, [integer, float]: [Opcode; 2]) -> Vec<Inst> {
    let (saved, record) = (layout.area.saved, RegSet::of(&[FP, LR]));
    let [integers, floats] = by_kind((saved & record).iter().chain((saved - record).iter()));
    let mut out = Vec::with_capacity(saved.len());
    let offset = transfer_all(integer, &integers, save_place(layout).1, &mut out);
    transfer_all(float, &floats, offset, &mut out);
    out
}

/// Makes the first of the saves or restores move the stack pointer too, if it can.
fn move_stack_with(first: Option<&mut Inst>, mode: Mode, amount: i64) -> bool {
    let Some(first) = first else { return false };
    let moving = Transfer::of(first).filter(|it| it.offset == 0).and_then(|it| it.with_writeback(first, mode, amount));
    moving.map(|moving| *first = moving).is_some()
}

impl Frames for AArch64 {
    fn stack_pointer(&self) -> PhysReg {
        SP
    }

    fn stack_align(&self) -> u32 {
        STACK_ALIGN
    }

    fn save_area(&self, function: &Function, written: RegSet) -> SaveArea {
        let (frame, pointers) = (&function.frame, pointers(&function.frame));
        let saved = if pointers.is_empty() { written } else { written | pointers | RegSet::single(LR) };
        let (bytes, outgoing) = (8 * saved.len() as u32, frame.outgoing_size);
        let is_fixed = !frame.is_dynamic && !frames::is_realigned(frame, STACK_ALIGN);
        let probes = probes::needed(frame, saved);
        let (size, size_below) = match homed_sizes(frame.homed_registers).1 {
            0 if is_fixed && bytes > 0 && outgoing <= MOST_OUTGOING && probes.is_none() => {
                (0, outgoing.next_multiple_of(8) - outgoing + bytes)
            }
            homed => (homed + bytes.next_multiple_of(STACK_ALIGN), 0),
        };
        SaveArea {
            saved,
            size,
            size_below,
            grouped: RegSet::EMPTY,
            frame_pointer: pointers.contains(FP).then_some((FP, size)),
            base_pointer: pointers.contains(BASE_POINTER).then_some(BASE_POINTER),
            is_movable: is_fixed && frame.hardening.signing != Signing::All,
            probes,
            signature: branch_protection::signature(frame, saved),
        }
    }

    fn prologue(&self, layout: &FrameLayout) -> Vec<Inst> {
        let ((step, start), mut saves) = (save_place(layout), transfer_saved(layout, [STRX, STRD]));
        let mut out = Vec::with_capacity(saves.len() + 2);
        out.extend(layout.area.signature.map(branch_protection::sign));
        if !move_stack_with(saves.first_mut(), Mode::PreIndex, -step) {
            add(SP, SP, -step, &mut out);
        }
        out.append(&mut saves);
        if layout.area.frame_pointer.is_some() {
            add(FP, SP, start, &mut out);
        }
        let ([integers, floats], (integer_size, homed_size)) =
            (by_kind(layout.homed.iter()), homed_sizes(layout.homed));
        transfer_all(STRX, &integers, step - i64::from(integer_size), &mut out);
        transfer_all(STRQ, &floats, step - i64::from(homed_size), &mut out);

        // Realigning can lower the stack pointer as well, but not with probes.
        let with_realigning =
            if layout.realign.is_some() && layout.area.probes.is_none() { layout.size - step } else { 0 };
        self.lower_stack_pointer(layout, layout.size - step - with_realigning, &mut out);
        if let Some(align) = layout.realign {
            add(SCRATCH, SP, -with_realigning, &mut out);
            out.push(inst(ANDX_I, &[Operand::def(SP), Operand::read(SCRATCH), Operand::Imm(-i64::from(align))]));
        }
        out.extend(layout.area.base_pointer.map(|pointer| Inst::copy(pointer, SP)));
        out
    }

    fn epilogue(&self, layout: &FrameLayout, _exit: &mut Inst) -> Vec<Inst> {
        let ((step, _), mut restores) = (save_place(layout), transfer_saved(layout, [LDRX, LDRD]));
        let mut out = Vec::with_capacity(restores.len() + 2);
        if layout.loses_stack_pointer {
            add(SP, FP, 0, &mut out)
        } else {
            add(SP, SP, layout.size - step, &mut out)
        }
        let is_released = move_stack_with(restores.first_mut(), Mode::PostIndex, step);
        out.extend(restores.into_iter().rev());
        if !is_released {
            add(SP, SP, step, &mut out);
        }
        out.extend(layout.area.signature.map(branch_protection::authenticate));
        out
    }

    fn frame_step_registers(&self) -> Option<[PhysReg; 2]> {
        Some([FP, SCRATCH])
    }

    fn frame_steps(&self, inst: &Inst, steps: &mut FrameSteps) {
        frame_steps::steps(inst, steps);
    }

    fn resolve_slot(&self, user: &mut Inst, position: usize, base: PhysReg, offset: i64) -> Option<Vec<Inst>> {
        let mut before = Vec::new();
        let Operand::Imm(extra) = user.operands[position + 1] else { panic!("an offset follows a slot") };
        let offset = offset + extra;
        if let (ADDX_I, Some(Reg::Physical(result))) = (user.opcode, user.operands[0].reg()) {
            add(result, base, offset, &mut before);
            let last = before.pop().unwrap_or_else(|| Inst::copy(result, base));
            *user = Inst { origin: user.origin, effects: user.effects, ..last };
            return Some(before);
        }
        let access = transfer::access(user.opcode);
        let reaching = |low| Some((access.reaching(low)?, low));
        let (opcode, low) = [offset, offset & 0xfff, 0].into_iter().find_map(reaching).expect("an offset may be zero");
        if low != offset {
            add(SCRATCH, base, offset - low, &mut before);
        }
        user.opcode = opcode;
        user.operands[position] = Operand::read(if low == offset { base } else { SCRATCH });
        user.operands[position + 1] = Operand::Imm(low);
        Some(before)
    }
}
