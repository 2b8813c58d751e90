//! Finds the rules whose patterns and guards fit a node.

use super::rule::MOST_SLOTS;
use super::set::orientations;
use super::{Advisor, Form, Phases, Rule, RuleId, RuleSet, Slot, Step, Test, TypeRef};
use crate::dag::{Dag, NodeId, Op, Type};
use crate::mir::Goal;

/// The rules, and everything that their guards can see besides the DAG.
#[derive(Clone, Copy)]
pub(crate) struct Matcher<'a> {
    pub(crate) rules: &'a RuleSet,
    pub(crate) advisor: &'a dyn Advisor,
    pub(crate) goal: Goal,
}

/// The nodes that a pattern has matched.
pub(crate) struct Match {
    nodes: [NodeId; MOST_SLOTS],
    /// One bit for each slot whose two operands were matched the other way round.
    swaps: u32,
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
            Test::Op(op) => node.op == op && step.attribute.is_none_or(|wanted| self.attribute(dag, slot) == wanted),
            Test::Any => true,
            Test::Same(earlier) => id == self.node(earlier),
            Test::Constant => node.op == Op::Constant,
            Test::Literal(value) => node.op == Op::Constant && (node.int() ^ value) as u64 & node.ty.mask() == 0,
        };
        is_wanted && !node.ty.is_wide() && step.required.is_none_or(|ty| self.ty(dag, ty) == node.ty)
    }
}

impl<'a> Matcher<'a> {
    /// The first rule of `phases` that matches at `root` and that `accept` takes.
    #[inline(always)]
    pub(crate) fn find(
        &self,
        dag: &Dag,
        root: NodeId,
        phases: Phases,
        mut accept: impl FnMut(RuleId, &Form, &Match) -> bool,
    ) -> Option<(RuleId, &'a Form, Match)> {
        for candidate in self.rules.candidates(dag, root, phases) {
            let form = &self.rules[candidate.rule].forms[usize::from(candidate.form)];
            let mut found = Match { nodes: [root; MOST_SLOTS], swaps: candidate.swaps };
            if self.attempt(dag, form, &mut found).is_ok() && accept(candidate.rule, form, &found) {
                return Some((candidate.rule, form, found));
            }
        }
        None
    }

    /// The forms of `phases` that [`Self::find`] tries at `root` in vain.
    pub(crate) fn misses(&self, dag: &Dag, root: NodeId, phases: Phases) -> Vec<(&'a Rule, &'a Form, Miss)> {
        let attempts = self.rules.candidates(dag, root, phases).filter_map(|candidate| {
            let rule = &self.rules[candidate.rule];
            let form = &rule.forms[usize::from(candidate.form)];
            let mut found = Match { nodes: [root; MOST_SLOTS], swaps: candidate.swaps };
            Some((rule, form, self.attempt(dag, form, &mut found).err()?))
        });
        attempts.collect()
    }

    /// Compares `form` with the nodes at `root`, with its operands whichever way round comes nearest.
    pub(crate) fn approach(&self, dag: &Dag, root: NodeId, form: &Form) -> Approach {
        let approaches = orientations(form).map(|swaps| {
            let mut found = Match { nodes: [root; MOST_SLOTS], swaps };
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
        let failed = form.guards.iter().position(|guard| guard.test.evaluate(self, dag, found) == 0);
        failed.map_or(Ok(()), |guard| Err(Miss::Guard(guard)))
    }
}
