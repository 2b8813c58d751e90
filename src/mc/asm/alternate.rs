//! The macro syntax of `.altmacro`: `%expression` and `<text>` as arguments, and bare parameters and `LOCAL` in bodies.

use super::macros::{MOST_PARAMETERS, Macro, Parameter};
use super::parser::{is_name_byte, is_word_byte, prefix};
use super::{Mistake, Parsed, Parser};

/// Whether `text` starts with such an argument, and not with an operator.
pub(super) fn starts_argument(text: &str) -> bool {
    matches!(text.as_bytes(), [b'%' | b'<', next, ..] if !b" \t<=".contains(next))
}

impl Parser<'_, '_> {
    /// `None` if the next argument is an ordinary one.
    pub(super) fn alternate_argument(&mut self) -> Option<Parsed<String>> {
        if self.eat("%") {
            return Some(self.constant().map(|number| number.to_string()));
        }
        self.rest().starts_with('<').then(|| self.bracketed_text())
    }

    /// What lies between `<` and its `>`. A `!` makes the next character plain.
    fn bracketed_text(&mut self) -> Parsed<String> {
        let (start, mut text, mut depth) = (self.position(), String::new(), 1);
        let mut characters = self.rest()[1..].chars();
        while let Some(character) = characters.next() {
            depth += i32::from(character == '<') - i32::from(character == '>');
            if depth == 0 {
                self.rewind(self.text.len() - characters.as_str().len());
                return Ok(text);
            }
            text.extend(if character == '!' { characters.next() } else { Some(character) });
        }
        Err(Mistake::new(start, "this `<` has no `>`"))
    }

    /// The same macro in the ordinary syntax. Each `LOCAL` name becomes one more parameter.
    pub(super) fn in_ordinary_syntax(&self, definition: &Macro) -> Parsed<Macro> {
        let mut parameters: Vec<_> = definition.parameters.iter().map(|it| Parameter::named(&it.name)).collect();
        let mut body = String::with_capacity(definition.body.len());
        for line in definition.body.split_inclusive('\n') {
            let Some(names) = local_names(line) else {
                mark_parameters(line, &parameters, &mut body);
                continue;
            };
            for name in names.split([',', ' ', '\t']).filter(|name| !name.is_empty()) {
                if !name.bytes().all(is_word_byte) {
                    return Err(self.blame_statement(format!("`LOCAL` takes plain names, and `{name}` is not one")));
                }
                if parameters.len() == MOST_PARAMETERS {
                    let message = format!("a macro may have at most {MOST_PARAMETERS} parameters and `LOCAL` names");
                    return Err(self.blame_statement(message));
                }
                parameters.push(Parameter::named(name));
            }
        }
        Ok(Macro { parameters, body })
    }
}

fn local_names(line: &str) -> Option<&str> {
    let (word, names) = line.trim_ascii().split_once([' ', '\t'])?;
    (word.eq_ignore_ascii_case("local") && !names.trim_ascii_start().starts_with(['=', ':'])).then_some(names)
}

/// Appends `line` with each parameter written as `\name\()`. An `&` after one only joins it to what follows, and then so
/// does one before it.
fn mark_parameters(line: &str, parameters: &[Parameter], out: &mut String) {
    let mut rest = line;
    while let Some(start) = rest.bytes().position(|byte| byte == b'\\' || is_name_byte(byte)) {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        let (name, length) = match rest.strip_prefix('\\') {
            Some(after) if after.starts_with('\\') => ("", 2),
            Some(after) => (prefix(after, is_word_byte), 1 + prefix(after, is_word_byte).len()),
            None => (prefix(rest, is_name_byte), prefix(rest, is_name_byte).len()),
        };
        let (written, after) = rest.split_at(length);
        rest = after;
        if !parameters.iter().any(|parameter| parameter.name == name) {
            out.push_str(written);
            continue;
        }
        if after.starts_with('&') && !after.starts_with("&&") {
            rest = &after[1..];
            if out.ends_with('&') && !out.ends_with("&&") {
                out.pop();
            }
        }
        out.extend(["\\", name, "\\()"]);
    }
    out.push_str(rest);
}
