//! Decides, before any DAG is built, which values cross from one block to another and in what form.

mod branches;
mod crossing;
mod folding;

use std::ops::Index;

pub(super) use self::branches::connective;
use self::crossing::NOTHING;
use crate::dag::Extension;
use crate::hooks::Context;
use crate::ir::{self, BlockId, Body, FunctionFlags, Inst, Module, Operand, ParamFlags, ValueId};
use crate::mir::Goal;
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

/// The longest chain of deferred values, and the deepest condition that is split into branches.
const DEEPEST: u8 = 4;

pub(super) struct Plan {
    /// Whether each block ends the program or calls a cold function.
    pub(super) is_cold: IndexVec<BlockId, bool>,
    values: IndexVec<ValueId, ValuePlan>,
    /// For each block, what it hands to the phis of its successors: the successor, the phi and the value.
    handovers: Groups<(BlockId, ValueId, Operand)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ValuePlan {
    pub(super) uses: u32,
    /// The uses as an address, as a condition, or by an instruction that can do its work too.
    foldable_uses: u32,
    pub(super) is_deferred: bool,
    /// It is an `and` or an `or` that becomes control flow.
    pub(super) is_split: bool,
    /// It is a select that becomes control flow, so that the work on a value is done only if that is chosen.
    pub(super) is_branch: bool,
    /// It is such work.
    pub(super) is_behind_branch: bool,
    pub(super) is_exported: bool,
    /// Something wants more of it than a first member, such as a sum without its overflow flag, in another block.
    pub(super) is_wanted_whole: bool,
    /// The length of the chain of deferred values that ends here.
    depth: u8,
    /// How many users would like it extended with zeros, and with its sign.
    votes: [u8; 2],
}

impl ValuePlan {
    /// How its register is filled, if it is narrower than one.
    pub(super) fn extension(&self) -> Extension {
        match self.votes {
            [0, 0] => Extension::Any,
            [zero, sign] if sign > zero => Extension::Sign,
            _ => Extension::Zero,
        }
    }
}

impl Index<ValueId> for Plan {
    type Output = ValuePlan;

    fn index(&self, value: ValueId) -> &ValuePlan {
        &self.values[value]
    }
}

impl Plan {
    /// `checks_guard` tells that the function has a stack protector.
    pub(super) fn new(module: &Module, body: &Body, context: &Context, checks_guard: bool) -> Self {
        let graph = body.graph();
        let mut handovers = Vec::with_capacity(body.incoming_count());
        for &block in graph.order() {
            for (phi, incoming) in body.phis(block) {
                let edges = incoming.chunk_by(|one, next| one.block == next.block).map(|edges| edges[0]);
                handovers.extend(edges.map(|edge| (edge.block.index(), (block, phi, edge.value))));
            }
        }
        let handovers = Groups::new(body.blocks.len(), handovers.iter().copied());
        let mut planner = Planner {
            module,
            body,
            context,
            checks_guard,
            values: IndexVec::filled(Default::default(), body.values.len()),
            indexed: Vec::new(),
        };

        let mut is_cold = IndexVec::filled(false, body.blocks.len());
        let mut selects = Vec::new();
        for &block in graph.order() {
            for value in body[block].values() {
                planner.count_uses(value);
                if let Inst::Select { .. } = body[value].inst {
                    selects.push((block, value));
                }
                is_cold[block] |= match &body[value].inst {
                    Inst::Call(call) => {
                        call.flags.contains(FunctionFlags::COLD) && value.0 + 4 > body[block].terminator.0
                    }
                    inst => matches!(inst, Inst::Unreachable | Inst::Resume(_)),
                };
            }
        }
        planner.count_indexed_uses();
        for &block in graph.order().iter().filter(|_| context.goal != Goal::CompileTime) {
            if let Inst::Branch { condition, targets, .. } = body[body[block].terminator].inst
                && targets[0] != targets[1]
            {
                planner.split(block, condition, 0);
            }
        }
        if context.goal != Goal::CompileTime && !context.target.has_conditional_move() {
            selects.into_iter().for_each(|(block, select)| planner.consider_branching(block, select));
        }
        for &block in graph.order() {
            let ir::Block { first, terminator, .. } = body[block];
            let start = if block.index() == 0 { 0 } else { first.0 + body.phis(block).count() as u32 };
            let mut at_hand = start..terminator.0;
            for value in (start.max(first.0)..terminator.0 + 1).map(ValueId) {
                planner.consider_deferring(block, value);
                planner.note_operands(&at_hand, value);
                if planner.values[value].is_branch {
                    at_hand.start = value.0 + 1;
                }
            }
            for &(to, _, value) in handovers.get(block.index()) {
                // The edges of a switch or an `asm goto` get blocks of their own, as does that of an exception.
                let has_own_block = match body[terminator].inst {
                    Inst::Invoked([_, pad]) => to == pad,
                    ref inst => matches!(inst, Inst::Switch { .. } | Inst::AsmGoto(_)),
                };
                planner.note_use(if has_own_block { &NOTHING } else { &at_hand }, value, Extension::Any);
            }
        }
        planner.share_extensions();
        Self { is_cold, values: planner.values, handovers }
    }

    pub(super) fn handovers(&self, block: BlockId) -> &[(BlockId, ValueId, Operand)] {
        self.handovers.get(block.index())
    }
}

struct Planner<'a> {
    module: &'a Module<'a>,
    body: &'a Body,
    context: &'a Context<'a>,
    checks_guard: bool,
    values: IndexVec<ValueId, ValuePlan>,
    /// Each address with an index, and its base.
    indexed: Vec<(ValueId, ValueId)>,
}

pub(super) fn extension_of(flags: ParamFlags) -> Extension {
    match flags {
        _ if flags.contains(ParamFlags::SIGN_EXTEND) => Extension::Sign,
        _ if flags.contains(ParamFlags::ZERO_EXTEND) => Extension::Zero,
        _ => Extension::Any,
    }
}
