//! What can be told of an item from its text alone: when a rule is needed, and what an instruction touches.
//!
//! The build script works this out for the built-in files, so that start-up reads none of them.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::dag::{Op, OpSet};
use crate::mc::{Effects, Footprint, Work};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::syntax::{
    self, Body, CaseText, Definition, InstructionText, Item, Statement, Substitution, Term, TermForm, Word,
};

/// The condition flags that a meaning may name.
pub(crate) const FLAGS: [&str; 4] = ["flags.N", "flags.Z", "flags.C", "flags.V"];

/// How many terms a meaning may come to, once each definition has been put in its place.
pub(super) const MOST_TERMS: u32 = 5000;
pub(super) const TOO_LARGE: &str = "this meaning is too large, or a definition in it never ends";

/// Finds a `define` by its name.
pub(crate) type Definitions<'a> = &'a dyn Fn(&str) -> Option<&'a Item<'a>>;

/// A rule, with only an outline of its cases.
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub(crate) name: Span,
    pub(crate) span: Span,
    /// The bits of its `Phases`.
    pub(crate) phases: u8,
    /// Each feature after `requires`, and whether it must be on.
    pub(crate) features: Cow<'static, [(Span, bool)]>,
    /// It has no pattern that starts with another operation than these.
    pub(crate) roots: OpSet,
    /// The fragment that it adds cases to.
    pub(crate) within: Option<Span>,
    /// Those of a fragment.
    pub(crate) outputs: Cow<'static, [Output]>,
    pub(crate) cases: Cow<'static, [Case]>,
}

/// Where a case is written, so that it can be read without the rest of its rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) span: Span,
    pub(crate) pattern: Span,
    /// The operations that its pattern starts with, in any row of the rule's `for`.
    pub(crate) roots: OpSet,
}

/// What a fragment gives in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Register,
    Number,
    /// A number or a relocated symbol, or any number after the address of a stack slot.
    Offset,
    /// A register or a number, for a pseudo-instruction that takes both.
    Either,
    /// The instruction that sets the flags.
    Flags,
}

pub(crate) const PHASES: [&str; 3] = ["initial", "typed", "legal"];

impl Heading {
    /// `None` for an item that is no rule. `operations_of` gives those in the meaning of an instruction.
    pub(crate) fn of(item: &Item, operations_of: &dyn Fn(&str) -> OpSet) -> Option<Self> {
        let Body::Rule(rule) = &item.body else { return None };
        let outline = |case: &CaseText| {
            let add = |roots: OpSet, row| root_of(&case.pattern, row).map_or(OpSet::ALL, |op| roots.with(op));
            Case { span: case.span, pattern: case.pattern.span, roots: item.substitutions().fold(OpSet::EMPTY, add) }
        };
        let cases: Cow<[Case]> = rule.cases.iter().map(outline).collect();
        let mut roots = cases.iter().fold(OpSet::EMPTY, |roots, case| roots | case.roots);
        for row in item.substitutions() {
            roots = rule.derived.iter().fold(roots, |roots, &name| roots | operations_of(&row.pasted(name)));
        }
        let named = rule.phases.iter().filter_map(|word| PHASES.iter().position(|&name| name == word.text));
        let within = rule.phases.first().filter(|_| item.keyword.text == "select").map(|word| word.span);
        let phases = match item.keyword.text {
            "combine" => named.map(|position| 1 << position).reduce(|all, bit| all | bit).unwrap_or(7),
            "select" if within.is_none() => 8,
            _ => 16,
        };
        let output = |term: &Term| match term.head.text {
            "flags" => Output::Flags,
            _ if term.tags.iter().any(|tag| tag.text == "either") => Output::Either,
            _ if term.tags.iter().any(|tag| tag.text == "offset") => Output::Offset,
            name if name.starts_with(|first: char| first.is_ascii_uppercase()) => Output::Number,
            _ => Output::Register,
        };
        let outputs = rule.contract.iter().flat_map(|contract| &contract.outputs).map(output).collect();
        let features = item.features.iter().map(|&(word, wanted)| (word.bare_span(), wanted)).collect();
        Some(Self { name: item.name.span, span: item.span, phases, features, roots, within, outputs, cases })
    }
}

/// The operation that a pattern starts with. That of a fragment's case may be any.
pub(super) fn root_of(pattern: &Term, row: Substitution) -> Option<Op> {
    let named = |word: &Word| Op::named(row.word(*word).text);
    let operation = |term: &Term| named(&term.head).filter(|_| term.form == TermForm::Node);
    match operation(pattern) {
        // An extension of a load is one node.
        Some(Op::ZeroExtend | Op::SignExtend) if pattern.items.first().and_then(operation) == Some(Op::Load) => {
            Some(Op::Load)
        }
        // A fragment may be tagged with one.
        None if pattern.form == TermForm::Node => pattern.tags.iter().rev().find_map(named),
        op => op,
    }
}

