//! Finds the rules whose patterns and guards fit a node.

use super::rule::MOST_SLOTS;
use super::{Advisor, Form, Phases, Rule, RuleId, RuleSet, Slot, Step, Template, Test, Transfer, TypeRef};
use crate::dag::{Dag, Extension, NodeId, Op, Type};
use crate::mir::{Goal, VReg};
use crate::support::index::IndexVec;

/// How many fragments may stand one within another.
const DEEPEST: u8 = 8;

/// The rules, and everything that their guards can see besides the DAG.
#[derive(Clone, Copy)]
pub(crate) struct Matcher<'a> {
    pub(crate) rules: &'a RuleSet,
    pub(crate) advisor: &'a dyn Advisor,
    pub(crate) goal: Goal,
    pub(crate) progress: Option<&'a Progress<'a>>,
}

/// How far selection has come.
pub(crate) struct Progress<'a> {
    /// The register of each node that a later instruction needs.
    pub(crate) regs: &'a IndexVec<NodeId, Option<VReg>>,
    /// The names of the rules that are turned off.
    pub(crate) disabled: &'a [&'a str],
}

/// The nodes that a pattern has matched.
pub(crate) struct Match {
    nodes: [NodeId; MOST_SLOTS],
    /// One bit for each slot whose two operands were matched the other way round.
    swaps: u32,
    /// Where the outermost pattern starts.
    pub(super) root: NodeId,
    /// How many fragments it lies within.
    depth: u8,
    /// Whether it and all that it lies within are built in.
    is_built_in: bool,
    /// One for each fragment in the pattern.
    parts: Vec<Part>,
}

/// The case of a fragment that has matched.
struct Part {
    slot: Slot,
    rule: RuleId,
    form: u16,
    found: Match,
}

/// The first thing that kept a form from matching.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Miss {
    Step(Slot),
    Guard(usize),
}

/// How near a form comes to matching.
pub(crate) struct Approach {
    /// A slot that the comparison did not reach holds the root.
    pub(crate) found: Match,
    pub(crate) miss: Option<Miss>,
    /// Grows with each step that passes, also after a miss.
    pub(crate) likeness: usize,
}

impl Match {
    #[inline(always)]
    fn at(root: NodeId, swaps: u32, rule: &Rule) -> Self {
        Self { nodes: [root; MOST_SLOTS], swaps, root, depth: 0, is_built_in: rule.is_built_in, parts: Vec::new() }
    }

    pub(crate) fn node(&self, slot: Slot) -> NodeId {
        self.nodes[usize::from(slot) % MOST_SLOTS]
    }

    pub(crate) fn ty(&self, dag: &Dag, ty: TypeRef) -> Type {
        match ty {
            TypeRef::Of(slot) => dag[self.node(slot)].ty,
            TypeRef::Fixed(ty) => ty,
        }
    }

    /// A comparison's condition as the pattern sees it, which is swapped along with the operands.
    pub(super) fn attribute(&self, dag: &Dag, slot: Slot) -> i64 {
        let node = &dag[self.node(slot)];
        if self.swaps >> slot & 1 != 0 && node.op == Op::SetCc { node.cond().swapped() as i64 } else { node.int() }
    }

    /// Puts the operand that `step` is about in its slot.
    #[inline(always)]
    fn descend(&mut self, dag: &Dag, slot: Slot, step: &Step) {
        if slot > 0 {
            let position = u32::from(step.position) ^ (self.swaps >> step.parent & 1);
            self.nodes[usize::from(slot) % MOST_SLOTS] = dag.operand(self.node(step.parent), position as usize);
        }
    }

    #[inline(always)]
    fn passes(&self, dag: &Dag, slot: Slot, step: &Step) -> bool {
        let id = self.node(slot);
        let node = &dag[id];
        let is_wanted = match step.test {
            Test::Op(op) => {
                node.op == op
                    && step.attribute.is_none_or(|wanted| self.attribute(dag, slot) == wanted)
                    && step.access.is_none_or(|wanted| wanted.describes(dag, id))
            }
            Test::Fragment(_, op) => op.is_none_or(|op| node.op == op),
            Test::Any => true,
            Test::Same(earlier) => id == self.node(earlier),
            Test::Constant => node.op == Op::Constant,
            Test::Literal(value) => node.op == Op::Constant && (node.int() ^ value) as u64 & node.ty.mask() == 0,
        };
        is_wanted && !node.ty.is_wide() && step.required.is_none_or(|ty| self.ty(dag, ty) == node.ty)
    }
}

impl Transfer {
    fn describes(self, dag: &Dag, access: NodeId) -> bool {
        let memory = dag[access].memory();
        let ty = dag[if dag[access].op == Op::Store { dag.operand(access, 0) } else { access }].ty;
        match self {
            Self::Whole => memory.bits() == ty.bits(),
            Self::Extending(extension, bits) => {
                memory.bits() == u32::from(bits)
                    && memory.bits() < ty.bits()
                    && memory.sign_extends == (extension == Extension::Sign)
            }
            Self::Truncating(bits) => memory.bits() == u32::from(bits) && memory.bits() <= ty.bits() && !ty.is_float(),
        }
    }
}

