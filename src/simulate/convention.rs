//! Moves values to and from the places that a target's calling convention gives them.

use super::core::Slot;
use super::processor::Processor;
use super::{Platform, Step};
use crate::dag::{Location, Type};
use crate::hooks::Scalar;
use crate::mc::PhysReg;
use crate::support::bits::sign_extend;

/// The registers of one scalar of a result, the lowest first, and the type of each.
pub(super) type ResultPlace = (Type, &'static [PhysReg]);

pub(super) fn low_bits(value: u128, count: u32) -> u128 {
    value & u128::MAX.unbounded_shr(128 - count)
}

impl Platform<'_> {
    /// Where each scalar of a result goes, unless they do not all fit and it is returned through a hidden pointer.
    pub(super) fn place_result(self, scalars: impl IntoIterator<Item = Type>) -> Option<Vec<ResultPlace>> {
        let (legality, mut integers, mut floats) =
            (self.target.legality(), self.target.result_registers(), self.target.float_registers());
        let place = |ty: Type| {
            if ty.is_float() && legality.is_legal(ty) {
                return Some((ty, floats.split_off(..1)?));
            }
            Some((legality.word, integers.split_off(..ty.bits().div_ceil(legality.word.bits()) as usize)?))
        };
        scalars.into_iter().map(place).collect()
    }

    pub(super) fn result_pointer(self) -> Scalar {
        Scalar { is_result_pointer: true, ..Scalar::plain(self.word()) }
    }

    /// A value as C extends it to fill a register.
    pub(super) fn extended(self, ty: Type, value: u128) -> u128 {
        let is_signed = ty == Type::I32 && self.target.legality().prefers_sign_extension;
        if is_signed { sign_extend(value as u64, 32) as u128 } else { low_bits(value, ty.bits()) }
    }
}

impl Processor<'_> {
    fn stack_address(&self, offset: u32) -> u64 {
        self.register(self.platform.target.stack_pointer()).wrapping_add(offset.into())
    }

    pub(super) fn get(&mut self, location: Location, ty: Type) -> Step<u128> {
        match location {
            Location::Register(register) => Ok(low_bits(self.core[Slot::register(register)], ty.bits())),
            Location::Stack(offset) => self.image.memory.read_number(self.stack_address(offset), ty.bytes()),
        }
    }

    pub(super) fn put(&mut self, location: Location, ty: Type, value: u128) -> Step {
        match location {
            Location::Register(register) => self.set_register(register, low_bits(value, ty.bits())),
            Location::Stack(offset) => self.image.memory.write_number(self.stack_address(offset), ty.bytes(), value)?,
        }
        Ok(())
    }
}
