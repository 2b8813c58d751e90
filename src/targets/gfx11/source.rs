//! Registers and constants, which share one space of 9-bit codes.
//!
//! An operand's field is its code, then a bit each for `|x|` and `-x`, and its literal in the upper half.

use std::ops::Range;

use crate::mc::{Codec, Mistake, Operand, Parsed, Parser, Printer};

const CODE: u64 = 0x1ff;
pub(super) const ABS: u64 = 1 << 9;
pub(super) const NEG: u64 = 1 << 10;

pub(super) const VCC_LO: u64 = 106;
const NULL: u64 = 124;
const ZERO: u64 = 128;
/// The codes of -1 to -16 follow that of 64.
const SIXTY_FOUR: u64 = 192;
const FIRST_FLOAT: u64 = 240;
const LITERAL: u64 = 255;

const FILES: [(&str, Range<u64>); 3] = [("s", 0..106), ("ttmp", 108..124), ("v", 256..512)];

/// Each with its code and its size in words, unless it has every size.
const NAMED: &[(&str, u64, Option<u64>)] = &[
    ("vcc_lo", VCC_LO, Some(1)),
    ("vcc_hi", 107, Some(1)),
    ("vcc", VCC_LO, Some(2)),
    ("null", NULL, None),
    ("m0", 125, Some(1)),
    ("exec_lo", 126, Some(1)),
    ("exec_hi", 127, Some(1)),
    ("exec", 126, Some(2)),
    ("src_shared_base", 235, None),
    ("src_shared_limit", 236, None),
    ("src_private_base", 237, None),
    ("src_private_limit", 238, None),
    ("src_scc", 253, None),
];

const FLOATS: [f64; 9] = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, f64::from_bits(0x3fc4_5f30_6dc9_c882)];

bitflags::bitflags! {
    /// What an operand may be.
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct Takes: u16 {
        const SGPR = 1 << 0;
        const NULL = 1 << 1;
        const M0_OR_EXEC = 1 << 2;
        const STATUS = 1 << 3;
        const INTEGER = 1 << 4;
        const FLOAT = 1 << 5;
        const LITERAL = 1 << 6;
        const VGPR = 1 << 7;
        const ABS = 1 << 8;
        const NEG = 1 << 9;
        /// It reads 16 bits, so a vector register is written `v1.l`.
        const LOW_HALF = 1 << 10;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) words: u64,
    pub(super) takes: Takes,
}

fn class(code: u64) -> Takes {
    match code {
        0..NULL => Takes::SGPR,
        NULL => Takes::NULL,
        125..ZERO => Takes::M0_OR_EXEC,
        ZERO..=208 => Takes::INTEGER,
        FIRST_FLOAT..=248 => Takes::FLOAT,
        LITERAL => Takes::LITERAL,
        256.. => Takes::VGPR,
        _ => Takes::STATUS,
    }
}

/// The scalar register or the literal that a source reads, if any.
pub(super) fn scalar_read(operand: Operand) -> Option<u64> {
    let Operand::Imm(field) = operand else { return Some(LITERAL) };
    let code = field as u64 & CODE;
    (Takes::SGPR | Takes::M0_OR_EXEC | Takes::STATUS | Takes::LITERAL).contains(class(code)).then_some(code)
}

/// The code that stands for `bits` in an operand of `words` words.
fn inline_code(bits: u64, words: u64) -> Option<u64> {
    let float_bits = |float: f64| if words == 1 { (float as f32).to_bits().into() } else { float.to_bits() };
    match if words == 1 { i64::from(bits as i32) } else { bits as i64 } {
        value @ 0..=64 => Some(ZERO + value as u64),
        value @ -16..0 => Some(SIXTY_FOUR + value.unsigned_abs()),
        _ => FLOATS.iter().position(|&float| float_bits(float) == bits).map(|index| FIRST_FLOAT + index as u64),
    }
}

fn print_inline(code: u64, words: u64, printer: &mut Printer) {
    match code {
        ..=SIXTY_FOUR => printer.display(code - ZERO),
        FIRST_FLOAT.. if words == 1 => {
            printer.display(format_args!("{:?}", FLOATS[(code - FIRST_FLOAT) as usize] as f32))
        }
        FIRST_FLOAT.. => printer.display(format_args!("{:?}", FLOATS[(code - FIRST_FLOAT) as usize])),
        _ => printer.text("-").display(code - SIXTY_FOUR),
    };
}

