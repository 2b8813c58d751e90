//! Finds the loops that can be rewritten, and their counters.

use crate::ir::{BinaryOp, BlockId, Body, Flags, Incoming, Inst, Operand, Type, ValueId};
use crate::support::graph::{Groups, LoopId, Loops};
use crate::support::index::{Idx, IndexVec};

/// More counters than this are not looked at, which keeps the work linear.
const MOST_COUNTERS: usize = 16;

/// An innermost loop, with one edge that enters it and one that leads back.
pub(super) struct Loop {
    pub(super) entry: BlockId,
    pub(super) header: BlockId,
    pub(super) latch: BlockId,
    /// In reverse postorder, each with whether every whole turn runs it.
    pub(super) blocks: Vec<(BlockId, bool)>,
    /// The first and last value of each block, in ascending order.
    extents: Vec<(ValueId, ValueId)>,
    pub(super) counters: Vec<Counter>,
    pub(super) followers: Vec<Follower>,
    pub(super) has_calls: bool,
    /// Only the latch's branch leaves it.
    pub(super) has_one_exit: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) phi: ValueId,
    /// Its value for the next turn.
    pub(super) next: ValueId,
    pub(super) start: Operand,
    /// It is a constant if the counter is a pointer.
    pub(super) step: Operand,
    /// Those of the addition.
    pub(super) flags: Flags,
}

/// A phi that is always at the same distance from a counter.
#[derive(Clone, Copy)]
pub(super) struct Follower {
    pub(super) phi: ValueId,
    pub(super) leader: ValueId,
    pub(super) distance: i64,
}

/// An integer as a value, unless it is a constant, and a number that is added to that.
fn split_constant(body: &Body, operand: Operand) -> (Option<Operand>, i64) {
    match operand {
        _ if let Some(number) = operand.signed() => (None, number),
        Operand::Local(value)
            if let Inst::Binary { op: BinaryOp::Add, lhs, rhs, .. } = body[value].inst
                && let Some(number) = rhs.signed() =>
        {
            (Some(lhs), number)
        }
        _ => (Some(operand), 0),
    }
}

impl Loop {
    pub(super) fn defines(&self, value: ValueId) -> bool {
        let later = self.extents.partition_point(|extent| extent.1 < value);
        self.extents.get(later).is_some_and(|extent| extent.0 <= value)
    }

