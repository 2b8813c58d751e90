//! The attributes that are a word, perhaps with arguments, an alignment or a group.

use super::Line;
use crate::ir::parse::attributes::{Attribute, Attributes};
use crate::ir::parse::keywords::Keyword;
use crate::ir::parse::lexer::{Name, Token};
use crate::ir::parse::scan::skip_brackets;
use crate::support::diagnostic::Span;

impl Line<'_, '_, '_> {
    /// Each with a space after it.
    pub(super) fn attributes(&mut self) -> Option<Attributes> {
        let mut list = self.reader.no_attributes();
        self.eat(b"noundef ");
        self.eat(b"nonnull ");
        while !self.is_at_type() && self.attribute(&mut list)? {
            self.expect(b" ")?;
        }
        Some(list)
    }

    /// Each with a space before it.
    pub(super) fn trailing_attributes(&mut self) -> Option<Attributes> {
        let mut list = self.reader.no_attributes();
        while matches!(self.text[self.at..], [b' ', b'a'..=b'z', ..]) {
            self.skip().attribute(&mut list)?.then_some(())?;
        }
        Some(list)
    }

    /// Adds the group, such as ` #3`, if one is next.
    pub(super) fn group(&mut self, list: Attributes) -> Option<Attributes> {
        if !self.eat(b" #") {
            return Some(list);
        }
        let number = Some(self.name(self.at - 1)?.number).filter(|&number| number != Name::TEXT)?;
        Some(self.reader.add_attribute(list, Attribute::Group(number)))
    }

    /// Returns whether one was next.
    fn attribute(&mut self, list: &mut Attributes) -> Option<bool> {
        let start = self.at;
        if !self.text.get(start)?.is_ascii_lowercase() {
            return Some(false);
        }
        let attribute = match self.word() {
            Token::Ignored => return Some(true),
            Token::Keyword(Keyword::Align) => {
                self.expect(b" ")?;
                let bytes = self.number()?;
                Attribute::Align(Span::new(start, self.at), bytes)
            }
            Token::Word if self.is_plain_word(start) => {
                if self.text.get(self.at) == Some(&b'(') {
                    self.at = skip_brackets(self.text, self.at)?;
                }
                Attribute::Word(Span::new(start, self.at))
            }
            _ => {
                self.at = start;
                return Some(false);
            }
        };
        *list = self.reader.add_attribute(*list, attribute);
        Some(true)
    }

    /// Whether the lexer too would take the text from `start` for one word, and not for the start of a string of bytes.
    fn is_plain_word(&self, start: usize) -> bool {
        self.text[start..self.at].iter().all(|&byte| byte.is_ascii_lowercase() || byte == b'_')
            && self.text.get(self.at) != Some(&b'"')
    }

    fn is_at_type(&self) -> bool {
        matches!(
            self.text[self.at..],
            [b'i', b'1'..=b'9', ..] | [b'p', b't', b'r', b' ', ..] | [b'v', b'o', b'i', b'd', b' ', ..]
        )
    }
}
