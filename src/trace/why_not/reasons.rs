//! Says in words why one form of a rule does not apply at one node.

use rustc_hash::FxHashMap;

use super::{Subject, switch};
use crate::dag::{Cond, Detail, Extension, NodeId, Op, Printer};
use crate::hooks::Context;
use crate::mc::{Feature, Features};
use crate::mir::VReg;
use crate::rules::{Approach, Expr, Form, Guard, Miss, Property, Rule, Slot, Step, Template, Test, Transfer};
use crate::trace::event::{Citation, Finding, Nearness};
use crate::trace::terms;

/// The operation and the line of each value that an earlier block has left in a register.
pub(super) type Exports = FxHashMap<VReg, (Op, usize)>;

pub(super) struct Comparison<'a, 'r> {
    pub(super) context: Context<'a>,
    pub(super) printer: Printer<'a>,
    pub(super) exports: &'a Exports,
    pub(super) subject: &'a Subject<'r>,
    pub(super) rule: &'r Rule,
    pub(super) form: &'a Form,
    pub(super) approach: Approach,
    pub(super) is_disabled: bool,
}

impl Comparison<'_, '_> {
    pub(super) fn nearness(&self) -> Nearness {
        let Approach { miss, likeness, inner_operations, differences, .. } = self.approach;
        match miss {
            None if self.rule.unmet.is_none() && !self.is_disabled => Nearness::Used,
            None => Nearness::Obstructed,
            Some(Miss::Guard(guard)) => {
                let guard = &self.form.guards[guard];
                // A lone operation and a test of its constant, say, resemble half of any function.
                let is_telling = inner_operations > 0
                    || matches!(guard.test, Expr::Int(0) | Expr::Fits(..) | Expr::Takes(..) | Expr::Goal(_))
                    || matches!(guard.test, Expr::Of(Property::OneUse | Property::IsPlain, _));
                match (is_telling, guard.is_circumstantial()) {
                    (true, true) => Nearness::Obstructed,
                    (true, false) => Nearness::Alike(likeness),
                    (false, _) => Nearness::Faint(likeness),
                }
            }
            Some(Miss::Step(slot)) if self.line_in_other_block(slot).is_some() => Nearness::Obstructed,
            Some(Miss::Step(slot)) => {
                let is_near = differences <= 1
                    && self.other_condition(slot).is_none()
                    && (inner_operations > 0 || self.other_form(slot).is_some() || self.nearest_case(slot).is_some());
                if is_near { Nearness::Alike(likeness) } else { Nearness::Faint(likeness) }
            }
        }
    }

