//! `.insn`, an instruction that no row describes: its bits, perhaps after its length, or a format and its fields.

use super::feature::ZCA;
use super::op::{ADDI, AUIPC, BEQ, C_BEQZ, C_J, JAL, LUI, SW};
use super::reg::FT0;
use super::{ANY, DOUBLE, OPERANDS, fixup, listing};
use crate::mc::{
    Codec, Effects, Encoded, Features, Immediate, Mistake, Opcode, Operand, OperandKind as Kind, Parsed, Parser,
    RegNames, RegView, Row,
};
use crate::support::bits::fits_unsigned;

#[rustfmt::skip]
const OPCODES: &[(&str, i64)] = &[
    ("LOAD", 0x03),  ("LOAD_FP", 0x07),  ("CUSTOM_0", 0x0b), ("MISC_MEM", 0x0f), ("OP_IMM", 0x13), ("AUIPC", 0x17),
    ("OP_IMM_32", 0x1b), ("STORE", 0x23), ("STORE_FP", 0x27), ("CUSTOM_1", 0x2b), ("AMO", 0x2f),   ("OP", 0x33),
    ("LUI", 0x37),   ("OP_32", 0x3b),    ("MADD", 0x43),     ("MSUB", 0x47),     ("NMSUB", 0x4b),  ("NMADD", 0x4f),
    ("OP_FP", 0x53), ("OP_V", 0x57),     ("CUSTOM_2", 0x5b), ("BRANCH", 0x63),   ("JALR", 0x67),   ("JAL", 0x6f),
    ("SYSTEM", 0x73), ("OP_VE", 0x77),   ("CUSTOM_3", 0x7b),
];

const fn field(name: &'static str, bits: u8) -> Kind {
    Kind::imm(name, Immediate::unsigned(bits))
}

const fn distance(name: &'static str, bits: u8) -> Kind {
    Kind::target(name, Immediate::signed(bits).multiple_of(2))
}

#[rustfmt::skip]
static FIELDS: &[Kind] = &[
    Kind::custom("opcode", &MajorOpcode { names: OPCODES, width: 7 }),
    Kind::custom("op", &MajorOpcode { names: &[("C0", 0), ("C1", 1), ("C2", 2)], width: 2 }),
    field("f2", 2), field("f3", 3), field("f4", 4), field("f6", 6), field("f7", 7), field("uimm6", 6), field("uimm8", 8),
    Kind::custom("r0", &ANY_FILE), Kind::custom("r1", &ANY_FILE), Kind::custom("r2", &ANY_FILE),
    Kind::custom("r3", &ANY_FILE), Kind::custom("r0'", &POPULAR), Kind::custom("r1'", &POPULAR),
    // These hide the kinds of the same names, whose branches may be replaced by longer ones.
    distance("branch", 13).with_fixups(&fixup::FIXED_BRANCH),
    distance("near", 9).with_fixups(&fixup::FIXED_SHORT_BRANCH),
    distance("hop", 12).with_fixups(&fixup::FIXED_SHORT_JUMP),
];

/// A format, and the instruction that has its symbolic operand in the same bits.
struct Format(Row, Option<Opcode>);

const fn format(syntax: &'static str, encoding: &'static str, like: Option<Opcode>) -> Format {
    static KINDS: &[&[Kind]] = &[FIELDS, OPERANDS];
    Format(Row::new(".insn", syntax, encoding, Features::NONE, Effects::PURE, KINDS), like)
}

#[rustfmt::skip]
static FORMATS: [Format; 19] = [
    format("r {opcode}, {f3}, {f7}, {r0}, {r1}, {r2}",        "f7 r2 r1 f3 r0 opcode", None),
    format("r {opcode}, {f3}, {f2}, {r0}, {r1}, {r2}, {r3}",  "r3 f2 r2 r1 f3 r0 opcode", None),
    format("r4 {opcode}, {f3}, {f2}, {r0}, {r1}, {r2}, {r3}", "r3 f2 r2 r1 f3 r0 opcode", None),
    format("i {opcode}, {f3}, {r0}, {r1}, {imm}",             "imm r1 f3 r0 opcode", Some(ADDI)),
    format("i {opcode}, {f3}, {r0}, {imm}({r1})",             "imm r1 f3 r0 opcode", Some(ADDI)),
    format("s {opcode}, {f3}, {r2}, {store}({r1})",           "store[11:5] r2 r1 f3 store[4:0] opcode", Some(SW)),
    format("b {opcode}, {f3}, {r1}, {r2}, {branch}", "branch[12|10:5] r2 r1 f3 branch[4:1|11] opcode", Some(BEQ)),
    format("u {opcode}, {r0}, {upper}",                       "upper r0 opcode", Some(LUI)),
    format("u {opcode}, {r0}, {pc_upper}",                    "pc_upper r0 opcode", Some(AUIPC)),
    format("j {opcode}, {r0}, {jump}",                        "jump[20|10:1|11|19:12] r0 opcode", Some(JAL)),

    format("cr {op}, {f4}, {r0}, {r1}",             "f4 r0 r1 op", None),
    format("ci {op}, {f3}, {r0}, {imm6}",           "f3 imm6[5] r0 imm6[4:0] op", None),
    format("ciw {op}, {f3}, {r0'}, {uimm8}",        "f3 uimm8 r0' op", None),
    format("css {op}, {f3}, {r0}, {uimm6}",         "f3 uimm6 r0 op", None),
    format("cl {op}, {f3}, {r0'}, {uimm5}({r1'})",  "f3 uimm5[4:2] r1' uimm5[1:0] r0' op", None),
    format("cs {op}, {f3}, {r0'}, {uimm5}({r1'})",  "f3 uimm5[4:2] r1' uimm5[1:0] r0' op", None),
    format("ca {op}, {f6}, {f2}, {r0'}, {r1'}",     "f6 r0' f2 r1' op", None),
    format("cb {op}, {f3}, {r0'}, {near}",          "f3 near[8|4:3] r0' near[7:6|2:1|5] op", Some(C_BEQZ)),
    format("cj {op}, {f3}, {hop}",                  "f3 hop[11|4|9:8|10|6|7|3:1|5] op", Some(C_J)),
];

