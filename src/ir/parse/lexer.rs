//! Tokens.
//!
//! Three things keep the grammar small and quick. A name and the `=` after it are one token, as is `, align N`.
//! Metadata vanishes if it is known to be of no use. Attributes are plain words, which swallow their arguments.

use std::borrow::Cow;

use logos::{Lexer, Logos};

use super::constants::Atom;
use super::keywords::{Keyword, word};
use super::scan::{line_end, skip_brackets, skip_metadata, skip_while, unquote};
use crate::ir::types::MAX_NESTING;
use crate::ir::verdicts::is_harmless_metadata;
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate, Ordering, TailCall, Type};
use crate::support::diagnostic::{Problem, Result, Span};

/// A name as written: with its sigil and quotes, without the `=` or `:` after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Name {
    pub(super) span: Span,
    /// The value of a name that is all digits, or else `TEXT`.
    pub(super) number: u32,
}

impl Name {
    pub(super) const TEXT: u32 = u32::MAX;

    pub(super) fn new(text: &[u8], start: usize, end: usize) -> Self {
        let digits = &text[start + usize::from(!text[start].is_ascii_digit())..end];
        let is_number = matches!(text[start], b'%' | b'@' | b'!' | b'#' | b'0'..=b'9') && digits.len() < 10;
        let append = |number: u32, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'));
        let number = if is_number { digits.iter().try_fold(0, append) } else { None };
        Self { span: Span::new(start, end), number: number.unwrap_or(Self::TEXT) }
    }

    /// Without the sigil, quotes and escapes. A comdat keeps its `$`, which a label may also start with.
    #[inline]
    pub(super) fn key(self, text: &str) -> Cow<'_, str> {
        let written = &text[self.span.start as usize..self.span.end as usize];
        unquote(written.strip_prefix(['%', '@']).unwrap_or(written))
    }
}

/// An attachment that we use, with the number of its node, or one that may need a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hint {
    Weights(u32),
    Range(u32),
    /// The name of its kind.
    Other(Span),
}

/// Something we recognize only to refuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unsupported {
    Funclets,
    AddressSpace,
    Width,
    Keyword,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x0c]+")]
#[logos(subpattern name = r#"(?-u:[-a-zA-Z$._0-9]+|"[^"]*")"#)]
pub(super) enum Token {
    #[token(";", comment)]
    #[token("/*", block_comment)]
    #[regex(r"#dbg_[a-z_]+", debug_record)]
    Ignored,
    /// Never in the text: it tells the grammar that statements follow.
    Statements,

    /// Becomes a `Local` or a `LocalDefinition`; likewise below.
    #[regex(r"%(?&name)", |lexer| named(lexer, Token::Local, Token::LocalDefinition))]
    #[regex(r"@(?&name)", |lexer| named(lexer, Token::Global, Token::GlobalDefinition))]
    #[regex(r"\$(?&name)", |lexer| named(lexer, |_| Token::Word, Token::ComdatDefinition))]
    #[regex(r"[!^][-a-zA-Z$._0-9\\]+", metadata_name)]
    Named,
    Local(Name),
    LocalDefinition(Name),
    Global(Name),
    GlobalDefinition(Name),
    ComdatDefinition(Name),
    MetadataDefinition(Name),
    #[regex(r"(?&name):", |lexer| Name::new(lexer.source(), lexer.span().start, lexer.span().end - 1))]
    Label(Name),
    #[regex(r"#[0-9]+", |lexer| Name::new(lexer.source(), lexer.span().start, lexer.span().end).number)]
    Group(u32),

    #[regex(r"-?[0-9]+", integer)]
    Number,
    Int(i64),
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[A-Z]?[0-9a-fA-F]+", |_| Atom::Float)]
    #[regex(r"[us]0x[0-9a-fA-F]+", |_| Atom::LongInt)]
    #[regex(r#"(?-u)c"[^"]*""#, |_| Atom::Bytes)]
    Atom(Atom),
    #[regex(r#"(?-u)"[^"]*""#)]
    String,

