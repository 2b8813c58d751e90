//! Words the outcome of a search: the directive, the input searched, the variables and the nearest miss.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::directive::Kind;
use super::search::{Failure, Outcome, Reason, Stretch};
use super::{Check, span_in};
use crate::support::diagnostic::{Diagnostic, Problem, Span};
use crate::support::source::Source;

/// How many lines are compared with a pattern that was not found.
const NEAREST_MISS_REACH: usize = 4096;
/// How many bytes of a line are compared or shown.
const LINE_REACH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Dump {
    /// The whole input, with every match marked
    Always,
    /// After a failure, the input around it
    Fail,
    /// None of the input
    Never,
}

/// The flags that choose how much is shown.
#[derive(clap::Args)]
pub(crate) struct Detail {
    /// How much of the input to show
    #[arg(long, value_name = "WHEN", default_value = "fail")]
    dump_input: Dump,
    /// Lines of input to show around each line of interest
    #[arg(long, value_name = "N", default_value_t = 5)]
    dump_input_context: usize,
    /// With `all`, a failure shows the whole input
    #[arg(long, value_name = "LINES", value_parser = ["all", "annotation-full", "annotation", "error"])]
    dump_input_filter: Option<String>,
    /// List where each directive matched
    #[arg(short, long, alias = "vv")]
    verbose: bool,
}

/// A remark on a stretch of the input.
type Mark = (Stretch, String);

pub(super) fn explain(file: &Source, input: &Source, outcome: &Outcome, detail: &Detail) -> String {
    let dumps_all = match detail.dump_input {
        Dump::Always => true,
        Dump::Fail => !outcome.failures.is_empty() && detail.dump_input_filter.as_deref() == Some("all"),
        Dump::Never => false,
    };
    let mut report = String::new();
    let mut all_marks = Vec::new();
    for (check, matched) in outcome.matches.iter().filter(|_| detail.verbose || dumps_all) {
        if detail.verbose {
            let _ = writeln!(report, "{} matches at {}", title(check), position(input, matched.start));
        }
        all_marks.push((matched.clone(), title(check)));
    }
    for failure in &outcome.failures {
        let (diagnostic, marks) = describe(file, input, failure);
        let _ = writeln!(report, "{diagnostic}");
        if dumps_all {
            all_marks.extend(marks.into_iter().map(|(at, remark)| (at, format!("{}: {remark}", title(failure.check)))));
        } else if detail.dump_input == Dump::Fail {
            list(input, &marks, detail.dump_input_context, &mut report);
        }
    }
    if dumps_all {
        list(input, &all_marks, usize::MAX, &mut report);
    }
    report
}

fn title(check: &Check) -> String {
    let name = check.directive.name;
    check.line.map_or_else(|| format!("{name}={}", check.directive.text), |line| format!("{name} of line {line}"))
}

fn position(input: &Source, offset: usize) -> String {
    format!("{}:{}", input.name, input.line_of(offset as u32))
}

