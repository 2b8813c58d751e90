//! The inside of one function.
//!
//! A `Body` has been verified: operands have the types their instructions need, every block ends in its only
//! terminator, phis come first and match the predecessors, and in reachable blocks definitions dominate uses.
//! A block that the entry does not reach may use anything, itself included, so it should not be compiled.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{Argument, Case, GepIndex, Incoming, Inst, LabelId, Module, Operand, Type};
use crate::support::diagnostic::Span;
use crate::support::graph::{Dominators, Graph};
use crate::support::index::{IndexVec, index_type};

index_type! {
    /// The arguments come first, then every instruction in source order, whether it has a result or not.
    ValueId, "%"
}

index_type! {
    /// Blocks are numbered in source order; the entry is 0.
    BlockId, "bb"
}

index_type! {
    /// The name of a register, or of an intrinsic that only a target can know.
    NameId, "name"
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub(crate) values: IndexVec<ValueId, Value>,
    pub(crate) blocks: IndexVec<BlockId, Block>,
    pub(super) arguments: Vec<Argument>,
    pub(super) gep_indices: Vec<GepIndex>,
    pub(super) incoming: Vec<Incoming>,
    pub(super) cases: Vec<Case>,
    pub(super) targets: Vec<BlockId>,
    pub(super) numbers: Vec<u32>,
    /// It has an `invoke` or a `landingpad`.
    pub(super) has_exceptions: bool,
    /// Each with the place where the call gives it.
    pub(crate) names: IndexVec<NameId, (String, Span)>,
    /// The verifier leaves them.
    pub(super) flow: Option<(Graph<BlockId>, Dominators<BlockId>)>,
    /// Some call or trap is `nomerge`.
    pub(crate) keeps_calls_apart: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub(crate) inst: Inst,
    /// `Void` if there is no result.
    pub(crate) ty: Type,
    /// Where the instruction starts in the source.
    pub(crate) offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    /// The label as written, without its colon; empty if there is none. `Module::source` has the text.
    pub(crate) name: Span,
    pub(crate) first: ValueId,
    pub(crate) terminator: ValueId,
    /// Set if the block's address is taken.
    pub(crate) label: Option<LabelId>,
}

impl Block {
    pub(crate) fn values(&self) -> impl DoubleEndedIterator<Item = ValueId> + ExactSizeIterator + use<> {
        (self.first.0..self.terminator.0 + 1).map(ValueId)
    }

    pub(crate) fn contains(&self, value: ValueId) -> bool {
        self.first <= value && value <= self.terminator
    }
}

/// A run of items that a `Body` holds for an instruction: `body[list]` is the slice.
pub(crate) struct List<T> {
    start: u32,
    end: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub(super) const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, item: PhantomData }
    }

    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.start..self.end).fmt(f)
    }
}

macro_rules! lists {
    ($($field:ident: $item:ty),*) => {$(
        impl Index<List<$item>> for Body {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$field[list.start as usize..list.end as usize]
            }
        }

        impl IndexMut<List<$item>> for Body {
            #[inline]
            fn index_mut(&mut self, list: List<$item>) -> &mut [$item] {
                &mut self.$field[list.start as usize..list.end as usize]
            }
        }
    )*};
}
lists!(arguments: Argument, gep_indices: GepIndex, incoming: Incoming, cases: Case, targets: BlockId, numbers: u32);

impl Index<ValueId> for Body {
    type Output = Value;

    #[inline]
    fn index(&self, id: ValueId) -> &Value {
        &self.values[id]
    }
}

impl Index<BlockId> for Body {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id]
    }
}

