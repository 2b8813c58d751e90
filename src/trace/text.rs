//! The events as text: in full as LLVM's `-debug` has them, or one line to a decision for `-explain`.

use std::fmt::{Result, Write};

use super::event::{Entry, Event, Kind, PassNote, Record, Rewrite};

pub(super) fn write<'a>(out: &mut String, entries: impl Iterator<Item = Entry<'a>>, is_verbose: bool) -> Result {
    let (mut place, mut visited) = (None, None);
    for entry in entries {
        let Entry { function, block, event, .. } = entry;
        let separator = if block.is_empty() { "" } else { ":" };
        match event {
            Event::Block { .. }
            | Event::Code(_)
            | Event::Layout { .. }
            | Event::Unused { .. }
            | Event::Finding { .. } => {}
            Event::Dag { stage, size, nodes, .. } => {
                place = Some((function, block));
                start_paragraph(out);
                writeln!(out, "{} selection DAG: '{function}:{block}'", stage.title())?;
                writeln!(out, "SelectionDAG has {size} nodes:")?;
                nodes.iter().try_for_each(|node| writeln!(out, "  {}", node.text))?;
                out.push('\n');
            }
            Event::Pass { name, text } => writeln!(out, "# After {name}:\n{text}")?,
            _ => {
                if place.replace((function, block)) != Some((function, block)) {
                    start_paragraph(out);
                    writeln!(out, "In '{function}{separator}{block}':")?;
                }
                match event {
                    Event::Rewrite(rewrite) if is_verbose => {
                        let is_announced = visited == Some(rewrite.before.id) && rewrite.kind == Kind::Combine;
                        describe_rewrite(out, entry, rewrite, is_announced)?;
                    }
                    _ if is_verbose => describe(out, entry)?,
                    _ => explain(out, entry)?,
                }
            }
        }
        visited = if let Event::Visit(node) = event { Some(node.id) } else { None };
    }
    Ok(())
}

fn start_paragraph(out: &mut String) {
    if !out.is_empty() && !out.ends_with("\n\n") {
        out.push('\n');
    }
}

fn describe(out: &mut String, entry: Entry) -> Result {
    match entry.event {
        Event::Visit(node) => writeln!(out, "Combining: {}", node.text),
        Event::Declined { rule, guard, .. } => writeln!(out, " ... not by {rule}: the target declines `{guard}`"),
        Event::Selection(selection) => {
            writeln!(out, "Selecting: {}", selection.node.text)?;
            selection.instructions.iter().try_for_each(|inst| writeln!(out, " ... into: {inst}"))?;
            writeln!(out, "       by: {}{}", selection.rule, selection.with_fragments(ToString::to_string))
        }
        _ => explain(out, entry),
    }
}

fn describe_rewrite(out: &mut String, entry: Entry, rewrite: &Rewrite, is_announced: bool) -> Result {
    let Rewrite { kind, rule, before, after, made, .. } = rewrite;
    match kind {
        _ if is_announced => {}
        Kind::Combine => writeln!(out, "Combining: {}", before.text)?,
        Kind::Demanded(mask) => writeln!(out, "Simplifying for demanded bits {mask:#x}: {}", before.text)?,
        Kind::Legalization => writeln!(out, "Legalizing: {}", before.text)?,
    }
    writeln!(out, " ... into: {}", after.text)?;
    made.iter().try_for_each(|node| writeln!(out, "     with: {}", node.text))?;
    let number = entry.number(rewrite).map(|number| format!(", rewrite {number}")).unwrap_or_default();
    writeln!(out, "       by: {rule}{number}")
}

fn explain(out: &mut String, entry: Entry) -> Result {
    match entry.event {
        Event::Rewrite(rewrite) => {
            let Rewrite { kind, rule, before, summary, .. } = &**rewrite;
            let verb = entry.number(rewrite).map_or("legalize".into(), |number| format!("rewrite {number},"));
            let mask = if let Kind::Demanded(mask) = kind { format!(" in the bits {mask:#x}") } else { String::new() };
            writeln!(out, "  line {}: {verb} {rule}: {summary}{mask}", before.line)
        }
        Event::Selection(selection) if !selection.instructions.is_empty() => {
            let code = selection.instructions.join("; ");
            let fragments = selection.with_fragments(ToString::to_string);
            writeln!(
                out,
                "  line {}: select {}{fragments}: {} => {code}",
                selection.node.line, selection.rule, selection.term
            )
        }
        Event::Note(note) => explain_note(out, note),
        _ => Ok(()),
    }
}

fn explain_note(out: &mut String, note: &PassNote) -> Result {
    let PassNote { pass, name, title, line, before, after, .. } = note;
    let place = if *line == 0 { String::new() } else { format!("line {line}: ") };
    let side = |insts: &[String]| if insts.is_empty() { "nothing".into() } else { insts.join("; ") };
    match (note.refusal, &note.reason) {
        (Some(reason), _) => writeln!(out, "  {place}no {name} (pass {pass}): {reason}"),
        (_, Some(reason)) if note.is_explained => writeln!(out, "  {name} {reason}"),
        _ if before.is_empty() && after.is_empty() => writeln!(out, "  {place}{name} (pass {pass})"),
        _ if before.is_empty() || before == after => writeln!(out, "  {place}{title} (pass {pass}): {}", side(after)),
        _ => writeln!(out, "  {place}{name} (pass {pass}): {} => {}", side(before), side(after)),
    }
}

/// The lines of `-stats` about each function's code, and then about its stack.
pub(super) fn sizes(records: &[Record]) -> String {
    let (mut code, mut stack) = (String::new(), String::new());
    for (record, (function, bytes, is_dynamic)) in records.iter().filter_map(|it| Some((it, it.frame()?))) {
        let [spills, reloads] =
            [("spill", record.spills), ("reload", record.reloads)].map(|(name, count)| match count {
                1 => format!("1 {name}"),
                count => format!("{count} {name}s"),
            });
        let (size, roughly) = (record.size.0, if record.size.1 { "" } else { ", roughly," });
        code += &format!("{size:8} bytes of code{roughly} in @{function}, with {spills} and {reloads}\n");
        let dynamic = if is_dynamic { ", and dynamic allocations" } else { "" };
        stack += &format!("{bytes:8} bytes of stack in @{function}{dynamic}\n");
    }
    code + &stack
}
