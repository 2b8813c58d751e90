//! A node, and the details that some operations carry besides their operands.

use smallvec::SmallVec;

use super::{Cond, Extension, Known, Op, Type};
use crate::ir::{AtomicOp, MathFunction};
use crate::mc::{PhysReg, SymbolId};
use crate::mir::{BlockId, Handler, JumpTableId, SlotId, VReg};
use crate::support::bits::common_alignment;
use crate::support::index::index_type;

index_type! {
    /// A node's slot in its block's arena; it means nothing in another block.
    /// Slots are never reused, so `t7` is the same node all through a trace.
    NodeId, "t"
}

index_type!(CallId, "call");
index_type!(AsmId, "asm");

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) op: Op,
    pub(crate) ty: Type,
    pub(crate) detail: Detail,
    /// Holds for the operands as they were when it was last computed, and for any equal to them.
    pub(crate) known: Known,
    /// Where its IR instruction starts in the source. Nodes are emitted in this order.
    pub(crate) origin: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Detail {
    None,
    /// A constant's value, sign-extended; a condition; a number of bits; or the number of a piece or result.
    Int(i64),
    Memory(Memory),
    /// Never an operation on floats.
    Rmw(Memory, AtomicOp),
    Fence(Ordering),
    Math(MathFunction),
    Symbol(Address),
    Slot(SlotId),
    Reg(VReg),
    Blocks(BlockId, BlockId),
    Table(JumpTableId),
    Call(CallId),
    Asm(AsmId),
}

impl Detail {
    pub(super) fn int(self) -> i64 {
        if let Self::Int(value) = self { value } else { 0 }
    }
}

/// A symbol, and how code may reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) symbol: SymbolId,
    pub(crate) reach: Reach,
    /// The symbol's own alignment, as a power of two.
    pub(crate) align_log2: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    /// Its address is fixed when the program is linked. For a thread-local, the local-exec model.
    Direct,
    /// Like `Direct`, but it may be null, which can be out of reach of a relative address.
    Weak,
    /// Through the global offset table. For a thread-local, the initial-exec model.
    Table,
    /// A thread-local that only the dynamic linker can find.
    Dynamic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Ordering {
    #[default]
    NotAtomic,
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

impl Ordering {
    pub(crate) fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::Sequential)
    }

    /// What is left of it when nothing is stored.
    pub(crate) fn for_a_load(self) -> Self {
        match self {
            Self::Release => Self::Relaxed,
            Self::AcquireRelease => Self::Acquire,
            other => other,
        }
    }

    pub(crate) fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease | Self::Sequential)
    }
}

/// An access to memory. One that is narrower than its value extends what it loads or truncates what it stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Memory {
    pub(crate) bytes: u16,
    align_log2: u8,
    pub(crate) sign_extends: bool,
    pub(crate) volatile: bool,
    pub(crate) ordering: Ordering,
}

impl Memory {
    pub(crate) fn new(bytes: u32, align: u64) -> Self {
        let align_log2 = align.trailing_zeros().min(32) as u8;
        Self { bytes: bytes as u16, align_log2, sign_extends: false, volatile: false, ordering: Ordering::NotAtomic }
    }

    pub(crate) fn bits(self) -> u32 {
        8 * u32::from(self.bytes)
    }

    pub(crate) fn align(self) -> u64 {
        1 << self.align_log2
    }

    pub(crate) fn is_aligned(self) -> bool {
        self.align() >= self.bytes.into()
    }

    /// Neither volatile nor atomic, so it may be narrowed, merged or dropped.
    pub(crate) fn is_plain(self) -> bool {
        !self.volatile && self.ordering == Ordering::NotAtomic
    }

    pub(crate) fn extension(self) -> Extension {
        if self.sign_extends { Extension::Sign } else { Extension::Zero }
    }

    /// The access to `bytes` bytes at `offset` from this one, zero-extending.
    pub(crate) fn part(self, offset: u32, bytes: u32) -> Self {
        let Self { volatile, ordering, .. } = self;
        Self { volatile, ordering, ..Self::new(bytes, common_alignment(self.align(), offset.into())) }
    }

    pub(crate) fn volatile_if(self, volatile: bool) -> Self {
        Self { volatile, ..self }
    }

    pub(crate) fn extending(self, sign_extends: bool) -> Self {
        Self { sign_extends, ..self }
    }

    pub(crate) fn aligned_to_at_least(self, log2: u32) -> Self {
        Self { align_log2: self.align_log2.max(log2.min(32) as u8), ..self }
    }
}

/// Where one register-sized piece of an argument or result travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Register(PhysReg),
    /// At this offset from the stack pointer at the call.
    Stack(u32),
}

/// The registers and stack places of a call or a return.
#[derive(Clone, Debug, Default)]
pub(crate) struct CallSite {
    /// One for each operand after the callee.
    pub(crate) arguments: SmallVec<[Location; 8]>,
    pub(crate) results: SmallVec<[PhysReg; 2]>,
    /// Where an exception lands, and the registers that it arrives in.
    pub(crate) unwinding: Option<(Handler, [PhysReg; 2])>,
}

/// An inline assembly statement. The node's operands are its inputs, and its results are its outputs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Asm {
    pub(crate) assembly: crate::mir::Assembly,
    /// `$0`, `$1` and so on, and then the second registers of those that have two.
    pub(crate) operands: Vec<AsmOperand>,
    pub(crate) clobbers: Vec<PhysReg>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum AsmOperand {
    Output {
        ty: Type,
        fixed: Option<PhysReg>,
        early: bool,
    },
    Input {
        fixed: Option<PhysReg>,
    },
    /// An input in the register of this output.
    Tied(u8),
    /// An input that is written into the text as a symbol and an offset.
    Symbol,
    Number(i64),
    /// An output that tells whether the flags meet the target's condition of this number.
    Condition(i64),
}

impl AsmOperand {
    pub(crate) fn fixed(self) -> Option<PhysReg> {
        match self {
            Self::Output { fixed, .. } | Self::Input { fixed } => fixed,
            _ => None,
        }
    }
}

impl Node {
    /// The number in its details: see [`Detail::Int`].
    pub(crate) fn int(&self) -> i64 {
        self.detail.int()
    }

    pub(crate) fn cond(&self) -> Cond {
        Cond::from_code(self.int()).expect("a comparison has a condition")
    }

    pub(crate) fn memory(&self) -> Memory {
        match self.detail {
            Detail::Memory(memory) | Detail::Rmw(memory, _) => memory,
            _ => panic!("`{}` does not access memory", self.op.name()),
        }
    }

    pub(crate) fn address(&self) -> Option<Address> {
        match self.detail {
            Detail::Symbol(address) => Some(address),
            _ => None,
        }
    }
}
