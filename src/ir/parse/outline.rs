//! A first, quick pass that finds where each top-level item is, without looking inside brackets.

use std::borrow::Cow;

use super::keywords::Keyword;
use super::lexer::{Name, Token, Tokens};
use super::scan::{find_in_code, line_end, skip_brackets, skip_metadata, unquote};
use super::syntax_error::{excerpt, unsupported};
use super::{Names, span};
use crate::ir::verdicts::Verdicts;
use crate::ir::{GlobalId, Label};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::Idx;
use crate::support::source::refuse_binary;

/// A node whose number is beyond the length of the text over this was not numbered in sequence.
const LEAST_NODE_BYTES: usize = 8;

#[derive(Default)]
pub(crate) struct Outline<'s> {
    /// The module's `target triple`, unless it is missing or empty.
    pub(crate) triple: Option<(Cow<'s, str>, Span)>,
    /// Whoever chooses a target puts its rows here.
    pub(crate) verdicts: Verdicts,
    pub(super) text: &'s str,
    pub(super) layout: Option<(Cow<'s, str>, Span)>,
    pub(super) source_filename: Option<Cow<'s, str>>,
    pub(super) asm: Vec<(Cow<'s, str>, Span)>,
    pub(super) types: Vec<(Name, Span)>,
    pub(super) groups: Vec<Span>,
    /// Each global's text, and a definition's body apart from it.
    pub(super) globals: Vec<(Span, Option<Span>)>,
    /// The name and the list of each named metadata node.
    pub(super) named_nodes: Vec<(Span, Span)>,
    pub(super) names: Names<'s>,
}

struct Scanner<'s> {
    outline: Outline<'s>,
    tokens: Tokens<'s>,
    /// The token under the cursor, or `None` at the end.
    token: Option<Token>,
    at: Span,
    /// Where the token before it ended.
    previous_end: u32,
}

impl<'s> Outline<'s> {
    pub(crate) fn scan(text: &'s str) -> Result<Self> {
        refuse_binary(text, "IR text")?;
        let tokens = Tokens::new(text, Span::new(0, text.len()));
        let outline = Self { text, ..Self::default() };
        let mut scanner = Scanner { outline, tokens, token: None, at: Span::default(), previous_end: 0 };
        scanner.advance().map_err(|_| scanner.not_an_item(Span::new(text.len() - text.trim_start().len(), 0)))?;
        while scanner.token.is_some() {
            scanner.item()?;
        }
        Ok(scanner.outline)
    }

    /// Every block that a `blockaddress` names, in the order of `Module::labels`. Malformed ones are left to the parser.
    pub(super) fn labels(&self) -> Vec<Label<'s>> {
        let label_at = |offset| {
            let mut tokens = Tokens::new(self.text, Span::new(offset, self.text.len())).map_while(Result::ok);
            let (Token::Global(function), Token::Local(block)) = (tokens.nth(2)?.1, tokens.nth(1)?.1) else {
                return None;
            };
            let function = *self.names.globals.get(&function.key(self.text))?;
            self.globals[function.index()].1?;
            Some(Label { function, block: block.key(self.text), span: block.span })
        };
        let is_keyword = |&offset: &usize| {
            !self.text[..offset].ends_with(|c: char| c.is_ascii_alphanumeric() || "%@$._-".contains(c))
                && self.text[offset + "blockaddress".len()..].trim_start().starts_with('(')
        };
        let offsets = find_in_code(self.text.as_bytes(), "blockaddress");
        let mut labels: Vec<Label<'s>> = offsets.into_iter().filter(is_keyword).filter_map(label_at).collect();
        labels.sort_by(|a, b| (a.function, &a.block).cmp(&(b.function, &b.block)));
        labels.dedup_by(|a, b| (a.function, &a.block) == (b.function, &b.block));
        labels
    }
}

impl<'s> Scanner<'s> {
    fn advance(&mut self) -> Result<()> {
        self.previous_end = self.at.end;
        (self.token, self.at) = match self.tokens.next().transpose()? {
            Some((start, token, end)) => (Some(token), span(start, end)),
            None => (None, Span::at(self.previous_end)),
        };
        Ok(())
    }

    fn resume_at(&mut self, offset: usize) -> Result<()> {
        self.tokens.skip_to(offset);
        self.at.end = offset as u32;
        self.advance()
    }

