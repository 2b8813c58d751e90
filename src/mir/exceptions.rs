//! What a function does with the exceptions that its calls throw.
//!
//! A call that has somewhere to unwind to is a conditional branch: it has the effect `BRANCH` and a [`Handler`] for its
//! last operand, and a `JUMP` follows it. Until registers are allocated, it is the only way into either successor, and
//! each of those begins by copying the registers that the call has defined. Whatever else an edge needs goes there, so
//! no code ever has to run between the call and its landing pad.

use indexmap::IndexSet;

use super::{Block, BlockId, Inst, Operand};
use crate::mc::SymbolId;
use crate::support::index::index_type;

index_type!(ActionId, "action");

/// Where an exception from a call lands, and which exceptions do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handler {
    pub(crate) pad: BlockId,
    /// The first of a chain.
    pub(crate) action: ActionId,
}

/// One thing that the personality routine tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    /// Any exception lands, and is thrown on afterwards.
    Cleanup,
    /// An exception lands if it has the type with this number.
    Catch(u32),
    /// An exception lands if it has none of the types in this entry of `Exceptions::filters`.
    Filter(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Exceptions {
    pub(crate) personality: SymbolId,
    /// They are numbered from 1. `None` stands for every type.
    pub(crate) types: IndexSet<Option<SymbolId>>,
    /// Lists of the numbers of types.
    pub(crate) filters: IndexSet<Vec<u32>>,
    /// Each test, and the action that comes next if it fails, which is an earlier one.
    pub(crate) actions: IndexSet<(Test, Option<ActionId>)>,
}

impl Exceptions {
    pub(crate) fn new(personality: SymbolId) -> Self {
        Self { personality, types: IndexSet::new(), filters: IndexSet::new(), actions: IndexSet::new() }
    }

    pub(crate) fn type_number(&mut self, ty: Option<SymbolId>) -> u32 {
        self.types.insert_full(ty).0 as u32 + 1
    }

    pub(crate) fn filter(&mut self, numbers: Vec<u32>) -> Test {
        Test::Filter(self.filters.insert_full(numbers).0 as u32)
    }

    /// The action that tries `tests`, of which there are some, in order. Chains that end alike share their ending.
    pub(crate) fn chain(&mut self, tests: &[Test]) -> ActionId {
        let link = |next, &test| Some(ActionId(self.actions.insert_full((test, next)).0 as u32));
        tests.iter().rev().fold(None, link).expect("a landing pad has a clause")
    }
}

impl Inst {
    #[inline]
    pub(crate) fn handler(&self) -> Option<Handler> {
        match self.operands.last() {
            Some(&Operand::Handler(handler)) => Some(handler),
            _ => None,
        }
    }
}

impl Block {
    /// The call that ends the block, if that has a handler.
    #[inline]
    pub(crate) fn invoke(&self) -> Option<&Inst> {
        self.insts.iter().nth_back(1).filter(|inst| inst.handler().is_some())
    }
}