    #[token(",", comma)]
    Comma,
    /// `, align N`.
    Alignment(u64),
    /// `, !prof !N`, `, !range !N` with `!noundef` next, or an attachment that is not known to be harmless.
    Hint(Hint),
    #[token("=")]
    Equals,
    #[token("*")]
    Star,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[", bracket)]
    Bracket,
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    #[token("<{")]
    OpenPacked,

    /// A word that is not one of the keywords below, with any arguments in parentheses.
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*", word)]
    Word,
    Unsupported(Unsupported),
    Scalar(Type),
    Binary(BinaryOp),
    Cast(CastOp),
    Flag(Flags),
    Predicate(IntPredicate),
    Ordering(Ordering),
    Tail(TailCall),
    /// A whole argument or parameter of type `metadata`.
    Metadata,
    Keyword(Keyword),
}

pub(super) type Cursor<'s> = Lexer<'s, Token>;

#[inline]
pub(super) fn advance_to(lexer: &mut Cursor<'_>, end: usize) {
    lexer.bump(end - lexer.span().end);
}

/// The offset of the next byte that is not white space, and the text from there.
#[inline]
pub(super) fn peek<'s>(lexer: &Cursor<'s>) -> (usize, &'s [u8]) {
    let at = skip_while(lexer.source(), lexer.span().end, u8::is_ascii_whitespace);
    (at, &lexer.source()[at..])
}

fn comment(lexer: &mut Cursor<'_>) {
    advance_to(lexer, line_end(lexer.source(), lexer.span().end));
}

fn block_comment(lexer: &mut Cursor<'_>) -> bool {
    memchr::memmem::find(lexer.remainder(), b"*/").map(|length| lexer.bump(length + 2)).is_some()
}

fn debug_record(lexer: &mut Cursor<'_>) -> bool {
    skip_arguments(lexer)
}

/// Whether there were any.
#[inline]
pub(super) fn skip_arguments(lexer: &mut Cursor<'_>) -> bool {
    let (at, rest) = peek(lexer);
    rest.starts_with(b"(") && skip_brackets(lexer.source(), at).map(|end| advance_to(lexer, end)).is_some()
}

#[inline]
fn named(lexer: &mut Cursor<'_>, used: impl Fn(Name) -> Token, defined: impl Fn(Name) -> Token) -> Token {
    let name = Name::new(lexer.source(), lexer.span().start, lexer.span().end);
    let (at, [b'=', ..]) = peek(lexer) else { return used(name) };
    advance_to(lexer, at + 1);
    defined(name)
}

/// Either a definition, or an attachment with no comma before it, as on a function.
fn metadata_name(lexer: &mut Cursor<'_>) -> std::result::Result<Token, ()> {
    let token = named(lexer, |_| Token::Ignored, Token::MetadataDefinition);
    if token == Token::Ignored {
        advance_to(lexer, skip_metadata(lexer.source(), lexer.span().end).ok_or(())?);
    }
    Ok(token)
}

#[inline]
pub(super) fn decimal(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |number: u64, digit| number.wrapping_mul(10).wrapping_add((digit - b'0').into()))
}

fn integer(lexer: &mut Cursor<'_>) -> Token {
    match lexer.slice() {
        digits if digits.len() > 18 => Token::Atom(Atom::LongInt),
        [b'-', digits @ ..] => Token::Int(-(decimal(digits) as i64)),
        digits => Token::Int(decimal(digits) as i64),
    }
}

/// Tables of numbers can be most of a file, so each is one token.
fn bracket(lexer: &mut Cursor<'_>) -> Token {
    integer_list_length(lexer.remainder()).map_or(Token::OpenBracket, |length| {
        lexer.bump(length);
        Token::Atom(Atom::Integers)
    })
}

/// If a table of numbers follows its `[`, the length of the rest of it.
pub(super) fn integer_list_length(rest: &[u8]) -> Option<usize> {
    let [b'i', width @ .., b' '] = &rest[..rest.len().min(skip_while(rest, 1, u8::is_ascii_digit) + 1)] else {
        return None;
    };
    let list = &rest[..memchr::memchr2(b']', b'[', rest).unwrap_or(0)];
    // With no early exit, this tests many bytes at once.
    let is_plain = list.iter().fold(true, |all, byte| all & matches!(byte, b'0'..=b'9' | b'i' | b' ' | b',' | b'-'));
    (is_plain && rest[list.len()] == b']' && matches!(width, b"8" | b"16" | b"32" | b"64")).then_some(list.len() + 1)
}

/// The bytes of a list such as `[i16 1, i16 -2]`, if it is well formed and every number has this width.
pub(super) fn integer_list(text: &[u8], bits: u32) -> Option<Vec<u8>> {
    let (ty, mut bytes) = (format!("i{bits} "), Vec::new());
    let mut rest = &text[1..];
    loop {
        rest = rest.trim_ascii_start().strip_prefix(ty.as_bytes())?.trim_ascii_start();
        let is_negative = rest.strip_prefix(b"-").map(|digits| rest = digits).is_some();
        let digits = rest.split_off(..skip_while(rest, 0, u8::is_ascii_digit)).filter(|digits| !digits.is_empty())?;
        let value = if is_negative { decimal(digits).wrapping_neg() } else { decimal(digits) };
        bytes.extend_from_slice(&value.to_le_bytes());
        bytes.truncate(bytes.len() - 8 + bits as usize / 8);
        match rest.trim_ascii_start() {
            [b',', after @ ..] => rest = after,
            end => return (end == b"]").then_some(bytes),
        }
    }
}

