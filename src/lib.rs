//! seldag, a SelectionDAG back end: LLVM IR text in, assembly or ELF objects out.
//!
//! | Type | Does the work of |
//! |---|---|
//! | [`Compiler`] | `seldag llc` |
//! | [`Assembler`] | `seldag mc` |
//! | [`Disassembler`] | `seldag objdump -dr` and `seldag mc -disassemble` |
//!
//! Each is a set of options that can be kept, cloned and used from many threads. Its methods give an [`Output`] with
//! any warnings, or an [`Error`] that lists [`Diagnostic`]s. Nothing is printed, and no call affects another.
//!
//! ```
//! let ir = "define i32 @double(i32 %x) {
//!             %y = mul i32 %x, 2
//!             ret i32 %y
//!           }";
//! let output = seldag::Compiler::new().triple("riscv32").compile_to_assembly("double.ll", ir)?;
//! assert!(output.contents.contains("slli\ta0, a0, 1"));
//! # Ok::<(), seldag::Error>(())
//! ```
//!
//! # Panics
//!
//! Bad input is an [`Error`]. A panic is a bug in seldag, and reaches the calling thread.

#![warn(missing_docs)]

mod api;
mod cli;
mod combine;
mod dag;
mod debug;
mod emit;
mod filecheck;
mod hooks;
mod ir;
mod legalize;
mod loops;
mod lower;
mod mc;
mod mir;
mod passes;
mod pipeline;
mod reduce;
mod regalloc;
mod rules;
mod select;
mod simulate;
mod suite;
mod support;
mod syntax;
mod targets;
mod trace;

pub use api::{Assembler, CodeModel, Compiler, Disassembler, Error, OptLevel, Output};
#[doc(hidden)]
pub use cli::command_line;
#[cfg(fuzzing)]
pub use cli::run_subcommand;
pub use support::diagnostic::{Diagnostic, Location, Severity};
pub use trace::{TraceEvent, TraceStage};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
