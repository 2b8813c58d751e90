//! Decides, before any DAG is built, which values cross from one block to another and in what form.
//!
//! Selection sees one block at a time. So an address, a comparison or a mask that its users could fold into themselves
//! is deferred: it is computed again in each block that uses it, and its operands cross instead.

use std::ops::{Index, Range};

use smallvec::SmallVec;

use crate::dag::{Extension, Op};
use crate::hooks::{Absorbed, Context};
use crate::ir::{
    self, BinaryOp, BlockId, Body, CastOp, FunctionFlags, Inst, IntPredicate, Module, Operand, ParamFlags, TailCall,
    Type, ValueId,
};
use crate::mir::Goal;
use crate::support::bits::fits_signed;
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

/// The longest chain of deferred values, and the deepest condition that is split into branches.
const DEEPEST: u8 = 4;

/// The values that a DAG defines, by their numbers.
type AtHand = Range<u32>;
const NOTHING: AtHand = 0..0;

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

/// The two sides of a logical `and` (true) or `or` (false) of booleans.
pub(super) fn connective(body: &Body, value: ValueId) -> Option<(bool, [Operand; 2])> {
    match body[value].inst {
        _ if body[value].ty != Type::BOOL => None,
        Inst::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), lhs, rhs, .. } => {
            Some((op == BinaryOp::And, [lhs, rhs]))
        }
        Inst::Select { condition, if_true, if_false } if if_false.unsigned() == Some(0) => {
            Some((true, [condition, if_true]))
        }
        Inst::Select { condition, if_true, if_false } if if_true.unsigned() == Some(1) => {
            Some((false, [condition, if_false]))
        }
        _ => None,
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
        // Where an index takes an addition of its own, the access still has room for the base's offset.
        for &(address, base) in planner.indexed.iter().filter(|_| !context.target.takes_index(1, 1)) {
            let ValuePlan { uses, foldable_uses, .. } = planner.values[address];
            let is_near = matches!(body[base].inst, Inst::Gep { offset, .. } if context.target.is_cheap_immediate(Op::Load, 8, offset));
            planner.values[base].foldable_uses += u32::from(is_near && uses == foldable_uses);
        }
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

