//! A target's calling convention, and its names for library routines.

use smallvec::SmallVec;

use crate::dag::{Location, Type};
use crate::mc::{Opcode, PhysReg};

/// One scalar of an argument or a result. Aggregates and vectors have been taken apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar {
    /// A float is a `Float` here even where it is soft.
    pub(crate) ty: Type,
    pub(crate) is_variadic: bool,
    /// For a `byval` pointer, the size of what it points to, and the alignment of the copy.
    pub(crate) by_value: Option<(u32, u32)>,
    /// It says where to store the result.
    pub(crate) is_result_pointer: bool,
    /// If it is the first scalar of a vector, the alignment of that.
    pub(crate) vector_align: Option<u32>,
    /// Set if the argument is an array of scalars of this one type, which a convention may keep together.
    pub(crate) element: Option<Element>,
}

impl Scalar {
    /// A named argument that is just a value of type `ty`.
    pub(crate) fn plain(ty: Type) -> Self {
        Self { ty, is_variadic: false, by_value: None, is_result_pointer: false, vector_align: None, element: None }
    }
}

/// A scalar's place in an array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub(crate) index: usize,
    pub(crate) count: usize,
    /// The alignment of the array on the stack.
    pub(crate) align: u32,
}

/// How much of the argument registers and of the stack the scalars so far have taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taken {
    pub(crate) integers: usize,
    pub(crate) floats: usize,
    pub(crate) stack: u32,
}

impl Taken {
    pub(crate) fn stack_place(&mut self, size: u32, align: u32) -> Location {
        let offset = self.stack.next_multiple_of(align);
        self.stack = offset + size;
        Location::Stack(offset)
    }

    /// The next of `registers`, or else the next `size` bytes of the stack.
    pub(crate) fn word(&mut self, registers: &[PhysReg], size: u32) -> Location {
        let Some(&register) = registers.get(self.integers) else { return self.stack_place(size, size) };
        self.integers += 1;
        Location::Register(register)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Passing {
    /// In pieces of this legal type, the lowest first.
    Pieces(Type, SmallVec<[Location; 2]>),
    /// The caller makes a copy, of the value or of a `byval` pointer's target, and passes its address.
    Reference(Location),
    /// What a `byval` pointer points to: its first words in the last of the argument registers that are free, and the
    /// rest from this offset on the stack.
    Contents(&'static [PhysReg], u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Handler {
    /// The instruction that leaves it, if it must preserve every register itself.
    pub(crate) own_return: Option<Opcode>,
}

pub(crate) trait Calls {
    /// The integer registers for arguments, in order.
    fn argument_registers(&self) -> &'static [PhysReg];

    /// The integer registers for results, in order.
    fn result_registers(&self) -> &'static [PhysReg];

    /// The float registers for arguments and for results, in order. They hold every legal float type, and with any
    /// of them a vector of up to 16 bytes travels as one float.
    fn float_registers(&self) -> &'static [PhysReg] {
        &[]
    }

    /// Whether a `va_list` describes the stack and an area for each kind of register, and is not just a pointer.
    fn has_variadic_areas(&self) -> bool {
        false
    }

    /// Whether a thread-local of the dynamic models is found by calling its address, and not `__tls_get_addr`.
    fn has_tls_descriptors(&self) -> bool {
        false
    }

    /// The register that holds the return address on entry.
    fn link_register(&self) -> PhysReg;

    fn pass_argument(&self, taken: &mut Taken, scalar: &Scalar) -> Passing;

    /// How a handler for this kind of interrupt differs from a function. `None` if there is no such kind.
    fn handler(&self, _kind: &str) -> Option<Handler> {
        None
    }

    fn makes_tail_calls(&self) -> bool {
        true
    }

    /// The target's own name for the routine that libgcc or the C library calls `name`.
    fn library_name<'a>(&self, name: &'a str) -> &'a str {
        name
    }

    /// How many result registers come before the wanted ones, when the routine for `name` computes more.
    fn skipped_results(&self, _name: &str) -> usize {
        0
    }

    /// Whether the routines that compare floats of this width give 0 or 1, and not an order as libgcc's do.
    fn float_comparisons_are_boolean(&self, _bits: u32) -> bool {
        false
    }

    /// The routine for `memcpy`, `memmove` or `memset` on addresses with this alignment, and the positions in the C
    /// function of the arguments that it takes. `clears` tells that the byte of a `memset` is zero.
    fn transfer_routine(&self, name: &'static str, _align: u64, _clears: bool) -> (&'static str, &'static [usize]) {
        (name, &[0, 1, 2])
    }

    /// How many loads of an inline copy may go before their stores.
    fn transfer_batch(&self) -> usize {
        2
    }

    /// Whether one instruction loads or stores a whole batch of aligned words, so that longer copies are worth inlining.
    fn moves_batches_whole(&self) -> bool {
        false
    }

    /// The routine that gives the thread pointer, if no register holds that. A `TlsAddress` in one of the two exec
    /// models then stands for the offset from it.
    fn thread_pointer_routine(&self) -> Option<&'static str> {
        None
    }
}