impl<'a> Matcher<'a> {
    /// The first rule of `phases` that matches at `root` and that `accept` takes, and the number of its form.
    #[inline(always)]
    pub(crate) fn find(
        &self,
        dag: &Dag,
        root: NodeId,
        phases: Phases,
        mut accept: impl FnMut(RuleId, &Form, &Match) -> bool,
    ) -> Option<(RuleId, u16, Match)> {
        for candidate in self.rules.candidates(dag, root, phases) {
            let (rule, form) = self.rules.form(candidate.rule, candidate.form);
            let mut found = Match::at(root, candidate.swaps, rule);
            if self.attempt(dag, form, &mut found).is_ok() && accept(candidate.rule, form, &found) {
                return Some((candidate.rule, candidate.form, found));
            }
        }
        None
    }

    /// The forms of `phases` that [`Self::find`] tries at `root` in vain.
    pub(crate) fn misses(&self, dag: &Dag, root: NodeId, phases: Phases) -> Vec<(&'a Rule, &'a Form, Miss)> {
        let attempts = self.rules.candidates(dag, root, phases).filter_map(|candidate| {
            let (rule, form) = self.rules.form(candidate.rule, candidate.form);
            let mut found = Match::at(root, candidate.swaps, rule);
            Some((rule, form, self.attempt(dag, form, &mut found).err().filter(|_| form.can_apply())?))
        });
        attempts.collect()
    }

    /// Compares `form` with the nodes at `root`, with its operands whichever way round comes nearest.
    pub(crate) fn approach(&self, dag: &Dag, root: NodeId, rule: &Rule, form: &Form) -> Approach {
        let approaches = form.steps.orientations(|| !form.guards.is_empty()).map(|swaps| {
            let mut found = Match::at(root, swaps, rule);
            let miss = self.attempt(dag, form, &mut found).err();
            let (mut entered, mut likeness) = (0u32, 0);
            for (slot, step) in (0..).zip(&form.steps) {
                if slot == 0 || entered >> step.parent & 1 != 0 {
                    found.descend(dag, slot, step);
                    let has_op = step.test == Test::Op(dag[found.node(slot)].op);
                    entered |= u32::from(has_op) << slot;
                    likeness += if found.passes(dag, slot, step) { step.test.weight() } else { has_op.into() };
                }
            }
            Approach { found, miss, likeness }
        });
        let distance = |it: &Approach| (it.miss.is_some(), std::cmp::Reverse(it.likeness));
        approaches.min_by_key(distance).expect("a form has an orientation")
    }

    fn attempt(&self, dag: &Dag, form: &Form, found: &mut Match) -> Result<(), Miss> {
        for (slot, step) in (0..).zip(&form.steps) {
            found.descend(dag, slot, step);
            if !found.passes(dag, slot, step) {
                return Err(Miss::Step(slot));
            }
        }
        let fails = |guards: std::ops::Range<usize>, found: &Match| {
            guards.into_iter().find(|&guard| form.guards[guard].test.evaluate(self, dag, found) == 0).map(Miss::Guard)
        };
        fails(0..form.late_guards, found).map_or(Ok(()), Err)?;
        if form.fragments == 0 {
            return Ok(());
        }
        let mut fragments = form.fragments;
        while let Some(step) = form.steps.get(fragments.trailing_zeros() as usize) {
            let (Test::Fragment(fragment, _), slot) = (step.test, fragments.trailing_zeros() as Slot) else { break };
            let part = self.part(dag, fragment, slot, found).ok_or(Miss::Step(slot))?;
            found.parts.reserve_exact(fragments.count_ones() as usize);
            found.parts.push(part);
            fragments &= fragments - 1;
        }
        fails(form.late_guards..form.guards.len(), found).map_or(Ok(()), Err)
    }

    /// The first case of `fragment` that matches the node in `slot`.
    fn part(&self, dag: &Dag, fragment: RuleId, slot: Slot, outer: &Match) -> Option<Part> {
        let node = outer.node(slot);
        for candidate in self.rules.cases_at(dag, node, fragment) {
            let (rule, form) = self.rules.form(candidate.rule, candidate.form);
            let is_barred = form.uses_root && node == outer.root && self.progress.is_some()
                || !outer.is_built_in && (form.makes_slot || form.makes_symbol)
                || form.fragments != 0 && outer.depth == DEEPEST
                || self.progress.is_some_and(|it| !it.disabled.is_empty() && it.disabled.contains(&&*rule.name));
            if is_barred {
                continue;
            }
            let mut found = Match::at(node, candidate.swaps, rule);
            (found.root, found.depth, found.is_built_in) =
                (outer.root, outer.depth + 1, outer.is_built_in && rule.is_built_in);
            if self.attempt(dag, form, &mut found).is_ok() {
                return Some(Part { slot, rule: candidate.rule, form: candidate.form, found });
            }
        }
        None
    }

    /// What the fragment in `slot` gives at `position`, with the case and the match that it is written for.
    pub(crate) fn output<'m>(&self, found: &'m Match, slot: Slot, position: u8) -> (&'a Template, &'a Form, &'m Match) {
        let part = found.parts.iter().find(|part| part.slot == slot).expect("the fragment has matched");
        let (_, form) = self.rules.form(part.rule, part.form);
        match form.result.parts()[usize::from(position)] {
            Template::Output(slot, position) => self.output(&part.found, slot, position),
            ref template => (template, form, &part.found),
        }
    }

    /// The case of each fragment within a match, outermost first, and the node that it has matched.
    pub(crate) fn parts(&self, found: &Match) -> Vec<(&'a Rule, &'a Form, NodeId)> {
        let with_inner = |part: &Part| {
            let (rule, form) = self.rules.form(part.rule, part.form);
            [(rule, form, part.found.node(0))].into_iter().chain(self.parts(&part.found))
        };
        found.parts.iter().flat_map(with_inner).collect()
    }
}
