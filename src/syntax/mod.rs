//! The text of a `.rules` file as a tree, before any name in it has a meaning.
//!
//! The build script reads the built-in files with this same code.

mod items;
mod parser;

use std::borrow::Cow;
use std::sync::OnceLock;

pub(crate) use items::{parse, parse_case, parse_head, parse_term};

use crate::support::diagnostic::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    /// Without its quotes, if it has any.
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Term<'a> {
    pub(crate) form: TermForm,
    pub(crate) head: Word<'a>,
    /// The types and labels after `:`.
    pub(crate) tags: Vec<Word<'a>>,
    pub(crate) items: Vec<Term<'a>>,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TermForm {
    /// A name or a number.
    Atom,
    /// `(head item, item)`
    Node,
    /// `head(item, item)`, or the operator `head`.
    Call,
}

/// Something that starts with a keyword and a name.
pub(crate) struct Item<'a> {
    pub(crate) keyword: Word<'a>,
    pub(crate) name: Word<'a>,
    /// Each feature after `requires`, and whether it must be on.
    pub(crate) features: Vec<(Word<'a>, bool)>,
    /// The names after `for`, and the rows of words that they stand for in turn.
    pub(crate) parameters: Vec<Word<'a>>,
    pub(crate) rows: Vec<Vec<Word<'a>>>,
    pub(crate) body: Body<'a>,
    pub(crate) span: Span,
}

pub(crate) enum Body<'a> {
    /// A `combine`, a `select` or a `fragment`.
    Rule(RuleText<'a>),
    Instruction(InstructionText<'a>),
    Define(Vec<Word<'a>>, Definition<'a>),
    /// What an `immediate` is said to be, such as `signed(7)`.
    Immediate(Vec<Term<'a>>),
    Feature,
}

pub(crate) struct RuleText<'a> {
    /// The words after `in`: the phases of a combine, or the fragment that a `select` adds cases to.
    pub(crate) phases: Vec<Word<'a>>,
    pub(crate) contract: Option<Contract<'a>>,
    /// The instructions that are listed in place of their patterns.
    pub(crate) derived: Vec<Word<'a>>,
    pub(crate) cases: Vec<CaseText<'a>>,
}

/// What a fragment gives, and how that relates to the node that it has matched.
pub(crate) struct Contract<'a> {
    pub(crate) outputs: Vec<Term<'a>>,
    /// After `tests`, the node and the value are only zero together. After `is`, they are equal.
    pub(crate) is_test: bool,
    pub(crate) value: Term<'a>,
    pub(crate) guards: Vec<Term<'a>>,
}

pub(crate) struct CaseText<'a> {
    pub(crate) pattern: Term<'a>,
    pub(crate) results: Vec<Term<'a>>,
    /// Each guard, and whether it follows `if` rather than `when`.
    pub(crate) guards: Vec<(Term<'a>, bool)>,
    pub(crate) span: Span,
}

pub(crate) struct InstructionText<'a> {
    pub(crate) syntax: Word<'a>,
    pub(crate) encoding: Word<'a>,
    /// The set of operand kinds that `using` names.
    pub(crate) kinds: Option<Word<'a>>,
    pub(crate) meaning: Vec<Statement<'a>>,
}

pub(crate) enum Definition<'a> {
    /// With what a proof may assume wherever it is used.
    Value(Term<'a>, Vec<Term<'a>>),
    Statements(Vec<Statement<'a>>),
}

pub(crate) enum Statement<'a> {
    Let(Word<'a>, Term<'a>),
    /// `[place =] term [if condition]`
    Act {
        place: Option<Term<'a>>,
        term: Term<'a>,
        condition: Option<Term<'a>>,
    },
}

/// One row of an item's `for`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Substitution<'a> {
    parameters: &'a [Word<'a>],
    row: &'a [Word<'a>],
}

/// Whether two names are the same. They are too short to be worth the call that `==` makes.
#[inline(always)]
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().eq(other.bytes())
}

impl Word<'_> {
    /// Where its text is, without any quotes.
    pub(crate) fn bare_span(self) -> Span {
        let quote = (self.span.end - self.span.start - self.text.len() as u32) / 2;
        Span { start: self.span.start + quote, end: self.span.end - quote }
    }
}

impl<'a> Item<'a> {
    pub(crate) fn substitutions(&'a self) -> impl ExactSizeIterator<Item = Substitution<'a>> {
        (0..self.rows.len()).map(|row| self.substitution(row))
    }

    pub(crate) fn substitution(&'a self, row: usize) -> Substitution<'a> {
        Substitution { parameters: &self.parameters, row: &self.rows[row] }
    }
}

impl<'a> Substitution<'a> {
    /// The word itself, or what the `for` makes it stand for.
    #[inline]
    pub(crate) fn word(self, word: Word<'a>) -> Word<'a> {
        let position = self.parameters.iter().position(|parameter| is_same(parameter.text, word.text));
        position.map_or(word, |index| self.row[index])
    }

    /// A name or a string, with each `{parameter}` in it replaced.
    pub(crate) fn pasted(self, word: Word<'a>) -> Cow<'a, str> {
        let text = self.word(word).text;
        if !text.contains('{') {
            return text.into();
        }
        let paste = |text: String, (name, value): (&Word, &Word)| match text.contains(name.text) {
            true => text.replace(&["{", name.text, "}"].concat(), value.text),
            false => text,
        };
        self.parameters.iter().zip(self.row).fold(text.into(), paste).into()
    }
}

/// An item of a file that stays for the life of the process. It is parsed when it is first needed.
pub(crate) struct Declaration {
    pub(crate) file_name: &'static str,
    pub(crate) file_text: &'static str,
    pub(crate) span: Span,
    item: OnceLock<Box<Item<'static>>>,
}

impl Declaration {
    pub(crate) const fn new(file_name: &'static str, file_text: &'static str, span: Span) -> Self {
        Self { file_name, file_text, span, item: OnceLock::new() }
    }

    pub(crate) fn item(&self) -> &Item<'static> {
        self.item.get_or_init(|| Box::new(reparse(self.file_text, self.span)))
    }
}

/// The item at `span`, in a file that has been parsed before.
pub(crate) fn reparse(text: &str, span: Span) -> Item<'_> {
    let item = items::parse_part(text, span).ok().and_then(|mut items| items.next()?.ok());
    item.expect("an item reads alone as it does in its file")
}

/// The item at `span` as it is written, with the comment above it.
pub(crate) fn with_comment(text: &str, span: Span) -> &str {
    let above = text[..span.start as usize].split_inclusive('\n').rev();
    let comment: usize = above.take_while(|line| line.starts_with('#')).map(str::len).sum();
    &text[span.start as usize - comment..span.end as usize]
}

/// The operands in an instruction's syntax, as they are numbered: in the order they first appear, except that the base
/// of `{offset}({base})` comes before its offset.
pub(crate) fn operand_names(syntax: &str) -> Vec<&str> {
    // Text and names alternate, starting with text.
    let (mut names, mut parts) = (Vec::new(), syntax.split(['{', '}']));
    while let (Some(text), Some(name)) = (parts.next(), parts.next()) {
        if !names.contains(&name) {
            names.insert(names.len() - usize::from(text == "(" && !names.is_empty()), name);
        }
    }
    names
}

/// The value of a decimal or hexadecimal word.
pub(crate) fn number(text: &str) -> Option<u64> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    let number = |digits: &str| u64::from_str_radix(digits, radix).ok();
    text.starts_with(|first: char| first.is_ascii_digit())
        .then(|| number(digits).or_else(|| number(&digits.replace('_', ""))))?
}
