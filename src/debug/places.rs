//! Finds the line of C, or of whatever the IR was made from, for a message about a line of IR.

use crate::ir::{Fields, Module};

/// A note such as "this comes from a.h:3:5, inlined at a.c:9:12", for the instruction or global around byte `offset`.
/// Metadata that is missing or malformed gives no note.
pub(crate) fn source_note(module: &Module, offset: u32) -> Option<String> {
    module.debug.units?;
    let node = |value: &str| module.fields(module.resolve(value).ok()?).ok();
    let mut innermost = node(module.debug_attachment_at(offset)?)?;
    if let Some(variable) = innermost.get("var") {
        innermost = node(variable)?;
    }
    let place = |fields: &Fields| {
        let file = fields.get("file").or_else(|| node(fields.get("scope")?)?.get("file"))?;
        let name = module.bytes(node(file)?.get("filename")?).ok()?;
        let line = fields.get("line").filter(|line| *line != "0")?;
        let column = fields.get("column").filter(|column| *column != "0").map(|column| format!(":{column}"));
        Some(format!("{}:{line}{}", String::from_utf8_lossy(&name), column.unwrap_or_default()))
    };
    let note = format!("this comes from {}", place(&innermost)?);
    let calls = std::iter::successors(Some(innermost), |inner| node(inner.get("inlinedAt")?));
    match calls.skip(1).take(super::MOST_DEPTH as usize).last().and_then(|outermost| place(&outermost)) {
        Some(call) => Some(format!("{note}, inlined at {call}")),
        None => Some(note),
    }
}
