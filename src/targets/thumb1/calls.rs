//! The base AAPCS.

use super::Thumb1;
use super::isa::reg::*;
use super::library::LIBRARY;
use crate::dag::Type;
use crate::hooks::{Calls, Handler, Library, Passing, Placement, Places, Scalar, Signature, Variadic};
use crate::mc::PhysReg;
use crate::targets::common::calls::{InOrder, PointerList};

const ARGUMENTS: &[PhysReg] = &[R0, R1, R2, R3];

impl Calls for Thumb1 {
    fn place(&self, signature: Signature) -> Placement {
        self.place_in_order(signature, Type::I32)
    }

    fn variadic(&self) -> Box<dyn Variadic> {
        Box::new(PointerList::new(ARGUMENTS, Type::I32, 8))
    }

    fn library(&self) -> &'static Library {
        &LIBRARY
    }

    fn exception_registers(&self) -> Option<[PhysReg; 2]> {
        Some([R0, R1])
    }

    fn link_register(&self) -> PhysReg {
        LR
    }

    /// The processor itself saves what a function may overwrite, and aligns the stack.
    fn handler(&self, _kind: &str) -> Option<Handler> {
        Some(Handler { own_return: None })
    }

    /// A `b` reaches only 2 KiB, and `pop` cannot restore `lr`.
    fn makes_tail_calls(&self) -> bool {
        false
    }
}

impl InOrder for Thumb1 {
    fn place_result(&self, places: &mut Places, ty: Type) -> Option<Passing> {
        places.take_integers(ARGUMENTS, Type::I32, ty.bits().div_ceil(32))
    }

    /// The registers and then the stack are one run of words, in which an argument is aligned to at most two.
    /// Only a `byval` one may ask for more.
    fn place_param(&self, places: &mut Places, scalar: &Scalar, _is_variadic: bool) -> Passing {
        let (size, align) = scalar.by_value.unwrap_or((scalar.ty.bytes(), scalar.ty.bytes()));
        let (words, taken) = (size.div_ceil(4), &mut places.taken);
        let align = if scalar.by_value.is_some() { align } else { scalar.vector_align.unwrap_or(align).min(8) };
        if align > 4 {
            let align = align.next_power_of_two();
            // The registers lie just below the stack pointer, so they are counted from the last.
            taken.integers += ARGUMENTS.len().saturating_sub(taken.integers) % (align as usize / 4);
            taken.stack = taken.stack.next_multiple_of(align);
        }
        if scalar.by_value.is_none() {
            return places.take_words(ARGUMENTS, Type::I32, words);
        }
        let free = ARGUMENTS.get(taken.integers..).filter(|_| words > 0).unwrap_or_default();
        let (in_registers, offset) = (words.min(free.len() as u32), taken.stack);
        taken.stack += 4 * (words - in_registers);
        places.take_words(ARGUMENTS, Type::I32, in_registers);
        Passing::Contents { words: in_registers, homed: free, offset }
    }
}
