//! The events as JSON, one object to a line. `docs/debugging.md` describes them.

use std::fmt::{Result, Write};

use clap::ValueEnum;
use serde_json::{Value, json};

use super::event::{Citation, Entry, Event, Finding, Kind, Nearness, Node};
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

pub(super) fn frame(function: &str, bytes: u64, is_dynamic: bool) -> String {
    format!("{}\n", json!({ "event": "frame", "function": function, "bytes": bytes, "dynamic": is_dynamic }))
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
            "rule": rule(&selection.rule),
            "fragments": selection.fragments.iter().map(rule).collect::<Vec<_>>(),
            "node": node(&selection.node),
            "folded": ids(&selection.folded),
            "summary": selection.term,
            "instructions": selection.instructions,
        }),
        Event::Note { pass, name, line, refusal } => {
            json!({ "event": "note", "pass": pass, "name": name, "line": line, "refusal": refusal })
        }
        Event::Pass { name, text } => json!({ "event": "pass", "pass": name, "text": text }),
        Event::Code { text, line, makers } => json!({ "event": "code", "text": text, "line": line, "makers": makers }),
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
