//! What the stages report to. Each entry point tests one flag, and keeps the rest of its work out of line.

use std::collections::BTreeSet;

use super::Refusal;
use super::changes::Shadow;
use super::event::{Citation, Event, Finding, Kind, Node, Record, Rewrite, Selection, Stage, Summary};
use super::history::{Step, Sweep};
use super::lines::Lines;
use super::listing;
use super::options::Topic;
use super::plan::{Interest, Plan};
use super::terms;
use super::why_not::Watcher;
use crate::dag::{Dag, NodeId, Op, Order, Printer};
use crate::hooks::{Context, Emitted, Emitter};
use crate::ir::Body;
use crate::mc::SymbolId;
use crate::mir::{self, BlockId, Function, Notes};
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
    /// Of the current block.
    block: BlockId,
    lines: Lines,
    /// The case that has fired last.
    case: Option<Citation>,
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
        let watcher = subject.map(|name| Box::new(Watcher::new(name, context, plan, &disabled)));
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
            block: BlockId(0),
            lines: Lines::default(),
            case: None,
            watcher,
        }
    }

    pub(crate) fn finish(self) -> Record {
        self.record
    }

    /// Where the passes over a function's machine code are to report.
    pub(crate) fn notes(&self) -> Notes {
        let is_disabled = |name| self.disabled.contains(&name);
        let rewrites =
            mir::Rewrite::all(self.context.target.rewrites()).take(if self.holds_back { usize::MAX } else { 0 });
        let disabled = rewrites.filter(|rewrite| is_disabled(rewrite.name) || is_disabled(rewrite.pass));
        let length = (!self.interest.is_empty()).then_some(self.plan.source.text.len() as u32);
        Notes::new(disabled.map(|rewrite| rewrite.name).collect(), length)
    }

    /// The function is one of the compiler's own routines.
    pub(crate) fn begin_routine(&mut self) {
        self.record.history.values.are_nameless = true;
    }

    /// Takes a function up again after the outliner, which may have made it.
    pub(crate) fn resume(&mut self, function: &mut Function) {
        if !function.notes.are_kept() {
            function.notes = self.notes();
        }
        self.passed("outline", function);
    }

    /// The function lacks only its encoding.
    pub(crate) fn sum_up(&mut self, function: &Function) {
        self.watcher.iter_mut().for_each(|watcher| watcher.sum_up(function));
        if self.interest.contains(Interest::COUNTS) {
            let code = (0..function.layout.len()).flat_map(|position| function.code(position));
            let count = |kind| {
                code.clone()
                    .filter(|inst| self.record.history.maker(inst).title.split(' ').next() == Some(kind))
                    .count()
            };
            (self.record.spills, self.record.reloads) = (count("spill"), count("reload"));
            self.record.size.0 = code.map(|inst| u64::from(self.context.target.cost(inst).bytes)).sum();
        }
        if self.interest.contains(Interest::COUNTS) || self.plan.options.keeps_frames {
            self.record.function = self.context.symbols.name(function.symbol).into();
            self.record.frame = Some((function.frame.deepest(), function.frame.is_dynamic));
        }
        if self.interest.contains(Interest::PAGE) {
            self.record.sum_up(function);
        }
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
        if !self.interest.is_empty() {
            self.record_case(rule, form);
        }
    }

    #[cold]
    fn record_case(&mut self, rule: &Rule, form: &Form) {
        self.case = Some(Citation::of_case(rule, form));
        if self.interest.contains(Interest::COUNTS) {
            self.record.cases.insert((rule.name.clone(), form.place.start));
        }
    }

    #[inline]
    pub(crate) fn begin_block<'n>(&mut self, id: BlockId, function: &mut Function, name: impl FnOnce() -> &'n str) {
        if let Some(log) = function.notes.log() {
            (self.block, self.lines) = (id, Lines::new(log.nodes.drain(..)));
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

    pub(crate) fn begin_body(&mut self, body: &Body) {
        if self.interest.contains(Interest::PAGE) {
            self.record.excuses = listing::excuses(body, self.plan.source);
        }
    }

    /// The last block has been selected.
    pub(crate) fn end_blocks(&mut self) {
        self.plan.spend(self.record.rewrites);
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

    /// The combine in Rust called `name` has left a node alone.
    #[inline]
    pub(crate) fn refused(&mut self, name: &str, dag: &Dag, node: NodeId, Refusal(refusal): Refusal) {
        if let Some((refusal, watcher)) = refusal.zip(self.watcher.as_mut()) {
            watcher.refused(name, dag, node, refusal);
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

    /// `node` has turned out to be the same as the older `twin`, which has replaced it.
    #[inline]
    pub(crate) fn merged(&mut self, dag: &Dag, node: NodeId, twin: NodeId) {
        if !self.interest.is_empty() {
            self.lines.replaced(dag, node, twin);
        }
    }

    /// The emitter's node has become its instructions from `start` on.
    #[inline]
    pub(crate) fn selected(&mut self, choice: Choice, emitter: &mut Emitter, start: usize) {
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
    pub(crate) fn annotator(&mut self) -> Option<impl FnMut(BlockId, Emitted, &str) -> Option<String>> {
        let (interest, record, watcher) = (self.interest, &mut self.record, self.watcher.as_deref());
        interest.intersects(Interest::PAGE | Interest::COMMENTS | Interest::FINDINGS).then_some(
            move |block, emitted: Emitted, text: &str| {
                record.events.extend(watcher.and_then(|watcher| watcher.printed(emitted, text)));
                if !interest.contains(Interest::PAGE) {
                    return interest.contains(Interest::COMMENTS).then(|| record.comment(emitted, text))?;
                }
                record.list(block, emitted, text);
                None
            },
        )
    }

    #[cold]
    fn record_end(&mut self) {
        // Nodes are selected last to first.
        let events = &mut self.record.events;
        let others = events.iter().rposition(|event| !matches!(event, Event::Selection(_)));
        events[others.map_or(0, |last| last + 1)..].reverse();
        let is_limited = self.record.rewrites == self.budget;
        let findings = self.watcher.as_mut().map(|watcher| watcher.end_block(is_limited));
        findings.into_iter().flatten().for_each(|finding| self.record_finding(finding));
    }

    fn record_finding(&mut self, finding: Finding) {
        self.record.events.push(Event::Finding { line: self.line(finding.origin), finding });
    }

    #[cold]
    fn record_stage(&mut self, stage: Stage, dag: &Dag) {
        self.first_new = dag.len();
        if matches!(stage, Stage::Typed | Stage::Final) {
            self.lines.catch_up(dag);
        }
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
        let replaced = self.lines.replaced(dag, before, after);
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
        let namer = self.namer();
        let was = terms::term_with(namer, printer, before, &|id| !dag.is_live(id));
        let is = terms::term_with(namer, printer, after, &|id| id.index() >= first_new);
        let is = if after.index() < first_new && after != before { namer(printer, after) } else { is };
        let lines = self.lines_at(replaced.into_iter().chain([dag[before].origin]));
        let rewrite = Rewrite {
            id: self.record.history.add(Step { lines: lines.clone(), ..Step::default() }),
            lines,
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
    fn record_selection(&mut self, choice: Choice, emitter: &mut Emitter, start: usize) {
        let (rule, parts, folded_load) = match choice {
            Choice::Native(name) => (self.cite(name), Vec::new(), None),
            Choice::Pattern(rule, form, found) => {
                let (context, mut parts) = (self.context, Vec::new());
                for (rule, form, node) in context.matcher().parts(form, found) {
                    self.fired(rule, form);
                    parts.push((Citation::of_case(rule, form), node));
                }
                self.fired(rule, form);
                (Citation::of_case(rule, form), parts, form.folded_load.map(|slot| found.node(slot)))
            }
        };
        self.count(&rule.name);
        parts.iter().for_each(|(part, _)| self.count(&part.name));
        self.watcher.iter_mut().for_each(|watcher| watcher.selected(&rule, &parts, emitter, start));
        let fragments: Vec<_> = parts.into_iter().map(|(part, _)| part).collect();

        let (dag, node) = (emitter.dag, emitter.node);
        let names: Vec<_> = fragments.iter().map(|fragment| &*fragment.name).collect();
        let title =
            if names.is_empty() { rule.name.clone() } else { format!("{} with {}", rule.name, names.join(", ")) };
        let offsets = self.lines.selected(emitter, folded_load);
        let (line, lines) = (self.line(dag[node].origin), self.lines_at(offsets));
        let history = &mut self.record.history;
        let id = history.add(Step { title, line, lines: lines.clone(), block: Some(self.block), ..Step::default() });
        history.values.name_registers(emitter.regs[node].zip(self.lines.value(node)));
        for inst in &mut emitter.insts[start..] {
            history.values.place_results(inst, dag[node].origin);
            history.adopt(inst, id, emitter.function.notes.log().expect("notes are kept"));
        }
        if !self.interest.contains(Interest::SELECTION) {
            return;
        }
        let is_folded = |id| !emitter.is_needed(id) && !dag[id].op.is_chained();
        let printer = self.context.code_printer(emitter.function);
        let selection = Selection {
            id,
            lines,
            rule,
            fragments,
            node: self.node(dag, node),
            folded: terms::opened(dag, node, &is_folded),
            term: terms::term_with(self.namer(), self.printer(dag), node, &is_folded),
            instructions: emitter.insts[start..].iter().map(|inst| printer.inst(inst)).collect(),
        };
        self.record.events.push(Event::Selection(Box::new(selection)));
    }

    #[cold]
    fn record_pass(&mut self, pass: &'static str, function: &mut Function) {
        let sweep = Sweep { history: &mut self.record.history, context: self.context, source: self.plan.source, pass };
        for note in sweep.run(function) {
            if !note.is_routine {
                let finding = self.watcher.as_ref().and_then(|watcher| watcher.noted(&note));
                finding.into_iter().for_each(|finding| self.record_finding(finding));
                self.count(&note.refusal.map_or(note.name.into(), |reason| format!("{} refused: {reason}", note.name)));
            }
            let topics = match pass {
                "regalloc" if note.is_explained || note.is_optional => Interest::ALLOCATION | Interest::NOTES,
                "regalloc" => Interest::ALLOCATION,
                _ => Interest::NOTES,
            };
            if self.interest.intersects(topics | Interest::PAGE) {
                self.record.events.push(Event::Note(Box::new(note)));
            }
        }
        if self.plan.options.print_after.iter().any(|wanted| wanted == pass || wanted == "all") {
            self.record.events.push(Event::Pass { name: pass, text: self.context.code_printer(function).to_string() });
        }
    }

    /// In order, each once.
    fn lines_at(&self, offsets: impl IntoIterator<Item = u32>) -> Vec<usize> {
        let lines: BTreeSet<_> =
            offsets.into_iter().map(|offset| self.line(offset)).filter(|&line| line != 0).collect();
        lines.into_iter().collect()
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
        if let Some(case) = self.case.as_ref().filter(|case| case.name == name) {
            return case.clone();
        }
        let rule = self.context.rules.rules.iter().find(|rule| rule.name == name);
        rule.map_or_else(|| Citation::built_in(name), Citation::of)
    }

    fn namer(&self) -> terms::Namer {
        if self.interest.contains(Interest::PAGE) { terms::name_as_in_node } else { terms::name }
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
