//! Pattern variables: their types while the file is parsed, and their values while the input is matched.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::numeric::{Block, Format};
use super::{Malformed, Parsed, malformed};
use crate::support::diagnostic::suggestion;

/// Splits off the variable name that starts `text`.
pub(super) fn split_name(text: &str) -> Option<(&str, &str)> {
    let bare = text.strip_prefix('$').unwrap_or(text);
    let rest = bare.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    bare.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then(|| text.split_at(text.len() - rest.len()))
}

pub(super) fn validate_name(name: &str) -> Parsed<'_, ()> {
    match split_name(name) {
        Some((_, "")) => Ok(()),
        _ => malformed(name, format!("`{name}` is not a variable name")),
    }
}

#[derive(Clone, Copy)]
enum Type {
    String,
    /// `line` is that of the first definition.
    Number {
        format: Format,
        line: Option<usize>,
    },
}

#[derive(Default)]
pub(super) struct Declarations<'a>(FxHashMap<&'a str, Type>);

impl<'a> Declarations<'a> {
    pub(super) fn define_string(&mut self, name: &'a str) -> Parsed<'a, ()> {
        validate_name(name)?;
        match self.0.entry(name).or_insert(Type::String) {
            Type::String => Ok(()),
            Type::Number { .. } => malformed(name, format!("`{name}` is a numeric variable already")),
        }
    }

    pub(super) fn define_number(&mut self, name: &'a str, format: Format, line: Option<usize>) -> Parsed<'a, ()> {
        validate_name(name)?;
        match *self.0.entry(name).or_insert(Type::Number { format, line }) {
            Type::Number { format: earlier, .. } if earlier == format => Ok(()),
            Type::Number { .. } => malformed(name, format!("`{name}` had another format before")),
            Type::String => malformed(name, format!("`{name}` is a string variable already")),
        }
    }

    /// Returns the variable's format. An undefined variable is an error only when its value is needed.
    pub(super) fn use_number(&mut self, name: &'a str, line: Option<usize>) -> Parsed<'a, Format> {
        match *self.0.entry(name).or_insert(Type::Number { format: Format::default(), line: None }) {
            Type::Number { line: defined @ Some(_), .. } if defined == line => {
                malformed(name, format!("the numeric variable `{name}` cannot be used on the line that defines it"))
            }
            Type::Number { format, .. } => Ok(format),
            Type::String => Ok(Format::default()),
        }
    }
}

#[derive(Clone)]
pub(super) enum Value<'a> {
    String(&'a [u8]),
    Number(BigInt),
}

#[derive(Clone, Default)]
pub(super) struct Values<'a>(FxHashMap<&'a str, Value<'a>>);

impl<'a> Values<'a> {
    /// Reads the argument of `-D`.
    pub(super) fn define_from_flag(&mut self, text: &'a str, declarations: &mut Declarations<'a>) -> Parsed<'a, ()> {
        let incomplete = || Malformed(text, "expected NAME=VALUE".into());
        if let Some(numeric) = text.strip_prefix('#') {
            let block = Block::parse(numeric, '=', None, declarations)?;
            let (name, expression) = block.defines.zip(block.expression).ok_or_else(incomplete)?;
            self.set(name, Value::Number(expression.evaluate(self).map_err(|why| Malformed(text, why))?));
        } else {
            let (name, value) = text.split_once('=').ok_or_else(incomplete)?;
            declarations.define_string(name)?;
            self.0.entry(name).or_insert(Value::String(value.as_bytes()));
        }
        Ok(())
    }

    pub(super) fn set(&mut self, name: &'a str, value: Value<'a>) {
        self.0.insert(name, value);
    }

    pub(super) fn forget_locals(&mut self) {
        self.0.retain(|name, _| name.starts_with('$'));
    }

    pub(super) fn string(&self, name: &str) -> Result<&'a [u8], String> {
        match self.get(name)? {
            Value::String(text) => Ok(text),
            Value::Number(_) => Err(format!("`{name}` is a numeric variable; write [[#{name}]]")),
        }
    }

    pub(super) fn number(&self, name: &str) -> Result<&BigInt, String> {
        match self.get(name)? {
            Value::Number(number) => Ok(number),
            Value::String(_) => Err(format!("`{name}` is a string variable; write [[{name}]]")),
        }
    }

    fn get(&self, name: &str) -> Result<&Value<'a>, String> {
        let nearest = || suggestion(name, self.0.keys().copied());
        self.0.get(name).ok_or_else(|| format!("undefined variable `{name}`{}", nearest()))
    }

    /// "`name` is value", if it has one.
    pub(super) fn describe(&self, name: &str) -> Option<String> {
        Some(match self.0.get(name)? {
            Value::String(text) => format!("`{name}` is {:?}", String::from_utf8_lossy(text)),
            Value::Number(number) => format!("`{name}` is {number} ({number:#x})"),
        })
    }
}
