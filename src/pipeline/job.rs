//! Takes a module's functions to chunks of output: each by itself, except for outlining, which needs them all.

use rayon::prelude::*;

use super::callees::{self, Callees};
use super::subtargets::{Subtarget, Subtargets};
use super::timing::Timer;
use super::worker::{Scratch, Worker};
use super::{Options, calls};
use crate::dag::Dag;
use crate::emit::{self, Unit};
use crate::hooks::Context;
use crate::ir::{self, FunctionFlags, GlobalId, Module};
use crate::lower::{self, Lowered, Need};
use crate::mc::{self, Chunk, RegSet, SymbolId, Symbols};
use crate::mir::{Function, Goal};
use crate::passes::{self, Held};
use crate::support::activity::InFunction;
use crate::support::diagnostic::{self, Problem};
use crate::trace::{Plan, Record, Trace};

/// What the workers share.
pub(super) struct Job<'a> {
    pub(super) module: &'a Module<'a>,
    pub(super) options: &'a Options,
    pub(super) is_position_independent: bool,
    /// Calls of some function draw a diagnostic.
    pub(super) forbids_calls: bool,
    /// `None` if no frame is described.
    pub(super) dwarf: Option<&'static mc::Dwarf>,
    pub(super) symbols: &'a Symbols,
    pub(super) modifiers: mc::Spellings,
    pub(super) unit: Unit<'a>,
    pub(super) plan: Plan<'a>,
}

/// A function that is yet to be compiled.
#[derive(Clone, Copy)]
struct Task<'a> {
    id: GlobalId,
    /// Its place among the functions of the module.
    number: u32,
    flags: FunctionFlags,
    subtarget: &'a Subtarget,
    /// How many waves it is ahead of the last.
    lead: u8,
}

/// A function on its way to the output. It is moved several times, so its large parts are boxed.
pub(super) struct Item<'a> {
    pub(super) subtarget: &'a Subtarget,
    /// Kept while the outliner may still change it, and then replaced by its chunk.
    pub(super) held: Option<Box<Held>>,
    pub(super) chunk: Box<Chunk>,
    pub(super) needs: Vec<Need>,
    pub(super) record: Box<Record>,
    pub(super) timer: Timer,
}

/// Does `work` on each input, with scratch space for each thread. Results and errors keep the order of the inputs.
pub(super) fn each<Input: Send, Output: Send, Space: Default>(
    pool: Option<&rayon::ThreadPool>,
    inputs: Vec<Input>,
    work: impl Fn(&mut Space, u32, Input) -> diagnostic::Result<Output> + Sync,
) -> Result<Vec<Output>, Vec<Problem>> {
    let work = |space: &mut Space, (number, input)| work(space, number as u32, input);
    let results: Vec<_> = match pool {
        Some(pool) => pool
            .install(|| inputs.into_par_iter().enumerate().with_max_len(16).map_init(Space::default, work).collect()),
        None => {
            let mut space = Space::default();
            inputs.into_iter().enumerate().map(|input| work(&mut space, input)).collect()
        }
    };
    if results.iter().any(Result::is_err) {
        return Err(results.into_iter().filter_map(Result::err).collect());
    }
    Ok(results.into_iter().flatten().collect())
}

