//! The rules of one target with one set of features.

use super::index::Index;
use super::outline::Heading;
use super::{Form, Phases, Rule, RuleId, Test, TypeRef, check};
use crate::dag::{Op, OpSet, Type};
use crate::mc::{Features, Modifier, RegSet, Table};
use crate::support::index::IndexVec;

/// The names that a target adds to the language, and what its patterns must keep to.
#[derive(Clone)]
pub(crate) struct Dialect {
    pub(crate) table: &'static Table,
    pub(crate) features: Features,
    pub(crate) word: Type,
    /// The legal types, integers first.
    pub(crate) types: Vec<Holder>,
    /// What may follow `target.`, with the number of arguments.
    pub(crate) hooks: Vec<(&'static str, usize)>,
    /// The relocation operators that a pattern may apply to a symbol.
    pub(crate) relocations: &'static [(&'static str, Modifier)],
}

/// A legal type, and how registers hold it.
#[derive(Clone, Copy)]
pub(crate) struct Holder {
    pub(crate) ty: Type,
    /// Those that the allocator may give it.
    pub(crate) registers: RegSet,
    /// Whether it is always sign-extended in its register. Otherwise the bits above it are arbitrary.
    pub(crate) is_extended: bool,
    /// Whether it is always [boxed](crate::mc::Contents::Boxed) instead.
    pub(crate) is_boxed: bool,
}

impl Dialect {
    pub(super) fn holder(&self, ty: Type) -> Option<&Holder> {
        self.types.iter().find(|holder| holder.ty == ty)
    }
}

pub(crate) struct RuleSet {
    pub(crate) rules: IndexVec<RuleId, Rule>,
    pub(crate) dialect: Dialect,
    pub(super) combines: Box<Index>,
    pub(super) selection: Box<Index>,
    new_roots: [OpSet; 3],
}

impl std::ops::Index<RuleId> for RuleSet {
    type Output = Rule;

    fn index(&self, rule: RuleId) -> &Rule {
        &self.rules[rule]
    }
}

impl RuleSet {
    /// Earlier rules are tried first, except that among selection patterns a larger one wins.
    pub(super) fn new(rules: IndexVec<RuleId, Rule>, dialect: Dialect) -> Self {
        let new_roots = [Phases::INITIAL, Phases::TYPED, Phases::LEGAL].map(|phase| {
            let before = Phases::from_bits_truncate(phase.bits() >> 1);
            let is_new = |rule: &&Rule| rule.unmet.is_none() && rule.phases & (phase | before) == phase;
            rules.iter().filter(is_new).fold(OpSet::EMPTY, |roots, rule| roots | rule.heading.roots)
        });
        Self { rules, dialect, combines: Box::default(), selection: Box::default(), new_roots }
    }

    pub(crate) fn forms<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = &'a Form> {
        (0..check::places(rule, self).len()).map(|number| check::form(rule, self, number))
    }

    /// Every form of every rule, even of those that need other features.
    pub(crate) fn all_forms(&self) -> impl Iterator<Item = (&Rule, &Form)> {
        self.rules.iter().flat_map(|rule| self.forms(rule).map(move |form| (rule, form)))
    }

    pub(super) fn setting(&self, rule: &Rule) -> super::meaning::Setting<'static> {
        (self.dialect.table, self.dialect.word, !rule.is_built_in)
    }

    /// The operations that a user's instructions do on any registers, and so make legal.
    pub(crate) fn added_operations(&self) -> impl Iterator<Item = (&Rule, Op, Type)> {
        let rules = self.rules.iter().take_while(|rule| !rule.is_built_in).filter(|rule| rule.unmet.is_none());
        let forms = rules.flat_map(|rule| self.forms(rule).map(move |form| (rule, form)));
        forms.filter_map(|(rule, form)| {
            let is_bare = form.derived.is_some()
                && form.guards.is_empty()
                && form.steps[1..].iter().all(|step| step.test == Test::Any);
            let Some(TypeRef::Fixed(ty)) = form.steps[0].required else { return None };
            Some((rule, form.root().filter(|op| is_bare && op.is_arithmetic())?, ty))
        })
    }

    #[inline(always)]
    pub(crate) fn form(&self, rule: RuleId, number: u16) -> (&Rule, &Form) {
        let rule = &self.rules[rule];
        let checked = rule.forms.get().and_then(|places| places[usize::from(number)].get());
        (rule, checked.map_or_else(|| check::form(rule, self, number.into()), Box::as_ref))
    }

    /// The fragment that `user` means by `name`. A built-in rule sees only those that are built in.
    pub(super) fn fragment(&self, name: &str, user: &Rule) -> Option<RuleId> {
        let is_it = |rule: &Rule| {
            let Heading { outputs, name: span, .. } = &rule.heading;
            !outputs.is_empty() && rule.excerpt(*span) == name && (rule.is_built_in || !user.is_built_in)
        };
        self.rules.entries().find(|(_, rule)| is_it(rule)).map(|(id, _)| id)
    }

    /// The fragment that `rule` declares or adds cases to.
    pub(crate) fn fragment_of(&self, rule: &Rule) -> Option<RuleId> {
        let name = (rule.phases == Phases::FRAGMENT).then(|| rule.heading.within.unwrap_or(rule.heading.name))?;
        self.fragment(rule.excerpt(name), rule)
    }

    /// The rules that hold the cases of a fragment, in the order they are tried. Its declaration comes last.
    pub(crate) fn members(&self, fragment: RuleId) -> impl Iterator<Item = RuleId> {
        let name = self[fragment].excerpt(self[fragment].heading.name);
        let adds = move |rule: &Rule| {
            rule.heading.within.is_some_and(|it| rule.excerpt(it) == name) && self.fragment_of(rule) == Some(fragment)
        };
        self.rules.entries().filter(move |(_, rule)| adds(rule)).map(|(id, _)| id).chain([fragment])
    }

    /// The roots of the combines that run in `phase` but did not in the one before.
    pub(crate) fn roots_new_in(&self, phase: Phases) -> OpSet {
        self.new_roots[phase.bits().ilog2() as usize]
    }
}
