//! Words as clang quotes them, in response files and in the commands that it prints. No shell ever sees them.

use std::ffi::{OsStr, OsString};

pub(super) fn from_bytes(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Takes the word that `text` starts with. Quotes of either kind hide spaces, and a backslash hides any byte.
pub(super) fn take(text: &mut &[u8]) -> OsString {
    let (mut word, mut quote) = (Vec::new(), None);
    loop {
        *text = match **text {
            [b'\\', byte, ref rest @ ..] => {
                word.push(byte);
                rest
            }
            [byte @ (b'"' | b'\''), ref rest @ ..] if quote.is_none_or(|open| open == byte) => {
                quote = quote.xor(Some(byte));
                rest
            }
            [byte, ref rest @ ..] if quote.is_some() || !byte.is_ascii_whitespace() => {
                word.push(byte);
                rest
            }
            _ => return from_bytes(&word),
        }
    }
}

pub(super) fn split(mut text: &[u8]) -> impl Iterator<Item = OsString> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        (!text.is_empty()).then(|| take(&mut text))
    })
}

/// Adds a space and `word` to `line`, in quotes if `is_always_quoted` or if it needs them.
pub(super) fn append(line: &mut Vec<u8>, word: &OsStr, is_always_quoted: bool) {
    let (bytes, is_special) = (word.as_encoded_bytes(), |byte: &u8| b"\"\\$".contains(byte));
    let needs_quotes = |byte: &u8| is_special(byte) || byte.is_ascii_whitespace() || *byte == b'\'';
    let quote = (is_always_quoted || bytes.is_empty() || bytes.iter().any(needs_quotes)).then_some(b'"');
    line.push(b' ');
    line.extend(quote);
    line.extend(bytes.iter().flat_map(|byte| is_special(byte).then_some(b'\\').into_iter().chain([*byte])));
    line.extend(quote);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_survive_quoting() {
        let words = [&b"plain"[..], b"", b"a b\n\"c\" 'd' \\ $e", b"\xff"].map(from_bytes);
        let mut line = Vec::new();
        words.iter().for_each(|word| append(&mut line, word, false));
        assert_eq!(Vec::from_iter(split(&line)), words);
        assert_eq!(Vec::from_iter(split(b"-D'A=\"x y\"'\r\nb\\ c ")), ["-DA=\"x y\"", "b c"]);
    }
}