    fn word(&self) -> &'s str {
        &self.outline.text[self.at.start as usize..self.at.end as usize]
    }

    fn item(&mut self) -> Result<()> {
        let (text, start) = (self.outline.text, self.at.start);
        match self.token {
            Some(Token::MetadataDefinition(name)) => self.metadata(name)?,
            Some(Token::GlobalDefinition(name)) => {
                let item = self.rest_of_item(start)?;
                self.add_global(name, item, None)?;
            }
            Some(Token::Keyword(keyword @ (Keyword::Define | Keyword::Declare))) => {
                self.function(keyword == Keyword::Define)?;
            }
            Some(Token::LocalDefinition(name)) => {
                let item = self.rest_of_item(start)?;
                self.outline.types.push((name, item));
                if self.outline.names.types.insert(name.key(text), None).is_some() {
                    return Err(redefined(text, name));
                }
            }
            Some(Token::Keyword(Keyword::Attributes)) => {
                let item = self.rest_of_item(start)?;
                self.outline.groups.push(item);
            }
            Some(Token::ComdatDefinition(name)) => {
                self.advance()?;
                self.expect(&["comdat"])?;
                let deduplicate = self.expect(&["any", "nodeduplicate", "noduplicates"])? == "any";
                let key = unquote(&text[name.span.start as usize + 1..name.span.end as usize]);
                self.outline.names.comdats.insert(key, deduplicate);
            }
            Some(Token::Word) if self.at_item() => self.setting()?,
            Some(Token::Unsupported(what)) => return Err(unsupported(what, self.at, self.word())),
            _ => return Err(self.not_an_item(self.at)),
        }
        Ok(())
    }

    fn not_an_item(&self, at: Span) -> Problem {
        let problem = Problem::error(at, "expected `define`, `declare`, a global variable or another top-level item");
        if self.previous_end > 0 {
            return problem;
        }
        problem.help(
            "the input must be LLVM IR text; `clang -S -emit-llvm` makes that from C, and `seldag mc` reads assembly",
        )
    }

    fn at_item(&self) -> bool {
        match self.token {
            Some(Token::Word) => matches!(self.word(), "target" | "source_filename" | "module"),
            None
            | Some(Token::GlobalDefinition(_) | Token::LocalDefinition(_))
            | Some(Token::ComdatDefinition(_) | Token::MetadataDefinition(_))
            | Some(Token::Keyword(Keyword::Define | Keyword::Declare | Keyword::Attributes)) => true,
            _ => false,
        }
    }

    /// Moves past a token, or past a bracket and all it holds.
    fn step(&mut self) -> Result<()> {
        let Some(Token::OpenParen | Token::OpenBracket | Token::OpenBrace | Token::OpenPacked) = self.token else {
            return self.advance();
        };
        let unclosed = || Problem::error(self.at, format!("this `{}` is never closed", self.word()));
        let end = skip_brackets(self.outline.text.as_bytes(), self.at.end as usize - 1).ok_or_else(unclosed)?;
        self.resume_at(end)
    }

    fn rest_of_item(&mut self, start: u32) -> Result<Span> {
        self.step()?;
        while !self.at_item() {
            self.step()?;
        }
        Ok(span(start, self.previous_end))
    }

    fn function(&mut self, is_definition: bool) -> Result<()> {
        let keyword = self.at;
        let name = loop {
            self.step()?;
            match self.token {
                Some(Token::Global(name)) => break name,
                _ if self.at_item() => return Err(Problem::error(keyword, "this function has no `@name`")),
                _ => {}
            }
        };
        while !self.at_item() && self.token != Some(Token::OpenBrace) {
            self.step()?;
        }
        let (header, open) = (span(keyword.start, self.previous_end), self.at.start);
        match (is_definition, self.token == Some(Token::OpenBrace)) {
            (true, true) => self.step()?,
            (true, false) => return Err(Problem::error(Span::at(header.end), "expected `{` and the function's body")),
            (false, true) => return Err(Problem::error(keyword, "a function with a body starts with `define`")),
            (false, false) => {}
        }
        self.add_global(name, header, is_definition.then_some(span(open, self.previous_end)))
    }

    fn add_global(&mut self, name: Name, item: Span, body: Option<Span>) -> Result<()> {
        let Outline { text, globals, names, .. } = &mut self.outline;
        if names.globals.insert(name.key(text), GlobalId::new(globals.len())).is_some() {
            return Err(redefined(text, name));
        }
        globals.push((item, body));
        Ok(())
    }

    fn metadata(&mut self, name: Name) -> Result<()> {
        let (text, start) = (self.outline.text.as_bytes(), self.at.end as usize);
        // A link-time summary, `^7 = ...`, takes one line.
        if text[name.span.start as usize] == b'^' {
            return self.resume_at(line_end(text, start));
        }
        let end =
            skip_metadata(text, start).ok_or_else(|| Problem::error(self.at, "expected a metadata node after this"))?;
        let node = Span::new(start, end);
        if !text[name.span.start as usize + 1].is_ascii_digit() {
            self.outline.named_nodes.push((name.span, node));
        } else if text[end - 1] == b')' && (name.number as usize) < text.len() / LEAST_NODE_BYTES {
            let (nodes, number) = (&mut self.outline.names.nodes, name.number as usize);
            nodes.resize(nodes.len().max(number + 1), 0);
            nodes[number] = node.start;
        } else if name.number != Name::TEXT {
            self.outline.names.tuples.insert(name.number, node);
        }
        self.resume_at(end)
    }

    /// `target triple = "..."` and the like.
    fn setting(&mut self) -> Result<()> {
        let key = match self.expect(&["target", "module", "source_filename"])? {
            "target" => self.expect(&["triple", "datalayout"])?,
            "module" => self.expect(&["asm"])?,
            key => key,
        };
        if key != "asm" {
            self.expect(&["="])?;
        }
        if self.token != Some(Token::String) {
            return Err(self.expected("a string"));
        }
        let (value, at) = (unquote(self.word()), self.at);
        match key {
            "triple" => self.outline.triple = (!value.is_empty()).then_some((value, at)),
            "datalayout" => self.outline.layout = (!value.is_empty()).then_some((value, at)),
            "asm" => self.outline.asm.push((value, at)),
            _ => self.outline.source_filename = Some(value),
        }
        self.advance()
    }

    fn expect(&mut self, words: &[&str]) -> Result<&'s str> {
        let word = self.word();
        if !words.contains(&word) {
            return Err(self.expected(&format!("`{}`", words.join("` or `"))));
        }
        self.advance()?;
        Ok(word)
    }

    fn expected(&self, what: &str) -> Problem {
        Problem::error(self.at, format!("expected {what}"))
    }
}

pub(super) fn redefined(text: &str, name: Name) -> Problem {
    Problem::error(name.span, format!("`{}` is defined twice", excerpt(text, name.span)))
}

pub(super) fn undefined(text: &str, name: Name) -> Problem {
    Problem::error(name.span, format!("`{}` is not defined", excerpt(text, name.span)))
}
