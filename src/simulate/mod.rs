//! Runs any target's objects, by the meanings of its instructions. `docs/simulator.md` describes it.
//!
//! `link` lays the objects out in `memory`. The `processor` decodes each instruction when it first comes to it, and has
//! `translate` turn its meaning into the micro-operations that `core` executes. `library` stands in for the functions
//! that no object defines, and like `entry` it passes values as the target's `convention` says.

mod convention;
mod core;
mod entry;
mod heap;
mod library;
mod link;
mod memory;
#[cfg(all(test, feature = "oracles"))]
pub(crate) mod oracle;
mod processor;
mod statistics;
mod translate;
#[cfg(all(test, feature = "oracles"))]
#[path = "unwinding/tests.rs"]
mod unwinding;

pub(crate) use self::entry::{Invocation, Signature};
pub(crate) use self::link::Input;
use self::processor::Processor;
pub(crate) use self::statistics::Statistics;
use crate::dag::Type;
use crate::hooks::{Simulator, Target};
use crate::ir::interpreter::{Outcome, Stop};
use crate::mc::{Elf, Machine};
use crate::support::diagnostic::Diagnostic;

type Step<T = ()> = Result<T, Stop>;

/// What a program runs on.
#[derive(Clone, Copy)]
pub(crate) struct Platform<'a> {
    pub(crate) simulator: &'static Simulator,
    /// It has the table, and the features with which code is decoded.
    pub(crate) machine: Machine,
    /// It has the calling convention.
    pub(crate) target: &'a dyn Target,
    /// The width of the floats that the program passes to a function such as `sqrtl`, if that is known.
    pub(crate) long_form_bits: &'a dyn Fn(&str) -> Option<u16>,
}

impl Platform<'_> {
    fn word(self) -> Type {
        self.target.legality().word
    }

    /// The bytes from the thread pointer to where the offsets that `__tls_get_addr` takes count from.
    fn module_origin(self) -> Option<u64> {
        self.simulator.module_offset_bias.map(|bias| self.simulator.thread_control_size + bias)
    }

    fn elf(self) -> &'static Elf {
        self.machine.isa.elf().expect("a target with a simulator has objects")
    }
}

/// Some objects that have been linked, and what running them has done so far.
pub(crate) struct Simulation<'a>(Processor<'a>);

impl<'a> Simulation<'a> {
    pub(crate) fn load(platform: Platform<'a>, inputs: &[Input], max_steps: u64) -> Result<Self, Diagnostic> {
        Ok(Self(Processor::new(platform, link::link(platform, inputs)?, max_steps)))
    }

    /// The names that [`Self::run`] can call.
    pub(crate) fn functions(&self) -> impl Iterator<Item = &str> {
        self.0.image.labels.iter().map(|label| &*label.1)
    }

    /// Runs the constructors, and then makes the call.
    pub(crate) fn run(&mut self, invocation: &Invocation) -> Result<Outcome, Diagnostic> {
        match self.0.invoke(invocation) {
            Ok(result) => Ok(Outcome::Returned(result)),
            Err(Stop::Exit(status)) => Ok(Outcome::Exited(status)),
            Err(Stop::Fault(message)) => {
                Err(Diagnostic { notes: Vec::from_iter(self.0.whereabouts()), ..Diagnostic::error(message) })
            }
        }
    }

    /// What the program has printed, even if it then went wrong.
    pub(crate) fn output(&self) -> &[u8] {
        &self.0.output
    }

    pub(crate) fn statistics(&self) -> Statistics {
        self.0.statistics()
    }
}
