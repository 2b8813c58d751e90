//! Instructions. The type of a result is in the instruction's `Value`.

use bitflags::bitflags;

use super::{BlockId, FunctionFlags, GlobalId, Intrinsic, List, Operand, ParamAttributes, Type};
use crate::support::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) enum Inst {
    /// The function's parameter with the same number as this value.
    Argument,
    Binary {
        op: BinaryOp,
        flags: Flags,
        lhs: Operand,
        rhs: Operand,
    },
    FNeg(Operand),
    Cast {
        op: CastOp,
        flags: Flags,
        value: Operand,
    },
    ICmp {
        predicate: IntPredicate,
        flags: Flags,
        lhs: Operand,
        rhs: Operand,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Operand,
        rhs: Operand,
    },
    Select {
        condition: Operand,
        if_true: Operand,
        if_false: Operand,
    },
    Freeze(Operand),
    /// One entry per incoming edge, sorted by block.
    Phi(List<Incoming>),

    /// `count` items of type `ty`.
    Alloca {
        ty: Type,
        count: Operand,
        align: u64,
        /// `!stack-protector` says that it is no reason for a stack protector.
        is_trusted: bool,
    },
    /// `base + offset + sum(index * scale)`. If the result is a vector, scalar operands apply to every lane.
    Gep {
        base: Operand,
        offset: i64,
        indices: List<GepIndex>,
    },
    Load {
        address: Operand,
        access: Access,
        range: Option<ValueRange>,
    },
    Store {
        value: Operand,
        address: Operand,
        access: Access,
    },
    AtomicRmw {
        op: AtomicOp,
        address: Operand,
        value: Operand,
        access: Access,
    },
    /// Its result is the old value and an `i1` that says whether it was replaced.
    CmpXchg {
        address: Operand,
        expected: Operand,
        new: Operand,
        access: Access,
        failure: Ordering,
    },
    Fence {
        ordering: Ordering,
        single_thread: bool,
    },

    ExtractValue {
        aggregate: Operand,
        indices: List<u32>,
    },
    InsertValue {
        aggregate: Operand,
        value: Operand,
        indices: List<u32>,
    },
    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    InsertElement {
        vector: Operand,
        value: Operand,
        index: Operand,
    },
    /// `mask` counts through the lanes of `lhs`, then of `rhs`; `Inst::POISON_LANE` picks neither.
    Shuffle {
        lhs: Operand,
        rhs: Operand,
        mask: List<u32>,
    },

    Call(Call),
    /// The arguments are as each `Intrinsic` describes them.
    Intrinsic {
        intrinsic: Intrinsic,
        arguments: List<Argument>,
    },
    /// The operand points to a `va_list`.
    VaArg(Operand),
    /// Its result is the exception's address and a selector, which tells the clause that it has matched.
    LandingPad(Box<LandingPad>),

    Return(Option<Operand>),
    Jump(BlockId),
    /// Follows a call of inline assembly, which falls through to the first block and may jump to the others.
    AsmGoto(List<BlockId>),
    /// `targets` and `weights` hold the true side, then the false side.
    Branch {
        condition: Operand,
        targets: [BlockId; 2],
        weights: Option<[u32; 2]>,
    },
    /// The cases are distinct and in source order. Their weights mean something if `default_weight` is set.
    Switch {
        value: Operand,
        default: BlockId,
        default_weight: Option<u32>,
        cases: List<Case>,
    },
    IndirectBranch {
        address: Operand,
        targets: List<BlockId>,
    },
    /// The second half of an `invoke`. The first is the call just before it, which goes on to the first of these
    /// blocks with its result, or unwinds to the second.
    Invoked([BlockId; 2]),
    Resume(Operand),
    Unreachable,
}

impl Inst {
    pub(crate) const POISON_LANE: u32 = u32::MAX;

    pub(crate) fn is_terminator(&self) -> bool {
        matches!(
            self,
            Self::Return(_)
                | Self::Jump(_)
                | Self::AsmGoto(_)
                | Self::Branch { .. }
                | Self::Switch { .. }
                | Self::IndirectBranch { .. }
                | Self::Invoked(_)
                | Self::Resume(_)
                | Self::Unreachable
        )
    }
}

bitflags! {
    /// Promises that make the result poison when broken. Fast-math flags are dropped.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u8 {
        const NSW = 1 << 0;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAME_SIGN = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

impl BinaryOp {
    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    /// Truncates or zero-extends, as does `IntToPtr`.
    PtrToInt,
    IntToPtr,
    Bitcast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

/// As a number, the set of outcomes for which it holds: 1 equal, 2 greater, 4 less, 8 unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatPredicate {
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    True,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AtomicOp {
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    FAdd,
    FSub,
    FMax,
    FMin,
}

impl AtomicOp {
    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMax | Self::FMin)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ordering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Access {
    pub(super) align_log2: u8,
    pub(crate) volatile: bool,
    /// `None` unless the access is atomic.
    pub(crate) ordering: Option<Ordering>,
}

impl Access {
    /// In bytes; the type's own if none was written.
    pub(crate) fn align(self) -> u64 {
        1 << self.align_log2
    }
}

/// From `!range` and `!noundef`: the value is in `low..end`, which may wrap around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ValueRange {
    pub(crate) low: u64,
    pub(crate) end: u64,
}

/// An index of any width, to be sign-extended or truncated to that of a pointer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GepIndex {
    pub(crate) value: Operand,
    pub(crate) scale: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Incoming {
    pub(crate) value: Operand,
    pub(crate) block: BlockId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) value: Operand,
    pub(crate) target: BlockId,
    pub(crate) weight: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument {
    pub(crate) value: Operand,
    pub(crate) attributes: ParamAttributes,
}

/// In a direct call, all attributes include those of the callee's declaration.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) callee: Callee,
    pub(crate) arguments: List<Argument>,
    /// For a variadic callee, how many of the arguments are named.
    pub(crate) fixed_arguments: Option<u32>,
    pub(crate) result: ParamAttributes,
    pub(crate) flags: FunctionFlags,
    pub(crate) tail: TailCall,
}

#[derive(Clone, Debug)]
pub(crate) enum Callee {
    /// `Operand::Global(function, 0)` in a direct call.
    Address(Operand),
    Asm(Box<InlineAsm>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TailCall {
    /// Unmarked, or `notail`.
    No,
    /// `tail`: the callee uses nothing in the caller's frame.
    Allowed,
    /// `musttail`.
    Required,
}

#[derive(Clone, Debug)]
pub(crate) struct InlineAsm {
    /// With the string's escapes decoded; `$0` and `$$` remain.
    pub(crate) template: String,
    pub(crate) constraints: String,
    /// How many it may jump to.
    pub(crate) labels: usize,
    /// Of the template in the source.
    pub(crate) span: Span,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LandingPad {
    /// It runs for an exception that no clause matches, too.
    pub(crate) is_cleanup: bool,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    Catch(TypeInfo),
    /// It matches what has none of these types.
    Filter(Vec<TypeInfo>),
}

/// The global that describes a type of exception. `None`, written `null`, stands for every type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeInfo(pub(crate) Option<GlobalId>);

impl TypeInfo {
    pub(crate) const EXPECTED: &str = "the type of an exception must be a global or `null`";

    pub(crate) fn of(operand: Operand) -> Option<Self> {
        match operand {
            Operand::Global(id, 0) => Some(Self(Some(id))),
            Operand::Zero(super::Type::Ptr) => Some(Self(None)),
            _ => None,
        }
    }
}
