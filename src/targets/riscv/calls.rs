//! The ilp32 and lp64 calling conventions.

use super::RiscV;
use super::isa::op::{MRET, SRET};
use super::isa::reg::*;
use crate::dag::Type;
use crate::hooks::{Calls, Handler, Passing, Placement, Places, Scalar, Signature, Variadic};
use crate::mc::PhysReg;
use crate::targets::common::calls::{InOrder, PointerList};

const ARGUMENTS: &[PhysReg] = &[A0, A1, A2, A3, A4, A5, A6, A7];

impl Calls for RiscV {
    fn place(&self, signature: Signature) -> Placement {
        self.place_in_order(signature, self.legality.word)
    }

    fn variadic(&self) -> Box<dyn Variadic> {
        let word = self.legality.word;
        Box::new(PointerList { registers: ARGUMENTS, word, wide_align: 2 * word.bytes(), most_words: 2 })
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

impl InOrder for RiscV {
    fn place_result(&self, places: &mut Places, ty: Type) -> Option<Passing> {
        let word = self.legality.word;
        places.take_integers(&[A0, A1], word, ty.bits().div_ceil(word.bits()))
    }

    fn place_param(&self, places: &mut Places, scalar: &Scalar, is_variadic: bool) -> Passing {
        let word = self.legality.word;
        let words = scalar.ty.bits().div_ceil(word.bits());
        if words > 2 || scalar.by_value.is_some() {
            places.take_word(ARGUMENTS, word);
            return Passing::Reference;
        }
        // A pair is aligned on the stack and, for a variadic callee that will put it there, in the registers.
        let taken = &mut places.taken;
        if words == 2 && is_variadic {
            taken.integers = taken.integers.next_multiple_of(2);
        }
        if words == 2 && taken.integers >= ARGUMENTS.len() {
            taken.stack = taken.stack.next_multiple_of(2 * word.bytes());
        }
        places.take_words(ARGUMENTS, word, words)
    }
}
