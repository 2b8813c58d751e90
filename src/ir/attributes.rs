//! The attributes that change the code or the ABI. `verdicts` says what becomes of the others.

use bitflags::bitflags;

use super::{Hardening, Type};
use crate::support::diagnostic::Span;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ParamFlags: u8 {
        const ZERO_EXTEND = 1 << 0;
        const SIGN_EXTEND = 1 << 1;
        const BY_VALUE = 1 << 2;
        const STRUCT_RETURN = 1 << 3;
        const NEST = 1 << 4;
        const RETURNED = 1 << 5;
    }
}

/// Of a parameter, an argument or a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ParamAttributes {
    pub(crate) flags: ParamFlags,
    pub(super) align_log2: Option<u8>,
    pub(super) stack_align_log2: Option<u8>,
    /// The type in `byval`, `sret` or `elementtype`. A `BY_VALUE` parameter always has one.
    pub(crate) pointee: Option<Type>,
}

impl ParamAttributes {
    /// Adds what `other` says and this does not.
    pub(super) fn merge(&mut self, other: Self) {
        self.flags |= other.flags;
        self.align_log2 = self.align_log2.or(other.align_log2);
        self.stack_align_log2 = self.stack_align_log2.or(other.stack_align_log2);
        self.pointee = self.pointee.or(other.pointee);
    }

    /// `align N`: the alignment of what the pointer points to.
    pub(crate) fn align(&self) -> Option<u64> {
        self.align_log2.map(|log2| 1 << log2)
    }

    /// `alignstack(N)`: the alignment of the argument's stack slot.
    pub(crate) fn stack_align(&self) -> Option<u64> {
        self.stack_align_log2.map(|log2| 1 << log2)
    }
}

bitflags! {
    /// Of a function or a call.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct FunctionFlags: u16 {
        const MIN_SIZE = 1 << 0;
        const OPT_SIZE = 1 << 1;
        const OPT_NONE = 1 << 2;
        const NO_RETURN = 1 << 3;
        const NO_UNWIND = 1 << 4;
        const COLD = 1 << 5;
        const NAKED = 1 << 6;
        const RETURNS_TWICE = 1 << 7;
        const NO_MERGE = 1 << 8;
        const NO_OUTLINE = 1 << 9;
        const NO_JUMP_TABLES = 1 << 10;
        const NO_TAIL_CALLS = 1 << 11;
        const NO_IMPLICIT_FLOAT = 1 << 12;
        const UNWIND_TABLE = 1 << 13;
    }
}

/// Which functions must keep a frame pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FramePointer {
    #[default]
    None,
    /// The register is set aside, but need not be set up.
    Reserved,
    /// A function that calls sets it up, and any other may allocate the register.
    NonLeafNoReserve,
    /// A function that calls sets it up, and any other sets the register aside.
    NonLeaf,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FunctionAttributes<'s> {
    pub(crate) flags: FunctionFlags,
    pub(crate) stack_align: Option<u64>,
    pub(crate) frame_pointer: FramePointer,
    pub(crate) hardening: Hardening,
    /// `"warn-stack-size"`: a frame of more bytes than this draws a warning.
    pub(crate) frame_size_limit: Option<u32>,
    /// `"dontcall-error"` and `"dontcall-warn"`: the string to show for each call that is left in the code.
    pub(crate) call_error: Option<Span>,
    pub(crate) call_warning: Option<Span>,
    /// The kind of interrupt that the function handles, which may be empty.
    pub(crate) interrupt: Option<&'s str>,
    pub(crate) target_cpu: Option<&'s str>,
    pub(crate) target_features: Option<&'s str>,
    pub(crate) target_abi: Option<&'s str>,
}

impl FunctionAttributes<'_> {
    /// Adds what `other` says and this does not.
    pub(super) fn merge(&mut self, other: &Self) {
        self.flags |= other.flags;
        self.stack_align = self.stack_align.or(other.stack_align);
        self.frame_pointer = self.frame_pointer.max(other.frame_pointer);
        self.hardening.merge(&other.hardening);
        self.frame_size_limit = self.frame_size_limit.or(other.frame_size_limit);
        self.call_error = self.call_error.or(other.call_error);
        self.call_warning = self.call_warning.or(other.call_warning);
        self.interrupt = self.interrupt.or(other.interrupt);
        self.target_cpu = self.target_cpu.or(other.target_cpu);
        self.target_features = self.target_features.or(other.target_features);
        self.target_abi = self.target_abi.or(other.target_abi);
    }
}
