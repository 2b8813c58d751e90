//! RISC-V's own directives.

use super::elf::{ARCH_TAG, STACK_ALIGN_TAG};
use super::feature::{self, EXACT, FEATURES, PIC, RELAX, RV64, changed};
use super::modifier::DTPREL;
use super::{ANY, DOUBLE, OPERANDS};
use crate::mc::{
    Attribute, Codec, Effects, Encoded, Expr, Features, Immediate, Mistake, Operand, OperandKind, Parsed, Parser,
    Printer, Reference, Row,
};
use crate::support::bits::fits_unsigned;

pub(super) fn parse(name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    Some(match name {
        ".option" => option(parser),
        ".attribute" => attribute(parser),
        ".insn" => insn(parser),
        ".dtprelword" => thread_local_offset(parser, name, 4),
        ".dtpreldword" => thread_local_offset(parser, name, 8),
        _ => return None,
    })
}

fn thread_local_offset(parser: &mut Parser, name: &str, size: u8) -> Parsed<()> {
    let start = parser.position();
    let Expr::Ref(reference) = parser.expression()? else {
        return Err(Mistake::expected(start, "a thread-local symbol"));
    };
    parser.end()?;
    let print = |printer: &mut Printer| _ = printer.text("\t").text(name).text("\t").reference(reference);
    parser.out.data_as(size, Reference { modifier: DTPREL, ..reference }, print);
    Ok(())
}

fn option(parser: &mut Parser) -> Parsed<()> {
    let (start, features) = (parser.position(), parser.features());
    let features = match parser.word() {
        "push" => {
            parser.saved_features().push(features);
            features
        }
        "pop" => {
            parser.saved_features().pop().ok_or_else(|| Mistake::new(start, "no `.option push` comes before this"))?
        }
        "rvc" => changed(features, "+c"),
        "norvc" => changed(features, "-zca"),
        "relax" => features | RELAX,
        "norelax" => features - RELAX,
        "pic" => features | PIC,
        "nopic" => features - PIC,
        "exact" => (features | EXACT) - RELAX,
        "noexact" => (features - EXACT) | RELAX,
        "arch" => parser.expect(",").and_then(|()| extensions(parser))?,
        _ => {
            return Err(Mistake::expected(
                start,
                "push, pop, arch, or one of rvc, relax, pic and exact, or `no` and that",
            ));
        }
    };
    parser.end()?;
    feature::check(features).map_err(|why| Mistake::new(start, why))?;
    parser.out.assume_features(features);
    parser.rewind(start);
    parser.pass_through(".option")
}

/// Reads a whole architecture string, or changes such as `+zbb, -c`.
fn extensions(parser: &mut Parser) -> Parsed<Features> {
    let mut features = parser.features();
    parser.list(|parser| {
        let (start, item) = (parser.position(), parser.take_while(|byte| byte != b',').trim_ascii_end());
        if !item.starts_with(['+', '-']) {
            features = architecture(features, item, start)?;
        } else if !features.apply(feature::without_version(item), FEATURES).is_empty() {
            parser.warn(start, format!("the extension `{}` is not supported, and is ignored", &item[1..]));
        }
        Ok(())
    })?;
    Ok(features)
}

fn architecture(features: Features, text: &str, at: usize) -> Parsed<Features> {
    let example =
        if features.contains(RV64) { "an architecture such as rv64imac" } else { "an architecture such as rv32imac" };
    feature::with_architecture(features, text).ok_or_else(|| Mistake::expected(at, example))
}

fn attribute(parser: &mut Parser) -> Parsed<()> {
    const TAGS: &[(&str, u32)] = &[
        ("stack_align", STACK_ALIGN_TAG),
        ("arch", ARCH_TAG),
        ("unaligned_access", 6),
        ("priv_spec", 8),
        ("priv_spec_minor", 10),
        ("priv_spec_revision", 12),
        ("atomic_abi", 14),
    ];
    let start = parser.position();
    let (tag, mut value) = parser.attribute(TAGS)?;
    // A reader tells a value's type from its tag.
    if (tag % 2 == 1) != matches!(value, Attribute::Text(_)) {
        return Err(Mistake::new(start, "an odd tag takes a string, and an even one a number"));
    }
    if let (ARCH_TAG, Attribute::Text(text)) = (tag, &mut value) {
        let features = architecture(parser.features(), text, start)?;
        feature::check(features).map_err(|why| Mistake::new(start, why))?;
        parser.out.declare_features(features);
        // Linkers want each extension apart, with its version.
        if !text.split('_').all(|part| part.ends_with(|c: char| c.is_ascii_digit())) {
            *text = feature::architecture(features);
        }
    }
    parser.out.attribute(tag, value);
    Ok(())
}

