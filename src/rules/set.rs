//! The rules of one target with one set of features, indexed by the operation at their root.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Form, Phases, Rule, RuleId, Slot, Step, Test, TypeRef, check};
use crate::dag::{Cond, Dag, NodeId, Op, OpSet, Sketch, Stencil, Type};
use crate::mc::{Features, Table};
use crate::support::diagnostic::{Diagnostic, Problem};
use crate::support::index::IndexVec;
use crate::support::source::Source;
use crate::syntax;

/// The names that a target adds to the language.
pub(crate) struct Dialect {
    /// Whether a rule that needs other features gets its forms, which only reports about it read.
    pub(crate) keeps_unmet: bool,
    pub(crate) table: &'static Table,
    pub(crate) features: Features,
    pub(crate) word: Type,
    /// What may follow `target.`, with the number of arguments.
    pub(crate) hooks: Vec<(&'static str, usize)>,
}

pub(crate) struct RuleSet {
    pub(crate) rules: IndexVec<RuleId, Rule>,
    pub(super) features: Features,
    /// For each root operation, the combines and then the selection patterns, in the order they are tried.
    index: [Vec<Vec<Candidate>>; 2],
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
    pub(crate) fn load(files: &[Arc<Source>], dialect: &Dialect) -> Result<Self, Diagnostic> {
        let mut rules = IndexVec::<RuleId, Rule>::default();
        let mut names = FxHashMap::default();
        for file in files {
            for text in syntax::parse(&file.text).map_err(|problem| file.locate(problem))? {
                let text = text.map_err(|problem| file.locate(problem))?;
                let here = (file, text.name.span);
                if let Some(earlier) = names.insert(text.name.text, here) {
                    // The user's files come first, and are the ones to correct.
                    let [blamed, other] = if Arc::ptr_eq(earlier.0, file) { [here, earlier] } else { [earlier, here] };
                    let problem = Problem::error(blamed.1, format!("`{}` is defined twice", text.name.text));
                    let note =
                        format!("the other definition is at {}:{}", other.0.name, other.0.line_of(other.1.start));
                    return Err(blamed.0.locate(problem.note(note)));
                }
                rules.push(check::rule(&text, file, dialect).map_err(|problem| file.locate(problem))?);
            }
        }

        let mut index = [(); 2].map(|()| Op::ALL.iter().map(|_| Vec::new()).collect::<Vec<_>>());
        for (id, rule) in rules.entries().filter(|(_, rule)| rule.unmet.is_none()) {
            for (number, form) in (0..).zip(&rule.forms) {
                let candidates = orientations(form).map(|swaps| Candidate::new(id, rule, number, swaps));
                index[usize::from(rule.phases == Phases::SELECTION)][form.root() as usize].extend(candidates);
            }
        }
        for patterns in &mut index[1] {
            patterns.sort_by_cached_key(|it: &Candidate| Reverse(size(&rules[it.rule].forms[usize::from(it.form)])));
        }
        let new_roots = [Phases::INITIAL, Phases::TYPED, Phases::LEGAL].map(|phase| {
            let before = Phases::from_bits_truncate(phase.bits() >> 1);
            let is_new = |rule: &&Rule| rule.unmet.is_none() && rule.phases & (phase | before) == phase;
            rules.iter().filter(is_new).flat_map(|rule| &rule.forms).map(Form::root).fold(OpSet::EMPTY, OpSet::with)
        });
        Ok(Self { rules, features: dialect.features, index, new_roots })
    }

    /// The roots of the combines that run in `phase` but did not in the one before.
    pub(crate) fn roots_new_in(&self, phase: Phases) -> OpSet {
        self.new_roots[phase.bits().ilog2() as usize]
    }

    #[inline(always)]
    pub(super) fn candidates(&self, dag: &Dag, root: NodeId, phases: Phases) -> impl Iterator<Item = &Candidate> {
        let all = &self.index[usize::from(phases == Phases::SELECTION)][dag[root].op as usize];
        let sketch = if all.is_empty() { Sketch::default() } else { dag.sketch(root) };
        all.iter().filter(move |it| it.stencil.admits(sketch) && it.phases.intersects(phases))
    }
}

impl Candidate {
    fn new(id: RuleId, rule: &Rule, number: u16, swaps: u32) -> Self {
        let (form, mut stencil) = (&rule.forms[usize::from(number)], Stencil::default());
        let is_swapped = |slot: Slot| swaps >> slot & 1 != 0;
        let operand = |parent: Slot, position: u8| form.operand(parent, position ^ u8::from(is_swapped(parent)));
        for (place, path) in Sketch::PATHS.into_iter().enumerate() {
            let Some(slot) = path.iter().try_fold(0, |parent, &position| operand(parent, position)) else { continue };
            let step = &form.steps[usize::from(slot)];
            let cond = step.attribute.and_then(Cond::from_code);
            match step.test {
                Test::Op(op) => {
                    stencil.want_op(place, op, if is_swapped(slot) { cond.map(Cond::swapped) } else { cond })
                }
                Test::Constant => stencil.want_op(place, Op::Constant, None),
                Test::Literal(value) => stencil.want_constant(place, value),
                Test::Same(1) if path.len() == 1 => stencil.want_twins(),
                Test::Same(_) | Test::Any => {}
            }
        }
        if let Some(TypeRef::Fixed(ty)) = form.steps[0].required {
            stencil.want_type(ty);
        }
        Self { stencil, phases: rule.phases, rule: id, form: number, swaps }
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
            Self::Any => 0,
        }
    }
}

impl Form {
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
