//! The registers that the allocator may use.

use super::frame::FRAME_POINTER;
use super::isa::Abi;
use super::isa::feature::{D, E, F, RV64, ZCA, ZCD, ZCF};
use super::isa::op::*;
use super::isa::reg::*;
use super::pseudos::inst;
use super::{RiscV, short_forms};
use crate::dag::Type;
use crate::hooks::{Class, Registers, ShortForm};
use crate::mc::{Features, PhysReg, RegSet};
use crate::mir::{Frame, Inst, Operand, RegClass, SlotId};
use crate::targets::common::frames;

const INTEGER: RegClass = RegClass(0);
const FLOAT: RegClass = RegClass(1);
/// Doubles under an ABI whose calls preserve only 32 bits of a float register.
const WIDE_FLOAT: RegClass = RegClass(2);

/// `t0` comes late because a jump through it is predicted as a return.
const INTEGER_ORDER: &[PhysReg] =
    &[A0, A1, A2, A3, A4, A5, A6, A7, T1, T2, T3, T4, T5, T0, T6, S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, RA];
const EMBEDDED_ORDER: &[PhysReg] = &[A0, A1, A2, A3, A4, A5, T1, T2, T0, S0, S1, RA];
const FLOAT_ORDER: &[PhysReg] = &[
    FA0, FA1, FA2, FA3, FA4, FA5, FA6, FA7, FT0, FT1, FT2, FT3, FT4, FT5, FT6, FT7, FT8, FT9, FT10, FT11, FS0, FS1,
    FS2, FS3, FS4, FS5, FS6, FS7, FS8, FS9, FS10, FS11,
];

pub(super) const FLOATS: RegSet = RegSet::of(FLOAT_ORDER);
pub(super) const SAVED_INTEGERS: RegSet = RegSet::of(&[S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11]);
const SAVED_FLOATS: RegSet = RegSet::of(&[FS0, FS1, FS2, FS3, FS4, FS5, FS6, FS7, FS8, FS9, FS10, FS11]);

/// The registers of one machine under one ABI.
pub(super) struct RegisterFile {
    classes: Vec<Class>,
    /// Those that calls overwrite, and those that they preserve.
    volatile: RegSet,
    saved: RegSet,
    compact: RegSet,
    /// The size of a float register, or 0.
    pub(super) float_bytes: u32,
}

impl RegisterFile {
    pub(super) fn new(features: Features, abi: Abi) -> Self {
        let order = if features.contains(E) { EMBEDDED_ORDER } else { INTEGER_ORDER };
        let word = if features.contains(RV64) { 8 } else { 4 };
        let mut classes = vec![Class { name: "integer", order, spill_size: word, survives_calls: true }];
        let floats =
            |spill_size, survives_calls| Class { name: "float", order: FLOAT_ORDER, spill_size, survives_calls };
        let float_bytes = [(D, 8), (F, 4)].into_iter().find(|it| features.contains(it.0)).map_or(0, |it| it.1);
        match (float_bytes, abi) {
            (0, _) => {}
            (8, Abi::Single) => classes.extend([floats(4, true), floats(8, false)]),
            _ => classes.push(floats(float_bytes, true)),
        }
        let saved = match abi {
            Abi::Embedded => SAVED_INTEGERS - UPPER,
            Abi::Soft => SAVED_INTEGERS,
            Abi::Single | Abi::Double => SAVED_INTEGERS | SAVED_FLOATS,
        };
        let all = classes.iter().flat_map(|class| class.order).copied().collect::<RegSet>();
        let compact = short_forms::COMPACT - if features.meets(ZCF | ZCD) { RegSet::EMPTY } else { FLOATS };
        Self { classes, volatile: all - saved, saved, compact, float_bytes }
    }

    pub(super) fn class_of(&self, ty: Type) -> RegClass {
        match ty {
            Type::Float(64) if self.classes.len() > usize::from(WIDE_FLOAT.0) => WIDE_FLOAT,
            Type::Float(_) => FLOAT,
            _ => INTEGER,
        }
    }
}

/// Stores the low `bytes` of `reg` at `base + offset`.
pub(super) fn store(reg: PhysReg, bytes: u32, base: Operand, offset: i64) -> Inst {
    let opcodes = if FLOATS.contains(reg) { [FSW, FSD] } else { [SW, SD] };
    inst(opcodes[usize::from(bytes == 8)], &[Operand::read(reg), base, Operand::Imm(offset)])
}

/// Undoes [`store`].
pub(super) fn load(reg: PhysReg, bytes: u32, base: Operand, offset: i64) -> Inst {
    let opcodes = if FLOATS.contains(reg) { [FLW, FLD] } else { [LW, LD] };
    inst(opcodes[usize::from(bytes == 8)], &[Operand::def(reg), base, Operand::Imm(offset)])
}

impl Registers for RiscV {
    fn classes(&self) -> &[Class] {
        &self.registers.classes
    }

    fn caller_saved(&self) -> RegSet {
        self.registers.volatile
    }

    fn callee_saved(&self) -> RegSet {
        self.registers.saved | const { RegSet::of(&[RA]) }
    }

    fn reserved(&self, frame: &Frame) -> RegSet {
        self.frame_registers(frame) | const { RegSet::of(&[ZERO, SP, GP, TP]) }
    }

    fn frame_registers(&self, frame: &Frame) -> RegSet {
        self.pointers(frame) | frames::kept_free(frame, FRAME_POINTER)
    }

    fn can_hold_integer(&self, reg: PhysReg) -> bool {
        !(FLOATS.contains(reg) || UPPER.contains(reg) && self.features.contains(E))
    }

    fn spill(&self, class: RegClass, from: PhysReg, slot: SlotId) -> Inst {
        store(from, self.classes()[usize::from(class.0)].spill_size, Operand::Slot(slot), 0)
    }

    fn reload(&self, class: RegClass, to: PhysReg, slot: SlotId) -> Inst {
        load(to, self.classes()[usize::from(class.0)].spill_size, Operand::Slot(slot), 0)
    }

    fn saved_in_no_space(&self, frame: &Frame) -> RegSet {
        self.groupable(frame)
    }

    fn compact(&self) -> RegSet {
        self.registers.compact
    }

    fn short_form(&self, inst: &Inst) -> ShortForm {
        self.features.contains(ZCA).then(|| short_forms::needs(inst, self.features)).flatten().unwrap_or_default()
    }
}
