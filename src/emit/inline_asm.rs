//! Inline assembly: filling in a template's operands, and passing the text on to be measured or emitted.

use super::Unit;
use crate::hooks::{Emission, Stream};
use crate::ir::GlobalId;
use crate::mc::{Builder, Features, SymbolId};
use crate::mir::{Function, Inst, Operand, Spelling, generic};
use crate::support::diagnostic::{Problem, Result};
use crate::support::index::Idx;

impl Unit<'_> {
    /// Finds how long each statement of an allocated function is, by assembling it on trial.
    pub(crate) fn measure_inline_asm(&self, function: &mut Function, target: &dyn Emission, features: Features) {
        if function.inline_asm.iter().all(|assembly| assembly.template.is_empty()) {
            return;
        }
        let (trial, symbol) = (self.output.for_trials(), function.symbol);
        let mut out = trial.chunk(0);
        out.section(
            self.sections.code((symbol.index() < self.module.globals.len()).then_some(GlobalId(symbol.0)), symbol),
        );
        out.assume_features(features);
        let insts = function.layout.iter().flat_map(|&id| &function.blocks[id].insts);
        let mut extents = Vec::new();
        for inst in insts.filter(|inst| inst.opcode == generic::INLINE_ASM) {
            let mut inst = inst.clone();
            for &(number, scratch) in &function.assembly(&inst).staged {
                inst.operands[number + 1] = Operand::read(scratch);
            }
            // A mistake is reported when the statement is emitted.
            let text = text(&inst, function, |_| ".Lgoto".into(), &out, target).unwrap_or_default();
            extents.push((inst.asm_index(), out.measure(&text)));
        }
        extents.into_iter().for_each(|(index, extent)| function.inline_asm[index].extent = extent);
    }
}

pub(super) fn emit(inst: &Inst, labels: &[SymbolId], stream: &mut Stream, target: &dyn Emission) -> Result<()> {
    let label = |number: usize| stream.out.name(labels[number]).into_owned();
    let text = text(inst, stream.function, label, stream.out, target)?;
    stream.out.assemble(&text, stream.function.span_of(inst))
}

fn text(
    inst: &Inst,
    function: &Function,
    label: impl Fn(usize) -> String,
    out: &Builder,
    target: &dyn Emission,
) -> Result<String> {
    let (assembly, operands) = (function.assembly(inst), &inst.operands[1..]);
    let operand = |operand: Operand, modifier: &str| match (operand, modifier) {
        (Operand::Imm(value), "c") => Some(value.to_string()),
        (Operand::Imm(value), "n") => Some(value.wrapping_neg().to_string()),
        (Operand::Symbol { symbol, offset: 0, .. }, "" | "c" | "l") => Some(out.name(symbol).into_owned()),
        (Operand::Symbol { symbol, offset, .. }, "" | "c") => Some(format!("{}{offset:+}", out.name(symbol))),
        _ => target.asm_operand(operand, modifier),
    };
    let reference = |name: &str, modifier: &str| match (name, modifier) {
        ("", "uid") => Some(format!("{}_{}", function.symbol.0, inst.asm_index())),
        ("", "comment") => Some(out.machine().isa.dialect().comment.to_owned()),
        ("", "private") => Some(".L".to_owned()),
        _ => {
            let number = name.parse::<usize>().ok()?;
            match (*assembly.spellings.get(number)?, modifier) {
                (Spelling::Memory, "") => operand(operands[number], "m"),
                (Spelling::Pair(_), "Q") => operand(operands[number], ""),
                (Spelling::Pair(upper), "R" | "H") => operand(operands[usize::from(upper)], ""),
                (Spelling::Label, "" | "l" | "c") => {
                    Some(label(assembly.spellings[..number].iter().filter(|it| matches!(it, Spelling::Label)).count()))
                }
                (Spelling::Label, _) => None,
                _ => operand(operands[number], modifier),
            }
        }
    };
    substitute(&assembly.template, reference).map_err(|bad| {
        Problem::error(function.span_of(inst), format!("inline assembly cannot use `{bad}` with these operands"))
    })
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
            "|" => text.push('|'),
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
