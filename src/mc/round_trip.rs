//! Checks that hold for any instruction set, on every 16-bit encoding and on random operands of every wider row.

use super::{Decoder, Encoded, Format, Machine, Printer, Style, assemble};
use crate::support::source::Source;

const SAMPLES_PER_ROW: usize = 60;
/// A very long table gets fewer for each row.
const SAMPLES_PER_TABLE: usize = 25_000;

/// Bytes to decode, each meant as one instruction.
fn samples(machine: Machine) -> Vec<Vec<u8>> {
    let rows = machine.table().rows().map(|(_, row)| row).filter(|row| machine.features.contains(row.needs));
    let (short, wide): (Vec<_>, Vec<_>) = rows.filter(|row| row.is_decoded()).partition(|row| row.size() == 2);
    let all_short = (0..=u16::MAX).filter(|_| !short.is_empty());
    let mut samples: Vec<_> = all_short.map(|bits| bits.to_le_bytes().to_vec()).collect();

    let (decoder, mut random) = (Decoder::new(machine), fastrand::Rng::with_seed(1));
    let per_row = SAMPLES_PER_ROW.min(SAMPLES_PER_TABLE / wide.len().max(1));
    for row in wide {
        let shape = row.shape();
        let attempts = std::iter::repeat_with(|| {
            // Aliases and limits are about fields that are all zeros or all ones.
            let noise = (0..shape.operands.len()).fold(random.u128(..), |bits, index| match random.u8(..8) {
                0 => bits & !row.patched_bits(index),
                1 => bits | row.patched_bits(index),
                2 => row.with_literal(bits, index),
                _ => bits,
            });
            let mut bytes = Vec::new();
            Encoded { bits: noise & !shape.mask | shape.fixed, size: 16 }.write(&mut bytes);
            let (inst, size) = decoder.decode(&bytes).ok()?;
            machine.isa.check(&inst, machine.features).is_ok().then(|| bytes[..size].to_vec())
        });
        let count = samples.len();
        let wanted = if shape.operands.is_empty() { 1 } else { per_row };
        samples.extend(attempts.take(100 * SAMPLES_PER_ROW).flatten().take(wanted));
        assert!(samples.len() > count, "{} never decodes", row.name);
    }
    samples
}

/// The text of each sample that decodes.
fn texts(machine: Machine, samples: &[Vec<u8>], aliases: bool) -> Vec<Option<String>> {
    let decoder = Decoder::new(machine);
    let text = |bytes: &Vec<u8>| {
        let ((inst, _), mut text) = (decoder.decode(bytes).ok()?, String::new());
        Printer::new(&mut text, machine, Style { aliases, hexadecimal: false }).inst(inst.opcode, &inst.operands);
        machine.isa.check(&inst, machine.features).is_ok().then(|| normalized(&text, machine))
    };
    samples.iter().map(text).collect()
}

