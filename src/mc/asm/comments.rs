//! Leaves one statement on each line and no comments, without moving any byte.

/// `marker` starts a comment anywhere. Unless it is `;`, that separates statements.
pub(super) fn strip(text: &str, marker: &str) -> String {
    let source = text.as_bytes();
    let mut bytes = source.to_vec();
    let mut at = 0;
    let mut starts_line = true;
    while let Some(&byte) = source.get(at) {
        if byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'\t' | b',') {
            starts_line &= byte.is_ascii_whitespace();
            at += 1;
            continue;
        }
        let rest = &source[at..];
        let line_length = || memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        let comment = match rest {
            [b'/', b'*', inside @ ..] => Some(memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4)),
            [b'/', b'/', ..] => Some(line_length()),
            [b'#', ..] if starts_line => Some(line_length()),
            _ => (byte == marker.as_bytes()[0] && rest.starts_with(marker.as_bytes())).then(line_length),
        };
        if let Some(length) = comment {
            bytes[at..at + length].fill(b' ');
            at += length;
            continue;
        }
        if byte == b';' {
            bytes[at] = b'\n';
        }
        starts_line = byte == b'\n' || starts_line && byte.is_ascii_whitespace();
        at += match rest {
            [b'"', ..] => string_length(rest),
            [b'\'', b'\\', _, b'\'', ..] => 4,
            [b'\'', _, b'\'', ..] => 3,
            // A macro's `\@`.
            [b'\\', b'@', ..] => 2,
            _ => 1,
        };
    }
    String::from_utf8(bytes).expect("only whole characters were blanked")
}

/// The length of the string that `text` starts with, quotes included. One that is not closed ends with its line.
pub(super) fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match text[at..] {
            [] | [b'\n', ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn comments_become_spaces() {
        assert_eq!(strip("a; b # c; d\ne /* f\ng */ h // é", "#"), "a\n b       \ne           h      ");
        assert_eq!(strip("# a\nb #1 @ c", "@"), "   \nb #1    ");
        assert_eq!(strip(r##".ascii "#;\"#", '#' ; x"##, ";"), r##".ascii "#;\"#", '#'    "##);
    }
}
