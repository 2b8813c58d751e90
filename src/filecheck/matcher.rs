//! Matches a row of literals, regexes and back-references by POSIX's rules.
//!
//! POSIX wants the longest of the leftmost matches, and within it each part as long as it can be, from the left.
//! The `regex` crate stops at the first alternative that works and has no back-references, so it only proposes where
//! a match starts. A DFA then lists every place where each part can end, and a search picks among them.

use std::borrow::Cow;
use std::ops::Range;

use regex::bytes::Regex;
use regex_automata::hybrid::dfa::{Cache, DFA, OverlappingState};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ere;

pub(super) enum Part<'a> {
    Literal(Cow<'a, [u8]>),
    /// In the syntax that [`ere::translate`] returns.
    Regex(&'a str),
    /// The same text as an earlier part matched.
    Again(usize),
}

/// Where each part starts, and then where the last one ends.
pub(super) type Bounds = Vec<usize>;

/// Keeps what it compiles, since a file uses the same few regexes again and again.
pub(super) struct Matcher {
    ignore_case: bool,
    finders: FxHashMap<String, Regex>,
    automata: FxHashMap<String, (DFA, Cache)>,
}

const TOO_COMPLEX: &str = "the regular expression is too complex";

impl Matcher {
    pub(super) fn new(ignore_case: bool) -> Self {
        Self { ignore_case, finders: FxHashMap::default(), automata: FxHashMap::default() }
    }

    fn flags(&self) -> &'static str {
        if self.ignore_case { "(?mi-u)" } else { "(?m-u)" }
    }

    /// The ends of `text` count as the ends of a line.
    pub(super) fn find(&mut self, parts: &[Part], text: &[u8]) -> Result<Option<Bounds>, &'static str> {
        if let ([Part::Literal(literal)], false) = (parts, self.ignore_case) {
            return Ok(memchr::memmem::find(text, literal).map(|start| vec![start, start + literal.len()]));
        }
        let mut outline = String::from(self.flags());
        for part in parts {
            match part {
                Part::Literal(literal) => ere::escape(literal, &mut outline),
                Part::Regex(regex) => outline.extend(["(?:", regex, ")"]),
                Part::Again(_) => outline.push_str("(?s:.*?)"),
            }
        }
        if !self.finders.contains_key(&outline) {
            self.finders.insert(outline.clone(), Regex::new(&outline).map_err(|_| TOO_COMPLEX)?);
        }
        let mut from = 0;
        while from <= text.len()
            && let Some(start) = self.finders[&outline].find_at(text, from).map(|found| found.start())
        {
            if let Some(bounds) = self.longest_at(parts, text, start)? {
                return Ok(Some(bounds));
            }
            from = start + 1;
        }
        Ok(None)
    }

    /// A depth-first search that tries the longer choice first, so the first match of each length is the wanted one.
    fn longest_at(&mut self, parts: &[Part], text: &[u8], start: usize) -> Result<Option<Bounds>, &'static str> {
        let last_reference = parts.iter().rposition(|part| matches!(part, Part::Again(_)));
        let (mut best, mut bounds) = (None::<Bounds>, Bounds::new());
        let mut visited = FxHashSet::default();
        let mut choices = vec![(0, start)];
        while let Some((index, at)) = choices.pop() {
            // Past the last back-reference, the way to a position no longer matters.
            if Some(index) > last_reference && !visited.insert((index, at)) {
                continue;
            }
            bounds.truncate(index);
            bounds.push(at);
            let literal = match parts.get(index) {
                Some(Part::Literal(literal)) => literal,
                Some(&Part::Again(earlier)) => &text[range_of(&bounds, earlier)],
                Some(Part::Regex(regex)) => {
                    self.for_each_end(regex, text, at, |end| choices.push((index + 1, end)))?;
                    continue;
                }
                None => {
                    if best.as_ref().is_none_or(|best| best[index] < at) {
                        best = Some(bounds.clone());
                    }
                    continue;
                }
            };
            let is_same = |here: &[u8]| here == literal || self.ignore_case && here.eq_ignore_ascii_case(literal);
            if text.get(at..at + literal.len()).is_some_and(is_same) {
                choices.push((index + 1, at + literal.len()));
            }
        }
        Ok(best)
    }

    /// Reports the end of every match of `regex` that begins at `start`, in rising order.
    fn for_each_end(
        &mut self,
        regex: &str,
        text: &[u8],
        start: usize,
        mut report: impl FnMut(usize),
    ) -> Result<(), &'static str> {
        if !self.automata.contains_key(regex) {
            let dfa = DFA::builder()
                .configure(DFA::config().match_kind(MatchKind::All).skip_cache_capacity_check(true))
                .syntax(syntax::Config::new().utf8(false))
                .thompson(thompson::Config::new().utf8(false))
                .build(&format!("{}{regex}", self.flags()))
                .map_err(|_| TOO_COMPLEX)?;
            let cache = dfa.create_cache();
            self.automata.insert(regex.into(), (dfa, cache));
        }
        let (dfa, cache) = self.automata.get_mut(regex).expect("it was just compiled");
        let input = Input::new(text).range(start..).anchored(Anchored::Yes);
        let mut state = OverlappingState::start();
        loop {
            dfa.try_search_overlapping_fwd(cache, &input, &mut state).map_err(|_| TOO_COMPLEX)?;
            let Some(found) = state.get_match() else { return Ok(()) };
            report(found.offset());
        }
    }
}

pub(super) fn range_of(bounds: &[usize], part: usize) -> Range<usize> {
    bounds[part]..bounds[part + 1]
}
