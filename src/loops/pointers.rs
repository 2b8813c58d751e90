//! Chooses the addresses that become counters, by the instructions that a turn then takes.

use rustc_hash::FxHashMap;

use super::Rewriter;
use super::exits::{Exit, Pointer};
use super::shape::Loop;
use super::sums::Sum;
use crate::dag::Op;
use crate::ir::{BinaryOp, BlockId, CastOp, GepIndex, Inst, Operand, Type, ValueId};
use crate::mir::Goal;

/// Costs are in half instructions, since one that only some turns run counts half.
const INSTRUCTION: i32 = 2;
/// Each new pointer takes a register, and they may have one in this many.
const REGISTER_SHARE: usize = 3;
/// A loop with more different sums than this is left alone.
const MOST_FAMILIES: usize = 24;
/// An estimate searches no further than this among blocks, indices or addresses.
const MOST_SEARCHED: usize = 24;

/// Addresses that differ only by constants, so that one pointer serves them all.
struct Family {
    sum: Sum,
    /// Each address, and its constant.
    members: Vec<(ValueId, i64)>,
    /// The constant of the pointer itself.
    anchor: i64,
    stride: Option<i64>,
    /// Of stepping the pointer.
    cost: i32,
}

/// The families that could get pointers, and what that is worth.
struct Choice<'a> {
    families: Vec<&'a Family>,
    gain: i32,
    /// Only the exit test would still need its counter, and it can do without.
    frees_counter: bool,
}

/// What becomes dead if some addresses are replaced.
#[derive(Default)]
struct Savings {
    lost_uses: FxHashMap<ValueId, u32>,
    /// The products of an index and a scale that have been counted. Addresses share them.
    scaled: Vec<(Operand, u64)>,
    total: i32,
}

