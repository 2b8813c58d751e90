//! Parses a `.rules` file into terms, without knowing what any name means.

use logos::Logos;

use crate::support::diagnostic::{Problem, Result, Span};

/// How deeply terms may nest. The later stages recurse on them.
const DEEPEST: u32 = 64;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\r]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"\$?[A-Za-z_][A-Za-z0-9_.]*")]
    Name,
    #[regex(r"[0-9][0-9a-zA-Z_]*")]
    Number,
    #[regex(r"=>|==|!=|<=|>=|<<|>>|&&|\|\||[-+*/%&|^~!<>(),:]")]
    Mark,
    End,
}

/// The binary operators, from the loosest to the tightest. As in Rust, `a & b == c` compares `a & b`.
const PRECEDENCE: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["==", "!=", "<", "<=", ">", ">="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Term<'a> {
    pub(super) form: TermForm,
    pub(super) head: Word<'a>,
    /// The types and labels after `:`.
    pub(super) tags: Vec<Word<'a>>,
    pub(super) items: Vec<Term<'a>>,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TermForm {
    /// A name or a number.
    Atom,
    /// `(head item, item)`
    Node,
    /// `head(item, item)`, or the operator `head`.
    Call,
}

pub(super) struct RuleText<'a> {
    pub(super) keyword: Word<'a>,
    pub(super) name: Word<'a>,
    pub(super) phases: Vec<Word<'a>>,
    /// Each feature, and whether it must be on.
    pub(super) features: Vec<(Word<'a>, bool)>,
    /// The names after `for`, and the rows of words that they stand for in turn.
    pub(super) parameters: Vec<Word<'a>>,
    pub(super) rows: Vec<Vec<Word<'a>>>,
    pub(super) cases: Vec<CaseText<'a>>,
    pub(super) span: Span,
}

pub(super) struct CaseText<'a> {
    pub(super) pattern: Term<'a>,
    pub(super) result: Term<'a>,
    /// Each guard, and whether it follows `if` rather than `when`.
    pub(super) guards: Vec<(Term<'a>, bool)>,
}

/// The rules come one at a time, so that each can be dropped before the next is built.
pub(super) fn parse(text: &str) -> Result<impl Iterator<Item = Result<RuleText<'_>>>> {
    let mut tokens = Vec::with_capacity(text.len() / 2);
    for (token, range) in Token::lexer(text).spanned() {
        let span = Span::new(range.start, range.end);
        let token = token.map_err(|()| Problem::error(span, "this character has no meaning in a rule"))?;
        tokens.push((token, Word { text: &text[range], span }));
    }
    let end = text.trim_end().len();
    tokens.extend([(Token::End, Word { text: "", span: Span::new(end, end) }); 3]);

    let mut parser = Parser { tokens, next: 0, depth: 0 };
    Ok(std::iter::from_fn(move || (parser.tokens[parser.next].0 != Token::End).then(|| parser.rule())))
}

