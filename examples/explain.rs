//! Compiles IR through the library, prints each decision, and lists the object.
//!
//! `cargo run --example explain -- [FILE.ll]` takes `examples/checksum.ll` unless a file is named.

use std::error::Error;
use std::process::ExitCode;

use seldag::{Compiler, Disassembler};

fn explain() -> Result<(), Box<dyn Error>> {
    let (name, ir) = match std::env::args().nth(1) {
        Some(path) => (path.clone(), std::fs::read(&path).map_err(|error| format!("cannot read {path}: {error}"))?),
        None => ("checksum.ll".into(), include_bytes!("checksum.ll").into()),
    };
    let object = Compiler::new().trace(true).compile_to_object(&name, ir)?;
    for warning in &object.warnings {
        eprintln!("{warning}");
    }
    for event in &object.trace {
        let change = event.before().zip(event.after()).map(|(before, after)| format!(": {before} => {after}"));
        println!("{} {:?} {}{}", event.function(), event.stage(), event.rule(), change.unwrap_or_default());
    }
    print!("{}", Disassembler::new().disassemble_elf(&name, &object.contents)?.contents);
    Ok(())
}

fn main() -> ExitCode {
    explain().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
