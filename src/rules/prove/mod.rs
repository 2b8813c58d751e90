//! Proves rules with z3, one instance at a time.
//!
//! A combine is right if its result refines its pattern: wherever the premises hold and the pattern has no
//! undefined behaviour, the result has none, and it equals the pattern unless that is poison. A selection pattern is
//! right if its instructions, by their meanings, do the same.

mod decide;
mod encoder;
mod example;
mod instance;
mod machine;
mod numbers;
mod operations;
mod query;
mod script;
mod selection;
mod solver;
#[cfg(all(test, feature = "oracles"))]
mod tests;
pub(crate) mod trial;

use std::collections::BTreeSet;
use std::io;
use std::sync::Mutex;
use std::time::Duration;

use indexmap::IndexMap;

use super::{Form, Rule, RuleSet, Test};
use crate::support::diagnostic::{Diagnostic, Problem};
use decide::{Attempt, Outcome};
use instance::Instance;
use query::Query;
use solver::Solver;

/// The widths at which the solver tries a combine, unless others are asked for. Rules fire on odd types too.
const USUAL_WIDTHS: [u32; 7] = [1, 7, 8, 16, 24, 32, 64];
/// How many values a combine is tried on at each choice of widths, before the solver.
const TRIES: usize = 100;

/// A form's narrowest useful instances must be proved even on a busy machine, so they get this much more time.
const PATIENCE: u32 = 20;
/// Once an instance of a combine has timed out, wider ones get this much less: enough to find most counterexamples.
const HASTE: u32 = 8;

/// A rule, with the distinct forms that it takes in some sets of rules.
pub(crate) struct Claim<'a> {
    pub(crate) rule: &'a Rule,
    forms: Vec<(&'a RuleSet, &'a Form)>,
}

impl<'a> Claim<'a> {
    /// A selection pattern counts only in the sets whose features and types let it apply.
    pub(crate) fn all(sets: &'a [RuleSet], is_wanted: impl Fn(&Rule) -> bool) -> Vec<Self> {
        let mut claims = IndexMap::<_, (_, IndexMap<_, _>)>::new();
        for (set, rule) in
            sets.iter().flat_map(|set| set.rules.iter().map(move |rule| (set, rule))).filter(|it| is_wanted(it.1))
        {
            let applies = |form| {
                rule.unmet.is_none() && Form::can_apply(form) && !selection::instances(set, rule, form).is_empty()
            };
            for form in set.forms(rule).filter(|&form| rule.is_combine() || applies(form)) {
                let premises: Vec<_> = form.guards.iter().filter(|guard| guard.is_premise).collect();
                let machine = (!rule.is_combine()).then_some(set.dialect.word);
                let (_, forms) = claims.entry((&rule.source.name, &rule.name)).or_insert((rule, IndexMap::new()));
                forms.insert(format!("{:?}", (machine, &form.steps, premises, &form.result)), (set, form));
            }
        }
        claims.into_values().map(|(rule, forms)| Self { rule, forms: forms.into_values().collect() }).collect()
    }

    pub(crate) fn covers(&self, case: &Form) -> bool {
        self.forms.iter().any(|(_, form)| form.place == case.place)
    }
}

#[derive(Default)]
pub(crate) struct Verdict {
    /// The widths that proved instances have, less those that timed out.
    pub(crate) proved: BTreeSet<u32>,
    /// The widest type of each instance that timed out. Those have only been tested.
    pub(crate) timed_out: BTreeSet<u32>,
    pub(crate) is_refuted: bool,
    /// A counterexample, or a form that is proved at no width.
    pub(crate) failure: Option<Diagnostic>,
}

pub(crate) struct Prover {
    /// Those of combines, if the user has chosen them.
    widths: Option<Vec<u32>>,
    time_limit: Duration,
    idle: Mutex<Vec<Solver>>,
}

