//! Arm's own directives, and `ldr =value`.

use super::elf::CPU_NAME_TAG;
use super::lists::{parse_list, parse_list_of};
use super::op::LDR_PC;
use super::operands::{ANY, LOW};
use super::unwind::Ehabi;
use super::{DESCRIPTION, instruction_size};
use crate::mc::{Attribute, Encoded, Mistake, Parsed, Parser, PhysReg, RegNames, RegView, SymbolKind};

#[rustfmt::skip]
const TAGS: &[(&str, u32)] = &[
    ("Tag_CPU_raw_name", 4), ("Tag_CPU_name", CPU_NAME_TAG), ("Tag_CPU_arch", 6), ("Tag_CPU_arch_profile", 7),
    ("Tag_ARM_ISA_use", 8), ("Tag_THUMB_ISA_use", 9), ("Tag_FP_arch", 10), ("Tag_VFP_arch", 10), ("Tag_WMMX_arch", 11),
    ("Tag_Advanced_SIMD_arch", 12), ("Tag_PCS_config", 13), ("Tag_ABI_PCS_R9_use", 14), ("Tag_ABI_PCS_RW_data", 15),
    ("Tag_ABI_PCS_RO_data", 16), ("Tag_ABI_PCS_GOT_use", 17), ("Tag_ABI_PCS_wchar_t", 18), ("Tag_ABI_FP_rounding", 19),
    ("Tag_ABI_FP_denormal", 20), ("Tag_ABI_FP_exceptions", 21), ("Tag_ABI_FP_user_exceptions", 22),
    ("Tag_ABI_FP_number_model", 23), ("Tag_ABI_align_needed", 24), ("Tag_ABI_align8_needed", 24),
    ("Tag_ABI_align_preserved", 25), ("Tag_ABI_align8_preserved", 25), ("Tag_ABI_enum_size", 26),
    ("Tag_ABI_HardFP_use", 27), ("Tag_ABI_VFP_args", 28), ("Tag_ABI_WMMX_args", 29), ("Tag_ABI_optimization_goals", 30),
    ("Tag_ABI_FP_optimization_goals", 31), ("Tag_compatibility", COMPATIBILITY_TAG), ("Tag_CPU_unaligned_access", 34),
    ("Tag_FP_HP_extension", 36), ("Tag_VFP_HP_extension", 36), ("Tag_ABI_FP_16bit_format", 38),
    ("Tag_MPextension_use", 42), ("Tag_DIV_use", 44), ("Tag_DSP_extension", 46), ("Tag_MVE_arch", 48),
    ("Tag_PAC_extension", 50), ("Tag_BTI_extension", 52), ("Tag_nodefaults", 64), ("Tag_also_compatible_with", 65),
    ("Tag_T2EE_use", 66), ("Tag_conformance", 67), ("Tag_Virtualization_use", 68), ("Tag_BTI_use", 74),
    ("Tag_PACRET_use", 76),
];

/// The one tag that takes a number and then a string.
const COMPATIBILITY_TAG: u32 = 32;

const OWN_ARCHITECTURES: &[&str] = &["armv6-m", "armv6s-m", "armv6m", "armv6sm"];

/// Those for which a file may be written that keeps to the instructions of ARMv6-M.
#[rustfmt::skip]
const OTHER_ARCHITECTURES: &[&str] = &[
    "armv4t", "armv5t", "armv5te", "armv5tej", "armv6", "armv6j", "armv6k", "armv6kz", "armv6z", "armv6zk", "armv6t2",
    "armv7", "armv7-m", "armv7m", "armv7e-m", "armv7em", "armv8-m.base", "armv8-m.main", "armv8.1-m.main",
];

const FLOAT_UNITS: &[&str] = &["vfp", "vfpv2", "fpv4-sp-d16", "fpv5-sp-d16", "fpv5-d16"];

pub(super) fn parse(name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    Some(match name {
        ".syntax" => one_of(parser, name, &["unified"]),
        ".code" => one_of(parser, name, &["16"]),
        ".arch" => machine_part(parser, name, OWN_ARCHITECTURES, OTHER_ARCHITECTURES),
        ".fpu" => machine_part(parser, name, &["softvfp", "none"], FLOAT_UNITS),
        ".align" if parser.is_at_end() => parser.end().map(|()| parser.out.align(4)),
        ".cpu" => one_of(parser, name, &Vec::from_iter(DESCRIPTION.cpus.iter().map(|cpu| cpu.0))),
        ".thumb" | ".force_thumb" => parser.end().and_then(|()| parser.pass_through(name)),
        ".arm" => Err(parser.blame_statement("ARMv6-M has only Thumb instructions")),
        ".thumb_func" => parser.end().map(|()| parser.give_next_label(SymbolKind::Function)),
        ".thumb_set" => parser.alias(SymbolKind::Function),
        ".eabi_attribute" => attribute(parser),
        ".inst" | ".inst.n" | ".inst.w" => parser.list(|parser| raw_instruction(parser, name)),
        _ => unwind(name, parser)?.and_then(|directive| parser.end().map(|()| parser.out.unwind(directive))),
    })
}

