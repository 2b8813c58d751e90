//! A running z3, and what it says of one query.

use std::io;
use std::time::Duration;

use easy_smt::{Context, ContextBuilder};

use super::script::Term;

/// Multiplies out, which settles ring identities at any width, and then goes straight to propositional logic.
const STRATEGY: &str = "(then simplify propagate-values solve-eqs (with simplify :som true) bit-blast sat)";

pub(super) struct Solver(Context);

impl Solver {
    pub(super) fn start() -> io::Result<Self> {
        let mut solver = Self(ContextBuilder::new().with_z3_defaults().build()?);
        solver.send("(set-option :print-success false) (push)")?;
        Ok(solver)
    }

    /// Forgets the last script, and reads this one.
    pub(super) fn load(&mut self, script: &str) -> io::Result<()> {
        self.send(&format!("(pop) (push)\n{script}"))
    }

    /// Whether `truth` can hold as well, or `None` if time runs out. It is assumed from then on.
    pub(super) fn can_hold(&mut self, truth: &str, limit: Duration) -> io::Result<Option<bool>> {
        let milliseconds = limit.as_millis().clamp(1, u32::MAX.into());
        self.send(&format!("(assert {truth}) (check-sat-using (try-for {STRATEGY} {milliseconds}))"))?;
        let answer = self.0.raw_recv()?;
        match self.0.display(answer).to_string().as_str() {
            "sat" => Ok(Some(true)),
            "unsat" => Ok(Some(false)),
            "unknown" => Ok(None),
            other => Err(io::Error::other(format!("it answered {other}"))),
        }
    }

    /// A term's value in the example just found. A truth is 0 or 1.
    pub(super) fn value(&mut self, term: &Term) -> io::Result<u128> {
        let bits = if term.bits == 0 { format!("(ite {term} #b1 #b0)") } else { term.to_string() };
        let values = self.0.get_value(vec![self.0.atom(bits)])?;
        values
            .first()
            .and_then(|&(_, value)| self.0.get_u128(value))
            .ok_or_else(|| io::Error::other("it gave no value"))
    }

    fn send(&mut self, commands: &str) -> io::Result<()> {
        self.0.raw_send(self.0.atom(commands))
    }
}
