//! The kinds of operand that the rows name.
//!
//! A row that exists at two widths takes `d`, `n`, `m` and the like from the list for its width, and a load or a store
//! takes its offsets from the list for its size. Every row can use [`COMMON`].

use super::codecs::{
    Adjustment, Bitmask, ByteMask, ExceptionCode, FractionBits, Offset, Position, RegisterPair, SmallFloat, Value,
};
use super::reg::{self, SP, v, x};
use super::system_registers::SystemRegister;
use super::{address_parts, fixup, system};
use crate::mc::Access::{Read, ReadWrite, Write};
use crate::mc::Contents::{Float, Int};
use crate::mc::{Immediate, OperandKind as Kind, Parsed, Parser, PhysReg, RegView};

pub(super) static W: RegView = RegView::new(&reg::W, x(0), 32, "a 32-bit register").holding(Int(32));
pub(super) static X: RegView = RegView::new(&reg::X, x(0), 32, "a 64-bit register");
static W_OR_SP: RegView = RegView::new(&reg::W, x(0), 32, "a 32-bit register or wsp").holding(Int(32)).ending_with(SP);
static X_OR_SP: RegView = RegView::new(&reg::X, x(0), 32, "a 64-bit register or sp").ending_with(SP);
static ONLY_WSP: RegView = RegView::new(&reg::W, SP, 1, "wsp");
static ONLY_SP: RegView = RegView::new(&reg::X, SP, 1, "sp");
static V: RegView = RegView::new(&reg::V, v(0), 32, "a vector register");
static B: RegView = RegView::new(&reg::B, v(0), 32, "one of b0 to b31").holding(Int(8));
static H: RegView = RegView::new(&reg::H, v(0), 32, "one of h0 to h31").holding(Float(16));
static S: RegView = RegView::new(&reg::S, v(0), 32, "one of s0 to s31").holding(Float(32));
static D: RegView = RegView::new(&reg::D, v(0), 32, "one of d0 to d31").holding(Float(64));
static Q: RegView = RegView::new(&reg::Q, v(0), 32, "one of q0 to q31");

/// Reads an integer register, and says whether it has 64 bits.
pub(super) fn either_width(parser: &mut Parser) -> Parsed<(PhysReg, bool)> {
    let start = parser.position();
    parser.register(&W).map(|reg| (reg, false)).or_else(|_| {
        parser.rewind(start);
        Ok((parser.register(&X)?, true))
    })
}

const fn unsigned(bits: u8) -> Immediate {
    Immediate::unsigned(bits)
}

const fn decimal(bits: u8) -> Immediate {
    unsigned(bits).in_hexadecimal(false)
}

const fn words(bits: u8) -> Immediate {
    Immediate::signed(bits + 2).multiple_of(4)
}

macro_rules! integer_kinds {
    ($list:ident, $width:literal, $log:literal, $any:ident, $or_sp:ident, $sp:ident, $sizes:expr, $extends:expr, $lsl:expr) => {
        pub(super) static $list: &[Kind] = &[
            Kind::reg("d", Write, &$any),
            Kind::reg("d2", Write, &$any),
            Kind::reg("n", Read, &$any),
            Kind::reg("m", Read, &$any),
            Kind::reg("a", Read, &$any),
            Kind::reg("acc", ReadWrite, &$any),
            Kind::reg("dsp", Write, &$or_sp),
            Kind::reg("nsp", Read, &$or_sp),
            Kind::reg("stack", Read, &$sp),
            Kind::custom("expected", &RegisterPair(&$any)),
            Kind::custom("wanted", &RegisterPair(&$any)),
            Kind::custom("bitmask", &Bitmask($width)),
            Kind::custom("value", &Value($width)),
            Kind::custom("shift", &Adjustment { names: &["lsl", "lsr", "asr"], amount_bits: 6, most: $width - 1 }),
            Kind::custom(
                "turn",
                &Adjustment { names: &["lsl", "lsr", "asr", "ror"], amount_bits: 6, most: $width - 1 },
            ),
            Kind::custom("extend", &Adjustment { names: $extends, amount_bits: 3, most: 4 }),
            // The extension that changes nothing is written as a shift next to the stack pointer.
            Kind::custom("lsl", &Adjustment { names: $lsl, amount_bits: 3, most: 4 }),
            Kind::custom("hw", &Position { step: 16, count: $width / 16 }),
            Kind::custom("fraction", &FractionBits($width)),
            Kind::imm("immr", unsigned($log)),
            Kind::imm("imms", unsigned($log)),
            Kind::imm("lsb", decimal($log)),
            Kind::imm("length", decimal($log + 1).nonzero()),
            Kind::choice("size", $sizes),
        ];
    };
}

