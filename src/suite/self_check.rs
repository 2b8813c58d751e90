//! Recognizes the FileCheck commands whose check file is the test itself.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::shell::{Command, Target, Word};
use crate::filecheck::DEFAULT_PREFIX;
use crate::filecheck::directive::{after_colon, prefix_of, words};

pub(super) struct SelfCheck {
    pub(super) prefixes: Vec<String>,
    pub(super) comment_prefixes: Vec<String>,
    /// The file that it reads, if not the pipe.
    pub(super) input_file: Option<String>,
    arguments: Vec<String>,
}

impl SelfCheck {
    /// `expand` replaces `%s` and its kin.
    pub(super) fn recognize(command: &Command, test: &Path, expand: impl Fn(&str) -> String) -> Option<Self> {
        let arguments: Vec<_> = filecheck_arguments(command)?.iter().map(|word| expand(&word.text)).collect();
        let list = |names| flag_values(&arguments, names).flat_map(|list| list.split(',')).map(Into::into).collect();
        let mut prefixes: Vec<_> = list(&["check-prefix", "check-prefixes"]);
        if prefixes.is_empty() {
            prefixes.push(DEFAULT_PREFIX.into());
        }
        let comment_prefixes = list(&["comment-prefixes"]);
        let redirected = command.redirections.iter().find_map(|(_, target)| match target {
            Target::Read(path) => Some(expand(&path.text)),
            _ => None,
        });
        let input_file = flag_values(&arguments, &["input-file"]).last().map(Into::into).or(redirected);
        let reads_test = arguments.iter().any(|word| test == Path::new(word));
        reads_test.then_some(Self { prefixes, comment_prefixes, input_file, arguments })
    }

    pub(super) fn has_flag(&self, name: &str) -> bool {
        self.arguments.iter().any(|word| word.trim_start_matches('-') == name)
    }
}

/// `None` for any other command.
pub(super) fn filecheck_arguments(command: &Command) -> Option<&[Word]> {
    match &command.words[..] {
        [tool, arguments @ ..] if tool.text.starts_with("FileCheck") => Some(arguments),
        [seldag, tool, arguments @ ..] if seldag.text == "seldag" && tool.text == "filecheck" => Some(arguments),
        _ => None,
    }
}

/// Whether a directive of the test looks for a comment of `-asm-verbose`: `# %bb.0:`, `@ %entry` or `// @main`.
pub(super) fn wants_block_comments(test: &str, checks: &[SelfCheck]) -> bool {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"%bb\.(\d|\{\{|\[\[)|(^|\s)(#|@|//)\s+[%@][^\s]|Loop Header: Depth").unwrap());
    let is_used = |name| checks.iter().flat_map(|check| &check.prefixes).any(|prefix| prefix == prefix_of(name));
    let mut directives = test.lines().flat_map(words).filter(|&(name, _)| is_used(name) && !name.ends_with("-NOT"));
    directives.any(|(_, after)| after_colon(after).is_some_and(|(_, pattern)| COMMENT.is_match(pattern)))
}

/// The values of the flags with one of these `names`, however they are spelled.
pub(super) fn flag_values<'a>(arguments: &'a [String], names: &[&str]) -> impl Iterator<Item = &'a str> {
    arguments.iter().enumerate().filter_map(|(index, word)| {
        let flag = word.strip_prefix("--").or(word.strip_prefix('-'))?;
        let (name, value) = flag.split_once('=').or_else(|| Some((flag, arguments.get(index + 1)?)))?;
        names.contains(&name).then_some(value)
    })
}
