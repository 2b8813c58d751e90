//! What follows a directive's colon: text, `{{regex}}` and `[[variable]]` blocks.

use std::borrow::Cow;
use std::ops::Range;

use super::directive::{Directive, Kind};
use super::matcher::{Matcher, Part, range_of};
use super::numeric::{Block, Expression, Format};
use super::variables::{Declarations, Value, Values, validate_name};
use super::{Malformed, Options, Parsed, ere, malformed};

enum Piece<'a> {
    Text(String),
    Regex(String),
    /// A string variable that an earlier directive defined.
    Variable(&'a str),
    /// A string variable that the piece of this index defines.
    Again(usize),
    Number(Expression<'a>, Format),
}

const MOST_PIECES: usize = 1000;

/// A variable that takes its value from what a piece matched.
struct Capture<'a> {
    name: &'a str,
    piece: usize,
    /// `None` for a string variable.
    format: Option<Format>,
}

#[derive(Default)]
pub(super) struct Pattern<'a> {
    pieces: Vec<Piece<'a>>,
    captures: Vec<Capture<'a>>,
}

impl<'a> Pattern<'a> {
    pub(super) fn parse(
        directive: &Directive<'a>,
        line: Option<usize>,
        options: &Options,
        declarations: &mut Declarations<'a>,
    ) -> Parsed<'a, Self> {
        let &Directive { name, kind, text, .. } = directive;
        // FileCheck leaves the white space of a flag's pattern as it is.
        let squeeze = |text: &'a str| if line.is_some() { options.squeeze(text) } else { text.into() };
        let only = |piece| Ok(Self { pieces: vec![piece], captures: Vec::new() });
        match (kind, text) {
            (Kind::Empty, "") => return only(Piece::Regex("\n$".into())),
            (Kind::Empty, _) => return malformed(text, format!("{name} takes no pattern")),
            (_, "") => return malformed(text, format!("{name} needs a pattern")),
            _ if directive.literal => return only(Piece::Text(squeeze(text).into())),
            _ => {}
        }

        let mut pattern = Self::default();
        let full_line = options.match_full_lines && kind != Kind::Not;
        let margin = if options.strict_whitespace { "" } else { " *" };
        pattern.pieces.extend(full_line.then(|| Piece::Regex(format!("^{margin}"))));
        let mut rest = text;
        while !rest.is_empty() {
            if pattern.pieces.len() >= MOST_PIECES {
                return malformed(
                    rest,
                    format!("a pattern may have at most {MOST_PIECES} texts, regexes and variables"),
                );
            }
            if let Some(inside) = rest.strip_prefix("{{") {
                let Some((regex, after)) = inside.split_once("}}") else {
                    return malformed(&rest[..2], "this `{{` has no `}}`");
                };
                pattern.pieces.push(regex_piece(regex, &squeeze(regex))?);
                rest = after;
            } else if let Some(inside) = rest.strip_prefix("[[").filter(|inside| !inside.starts_with('[')) {
                let Some(length) = block_length(inside) else { return malformed(&rest[..2], "this `[[` has no `]]`") };
                pattern.push_block(&inside[..length], line, squeeze, declarations)?;
                rest = &inside[length + 2..];
            } else {
                let mut pairs = rest.as_bytes().windows(2).skip(1);
                let length = pairs.position(|pair| pair == b"{{" || pair == b"[[").map_or(rest.len(), |at| at + 1);
                pattern.pieces.push(Piece::Text(squeeze(&rest[..length]).into()));
                rest = &rest[length..];
            }
        }
        pattern.pieces.extend(full_line.then(|| Piece::Regex(format!("{margin}$"))));

