//! Follows the subject of `-why-not` through the stages of each block.
//!
//! After each stage every node is compared with the subject's patterns. A full match is then watched, so that the
//! rewrite that breaks it can be named. Each IR instruction keeps only its nearest finding.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Product;
use super::Subject;
use super::reasons::{Comparison, Exports};
use crate::dag::{Dag, Detail, NodeId, Op, Printer};
use crate::hooks::{Context, Emitted, Emitter};
use crate::mc::Machine;
use crate::mir::{Function, Goal};
use crate::rules::{Form, Phases, Rule, Template};
use crate::support::source::Source;
use crate::trace::event::PassNote;
use crate::trace::event::{Citation, Event, Finding, Kind, Nearness, Rewrite, Stage};
use crate::trace::{Plan, terms};

/// How many of a new node's users are searched for a new match. The next stage finds the rest.
const MOST_USERS: usize = 8;

pub(in crate::trace) struct Watcher<'a> {
    subject: Subject<'a>,
    context: Context<'a>,
    source: &'a Source,
    disabled: Vec<&'a str>,
    /// The nodes where a pattern matches now, with their origins.
    matches: BTreeMap<NodeId, (&'a Rule, u32)>,
    /// For each node, the roots of the matches that it has been part of.
    parts: FxHashMap<NodeId, Vec<NodeId>>,
    exports: Exports,
    findings: BTreeMap<u32, Finding>,
    /// By the origins of their nodes. Each has those of the loads that may yet become the instruction without its help.
    refusals: BTreeMap<u32, (Finding, Vec<u32>)>,
    /// Where in the source each instruction of the finished function comes from, by its `origin`.
    offsets: FxHashMap<u32, u32>,
}

