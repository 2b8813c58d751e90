//! What the flags ask of the trace of a module.

use std::sync::atomic::{AtomicU64, Ordering};

use super::event::{Event, Record, counts, entries};
use super::options::{Format, Topic};
use super::{Options, dot, json, page, text, why_not};
use crate::ir::Module;
use crate::mc::Machine;
use crate::mir::Rewrite;
use crate::support::diagnostic::{Diagnostic, suggestion};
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
        const FINDINGS = 1 << 8;
        /// What each rewrite changes, and each line of assembly.
        const PAGE = 1 << 9;
        const ALLOCATION = 1 << 10;
        const COMMENTS = 1 << 11;
    }
}

/// Shared by the traces of a module's functions.
pub(crate) struct Plan<'a> {
    pub(super) options: &'a Options,
    pub(super) source: &'a Source,
    /// With the features that any function has.
    pub(super) machine: Option<Machine>,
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
            (Interest::COMMENTS, options.annotate),
            (Interest::ALLOCATION, options.debugs(Topic::Regalloc)),
            (Interest::NOTES, explains(Topic::Passes)),
            (Interest::PASSES, !options.print_after.is_empty()),
            (Interest::COUNTS, options.stats || options.keeps_counts),
            (Interest::FINDINGS, options.why_not.is_some()),
            (Interest::PAGE, options.trace_format == Format::Page),
        ];
        let interest = wishes.into_iter().filter_map(|(interest, is_wanted)| is_wanted.then_some(interest)).collect();
        Self { options, source, machine: None, interest, spent: AtomicU64::new(0) }
    }

    pub(crate) fn for_machine(self, machine: Machine) -> Self {
        Self { machine: Some(machine), ..self }
    }

    /// Refuses the name of a rule that does not exist. An unknown function gets only a warning, since the same flags
    /// may serve many files.
    pub(crate) fn check_names<'n>(
        &self,
        rules: impl Iterator<Item = &'n str> + Clone,
        functions: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        if let Some((name, _)) = self.options.disabled().find(|(name, _)| !rules.clone().any(|rule| rule == *name)) {
            if Rewrite::all(&[]).any(|rewrite| [rewrite.name, rewrite.pass].contains(&name)) {
                return Err(Diagnostic::error(format!("`{name}` cannot be turned off, since the code needs it")));
            }
            let error = Diagnostic::error(format!("unknown rule `{name}`{}", suggestion(name, rules)));
            return Err(error.help("`seldag rules` lists them"));
        }
        let confined = self.options.disabled().filter_map(|(_, function)| function);
        let named = confined.chain(self.options.filter_print_funcs.iter().map(String::as_str));
        let unknown = named.filter(|name| !functions.clone().any(|function| function == *name)).map(|name| {
            let message = format!("no function `{name}` is defined here{}", suggestion(name, functions.clone()));
            Diagnostic::warning(message)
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

    /// Everything that the flags ask to have printed. `names` are those that `-why-not` knows in advance.
    pub(crate) fn report<'n>(
        &self,
        module: &Module,
        records: &[Record],
        names: impl Iterator<Item = &'n str>,
    ) -> Result<String, Diagnostic> {
        let mut out = match self.options.trace_format {
            _ if self.interest.is_empty() => return Ok(String::new()),
            Format::Page => return page::write(self.source, records),
            _ => self.events(records),
        };
        if let Some(name) = &self.options.why_not {
            let (findings, mut names) = (why_not::Findings::among(entries(records)), names.collect::<Vec<_>>());
            names.extend(
                self.machine.iter().flat_map(|machine| machine.forms().spellings()).map(|(mnemonic, _)| mnemonic),
            );
            if findings.is_empty() && !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                let message = format!("`{name}` is no rule or instruction of this target{}", suggestion(name, names));
                return Err(Diagnostic::error(message).help("`seldag rules` lists the rules"));
            }
            if self.options.trace_format == Format::Text {
                findings.write(&mut out, name, self.source, module).expect("a string takes any text");
                out.extend(self.machine.and_then(|machine| findings.help_with_feature(name, machine)));
            }
        }
        let has_run =
            |pass: &str| entries(records).any(|it| matches!(it.event, Event::Pass { name, .. } if *name == pass));
        for pass in self.options.print_after.iter().filter(|pass| *pass != "all" && !has_run(pass)) {
            if self.options.trace_format == Format::Text {
                out +=
                    &format!("# No pass `{pass}` has run over machine code; -print-after=all shows those that do.\n");
            }
        }
        for (name, count) in if self.options.stats { counts(records) } else { Default::default() } {
            out += &match self.options.trace_format {
                Format::Json => json::count(name, count),
                _ => format!("{count:8} {name}\n"),
            };
        }
        match self.options.stats {
            true if self.options.is_json() => out.extend(records.iter().filter_map(json::frame)),
            true => out += &text::sizes(records),
            false => {}
        }
        Ok(out)
    }

    pub(super) fn events(&self, records: &[Record]) -> String {
        let is_routine = |event: &Event| matches!(event, Event::Note(note) if note.is_routine);
        let findings = why_not::Findings::among(entries(records));
        let entries = entries(records).filter(|entry| !is_routine(entry.event) && !findings.leaves_out(entry));
        let mut out = String::new();
        let written = match self.options.trace_format {
            Format::Json => json::write(&mut out, &self.source.name, entries),
            Format::Dot => dot::write(&mut out, entries),
            Format::Text => text::write(&mut out, entries, self.options.is_verbose()),
            Format::Page => Ok(()),
        };
        written.expect("a string takes any text");
        out
    }
}
