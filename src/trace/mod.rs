//! What the stages did to one function, for those who ask.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::dag::{Dag, Printer};
use crate::mc::Symbols;

/// What to record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interest {
    /// How often each rule fired.
    pub(crate) counts: bool,
    /// The DAG after these stages.
    pub(crate) dags: Vec<String>,
}

/// What was recorded. Records are joined in the order of the functions, so threads never change them.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub(crate) text: String,
    pub(crate) counts: BTreeMap<String, u64>,
}

impl Record {
    pub(crate) fn append(&mut self, other: Self) {
        self.text += &other.text;
        other.counts.into_iter().for_each(|(name, count)| *self.counts.entry(name).or_default() += count);
    }
}

pub(crate) struct Trace<'a> {
    pub(crate) interest: &'a Interest,
    pub(crate) symbols: &'a Symbols,
    pub(crate) record: Record,
}

impl Trace<'_> {
    /// Notes that the rule or pattern called `name` fired.
    #[inline]
    pub(crate) fn fired(&mut self, name: &str) {
        if self.interest.counts {
            *self.record.counts.entry(name.into()).or_default() += 1;
        }
    }

    /// Notes a DAG as it is after `stage`.
    #[inline]
    pub(crate) fn dag(&mut self, stage: &str, heading: impl Fn() -> String, dag: &Dag) {
        if self.interest.dags.iter().any(|wanted| wanted == stage) {
            let printer = Printer { dag, symbols: self.symbols };
            let _ = writeln!(self.record.text, "{}\n{printer}", heading());
        }
    }
}
