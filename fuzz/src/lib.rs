//! What the fuzzers share. Each runs a subcommand on a file, as a user would, so a finding is an ordinary input.

use std::io::Write;

/// The flags for each code generator.
const TARGETS: [&[&str]; 5] = [
    &["--march=riscv32"],
    &["--march=riscv64", "--mattr=+m,+a,+c,+b"],
    &["--march=thumbv6m"],
    &["--march=aarch64"],
    &["--march=xstg"],
];

/// An input's length chooses among flags, so that no byte of it is set aside for that.
pub fn choose<T: Copy>(choices: &[T], length: usize) -> T {
    choices[length % choices.len()]
}

/// The flags of `llc` for an input: a target, a level, a format and every check.
pub fn llc_flags(input: &[u8]) -> Vec<&'static str> {
    let modes = [["-O2", "--filetype=obj"], ["-O2", "--filetype=asm"], ["-O0", "--filetype=obj"]];
    [choose(&TARGETS, input.len()), &choose(&modes, input.len()), &["--verify-machineinstrs", "-o/dev/null"]].concat()
}

/// Runs a subcommand, with the path of a file that holds `input` as its last argument.
pub fn run(subcommand: &str, flags: &[&str], input: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input).unwrap();
    let arguments = [flags, &[file.path().to_str().unwrap()]].concat();
    if std::env::var_os("SHOW_COMMAND").is_some() {
        eprintln!("seldag {subcommand} {} FILE", flags.join(" "));
    }
    for error in seldag::run_subcommand(subcommand, &arguments) {
        let is_ours = error.notes().any(|note| note.contains("fault in seldag"));
        let names_file = error.location().is_some() || error.message().contains(file.path().to_str().unwrap());
        assert!(names_file && !is_ours, "{error}");
    }
}
