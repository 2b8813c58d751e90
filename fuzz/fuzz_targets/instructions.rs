//! Declarations of instructions, with which a program is compiled and simulated.
#![no_main]

use seldag_fuzz::{SIMULATED, choose, simulate};

const PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/program.ll");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    simulate(&[choose(&SIMULATED, input.len()), "--mattr=+xown", PROGRAM, "--rules"], input);
});
