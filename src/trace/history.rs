//! The steps that have made each machine instruction what it is.
//!
//! Selection and the passes' notes give most of them. The rest are found by comparing the code before and after a pass,
//! so an instruction that comes, goes or changes its opcode is explained even if the pass says nothing.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::event::{PassNote, StepId};
use super::values::Values;
use crate::hooks::Context;
use crate::mir::{BlockId, Deed, Function, Inst, Log, Note, Printer, Rewrite, generic};
use crate::support::index::IndexVec;
use crate::support::source::Source;

/// The most further lines that a comment lists.
const MOST_LINES: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Step {
    /// What a comment calls it. Empty for mere bookkeeping.
    pub(super) title: String,
    /// The line that it is chiefly about, or 0, and then all that it does the work of.
    pub(super) line: usize,
    pub(super) lines: Vec<usize>,
    /// The steps whose instructions it has rewritten, the chief one first.
    pub(super) inputs: SmallVec<[StepId; 2]>,
    /// The steps that have called for its new instructions.
    pub(super) causes: SmallVec<[StepId; 2]>,
    /// For a selection, its block.
    pub(super) block: Option<BlockId>,
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub(super) steps: IndexVec<StepId, Step>,
    /// By origin: the latest step of each instruction, and the instruction as the last pass left it.
    pub(super) latest: FxHashMap<u32, StepId>,
    pub(super) code: IndexMap<u32, Inst, FxBuildHasher>,
    pub(super) values: Values,
}

impl History {
    /// A step that makes no instruction, or whose instructions are given to [`Self::adopt`].
    pub(super) fn add(&mut self, step: Step) -> StepId {
        self.steps.push(step)
    }

    /// Gives `inst` an origin of its own, with `step` as the latest of its history.
    pub(super) fn adopt(&mut self, inst: &mut Inst, step: StepId, log: &mut Log) {
        inst.origin = log.new_origin(inst.origin);
        self.latest.insert(inst.origin, step);
    }

    /// All that has led to some instructions, oldest first.
    pub(super) fn steps_of(&self, insts: &[Inst]) -> BTreeSet<StepId> {
        self.ancestors(insts, |step| step.inputs.iter().chain(&step.causes).copied().collect())
    }

    fn ancestors(&self, insts: &[Inst], parents: impl Fn(&Step) -> SmallVec<[StepId; 2]>) -> BTreeSet<StepId> {
        let mut pending: Vec<_> = insts.iter().filter_map(|inst| self.latest.get(&inst.origin).copied()).collect();
        let mut all = BTreeSet::new();
        while let Some(step) = pending.pop() {
            if all.insert(step) {
                pending.extend(parents(&self.steps[step]));
            }
        }
        all
    }

    /// The step that has first made the chief one of the instructions that `inst` comes from.
    pub(super) fn maker(&self, inst: &Inst) -> &Step {
        let latest = &self.steps[self.latest[&inst.origin]];
        let chiefs = std::iter::successors(Some(latest), |step| step.inputs.first().map(|&input| &self.steps[input]));
        chiefs.last().unwrap_or(latest)
    }

    /// `load_word, line 5; merge_into_ldm; with line 6`
    pub(super) fn comment(&self, insts: &[Inst]) -> String {
        let maker = self.maker(&insts[0]);
        let mut parts = vec![match (&*maker.title, maker.line) {
            ("", _) if insts[0].opcode == generic::COPY => "a copy".into(),
            ("", _) => "a jump that the order of the blocks needs".into(),
            (title, 0) => title.into(),
            (title, line) => format!("{title}, line {line}"),
        }];
        let mut lines = BTreeSet::new();
        for step in self.ancestors(insts, |step| step.inputs.clone()).into_iter().map(|step| &self.steps[step]) {
            lines.extend(Some(step.line).filter(|&line| line != maker.line && line != 0));
            if !step.inputs.is_empty() && !step.title.is_empty() && !parts.contains(&step.title) {
                parts.push(step.title.clone());
            }
        }
        let listed: Vec<_> = lines.iter().take(MOST_LINES).map(usize::to_string).collect();
        match lines.len() {
            0 => {}
            1 => parts.push(format!("with line {}", listed[0])),
            2..=MOST_LINES => parts.push(format!("with lines {}", listed.join(", "))),
            count => parts.push(format!("with lines {} and {} more", listed.join(", "), count - MOST_LINES)),
        }
        parts.join("; ")
    }
}

