//! The constants that one or two instructions make without a literal.

use super::isa::op::{ADDS_IMM8, LSLS_IMM, MOVS_IMM, MVNS};
use super::pseudos::{in_place, inst, with_immediate};
use crate::mc::PhysReg;
use crate::mir::{Inst, Operand};

/// What follows a `movs` of a byte.
#[derive(Clone, Copy)]
enum Step {
    Nothing,
    Invert,
    Shift(u32),
    Add(u32),
}

fn recipe(value: u32) -> Option<(u32, Step)> {
    let zeros = value.trailing_zeros();
    match value {
        0..=255 => Some((value, Step::Nothing)),
        _ if !value <= 255 => Some((!value, Step::Invert)),
        _ if value >> zeros <= 255 => Some((value >> zeros, Step::Shift(zeros))),
        256..=510 => Some((255, Step::Add(value - 255))),
        _ => None,
    }
}

/// The bytes that `value` takes, with its word in a pool if it needs one.
pub(super) fn bytes(value: u32) -> u32 {
    match recipe(value) {
        Some((_, Step::Nothing)) => 2,
        Some(_) => 4,
        None => 6,
    }
}

/// The instructions that make `value`, and overwrite the flags, if there are any.
pub(super) fn sequence(to: PhysReg, value: u32) -> Option<impl DoubleEndedIterator<Item = Inst>> {
    let (byte, step) = recipe(value)?;
    let second = match step {
        Step::Nothing => None,
        Step::Invert => Some(inst(MVNS, &[Operand::def(to), Operand::read(to)])),
        Step::Shift(amount) => Some(with_immediate(LSLS_IMM, to, to, amount.into())),
        Step::Add(amount) => Some(in_place(ADDS_IMM8, to, Operand::Imm(amount.into()))),
    };
    Some([inst(MOVS_IMM, &[Operand::def(to), Operand::Imm(byte.into())])].into_iter().chain(second))
}
