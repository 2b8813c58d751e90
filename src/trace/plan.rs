//! What the flags ask of the trace of a module.

use std::sync::atomic::{AtomicU64, Ordering};

use super::event::{Record, entries};
use super::options::{Format, Topic};
use super::{Options, dot, json, text};
use crate::support::diagnostic::{Diagnostic, Severity, suggestion};
use crate::support::source::Source;

bitflags::bitflags! {
    /// The kinds of events to record.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Interest: u16 {
        const DAGS = 1;
        const VISITS = 1 << 1;
        const COMBINES = 1 << 2;
        const LEGALIZATION = 1 << 3;
        const SELECTION = 1 << 4;
        const NOTES = 1 << 5;
        const PASSES = 1 << 6;
        const COUNTS = 1 << 7;
    }
}

/// Shared by the traces of a module's functions.
pub(crate) struct Plan<'a> {
    pub(super) options: &'a Options,
    pub(super) source: &'a Source,
    interest: Interest,
    /// The rewrites of the functions that are done, when there is a limit.
    spent: AtomicU64,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(options: &'a Options, source: &'a Source) -> Self {
        let explains = |topic| options.explain || options.debugs(topic);
        let wishes = [
            (Interest::DAGS, options.debugs(Topic::Isel) || !options.print_dag.is_empty()),
            (Interest::VISITS, options.debugs(Topic::Dagcombine)),
            (Interest::COMBINES, explains(Topic::Dagcombine)),
            (Interest::LEGALIZATION, explains(Topic::Legalize)),
            (Interest::SELECTION, explains(Topic::Isel)),
            (Interest::NOTES, explains(Topic::Passes)),
            (Interest::PASSES, !options.print_after.is_empty()),
            (Interest::COUNTS, options.stats),
        ];
        let interest = wishes.into_iter().filter_map(|(interest, is_wanted)| is_wanted.then_some(interest)).collect();
        Self { options, source, interest, spent: AtomicU64::new(0) }
    }

    /// Refuses the name of a rule that does not exist. An unknown function gets only a warning, since the same flags
    /// may serve many files.
    pub(crate) fn check_names<'n>(
        &self,
        rules: impl Iterator<Item = &'n str> + Clone,
        functions: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        if let Some((name, _)) = self.options.disabled().find(|(name, _)| !rules.clone().any(|rule| rule == *name)) {
            let error = Diagnostic::error(format!("unknown rule `{name}`{}", suggestion(name, rules)));
            return Err(error.help("`seldag rules` lists them"));
        }
        let confined = self.options.disabled().filter_map(|(_, function)| function);
        let named = confined.chain(self.options.filter_print_funcs.iter().map(String::as_str));
        let unknown = named.filter(|name| !functions.clone().any(|function| function == *name)).map(|name| {
            let message = format!("no function `{name}` is defined here{}", suggestion(name, functions.clone()));
            Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) }
        });
        Ok(unknown.collect())
    }

    pub(super) fn interest_in(&self, function: &str) -> Interest {
        let filter = &self.options.filter_print_funcs;
        if filter.is_empty() || filter.iter().any(|name| name == function) { self.interest } else { Interest::empty() }
    }

    /// How many rewrites the next function may make.
    pub(super) fn budget(&self) -> u64 {
        match self.options.rule_limit {
            _ if self.options.combiner_disabled => 0,
            Some(limit) => limit - self.spent.load(Ordering::Relaxed),
            None => u64::MAX,
        }
    }

    pub(super) fn spend(&self, rewrites: u64) {
        if self.options.is_sequential() {
            self.spent.fetch_add(rewrites, Ordering::Relaxed);
        }
    }

    /// Everything that the flags ask to have printed.
    pub(crate) fn report(&self, records: &[Record]) -> String {
        let mut out = String::new();
        if self.interest.is_empty() {
            return out;
        }
        let entries = entries(records);
        let written = match self.options.trace_format {
            Format::Json => json::write(&mut out, &self.source.name, entries),
            Format::Dot => dot::write(&mut out, entries),
            Format::Text => text::write(&mut out, entries, self.options.is_verbose()),
        };
        written.and_then(|()| text::write_counts(&mut out, records)).expect("a string takes any text");
        out
    }
}