impl Planner<'_> {
    #[inline(always)]
    fn count_uses(&mut self, user: ValueId) {
        let inst = &self.body[user].inst;
        self.body.for_each_operand(inst, |operand| {
            if let Operand::Local(value) = operand {
                self.values[value].uses += 1;
            }
        });
        let foldable = match *inst {
            Inst::Load { address, .. } | Inst::Store { address, .. } => address,
            Inst::Gep { base, indices, .. } if indices.is_empty() => base,
            Inst::Gep { base: Operand::Local(base), .. } => return self.indexed.push((user, base)),
            Inst::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, rhs, .. }
                if self.is_amount_mask(rhs) =>
            {
                rhs
            }
            Inst::Binary { op: op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), lhs, rhs, .. } => {
                let Some(operand) = self.absorbed_operand(op, [lhs, rhs]) else { return };
                operand
            }
            Inst::Branch { condition, .. } | Inst::Select { condition, .. } => condition,
            Inst::ICmp { lhs: lhs @ Operand::Local(value), rhs, .. } if rhs.unsigned() == Some(0) => {
                if !matches!(self.body[value].inst, Inst::Binary { .. }) || value.0 + 1 != user.0 {
                    return;
                }
                lhs
            }
            _ => return,
        };
        self.note_folded(foldable);
    }

    #[inline(always)]
    fn note_folded(&mut self, operand: Operand) {
        if let Operand::Local(value) = operand {
            self.values[value].foldable_uses += 1;
        }
    }

    /// The operands of `operand`, if it is `wanted` on integers that one register holds.
    #[inline(always)]
    fn operands_of(&self, wanted: BinaryOp, operand: Operand) -> Option<[Operand; 2]> {
        let Operand::Local(value) = operand else { return None };
        match (&self.body[value].inst, self.body[value].ty) {
            (&Inst::Binary { op, lhs, rhs, .. }, Type::Int(bits @ 2..)) if op == wanted => {
                (bits <= self.context.legality.word.bits()).then_some([lhs, rhs])
            }
            _ => None,
        }
    }

    fn is_amount_mask(&self, amount: Operand) -> bool {
        let is_whole = |mask: Operand| match mask {
            Operand::Int { bits: bits @ (32 | 64), .. } => mask.unsigned() == Some((bits - 1).into()),
            _ => false,
        };
        self.operands_of(BinaryOp::And, amount).is_some_and(|[_, mask]| is_whole(mask))
            && self.context.target.absorbs(Op::Shl, Absorbed::AmountMask)
    }

    /// The operand of a bitwise operation that is a complement or a single bit, if one instruction does both.
    fn absorbed_operand(&self, op: BinaryOp, operands: [Operand; 2]) -> Option<Operand> {
        let (target, is_and) = (self.context.target, op == BinaryOp::And);
        let op = match op {
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            _ => Op::Xor,
        };
        let is_bit = |operand| {
            self.operands_of(BinaryOp::Shl, operand).is_some_and(|[one, _]| one.unsigned() == Some(1))
                && target.absorbs(op, Absorbed::Bit)
        };
        let is_absorbed = |&operand: &Operand| match self.operands_of(BinaryOp::Xor, operand) {
            Some([inner, ones]) if ones.signed() == Some(-1) => {
                matches!(operands[1], Operand::Local(_))
                    && (target.absorbs(op, Absorbed::Complement) || is_and && is_bit(inner))
            }
            _ => is_bit(operand),
        };
        operands.into_iter().find(is_absorbed)
    }

    fn split(&mut self, block: BlockId, condition: Operand, depth: u8) {
        if let Operand::Local(value) = condition
            && let Some((_, sides)) = connective(self.body, value)
            && self.values[value].uses == 1
            && self.body[block].contains(value)
            && depth < 2 * DEEPEST
        {
            if self.is_chain(sides) {
                return;
            }
            (self.values[value].is_split, self.values[value].is_deferred) = (true, true);
            let is_select = matches!(self.body[value].inst, Inst::Select { .. });
            for (position, side) in sides.into_iter().enumerate() {
                if position == 1 || !is_select {
                    self.note_folded(side);
                }
                self.split(block, side, depth + 1);
            }
        }
    }

    /// Whether two comparisons and one branch are shorter than a branch after each. A test for zero or of the sign takes no
    /// comparison of its own.
    fn is_chain(&self, sides: [Operand; 2]) -> bool {
        let against = |side| match side {
            Operand::Local(side) if let Inst::ICmp { lhs, rhs, .. } = self.body[side].inst => {
                let fits =
                    self.module.types.bits(self.body.type_of(self.module, lhs)) <= self.context.legality.word.bits();
                (fits && self.values[side].uses == 1 && !matches!(rhs.signed(), Some(0 | -1))).then_some(rhs)
            }
            _ => None,
        };
        let can_follow =
            |rhs: Operand| matches!(rhs, Operand::Local(_)) || rhs.signed().is_some_and(|it| fits_signed(it, 6));
        self.context.target.absorbs(Op::And, Absorbed::Comparison)
            && matches!(sides.map(against), [Some(first), Some(second)] if can_follow(first) || can_follow(second))
    }

    fn consider_branching(&mut self, block: BlockId, select: ValueId) {
        let ir::Value { inst: Inst::Select { condition: Operand::Local(condition), if_true, if_false }, ty, .. } =
            self.body[select]
        else {
            return;
        };
        // Selects on one condition share a branch as it is.
        if !matches!(ty, Type::Int(2..) | Type::Ptr) || self.values[condition].uses != 1 {
            return;
        }
        let mut work = SmallVec::new();
        [if_true, if_false].into_iter().for_each(|arm| self.gather_work(block, arm, 0, &mut work));
        let is_free = |value: ValueId| matches!(self.body[value].inst, Inst::Cast { op: CastOp::Trunc, .. });
        let least = if self.context.goal == Goal::Speed { 1 } else { 2 };
        if work.iter().filter(|&&value| !is_free(value)).count() >= least {
            self.values[select].is_branch = true;
            for value in work {
                self.values[value].is_deferred = true;
                self.values[value].is_behind_branch = self.values[value].uses == 1;
            }
        }
    }

    /// Adds the instructions of `block` that serve only to compute `operand` and cannot trap, and any truncations that they
    /// share with others.
    fn gather_work(&self, block: BlockId, operand: Operand, depth: u8, work: &mut SmallVec<[ValueId; 8]>) {
        use {BinaryOp::*, CastOp::*};
        let Operand::Local(value) = operand else { return };
        let (inst, plan) = (&self.body[value].inst, self.values[value]);
        let is_pure = matches!(
            inst,
            Inst::Binary { op: Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor, .. }
                | Inst::Cast { op: Trunc | ZExt | SExt, .. }
                | Inst::ICmp { .. }
        );
        if !is_pure || !self.body[block].contains(value) || depth == DEEPEST || plan.is_deferred {
        } else if plan.uses == 1 {
            work.push(value);
            self.body.for_each_operand(inst, |operand| self.gather_work(block, operand, depth + 1, work));
        } else if depth > 0 && matches!(inst, Inst::Cast { op: Trunc, .. }) {
            work.push(value);
        }
    }

    #[inline(always)]
    fn consider_deferring(&mut self, block: BlockId, value: ValueId) {
        let (plan, ty, word) = (self.values[value], self.body[value].ty, self.context.legality.word.bits());
        let is_folded = plan.uses == plan.foldable_uses && self.context.goal != Goal::CompileTime;
        let is_address = |operand| match operand {
            Operand::Local(base) => {
                self.values[base].is_deferred && matches!(self.body[base].inst, Inst::Alloca { .. })
            }
            _ => false,
        };
        let fits_a_word = |operand| self.module.types.bits(self.body.type_of(self.module, operand)) <= word;
        let (is_wanted, source) = match self.body[value].inst {
            Inst::Alloca { count, .. } => (block.index() == 0 && count.unsigned().is_some(), count),
            Inst::Gep { base, indices, .. } if indices.is_empty() && ty == Type::Ptr => {
                (is_address(base) || is_folded, base)
            }
            Inst::Cast { op: CastOp::Bitcast, value, .. } => (ty == Type::Ptr, value),
            Inst::ICmp { lhs, .. } if ty == Type::BOOL => (is_folded && (plan.uses == 1 || fits_a_word(lhs)), lhs),
            Inst::Binary { op: BinaryOp::And, lhs, rhs, .. } => {
                (is_folded && ty != Type::BOOL && rhs.unsigned().is_some(), lhs)
            }
            Inst::Binary { op: BinaryOp::Xor, lhs, rhs, .. } => {
                (is_folded && ty != Type::BOOL && rhs.signed() == Some(-1), lhs)
            }
            Inst::Binary { op: BinaryOp::Shl, lhs, rhs, .. } => {
                (is_folded && ty != Type::BOOL && lhs.unsigned() == Some(1), rhs)
            }
            _ => return,
        };
        let mut depth = if let Operand::Local(source) = source { self.values[source].depth } else { 0 };
        if let Inst::ICmp { rhs: Operand::Local(other), .. } = self.body[value].inst {
            depth = depth.max(self.values[other].depth);
        }
        if is_wanted && depth < DEEPEST {
            (self.values[value].is_deferred, self.values[value].depth) = (true, depth + 1);
        }
    }

    fn note_operands(&mut self, at_hand: &AtHand, user: ValueId) {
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
    fn share_extensions(&mut self) {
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
    fn note_use(&mut self, at_hand: &AtHand, operand: Operand, wish: Extension) {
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

pub(super) fn extension_of(flags: ParamFlags) -> Extension {
    match flags {
        _ if flags.contains(ParamFlags::SIGN_EXTEND) => Extension::Sign,
        _ if flags.contains(ParamFlags::ZERO_EXTEND) => Extension::Zero,
        _ => Extension::Any,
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