impl Prover {
    pub(crate) fn new(widths: Option<Vec<u32>>, time_limit: Duration) -> Result<Self, Diagnostic> {
        let solver = Solver::start().map_err(|error| {
            Diagnostic::error(format!("cannot run z3: {error}"))
                .help("proofs need the z3 solver on PATH; on Debian, `apt install z3`")
        })?;
        Ok(Self { widths, time_limit, idle: Mutex::new(vec![solver]) })
    }

    pub(crate) fn prove(&self, claim: &Claim) -> Result<Verdict, Diagnostic> {
        let (rule, mut verdict) = (claim.rule, Verdict::default());
        // A case of a selection pattern may be meant for one word size alone.
        let mut cases = IndexMap::<_, (&Form, Vec<Outcome>)>::new();
        for (number, &(set, form)) in claim.forms.iter().enumerate() {
            let outcomes = self.with_solver(|solver| match rule.is_combine() {
                true => self.decide_combine(solver, set, rule, form),
                false => self.decide_pattern(solver, set, rule, form),
            });
            let outcomes =
                outcomes.map_err(|error| Diagnostic::error(format!("z3 failed on `{}`: {error}", rule.name)))?;
            let (_, so_far) = cases
                .entry(if rule.is_combine() { number } else { form.place.start as usize })
                .or_insert((form, Vec::new()));
            for (instance, outcome) in outcomes {
                let blame = |message| {
                    let problem = Problem::error(form.place, format!("`{}` {message}", rule.name));
                    form.derived.iter().fold(problem, |problem, text| problem.note(format!("its meaning gives {text}")))
                };
                match &outcome {
                    Outcome::Proved => verdict.proved.extend(instance.widths()),
                    Outcome::Vacuous => {}
                    Outcome::TimedOut => verdict.timed_out.extend([instance.widest()]),
                    Outcome::Unstated(why) => {
                        verdict.failure = Some(rule.source.locate(blame("cannot be proved").note(why)))
                    }
                    Outcome::Refuted([inputs, outputs]) => {
                        let failure = Some(rule.source.locate(blame("is wrong").note(inputs).note(outputs)));
                        return Ok(Verdict { is_refuted: true, failure, ..Verdict::default() });
                    }
                }
                so_far.push(outcome);
            }
        }
        let is_settled = |it: &Outcome| {
            matches!(it, Outcome::Proved | Outcome::Unstated(_)) || *it == Outcome::TimedOut && !rule.is_combine()
        };
        if let Some((form, outcomes)) = cases.values().find(|(_, outcomes)| !outcomes.iter().any(is_settled)) {
            let problem = Problem::error(form.place, format!("`{}` is proved at no width", rule.name));
            verdict.failure = Some(rule.source.locate(match &outcomes[..] {
                [] => problem.note("no choice of the widths fits it, or it rounds a float, which proofs do not cover"),
                _ if outcomes.contains(&Outcome::TimedOut) => problem.help("give z3 longer with -timeout"),
                _ if rule.is_combine() => problem.note("its `if` never holds").help("choose other widths with -widths"),
                _ => problem.note("its `if` never holds, or its immediates never fit"),
            }));
        }
        verdict.proved.retain(|width| !verdict.timed_out.contains(width));
        Ok(verdict)
    }

