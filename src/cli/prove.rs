//! `seldag prove`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::rules::variants;
use super::{Errors, Tool, files, report};
use crate::rules::prove::{Claim, Prover, Verdict};
use crate::rules::{self, Rule, RuleSet};
use crate::support::diagnostic::{Diagnostic, Problem, suggestion};
use crate::support::source::Source;
use crate::{combine, hooks, targets};

/// Prove rules with z3, or find counterexamples
///
/// Without -march it proves combines. With -march it proves that target's selection patterns, against the meanings of
/// their instructions, and any combines in the files. It fails if a rule is wrong or is proved at no width.
#[derive(clap::Parser)]
pub(super) struct Prove {
    /// Files of rules [default: the built-in ones]
    files: Vec<PathBuf>,
    /// The architecture or the triple
    #[arg(long, visible_alias = "mtriple", value_name = "NAME")]
    march: Option<String>,
    /// Features to turn on or off [default: with and without the optional ones]
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true, requires = "march")]
    mattr: Vec<String>,
    /// A file that declares instructions or fragments which the FILEs use
    #[arg(long, value_name = "FILE", requires = "march")]
    rules: Vec<PathBuf>,
    /// Prove only these rules
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// The widths to give each type that a combine leaves open [default: samples at all, and z3 at 1,7,8,16,24,32,64]
    #[arg(long, value_name = "BITS,...", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=64))]
    widths: Option<Vec<u32>>,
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
        let read = |path: &PathBuf| files::read_source(path).map(Arc::new);
        let sources: Vec<_> = self.files.iter().chain(&self.rules).map(read).collect::<Result<_, _>>()?;
        let sets = match &self.march {
            Some(march) => variants(Some(march), &self.mattr, &sources)?.into_iter().map(|it| it.rules).collect(),
            None => rule_sets(&sources)?,
        };
        let is_given = |rule: &Rule| sources[..self.files.len()].iter().any(|it| Arc::ptr_eq(it, &rule.source));
        let is_wanted = |rule: &Rule| match (&self.march, self.files.is_empty()) {
            (None, true) => rule.is_combine(),
            (Some(_), true) => !rule.is_combine(),
            (None, false) => is_given(rule) && rule.is_combine(),
            (Some(_), false) => is_given(rule),
        };
        let mut claims = Claim::all(&sets, is_wanted);
        if let Some(set) = sets.first().filter(|_| self.only.is_empty()) {
            for rule in set.rules.iter().filter(|rule| is_given(rule)) {
                self.warn_of_omissions(rule, set, claims.iter().find(|claim| claim.rule.name == rule.name));
            }
        }
        let names = || claims.iter().map(|claim| claim.rule.name.as_str());
        if let Some(name) = self.only.iter().find(|name| !names().any(|known| known == *name)) {
            return Err(Diagnostic::error(format!("unknown rule `{name}`{}", suggestion(name, names()))).into());
        }
        claims.retain(|claim| self.only.is_empty() || self.only.contains(&claim.rule.name));
        if claims.is_empty() {
            return Err(Diagnostic::error("found nothing to prove")
                .help("selection patterns are proved for one target, which -march names")
                .into());
        }

        let prover = Prover::new(self.widths, self.timeout)?;
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} rules").expect("a valid template");
        let progress = ProgressBar::new(claims.len() as u64).with_style(style);
        let verdicts: Result<Vec<_>, _> =
            claims.par_iter().with_max_len(1).map(|it| prover.prove(it)).inspect(|_| progress.inc(1)).collect();
        progress.finish_and_clear();

        let (mut failures, mut timeouts) = (0, 0);
        for (claim, verdict) in claims.iter().zip(verdicts?) {
            files::print(format!("{}: {}\n", claim.rule.name, describe(&verdict)))?;
            failures += verdict.failure.iter().inspect(|failure| report(failure)).count();
            timeouts += usize::from(verdict.failure.is_none() && !verdict.timed_out.is_empty());
        }
        let apart = if timeouts == 0 { String::new() } else { format!("{timeouts} timed out at some width, ") };
        files::print(format!("{} proved, {apart}{failures} failed\n", claims.len() - failures - timeouts))?;
        Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Prove {
    fn warn_of_omissions(&self, rule: &Rule, set: &RuleSet, claim: Option<&Claim>) {
        let warn = |place, what: &str| {
            let problem = |why| Problem::warning(place, format!("{what} is not proved: {why}"));
            report(&rule.source.locate(match self.march {
                Some(_) => problem("it has no pattern that applies on this target").help("-mattr chooses the features"),
                None => problem("that needs -march"),
            }));
        };
        let Some(claim) = claim else { return warn(rule.heading.name, &format!("`{}`", rule.name)) };
        let mut places: Vec<_> = set.forms(rule).filter(|it| !claim.covers(it)).map(|it| it.place).collect();
        places.dedup();
        places.into_iter().for_each(|place| warn(place, &format!("this case of `{}`", rule.name)));
    }
}

/// The rules of `sources`, or else the built-in ones, as each target reads them.
fn rule_sets(sources: &[Arc<Source>]) -> Result<Vec<RuleSet>, Diagnostic> {
    // A file may name features and instructions that only one target has.
    let sets = targets::every_machine().into_iter().map(|(backend, machine)| {
        let target = backend.for_machine(rules::declare(machine, sources)?).map_err(Diagnostic::error)?;
        match sources {
            [] => combine::load_rules(&*target, &[]),
            // Such a file may be a copy of a built-in one, unless it needs the built-in fragments.
            _ => RuleSet::load(sources, &[], hooks::dialect(&*target))
                .or_else(|error| combine::load_rules(&*target, sources).map_err(|_| error)),
        }
    });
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
        None if verdict.proved.is_empty() && verdict.timed_out.is_empty() => "proved".into(),
        None if verdict.proved.is_empty() => "proved in part".into(),
        None => format!("proved at {}", list(&verdict.proved)),
    };
    if verdict.timed_out.is_empty() {
        main
    } else {
        format!("{main}; timed out at {}, so only tested there", list(&verdict.timed_out))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::prove::trial::exhaust;

    #[test]
    fn every_combine_holds_at_small_widths() {
        let sets = rule_sets(&[]).unwrap();
        let counts: Result<Vec<_>, _> = Claim::all(&sets, Rule::is_combine).par_iter().map(exhaust).collect();
        assert!(counts.unwrap().iter().sum::<usize>() > 1_000_000);
    }

    #[test]
    fn wrong_combines_fail_at_small_widths() {
        let wrong = Source::new("wrong.rules", include_str!("../../tests/rules/wrong.rules"));
        let sets = rule_sets(&[Arc::new(wrong)]).unwrap();
        let claims = Claim::all(&sets, Rule::is_combine);
        assert!(claims.len() > 10);
        for claim in claims {
            assert!(exhaust(&claim).is_err(), "`{}` passed", claim.rule.name);
        }
    }
}