/// Reads a register if one comes next: its code, and its size unless it has every size.
fn register(parser: &mut Parser) -> Parsed<Option<(u64, Option<u64>)>> {
    let start = parser.position();
    let word = parser.word().to_ascii_lowercase();
    if let Some(&(_, code, words)) = NAMED.iter().find(|named| named.0 == word) {
        return Ok(Some((code, words)));
    }
    for (prefix, codes) in FILES {
        let Some(number) = word.strip_prefix(prefix) else { continue };
        let highest = (codes.end - codes.start - 1) as i64;
        let (first, last) = if number.is_empty() && parser.eat("[") {
            let first = parser.constant_in(0..=highest)?;
            let last = if parser.eat(":") { parser.constant_in(first..=highest)? } else { first };
            parser.expect("]")?;
            (first, last)
        } else if let Ok(number) = number.parse() {
            if number > highest {
                return Err(Mistake::new(start, format!("the last of these registers is {prefix}{highest}")));
            }
            (number, number)
        } else {
            continue;
        };
        return Ok(Some((codes.start + first as u64, Some((last - first + 1) as u64))));
    }
    parser.rewind(start);
    Ok(None)
}

/// Reads an integer, a symbolic value, or a decimal fraction, which becomes its bits in `words` words.
fn number(parser: &mut Parser, words: u64, is_between_bars: bool) -> Parsed<Operand> {
    let start = parser.position();
    let token = parser.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-'));
    if let Some(float) = token.parse::<f64>().ok().filter(|_| token.contains('.')) {
        return match (words, float as f32) {
            (1, single) if single.is_normal() || float == 0.0 => Ok(Operand::Imm(single.to_bits().into())),
            (2, _) if inline_code(float.to_bits(), words).is_some() => Ok(Operand::Imm(float.to_bits() as i64)),
            _ => Err(Mistake::new(start, "this operand cannot hold this number")),
        };
    }
    if is_between_bars {
        // An expression would take the closing bar for an operator.
        let value = token.strip_prefix("0x").map_or_else(|| token.parse(), |digits| i64::from_str_radix(digits, 16));
        return value.map(Operand::Imm).map_err(|_| Mistake::expected(start, "a number"));
    }
    parser.rewind(start);
    parser.value()
}

/// The upper half of a field whose literal is `value`.
fn literal_bits(value: i64) -> Option<u64> {
    (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&value).then_some((value as u64) << 32)
}

/// Reads `name(` if it comes next.
fn opens(parser: &mut Parser, name: &str) -> bool {
    let start = parser.position();
    let found = parser.eat(name) && parser.eat("(");
    if !found {
        parser.rewind(start);
    }
    found
}

impl Source {
    /// One that can only be a vector register leaves out the top bit of its code.
    fn is_vector(self) -> bool {
        self.takes - Takes::ABS - Takes::NEG == Takes::VGPR
    }

    fn name(self, code: u64) -> Option<&'static str> {
        let is_it = |named: &&(_, u64, Option<u64>)| named.1 == code && named.2.is_none_or(|size| size == self.words);
        NAMED.iter().find(is_it).map(|named| named.0)
    }

    /// The register file that has all of an operand that starts at `code`, and its first number there.
    fn place(self, code: u64) -> Option<(&'static str, u64)> {
        let (prefix, codes) = FILES.into_iter().find(|file| file.1.contains(&code))?;
        let is_aligned = class(code) == Takes::VGPR || code.is_multiple_of(self.words.min(4));
        (is_aligned && code + self.words <= codes.end).then_some((prefix, code - codes.start))
    }

    fn allows(self, field: u64) -> bool {
        let (code, class) = (field & CODE, class(field & CODE));
        let is_constant = (Takes::INTEGER | Takes::FLOAT | Takes::LITERAL).contains(class);
        self.takes.contains(class)
            && (field & ABS == 0 || self.takes.contains(Takes::ABS))
            && (field & NEG == 0 || self.takes.contains(Takes::NEG))
            && (is_constant || self.place(code).is_some() || self.name(code).is_some())
    }

    /// Reads what may stand inside `-` and `|`.
    fn plain(self, parser: &mut Parser, is_between_bars: bool) -> Parsed<Operand> {
        let start = parser.position();
        let unfit = || Mistake::expected(start, "another operand");
        if let Some((code, words)) = register(parser)? {
            if self.takes.contains(Takes::LOW_HALF) && class(code) == Takes::VGPR {
                parser.eat(".l");
            }
            return words
                .is_none_or(|words| words == self.words)
                .then_some(Operand::Imm(code as i64))
                .ok_or_else(unfit);
        }
        if !self.takes.contains(Takes::INTEGER) {
            return Err(unfit());
        }
        let is_forced = opens(parser, "lit");
        let number = number(parser, self.words, is_between_bars && !is_forced)?;
        if is_forced {
            parser.expect(")")?;
        }
        let Operand::Imm(value) = number else { return Ok(number) };
        let literal = literal_bits(value);
        let bits = if self.words == 1 { literal.ok_or_else(unfit)? >> 32 } else { value as u64 };
        let field = inline_code(bits, self.words).filter(|_| !is_forced).or(literal.map(|bits| bits | LITERAL));
        field.map(|field| Operand::Imm(field as i64)).ok_or_else(unfit)
    }
}

