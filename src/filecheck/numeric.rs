//! Numeric blocks, `[[#%FORMAT, NAME: EXPRESSION]]`, over integers of any size.

use num_bigint::BigInt;
use num_traits::Signed;

use super::variables::{Declarations, Values, split_name};
use super::{BLANKS, Malformed, Parsed, malformed};

/// Bounds the parser's recursion.
const MAX_NESTING: usize = 100;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Notation {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Format {
    notation: Notation,
    least_digits: u8,
    prefix: &'static str,
}

impl Format {
    /// Reads `%#.8x`. Also returns whether the text names a notation.
    fn parse(text: &str) -> Parsed<'_, (Self, bool)> {
        let invalid = || Malformed(text, "a format is `%`, optionally `#` and `.DIGITS`, then u, d, x or X".into());
        let rest = text.trim_matches(BLANKS).strip_prefix('%').ok_or_else(invalid)?;
        let (prefix, rest) = rest.strip_prefix('#').map_or(("", rest), |rest| ("0x", rest));
        let letter = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
        let least_digits = match &rest[..rest.len() - letter.len()] {
            "" => 0,
            precision => precision.strip_prefix('.').and_then(|digits| digits.parse().ok()).ok_or_else(invalid)?,
        };
        let notation = match letter {
            "x" => Notation::LowerHex,
            "X" => Notation::UpperHex,
            "" | "u" | "d" if !prefix.is_empty() => return malformed(text, "`#` suits only the formats x and X"),
            "" | "u" => Notation::Unsigned,
            "d" => Notation::Signed,
            _ => return Err(invalid()),
        };
        Ok((Self { notation, least_digits, prefix }, !letter.is_empty()))
    }

    /// Matches any number in this format.
    pub(super) fn regex(self) -> String {
        let (sign, letters) = match self.notation {
            Notation::Unsigned => ("", ""),
            Notation::Signed => ("-?", ""),
            Notation::LowerHex => ("", "a-f"),
            Notation::UpperHex => ("", "A-F"),
        };
        let (prefix, digit) = (self.prefix, format!("[0-9{letters}]"));
        match self.least_digits {
            0 => format!("{sign}{prefix}{digit}+"),
            least => format!("{sign}{prefix}(?:[1-9{letters}]{digit}*)?{digit}{{{least}}}"),
        }
    }

    /// The value of text that [`Self::regex`] matches or [`Self::write`] wrote.
    pub(super) fn read(self, text: &[u8]) -> BigInt {
        let radix = if matches!(self.notation, Notation::LowerHex | Notation::UpperHex) { 16 } else { 10 };
        BigInt::parse_bytes(&text[self.prefix.len()..], radix).expect("the text matched this format")
    }

    pub(super) fn write(self, value: &BigInt) -> Result<String, String> {
        let (magnitude, width) = (value.magnitude(), usize::from(self.least_digits));
        let sign = if value.is_negative() { "-" } else { "" };
        let digits = match self.notation {
            Notation::Signed => format!("{sign}{magnitude:0width$}"),
            _ if value.is_negative() => {
                return Err(format!("the value {value} is negative, which needs the format %d"));
            }
            Notation::Unsigned => format!("{magnitude:0width$}"),
            Notation::LowerHex => format!("{magnitude:0width$x}"),
            Notation::UpperHex => format!("{magnitude:0width$X}"),
        };
        Ok(format!("{}{digits}", self.prefix))
    }
}

/// `None` is a division by zero.
type Operator = fn(BigInt, BigInt) -> Option<BigInt>;

const ADD: Operator = |a, b| Some(a + b);
const SUBTRACT: Operator = |a, b| Some(a - b);
const FUNCTIONS: [(&str, Operator); 6] = [
    ("add", ADD),
    ("sub", SUBTRACT),
    ("mul", |a, b| Some(a * b)),
    ("div", |a, b| a.checked_div(&b)),
    ("min", |a, b| Some(a.min(b))),
    ("max", |a, b| Some(a.max(b))),
];

enum Term<'a> {
    Constant(BigInt),
    Variable(&'a str),
    Apply(Operator),
}

/// Terms in postfix order.
pub(super) struct Expression<'a>(Vec<Term<'a>>);

impl<'a> Expression<'a> {
    pub(super) fn variables(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(|term| if let Term::Variable(name) = term { Some(*name) } else { None })
    }

    pub(super) fn evaluate(&self, values: &Values) -> Result<BigInt, String> {
        let mut stack = Vec::new();
        for term in &self.0 {
            let value = match term {
                Term::Constant(value) => value.clone(),
                Term::Variable(name) => values.number(name)?.clone(),
                Term::Apply(operator) => {
                    let (right, left) = stack.pop().zip(stack.pop()).expect("an operator follows its operands");
                    operator(left, right).ok_or("division by zero")?
                }
            };
            stack.push(value);
        }
        Ok(stack.pop().expect("an expression is not empty"))
    }
}

pub(super) struct Block<'a> {
    pub(super) format: Format,
    pub(super) defines: Option<&'a str>,
    /// Without one, any number matches.
    pub(super) expression: Option<Expression<'a>>,
}

