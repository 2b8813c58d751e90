//! `-why-not`: finds where a rule or an instruction came nearest to being used, and what stopped it.

mod reasons;
mod refusal;
mod subject;
mod watcher;

use std::cmp::Reverse;
use std::fmt::Write;

use indexmap::IndexMap;

pub(crate) use self::refusal::{Product, Refusal};
use self::subject::Subject;
pub(super) use self::watcher::Watcher;
use super::event::{Entry, Event, Finding, Nearness};
use crate::debug::source_note;
use crate::ir::Module;
use crate::mc::Machine;
use crate::support::diagnostic::{Location, Span};
use crate::support::source::Source;

const MOST_SHOWN: usize = 5;

/// The findings of a module that are worth reporting.
pub(super) struct Findings<'a> {
    /// The nearest for each function and origin.
    nearest: IndexMap<(&'a str, u32), &'a Finding>,
}

impl<'a> Findings<'a> {
    pub(super) fn among(entries: impl Iterator<Item = Entry<'a>>) -> Self {
        let mut nearest = IndexMap::<_, &Finding>::new();
        for entry in entries {
            let Event::Finding { finding, .. } = entry.event else { continue };
            let best = nearest.entry((entry.function, finding.origin)).or_insert(finding);
            if best.nearness < finding.nearness {
                *best = finding;
            }
        }
        // Faint ones would bury any use or real miss, so they are a last resort.
        if !nearest.values().all(|finding| is_faint(finding)) {
            nearest.retain(|_, finding| !is_faint(finding));
        }
        Self { nearest }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nearest.is_empty()
    }

    pub(super) fn leaves_out(&self, entry: &Entry<'a>) -> bool {
        let Event::Finding { finding, .. } = entry.event else { return false };
        !self.nearest.get(&(entry.function, finding.origin)).is_some_and(|&kept| std::ptr::eq(kept, finding))
    }

    /// How often `name` was used, and then its nearest misses.
    pub(super) fn write(&self, out: &mut String, name: &str, source: &Source, module: &Module) -> std::fmt::Result {
        let mut misses: Vec<_> = self.nearest.iter().filter(|(_, it)| it.nearness != Nearness::Used).collect();
        misses.sort_by_key(|(_, finding)| Reverse(finding.nearness));
        match self.nearest.len() - misses.len() {
            0 => write!(out, "`{name}` is never used")?,
            1 => write!(out, "`{name}` is used in 1 place")?,
            count => write!(out, "`{name}` is used in {count} places")?,
        }
        match misses.len() {
            0 => writeln!(out, ", and no near miss is known.")?,
            _ if is_faint(misses[0].1) => writeln!(out, ", and no near miss is known. The most alike:")?,
            1 => writeln!(out, ". The nearest miss:")?,
            2..=MOST_SHOWN => writeln!(out, ". The nearest misses:")?,
            count => writeln!(out, ". The nearest {MOST_SHOWN} of {count} misses (-filter-print-funcs narrows them):")?,
        }
        for ((function, _), Finding { origin, message, notes, .. }) in misses.into_iter().take(MOST_SHOWN) {
            let Location { file, line, column, excerpt } = source.location(Span::at(*origin));
            writeln!(out, "\n{file}:{line}:{column}: in {function}: {message}\n{excerpt}")?;
            source_note(module, *origin).iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
            notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        }
        Ok(())
    }

    /// If no function may use the instruction, and no miss has said so.
    pub(super) fn help_with_feature(&self, name: &str, machine: Machine) -> Option<String> {
        let table = machine.table();
        let rows: Vec<_> = table.rows().filter(|(_, row)| row.mnemonic().eq_ignore_ascii_case(name)).collect();
        let mut absent = table.features.iter().filter(|feature| !machine.features.contains(feature.bit));
        let feature = absent.find(|feature| rows.iter().all(|(_, row)| row.needs.contains(feature.bit)))?.name;
        let is_said = |it: &&Finding| it.nearness == Nearness::Used || it.notes.iter().any(|it| it.contains("-mattr"));
        (!rows.is_empty() && !self.nearest.values().any(is_said)).then(|| {
            format!("\nhelp: `{name}` needs the feature `{feature}` in any case; try -mattr=+{}\n", switch(feature))
        })
    }
}

/// What a user turns on to get `feature`, which may stand for either of two extensions.
fn switch(feature: &str) -> &str {
    feature.split_once("_or_").map_or(feature, |(first, _)| first)
}

fn is_faint(finding: &Finding) -> bool {
    matches!(finding.nearness, Nearness::Faint(_))
}
