//! What surrounds the stages of one function: timing, dumps and verification.

use super::callees::{self, Spared};
use super::job::Job;
use super::timing::Timer;
use crate::combine::Combiner;
use crate::hooks::Context;
use crate::legalize::TypeLegalizer;
use crate::mir::{Fault, Function};
use crate::passes::Runner;
use crate::regalloc;
use crate::select::Selector;
use crate::support::activity::InFunction;
use crate::support::diagnostic::Result;
use crate::trace::Trace;

/// The memory that a thread keeps from one function to the next.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) combiner: Combiner,
    pub(super) types: TypeLegalizer,
    pub(super) selector: Selector,
}

pub(super) struct Worker<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) context: Context<'a>,
    pub(super) spared: Option<&'a Spared>,
    /// Neither the options nor the attributes of the function keep it from the outliner.
    pub(super) may_outline: bool,
    pub(super) is_allocated: bool,
    pub(super) trace: Trace<'a>,
    pub(super) timer: Timer,
    pub(super) _activity: InFunction,
}

impl Worker<'_> {
    #[inline]
    pub(super) fn time<T>(&mut self, stage: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.timer.switch_to(stage);
        let result = work(self);
        self.timer.switch_to(outer);
        result
    }

    /// Runs some named passes, checking the function after each.
    pub(super) fn run_passes(
        &mut self,
        function: &mut Function,
        passes: impl FnOnce(&mut Function, &mut Runner),
    ) -> Result<()> {
        let mut outcome = Ok(());
        passes(function, &mut |name, function, pass| {
            if outcome.is_ok() {
                self.time(name, |_| pass(function));
                outcome = self.check(name, function);
            }
        });
        outcome
    }

    pub(super) fn allocate<T>(
        &mut self,
        function: &mut Function,
        allocate: impl FnOnce(&mut Function) -> Result<T>,
    ) -> Result<()> {
        self.spared.into_iter().for_each(|spared| callees::mark_calls(function, spared));
        let before = self.job.options.verify_machineinstrs.then(|| function.clone());
        self.time("regalloc", |worker| {
            assert!(!worker.job.options.trigger_fault, "-trigger-fault asks for this");
            allocate(function)
        })?;
        self.is_allocated = true;
        function.may_be_outlined = self.may_outline && !function.keeps_calls_apart && function.notes.allows("outline");
        self.check("regalloc", function)?;
        let verdict = before.map_or(Ok(()), |before| regalloc::check(&before, function, self.context.target));
        self.blame("regalloc", function, verdict)
    }

    /// Prints and verifies a function after `pass`, if that is wanted.
    pub(super) fn check(&mut self, pass: &'static str, function: &mut Function) -> Result<()> {
        let (target, options) = (self.context.target, self.job.options);
        self.trace.passed(pass, function);
        if !options.verify_machineinstrs {
            return Ok(());
        }
        let verdict = regalloc::verify(function, target, (target.instructions(), target.features()), self.is_allocated);
        self.blame(pass, function, verdict)
    }

    fn blame(&self, pass: &str, function: &Function, verdict: std::result::Result<(), Fault>) -> Result<()> {
        verdict.map_err(|fault| fault.into_problem(self.context.code_printer(function), pass))
    }
}
