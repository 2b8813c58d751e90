//! Disassembles bytes, or a text that lists them, such as `0x13 0x05 0x10 0x00`.

use super::asm::Product;
use super::{Builder, Decoder, Format, Machine, Module, Symbols};
use crate::support::diagnostic::{Diagnostic, Problem, Span};
use crate::support::source::Source;

const INVALID: &str = "invalid instruction encoding";

/// Bytes that are no instruction get a warning. No instruction reaches across a `[` or a `]`.
pub(crate) fn disassemble(source: &Source, machine: Machine, format: Format) -> Result<Product, Vec<Diagnostic>> {
    let locate = |problems: Vec<Problem>| problems.into_iter().map(|problem| source.locate(problem)).collect();
    let symbols = Symbols::default();
    let module = Module::new(machine, &symbols, format).map_err(|error| vec![error])?;
    let (mut out, decoder, mut warnings) = (Builder::new(&module, None), Decoder::new(machine), Vec::new());
    for group in groups(&source.text).map_err(|problem| locate(vec![problem]))? {
        let (bytes, spans): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        for (at, reason) in decode(&bytes, &decoder, machine, &mut out) {
            warnings.push(Problem::warning(spans[at], INVALID).note(reason));
        }
    }
    Ok((module.finish(vec![out.finish()]).map_err(locate)?, locate(warnings)))
}

/// As [`disassemble`], for the bytes themselves.
pub(crate) fn disassemble_bytes(bytes: &[u8], machine: Machine, format: Format) -> Result<Product, Diagnostic> {
    let symbols = Symbols::default();
    let module = Module::new(machine, &symbols, format)?;
    let mut out = Builder::new(&module, None);
    let warnings = decode(bytes, &Decoder::new(machine), machine, &mut out).into_iter().map(|(at, reason)| {
        let message = format!("{INVALID} at offset {at:#x}: {reason}");
        Diagnostic::warning(message)
    });
    Ok((module.finish(vec![out.finish()]).expect("decoded instructions refer to no symbol"), warnings.collect()))
}

/// Adds each instruction to `out`. Returns the offsets at which there is none, with the reasons.
fn decode(bytes: &[u8], decoder: &Decoder, machine: Machine, out: &mut Builder) -> Vec<(usize, String)> {
    let (mut at, mut invalid) = (0, Vec::new());
    while at < bytes.len() {
        at += match decoder.decode(&bytes[at..]) {
            Ok((inst, size)) => {
                out.exact_inst(inst.opcode, &inst.operands);
                size
            }
            Err(reason) => {
                invalid.push((at, reason));
                machine.isa.undecodable_size(&bytes[at..])
            }
        };
    }
    invalid
}

fn groups(text: &str) -> Result<Vec<Vec<(u8, Span)>>, Problem> {
    let mut groups = vec![Vec::new()];
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        let up_to = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len()).max(next.len_utf8());
        at += match next {
            '#' => up_to(|c| c == '\n'),
            '[' | ']' => {
                groups.push(Vec::new());
                1
            }
            _ if next == ',' || next.is_whitespace() => next.len_utf8(),
            _ => {
                let word = &rest[..up_to(|c| !c.is_alphanumeric())];
                let span = Span::new(at, at + word.len());
                let byte =
                    word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| u8::from_str_radix(digits, 16));
                let byte = byte.map_err(|_| Problem::error(span, "expected a byte, such as 0x1f or 31"))?;
                groups.last_mut().expect("there is always a group").push((byte, span));
                word.len()
            }
        };
    }
    Ok(groups)
}
