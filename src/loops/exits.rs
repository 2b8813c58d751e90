//! Makes the test that ends a loop cheaper.

use super::Rewriter;
use super::shape::{Counter, Loop};
use crate::ir::{BinaryOp, CastOp, Flags, GepIndex, Inst, IntPredicate, Intrinsic, Operand, Type, ValueId};
use crate::mir::Goal;

/// Accesses this close together cannot go all the way round memory, and stay within one object.
const LONGEST_SWEEP: u64 = 1 << 20;
/// An access is looked for among this many instructions.
const MOST_SEARCHED: usize = 256;

/// The latch's comparison of a counter with an invariant, which nothing else uses.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) counter: Counter,
    step: i64,
    test: ValueId,
    predicate: IntPredicate,
    /// It tests the value for the next turn.
    is_late: bool,
    bound: Operand,
    /// The loop goes on for as long as the two differ.
    ends_on_equality: bool,
}

/// A pointer with a constant step, through which every turn loads or stores. So it is not undefined.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) start: Operand,
    pub(super) next: Operand,
    pub(super) stride: i64,
}

/// What it takes to end a loop without its counter, in instructions.
pub(super) struct Ending {
    pub(super) saved_per_turn: i32,
    pub(super) setup: i32,
}

fn binary(op: BinaryOp, lhs: Operand, rhs: Operand) -> Inst {
    Inst::Binary { op, flags: Flags::empty(), lhs, rhs }
}

