//! Check lines, matched against a fixed text.
#![no_main]

use seldag_fuzz::{choose, run};

const TEXT: &str = concat!("--input-file=", env!("CARGO_MANIFEST_DIR"), "/functions.ll");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let flags = ["--dump-input=always", "--match-full-lines", "--strict-whitespace", "--enable-var-scope", "-v"];
    run("filecheck", &[TEXT, choose(&flags, input.len())], input);
});
