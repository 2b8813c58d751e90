//! Skipping over text without lexing it, and decoding strings.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3, memmem, memrchr, memrchr2};

/// The offset just past the bracket that closes the one at `open_at`.
pub(super) fn skip_brackets(text: &[u8], open_at: usize) -> Option<usize> {
    let open = text[open_at];
    let close = if open == b'(' { b')' } else { open + 2 };
    let (mut at, mut depth) = (open_at + 1, 1usize);
    while depth > 0 {
        let found = at + memchr3(open, close, b'"', &text[at..])?;
        let in_comment = memrchr2(b';', b'\n', &text[at..found]).is_some_and(|before| text[at + before] == b';');
        at = found + 1;
        match text[found] {
            _ if in_comment => at = line_end(text, at),
            b'"' => at += memchr(b'"', &text[at..])? + 1,
            bracket if bracket == open => depth += 1,
            _ => depth -= 1,
        }
    }
    Some(at)
}

pub(super) fn line_end(text: &[u8], at: usize) -> usize {
    memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length)
}

#[inline]
pub(super) fn skip_while(text: &[u8], mut at: usize, skips: impl Fn(&u8) -> bool) -> usize {
    while text.get(at).is_some_and(&skips) {
        at += 1;
    }
    at
}

/// The end of the metadata at `at`: `!7`, `!"text"`, `!{...}` or `!DILocation(...)`, perhaps after `distinct`.
pub(super) fn skip_metadata(text: &[u8], at: usize) -> Option<usize> {
    let bang = skip_while(text, at, |byte| byte.is_ascii_lowercase() || byte.is_ascii_whitespace());
    if text.get(bang) != Some(&b'!') {
        return None;
    }
    let end = skip_while(text, bang + 1, u8::is_ascii_alphanumeric);
    match text.get(end) {
        Some(b'(' | b'{') => skip_brackets(text, end),
        Some(b'"') => Some(end + memchr(b'"', &text[end + 1..])? + 2),
        _ => (end > bang + 1).then_some(end),
    }
}

/// The offset of the comma or closing bracket that ends the list item at `at`.
pub(super) fn skip_list_item(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = match text.get(at)? {
            b',' | b')' | b'}' => return Some(at),
            b'(' | b'[' | b'{' => skip_brackets(text, at)?,
            b'<' => at + memchr(b'>', &text[at..])? + 1,
            b'"' => at + memchr(b'"', &text[at + 1..])? + 2,
            b';' => line_end(text, at),
            _ => at + 1,
        };
    }
}

/// The offsets of `word` outside comments and strings.
pub(super) fn find_in_code(text: &[u8], word: &str) -> Vec<usize> {
    let (mut offsets, mut at) = (Vec::new(), 0);
    for found in memmem::find_iter(text, word) {
        if found < at {
            continue;
        }
        at += memrchr(b'\n', &text[at..found]).unwrap_or(0);
        while at <= found {
            let Some(opening) = memchr2(b'"', b';', &text[at..found]).map(|length| at + length) else {
                offsets.push(found);
                at = found;
                break;
            };
            let closing = if text[opening] == b'"' { b'"' } else { b'\n' };
            at = memchr(closing, &text[opening + 1..]).map_or(text.len(), |length| opening + length + 2);
        }
    }
    offsets
}

/// Decodes `\\` and `\XX`.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    while let Some((&first, after)) = rest.split_first() {
        let (byte, length) = match (first, after) {
            (b'\\', [b'\\', ..]) => (b'\\', 2),
            (b'\\', [high, low, ..]) => {
                digit(high).zip(digit(low)).map_or((first, 1), |(h, l)| ((h << 4 | l) as u8, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

/// The text inside the quotes, if there are any, with its escapes decoded.
#[inline]
pub(in crate::ir) fn unquote(text: &str) -> Cow<'_, str> {
    let Some(inner) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else { return text.into() };
    if inner.contains('\\') { String::from_utf8_lossy(&unescape(inner)).into_owned().into() } else { inner.into() }
}
