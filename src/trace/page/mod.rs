//! The events as one web page that needs nothing else. Its script reads the objects of the JSON view.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::event::{Entry, Event, Record, entries, patterns};
use super::{changes, json};
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;

/// More nodes than this, over all blocks, make a page that is slow to open.
const MOST_NODES: usize = 150_000;

/// The files of the script share one scope, and each uses only those before it.
const SCRIPT: &[&str] = &[
    include_str!("dom.js"),
    include_str!("events.js"),
    include_str!("spelling.js"),
    include_str!("model.js"),
    include_str!("places.js"),
    include_str!("cards.js"),
    include_str!("views.js"),
    include_str!("lists.js"),
    include_str!("listings.js"),
    include_str!("layers.js"),
    include_str!("zoom.js"),
    include_str!("graph.js"),
    include_str!("search.js"),
    include_str!("panes.js"),
    include_str!("page.js"),
];

pub(super) fn write(source: &Source, records: &[Record]) -> Result<String, Diagnostic> {
    check_size(records)?;
    let lines: Vec<_> = source.text.lines().collect();
    let entries: Vec<_> = entries(records).collect();
    // Outlined functions have no IR and no DAG.
    let traces =
        entries.chunk_by(|a, b| a.function == b.function).filter(|it| matches!(it[0].event, Event::Block { .. }));
    let functions: Vec<_> = traces.map(|entries| function(entries, &lines)).collect();
    if functions.is_empty() {
        return Err(Diagnostic::error(format!("{} has no function to show", source.name)));
    }
    let cited = entries.iter().filter_map(|entry| entry.event.rule()).chain(patterns(records));
    let cited: BTreeMap<_, _> = cited.map(|rule| (&rule.name, rule)).collect();
    let rules: BTreeMap<_, _> = cited.into_iter().filter_map(|(name, rule)| Some((name, rule.text()?))).collect();

    // With no `<` in the data, no name can end the element that holds it.
    let data =
        json!({ "file": source.name, "functions": functions, "rules": rules }).to_string().replace('<', "\\u003c");
    Ok(format!(include_str!("page.html"), style = include_str!("page.css"), data = data, script = SCRIPT.join("\n"),))
}

fn function(entries: &[Entry], lines: &[&str]) -> Value {
    let dags = entries.iter().filter_map(|it| if let Event::Dag { nodes, .. } = it.event { Some(nodes) } else { None });
    let inside = dags.flatten().map(|node| node.line).max().unwrap_or(1).clamp(1, lines.len());
    let is_start = |line: &&str| line.trim_start().starts_with("define");
    let first = lines[..inside].iter().rposition(is_start).unwrap_or(0);
    let rest = &lines[inside..][..lines[inside..].iter().position(is_start).unwrap_or(lines.len() - inside)];
    let end = inside + rest.iter().position(|line| line.trim_start().starts_with('}')).map_or(0, |brace| brace + 1);
    json!({
        "name": entries[0].function,
        "firstLine": first + 1,
        "source": lines[first..end],
        "events": entries.iter().map(|&entry| json::object(entry)).collect::<Value>(),
    })
}

fn check_size(records: &[Record]) -> Result<(), Diagnostic> {
    fn sizes(record: &Record) -> impl Iterator<Item = usize> {
        record.events.iter().filter_map(|it| if let Event::Dag { slots, .. } = it { Some(*slots) } else { None })
    }
    if let Some(record) = records.iter().find(|record| sizes(record).any(|size| size > changes::MOST_NODES)) {
        let message = format!("a block of `{}` is too large for a page", record.function);
        return Err(Diagnostic::error(message).help("shorten the block, or use `seldag llc -explain`"));
    }
    let drawn = |event: &Event| if let Event::Dag { nodes, .. } = event { nodes.len() } else { 0 };
    let total: usize = records.iter().flat_map(|record| &record.events).map(drawn).sum();
    if total <= MOST_NODES {
        return Ok(());
    }
    let error = Diagnostic::error(format!("the trace has {total} nodes, and a page holds {MOST_NODES}"));
    Err(match &records.iter().filter(|record| !record.events.is_empty()).collect::<Vec<_>>()[..] {
        [first, _, ..] => error.help(format!("choose functions, as with -filter-print-funcs={}", first.function)),
        _ => error.help("shorten the function, or use `seldag llc -explain`"),
    })
}