impl<'a> Job<'a> {
    pub(super) fn worker(
        &'a self,
        subtarget: &'a Subtarget,
        symbol: SymbolId,
        goal: Goal,
        record: Record,
    ) -> Worker<'a> {
        let Subtarget { target, rules, legality } = subtarget;
        let (symbols, modifiers) = (self.symbols, self.modifiers);
        let context = Context { target: &**target, legality, rules, symbols, modifiers, goal };
        Worker {
            job: self,
            context,
            spared: None,
            may_outline: false,
            is_allocated: false,
            trace: Trace::new(&self.plan, context, symbol, record),
            timer: Timer::new(self.options.time_passes, ""),
            _activity: InFunction::new(&self.symbols.name(symbol)),
        }
    }

    pub(super) fn goal(&self, flags: FunctionFlags) -> Goal {
        match flags {
            _ if self.options.level == 0 || flags.contains(FunctionFlags::OPT_NONE) => Goal::CompileTime,
            _ if flags.contains(FunctionFlags::MIN_SIZE) => Goal::MinSize,
            _ if flags.contains(FunctionFlags::OPT_SIZE) => Goal::Size,
            _ => Goal::Speed,
        }
    }

    pub(super) fn compile_functions(
        &'a self,
        subtargets: &'a Subtargets,
        pool: Option<&rayon::ThreadPool>,
    ) -> Result<Vec<Item<'a>>, Vec<Problem>> {
        let leads = callees::leads(self.module, |flags| self.goal(flags) != Goal::CompileTime);
        let mut waves: [Vec<Task>; 1 + callees::EARLY_WAVES as usize] = Default::default();
        for (number, ((id, _, function), &chosen)) in (0..).zip(self.module.defined_functions().zip(&subtargets.chosen))
        {
            let (flags, subtarget, lead) = (function.attributes.flags, &subtargets.all[chosen], leads[id]);
            waves[usize::from(lead)].push(Task { id, number, flags, subtarget, lead });
        }
        let (mut callees, mut items, mut problems) = (Callees::default(), Vec::new(), Vec::new());
        for wave in waves.into_iter().rev().filter(|wave| !wave.is_empty()) {
            let compile = |space: &mut _, _, task: Task<'a>| Ok((task, self.compile_task(task, &callees, space)?));
            // The later waves go on after an error, so that theirs are reported too.
            let compiled = each(pool, wave, compile).unwrap_or_else(|more| {
                problems.extend(more);
                Vec::new()
            });
            for (task, (item, spared)) in compiled {
                if !spared.is_empty() {
                    let local = emit::local_symbol(self.module, task.id, self.is_position_independent);
                    callees.insert(local.unwrap_or(emit::global_symbol(task.id)), task.subtarget, spared);
                }
                items.push((task.number, item));
            }
        }
        if !problems.is_empty() {
            problems.sort_by_key(|problem| problem.span().start);
            return Err(problems);
        }
        items.sort_by_cached_key(|&(number, _)| number);
        Ok(items.into_iter().map(|(_, item)| item).collect())
    }

    /// Gives the function, and what later waves may count on it to spare.
    fn compile_task(
        &'a self,
        Task { id, number, flags, subtarget, lead }: Task<'a>,
        callees: &Callees,
        (dag, scratch): &mut (Dag, Scratch),
    ) -> diagnostic::Result<(Item<'a>, RegSet)> {
        let (module, is_position_independent, clusters) =
            (self.module, self.is_position_independent, &self.unit.clusters);
        let (symbol, goal, target) = (emit::global_symbol(id), self.goal(flags), &*subtarget.target);
        let mut worker = self.worker(subtarget, symbol, goal, Record::ahead_by(lead));
        worker.may_outline = goal == Goal::MinSize && self.may_outline(id, flags);
        worker.spared = callees.known_to(subtarget);
        let lowered = worker.time("parse", |_| ir::parse_body(module, id)).and_then(|body| {
            let input = lower::Input { module, id, symbol, is_position_independent, clusters };
            worker.compile_function(input, body, dag, scratch)
        });
        let Lowered { mut function, needs } = match lowered {
            Ok(lowered) => lowered,
            Err(problem) => return Err(worker.trace.abandon(problem)),
        };
        calls::check_handler(self.module, id, &function, target)?;
        if self.forbids_calls {
            calls::check_forbidden(self.module, &self.unit, &mut function)?;
        }
        let spared = if lead > 0 { callees::spared_by(&function, target) } else { RegSet::EMPTY };
        let (held, chunk) = match function.may_be_outlined {
            true => (Some(worker.time("outline", |_| Held::new(function, target, module)).into()), Box::default()),
            false => (None, self.finish(&mut worker, function, number)?),
        };
        Ok((Item { subtarget, held, chunk, needs, record: worker.trace.finish().into(), timer: worker.timer }, spared))
    }

    /// Code in a section of its own may have to run where the outlined code is not, and a handler has no register to spare.
    fn may_outline(&self, id: GlobalId, flags: FunctionFlags) -> bool {
        let global = &self.module.globals[id];
        !self.options.forbids_outlining
            && !flags.intersects(FunctionFlags::NO_OUTLINE | FunctionFlags::NAKED)
            && global.section.is_none()
            && global.function().is_some_and(|function| function.attributes.interrupt.is_none())
    }

    pub(super) fn outline(&self, items: &mut Vec<Item<'a>>, subtargets: &'a Subtargets) {
        let names = (0..u32::MAX).map(|number| self.symbols.intern(&format!("OUTLINED_FUNCTION_{number}")));
        let mut unused = names.filter(|symbol| symbol.0 as usize >= self.module.globals.len());
        for subtarget in &subtargets.all {
            let own = items.iter_mut().filter(|item| std::ptr::eq(item.subtarget, subtarget));
            let held = own.filter_map(|item| item.held.as_deref_mut()).collect();
            let new_symbol = || unused.next().expect("there are more names than functions");
            let outlined = passes::outline(held, &*subtarget.target, self.dwarf, new_symbol);
            items.extend(outlined.into_iter().map(|held| {
                let (chunk, needs, record, timer) = Default::default();
                Item { subtarget, held: Some(held.into()), chunk, needs, record, timer }
            }));
        }
    }

    /// Finishes the functions that were kept for the outliner.
    pub(super) fn finish_held(
        &'a self,
        items: Vec<Item<'a>>,
        pool: Option<&rayon::ThreadPool>,
    ) -> Result<Vec<Item<'a>>, Vec<Problem>> {
        each(pool, items, |(), number, mut item: Item<'a>| {
            if let Some(mut function) = item.held.take().map(|held| held.function) {
                let mut worker = self.worker(item.subtarget, function.symbol, function.goal, *item.record);
                worker.trace.resume(&mut function);
                item.chunk = self.finish(&mut worker, function, number)?;
                item.record = worker.trace.finish().into();
                item.timer.absorb(worker.timer);
            }
            Ok(item)
        })
    }

    pub(super) fn finish(
        &self,
        worker: &mut Worker,
        mut function: Function,
        number: u32,
    ) -> diagnostic::Result<Box<Chunk>> {
        let target = worker.context.target;
        worker.is_allocated = true;
        worker.run_passes(&mut function, |function, run| passes::before_emission(function, target, run))?;
        if let Some(dwarf) = self.dwarf.filter(|_| self.unit.describes_frame(&function)) {
            worker.time("describe-frame", |_| passes::describe_frame(&mut function, target, dwarf));
        }
        worker.trace.sum_up(&function);
        let mut chunk = worker.time("emit", |worker| {
            let mut annotator = worker.trace.annotator();
            self.unit.function(&function, number, target, target.features(), annotator.as_mut().map(|it| it as _))
        })?;
        chunk.warnings.append(&mut function.warnings);
        Ok(chunk.into())
    }
}
