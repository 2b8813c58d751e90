//! Debug metadata, which describes a fixed function.
#![no_main]

use seldag_fuzz::{llc_flags, run};

const MODULE: &str = include_str!("../described.ll");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (code, _) = MODULE.split_once("\n!0 = ").unwrap();
    run("llc", &llc_flags(input), &[code.as_bytes(), b"\n", input].concat());
});
