//! What the stages report to. Each entry point tests one flag, and keeps the rest of its work out of line.

use super::annotate::{self, Makers};
use super::changes::Shadow;
use super::event::{Citation, Event, Finding, Kind, Node, Record, Rewrite, Selection, Stage, Summary};
use super::options::Topic;
use super::plan::{Interest, Plan};
use super::terms;
use super::why_not::Watcher;
use crate::dag::{Dag, NodeId, Op, Order, Printer};
use crate::hooks::{Context, Emitter};
use crate::mc::SymbolId;
use crate::mir::{self, BlockId, Function, Inst};
use crate::rules::{Form, Match, Miss, Phases, Rule};
use crate::support::diagnostic::Problem;
use crate::support::index::Idx;

/// How a node has been selected.
#[derive(Clone, Copy)]
pub(crate) enum Choice<'a> {
    Pattern(&'a Rule, &'a Form, &'a Match),
    /// By Rust code of this name.
    Native(&'a str),
}

/// The trace of one function.
pub(crate) struct Trace<'a> {
    plan: &'a Plan<'a>,
    context: Context<'a>,
    interest: Interest,
    disabled: Vec<&'a str>,
    /// How many rewrites the function may make.
    budget: u64,
    holds_back: bool,
    record: Record,
    /// The nodes numbered from here on have not been reported.
    first_new: usize,
    shadow: Shadow,
    watcher: Option<Box<Watcher<'a>>>,
}

impl<'a> Trace<'a> {
    /// `record` is what an earlier trace of the function left, if there was one.
    pub(crate) fn new(plan: &'a Plan<'a>, context: Context<'a>, function: SymbolId, mut record: Record) -> Self {
        let name = &*context.symbols.name(function);
        let applies = |(rule, only): (&'a str, Option<&str>)| only.is_none_or(|only| only == name).then_some(rule);
        let disabled: Vec<_> = plan.options.disabled().filter_map(applies).collect();
        let (interest, budget) = (plan.interest_in(name), plan.budget());
        if !interest.is_empty() {
            record.function = name.into();
        }
        let holds_back = !disabled.is_empty() || budget < u64::MAX;
        let subject = plan.options.why_not.as_ref().filter(|_| !interest.is_empty());
        let watcher = subject.map(|name| Box::new(Watcher::new(name, context, plan.source, &disabled)));
        Self {
            plan,
            context,
            interest,
            disabled,
            budget,
            holds_back,
            record,
            first_new: 0,
            shadow: Shadow::default(),
            watcher,
        }
    }

    pub(crate) fn finish(self) -> Record {
        self.record
    }

    /// Notes the size of the finished frame.
    pub(crate) fn frame(&mut self, frame: &mir::Frame) {
        self.record.frame = self.interest.contains(Interest::COUNTS).then(|| (frame.deepest(), frame.is_dynamic));
    }

    /// Adds the trace so far to the error that has ended it.
    pub(crate) fn abandon(self, problem: Problem) -> Problem {
        match self.plan.events(&[self.record]).trim_end() {
            "" => problem,
            report => problem.note(format!("the trace of this function is\n{report}")),
        }
    }

    /// Whether the combine called `name` may be made now.
    #[inline]
    pub(crate) fn allows(&self, name: &str) -> bool {
        !self.holds_back || self.record.rewrites < self.budget && self.allows_pattern(name)
    }

    #[inline]
    pub(crate) fn allows_pattern(&self, name: &str) -> bool {
        !self.holds_back || !self.disabled.contains(&name)
    }

    /// The names of the rules that are turned off in this function.
    pub(crate) fn disabled(&self) -> &[&'a str] {
        &self.disabled
    }

    /// A case of a rule has matched, and is about to be applied.
    #[inline]
    pub(crate) fn fired(&mut self, rule: &Rule, form: &Form) {
        if self.interest.contains(Interest::COUNTS) {
            self.record.cases.insert((rule.name.clone(), form.place.start));
        }
    }

    #[inline]
    pub(crate) fn begin_block<'n>(&mut self, id: BlockId, name: impl FnOnce() -> &'n str) {
        if !self.interest.is_empty() {
            let name = Some(name()).filter(|name| !name.is_empty()).map_or(id.to_string(), String::from);
            self.record.events.push(Event::Block { id, name });
        }
    }

