//! Proves combines with z3, one instance at a time.
//!
//! A combine is right if its result refines its pattern: wherever the premises hold and the pattern has no
//! undefined behaviour, the result has none, and it equals the pattern unless that is poison.

#[cfg(test)]
pub(crate) mod exhaustive;
mod instance;
mod numbers;
mod operations;
mod query;
mod script;
mod solver;
#[cfg(all(test, feature = "oracles"))]
mod tests;

use std::collections::BTreeSet;
use std::io;
use std::sync::Mutex;
use std::time::Duration;

use indexmap::IndexMap;

use super::{Form, Phases, Rule, RuleSet, Test};
use crate::dag::{Cond, Op};
use crate::support::bits::sign_extend;
use crate::support::diagnostic::{Diagnostic, Problem};
use instance::Instance;
use operations::Value;
use query::Query;
use solver::Solver;

/// A form's narrowest useful instances must be proved even on a busy machine, so they get this much more time.
const PATIENCE: u32 = 20;
/// Once an instance has timed out, wider ones get this much less: enough to find most counterexamples.
const HASTE: u32 = 8;

/// A combine, with the forms that it takes on all the targets.
pub(crate) struct Claim<'a> {
    pub(crate) rule: &'a Rule,
    forms: Vec<&'a Form>,
}

impl<'a> Claim<'a> {
    pub(crate) fn all(sets: &'a [RuleSet]) -> Vec<Self> {
        let mut claims = IndexMap::<_, (_, IndexMap<_, _>)>::new();
        for rule in sets.iter().flat_map(|set| set.rules.iter()).filter(|rule| rule.phases != Phases::SELECTION) {
            let (_, forms) = claims.entry((&rule.source.name, &rule.name)).or_insert((rule, IndexMap::new()));
            for form in &rule.forms {
                let premises: Vec<_> = form.guards.iter().filter(|guard| guard.is_premise).collect();
                forms.insert(format!("{:?}", (&form.steps, premises, &form.result)), form);
            }
        }
        claims.into_values().map(|(rule, forms)| Self { rule, forms: forms.into_values().collect() }).collect()
    }
}

#[derive(Default)]
pub(crate) struct Verdict {
    /// The widths that proved instances have, less those that timed out.
    pub(crate) proved: BTreeSet<u32>,
    /// The widest type of each instance that timed out.
    pub(crate) timed_out: BTreeSet<u32>,
    pub(crate) is_refuted: bool,
    /// A counterexample, or a form that is proved at no width.
    pub(crate) failure: Option<Diagnostic>,
}

#[derive(PartialEq)]
enum Outcome {
    Proved,
    /// The premises never hold at these widths.
    Vacuous,
    TimedOut,
    /// The lines of a counterexample.
    Refuted([String; 2]),
}

pub(crate) struct Prover {
    widths: Vec<u32>,
    time_limit: Duration,
    idle: Mutex<Vec<Solver>>,
}

impl Prover {
    pub(crate) fn new(widths: Vec<u32>, time_limit: Duration) -> Result<Self, Diagnostic> {
        let solver = Solver::start().map_err(|error| {
            Diagnostic::error(format!("cannot run z3: {error}"))
                .help("proofs need the z3 solver on PATH; on Debian, `apt install z3`")
        })?;
        Ok(Self { widths, time_limit, idle: Mutex::new(vec![solver]) })
    }

