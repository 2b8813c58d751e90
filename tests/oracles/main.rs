//! Tests that compare seldag with other tools. They fail if a tool is missing; `bench/setup` installs them all.

#[path = "../common/mod.rs"]
pub mod common;

mod assembler;
mod conventions;
mod debug_info;
mod documents;
mod driver;
mod exceptions;
mod execution;
mod filecheck;
mod firmware;
mod flags;
mod gate;
mod gfx11;
mod handlers;
mod hardening;
mod history;
mod inline_asm;
mod interpreter;
mod linking;
mod mutants;
mod producers;
mod prove;
mod reduce;
mod register_names;
mod rig;
mod riscv_abis;
mod simulator;
mod spellings;
mod tables;
mod unwinding;
mod view;
