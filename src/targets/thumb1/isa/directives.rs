//! Arm's own directives, and `ldr =value`.

use super::elf::CPU_NAME_TAG;
use super::op::LDR_PC;
use super::operands::LOW;
use super::{DESCRIPTION, instruction_size};
use crate::mc::{Attribute, Encoded, Mistake, Parsed, Parser, SymbolKind};

#[rustfmt::skip]
const TAGS: &[(&str, u32)] = &[
    ("Tag_CPU_name", CPU_NAME_TAG), ("Tag_CPU_arch", 6), ("Tag_CPU_arch_profile", 7), ("Tag_ARM_ISA_use", 8),
    ("Tag_THUMB_ISA_use", 9), ("Tag_ABI_PCS_wchar_t", 18), ("Tag_ABI_align_needed", 24), ("Tag_ABI_align8_needed", 24),
    ("Tag_ABI_align_preserved", 25), ("Tag_ABI_align8_preserved", 25), ("Tag_ABI_enum_size", 26),
    ("Tag_ABI_VFP_args", 28), ("Tag_CPU_unaligned_access", 34),
];

pub(super) fn parse(name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    Some(match name {
        ".syntax" => one_of(parser, name, &["unified"]),
        ".code" => one_of(parser, name, &["16"]),
        ".arch" => one_of(parser, name, &["armv6-m", "armv6s-m", "armv6m", "armv6sm"]),
        ".fpu" => one_of(parser, name, &["softvfp", "none"]),
        ".cpu" => one_of(parser, name, &Vec::from_iter(DESCRIPTION.cpus.iter().map(|cpu| cpu.0))),
        ".thumb" | ".force_thumb" => parser.end().and_then(|()| parser.pass_through(name)),
        ".arm" => Err(parser.blame_statement("ARMv6-M has only Thumb instructions")),
        ".thumb_func" => parser.end().map(|()| parser.give_next_label(SymbolKind::Function)),
        ".thumb_set" => parser.alias(SymbolKind::Function),
        ".eabi_attribute" => attribute(parser),
        ".inst" | ".inst.n" | ".inst.w" => parser.list(|parser| raw_instruction(parser, name)),
        ".fnstart" | ".fnend" | ".cantunwind" | ".save" | ".pad" | ".setfp" | ".movsp" | ".personality"
        | ".personalityindex" | ".handlerdata" | ".unwind_raw" => parser.drop_debug_directive(),
        _ => return None,
    })
}

/// A directive that chooses among modes, of which these are the ones that ARMv6-M has.
fn one_of(parser: &mut Parser, name: &str, choices: &[&str]) -> Parsed<()> {
    let (start, written) = (parser.position(), parser.rest().trim_ascii_end());
    if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(written)) {
        return Err(Mistake::new(start, format!("expected `{}`", choices.join("` or `"))));
    }
    parser.pass_through(name)
}

fn attribute(parser: &mut Parser) -> Parsed<()> {
    let (start, (tag, value)) = (parser.position(), parser.attribute(TAGS)?);
    // A reader tells a value's type from its tag.
    let is_text = matches!(tag, 4 | CPU_NAME_TAG) || tag > 32 && tag % 2 == 1;
    if is_text != matches!(value, Attribute::Text(_)) {
        return Err(Mistake::new(start, format!("this tag takes a {}", if is_text { "string" } else { "number" })));
    }
    parser.out.attribute(tag, value);
    Ok(())
}

fn raw_instruction(parser: &mut Parser, name: &str) -> Parsed<()> {
    let is_narrow = name == ".inst.n";
    let (start, bits) =
        (parser.position(), parser.constant_in(0..=if is_narrow { 0xffff } else { 0xffff_ffff })? as u32);
    let is_wide = name == ".inst.w" || bits > 0xffff;
    if name == ".inst" && (instruction_size(if is_wide { bits >> 24 } else { bits >> 8 } as u8) == 4) != is_wide {
        return Err(Mistake::new(start, "the size of this instruction is unclear; use `.inst.n` or `.inst.w`"));
    }
    let (code, suffix) = match is_wide {
        true => (Encoded { bits: bits.rotate_left(16).into(), size: 4 }, 'w'),
        false => (Encoded { bits: bits.into(), size: 2 }, 'n'),
    };
    parser.out.raw_inst(code, &format!(".inst.{suffix}\t{bits:#x}"));
    Ok(())
}

/// `ldr rd, =value` loads from the next literal pool.
pub(super) fn load_literal(parser: &mut Parser) -> Parsed<()> {
    let to = parser.register(&LOW)?;
    parser.expect(",")?;
    parser.expect("=")?;
    let value = parser.expression()?;
    parser.end()?;
    let label = parser.literal(4, value)?;
    parser.out.inst(LDR_PC, &[to.into(), label.into()]);
    Ok(())
}