    #[inline]
    pub(crate) fn end_block(&mut self) {
        if !self.interest.is_empty() {
            self.record_end();
        }
    }

    /// The last block has been selected.
    pub(crate) fn end_blocks(&mut self, function: &mut Function) {
        self.plan.spend(self.record.rewrites);
        function.notes.are_kept = self.interest.intersects(Interest::NOTES | Interest::COUNTS | Interest::FINDINGS);
    }

    #[inline]
    pub(crate) fn stage(&mut self, stage: Stage, dag: &Dag) {
        if !self.interest.is_empty() {
            self.record_stage(stage, dag);
        }
    }

    /// The combiner is about to try its rules on `node`.
    #[inline]
    pub(crate) fn visit(&mut self, dag: &Dag, node: NodeId) {
        if self.interest.contains(Interest::VISITS) {
            self.record_visit(dag, node);
        }
    }

    /// No combine of `phase` fits `node`.
    #[inline]
    pub(crate) fn left_alone(&mut self, dag: &Dag, node: NodeId, phase: Phases) {
        if self.interest.intersects(Interest::VISITS | Interest::PAGE) {
            self.record_refusals(dag, node, phase);
        }
    }

    /// The combine in Rust called `name` has nearly applied to a node.
    #[inline]
    pub(crate) fn refused(&mut self, name: &str, origin: u32, reason: &str) {
        if let Some(watcher) = &mut self.watcher {
            watcher.refused(name, origin, reason);
        }
    }

    /// `before` has just been replaced by `after`.
    #[inline]
    pub(crate) fn rewrote(&mut self, dag: &Dag, kind: Kind, name: &str, [before, after]: [NodeId; 2]) {
        self.record.rewrites += u64::from(kind != Kind::Legalization);
        if !self.interest.is_empty() {
            self.record_rewrite(dag, kind, name, [before, after]);
        }
    }

    /// The emitter's node has become its instructions from `start` on.
    #[inline]
    pub(crate) fn selected(&mut self, choice: Choice, emitter: &Emitter, start: usize) {
        if !self.interest.is_empty() {
            self.record_selection(choice, emitter, start);
        }
    }

    /// A pass over machine code has run.
    #[inline]
    pub(crate) fn passed(&mut self, pass: &'static str, function: &mut Function) {
        if !self.interest.is_empty() {
            self.record_pass(pass, function);
        }
    }

    /// What is to be shown each line of the function's assembly, if anything is. It gives the line's comment.
    pub(crate) fn annotator(&mut self) -> Option<impl FnMut(&Inst, &str) -> Option<String>> {
        let is_for_page = self.interest.contains(Interest::PAGE);
        let is_wanted = is_for_page || self.plan.options.annotate && !self.interest.is_empty();
        let makers = is_wanted.then(|| Makers::new(&self.record.events))?;
        Some(move |inst: &Inst, text: &str| {
            let is_instruction = text.strip_prefix('\t').is_some_and(|it| it.starts_with(char::is_alphabetic));
            let (line, makers) = if is_instruction { (self.line(inst.origin), makers.of(inst)) } else { (0, &[][..]) };
            if is_for_page {
                self.record.events.push(Event::Code { text: text.into(), line, makers: makers.into() });
            }
            (is_instruction && !is_for_page).then(|| annotate::comment(inst, &self.record.events, makers, line))
        })
    }