    /// The instruction of the loop that gives `operand`; `None` if it is the same on every turn.
    pub(super) fn variable(&self, operand: Operand) -> Option<ValueId> {
        match operand {
            Operand::Local(value) if self.defines(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn counter(&self, operand: Operand) -> Option<Counter> {
        self.counters.iter().copied().find(|counter| Operand::Local(counter.phi) == operand)
    }

    /// Those of a phi of the header.
    pub(super) fn entries(&self, start: Operand, next: Operand) -> [Incoming; 2] {
        [Incoming { value: start, block: self.entry }, Incoming { value: next, block: self.latch }]
    }

    /// A later counter with the step of an earlier one, or a phi that holds what a counter was in the turn before.
    fn as_follower(&self, body: &Body, phi: ValueId, entries: &[Incoming]) -> Option<Follower> {
        let from = |block| entries.iter().find(|entry| entry.block == block).map(|entry| entry.value);
        let (start, next) = (split_constant(body, from(self.entry)?), from(self.latch)?);
        let mut alike = self.counters.iter().filter(|it| body[it.phi].ty == body[phi].ty && body[phi].ty != Type::Ptr);
        alike.find_map(|leader| {
            let (origin, offset) = split_constant(body, leader.start);
            let distance = start.1.wrapping_sub(offset);
            let keeps_up = match self.counter(Operand::Local(phi)) {
                Some(own) => leader.phi < phi && leader.step == own.step,
                None => next == Operand::Local(leader.phi) && leader.step.signed() == Some(distance.wrapping_neg()),
            };
            (origin == start.0 && keeps_up).then_some(Follower { phi, leader: leader.phi, distance })
        })
    }

    fn as_counter(&self, body: &Body, phi: ValueId, entries: &[Incoming]) -> Option<Counter> {
        let from = |block| entries.iter().find(|entry| entry.block == block).map(|entry| entry.value);
        let (start, next, own) = (from(self.entry)?, self.variable(from(self.latch)?)?, Operand::Local(phi));
        let (step, flags) = match (body[phi].ty, &body[next].inst) {
            (Type::Int(2..=64), &Inst::Binary { op: BinaryOp::Add, flags, lhs, rhs }) if lhs == own => (rhs, flags),
            (Type::Int(2..=64), &Inst::Binary { op: BinaryOp::Add, flags, lhs, rhs }) if rhs == own => (lhs, flags),
            (Type::Ptr, &Inst::Gep { base, offset, indices }) if base == own && indices.is_empty() => {
                (Operand::int(64, offset as u64), Flags::empty())
            }
            _ => return None,
        };
        // Each use of `undef` may see another value.
        let is_settled = |operand| !matches!(operand, Operand::Undef(_) | Operand::Poison(_));
        (self.variable(step).is_none() && is_settled(start) && is_settled(step)).then_some(Counter {
            phi,
            next,
            start,
            step,
            flags,
        })
    }
}

/// The loops that have a counter.
pub(super) fn counted_loops(body: &Body) -> Vec<Loop> {
    let (graph, dominators) = (body.graph(), body.dominators());
    let may_head = |&block: &BlockId| {
        let leads_back = |&from: &BlockId| graph.position(from) >= graph.position(block);
        body.phis(block).next().is_some() && graph.predecessors(block).iter().any(leads_back)
    };
    if !graph.order().iter().any(may_head) {
        return Vec::new();
    }
    let loops = Loops::new(graph, dominators);
    let mut is_innermost = IndexVec::<LoopId, bool>::filled(true, loops.all.len());
    loops.all.iter().filter_map(|inner| inner.parent).for_each(|outer| is_innermost[outer] = false);
    let members = graph.order().iter().filter_map(|&block| Some((loops.innermost(block)?.index(), block)));
    let members = Groups::new(loops.all.len(), members);

    // Code can go before such a branch, which is not so for the one that follows a call.
    let ends_plainly = |block: BlockId| {
        matches!(body[body[block].terminator].inst, Inst::Jump(_) | Inst::Branch { .. } | Inst::Switch { .. })
    };
    let describe = |id: LoopId| {
        let (header, members) = (loops.all[id].header, members.get(id.index()));
        let Inst::Phi(entries) = body[body[header].first].inst else { return None };
        let [first, second] = body[entries] else { return None };
        let [entry, latch] = if loops.contains(id, first.block) { [second, first] } else { [first, second] };
        let [entry, latch] = [entry.block, latch.block];
        if !ends_plainly(entry) || !ends_plainly(latch) {
            return None;
        }
        let mut extents: Vec<_> = members.iter().map(|&block| (body[block].first, body[block].terminator)).collect();
        extents.sort_unstable();
        let mut insts = members.iter().flat_map(|&block| body[block].values()).map(|value| &body[value].inst);
        let stays = |&block: &BlockId| block == latch || body.successors(block).all(|to| loops.contains(id, to));
        let mut found = Loop {
            entry,
            header,
            latch,
            blocks: members.iter().map(|&block| (block, dominators.dominates(block, latch))).collect(),
            extents,
            counters: Vec::new(),
            followers: Vec::new(),
            has_calls: insts.any(|inst| matches!(inst, Inst::Call(_))),
            has_one_exit: members.iter().all(stays),
        };
        let counters = body.phis(header).filter_map(|(phi, entries)| found.as_counter(body, phi, entries));
        found.counters = counters.take(MOST_COUNTERS).collect();
        let followers = body.phis(header).filter_map(|(phi, entries)| found.as_follower(body, phi, entries));
        found.followers = followers.take(MOST_COUNTERS).collect();
        (!found.counters.is_empty()).then_some(found)
    };
    loops.all.ids().filter(|&id| is_innermost[id]).filter_map(describe).collect()
}
