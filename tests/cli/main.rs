//! End-to-end tests that need nothing but the `seldag` binary.

#[path = "../common/mod.rs"]
mod common;

mod command_line;
