//! Gives the terms of a rule their meaning, and refuses a rule that is ill-formed or ill-typed.

mod code;
mod expression;
mod pattern;
mod registers;
mod result;

use std::sync::Arc;

use smallvec::SmallVec;

use super::load::feature_named;
use super::meaning::{Argument, Meaning};
use super::outline::{Output, PHASES, root_of};
use super::{
    Dialect, Expr, Form, Guard, LazyForm, Pattern, Phases, Property, Rule, RuleSet, Slot, Step, Template, Test,
    TypeRef, derive,
};
use crate::dag::{Op, Type};
use crate::support::diagnostic::{Diagnostic, Problem, Result, Span, suggestion};
use crate::support::source::Source;
use crate::syntax::{self, Body, CaseText, Item, RuleText, Substitution, Term, Word, is_same};

/// Each commutative operation in a pattern doubles the work of matching it.
const MOST_TURNS: u32 = 8;
/// Each case of a rule is checked and kept once for each row of its `for`.
const MOST_FORMS: usize = 10_000;

/// Checks the whole of a user's rule, and gives it its forms.
pub(super) fn users_rule(rule: &Rule, set: &RuleSet) -> std::result::Result<(), Diagnostic> {
    let item = syntax::reparse(&rule.source.text, rule.heading.span);
    let checked = new_places(&item, rule, set).and_then(|places| {
        let Body::Rule(text) = &item.body else { return Ok(places) };
        let written = text.cases.iter().flat_map(|case| item.substitutions().map(move |row| (case, row)));
        for (place, (case, row)) in places[first_written(&item, rule, &places)..].iter().zip(written) {
            _ = place.set(written_form(case, row, &item, rule, set)?);
        }
        Ok(places)
    });
    _ = rule.forms.set(checked.map_err(|problem| rule.source.locate(problem))?);
    Ok(())
}

/// A place for each form of a rule.
pub(super) fn places<'a>(rule: &'a Rule, set: &RuleSet) -> &'a [LazyForm] {
    rule.forms.get_or_init(|| built_in(rule, |_, head| new_places(head, rule, set)))
}

#[cold]
pub(super) fn form<'a>(rule: &'a Rule, set: &RuleSet, number: usize) -> &'a Form {
    let places = places(rule, set);
    places[number].get_or_init(|| {
        built_in(rule, |text, head| {
            let (written, rows) = (number - first_written(head, rule, places), head.rows.len());
            let case = syntax::parse_case(text, rule.heading.cases[written / rows].span)?;
            written_form(&case, head.substitution(written % rows), head, rule, set)
        })
    })
}

/// Shows `visit` the patterns of a rule that can start with `op`, each with the number of its form.
pub(super) fn patterns_at(rule: &Rule, set: &RuleSet, op: Op, mut visit: impl FnMut(u16, &Pattern)) {
    let places = places(rule, set);
    let can_start = |root: Option<Op>| root.is_none_or(|root| root == op);
    let mut visit_checked = |places: &[LazyForm]| {
        let forms = (0..).zip(places.iter().filter_map(LazyForm::get));
        forms.filter(|(_, form)| can_start(form.root())).for_each(|(number, form)| visit(number, &form.steps));
    };
    if !rule.is_built_in {
        return visit_checked(places);
    }
    let first = built_in(rule, |_, head| Ok(first_written(head, rule, places)));
    visit_checked(&places[..first]);
    built_in(rule, |text, head| {
        for (position, case) in rule.heading.cases.iter().enumerate().filter(|(_, case)| case.roots.contains(op)) {
            let term = syntax::parse_term(text, case.pattern)?;
            let rows = (first + position * head.rows.len()..).zip(head.substitutions());
            for (number, row) in rows.filter(|&(_, row)| can_start(root_of(&term, row))) {
                visit(number as u16, &Checker::new(rule, set, row).pattern_alone(&term)?);
            }
        }
        Ok(())
    });
}

