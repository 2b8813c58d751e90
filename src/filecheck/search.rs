//! Walks the input, directive by directive.
//!
//! Labels are found first and cut the input into blocks, so a failure in one block does not hide those in the next.

use std::ops::Range;

use super::directive::Kind;
use super::matcher::Matcher;
use super::variables::Values;
use super::{Check, Checker};

/// Byte offsets in the input.
pub(super) type Stretch = Range<usize>;

pub(super) enum Reason {
    /// There were only `found` matches. Each would hold `fixed_text`.
    Missing {
        found: u32,
        fixed_text: String,
    },
    /// Every match belongs to another directive of the same -DAG group.
    Taken(Stretch),
    Forbidden(Stretch),
    /// The match is this many lines below the previous one.
    WrongLine(Stretch, usize),
    /// The pattern has no value, or cannot be compiled.
    Unusable(String),
}

pub(super) struct Failure<'a> {
    pub(super) check: &'a Check<'a>,
    pub(super) searched: Stretch,
    pub(super) reason: Reason,
    /// The variables that the pattern uses, in words.
    pub(super) variables: Vec<String>,
}

#[derive(Default)]
pub(super) struct Outcome<'a> {
    pub(super) matches: Vec<(&'a Check<'a>, Stretch)>,
    pub(super) failures: Vec<Failure<'a>>,
}

type Result<'a, T> = std::result::Result<T, Failure<'a>>;

struct Search<'a> {
    checker: &'a Checker<'a>,
    input: &'a [u8],
    matcher: Matcher,
    values: Values<'a>,
    outcome: Outcome<'a>,
}

pub(super) fn search<'a>(checker: &'a Checker<'a>, input: &'a [u8]) -> Outcome<'a> {
    let matcher = Matcher::new(checker.options.ignore_case);
    let mut search =
        Search { checker, input, matcher, values: checker.predefined.clone(), outcome: Outcome::default() };
    if let Err(failure) = search.blocks() {
        search.outcome.failures.push(failure);
    }
    search.outcome
}

impl<'a> Search<'a> {
    fn blocks(&mut self) -> Result<'a, ()> {
        let (mut checks, mut start) = (&self.checker.checks[..], 0);
        while let Some(index) = checks.iter().position(|check| check.directive.kind == Kind::Label) {
            let end = self.expect(&checks[index], start..self.input.len(), 0)?.end;
            let failure = self.block(&checks[..=index], start..end).err();
            self.outcome.failures.extend(failure);
            (checks, start) = (&checks[index + 1..], end);
            if self.checker.options.enable_var_scope {
                self.values.forget_locals();
            }
        }
        self.block(checks, start..self.input.len())
    }

    /// `checks` end with the next block's label, or at the end of the file.
    fn block(&mut self, checks: &'a [Check<'a>], mut rest: Stretch) -> Result<'a, ()> {
        let implicit = &self.checker.implicit_nots;
        let mut forbidden = Vec::from_iter(implicit);
        for group in checks.chunk_by(|a, b| a.directive.kind == Kind::Dag && b.directive.kind == Kind::Dag) {
            let kind = group[0].directive.kind;
            let matched = match kind {
                Kind::Not => {
                    forbidden.extend(group);
                    continue;
                }
                Kind::Dag => self.unordered(group, rest.clone())?,
                _ => self.ordered(&group[0], rest.clone())?,
            };
            self.forbid(forbidden.drain(..), rest.start..matched.start)?;
            rest.start = matched.end;
            match kind {
                Kind::Label => return Ok(()),
                // As in FileCheck, the implicit patterns are not looked for after a -DAG group.
                Kind::Dag => {}
                _ => forbidden.extend(implicit),
            }
        }
        self.forbid(forbidden, rest)
    }

    fn ordered(&mut self, check: &'a Check<'a>, within: Stretch) -> Result<'a, Stretch> {
        let mut matched = self.expect(check, within.clone(), 0)?;
        let lines_below = memchr::memchr_iter(b'\n', &self.input[within.start..matched.start]).count();
        match (check.directive.kind, lines_below) {
            (Kind::Next | Kind::Empty, 0 | 2..) | (Kind::Same, 1..) => {
                return Err(self.failure(check, within, Reason::WrongLine(matched, lines_below)));
            }
            _ => self.outcome.matches.push((check, matched.clone())),
        }
        if let Kind::Times(count) = check.directive.kind {
            for found in 1..count {
                let another = self.expect(check, matched.end..within.end, found)?;
                // An empty match would be found again at the same place.
                if another.end == matched.end {
                    break;
                }
                matched.end = another.end;
                self.outcome.matches.push((check, another));
            }
        }
        Ok(matched)
    }

    /// Matches a -DAG group, and returns the stretch from its first match to its last.
    fn unordered(&mut self, group: &'a [Check<'a>], within: Stretch) -> Result<'a, Stretch> {
        let may_overlap = self.checker.options.allow_deprecated_dag_overlap;
        // In the input's order, which matters only when they may not overlap.
        let mut taken: Vec<Stretch> = Vec::new();
        for check in group {
            let mut matched = self.expect(check, within.clone(), 0)?;
            let mut place = 0;
            loop {
                place += taken[place..].partition_point(|other| other.end <= matched.start);
                let Some(other) = taken.get(place).filter(|other| !may_overlap && other.start < matched.end) else {
                    break;
                };
                let later = self.find(check, other.end..within.end)?;
                matched = later.ok_or_else(|| self.failure(check, within.clone(), Reason::Taken(matched)))?;
                place += 1;
            }
            self.outcome.matches.push((check, matched.clone()));
            taken.insert(place, matched);
        }
        Ok(taken.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).expect("a group is not empty"))
    }

    fn forbid(&mut self, checks: impl IntoIterator<Item = &'a Check<'a>>, within: Stretch) -> Result<'a, ()> {
        checks.into_iter().try_for_each(|check| match self.find(check, within.clone())? {
            Some(matched) => Err(self.failure(check, within.clone(), Reason::Forbidden(matched))),
            None => Ok(()),
        })
    }

    /// `found` counts the matches that the directive has had so far.
    fn expect(&mut self, check: &'a Check<'a>, within: Stretch, found: u32) -> Result<'a, Stretch> {
        self.find(check, within.clone())?.ok_or_else(|| {
            self.failure(check, within, Reason::Missing { found, fixed_text: check.pattern.fixed_text(&self.values) })
        })
    }

    fn find(&mut self, check: &'a Check<'a>, within: Stretch) -> Result<'a, Option<Stretch>> {
        // An -EMPTY pattern begins with the end of the line before.
        let lead = usize::from(check.directive.kind == Kind::Empty);
        match check.pattern.find(&self.input[within.clone()], &mut self.matcher, &mut self.values) {
            Ok(found) => Ok(found.map(|found| within.start + found.start + lead..within.start + found.end)),
            Err(why) => Err(self.failure(check, within, Reason::Unusable(why))),
        }
    }

    fn failure(&self, check: &'a Check<'a>, searched: Stretch, reason: Reason) -> Failure<'a> {
        let variables = check.pattern.variables().into_iter().filter_map(|name| self.values.describe(name)).collect();
        Failure { check, searched, reason, variables }
    }
}
