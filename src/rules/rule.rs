//! A rule once it has been checked: names are resolved to slots, and every node has a type.

use std::sync::{Arc, OnceLock};

use super::index::Alternatives;
use super::outline::Heading;
use super::{Expr, Pattern, Test, Transfer};
use crate::dag::{Op, Type};
use crate::mc::{Modifier, Opcode, PhysReg};
use crate::support::diagnostic::Span;
use crate::support::index::index_type;
use crate::support::source::Source;
use crate::syntax::Item;

index_type!(RuleId, "rule");

/// The most nodes that a pattern may have.
pub(super) const MOST_SLOTS: usize = 32;

/// A position in a pattern, counted in the order of the text. The root is 0.
pub(crate) type Slot = u8;

bitflags::bitflags! {
    /// When a rule runs: in the combiner before type legalization, after it, after operation legalization, or
    /// in selection, where it may be a part of a fragment.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Phases: u8 {
        const INITIAL = 1;
        const TYPED = 2;
        const LEGAL = 4;
        const SELECTION = 8;
        const FRAGMENT = 16;
        const COMBINER = 7;
    }
}

/// A name, shared by the trace, the proof and the test, and the forms that go by it.
pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) phases: Phases,
    pub(crate) source: Arc<Source>,
    pub(crate) heading: Heading,
    pub(crate) is_built_in: bool,
    /// The first requirement that the target does not meet, which keeps the rule from running.
    pub(crate) unmet: Option<Span>,
    /// The file of a built-in rule, from which each form is read when it is first needed, and the rule without its cases.
    pub(super) built_in: Option<(&'static str, OnceLock<Box<Item<'static>>>)>,
    /// Those that are derived from meanings, then one for each of its cases and each row of its `for`.
    pub(super) forms: OnceLock<Vec<LazyForm>>,
    /// Only a fragment has them.
    pub(super) alternatives: OnceLock<Box<Alternatives>>,
}

pub(super) type LazyForm = OnceLock<Box<Form>>;

#[derive(Debug)]
pub(crate) struct Form {
    pub(crate) steps: Pattern,
    /// Those from `late_guards` on use the outputs of a fragment, so they are tested after the fragments have matched.
    pub(crate) guards: Vec<Guard>,
    pub(super) late_guards: usize,
    /// A bit for each slot that holds a fragment.
    pub(super) fragments: u32,
    pub(crate) result: Template,
    /// The slot of a load below the root of a selection pattern, which its instructions do themselves.
    pub(crate) folded_load: Option<Slot>,
    /// What a proof may take for granted besides the premises.
    pub(super) assumptions: Vec<Expr>,
    /// Where its case stands in the rule's file.
    pub(crate) place: Span,
    /// Where the results and guards that follow the pattern end.
    pub(crate) end: u32,
    /// The text of its case, if that is derived from an instruction's meaning. Its other spans are then in this.
    pub(crate) derived: Option<Arc<str>>,
    /// Whether it is a combine that decreases the termination order, and so needs no fuel.
    pub(crate) is_in_order: bool,
    /// Whether its result reads the root of its pattern from a register, as only a fragment's can.
    pub(super) uses_root: bool,
    /// Whether its result has a stack slot or a symbol among its operands, which only built-in rules know to handle.
    pub(super) makes_slot: bool,
    pub(super) makes_symbol: bool,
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

impl Guard {
    /// Whether the rule would be right even where this fails: it is a `when`, or stands for a missing instruction.
    pub(crate) fn is_circumstantial(&self) -> bool {
        !self.is_premise || matches!(self.test, Expr::Int(0))
    }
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
    /// Some of the bytes that the pattern's load takes, from this offset on.
    Load {
        ty: TypeRef,
        access: Transfer,
        offset: Expr,
    },
    /// The pattern's store, of another value.
    Store(Box<Template>),
    /// The operands are the inputs of the table's row, then perhaps an instruction that sets the flags for it.
    Instruction {
        opcode: Opcode,
        ty: TypeRef,
        operands: Vec<Template>,
        /// The number by which the rest of the result refers to it.
        label: Option<u8>,
    },
    /// The value or the flags of an instruction earlier in the result.
    Labelled(u8),
    Immediate(Expr),
    Register(PhysReg),
    /// The block that the matched branch goes to.
    Destination,
    /// What the fragment in a slot gives at this position.
    Output(Slot, u8),
    /// A matched `FrameIndex`, standing where its base register will be.
    Slot(Slot),
    /// A register with the address that a matched leaf stands for, plus a number.
    Address(Slot, Expr),
    Symbol(Box<Symbol>),
    /// The outputs of a fragment, or the words of a carry chain.
    Several(Vec<Template>),
}

/// A matched symbol plus a number, under a relocation operator.
#[derive(Debug)]
pub(crate) struct Symbol {
    pub(crate) slot: Slot,
    pub(crate) offset: Expr,
    pub(crate) modifier: Modifier,
    /// The number that the linker makes of it.
    pub(super) value: Expr,
}

impl Template {
    /// Those that it is made of.
    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Node { operands, .. } | Self::Instruction { operands, .. } | Self::Several(operands) => operands,
            Self::Store(value) => std::slice::from_ref(value),
            _ => &[],
        }
    }

    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }
}

