//! The events as JSON, one object to a line. `docs/debugging.md` describes them.

use std::fmt::{Result, Write};

use clap::ValueEnum;
use serde_json::{Value, json};

use super::event::{Citation, Code, Entry, Event, Finding, Kind, Nearness, Node, Record};
use crate::dag::NodeId;

/// Goes up when a field changes its meaning or goes away.
const VERSION: u32 = 1;

pub(super) fn write<'a>(out: &mut String, file: &str, mut entries: impl Iterator<Item = Entry<'a>>) -> Result {
    writeln!(out, "{}", json!({ "event": "start", "version": VERSION, "file": file }))?;
    entries.try_for_each(|entry| writeln!(out, "{}", object(entry)))
}

pub(super) fn count(name: &str, count: u64) -> String {
    format!("{}\n", json!({ "event": "count", "name": name, "count": count }))
}

pub(super) fn frame(record: &Record) -> Option<String> {
    let (function, bytes, is_dynamic) = record.frame()?;
    let frame = json!({
        "event": "frame",
        "function": function,
        "bytes": bytes,
        "dynamic": is_dynamic,
        "code": record.size.0,
        "spills": record.spills,
        "reloads": record.reloads,
    });
    Some(format!("{frame}\n"))
}

pub(super) fn object(entry: Entry) -> Value {
    let mut object = match entry.event {
        Event::Block { id, .. } => json!({ "event": "block", "number": id.0 }),
        Event::Dag { stage, nodes: all, .. } => {
            let name = stage.to_possible_value();
            let name = name.as_ref().map(|name| name.get_name());
            json!({ "event": "dag", "stage": name, "title": stage.title(), "nodes": nodes(all) })
        }
        Event::Visit(visited) => json!({ "event": "visit", "node": node(visited) }),
        Event::Rewrite(rewrite) => json!({
            "event": if rewrite.kind == Kind::Legalization { "legalize" } else { "combine" },
            "id": rewrite.id.0,
            "lines": rewrite.lines,
            "case": rewrite.rule.case(),
            "number": entry.number(rewrite),
            "rule": rule(&rewrite.rule),
            "demanded": if let Kind::Demanded(mask) = rewrite.kind { Some(format!("{mask:#x}")) } else { None },
            "before": node(&rewrite.before),
            "after": node(&rewrite.after),
            "made": nodes(&rewrite.made),
            "summary": rewrite.summary.to_string(),
        }),
        Event::Declined { rule: cited, node: root, guard } => {
            json!({ "event": "declined", "rule": rule(cited), "node": node(root), "guard": guard })
        }
        Event::Selection(selection) => json!({
            "event": "select",
            "id": selection.id.0,
            "lines": selection.lines,
            "case": selection.rule.case(),
            "rule": rule(&selection.rule),
            "fragments": selection.fragments.iter().map(fragment).collect::<Vec<_>>(),
            "node": node(&selection.node),
            "folded": ids(&selection.folded),
            "summary": selection.term,
            "instructions": selection.instructions,
        }),
        Event::Note(note) => json!({
            "event": "note",
            "id": note.id.0,
            "pass": note.pass,
            "name": note.name,
            "line": note.line,
            "lines": note.lines,
            "refusal": note.refusal,
            "before": note.before,
            "after": note.after,
            "reason": note.reason,
            "routine": note.is_routine,
        }),
        Event::Pass { name, text } => json!({ "event": "pass", "pass": name, "text": text }),
        Event::Code(code) => {
            let Code { text, block, what, line, lines, steps } = &**code;
            let steps: Value = steps.iter().map(|step| step.0).collect();
            json!({ "event": "code", "text": text, "number": block.0, "what": what, "line": line, "lines": lines, "steps": steps })
        }
        Event::Layout { id, frequency, sources } => {
            let sources: Value = sources.iter().map(|source| source.0).collect();
            json!({ "event": "layout", "number": id.0, "frequency": frequency, "sources": sources })
        }
        Event::Unused { line, reason } => json!({ "event": "unused", "line": line, "reason": reason }),
        Event::Finding { line, finding: Finding { nearness, message, notes, .. } } => {
            json!({ "event": "finding", "used": *nearness == Nearness::Used, "line": line, "message": message, "notes": notes })
        }
    };
    if let Event::Rewrite(rewrite) = entry.event
        && let Some((changed, removed)) = &rewrite.changes
    {
        (object["changed"], object["removed"]) = (nodes(changed), ids(removed));
    }
    object["function"] = entry.function.into();
    if !entry.block.is_empty() {
        object["block"] = entry.block.into();
    }
    object
}

fn rule(rule: &Citation) -> Value {
    json!({ "name": rule.name, "place": rule.place() })
}

fn fragment(rule: &Citation) -> Value {
    json!({ "name": rule.name, "place": rule.place(), "case": rule.case() })
}

fn ids(ids: &[NodeId]) -> Value {
    ids.iter().map(|id| id.0).collect()
}

fn nodes(nodes: &[Node]) -> Value {
    nodes.iter().map(node).collect()
}

fn node(node: &Node) -> Value {
    json!({
        "id": node.id.0,
        "text": node.text,
        "operands": ids(&node.operands),
        "chain": node.chain.map(|id| id.0),
        "line": node.line,
    })
}
