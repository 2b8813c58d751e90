//! IR, through the whole compiler.
#![no_main]

use seldag_fuzz::{llc_flags, run};

libfuzzer_sys::fuzz_target!(|input: &[u8]| run("llc", &llc_flags(input), input));
