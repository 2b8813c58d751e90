//! The events. They hold text and numbers only, so they outlive the DAGs that they describe.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use super::history::History;
use crate::dag::NodeId;
use crate::mir::BlockId;
use crate::rules::{Form, Rule};
use crate::support::diagnostic::Span;
use crate::support::index::index_type;

index_type! {
    /// A rewrite, a selection or a note of a pass, within its function.
    StepId, "step"
}

/// A point at which a block's DAG can be seen whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Stage {
    Initial,
    Combined,
    Typed,
    Legalized,
    Final,
}

impl Stage {
    /// As LLVM has it, before "selection DAG".
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Initial => "Initial",
            Self::Combined => "Optimized lowered",
            Self::Typed => "Type-legalized",
            Self::Legalized => "Legalized",
            Self::Final => "Optimized legalized",
        }
    }
}

/// What happened to one function.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub(super) function: String,
    pub(super) events: Vec<Event>,
    /// How many rewrites the combiner made, recorded or not.
    pub(super) rewrites: u64,
    /// Functions with a greater lead are compiled earlier, and so their rewrites have lower numbers.
    lead: u8,
    /// The bytes of its stack frame, and whether dynamic allocations add to them.
    pub(super) frame: Option<(u64, bool)>,
    /// The bytes of its code, and whether that figure is exact.
    pub(super) size: (u64, bool),
    pub(super) spills: usize,
    pub(super) reloads: usize,
    pub(super) history: History,
    /// For the page: each line of its IR, and what to say if that turns out to have no step.
    pub(super) excuses: Vec<(usize, &'static str)>,
    /// How often each name fired.
    pub(super) counts: BTreeMap<String, u64>,
    /// The cases that fired: each one's rule, and where it starts in its file.
    pub(super) cases: BTreeSet<(String, u32)>,
}

impl Record {
    pub(crate) fn ahead_by(lead: u8) -> Self {
        Self { lead, ..Self::default() }
    }

    /// The function's name, the bytes of its frame, and whether it has dynamic allocations, if counts were kept.
    pub(crate) fn frame(&self) -> Option<(&str, u64, bool)> {
        self.frame.map(|(bytes, is_dynamic)| (&*self.function, bytes, is_dynamic))
    }

    /// Replaces the estimate of its size, if `size_of` knows the function's symbol.
    pub(crate) fn measure(&mut self, size_of: impl FnOnce(&str) -> Option<u64>) {
        self.size = size_of(&self.function).map_or(self.size, |bytes| (bytes, true));
    }
}

#[derive(Debug)]
pub(super) enum Event {
    /// The events up to the next `Block` or `Pass` are about this block.
    Block {
        id: BlockId,
        name: String,
    },
    /// `size` also counts the constants and addresses, which are not among the `nodes`, and `slots` the dead too.
    Dag {
        stage: Stage,
        size: usize,
        slots: usize,
        nodes: Vec<Node>,
    },
    /// The combiner looks at a node.
    Visit(Node),
    Rewrite(Box<Rewrite>),
    /// A rule has matched, but one of the target's hooks says no.
    Declined {
        rule: Citation,
        node: Node,
        guard: String,
    },
    Selection(Box<Selection>),
    Note(Box<PassNote>),
    /// The function after a pass.
    Pass {
        name: &'static str,
        text: String,
    },
    Code(Box<Code>),
    /// A block of the finished code. Its instructions come from the DAGs of `sources`.
    Layout {
        id: BlockId,
        frequency: f32,
        sources: Vec<BlockId>,
    },
    /// A line of IR that no step is about.
    Unused {
        line: usize,
        reason: &'static str,
    },
    Finding {
        line: usize,
        finding: Finding,
    },
}

/// A pass over machine code has made a named rewrite, or has a reason not to.
#[derive(Debug, Default)]
pub(super) struct PassNote {
    pub(super) id: StepId,
    pub(super) pass: &'static str,
    pub(super) name: &'static str,
    /// Its name, with that of the value which it moves.
    pub(super) title: String,
    /// The place in the source that it is chiefly about, the line of that, and the lines of all its instructions.
    pub(super) offset: u32,
    pub(super) line: usize,
    pub(super) lines: Vec<usize>,
    pub(super) refusal: Option<&'static str>,
    pub(super) before: Vec<String>,
    pub(super) after: Vec<String>,
    pub(super) reason: Option<String>,
    /// The reason is this note's own, and not that of every rewrite of its name.
    pub(super) is_explained: bool,
    pub(super) is_optional: bool,
    /// It is about copies and jumps that have come or gone, or about an instruction that has taken its final form.
    pub(super) is_routine: bool,
}

