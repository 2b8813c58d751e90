//! What lit replaces in the text of a RUN line before that is split into words: `%(line)`, `%if` and the names that
//! DEFINE lines give. A `%%` stays as it is, for `substitution` to replace.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::{Captures, Regex};

use super::{condition, substitution};

/// Bounds the recursion.
const MAX_NESTING: usize = 100;
/// Definitions that use each other twice would otherwise double a line without end.
const MAX_LENGTH: usize = 1 << 20;
/// Stands for `%%` while other things that start with `%` are looked for.
const ESCAPED: &str = "\0";

/// Replaces `%(line)`, `%(line+1)` and `%(line-1)`.
pub(super) fn with_line_number(text: &str, line: usize) -> String {
    static LINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%\(line(?: *([-+]) *([0-9]{1,9}))?\)").unwrap());
    if !text.contains("%(") {
        return text.into();
    }
    let number = |found: &Captures| {
        let offset: String = found.iter().skip(1).flatten().map(|part| part.as_str()).collect();
        (line as i64 + offset.parse().unwrap_or(0)).to_string()
    };
    LINE.replace_all(text, number).into()
}

/// Each name, with its `%{` and `}`, and its value.
#[derive(Default)]
pub(super) struct Definitions(IndexMap<String, String>);

impl Definitions {
    /// Reads the `%{name} = value` of a DEFINE line if `is_new`, and otherwise of a REDEFINE line.
    pub(super) fn define(&mut self, text: &str, is_new: bool) -> Result<(), String> {
        let (name, value) = text.split_once('=').ok_or("expected `%{name} = value`")?;
        let name = name.trim();
        let is_sound = name.strip_prefix("%{").and_then(|name| name.strip_suffix('}')).is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
        });
        if !is_sound {
            return Err(format!("expected a name such as `%{{flags}}`, not `{name}`"));
        }
        match (is_new, self.0.contains_key(name) || substitution::is_built_in(name)) {
            (true, true) => Err(format!("`{name}` is already defined; REDEFINE changes it")),
            (false, false) => Err(format!("no DEFINE of `{name}` comes before this")),
            _ => {
                self.0.insert(name.into(), value.trim().replace("%%", ESCAPED));
                Ok(())
            }
        }
    }

    /// Chooses the branches of conditions, and then replaces each name once, from the last defined to the first.
    pub(super) fn apply(&self, line: &str, features: &[String]) -> Result<String, String> {
        let mut line = Branches { rest: &line.replace("%%", ESCAPED), features }.text(0)?;
        for (name, value) in self.0.iter().rev() {
            if line.len() + line.matches(name).count().saturating_mul(value.len()) > MAX_LENGTH {
                return Err(format!("definitions make this line longer than {MAX_LENGTH} bytes"));
            }
            line = line.replace(name, value);
        }
        substitution::refuse_unknown(&line)?;
        Ok(line.replace(ESCAPED, "%%"))
    }
}

/// Reads `%if CONDITION %{TEXT%} %else %{TEXT%}`.
struct Branches<'a> {
    rest: &'a str,
    features: &'a [String],
}

impl Branches<'_> {
    /// Reads to the end of the line or, within a branch, past the `%}` that closes that.
    fn text(&mut self, depth: usize) -> Result<String, String> {
        let mut text = String::new();
        while let Some((before, after)) = self.rest.split_once('%') {
            text += before;
            self.rest = after;
            if depth > 0 && self.eat("}") {
                return Ok(text);
            }
            text += &if self.eat("if ") { self.chosen(depth + 1)? } else { "%".into() };
        }
        if depth > 0 { Err("a branch of `%if` has no `%}`".into()) } else { Ok(text + self.rest) }
    }

    fn chosen(&mut self, depth: usize) -> Result<String, String> {
        if depth > MAX_NESTING {
            return Err("`%if` is nested too deeply".into());
        }
        let (condition, rest) = self.rest.split_once("%{").ok_or("`%if` needs a branch in `%{` and `%}`")?;
        self.rest = rest;
        let (holds, first) = (condition::evaluate(condition, self.features)?, self.text(depth)?);
        let mut second = String::new();
        if let Some(rest) = self.rest.trim_start().strip_prefix("%else") {
            self.rest = rest.trim_start().strip_prefix("%{").ok_or("`%else` needs a branch in `%{` and `%}`")?;
            second = self.text(depth)?;
        }
        Ok(if holds { first } else { second })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }
}