fn comma(lexer: &mut Cursor<'_>) -> Token {
    let text = lexer.source();
    match peek(lexer) {
        (at, [b'a', b'l', b'i', b'g', b'n', b' ' | b'\t' | b'\n', ..]) => {
            let start = skip_while(text, at + 6, u8::is_ascii_whitespace);
            let end = skip_while(text, start, u8::is_ascii_digit);
            if !(1..19).contains(&(end - start)) {
                return Token::Comma;
            }
            advance_to(lexer, end);
            Token::Alignment(decimal(&text[start..end]))
        }
        (at, [b'!', ..]) => attachment(text, at).map_or(Token::Comma, |(end, hint)| {
            advance_to(lexer, end);
            hint.map_or(Token::Ignored, Token::Hint)
        }),
        _ => Token::Comma,
    }
}

/// The name after the `!` at `at`.
pub(super) fn attachment_kind(text: &[u8], at: usize) -> Span {
    Span::new(at + 1, skip_while(text, at + 1, |&byte| byte > b'!'))
}

/// The end of the attachment, such as `!tbaa !7`, at `at`, and the hint that it gives.
pub(super) fn attachment(text: &[u8], at: usize) -> Option<(usize, Option<Hint>)> {
    let kind = attachment_kind(text, at);
    let kind_end = kind.end as usize;
    let end = skip_metadata(text, kind_end)?;
    let node = || Name::new(text, skip_while(text, kind_end, u8::is_ascii_whitespace), end).number;
    let is_noundef = || {
        let after_comma = text[end..].trim_ascii_start().strip_prefix(b",");
        after_comma.is_some_and(|next| next.trim_ascii_start().starts_with(b"!noundef"))
    };
    let hint = match &text[at + 1..kind_end] {
        b"prof" => Some(Hint::Weights(node())),
        // Without `!noundef` a value out of range is only poison, which a `select` or a `freeze` may still take in.
        b"range" if is_noundef() => Some(Hint::Range(node())),
        // The commonest are not looked up.
        b"dbg" | b"tbaa" => None,
        name if str::from_utf8(name).is_ok_and(is_harmless_metadata) => None,
        _ => Some(Hint::Other(kind)),
    };
    Some((end, hint))
}

/// The tokens in a span of the text, each between its two offsets.
pub(super) struct Tokens<'s> {
    lexer: Cursor<'s>,
    depth: u32,
}

impl<'s> Tokens<'s> {
    pub(super) fn new(text: &'s str, span: Span) -> Self {
        let mut lexer = Token::lexer(&text.as_bytes()[..span.end as usize]);
        lexer.bump(span.start as usize);
        Self { lexer, depth: 0 }
    }

    /// Goes on from `offset`, which is outside all brackets.
    pub(super) fn skip_to(&mut self, offset: usize) {
        advance_to(&mut self.lexer, offset);
        self.depth = 0;
    }

    #[cold]
    fn error(&self, message: String) -> Problem {
        Problem::error(Span::at(self.lexer.span().start as u32), message)
    }
}

impl Iterator for Tokens<'_> {
    type Item = Result<(u32, Token, u32)>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Ok(token) = self.lexer.next()? else {
                let is_string = self.lexer.slice().iter().take(2).any(|&byte| byte == b'"');
                let message = if is_string { "this string never ends" } else { "unexpected character" };
                return Some(Err(self.error(message.into())));
            };
            match token {
                Token::Ignored => continue,
                Token::OpenParen | Token::OpenBracket | Token::OpenBrace | Token::OpenPacked => {
                    self.depth += 1;
                    if self.depth > MAX_NESTING {
                        return Some(Err(self.error(format!("brackets nest deeper than {MAX_NESTING}, the limit"))));
                    }
                }
                Token::CloseParen | Token::CloseBracket | Token::CloseBrace => {
                    self.depth = self.depth.saturating_sub(1)
                }
                _ => {}
            }
            let span = self.lexer.span();
            return Some(Ok((span.start as u32, token, span.end as u32)));
        }
    }
}
