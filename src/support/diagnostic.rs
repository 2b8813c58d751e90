//! Messages for the user: where, what, why, and what to do.
//!
//! Stages report a [`Problem`], which holds byte offsets only. `Source::locate` turns it into a
//! [`Diagnostic`] with a file, a line and a column.

use std::fmt;

/// Starts the message that reports a panic.
pub(crate) const INTERNAL_FAULT: &str = "internal fault in seldag";

/// Longer words get no suggestion.
const LONGEST_MISSPELLING: usize = 200;

/// Whether a [`Diagnostic`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// No output was produced.
    Error,
    /// The output is complete, but something deserves a look.
    Warning,
    /// Nothing is wrong: the input asked for this text to be shown, as `.print` does in assembly.
    Note,
}

/// A place in an input file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// The line's text above a row of carets, or nothing if the file is not text.
    pub(crate) excerpt: String,
}

impl Location {
    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

/// An error or a warning. It displays as `file:line:column: error: message`, then the line itself and the notes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) location: Option<Box<Location>>,
    pub(crate) notes: Vec<String>,
}

impl Diagnostic {
    /// Whether the work stopped.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What happened, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where, unless the cause is an option or the system.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_deref()
    }

    /// Further remarks, each starting with `note:` or `help:`.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// An error that has no place in a file.
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), location: None, notes: Vec::new() }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub(crate) fn help(mut self, text: impl fmt::Display) -> Self {
        self.notes.push(format!("help: {text}"));
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let message = printable(&self.message);
        match self.location.as_deref() {
            Some(Location { file, line, column, excerpt }) => {
                let gap = if excerpt.is_empty() { "" } else { "\n" };
                write!(f, "{file}:{line}:{column}: {severity}: {message}{gap}{excerpt}")?;
            }
            None => write!(f, "{severity}: {message}")?,
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{}", printable(note)))
    }
}

/// A message may quote the input, whose control characters must not reach the terminal.
pub(crate) fn printable(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c.is_control() && !matches!(c, '\n' | '\t') {
            true => write!(f, "\\{:02X}", u32::from(c)),
            false => write!(f, "{c}"),
        })
    })
}

impl std::error::Error for Diagnostic {}

/// A range of bytes in a `Source`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The single character at `offset`.
    pub(crate) fn at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }
}

/// A diagnostic that has not met its file yet. Boxed, to keep `Result`s small on the hot paths.
#[derive(Clone, Debug)]
pub(crate) struct Problem(pub(super) Box<(Span, Diagnostic)>);

pub(crate) type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    #[cold]
    pub(crate) fn error(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new((span, Diagnostic::error(message))))
    }

    pub(crate) fn new(span: Span, diagnostic: Diagnostic) -> Self {
        Self(Box::new((span, diagnostic)))
    }

    pub(crate) fn span(&self) -> Span {
        self.0.0
    }

    pub(crate) fn moved_to(mut self, span: Span) -> Self {
        self.0.0 = span;
        self
    }

    pub(crate) fn warning(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new((span, Diagnostic::warning(message))))
    }

    /// Puts the blame on a place in another file. The span then only says what was being compiled.
    pub(crate) fn caused_at(mut self, location: Location) -> Self {
        self.0.1.location = Some(Box::new(location));
        self
    }

    pub(crate) fn note(mut self, text: impl fmt::Display) -> Self {
        self.0.1.notes.push(format!("note: {text}"));
        self
    }

    pub(crate) fn help(mut self, text: impl fmt::Display) -> Self {
        self.0.1 = self.0.1.help(text);
        self
    }
}

/// The candidate that `word` most likely misspells, as "; did you mean `x`?", or nothing.
pub(crate) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let reach = word.len().div_ceil(3);
    // A distance takes the product of the lengths to find.
    let is_near = |candidate: &&str| word.len() <= LONGEST_MISSPELLING && word.len().abs_diff(candidate.len()) <= reach;
    let near = candidates.into_iter().filter(|candidate| !candidate.is_empty()).filter(is_near);
    match near.map(|candidate| (strsim::damerau_levenshtein(word, candidate), candidate)).min() {
        Some((distance, nearest)) if distance <= reach => format!("; did you mean `{nearest}`?"),
        _ => String::new(),
    }
}
