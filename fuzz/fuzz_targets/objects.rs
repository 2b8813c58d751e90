//! Objects, linked and simulated.
#![no_main]

use seldag_fuzz::{SIMULATED, simulate};

// All but one machine refuse an object at its header.
libfuzzer_sys::fuzz_target!(|input: &[u8]| SIMULATED.iter().for_each(|machine| simulate(&[machine], input)));