    /// Stops at the first counterexample.
    fn decide_combine<'a>(
        &self,
        solver: &mut Solver,
        set: &RuleSet,
        rule: &Rule,
        form: &'a Form,
    ) -> io::Result<Vec<(Instance<'a>, Outcome)>> {
        if let Some((instance, values)) = self.search(form) {
            let query = Query::of_combine(&instance, set);
            let is_input = |slot: usize| matches!(form.steps[slot].test, Test::Any | Test::Constant);
            let pins = values
                .iter()
                .enumerate()
                .filter(|&(slot, _)| is_input(slot))
                .filter_map(|(slot, value)| Some((&query.nodes[slot].term, (*value)??)));
            let mut attempt = Attempt { solver, rule, instance: &instance, query: &query };
            // The solver fills in what the trial chose besides, and words the counterexample.
            let outcome = match attempt.given(&Vec::from_iter(pins), self.time_limit.saturating_mul(PATIENCE))? {
                refuted @ Outcome::Refuted(_) => refuted,
                _ => Outcome::Refuted([
                    format!("counterexample: the nodes are {values:?}"),
                    format!("their types are {:?}", instance.types),
                ]),
            };
            return Ok(vec![(instance, outcome)]);
        }
        let mut outcomes: Vec<(Instance, Outcome)> = Vec::new();
        let mut instances = usual_instances(form, self.widths.as_deref().unwrap_or(&USUAL_WIDTHS));
        // A select, a load or a store moves a float as it does an integer, unless the rule tells them apart.
        if instances.is_empty() || rule.text().contains("is_float") {
            instances.extend(Instance::of_float_combine(form));
        }
        for instance in &instances {
            let is_first_chance = outcomes.iter().all(|(_, outcome)| *outcome == Outcome::Vacuous);
            let limit = match outcomes.last() {
                Some((_, Outcome::Refuted(_))) => break,
                _ if is_first_chance || instance.widest() <= instances[0].widest() => {
                    self.time_limit.saturating_mul(PATIENCE)
                }
                _ if outcomes.iter().any(|(_, outcome)| *outcome == Outcome::TimedOut) => self.time_limit / HASTE,
                _ => self.time_limit,
            };
            let query = &Query::of_combine(instance, set);
            outcomes.push((instance.clone(), Attempt { solver, rule, instance, query }.whole(limit)?));
        }
        Ok(outcomes)
    }

    /// Tries a combine on edge and random values, at every width unless the user has chosen some.
    fn search<'a>(&self, form: &'a Form) -> Option<(Instance<'a>, trial::Inputs)> {
        let mut random = fastrand::Rng::with_seed(1);
        let choices: Vec<_> = match &self.widths {
            Some(widths) => vec![widths.clone()],
            // A counterexample is easiest to read in a byte.
            None => (8..=64)
                .chain(2..8)
                .map(|width| {
                    BTreeSet::from([1, width, random.u32(width / 2..=64).max(if width == 8 { 16 } else { 0 })])
                        .into_iter()
                        .collect()
                })
                .collect(),
        };
        let mut instances =
            choices.iter().flat_map(|widths| usual_instances(form, widths)).filter(|it| it.widest() > 1);
        instances.find_map(|instance| trial::search(&instance, TRIES).map(|values| (instance, values)))
    }

    fn decide_pattern<'a>(
        &self,
        solver: &mut Solver,
        set: &RuleSet,
        rule: &Rule,
        form: &'a Form,
    ) -> io::Result<Vec<(Instance<'a>, Outcome)>> {
        let mut outcomes = Vec::new();
        for instance in selection::instances(set, rule, form) {
            let outcome = match selection::query(&instance, set, rule) {
                Err(why) => Outcome::Unstated(why),
                Ok(query) => Attempt { solver, rule, instance: &instance, query: &query }
                    .by_any_means(self.time_limit, self.time_limit.saturating_mul(PATIENCE))?,
            };
            let is_last = matches!(outcome, Outcome::Refuted(_) | Outcome::Unstated(_));
            outcomes.push((instance, outcome));
            if is_last {
                break;
            }
        }
        Ok(outcomes)
    }

    fn with_solver<T>(&self, work: impl FnOnce(&mut Solver) -> io::Result<T>) -> io::Result<T> {
        let idle = || self.idle.lock().expect("no thread panics while it holds the list");
        let spare = idle().pop();
        let mut solver = spare.map_or_else(Solver::start, Ok)?;
        let answer = work(&mut solver)?;
        idle().push(solver);
        Ok(answer)
    }
}

/// The instances of a combine at `widths`, in the order to try them.
fn usual_instances<'a>(form: &'a Form, widths: &[u32]) -> Vec<Instance<'a>> {
    let mut instances = Instance::of_combine(form, widths);
    if instances.iter().any(Instance::has_usual_truths) {
        instances.retain(Instance::has_usual_truths);
    }
    // A counterexample of one bit says little.
    instances.sort_by_key(|instance| (instance.widest() == 1, instance.widest()));
    instances
}