    #[cold]
    fn record_end(&mut self) {
        // Nodes are selected last to first.
        let events = &mut self.record.events;
        let others = events.iter().rposition(|event| !matches!(event, Event::Selection(_)));
        events[others.map_or(0, |last| last + 1)..].reverse();
        let is_limited = self.record.rewrites == self.budget || self.context.goal == mir::Goal::CompileTime;
        let findings = self.watcher.as_mut().map(|watcher| watcher.end_block(is_limited));
        findings.into_iter().flatten().for_each(|finding| self.record_finding(finding));
    }

    fn record_finding(&mut self, finding: Finding) {
        self.record.events.push(Event::Finding { line: self.line(finding.origin), finding });
    }

    #[cold]
    fn record_stage(&mut self, stage: Stage, dag: &Dag) {
        self.first_new = dag.len();
        self.watcher.iter_mut().for_each(|watcher| watcher.stage(stage, dag));
        let options = self.plan.options;
        if options.debugs(Topic::Isel) || options.print_dag.contains(&stage) {
            let is_source = |&id: &NodeId| matches!(dag[id].op, Op::EntryToken | Op::CopyFromReg) && !dag.is_unused(id);
            let sources = dag.live_nodes().filter(is_source);
            let mut order = Order::default();
            let nodes: Vec<_> =
                sources.chain(order.as_in_source(dag).iter().copied()).map(|id| self.node(dag, id)).collect();
            self.shadow.reset(dag, nodes.iter().map(|node| node.id));
            self.record.events.push(Event::Dag { stage, size: dag.live_nodes().count(), slots: dag.len(), nodes });
        }
    }

    #[cold]
    fn record_visit(&mut self, dag: &Dag, node: NodeId) {
        self.record.events.push(Event::Visit(self.node(dag, node)));
    }

    #[cold]
    fn record_refusals(&mut self, dag: &Dag, node: NodeId, phase: Phases) {
        let (context, mut last) = (self.context, None);
        for (rule, form, miss) in context.matcher().misses(dag, node, phase) {
            let Miss::Guard(guard) = miss else { continue };
            let guard = &form.guards[guard];
            if guard.test.asks_target() && last.replace(&rule.name) != Some(&rule.name) {
                let (node, guard) = (self.node(dag, node), form.excerpt(rule, guard.span).into());
                self.record.events.push(Event::Declined { rule: Citation::of(rule), node, guard });
            }
        }
    }

    #[cold]
    fn record_rewrite(&mut self, dag: &Dag, kind: Kind, name: &str, [before, after]: [NodeId; 2]) {
        let first_new = std::mem::replace(&mut self.first_new, dag.len());
        let is_combine = kind != Kind::Legalization;
        self.count(name);
        let is_kept = self.interest.contains(if is_combine { Interest::COMBINES } else { Interest::LEGALIZATION });
        if !is_kept && self.watcher.is_none() {
            return;
        }
        let changes = self.interest.contains(Interest::PAGE).then(|| {
            let (changed, removed) = self.shadow.catch_up(dag);
            (changed.into_iter().map(|id| self.node(dag, id)).collect(), removed)
        });
        let is_listed = |&id: &NodeId| id != after && dag.is_live(id) && !dag[id].op.is_leaf();
        let printer = self.printer(dag);
        let was = terms::term(printer, before, &|id| !dag.is_live(id));
        let is = terms::term(printer, after, &|id| id.index() >= first_new);
        let is = if after.index() < first_new && after != before { terms::name(printer, after) } else { is };
        let rewrite = Rewrite {
            kind,
            number: is_combine.then_some(self.record.rewrites),
            rule: self.cite(name),
            before: self.node(dag, before),
            after: self.node(dag, after),
            made: (first_new..dag.len()).map(NodeId::new).filter(is_listed).map(|id| self.node(dag, id)).collect(),
            summary: Summary([was, is]),
            changes,
        };
        self.watcher.iter_mut().for_each(|watcher| watcher.rewrote(dag, &rewrite));
        if is_kept {
            self.record.events.push(Event::Rewrite(Box::new(rewrite)));
        }
    }

