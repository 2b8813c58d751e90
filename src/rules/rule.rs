//! A rule once it has been checked: names are resolved to slots, and every node has a type.

use std::sync::Arc;

use super::Expr;
use crate::dag::{Op, Type};
use crate::mc::{Opcode, PhysReg};
use crate::support::diagnostic::Span;
use crate::support::index::index_type;
use crate::support::source::Source;

index_type!(RuleId, "rule");

/// The most nodes that a pattern may have.
pub(super) const MOST_SLOTS: usize = 32;

/// A position in a pattern, counted in the order of the text. The root is 0.
pub(crate) type Slot = u8;

bitflags::bitflags! {
    /// When a rule runs: in the combiner before type legalization, after it, after operation legalization, or
    /// in selection.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Phases: u8 {
        const INITIAL = 1;
        const TYPED = 2;
        const LEGAL = 4;
        const SELECTION = 8;
        const COMBINER = 7;
    }
}

/// A name, shared by the trace, the proof and the test, and the forms that go by it.
#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) phases: Phases,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
    /// The first requirement that the target does not meet, which keeps the rule from running.
    pub(crate) unmet: Option<Span>,
    /// One for each of its cases and each row of its `for`.
    pub(crate) forms: Vec<Form>,
}

#[derive(Debug)]
pub(crate) struct Form {
    /// Indexed by [`Slot`].
    pub(crate) steps: Vec<Step>,
    pub(crate) guards: Vec<Guard>,
    pub(crate) result: Template,
    /// Whether it is a combine that decreases the termination order, and so needs no fuel.
    pub(crate) is_in_order: bool,
}

/// What one node of a pattern must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) parent: Slot,
    /// Which of its parent's operands it is.
    pub(crate) position: u8,
    pub(crate) test: Test,
    /// The condition or number of bits that the operation must have.
    pub(crate) attribute: Option<i64>,
    /// The type that its tag asks for.
    pub(crate) required: Option<TypeRef>,
    /// The first slot that is bound to have the same type.
    pub(crate) same_type_as: Slot,
    pub(crate) span: Span,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeRef {
    Of(Slot),
    Fixed(Type),
}

#[derive(Debug)]
pub(crate) struct Guard {
    pub(crate) test: Expr,
    /// True after `if`: the rule is wrong without it. False after `when`: it is only not worthwhile.
    pub(crate) is_premise: bool,
    pub(crate) span: Span,
}

/// What a rule makes.
#[derive(Debug)]
pub(crate) enum Template {
    Matched(Slot),
    Constant(TypeRef, Expr),
    /// A conversion extends, truncates or does nothing, as the two types require.
    Node {
        op: Op,
        ty: TypeRef,
        operands: Vec<Template>,
        attribute: Option<Expr>,
    },
    /// The operands are the inputs of the table's row, then perhaps an instruction that sets the flags for it.
    Instruction {
        opcode: Opcode,
        ty: TypeRef,
        operands: Vec<Template>,
    },
    Immediate(Expr),
    Register(PhysReg),
    /// The block that the matched branch goes to.
    Destination,
}

impl Rule {
    /// `file:line`
    pub(crate) fn place(&self) -> String {
        format!("{}:{}", self.source.name, self.source.line_of(self.span.start))
    }

    /// As it is written, with the comment above it.
    pub(crate) fn text(&self) -> &str {
        let above = self.source.text[..self.span.start as usize].split_inclusive('\n').rev();
        let comment: usize = above.take_while(|line| line.starts_with('#')).map(str::len).sum();
        self.excerpt(Span { start: self.span.start - comment as u32, ..self.span })
    }

    /// Some of the text of its file.
    pub(crate) fn excerpt(&self, span: Span) -> &str {
        &self.source.text[span.start as usize..span.end as usize]
    }
}

impl Form {
    pub(crate) fn root(&self) -> Op {
        match self.steps[0].test {
            Test::Op(op) => op,
            _ => unreachable!("the root of a pattern is an operation"),
        }
    }

    pub(super) fn operands(&self, parent: Slot) -> impl Iterator<Item = Slot> {
        (parent + 1..self.steps.len() as Slot).filter(move |&slot| self.steps[usize::from(slot)].parent == parent)
    }

    /// The slot of an operand of the operation in `parent`.
    pub(crate) fn operand(&self, parent: Slot, position: u8) -> Option<Slot> {
        let is_operand = |step: &Step| (step.parent, step.position) == (parent, position);
        self.steps[1..].iter().position(is_operand).map(|index| index as Slot + 1)
    }
}