/// The comparison of a function with what it was before one pass.
pub(super) struct Sweep<'a> {
    pub(super) history: &'a mut History,
    pub(super) context: Context<'a>,
    pub(super) source: &'a Source,
    pub(super) pass: &'static str,
}

/// The instructions that have each origin now.
type Places<'f> = IndexMap<u32, SmallVec<[&'f Inst; 1]>, FxBuildHasher>;

fn is_bookkeeping(inst: &Inst) -> bool {
    matches!(inst.opcode, generic::COPY | generic::JUMP | generic::IMPLICIT_DEF | generic::ENTRY | generic::UNREACHABLE)
}

impl Sweep<'_> {
    /// Brings the history up to date, and returns what the pass has done.
    pub(super) fn run(mut self, function: &mut Function) -> Vec<PassNote> {
        let rewrites = || Rewrite::all(self.context.target.rewrites());
        let usual = rewrites().find(|rewrite| rewrite.pass == self.pass).map_or(self.pass, |rewrite| rewrite.name);
        let Some(log) = function.notes.log() else { return Vec::new() };
        self.history.values.name_registers(log.registers.drain(..));
        let mut notes = std::mem::take(&mut log.notes);
        let noted = notes.len();
        for &id in &function.layout {
            let insts = &mut function.blocks[id].insts;
            for run in
                insts.chunk_by_mut(|one, next| one.origin == next.origin && is_bookkeeping(one) == is_bookkeeping(next))
            {
                if log.offset(run[0].origin).is_none() {
                    log.made(if run[0].opcode == generic::JUMP { "connect_blocks" } else { usual }, run, &[], None);
                }
            }
        }
        notes.append(&mut log.notes);

        let mut places = Places::default();
        for inst in function.layout.iter().flat_map(|&id| &function.blocks[id].insts) {
            places.entry(inst.origin).or_default().push(inst);
        }
        let mentioned: FxHashSet<u32> = notes.iter().flat_map(|note| note.origins.iter().copied()).collect();
        for (&origin, old) in self.history.code.iter().filter(|(origin, _)| !mentioned.contains(origin)) {
            if !matches!(places.get(&origin).map(|now| &now[..]), Some([new]) if new.opcode == old.opcode) {
                notes.push(Note { name: usual, origins: [origin][..].into(), deed: Deed::Rewrote });
            }
        }
        let printer = self.context.code_printer(function);
        let record = |(index, note)| self.record(note, index >= noted, &places, printer);
        let done = notes.into_iter().enumerate().map(record).collect();
        drop(places);
        self.remember(function);
        done
    }

    /// Keeps a copy of the code, in which no two instructions have one origin.
    fn remember(&mut self, function: &mut Function) {
        let log = function.notes.log().expect("notes are kept");
        self.history.code.clear();
        for &id in &function.layout {
            for inst in &mut function.blocks[id].insts {
                if self.history.code.contains_key(&inst.origin) {
                    self.history.adopt(inst, self.history.latest[&inst.origin], log);
                }
                self.history.code.insert(inst.origin, inst.clone());
            }
        }
    }

    /// `is_inferred` tells that the pass has not said this itself.
    fn record(
        &mut self,
        Note { name, origins, deed }: Note,
        is_inferred: bool,
        places: &Places,
        printer: Printer,
    ) -> PassNote {
        let (history, notes) = (&mut *self.history, &printer.function.notes);
        let line_of = |offset| if offset == 0 { 0 } else { self.source.line_of(offset) };
        let mut earlier: SmallVec<_> =
            origins.iter().filter_map(|origin| history.latest.get(origin).copied()).collect();
        let (old, new) = match &deed {
            Deed::Rewrote => (&origins[..], &origins[..]),
            Deed::Copied(origin) => (&origins[..], std::slice::from_ref(origin)),
            Deed::Refused(_) => (&[][..], &[][..]),
            Deed::Made(origin, _) | Deed::Displaced(origin, _) => (&[][..], std::slice::from_ref(origin)),
        };
        let before: Vec<_> = old.iter().filter_map(|origin| history.code.get(origin)).collect();
        let after: Vec<&Inst> = new.iter().filter_map(|origin| places.get(origin)).flatten().copied().collect();
        let rewrite = Rewrite::all(self.context.target.rewrites()).find(|it| it.name == name);
        let is_optional = rewrite.is_some_and(|rewrite| rewrite.is_optional);
        let is_respelling = !is_optional && before.len() == 1 && after.len() == 1;
        let is_routine = is_inferred && (is_respelling || before.iter().chain(&after).all(|inst| is_bookkeeping(inst)));

        let offset = origins.first().or(new.first()).map_or(0, |&origin| notes.offset(origin));
        let mut lines: Vec<_> = earlier.iter().map(|&step| history.steps[step].line).chain([line_of(offset)]).collect();
        let (mut title, mut reason) = (if is_routine { String::new() } else { name.into() }, None);
        let names = history.values.names(self.source, self.context.target.instructions());
        match &deed {
            Deed::Made(_, value) => {
                // A copy that selection has asked for says itself which value it is of.
                let copies = origins.iter().filter_map(|origin| history.code.get(origin));
                let copied = copies.filter(|inst| inst.opcode == generic::COPY).flat_map(Inst::regs);
                let value = copied.filter_map(|(reg, _)| reg.as_virtual()).last().or(*value);
                title = if name == "copy" { "a copy".into() } else { title };
                if let Some((value, line)) = value.and_then(|value| names.of(value)) {
                    title = format!("{title} of {value}");
                    lines.insert(0, line);
                }
            }
            Deed::Displaced(_, why) => {
                lines.insert(0, names.of(why.value).map_or(0, |(_, line)| line));
                reason = Some(names.explain(why, why.call.map(|call| line_of(notes.offset(call)))));
            }
            Deed::Rewrote | Deed::Copied(_) | Deed::Refused(_) => {}
        }
        lines.retain(|&line| line != 0);
        let line = lines.first().copied().unwrap_or(0);
        lines.sort_unstable();
        lines.dedup();

        let [before, after] = [before, after].map(|insts| insts.into_iter().map(|inst| printer.inst(inst)).collect());
        // The chief input is one that is still there.
        let survivor = origins.iter().position(|origin| places.contains_key(origin)).filter(|&at| at < earlier.len());
        earlier[..survivor.map_or(0, |at| at + 1)].reverse();
        let (inputs, causes) = if matches!(deed, Deed::Rewrote | Deed::Copied(_)) {
            (earlier, SmallVec::new())
        } else {
            (SmallVec::new(), earlier)
        };
        let id = history.add(Step { title: title.clone(), line, lines: lines.clone(), inputs, causes, block: None });
        history.latest.extend(new.iter().map(|&origin| (origin, id)));
        // The loops were rewritten before there was any code to sweep.
        let earlier_pass = Rewrite::all(&[]).find(|it| it.pass == "loops" && it.name == name).map(|it| it.pass);
        PassNote {
            id,
            pass: earlier_pass.unwrap_or(self.pass),
            name,
            title,
            offset,
            line,
            lines,
            refusal: if let Deed::Refused(reason) = deed { Some(reason) } else { None },
            before,
            after,
            is_explained: reason.is_some(),
            reason: reason.or_else(|| rewrite.map(|rewrite| rewrite.purpose.into())),
            is_optional,
            is_routine,
        }
    }
}
