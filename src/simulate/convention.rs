//! Moves values to and from the places that a target's calling convention gives them.

use super::core::Slot;
use super::processor::Processor;
use super::{Platform, Step};
use crate::dag::{Location, Type};
use crate::hooks::Passing;
use crate::rules::meaning::{BOX, QUIET_NAN};
use crate::support::bits::sign_extend;
use crate::support::wide::Wide;

/// A location, and the type and the value of what goes there.
pub(super) type Piece = (Location, Type, u128);

pub(super) fn low_bits(value: u128, count: u32) -> u128 {
    value & u128::MAX.unbounded_shr(128 - count)
}

/// What goes in each location of a scalar that travels as a value. `value` has been extended to fill them.
pub(super) fn pieces(passing: Passing, locations: &[Location], value: &Wide) -> impl Iterator<Item = Piece> {
    let ty = passing.piece();
    let above = if let Passing::Boxed { bits, .. } = passing { u128::MAX << bits } else { 0 };
    locations.iter().zip(0..).map(move |(&to, index)| (to, ty, above | value.lshr(index * ty.bits()).low_u128()))
}

impl Platform<'_> {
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
            Location::Register(register) if self.platform.target.is_boxed(ty) && self.register(register) < BOX => {
                Ok(QUIET_NAN.into())
            }
            Location::Register(register) => Ok(low_bits(self.core[Slot::register(register)], ty.bits())),
            Location::Stack(offset) => self.image.memory.read_number(self.stack_address(offset), ty.bytes()),
        }
    }

    pub(super) fn put(&mut self, location: Location, ty: Type, value: u128) -> Step {
        match location {
            Location::Register(register) => {
                let above = if self.platform.target.is_boxed(ty) { BOX } else { 0 };
                self.set_register(register, u128::from(above) | low_bits(value, ty.bits()));
            }
            Location::Stack(offset) => self.image.memory.write_number(self.stack_address(offset), ty.bytes(), value)?,
        }
        Ok(())
    }
}
