//! The kinds of operand that the rows name.

use super::csr::ControlRegister;
use super::feature::{E, RV32};
use super::fixup;
use super::reg::{A0, A1, A2, A3, A4, A5, A6, A7, FLOAT_NAMES, FS0, FT0, NAMES, S0, SP, UPPER, ZERO};
use super::rounding::Rounding;
use super::stack_list::ListAndAdjustment;
use crate::mc::Access::{Read, ReadWrite, Write};
use crate::mc::{Codec, Contents, Immediate, Operand, OperandKind as Kind, RegView};
use crate::support::bits::sign_extend;

const fn integers(description: &'static str) -> RegView {
    RegView::new(&NAMES, ZERO, 32, description).lacking(UPPER, E)
}

pub(crate) static ANY: RegView = integers("a register");
static NOT_ZERO: RegView = integers("a register other than zero").except(&[ZERO]);
static NOT_SP: RegView = integers("a register other than sp").except(&[SP]);
static NOT_ZERO_OR_SP: RegView = integers("a register other than zero and sp").except(&[ZERO, SP]);
static POPULAR: RegView = RegView::new(&NAMES, S0, 8, "one of s0, s1 and a0 to a5");
static SAVED: RegView = RegView::new(&NAMES, S0, 16, "one of s0 to s7")
    .except(&[A0, A1, A2, A3, A4, A5, A6, A7])
    .packed_into(3)
    .lacking(UPPER, E);

const fn floats(contents: Contents) -> RegView {
    RegView::new(&FLOAT_NAMES, FT0, 32, "a float register").holding(contents)
}

const fn popular_floats(contents: Contents) -> RegView {
    RegView::new(&FLOAT_NAMES, FS0, 8, "one of fs0, fs1 and fa0 to fa5").holding(contents)
}

pub(crate) static SINGLE: RegView = floats(Contents::Boxed { checked: true });
pub(crate) static DOUBLE: RegView = floats(Contents::Float(64));
static SINGLE_BITS: RegView = floats(Contents::Boxed { checked: false });
static POPULAR_SINGLE: RegView = popular_floats(Contents::Boxed { checked: false });
static POPULAR_DOUBLE: RegView = popular_floats(Contents::Float(64));

/// The operands of the rows that are `using S`, and `using D`. A load, a store or a move to or from an integer register
/// names `fbits`, which it takes as it is. `fother` has the other width.
pub(super) static SINGLES: &[Kind] = &float_operands(&SINGLE, &SINGLE_BITS, &POPULAR_SINGLE, &DOUBLE);
pub(super) static DOUBLES: &[Kind] = &float_operands(&DOUBLE, &DOUBLE, &POPULAR_DOUBLE, &SINGLE);

const fn float_operands(
    own: &'static RegView,
    bits: &'static RegView,
    popular: &'static RegView,
    other: &'static RegView,
) -> [Kind; 7] {
    [
        Kind::reg("fd", Write, own),
        Kind::reg("fs1", Read, own),
        Kind::reg("fs2", Read, own),
        Kind::reg("fs3", Read, own),
        Kind::reg("fbits", Read, bits),
        Kind::reg("fbits'", Read, popular),
        Kind::reg("fother", Read, other),
    ]
}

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
    Kind::custom("rm", &Rounding::USUAL),
    Kind::custom("idle_rm", &Rounding::IDLE),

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
    Kind::imm("byte", unsigned(2)),
    Kind::imm("half", unsigned(2).multiple_of(2)),
    Kind::imm("word", unsigned(7).multiple_of(4)),
    Kind::imm("double", unsigned(8).multiple_of(8)),
    Kind::imm("sp_word", unsigned(8).multiple_of(4)),
    Kind::imm("sp_double", unsigned(9).multiple_of(8)),
    Kind::imm("nzshamt", SHIFT.nonzero()),
    Kind::target("near", signed(9).multiple_of(2)).with_fixups(&fixup::SHORT_BRANCH),
    Kind::target("hop", signed(12).multiple_of(2)).with_fixups(&fixup::SHORT_JUMP),
    Kind::reg("saved1", Read, &SAVED),
    Kind::reg("saved2", Read, &SAVED),
    Kind::custom("pushed", &ListAndAdjustment { sign: -1 }),
    Kind::custom("popped", &ListAndAdjustment { sign: 1 }),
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