    /// One for each step of the pattern.
    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.form.steps.len() as Slot).map(|slot| self.approach.found.node(slot))
    }

    /// `None` if nothing stands in the way.
    pub(super) fn finding(&self) -> Option<Finding> {
        let (rule, root) = (self.rule, self.approach.found.node(0));
        let mut help = None;
        let reason = match (self.approach.miss, rule.unmet) {
            (Some(Miss::Step(slot)), _) => self.wrong_operand(slot),
            (Some(Miss::Guard(guard)), _) if let Some(missing) = self.missing_feature(guard) => {
                help = Some(format!("help: try -mattr=+{}", switch(missing)));
                format!("has the right shape, but needs the feature `{missing}`")
            }
            (Some(Miss::Guard(guard)), _) => self.failed_guard(&self.form.guards[guard]),
            (None, Some(unmet)) => {
                let (name, known) = (rule.excerpt(unmet), self.context.target.instructions().features);
                let name = if Features::named(name, known).is_some() { name.into() } else { name.replace('_', "-") };
                let is_on = Features::named(&name, known).is_some_and(|it| self.context.target.features().contains(it));
                help = Some(format!("help: try -mattr={}{}", if is_on { '-' } else { '+' }, switch(&name)));
                format!(
                    "has the right shape, but {} the feature `{name}`",
                    if is_on { "is ruled out by" } else { "needs" }
                )
            }
            (None, None) if self.is_disabled => "matches, but is turned off by -disable-rule".into(),
            (None, None) => return None,
        };
        let message = format!("{} {reason}", Citation::of(rule));
        let mut finding = Finding::new(self.printer.dag[root].origin, self.nearness(), message);
        let is_operation = |(it, step): (NodeId, &Step), node| it == node && matches!(step.test, Test::Op(_));
        let blamed = if let Some(Miss::Step(slot)) = self.approach.miss { self.candidates(slot) } else { Vec::new() };
        let is_compared =
            |node| blamed.contains(&node) || self.nodes().zip(&self.form.steps).any(|pair| is_operation(pair, node));
        finding.notes.push(format!("note: the pattern is {}", self.form.excerpt(rule, self.form.steps[0].span)));
        finding.notes.push(format!("note: the DAG has    {}", terms::term(self.printer, root, &is_compared)));
        if let Some(Miss::Step(slot)) = self.approach.miss
            && let Some((node, combine)) = self.other_form(slot)
        {
            let (combine, op) = (Citation::of(combine), self.printer.dag[node].op.name());
            help = Some(format!(
                "help: {combine} turns the one shape into the other, so the pattern may need a case for the `{op}`"
            ));
        }
        finding.notes.extend(help);
        Some(finding)
    }

    /// Whether the rule would be right here, and is only held to be not worthwhile.
    pub(super) fn is_declined(&self) -> bool {
        matches!(self.approach.miss, Some(Miss::Guard(guard)) if !self.form.guards[guard].is_premise)
    }

    /// The nodes that could stand in `slot`, those that are computed here first. There are two if their operation
    /// commutes and takes anything as its other operand.
    fn candidates(&self, slot: Slot) -> Vec<NodeId> {
        let (dag, found, step) = (self.printer.dag, &self.approach.found, &self.form.steps[usize::from(slot)]);
        let is_free = |other: Slot| other == slot || self.form.steps[usize::from(other)].test == Test::Any;
        let parent = found.node(step.parent);
        let wants_operation = slot > 0 && matches!(step.test, Test::Op(_) | Test::Fragment(_, Some(_)));
        if !(wants_operation && dag[parent].op.commutes() && self.form.operands(step.parent).all(is_free)) {
            return vec![found.node(slot)];
        }
        let mut nodes: Vec<_> = dag.operands(parent).collect();
        nodes.dedup();
        nodes.sort_by_key(|&node| dag[node].op.is_leaf());
        nodes
    }

    /// A node for `slot` that looks like what some combine makes of the wanted shape, and that combine.
    fn other_form(&self, slot: Slot) -> Option<(NodeId, &Rule)> {
        let combine = |node| Some((node, self.subject.combine_between(self.form, slot, self.printer.dag, node)?));
        self.candidates(slot).into_iter().filter(|_| slot > 0).find_map(combine)
    }

    /// Where an earlier block computes the operation that `slot` lacks.
    fn line_in_other_block(&self, slot: Slot) -> Option<usize> {
        let (dag, found, step) = (self.printer.dag, &self.approach.found, &self.form.steps[usize::from(slot)]);
        let parent = found.node(step.parent);
        let mut places = dag.operands(parent).filter(|&node| node == found.node(slot) || dag[parent].op.commutes());
        places.find_map(|node| {
            let Detail::Reg(reg) = dag[node].detail else { return None };
            self.exports.get(&reg).filter(|(op, _)| slot > 0 && step.test == Test::Op(*op)).map(|&(_, line)| line)
        })
    }

    fn wrong_operand(&self, slot: Slot) -> String {
        let (dag, found, step) = (self.printer.dag, &self.approach.found, &self.form.steps[usize::from(slot)]);
        let (node, wanted) = (found.node(slot), self.form.excerpt(self.rule, step.span));
        let (ty, name) = (dag[node].ty, terms::name(self.printer, node));
        let has = terms::term(self.printer, node, &|_| false);
        match (step.test, step.required.map(|ty| found.ty(dag, ty))) {
            _ if let Some(line) = self.line_in_other_block(slot) => {
                format!("needs `{wanted}` in the same block, but that operand is computed in another, on line {line}")
            }
            _ if let Some((other, _)) = self.other_form(slot) => {
                format!("needs `{wanted}`, but finds {}", terms::term(self.printer, other, &|_| false))
            }
            _ if let Some(nearest) = self.nearest_case(slot) => {
                format!("needs `{wanted}`, and for {has} {nearest}")
            }
            (Test::Op(op) | Test::Fragment(_, Some(op)), _)
                if let (&[first, second], true) = (&self.candidates(slot)[..], dag[node].op != op) =>
            {
                let [first, second] = [first, second].map(|node| terms::term(self.printer, node, &|_| false));
                format!("needs `{wanted}` as either operand, but finds {first} and {second}")
            }
            (Test::Op(_), _) if dag[node].op == Op::CopyFromReg => {
                format!("needs `{wanted}`, but {name} is an argument or comes from another block")
            }
            (Test::Op(op), _) if dag[node].op != op => format!("needs `{wanted}`, but finds {has}"),
            _ if let Some(cond) = self.other_condition(slot) => {
                format!("needs the condition `{}`, but finds {has}", cond.name())
            }
            _ if let Some(access) = step.access.and_then(|access| self.other_access(access, node)) => access,
            (_, Some(required)) if required != ty => format!("needs an {required} for `{wanted}`, but finds an {ty}"),
            _ if ty.is_wide() => format!("cannot match an {ty}"),
            (Test::Constant, _) => format!("needs a constant for `{wanted}`, but finds {has}"),
            (Test::Literal(value), _) if wanted.contains(|c: char| c.is_alphabetic()) && !wanted.starts_with("0x") => {
                format!("needs {value} for `{wanted}`, but finds {has}")
            }
            (Test::Same(other), _) => {
                format!(
                    "needs the same `{wanted}` twice, but finds {} and {name}",
                    terms::name(self.printer, found.node(other))
                )
            }
            _ => format!("needs `{wanted}`, but finds {has}"),
        }
    }

    /// The condition that `slot` wants, if it holds a comparison with another.
    fn other_condition(&self, slot: Slot) -> Option<Cond> {
        let (node, step) = (&self.printer.dag[self.approach.found.node(slot)], &self.form.steps[usize::from(slot)]);
        let wanted = Cond::ALL.into_iter().find(|&cond| step.attribute == Some(cond as i64))?;
        (step.test == Test::Op(Op::SetCc) && node.op == Op::SetCc && node.cond() != wanted).then_some(wanted)
    }

    /// How the load or store `node` differs from the `wanted` one.
    fn other_access(&self, wanted: Transfer, node: NodeId) -> Option<String> {
        let (op, memory) = (self.printer.dag[node].op.name(), self.printer.dag[node].memory());
        let (Transfer::Extending(_, bits) | Transfer::Truncating(bits)) = wanted else { return None };
        let fill = |is_signed| if is_signed { "its sign" } else { "zeros" };
        match wanted {
            _ if memory.bits() != u32::from(bits) => {
                Some(format!("needs a {op} of {bits} bits, but this one has {}", memory.bits()))
            }
            Transfer::Extending(extension, _) if (extension == Extension::Sign) != memory.sign_extends => {
                Some(format!(
                    "extends with {}, but this load with {}",
                    fill(!memory.sign_extends),
                    fill(memory.sign_extends)
                ))
            }
            _ => None,
        }
    }

    /// Why the case of the fragment in `slot` that has the shape of the node there does not apply.
    fn nearest_case(&self, slot: Slot) -> Option<String> {
        let (rules, dag, node) = (self.context.rules, self.printer.dag, self.approach.found.node(slot));
        let Test::Fragment(fragment, _) = self.form.steps[usize::from(slot)].test else { return None };
        let mut cases =
            rules.members(fragment).flat_map(|id| rules.forms(&rules[id]).map(move |form| (&rules[id], form)));
        cases.find_map(|(rule, form)| {
            let approach = self.context.matcher().approach(dag, node, rule, form);
            let Some(Miss::Guard(guard)) = approach.miss else { return None };
            let case = Comparison { rule, form, approach, ..*self };
            Some(format!("{} {}", Citation::of(rule), case.failed_guard(&form.guards[guard])))
        })
    }

    fn failed_guard(&self, guard: &Guard) -> String {
        let (dag, found, text) = (self.printer.dag, &self.approach.found, self.form.excerpt(self.rule, guard.span));
        let reason = match &guard.test {
            test if test.asks_target() => format!("the target declines `{text}`"),
            Expr::Of(Property::OneUse, slot) => {
                let node = found.node(*slot);
                let users: Vec<_> = dag.users(node).take(4).map(|user| dag[user].op.name()).collect();
                let (term, count) = (terms::term(self.printer, node, &|_| false), dag.use_count(node));
                let text = if text.starts_with("one_use") { text.into() } else { format!("one_use({text})") };
                format!("`{text}` is false: {term} has {count} uses ({})", users.join(", "))
            }
            Expr::Fits(field, value) => {
                let value = value.evaluate(&self.context.matcher(), dag, found);
                format!("`{text}` is {value}, which does not fit the operand `{}`", field.0.name)
            }
            &Expr::Takes(field, slot, position) => match self.context.matcher().output(found, slot, position) {
                (Template::Immediate(value), _, found) => {
                    let value = value.evaluate(&self.context.matcher(), dag, found);
                    format!("`{text}` is {value}, which does not fit the operand `{}`", field.0.name)
                }
                _ => format!("`{text}` is a symbol, which the operand `{}` does not take", field.0.name),
            },
            Expr::Of(Property::IsPlain, _) => format!("`{text}` is volatile or atomic"),
            _ => format!("`{text}` does not hold"),
        };
        format!("has the right shape, but {reason}")
    }

    /// An instruction that the target lacks leaves a guard that is never true.
    fn missing_feature(&self, guard: usize) -> Option<&'static str> {
        self.lacked_by(&self.form.result).filter(|_| matches!(self.form.guards[guard].test, Expr::Int(0)))
    }

    fn lacked_by(&self, template: &Template) -> Option<&'static str> {
        let Template::Instruction { opcode, operands, .. } = template else {
            return template.parts().iter().find_map(|part| self.lacked_by(part));
        };
        let (table, features) = (self.context.target.instructions(), self.context.target.features());
        let missing =
            |feature: &&Feature| table[*opcode].needs.contains(feature.bit) && !features.contains(feature.bit);
        let own = table.features.iter().find(missing).map(|feature| feature.name);
        own.or_else(|| operands.iter().find_map(|operand| self.lacked_by(operand)))
    }
}
