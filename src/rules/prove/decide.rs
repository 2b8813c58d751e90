//! Puts one query to the solver, whole or in pieces.

use std::io;
use std::time::Duration;

use super::example;
use super::instance::Instance;
use super::query::Query;
use super::script::Term;
use super::solver::Solver;
use crate::dag::Op;
use crate::dag::evaluate::sample;
use crate::rules::{Rule, Step, Test};

/// A query is split by the values of a constant that has at most so many.
const MOST_PIECES: usize = 130;
/// How many values are tried where the solver cannot settle a query for all of them.
const SAMPLES: usize = 50;

#[derive(PartialEq)]
pub(super) enum Outcome {
    Proved,
    /// The premises never hold at these widths.
    Vacuous,
    TimedOut,
    /// The lines of a counterexample.
    Refuted([String; 2]),
    /// Why it cannot be put to the solver.
    Unstated(String),
}

pub(super) struct Attempt<'a> {
    pub(super) solver: &'a mut Solver,
    pub(super) rule: &'a Rule,
    pub(super) instance: &'a Instance<'a>,
    pub(super) query: &'a Query,
}

impl Attempt<'_> {
    pub(super) fn whole(&mut self, limit: Duration) -> io::Result<Outcome> {
        match self.given(&[], limit)? {
            Outcome::Proved if self.instance.form.guards.iter().any(|guard| guard.is_premise) => {}
            outcome => return Ok(outcome),
        }
        self.solver.load(&self.query.script)?;
        Ok(match self.solver.can_hold("true", limit)? {
            Some(true) => Outcome::Proved,
            Some(false) => Outcome::Vacuous,
            None => Outcome::TimedOut,
        })
    }

    /// Looks for a counterexample in which each term has its value.
    pub(super) fn given(&mut self, values: &[(&Term, u64)], limit: Duration) -> io::Result<Outcome> {
        let pins: String =
            values.iter().map(|&(term, value)| format!("(assert {})\n", has_value(term, value))).collect();
        self.solver.load(&(self.query.script.clone() + &pins))?;
        Ok(match self.solver.can_hold(&self.query.is_wrong.to_string(), limit)? {
            Some(true) => Outcome::Refuted(example::describe(self.solver, (self.rule, self.instance), self.query)?),
            Some(false) => Outcome::Proved,
            None => Outcome::TimedOut,
        })
    }

    /// Tries the whole query, then one piece for each value of a constant, and last only samples.
    pub(super) fn by_any_means(&mut self, limit: Duration, patience: Duration) -> io::Result<Outcome> {
        let (form, nodes) = (self.instance.form, &self.query.nodes);
        let inputs = |test| {
            form.steps
                .iter()
                .zip(nodes)
                .filter(move |(step, _)| step.test == test)
                .map(|(step, node)| (step, &node.term))
        };
        let is_amount = |step: &Step| {
            step.position == 1
                && matches!(
                    form.steps[usize::from(step.parent)].test,
                    Test::Op(Op::Shl | Op::Srl | Op::Sra | Op::Rotl | Op::Rotr)
                )
        };
        let mut constants: Vec<_> = inputs(Test::Constant).collect();
        constants.sort_by_key(|&(step, _)| !is_amount(step));

        let mut outcome = self.whole(if constants.is_empty() { patience } else { limit })?;
        for (_, constant) in &constants {
            if outcome == Outcome::TimedOut
                && let Some(values) = self.values_of(constant, patience)?
            {
                let mut pieces = values.into_iter().map(|value| self.given(&[(constant, value)], patience));
                let first_unproved = pieces.find(|piece| !matches!(piece, Ok(Outcome::Proved)));
                return self.or_samples(first_unproved.unwrap_or(Ok(Outcome::Proved))?, limit);
            }
        }
        if outcome == Outcome::TimedOut && !constants.is_empty() {
            outcome = self.whole(patience)?;
        }
        self.or_samples(outcome, limit)
    }

    /// All that the premises allow, if they are few.
    fn values_of(&mut self, term: &Term, limit: Duration) -> io::Result<Option<Vec<u64>>> {
        let (mut values, mut is_new) = (Vec::new(), String::from("true"));
        self.solver.load(&self.query.script)?;
        while values.len() <= MOST_PIECES {
            match self.solver.can_hold(&is_new, limit)? {
                Some(true) => values.push(self.solver.value(term)? as u64),
                answer => return Ok(answer.map(|_| values)),
            }
            is_new = format!("(not {})", has_value(term, values[values.len() - 1]));
        }
        Ok(None)
    }

    /// After a timeout, a counterexample may still turn up among edge and random values.
    fn or_samples(&mut self, outcome: Outcome, limit: Duration) -> io::Result<Outcome> {
        let (mut random, query) = (fastrand::Rng::with_seed(1), self.query);
        for _ in 0..if outcome == Outcome::TimedOut { SAMPLES } else { 0 } {
            let inputs = self.instance.form.steps.iter().zip(&query.nodes).filter(|(step, _)| step.test == Test::Any);
            let values: Vec<_> =
                inputs.map(|(_, node)| (&node.term, sample(&mut random, node.term.bits.min(64)))).collect();
            if let refuted @ Outcome::Refuted(_) = self.given(&values, limit)? {
                return Ok(refuted);
            }
        }
        Ok(outcome)
    }
}

fn has_value(term: &Term, value: u64) -> String {
    format!("(= {term} {})", Term::literal(value, term.bits))
}
