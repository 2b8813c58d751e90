//! The order that keeps the combiner from going round in circles.
//!
//! A term weighs the sum of its operations' weights, and their precedences break ties. A form whose result is
//! lighter than its pattern, and which repeats no variable more often, makes every term around it lighter too, so
//! such forms cannot fire for ever. Turning operands round changes nothing here. Other forms run on fuel.

use super::rule::MOST_SLOTS;
use super::{Expr, Form, Slot, Template, Test};
use crate::dag::{Op, Shape};

/// A conversion in a result may turn out to be a truncation, an `any_extend` or nothing, so those weigh least.
fn weight_and_precedence(op: Op) -> (u32, u32) {
    match op {
        Op::Truncate | Op::AnyExtend => (1, 0),
        Op::ZeroExtend => (1, 1),
        Op::SignExtend => (1, 2),
        Op::Add | Op::And | Op::Or | Op::Xor | Op::Shl | Op::Srl => (2, 0),
        Op::Mul | Op::MulHighUnsigned | Op::MulHighSigned => (6, 0),
        Op::UDiv | Op::URem => (16, 0),
        Op::SDiv | Op::SRem => (16, 1),
        Op::Select | Op::Fshl | Op::Fshr => (5, 0),
        _ => (2, 1),
    }
}

#[derive(Default)]
struct Measure {
    size: (u32, u32),
    /// How often the variable of each slot occurs.
    variables: [u32; MOST_SLOTS],
}

impl Measure {
    fn add_operation(&mut self, op: Op) {
        let (weight, precedence) = weight_and_precedence(op);
        self.size = (self.size.0 + weight, self.size.1 + precedence);
    }

    fn add_pattern(&mut self, form: &Form, slot: Slot) {
        match form.steps[usize::from(slot)].test {
            Test::Op(op) => {
                self.add_operation(op);
                form.operands(slot).for_each(|operand| self.add_pattern(form, operand));
            }
            Test::Same(earlier) => self.add_pattern(form, earlier),
            Test::Any => self.variables[usize::from(slot)] += 1,
            Test::Constant | Test::Literal(_) | Test::Fragment(..) => {}
        }
    }

    fn add_result(&mut self, form: &Form, template: &Template) {
        match template {
            Template::Matched(slot) => self.add_pattern(form, *slot),
            Template::Node { op, operands, .. } => {
                self.add_operation(*op);
                operands.iter().for_each(|operand| self.add_result(form, operand));
            }
            // An access is made anew, so a rule that makes one is never known to be lighter.
            Template::Load { .. } | Template::Store(_) => self.size.0 = u32::MAX / 2,
            _ => {}
        }
    }
}

impl Form {
    pub(super) fn is_lighter_after(&self) -> bool {
        let (mut before, mut after) = (Measure::default(), Measure::default());
        before.add_pattern(self, 0);
        after.add_result(self, &self.result);
        after.size < before.size && after.variables.iter().zip(before.variables).all(|(&after, before)| after <= before)
    }

    /// Whether the form is sure to fire again on some part of what it makes.
    pub(super) fn feeds_itself(&self) -> bool {
        self.guards.is_empty() && self.matches_within(&self.result, true)
    }

    fn matches_within(&self, template: &Template, has_root_type: bool) -> bool {
        let Template::Node { operands, .. } = template else { return false };
        (has_root_type || self.steps[0].required.is_none()) && self.matches(0, template, &mut [None; MOST_SLOTS])
            || operands.iter().any(|operand| self.matches_within(operand, false))
    }

    /// `bound` holds, for each slot so far, the slot of the old match that it now gets.
    fn matches(&self, slot: Slot, template: &Template, bound: &mut [Option<Slot>; MOST_SLOTS]) -> bool {
        let step = &self.steps[usize::from(slot)];
        if let Template::Matched(old) = *template {
            bound[usize::from(slot)] = Some(old);
        }
        let is = |expr: &Expr, wanted: i64| matches!(*expr, Expr::Int(value) if value == wanted.into());
        let fits = match (step.test, template) {
            (Test::Any, _) | (Test::Constant, Template::Constant(..)) => true,
            (Test::Literal(wanted), Template::Constant(_, value)) => is(value, wanted),
            (Test::Same(earlier), &Template::Matched(old)) => bound[usize::from(earlier)] == Some(old),
            (Test::Op(wanted), Template::Node { op, operands, attribute, .. }) => {
                wanted == *op
                    && op.shape() != Shape::Convert
                    && step.attribute.zip(attribute.as_ref()).is_none_or(|(wanted, value)| is(value, wanted))
                    && self.operands(slot).zip(operands).all(|(slot, operand)| self.matches(slot, operand, bound))
            }
            _ => false,
        };
        fits && (slot == 0 || step.required.is_none())
    }
}
