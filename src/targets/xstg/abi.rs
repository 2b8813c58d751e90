//! What each register is for, how values are passed, and what a frame looks like.

use super::Xstg;
use super::emit::inst;
use super::isa::{ADDI, BITOP1I, LINK, LOADU, STORE, r};
use crate::dag::Type;
use crate::hooks::{
    Calls, Class, FrameLayout, Frames, Passing, Placement, Places, Registers, SaveArea, Scalar, Signature, Variadic,
};
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, Function, Inst, Operand, RegClass, SlotId};
use crate::targets::common::calls::{InOrder, PointerList};
use crate::targets::common::frames;

pub(super) const ARGUMENTS: &[PhysReg] = &registers::<8>(0);
pub(super) const RESULTS: &[PhysReg] = &registers::<4>(1);
pub(super) const CALLER_SAVED: RegSet = RegSet::of(&registers::<64>(0));
const CALLEE_SAVED: RegSet = RegSet::of(&registers::<62>(64));
const ALLOCATED: &[PhysReg] = &registers::<124>(0);
const BASE_POINTER: PhysReg = r(124);
pub(super) const FRAME_POINTER: PhysReg = r(125);
pub(super) const STACK_POINTER: PhysReg = r(126);
/// Where an indirect tail call keeps its address: neither an argument nor something that the epilogue restores.
pub(super) const TAIL_ADDRESS: PhysReg = r(63);
pub(super) const STACK_ALIGN: u32 = 16;

const fn registers<const COUNT: usize>(first: u16) -> [PhysReg; COUNT] {
    let (mut all, mut index) = ([LINK; COUNT], 0);
    while index < COUNT {
        all[index] = r(first + index as u16);
        index += 1;
    }
    all
}

impl Calls for Xstg {
    fn place(&self, signature: Signature) -> Placement {
        self.place_in_order(signature, Type::I64)
    }

    fn variadic(&self) -> Box<dyn Variadic> {
        Box::new(PointerList::new(ARGUMENTS, Type::I64, 8))
    }

    fn link_register(&self) -> PhysReg {
        LINK
    }
}

impl InOrder for Xstg {
    fn place_result(&self, places: &mut Places, ty: Type) -> Option<Passing> {
        let (piece, count) = self.legality.registers_for(ty.as_int());
        places.take_integers(RESULTS, piece, count)
    }

    fn place_param(&self, places: &mut Places, scalar: &Scalar, _is_variadic: bool) -> Passing {
        if scalar.by_value.is_some() {
            places.take_word(ARGUMENTS, Type::I64);
            return Passing::Reference;
        }
        places.take_words(ARGUMENTS, Type::I64, scalar.ty.bits().div_ceil(64))
    }
}

impl Registers for Xstg {
    fn classes(&self) -> &[Class] {
        &[Class { name: "integer", order: ALLOCATED, spill_size: 8, survives_calls: true }]
    }

    fn caller_saved(&self) -> RegSet {
        CALLER_SAVED | RegSet::single(LINK)
    }

    fn callee_saved(&self) -> RegSet {
        CALLEE_SAVED | RegSet::single(LINK)
    }

    fn reserved(&self, _: &Frame) -> RegSet {
        RegSet::of(&[BASE_POINTER, FRAME_POINTER, STACK_POINTER])
    }

    fn frame_registers(&self, frame: &Frame) -> RegSet {
        pointers(frame) | frames::kept_free(frame, FRAME_POINTER)
    }

    fn spill(&self, _: RegClass, from: PhysReg, slot: SlotId) -> Inst {
        store(from, Operand::Slot(slot), 0)
    }

    fn reload(&self, _: RegClass, to: PhysReg, slot: SlotId) -> Inst {
        load(to, Operand::Slot(slot), 0)
    }
}

impl Frames for Xstg {
    fn stack_pointer(&self) -> PhysReg {
        STACK_POINTER
    }

    fn stack_align(&self) -> u32 {
        STACK_ALIGN
    }

    fn save_area(&self, function: &Function, written: RegSet) -> SaveArea {
        let (frame, pointers) = (&function.frame, pointers(&function.frame));
        let (saved, has_pointers) = (written | pointers, !pointers.is_empty());
        SaveArea {
            saved,
            size: 8 * (frame.homed_registers.len() + saved.len()) as u32,
            frame_pointer: has_pointers.then_some((FRAME_POINTER, 0)),
            base_pointer: has_pointers.then_some(BASE_POINTER),
            is_movable: !has_pointers,
            ..SaveArea::default()
        }
    }

    fn prologue(&self, layout: &FrameLayout) -> Vec<Inst> {
        let mut code = vec![add(STACK_POINTER, STACK_POINTER, -layout.size)];
        code.extend(save_slots(layout).map(|(reg, offset)| store(reg, Operand::read(STACK_POINTER), offset)));
        code.extend(layout.area.frame_pointer.map(|(pointer, _)| add(pointer, STACK_POINTER, layout.size)));
        if let Some(align) = layout.realign {
            let [mask, and, width] = [-i64::from(align), 0, 64].map(Operand::Imm);
            code.push(inst(BITOP1I, &[Operand::def(STACK_POINTER), Operand::read(STACK_POINTER), mask, and, width]));
        }
        code.extend(layout.area.base_pointer.map(|pointer| Inst::copy(pointer, STACK_POINTER)));
        code
    }

    fn epilogue(&self, layout: &FrameLayout, _exit: &mut Inst) -> Vec<Inst> {
        let mut code =
            Vec::from_iter(layout.loses_stack_pointer.then(|| add(STACK_POINTER, FRAME_POINTER, -layout.size)));
        let saved = save_slots(layout).take(layout.area.saved.len());
        code.extend(saved.map(|(reg, offset)| load(reg, Operand::read(STACK_POINTER), offset)));
        code.push(add(STACK_POINTER, STACK_POINTER, layout.size));
        code
    }

    fn resolve_slot(&self, user: &mut Inst, position: usize, base: PhysReg, offset: i64) -> Option<Vec<Inst>> {
        let Operand::Imm(extra) = user.operands[position + 1] else { panic!("an offset follows a slot") };
        user.operands[position] = Operand::read(base);
        user.operands[position + 1] = Operand::Imm(offset.wrapping_add(extra));
        Some(Vec::new())
    }
}

/// Registers are plentiful, so a frame that needs either pointer gets both.
fn pointers(frame: &Frame) -> RegSet {
    let is_needed = frame.is_dynamic || frame.keeps_frame_pointer || frames::is_realigned(frame, STACK_ALIGN);
    if is_needed { RegSet::of(&[FRAME_POINTER, BASE_POINTER]) } else { RegSet::EMPTY }
}

/// The saved registers and then the homed ones, with their offsets at the top of the frame.
fn save_slots(layout: &FrameLayout) -> impl Iterator<Item = (PhysReg, i64)> {
    let lowest = layout.size - i64::from(layout.area.size);
    layout.area.saved.iter().chain(layout.homed.iter()).zip((lowest..).step_by(8))
}

fn add(to: PhysReg, from: PhysReg, amount: i64) -> Inst {
    inst(ADDI, &[Operand::def(to), Operand::read(from), Operand::Imm(amount), Operand::Imm(64)])
}

fn load(to: PhysReg, base: Operand, offset: i64) -> Inst {
    inst(LOADU, &[Operand::def(to), base, Operand::Imm(offset), Operand::Imm(64)])
}

fn store(from: PhysReg, base: Operand, offset: i64) -> Inst {
    inst(STORE, &[Operand::read(from), base, Operand::Imm(offset), Operand::Imm(64)])
}
