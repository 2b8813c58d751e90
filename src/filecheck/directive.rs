//! Finds the directive in a line of a check file.

use super::{BLANKS, Parsed, malformed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `CHECK` is one match, `CHECK-COUNT-n` several.
    Times(u32),
    Next,
    Same,
    Empty,
    Label,
    Not,
    Dag,
}

pub(super) const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("EMPTY", Kind::Empty),
    ("LABEL", Kind::Label),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
];

impl Kind {
    /// Whether it matches after the directive before it, and so moves the search on.
    pub(super) fn is_ordered(self) -> bool {
        !matches!(self, Self::Not | Self::Dag)
    }

    fn from_suffix(suffix: &str) -> Option<Self> {
        match suffix.strip_prefix("COUNT-") {
            Some(count) => count.parse::<i32>().ok().filter(|&count| count > 0).map(|count| Self::Times(count as u32)),
            None => SUFFIXES.iter().find(|(name, _)| *name == suffix).map(|&(_, kind)| kind),
        }
    }
}

/// All the strings are slices of the line.
pub(super) struct Directive<'a> {
    /// The prefix with its suffix, such as `CHECK-NEXT`.
    pub(super) name: &'a str,
    pub(super) prefix: &'a str,
    pub(super) kind: Kind,
    pub(super) literal: bool,
    /// What follows the colon.
    pub(super) text: &'a str,
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

/// Each word of `line`, with all that follows it.
pub(crate) fn words(mut line: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let rest = &line[line.find(is_word_character)?..];
        let (word, after) = rest.split_at(rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()));
        line = after;
        Some((word, after))
    })
}

/// `CHECK` for `CHECK-NEXT` and for `CHECK`.
pub(crate) fn prefix_of(name: &str) -> &str {
    let mut hyphens = name.match_indices('-').map(|(hyphen, _)| hyphen);
    hyphens.find(|hyphen| Kind::from_suffix(&name[hyphen + 1..]).is_some()).map_or(name, |hyphen| &name[..hyphen])
}

/// Reads `:` or `{LITERAL}:`. Returns whether the pattern is literal, and its text.
pub(crate) fn after_colon(text: &str) -> Option<(bool, &str)> {
    if let Some(pattern) = text.strip_prefix(':') {
        return Some((false, pattern));
    }
    let (modifiers, pattern) = text.strip_prefix('{')?.split_once("}:")?;
    modifiers.split(',').all(|modifier| modifier.trim_matches(BLANKS) == "LITERAL").then_some((true, pattern))
}

/// The first directive of `line`, unless a comment prefix comes before it.
pub(super) fn find<'a>(line: &'a str, prefixes: &[&str], comments: &[&str]) -> Parsed<'a, Option<Directive<'a>>> {
    for (name, after) in words(line) {
        let candidates = prefixes.iter().chain(comments).filter(|&prefix| name.starts_with(prefix));
        let Some(length) = candidates.map(|prefix| prefix.len()).max() else { continue };
        let (prefix, suffix) = name.split_at(length);
        if comments.contains(&prefix) {
            if suffix.is_empty() && after.starts_with(':') {
                break;
            }
            continue;
        }

        let kind = match suffix.strip_prefix(['-', '_']) {
            Some(suffix) => kind_of(name, suffix, after)?,
            None => suffix.is_empty().then_some(Kind::Times(1)),
        };
        if let (Some(kind), Some((literal, text))) = (kind, after_colon(after)) {
            if let Some(suffix) = suffix.strip_prefix('_') {
                return malformed(name, format!("misspelt directive; did you mean `{prefix}-{suffix}`?"));
            }
            return Ok(Some(Directive { name, prefix, kind, literal, text }));
        }
    }
    Ok(None)
}

fn kind_of<'a>(name: &'a str, suffix: &str, after: &str) -> Parsed<'a, Option<Kind>> {
    let kind = Kind::from_suffix(suffix);
    if suffix.starts_with("COUNT-") && (kind.is_none() || !after.starts_with([':', '{'])) {
        return malformed(name, "-COUNT- needs a positive number and then a colon");
    }
    let negated = suffix.strip_prefix("NOT-").or(suffix.strip_suffix("-NOT"));
    if matches!(negated, Some("DAG" | "NEXT" | "SAME" | "EMPTY")) && after.starts_with(':') {
        return malformed(name, "-NOT cannot be combined with another suffix");
    }
    Ok(kind)
}
