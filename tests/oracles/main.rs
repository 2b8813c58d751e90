//! Tests that compare seldag with other tools. They fail if a tool is missing; `bench/setup` installs them all.

#[path = "../common/mod.rs"]
mod common;
