//! Finds the values that are used outside the DAG that defines them, and how those users want them extended.

use std::ops::Range;

use super::{Planner, connective, extension_of};
use crate::dag::Extension;
use crate::ir::{self, BinaryOp, CastOp, Inst, IntPredicate, Operand, TailCall, Type, ValueId};

/// The values that a DAG defines, by their numbers.
type AtHand = Range<u32>;
pub(super) const NOTHING: AtHand = 0..0;

impl Planner<'_> {
    pub(super) fn note_operands(&mut self, at_hand: &AtHand, user: ValueId) {
        match self.body[user].inst {
            _ if self.values[user].is_deferred => {}
            Inst::ExtractValue { aggregate: Operand::Local(aggregate), indices }
                if !self.values[aggregate].is_deferred =>
            {
                let is_first = self.body[indices] == [0] && self.body[user].ty.is_scalar();
                if !at_hand.contains(&aggregate.0) {
                    self.values[aggregate].is_exported = true;
                    self.values[aggregate].is_wanted_whole |= !is_first;
                }
            }
            Inst::Select { condition, if_true, if_false } if self.values[user].is_branch => {
                self.note_use(at_hand, condition, Extension::Any);
                for arm in [if_true, if_false] {
                    let has_own_block = matches!(arm, Operand::Local(arm) if self.values[arm].is_behind_branch);
                    self.note_use(if has_own_block { &NOTHING } else { at_hand }, arm, Extension::Any);
                }
            }
            // Its later tests are in blocks of their own.
            Inst::Switch { value, .. } => self.note_use(&NOTHING, value, Extension::Zero),
            // The check ends the block before these.
            Inst::Return(_) | Inst::Call(ir::Call { tail: TailCall::Allowed | TailCall::Required, .. })
                if self.checks_guard =>
            {
                self.note_uses_by(&NOTHING, user)
            }
            _ => self.note_uses_by(at_hand, user),
        }
    }

    fn note_uses_by(&mut self, at_hand: &AtHand, user: ValueId) {
        let body = self.body;
        if self.values[user].is_split
            && let Some((_, [first, second])) = connective(body, user)
        {
            self.note_use(at_hand, first, Extension::Zero);
            return self.note_use(&NOTHING, second, Extension::Zero);
        }
        if let Inst::Call(call) = &body[user].inst {
            for argument in body[call.arguments].iter().filter(|argument| !argument.attributes.flags.is_empty()) {
                self.note_use(at_hand, argument.value, extension_of(argument.attributes.flags));
            }
        }
        let wish = wish_of(&body[user].inst);
        body.for_each_operand(&body[user].inst, |operand| self.note_use(at_hand, operand, wish));
    }

    /// A value that nobody else cares about takes the extension of the phi it feeds, so that a loop extends it once.
    pub(super) fn share_extensions(&mut self) {
        let phis = self.body.graph().order().iter().flat_map(|&block| self.body.phis(block));
        let is_narrow = |phi: &ValueId| matches!(self.body[*phi].ty, Type::Int(2..32));
        let mut pending: Vec<_> = phis.map(|(phi, _)| phi).filter(is_narrow).collect();
        while let Some(phi) = pending.pop() {
            let (Inst::Phi(incoming), votes) = (&self.body[phi].inst, self.values[phi].votes) else { continue };
            for edge in self.body[*incoming].iter().filter(|_| votes != [0, 0]) {
                if let Operand::Local(input) = edge.value
                    && self.values[input].votes == [0, 0]
                {
                    self.values[input].votes = votes;
                    pending.push(input);
                }
            }
        }
    }

    /// Notes a use in a DAG that defines the values `at_hand`.
    #[inline(always)]
    pub(super) fn note_use(&mut self, at_hand: &AtHand, operand: Operand, wish: Extension) {
        let Operand::Local(value) = operand else { return };
        if self.values[value].is_deferred {
            return self.note_uses_by(at_hand, value);
        }
        self.values[value].is_wanted_whole = true;
        if !at_hand.contains(&value.0) {
            let plan = &mut self.values[value];
            plan.is_exported = true;
            if wish != Extension::Any {
                let votes = &mut plan.votes[usize::from(wish == Extension::Sign)];
                *votes = votes.saturating_add(1);
            }
        }
    }
}

/// The extension that an instruction would have to give a narrow operand.
fn wish_of(inst: &Inst) -> Extension {
    use {BinaryOp::*, IntPredicate::*};
    match inst {
        Inst::Cast { op: CastOp::SExt | CastOp::SiToFp, .. }
        | Inst::Binary { op: AShr | SDiv | SRem, .. }
        | Inst::ICmp { predicate: Sgt | Sge | Slt | Sle, .. }
        | Inst::Gep { .. } => Extension::Sign,
        Inst::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. }
        | Inst::Binary { op: LShr | UDiv | URem, .. }
        | Inst::ICmp { .. } => Extension::Zero,
        _ => Extension::Any,
    }
}
