//! Each DAG among the events as a Graphviz graph. Values are solid edges, and the chain is dashed.

use std::fmt::{Result, Write};

use super::event::{Entry, Event};

pub(super) fn write<'a>(out: &mut String, entries: impl Iterator<Item = Entry<'a>>) -> Result {
    for Entry { function, block, event, .. } in entries {
        let Event::Dag { stage, nodes, .. } = event else { continue };
        let title = quoted(&format!("{} selection DAG: '{function}:{block}'", stage.title()));
        writeln!(out, "digraph {{\n  label={title};\n  node [shape=box, fontname=monospace];")?;
        for node in nodes {
            writeln!(out, "  {} [label={}];", node.id, quoted(&node.text))?;
            node.operands.iter().try_for_each(|operand| writeln!(out, "  {operand} -> {};", node.id))?;
            if let Some(chain) = node.chain {
                writeln!(out, "  {chain} -> {} [style=dashed, color=blue];", node.id)?;
            }
        }
        writeln!(out, "}}")?;
    }
    Ok(())
}

/// Graphviz reads backslash escapes and HTML entities in a label.
fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.replace(char::is_control, "\u{fffd}"))
}
