//! The flags that choose the directives and how they match.

use std::borrow::Cow;

use super::{BLANKS, DEFAULT_COMMENT_PREFIXES, DEFAULT_PREFIX, directive, lint};
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;

/// The flags that bear on the verdict.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// The words that start directives [default: CHECK]
    #[arg(long, visible_alias = "check-prefix", value_name = "PREFIX,...", value_delimiter = ',')]
    pub(super) check_prefixes: Vec<String>,
    /// The words that hide the rest of their line [default: COM,RUN]
    #[arg(long, value_name = "PREFIX,...", value_delimiter = ',')]
    comment_prefixes: Vec<String>,
    /// Accept a prefix that the check file does not use
    #[arg(long)]
    pub(super) allow_unused_prefixes: bool,
    /// Forbid a pattern wherever no directive matches it
    #[arg(long, value_name = "PATTERN")]
    pub(super) implicit_check_not: Vec<String>,
    /// Make each match cover a whole line
    #[arg(long)]
    pub(super) match_full_lines: bool,
    /// Tell tabs from spaces, and one space from several
    #[arg(long)]
    pub(super) strict_whitespace: bool,
    /// Match letters of either case
    #[arg(long)]
    pub(super) ignore_case: bool,
    /// Forget variables at each CHECK-LABEL, except those whose name starts with `$`
    #[arg(long)]
    pub(super) enable_var_scope: bool,
    /// Let CHECK-DAG matches overlap
    #[arg(long)]
    pub(super) allow_deprecated_dag_overlap: bool,
    /// Define a string variable, or with `#NAME=EXPRESSION` a numeric one
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    pub(super) definitions: Vec<String>,
}

impl Options {
    pub(super) fn prefixes(&self) -> Vec<&str> {
        given_or(&self.check_prefixes, &[DEFAULT_PREFIX])
    }

    pub(super) fn comment_prefixes(&self) -> Vec<&str> {
        given_or(&self.comment_prefixes, &DEFAULT_COMMENT_PREFIXES)
    }

    pub(super) fn validate_prefixes(&self) -> Result<(), Diagnostic> {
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
    pub(super) fn squeeze<'a>(&self, text: &'a str) -> Cow<'a, str> {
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

fn given_or<'a>(given: &'a [String], default: &[&'a str]) -> Vec<&'a str> {
    if given.is_empty() { default.to_vec() } else { given.iter().map(String::as_str).collect() }
}
