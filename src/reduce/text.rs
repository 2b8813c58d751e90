//! Taking a line of IR apart without understanding it. Every part that is returned is a slice of the text given.

use std::iter::from_fn;

/// Whether `c` can be in a name that has no quotes.
fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '$' | '.' | '_' | '\\')
}

/// Names with their sigils, words, strings and single marks, without the comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    from_fn(move || {
        loop {
            rest = rest.trim_ascii_start();
            let end = match rest.as_bytes() {
                [b';', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => break,
            };
            rest = rest.split_once(end)?.1;
        }
        let first = rest.chars().next()?;
        let name = rest.strip_prefix(['%', '@', '!', '#', '^', '$']).unwrap_or(rest);
        let remainder = match name.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?.1,
            None => name.trim_start_matches(is_plain),
        };
        let token;
        (token, rest) = rest.split_at((rest.len() - remainder.len()).max(first.len_utf8()));
        Some(token)
    })
}

pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

pub(super) fn before<'t>(text: &'t str, part: &str) -> &'t str {
    &text[..offset(text, part)]
}

pub(super) fn after<'t>(text: &'t str, part: &str) -> &'t str {
    &text[offset(text, part) + part.len()..]
}

/// From the start of `first` to the end of `last`.
pub(super) fn between<'t>(text: &'t str, first: &str, last: &str) -> &'t str {
    &text[offset(text, first)..offset(text, last) + last.len()]
}

pub(super) fn replace(text: &str, part: &str, new: &str) -> String {
    [before(text, part), new, after(text, part)].concat()
}

/// Without the brackets around it.
pub(super) fn inside(group: &str) -> &str {
    &group[1..group.len() - 1]
}

pub(super) fn first_token(text: &str) -> &str {
    tokens(text).next().unwrap_or_default()
}

pub(super) fn has_token(text: &str, wanted: &str) -> bool {
    text.contains(wanted) && tokens(text).any(|token| token == wanted)
}

/// Like [`tokens`], but a bracket and all that it holds are one piece, and so are `range(...)` and `!{...}`.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut tokens = tokens(text);
    from_fn(move || {
        let first = tokens.next()?;
        let takes_arguments = !first.starts_with(['%', '@']) && first.ends_with(is_plain) && first != "null";
        let is_joined = after(text, first).starts_with(if first == "!" { '{' } else { '(' });
        let mut last = if is_joined && (takes_arguments || first == "!") { tokens.next()? } else { first };
        let mut depth = 0;
        loop {
            depth +=
                i32::from(matches!(last, "(" | "[" | "{" | "<")) - i32::from(matches!(last, ")" | "]" | "}" | ">"));
            if depth <= 0 {
                return Some(between(text, first, last));
            }
            last = tokens.next()?;
        }
    })
}

/// The items between the commas that are outside all brackets.
pub(super) fn list(text: &str) -> Vec<&str> {
    let pieces = Vec::from_iter(pieces(text));
    let items = pieces.split(|&piece| piece == ",");
    items.filter_map(|item| Some(between(text, item.first()?, item.last()?))).collect()
}

/// Replaces the tokens for which `change` has something else.
pub(super) fn rewrite<'t, S: AsRef<str>>(text: &'t str, mut change: impl FnMut(&'t str) -> Option<S>) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for token in tokens(text) {
        if let Some(new) = change(token) {
            result.extend([&before(text, token)[done..], new.as_ref()]);
            done = offset(text, token) + token.len();
        }
    }
    result + &text[done..]
}

/// Without comments, and without quotes that a name does not need, so that each name has one spelling.
pub(super) fn clean(text: &str) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for token in tokens(text) {
        let gap = &before(text, token)[done..];
        let indent = &gap[gap.rfind('\n').unwrap_or(0)..];
        if !result.is_empty() {
            result += if indent.trim_ascii().is_empty() { indent } else { " " };
        }
        let quoted = token.strip_prefix(['%', '@', '$']).and_then(|name| name.strip_prefix('"')?.strip_suffix('"'));
        let is_needless = |name: &&str| {
            name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| is_plain(c) && c != '\\')
        };
        result.extend(quoted.filter(is_needless).map_or([token, ""], |name| [&token[..1], name]));
        done = offset(text, token) + token.len();
    }
    result
}

/// The pieces, with those joined that come and go together: `align 4`, `"key"="value"`, `, !tbaa !7`.
fn phrases(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = pieces(text).peekable();
    let is_kind = |piece: &str| piece.starts_with('!') && piece[1..].starts_with(char::is_alphabetic);
    from_fn(move || {
        let first = pieces.next()?;
        let is_trailer = |next: &&str| is_kind(next) || matches!(first_token(next), "align" | "section" | "comdat");
        let key = pieces.next_if(|next| first == "," && is_trailer(next)).unwrap_or(first);
        let last = match key {
            "align" | "section" => pieces.next(),
            "personality" => from_fn(|| pieces.next_if(|next| !is_kind(next))).last(),
            _ if is_kind(key) && !key.ends_with(')') => pieces.next_if(|next| next.starts_with('!')),
            _ if key.starts_with(['%', '@', '$']) => None,
            _ => pieces.next_if_eq(&"=").and_then(|_| pieces.next()),
        };
        Some(between(text, first, last.unwrap_or(key)))
    })
}

/// Removes the phrases that `drops` picks, among arguments too.
pub(super) fn drop_phrases(text: &str, drops: &mut dyn FnMut(&str) -> bool) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for phrase in phrases(text) {
        let gap = &before(text, phrase)[done..];
        done = offset(text, phrase) + phrase.len();
        if phrase.starts_with('(') && phrase.ends_with(')') {
            result.extend([gap, "(", &drop_phrases(inside(phrase), drops), ")"]);
        } else if !drops(phrase) {
            result.extend([if result.is_empty() { "" } else { gap }, phrase]);
        }
    }
    result
}

/// The kind of a phrase such as `, !tbaa !7`, if it is an attachment.
pub(super) fn attachment_kind(phrase: &str) -> Option<&str> {
    let mut pieces = pieces(phrase.trim_start_matches(','));
    pieces.next().filter(|kind| kind.starts_with('!') && pieces.next().is_some())
}
