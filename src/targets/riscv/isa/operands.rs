//! The kinds of operand that the rows name.

use super::csr::ControlRegister;
use super::feature::RV32;
use super::fixup;
use super::reg::{NAMES, S0, SP, ZERO};
use crate::mc::Access::{Read, ReadWrite, Write};
use crate::mc::{Codec, Immediate, Operand, OperandKind as Kind, RegView};
use crate::support::bits::sign_extend;

pub(crate) static ANY: RegView = RegView::new(&NAMES, ZERO, 32, "a register");
static NOT_ZERO: RegView = RegView::new(&NAMES, ZERO, 32, "a register other than zero").except(&[ZERO]);
static NOT_SP: RegView = RegView::new(&NAMES, ZERO, 32, "a register other than sp").except(&[SP]);
static NOT_ZERO_OR_SP: RegView =
    RegView::new(&NAMES, ZERO, 32, "a register other than zero and sp").except(&[ZERO, SP]);
static POPULAR: RegView = RegView::new(&NAMES, S0, 8, "one of s0, s1 and a0 to a5");

const fn signed(bits: u8) -> Immediate {
    Immediate::signed(bits)
}

const fn unsigned(bits: u8) -> Immediate {
    Immediate::unsigned(bits)
}

const SHIFT: Immediate = unsigned(6).narrowed_by(RV32);

#[rustfmt::skip]
pub(crate) static OPERANDS: &[Kind] = &[
    Kind::reg("rd", Write, &ANY),
    Kind::reg("rs1", Read, &ANY),
    Kind::reg("rs2", Read, &ANY),
    Kind::imm("imm", signed(12)).with_fixups(&fixup::LOAD_LOW),
    Kind::imm("store", signed(12)).with_fixups(&fixup::STORE_LOW),
    Kind::imm("upper", unsigned(20)).with_fixups(&fixup::UPPER),
    Kind::imm("pc_upper", unsigned(20)).with_fixups(&fixup::PC_UPPER),
    Kind::imm("simm12", signed(12)),
    Kind::imm("shamt", SHIFT),
    Kind::imm("uimm5", unsigned(5)),
    Kind::target("branch", signed(13).multiple_of(2)).with_fixups(&fixup::BRANCH),
    Kind::target("jump", signed(21).multiple_of(2)).with_fixups(&fixup::JUMP),
    Kind::target("far", signed(32)).with_fixups(&fixup::CALL).only_symbolic(),
    Kind::reg("scratch", Write, &NOT_ZERO),
    Kind::imm("tprel", unsigned(0)).with_fixups(&fixup::THREAD_POINTER).only_symbolic(),
    Kind::choice("order", &[("", 0), (".rl", 1), (".aq", 2), (".aqrl", 3)]),
    Kind::choice("pred", ACCESSES),
    Kind::choice("succ", ACCESSES),
    Kind::custom("csr", &ControlRegister),

    // Compressed instructions. As in the manual, a prime marks a three-bit register field.
    Kind::reg("rd'", Write, &POPULAR),
    Kind::reg("rs1'", Read, &POPULAR),
    Kind::reg("rs2'", Read, &POPULAR),
    Kind::reg("acc'", ReadWrite, &POPULAR),
    Kind::reg("acc", ReadWrite, &ANY),
    Kind::reg("nzacc", ReadWrite, &NOT_ZERO),
    Kind::reg("nzrd", Write, &NOT_ZERO),
    Kind::reg("nzrs1", Read, &NOT_ZERO),
    Kind::reg("nzrs2", Read, &NOT_ZERO),
    Kind::reg("lui_rd", Write, &NOT_SP),
    Kind::reg("lui_nzrd", Write, &NOT_ZERO_OR_SP),
    Kind::imm("imm6", signed(6)),
    Kind::imm("nzimm6", signed(6).nonzero()),
    Kind::custom("upper6", &SmallUpper),
    Kind::imm("frame", signed(10).multiple_of(16).nonzero()),
    Kind::imm("slot", unsigned(10).multiple_of(4).nonzero()),
    Kind::imm("word", unsigned(7).multiple_of(4)),
    Kind::imm("double", unsigned(8).multiple_of(8)),
    Kind::imm("sp_word", unsigned(8).multiple_of(4)),
    Kind::imm("sp_double", unsigned(9).multiple_of(8)),
    Kind::imm("nzshamt", SHIFT.nonzero()),
    Kind::target("near", signed(9).multiple_of(2)).with_fixups(&fixup::SHORT_BRANCH),
    Kind::target("hop", signed(12).multiple_of(2)).with_fixups(&fixup::SHORT_JUMP),
];

/// What a fence orders: device input and output, memory reads and writes.
#[rustfmt::skip]
const ACCESSES: &[(&str, i64)] = &[
    ("0", 0), ("w", 1), ("r", 2), ("rw", 3), ("o", 4), ("ow", 5), ("or", 6), ("orw", 7),
    ("i", 8), ("iw", 9), ("ir", 10), ("irw", 11), ("io", 12), ("iow", 13), ("ior", 14), ("iorw", 15),
];

/// The operand of `c.lui`: that of `lui`, when it is a sign-extended six-bit number other than 0.
struct SmallUpper;

impl Codec for SmallUpper {
    fn width(&self) -> u32 {
        6
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        match operand {
            Operand::Imm(value @ (1..=0x1f | 0xfffe0..=0xfffff)) => Some(value as u64),
            _ => None,
        }
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        (field != 0).then(|| Operand::Imm(sign_extend(field, 6) & 0xfffff))
    }

    fn describe(&self) -> String {
        "an integer in the range [1, 31] or [0xfffe0, 0xfffff]".into()
    }
}
