//! The rules of one target with one set of features, indexed by the operation at their root.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::outline::Heading;
use super::{Form, Phases, Rule, RuleId, Slot, Step, Test, Transfer, TypeRef, check};
use crate::dag::{Cond, Dag, Extension, NodeId, Op, OpSet, Sketch, Stencil, Type};
use crate::mc::{Features, Modifier, RegSet, Table};
use crate::support::diagnostic::Diagnostic;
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
}

impl Dialect {
    pub(super) fn holder(&self, ty: Type) -> Option<&Holder> {
        self.types.iter().find(|holder| holder.ty == ty)
    }
}

pub(crate) struct RuleSet {
    pub(crate) rules: IndexVec<RuleId, Rule>,
    pub(crate) dialect: Dialect,
    /// For each root operation, the combines and then the selection patterns, in the order they are tried.
    index: Box<[[OnceLock<Vec<Candidate>>; Op::ALL.len()]; 2]>,
    new_roots: [OpSet; 3],
}

/// One form with its operands one way round, and enough of its pattern to turn most nodes away at a glance.
pub(super) struct Candidate {
    stencil: Stencil,
    phases: Phases,
    pub(super) rule: RuleId,
    pub(super) form: u16,
    pub(super) swaps: u32,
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
        Self { rules, dialect, index: Box::new([const { [const { OnceLock::new() }; Op::ALL.len()] }; 2]), new_roots }
    }

    /// Checks a rule now, unless that has been done.
    pub(super) fn check(&self, rule: &Rule) -> Result<(), Diagnostic> {
        if rule.forms.get().is_none() {
            _ = rule.forms.set(check::forms(rule, self)?);
        }
        Ok(())
    }

    pub(crate) fn forms<'a>(&self, rule: &'a Rule) -> &'a [Form] {
        rule.forms.get_or_init(|| {
            check::forms(rule, self).unwrap_or_else(|error| panic!("a built-in rule is ill-formed: {error}"))
        })
    }

    /// Every form of every rule, even of those that need other features.
    pub(crate) fn all_forms(&self) -> impl Iterator<Item = (&Rule, &Form)> {
        self.rules.iter().flat_map(|rule| self.forms(rule).iter().map(move |form| (rule, form)))
    }

    pub(super) fn setting(&self, rule: &Rule) -> super::meaning::Setting<'static> {
        (self.dialect.table, self.dialect.word, !rule.is_built_in)
    }

    /// The operations that a user's instructions do on any registers, and so make legal.
    pub(crate) fn added_operations(&self) -> impl Iterator<Item = (&Rule, Op, Type)> {
        let rules = self.rules.iter().take_while(|rule| !rule.is_built_in).filter(|rule| rule.unmet.is_none());
        let forms = rules.flat_map(|rule| self.forms(rule).iter().map(move |form| (rule, form)));
        forms.filter_map(|(rule, form)| {
            let is_bare = form.derived.is_some()
                && form.guards.is_empty()
                && form.steps[1..].iter().all(|step| step.test == Test::Any);
            let Some(TypeRef::Fixed(ty)) = form.steps[0].required else { return None };
            Some((rule, form.root().filter(|op| is_bare && op.is_arithmetic())?, ty))
        })
    }

    /// One that is in an index.
    #[inline(always)]
    pub(crate) fn form(&self, rule: RuleId, number: u16) -> (&Rule, &Form) {
        let rule = &self.rules[rule];
        (rule, &rule.forms.get().expect("an index holds checked rules")[usize::from(number)])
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

    #[inline(always)]
    pub(super) fn candidates(&self, dag: &Dag, root: NodeId, phases: Phases) -> impl Iterator<Item = &Candidate> {
        let (is_selection, op) = (phases == Phases::SELECTION, dag[root].op);
        let all = self.index[usize::from(is_selection)][op as usize].get_or_init(|| self.rooted_at(op, is_selection));
        let sketch = if all.is_empty() { Sketch::default() } else { dag.sketch(root) };
        all.iter().filter(move |it| it.stencil.admits(sketch) && it.phases.intersects(phases))
    }

    #[inline(always)]
    pub(super) fn alternatives(&self, dag: &Dag, node: NodeId, fragment: RuleId) -> impl Iterator<Item = &Candidate> {
        let all = self[fragment].alternatives.get_or_init(|| self.list(self.members(fragment), |_| true));
        let sketch = dag.sketch(node);
        all.iter().filter(move |it| it.stencil.admits(sketch))
    }

    #[cold]
    fn rooted_at(&self, op: Op, is_selection: bool) -> Vec<Candidate> {
        let phases = if is_selection { Phases::SELECTION } else { Phases::COMBINER };
        let rules =
            self.rules.entries().filter(|(_, rule)| rule.heading.roots.contains(op) && rule.phases.intersects(phases));
        let mut all = self.list(rules.map(|(id, _)| id), |form| form.root() == Some(op));
        if is_selection {
            all.sort_by_cached_key(|it| Reverse(size(self.form(it.rule, it.form).1)));
        }
        all
    }

    #[cold]
    fn list(&self, rules: impl Iterator<Item = RuleId>, is_wanted: impl Fn(&Form) -> bool) -> Vec<Candidate> {
        let mut all = Vec::new();
        for id in rules.filter(|&id| self[id].unmet.is_none()) {
            for (number, form) in
                (0..).zip(self.forms(&self[id])).filter(|(_, form)| is_wanted(form) && form.can_apply())
            {
                all.extend(orientations(form).map(|swaps| Candidate::new(id, self[id].phases, (number, form), swaps)));
            }
        }
        all
    }
}

