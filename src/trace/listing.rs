//! The finished code of a function: the comments of `-annotate`, and the lines and blocks of the page.

use std::collections::BTreeSet;

use super::event::{Code, Event, PassNote, Record};
use super::history::Step;
use crate::hooks::Emitted;
use crate::ir::{self, Body, Intrinsic};
use crate::mir::{BlockId, Function};
use crate::support::source::Source;

/// For each instruction of `body`: its line, and what to say if it turns out to have no step.
pub(super) fn excuses(body: &Body, source: &Source) -> Vec<(usize, &'static str)> {
    let excuse = |block, inst: &ir::Inst| match inst {
        _ if !body.graph().is_reachable(block) => "no path leads to its block",
        ir::Inst::Phi(_) => "it needs no code: its inputs are computed into its register, or nothing uses it",
        ir::Inst::Intrinsic {
            intrinsic: Intrinsic::Nothing | Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd,
            ..
        } => "it is only a hint",
        inst if inst.is_terminator() => "a tail call before it leaves the function",
        _ => "it needs no code: nothing uses it, or its result is at hand already",
    };
    let values = body.blocks.entries().flat_map(|(id, block)| block.values().map(move |value| (id, &body[value])));
    values.map(|(block, value)| (source.line_of(value.offset), excuse(block, &value.inst))).collect()
}

impl Record {
    /// What is to be said of a line of assembly, if it is an instruction.
    pub(super) fn comment(&self, emitted: Emitted, text: &str) -> Option<String> {
        let is_instruction =
            text.strip_prefix('\t').is_some_and(|it| it.starts_with(char::is_alphabetic) || it.starts_with(".inst"));
        is_instruction.then(|| match emitted {
            Emitted::Code(insts) => self.history.comment(insts),
            Emitted::Labels | Emitted::Pool => OVER_POOL.into(),
        })
    }

    pub(super) fn list(&mut self, block: BlockId, emitted: Emitted, text: &str) {
        let what = self.comment(emitted, text);
        let (line, steps) = match emitted {
            _ if what.is_none() => (0, BTreeSet::new()),
            Emitted::Code(insts) => (self.history.maker(&insts[0]).line, self.history.steps_of(insts)),
            Emitted::Labels | Emitted::Pool => {
                let id = self.history.add(Step::default());
                let (after, reason) = (vec![text.trim().replace('\t', " ")], Some(OVER_POOL.into()));
                let note = PassNote { id, pass: "emit", name: "skip_pool", after, reason, ..PassNote::default() };
                self.events.push(Event::Note(Box::new(note)));
                (0, BTreeSet::from([id]))
            }
        };
        let lines: BTreeSet<_> = steps.iter().flat_map(|&step| &self.history.steps[step].lines).copied().collect();
        let (steps, lines) = (steps.into_iter().collect(), lines.into_iter().collect());
        self.events.push(Event::Code(Box::new(Code { text: text.into(), block, what, line, lines, steps })));
    }

    /// Adds the final blocks, and the lines of IR that no step is about.
    pub(super) fn sum_up(&mut self, function: &Function) {
        for &id in &function.layout {
            let block = &function.blocks[id];
            let sources: BTreeSet<_> = block.insts.iter().filter_map(|inst| self.history.maker(inst).block).collect();
            let frequency = block.flow.frequency;
            self.events.push(Event::Layout { id, frequency, sources: sources.into_iter().collect() });
        }
        let mut told: BTreeSet<_> = self.history.steps.iter().flat_map(|step| &step.lines).copied().collect();
        let untold = std::mem::take(&mut self.excuses).into_iter().filter(|&(line, _)| told.insert(line));
        self.events.extend(untold.map(|(line, reason)| Event::Unused { line, reason }));
    }
}

const OVER_POOL: &str = "a jump around constants, or around the exits of an `asm goto`, which have to be near";
