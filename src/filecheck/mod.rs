//! Matches text against CHECK directives, with the verdicts of LLVM's FileCheck.
//!
//! [`directive`] finds the directives in a file, [`pattern`] parses what follows each colon, [`search`] walks the
//! input, and [`explain`] words the outcome.

pub(crate) mod directive;
mod ere;
mod explain;
pub(crate) mod lint;
mod matcher;
mod numeric;
mod options;
mod pattern;
mod search;
mod variables;

use self::directive::{Directive, Kind};
pub(crate) use self::explain::Detail;
pub(crate) use self::options::Options;
use self::pattern::Pattern;
use self::variables::{Declarations, Values};
use crate::support::diagnostic::{Diagnostic, Problem, Span};
use crate::support::source::Source;

pub(crate) const DEFAULT_PREFIX: &str = "CHECK";
pub(crate) const DEFAULT_COMMENT_PREFIXES: [&str; 2] = ["COM", "RUN"];

const BLANKS: [char; 2] = [' ', '\t'];

/// The span of `part`, which is a slice of `whole`.
pub(crate) fn span_in(whole: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    Span::new(start, start + part.len())
}

/// A fault in a directive: the slice at fault, and what is wrong with it.
struct Malformed<'a>(&'a str, String);

type Parsed<'a, T> = Result<T, Malformed<'a>>;

fn malformed<T>(text: &str, message: impl Into<String>) -> Parsed<'_, T> {
    Err(Malformed(text, message.into()))
}

/// A directive with its pattern parsed.
struct Check<'a> {
    directive: Directive<'a>,
    pattern: Pattern<'a>,
    /// `None` for a check that a flag gave.
    line: Option<usize>,
}

/// A parsed check file.
pub(crate) struct Checker<'a> {
    file: &'a Source,
    options: &'a Options,
    checks: Vec<Check<'a>>,
    implicit_nots: Vec<Check<'a>>,
    predefined: Values<'a>,
}

/// Whether the input passed, and what to tell the user.
pub(crate) struct Verdict {
    pub(crate) passed: bool,
    pub(crate) report: String,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(file: &'a Source, options: &'a Options) -> Result<Self, Diagnostic> {
        options.validate_prefixes()?;
        let in_flag = |flag, value, Malformed(_, why)| Diagnostic::error(format!("in `{flag}{value}`: {why}"));
        let in_file = |Malformed(text, why)| file.locate(Problem::error(span_in(&file.text, text), why));
        let (mut declarations, mut predefined) = (Declarations::default(), Values::default());
        for text in &options.definitions {
            predefined.define_from_flag(text, &mut declarations).map_err(|fault| in_flag("-D", text, fault))?;
        }

        let mut implicit_nots = Vec::new();
        for text in &options.implicit_check_not {
            let directive =
                Directive { name: "-implicit-check-not", prefix: "", kind: Kind::Not, literal: false, text };
            let check = Check::parse(directive, None, options, &mut declarations);
            implicit_nots.push(check.map_err(|fault| in_flag("-implicit-check-not=", text, fault))?);
        }

        let (prefixes, comment_prefixes) = (options.prefixes(), options.comment_prefixes());
        let mut checks: Vec<Check> = Vec::new();
        for (line, text) in (1..).zip(file.text.lines()) {
            let Some(directive) = directive::find(text, &prefixes, &comment_prefixes).map_err(in_file)? else {
                continue;
            };
            let is_relative = matches!(directive.kind, Kind::Next | Kind::Same | Kind::Empty);
            if is_relative && !checks.iter().any(|check| check.directive.kind.is_ordered()) {
                let why = format!("{} needs an earlier `{}:` to follow", directive.name, directive.prefix);
                return Err(in_file(Malformed(directive.name, why)));
            }
            checks.push(Check::parse(directive, Some(line), options, &mut declarations).map_err(in_file)?);
        }

        let unused = prefixes.iter().find(|&&prefix| checks.iter().all(|check| check.directive.prefix != prefix));
        let only_implicit = options.check_prefixes.is_empty() && !implicit_nots.is_empty();
        match unused {
            Some(prefix) if !only_implicit && (checks.is_empty() || !options.allow_unused_prefixes) => {
                let error = Diagnostic::error(format!("{} has no directive with the prefix `{prefix}`", file.name));
                Err(if checks.is_empty() { error } else { error.help("-allow-unused-prefixes accepts this") })
            }
            _ => Ok(Self { file, options, checks, implicit_nots, predefined }),
        }
    }

    pub(crate) fn check(&self, input: &Source, detail: &Detail) -> Verdict {
        let input = Source::new(&input.name, self.options.squeeze(&input.text));
        let outcome = search::search(self, input.text.as_bytes());
        Verdict { passed: outcome.failures.is_empty(), report: explain::explain(self.file, &input, &outcome, detail) }
    }
}

impl<'a> Check<'a> {
    fn parse(
        mut directive: Directive<'a>,
        line: Option<usize>,
        options: &Options,
        declarations: &mut Declarations<'a>,
    ) -> Parsed<'a, Self> {
        if !(options.strict_whitespace && options.match_full_lines) {
            let text = directive.text.trim_end_matches(BLANKS);
            directive.text = if line.is_some() { text.trim_start_matches(BLANKS) } else { text };
        }
        let pattern = Pattern::parse(&directive, line, options, declarations)?;
        Ok(Self { directive, pattern, line })
    }
}