    pub(crate) fn prove(&self, claim: &Claim) -> Result<Verdict, Diagnostic> {
        let (rule, mut verdict) = (claim.rule, Verdict::default());
        for form in &claim.forms {
            let mut instances = Instance::all(form, &self.widths);
            if instances.iter().any(Instance::has_usual_truths) {
                instances.retain(Instance::has_usual_truths);
            }
            // A counterexample of one bit says little.
            instances.sort_by_key(|instance| (instance.widest() == 1, instance.widest()));
            let outcomes = self.with_solver(|solver| self.decide_all(solver, rule, &instances));
            let outcomes =
                outcomes.map_err(|error| Diagnostic::error(format!("z3 failed on `{}`: {error}", rule.name)))?;

            let blame = |message| Problem::error(form.steps[0].span, format!("`{}` {message}", rule.name));
            for (instance, outcome) in instances.iter().zip(&outcomes) {
                match outcome {
                    Outcome::Proved => verdict.proved.extend(&instance.widths),
                    Outcome::Vacuous => {}
                    Outcome::TimedOut => verdict.timed_out.extend([instance.widest()]),
                    Outcome::Refuted([inputs, outputs]) => {
                        let failure = Some(rule.source.locate(blame("is wrong").note(inputs).note(outputs)));
                        return Ok(Verdict { is_refuted: true, failure, ..Verdict::default() });
                    }
                }
            }
            if !outcomes.contains(&Outcome::Proved) {
                let problem = blame("is proved at no width");
                verdict.failure = Some(rule.source.locate(match &outcomes[..] {
                    [] => problem.note("proofs cover integer operations, and no choice of the widths fits this one"),
                    _ if outcomes.contains(&Outcome::TimedOut) => problem.help("give z3 longer with -timeout"),
                    _ => problem.note("its `if` never holds").help("choose other widths with -widths"),
                }));
            }
        }
        verdict.proved.retain(|width| !verdict.timed_out.contains(width));
        Ok(verdict)
    }

    /// Stops at the first counterexample.
    fn decide_all(&self, solver: &mut Solver, rule: &Rule, instances: &[Instance]) -> io::Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        for instance in instances {
            let is_first_chance = outcomes.iter().all(|outcome| *outcome == Outcome::Vacuous);
            let limit = match outcomes.last() {
                Some(Outcome::Refuted(_)) => break,
                _ if is_first_chance || instance.widest() <= instances[0].widest() => {
                    self.time_limit.saturating_mul(PATIENCE)
                }
                _ if outcomes.contains(&Outcome::TimedOut) => self.time_limit / HASTE,
                _ => self.time_limit,
            };
            outcomes.push(decide(solver, rule, instance, limit)?);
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

fn decide(solver: &mut Solver, rule: &Rule, instance: &Instance, limit: Duration) -> io::Result<Outcome> {
    let query = Query::new(instance);
    solver.load(&query.script)?;
    match solver.can_hold(&query.is_wrong.to_string(), limit)? {
        Some(true) => return counterexample(solver, rule, instance, &query).map(Outcome::Refuted),
        Some(false) if instance.form.guards.iter().all(|guard| !guard.is_premise) => return Ok(Outcome::Proved),
        Some(false) => solver.load(&query.script)?,
        None => return Ok(Outcome::TimedOut),
    }
    Ok(match solver.can_hold("true", limit)? {
        Some(true) => Outcome::Proved,
        Some(false) => Outcome::Vacuous,
        None => Outcome::TimedOut,
    })
}

fn counterexample(solver: &mut Solver, rule: &Rule, instance: &Instance, query: &Query) -> io::Result<[String; 2]> {
    let mut inputs = Vec::new();
    for ((step, node), attribute) in instance.form.steps.iter().zip(&query.nodes).zip(&query.attributes) {
        let text = rule.excerpt(step.span);
        let input = match step.test {
            Test::Any | Test::Constant => {
                format!("{} = {}", text.split(':').next().unwrap_or(text), show(solver, node)?)
            }
            Test::Op(op @ (Op::SetCc | Op::SignExtendInReg)) if step.attribute.is_none() => {
                let name = text.rsplit(',').next().unwrap_or(text).trim_end_matches(')').trim();
                let code = solver.value(attribute)?;
                let cond = Cond::from_code(code as i64).filter(|_| op == Op::SetCc);
                format!("{name} = {}", cond.map_or(code.to_string(), |cond| cond.name().into()))
            }
            _ => continue,
        };
        if !inputs.contains(&input) {
            inputs.push(input);
        }
    }
    let result = match solver.value(&query.is_result_undefined)? {
        0 => format!("is {}", show(solver, &query.result)?),
        _ => "has undefined behaviour".into(),
    };
    let outputs = format!("the pattern is {}, but the result {result}", show(solver, &query.nodes[0])?);
    Ok([format!("counterexample: {}", inputs.join(", ")), outputs])
}

fn show(solver: &mut Solver, value: &Value) -> io::Result<String> {
    let (width, bits) = (value.term.bits, solver.value(&value.term)? as u64);
    Ok(match solver.value(&value.is_poison)? {
        0 if bits < 10 => format!("i{width} {bits}"),
        0 => format!("i{width} {} ({bits:#x})", sign_extend(bits, width)),
        _ => format!("i{width} poison"),
    })
}