/// Reads an instruction that no row describes: its bits, perhaps after its length, or a format and its fields.
fn insn(parser: &mut Parser) -> Parsed<()> {
    static FIELDS: &[OperandKind] = &[
        OperandKind::imm("opcode", Immediate::unsigned(7)),
        OperandKind::imm("f2", Immediate::unsigned(2)),
        OperandKind::imm("f3", Immediate::unsigned(3)),
        OperandKind::imm("f7", Immediate::unsigned(7)),
        OperandKind::imm("uimm20", Immediate::unsigned(20)),
        OperandKind::custom("r0", &EitherRegister),
        OperandKind::custom("r1", &EitherRegister),
        OperandKind::custom("r2", &EitherRegister),
        OperandKind::custom("r3", &EitherRegister),
    ];
    static KINDS: &[&[OperandKind]] = &[OPERANDS, FIELDS];
    const fn format(name: &'static str, syntax: &'static str, encoding: &'static str) -> Row {
        Row::new(name, syntax, encoding, Features::NONE, Effects::PURE, KINDS)
    }
    static FORMATS: [Row; 6] = [
        format("r", "r {opcode}, {f3}, {f7}, {r0}, {r1}, {r2}", "f7 r2 r1 f3 r0 opcode"),
        format("r4", "r4 {opcode}, {f3}, {f2}, {r0}, {r1}, {r2}, {r3}", "r3 f2 r2 r1 f3 r0 opcode"),
        format("i", "i {opcode}, {f3}, {r0}, {r1}, {simm12}", "simm12 r1 f3 r0 opcode"),
        format("i", "i {opcode}, {f3}, {r0}, {simm12}({rs1})", "simm12 rs1 f3 r0 opcode"),
        format("s", "s {opcode}, {f3}, {r2}, {simm12}({rs1})", "simm12[11:5] r2 rs1 f3 simm12[4:0] opcode"),
        format("u", "u {opcode}, {r0}, {uimm20}", "uimm20 r0 opcode"),
    ];

    let (start, name) = (parser.position(), parser.word());
    let fields = parser.position();
    let attempts = FORMATS.iter().filter(|row| row.name == name).map(|row| {
        parser.rewind(fields);
        let operands = parser.operands_of(row)?;
        let is_known = !operands.iter().any(|operand| matches!(operand, Operand::Ref(_)));
        let code = row.encode(&operands, Features::NONE).ok().filter(|_| is_known);
        code.ok_or_else(|| Mistake::expected(fields, "fields whose values are known at this point"))
    });
    let code = match attempts.reduce(Result::or) {
        Some(code) => code?,
        None => {
            parser.rewind(start);
            raw_bits(parser)?
        }
    };
    parser.take_rest();
    parser.out.raw_inst(code, &format!(".insn\t{}, {:#x}", code.size, code.bits));
    Ok(())
}

/// An integer register or a float one.
struct EitherRegister;

impl Codec for EitherRegister {
    fn width(&self) -> u32 {
        5
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        if let Operand::Reg(reg) = operand { Some(u64::from(reg.0) % 32) } else { None }
    }

    fn decode(&self, _: u64) -> Option<Operand> {
        None
    }

    fn describe(&self) -> String {
        "a register".into()
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        let reg = parser.register(&DOUBLE).or_else(|_| {
            parser.rewind(start);
            parser.register(&ANY)
        });
        reg.map(Operand::Reg)
    }
}

fn raw_bits(parser: &mut Parser) -> Parsed<Encoded> {
    let (start, first) = (parser.position(), parser.constant()?);
    let second = parser.optional(Parser::constant)?;
    parser.end()?;
    let bits = second.unwrap_or(first);
    let size = super::listing::size(bits as u8);
    if second.is_some() && first != size as i64 || size < 8 && !fits_unsigned(bits, 8 * size as u32) {
        return Err(Mistake::new(start, format!("the lowest bits of this instruction say that it has {size} bytes")));
    }
    Ok(Encoded { bits: (bits as u64).into(), size })
}
