//! Inline assembly: filling in a template's operands, and passing the text on.

use crate::hooks::{Emission, Stream};
use crate::mc::Symbols;
use crate::mir::{Inst, Operand};
use crate::support::diagnostic::{Problem, Result, Span};

pub(super) fn emit(inst: &Inst, stream: &mut Stream, symbols: &Symbols, target: &dyn Emission) -> Result<()> {
    let [Operand::Imm(index), ref operands @ ..] = inst.operands[..] else {
        unreachable!("inline assembly starts with its template")
    };
    let comment = stream.out.machine().isa.dialect().comment;
    let reference = |name: &str, modifier: &str| match (name, modifier) {
        ("", "uid") => Some(format!("{}_{index}", stream.function.symbol.0)),
        ("", "comment") => Some(comment.to_owned()),
        ("", "private") => Some(".L".to_owned()),
        _ => match (*operands.get(name.parse::<usize>().ok()?)?, modifier) {
            (Operand::Imm(value), "c") => Some(value.to_string()),
            (Operand::Imm(value), "n") => Some(value.wrapping_neg().to_string()),
            (Operand::Symbol { symbol, offset: 0, .. }, "" | "c") => Some(symbols.name(symbol).into_owned()),
            (Operand::Symbol { symbol, offset, .. }, "" | "c") => Some(format!("{}{offset:+}", symbols.name(symbol))),
            (operand, _) => target.asm_operand(operand, modifier),
        },
    };
    let text = substitute(&stream.function.inline_asm[index as usize].template, reference).map_err(|bad| {
        Problem::error(Span::at(inst.origin), format!("inline assembly cannot use `{bad}` with these operands"))
    })?;
    stream.out.assemble(&text, Span::at(inst.origin))
}

/// Replaces each `$N` and `${N:modifier}` by what `reference` gives. The error is the first that it has nothing for.
fn substitute(template: &str, reference: impl Fn(&str, &str) -> Option<String>) -> std::result::Result<String, &str> {
    let mut text = String::with_capacity(template.len());
    let mut rest = template;
    while let Some(dollar) = rest.find('$') {
        text.push_str(&rest[..dollar]);
        let after = &rest[dollar + 1..];
        let length = match after.chars().next() {
            Some('{') => after.find('}').map_or(after.len(), |close| close + 1),
            Some('0'..='9') => after.find(|next: char| !next.is_ascii_digit()).unwrap_or(after.len()),
            other => other.map_or(0, char::len_utf8),
        };
        let written = &rest[dollar..=dollar + length];
        let inside = written[1..].strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(&written[1..]);
        let (name, modifier) = inside.split_once(':').unwrap_or((inside, ""));
        match inside {
            "$" => text.push('$'),
            "(" => text.push('{'),
            ")" => text.push('}'),
            _ => text.push_str(&reference(name, modifier).ok_or(written)?),
        }
        rest = &after[length..];
    }
    Ok(text + rest)
}

#[cfg(test)]
mod tests {
    use super::substitute;

    #[test]
    fn templates_are_filled_in() {
        let reference = |name: &str, modifier: &str| (name != "9").then(|| format!("<{name}|{modifier}>"));
        assert_eq!(substitute("a $0,${12:z} $$1 ${:uid}", reference).as_deref(), Ok("a <0|>,<12|z> $1 <|uid>"));
        assert_eq!(substitute("a ${9:z} b", reference), Err("${9:z}"));
    }
}
