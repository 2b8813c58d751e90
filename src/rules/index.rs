//! Lists the forms that may match at each operation, in the order they are tried.
//!
//! A list is made when its operation first turns up, from the patterns alone. The rest of a built-in form is not read
//! until a node passes its stencil.

use std::cmp::Reverse;
use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::{Pattern, Phases, RuleId, RuleSet, Slot, Test, Transfer, TypeRef, check};
use crate::dag::{Cond, Dag, Extension, NodeId, Op, OpSet, Sketch, Stencil};

/// A pattern is listed once for each operation that a fragment in it can start with, if there are no more than these.
const MOST_STARTS: usize = 8;

/// The candidates at each operation.
pub(super) struct Index([OnceLock<Candidates>; Op::ALL.len()]);

/// Those at one operation, in a run for each class of sketch.
struct Candidates {
    all: Box<[Candidate]>,
    starts: [u32; Sketch::CLASSES + 1],
}

impl FromIterator<Candidate> for Candidates {
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> Self {
        let (listed, mut all, mut starts) = (Vec::from_iter(candidates), Vec::new(), [0; Sketch::CLASSES + 1]);
        for class in 0..Sketch::CLASSES {
            all.extend(listed.iter().filter(|candidate| candidate.stencil.admits_class(class)));
            starts[class + 1] = all.len() as u32;
        }
        Self { all: all.into(), starts }
    }
}

/// The index of a fragment's own forms, and of those that other rules add to it.
pub(super) struct Alternatives {
    members: Vec<RuleId>,
    /// The operations that they can start with.
    starts: OpSet,
    index: Index,
}

/// One form with its operands one way round, and enough of its pattern to turn most nodes away at a glance.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    stencil: Stencil,
    phases: Phases,
    pub(super) rule: RuleId,
    pub(super) form: u16,
    pub(super) swaps: u32,
}

impl Default for Index {
    fn default() -> Self {
        Self([const { OnceLock::new() }; Op::ALL.len()])
    }
}

impl RuleSet {
    #[inline(always)]
    pub(super) fn candidates(&self, dag: &Dag, root: NodeId, phases: Phases) -> impl Iterator<Item = &Candidate> {
        let op = dag[root].op;
        let (index, kind) = match phases {
            Phases::SELECTION => (&self.selection, Phases::SELECTION),
            _ => (&self.combines, Phases::COMBINER),
        };
        admitted(index.0[op as usize].get_or_init(|| self.rooted_at(op, kind)), dag, root)
            .filter(move |candidate| candidate.phases.intersects(phases))
    }

    #[inline(always)]
    pub(super) fn cases_at(&self, dag: &Dag, node: NodeId, fragment: RuleId) -> impl Iterator<Item = &Candidate> {
        let (Alternatives { members, index, .. }, op) = (self.alternatives(fragment), dag[node].op);
        let list = || self.list(members.iter().copied(), op).into_iter().map(|(_, candidate)| candidate).collect();
        admitted(index.0[op as usize].get_or_init(list), dag, node)
    }

    #[inline(always)]
    fn alternatives(&self, fragment: RuleId) -> &Alternatives {
        self[fragment].alternatives.get_or_init(|| {
            let members = Vec::from_iter(self.members(fragment).filter(|&id| self[id].unmet.is_none()));
            let starts = members.iter().fold(OpSet::EMPTY, |starts, &id| starts | self[id].heading.roots);
            Box::new(Alternatives { members, starts, index: Index::default() })
        })
    }

    #[cold]
    fn rooted_at(&self, op: Op, kind: Phases) -> Candidates {
        let rules = self.rules.entries().filter(|(_, rule)| rule.phases.intersects(kind) && rule.unmet.is_none());
        let mut all = self.list(rules.map(|(id, _)| id), op);
        if kind == Phases::SELECTION {
            all.sort_by_key(|&(size, _)| Reverse(size));
        }
        all.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The candidates that `rules` have at `op`, each with the size of its pattern.
    #[cold]
    fn list(&self, rules: impl Iterator<Item = RuleId>, op: Op) -> Vec<(usize, Candidate)> {
        let mut all = Vec::new();
        for id in rules.filter(|&id| self[id].heading.roots.contains(op)) {
            check::patterns_at(&self[id], self, op, |form, pattern| {
                for swaps in pattern.orientations(|| !self.form(id, form).1.guards.is_empty()) {
                    let candidate = |stencil| Candidate { stencil, phases: self[id].phases, rule: id, form, swaps };
                    all.extend(self.stencils(pattern, swaps).into_iter().map(|it| (pattern.size(), candidate(it))));
                }
            });
        }
        all
    }

    /// Any node that the pattern matches passes just one of these.
    fn stencils(&self, pattern: &Pattern, swaps: u32) -> SmallVec<[Stencil; MOST_STARTS]> {
        let (mut stencil, mut open_fragment) = (Stencil::default(), None);
        let is_swapped = |slot: Slot| swaps >> slot & 1 != 0;
        let operand = |parent: Slot, position: u8| pattern.operand(parent, position ^ u8::from(is_swapped(parent)));
        for (place, path) in Sketch::PATHS.into_iter().enumerate() {
            let Some(slot) = path.iter().try_fold(0, |parent, &position| operand(parent, position)) else { continue };
            let step = &pattern[usize::from(slot)];
            let cond = step.attribute.and_then(Cond::from_code);
            match step.test {
                Test::Op(op) | Test::Fragment(_, Some(op)) => {
                    stencil.want_op(place, op, if is_swapped(slot) { cond.map(Cond::swapped) } else { cond })
                }
                Test::Fragment(fragment, None) => open_fragment = open_fragment.or(Some((place, fragment))),
                Test::Constant => stencil.want_op(place, Op::Constant, None),
                Test::Literal(value) => stencil.want_constant(place, value),
                Test::Same(1) if path.len() == 1 => stencil.want_twins(),
                Test::Same(_) | Test::Any => {}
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
        if let Some(TypeRef::Fixed(ty)) = pattern[0].required {
            stencil.want_type(ty);
        }

        let starts = open_fragment.map(|(place, fragment)| (place, self.alternatives(fragment).starts));
        let Some((place, starts)) = starts.filter(|(_, starts)| starts.len() <= MOST_STARTS) else {
            return smallvec![stencil];
        };
        let starting_with = |op| {
            let mut stencil = stencil;
            stencil.want_op(place, op, None);
            stencil
        };
        starts.iter().map(starting_with).collect()
    }
}

#[inline(always)]
fn admitted<'a>(list: &'a Candidates, dag: &Dag, node: NodeId) -> impl Iterator<Item = &'a Candidate> + use<'a> {
    let sketch = if list.all.is_empty() { Sketch::default() } else { dag.sketch(node) };
    let class = sketch.class();
    let all = &list.all[list.starts[class] as usize..list.starts[class + 1] as usize];
    all.iter().filter(move |candidate| candidate.stencil.admits(sketch))
}