#[rustfmt::skip]
integer_kinds!(WORD, 32, 5, W, W_OR_SP, ONLY_WSP, &[("b", 0), ("h", 1), ("", 2)],
    &["uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"], &["", "", "lsl"]);
#[rustfmt::skip]
integer_kinds!(DOUBLEWORD, 64, 6, X, X_OR_SP, ONLY_SP, &[("", 3)],
    &["uxtb", "uxth", "uxtw", "", "sxtb", "sxth", "sxtw"], &["", "", "", "lsl"]);

const fn float_kinds(view: &'static RegView) -> [Kind; 4] {
    [Kind::reg("d", Write, view), Kind::reg("n", Read, view), Kind::reg("m", Read, view), Kind::reg("a", Read, view)]
}

pub(super) static SINGLE: &[Kind] = &float_kinds(&S);
pub(super) static DOUBLE: &[Kind] = &float_kinds(&D);

/// An index is `is_signed << 1 | is_scaled`.
macro_rules! access_kinds {
    ($($list:ident $size:literal $log:literal $fixups:ident;)*) => {$(
        pub(super) static $list: &[Kind] = &[
            Kind::custom("offset", &Offset { bits: 12, step: $size, is_signed: false }).with_fixups(&fixup::$fixups),
            Kind::custom("pair_offset", &Offset { bits: 7, step: $size, is_signed: true }),
            Kind::imm("pair_step", Immediate::signed(7 + $log).multiple_of($size)),
            Kind::choice("windex", &[
                (", uxtw", 0), (concat!(", uxtw #", $log), 1), (", sxtw", 2), (concat!(", sxtw #", $log), 3),
                (concat!(", uxtw ", $log), 1), (concat!(", sxtw ", $log), 3), (", uxtw #0", 0), (", sxtw #0", 2),
            ]),
            Kind::choice("xindex", &[
                ("", 0), (concat!(", lsl #", $log), 1), (", sxtx", 2), (concat!(", sxtx #", $log), 3),
                (concat!(", lsl ", $log), 1), (", lsl #0", 0),
            ]),
        ];
    )*};
}

access_kinds! {
    SIZE_1   1  0  ACCESS_1;
    SIZE_2   2  1  ACCESS_2;
    SIZE_4   4  2  ACCESS_4;
    SIZE_8   8  3  ACCESS_8;
    SIZE_16 16  4  ACCESS_16;
}

#[rustfmt::skip]
const CONDITIONS: &[(&str, i64)] = &[
    ("eq", 0), ("ne", 1), ("hs", 2), ("lo", 3), ("mi", 4), ("pl", 5), ("vs", 6), ("vc", 7), ("hi", 8), ("ls", 9),
    ("ge", 10), ("lt", 11), ("gt", 12), ("le", 13), ("al", 14), ("nv", 15), ("cs", 2), ("cc", 3),
];

#[rustfmt::skip]
const OPPOSITE_CONDITIONS: &[(&str, i64)] = &[
    ("eq", 1), ("ne", 0), ("hs", 3), ("lo", 2), ("mi", 5), ("pl", 4), ("vs", 7), ("vc", 6), ("hi", 9), ("ls", 8),
    ("ge", 11), ("lt", 10), ("gt", 13), ("le", 12), ("cs", 3), ("cc", 2),
];

