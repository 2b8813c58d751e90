//! IR text to modules and bodies.
//!
//! There is no syntax tree. The outline knows every global name before any item is parsed, so the grammar's actions,
//! which are methods of `Reader`, resolve names, check types and build the result as they go.

mod attributes;
mod calls;
mod constants;
mod exceptions;
mod glance;
mod globals;
mod instructions;
mod keywords;
mod lexer;
mod locals;
mod memory;
mod metadata;
mod nodes;
mod outline;
mod scan;
mod shortcut;
mod syntax_error;
#[cfg(test)]
mod tests;
mod types;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports, reason = "generated")]
    grammar
);

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use self::attributes::Attribute;
use self::constants::Typed;
use self::globals::Item;
use self::lexer::{Name, Token, Tokens};
use self::locals::Locals;
pub(crate) use self::nodes::{DebugRecord, DebugRoots, Fields, Node};
pub(crate) use self::outline::Outline;
pub(super) use self::scan::unquote;
use self::types::{ParamExpr, TypeExpr};
use super::verify::verify;
use super::{Body, FunctionAttributes, GlobalId, Module, Type, bulk};
use crate::support::diagnostic::{Problem, Result, Span};

/// Reads and verifies the body of `function`, which must have one.
pub(crate) fn parse_body(module: &Module<'_>, function: GlobalId) -> Result<Body> {
    // Every error is the grammar's, even one that shows only at the end.
    read_body(module, function, Reader::read_lines).or_else(|_| read_body(module, function, Reader::parse_statements))
}

fn read_body<'m, 's>(
    module: &'m Module<'s>,
    function: GlobalId,
    read_statements: fn(&mut Reader<'m, 's>, Span) -> Result<()>,
) -> Result<Body> {
    let signature = module.globals[function].function().expect("only a function has a body");
    let span = signature.body.expect("a declaration has no body");
    let mut reader = Reader::for_body(module, signature, span)?;
    read_statements(&mut reader, Span { start: span.start + 1, end: span.end - 1 })?;
    let (has_wide_constant, has_question) = (reader.has_wide_constant, reader.has_question);
    let mut body = reader.finish_body(function, span)?;
    verify(module, &mut body)?;
    if has_question {
        super::questions::settle(module, &mut body);
        verify(module, &mut body)?;
    }
    if has_wide_constant || body.values.iter().any(|value| bulk::is_wide(value.ty)) {
        bulk::check(module, &body)?;
    }
    Ok(body)
}

/// What the module's names stand for.
#[derive(Default)]
pub(super) struct Names<'s> {
    globals: FxHashMap<Cow<'s, str>, GlobalId>,
    /// `None` until the definition has been read.
    types: FxHashMap<Cow<'s, str>, Option<TypeExpr>>,
    /// Whether each comdat deduplicates.
    comdats: FxHashMap<Cow<'s, str>, bool>,
    groups: FxHashMap<u32, FunctionAttributes<'s>>,
    /// The text of each numbered metadata tuple, and of any other node whose number is too high for `nodes`.
    tuples: FxHashMap<u32, Span>,
    /// Where each other numbered node starts, or 0. Debug information has a great many.
    nodes: Vec<u32>,
}

/// The state of parsing one top-level item or one body.
struct Reader<'m, 's> {
    module: &'m Module<'s>,
    body: Body,
    locals: Locals<'s>,
    /// What the function returns, or `None` outside a body.
    result: Option<Type>,
    /// Stacks of the items of lists being read. The grammar passes around where a list starts.
    operands: Vec<Typed>,
    params: Vec<ParamExpr>,
    fields: Vec<Type>,
    attributes: Vec<Attribute>,
    /// Named types that were used, other than through a pointer, before their definitions had been read.
    pending_types: Vec<Name>,
    /// Spares the module's lock for the commonest aggregates.
    arrays: FxHashMap<(Type, u64), Type>,
    has_wide_constant: bool,
    /// The body asks something of the optimizer, such as whether a value is constant.
    has_question: bool,
    has_local_equivalent: bool,
    /// The latest one. It is not among the arguments of its call.
    metadata_argument: Option<Span>,
}

impl<'m, 's> Reader<'m, 's> {
    fn new(module: &'m Module<'s>) -> Self {
        Self {
            module,
            body: Body::default(),
            locals: Locals::default(),
            result: None,
            operands: Vec::new(),
            params: Vec::new(),
            fields: Vec::new(),
            attributes: Vec::with_capacity(16),
            pending_types: Vec::new(),
            arrays: FxHashMap::default(),
            has_wide_constant: false,
            has_question: false,
            has_local_equivalent: false,
            metadata_argument: None,
        }
    }

    fn parse_item(&mut self, span: Span) -> Result<Item<'s>> {
        self.parse(None, span)
    }

    fn parse_statements(&mut self, span: Span) -> Result<()> {
        self.parse(Some(Token::Statements), span).map(|_| ())
    }

    fn parse(&mut self, first: Option<Token>, span: Span) -> Result<Item<'s>> {
        let (text, first) = (self.module.text, first.map(|token| Ok((span.start, token, span.start))));
        let parsed = grammar::ItemParser::new().parse(self, first.into_iter().chain(Tokens::new(text, span)));
        parsed.map_err(|error| syntax_error::explain(text, span, error))
    }

    fn text(&self, span: Span) -> &'s str {
        self.module.source(span)
    }

    /// "expected {wanted}, but this has type {ty}".
    #[cold]
    fn wrong_type(&self, span: Span, wanted: impl std::fmt::Display, ty: Type) -> Problem {
        Problem::error(span, format!("expected {wanted}, but this has type `{}`", self.module.types.display(ty)))
    }

    #[inline]
    fn require(&self, operand: Typed, holds: bool, wanted: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.wrong_type(operand.span, wanted, operand.ty)) }
    }

    #[inline]
    fn require_type(&self, span: Span, ty: Type, wanted: Type) -> Result<()> {
        if ty == wanted {
            return Ok(());
        }
        Err(self.wrong_type(span, format_args!("`{}`", self.module.types.display(wanted)), ty))
    }
}

fn span(start: u32, end: u32) -> Span {
    Span { start, end }
}
