//! End-to-end tests that need nothing but the `seldag` binary.

#[path = "../common/mod.rs"]
pub mod common;

mod combine;
mod command_line;
mod documents;
mod filecheck;
mod layers;
mod library;
mod llc;
mod run;
mod simulator;
mod suite;
mod trace;
mod update;
