//! The library's interface. It only gathers options, and calls what the subcommands call.
//!
//! Everything here is a promise. Types are opaque or `non_exhaustive`, and no signature names a dependency.

mod assembler;
mod compiler;
mod disassembler;

use std::fmt;
use std::sync::Arc;

pub use assembler::Assembler;
pub use compiler::{CodeModel, Compiler, OptLevel};
pub use disassembler::Disassembler;

use crate::mc::Machine;
use crate::rules::declare;
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;
use crate::targets;
use crate::trace::TraceEvent;

/// A complete result: text as a `String`, or an ELF object as a `Vec<u8>`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output<T> {
    /// What the command would write.
    pub contents: T,
    /// What the command would print on standard error.
    pub warnings: Vec<Diagnostic>,
    /// Empty unless [`Compiler::trace`] asked for it.
    pub trace: Vec<TraceEvent>,
}

impl<T> Output<T> {
    fn new(contents: T, warnings: Vec<Diagnostic>) -> Self {
        Self { contents, warnings, trace: Vec::new() }
    }
}

impl Output<Vec<u8>> {
    fn into_text(self) -> Output<String> {
        let contents = String::from_utf8(self.contents).expect("assembly is printed as UTF-8");
        Output { contents, warnings: self.warnings, trace: self.trace }
    }
}

/// Why there is no output. It displays as the command would report it.
///
/// ```
/// let error = seldag::Assembler::new("riscv32").assemble("a.s", "ret\nadd a0, a1").unwrap_err();
/// let location = error.diagnostics()[0].location().unwrap();
/// assert_eq!((location.file(), location.line()), ("a.s", 2));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    fn one(error: Diagnostic) -> Self {
        Self(vec![error])
    }

    /// At least one error, and perhaps warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}

/// What the assembler and the disassembler are told of a machine, besides its triple.
#[derive(Clone, Debug, Default)]
struct MachineOptions {
    cpu: String,
    features: Vec<String>,
    rules: RuleTexts,
}

impl MachineOptions {
    /// The machine that `triple` names, with what the rules declare.
    fn base(&self, triple: &str) -> Result<Machine, Diagnostic> {
        declare(targets::machine(triple)?, &self.rules.decode()?)
    }

    /// `base` with the processor and the features, and a warning for each feature that is ignored.
    fn configure(&self, base: Machine) -> Result<(Machine, Vec<Diagnostic>), Error> {
        base.configured(&self.cpu, &self.features).map_err(Error::one)
    }
}

/// The names and contents of `.rules` files.
#[derive(Clone, Debug, Default)]
struct RuleTexts(Vec<(String, Vec<u8>)>);

impl RuleTexts {
    fn add(&mut self, name: &str, text: &[u8]) {
        self.0.push((name.into(), text.into()));
    }

    fn decode(&self) -> Result<Vec<Arc<Source>>, Diagnostic> {
        self.0.iter().map(|(name, text)| Source::decode(name, text.clone()).map(Arc::new)).collect()
    }
}
