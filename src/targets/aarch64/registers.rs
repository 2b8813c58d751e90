//! The registers that the allocator may use.

use super::AArch64;
use super::frame::pointers;
use super::isa::feature::RESERVE_X18;
use super::isa::op::*;
use super::isa::reg::{FP, LR, SP, ZR, v, x};
use super::pseudos::*;
use crate::hooks::{Class, Registers};
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, Inst, Operand, RegClass, SlotId};
use crate::targets::common::frames;

pub(super) const INTEGER: RegClass = RegClass(0);
pub(super) const FLOAT: RegClass = RegClass(1);
pub(super) const QUAD: RegClass = RegClass(2);

macro_rules! numbered {
    ($bank:ident $($number:literal)*) => { &[$($bank($number)),*] };
}

/// Temporaries come before the argument registers, so that code which differs in its live arguments still looks alike.
const INTEGERS: &[PhysReg] = numbered!(x 8 9 10 11 12 13 14 15 0 1 2 3 4 5 6 7 18 19 20 21 22 23 24 25 26 27 28 29 30);
const FLOATS: &[PhysReg] =
    numbered!(v 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 8 9 10 11 12 13 14 15);

/// A call preserves only the low half of v8 to v15.
const CLASSES: [Class; 3] = [
    Class { name: "integer", order: INTEGERS, spill_size: 8, survives_calls: true },
    Class { name: "float", order: FLOATS, spill_size: 8, survives_calls: true },
    Class { name: "quad", order: FLOATS, spill_size: 16, survives_calls: false },
];

const PRESERVED: RegSet = RegSet(
    RegSet::of(numbered!(x 19 20 21 22 23 24 25 26 27 28 29)).0 | RegSet::of(numbered!(v 8 9 10 11 12 13 14 15)).0,
);

impl Registers for AArch64 {
    fn classes(&self) -> &[Class] {
        &CLASSES
    }

    fn caller_saved(&self) -> RegSet {
        let all =
            const { RegSet(RegSet::of(INTEGERS).0 | RegSet::of(FLOATS).0 | RegSet::of(&[SCRATCH, SECOND_SCRATCH]).0) };
        all - PRESERVED
    }

    fn callee_saved(&self) -> RegSet {
        PRESERVED | RegSet::single(LR)
    }

    fn reserved(&self, frame: &Frame) -> RegSet {
        let platform = if self.features.contains(RESERVE_X18) { RegSet::single(x(18)) } else { RegSet::EMPTY };
        self.frame_registers(frame) | platform | const { RegSet::of(&[ZR, SP, SCRATCH, SECOND_SCRATCH]) }
    }

    fn frame_registers(&self, frame: &Frame) -> RegSet {
        pointers(frame) | frames::kept_free(frame, FP)
    }

    fn scratch_registers(&self) -> RegSet {
        const { RegSet::of(&[SCRATCH, SECOND_SCRATCH]) }
    }

    fn can_hold_integer(&self, reg: PhysReg) -> bool {
        reg <= SP
    }

    fn spill(&self, class: RegClass, from: PhysReg, slot: SlotId) -> Inst {
        inst([STRX, STRD, STRQ][usize::from(class.0)], &[Operand::read(from), Operand::Slot(slot), Operand::Imm(0)])
    }

    fn reload(&self, class: RegClass, to: PhysReg, slot: SlotId) -> Inst {
        inst([LDRX, LDRD, LDRQ][usize::from(class.0)], &[Operand::def(to), Operand::Slot(slot), Operand::Imm(0)])
    }

    /// Registers are saved two at a time.
    fn save_cost(&self) -> f32 {
        1.0
    }
}
