//! A target's calling convention: where the parameters and results of a signature travel.

use smallvec::SmallVec;

use super::{Library, Variadic};
use crate::dag::{Location, Type};
use crate::mc::{Opcode, PhysReg};

/// One scalar of a parameter. Aggregates and vectors have been taken apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar {
    /// A float is a `Float` here even where it is soft.
    pub(crate) ty: Type,
    /// For a `byval` pointer, the size of what it points to, and the alignment of the copy.
    pub(crate) by_value: Option<(u32, u32)>,
    /// It says where to store the result.
    pub(crate) is_result_pointer: bool,
    /// If it is the first scalar of a vector, the alignment of that.
    pub(crate) vector_align: Option<u32>,
    /// Set if the parameter is an array of scalars of this one type, which a convention may keep together.
    pub(crate) element: Option<Element>,
}

impl Scalar {
    /// A parameter that is just a value of type `ty`.
    pub(crate) fn plain(ty: Type) -> Self {
        Self { ty, by_value: None, is_result_pointer: false, vector_align: None, element: None }
    }
}

/// A scalar's place in an array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub(crate) index: u32,
    pub(crate) count: u32,
    /// The alignment of the array on the stack.
    pub(crate) align: u32,
}

/// What travels as one scalar: a scalar, or some lanes of a vector. A float is a `Float` even where it is soft.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carried {
    pub(crate) ty: Type,
    pub(crate) lane: Type,
    pub(crate) lanes: u32,
    /// The bits from the start of one lane to that of the next.
    pub(crate) stride: u32,
}

impl Carried {
    pub(crate) fn single(ty: Type) -> Self {
        Self { ty, lane: ty, lanes: 1, stride: ty.bits() }
    }
}

/// The scalars that a function takes and gives. For a call, `params` has the variadic arguments too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature<'a> {
    pub(crate) params: &'a [Scalar],
    /// If the function is variadic, how many of `params` it names.
    pub(crate) named: Option<usize>,
    pub(crate) results: &'a [Type],
}

/// How one scalar travels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Passing {
    /// In this many pieces of this legal type, the lowest first. The pieces of a float may be integers.
    Pieces(Type, u32),
    /// A float in the low `bits` of one wider float. The other bits are ones, which makes that a NaN.
    Boxed { bits: u32, outer: Type },
    /// The caller makes a copy, of the value or of a `byval` pointer's target, and passes its address.
    Reference,
    /// What a `byval` pointer points to: its first `words` words in registers, and the rest from `offset` on the stack.
    /// The callee makes it whole by storing the `homed` registers just below its stack arguments.
    Contents { words: u32, homed: &'static [PhysReg], offset: u32 },
}

impl Passing {
    pub(crate) fn location_count(self) -> usize {
        match self {
            Self::Pieces(_, count) | Self::Contents { words: count, .. } => count as usize,
            Self::Boxed { .. } | Self::Reference => 1,
        }
    }
}

/// How much of the registers and of the stack some scalars take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taken {
    pub(crate) integers: usize,
    pub(crate) floats: usize,
    pub(crate) stack: u32,
    /// One of them says where to store the result.
    pub(crate) has_result_pointer: bool,
}

/// Where the parameters, or the results, of a signature are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    /// One for each scalar.
    pub(crate) passings: SmallVec<[Passing; 8]>,
    /// Those of each passing in turn.
    pub(crate) locations: SmallVec<[Location; 8]>,
    pub(crate) taken: Taken,
}

impl Places {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Passing, &[Location])> {
        let mut rest = &self.locations[..];
        self.passings.iter().map(move |&passing| {
            (passing, rest.split_off(..passing.location_count()).expect("each piece has a location"))
        })
    }

    /// Whether they leave nothing in the caller's frame.
    pub(crate) fn are_all_registers(&self) -> bool {
        let is_value = |passing: &Passing| !matches!(passing, Passing::Reference | Passing::Contents { .. });
        self.taken.stack == 0 && self.passings.iter().all(is_value)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Placement {
    pub(crate) params: Places,
    /// They are all values in registers.
    pub(crate) results: Places,
    /// The results are stored through a hidden pointer. That is then the first of `params`, and `results` is empty.
    pub(crate) returns_in_memory: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Handler {
    /// The instruction that leaves it, if it must preserve every register itself.
    pub(crate) own_return: Option<Opcode>,
}

pub(crate) trait Calls {
    /// Where each parameter and result travels. Adding a parameter must not move those before it.
    fn place(&self, signature: Signature) -> Placement;

    /// How a variadic function reaches the arguments that it does not name.
    fn variadic(&self) -> Box<dyn Variadic>;

    fn library(&self) -> &'static Library {
        &Library::STANDARD
    }

    /// The register that holds the return address on entry.
    fn link_register(&self) -> PhysReg;

    /// Where a landing pad finds the exception and its selector. `None` if the target has no exceptions.
    fn exception_registers(&self) -> Option<[PhysReg; 2]> {
        None
    }

    /// If the lanes of such a vector share scalars, what each of those holds and how many there are.
    fn pack_vector(&self, _lane: Type, _lanes: u32) -> Option<(Carried, u32)> {
        None
    }

    /// How a handler for this kind of interrupt differs from a function. `None` if there is no such kind.
    fn handler(&self, _kind: &str) -> Option<Handler> {
        None
    }

    fn makes_tail_calls(&self) -> bool {
        true
    }
}