fn unwind(name: &str, parser: &mut Parser) -> Option<Parsed<Ehabi>> {
    Some(match name {
        ".fnstart" => Ok(Ehabi::FnStart),
        ".fnend" => Ok(Ehabi::FnEnd),
        ".cantunwind" => Ok(Ehabi::CantUnwind),
        ".personality" => parser.symbol().map(Ehabi::Personality),
        ".personalityindex" => parser.constant_in(0..=2).map(|index| Ehabi::PersonalityIndex(index as u8)),
        ".handlerdata" => Ok(Ehabi::HandlerData),
        ".save" => parse_list(parser).map(Ehabi::Save),
        ".vsave" => list_of_doubles(parser).map(Ehabi::VSave),
        ".pad" => marked_offset(parser).map(Ehabi::Pad),
        ".setfp" => frame_pointer(parser),
        ".movsp" => register_and_offset(parser).map(|(copy, offset)| Ehabi::MovSp(copy, offset)),
        ".unwind_raw" => raw_unwind(parser),
        _ => return None,
    })
}

fn offset(parser: &mut Parser) -> Parsed<i32> {
    Ok(parser.constant_in(i32::MIN.into()..=i32::MAX.into())? as i32)
}

fn marked_offset(parser: &mut Parser) -> Parsed<i32> {
    parser.expect("#").and_then(|()| offset(parser))
}

fn register_and_offset(parser: &mut Parser) -> Parsed<(PhysReg, i32)> {
    Ok((parser.register(&ANY)?, parser.optional(marked_offset)?.unwrap_or(0)))
}

fn frame_pointer(parser: &mut Parser) -> Parsed<Ehabi> {
    let frame = parser.register(&ANY)?;
    parser.expect(",")?;
    register_and_offset(parser).map(|(base, offset)| Ehabi::SetFp { frame, base, offset })
}

fn raw_unwind(parser: &mut Parser) -> Parsed<Ehabi> {
    let bytes = offset(parser)?;
    parser.expect(",")?;
    Ok(Ehabi::Raw(bytes, parser.byte_list()?))
}

/// A list such as `{d8-d11}`. No instruction of ARMv6-M has these registers.
fn list_of_doubles(parser: &mut Parser) -> Parsed<u32> {
    static NAMES: RegNames = RegNames { prefix: "d", first: PhysReg(0), count: 32, proper: &[], synonyms: &[] };
    static DOUBLES: RegView = RegView::new(&NAMES, PhysReg(0), 32, "a register among d0 to d31");
    parse_list_of(&DOUBLES, parser).map(|list| list.0 as u32)
}

/// A directive that chooses among modes, of which these are the ones that ARMv6-M has.
fn one_of(parser: &mut Parser, name: &str, choices: &[&str]) -> Parsed<()> {
    let (start, written) = (parser.position(), parser.rest().trim_ascii_end());
    if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(written)) {
        return Err(Mistake::new(start, format!("expected `{}`", choices.join("` or `"))));
    }
    parser.pass_through(name)
}

/// A directive that names a part of the machine. One of the `others` changes nothing, so text leaves it out: another
/// assembler would go on to refuse instructions of ARMv6-M, or to choose other encodings.
fn machine_part(parser: &mut Parser, name: &str, own: &[&str], others: &[&str]) -> Parsed<()> {
    let written = parser.rest().trim_ascii_end();
    if others.iter().any(|other| other.eq_ignore_ascii_case(written)) {
        parser.take_rest();
        return Ok(());
    }
    one_of(parser, name, own)
}

fn attribute(parser: &mut Parser) -> Parsed<()> {
    let (start, (tag, value)) = (parser.position(), parser.attribute(TAGS)?);
    // A reader tells a value's type from its tag.
    let is_text = matches!(tag, 4 | CPU_NAME_TAG) || tag > 32 && tag % 2 == 1;
    if is_text != matches!(value, Attribute::Text(_)) {
        return Err(Mistake::new(start, format!("this tag takes a {}", if is_text { "string" } else { "number" })));
    }
    let value = match value {
        Attribute::Number(flag) if tag == COMPATIBILITY_TAG => {
            parser.expect(",")?;
            Attribute::Both(flag, parser.attribute_text()?)
        }
        _ => value,
    };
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
