//! seldag, a SelectionDAG back end: LLVM IR text in, assembly or ELF objects out.

mod hooks;
mod mc;
mod mir;
mod support;
mod targets;

pub use support::diagnostic::{Diagnostic, Location, Severity};