#[rustfmt::skip]
pub(crate) static COMMON: &[Kind] = &[
    Kind::reg("wd", Write, &W), Kind::reg("wd2", Write, &W), Kind::reg("wn", Read, &W), Kind::reg("wm", Read, &W),
    Kind::reg("xd", Write, &X), Kind::reg("xd2", Write, &X), Kind::reg("xn", Read, &X), Kind::reg("xm", Read, &X),
    Kind::reg("sd", Write, &S), Kind::reg("sd2", Write, &S), Kind::reg("sn", Read, &S), Kind::reg("sm", Read, &S),
    Kind::reg("dd", Write, &D), Kind::reg("dd2", Write, &D), Kind::reg("dn", Read, &D), Kind::reg("dm", Read, &D),
    Kind::reg("qd", Write, &Q), Kind::reg("qd2", Write, &Q), Kind::reg("qn", Read, &Q), Kind::reg("qm", Read, &Q),
    Kind::reg("bd", Write, &B), Kind::reg("bn", Read, &B), Kind::reg("hd", Write, &H), Kind::reg("hn", Read, &H),
    Kind::reg("vd", Write, &V), Kind::reg("vn", Read, &V), Kind::reg("vm", Read, &V), Kind::reg("vacc", ReadWrite, &V),
    Kind::reg("xa", Read, &X),
    Kind::reg("base", Read, &X_OR_SP),
    Kind::reg("moved", ReadWrite, &X_OR_SP),

    Kind::imm("imm12", unsigned(12)).with_fixups(&fixup::ADD),
    Kind::custom("lsl12", &Position { step: 12, count: 2 }),
    Kind::custom("xextend", &Adjustment { names: &["", "", "", "uxtx", "", "", "", "sxtx"], amount_bits: 3, most: 4 }),
    Kind::imm("imm16", unsigned(16)),
    Kind::imm("part", unsigned(16)).with_fixups(&address_parts::FIXUPS),
    Kind::imm("imm8", unsigned(8)),
    Kind::custom("code", &ExceptionCode),
    Kind::imm("imm5", unsigned(5)),
    Kind::imm("imm4", unsigned(4)),
    Kind::imm("option", decimal(4)),
    Kind::imm("lane", decimal(1)),
    Kind::imm("hint", unsigned(7)),
    Kind::custom("unscaled", &Offset { bits: 9, step: 1, is_signed: true }),
    Kind::imm("step", Immediate::signed(9)),
    Kind::custom("float", &SmallFloat),
    Kind::custom("bytemask", &ByteMask),
    Kind::custom("lsl8", &Position { step: 8, count: 4 }),

    Kind::choice("cond", CONDITIONS),
    Kind::choice("opposite", OPPOSITE_CONDITIONS),
    Kind::choice("acquire", &[("", 0), ("a", 1)]),
    Kind::choice("release", &[("", 0), ("l", 1)]),
    Kind::choice("signaling", &[("", 0), ("e", 1)]),
    Kind::choice("rounding", &[("n", 0), ("p", 1), ("m", 2), ("z", 3), ("a", 4), ("x", 6), ("i", 7)]),
    // The rounding mode, then the opcode.
    Kind::choice("conversion", &[
        ("ns", 0o00), ("nu", 0o01), ("as", 0o04), ("au", 0o05), ("ps", 0o10), ("pu", 0o11), ("ms", 0o20), ("mu", 0o21),
        ("zs", 0o30), ("zu", 0o31),
    ]),
    Kind::choice("sign", &[("s", 0), ("u", 1)]),
    Kind::choice("bytes", &[(".8b", 0), (".16b", 1)]),
    Kind::choice("singles", &[(".2s", 0), (".4s", 1)]),
    Kind::choice("update", &[
        ("add", 0), ("clr", 1), ("eor", 2), ("set", 3), ("smax", 4), ("smin", 5), ("umax", 6), ("umin", 7),
    ]),
    Kind::custom("barrier", &system::Barrier),
    Kind::choice("prefetch", system::PREFETCHES),
    Kind::choice("cache", system::DATA_CACHE),
    Kind::choice("icache", system::INSTRUCTION_CACHE),
    Kind::choice("translation", system::TRANSLATIONS),
    Kind::choice("entries", system::TLB_ENTRIES),
    Kind::choice("tlb", system::WHOLE_TLBS),
    Kind::imm("op1", unsigned(3)),
    Kind::choice("crn", system::CONTROL_NUMBERS),
    Kind::choice("crm", system::CONTROL_NUMBERS),
    Kind::imm("op2", unsigned(3)),
    Kind::choice("level", &[("1", 1), ("2", 2), ("3", 3)]),
    Kind::choice("signing", system::SIGNING_HINTS),
    Kind::choice("arrivals", &[("", 32), ("c", 34), ("j", 36), ("jc", 38)]),
    Kind::custom("sysreg", &SystemRegister { is_written: false }),
    Kind::custom("writable", &SystemRegister { is_written: true }),

    Kind::target("jump", words(26)).with_fixups(&fixup::JUMP),
    Kind::target("callee", words(26)).with_fixups(&fixup::CALL),
    Kind::target("branch", words(19)).with_fixups(&fixup::BRANCH),
    Kind::target("near", words(14)).with_fixups(&fixup::BIT_BRANCH),
    Kind::target("literal", words(19)).with_fixups(&fixup::LITERAL),
    Kind::target("label", Immediate::signed(21)).with_fixups(&fixup::NEARBY),
    Kind::target("page", Immediate::signed(33).multiple_of(4096)).with_fixups(&fixup::PAGE),
    Kind::target("high", unsigned(0).nonzero()).with_fixups(&fixup::ADD_HIGH).only_symbolic(),
    Kind::imm("descriptor", unsigned(0)).with_fixups(&fixup::DESCRIPTOR_CALL).only_symbolic(),
];
