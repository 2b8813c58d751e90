//! A cursor over one statement. Operand codecs and target directives read their text through it.

use std::borrow::Cow;

use super::Scope;
use super::comments::string_length;
use crate::mc::expr::check_data;
use crate::mc::{Builder, Expr, Features, Fixup, Label, OperandKind, PhysReg, RegView, SymbolId, SymbolKind};
use crate::support::diagnostic::Severity;

/// What is wrong with a statement. Most are made by a row that does not match and are dropped, so they are cheap.
pub(crate) struct Mistake {
    /// Where in the statement.
    pub(super) at: usize,
    pub(super) complaint: Complaint,
}

pub(super) enum Complaint {
    Expected(&'static str),
    ExpectedText(&'static str),
    ExpectedOperand(&'static OperandKind),
    Other(String),
}

pub(crate) type Parsed<T> = Result<T, Mistake>;

impl Mistake {
    pub(crate) fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, complaint: Complaint::Other(message.into()) }
    }

    pub(crate) fn expected(at: usize, what: &'static str) -> Self {
        Self { at, complaint: Complaint::Expected(what) }
    }

    /// Of two attempts at one text, that which got further, or else the first.
    pub(crate) fn or_further(self, other: Self) -> Self {
        if other.at > self.at { other } else { self }
    }

    /// What would have been right, unless the complaint is another.
    pub(super) fn expectation(&self, features: Features) -> Result<String, &str> {
        match &self.complaint {
            Complaint::Expected(what) => Ok((*what).into()),
            Complaint::ExpectedText(text) => Ok(format!("`{text}`")),
            Complaint::ExpectedOperand(kind) => Ok(kind.describe(features)),
            Complaint::Other(message) => Err(message),
        }
    }

    pub(super) fn message(&self, features: Features) -> String {
        self.expectation(features).map_or_else(Into::into, |expected| format!("expected {expected}"))
    }
}

pub(crate) struct Parser<'a, 'm> {
    pub(crate) out: &'a mut Builder<'m>,
    pub(super) scope: &'a mut Scope,
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Those of the operand being read.
    pub(super) fixups: &'static [Fixup],
    /// How many more terms the expression being read may have.
    pub(super) terms_left: u32,
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'.' | b'$' | 0x80..)
}

/// The longest start of `text` whose bytes all pass `test`, which treats all bytes beyond ASCII alike.
pub(super) fn prefix(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().position(|byte| !test(byte)).unwrap_or(text.len())]
}

impl<'a, 'm> Parser<'a, 'm> {
    pub(super) fn new(out: &'a mut Builder<'m>, scope: &'a mut Scope, text: &'a str) -> Self {
        Self { out, scope, text, at: 0, fixups: &[], terms_left: 0 }
    }

    pub(crate) fn features(&self) -> Features {
        self.out.machine().features
    }

    /// Skips spaces, and says where the next token starts.
    pub(crate) fn position(&mut self) -> usize {
        while self.text.as_bytes().get(self.at).is_some_and(u8::is_ascii_whitespace) {
            self.at += 1;
        }
        self.at
    }

    /// Goes back to an earlier `position`.
    pub(crate) fn rewind(&mut self, position: usize) {
        self.at = position;
    }

