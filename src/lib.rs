//! seldag, a SelectionDAG back end: LLVM IR text in, assembly or ELF objects out.

mod cli;
mod combine;
mod dag;
mod emit;
mod filecheck;
mod hooks;
mod ir;
mod legalize;
mod lower;
mod mc;
mod mir;
mod passes;
mod pipeline;
mod regalloc;
mod rules;
mod select;
mod suite;
mod support;
mod targets;
mod trace;

pub use cli::command_line;
pub use support::diagnostic::{Diagnostic, Location, Severity};
