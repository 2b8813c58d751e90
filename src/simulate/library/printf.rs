//! `printf`, with C's flags, widths, precisions, lengths and conversions, apart from `%n` and wide characters.

use super::{Call, Step};
use crate::dag::Type;
use crate::ir::arithmetic::Routine;
use crate::support::bits::{low_mask, sign_extend};
use crate::support::wide::Wide;

/// A double has no digit but zeros this far past its first digit, or past its point.
const MOST_DIGITS: usize = 1100;

/// What stands between a `%` and the end of its conversion.
#[derive(Default)]
struct Specification {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    length: Vec<u8>,
    conversion: u8,
}

/// A converted argument, before it is padded to its width.
#[derive(Default)]
struct Converted {
    /// The sign and the `0x`.
    prefix: String,
    body: Vec<u8>,
    /// Whether the flag `0` applies.
    takes_zeros: bool,
}

pub(super) fn printf(call: &mut Call) -> Step {
    let format = call.word().and_then(|start| call.string(start, usize::MAX))?;
    let (mut rest, start) = (&format[..], call.processor.output.len());
    loop {
        call.processor.output.extend(take_while(&mut rest, |byte| byte != b'%'));
        if rest.split_off_first().is_none() {
            return call.give(Type::I32, (call.processor.output.len() - start) as u128);
        }
        let specification = Specification::read(&mut rest, call)?;
        let converted = specification.convert(call)?;
        // A number may have hundreds of digits. A string's bytes have been counted as they were read.
        if specification.conversion != b's' {
            call.processor.spend(converted.body.len().saturating_sub(specification.precision.unwrap_or(0)) as u64)?;
        }
        specification.write(converted, &mut call.processor.output);
    }
}

fn take_while<'a>(text: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|&&byte| wanted(byte)).count());
    taken
}

/// A width or a precision.
fn amount(text: &mut &[u8], call: &mut Call) -> Step<i32> {
    if let Some(rest) = text.strip_prefix(b"*") {
        *text = rest;
        return Ok(call.variadic_argument(Type::I32)? as i32);
    }
    let digits = take_while(text, |byte| byte.is_ascii_digit()).iter();
    Ok(digits.fold(0i32, |amount, digit| amount.saturating_mul(10).saturating_add((digit - b'0').into())))
}