/// A line of the function's assembly.
#[derive(Debug)]
pub(super) struct Code {
    pub(super) text: String,
    pub(super) block: BlockId,
    /// For an instruction: its comment, its lines of IR, and the steps that have made it, oldest first.
    pub(super) what: Option<String>,
    pub(super) line: usize,
    pub(super) lines: Vec<usize>,
    pub(super) steps: Vec<StepId>,
}

impl Event {
    pub(super) fn rule(&self) -> Option<&Citation> {
        match self {
            Self::Rewrite(rewrite) => Some(&rewrite.rule),
            Self::Declined { rule, .. } => Some(rule),
            Self::Selection(selection) => Some(&selection.rule),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub(super) id: NodeId,
    /// `t7: i64 = shl Constant:i64<1>, t6`
    pub(super) text: String,
    /// Those that are not written out in the text.
    pub(super) operands: Vec<NodeId>,
    /// The effect before it.
    pub(super) chain: Option<NodeId>,
    pub(super) line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Combine,
    /// A combine that keeps only these bits of the value.
    Demanded(u64),
    Legalization,
}

#[derive(Debug)]
pub(crate) struct Rewrite {
    pub(super) id: StepId,
    /// Those of the nodes that it has replaced.
    pub(super) lines: Vec<usize>,
    pub(super) kind: Kind,
    /// Its place among the function's combines, from 1.
    pub(super) number: Option<u64>,
    pub(crate) rule: Citation,
    pub(super) before: Node,
    pub(super) after: Node,
    /// The other nodes that it made.
    pub(super) made: Vec<Node>,
    pub(crate) summary: Summary,
    /// For the page: the nodes that are new or different since the last event, and those that are gone.
    pub(super) changes: Option<(Vec<Node>, Vec<NodeId>)>,
}

impl Rewrite {
    pub(crate) fn line(&self) -> usize {
        self.before.line
    }
}

/// The terms before and after a rewrite. Displays as `(xor (shl 1, t6), -1) => (rotl -2, t6)`.
#[derive(Debug)]
pub(crate) struct Summary(pub(super) [String; 2]);

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(" => "))
    }
}

#[derive(Debug)]
pub(super) struct Selection {
    pub(super) id: StepId,
    /// Those whose work it does.
    pub(super) lines: Vec<usize>,
    pub(super) rule: Citation,
    /// The rules whose cases have matched the pattern's fragments.
    pub(super) fragments: Vec<Citation>,
    pub(super) node: Node,
    /// The operands that it does the work of too.
    pub(super) folded: Vec<NodeId>,
    pub(super) term: String,
    pub(super) instructions: Vec<String>,
}

impl Selection {
    pub(super) fn rules(&self) -> impl Iterator<Item = &Citation> {
        std::iter::once(&self.rule).chain(&self.fragments)
    }

    /// ` with a, b`, or nothing if the pattern has no fragment.
    pub(super) fn with_fragments(&self, show: impl Fn(&Citation) -> String) -> String {
        let lead = std::iter::once(" with ").chain(std::iter::repeat(", "));
        lead.zip(&self.fragments).map(|(lead, fragment)| lead.to_owned() + &show(fragment)).collect()
    }
}

/// What `-why-not` has to say about one IR instruction.
#[derive(Debug)]
pub(super) struct Finding {
    pub(super) origin: u32,
    pub(super) nearness: Nearness,
    pub(super) message: String,
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nearness {
    /// This much of a pattern fits, which is little more than its outermost operation.
    Faint(usize),
    /// It was selected, which counts as a use only if the instruction is printed in the end.
    Selected,
    /// This much of a pattern fits, and only one thing differs.
    Alike(usize),
    /// All of it would fit, but for a feature, a use, a hook or the like.
    Obstructed,
    /// It did match, and another rule got there first.
    Destroyed,
    Used,
}

impl Finding {
    pub(super) fn new(origin: u32, nearness: Nearness, message: String) -> Self {
        Self { origin, nearness, message, notes: Vec::new() }
    }

