//! The AAPCS64 calling convention.

use smallvec::smallvec;

use super::AArch64;
use super::isa::feature::FLOAT;
use super::isa::reg::{LR, v, x};
use crate::dag::{Location, Type};
use crate::hooks::{Calls, Element, Passing, Scalar, Taken};
use crate::mc::PhysReg;

const INTEGERS: &[PhysReg] = &[x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7)];
const FLOATS: &[PhysReg] = &[v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7)];
const RESULT_POINTER: PhysReg = x(8);
/// The least size and alignment of an argument on the stack.
const SLOT: u32 = 8;

impl Calls for AArch64 {
    fn argument_registers(&self) -> &'static [PhysReg] {
        INTEGERS
    }

    fn result_registers(&self) -> &'static [PhysReg] {
        INTEGERS
    }

    fn float_registers(&self) -> &'static [PhysReg] {
        if self.features.contains(FLOAT) { FLOATS } else { &[] }
    }

    fn has_variadic_areas(&self) -> bool {
        true
    }

    fn has_tls_descriptors(&self) -> bool {
        true
    }

    fn link_register(&self) -> PhysReg {
        LR
    }

    fn pass_argument(&self, taken: &mut Taken, scalar: &Scalar) -> Passing {
        if scalar.is_result_pointer {
            return Passing::Pieces(Type::I64, smallvec![Location::Register(RESULT_POINTER)]);
        }
        if let Some((size, align)) = scalar.by_value {
            let offset = taken.stack.next_multiple_of(align.max(SLOT));
            taken.stack = offset + size.max(1).next_multiple_of(SLOT);
            return Passing::Contents(&[], offset);
        }
        let is_float = scalar.ty.is_float() && self.features.contains(FLOAT);
        let (piece, count) = self.legality.registers_for(if is_float { scalar.ty } else { scalar.ty.as_int() });
        let (registers, next) = if is_float { (FLOATS, &mut taken.floats) } else { (INTEGERS, &mut taken.integers) };

        // The members of a small aggregate arrive as an array, which goes in registers either whole or not at all.
        let element = scalar.element.filter(|_| is_float || scalar.ty == Type::I64);
        let (size, mut align) = (piece.bytes(), piece.bytes().max(SLOT));
        match element {
            Some(Element { index: 0, count, align: own }) if *next + count > registers.len() => {
                (*next, align) = (registers.len(), own.clamp(SLOT, 16));
            }
            // The rest follow with no gap, though a packed array of quads is aligned to only a slot.
            Some(_) => align = size.min(SLOT),
            None if count > 1 => (*next, align) = (next.next_multiple_of(2), 2 * SLOT),
            None => {}
        }
        let free = registers.get(*next..).unwrap_or_default();
        *next += count as usize;
        let place = |index: usize| match free.get(index) {
            Some(&register) => Location::Register(register),
            None => taken.stack_place(size, if index == 0 { align } else { size }),
        };
        Passing::Pieces(piece, (0..count as usize).map(place).collect())
    }
}