impl Rewriter<'_> {
    pub(super) fn exit(&self, current: &Loop) -> Option<Exit> {
        let Inst::Branch { condition, targets, .. } = self.body[self.body[current.latch].terminator].inst else {
            return None;
        };
        let test = current.variable(condition).filter(|&test| self.uses[test].all == 1)?;
        let Inst::ICmp { predicate, lhs, rhs, .. } = self.body[test].inst else { return None };
        let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
        let (tested, bound) = if is_equality && current.variable(lhs).is_none() { (rhs, lhs) } else { (lhs, rhs) };
        let tested = current.variable(tested).filter(|_| current.variable(bound).is_none())?;
        let counter = *current.counters.iter().find(|counter| [counter.phi, counter.next].contains(&tested))?;
        let leaves_if = targets[0] != current.header;
        let ends_on_equality = is_equality && leaves_if == (predicate == IntPredicate::Eq);
        let (step, is_late) = (counter.step.signed().filter(|&step| step != 0)?, tested == counter.next);
        Some(Exit { counter, step, test, predicate, is_late, bound, ends_on_equality })
    }

    pub(super) fn is_accessed_on_every_turn(&self, current: &Loop, address: ValueId) -> bool {
        let always = current.blocks.iter().filter(|block| block.1).flat_map(|block| self.body[block.0].values());
        let is_code = |inst: &&Inst| !matches!(inst, Inst::Intrinsic { intrinsic: Intrinsic::Nothing, .. });
        always.map(|value| &self.body[value].inst).filter(is_code).take(MOST_SEARCHED).any(|inst| match *inst {
            Inst::Load { address: used, access, .. } | Inst::Store { address: used, access, .. } => {
                used == Operand::Local(address) && !access.volatile && self.uses[address].bytes > 0
            }
            _ => false,
        })
    }

    /// The pointers that the loop has already.
    fn own_pointers(&self, current: &Loop) -> impl Iterator<Item = Pointer> {
        let is_swept = |it: &&Counter| [it.phi, it.next].iter().any(|&at| self.is_accessed_on_every_turn(current, at));
        let pointers = current.counters.iter().filter(|it| self.body[it.phi].ty == Type::Ptr).filter(is_swept);
        pointers.filter_map(|it| {
            Some(Pointer { start: it.start, next: Operand::Local(it.next), stride: it.step.signed()? })
        })
    }

    /// Whether a pointer with this stride is at its end only when the counter is.
    fn can_end(&self, current: &Loop, exit: &Exit, stride: i64) -> bool {
        let Some(scale) = stride.checked_div(exit.step).filter(|&scale| scale != 0) else { return false };
        let bits = self.bits(exit.bound);
        let is_exact = scale * exit.step == stride && (bits >= self.word || exit.step.abs() == 1);
        // Otherwise it could come to its end early, by wrapping around.
        let is_one_to_one = scale.trailing_zeros() + bits <= self.word;
        let runs_to_end = current.has_one_exit && !current.has_calls;
        is_exact && (is_one_to_one || runs_to_end && stride.unsigned_abs() < LONGEST_SWEEP)
    }

    /// Whether counting to zero saves a comparison.
    fn gains_by_zero(&self, exit: &Exit) -> bool {
        !self.context.target.branches_compare() && exit.bound.unsigned() != Some(0)
    }

    /// For a counter that only ends the loop, given the strides of the new pointers. A count down to zero at least
    /// frees the register of the bound.
    pub(super) fn ending(&self, current: &Loop, exit: &Exit, strides: impl Iterator<Item = i64>) -> Option<Ending> {
        if !exit.ends_on_equality
            || self.body[exit.counter.phi].ty == Type::Ptr
            || !self.notes.allows("replace_exit_test")
        {
            return None;
        }
        // Either way the counter's own start is no longer needed.
        let distance = i32::from(exit.counter.start.signed().is_none() && exit.bound.unsigned() != Some(0));
        let mut strides = strides.chain(self.own_pointers(current).map(|pointer| pointer.stride));
        match strides.find(|&stride| self.can_end(current, exit, stride)) {
            _ if self.gains_by_zero(exit) => Some(Ending { saved_per_turn: 1, setup: 0 }),
            Some(stride) => {
                let scaling = i32::from(stride != exit.step && exit.bound.signed().is_none());
                Some(Ending { saved_per_turn: 1, setup: distance + scaling })
            }
            None => (exit.bound.unsigned() != Some(0)).then_some(Ending { saved_per_turn: 0, setup: 0 }),
        }
    }

    /// `pointers` are the new ones. They are given if the counter is to go.
    pub(super) fn rewrite_exit(&mut self, current: &Loop, exit: Exit, pointers: Option<&Vec<Pointer>>) {
        let (name, rewritten) = match pointers {
            Some(new) => {
                let can_end = |pointer: &Pointer| self.can_end(current, &exit, pointer.stride);
                let stand_in = new.iter().copied().chain(self.own_pointers(current)).find(can_end);
                let test = match stand_in.filter(|_| !self.gains_by_zero(&exit)) {
                    Some(pointer) => (exit.predicate, pointer.next, self.end_of(current, exit, pointer)),
                    None => self.count_to_zero(current, exit),
                };
                ("replace_exit_test", Some(test))
            }
            None if self.notes.allows("test_after_step") => ("test_after_step", self.test_after_step(current, exit)),
            None => return,
        };
        let Some((predicate, lhs, rhs)) = rewritten else { return };
        self.retired.extend(pointers.map(|_| exit.counter.phi));
        let condition = self.after_turn(current, Type::BOOL, Inst::ICmp { predicate, flags: Flags::empty(), lhs, rhs });
        let branch = self.body[current.latch].terminator;
        let Inst::Branch { targets, weights, .. } = self.body[branch].inst else { unreachable!("an exit is a branch") };
        self.edit.replace(branch, Inst::Branch { condition, targets, weights });
        self.notes.rewrote(name, [self.body[exit.test].offset]);
    }

    /// What the counter's next value is in the last turn.
    fn last_value(&mut self, current: &Loop, Exit { counter, is_late, bound, step, .. }: Exit) -> Operand {
        let ty = self.body[counter.phi].ty;
        let inst = match ty {
            _ if is_late => return bound,
            Type::Int(bits) if let Some(bound) = bound.signed() => {
                return Operand::int(bits, bound.wrapping_add(step) as u64);
            }
            Type::Ptr => self.edit.gep(bound, step, &[]),
            _ => binary(BinaryOp::Add, bound, counter.step),
        };
        self.before_loop(current, ty, inst)
    }

    fn count_to_zero(&mut self, current: &Loop, exit: Exit) -> (IntPredicate, Operand, Operand) {
        let (ty, bits, last) = (self.body[exit.counter.phi].ty, self.bits(exit.bound), self.last_value(current, exit));
        let distance = self.before_loop(current, ty, binary(BinaryOp::Sub, last, exit.counter.start));
        let back = Operand::int(bits, exit.step.wrapping_neg() as u64);
        let [_, left] = self.new_counter(current, (ty, distance), |_, left| binary(BinaryOp::Add, left, back));
        (exit.predicate, left, Operand::int(bits, 0))
    }

    /// Where `pointer` is after the last turn.
    fn end_of(&mut self, current: &Loop, exit: Exit, pointer: Pointer) -> Operand {
        let (ty, bits, last) = (self.body[exit.counter.phi].ty, self.bits(exit.bound), self.last_value(current, exit));
        let (from, to) = if exit.step < 0 { (last, exit.counter.start) } else { (exit.counter.start, last) };
        let (mut distance, mut offset) = (self.before_loop(current, ty, binary(BinaryOp::Sub, to, from)), 0);
        if bits < self.word {
            // A distance of zero stands for a turn with each value of the counter.
            let value = self.before_loop(current, ty, binary(BinaryOp::Sub, distance, Operand::int(bits, 1)));
            let widened = Inst::Cast { op: CastOp::ZExt, flags: Flags::empty(), value };
            (distance, offset) = (self.before_loop(current, Type::Int(self.word), widened), pointer.stride);
        }
        let scale = (pointer.stride / exit.step).wrapping_mul(exit.step.signum()) as u64;
        let end = self.edit.gep(pointer.start, offset, &[GepIndex { value: distance, scale }]);
        self.before_loop(current, Type::Ptr, end)
    }

    /// A test of the old value keeps that alive beside the new one, which takes a copy.
    fn test_after_step(&mut self, current: &Loop, exit: Exit) -> Option<(IntPredicate, Operand, Operand)> {
        use IntPredicate::*;
        let Inst::ICmp { flags, .. } = self.body[exit.test].inst else { unreachable!("an exit is a comparison") };
        // Neither side is negative then, so a step down cannot wrap.
        let has_room =
            flags.contains(Flags::SAME_SIGN) && exit.step < 0 && exit.bound.signed().is_some_and(|it| it >= 0);
        let predicate = match exit.predicate {
            _ if exit.is_late => return None,
            Eq | Ne if self.context.goal == Goal::Speed || exit.bound.signed().is_some() => exit.predicate,
            Ugt | Sgt if has_room => Sgt,
            Ult | Slt if has_room => Slt,
            _ => return None,
        };
        self.allow_wrapping(exit.counter.next);
        Some((predicate, Operand::Local(exit.counter.next), self.last_value(current, exit)))
    }
}
