//! Reads words and terms.

use logos::Logos;

use super::{Term, TermForm, Word};
use crate::support::diagnostic::{Problem, Result, Span};

/// How deeply terms may nest. The later stages recurse on them.
const DEEPEST: u32 = 64;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\r]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"[$A-Za-z_{][A-Za-z0-9_.'{}]*")]
    Name,
    #[regex(r"[0-9][0-9a-zA-Z_]*")]
    Number,
    #[regex(r"=>|==|!=|<=|>=|<<|>>|&&|\|\||[-+*/%&|^~!<>(),:=]")]
    Mark,
    #[regex(r#""[^"\n]*""#)]
    String,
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

pub(super) struct Parser<'a> {
    tokens: Vec<(Token, Word<'a>)>,
    next: usize,
    depth: u32,
}

fn unreadable(word: Word) -> Problem {
    let is_string = word.text.starts_with('"');
    Problem::error(
        word.span,
        if is_string { "this string does not end" } else { "this character has no meaning in a rule" },
    )
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, part: Span) -> Result<Self> {
        let (start, end) = (part.start as usize, part.end as usize);
        let mut tokens = Vec::with_capacity((end - start) / 2);
        let mut lexer = Token::lexer(&text[start..end]);
        while let Some(token) = lexer.next() {
            let word =
                Word { text: lexer.slice(), span: Span::new(start + lexer.span().start, start + lexer.span().end) };
            tokens.push((token.map_err(|()| unreadable(word))?, word));
        }
        tokens.extend([(Token::End, Word { text: "", span: Span::new(end, end) }); 3]);
        Ok(Self { tokens, next: 0, depth: 0 })
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.tokens[self.next].0 == Token::End
    }

    pub(super) fn term(&mut self) -> Result<Term<'a>> {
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
        // The colon that ends a fragment's heading has no name against it.
        while self.peek() == ":" && self.touches_previous(0) && (is_bracketed || self.touches_previous(1)) {
            self.take();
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
        let (token, word) = self.tokens[self.next + ahead];
        word.span.start == self.tokens[self.next + ahead - 1].1.span.end && token != Token::End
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

    pub(super) fn since(&self, start: Span) -> Span {
        Span { end: self.tokens[self.next - 1].1.span.end, ..start }
    }

    pub(super) fn clause<T>(&mut self, keyword: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.accept(keyword) { self.list(item) } else { Ok(Vec::new()) }
    }

    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(3);
        loop {
            items.push(item(self)?);
            if !self.accept(",") {
                return Ok(items);
            }
        }
    }

    pub(super) fn name(&mut self) -> Result<Word<'a>> {
        if self.tokens[self.next].0 == Token::Name { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    pub(super) fn word(&mut self) -> Result<Word<'a>> {
        match self.tokens[self.next].0 {
            Token::Name | Token::Number => Ok(self.take()),
            _ => Err(self.expected("a name or a number")),
        }
    }

    pub(super) fn string(&mut self) -> Result<Word<'a>> {
        if self.tokens[self.next].0 != Token::String {
            return Err(self.expected("text in double quotes"));
        }
        let Word { text, span } = self.take();
        Ok(Word { text: &text[1..text.len() - 1], span })
    }

    pub(super) fn word_or_string(&mut self) -> Result<Word<'a>> {
        if self.tokens[self.next].0 == Token::String { self.string() } else { self.word() }
    }

    pub(super) fn peek_second(&self) -> &'a str {
        self.tokens[self.next + 1].1.text
    }

    pub(super) fn peek(&self) -> &'a str {
        self.tokens[self.next].1.text
    }

    pub(super) fn take(&mut self) -> Word<'a> {
        self.next += 1;
        self.tokens[self.next - 1].1
    }

    #[inline(always)]
    pub(super) fn accept(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.next += usize::from(found);
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Problem {
        let (token, word) = self.tokens[self.next];
        let found = if token == Token::End { "the end of the file".into() } else { format!("`{}`", word.text) };
        Problem::error(word.span, format!("expected {what}, found {found}"))
    }
}
