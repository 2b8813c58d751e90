//! The parser's complaints, in the user's terms.

use lalrpop_util::ParseError;

use super::lexer::{Token, Unsupported};
use super::span;
use crate::ir::types::MAX_INT_BITS;
use crate::support::diagnostic::{Problem, Span, suggestion};

const OPCODES: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem fneg trunc \
    zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast icmp fcmp select freeze phi alloca \
    getelementptr load store atomicrmw cmpxchg fence extractvalue insertvalue extractelement insertelement \
    shufflevector call va_arg ret br switch indirectbr unreachable";

/// A terminal that betrays a whole phrase, that phrase's name, and the other terminals that it may start with.
const PHRASES: [(&str, &str, &str); 4] = [
    ("ret", "an instruction", ""),
    ("scalar", "a type", "void|%name|[|<|{|<{|metadata|flag|volatile"),
    (
        "splat",
        "a value",
        "%name|@name|integer|literal|[|<|{|<{|blockaddress|no_cfi|cast|binary|icmp|select|getelementptr|asm",
    ),
    ("byval", "", "word|align|section|string|#N"),
];

pub(super) fn explain(text: &str, item: Span, error: ParseError<u32, Token, Problem>) -> Problem {
    let ((start, token, end), expected) = match error {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token, expected } => (token, expected),
        ParseError::ExtraToken { token } => (token, Vec::new()),
        ParseError::UnrecognizedEof { location, expected } => {
            return Problem::error(Span::at(location.max(item.start)), format!("expected {}", describe(&expected)));
        }
        ParseError::InvalidToken { .. } => unreachable!("our lexer reports its own errors"),
    };
    let at = span(start, end);
    let found = excerpt(text, at);
    match token {
        Token::Unsupported(what) => unsupported(what, at, found),
        Token::Word if expected.iter().any(|terminal| terminal == "\"ret\"") => {
            Problem::error(at, format!("unknown instruction `{found}`{}", suggestion(found, OPCODES.split(' '))))
        }
        _ => Problem::error(at, format!("expected {}, but found `{found}`", describe(&expected))),
    }
}

/// The start of a token, short enough to quote.
pub(super) fn excerpt(text: &str, at: Span) -> &str {
    let rest = &text[text.floor_char_boundary(at.start as usize)..];
    rest[..rest.floor_char_boundary((at.end - at.start).min(40) as usize)].lines().next().unwrap_or_default()
}

pub(super) fn unsupported(what: Unsupported, at: Span, word: &str) -> Problem {
    match what {
        Unsupported::Funclets => {
            Problem::error(at, format!("`{word}` is not supported: it is for Windows and WebAssembly"))
        }
        Unsupported::AddressSpace => Problem::error(at, "address spaces other than 0 are not supported"),
        Unsupported::Width => Problem::error(at, format!("an integer type must have 1 to {MAX_INT_BITS} bits")),
        Unsupported::Keyword => Problem::error(at, format!("`{word}` is not supported")),
    }
}

fn describe(expected: &[String]) -> String {
    let mut terminals: Vec<&str> = expected.iter().map(|terminal| terminal.trim_matches('"')).collect();
    let mut names = Vec::new();
    // These can follow any type, and are seldom what was meant.
    if terminals.contains(&"*") {
        terminals.retain(|terminal| !matches!(*terminal, "*" | "("));
    }
    for (sign, phrase, starters) in PHRASES {
        if terminals.contains(&sign) {
            if starters.is_empty() {
                terminals.retain(|terminal| matches!(*terminal, "," | "to"));
            }
            terminals.retain(|&terminal| terminal != sign && !starters.split('|').any(|starter| starter == terminal));
            names.extend((!phrase.is_empty()).then(|| phrase.to_string()));
        }
    }
    names.extend(terminals.iter().map(|&terminal| match terminal {
        "%name" => "a local name".into(),
        "@name" => "a global name".into(),
        "integer" => "an integer".into(),
        "string" => "a string".into(),
        "predicate" => "a predicate".into(),
        "ordering" => "an ordering".into(),
        "flag" => "a flag".into(),
        "word" => "a keyword".into(),
        _ => format!("`{terminal}`"),
    }));
    match names.split_last() {
        None => "the end of this item".into(),
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}