impl Rule {
    /// `file:line`
    pub(crate) fn place(&self) -> String {
        format!("{}:{}", self.source.name, self.source.line_of(self.heading.span.start))
    }

    /// As it is written, with the comment above it.
    pub(crate) fn text(&self) -> &str {
        crate::syntax::with_comment(&self.source.text, self.heading.span)
    }

    /// Where a span of its file lies in [`Self::text`], if it does.
    pub(crate) fn range_in_text(&self, span: Span) -> Option<std::ops::Range<usize>> {
        let (end, length) = (self.heading.span.end as usize, self.text().len());
        let start = (span.start as usize).checked_sub(end - length).filter(|_| span.end as usize <= end)?;
        Some(start..start + (span.end - span.start) as usize)
    }

    /// Whether it is a user's instruction, whose patterns are derived from its meaning.
    pub(crate) fn is_instruction(&self) -> bool {
        self.excerpt(self.heading.span).starts_with("instruction")
    }

    pub(crate) fn is_combine(&self) -> bool {
        self.phases.intersects(Phases::COMBINER)
    }

    /// Some of the text of its file.
    pub(crate) fn excerpt(&self, span: Span) -> &str {
        &self.source.text[span.start as usize..span.end as usize]
    }
}

impl Form {
    /// The operation that it starts with. A fragment's case may have none.
    pub(crate) fn root(&self) -> Option<Op> {
        self.steps.root()
    }

    /// False if it makes an instruction that the machine lacks.
    pub(crate) fn can_apply(&self) -> bool {
        !self.guards.iter().any(|guard| matches!(guard.test, Expr::Int(0)))
    }

    /// The slot of its load, if it has one.
    pub(crate) fn load(&self) -> Option<Slot> {
        self.steps.iter().position(|step| step.test == Test::Op(Op::Load)).map(|slot| slot as Slot)
    }

    /// The text of one of its steps or guards.
    pub(crate) fn excerpt<'a>(&'a self, rule: &'a Rule, span: Span) -> &'a str {
        self.derived.as_ref().map_or_else(|| rule.excerpt(span), |text| &text[span.start as usize..span.end as usize])
    }

    pub(crate) fn operands(&self, parent: Slot) -> impl Iterator<Item = Slot> {
        (parent + 1..self.steps.len() as Slot).filter(move |&slot| self.steps[usize::from(slot)].parent == parent)
    }

    /// The slot of an operand of the operation in `parent`.
    pub(crate) fn operand(&self, parent: Slot, position: u8) -> Option<Slot> {
        self.steps.operand(parent, position)
    }
}
