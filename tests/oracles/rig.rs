//! Compiles programs with seldag, links them and runs them under qemu, through the scripts in `bench/`.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::common::{SELDAG, Sandbox, repository};

/// Runs a script of `bench/` on the binary under test, asserts that it succeeds, and returns what it printed.
/// `arguments` are split at white space.
#[track_caller]
pub fn bench(script: &str, arguments: &str, files: &[PathBuf]) -> String {
    let mut words = vec![OsString::from(repository("bench").join(script))];
    words.extend(arguments.split_whitespace().map(Into::into));
    words.extend(files.iter().map(Into::into));
    words.extend(["--seldag", SELDAG, "--flags=-verify-machineinstrs"].map(Into::into));
    Sandbox::new().run_words(words, "").succeeds()
}

/// Asserts that each whole program, in C or IR, exits with 0 on `target` and prints what llc's build of it prints.
/// `flags` are those of `bench/compare code`.
#[track_caller]
pub fn run_programs(target: &str, flags: &str, programs: &[PathBuf]) {
    assert!(!programs.is_empty(), "no programs to run");
    compare(&format!("code --targets {target} {flags}"), programs);
}

/// Asserts that every case of a `bench/compare` command passes, and that none is skipped.
#[track_caller]
pub fn compare(arguments: &str, files: &[PathBuf]) {
    let report = bench("compare", arguments, files);
    assert!(report.ends_with(" 0 failed, 0 skipped\n"), "{report}");
}