    #[cold]
    fn record_selection(&mut self, choice: Choice, emitter: &Emitter, start: usize) {
        let context = self.context;
        let (name, parts) = match choice {
            Choice::Native(name) => (name, Vec::new()),
            Choice::Pattern(rule, form, found) => {
                self.fired(rule, form);
                (
                    &*rule.name,
                    context
                        .matcher()
                        .parts(form, found)
                        .into_iter()
                        .map(|(rule, form, node)| {
                            self.fired(rule, form);
                            (Citation::of(rule), node)
                        })
                        .collect(),
                )
            }
        };
        self.count(name);
        parts.iter().for_each(|(part, _): &(Citation, _)| self.count(&part.name));
        if !self.interest.intersects(Interest::SELECTION | Interest::FINDINGS) {
            return;
        }
        let rule = self.cite(name);
        self.watcher.iter_mut().for_each(|watcher| watcher.selected(&rule, &parts, emitter, start));
        if !self.interest.contains(Interest::SELECTION) {
            return;
        }
        let dag = emitter.dag;
        let is_folded = |id| !emitter.is_needed(id) && !dag[id].op.is_chained();
        let printer = self.context.code_printer(emitter.function);
        let selection = Selection {
            rule,
            fragments: parts.into_iter().map(|(part, _)| part).collect(),
            node: self.node(dag, emitter.node),
            folded: terms::opened(dag, emitter.node, &is_folded),
            term: terms::term(self.printer(dag), emitter.node, &is_folded),
            instructions: emitter.insts[start..].iter().map(|inst| printer.inst(inst)).collect(),
            made: emitter.insts[start..].iter().map(annotate::mark).collect(),
        };
        self.record.events.push(Event::Selection(Box::new(selection)));
    }

    #[cold]
    fn record_pass(&mut self, pass: &'static str, function: &mut Function) {
        for note @ mir::Note { name, origin, refusal } in function.notes.take() {
            let finding = self.watcher.as_ref().and_then(|watcher| watcher.noted(pass, note));
            finding.into_iter().for_each(|finding| self.record_finding(finding));
            self.count(&refusal.map_or(name.into(), |reason| format!("{name} refused: {reason}")));
            if self.interest.contains(Interest::NOTES) {
                self.record.events.push(Event::Note { pass, name, line: self.line(origin), refusal });
            }
        }
        if self.plan.options.print_after.iter().any(|wanted| wanted == pass || wanted == "all") {
            self.record.events.push(Event::Pass { name: pass, text: self.context.code_printer(function).to_string() });
        }
    }

    fn count(&mut self, name: &str) {
        if self.interest.contains(Interest::COUNTS) {
            *self.record.counts.entry(name.into()).or_default() += 1;
        }
    }

    /// 0 for code that has no place in the IR.
    fn line(&self, origin: u32) -> usize {
        if origin == 0 { 0 } else { self.plan.source.line_of(origin) }
    }

    fn cite(&self, name: &str) -> Citation {
        let rule = self.context.rules.rules.iter().find(|rule| rule.name == name);
        rule.map_or_else(|| Citation::built_in(name), Citation::of)
    }

    fn printer<'d>(&self, dag: &'d Dag) -> Printer<'d>
    where
        'a: 'd,
    {
        Printer { dag, symbols: self.context.symbols }
    }

    fn node(&self, dag: &Dag, id: NodeId) -> Node {
        let printer = self.printer(dag);
        Node {
            id,
            text: printer.node(id).to_string(),
            operands: dag.operands(id).filter(|&operand| !printer.is_inline(operand)).collect(),
            chain: (dag[id].op.is_chained() && dag[id].op != Op::EntryToken).then(|| dag.previous_effect(id)),
            line: if dag[id].op == Op::EntryToken { 0 } else { self.line(dag[id].origin) },
        }
    }
}
