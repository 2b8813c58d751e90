//! Gives the terms of a rule their meaning, and refuses a rule that is ill-formed or ill-typed.

mod expression;
mod pattern;
mod result;

use std::sync::Arc;

use super::{Dialect, Expr, Form, Guard, Phases, Rule, Slot, Step, TypeRef};
use crate::dag::Type;
use crate::mc::Features;
use crate::support::diagnostic::{Problem, Result, Span, suggestion};
use crate::support::source::Source;
use crate::syntax::{Body, CaseText, Item, Word};

const PHASES: [(&str, Phases); 3] = [("initial", Phases::INITIAL), ("typed", Phases::TYPED), ("legal", Phases::LEGAL)];

/// Each commutative operation in a pattern doubles the work of matching it.
const MOST_TURNS: u32 = 8;
/// Each case of a rule is checked and kept once for each row of its `for`.
const MOST_FORMS: usize = 10_000;

pub(super) fn rule(text: &Item, source: &Arc<Source>, dialect: &Dialect) -> Result<Rule> {
    let Body::Rule(body) = &text.body else {
        return Err(Problem::error(text.keyword.span, "expected `combine` or `select`"));
    };
    let mut phases = Phases::empty();
    for &word in &body.phases {
        let known = PHASES.iter().find(|(name, _)| *name == word.text);
        phases |= known.ok_or_else(|| unknown("phase", word, PHASES.map(|(name, _)| name)))?.1;
    }
    let is_selection = text.keyword.text == "select";
    let phases = match body.phases.first() {
        Some(phase) if is_selection => return Err(Problem::error(phase.span, "only a combine has phases")),
        Some(_) => phases,
        None if is_selection => Phases::SELECTION,
        None => Phases::COMBINER,
    };

    let mut unmet = None;
    for &(word, wanted) in text.features.iter().rev() {
        let known = dialect.table.features;
        let named = Features::named(word.text, known).or_else(|| Features::named(&word.text.replace('_', "-"), known));
        let feature = named.ok_or_else(|| unknown("feature", word, known.iter().map(|feature| feature.name)))?;
        if dialect.features.contains(feature) != wanted {
            unmet = Some(word.span);
        }
    }

    let count = text.rows.len() * body.cases.len();
    if count > MOST_FORMS {
        let message = format!("a rule may have at most {MOST_FORMS} cases, counted once for each row of its `for`");
        return Err(Problem::error(text.name.span, message));
    }
    let mut forms = Vec::with_capacity(count);
    for case in body.cases.iter().filter(|_| unmet.is_none() || dialect.keeps_unmet) {
        for row in &text.rows {
            let (names, steps, guards) = (Vec::with_capacity(8), Vec::with_capacity(8), Vec::with_capacity(4));
            let checker = Checker { dialect, parameters: &text.parameters, row, is_selection, names, steps, guards };
            let form = checker.form(case)?;
            if !is_selection && !form.is_in_order && form.feeds_itself() {
                let name = text.name.text;
                return Err(Problem::error(
                    case.results[0].span,
                    format!("`{name}` loops: its result matches its own pattern"),
                )
                .note(format!("the cycle is {name} -> {name}"))
                .help("add a guard that the result fails"));
            }
            forms.push(form);
        }
    }
    Ok(Rule { name: text.name.text.into(), phases, source: Arc::clone(source), span: text.span, unmet, forms })
}

pub(super) fn unknown<'a>(what: &str, word: Word, known: impl IntoIterator<Item = &'a str>) -> Problem {
    Problem::error(word.span, format!("unknown {what} `{}`{}", word.text, suggestion(word.text, known)))
}

/// What a name in a pattern stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Value(Slot),
    Constant(Slot),
    Attribute(Slot),
}

/// Checks one case of a rule for one row of its `for`.
struct Checker<'a> {
    dialect: &'a Dialect,
    parameters: &'a [Word<'a>],
    row: &'a [Word<'a>],
    is_selection: bool,
    names: Vec<(&'a str, Binding)>,
    steps: Vec<Step>,
    guards: Vec<Guard>,
}

impl<'a> Checker<'a> {
    fn form(mut self, case: &'a CaseText<'a>) -> Result<Form> {
        self.pattern(&case.pattern)?;
        for (guard, is_premise) in &case.guards {
            self.guards.push(Guard { test: self.expression(guard)?, is_premise: *is_premise, span: guard.span });
        }
        let result = self.result(&case.results[0])?;
        let mut form = Form { steps: self.steps, guards: self.guards, result, is_in_order: false };
        form.is_in_order = !self.is_selection && form.is_lighter_after();
        if form.steps.len() > 2 * MOST_TURNS as usize && form.turnable_slots().count_ones() > MOST_TURNS {
            let message = format!("a pattern may have at most {MOST_TURNS} commutative operations");
            return Err(Problem::error(case.pattern.span, message));
        }
        Ok(form)
    }

    /// The word itself, or what the rule's `for` makes it stand for.
    fn substitute(&self, word: Word<'a>) -> Word<'a> {
        self.parameters.iter().position(|parameter| parameter.text == word.text).map_or(word, |index| self.row[index])
    }

    fn lookup(&self, word: Word) -> Option<Binding> {
        self.names.iter().find(|(name, _)| *name == word.text).map(|&(_, binding)| binding)
    }

    fn require(&mut self, test: Expr, at: Span) {
        self.guards.push(Guard { test, is_premise: true, span: at });
    }

    /// The type that a tag names: `i32`, `f64`, `word` (or `xlen`), the root's `type`, or that of a bound name.
    fn type_named(&self, tag: Word<'a>) -> Option<TypeRef> {
        let tag = self.substitute(tag);
        let bits = || tag.text[1..].parse().ok();
        Some(match (tag.text, self.lookup(tag)) {
            (_, Some(Binding::Value(slot) | Binding::Constant(slot))) => TypeRef::Of(slot),
            ("type", _) => TypeRef::Of(0),
            ("word" | "xlen", _) => TypeRef::Fixed(self.dialect.word),
            (name, _) if name.starts_with('i') => TypeRef::Fixed(Type::Int(bits().filter(|it| (1..=64).contains(it))?)),
            (name, _) if name.starts_with('f') => TypeRef::Fixed(Type::Float(bits()?)),
            _ => return None,
        })
    }

    /// The plainest way to name a type, so that equal types compare equal.
    fn canonical(&self, ty: TypeRef) -> TypeRef {
        let TypeRef::Of(slot) = ty else { return ty };
        let class = self.steps[usize::from(slot)].same_type_as;
        let is_fixed = |ty: &TypeRef| matches!(ty, TypeRef::Fixed(_));
        let mut members = self.steps.iter().filter(|step| step.same_type_as == class);
        members.find_map(|step| step.required.filter(is_fixed)).unwrap_or(TypeRef::Of(class))
    }
}
