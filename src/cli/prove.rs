//! `seldag prove`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{Errors, Tool, files, report};
use crate::rules::RuleSet;
use crate::rules::prove::{Claim, Prover, Verdict};
use crate::support::diagnostic::{Diagnostic, suggestion};
use crate::support::source::Source;
use crate::{combine, hooks, targets};

/// Prove combine rules with z3, or find counterexamples
///
/// It fails if a rule is wrong or is proved at no width.
#[derive(clap::Parser)]
pub(super) struct Prove {
    /// Files of rules [default: the built-in combines of every target]
    files: Vec<PathBuf>,
    /// Prove only these rules
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// The widths to give each type that a rule leaves open
    #[arg(long, value_name = "BITS,...", value_delimiter = ',', default_value = "1,8,16,32,64",
        value_parser = clap::value_parser!(u32).range(1..=64))]
    widths: Vec<u32>,
    /// The time limit of each proof; the narrowest of a rule get twenty times as long
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

impl Tool for Prove {
    fn run(self) -> Result<ExitCode, Errors> {
        let sources: Result<Vec<_>, _> = self.files.iter().map(|path| files::read_source(path).map(Arc::new)).collect();
        let sets = rule_sets(&sources?)?;
        let mut claims = Claim::all(&sets);
        let names = || claims.iter().map(|claim| claim.rule.name.as_str());
        if let Some(name) = self.only.iter().find(|name| !names().any(|known| known == *name)) {
            return Err(Diagnostic::error(format!("unknown combine `{name}`{}", suggestion(name, names()))).into());
        }
        claims.retain(|claim| self.only.is_empty() || self.only.contains(&claim.rule.name));
        if claims.is_empty() {
            return Err(Diagnostic::error("found no combines").help("selection patterns are not proved").into());
        }

        let prover = Prover::new(self.widths, self.timeout)?;
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} rules").expect("a valid template");
        let progress = ProgressBar::new(claims.len() as u64).with_style(style);
        let verdicts: Result<Vec<_>, _> =
            claims.par_iter().with_max_len(1).map(|it| prover.prove(it)).inspect(|_| progress.inc(1)).collect();
        progress.finish_and_clear();

        let mut failures = 0;
        for (claim, verdict) in claims.iter().zip(verdicts?) {
            files::print(format!("{}: {}\n", claim.rule.name, describe(&verdict)))?;
            failures += verdict.failure.iter().inspect(|failure| report(failure)).count();
        }
        files::print(format!("{} proved, {failures} failed\n", claims.len() - failures))?;
        Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// The rules of `sources`, or else the built-in ones, as each target reads them.
fn rule_sets(sources: &[Arc<Source>]) -> Result<Vec<RuleSet>, Diagnostic> {
    let targets = targets::every_target();
    if sources.is_empty() {
        return targets.iter().map(|target| combine::load_rules(&**target, &[], true)).collect();
    }
    // A file may name features and instructions that only one target has.
    let sets = targets.iter().map(|target| RuleSet::load(sources, &hooks::dialect(&**target)));
    let (read, refused): (Vec<_>, Vec<_>) = sets.partition(Result::is_ok);
    let reach = |error: &Diagnostic| error.location.as_ref().map(|place| (place.line, place.column));
    match refused.into_iter().filter_map(Result::err).rev().max_by_key(reach) {
        Some(farthest) if read.is_empty() => Err(farthest),
        _ => read.into_iter().collect(),
    }
}

fn describe(verdict: &Verdict) -> String {
    let list = |widths: &BTreeSet<u32>| widths.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let main = match verdict.failure {
        Some(_) if verdict.is_refuted => "wrong".into(),
        Some(_) => "not proved".into(),
        None if verdict.proved.is_empty() => "proved in part".into(),
        None => format!("proved at {}", list(&verdict.proved)),
    };
    if verdict.timed_out.is_empty() { main } else { format!("{main}; timed out at {}", list(&verdict.timed_out)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::prove::exhaustive;

    #[test]
    fn every_combine_holds_at_small_widths() {
        let sets = rule_sets(&[]).unwrap();
        let counts: Result<Vec<_>, _> = Claim::all(&sets).par_iter().map(exhaustive::check).collect();
        assert!(counts.unwrap().iter().sum::<usize>() > 1_000_000);
    }

    #[test]
    fn wrong_combines_fail_at_small_widths() {
        let wrong = Source::new("wrong.rules", include_str!("../../tests/rules/wrong.rules"));
        let sets = rule_sets(&[Arc::new(wrong)]).unwrap();
        let claims = Claim::all(&sets);
        assert!(claims.len() > 10);
        for claim in claims {
            assert!(exhaustive::check(&claim).is_err(), "`{}` passed", claim.rule.name);
        }
    }
}