/// Gives `check` the text of a built-in rule's file, and the rule without its cases.
#[cold]
fn built_in<T>(rule: &Rule, check: impl FnOnce(&'static str, &Item) -> Result<T>) -> T {
    let (text, head) = rule.built_in.as_ref().expect("a user's rule is checked when it is loaded");
    let ill_formed = |problem| -> ! { panic!("a built-in rule is ill-formed: {}", rule.source.locate(problem)) };
    let head = head.get_or_init(|| {
        let span = Span {
            end: rule.heading.cases.first().map_or(rule.heading.span.end, |it| it.span.start),
            ..rule.heading.span
        };
        syntax::parse_head(text, span).unwrap_or_else(|problem| ill_formed(problem)).into()
    });
    check(text, head).unwrap_or_else(|problem| ill_formed(problem))
}

/// The forms that are derived from meanings, then an empty place for each that is written.
fn new_places(item: &Item, rule: &Rule, set: &RuleSet) -> Result<Vec<LazyForm>> {
    let filled = |form| LazyForm::from(Box::new(form));
    let Body::Rule(text) = &item.body else {
        return Ok(own_forms(rule, set)?.unwrap_or_default().into_iter().map(filled).collect());
    };
    check_heading(item, text, rule, set)?;
    let mut places = Vec::new();
    for (&name, row) in text.derived.iter().flat_map(|name| item.substitutions().map(move |row| (name, row))) {
        let none = |why| {
            Problem::error(name.span, format!("no pattern follows from the meaning of `{}`", name.text)).note(why)
        };
        places.extend(derived_forms(name, row, rule, set)?.map_err(none)?.into_iter().map(filled));
        check_count(item, places.len() + rule.heading.cases.len() * item.rows.len())?;
    }
    places.resize_with(places.len() + rule.heading.cases.len() * item.rows.len(), LazyForm::new);
    Ok(places)
}

/// How many of `places` are for derived forms.
fn first_written(item: &Item, rule: &Rule, places: &[LazyForm]) -> usize {
    places.len() - rule.heading.cases.len() * item.rows.len()
}

fn written_form(case: &CaseText, row: Substitution, item: &Item, rule: &Rule, set: &RuleSet) -> Result<Box<Form>> {
    let form = Checker::new(rule, set, row).form(case)?;
    if rule.is_combine() && !form.is_in_order && form.feeds_itself() {
        let name = item.name.text;
        return Err(Problem::error(
            case.results[0].span,
            format!("`{name}` loops: its result matches its own pattern"),
        )
        .note(format!("the cycle is {name} -> {name}"))
        .help("add a guard that the result fails"));
    }
    if matches!(form.steps[0].test, Test::Fragment(used, _) if set.fragment_of(rule) == Some(used)) {
        return Err(Problem::error(case.pattern.span, "a case of a fragment cannot start with that fragment"));
    }
    Ok(Box::new(form))
}

fn check_count(item: &Item, forms: usize) -> Result<()> {
    if forms > MOST_FORMS {
        let message = format!("a rule may have at most {MOST_FORMS} cases, counted once for each row of its `for`");
        return Err(Problem::error(item.name.span, message));
    }
    Ok(())
}

fn check_heading(item: &Item, text: &RuleText, rule: &Rule, set: &RuleSet) -> Result<()> {
    for (position, &word) in text.phases.iter().enumerate() {
        match (item.keyword.text, PHASES.contains(&word.text)) {
            ("combine", true) => {}
            ("combine", false) => return Err(unknown("phase", word, PHASES)),
            ("select", false) if position == 0 => {
                let fragments = set.rules.iter().filter(|it| !it.heading.outputs.is_empty()).map(|it| &*it.name);
                set.fragment_of(rule).ok_or_else(|| unknown("fragment", word, fragments))?;
            }
            _ => return Err(Problem::error(word.span, "only a combine has phases")),
        }
    }
    if let Some(&(word, _)) = item.features.iter().find(|(word, _)| feature_named(word.text, &set.dialect).is_none()) {
        return Err(unknown("feature", word, set.dialect.table.features.iter().map(|feature| feature.name)));
    }
    check_count(item, item.rows.len() * (rule.heading.cases.len() + text.derived.len()))?;
    if text.contract.is_some() && (Op::named(item.name.text).is_some() || rule.heading.outputs.len() > 8) {
        return Err(Problem::error(
            item.name.span,
            "a fragment has a name that no operation has, and at most 8 outputs",
        ));
    }
    if let Some(contract) = text.contract.as_ref().filter(|_| !rule.is_built_in) {
        for (position, Term { head, .. }) in contract.outputs.iter().enumerate() {
            if contract.outputs[..position].iter().any(|earlier| earlier.head.text == head.text) {
                return Err(Problem::error(head.span, format!("there is an output called `{}` already", head.text)));
            }
        }
        let argument = |(position, kind): (u8, &Output)| match kind {
            Output::Number | Output::Offset => Argument::Number(Expr::Output(0, position)),
            _ => Argument::Register(None),
        };
        let outputs: Vec<_> = (0..).zip(&*rule.heading.outputs).map(argument).collect();
        Meaning::of_contract(set.setting(rule), (contract, set.dialect.word, 1), &outputs)?;
    }
    Ok(())
}

/// The patterns that follow from the meaning of the instruction called `name`, or why there are none.
fn derived_forms(
    name: Word,
    row: Substitution,
    rule: &Rule,
    set: &RuleSet,
) -> Result<std::result::Result<Vec<Form>, String>> {
    let (table, pasted) = (set.dialect.table, row.pasted(name));
    let known = table.rows().map(|(_, row)| row.name);
    let opcode = table.opcode(&pasted).ok_or_else(|| unknown("instruction", Word { text: &pasted, ..name }, known))?;
    let check = |text: String| {
        let text: Arc<str> = text.into();
        let case = syntax::parse_case(&text, Span::new(0, text.len()));
        let form = case.and_then(|case| Checker::new(rule, set, Substitution::default()).form(&case));
        let form = form.map_err(|problem| Source::new("", &*text).locate(problem).message)?;
        let place = row.word(name).span;
        Ok(Form { place, end: place.end, derived: Some(text), ..form })
    };
    Ok(derive::cases(&set.dialect, opcode, rule.is_built_in).and_then(|cases| cases.into_iter().map(check).collect()))
}

/// The patterns of a user's instruction, which is a rule by its name.
fn own_forms(rule: &Rule, set: &RuleSet) -> Result<std::result::Result<Vec<Form>, String>> {
    derived_forms(Word { text: &rule.name, span: rule.heading.name }, Substitution::default(), rule, set)
}

impl RuleSet {
    /// Why no pattern follows from the meaning of a user's instruction.
    pub(crate) fn obstacle(&self, rule: &Rule) -> Option<String> {
        rule.is_instruction().then(|| own_forms(rule, self).ok()?.err())?
    }
}

pub(super) fn unknown<'a>(what: &str, word: Word, known: impl IntoIterator<Item = &'a str>) -> Problem {
    Problem::error(word.span, format!("unknown {what} `{}`{}", word.text, suggestion(word.text, known)))
}

