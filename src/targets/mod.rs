//! The targets. Nothing outside this folder names one.

mod riscv;

use crate::mc::{Isa, Machine};
use crate::support::diagnostic::{Diagnostic, suggestion};

#[rustfmt::skip]
pub(crate) static INSTRUCTION_SETS: &[&dyn Isa] = &[
    &riscv::isa::InstructionSet,
];

/// The instruction set that the first word of `triple` names, without optional features.
pub(crate) fn machine(triple: &str) -> Result<Machine, Diagnostic> {
    let wanted = triple.split('-').next().unwrap_or_default();
    let known = INSTRUCTION_SETS
        .iter()
        .flat_map(|&isa| isa.architectures().iter().map(move |&(name, features)| (name, Machine { isa, features })));
    known.clone().find(|entry| entry.0 == wanted).map(|entry| entry.1).ok_or_else(|| {
        let names: Vec<_> = known.map(|entry| entry.0).collect();
        Diagnostic::error(format!("unknown architecture `{wanted}`{}", suggestion(wanted, names.clone())))
            .help(format!("a triple starts with one of {}", names.join(", ")))
    })
}