        let substitutes = pattern.pieces.iter().any(|piece| matches!(piece, Piece::Variable(_) | Piece::Number(..)));
        if kind == Kind::Label && (substitutes || pattern.captures.iter().any(|capture| capture.format.is_none())) {
            return malformed(text, format!("{name} cannot define or use a variable"));
        }
        Ok(pattern)
    }

    /// Adds what stands between `[[` and `]]`.
    fn push_block(
        &mut self,
        text: &'a str,
        line: Option<usize>,
        squeeze: impl Fn(&'a str) -> Cow<'a, str>,
        declarations: &mut Declarations<'a>,
    ) -> Parsed<'a, ()> {
        let piece = if let Some(numeric) = text.strip_prefix('#') {
            self.numeric_piece(Block::parse(numeric, ':', line, declarations)?)
        } else if text.starts_with('@') {
            self.numeric_piece(Block::parse_line_offset(text, line)?)
        } else if let Some((name, regex)) = text.split_once(':') {
            declarations.define_string(name)?;
            self.captures.push(Capture { name, piece: self.pieces.len(), format: None });
            if regex.is_empty() { Piece::Text(String::new()) } else { regex_piece(regex, &squeeze(regex))? }
        } else {
            validate_name(text)?;
            let earlier = self.captures.iter().rfind(|capture| capture.name == text && capture.format.is_none());
            earlier.map_or(Piece::Variable(text), |capture| Piece::Again(capture.piece))
        };
        self.pieces.push(piece);
        Ok(())
    }

    fn numeric_piece(&mut self, Block { format, defines, expression }: Block<'a>) -> Piece<'a> {
        self.captures.extend(defines.map(|name| Capture { name, piece: self.pieces.len(), format: Some(format) }));
        expression.map_or_else(|| Piece::Regex(format.regex()), |expression| Piece::Number(expression, format))
    }

    fn substitute(&self, values: &Values<'a>) -> Result<Vec<Part<'_>>, String> {
        let parts = self.pieces.iter().map(|piece| {
            Ok(match piece {
                Piece::Text(text) => Part::Literal(text.as_bytes().into()),
                Piece::Regex(regex) => Part::Regex(regex),
                Piece::Variable(name) => Part::Literal(values.string(name)?.into()),
                Piece::Again(earlier) => Part::Again(*earlier),
                Piece::Number(expression, format) => {
                    Part::Literal(format.write(&expression.evaluate(values)?)?.into_bytes().into())
                }
            })
        });
        parts.collect()
    }

    /// Finds the first match in `text`, and gives the variables that it defines their values.
    pub(super) fn find(
        &self,
        text: &'a [u8],
        matcher: &mut Matcher,
        values: &mut Values<'a>,
    ) -> Result<Option<Range<usize>>, String> {
        let Some(bounds) = matcher.find(&self.substitute(values)?, text)? else { return Ok(None) };
        for &Capture { name, piece, format } in &self.captures {
            let matched = &text[range_of(&bounds, piece)];
            values.set(name, format.map_or(Value::String(matched), |format| Value::Number(format.read(matched))));
        }
        Ok(Some(bounds[0]..bounds[self.pieces.len()]))
    }

    /// The variables whose values it needs.
    pub(super) fn variables(&self) -> Vec<&'a str> {
        let mut names = indexmap::IndexSet::new();
        for piece in &self.pieces {
            match piece {
                Piece::Variable(name) => names.extend([*name]),
                Piece::Number(expression, _) => names.extend(expression.variables()),
                _ => {}
            }
        }
        Vec::from_iter(names)
    }

    /// The text that every match holds, for finding the line that comes nearest.
    pub(super) fn fixed_text(&self, values: &Values<'a>) -> String {
        let parts = self.substitute(values).unwrap_or_default();
        let literals = parts.iter().filter_map(|part| if let Part::Literal(text) = part { Some(text) } else { None });
        literals.map(|text| String::from_utf8_lossy(text)).collect()
    }
}

fn regex_piece<'a>(written: &'a str, squeezed: &str) -> Parsed<'a, Piece<'a>> {
    let regex = ere::translate(squeezed).map_err(|why| Malformed(written, format!("invalid regex: {why}")))?;
    Ok(Piece::Regex(regex))
}

/// The offset of the `]]` that closes a block, whose regex may hold brackets of its own.
fn block_length(text: &str) -> Option<usize> {
    let (mut bytes, mut depth) = (text.bytes().enumerate(), 0usize);
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b']' if depth == 0 => return text[offset..].starts_with("]]").then_some(offset),
            b']' => depth -= 1,
            b'[' => depth += 1,
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
    None
}
