//! `-why-not`: finds where a rule or an instruction came nearest to being used, and what stopped it.

mod reasons;
mod watcher;

use std::cmp::Reverse;
use std::fmt::Write;

pub(super) use watcher::Watcher;

use super::event::{Entry, Event, Finding, Nearness};
use crate::debug::source_note;
use crate::ir::Module;
use crate::mc::{Opcode, Table};
use crate::rules::{Form, Rule, RuleSet, Template, Test};
use crate::support::diagnostic::{Location, Span};
use crate::support::source::Source;

const MOST_SHOWN: usize = 5;

/// What a name stands for on one target.
struct Subject<'a> {
    name: &'a str,
    opcodes: Vec<Opcode>,
    /// Those of the rule of that name, and those that make one of the opcodes.
    forms: Vec<(&'a Rule, &'a Form)>,
    /// The combines that make an operation which is all that one of the forms asks for.
    suppliers: Vec<(&'a Rule, &'a Form)>,
}

impl<'a> Subject<'a> {
    fn new(name: &'a str, rules: &'a RuleSet, table: &Table) -> Self {
        let rows = table.rows().filter(|(_, row)| row.name.eq_ignore_ascii_case(name) || row.mnemonic() == name);
        let opcodes: Vec<_> = rows.map(|(opcode, _)| opcode).collect();
        let all = rules.all_forms();
        let (forms, mut suppliers): (Vec<_>, Vec<_>) =
            all.partition(|(rule, form)| rule.name == name || makes(&form.result, &opcodes));
        let is_bare = |form: &Form| form.steps[1..].iter().all(|step| step.test == Test::Any);
        let is_wanted = |op| forms.iter().any(|(_, form)| form.root() == Some(op) && is_bare(form));
        suppliers.retain(|(_, form)| matches!(form.result, Template::Node { op, .. } if is_wanted(op)));
        Self { name, opcodes, forms, suppliers }
    }
}

fn makes(template: &Template, opcodes: &[Opcode]) -> bool {
    template.any(&|part| matches!(part, Template::Instruction { opcode, .. } if opcodes.contains(opcode)))
}

pub(super) fn findings<'a>(entries: impl Iterator<Item = Entry<'a>>) -> Vec<(Entry<'a>, &'a Finding)> {
    let finding =
        |entry: Entry<'a>| if let Event::Finding { finding, .. } = entry.event { Some((entry, finding)) } else { None };
    entries.filter_map(finding).collect()
}

/// How often `name` was used, and then its nearest misses.
pub(super) fn write(
    out: &mut String,
    name: &str,
    source: &Source,
    module: &Module,
    mut findings: Vec<(Entry, &Finding)>,
) -> std::fmt::Result {
    let total = findings.len();
    findings.retain(|(_, finding)| finding.nearness != Nearness::Used);
    findings.sort_by_key(|(_, finding)| Reverse(finding.nearness));
    match total - findings.len() {
        0 => write!(out, "`{name}` is never used")?,
        1 => write!(out, "`{name}` is used in 1 place")?,
        count => write!(out, "`{name}` is used in {count} places")?,
    }
    match findings.len() {
        0 => writeln!(out, ", and no near miss is known.")?,
        1 => writeln!(out, ". The nearest miss:")?,
        2..=MOST_SHOWN => writeln!(out, ". The nearest misses:")?,
        count => writeln!(out, ". The nearest {MOST_SHOWN} of {count} misses (-filter-print-funcs narrows them):")?,
    }
    for (entry, Finding { origin, message, notes, .. }) in findings.into_iter().take(MOST_SHOWN) {
        let Location { file, line, column, excerpt } = source.location(Span::at(*origin));
        writeln!(out, "\n{file}:{line}:{column}: in {}: {message}\n{excerpt}", entry.function)?;
        source_note(module, *origin).iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
        notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
    }
    Ok(())
}
