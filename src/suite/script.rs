//! Reads a test's RUN, DEFINE, REDEFINE, REQUIRES, UNSUPPORTED and XFAIL lines.

use super::condition;
use super::preprocess::{Definitions, with_line_number};
use super::shell::{self, Pipeline};
use crate::filecheck::directive::words;
use crate::filecheck::span_in;
use crate::support::diagnostic::{Diagnostic, Problem, Span};
use crate::support::source::Source;

/// One RUN line with its continuations.
pub(super) struct RunLine {
    pub(super) span: Span,
    pub(super) pipelines: Vec<Pipeline>,
}

pub(super) struct Script {
    pub(super) lines: Vec<RunLine>,
    pub(super) is_supported: bool,
    pub(super) should_fail: bool,
}

impl Script {
    pub(super) fn parse(source: &Source, features: &[String]) -> Result<Self, Diagnostic> {
        let mut script = Self { lines: Vec::new(), is_supported: true, should_fail: false };
        let error = |span, message: String| source.locate(Problem::error(span, message));
        let is_end = |line: &&str| line.trim_end().ends_with("END.") && words(line).count() == 1;
        let numbered = source.text.lines().take_while(|line| !is_end(line)).zip(1..);
        let mut lines = numbered.filter_map(|(line, number)| Some((keyword_line(line)?, number)));
        let (mut definitions, mut has_command) = (Definitions::default(), false);
        while let Some(((keyword, first), number)) = lines.next() {
            let span = span_in(&source.text, first);
            let mut text = with_line_number(first, number);
            while text.ends_with('\\') {
                let Some(((_, more), number)) = lines.next().filter(|&((next, _), _)| next == keyword) else {
                    return Err(error(span, format!("no {keyword} line continues this one")));
                };
                text.truncate(text[..text.len() - 1].trim_end().len());
                text.extend([" ", &with_line_number(more, number)]);
            }
            if keyword.ends_with("DEFINE") {
                definitions.define(&text, keyword == "DEFINE").map_err(|why| error(span, why))?;
                continue;
            }
            if keyword == "RUN" {
                has_command |= !text.is_empty();
                let pipelines = definitions.apply(&text, features).and_then(|text| shell::parse(&text));
                script.lines.push(RunLine { span, pipelines: pipelines.map_err(|why| error(span, why))? });
                continue;
            }
            for condition in text.split(',').filter(|condition| !condition.trim().is_empty()) {
                let holds = condition::evaluate(condition, features).map_err(|why| error(span, why))?;
                match keyword {
                    "REQUIRES" => script.is_supported &= holds,
                    "UNSUPPORTED" => script.is_supported &= !holds,
                    _ => script.should_fail |= holds,
                }
            }
        }
        if !has_command {
            return Err(Diagnostic::error(format!("{} has no RUN line", source.name))
                .help("start it with one such as `; RUN: llc < %s | FileCheck %s`, or move it to a folder `Inputs`"));
        }
        Ok(script)
    }
}

fn keyword_line(line: &str) -> Option<(&str, &str)> {
    words(line).find_map(|(word, after)| {
        let text = after.strip_prefix(':')?.trim();
        matches!(word, "RUN" | "DEFINE" | "REDEFINE" | "REQUIRES" | "UNSUPPORTED" | "XFAIL").then_some((word, text))
    })
}
