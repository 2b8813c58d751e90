//! The directives that emit data and padding.

use super::expression::literal;
use super::{Mistake, Parsed, Parser};
use crate::mc::expr::check_data;
use crate::mc::output::Filler;
use crate::mc::{Expr, Modifier, Operator, Reference};
use crate::support::bits::low_mask;

/// The logarithm of the largest alignment.
const MOST_ALIGNMENT: i64 = 31;

impl Parser<'_, '_> {
    pub(super) fn integers(&mut self, size: u8) -> Parsed<()> {
        self.list(|parser| {
            let start = parser.position();
            let value = match parser.modified()? {
                (Modifier::NONE, value) => value,
                (modifier, value) => parser.reference(modifier, value).into(),
            };
            if let Expr::Number(number) = value {
                check_data(number, size).map_err(|message| Mistake::new(start, message))?;
            }
            parser.out.data(size, value);
            Ok(())
        })
    }

    pub(super) fn addresses(&mut self) -> Parsed<()> {
        self.integers(if self.out.machine().is_64() { 8 } else { 4 })
    }

    /// Integers of 16 bytes. An expression has only 64 bits, so only a literal may be larger, or negative.
    pub(super) fn wide_integers(&mut self) -> Parsed<()> {
        self.list(|parser| {
            let (start, is_negative, word) = (parser.position(), parser.eat("-"), parser.word());
            let is_alone = parser.is_at_end() || parser.rest().starts_with(',');
            let number = if is_alone && word.starts_with(|first: char| first.is_ascii_digit()) {
                let magnitude = literal(word, 128).map_err(|message| Mistake::new(start, message))?;
                if is_negative { magnitude.wrapping_neg() } else { magnitude }
            } else {
                parser.rewind(start);
                parser.constant_in(0..=i64::MAX)? as u128
            };
            [number, number >> 64].into_iter().for_each(|half| parser.out.data(8, half as i64));
            Ok(())
        })
    }

    pub(super) fn floats(&mut self, size: u8) -> Parsed<()> {
        self.list(|parser| {
            let (start, text) = (parser.position(), parser.take_while(|byte| byte != b',').trim_ascii_end());
            let bits = if size == 4 {
                text.parse().map(|it: f32| it.to_bits().into())
            } else {
                text.parse().map(f64::to_bits)
            };
            parser.out.data(size, bits.map_err(|_| Mistake::expected(start, "a decimal number"))? as i64);
            Ok(())
        })
    }

    pub(super) fn leb128(&mut self, signed: bool) -> Parsed<()> {
        self.list(|parser| parser.expression().map(|value| parser.out.leb128(signed, value)))
    }

    pub(super) fn strings(&mut self, ending: &[u8]) -> Parsed<()> {
        self.list(|parser| {
            let mut bytes = parser.string()?;
            while parser.rest().starts_with('"') {
                bytes.extend(parser.string()?);
            }
            bytes.extend(ending);
            parser.out.bytes(&bytes);
            Ok(())
        })
    }

    fn byte(&mut self) -> Parsed<u8> {
        Ok(self.constant_in(-128..=255)? as u8)
    }

    /// One or more bytes, with commas between them.
    pub(crate) fn byte_list(&mut self) -> Parsed<Vec<u8>> {
        let mut bytes = vec![self.byte()?];
        while self.eat(",") {
            bytes.push(self.byte()?);
        }
        Ok(bytes)
    }

    pub(super) fn space(&mut self) -> Parsed<()> {
        let (start, count) = (self.position(), self.expression()?);
        let byte = self.optional(Self::byte)?.unwrap_or(0);
        match self.known_number(&count) {
            Some(..0) => return Err(Mistake::expected(start, "a size that is not negative")),
            Some(count) => self.out.fill(count as u64, byte),
            None => {
                let here = Reference::to(self.scope.here(self.out));
                self.out.advance(Expr::binary(Operator::Add, here.into(), count), byte);
            }
        }
        Ok(())
    }