impl<'a> Watcher<'a> {
    pub(in crate::trace) fn new(name: &'a str, context: Context<'a>, plan: &Plan<'a>, disabled: &[&'a str]) -> Self {
        let subject = Subject::new(name, context, plan.machine.map(Machine::forms));
        let (matches, parts, exports, findings, refusals, offsets) = Default::default();
        let (source, disabled) = (plan.source, disabled.into());
        Self { subject, context, source, disabled, matches, parts, exports, findings, refusals, offsets }
    }

    pub(in crate::trace) fn stage(&mut self, stage: Stage, dag: &Dag) {
        let earlier = std::mem::take(&mut self.matches);
        self.parts.clear();
        dag.live_nodes().filter(|&node| !dag.is_unused(node)).for_each(|node| self.examine(dag, node));
        if stage == Stage::Typed {
            for (_, (rule, origin)) in earlier.into_iter().filter(|&(root, _)| !dag.is_live(root)) {
                let message = format!("{} matched until its type was legalized", Citation::of(rule));
                self.find(Finding::new(origin, Nearness::Obstructed, message));
            }
        }
        if stage == Stage::Initial {
            for effect in dag.effects() {
                if let (Op::CopyToReg, Detail::Reg(reg)) = (dag[effect].op, dag[effect].detail) {
                    let value = &dag[dag.operand(effect, 0)];
                    self.exports.insert(reg, (value.op, self.source.line_of(value.origin)));
                }
            }
        }
    }

    pub(in crate::trace) fn rewrote(&mut self, dag: &Dag, rewrite: &Rewrite) {
        let (before, after, culprit) = (rewrite.before.id, rewrite.after.id, &rewrite.rule);
        let is_subject = culprit.name == self.subject.name;
        // A combine may succeed where it has refused before.
        if self.refusals.get(&dag[before].origin).is_some_and(|(it, _)| it.message.starts_with(&culprit.to_string())) {
            self.refusals.remove(&dag[before].origin);
        }
        if is_subject {
            self.matches.remove(&before);
            self.find(Finding::used(dag[before].origin));
        }
        let gone = terms::opened(dag, before, &|node| !dag.is_live(node));
        let roots: Vec<_> = gone.iter().chain([&before]).filter_map(|node| self.parts.remove(node)).flatten().collect();
        for root in roots {
            let Some((rule, origin)) = self.matches.remove(&root) else { continue };
            let root = if root == before { after } else { root };
            self.examine(dag, root);
            if !self.matches.contains_key(&root) {
                let message = format!("{} matched until a rewrite changed its input", Citation::of(rule));
                let mut finding = Finding::new(origin, Nearness::Destroyed, message);
                finding.notes.push(format!("note: {culprit} rewrote {}", rewrite.summary));
                if rewrite.kind != Kind::Legalization && !is_subject {
                    finding.notes.push(format!("help: -disable-rule={} restores the match", culprit.name));
                }
                self.find(finding);
            }
        }
        let near = rewrite.made.iter().map(|node| node.id).chain([after]).chain(dag.users(after).take(MOST_USERS));
        near.for_each(|node| self.examine(dag, node));
    }

    pub(in crate::trace) fn refused(
        &mut self,
        name: &str,
        dag: &Dag,
        node: NodeId,
        (product, reason): (Product, &str),
    ) {
        let is_subject = name == self.subject.name;
        if !is_subject && !self.subject.takes(product) {
            return;
        }
        let message = format!("{} has the right shape, but {reason}", Citation::built_in(name));
        let mut finding = Finding::new(dag[node].origin, Nearness::Obstructed, message);
        if !is_subject {
            let made = match product {
                Product::Access(op, memory) => format!("{} of {} bits", op.name(), memory.bits()),
                Product::Operation(_) => "operation".into(),
            };
            self.subject.note_supplier(&mut finding, &made);
        }
        let loads = terms::opened(dag, node, &|_| true).into_iter().filter(|&it| dag[it].op == Op::Load);
        let loads = loads.filter(|_| matches!(product, Product::Access(Op::Load, _))).map(|load| dag[load].origin);
        self.refusals.insert(finding.origin, (finding, loads.filter(|_| !is_subject).collect()));
    }

    pub(in crate::trace) fn selected(
        &mut self,
        chosen: &Citation,
        parts: &[(Citation, NodeId)],
        emitter: &Emitter,
        start: usize,
    ) {
        let is_made = emitter.insts[start..].iter().any(|inst| self.subject.opcodes.contains(&inst.opcode));
        let is_pattern = |node| self.matches.get(node).is_some_and(|(rule, _)| rule.phases == Phases::SELECTION);
        let matched = if is_pattern(&emitter.node) { self.matches.remove(&emitter.node) } else { None };
        for (part, node) in parts {
            let is_it = self
                .matches
                .get(node)
                .is_some_and(|(rule, _)| rule.phases == Phases::FRAGMENT && (is_made || rule.name == part.name));
            if is_it {
                self.matches.remove(node);
            }
        }
        let is_named = |rule: &Citation| rule.name == self.subject.name && self.subject.opcodes.is_empty();
        if is_made || is_named(chosen) || parts.iter().any(|(part, _)| is_named(part)) {
            self.find(Finding::used(emitter.dag[emitter.node].origin));
        } else if let Some((rule, origin)) = matched.filter(|(rule, _)| rule.name == chosen.name) {
            let message = format!("{} matches, but another of its cases suits better", Citation::of(rule));
            self.find(Finding::new(origin, Nearness::Faint(usize::MAX - 1), message));
        } else if let Some((rule, origin)) = matched {
            let message = format!("{} matches, but {chosen} comes first", Citation::of(rule));
            let mut finding = Finding::new(origin, Nearness::Destroyed, message);
            if chosen.place().is_some() {
                finding.notes.push(format!("help: -disable-rule={} makes way for it", chosen.name));
            }
            self.find(finding);
        }
    }

    /// What the block has shown, in the order of the source.
    pub(in crate::trace) fn end_block(&mut self, is_limited: bool) -> Vec<Finding> {
        for (rule, origin) in std::mem::take(&mut self.matches).into_values() {
            let reason = match rule.phases {
                Phases::SELECTION => "the instructions that use the node do its work themselves",
                Phases::FRAGMENT => "no instruction that uses the node takes it that way",
                _ if self.context.goal == Goal::CompileTime => "no combines are made at -O0 or under `optnone`",
                _ if is_limited => "no more combines are allowed",
                _ => "not in one of its phases, or its result is not legal by then",
            };
            let message = format!("{} matches, but {reason}", Citation::of(rule));
            // Nothing says that the operands would have suited an alias, or that a user could take a fragment.
            let is_faint = self.subject.is_alias || rule.phases == Phases::FRAGMENT && !self.subject.opcodes.is_empty();
            let nearness = if is_faint { Nearness::Faint(usize::MAX - 1) } else { Nearness::Obstructed };
            self.find(Finding::new(origin, nearness, message));
        }
        for (refusal, loads) in std::mem::take(&mut self.refusals).into_values() {
            if !loads.iter().any(|load| self.findings.get(load).is_some_and(|it| it.nearness == Nearness::Used)) {
                self.find(refusal);
            }
        }
        let findings = std::mem::take(&mut self.findings).into_values();
        findings.map(|finding| self.subject.qualify(finding)).collect()
    }

    /// The function lacks only its encoding.
    pub(in crate::trace) fn sum_up(&mut self, function: &Function) {
        let code = (0..function.layout.len()).flat_map(|position| function.code(position));
        self.offsets = code.map(|inst| (inst.origin, function.notes.offset(inst.origin))).collect();
    }

    /// The use that a line of assembly is, if it is one. Only this tells for sure, since passes add and merge
    /// instructions, and an alias depends on the operands.
    pub(in crate::trace) fn printed(&self, emitted: Emitted, text: &str) -> Option<Event> {
        let Emitted::Code(insts) = emitted else { return None };
        let mnemonic = text.strip_prefix('\t')?.split_whitespace().next().filter(|word| !word.starts_with('.'))?;
        let is_row = !self.subject.is_alias && matches!(insts, [only] if self.subject.is_encoded_as(only.opcode));
        (is_row || mnemonic.eq_ignore_ascii_case(self.subject.name)).then(|| {
            let origin = insts.first().and_then(|inst| self.offsets.get(&inst.origin)).copied().unwrap_or(0);
            let line = if origin == 0 { 0 } else { self.source.line_of(origin) };
            Event::Finding { line, finding: Finding::used(origin) }
        })
    }

    pub(in crate::trace) fn noted(
        &self,
        &PassNote { pass, name, offset: origin, refusal, .. }: &PassNote,
    ) -> Option<Finding> {
        let wanted = self.subject.name;
        // The uses of an instruction are counted when it is printed.
        let is_about_it = name == wanted || name.split('_').any(|word| word == wanted);
        (is_about_it && (refusal.is_some() || self.subject.opcodes.is_empty())).then(|| match refusal {
            Some(reason) => Finding::new(origin, Nearness::Obstructed, format!("no {name} (pass {pass}): {reason}")),
            None => Finding::used(origin),
        })
    }

    fn examine(&mut self, dag: &Dag, root: NodeId) {
        let Self { context, ref subject, ref exports, ref disabled, .. } = *self;
        let printer = Printer { dag, symbols: context.symbols };
        let compare = |&(rule, form): &(&'a Rule, &'a Form)| {
            (dag.is_live(root) && form.root() == Some(dag[root].op)).then(|| {
                let approach = context.matcher().approach(dag, root, rule, form);
                Comparison {
                    context,
                    printer,
                    exports,
                    subject,
                    rule,
                    form,
                    approach,
                    is_disabled: disabled.contains(&&*rule.name),
                }
            })
        };
        let is_off =
            |it: &Comparison| it.approach.miss.is_none() && (it.is_disabled || context.goal == Goal::CompileTime);
        let declined = self.subject.suppliers.iter().filter_map(compare).filter(|it| it.is_declined() || is_off(it));
        let comparisons = self.subject.forms.iter().filter_map(compare).chain(declined);
        let Some(best) = comparisons.rev().max_by_key(Comparison::nearness) else { return };
        if let Some(mut finding) = best.finding() {
            if let Template::Node { op, .. } = best.form.result
                && best.rule.name != subject.name
            {
                subject.note_supplier(&mut finding, &format!("`{}`", op.name()));
            }
            return self.find(finding);
        }
        for node in best.nodes() {
            self.parts.entry(node).or_default().push(root);
        }
        self.matches.insert(root, (best.rule, dag[root].origin));
    }

    fn find(&mut self, finding: Finding) {
        if self.findings.get(&finding.origin).is_none_or(|earlier| earlier.nearness <= finding.nearness) {
            self.findings.insert(finding.origin, finding);
        }
    }
}
