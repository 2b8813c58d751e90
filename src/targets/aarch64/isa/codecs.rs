//! The operands that have an encoding or a spelling of their own.

use super::bitmask;
use crate::mc::{Codec, Mistake, Modifier, Operand, Parsed, Parser, PhysReg, Printer, RegView};
use crate::support::bits::{fits_signed, fits_unsigned, low_mask, sign_extend};

pub(super) fn number(operand: Operand) -> Option<i64> {
    if let Operand::Imm(value) = operand { Some(value) } else { None }
}

fn printed_number(operand: Operand) -> i64 {
    number(operand).expect("only a number is encoded here")
}

/// A number that a register of this width can hold, signed or not.
fn register_value(operand: Operand, width: u32) -> Option<u64> {
    let value = number(operand).filter(|&value| fits_signed(value, width) || fits_unsigned(value, width))?;
    Some(value as u64 & low_mask(width))
}

/// The immediate of a logical instruction of this width.
pub(super) struct Bitmask(pub(super) u32);

impl Codec for Bitmask {
    fn width(&self) -> u32 {
        13
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        bitmask::encode(register_value(operand, self.0)?, self.0)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        bitmask::decode(field, self.0).map(|value| Operand::Imm(value as i64))
    }

    fn describe(&self) -> String {
        format!("a {}-bit pattern that repeats one run of ones", self.0)
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        printer.display(format_args!("{:#x}", printed_number(operand) as u64 & low_mask(self.0)));
    }
}

/// Any number of this width. Only aliases have it.
pub(super) struct Value(pub(super) u32);

impl Codec for Value {
    fn width(&self) -> u32 {
        self.0
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        register_value(operand, self.0)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        format!("an integer of {} bits", self.0)
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        printer.number(sign_extend(printed_number(operand) as u64, self.0));
    }
}

/// What is done to the operand before it, such as `, lsl #3` or `, sxtw`. It is `kind << amount_bits | amount`.
pub(super) struct Adjustment {
    /// The name of each kind, or nothing for one that is not allowed. An `lsl` by 0 is left out.
    pub(super) names: &'static [&'static str],
    pub(super) amount_bits: u32,
    pub(super) most: i64,
}

/// Unlike a shift, an extension needs no amount.
fn is_extension(name: &str) -> bool {
    name.len() == "uxtb".len()
}

impl Adjustment {
    fn split(&self, value: i64) -> Option<(&'static str, i64)> {
        let name = self.names.get(usize::try_from(value >> self.amount_bits).ok()?).filter(|name| !name.is_empty())?;
        Some((*name, value & low_mask(self.amount_bits) as i64)).filter(|&(_, amount)| amount <= self.most)
    }
}

impl Codec for Adjustment {
    fn width(&self) -> u32 {
        self.amount_bits + self.names.len().next_power_of_two().ilog2()
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|&value| self.split(value).is_some()).map(|value| value as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        self.split(field as i64).map(|_| Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        let names: Vec<_> = self.names.iter().copied().filter(|name| !name.is_empty()).collect();
        format!("a comma and {}, by an amount in the range [0, {}]", names.join(" or "), self.most)
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        match self.split(printed_number(operand)).expect("the operand has been checked") {
            ("lsl", 0) => printer,
            (name, 0) if is_extension(name) => printer.text(", ").text(name),
            (name, amount) => printer.text(", ").text(name).text(" #").display(amount),
        };
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        let is_written = parser.eat(",");
        let name = if is_written { parser.word() } else { "lsl" };
        let kind = self.names.iter().position(|known| !name.is_empty() && known.eq_ignore_ascii_case(name));
        let kind = kind.ok_or_else(|| Mistake::expected(start, ""))? as i64;
        let has_amount = is_written && !parser.is_at_end();
        if is_written && !has_amount && !is_extension(name) {
            return Err(Mistake::expected(parser.position(), "the amount of the shift"));
        }
        if has_amount {
            parser.eat("#");
        }
        Ok(Operand::Imm(kind << self.amount_bits | if has_amount { parser.constant_in(0..=self.most)? } else { 0 }))
    }
}

/// `, lsl #amount` after an immediate, for an amount of `step` times its field.
pub(super) struct Position {
    pub(super) step: i64,
    pub(super) count: i64,
}

impl Codec for Position {
    fn width(&self) -> u32 {
        self.count.ilog2()
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let amount = number(operand).filter(|amount| amount % self.step == 0)?;
        (0..self.count).contains(&(amount / self.step)).then_some((amount / self.step) as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        (field < self.count as u64).then_some(Operand::Imm(field as i64 * self.step))
    }

    fn describe(&self) -> String {
        format!("`, lsl` by a multiple of {} up to {}", self.step, self.step * (self.count - 1))
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        if let amount @ 1.. = printed_number(operand) {
            printer.text(", lsl #").display(amount);
        }
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let amount = parser.optional(|parser| parser.expect("lsl").and_then(|()| parser.value()))?;
        Ok(amount.unwrap_or(Operand::Imm(0)))
    }
}

/// `, #offset` after a base register, or nothing for 0. Its field counts steps.
pub(super) struct Offset {
    pub(super) bits: u32,
    pub(super) step: i64,
    pub(super) is_signed: bool,
}

impl Offset {
    fn steps(&self) -> std::ops::Range<i64> {
        if self.is_signed { -1 << (self.bits - 1)..1 << (self.bits - 1) } else { 0..1 << self.bits }
    }
}

impl Codec for Offset {
    fn width(&self) -> u32 {
        self.bits
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let offset = number(operand).filter(|offset| offset & (self.step - 1) == 0)?;
        Some(offset >> self.step.trailing_zeros())
            .filter(|steps| self.steps().contains(steps))
            .map(|steps| steps as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(self.step * if self.is_signed { sign_extend(field, self.bits) } else { field as i64 }))
    }

