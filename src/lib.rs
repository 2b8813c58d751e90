//! seldag, a SelectionDAG back end: LLVM IR text in, assembly or ELF objects out.

mod cli;
mod emit;
mod filecheck;
mod hooks;
mod ir;
mod mc;
mod mir;
mod passes;
mod regalloc;
mod suite;
mod support;
mod targets;

pub use cli::command_line;
pub use support::diagnostic::{Diagnostic, Location, Severity};