/// What a name in a case stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Value(Slot),
    Constant(Slot),
    Attribute(Slot),
    /// What the fragment in a slot gives at a position.
    Output(Slot, u8, Output),
    /// An instruction of the result, the type of its value if it has one, and whether it sets the flags.
    Labelled(u8, Option<TypeRef>, bool),
}

/// Checks one case of a rule for one row of its `for`.
struct Checker<'a> {
    rule: &'a Rule,
    set: &'a RuleSet,
    dialect: &'a Dialect,
    row: Substitution<'a>,
    names: SmallVec<[(&'a str, Binding); 8]>,
    steps: Vec<Step>,
    guards: Vec<Guard>,
    assumptions: Vec<Expr>,
    labels: u8,
    /// Whether the term at hand is a guard that was written as one.
    is_in_guard: bool,
}

impl<'a> Checker<'a> {
    fn new(rule: &'a Rule, set: &'a RuleSet, row: Substitution<'a>) -> Self {
        Self {
            rule,
            set,
            dialect: &set.dialect,
            row,
            names: SmallVec::new(),
            steps: Vec::with_capacity(8),
            guards: Vec::new(),
            assumptions: Vec::new(),
            labels: 0,
            is_in_guard: false,
        }
    }

    fn form(mut self, case: &'a CaseText<'a>) -> Result<Form> {
        self.pattern(&case.pattern)?;
        self.is_in_guard = true;
        for (guard, is_premise) in &case.guards {
            let test = self.expression(guard)?;
            self.guards.push(Guard { test, is_premise: *is_premise, span: guard.span });
        }
        self.is_in_guard = false;
        let result = match &case.results[..] {
            [result] if self.rule.is_combine() => self.replacement(result)?,
            [_, extra, ..] if self.rule.is_combine() => {
                return Err(Problem::error(extra.span, "a combine has one result"));
            }
            results => self.code(results)?,
        };

        let load = self.steps.iter().position(|step| step.test == Test::Op(Op::Load)).map(|slot| slot as Slot);
        let reads = |slot| result.any(&|part| matches!(*part, Template::Matched(matched) if matched == slot));
        let folded_load = load.filter(|&slot| slot > 0 && !self.rule.is_combine() && !self.ancestry(slot).any(reads));
        // Anything else that needed the load would have memory read twice.
        for slot in
            Vec::from_iter(folded_load.into_iter().flat_map(|load| self.ancestry(load)).filter(|&slot| slot > 0))
        {
            self.require(Expr::Of(Property::OneUse, slot), self.step_at(slot).span);
        }

        let Self { steps, mut guards, assumptions, .. } = self;
        let is_fragment = |&(_, step): &(u32, &Step)| matches!(step.test, Test::Fragment(..));
        let fragments = (0..).zip(&steps).filter(is_fragment).fold(0, |slots, (slot, _)| slots | 1 << slot);
        let is_late =
            |guard: &Guard| fragments != 0 && guard.test.any(&|it| matches!(it, Expr::Output(..) | Expr::Takes(..)));
        guards.sort_by_key(is_late);
        let last = case.guards.last().map(|(guard, _)| guard).or(case.results.last());
        let mut form = Form {
            late_guards: guards.partition_point(|guard| !is_late(guard)),
            uses_root: result.any(&|part| matches!(part, Template::Matched(0))),
            makes_slot: result.any(&|part| matches!(part, Template::Slot(_))),
            makes_symbol: result.any(&|part| matches!(part, Template::Symbol(_))),
            place: case.pattern.span,
            end: last.map_or(case.pattern.span.end, |term| term.span.end),
            derived: None,
            is_in_order: false,
            steps: Pattern(steps),
            guards,
            fragments,
            folded_load,
            result,
            assumptions,
        };
        form.is_in_order = self.rule.is_combine() && form.is_lighter_after();
        if form.steps.len() > 2 * MOST_TURNS as usize && form.steps.turnable_slots(|| true).count_ones() > MOST_TURNS {
            let message = format!("a pattern may have at most {MOST_TURNS} commutative operations");
            return Err(Problem::error(case.pattern.span, message));
        }
        Ok(form)
    }

    /// The word itself, or what the rule's `for` makes it stand for.
    fn substitute(&self, word: Word<'a>) -> Word<'a> {
        self.row.word(word)
    }

    fn lookup(&self, word: Word) -> Option<Binding> {
        self.names.iter().find(|(name, _)| is_same(name, word.text)).map(|&(_, binding)| binding)
    }

    fn require(&mut self, test: Expr, at: Span) {
        self.guards.push(Guard { test, is_premise: true, span: at });
    }

    fn step_at(&self, slot: Slot) -> &Step {
        &self.steps[usize::from(slot)]
    }

    /// The slots from `slot` up to the root.
    fn ancestry(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(slot), |&it| (it > 0).then(|| self.step_at(it).parent))
    }

    /// The type that a tag names: `i32`, `f64`, `word` (or `xlen`), the root's `type`, or that of a bound name.
    fn type_named(&self, tag: Word<'a>) -> Option<TypeRef> {
        let tag = self.substitute(tag);
        Some(match (tag.text, self.lookup(tag)) {
            (_, Some(Binding::Value(slot) | Binding::Constant(slot))) => TypeRef::Of(slot),
            ("type", _) => TypeRef::Of(0),
            ("word" | "xlen", _) => TypeRef::Fixed(self.dialect.word),
            (name, _) => TypeRef::Fixed(Type::named(name)?),
        })
    }

    /// The plainest way to name a type, so that equal types compare equal.
    fn canonical(&self, ty: TypeRef) -> TypeRef {
        let TypeRef::Of(slot) = ty else { return ty };
        let class = self.step_at(slot).same_type_as;
        let is_fixed = |ty: &TypeRef| matches!(ty, TypeRef::Fixed(_));
        let mut members = self.steps.iter().filter(|step| step.same_type_as == class);
        members.find_map(|step| step.required.filter(is_fixed)).unwrap_or(TypeRef::Of(class))
    }

    fn is_fragment(&self) -> bool {
        self.rule.phases == Phases::FRAGMENT
    }
}
