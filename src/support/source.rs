//! An input file, decoded to UTF-8 with `\n` line ends however it was saved.

use std::sync::OnceLock;

use super::diagnostic::{Diagnostic, Location, Problem, Span};

/// What stands in a source's text for bytes that were not valid in its encoding. Only a comment may hold it.
pub(crate) const UNDECODED: char = char::REPLACEMENT_CHARACTER;
pub(crate) const NOT_UTF8: &str = "this holds bytes that are not UTF-8";

/// Characters of a long line that a diagnostic shows on each side of its column.
const EXCERPT_REACH: usize = 100;
/// A file is taken for text if so many characters at its start hold no more than so many control characters.
const BINARY_SAMPLE: usize = 512;
const MOST_STRAY_CONTROLS: usize = 4;
/// Coloured text is full of it.
const ESCAPE: char = '\u{1b}';

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), line_starts: OnceLock::new() }
    }

    /// Reads UTF-8 or UTF-16, with or without a byte-order mark.
    pub(crate) fn decode(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let name = name.into();
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
        };
        let mut text = match bytes[..] {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
            _ => String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()),
        };
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n");
        }
        if text.len() >= u32::MAX as usize {
            return Err(Diagnostic::error(format!("{name} is larger than 4 GiB, the limit for an input file")));
        }
        Ok(Self::new(name, text))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }

    /// The line that holds byte `offset`, counted from 1.
    pub(crate) fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Whether the file starts as no text does: with a known signature, or with many control characters.
    fn is_binary(&self) -> bool {
        let is_stray = |c: &char| c.is_control() && !c.is_whitespace() && *c != ESCAPE;
        binary_format(&self.text).is_some()
            || self.text.chars().take(BINARY_SAMPLE).filter(is_stray).count() > MOST_STRAY_CONTROLS
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        let start = self.text.floor_char_boundary(span.start as usize);
        let line = self.line_of(start as u32);
        let before = &self.text[self.line_starts()[line - 1] as usize..start];
        let after = self.text[start..].split('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;

        let printable = |c: char| if c.is_control() && c != '\t' { '\u{fffd}' } else { c };
        let before: String = before.chars().skip((column - 1).saturating_sub(EXCERPT_REACH)).map(printable).collect();
        let after = &after[..after.floor_char_boundary(EXCERPT_REACH)];
        let marked = after.char_indices().take_while(|&(offset, _)| start + offset < span.end as usize).count();
        let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        let after: String = after.chars().map(printable).collect();
        let carets = "^".repeat(marked.max(1));
        let excerpt = if self.is_binary() { String::new() } else { format!("{before}{after}\n{indent}{carets}") };
        Location { file: self.name.clone(), line, column, excerpt }
    }

    pub(crate) fn locate(&self, problem: Problem) -> Diagnostic {
        let (span, mut diagnostic) = *problem.0;
        match diagnostic.location {
            Some(_) => {
                diagnostic.notes.insert(0, format!("note: while compiling {}:{}", self.name, self.line_of(span.start)))
            }
            None => diagnostic.location = Some(Box::new(self.location(span))),
        }
        diagnostic
    }
}

/// What a binary file that is easily given in place of text is, and what to do with it.
fn binary_format(text: &str) -> Option<(&'static str, &'static str)> {
    if text.starts_with("BC\u{fffd}") || text.starts_with("\u{fffd}\u{fffd}\u{17}\u{b}") {
        Some(("LLVM bitcode", "convert it with llvm-dis, or compile with `clang -S -emit-llvm`"))
    } else {
        text.starts_with("\u{7f}ELF").then_some(("an ELF file", "`seldag objdump -d` lists it"))
    }
}

/// Refuses such a file. `wanted` says what was expected.
pub(crate) fn refuse_binary(text: &str, wanted: &str) -> Result<(), Problem> {
    let Some((what, cure)) = binary_format(text) else { return Ok(()) };
    Err(Problem::error(Span::at(0), format!("this is {what}, not {wanted}")).help(cure))
}