fn describe(file: &Source, input: &Source, failure: &Failure) -> (Diagnostic, Vec<Mark>) {
    let Failure { check, searched, reason, variables } = failure;
    let kind = check.directive.kind;
    let at_match = |matched: &Stretch, remark| Some((matched.clone(), remark));
    let (message, culprit) = match reason {
        Reason::Missing { found, fixed_text } => {
            let message = match kind {
                Kind::Times(count @ 2..) => format!("found {found} of the {count} matches"),
                Kind::Empty => "found no empty line".into(),
                _ => "expected text not found".into(),
            };
            (message, nearest_miss(&input.text, searched, fixed_text).map(|line| (line, "nearest miss")))
        }
        Reason::Taken(matched) => {
            ("other directives of the group have taken every match".into(), at_match(matched, "taken match"))
        }
        Reason::Forbidden(matched) => ("forbidden text found".into(), at_match(matched, "forbidden match")),
        Reason::WrongLine(matched, lines) => {
            let wanted = if kind == Kind::Same { "the same line" } else { "the next line" };
            let message = match lines {
                0 => "the match is on the same line as the previous one, not on the next line".into(),
                1 => "the match is on the line after the previous one, not on the same line".into(),
                _ => format!("the match is {lines} lines after the previous one, not on {wanted}"),
            };
            (message, at_match(matched, "misplaced match"))
        }
        Reason::Unusable(why) => (why.clone(), None),
    };

    let mut diagnostic = match check.line {
        Some(_) => {
            let span = span_in(&file.text, check.directive.text);
            file.locate(Problem::error(span, format!("{}: {message}", check.directive.name)))
        }
        None => Diagnostic::error(format!("{}: {message}", title(check))),
    };
    let last_line = input.line_of(searched.end.saturating_sub(1).max(searched.start) as u32);
    let mut notes = vec![format!("searched from {} to line {last_line}", position(input, searched.start))];
    notes.extend_from_slice(variables);
    let mut marks = vec![(searched.start..searched.start, "the search starts here".to_owned())];
    if let Some((stretch, remark)) = culprit {
        let line = input.location(Span::new(stretch.start, stretch.end)).excerpt;
        let line = line.lines().next().unwrap_or_default().trim();
        notes.push(format!("the {remark} is at {}: {line}", position(input, stretch.start)));
        marks.push((stretch, remark.into()));
    }
    if searched.end < input.text.len() {
        marks.push((searched.end..searched.end, "the search ends here".into()));
    }
    diagnostic.notes.extend(notes.iter().map(|note| format!("note: {note}")));
    (diagnostic, marks)
}

/// The line of `searched` that most resembles `wanted`, if any does.
fn nearest_miss(input: &str, searched: &Stretch, wanted: &str) -> Option<Stretch> {
    let wanted = clip(wanted.trim());
    let text = &input[input.ceil_char_boundary(searched.start)..input.ceil_char_boundary(searched.end)];
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(NEAREST_MISS_REACH);
    let scored = lines.map(|line| (edits_to_contain(clip(line), wanted), line));
    let (edits, line) = scored.min_by_key(|&(edits, _)| edits)?;
    let span = span_in(input, line);
    (!wanted.is_empty() && 2 * edits <= wanted.len()).then_some(span.start as usize..span.end as usize)
}

/// The edit distance from `wanted` to the part of `line` that is nearest to it.
fn edits_to_contain(line: &str, wanted: &str) -> usize {
    let mut row = vec![0; line.len() + 1];
    for (done, wanted) in wanted.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (at, byte) in line.bytes().enumerate() {
            let edits = (diagonal + usize::from(byte != wanted)).min(row[at] + 1).min(row[at + 1] + 1);
            diagonal = std::mem::replace(&mut row[at + 1], edits);
        }
    }
    row.into_iter().min().unwrap_or_default()
}

fn clip(line: &str) -> &str {
    &line[..line.floor_char_boundary(LINE_REACH)]
}

/// Lists the lines within `context` of a mark, with each mark under its line.
fn list(input: &Source, marks: &[Mark], context: usize, report: &mut String) {
    let mut by_line: BTreeMap<usize, Vec<&Mark>> = BTreeMap::new();
    for mark in marks {
        by_line.entry(input.line_of(mark.0.start as u32)).or_default().push(mark);
    }
    let mut in_gap = false;
    for (number, line) in (1usize..).zip(input.text.split('\n')) {
        let start = span_in(&input.text, line).start as usize;
        let marks = by_line.get(&number).map_or(&[][..], Vec::as_slice);
        if start == input.text.len() && marks.is_empty() {
            break;
        }
        let mut nearby = by_line.range(number.saturating_sub(context)..=number.saturating_add(context));
        if context != usize::MAX && nearby.next().is_none() {
            if !std::mem::replace(&mut in_gap, true) {
                report.push_str("   ...\n");
            }
            continue;
        }
        in_gap = false;
        let shown = clip(line);
        let printable = shown.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
        let _ = writeln!(report, "{number:6} | {printable}{}", if shown.len() < line.len() { " ..." } else { "" });
        for (stretch, remark) in marks {
            let [from, to] = [stretch.start, stretch.end].map(|offset| shown.floor_char_boundary(offset - start));
            let indent: String = shown[..from].chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
            let carets = "^".repeat(shown[from..to].chars().count().max(1));
            let _ = writeln!(report, "       | {indent}{carets} {remark}");
        }
    }
}
