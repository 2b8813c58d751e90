//! Moving along a line: fixed bytes, names, words and numbers.

use super::Line;
use crate::ir::parse::keywords::keyword;
use crate::ir::parse::lexer::{Name, Token};
use crate::support::diagnostic::Span;

/// The bytes that an unquoted name may hold.
static IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

impl Line<'_, '_, '_> {
    /// The rest of a name that starts at `start`, with its sigil if it has one.
    #[inline(always)]
    pub(super) fn name(&mut self, start: usize) -> Option<Name> {
        let first = self.at;
        let mut number = self.number().filter(|_| self.at - first < 10).map_or(Name::TEXT, |number| number as u32);
        if self.text.get(self.at).is_some_and(|&byte| IN_NAME[usize::from(byte)]) {
            self.skip_name();
            number = Name::TEXT;
        }
        (self.at > first).then(|| Name { span: Span::new(start, self.at), number })
    }

    #[inline(never)]
    pub(super) fn word(&mut self) -> Token {
        let start = self.at;
        self.skip_name();
        keyword(&self.text[start..self.at])
    }

    #[inline]
    fn skip_name(&mut self) {
        let rest = &self.text[self.at..];
        self.at += rest.iter().position(|&byte| !IN_NAME[usize::from(byte)]).unwrap_or(rest.len());
    }

    #[inline(always)]
    pub(super) fn number(&mut self) -> Option<u64> {
        let (start, mut at, mut value) = (self.at, self.at, 0u64);
        while let Some(digit @ 0..=9) = self.text.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            (at, value) = (at + 1, value.wrapping_mul(10).wrapping_add(digit.into()));
        }
        self.at = at;
        (1..=18).contains(&(at - start)).then_some(value)
    }

    #[inline]
    pub(super) fn comma(&mut self) -> Option<&mut Self> {
        self.expect(b", ").map(|()| self)
    }

    #[inline]
    pub(super) fn skip(&mut self) -> &mut Self {
        self.at += 1;
        self
    }

    #[inline]
    pub(super) fn expect<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        self.eat(bytes).then_some(())
    }

    #[inline(always)]
    pub(super) fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        let is_next = self.text.get(self.at..).and_then(<[u8]>::first_chunk) == Some(bytes);
        if is_next {
            self.at += N;
        }
        is_next
    }
}