pub(super) fn parse(parser: &mut Parser) -> Parsed<()> {
    let start = parser.position();
    let name = match parser.word() {
        "sb" => "b",
        "uj" => "j",
        name => name,
    };
    let fields = parser.position();
    let mut furthest = None::<Mistake>;
    for format in FORMATS.iter().filter(|format| format.0.mnemonic() == name) {
        parser.rewind(fields);
        match parser.operands_of(&format.0) {
            Ok(operands) => return emit(parser, format, &operands, fields),
            Err(mistake) => furthest = furthest.into_iter().chain([mistake]).reduce(Mistake::or_further),
        }
    }
    furthest.map_or(Ok(()), Err)?;
    parser.rewind(start);
    raw_bits(parser).map(|code| emit_bits(parser, code))
}

fn emit(parser: &mut Parser, Format(row, like): &Format, operands: &[Operand], at: usize) -> Parsed<()> {
    if row.size() == 2 && !parser.features().contains(ZCA) {
        return Err(parser.blame_statement("a compressed format needs +c or +zca"));
    }
    let code = row.encode(operands, parser.features()).expect("each operand has been checked");
    check_size(code.bits as u8, code.size as i64, at)?;
    let mut symbolic = row.operands().iter().zip(operands).filter(|(_, operand)| matches!(operand, Operand::Ref(_)));
    match (symbolic.next(), symbolic.next(), like) {
        (None, ..) => emit_bits(parser, code),
        (Some((kind, _)), None, &Some(like)) if !kind.fixups.is_empty() => {
            parser.out.unlisted_inst(row, operands, like);
        }
        _ => return Err(Mistake::expected(at, "fields whose values are known at this point")),
    }
    Ok(())
}

fn emit_bits(parser: &mut Parser, code: Encoded) {
    parser.out.raw_inst(code, &format!(".insn\t{}, {:#x}", code.size, { code.bits }));
}

fn check_size(first_byte: u8, stated: i64, at: usize) -> Parsed<()> {
    let size = listing::size(first_byte);
    if stated == size as i64 {
        return Ok(());
    } else if first_byte.trailing_ones() > 6 {
        return Err(Mistake::new(at, "instructions of more than 8 bytes are not supported"));
    }
    Err(Mistake::new(at, format!("the lowest bits of this instruction say that it has {size} bytes")))
}

fn raw_bits(parser: &mut Parser) -> Parsed<Encoded> {
    let start = parser.position();
    let first = parser.constant().map_err(|_| Mistake::expected(start, "a format such as `r` or `ci`, or a number"))?;
    let second = parser.optional(Parser::constant)?;
    parser.end()?;
    let bits = second.unwrap_or(first);
    let size = listing::size(bits as u8);
    let fits = size == 8 || fits_unsigned(bits, 8 * size as u32);
    check_size(bits as u8, if fits { second.map_or(size as i64, |_| first) } else { 0 }, start)?;
    Ok(Encoded { bits: (bits as u64).into(), size })
}

/// The lowest bits of an instruction, as a number or by their name in the manual.
struct MajorOpcode {
    names: &'static [(&'static str, i64)],
    width: u32,
}

impl Codec for MajorOpcode {
    fn width(&self) -> u32 {
        self.width
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let Operand::Imm(number) = operand else { return None };
        fits_unsigned(number, self.width).then_some(number as u64)
    }

    fn decode(&self, _: u64) -> Option<Operand> {
        None
    }

    fn describe(&self) -> String {
        format!("the name of an opcode, such as {}, or an integer of {} bits", self.names[2].0, self.width)
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let (start, word) = (parser.position(), parser.word());
        if let Some(&(_, number)) = self.names.iter().find(|known| known.0 == word) {
            return Ok(Operand::Imm(number));
        }
        parser.rewind(start);
        parser.value()
    }
}

/// An integer, float or vector register, whose number is among `count` from `first`.
struct RegisterField {
    first: u16,
    count: u16,
    description: &'static str,
}

const ANY_FILE: RegisterField = RegisterField { first: 0, count: 32, description: "a register" };
const POPULAR: RegisterField = RegisterField { first: 8, count: 8, description: "a register numbered from 8 to 15" };

impl Codec for RegisterField {
    fn width(&self) -> u32 {
        self.count.ilog2()
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let Operand::Reg(reg) = operand else { return None };
        (reg.0 % 32).checked_sub(self.first).filter(|&field| field < self.count).map(u64::from)
    }

    fn decode(&self, _: u64) -> Option<Operand> {
        None
    }

    fn describe(&self) -> String {
        self.description.into()
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        // Only its number matters, so a vector register passes for a float one.
        static VECTOR_NAMES: RegNames = RegNames { prefix: "v", first: FT0, count: 32, proper: &[], synonyms: &[] };
        static VECTORS: RegView = RegView::new(&VECTOR_NAMES, FT0, 32, "a register");
        let start = parser.position();
        let mut read = |view| {
            parser.rewind(start);
            parser.register(view)
        };
        read(&DOUBLE).or_else(|_| read(&VECTORS)).or_else(|_| read(&ANY)).map(Operand::Reg)
    }
}
