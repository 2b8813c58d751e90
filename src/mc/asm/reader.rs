//! Walks the statements of a text, into macros, repetitions and included files, and past false conditions.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::macros::{Macro, Parameter};
use super::parser::{is_name_byte, is_word_byte, prefix};
use super::{Mistake, Parsed, Parser, Scope, Watcher, comments};
use crate::mc::Builder;
use crate::support::diagnostic::{Diagnostic, Problem, Severity, Span};
use crate::support::source::{NOT_UTF8, Source, UNDECODED};

const MOST_NESTING: usize = 100;
/// Reading stops after this many.
pub(super) const MOST_ERRORS: usize = 1000;

pub(super) struct Reader<'a, 'm> {
    out: &'a mut Builder<'m>,
    scope: &'a mut Scope,
    flow: Flow,
    errors: Vec<Problem>,
    watcher: Option<&'a mut dyn Watcher>,
}

/// Which statement comes next.
#[derive(Default)]
struct Flow {
    /// The innermost last.
    frames: Vec<Frame>,
    conditions: Vec<Condition>,
}

/// A run of statements that is being read.
struct Frame {
    text: Rc<str>,
    range: Range<usize>,
    next: usize,
    /// How many more times it is read.
    repeats: u64,
    /// Where its problems point when its text is not the input's own, and what their notes call it.
    site: Option<(Span, Rc<str>)>,
    /// How many conditions were open when it began.
    outer_conditions: usize,
    is_macro: bool,
}

struct Condition {
    origin: u32,
    is_active: bool,
    /// No later branch may be taken.
    is_settled: bool,
    has_else: bool,
}

impl<'a, 'm> Reader<'a, 'm> {
    pub(super) fn new(out: &'a mut Builder<'m>, scope: &'a mut Scope) -> Self {
        Self { out, scope, flow: Flow::default(), errors: Vec::new(), watcher: None }
    }

    pub(super) fn watched_by(self, watcher: Option<&'a mut dyn Watcher>) -> Self {
        Self { watcher, ..self }
    }

    /// Returns the errors. They point into `text`, or else at `site`.
    pub(super) fn read(mut self, text: &str, site: Option<Span>) -> Vec<Problem> {
        let text = comments::strip(text, self.out.machine().isa.dialect().comment);
        self.flow.frames.push(Frame::over(text, site.map(|span| (span, "the assembly text".into())), 0));
        while let Some(frame) = self.flow.frames.last_mut() {
            if self.errors.len() >= MOST_ERRORS || self.scope.is_over_limit() {
                return self.errors;
            }
            match frame.next_line() {
                Some(line) => {
                    let (text, site) = (frame.text.clone(), frame.site.clone());
                    self.statement(&text, line, site);
                }
                None => self.end_frame(),
            }
        }
        for (number, (_, origin)) in self.scope.awaited.drain(..) {
            self.errors.push(Problem::error(Span::at(origin), format!("no label `{number}:` comes after this")));
        }
        self.errors
    }

    fn end_frame(&mut self) {
        let Flow { frames, conditions } = &mut self.flow;
        let frame = frames.last_mut().expect("a frame has ended");
        let unclosed = conditions.drain(frame.outer_conditions..).map(|condition| Span::at(condition.origin));
        self.errors.extend(unclosed.map(|span| Problem::error(span, "this condition has no `.endif`")));
        if frame.repeats == 0 {
            frames.pop();
        } else {
            (frame.next, frame.repeats) = (frame.range.start, frame.repeats - 1);
        }
    }