    pub(super) fn fill(&mut self) -> Parsed<()> {
        let count = self.constant_in(0..=i64::MAX)? as u64;
        let size = self.optional(|parser| parser.constant_in(0..=8))?.unwrap_or(1) as usize;
        // As in GNU as, only the low four bytes of the value count.
        let pattern = u64::from(self.optional(Self::constant)?.unwrap_or(0) as u32).to_le_bytes();
        self.repeat_bytes(count, &pattern[..size])
    }

    /// A count of items of `size` bytes, which are zeros unless the directive `takes_value` and one follows.
    pub(super) fn block(&mut self, size: u8, takes_value: bool) -> Parsed<()> {
        let count = self.constant_in(0..=i64::MAX)? as u64;
        let value = if takes_value { self.optional(|parser| parser.sized_constant(size))? } else { None };
        self.repeat_bytes(count, &value.unwrap_or(0).to_le_bytes()[..size.into()])
    }

    /// A number that fits `size` bytes, at most 4, signed or not.
    fn sized_constant(&mut self, size: u8) -> Parsed<u64> {
        let bits = 8 * u32::from(size);
        Ok(self.constant_in(-1 << (bits - 1)..=(1 << bits) - 1)? as u64 & low_mask(bits))
    }

    fn repeat_bytes(&mut self, count: u64, pattern: &[u8]) -> Parsed<()> {
        let (total, first) = (count.saturating_mul(pattern.len() as u64), pattern.first().copied().unwrap_or(0));
        if pattern.iter().all(|&byte| byte == first) {
            self.out.fill(total, first);
        } else {
            self.charge_data(total)?;
            self.out.bytes(&pattern.repeat(count as usize));
        }
        Ok(())
    }

    pub(super) fn include_binary(&mut self) -> Parsed<()> {
        let (_, bytes) = self.file()?;
        self.charge_data(bytes.len() as u64)?;
        let skip = self.optional(|parser| parser.constant_in(0..=bytes.len() as i64))?.unwrap_or(0);
        let rest = &bytes[skip as usize..];
        let count = self.optional(|parser| parser.constant_in(0..=rest.len() as i64))?;
        self.out.bytes(count.map_or(rest, |count| &rest[..count as usize]));
        Ok(())
    }

    /// An alignment in bytes, where 0 means 1.
    pub(super) fn alignment(&mut self) -> Parsed<u64> {
        let start = self.position();
        let bytes = self.constant_in(0..=1 << MOST_ALIGNMENT)?.max(1) as u64;
        if bytes.is_power_of_two() { Ok(bytes) } else { Err(Mistake::expected(start, "a power of two")) }
    }

    /// The filler, if one is given, has `size` bytes.
    pub(super) fn align_to_power(&mut self, size: u8) -> Parsed<()> {
        if self.is_at_end() {
            self.warn(self.at, "without an operand, this aligns nothing");
            return Ok(());
        }
        self.constant_in(0..=MOST_ALIGNMENT).and_then(|power| self.align(1 << power, size))
    }

    pub(crate) fn align_to_bytes(&mut self, size: u8) -> Parsed<()> {
        self.alignment().and_then(|bytes| self.align(bytes, size))
    }

    fn align(&mut self, bytes: u64, size: u8) -> Parsed<()> {
        let fill = self.optional(|parser| parser.sized_constant(size))?.map(|it| Filler { value: it as u32, size });
        let limit = self.optional(|parser| parser.constant_in(0..=i64::MAX))?.filter(|&limit| limit > 0);
        self.out.align_with(bytes, fill, limit.map(|limit| limit as u64));
        Ok(())
    }

    pub(super) fn advance(&mut self) -> Parsed<()> {
        let to = self.expression()?;
        self.optional(Self::byte).map(|fill| self.out.advance(to, fill.unwrap_or(0)))
    }
}
