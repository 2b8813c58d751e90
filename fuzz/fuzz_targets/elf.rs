//! ELF files, listed in full.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| seldag_fuzz::run("objdump", &["-d", "-r", "-s", "-t", "-h"], input));
