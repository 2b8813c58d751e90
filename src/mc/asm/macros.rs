//! Macros: their parameters, their arguments, and the text that they expand to.

use std::borrow::Cow;

use super::alternate::starts_argument;
use super::comments::string_length;
use super::parser::{is_word_byte, prefix};
use super::{Mistake, Parsed, Parser};

/// The most text that macros and repetitions may produce for one input. A byte of it can take 100 to assemble.
const EXPANSION_LIMIT: u64 = 16 << 20;
/// The most that `.incbin` and `.fill` may hold in memory for one input.
const DATA_LIMIT: u64 = 1 << 30;
pub(super) const MOST_PARAMETERS: usize = 256;

pub(super) struct Macro {
    pub(super) parameters: Vec<Parameter>,
    pub(super) body: String,
}

#[derive(Default)]
pub(super) struct Parameter {
    pub(super) name: String,
    default: String,
    is_required: bool,
    /// It takes all the remaining arguments.
    is_variadic: bool,
}

impl Parameter {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl<'a> Parser<'a, '_> {
    /// Counts `bytes` of produced text against the limit.
    pub(super) fn charge(&mut self, bytes: u64) -> Parsed<()> {
        self.scope.expanded_bytes = self.scope.expanded_bytes.saturating_add(bytes);
        if self.scope.is_over_limit() {
            let message = format!("macros and repetitions may produce at most {} MiB", EXPANSION_LIMIT >> 20);
            return Err(self.blame_statement(message));
        }
        Ok(())
    }

    pub(super) fn charge_data(&mut self, bytes: u64) -> Parsed<()> {
        self.scope.data_bytes = self.scope.data_bytes.saturating_add(bytes);
        if self.scope.is_over_limit() {
            let message = format!("`.incbin` and `.fill` may produce at most {} GiB", DATA_LIMIT >> 30);
            return Err(self.blame_statement(message));
        }
        Ok(())
    }

    pub(super) fn parameter_name(&mut self) -> Parsed<&'a str> {
        let start = self.position();
        Some(self.word()).filter(|name| !name.is_empty()).ok_or_else(|| Mistake::expected(start, "a parameter's name"))
    }

    pub(super) fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        let mut parameters = Vec::new();
        while self.eat(",") || !self.is_at_end() {
            if parameters.len() == MOST_PARAMETERS {
                return Err(Mistake::new(self.at, format!("a macro may have at most {MOST_PARAMETERS} parameters")));
            }
            let mut parameter = Parameter::named(self.parameter_name()?);
            parameter.is_required = self.eat(":req");
            parameter.is_variadic = self.eat(":vararg");
            if self.eat("=") {
                parameter.default = self.argument()?.into();
            }
            parameters.push(parameter);
        }
        Ok(parameters)
    }

    pub(super) fn argument(&mut self) -> Parsed<Cow<'a, str>> {
        match self.scope.known.has_alternate_macros.then(|| self.alternate_argument()) {
            Some(Some(text)) => text.map(Cow::Owned),
            _ => Ok(self.ordinary_argument().into()),
        }
    }

    /// One argument, without its quotes. It ends at a comma, or at a space with no operator beside it.
    fn ordinary_argument(&mut self) -> &'a str {
        let (rest, is_alternate) = (self.rest(), self.scope.known.has_alternate_macros);
        let is_operator = |byte: Option<u8>| byte.is_some_and(|byte| b"+-*/%<>=&|^~!".contains(&byte));
        let (mut length, mut depth) = (0, 0u32);
        while let Some(&byte) = rest.as_bytes().get(length) {
            match byte {
                b',' if depth == 0 => break,
                b' ' | b'\t' => {
                    let (before, after) = (&rest[..length], rest[length..].trim_ascii_start());
                    let continues = is_operator(after.bytes().next()) && !(is_alternate && starts_argument(after));
                    if depth == 0 && !is_operator(before.bytes().last()) && !continues {
                        break;
                    }
                    length = rest.len() - after.len() - 1;
                }
                b'(' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                b'"' => length += string_length(&rest.as_bytes()[length..]) - 1,
                _ => {}
            }
            length += 1;
        }
        self.at += length;
        let text = rest[..length].trim_ascii_end();
        text.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(text)
    }

    /// The arguments of a call, one for each parameter.
    pub(super) fn arguments<'d>(&mut self, parameters: &'d [Parameter]) -> Parsed<Vec<Cow<'d, str>>>
    where
        'a: 'd,
    {
        let mut values = vec![Cow::from(""); parameters.len()];
        let mut next = 0;
        while !self.is_at_end() {
            let start = self.at;
            let word = self.word();
            match parameters.iter().position(|parameter| parameter.name == word) {
                Some(named) if !self.rest().starts_with("==") && self.eat("=") => next = named,
                _ => self.rewind(start),
            }
            let too_many = || Mistake::new(start, format!("this macro takes at most {} arguments", parameters.len()));
            let parameter = parameters.get(next).ok_or_else(too_many)?;
            values[next] = if parameter.is_variadic { self.take_rest().into() } else { self.argument()? };
            next += 1;
            self.eat(",");
        }
        for (value, parameter) in values.iter_mut().zip(parameters).filter(|(value, _)| value.is_empty()) {
            if parameter.is_required {
                return Err(Mistake::new(self.at, format!("this macro needs a value for `{}`", parameter.name)));
            }
            *value = parameter.default.as_str().into();
        }
        Ok(values)
    }

    /// Appends a macro's body, with `values` for its parameters.
    pub(super) fn expand(&mut self, definition: &Macro, mut values: Vec<Cow<str>>, out: &mut String) -> Parsed<()> {
        if !self.scope.known.has_alternate_macros {
            return self.substitute(definition, &values, out);
        }
        self.charge(definition.body.len() as u64)?;
        let definition = self.in_ordinary_syntax(definition)?;
        values.resize_with(definition.parameters.len(), || {
            self.scope.locals += 1;
            self.out.private_name(self.scope.locals).into()
        });
        self.substitute(&definition, &values, out)
    }

    /// Appends a body with `\name` replaced by its value, `\@` by a count and `\()` by nothing.
    fn substitute(&mut self, definition: &Macro, values: &[Cow<str>], out: &mut String) -> Parsed<()> {
        let count = self.scope.expansions.to_string();
        self.scope.expansions += 1;
        self.charge(definition.body.len() as u64 + 1)?;
        let mut rest = definition.body.as_str();
        while let Some((before, after)) = rest.split_once('\\') {
            let name = prefix(after, is_word_byte);
            let (replacement, length) = match definition.parameters.iter().position(|it| it.name == name) {
                Some(index) => (&*values[index], name.len()),
                None if after.starts_with('@') => (count.as_str(), 1),
                None if after.starts_with("()") => ("", 2),
                None if after.starts_with('\\') => ("\\\\", 1),
                None => ("\\", 0),
            };
            self.charge(replacement.len() as u64)?;
            out.extend([before, replacement]);
            rest = &after[length..];
        }
        out.push_str(rest);
        Ok(())
    }
}

impl super::Scope {
    pub(super) fn is_over_limit(&self) -> bool {
        self.expanded_bytes > EXPANSION_LIMIT || self.data_bytes > DATA_LIMIT
    }
}
