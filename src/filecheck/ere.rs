//! Translates POSIX extended regular expressions into the syntax of the `regex` crate.
//!
//! The two differ in small ways that change verdicts: here `\d` is the letter d, a backslash in brackets is itself,
//! and `[^a]` never matches a line end. The result is for matching bytes, with `^` and `$` at every line.

use std::fmt::Write;

const CLASSES: [&str; 12] =
    ["alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit"];
const MAX_REPEATS: u32 = 255;

type Result<T> = std::result::Result<T, &'static str>;

/// Appends a regex that matches exactly `bytes`.
pub(super) fn escape(bytes: &[u8], regex: &mut String) {
    for &byte in bytes {
        if byte.is_ascii_alphanumeric() {
            regex.push(byte.into());
        } else {
            let _ = write!(regex, "\\x{byte:02x}");
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Start,
    Bar,
    Open,
    Repeatable,
    Unrepeatable,
}

pub(super) fn translate(posix: &str) -> Result<String> {
    const EMPTY: &str = "it has an empty alternative";
    let mut translator = Translator { rest: posix.as_bytes(), regex: String::new() };
    let (mut previous, mut depth) = (Previous::Start, 0usize);
    while let Some(byte) = translator.next() {
        let starts_bound = byte == b'{' && translator.rest.first().is_some_and(u8::is_ascii_digit);
        previous = match (byte, previous) {
            (b'|', Previous::Start | Previous::Bar | Previous::Open) | (b')', Previous::Bar) => return Err(EMPTY),
            (b'|', _) => translator.emit("|", Previous::Bar),
            (b'(', _) => {
                depth += 1;
                translator.emit("(?:", Previous::Open)
            }
            (b')', _) => {
                depth = depth.checked_sub(1).ok_or("a `)` has no `(`")?;
                translator.emit(")", Previous::Repeatable)
            }
            (b'^', _) => translator.emit("^", Previous::Unrepeatable),
            _ if starts_bound || b"*+?".contains(&byte) => {
                if previous != Previous::Repeatable {
                    return Err("a repetition has nothing to repeat");
                }
                translator.repetition(byte)?;
                Previous::Unrepeatable
            }
            _ => {
                translator.atom(byte)?;
                Previous::Repeatable
            }
        };
    }
    match previous {
        _ if depth > 0 => Err("a `(` has no `)`"),
        Previous::Start => Err("it is empty"),
        Previous::Bar => Err(EMPTY),
        _ => Ok(translator.regex),
    }
}

struct Translator<'a> {
    rest: &'a [u8],
    regex: String,
}

impl Translator<'_> {
    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text.as_bytes()).inspect(|rest| self.rest = rest).is_some()
    }

    fn emit(&mut self, text: &str, kind: Previous) -> Previous {
        self.regex.push_str(text);
        kind
    }

    fn atom(&mut self, byte: u8) -> Result<()> {
        match byte {
            b'.' | b'$' => self.regex.push(byte.into()),
            b'[' if self.eat("[:<:]]") => self.regex.push_str(r"\b{start}"),
            b'[' if self.eat("[:>:]]") => self.regex.push_str(r"\b{end}"),
            b'[' => self.brackets()?,
            b'\\' => match self.next().ok_or("it ends with a backslash")? {
                b'1'..=b'9' => return Err("numbered back-references are not supported; use [[NAME:...]] and [[NAME]]"),
                escaped => escape(&[escaped], &mut self.regex),
            },
            _ => escape(&[byte], &mut self.regex),
        }
        Ok(())
    }

    fn repetition(&mut self, byte: u8) -> Result<()> {
        self.regex.push(byte.into());
        if byte != b'{' {
            return Ok(());
        }
        let length = self.rest.iter().position(|&byte| byte == b'}').ok_or("a `{` has no `}`")?;
        let bounds = String::from_utf8_lossy(&self.rest[..length]);
        self.rest = &self.rest[length + 1..];
        let (least, most) = bounds.split_once(',').unwrap_or((&bounds, ""));
        let most = if most.is_empty() { Ok(MAX_REPEATS) } else { most.parse() };
        if !matches!((least.parse::<u32>(), most), (Ok(least), Ok(most)) if least <= most && most <= MAX_REPEATS) {
            return Err("repetition counts must rise, and be at most 255");
        }
        let _ = write!(self.regex, "{bounds}}}");
        Ok(())
    }

    fn brackets(&mut self) -> Result<()> {
        let opening = if self.eat("^") { "[^\n" } else { "[" };
        self.regex.push_str(opening);
        if let Some(first @ (b']' | b'-')) = self.rest.first().copied() {
            self.next();
            escape(&[first], &mut self.regex);
        }
        while !self.eat("]") {
            if self.eat("[:") {
                let class = CLASSES.iter().find(|class| self.eat(&format!("{class}:]")));
                let _ = write!(self.regex, "[:{}:]", class.ok_or("it names an unknown character class")?);
                continue;
            }
            if self.rest.starts_with(b"-") && !self.rest.starts_with(b"-]") {
                return Err("a `-` in brackets must come first, last or within a range");
            }
            let low = self.member()?;
            escape(&[low], &mut self.regex);
            if !self.rest.starts_with(b"-]") && self.eat("-") {
                let high = self.member()?;
                if high < low {
                    return Err("a range runs backwards");
                }
                self.regex.push('-');
                escape(&[high], &mut self.regex);
            }
        }
        self.regex.push(']');
        Ok(())
    }

    /// One character in brackets, which may be written `[.c.]` or `[=c=]`.
    fn member(&mut self) -> Result<u8> {
        match *self.rest {
            [b'[', open @ (b'.' | b'='), byte, close, b']', ..] if open == close => {
                self.rest = &self.rest[5..];
                Ok(byte)
            }
            [b'[', b'.' | b'=', ..] => Err("a collating element must be one character"),
            _ => self.next().ok_or("a `[` has no `]`"),
        }
    }
}
