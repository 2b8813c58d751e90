//! Parses the items of a file: rules, instructions and the rest.

use super::parser::Parser;
use super::{Body, CaseText, Contract, Definition, InstructionText, Item, RuleText, Statement, Term, TermForm, Word};
use crate::support::diagnostic::{Problem, Result, Span};

const KEYWORDS: [&str; 7] = ["combine", "select", "fragment", "instruction", "immediate", "feature", "define"];

/// Each row of a `for` is checked and kept on its own.
const MOST_ROWS: usize = 10_000;

/// The items come one at a time, so that each can be dropped before the next is built.
pub(crate) fn parse(text: &str) -> Result<impl Iterator<Item = Result<Item<'_>>>> {
    parse_part(text, Span::new(0, text.trim_end().len()))
}

pub(super) fn parse_part(text: &str, part: Span) -> Result<impl Iterator<Item = Result<Item<'_>>>> {
    let mut parser = Parser::new(text, part)?;
    Ok(std::iter::from_fn(move || (!parser.is_at_end()).then(|| parser.item(true))))
}

/// `part` is one case of a rule.
pub(crate) fn parse_case(text: &str, part: Span) -> Result<CaseText<'_>> {
    Parser::new(text, part)?.case()
}

/// `part` is one term.
pub(crate) fn parse_term(text: &str, part: Span) -> Result<Term<'_>> {
    Parser::new(text, part)?.term()
}

/// `part` is a rule up to its first case.
pub(crate) fn parse_head(text: &str, part: Span) -> Result<Item<'_>> {
    Parser::new(text, part)?.item(false)
}

impl<'a> Parser<'a> {
    fn item(&mut self, has_cases: bool) -> Result<Item<'a>> {
        if !KEYWORDS.contains(&self.peek()) {
            return Err(self.expected("`combine`, `select`, `instruction` or another keyword"));
        }
        let (keyword, name) = (self.take(), self.name()?);
        let (features, parameters, rows) = (Vec::new(), Vec::new(), vec![Vec::new()]);
        let mut item = Item { keyword, name, features, parameters, rows, body: Body::Feature, span: keyword.span };
        item.body = match keyword.text {
            "feature" => Body::Feature,
            "immediate" => self.expect(":").and_then(|()| self.list(Self::term)).map(Body::Immediate)?,
            "define" => self.definition()?,
            "instruction" => Body::Instruction(self.instruction(&mut item)?),
            _ => Body::Rule(self.rule(&mut item, has_cases)?),
        };
        item.span = self.since(keyword.span);
        Ok(item)
    }

    /// Reads `requires`, each `for`, and the colon after them.
    fn heading(&mut self, item: &mut Item<'a>) -> Result<()> {
        item.features = self.clause("requires", |parser| {
            let wanted = !parser.accept("!");
            Ok((parser.word_or_string()?, wanted))
        })?;
        while self.accept("for") {
            let parameters = self.row()?;
            self.expect("in")?;
            let rows = self.list(Self::row)?;
            if let Some(row) = rows.iter().find(|row| row.len() != parameters.len()) {
                return Err(Problem::error(row[0].span, format!("expected {} words in this row", parameters.len())));
            }
            if item.rows.len() * rows.len() > MOST_ROWS {
                return Err(Problem::error(item.name.span, format!("a `for` may have at most {MOST_ROWS} rows")));
            }
            item.rows = match item.parameters[..] {
                [] => rows,
                _ => item.rows.iter().flat_map(|outer| rows.iter().map(|inner| [&outer[..], inner].concat())).collect(),
            };
            item.parameters.extend(parameters);
        }
        self.expect(":")
    }

    fn row(&mut self) -> Result<Vec<Word<'a>>> {
        if self.peek() == "(" { self.bracketed(Self::word_or_string) } else { Ok(vec![self.word_or_string()?]) }
    }

    fn rule(&mut self, item: &mut Item<'a>, has_cases: bool) -> Result<RuleText<'a>> {
        let contract = (item.keyword.text == "fragment").then(|| self.contract()).transpose()?;
        let phases = self.clause("in", Self::name)?;
        self.heading(item)?;
        // A fragment's pattern may be a bare name, and a `select` may list instructions before its cases.
        let is_fragment = contract.is_some() || item.keyword.text == "select" && !phases.is_empty();
        let starts_with_name = self.peek() != "(" && !matches!(self.peek_second(), "=>" | ":");
        let is_listed =
            item.keyword.text == "select" && !is_fragment && starts_with_name && (has_cases || !self.is_at_end());
        let derived = if is_listed { self.list(Self::name)? } else { Vec::new() };
        let mut cases = Vec::new();
        while has_cases && cases.is_empty() && !is_listed && contract.is_none()
            || self.peek() == "("
            || is_fragment && !self.is_at_end() && !KEYWORDS.contains(&self.peek())
        {
            cases.push(self.case()?);
        }
        Ok(RuleText { phases, contract, derived, cases })
    }

    fn contract(&mut self) -> Result<Contract<'a>> {
        let outputs = self.bracketed(Self::term)?;
        if let Some(output) = outputs.iter().find(|output| output.form != TermForm::Atom) {
            return Err(Problem::error(output.span, "expected the name of an output"));
        }
        let is_test = self.accept("tests");
        if !is_test && !self.accept("is") {
            return Err(self.expected("`is` or `tests`"));
        }
        Ok(Contract { outputs, is_test, value: self.term()?, guards: self.clause("if", Self::term)? })
    }

    fn case(&mut self) -> Result<CaseText<'a>> {
        let pattern = self.term()?;
        self.expect("=>")?;
        let results = self.list(Self::term)?;
        let mut guards = Vec::new();
        while let keyword @ ("if" | "when") = self.peek() {
            guards.extend(self.clause(keyword, Self::term)?.into_iter().map(|guard| (guard, keyword == "if")));
        }
        Ok(CaseText { span: self.since(pattern.span), pattern, results, guards })
    }

    fn instruction(&mut self, item: &mut Item<'a>) -> Result<InstructionText<'a>> {
        let (syntax, encoding) = (self.string()?, self.string()?);
        let kinds = self.accept("using").then(|| self.name()).transpose()?;
        self.heading(item)?;
        Ok(InstructionText { syntax, encoding, kinds, meaning: self.list(Self::statement)? })
    }

    fn definition(&mut self) -> Result<Body<'a>> {
        let names = if self.peek() == "(" { self.bracketed(Self::name)? } else { Vec::new() };
        if self.accept("=") {
            return Ok(Body::Define(names, Definition::Value(self.term()?, self.clause("if", Self::term)?)));
        }
        self.expect(":")?;
        Ok(Body::Define(names, Definition::Statements(self.list(Self::statement)?)))
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        if self.accept("let") {
            let name = self.name()?;
            self.expect("=")?;
            return Ok(Statement::Let(name, self.term()?));
        }
        let first = self.term()?;
        let (place, term): (Option<Term>, _) =
            if self.accept("=") { (Some(first), self.term()?) } else { (None, first) };
        Ok(Statement::Act { place, term, condition: self.accept("if").then(|| self.term()).transpose()? })
    }

    fn bracketed<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let items = self.list(item)?;
        self.expect(")")?;
        Ok(items)
    }
}
