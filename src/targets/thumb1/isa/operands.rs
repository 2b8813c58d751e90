//! The kinds of operand that the rows name, and the fixups of those that may be labels.

use object::elf::{R_ARM_THM_PC9, R_ARM_THM_PC11, R_ARM_THM_PC22};

use super::lists::{List, Transfer};
use super::reg::{LR, NAMES, PC, R0, SP};
use crate::mc::Access::{Read, ReadWrite, Write};
use crate::mc::{
    Codec, Fixup, Immediate, Mistake, Modifier, Operand, OperandKind as Kind, Parsed, Parser, Printer, RegView,
};
use crate::support::bits::{fits_signed, sign_extend};

pub(crate) static LOW: RegView = RegView::new(&NAMES, R0, 8, "one of r0 to r7");
pub(super) static ANY: RegView = RegView::new(&NAMES, R0, 16, "a register");
static GENERAL: RegView = RegView::new(&NAMES, R0, 16, "a register other than sp and pc").except(&[SP, PC]);

const fn unsigned(bits: u8) -> Immediate {
    Immediate::unsigned(bits)
}

#[rustfmt::skip]
pub(crate) static OPERANDS: &[Kind] = &[
    Kind::reg("rd", Write, &LOW),
    Kind::reg("rdn", ReadWrite, &LOW),
    Kind::reg("rn", Read, &LOW),
    Kind::reg("rm", Read, &LOW),
    Kind::reg("rt", Read, &LOW),
    Kind::reg("hd", Write, &ANY),
    Kind::reg("hdn", ReadWrite, &ANY),
    Kind::reg("hn", Read, &ANY),
    Kind::reg("hm", Read, &ANY),
    Kind::reg("sd", Write, &GENERAL),
    Kind::reg("sn", Read, &GENERAL),

    Kind::imm("imm3", unsigned(3)),
    Kind::imm("imm4", unsigned(4)),
    Kind::imm("imm5", unsigned(5)),
    Kind::imm("imm8", unsigned(8)),
    Kind::imm("option", unsigned(4).in_hexadecimal(true)),
    Kind::imm("half", unsigned(6).multiple_of(2)),
    Kind::imm("word", unsigned(7).multiple_of(4)),
    Kind::imm("frame", unsigned(9).multiple_of(4)),
    Kind::imm("slot", unsigned(10).multiple_of(4)),
    Kind::custom("right", &RightShift),
    Kind::custom("minus", &Negative),

    Kind::target("near", Immediate::signed(9).multiple_of(2)).with_fixups(&BRANCH),
    Kind::target("jump", Immediate::signed(12).multiple_of(2)).with_fixups(&JUMP),
    Kind::custom("far", &CallDistance).with_fixups(&CALL),
    Kind::custom("literal", &WordDistance { is_load: true }).with_fixups(&LITERAL),
    Kind::custom("nearby", &WordDistance { is_load: false }).with_fixups(&NEARBY),

    Kind::custom("pushed", &List { ninth: LR }),
    Kind::custom("popped", &List { ninth: PC }),
    Kind::custom("stored", &Transfer { is_load: false }),
    Kind::custom("loaded", &Transfer { is_load: true }),

    Kind::choice("cond", &[
        ("eq", 0), ("ne", 1), ("hs", 2), ("lo", 3), ("mi", 4), ("pl", 5), ("vs", 6), ("vc", 7),
        ("hi", 8), ("ls", 9), ("ge", 10), ("lt", 11), ("gt", 12), ("le", 13), ("cs", 2), ("cc", 3),
    ]),
    Kind::choice("effect", &[("ie", 0), ("id", 1)]),
    Kind::choice("masks", &[("i", 2)]),
    Kind::choice("domain", &[
        ("sy", 15), ("st", 14), ("ish", 11), ("ishst", 10), ("nsh", 7), ("nshst", 6), ("osh", 3), ("oshst", 2),
    ]),
    Kind::choice("special", &[
        ("apsr", 0), ("iapsr", 1), ("eapsr", 2), ("xpsr", 3), ("ipsr", 5), ("epsr", 6), ("iepsr", 7), ("msp", 8),
        ("psp", 9), ("primask", 16), ("control", 20),
        ("apsr_nzcvq", 0), ("iapsr_nzcvq", 1), ("eapsr_nzcvq", 2), ("xpsr_nzcvq", 3),
    ]),
];

