//! Finds the functions in a test's IR and in the assembly that it compiles to.
//!
//! The IR is only skimmed, since a test of the parser's errors must be updatable too.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    /// From `define` to the closing brace.
    pub(super) lines: RangeInclusive<usize>,
    /// The index of the line that its checks go in front of.
    pub(super) checks_at: usize,
}

/// The characters of a line of IR that are outside strings, with their offsets.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quoted = false;
    line.char_indices().filter(move |&(_, character)| {
        quoted ^= character == '"';
        !quoted
    })
}

/// A line of IR as code and comment.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    line.split_at(unquoted(line).find(|&(_, character)| character == ';').map_or(line.len(), |(offset, _)| offset))
}

pub(super) fn definitions<'a>(lines: &[&'a str]) -> Vec<Definition<'a>> {
    let mut definitions = Vec::new();
    let mut codes = lines.iter().map(|line| split_comment(line).0.trim()).enumerate();
    while let Some((first, header)) = codes.find(|(_, code)| code.split_whitespace().next() == Some("define")) {
        let (mut name, mut body_at, mut depth) = (None, None, 0);
        for (index, code) in std::iter::once((first, header)).chain(&mut codes) {
            name = name.or_else(|| global_name(code));
            depth += unquoted(code).map(|(_, c)| i32::from(c == '{') - i32::from(c == '}')).sum::<i32>();
            if depth > 0 {
                body_at.get_or_insert(index + 1);
            } else if let (Some(name), true) = (name, code.ends_with('}')) {
                definitions.push(Definition { name, lines: first..=index, checks_at: body_at.unwrap_or(first) });
                break;
            }
        }
    }
    definitions
}

fn global_name(code: &str) -> Option<&str> {
    let (_, rest) = code.split_once('@')?;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next().map(|name| name.trim_start_matches(r"\01")),
        None => rest.split(['(', ' ']).next(),
    }
}

/// A function's assembly.
pub(super) struct Body<'a> {
    /// Up to and with the colon.
    pub(super) label: &'a str,
    /// The rest of the label's line.
    pub(super) remark: &'a str,
    pub(super) lines: Vec<&'a str>,
}

/// The assembly of each definition, in their order: from its label to a `.Lfunc_endN` label or a `.size`.
pub(super) fn bodies<'a>(assembly: &'a str, definitions: &[Definition]) -> Vec<Option<Body<'a>>> {
    let indices: FxHashMap<_, _> = definitions.iter().enumerate().map(|(index, found)| (found.name, index)).collect();
    let mut bodies: Vec<_> = definitions.iter().map(|_| None).collect();
    let mut open: Option<(usize, Body)> = None;
    for line in assembly.lines() {
        if line.starts_with(".Lfunc_end") || line.split_whitespace().next() == Some(".size") {
            if let Some((index, body)) = open.take() {
                bodies[index] = Some(body);
            }
        } else if let Some((_, body)) = &mut open {
            body.lines.push(line);
        } else if let Some((colon, _)) = unquoted(line).find(|&(_, character)| character == ':') {
            let (label, remark) = line.split_at(colon + 1);
            let symbol = line[..colon].trim_matches('"');
            let index = indices.get(symbol).or_else(|| indices.get(symbol.strip_prefix(".L")?));
            open = index.map(|&index| (index, Body { label, remark, lines: Vec::new() }));
        }
    }
    bodies
}
