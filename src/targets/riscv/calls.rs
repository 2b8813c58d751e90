//! The calling conventions: ilp32 and lp64, and their variants for 16 registers and for hard floats.
//!
//! A front end has already flattened the structs that go in float registers, so only scalars arrive here.

use super::RiscV;
use super::isa::Abi;
use super::isa::op::{MRET, SRET};
use super::isa::reg::*;
use crate::dag::Type;
use crate::hooks::{Calls, Handler, Library, Passing, Placement, Places, Scalar, Signature, Variadic};
use crate::mc::PhysReg;
use crate::targets::common::calls::{InOrder, PointerList};

const INTEGER_ARGUMENTS: &[PhysReg] = &[A0, A1, A2, A3, A4, A5, A6, A7];
const FLOAT_ARGUMENTS: &[PhysReg] = &[FA0, FA1, FA2, FA3, FA4, FA5, FA6, FA7];

impl Calls for RiscV {
    fn place(&self, signature: Signature) -> Placement {
        self.place_in_order(signature, self.legality.word)
    }

    fn variadic(&self) -> Box<dyn Variadic> {
        let float_bits = self.abi.float_bits();
        Box::new(PointerList {
            most_words: 2,
            floats: (float_bits > 0).then_some((FLOAT_ARGUMENTS, Type::Float(float_bits as u16))),
            ..PointerList::new(self.integer_arguments(), self.legality.word, self.pair_align())
        })
    }

    fn exception_registers(&self) -> Option<[PhysReg; 2]> {
        Some([A0, A1])
    }

    /// libgcc's `__clear_cache` does nothing here, and only the kernel can reach the other harts.
    fn library(&self) -> &'static Library {
        if self.is_linux {
            &Library { cache_flush: ("__riscv_flush_icache", &[0]), ..Library::STANDARD }
        } else {
            &Library::STANDARD
        }
    }

    fn link_register(&self) -> PhysReg {
        RA
    }

    fn handler(&self, kind: &str) -> Option<Handler> {
        let own_return = match kind {
            "machine" | "" => MRET,
            "supervisor" => SRET,
            _ => return None,
        };
        Some(Handler { own_return: Some(own_return) })
    }
}

impl RiscV {
    fn integer_arguments(&self) -> &'static [PhysReg] {
        if self.abi == Abi::Embedded { &INTEGER_ARGUMENTS[..6] } else { INTEGER_ARGUMENTS }
    }

    /// The alignment of a scalar of two words on the stack. Only ilp32e does not align it to its size.
    fn pair_align(&self) -> u32 {
        if self.abi == Abi::Embedded && self.xlen == 32 { 4 } else { self.xlen / 4 }
    }

    fn words(&self, ty: Type) -> u32 {
        ty.bits().div_ceil(self.xlen)
    }

    /// Gives `ty` the next float register, if it is a float that the ABI puts in one and one is free.
    fn in_float_register(&self, places: &mut Places, ty: Type) -> Option<Passing> {
        match ty {
            Type::Float(bits) if u32::from(bits) > self.abi.float_bits() => None,
            Type::Float(16) => {
                places.take_float(FLOAT_ARGUMENTS, ty).map(|_| Passing::Boxed { bits: 16, outer: Type::Float(32) })
            }
            Type::Float(_) => places.take_float(FLOAT_ARGUMENTS, ty),
            _ => None,
        }
    }
}

impl InOrder for RiscV {
    /// Two registers' worth. No C type shows the difference, but as in LLVM a double counts as one wherever there is D,
    /// even if the ABI then splits it.
    fn may_return(&self, results: &[Type]) -> bool {
        let registers = |&ty: &Type| if self.legality.is_legal(ty) { 1 } else { self.words(ty) };
        results.len() <= 2 && results.iter().map(registers).sum::<u32>() <= 2
    }

    fn place_result(&self, places: &mut Places, ty: Type) -> Option<Passing> {
        self.in_float_register(places, ty)
            .or_else(|| places.take_integers(INTEGER_ARGUMENTS, self.legality.word, self.words(ty)))
    }

    fn place_param(&self, places: &mut Places, scalar: &Scalar, is_variadic: bool) -> Passing {
        let (ty, word, registers) = (scalar.ty, self.legality.word, self.integer_arguments());
        if !is_variadic && let Some(passing) = self.in_float_register(places, ty) {
            return passing;
        }
        let words = self.words(ty);
        if words > 2 || scalar.by_value.is_some() {
            places.take_word(registers, word);
            return Passing::Reference;
        }
        // A variadic callee stores the registers below the stack arguments, where a pair must be aligned too.
        let (taken, align) = (&mut places.taken, if words == 2 { self.pair_align() } else { word.bytes() });
        if is_variadic {
            taken.integers = taken.integers.next_multiple_of((align / word.bytes()) as usize);
        }
        if taken.integers >= registers.len() {
            taken.stack = taken.stack.next_multiple_of(align);
            if ty.is_float() && self.legality.is_legal(ty) {
                places.take_stack(words * word.bytes(), align);
                return Passing::Pieces(ty, 1);
            }
        }
        places.take_words(registers, word, words)
    }
}
