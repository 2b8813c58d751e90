//! The events. They hold text and numbers only, so they outlive the DAGs that they describe.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::dag::NodeId;
use crate::mir::BlockId;
use crate::rules::Rule;
use crate::support::diagnostic::Span;
use crate::support::source::Source;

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
    /// How often each name fired.
    pub(crate) counts: BTreeMap<String, u64>,
}

#[derive(Debug)]
pub(super) enum Event {
    /// The events up to the next `Block` or `Pass` are about this block.
    Block {
        id: BlockId,
        name: String,
    },
    /// `size` also counts the constants and addresses, which are not among the `nodes`.
    Dag {
        stage: Stage,
        size: usize,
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
    /// A pass over machine code has made a named rewrite, or has a reason not to.
    Note {
        pass: &'static str,
        name: &'static str,
        line: usize,
        refusal: Option<&'static str>,
    },
    /// The function after a pass.
    Pass {
        name: &'static str,
        text: String,
    },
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
pub(super) struct Rewrite {
    pub(super) kind: Kind,
    /// Its place among the function's combines, from 1.
    pub(super) number: Option<u64>,
    pub(super) rule: Citation,
    pub(super) before: Node,
    pub(super) after: Node,
    /// The other nodes that it made.
    pub(super) made: Vec<Node>,
    /// `(xor (shl 1, t6), -1) => (rotl -2, t6)`
    pub(super) summary: String,
}

#[derive(Debug)]
pub(super) struct Selection {
    pub(super) rule: Citation,
    pub(super) node: Node,
    /// The operands that it does the work of too.
    pub(super) folded: Vec<NodeId>,
    pub(super) term: String,
    pub(super) instructions: Vec<String>,
}

/// A rule's name, and where it is written unless that is in Rust. Displays as `name (file:line)`.
#[derive(Clone, Debug)]
pub(super) struct Citation {
    pub(super) name: String,
    definition: Option<(Arc<Source>, Span)>,
}

impl Citation {
    pub(super) fn of(rule: &Rule) -> Self {
        Self { name: rule.name.clone(), definition: Some((Arc::clone(&rule.source), rule.span)) }
    }

    pub(super) fn built_in(name: &str) -> Self {
        Self { name: name.into(), definition: None }
    }

    pub(super) fn place(&self) -> Option<String> {
        self.definition.as_ref().map(|(source, span)| format!("{}:{}", source.name, source.line_of(span.start)))
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.place().as_deref().unwrap_or("built in"))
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

/// The events of a module, in order.
pub(super) fn entries(records: &[Record]) -> impl Iterator<Item = Entry<'_>> {
    let mut total = 0;
    records.iter().flat_map(move |record| {
        let (earlier, mut block) = (total, "");
        total += record.rewrites;
        record.events.iter().map(move |event| {
            match event {
                Event::Block { name, .. } => block = name,
                Event::Note { .. } | Event::Pass { .. } => block = "",
                _ => {}
            }
            Entry { function: &record.function, block, earlier, event }
        })
    })
}
