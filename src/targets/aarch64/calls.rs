//! The AAPCS64 calling convention.

use super::AArch64;
use super::isa::feature::FLOAT;
use super::isa::reg::{LR, v, x};
use super::variadic::AreaList;
use crate::dag::{Location, Type};
use crate::hooks::{Calls, Carried, Element, Library, Passing, Placement, Places, Scalar, Signature, Variadic};
use crate::mc::PhysReg;
use crate::targets::common::calls::InOrder;

pub(super) const INTEGERS: &[PhysReg] = &[x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7)];
const FLOATS: &[PhysReg] = &[v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7)];
pub(super) const RESULT_POINTER: PhysReg = x(8);
/// The least size and alignment of an argument on the stack.
const SLOT: u32 = 8;

impl Calls for AArch64 {
    fn place(&self, signature: Signature) -> Placement {
        self.place_in_order(signature, Type::I64)
    }

    fn variadic(&self) -> Box<dyn Variadic> {
        Box::new(AreaList { floats: if self.features.contains(FLOAT) { FLOATS } else { &[] } })
    }

    fn library(&self) -> &'static Library {
        &Library { thread_local_finder: None, ..Library::STANDARD }
    }

    fn exception_registers(&self) -> Option<[PhysReg; 2]> {
        Some([x(0), x(1)])
    }

    fn link_register(&self) -> PhysReg {
        LR
    }

    /// A vector of up to 16 bytes travels as one float. The ABI covers only those that fill 8 or 16 bytes, so the others
    /// travel as they do in LLVM's code.
    fn pack_vector(&self, lane: Type, lanes: u32) -> Option<(Carried, u32)> {
        let (bits, is_plain) = (lane.bits(), matches!(lane.bits(), 8 | 16 | 32 | 64));
        let part = |size: u32, lanes, stride| Carried { ty: Type::Float(size as u16), lane, lanes, stride };
        // Integer lanes grow to fill a register if their number suits one. Otherwise unused lanes are added.
        let stride = match lane {
            _ if !self.features.contains(FLOAT) => return None,
            Type::Int(_) if lanes > 1 && lanes.is_power_of_two() => bits.next_power_of_two().max(8).max(64 / lanes),
            _ if is_plain => bits,
            _ => return None,
        };
        match stride * lanes.next_power_of_two() {
            size @ (64 | 128) => Some((part(size, lanes, stride), 1)),
            ..64 if lanes == 1 || lane.is_float() => Some((part(64, lanes, stride), 1)),
            size @ 129.. if is_plain && lanes.is_power_of_two() => Some((part(128, 128 / bits, bits), size / 128)),
            _ if bits == 64 => Some((part(64, 1, bits), lanes)),
            _ => None,
        }
    }
}

impl AArch64 {
    /// The type of the registers that carry a scalar, and how many it takes.
    fn pieces(&self, ty: Type) -> (Type, u32) {
        self.legality.registers_for(if self.features.contains(FLOAT) { ty } else { ty.as_int() })
    }
}

impl InOrder for AArch64 {
    fn place_result(&self, places: &mut Places, ty: Type) -> Option<Passing> {
        let (piece, count) = self.pieces(ty);
        if piece.is_float() { places.take_float(FLOATS, piece) } else { places.take_integers(INTEGERS, piece, count) }
    }

    fn place_param(&self, places: &mut Places, scalar: &Scalar, _is_variadic: bool) -> Passing {
        let taken = &mut places.taken;
        if scalar.is_result_pointer {
            places.locations.push(Location::Register(RESULT_POINTER));
            return Passing::Pieces(Type::I64, 1);
        }
        if let Some((size, align)) = scalar.by_value {
            let offset = taken.stack.next_multiple_of(align.max(SLOT));
            taken.stack = offset + size.max(1).next_multiple_of(SLOT);
            return Passing::Contents { words: 0, homed: &[], offset };
        }
        let (piece, count) = self.pieces(scalar.ty);
        let (registers, next) =
            if piece.is_float() { (FLOATS, &mut taken.floats) } else { (INTEGERS, &mut taken.integers) };

        // The members of a small aggregate arrive as an array, which goes in registers either whole or not at all.
        let element = scalar.element.filter(|_| piece.is_float() || scalar.ty == Type::I64);
        let (size, mut align) = (piece.bytes(), piece.bytes().max(SLOT));
        match element {
            Some(Element { index: 0, count, align: own }) if *next + count as usize > registers.len() => {
                (*next, align) = (registers.len(), own.clamp(SLOT, 16));
            }
            // The rest follow with no gap, though a packed array of quads is aligned to only a slot.
            Some(_) => align = size.min(SLOT),
            None if count > 1 => (*next, align) = (next.next_multiple_of(2), 2 * SLOT),
            None => {}
        }
        let free = registers.get(*next..).unwrap_or_default();
        *next += count as usize;
        for index in 0..count as usize {
            match free.get(index) {
                Some(&register) => places.locations.push(Location::Register(register)),
                None => places.take_stack(size, if index == 0 { align } else { size }),
            }
        }
        Passing::Pieces(piece, count)
    }
}
