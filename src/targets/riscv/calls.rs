//! The ilp32 and lp64 calling conventions.

use super::RiscV;
use super::isa::op::{MRET, SRET};
use super::isa::reg::*;
use crate::hooks::{Calls, Handler, Passing, Scalar, Taken};
use crate::mc::PhysReg;

const ARGUMENTS: &[PhysReg] = &[A0, A1, A2, A3, A4, A5, A6, A7];

impl Calls for RiscV {
    fn argument_registers(&self) -> &'static [PhysReg] {
        ARGUMENTS
    }

    fn result_registers(&self) -> &'static [PhysReg] {
        &[A0, A1]
    }

    fn link_register(&self) -> PhysReg {
        RA
    }

    fn pass_argument(&self, taken: &mut Taken, scalar: &Scalar) -> Passing {
        let word = self.legality.word;
        let words = scalar.ty.bits().div_ceil(word.bits());
        if words > 2 || scalar.by_value.is_some() {
            return Passing::Reference(taken.word(ARGUMENTS, word.bytes()));
        }
        // A pair is aligned on the stack and, for a variadic callee that will put it there, in the registers.
        if words == 2 && scalar.is_variadic {
            taken.integers = taken.integers.next_multiple_of(2);
        }
        if words == 2 && taken.integers >= ARGUMENTS.len() {
            taken.stack = taken.stack.next_multiple_of(2 * word.bytes());
        }
        Passing::Pieces(word, (0..words).map(|_| taken.word(ARGUMENTS, word.bytes())).collect())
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