impl<'a> Block<'a> {
    /// Parses what follows the `#`. A defined name ends at `assign`.
    pub(super) fn parse(
        text: &'a str,
        assign: char,
        line: Option<usize>,
        declarations: &mut Declarations<'a>,
    ) -> Parsed<'a, Self> {
        let ((stated, is_explicit), rest) = match text.split_once(',') {
            Some((format, rest)) if !format.contains('(') => (Format::parse(format)?, rest),
            _ => ((Format::default(), false), text),
        };
        let (defines, rest) = rest.split_once(assign).map_or((None, rest), |(name, rest)| (Some(name), rest));
        let mut parser = Parser { rest, line, declarations, terms: Vec::new(), formats: Vec::new() };
        let is_constrained = parser.eat("==");
        if is_constrained || !parser.rest.is_empty() {
            parser.sum(0)?;
            if !parser.rest.is_empty() {
                return malformed(parser.rest, "expected `+`, `-` or the end of the expression");
            }
        }

        let Parser { terms, formats, .. } = parser;
        let format = match formats.first() {
            Some(&first) if !is_explicit && formats.iter().all(|&format| format == first) => first,
            Some(_) if !is_explicit => return malformed(text, "the variables' formats differ; state one, as in `%x,`"),
            _ => stated,
        };
        let defines = defines.map(|name| name.trim_matches(BLANKS));
        if let Some(name) = defines {
            declarations.define_number(name, format, line)?;
        }
        Ok(Self { format, defines, expression: (!terms.is_empty()).then_some(Expression(terms)) })
    }

    /// Parses the older `[[@LINE]]`, `[[@LINE+n]]` and `[[@LINE-n]]`.
    pub(super) fn parse_line_offset(text: &'a str, line: Option<usize>) -> Parsed<'a, Self> {
        let offset = match text.strip_prefix("@LINE") {
            Some("") => Some(0),
            offset => {
                offset.filter(|offset| offset.starts_with(['+', '-'])).and_then(|offset| offset.parse::<i64>().ok())
            }
        };
        let Some(offset) = offset else { return malformed(text, "expected `@LINE`, `@LINE+n` or `@LINE-n`") };
        let expression = Expression(vec![Term::Constant(line_number(text, line)? + offset)]);
        Ok(Self { format: Format::default(), defines: None, expression: Some(expression) })
    }
}

fn line_number(text: &str, line: Option<usize>) -> Parsed<'_, BigInt> {
    line.map_or_else(|| malformed(text, "`@LINE` has a value only in the check file"), |line| Ok(line.into()))
}

struct Parser<'a, 'd> {
    rest: &'a str,
    line: Option<usize>,
    declarations: &'d mut Declarations<'a>,
    terms: Vec<Term<'a>>,
    /// Of the variables used.
    formats: Vec<Format>,
}

impl<'a> Parser<'a, '_> {
    /// Skips blanks, and then `token` if it is there.
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start_matches(BLANKS);
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<'a, ()> {
        if self.eat(token) { Ok(()) } else { malformed(self.rest, format!("expected `{token}`")) }
    }

    fn sum(&mut self, depth: usize) -> Parsed<'a, ()> {
        if depth > MAX_NESTING {
            return malformed(self.rest, "the expression is nested too deeply");
        }
        self.operand(depth)?;
        while let Some((_, operator)) = [("+", ADD), ("-", SUBTRACT)].into_iter().find(|(sign, _)| self.eat(sign)) {
            self.operand(depth)?;
            self.terms.push(Term::Apply(operator));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Parsed<'a, ()> {
        if self.eat("(") {
            self.sum(depth + 1)?;
            return self.expect(")");
        }
        let start = self.rest;
        let term = if self.eat("@LINE") {
            self.formats.push(Format::default());
            Term::Constant(line_number(start, self.line)?)
        } else if let Some((name, rest)) = split_name(self.rest) {
            self.rest = rest;
            if self.eat("(") {
                self.call(name, depth)?
            } else {
                self.formats.push(self.declarations.use_number(name, self.line)?);
                Term::Variable(name)
            }
        } else {
            Term::Constant(self.constant()?)
        };
        self.terms.push(term);
        Ok(())
    }

    fn call(&mut self, name: &'a str, depth: usize) -> Parsed<'a, Term<'a>> {
        let Some(&(_, operator)) = FUNCTIONS.iter().find(|(function, _)| *function == name) else {
            return malformed(name, "the functions are add, sub, mul, div, min and max");
        };
        for closer in [",", ")"] {
            self.sum(depth + 1)?;
            self.expect(closer)?;
        }
        Ok(Term::Apply(operator))
    }

    fn constant(&mut self) -> Parsed<'a, BigInt> {
        let (sign, text) = self.rest.strip_prefix('-').map_or((1, self.rest), |text| (-1, text));
        let (radix, text) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &text[2..]),
            [b'0', b'b' | b'B', ..] => (2, &text[2..]),
            [b'0', b'o', ..] => (8, &text[2..]),
            [b'0', b'0'..=b'9', ..] => (8, &text[1..]),
            _ => (10, text),
        };
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_digit(radix)).unwrap_or(text.len()));
        // FileCheck reads `0x+1` as 0 + 1.
        let digits = if digits.is_empty() && radix != 10 && !rest.is_empty() { "0" } else { digits };
        let Some(magnitude) = BigInt::parse_bytes(digits.as_bytes(), radix) else {
            return malformed(self.rest, "expected a number, a variable or a function");
        };
        self.rest = rest;
        Ok(magnitude * sign)
    }
}
