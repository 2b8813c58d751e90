//! Finds the rules whose patterns and guards fit a node.

use std::ops::Range;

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

/// The nodes that a pattern has matched. One is used again and again, since making it costs more than most matches do.
#[derive(Default)]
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
    /// One for each fragment in the pattern, and then any that an earlier match has left.
    parts: Vec<Part>,
}

/// The case of a fragment that has matched.
#[derive(Default)]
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
    /// How many operations below the root are as the pattern wants, and how many other steps fail.
    pub(crate) inner_operations: u32,
    pub(crate) differences: u32,
}

impl Match {
    #[inline(always)]
    fn restart(&mut self, root: NodeId, swaps: u32, rule: &Rule) {
        (self.nodes[0], self.swaps, self.root, self.depth, self.is_built_in) = (root, swaps, root, 0, rule.is_built_in);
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
    /// The first rule of `phases` that matches at `root` and that `accept` takes, and the number of its form. The
    /// nodes are left in `found`.
    #[inline(always)]
    pub(crate) fn find(
        &self,
        dag: &Dag,
        root: NodeId,
        phases: Phases,
        found: &mut Match,
        mut accept: impl FnMut(RuleId, &Form, &Match) -> bool,
    ) -> Option<(RuleId, u16)> {
        for candidate in self.rules.candidates(dag, root, phases) {
            let (rule, form) = self.rules.form(candidate.rule, candidate.form);
            found.restart(root, candidate.swaps, rule);
            if self.attempt(dag, form, found).is_ok() && accept(candidate.rule, form, found) {
                return Some((candidate.rule, candidate.form));
            }
        }
        None
    }

    /// The forms of `phases` that [`Self::find`] tries at `root` in vain.
    pub(crate) fn misses(&self, dag: &Dag, root: NodeId, phases: Phases) -> Vec<(&'a Rule, &'a Form, Miss)> {
        let mut found = Match::default();
        let attempts = self.rules.candidates(dag, root, phases).filter_map(|candidate| {
            let (rule, form) = self.rules.form(candidate.rule, candidate.form);
            found.restart(root, candidate.swaps, rule);
            Some((rule, form, self.attempt(dag, form, &mut found).err().filter(|_| form.can_apply())?))
        });
        attempts.collect()
    }

    /// Compares `form` with the nodes at `root`, with its operands whichever way round comes nearest.
    pub(crate) fn approach(&self, dag: &Dag, root: NodeId, rule: &Rule, form: &Form) -> Approach {
        let approaches = form.steps.orientations(|| !form.guards.is_empty()).map(|swaps| {
            let mut found = Match { nodes: [root; MOST_SLOTS], ..Match::default() };
            found.restart(root, swaps, rule);
            let miss = self.attempt(dag, form, &mut found).err();
            let miss = miss.map(|miss| self.gravest(dag, form, &mut found, miss));
            let (mut entered, mut likeness, mut differences) = (0u32, 0, 0);
            for (slot, step) in (0..).zip(&form.steps) {
                if slot == 0 || entered >> step.parent & 1 != 0 {
                    found.descend(dag, slot, step);
                    let has_op = step.test == Test::Op(dag[found.node(slot)].op);
                    entered |= u32::from(has_op) << slot;
                    let passes = found.passes(dag, slot, step);
                    likeness += if passes { step.test.weight() } else { has_op.into() };
                    differences += u32::from(!passes && !has_op);
                }
            }
            Approach { found, miss, likeness, inner_operations: (entered >> 1).count_ones(), differences }
        });
        let distance = |it: &Approach| (it.miss.is_some(), std::cmp::Reverse(it.likeness));
        approaches.min_by_key(distance).expect("a form has an orientation")
    }

    /// A feature or a `when` is to blame only where the rule would be right, so any later miss that it hides wins.
    fn gravest(&self, dag: &Dag, form: &Form, found: &mut Match, first: Miss) -> Miss {
        let is_grave = |miss: &Miss| !matches!(*miss, Miss::Guard(guard) if form.guards[guard].is_circumstantial());
        if is_grave(&first) || matches!(first, Miss::Guard(guard) if guard >= form.late_guards) {
            return first;
        }
        let premises = (0..form.late_guards).filter(|&guard| is_grave(&Miss::Guard(guard)));
        let failed = premises.map(|guard| self.check_guards(dag, form, guard..guard + 1, found)).find_map(Result::err);
        failed.or_else(|| self.match_fragments(dag, form, found).err().filter(is_grave)).unwrap_or(first)
    }

    fn attempt(&self, dag: &Dag, form: &Form, found: &mut Match) -> Result<(), Miss> {
        for (slot, step) in (0..).zip(&form.steps) {
            found.descend(dag, slot, step);
            if !found.passes(dag, slot, step) {
                return Err(Miss::Step(slot));
            }
        }
        self.check_guards(dag, form, 0..form.late_guards, found)?;
        if form.fragments != 0 {
            self.match_fragments(dag, form, found)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn check_guards(&self, dag: &Dag, form: &Form, range: Range<usize>, found: &Match) -> Result<(), Miss> {
        let failed = form.guards[range.clone()].iter().position(|guard| guard.test.evaluate(self, dag, found) == 0);
        failed.map_or(Ok(()), |position| Err(Miss::Guard(range.start + position)))
    }

    #[inline(never)]
    fn match_fragments(&self, dag: &Dag, form: &Form, found: &mut Match) -> Result<(), Miss> {
        let mut slots = form.fragments;
        for position in 0..slots.count_ones() as usize {
            let slot = slots.trailing_zeros() as Slot;
            let Test::Fragment(fragment, _) = form.steps[usize::from(slot)].test else {
                unreachable!("the slot holds a fragment")
            };
            self.match_part(dag, fragment, slot, found, position).ok_or(Miss::Step(slot))?;
            slots &= slots - 1;
        }
        self.check_guards(dag, form, form.late_guards..form.guards.len(), found)
    }

    /// Makes the first case of `fragment` that matches the node in `slot` the part of `outer` at `position`.
    #[inline(always)]
    fn match_part(&self, dag: &Dag, fragment: RuleId, slot: Slot, outer: &mut Match, position: usize) -> Option<()> {
        if outer.parts.len() == position {
            outer.parts.push(Part::default());
        }
        let node = outer.node(slot);
        let part = &mut outer.parts[position];
        for candidate in self.rules.cases_at(dag, node, fragment) {
            let (rule, form) = self.rules.form(candidate.rule, candidate.form);
            let is_barred = form.uses_root && node == outer.root && self.progress.is_some()
                || !outer.is_built_in && (form.makes_slot || form.makes_symbol)
                || form.fragments != 0 && outer.depth == DEEPEST
                || self.progress.is_some_and(|it| !it.disabled.is_empty() && it.disabled.contains(&&*rule.name));
            if is_barred {
                continue;
            }
            let found = &mut part.found;
            found.restart(node, candidate.swaps, rule);
            (found.root, found.depth, found.is_built_in) =
                (outer.root, outer.depth + 1, outer.is_built_in && rule.is_built_in);
            if self.attempt(dag, form, found).is_ok() {
                (part.slot, part.rule, part.form) = (slot, candidate.rule, candidate.form);
                return Some(());
            }
        }
        None
    }

    /// What the fragment in `slot` gives at `position`, with the case and the match that it is written for.
    #[inline]
    pub(crate) fn output<'m>(
        &self,
        mut found: &'m Match,
        mut slot: Slot,
        mut position: u8,
    ) -> (&'a Template, &'a Form, &'m Match) {
        loop {
            // The parts that an earlier match has left come after this one's own.
            let part = found.parts.iter().find(|part| part.slot == slot).expect("the fragment has matched");
            let (_, form) = self.rules.form(part.rule, part.form);
            found = &part.found;
            match form.result.parts()[usize::from(position)] {
                Template::Output(inner_slot, inner_position) => (slot, position) = (inner_slot, inner_position),
                ref template => return (template, form, found),
            }
        }
    }

    /// The case of each fragment within a match, outermost first, and the node that it has matched.
    pub(crate) fn parts(&self, form: &Form, found: &Match) -> Vec<(&'a Rule, &'a Form, NodeId)> {
        let with_inner = |part: &Part| {
            let (rule, form) = self.rules.form(part.rule, part.form);
            [(rule, form, part.found.node(0))].into_iter().chain(self.parts(form, &part.found))
        };
        found.parts[..form.fragments.count_ones() as usize].iter().flat_map(with_inner).collect()
    }
}