    fn statement(&mut self, text: &str, line: Range<usize>, site: Option<(Span, Rc<str>)>) {
        let statement = &text[line.clone()];
        let span_at = |at: usize| match &site {
            Some((span, _)) => *span,
            None => Span::new(line.start + at, line.start + at + token_length(&statement.as_bytes()[at..])),
        };
        let mut parser = Parser::new(self.out, self.scope, statement);
        if parser.is_at_end() {
            return;
        }
        let span = span_at(parser.at);
        parser.out.set_origin(span.start);
        let outcome = self.flow.statement(&mut parser, span, self.watcher.as_deref_mut());

        let features = self.out.machine().features;
        let place = |(severity, mistake): (Severity, Mistake)| {
            let diagnostic = Diagnostic { severity, ..Diagnostic::error(mistake.message(features)) };
            let problem = Problem::new(span_at(mistake.at), diagnostic);
            let Some((_, what)) = &site else { return problem };
            let shown = statement.trim_ascii();
            problem.note(format_args!("in {what}: {}", &shown[..shown.floor_char_boundary(200)]))
        };
        self.errors.extend(outcome.err().map(|mistake| place((Severity::Error, mistake))));
        let room = MOST_ERRORS.saturating_sub(self.scope.warnings.len());
        self.scope.warnings.extend(self.scope.remarks.drain(..).take(room).map(place));
    }
}

/// How much of `text` a diagnostic underlines.
fn token_length(text: &[u8]) -> usize {
    text.iter()
        .enumerate()
        .take_while(|&(index, &byte)| is_name_byte(byte) || index == 0 && b"-%#".contains(&byte))
        .count()
}

impl Frame {
    fn over(text: String, site: Option<(Span, Rc<str>)>, outer_conditions: usize) -> Self {
        Self { range: 0..text.len(), text: text.into(), next: 0, repeats: 0, site, outer_conditions, is_macro: false }
    }

    fn next_line(&mut self) -> Option<Range<usize>> {
        let rest = self.text.as_bytes().get(self.next..self.range.end).filter(|rest| !rest.is_empty())?;
        let line = self.next..self.next + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.next = line.end + 1;
        Some(line)
    }
}

/// The first word of a statement after its labels, and where that starts.
fn keyword(statement: &str) -> (&str, usize) {
    let mut rest = statement.trim_ascii_start();
    loop {
        let word = prefix(rest, is_name_byte);
        match rest[word.len()..].strip_prefix(':') {
            Some(after) => rest = after.trim_ascii_start(),
            None => return (word, statement.len() - rest.len()),
        }
    }
}