impl Codec for Source {
    fn width(&self) -> u32 {
        match self.takes {
            _ if self.is_vector() => 8,
            takes if takes.contains(Takes::VGPR) => 9,
            takes if takes.intersects(Takes::INTEGER) => 8,
            _ => 7,
        }
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let Operand::Imm(field) = operand else { return None };
        self.allows(field as u64).then_some(field as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        let field = field | u64::from(self.is_vector()) << 8;
        self.allows(field).then_some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        let (bits, has) = (32 * self.words, |takes| self.takes.contains(takes));
        let file = match (has(Takes::SGPR), has(Takes::VGPR)) {
            (true, true) => "",
            (true, false) => "scalar ",
            (false, _) => "vector ",
        };
        let aligned = if has(Takes::SGPR) && self.words > 1 { "an aligned" } else { "a" };
        let constant = match (has(Takes::LITERAL), has(Takes::INTEGER)) {
            (true, _) => " or a 32-bit constant",
            (false, true) => " or an inline constant",
            (false, false) => "",
        };
        format!("{aligned} {file}register of {bits} bits{constant}")
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let Operand::Imm(field) = operand else { return printer.value(operand) };
        let (field, words) = (field as u64, self.words);
        let (code, literal) = (field & CODE, field >> 32);
        let (place, name) = (self.place(code), self.name(code));
        let is_forced = code == LITERAL && inline_code(literal, words).is_some();
        let (before, after) = match (field & NEG != 0, field & ABS != 0) {
            (false, false) => ("", ""),
            (false, true) => ("|", "|"),
            (true, true) => ("-|", "|"),
            // A minus sign would make it another constant.
            (true, false) if place.is_none() && name.is_none() && !is_forced => ("neg(", ")"),
            (true, false) => ("-", ""),
        };
        printer.text(before);
        match (place, name) {
            (Some((prefix, first)), _) if words == 1 => {
                let is_half = self.takes.contains(Takes::LOW_HALF) && class(code) == Takes::VGPR;
                printer.text(prefix).display(first).text(if is_half { ".l" } else { "" });
            }
            (Some((prefix, first)), _) => _ = printer.display(format_args!("{prefix}[{first}:{}]", first + words - 1)),
            (_, Some(name)) => _ = printer.text(name),
            _ if code != LITERAL => print_inline(code, words, printer),
            _ if is_forced => _ = printer.display(format_args!("lit({literal:#x})")),
            _ => _ = printer.display(format_args!("{literal:#x}")),
        }
        printer.text(after);
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        // Before a number, a minus sign is part of it.
        let has_minus = parser.eat("-") && {
            let after = parser.position();
            let negates =
                parser.eat("|") || opens(parser, "abs") || opens(parser, "lit") || register(parser)?.is_some();
            parser.rewind(if negates { after } else { start });
            negates
        };
        let has_neg = !has_minus && opens(parser, "neg");
        let has_bars = parser.eat("|");
        let has_abs = !has_bars && opens(parser, "abs");
        let plain = self.plain(parser, has_bars)?;
        for (is_open, closing) in [(has_bars, "|"), (has_abs, ")"), (has_neg, ")")] {
            if is_open {
                parser.expect(closing)?;
            }
        }
        let modifiers = if has_minus || has_neg { NEG } else { 0 } | if has_bars || has_abs { ABS } else { 0 };
        match plain {
            Operand::Imm(field) => Ok(Operand::Imm(field | modifiers as i64)),
            _ if modifiers == 0 => Ok(plain),
            _ => Err(Mistake::new(start, "a symbolic operand takes neither `neg` nor `abs`")),
        }
    }

    fn literal_field(&self) -> Option<u64> {
        self.takes.contains(Takes::LITERAL).then_some(LITERAL)
    }
}

/// An operand that is always the trailing literal, and so has no code.
pub(super) struct Literal {
    /// Whether a value that an inline constant has is printed as that.
    pub(super) prints_as_inline: bool,
}

impl Codec for Literal {
    fn width(&self) -> u32 {
        0
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let Operand::Imm(value) = operand else { return None };
        literal_bits(value)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm((field >> 32) as i64))
    }

    fn describe(&self) -> String {
        "a 32-bit constant".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let Operand::Imm(value) = operand else { return printer.value(operand) };
        match inline_code((value as u32).into(), 1).filter(|_| self.prints_as_inline) {
            Some(code) => print_inline(code, 1, printer),
            None => _ = printer.display(format_args!("{:#x}", value as u32)),
        }
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        match register(parser)? {
            Some(_) => Err(Mistake::expected(start, "a constant")),
            None => number(parser, 1, false),
        }
    }

    fn literal_field(&self) -> Option<u64> {
        Some(0)
    }
}
