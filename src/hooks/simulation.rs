//! What `seldag run` asks of a target that can run its own code.

use super::Backend;
use crate::ir::interpreter::Outcome;
use crate::ir::{GlobalId, Module};
use crate::support::diagnostic::Diagnostic;
use crate::support::wide::Wide;

/// A call to a function that has a body and scalar parameters, one for each of `arguments`.
pub(crate) struct Invocation<'a> {
    pub(crate) module: &'a Module<'a>,
    pub(crate) function: GlobalId,
    pub(crate) arguments: &'a [Wide],
    pub(crate) max_steps: u64,
}

/// Loads the module's ELF object, runs its constructors and makes the call. What the program prints is added to
/// `output`, even if it then goes wrong.
type Run = fn(object: &[u8], &Invocation, output: &mut Vec<u8>) -> Result<Outcome, Diagnostic>;

pub(crate) struct Simulator {
    pub(crate) backend: &'static Backend,
    pub(crate) run: Run,
}
