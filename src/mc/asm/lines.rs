//! The directives of the line table: `.file` with a number, and `.loc`.

use super::{Mistake, Parsed, Parser};
use crate::mc::{LineDirective, LineFlags, Location, SourceFile};

impl Parser<'_, '_> {
    pub(super) fn numbered_file(&mut self) -> Parsed<()> {
        let number = self.unsigned()?;
        let mut file = SourceFile { name: self.table_string()?, ..SourceFile::default() };
        if self.rest().starts_with('"') {
            file.directory = std::mem::replace(&mut file.name, self.table_string()?);
        }
        while !self.is_at_end() {
            let start = self.position();
            match self.word() {
                "md5" => file.md5 = Some(self.checksum()?),
                "source" => file.source = Some(self.table_string()?),
                _ => return Err(Mistake::expected(start, "`md5` or `source`")),
            }
        }
        self.out.line(LineDirective::File(number, Box::new(file)));
        Ok(())
    }

    fn table_string(&mut self) -> Parsed<Vec<u8>> {
        let (start, text) = (self.position(), self.string()?);
        if text.contains(&0) { Err(Mistake::expected(start, "a string without a zero byte")) } else { Ok(text) }
    }

    fn checksum(&mut self) -> Parsed<[u8; 16]> {
        let (start, word) = (self.position(), self.word());
        let number = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => u128::from_str_radix(&word[2..], 16),
            _ => word.parse(),
        };
        number.map(u128::to_be_bytes).map_err(|_| Mistake::expected(start, "an integer of at most 128 bits"))
    }

    /// Only spaces part these from each other, so `1 -1` is no difference.
    fn plain_number(&mut self) -> Parsed<u32> {
        let (start, word) = (self.position(), self.word());
        let number = word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| u32::from_str_radix(digits, 16));
        number.map_err(|_| Mistake::expected(start, "an integer in the range [0, 4294967295]"))
    }

    pub(super) fn location(&mut self) -> Parsed<()> {
        let flags = self.out.location.map_or(LineFlags::IS_STMT, |previous| previous.flags & LineFlags::IS_STMT);
        let mut location = Location { file: self.plain_number()?, flags, ..Location::default() };
        for number in [&mut location.line, &mut location.column] {
            if self.rest().starts_with(|first: char| first.is_ascii_digit()) {
                *number = self.plain_number()?;
            }
        }
        while !self.is_at_end() {
            let start = self.position();
            match self.word() {
                "is_stmt" => location.flags.set(LineFlags::IS_STMT, self.constant_in(0..=1)? == 1),
                "isa" => location.isa = self.unsigned()?,
                "discriminator" => location.discriminator = self.unsigned()?,
                "view" => {
                    return Err(Mistake::expected(
                        start,
                        "another option than `view`, which gcc omits under -gno-variable-location-views",
                    ));
                }
                word if let Some(&(_, flag)) = LineFlags::WORDS.iter().find(|entry| entry.0 == word) => {
                    location.flags |= flag;
                }
                _ => {
                    let options = "is_stmt, prologue_end, epilogue_begin, basic_block, isa or discriminator";
                    return Err(Mistake::expected(start, options));
                }
            }
        }
        self.out.line(LineDirective::Loc(location));
        Ok(())
    }
}