/// The program counter reads as four more than the address of the instruction.
fn from_pc(target: i64, here: i64) -> i64 {
    target.wrapping_sub(here).wrapping_sub(4)
}

pub(super) fn from_aligned_pc(target: i64, here: i64) -> i64 {
    from_pc(target, here & !3)
}

static BRANCH: [Fixup; 1] =
    [Fixup::new(Modifier::NONE, "fixup_arm_thumb_bcc", R_ARM_THM_PC9).relative(from_pc).with_idle_operator()];
static JUMP: [Fixup; 1] =
    [Fixup::new(Modifier::NONE, "fixup_arm_thumb_br", R_ARM_THM_PC11).relative(from_pc).with_idle_operator()];
static CALL: [Fixup; 1] =
    [Fixup::new(Modifier::NONE, "fixup_arm_thumb_bl", R_ARM_THM_PC22).relative(from_pc).with_idle_operator()];
static LITERAL: [Fixup; 1] =
    [Fixup::unrelocated(Modifier::NONE, "fixup_arm_thumb_cp").relative(from_aligned_pc).shunning_registers()];
static NEARBY: [Fixup; 1] =
    [Fixup::unrelocated(Modifier::NONE, "fixup_thumb_adr_pcrel_10").relative(from_aligned_pc).shunning_registers()];

pub(super) fn number(operand: Operand) -> Option<i64> {
    if let Operand::Imm(value) = operand { Some(value) } else { None }
}

/// From 1 to 32, which is stored as 0.
struct RightShift;

impl Codec for RightShift {
    fn width(&self) -> u32 {
        5
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|amount| (1..=32).contains(amount)).map(|amount| amount as u64 % 32)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(if field == 0 { 32 } else { field as i64 }))
    }

    fn describe(&self) -> String {
        "an integer in the range [1, 32]".into()
    }
}

/// The operand of an alias that stands for the opposite operation.
struct Negative;

impl Codec for Negative {
    fn width(&self) -> u32 {
        0
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|&value| value < 0).map(|_| 0)
    }

    fn decode(&self, _field: u64) -> Option<Operand> {
        None
    }

    fn describe(&self) -> String {
        "the negative of one".into()
    }
}

/// The distance of `bl`. Bits 22 and 23 are stored inverted unless it is negative.
struct CallDistance;

impl CallDistance {
    fn flip(bits: u64) -> u64 {
        if bits >> 24 & 1 == 0 { bits ^ 3 << 22 } else { bits }
    }
}

impl Codec for CallDistance {
    fn width(&self) -> u32 {
        25
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let distance = number(operand).filter(|&distance| fits_signed(distance, 25) && distance % 2 == 0)?;
        Some(Self::flip(distance as u64) & 0x1ff_ffff)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(sign_extend(Self::flip(field), 25)))
    }

    fn describe(&self) -> String {
        "a label or a multiple of 2 in the range [-16777216, 16777214]".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let Some((distance, address)) = number(operand).zip(printer.address) else {
            return printer.text("#").value(operand);
        };
        let target = u64::from(address.wrapping_add_signed(distance + 4) as u32);
        printer.target = Some(target);
        printer.display(format_args!("{target:#x}"));
    }
}

/// How far ahead of the aligned program counter a word is.
struct WordDistance {
    is_load: bool,
}

impl Codec for WordDistance {
    fn width(&self) -> u32 {
        8
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|distance| distance & !0x3fc == 0).map(|distance| distance as u64 / 4)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(4 * field as i64))
    }

    fn describe(&self) -> String {
        "a label at a multiple of 4 in the range [0, 1020] ahead".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        match operand {
            Operand::Imm(distance) if self.is_load => {
                printer.text("[pc, #").number(distance);
                printer.text("]");
            }
            Operand::Imm(distance) => _ = printer.text("#").display(distance),
            _ => printer.value(operand),
        }
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        if !(self.is_load && parser.eat("[")) {
            let operand = parser.value()?;
            let is_allowed = !self.is_load || number(operand).is_none();
            return if is_allowed { Ok(operand) } else { Err(Mistake::expected(start, "a label")) };
        }
        static BASE: RegView = RegView::new(&NAMES, PC, 1, "`pc`");
        parser.register(&BASE)?;
        let distance = parser.optional(|parser| {
            parser.eat("#");
            parser.constant()
        })?;
        parser.expect("]").map(|()| Operand::Imm(distance.unwrap_or(0)))
    }
}
