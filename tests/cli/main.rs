//! End-to-end tests that need nothing but the `seldag` binary.

#[path = "../common/mod.rs"]
pub mod common;

mod attributes;
mod combine;
mod command_line;
mod debug_info;
mod documents;
mod driver;
mod faults;
mod filecheck;
mod frames;
mod inline_asm;
mod instructions;
mod interruption;
mod layers;
mod library;
mod limits;
mod linking;
mod llc;
mod ordinary_files;
mod patterns;
mod reduce;
mod run;
mod simulator;
mod simulator_library;
mod small_riscv;
mod suite;
mod temporaries;
mod trace;
mod update;
