//! What the fuzzers share. Each runs a subcommand on a file, as a user would, so a finding is an ordinary input.

use std::io::Write;

use seldag::Diagnostic;

/// The flags for each code generator.
const TARGETS: [&[&str]; 5] = [
    &["--march=riscv32"],
    &["--march=riscv64", "--mattr=+m,+a,+c,+b"],
    &["--march=thumbv6m"],
    &["--march=aarch64"],
    &["--march=xstg"],
];

/// The machines that have a simulator and an object format.
pub const SIMULATED: [&str; 4] = ["--march=riscv32", "--march=riscv64", "--march=thumbv6m", "--march=aarch64"];

/// An input's length chooses among flags, so that no byte of it is set aside for that.
pub fn choose<T: Copy>(choices: &[T], length: usize) -> T {
    choices[length % choices.len()]
}

/// The flags of `llc` for an input: a target, a level, a format and every check.
pub fn llc_flags(input: &[u8]) -> Vec<&'static str> {
    let modes = [["-O2", "--filetype=obj"], ["-O2", "--filetype=asm"], ["-O0", "--filetype=obj"]];
    [choose(&TARGETS, input.len()), &choose(&modes, input.len()), &["--verify-machineinstrs", "-o/dev/null"]].concat()
}

/// Runs a subcommand, with the path of a file that holds `input` as its last argument. Gives the errors, and that path.
fn errors(subcommand: &str, flags: &[&str], input: &[u8]) -> (Vec<Diagnostic>, String) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input).unwrap();
    let path = file.path().to_str().unwrap();
    if std::env::var_os("SHOW_COMMAND").is_some() {
        eprintln!("seldag {subcommand} {} FILE", flags.join(" "));
    }
    let errors = seldag::run_subcommand(subcommand, &[flags, &[path]].concat());
    for error in &errors {
        assert!(!error.notes().any(|note| note.contains("fault in seldag")), "{error}");
    }
    (errors, path.into())
}

/// Runs a subcommand whose every error has to say where it is.
pub fn run(subcommand: &str, flags: &[&str], input: &[u8]) {
    let (errors, path) = errors(subcommand, flags, input);
    for error in errors {
        assert!(error.location().is_some() || error.message().contains(&path), "{error}");
    }
}

/// Runs a program briefly. What goes wrong in it may be at an address that belongs to no file.
pub fn simulate(flags: &[&str], input: &[u8]) {
    errors("run", &[&["--max-steps=2000"], flags].concat(), input);
}
