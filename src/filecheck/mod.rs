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
mod pattern;
mod search;
mod variables;

use std::borrow::Cow;

use self::directive::{Directive, Kind};
pub(crate) use self::explain::Detail;
use self::pattern::Pattern;
use self::variables::{Declarations, Values};
use crate::support::diagnostic::{Diagnostic, Problem, Span};
use crate::support::source::Source;

pub(crate) const DEFAULT_PREFIX: &str = "CHECK";
pub(crate) const DEFAULT_COMMENT_PREFIXES: [&str; 2] = ["COM", "RUN"];

/// The flags that bear on the verdict.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// The words that start directives [default: CHECK]
    #[arg(long, visible_alias = "check-prefix", value_name = "PREFIX,...", value_delimiter = ',')]
    check_prefixes: Vec<String>,
    /// The words that hide the rest of their line [default: COM,RUN]
    #[arg(long, value_name = "PREFIX,...", value_delimiter = ',')]
    comment_prefixes: Vec<String>,
    /// Accept a prefix that the check file does not use
    #[arg(long)]
    allow_unused_prefixes: bool,
    /// Forbid a pattern wherever no directive matches it
    #[arg(long, value_name = "PATTERN")]
    implicit_check_not: Vec<String>,
    /// Make each match cover a whole line
    #[arg(long)]
    match_full_lines: bool,
    /// Tell tabs from spaces, and one space from several
    #[arg(long)]
    strict_whitespace: bool,
    /// Match letters of either case
    #[arg(long)]
    ignore_case: bool,
    /// Forget variables at each CHECK-LABEL, except those whose name starts with `$`
    #[arg(long)]
    enable_var_scope: bool,
    /// Let CHECK-DAG matches overlap
    #[arg(long)]
    allow_deprecated_dag_overlap: bool,
    /// Define a string variable, or with `#NAME=EXPRESSION` a numeric one
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    definitions: Vec<String>,
}

impl Options {
    fn prefixes(&self) -> Vec<&str> {
        given_or(&self.check_prefixes, &[DEFAULT_PREFIX])
    }

    fn comment_prefixes(&self) -> Vec<&str> {
        given_or(&self.comment_prefixes, &DEFAULT_COMMENT_PREFIXES)
    }

    fn validate_prefixes(&self) -> Result<(), Diagnostic> {
        let all = [self.prefixes(), self.comment_prefixes()].concat();
        for (index, prefix) in all.iter().enumerate() {
            if prefix.is_empty() || !prefix.chars().all(directive::is_word_character) {
                return Err(Diagnostic::error(format!("the prefix `{prefix}` must be letters, digits, `-` and `_`")));
            }
            if all[..index].contains(prefix) {
                return Err(Diagnostic::error(format!("`{prefix}` is twice among the check and comment prefixes")));
            }
        }
        Ok(())
    }

    /// Turns each run of spaces and tabs into one space, unless white space is strict.
    fn squeeze<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.strict_whitespace {
            return text.into();
        }
        let mut squeezed = String::with_capacity(text.len());
        for character in text.chars() {
            if !BLANKS.contains(&character) {
                squeezed.push(character);
            } else if !squeezed.ends_with(' ') {
                squeezed.push(' ');
            }
        }
        squeezed.into()
    }

    /// Warnings of directives that FileCheck would pass over in silence.
    pub(crate) fn lint(&self, file: &Source) -> Vec<Diagnostic> {
        lint::misspelt_directives(file, &self.prefixes(), &self.comment_prefixes())
    }
}

const BLANKS: [char; 2] = [' ', '\t'];

fn given_or<'a>(given: &'a [String], default: &[&'a str]) -> Vec<&'a str> {
    if given.is_empty() { default.to_vec() } else { given.iter().map(String::as_str).collect() }
}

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