impl Flow {
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a statement comes from a frame")
    }

    fn statement(&mut self, parser: &mut Parser, span: Span, watcher: Option<&mut (dyn Watcher + '_)>) -> Parsed<()> {
        let is_active = self.conditions.last().is_none_or(|condition| condition.is_active);
        if is_active {
            if !parser.text.is_ascii()
                && let Some(at) = parser.text.find(UNDECODED)
            {
                return Err(Mistake::new(at, format!("{NOT_UTF8}; in a string, write an escape such as \\351")));
            }
            parser.labels()?;
        } else {
            parser.rewind(keyword(parser.text).1);
        }
        let start = parser.position();
        if is_active && (parser.is_at_end() || parser.assignment()?) {
            return parser.end();
        }
        let written = parser.take_while(is_name_byte);
        let lowercase = written.bytes().any(|byte| byte.is_ascii_uppercase()).then(|| written.to_ascii_lowercase());
        let name = lowercase.as_deref().unwrap_or(written);
        match name {
            ".else" | ".elseif" | ".endif" => self.continue_condition(parser, name, start)?,
            _ if name.starts_with(".if") => self.open_condition(parser, name, start, is_active)?,
            _ if !is_active => return Ok(()),
            "" => return Err(Mistake::expected(start, "a label, an instruction or a directive")),
            _ if parser.is_at_register_naming() => parser.name_register(name, start)?,
            _ if let Some(definition) = parser.scope.known.macros.get(name).cloned() => {
                let (values, mut text) = (parser.arguments(&definition.parameters)?, String::new());
                parser.expand(&definition, values, &mut text)?;
                self.enter(parser, &text, span, &format!("the expansion of `{written}`"), start)?;
                self.frame().is_macro = true;
            }
            _ if name.starts_with('.') => self.directive(parser, name, start, span)?,
            _ => {
                watcher.into_iter().for_each(|watcher| watcher.before_instruction(parser.out, span.start));
                parser.instruction(name, start)?;
            }
        }
        parser.end()
    }

    fn directive(&mut self, parser: &mut Parser, name: &str, start: usize, span: Span) -> Parsed<()> {
        match name {
            ".macro" => {
                let body = self.block(&[".macro"], &[".endm", ".endmacro"], start)?;
                let (at, name) = (parser.position(), parser.name()?.to_ascii_lowercase());
                let definition = Macro { parameters: parser.parameters()?, body: self.frame().text[body].into() };
                if parser.scope.known.macros.insert(name.clone(), Arc::new(definition)).is_some() {
                    return Err(Mistake::new(at, format!("the macro `{name}` is already defined")));
                }
            }
            ".purgem" => {
                let (at, name) = (parser.position(), parser.name()?.to_ascii_lowercase());
                parser.scope.known.macros.remove(&name).ok_or_else(|| Mistake::expected(at, "the name of a macro"))?;
            }
            ".exitm" => {
                let innermost = self.frames.iter().rposition(|frame| frame.is_macro);
                let innermost = innermost.ok_or_else(|| Mistake::new(start, "`.exitm` is outside any macro"))?;
                self.conditions.truncate(self.frames[innermost].outer_conditions);
                self.frames.truncate(innermost);
            }
            ".rept" | ".rep" | ".irp" | ".irpc" => self.repeat(parser, name, start, span)?,
            ".endm" | ".endmacro" | ".endr" => return Err(Mistake::new(start, format!("`{name}` closes nothing"))),
            ".include" => {
                let (path, bytes) = parser.file()?;
                parser.charge(bytes.len() as u64 + 1)?;
                let source = Source::decode(&path, bytes).map_err(|error| Mistake::new(start, error.message))?;
                self.enter(parser, &source.text, span, &format!("`{path}`"), start)?;
            }
            ".end" => *self = Self::default(),
            _ => {
                parser.directive(name, start)?;
                parser.out.take_refusal().map_or(Ok(()), |message| Err(Mistake::new(start, message)))?;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, parser: &mut Parser, name: &str, start: usize, span: Span) -> Parsed<()> {
        let range = self.block(&[".rept", ".rep", ".irp", ".irpc"], &[".endr"], start)?;
        let (text, site) = (self.frame().text.clone(), self.frame().site.clone());
        if name.starts_with(".rep") {
            let Some(repeats) = (parser.constant_in(0..=i64::MAX)? as u64).checked_sub(1) else { return Ok(()) };
            parser.charge((repeats + 1).saturating_mul(range.len() as u64 + 1))?;
            let outer_conditions = self.conditions.len();
            return self.push(
                Frame { text, next: range.start, range, repeats, site, outer_conditions, is_macro: false },
                start,
            );
        }
        let definition =
            Macro { parameters: vec![Parameter::named(parser.parameter_name()?)], body: text[range].into() };
        let mut values = Vec::new();
        while parser.eat(",") || !parser.is_at_end() {
            let value = parser.argument()?;
            if name == ".irp" {
                values.push(value)
            } else {
                values.extend(value.chars().map(|it| it.to_string().into()))
            }
        }
        let mut expanded = String::new();
        values.into_iter().try_for_each(|value| parser.expand(&definition, vec![value], &mut expanded))?;
        self.enter(parser, &expanded, span, &format!("the expansion of `{name}`"), start)
    }

    /// Skips to the end of the block that has just opened, and returns its body.
    fn block(&mut self, openers: &[&str], closers: &[&str], start: usize) -> Parsed<Range<usize>> {
        let frame = self.frame();
        let (body_start, mut depth) = (frame.next, 0);
        while let Some(line) = frame.next_line() {
            let (word, offset) = keyword(&frame.text[line.clone()]);
            let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
            depth += i32::from(is_among(openers)) - i32::from(is_among(closers));
            if depth < 0 {
                let has_label = !frame.text[line.start..line.start + offset].trim_ascii().is_empty();
                return Ok(body_start..line.start + if has_label { offset } else { 0 });
            }
        }
        Err(Mistake::new(start, format!("this block has no `{}`", closers[0])))
    }

    /// Even an expansion may have new statements and comments, from an argument that was in quotes.
    fn enter(&mut self, parser: &Parser, text: &str, span: Span, what: &str, start: usize) -> Parsed<()> {
        let text = comments::strip(text, parser.out.machine().isa.dialect().comment);
        self.push(Frame::over(text, Some((span, what.into())), self.conditions.len()), start)
    }

    fn push(&mut self, frame: Frame, start: usize) -> Parsed<()> {
        if self.frames.len() > MOST_NESTING {
            // Each level may be about to do the same.
            self.conditions.truncate(self.frames[1].outer_conditions);
            self.frames.truncate(1);
            return Err(Mistake::new(start, format!("macros, repetitions and files may nest {MOST_NESTING} deep")));
        }
        self.frames.push(frame);
        Ok(())
    }

    fn open_condition(&mut self, parser: &mut Parser, name: &str, start: usize, is_active: bool) -> Parsed<()> {
        let holds = if is_active { parser.condition(name, start).map(Some) } else { Ok(None) };
        let (is_active, is_settled) = (matches!(holds, Ok(Some(true))), !matches!(holds, Ok(Some(false))));
        self.conditions.push(Condition { origin: parser.out.origin(), is_active, is_settled, has_else: false });
        if holds?.is_none() {
            parser.take_rest();
        }
        Ok(())
    }

    fn continue_condition(&mut self, parser: &mut Parser, name: &str, start: usize) -> Parsed<()> {
        let outer = self.frame().outer_conditions;
        let condition = self.conditions[outer..].last_mut().filter(|it| name == ".endif" || !it.has_else);
        let condition = condition.ok_or_else(|| Mistake::new(start, format!("`{name}` continues no `.if`")))?;
        if name == ".endif" {
            self.conditions.pop();
            return Ok(());
        }
        (condition.is_active, condition.has_else) = (false, name == ".else");
        if condition.is_settled {
            parser.take_rest();
        } else {
            condition.is_active = condition.has_else || parser.constant()? != 0;
            condition.is_settled = condition.is_active;
        }
        Ok(())
    }
}

impl Parser<'_, '_> {
    fn labels(&mut self) -> Parsed<()> {
        loop {
            let start = self.position();
            if let Ok(number) = prefix(self.rest(), is_word_byte).parse::<u64>() {
                self.word();
                self.expect(":")?;
                self.scope.define_numbered(self.out, number);
            } else if let Ok(name) = self.name()
                && self.eat(":")
            {
                let symbol = self.out.intern(&name);
                if self.scope.is_defined(symbol) {
                    return Err(Mistake::new(start, format!("`{name}` is already defined")));
                }
                self.scope.next_kind.take().into_iter().for_each(|kind| self.out.kind(symbol, kind));
                self.scope.define(self.out, symbol.into());
            } else {
                self.rewind(start);
                return Ok(());
            }
        }
    }

    /// Reads `name = value`, if that is what the statement is.
    fn assignment(&mut self) -> Parsed<bool> {
        let start = self.position();
        let is_assignment = self.name().is_ok() && self.eat("=");
        self.rewind(start);
        if is_assignment {
            self.equate("=", true)?;
        }
        Ok(is_assignment)
    }

    fn condition(&mut self, name: &str, start: usize) -> Parsed<bool> {
        Ok(match name {
            ".if" | ".ifne" => self.constant()? != 0,
            ".ifeq" => self.constant()? == 0,
            ".ifgt" => self.constant()? > 0,
            ".ifge" => self.constant()? >= 0,
            ".iflt" => self.constant()? < 0,
            ".ifle" => self.constant()? <= 0,
            ".ifdef" | ".ifndef" | ".ifnotdef" => {
                self.symbol().map(|it| self.scope.is_defined(it))? == (name == ".ifdef")
            }
            ".ifb" | ".ifnb" => self.take_rest().is_empty() == (name == ".ifb"),
            ".ifc" | ".ifnc" => {
                let first = self.take_while(|byte| byte != b',').trim_ascii_end();
                self.expect(",")?;
                (first == self.take_rest()) == (name == ".ifc")
            }
            ".ifeqs" | ".ifnes" => {
                let first = self.string()?;
                self.expect(",")?;
                (first == self.string()?) == (name == ".ifeqs")
            }
            _ => return Err(Mistake::new(start, format!("unknown condition `{name}`"))),
        })
    }
}