    /// The text from the next token on.
    pub(crate) fn rest(&mut self) -> &'a str {
        &self.text[self.position()..]
    }

    /// Consumes the rest of the statement.
    pub(crate) fn take_rest(&mut self) -> &'a str {
        self.take_while(|_| true).trim_ascii_end()
    }

    pub(crate) fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'a str {
        let taken = prefix(self.rest(), test);
        self.at += taken.len();
        taken
    }

    /// Consumes letters, digits and underscores; perhaps none.
    pub(crate) fn word(&mut self) -> &'a str {
        self.take_while(is_word_byte)
    }

    /// Consumes `text` if it comes next, in either case. If it ends like a word, the word must end there.
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        let Some((start, after)) = self.rest().as_bytes().split_at_checked(text.len()) else { return false };
        let splits_word =
            text.bytes().last().is_some_and(is_word_byte) && after.first().copied().is_some_and(is_word_byte);
        let found = start.eq_ignore_ascii_case(text.as_bytes()) && !splits_word;
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub(crate) fn expect(&mut self, text: &'static str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(Mistake { at: self.at, complaint: Complaint::ExpectedText(text) }) }
    }

    pub(crate) fn is_at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    pub(crate) fn end(&mut self) -> Parsed<()> {
        if self.is_at_end() { Ok(()) } else { Err(Mistake::expected(self.at, "the end of the statement")) }
    }

    /// Reads items with commas between them, to the end of the statement.
    pub(crate) fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        while !self.is_at_end() {
            item(self)?;
            if !self.is_at_end() {
                self.expect(",")?;
            }
        }
        Ok(())
    }

    /// Reads an item if a comma comes first, and no second comma follows that.
    pub(crate) fn optional<T>(&mut self, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        (self.eat(",") && !self.rest().starts_with(',')).then(|| item(self)).transpose()
    }

    pub(crate) fn register(&mut self, view: &'static RegView) -> Parsed<PhysReg> {
        let start = self.position();
        let word = self.word();
        let word = &*self.register_meant(word);
        let reg = view.names.parse(word).filter(|&reg| view.encode(reg).is_some() && self.is_register_case(word));
        let reg = reg.ok_or_else(|| Mistake::expected(start, view.description))?;
        let Some(remover) = view.remover_of(reg, self.features()) else { return Ok(reg) };
        let remover = remover.spelled(self.out.machine().table().features);
        Err(Mistake::new(start, format!("there is no register `{word}` with {remover}")))
    }

    /// Whether the name of a register is still one in the case that it is written in. Where other assemblers know only
    /// lower case, a program may have a symbol of that name.
    pub(super) fn is_register_case(&self, name: &str) -> bool {
        !name.bytes().any(|byte| byte.is_ascii_uppercase())
            || self.out.machine().isa.is_register(name)
            || !self.scope.is_defined(self.out.intern(name))
    }

    /// Whether a register comes next, of any kind.
    pub(crate) fn is_at_register(&mut self) -> bool {
        let rest = self.rest();
        let opening = usize::from(rest.starts_with('('));
        let (name, isa) = (prefix(&rest[opening..], is_name_byte), self.out.machine().isa);
        match self.register_meant(name) {
            Cow::Borrowed(_) => isa.is_register(&rest[..opening + name.len()]),
            Cow::Owned(meant) => isa.is_register(&[&rest[..opening], &meant].concat()),
        }
    }

    /// The name of a symbol or a section, bare or in quotes.
    pub(crate) fn name(&mut self) -> Parsed<Cow<'a, str>> {
        let start = self.position();
        let name = match self.rest().as_bytes() {
            [b'"', ..] => String::from_utf8(self.string()?).unwrap_or_default().into(),
            [b'0'..=b'9', ..] => "".into(),
            _ => Cow::from(self.take_while(is_name_byte)),
        };
        if name.is_empty() || name.contains('\0') { Err(Mistake::expected(start, "a name")) } else { Ok(name) }
    }

    pub(crate) fn symbol(&mut self) -> Parsed<SymbolId> {
        self.name().map(|name| self.out.intern(&name))
    }

    pub(crate) fn string(&mut self) -> Parsed<Vec<u8>> {
        let start = self.position();
        let rest = self.rest().as_bytes();
        if !rest.starts_with(b"\"") {
            return Err(Mistake::expected(start, "a string"));
        }
        let end = start + string_length(rest);
        let mut bytes = Vec::new();
        self.at += 1;
        while self.at < end {
            if self.text.as_bytes()[self.at] == b'"' {
                self.at += 1;
                return Ok(bytes);
            }
            bytes.push(self.character()?);
        }
        Err(Mistake::new(start, "this string is not closed"))
    }

    /// One byte of a string or of a character literal, which may be written as an escape.
    pub(super) fn character(&mut self) -> Parsed<u8> {
        let rest = &self.text.as_bytes()[self.at..];
        let digits = |text: &[u8], radix: u32| {
            let values = text.iter().map_while(|&byte| char::from(byte).to_digit(radix));
            values.fold((0u8, 0), |(value, count), digit| (value.wrapping_mul(radix as u8) + digit as u8, count + 1))
        };
        let (byte, length) = match *rest {
            [b'\\', b'0'..=b'7', ..] => {
                let (value, count) = digits(&rest[1..rest.len().min(4)], 8);
                (value, count + 1)
            }
            [b'\\', b'x' | b'X', first, ..] if first.is_ascii_hexdigit() => {
                let (value, count) = digits(&rest[2..], 16);
                (value, count + 2)
            }
            [b'\\', letter, ..] if let Some(index) = b"abtnvfr".iter().position(|&known| known == letter) => {
                (7 + index as u8, 2)
            }
            [b'\\', quoted @ (b'\\' | b'"' | b'\''), ..] => (quoted, 2),
            [] | [b'\\', ..] => return Err(Mistake::expected(self.at, "a character, or an escape such as `\\n`")),
            [byte, ..] => (byte, 1),
        };
        self.at += length;
        Ok(byte)
    }

    /// Puts a value of `size` bytes in this section's next literal pool, and returns its label there.
    pub(crate) fn literal(&mut self, size: u8, value: Expr) -> Parsed<Label> {
        if let Expr::Number(number) = value {
            let start = self.text.find('=').map_or(0, |sign| sign + 1);
            check_data(number, size).map_err(|message| Mistake::new(start, message))?;
        }
        Ok(self.scope.literal(self.out, size, value))
    }

    pub(crate) fn give_next_label(&mut self, kind: SymbolKind) {
        self.scope.next_kind = Some(kind);
    }

    /// The features that a directive such as `.option push` has saved.
    pub(crate) fn saved_features(&mut self) -> &mut Vec<Features> {
        &mut self.scope.saved_features
    }

    /// A mistake that lies in no one operand.
    pub(crate) fn blame_statement(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.text.len() - self.text.trim_ascii_start().len(), message)
    }

    pub(crate) fn warn(&mut self, at: usize, message: impl Into<String>) {
        self.scope.remarks.push((Severity::Warning, Mistake::new(at, message)));
    }

    /// Consumes a directive that changes nothing in an object, and repeats it in text.
    pub(crate) fn pass_through(&mut self, name: &str) -> Parsed<()> {
        let operands = self.take_rest();
        self.out.directive([name, operands].join("\t").trim_ascii_end());
        Ok(())
    }
}
