//! The base AAPCS, and the helpers of Arm's run-time ABI.

use super::Thumb1;

use super::isa::reg::*;
use crate::dag::Type;
use crate::hooks::{Calls, Handler, Passing, Scalar, Taken};
use crate::mc::PhysReg;

const ARGUMENTS: &[PhysReg] = &[R0, R1, R2, R3];

impl Calls for Thumb1 {
    fn argument_registers(&self) -> &'static [PhysReg] {
        ARGUMENTS
    }

    fn result_registers(&self) -> &'static [PhysReg] {
        ARGUMENTS
    }

    fn link_register(&self) -> PhysReg {
        LR
    }

    /// The registers and then the stack are one run of words, in which an argument is aligned to at most two.
    /// Only a `byval` one may ask for more.
    fn pass_argument(&self, taken: &mut Taken, scalar: &Scalar) -> Passing {
        let (size, align) = scalar.by_value.unwrap_or((scalar.ty.bits().div_ceil(8), scalar.ty.bits().div_ceil(8)));
        let words = size.div_ceil(4);
        let align = if scalar.by_value.is_some() { align } else { scalar.vector_align.unwrap_or(align).min(8) };
        if align > 4 {
            let align = align.next_power_of_two();
            // The registers lie just below the stack pointer, so they are counted from the last.
            taken.integers += ARGUMENTS.len().saturating_sub(taken.integers) % (align as usize / 4);
            taken.stack = taken.stack.next_multiple_of(align);
        }
        if scalar.by_value.is_none() {
            return Passing::Pieces(Type::I32, (0..words).map(|_| taken.word(ARGUMENTS, 4)).collect());
        }
        let free = ARGUMENTS.get(taken.integers..).unwrap_or_default();
        let (registers, offset) = (&free[..free.len().min(words as usize)], taken.stack);
        taken.integers += registers.len();
        taken.stack += 4 * (words - registers.len() as u32);
        Passing::Contents(registers, offset)
    }

    /// The processor itself saves what a function may overwrite, and aligns the stack.
    fn handler(&self, _kind: &str) -> Option<Handler> {
        Some(Handler { own_return: None })
    }

    /// A `b` reaches only 2 KiB, and `pop` cannot restore `lr`.
    fn makes_tail_calls(&self) -> bool {
        false
    }

    fn library_name<'a>(&self, name: &'a str) -> &'a str {
        HELPERS.iter().find(|helper| helper.0 == name).map_or(name, |helper| helper.1)
    }

    /// A remainder comes after its quotient.
    fn skipped_results(&self, name: &str) -> usize {
        match name {
            "__modsi3" | "__umodsi3" => 1,
            "__moddi3" | "__umoddi3" => 2,
            _ => 0,
        }
    }

    fn float_comparisons_are_boolean(&self, bits: u32) -> bool {
        bits <= 64
    }

    fn transfer_routine(&self, name: &'static str, align: u64, clears: bool) -> (&'static str, &'static [usize]) {
        let (names, positions): (_, &[usize]) = match name {
            "memcpy" => (["__aeabi_memcpy", "__aeabi_memcpy4", "__aeabi_memcpy8"], &[0, 1, 2]),
            "memmove" => (["__aeabi_memmove", "__aeabi_memmove4", "__aeabi_memmove8"], &[0, 1, 2]),
            _ if clears => (["__aeabi_memclr", "__aeabi_memclr4", "__aeabi_memclr8"], &[0, 2]),
            _ => (["__aeabi_memset", "__aeabi_memset4", "__aeabi_memset8"], &[0, 2, 1]),
        };
        (names[(align / 4).min(2) as usize], positions)
    }

    /// Each batch becomes an `ldm` and an `stm`.
    fn transfer_batch(&self) -> usize {
        3
    }

    fn moves_batches_whole(&self) -> bool {
        true
    }

    fn thread_pointer_routine(&self) -> Option<&'static str> {
        Some("__aeabi_read_tp")
    }
}

#[rustfmt::skip]
const HELPERS: &[(&str, &str)] = &[
    ("__divsi3", "__aeabi_idiv"),     ("__udivsi3", "__aeabi_uidiv"),
    ("__modsi3", "__aeabi_idivmod"),  ("__umodsi3", "__aeabi_uidivmod"),
    ("__divdi3", "__aeabi_ldivmod"),  ("__udivdi3", "__aeabi_uldivmod"),
    ("__moddi3", "__aeabi_ldivmod"),  ("__umoddi3", "__aeabi_uldivmod"),
    ("__muldi3", "__aeabi_lmul"),     ("__ashldi3", "__aeabi_llsl"),
    ("__lshrdi3", "__aeabi_llsr"),    ("__ashrdi3", "__aeabi_lasr"),

    ("__addsf3", "__aeabi_fadd"),     ("__adddf3", "__aeabi_dadd"),
    ("__subsf3", "__aeabi_fsub"),     ("__subdf3", "__aeabi_dsub"),
    ("__mulsf3", "__aeabi_fmul"),     ("__muldf3", "__aeabi_dmul"),
    ("__divsf3", "__aeabi_fdiv"),     ("__divdf3", "__aeabi_ddiv"),
    ("__eqsf2", "__aeabi_fcmpeq"),    ("__eqdf2", "__aeabi_dcmpeq"),
    ("__ltsf2", "__aeabi_fcmplt"),    ("__ltdf2", "__aeabi_dcmplt"),
    ("__lesf2", "__aeabi_fcmple"),    ("__ledf2", "__aeabi_dcmple"),
    ("__gtsf2", "__aeabi_fcmpgt"),    ("__gtdf2", "__aeabi_dcmpgt"),
    ("__gesf2", "__aeabi_fcmpge"),    ("__gedf2", "__aeabi_dcmpge"),
    ("__unordsf2", "__aeabi_fcmpun"), ("__unorddf2", "__aeabi_dcmpun"),

    ("__fixsfsi", "__aeabi_f2iz"),       ("__fixdfsi", "__aeabi_d2iz"),
    ("__fixunssfsi", "__aeabi_f2uiz"),   ("__fixunsdfsi", "__aeabi_d2uiz"),
    ("__fixsfdi", "__aeabi_f2lz"),       ("__fixdfdi", "__aeabi_d2lz"),
    ("__fixunssfdi", "__aeabi_f2ulz"),   ("__fixunsdfdi", "__aeabi_d2ulz"),
    ("__floatsisf", "__aeabi_i2f"),      ("__floatsidf", "__aeabi_i2d"),
    ("__floatunsisf", "__aeabi_ui2f"),   ("__floatunsidf", "__aeabi_ui2d"),
    ("__floatdisf", "__aeabi_l2f"),      ("__floatdidf", "__aeabi_l2d"),
    ("__floatundisf", "__aeabi_ul2f"),   ("__floatundidf", "__aeabi_ul2d"),
    ("__extendsfdf2", "__aeabi_f2d"),    ("__truncdfsf2", "__aeabi_d2f"),
    // The first two have these names in both libgcc and compiler-rt.
    ("__extendhfsf2", "__gnu_h2f_ieee"), ("__truncsfhf2", "__gnu_f2h_ieee"), ("__truncdfhf2", "__aeabi_d2h"),
];