    pub(super) fn used(origin: u32) -> Self {
        Self::new(origin, Nearness::Used, "it is used".into())
    }
}

/// A rule's name, and where it is written unless that is in Rust. Displays as `name (file:line)`.
#[derive(Clone, Debug)]
pub(crate) struct Citation {
    pub(crate) name: String,
    /// `file:line`, and the text there.
    definition: Option<(String, String)>,
    /// Where in that text the case that has fired is.
    case: Option<Range<usize>>,
}

impl Citation {
    pub(super) fn of(rule: &Rule) -> Self {
        Self { name: rule.name.clone(), definition: Some((rule.place(), rule.text().into())), case: None }
    }

    pub(super) fn of_case(rule: &Rule, form: &Form) -> Self {
        Self { case: rule.range_in_text(Span { end: form.end, ..form.place }), ..Self::of(rule) }
    }

    /// As the page's script counts: in the units of UTF-16.
    pub(super) fn case(&self) -> Option<[usize; 2]> {
        let (text, case) = (self.text()?, self.case.as_ref()?);
        Some([case.start, case.end].map(|end| text[..end].encode_utf16().count()))
    }

    pub(super) fn built_in(name: &str) -> Self {
        Self { name: name.into(), definition: None, case: None }
    }

    pub(crate) fn place(&self) -> Option<&str> {
        self.definition.as_ref().map(|(place, _)| &**place)
    }

    pub(super) fn text(&self) -> Option<&str> {
        self.definition.as_ref().map(|(_, text)| &**text)
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.place().unwrap_or("built in"))
    }
}

/// An event, and where it happened.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) function: &'a str,
    pub(super) block: &'a str,
    /// How many rewrites the earlier functions had.
    earlier: u64,
    pub(super) event: &'a Event,
}

impl Entry<'_> {
    /// A rewrite's place in the whole module, as `-rule-limit` counts.
    pub(super) fn number(&self, rewrite: &Rewrite) -> Option<u64> {
        rewrite.number.map(|number| self.earlier + number)
    }
}

/// How many combines were made, which is what `-rule-limit` counts.
pub(crate) fn rewrite_count(records: &[Record]) -> u64 {
    records.iter().map(|record| record.rewrites).sum()
}

/// How often each name fired.
pub(crate) fn counts(records: &[Record]) -> BTreeMap<&str, u64> {
    let mut totals = BTreeMap::new();
    for (name, count) in records.iter().flat_map(|record| &record.counts) {
        *totals.entry(&**name).or_default() += count;
    }
    totals
}

pub(crate) fn cases(records: &[Record]) -> BTreeSet<&(String, u32)> {
    records.iter().flat_map(|record| &record.cases).collect()
}

/// The recorded combines in the order of their numbers, each with its function.
pub(crate) fn combines(records: &[Record]) -> impl Iterator<Item = (&str, &Rewrite)> {
    let numbered = entries(records).filter_map(|entry| match entry.event {
        Event::Rewrite(rewrite) => Some((entry.number(rewrite)?, (entry.function, &**rewrite))),
        _ => None,
    });
    numbered.collect::<BTreeMap<_, _>>().into_values()
}

/// The pattern of each recorded selection, and those of its fragments.
pub(crate) fn patterns(records: &[Record]) -> impl Iterator<Item = &Citation> {
    let selections =
        entries(records).filter_map(|entry| if let Event::Selection(it) = entry.event { Some(it) } else { None });
    selections.flat_map(|selection| selection.rules())
}

/// Each function, with the name of a rewrite of a pass that was made in it and that can be disabled. They may repeat.
pub(crate) fn optional_rewrites(records: &[Record]) -> impl Iterator<Item = (&str, &'static str)> {
    entries(records).filter_map(|entry| match entry.event {
        Event::Note(note) if note.is_optional && note.refusal.is_none() => Some((entry.function, note.name)),
        _ => None,
    })
}

/// The events of a module, in order.
pub(super) fn entries(records: &[Record]) -> impl Iterator<Item = Entry<'_>> {
    let mut totals = BTreeMap::new();
    records.iter().flat_map(move |record| {
        let ahead = || records.iter().filter(|other| other.lead > record.lead).map(|other| other.rewrites).sum();
        let total: &mut u64 = totals.entry(record.lead).or_insert_with(ahead);
        let (earlier, mut block) = (*total, "");
        *total += record.rewrites;
        record.events.iter().map(move |event| {
            match event {
                Event::Block { name, .. } => block = name,
                Event::Note(_) | Event::Pass { .. } | Event::Code(_) | Event::Layout { .. } => block = "",
                _ => {}
            }
            Entry { function: &record.function, block, earlier, event }
        })
    })
}