struct Parser<'a> {
    tokens: Vec<(Token, Word<'a>)>,
    next: usize,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn rule(&mut self) -> Result<RuleText<'a>> {
        if !matches!(self.peek(), "combine" | "select") {
            return Err(self.expected("`combine` or `select`"));
        }
        let (keyword, name) = (self.take(), self.name()?);
        let phases = self.clause("in", Self::name)?;
        let features = self.clause("requires", |parser| {
            let wanted = !parser.accept("!");
            Ok((parser.word()?, wanted))
        })?;
        let (mut parameters, mut rows) = (Vec::new(), vec![Vec::new()]);
        if self.accept("for") {
            parameters = self.row()?;
            self.expect("in")?;
            rows = self.list(Self::row)?;
            if let Some(row) = rows.iter().find(|row| row.len() != parameters.len()) {
                return Err(Problem::error(row[0].span, format!("expected {} words in this row", parameters.len())));
            }
        }
        self.expect(":")?;
        let mut cases = vec![self.case()?];
        while self.peek() == "(" {
            cases.push(self.case()?);
        }
        Ok(RuleText { keyword, name, phases, features, parameters, rows, cases, span: self.since(keyword.span) })
    }

    fn case(&mut self) -> Result<CaseText<'a>> {
        let pattern = self.term()?;
        self.expect("=>")?;
        let result = self.term()?;
        let mut guards = Vec::new();
        while let keyword @ ("if" | "when") = self.peek() {
            guards.extend(self.clause(keyword, Self::term)?.into_iter().map(|guard| (guard, keyword == "if")));
        }
        Ok(CaseText { pattern, result, guards })
    }

    fn row(&mut self) -> Result<Vec<Word<'a>>> {
        if !self.accept("(") {
            return Ok(vec![self.word()?]);
        }
        let row = self.list(Self::word)?;
        self.expect(")")?;
        Ok(row)
    }

    fn term(&mut self) -> Result<Term<'a>> {
        self.operation(0)
    }

    /// A term whose operators are all at this level of [`PRECEDENCE`] or tighter.
    fn operation(&mut self, loosest: usize) -> Result<Term<'a>> {
        let depth = self.depth;
        let mut left = self.operand()?;
        while self.tokens[self.next].0 == Token::Mark
            && !matches!(self.peek(), "," | ")" | "=>" | "(")
            && let Some(level) = PRECEDENCE.iter().position(|operators| operators.contains(&self.peek()))
            && level >= loosest
        {
            self.descend()?;
            let (operator, right) = (self.take(), self.operation(level + 1)?);
            left = self.finish(TermForm::Call, left.span, operator, Vec::new(), vec![left, right]);
        }
        self.depth = depth;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term<'a>> {
        self.descend()?;
        let start = self.tokens[self.next].1.span;
        if matches!(self.peek(), "-" | "~" | "!") {
            let (operator, operand) = (self.take(), self.operand()?);
            return Ok(self.finish(TermForm::Call, start, operator, Vec::new(), vec![operand]));
        }
        let is_bracketed = self.accept("(");
        if is_bracketed && !self.starts_node() {
            let inner = self.term()?;
            self.expect(")")?;
            return Ok(Term { span: self.since(start), ..inner });
        }
        let head = self.word()?;
        let mut tags = Vec::new();
        while self.touches_previous(0) && self.accept(":") {
            tags.push(self.name()?);
        }
        let form = match is_bracketed {
            true => TermForm::Node,
            false if self.touches_previous(0) && self.accept("(") => TermForm::Call,
            false => return Ok(self.finish(TermForm::Atom, start, head, tags, Vec::new())),
        };
        let items = if self.peek() == ")" { Vec::new() } else { self.list(Self::term)? };
        self.expect(")")?;
        Ok(self.finish(form, start, head, tags, items))
    }

    /// After a bracket, tells `add x`, `LI -1` and `add (` from `C + 1`, `C - 1` and `mask(`.
    fn starts_node(&self) -> bool {
        let (token, word) = self.tokens[self.next + 1];
        self.tokens[self.next].0 == Token::Name
            && match word.text {
                ":" | ")" | "~" | "!" => true,
                "(" => !self.touches_previous(1),
                "-" => !self.touches_previous(1) && self.touches_previous(2),
                _ => token != Token::Mark,
            }
    }

    fn touches_previous(&self, ahead: usize) -> bool {
        self.tokens[self.next + ahead].1.span.start == self.tokens[self.next + ahead - 1].1.span.end
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(self.expected(&format!("at most {DEEPEST} levels of nesting"))) } else { Ok(()) }
    }

    fn finish(
        &self,
        form: TermForm,
        start: Span,
        head: Word<'a>,
        tags: Vec<Word<'a>>,
        items: Vec<Term<'a>>,
    ) -> Term<'a> {
        Term { form, head, tags, items, span: self.since(start) }
    }

    fn since(&self, start: Span) -> Span {
        Span { end: self.tokens[self.next - 1].1.span.end, ..start }
    }

    fn clause<T>(&mut self, keyword: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.accept(keyword) { self.list(item) } else { Ok(Vec::new()) }
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(3);
        loop {
            items.push(item(self)?);
            if !self.accept(",") {
                return Ok(items);
            }
        }
    }

    fn name(&mut self) -> Result<Word<'a>> {
        if self.tokens[self.next].0 == Token::Name { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    fn word(&mut self) -> Result<Word<'a>> {
        match self.tokens[self.next].0 {
            Token::Name | Token::Number => Ok(self.take()),
            _ => Err(self.expected("a name or a number")),
        }
    }

    fn peek(&self) -> &'a str {
        self.tokens[self.next].1.text
    }

    fn take(&mut self) -> Word<'a> {
        self.next += 1;
        self.tokens[self.next - 1].1
    }

    fn accept(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Problem {
        let (token, word) = self.tokens[self.next];
        let found = if token == Token::End { "the end of the file".into() } else { format!("`{}`", word.text) };
        Problem::error(word.span, format!("expected {what}, found {found}"))
    }
}
