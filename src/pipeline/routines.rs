//! Compiles the routines that lowering has asked for, as further items after the module's own functions.

use super::job::{Item, Job, each};
use super::subtargets::Subtarget;
use super::worker::Scratch;
use crate::dag::Dag;
use crate::ir::{self, Body, FunctionFlags, GlobalId, Module, Outline, Signing};
use crate::lower::{self, Lowered, Need};
use crate::support::diagnostic::{self, Problem, Span};
use crate::trace::Record;

/// The one function in a routine's module.
const ID: GlobalId = GlobalId(0);

/// The routines that the functions call, by name, each with the first place that needs it.
pub(super) fn take_needs(items: &mut [Item]) -> Vec<Need> {
    let mut needs: Vec<_> = items.iter_mut().flat_map(|item| item.needs.drain(..)).collect();
    needs.sort();
    needs.dedup_by(|next, first| next.0 == first.0);
    needs
}

/// Reads a routine as a module of its own. Its text is in no file, so traces and errors point to `origin` instead.
fn read<'s>(text: &'s str, data_layout: &'static str, origin: u32) -> diagnostic::Result<(Module<'s>, Body)> {
    let moved = |problem: Problem| problem.moved_to(Span::at(origin));
    let mut module = Outline::scan(text).and_then(|outline| outline.into_module(data_layout)).map_err(moved)?;
    let mut body = ir::parse_body(&module, ID).map_err(moved)?;
    module.globals[ID].span = Span::at(origin);
    body.values.iter_mut().for_each(|value| value.offset = origin);
    Ok((module, body))
}

impl<'a> Job<'a> {
    /// `first` is how many items come before these.
    pub(super) fn compile_routines(
        &'a self,
        needs: Vec<Need>,
        first: u32,
        subtarget: &'a Subtarget,
        data_layout: &'static str,
        pool: Option<&rayon::ThreadPool>,
    ) -> Result<Vec<Item<'a>>, Vec<Problem>> {
        each(pool, needs, |(dag, scratch): &mut (Dag, Scratch), number, (routine, origin): Need| {
            let symbol = self.symbols.intern(&routine.name);
            let mut worker = self.worker(subtarget, symbol, self.goal(FunctionFlags::empty()), Record::default());
            worker.trace.begin_routine();
            let (mut module, body) = worker.time("parse", |_| read(&routine.text, data_layout, origin))?;
            // The object's note speaks for all its code.
            let promises = |name| self.module.flags.number(name).map(|value| value != 0);
            let hardening = &mut module.flags.hardening;
            hardening.marks_branch_targets = promises("branch-target-enforcement");
            hardening.signing = (promises("sign-return-address") == Some(true)).then_some(Signing::NonLeaf);
            hardening.uses_key_b = promises("sign-return-address-with-bkey");
            let is_position_independent = self.is_position_independent;
            let clusters = &Default::default();
            let input = lower::Input { module: &module, id: ID, symbol, is_position_independent, clusters };
            let Lowered { function, needs } = match worker.compile_function(input, body, dag, scratch) {
                Ok(lowered) => lowered,
                Err(problem) => return Err(worker.trace.abandon(problem)),
            };
            assert!(needs.is_empty(), "`{}` calls another routine", routine.name);
            let chunk = self.finish(&mut worker, function, first + number)?;
            Ok(Item { subtarget, held: None, chunk, needs, record: worker.trace.finish().into(), timer: worker.timer })
        })
    }
}