/// What an instruction's meaning touches, and the operations in it.
pub(crate) fn footprint<'a>(
    text: &'a InstructionText<'a>,
    row: Substitution<'a>,
    definitions: Definitions<'a>,
) -> Result<(Footprint, OpSet)> {
    let syntax = row.pasted(text.syntax);
    let operands = syntax::operand_names(&syntax);
    if operands.len() > Footprint::MOST_OPERANDS {
        let message = format!("an instruction may have at most {} operands", Footprint::MOST_OPERANDS);
        return Err(Problem::error(text.syntax.span, message));
    }
    let walk = |swapped: [usize; 2]| {
        let mut walker = Walker { definitions, active: Vec::new(), terms: 0, found: Found::default() };
        let identity = |index| swapped.iter().position(|&it| it == index).map_or(index, |side| swapped[1 - side]);
        let operand =
            |(index, &name)| (name, Summary { operand: Some(index), ..Summary::of(identity(index), 1 << index) });
        let mut scope = Scope { row, names: operands.iter().enumerate().map(operand).collect() };
        walker.statements(&text.meaning, &mut scope, Summary::default());
        if walker.terms > MOST_TERMS { Err(Problem::error(text.syntax.span, TOO_LARGE)) } else { Ok(walker.found) }
    };

    let found = walk([0, 0])?;
    let mut footprint = found.footprint();
    let mut inputs = (0..operands.len()).filter(|index| footprint.reads >> index & 1 != 0);
    // An operand that may keep its old value is no mere input.
    let may_keep = (found.updates & !found.writes).trailing_zeros() < FIRST_FLAG;
    if let (Some(first), Some(second), 1.., false) = (inputs.next(), inputs.next(), footprint.writes, may_keep) {
        footprint.effects.set(Effects::COMMUTES, walk([first, second])?.hash == found.hash);
    }
    Ok((footprint, found.operations))
}

const FIRST_FLAG: u32 = Footprint::MOST_OPERANDS as u32;
const LOAD: u32 = 1 << (FIRST_FLAG + FLAGS.len() as u32);
const NEXT: u32 = LOAD << 1;

/// A term, as far as the outline cares.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// The same for terms that differ only in the order of operands that commute.
    hash: u64,
    /// A bit for each operand, then one for each flag, [`LOAD`] and [`NEXT`].
    reads: u32,
    /// The bit of the operand or the flag that it is, or of the operand that it names the upper half of.
    operand: Option<usize>,
}

impl Summary {
    fn of(identity: impl Hash, reads: u32) -> Self {
        let mut hasher = DefaultHasher::new();
        identity.hash(&mut hasher);
        Self { hash: hasher.finish(), reads, operand: None }
    }
}

#[derive(Default)]
struct Found {
    hash: u64,
    reads: u32,
    writes: u32,
    /// What may keep some of its old contents, unless it is also among `writes`.
    updates: u32,
    effects: Effects,
    operations: OpSet,
}

impl Found {
    fn footprint(&self) -> Footprint {
        let (operands, writes) = ((1 << FIRST_FLAG) - 1, self.writes | self.updates);
        let reads = self.reads | self.updates & !self.writes & operands;
        let has_flags = |bits: u32| bits >> FIRST_FLAG & 0xf != 0;
        let mut effects = self.effects;
        if effects.contains(Effects::BRANCH) && reads & NEXT != 0 {
            effects = effects.difference(Effects::BRANCH | Effects::BARRIER) | Effects::CALL;
        }
        if effects.contains(Effects::RETURN) {
            effects.remove(Effects::BRANCH);
        }
        let implied = [
            (reads & LOAD != 0, Effects::LOADS),
            (has_flags(reads), Effects::READS_FLAGS),
            (has_flags(writes), Effects::SETS_FLAGS),
        ];
        effects.extend(implied.into_iter().filter_map(|(holds, effect)| holds.then_some(effect)));
        Footprint { effects, reads: (reads & operands) as u16, writes: (writes & operands) as u16, work: self.work() }
    }

    fn work(&self) -> Work {
        use Op::*;
        let slowest_first = [
            (OpSet::of(&[FDiv, FSqrt]), Work::FloatQuotient),
            (OpSet::of(&[Fma]), Work::FusedFloat),
            (OpSet::FLOAT, Work::Float),
            (OpSet::of(&[UDiv, SDiv, URem, SRem]), Work::Quotient),
            (OpSet::of(&[Mul, MulHighUnsigned, MulHighSigned]), Work::Product),
        ];
        slowest_first.into_iter().find(|(ops, _)| ops.meets(self.operations)).map_or(Work::Simple, |(_, work)| work)
    }
}

struct Scope<'a, 'n> {
    row: Substitution<'a>,
    names: Vec<(&'n str, Summary)>,
}

/// Passes over what is ill-formed, which is reported when the meaning is checked.
struct Walker<'a> {
    definitions: Definitions<'a>,
    /// The definitions being expanded. One that uses itself has been seen whole by then.
    active: Vec<&'a str>,
    terms: u32,
    found: Found,
}