impl Specification {
    fn read(text: &mut &[u8], call: &mut Call) -> Step<Self> {
        let mut flags = take_while(text, |byte| b"-+ #0".contains(&byte)).to_vec();
        let width = amount(text, call)?;
        flags.extend((width < 0).then_some(b'-'));
        let mut precision = None;
        if let Some(rest) = text.strip_prefix(b".") {
            *text = rest;
            precision = usize::try_from(amount(text, call)?).ok();
        }
        let length = take_while(text, |byte| b"hljztL".contains(&byte)).to_vec();
        let conversion = *text.split_off_first().ok_or("the format of `printf` ends inside a conversion")?;
        let width = width.unsigned_abs() as usize;
        // The step limit also bounds the output.
        call.processor.spend(width.max(precision.filter(|_| conversion != b's').unwrap_or(0)) as u64)?;
        Ok(Self { flags, width, precision, length, conversion })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> String {
        let signs = [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.into_iter().find(|sign| sign.0).map_or("", |sign| sign.1).into()
    }

    fn convert(&self, call: &mut Call) -> Step<Converted> {
        let (word, text) = (call.word_type(), |body| Converted { body, ..Converted::default() });
        let integer = match &self.length[..] {
            b"" => Some((Type::I32, 32)),
            b"hh" => Some((Type::I32, 8)),
            b"h" => Some((Type::I32, 16)),
            b"l" | b"z" | b"t" => Some((word, word.bits())),
            b"ll" | b"j" => Some((Type::I64, 64)),
            _ => None,
        };
        let mut converted = match (self.conversion.to_ascii_lowercase(), self.conversion, &self.length[..]) {
            (_, b'%', b"") => return Ok(text(vec![b'%'])),
            (_, b'c', b"") => return Ok(text(vec![call.variadic_argument(Type::I32)? as u8])),
            (_, b's', b"") => {
                let start = call.variadic_argument(word)? as u64;
                return call.string(start, self.precision.unwrap_or(usize::MAX)).map(text);
            }
            (_, b'p', b"") => self.integer(call.variadic_argument(word)? as u64, word.bits()),
            (_, b'd' | b'i' | b'u' | b'o' | b'x' | b'X', _) if let Some((ty, bits)) = integer => {
                self.integer(call.variadic_argument(ty)? as u64 & low_mask(bits), bits)
            }
            (b'f' | b'e' | b'g' | b'a', _, length @ (b"" | b"l" | b"L")) => {
                let bits = if length == b"L" { call.processor.platform.simulator.long_double_bits } else { 64 };
                let value = Wide::new(bits.into(), call.variadic_argument(Type::Float(bits))?);
                let narrow = Routine::named("__trunctfdf2").expect("libgcc has it");
                self.float(f64::from_bits(if bits == 64 { value } else { narrow.call(&[value])? }.low_u64()))
            }
            _ => {
                let (length, conversion) = (self.length.escape_ascii(), self.conversion.escape_ascii());
                return Err(format!("the simulator's `printf` has no conversion `%{length}{conversion}`").into());
            }
        };
        if self.conversion.is_ascii_uppercase() {
            converted.prefix.make_ascii_uppercase();
            converted.body.make_ascii_uppercase();
        }
        Ok(converted)
    }

    fn integer(&self, value: u64, bits: u32) -> Converted {
        let signed = sign_extend(value, bits);
        let (prefix, digits) = match self.conversion {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => (String::new(), value.to_string()),
            b'o' => (String::new(), format!("{value:o}")),
            other => {
                (if other == b'p' || self.has(b'#') && value != 0 { "0x" } else { "" }.into(), format!("{value:x}"))
            }
        };
        let digits = digits.trim_start_matches('0');
        let least_zeros = usize::from(self.conversion == b'o' && self.has(b'#'));
        let zeros = self.precision.unwrap_or(1).saturating_sub(digits.len()).max(least_zeros);
        Converted { prefix, body: ("0".repeat(zeros) + digits).into(), takes_zeros: self.precision.is_none() }
    }

    fn float(&self, value: f64) -> Converted {
        let (mut prefix, size, precision) =
            (self.sign(value.is_sign_negative()), value.abs(), self.precision.unwrap_or(6));
        if !value.is_finite() {
            return Converted { prefix, body: if value.is_nan() { b"nan" } else { b"inf" }.into(), takes_zeros: false };
        }
        let (mut digits, exponent) = match self.conversion.to_ascii_lowercase() {
            b'f' => (fixed(size, precision), String::new()),
            b'e' => with_exponent(scientific(size, precision)),
            b'g' => self.shortest(size, precision.max(1)),
            _ => {
                prefix += "0x";
                hexadecimal(size, self.precision)
            }
        };
        if self.has(b'#') && !digits.contains('.') {
            digits.push('.');
        }
        Converted { prefix, body: (digits + &exponent).into(), takes_zeros: true }
    }

    /// For `%g`.
    fn shortest(&self, value: f64, significant: usize) -> (String, String) {
        let (mut digits, exponent) = match scientific(value, significant - 1) {
            (_, exponent) if (-4..significant as i64).contains(&exponent) => {
                (fixed(value, (significant as i64 - 1 - exponent) as usize), String::new())
            }
            parts => with_exponent(parts),
        };
        if !self.has(b'#') && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        (digits, exponent)
    }

    fn write(&self, Converted { prefix, body, takes_zeros }: Converted, out: &mut Vec<u8>) {
        let padding = self.width.saturating_sub(prefix.len() + body.len());
        let [before, zeros, after] = match (self.has(b'-'), self.has(b'0') && takes_zeros) {
            (true, _) => [0, 0, padding],
            (_, true) => [0, padding, 0],
            _ => [padding, 0, 0],
        };
        out.extend([vec![b' '; before], prefix.into(), vec![b'0'; zeros], body, vec![b' '; after]].concat());
    }
}

fn fixed(value: f64, precision: usize) -> String {
    format!("{value:.0$}", precision.min(MOST_DIGITS)) + &"0".repeat(precision.saturating_sub(MOST_DIGITS))
}

/// The digits, and the power of ten.
fn scientific(value: f64, precision: usize) -> (String, i64) {
    let text = format!("{value:.0$e}", precision.min(MOST_DIGITS));
    let (digits, exponent) = text.split_once('e').expect("that format has an exponent");
    let zeros = "0".repeat(precision.saturating_sub(MOST_DIGITS));
    ([digits, &zeros].concat(), exponent.parse().expect("an exponent is a number"))
}

fn with_exponent((digits, exponent): (String, i64)) -> (String, String) {
    (digits, format!("e{exponent:+03}"))
}

fn hexadecimal(value: f64, precision: Option<usize>) -> (String, String) {
    const DIGITS: usize = 13;
    let (fraction, biased) = (value.to_bits() & low_mask(52), (value.to_bits() >> 52) as i64);
    let exponent = if value == 0.0 { 0 } else { biased.max(1) - 1023 };
    let wanted = precision.unwrap_or(DIGITS - (fraction.trailing_zeros() as usize / 4).min(DIGITS));
    let (kept, mantissa) = (wanted.min(DIGITS), fraction | u64::from(biased != 0) << 52);
    // A double holds the quotient exactly.
    let rounded = (mantissa as f64 / (1u64 << (4 * (DIGITS - kept))) as f64).round_ties_even() as u64;
    let mut digits = format!("{rounded:00$x}", kept + 1) + &"0".repeat(wanted - kept);
    if wanted > 0 {
        digits.insert(1, '.');
    }
    (digits, format!("p{exponent:+}"))
}