impl Candidate {
    fn new(id: RuleId, phases: Phases, (number, form): (u16, &Form), swaps: u32) -> Self {
        let mut stencil = Stencil::default();
        let is_swapped = |slot: Slot| swaps >> slot & 1 != 0;
        let operand = |parent: Slot, position: u8| form.operand(parent, position ^ u8::from(is_swapped(parent)));
        for (place, path) in Sketch::PATHS.into_iter().enumerate() {
            let Some(slot) = path.iter().try_fold(0, |parent, &position| operand(parent, position)) else { continue };
            let step = &form.steps[usize::from(slot)];
            let cond = step.attribute.and_then(Cond::from_code);
            match step.test {
                Test::Op(op) | Test::Fragment(_, Some(op)) => {
                    stencil.want_op(place, op, if is_swapped(slot) { cond.map(Cond::swapped) } else { cond })
                }
                Test::Constant => stencil.want_op(place, Op::Constant, None),
                Test::Literal(value) => stencil.want_constant(place, value),
                Test::Same(1) if path.len() == 1 => stencil.want_twins(),
                Test::Same(_) | Test::Any | Test::Fragment(_, None) => {}
            }
            match (step.access, step.required) {
                (Some(Transfer::Extending(how, bits)), _) => {
                    stencil.want_access(place, bits.into(), how == Extension::Sign)
                }
                (Some(Transfer::Truncating(bits)), _) => stencil.want_access(place, bits.into(), false),
                (Some(Transfer::Whole), Some(TypeRef::Fixed(ty))) => stencil.want_access(place, ty.bits(), false),
                _ => {}
            }
        }
        if let Some(TypeRef::Fixed(ty)) = form.steps[0].required {
            stencil.want_type(ty);
        }
        Self { stencil, phases, rule: id, form: number, swaps }
    }
}

/// How much of the DAG a pattern covers.
fn size(form: &Form) -> usize {
    let has_fixed_width = |step: &Step| step.attribute.is_some() && step.test == Test::Op(Op::SignExtendInReg);
    form.steps.iter().map(|step| step.test.weight() + usize::from(has_fixed_width(step))).sum()
}

/// Every way to turn the pattern's commutative operations, as sets of slots.
pub(super) fn orientations(form: &Form) -> impl Iterator<Item = u32> {
    let turnable = form.turnable_slots();
    std::iter::successors(Some(0u32), move |&swaps| Some(swaps.wrapping_sub(turnable) & turnable).filter(|&it| it != 0))
}

impl Test {
    /// How particular it is.
    pub(super) fn weight(self) -> usize {
        match self {
            Self::Op(_) => 4,
            Self::Literal(_) => 3,
            Self::Constant | Self::Same(_) => 2,
            Self::Fragment(_, op) => 1 + 3 * usize::from(op.is_some()),
            Self::Any => 0,
        }
    }
}

impl Form {
    /// False if it makes an instruction that the machine lacks.
    pub(crate) fn can_apply(&self) -> bool {
        !self.guards.iter().any(|guard| matches!(guard.test, super::Expr::Int(0)))
    }

    /// The operations where trying the operands the other way round could find a new match.
    pub(super) fn turnable_slots(&self) -> u32 {
        let test = |slot, position| self.operand(slot, position).map(|it| self.steps[usize::from(it)].test);
        let can_turn = |&slot: &Slot| {
            let step = &self.steps[usize::from(slot)];
            let is_lone_pair = self.steps.len() == 3 && self.guards.is_empty() && step.attribute.is_none();
            matches!(step.test, Test::Op(op) if op.commutes() || op == Op::SetCc)
                && match [test(slot, 0), test(slot, 1)] {
                    // The combiner keeps constants on the right.
                    [_, Some(Test::Constant | Test::Literal(_))] => false,
                    [Some(Test::Any), Some(Test::Any | Test::Same(_))] => !is_lone_pair,
                    _ => true,
                }
        };
        (0..self.steps.len() as Slot).filter(can_turn).fold(0, |slots, slot| slots | 1 << slot)
    }
}
