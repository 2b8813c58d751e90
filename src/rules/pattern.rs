//! The left side of a form: what each node must be.

use std::ops::Deref;

use super::{RuleId, Slot, TypeRef};
use crate::dag::{Extension, Op};
use crate::support::diagnostic::Span;

/// Its steps, indexed by [`Slot`].
#[derive(Clone, Debug)]
pub(crate) struct Pattern(pub(super) Vec<Step>);

/// What one node of a pattern must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) parent: Slot,
    /// Which of its parent's operands it is.
    pub(crate) position: u8,
    pub(crate) test: Test,
    /// The condition or number of bits that the operation must have.
    pub(crate) attribute: Option<i64>,
    /// What a load or a store must access.
    pub(crate) access: Option<Transfer>,
    /// The type that its tag asks for.
    pub(crate) required: Option<TypeRef>,
    /// The first slot that is bound to have the same type.
    pub(crate) same_type_as: Slot,
    pub(crate) span: Span,
}

/// How much of memory an access takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    /// As many bits as its value has.
    Whole,
    /// So many bits, of a wider value.
    Extending(Extension, u16),
    /// So many low bits of an integer that has at least as many.
    Truncating(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Op(Op),
    Any,
    /// The very node of an earlier slot.
    Same(Slot),
    Constant,
    /// This constant, at the width of the node.
    Literal(i64),
    /// Whatever one of this fragment's cases matches, perhaps only if it is this operation.
    Fragment(RuleId, Option<Op>),
}

impl Deref for Pattern {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Pattern {
    type Item = &'a Step;
    type IntoIter = std::slice::Iter<'a, Step>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Pattern {
    /// The operation that it starts with. A fragment's case may have none.
    pub(crate) fn root(&self) -> Option<Op> {
        match self[0].test {
            Test::Op(op) => Some(op),
            Test::Fragment(_, op) => op,
            _ => None,
        }
    }

    /// The slot of an operand of the operation in `parent`.
    pub(crate) fn operand(&self, parent: Slot, position: u8) -> Option<Slot> {
        let is_operand = |step: &Step| (step.parent, step.position) == (parent, position);
        self[1..].iter().position(is_operand).map(|index| index as Slot + 1)
    }

    /// How much of the DAG it covers.
    pub(super) fn size(&self) -> usize {
        let has_fixed_width = |step: &Step| step.attribute.is_some() && step.test == Test::Op(Op::SignExtendInReg);
        self.iter().map(|step| step.test.weight() + usize::from(has_fixed_width(step))).sum()
    }

    /// Every way to turn its commutative operations, as sets of slots.
    pub(super) fn orientations(&self, is_guarded: impl Fn() -> bool) -> impl Iterator<Item = u32> {
        let turnable = self.turnable_slots(is_guarded);
        let next = move |&swaps: &u32| Some(swaps.wrapping_sub(turnable) & turnable).filter(|&next| next != 0);
        std::iter::successors(Some(0), next)
    }

    /// The operations where trying the operands the other way round could find a new match.
    pub(super) fn turnable_slots(&self, is_guarded: impl Fn() -> bool) -> u32 {
        let test = |slot, position| self.operand(slot, position).map(|it| self[usize::from(it)].test);
        let can_turn = |&slot: &Slot| {
            let step = &self[usize::from(slot)];
            matches!(step.test, Test::Op(op) if op.commutes() || op == Op::SetCc)
                && match [test(slot, 0), test(slot, 1)] {
                    // The combiner keeps constants on the right.
                    [_, Some(Test::Constant | Test::Literal(_))] => false,
                    [Some(Test::Any), Some(Test::Any | Test::Same(_))] => {
                        self.len() > 3 || step.attribute.is_some() || is_guarded()
                    }
                    _ => true,
                }
        };
        (0..self.len() as Slot).filter(can_turn).fold(0, |slots, slot| slots | 1 << slot)
    }
}

impl Test {
    /// How particular it is.
    pub(super) fn weight(self) -> usize {
        match self {
            Self::Op(_) => 4,
            Self::Literal(_) => 3,
            Self::Constant | Self::Same(_) => 2,
            Self::Fragment(_, op) => 1 + 3 * usize::from(op.is_some()),
            Self::Any => 0,
        }
    }
}
