//! Gathers the rules for a target: the user's, then the target's own, then those of every target.

use std::path::PathBuf;
use std::sync::Arc;

use super::built_in_names;
use crate::hooks::{self, Target};
use crate::rules::{RuleFile, RuleSet, is_reserved, rule_files};
use crate::support::diagnostic::{Diagnostic, Problem};
use crate::support::files;
use crate::support::source::Source;

/// The combines of every target, in the order they are tried.
fn shared_files() -> &'static [RuleFile] {
    rule_files![
        "combine/rules/arithmetic",
        "combine/rules/bitwise",
        "combine/rules/shifts",
        "combine/rules/extensions",
        "combine/rules/compares",
        "combine/rules/counts",
        "combine/rules/rotates",
    ]
}

pub(crate) fn read_rules(paths: &[PathBuf]) -> Result<Vec<Arc<Source>>, Diagnostic> {
    paths.iter().map(|path| Ok(Arc::new(Source::decode(path.display().to_string(), files::read(path)?)?))).collect()
}

pub(crate) fn load_rules(target: &dyn Target, user_files: &[Arc<Source>]) -> Result<RuleSet, Diagnostic> {
    let rules = RuleSet::load(user_files, target.rule_files().iter().chain(shared_files()), hooks::dialect(target))?;
    let mut users = rules.rules.iter().take_while(|rule| !rule.is_built_in);
    if let Some(rule) = users.find(|rule| is_reserved(&rule.name) && built_in_names().any(|name| name == rule.name)) {
        let problem = Problem::error(rule.heading.span, format!("`{}` is defined twice", rule.name));
        return Err(rule.source.locate(problem.note("the other definition is built in")));
    }
    Ok(rules)
}
