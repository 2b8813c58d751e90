//! Tells the RUN lines that ask for a target which only LLVM has.

use super::self_check::flag_values;
use crate::{pipeline, targets};

/// What a command compiles or assembles for.
#[derive(Clone)]
pub(super) enum Aim {
    Ours,
    Foreign(String),
}

/// `arguments` are those of `seldag`, and `module` is the text of the test, if the command reads that.
pub(super) fn aim(arguments: &[String], module: Option<&str>) -> Option<Aim> {
    let flag = |names: &[&str]| flag_values(arguments, names).last();
    let (triple, architecture, compiles) = match arguments.first()?.as_str() {
        "llc" => (flag(&["mtriple"]), flag(&["march"]), true),
        "mc" | "llvm-mc" => (flag(&["triple", "mtriple", "arch"]), None, false),
        // These only read what another command has made.
        "FileCheck" | "filecheck" | "objdump" | "llvm-objdump" => return None,
        _ => return Some(Aim::Ours),
    };
    let named = architecture.or(triple).or_else(|| module.and_then(triple_of));
    let Some(named) = named else { return Some(Aim::Ours) };
    let first_word = named.split('-').next().unwrap_or_default();
    let Ok(machine) = targets::machine(named) else {
        // A misspelling is a failure.
        let is_foreign = targets::is_foreign(first_word) && triple.is_none_or(|it| targets::machine(it).is_err());
        return Some(if is_foreign { Aim::Foreign(first_word.into()) } else { Aim::Ours });
    };
    let triple = triple.unwrap_or(named);
    Some(match targets::backend(machine) {
        Err(_) if compiles => Aim::Foreign(first_word.into()),
        Ok(backend) if pipeline::System::new(triple, targets::verdicts(backend)).is_err() => {
            Aim::Foreign(triple.into())
        }
        _ => Aim::Ours,
    })
}

fn triple_of(module: &str) -> Option<&str> {
    let is_triple =
        |line: &&str| line.split([' ', '\t', '=']).filter(|word| !word.is_empty()).take(2).eq(["target", "triple"]);
    module.lines().find(is_triple)?.split('"').nth(1)
}