/// Calls `$visit` on each operand of `$inst`, by shared reference or, given `mut`, by mutable one.
macro_rules! visit_operands {
    ($body:expr, $inst:expr, $visit:expr $(, $mutable:tt)?) => {{
        use $crate::ir::{Call, Callee, Inst};
        match $inst {
            Inst::Argument | Inst::Fence { .. } | Inst::Jump(_) | Inst::Return(None) | Inst::Unreachable => {}
            Inst::LandingPad(_) | Inst::Invoked(_) | Inst::AsmGoto(_) => {}
            Inst::FNeg(a)
            | Inst::Freeze(a)
            | Inst::Cast { value: a, .. }
            | Inst::Alloca { count: a, .. }
            | Inst::Load { address: a, .. }
            | Inst::ExtractValue { aggregate: a, .. }
            | Inst::VaArg(a)
            | Inst::Resume(a)
            | Inst::Return(Some(a))
            | Inst::Branch { condition: a, .. }
            | Inst::Switch { value: a, .. }
            | Inst::IndirectBranch { address: a, .. } => $visit(a),
            Inst::Binary { lhs: a, rhs: b, .. }
            | Inst::ICmp { lhs: a, rhs: b, .. }
            | Inst::FCmp { lhs: a, rhs: b, .. }
            | Inst::Store { value: a, address: b, .. }
            | Inst::AtomicRmw { address: a, value: b, .. }
            | Inst::InsertValue { aggregate: a, value: b, .. }
            | Inst::ExtractElement { vector: a, index: b }
            | Inst::Shuffle { lhs: a, rhs: b, .. } => {
                $visit(a);
                $visit(b);
            }
            Inst::Select { condition: a, if_true: b, if_false: c }
            | Inst::CmpXchg { address: a, expected: b, new: c, .. }
            | Inst::InsertElement { vector: a, value: b, index: c } => {
                $visit(a);
                $visit(b);
                $visit(c);
            }
            Inst::Gep { base, indices, .. } => {
                $visit(base);
                for index in &$($mutable)? $body[*indices] {
                    $visit(&$($mutable)? index.value);
                }
            }
            Inst::Phi(incoming) => {
                for incoming in &$($mutable)? $body[*incoming] {
                    $visit(&$($mutable)? incoming.value);
                }
            }
            Inst::Intrinsic { arguments, .. } | Inst::Call(Call { callee: Callee::Asm(_), arguments, .. }) => {
                for argument in &$($mutable)? $body[*arguments] {
                    $visit(&$($mutable)? argument.value);
                }
            }
            Inst::Call(Call { callee: Callee::Address(callee), arguments, .. }) => {
                $visit(callee);
                for argument in &$($mutable)? $body[*arguments] {
                    $visit(&$($mutable)? argument.value);
                }
            }
        }
    }};
}
pub(super) use visit_operands;

impl Body {
    pub(crate) fn graph(&self) -> &Graph<BlockId> {
        &self.flow.as_ref().expect("the body has been verified").0
    }

    pub(crate) fn dominators(&self) -> &Dominators<BlockId> {
        &self.flow.as_ref().expect("the body has been verified").1
    }

    /// How many entries its phis have in all.
    pub(crate) fn incoming_count(&self) -> usize {
        self.incoming.len()
    }

    #[inline]
    pub(crate) fn type_of(&self, module: &Module<'_>, operand: Operand) -> Type {
        if let Operand::Local(value) = operand { self[value].ty } else { module.type_of(operand) }
    }

    /// Visits the operands in source order, the incoming values of a phi included and the cases of a switch not.
    #[inline(always)]
    pub(crate) fn for_each_operand(&self, inst: &Inst, mut visit: impl FnMut(Operand)) {
        let mut visit = |operand: &Operand| visit(*operand);
        visit_operands!(self, inst, visit);
    }

    /// Visits the values that `user` reads. Those of a phi come with the block that they are read in.
    #[inline]
    pub(crate) fn for_each_use(&self, user: ValueId, mut visit: impl FnMut(ValueId, Option<BlockId>)) {
        let mut visit = |operand, from| {
            if let Operand::Local(value) = operand {
                visit(value, from);
            }
        };
        match self[user].inst {
            Inst::Phi(entries) => self[entries].iter().for_each(|entry| visit(entry.value, Some(entry.block))),
            ref inst => self.for_each_operand(inst, |operand| visit(operand, None)),
        }
    }

    /// The block of an instruction.
    pub(crate) fn block_of(&self, value: ValueId) -> BlockId {
        BlockId(self.blocks.partition_point(|block| block.terminator < value) as u32)
    }

    /// One item per edge, so a block may come more than once. A switch's default comes first.
    pub(crate) fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        let (targets, cases): (&[BlockId], &[Case]) = match &self[self[block].terminator].inst {
            Inst::Jump(target) => (std::slice::from_ref(target), &[]),
            Inst::Branch { targets, .. } | Inst::Invoked(targets) => (targets, &[]),
            Inst::Switch { default, cases, .. } => (std::slice::from_ref(default), &self[*cases]),
            Inst::IndirectBranch { targets, .. } | Inst::AsmGoto(targets) => (&self[*targets], &[]),
            _ => (&[], &[]),
        };
        targets.iter().copied().chain(cases.iter().map(|case| case.target))
    }

    pub(crate) fn first_past_phis(&self, block: BlockId) -> ValueId {
        ValueId(self[block].first.0 + self.phis(block).count() as u32)
    }

    /// The phis at the top of `block`.
    pub(crate) fn phis(&self, block: BlockId) -> impl Iterator<Item = (ValueId, &[Incoming])> {
        self[block].values().map_while(|id| match self[id].inst {
            Inst::Phi(incoming) => Some((id, &self[incoming])),
            _ => None,
        })
    }
}