fn normalized(line: &str, machine: Machine) -> String {
    let code = line.split(machine.isa.dialect().comment).next().unwrap_or_default();
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What `-show-encoding` says about each instruction.
fn encodings(listing: &str) -> Vec<&str> {
    listing.lines().filter_map(|line| Some(line.split_once("encoding: ")?.1)).collect()
}

fn assembled(machine: Machine, lines: &[&str], aliases: bool) -> String {
    let format = Format::Text { style: Style { aliases, hexadecimal: false }, show_encoding: true };
    match assemble(&Source::new("samples", lines.join("\n")), machine, format) {
        Ok((listing, _)) => String::from_utf8(listing).unwrap(),
        Err(errors) => panic!("{} samples do not assemble, starting with\n{}", errors.len(), errors[0]),
    }
}

/// Every row and form can be read, and what is printed assembles to something that prints the same.
pub(crate) fn check_alone(machine: Machine) {
    machine.table().rows().for_each(|(_, row)| assert!(row.size() <= 16, "{} is too long", row.name));
    machine.forms().check();
    let texts = texts(machine, &samples(machine), true);
    let lines: Vec<_> = texts.iter().flatten().map(String::as_str).collect();
    let once = assembled(machine, &lines, true);
    assert_eq!(encodings(&once).len(), lines.len());
    let twice = assembled(machine, &once.lines().collect::<Vec<_>>(), true);
    once.lines().zip(twice.lines()).for_each(|(first, second)| assert_eq!(first, second));
}

#[cfg(feature = "oracles")]
pub(crate) use oracle::check_against_llvm;

#[cfg(feature = "oracles")]
mod oracle {
    use std::collections::HashSet;
    use std::process::Command;

    use super::*;

    struct Answer {
        listing: String,
        /// The lines, from 0, that llvm-mc refused, and those that it calls unpredictable.
        refused: HashSet<usize>,
        doubted: HashSet<usize>,
    }

    fn llvm_mc(flags: &str, lines: &[impl AsRef<str>]) -> Answer {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, lines.iter().flat_map(|line| [line.as_ref(), "\n"]).collect::<String>()).unwrap();
        let output =
            Command::new("llvm-mc-22").args(flags.split_whitespace()).arg(file.path()).output().expect("llvm-mc-22");
        let (errors, place) = (String::from_utf8_lossy(&output.stderr), format!("{}:", file.path().display()));
        let lines_with = |words: &[&str]| {
            let remarks = errors.lines().filter(|line| words.iter().any(|word| line.contains(word)));
            remarks
                .filter_map(|line| Some(line.strip_prefix(&place)?.split(':').next()?.parse::<usize>().ok()? - 1))
                .collect()
        };
        let listing = String::from_utf8(output.stdout).unwrap();
        assert!(!listing.is_empty(), "llvm-mc {flags} printed nothing:\n{errors:.1000}");
        Answer {
            listing,
            refused: lines_with(&["error:", "invalid instruction encoding"]),
            doubted: lines_with(&["potentially undefined"]),
        }
    }

    /// Compares decoding, and then the encoding of the decoded text, with that of llvm-mc under `flags`. Aliases are
    /// off if those say `no-aliases`. `is_excused` is asked about our text, or llvm-mc's if we have none.
    pub(crate) fn check_against_llvm(machine: Machine, flags: &str, is_excused: fn(&str) -> bool) {
        let (samples, aliases) = (samples(machine), !flags.contains("no-aliases"));
        let listed = |bytes: &Vec<u8>| {
            format!("[{}]", bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(","))
        };
        let inputs: Vec<_> = samples.iter().map(listed).collect();
        let answer = llvm_mc(&format!("{flags} -disassemble"), &inputs);
        let theirs = answer.listing.lines().map(|line| normalized(line, machine));
        let mut theirs = theirs.filter(|line| !line.is_empty() && !line.starts_with('.'));

        let (ours, mut agreed, mut differences) = (texts(machine, &samples, aliases), Vec::new(), Vec::new());
        for (index, ours) in ours.iter().enumerate() {
            let theirs = if answer.refused.contains(&index) { None } else { theirs.next() };
            if answer.doubted.contains(&index) || ours.as_deref().or(theirs.as_deref()).is_some_and(is_excused) {
                continue;
            }
            if *ours == theirs {
                agreed.extend(ours.as_deref());
            } else {
                differences.push(format!("{} decodes as {ours:?}, not {theirs:?}", inputs[index]));
            }
        }

        let (ours, answer) =
            (assembled(machine, &agreed, aliases), llvm_mc(&format!("{flags} -show-encoding"), &agreed));
        assert!(answer.refused.len() * 20 < agreed.len(), "llvm-mc refuses much of its own text");
        let accepted =
            agreed.iter().zip(encodings(&ours)).enumerate().filter(|(index, _)| !answer.refused.contains(index));
        for ((_, (text, ours)), theirs) in accepted.zip(encodings(&answer.listing)) {
            if ours != theirs {
                differences.push(format!("`{text}` encodes as {ours}, not {theirs}"));
            }
        }
        let shown: Vec<_> = differences.iter().step_by(differences.len() / 30 + 1).map(String::as_str).collect();
        assert!(
            differences.is_empty(),
            "{} differences under {flags}, such as\n{}",
            differences.len(),
            shown.join("\n")
        );
    }
}
