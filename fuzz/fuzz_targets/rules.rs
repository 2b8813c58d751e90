//! Rules, loaded and then applied to a few functions.
#![no_main]

use seldag_fuzz::{llc_flags, run};

const FUNCTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/functions.ll");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // A wrong rule may well make wrong machine code.
    let mut flags = llc_flags(input);
    flags.retain(|&flag| flag != "--verify-machineinstrs");
    run("llc", &[&flags[..], &[FUNCTIONS, "--rules"]].concat(), input);
});