    fn describe(&self) -> String {
        let what = if self.step == 1 { "an offset".into() } else { format!("a multiple of {}", self.step) };
        format!("{what} in the range [{}, {}]", self.steps().start * self.step, (self.steps().end - 1) * self.step)
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        if operand != Operand::Imm(0) {
            printer.text(", #").value(operand);
        }
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        match parser.optional(Parser::value)? {
            Some(Operand::Ref(it)) if matches!(it.modifier, Modifier::NONE | Modifier::CONSTANT) => {
                Err(Mistake::expected(start, ""))
            }
            offset => Ok(offset.unwrap_or(Operand::Imm(0))),
        }
    }
}

/// The immediate of `fmov`, as its field: a sign, three bits of exponent and four of fraction.
pub(super) struct SmallFloat;

fn small_float_value(field: i64) -> f64 {
    let magnitude = (16 + (field & 15)) as f64 * 2f64.powi(((field >> 4 & 7) ^ 4) as i32 - 7);
    if field & 0x80 == 0 { magnitude } else { -magnitude }
}

/// The field with which `fmov` makes `value`.
pub(crate) fn small_float(value: f64) -> Option<i64> {
    let field = (value.to_bits() >> 56 & 0x80 | value.to_bits() >> 48 & 0x7f) as i64;
    (small_float_value(field) == value).then_some(field)
}

impl Codec for SmallFloat {
    fn width(&self) -> u32 {
        8
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).and_then(|field| u8::try_from(field).ok()).map(u64::from)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        "a number of five significant bits whose magnitude is in the range [0.125, 31]".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        printer.display(format_args!("{:.8}", small_float_value(printed_number(operand))));
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        let field = parser.take_rest().parse().ok().and_then(small_float);
        field.map(Operand::Imm).ok_or_else(|| Mistake::expected(start, ""))
    }
}

/// The 64-bit immediate of `movi`: each byte is all zeros or all ones.
pub(super) struct ByteMask;

impl Codec for ByteMask {
    fn width(&self) -> u32 {
        8
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let bit = |field: u64, byte| matches!(byte, 0 | 0xff).then_some(field << 1 | u64::from(byte & 1));
        number(operand)?.to_be_bytes().into_iter().try_fold(0, bit)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(i64::from_le_bytes(std::array::from_fn(|bit| 0xff * (field >> bit & 1) as u8))))
    }

    fn describe(&self) -> String {
        "a 64-bit integer whose bytes are each 0 or 0xff".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        match printed_number(operand) {
            0 => printer.text("0000000000000000"),
            mask => printer.display(format_args!("{mask:#016x}")),
        };
    }
}

/// How many bits of a fixed-point number of this width follow the point.
pub(super) struct FractionBits(pub(super) i64);

impl Codec for FractionBits {
    fn width(&self) -> u32 {
        6
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|bits| (1..=self.0).contains(bits)).map(|bits| 64 - bits as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(64 - field as i64).filter(|&bits| bits <= self.0).map(Operand::Imm)
    }

    fn describe(&self) -> String {
        format!("an integer in the range [1, {}]", self.0)
    }
}

/// The immediate of `svc` and its kin, which is always written in hexadecimal.
pub(super) struct ExceptionCode;

impl Codec for ExceptionCode {
    fn width(&self) -> u32 {
        16
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).and_then(|code| u16::try_from(code).ok()).map(u64::from)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        "an integer in the range [0, 65535]".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        match printed_number(operand) {
            0 => printer.text("0"),
            code => printer.display(format_args!("{code:#x}")),
        };
    }
}

/// Two registers of this view in a row, as the number of the first, which is even.
pub(super) struct RegisterPair(pub(super) &'static RegView);

impl Codec for RegisterPair {
    fn width(&self) -> u32 {
        5
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|first| first & !30 == 0).map(|first| first as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        (field & 1 == 0).then_some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        format!("{} with an even number, and then the next", self.0.description)
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let first = printed_number(operand) as u16;
        self.0.names.print(PhysReg(first), printer.out);
        self.0.names.print(PhysReg(first + 1), printer.text(", ").out);
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let (start, first) = (parser.position(), parser.register(self.0)?);
        parser.expect(",")?;
        let is_next = parser.register(self.0)?.0 == first.0 + 1;
        is_next.then_some(Operand::Imm(first.0.into())).ok_or_else(|| Mistake::expected(start, ""))
    }
}
