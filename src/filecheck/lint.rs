//! Warns of comments that look like directives but check nothing.

use rustc_hash::FxHashSet;

use super::directive::{self, SUFFIXES, after_colon, prefix_of, words};
use super::{BLANKS, span_in};
use crate::support::diagnostic::{Diagnostic, Problem, suggestion};
use crate::support::source::Source;

/// Capitals before a colon that speak to the reader or to the test runner.
const NOT_PREFIXES: [&str; 15] = [
    "BUG",
    "COM",
    "DEFINE",
    "FIXME",
    "HACK",
    "NB",
    "NOTE",
    "REDEFINE",
    "REQUIRES",
    "RUN",
    "TODO",
    "UNSUPPORTED",
    "WARNING",
    "XFAIL",
    "XXX",
];

/// Each line that holds no directive, its first word, and what follows that word.
fn idle_words<'a>(
    file: &'a Source,
    prefixes: &[&str],
    comments: &[&str],
) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
    let idle = file.text.lines().filter(|line| matches!(directive::find(line, prefixes, comments), Ok(None)));
    idle.filter_map(|line| words(line).next().map(|(word, after)| (line, word, after)))
}

fn warning(file: &Source, word: &str, message: String) -> Diagnostic {
    file.locate(Problem::warning(span_in(&file.text, word), message))
}

pub(crate) fn misspelt_directives(file: &Source, prefixes: &[&str], comments: &[&str]) -> Vec<Diagnostic> {
    // Another run's prefix may well resemble one of ours.
    let run_words = file.text.lines().filter(|line| line.contains("RUN:")).flat_map(words);
    let named_by_runs: FxHashSet<_> = run_words.map(|(word, _)| word).collect();
    let complaint = |word: &str, after: &str| {
        let prefix = prefix_of(word);
        if prefixes.contains(&prefix) {
            bad_ending(word, after)
        } else if after_colon(after).is_some() && !named_by_runs.contains(prefix) {
            intended(word, prefixes).map(|name| format!("`{word}` is not a directive; did you mean `{name}`?"))
        } else {
            None
        }
    };
    idle_words(file, prefixes, comments)
        .filter_map(|(_, word, after)| Some(warning(file, word, complaint(word, after)?)))
        .collect()
}

/// What is wrong with the text after a well-spelt directive `name`.
fn bad_ending(name: &str, after: &str) -> Option<String> {
    if after.starts_with('{') {
        return Some(format!("`{name}` is ignored, since only `{{LITERAL}}:` or `:` may follow it"));
    }
    // A sentence may start with a bare prefix such as `RV32`.
    let is_meant = name.contains("CHECK") || name != prefix_of(name);
    (is_meant || after.trim_start_matches(BLANKS).starts_with([':', ';']))
        .then(|| format!("`{name}` is ignored, since no colon follows it directly"))
}

/// The directive that `word` is one slip away from.
fn intended(word: &str, prefixes: &[&str]) -> Option<String> {
    let is_slip = |typed: &str, meant: &str| strsim::damerau_levenshtein(&typed.to_ascii_uppercase(), meant) <= 1;
    prefixes.iter().find_map(|&prefix| {
        let Some(suffix) = word.strip_prefix(prefix) else {
            // Prefixes that are short or numbered differ from each other by one character on purpose.
            let (typed, suffix) = word.split_at(prefix_of(word).len());
            let is_plain = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic());
            let is_near = prefix.len() >= 5 && is_plain(typed) && strsim::damerau_levenshtein(typed, prefix) == 1;
            return is_near.then(|| format!("{prefix}{suffix}"));
        };
        let suffix = suffix.trim_start_matches(['-', '_']);
        let uncounted = suffix.trim_end_matches(|c: char| c.is_ascii_digit());
        if is_slip(uncounted.trim_end_matches(['-', '_']), "COUNT") {
            let count = if uncounted == suffix { "n" } else { &suffix[uncounted.len()..] };
            return Some(format!("{prefix}-COUNT-{count}"));
        }
        SUFFIXES.iter().find(|(meant, _)| is_slip(suffix, meant)).map(|(meant, _)| format!("{prefix}-{meant}"))
    })
}

/// One warning for each prefix of `file` that is not among the `used` ones.
pub(crate) fn unused_prefixes(file: &Source, used: &[&str], comments: &[&str]) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    let mut warnings = Vec::new();
    for (line, word, after) in idle_words(file, used, comments) {
        let prefix = prefix_of(word);
        let is_comment = line.trim_start().starts_with([';', '#', '/', '@']);
        let is_capitals = prefix.starts_with(|c: char| c.is_ascii_uppercase()) && !prefix.contains(char::is_lowercase);
        let is_directive = is_comment && is_capitals && after_colon(after).is_some();
        let is_prose = NOT_PREFIXES.contains(&prefix) || comments.contains(&prefix);
        if is_directive && !is_prose && seen.insert(prefix) {
            let nearest = suggestion(prefix, used.iter().copied());
            warnings.push(warning(file, word, format!("no RUN line uses the prefix `{prefix}`{nearest}")));
        }
    }
    warnings
}
