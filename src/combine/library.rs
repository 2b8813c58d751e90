//! Gathers the rules for a target: the user's, then the target's own, then those of every target.

use std::path::PathBuf;
use std::sync::Arc;

use super::built_in_names;
use crate::hooks::{self, Target};
use crate::rules::{Dialect, RuleSet};
use crate::support::diagnostic::{Diagnostic, Problem};
use crate::support::files;
use crate::support::source::Source;

macro_rules! rule_files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("rules/", $name)))),*] };
}

/// The combines of every target, by file name, in the order they are tried.
const RULE_FILES: &[(&str, &str)] = rule_files![
    "arithmetic.rules",
    "bitwise.rules",
    "shifts.rules",
    "extensions.rules",
    "compares.rules",
    "rotates.rules"
];

pub(crate) fn read_rules(paths: &[PathBuf]) -> Result<Vec<Arc<Source>>, Diagnostic> {
    paths.iter().map(|path| Ok(Arc::new(Source::decode(path.display().to_string(), files::read(path)?)?))).collect()
}

/// Unless they are `for_reports`, the built-in rules that need other features are left empty, to start up sooner.
pub(crate) fn load_rules(
    target: &dyn Target,
    user_files: &[Arc<Source>],
    for_reports: bool,
) -> Result<RuleSet, Diagnostic> {
    let built_in = target.rule_files().iter().chain(RULE_FILES).map(|&(name, text)| Arc::new(Source::new(name, text)));
    let files: Vec<_> = user_files.iter().cloned().chain(built_in).collect();
    let rules = RuleSet::load(
        &files,
        &Dialect { keeps_unmet: for_reports || !user_files.is_empty(), ..hooks::dialect(target) },
    )?;
    let mut users = rules.rules.iter().take_while(|rule| user_files.iter().any(|file| Arc::ptr_eq(file, &rule.source)));
    if let Some(rule) = users.find(|rule| built_in_names().any(|name| name == rule.name)) {
        let problem = Problem::error(rule.span, format!("`{}` is defined twice", rule.name));
        return Err(rule.source.locate(problem.note("the other definition is built in")));
    }
    Ok(rules)
}
