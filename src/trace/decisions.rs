//! The events that `-explain` prints, as the library shows them.

use super::event::{Citation, Entry, Event, Kind, Record, entries};
use super::json;

/// The part of the compiler that made a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceStage {
    /// The combiner rewrote a node into a better one.
    Combine,
    /// An operation that the target lacks was expanded.
    Legalize,
    /// Nodes became machine instructions.
    Select,
    /// A pass over machine code made a named rewrite.
    MachinePass,
}

/// One decision of the compiler.
///
/// The texts are for people to read. Which decisions are made, and how their nodes are written, may change in any
/// release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceEvent {
    function: String,
    stage: TraceStage,
    rule: String,
    rule_place: Option<String>,
    terms: Option<[String; 2]>,
    line: usize,
    json: String,
}

impl TraceEvent {
    /// The function's name, without the `@`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The part of the compiler that decided.
    pub fn stage(&self) -> TraceStage {
        self.stage
    }

    /// The name of the rule, pattern or rewrite.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// Where the rule is written, as `file:line`, unless it is written in Rust.
    pub fn rule_place(&self) -> Option<&str> {
        self.rule_place.as_deref()
    }

    /// The nodes that matched, such as `(mul t1, 8)`. A pass over machine code gives none.
    pub fn before(&self) -> Option<&str> {
        self.terms.as_ref().map(|[before, _]| &**before)
    }

    /// The nodes or the instructions that took their place, such as `(shl t1, 3)`.
    pub fn after(&self) -> Option<&str> {
        self.terms.as_ref().map(|[_, after]| &**after)
    }

    /// The line of IR, counted from 1, if the code comes from one.
    pub fn line(&self) -> Option<usize> {
        (self.line > 0).then_some(self.line)
    }

    /// The whole event as `-trace-format=json` prints it: one object, on one line.
    pub fn json(&self) -> &str {
        &self.json
    }
}

pub(crate) fn decisions(records: &[Record]) -> Vec<TraceEvent> {
    entries(records).filter_map(decision).collect()
}

fn decision(entry: Entry) -> Option<TraceEvent> {
    let (stage, rule, terms, line) = match entry.event {
        Event::Rewrite(rewrite) => {
            let stage = if rewrite.kind == Kind::Legalization { TraceStage::Legalize } else { TraceStage::Combine };
            (stage, &*rewrite.rule.name, Some(rewrite.summary.0.clone()), rewrite.line())
        }
        Event::Selection(selection) if !selection.instructions.is_empty() => {
            let terms = [selection.term.clone(), selection.instructions.join("; ")];
            (TraceStage::Select, &*selection.rule.name, Some(terms), selection.node.line)
        }
        Event::Note(note) if note.refusal.is_none() && !note.is_routine => {
            (TraceStage::MachinePass, note.name, None, note.line)
        }
        _ => return None,
    };
    Some(TraceEvent {
        function: entry.function.into(),
        stage,
        rule: rule.into(),
        rule_place: entry.event.rule().and_then(Citation::place).map(String::from),
        terms,
        line,
        json: json::object(entry).to_string(),
    })
}