impl<'a: 'n, 'n> Walker<'a> {
    /// `outer` is the condition that they all stand under, which has a hash of 0 if there is none.
    fn statements(&mut self, statements: &'a [Statement<'a>], scope: &mut Scope<'a, 'n>, outer: Summary) {
        for statement in statements {
            match statement {
                Statement::Let(name, term) => {
                    let value = self.term(term, scope);
                    self.found.reads |= value.reads & LOAD;
                    scope.names.push((name.text, value));
                }
                Statement::Act { place, term, condition } => {
                    let own = condition.as_ref().map(|it| self.term(it, scope));
                    let condition =
                        own.map_or(outer, |own| Summary::of((own.hash, outer.hash), own.reads | outer.reads));
                    self.act(place.as_ref(), term, scope, condition);
                }
            }
        }
    }

    fn act(&mut self, place: Option<&'a Term<'a>>, term: &'a Term<'a>, scope: &Scope<'a, 'n>, condition: Summary) {
        let (head, is_certain) = (scope.row.word(place.unwrap_or(term).head).text, condition.hash == 0);
        if place.is_none()
            && let Some((definition, mut inner)) = self.enter(head, term, scope)
        {
            if let Definition::Statements(body) = definition {
                self.statements(body, &mut inner, condition);
            }
            self.active.pop();
            return;
        }
        let value = self.term(term, scope);
        self.found.reads |= value.reads | condition.reads;
        self.found.hash = Summary::of((self.found.hash, head, value.hash, condition.hash), 0).hash;
        self.found.effects |= match (place, head) {
            (Some(_), "pc") if is_certain => Effects::BRANCH | Effects::BARRIER,
            (Some(_), "pc") => Effects::BRANCH,
            (None, "store") => Effects::STORES,
            (None, "ordered" | "trap") if is_certain => Effects::ORDERED,
            (None, "fence") => Effects::LOADS | Effects::STORES | Effects::ORDERED,
            (None, "returns") => Effects::RETURN | Effects::BARRIER,
            (None, "unknown") => {
                term.items.iter().filter_map(|it| effect_named(scope.row.word(it.head).text)).collect()
            }
            _ => Effects::PURE,
        };
        let written = place.and_then(|place| self.term(place, scope).operand).map_or(0, |bit| 1 << bit);
        *if is_certain && head != "high" { &mut self.found.writes } else { &mut self.found.updates } |= written;
    }

    fn term(&mut self, term: &'a Term<'a>, scope: &Scope<'a, 'n>) -> Summary {
        self.terms += 1;
        let head = scope.row.word(term.head).text;
        let tags: Vec<_> = term.tags.iter().map(|&tag| scope.row.word(tag).text).collect();
        if let Some(&(_, named)) = scope.names.iter().rfind(|(name, _)| *name == head && term.items.is_empty()) {
            return if tags.is_empty() {
                named
            } else {
                Summary { operand: named.operand, ..Summary::of((named.hash, tags), named.reads) }
            };
        }
        if let Some((definition, inner)) = self.enter(head, term, scope) {
            let value =
                if let Definition::Value(body, _) = definition { self.term(body, &inner) } else { Summary::default() };
            self.active.pop();
            return Summary { operand: value.operand, ..Summary::of((value.hash, tags), value.reads) };
        }

        let items: Vec<_> = term.items.iter().map(|item| self.term(item, scope)).collect();
        let mut hashes: Vec<_> = items.iter().map(|item| item.hash).collect();
        let op = Op::named(head).filter(|_| term.form == TermForm::Node);
        self.found.operations = op.into_iter().fold(self.found.operations, OpSet::with);
        if let (Some(op), [first, second, ..]) = (op, &mut hashes[..])
            && (op.commutes() || op == Op::Fma)
        {
            (*first, *second) = ((*first).min(*second), (*first).max(*second));
        }
        let flag = FLAGS.iter().position(|&flag| flag == head).map(|flag| FIRST_FLAG as usize + flag);
        let own = match head {
            "load" => LOAD,
            "next" => NEXT,
            _ => flag.map_or(0, |flag| 1 << flag),
        };
        let reads = items.iter().filter(|_| head != "number").fold(own, |reads, item| reads | item.reads);
        let operand = items.first().and_then(|item| item.operand).filter(|_| head == "high").or(flag);
        Summary { operand, ..Summary::of((head, tags, hashes), reads) }
    }

    /// The definition that `call` uses and the scope of its body. The caller takes it off `active` afterwards.
    fn enter(
        &mut self,
        name: &'a str,
        call: &'a Term<'a>,
        scope: &Scope<'a, 'n>,
    ) -> Option<(&'a Definition<'a>, Scope<'a, 'n>)> {
        let is_new = !self.active.contains(&name) && self.terms <= MOST_TERMS;
        let Body::Define(names, definition) = &(self.definitions)(name).filter(|_| is_new)?.body else { return None };
        self.terms += 1 + MOST_TERMS * u32::from(self.active.len() == MOST_NESTED);
        let names = names.iter().zip(&call.items).map(|(name, item)| (name.text, self.term(item, scope))).collect();
        self.active.push(name);
        Some((definition, Scope { row: Substitution::default(), names }))
    }
}

/// How many definitions may be in use at once.
pub(super) const MOST_NESTED: usize = 32;

/// An effect as `(unknown ...)` lists it.
pub(super) fn effect_named(name: &str) -> Option<Effects> {
    Effects::from_name(&name.to_uppercase())
}