impl Rewriter<'_> {
    pub(super) fn reduce_strength(&mut self, current: &Loop) {
        let exit = self.exit(current);
        // Across a call, each pointer would need a register that is saved and restored.
        let is_wanted = !current.has_calls && self.notes.allows("reduce_strength");
        let families = if is_wanted { self.families(current) } else { Vec::new() };
        let most = self.context.target.classes()[0].order.len() / REGISTER_SHARE;

        let all = families.iter().take(most).collect();
        let some = families.iter().filter(|&it| self.weigh(current, vec![it], None).gain > 0).take(most).collect();
        let choices = [all, some, Vec::new()].map(|chosen| self.weigh(current, chosen, exit.as_ref()));
        let Choice { families, frees_counter, .. } =
            choices.into_iter().max_by_key(|it| it.gain).expect("there are three");

        let pointers: Vec<_> = families.into_iter().filter_map(|family| self.step_pointer(current, family)).collect();
        exit.into_iter().for_each(|exit| self.rewrite_exit(current, exit, frees_counter.then_some(&pointers)));
    }

    fn families(&self, current: &Loop) -> Vec<Family> {
        let (body, target) = (self.body, self.context.target);
        let (mut families, mut savings) = (Vec::<Family>::new(), Savings::default());
        // Backwards, so that an address which only leads to another is seen to go with it.
        for value in current.blocks.iter().rev().flat_map(|&(block, _)| body[block].values().rev()) {
            if !matches!(body[value].inst, Inst::Gep { .. })
                || body[value].ty != Type::Ptr
                || self.uses_left(&savings, value) == 0
            {
                continue;
            }
            let Some((sum, offset)) = self.as_sum(current, value) else { continue };
            self.release(current, &mut savings, value);
            let is_near = |family: &Family| {
                let reaches =
                    |other: i64| target.is_cheap_immediate(Op::Load, 8, offset.wrapping_sub(other).wrapping_abs());
                family.sum == sum && reaches(family.members[0].1)
            };
            match families.iter().position(is_near) {
                Some(known) => families[known].members.push((value, offset)),
                None if families.len() == MOST_FAMILIES => return Vec::new(),
                None => {
                    let stride = sum.stride(current, self.word);
                    families.push(Family { sum, members: vec![(value, offset)], anchor: 0, stride, cost: 0 });
                }
            }
        }
        for family in &mut families {
            family.anchor = family.members.iter().map(|member| member.1).min().expect("a family has a member");
            let does_step = |&(member, offset): &(ValueId, i64)| {
                let (uses, stride) = (self.uses[member], family.stride.unwrap_or(i64::MAX));
                offset == family.anchor
                    && uses.accesses == uses.all
                    && body[current.latch].contains(member)
                    && target.steps_base(uses.bytes, stride)
            };
            family.cost = if family.members.iter().all(does_step) { 0 } else { INSTRUCTION };
        }
        families.reverse();
        families
    }

    fn weigh<'f>(&self, current: &Loop, chosen: Vec<&'f Family>, exit: Option<&Exit>) -> Choice<'f> {
        let mut savings = Savings::default();
        let members = chosen.iter().flat_map(|family| &family.members);
        members.for_each(|&(member, _)| self.release(current, &mut savings, member));
        let mut gain = savings.total - chosen.iter().map(|family| family.cost).sum::<i32>();
        // A core that starts two instructions at once makes a step beside other work, where an address would have been
        // waited for. An access that makes its own step takes both places, and holds up the next such access.
        if self.context.goal == Goal::Speed && self.context.target.issue_width() > Some(1) {
            let folded = chosen.iter().filter(|family| family.cost == 0).count() as i32;
            gain += i32::from(savings.total > 0) - INSTRUCTION * (folded - 1).max(0);
        }
        let mut setup: i32 = chosen.iter().map(|family| family.sum.start_cost(current)).sum();

        let mut frees_counter = false;
        for counter in &current.counters {
            let exit = exit.filter(|exit| exit.counter.phi == counter.phi);
            let uses = self.uses_left(&savings, counter.phi) + self.uses_left(&savings, counter.next);
            let strides = chosen.iter().filter_map(|family| self.swept_stride(current, family));
            // The phi and the step use each other.
            match (uses, exit) {
                (2, None) => gain += INSTRUCTION,
                (3, Some(exit))
                    if let Some(ending) = self.ending(current, exit, strides)
                        && (self.context.goal == Goal::Speed || ending.setup == 0) =>
                {
                    frees_counter = true;
                    gain += INSTRUCTION * ending.saved_per_turn;
                    setup += ending.setup;
                }
                _ => {}
            }
        }
        let gain = if self.context.goal == Goal::Speed { gain } else { gain - INSTRUCTION * setup };
        Choice { families: chosen, gain, frees_counter }
    }

    fn uses_left(&self, savings: &Savings, value: ValueId) -> u32 {
        self.uses[value].all - savings.lost_uses.get(&value).copied().unwrap_or(0)
    }

    /// Counts the instruction for `value` as gone, and with it those that nothing else needs.
    fn release(&self, current: &Loop, savings: &mut Savings, value: ValueId) {
        let is_always_run = |&(block, is_always): &(BlockId, bool)| is_always && self.body[block].contains(value);
        let is_whole = self.context.goal != Goal::Speed || current.blocks.iter().take(MOST_SEARCHED).any(is_always_run);
        savings.total += self.cost(value, &mut savings.scaled) * if is_whole { INSTRUCTION } else { INSTRUCTION / 2 };
        self.body.for_each_operand(&self.body[value].inst, |operand| {
            let Some(input) = current.variable(operand) else { return };
            if self.uses_left(savings, input) > 0 {
                *savings.lost_uses.entry(input).or_default() += 1;
                if self.uses_left(savings, input) == 0 && current.counter(operand).is_none() {
                    self.release(current, savings, input);
                }
            }
        });
    }

    /// How many instructions a part of an address takes. A multiplication counts as two.
    fn cost(&self, value: ValueId, scaled: &mut Vec<(Operand, u64)>) -> i32 {
        let (target, uses) = (self.context.target, self.uses[value]);
        match self.body[value].inst {
            Inst::Gep { offset, indices, .. } => {
                let is_access = offset == 0 && indices.len() == 1 && uses.accesses == uses.all;
                let mut cost_of = |&GepIndex { value, scale }: &GepIndex| {
                    let is_new = scale != 1 && !scaled.contains(&(value, scale));
                    scaled.extend((is_new && scaled.len() < MOST_SEARCHED).then_some((value, scale)));
                    let scaling = if scale.is_power_of_two() { i32::from(!target.scales_operands()) } else { 2 };
                    match is_access && target.takes_index(uses.bytes, scale) {
                        true => 0,
                        false => {
                            i32::from(is_new) * scaling + i32::from(!is_access || !target.takes_index(uses.bytes, 1))
                        }
                    }
                };
                self.body[indices].iter().map(&mut cost_of).sum()
            }
            // It is a copy of a counter's old value.
            Inst::Phi(_) => 1,
            Inst::Binary { op: BinaryOp::Mul, .. } => 2,
            Inst::Binary { op: BinaryOp::Shl, .. } => i32::from(!target.scales_operands()),
            // A constant goes into the offset.
            Inst::Binary { rhs, .. } => i32::from(rhs.signed().is_none()),
            Inst::Cast { op: CastOp::ZExt, .. } => i32::from(!target.scales_operands()),
            _ => 0,
        }
    }

    /// The constant step of a family's pointer, if every turn loads or stores through it.
    fn swept_stride(&self, current: &Loop, family: &Family) -> Option<i64> {
        let mut members = family.members.iter().take(MOST_SEARCHED);
        family.stride.filter(|_| members.any(|&(member, _)| self.is_accessed_on_every_turn(current, member)))
    }

    /// Returns the pointer if it could end the loop.
    fn step_pointer(&mut self, current: &Loop, family: &Family) -> Option<Pointer> {
        let [(offset, indices), step] = self.start_and_step(current, &family.sum);
        let start = self.edit.gep(family.sum.base, offset.wrapping_add(family.anchor), &indices);
        let start = self.before_loop(current, Type::Ptr, start);
        let [now, next] = self.new_counter(current, (Type::Ptr, start), |edit, now| edit.gep(now, step.0, &step.1));
        for &(member, offset) in &family.members {
            let address = self.edit.gep(now, offset.wrapping_sub(family.anchor), &[]);
            self.edit.replace(member, address);
            self.notes.rewrote("reduce_strength", [self.body[member].offset]);
        }
        Some(Pointer { start, next, stride: self.swept_stride(current, family)? })
    }
}
