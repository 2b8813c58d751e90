//! Compiles a whole module: its functions in parallel, then what needs them all.

use rayon::prelude::*;

use super::subtargets::{Architecture, Subtarget, Subtargets};
use super::timing::Timer;
use super::worker::{Scratch, Worker};
use super::{FileType, Options};
use crate::dag::Dag;
use crate::emit::{self, Unit};
use crate::hooks::Context;
use crate::ir::{FunctionFlags, GlobalId, Module, Outline};
use crate::lower::{Lowered, Routine};
use crate::mc::{self, Chunk, Format, Style, SymbolId, Symbols};
use crate::mir::{Function, Goal};
use crate::passes;
use crate::support::activity::InFunction;
use crate::support::diagnostic::{self, Diagnostic, Problem};
use crate::support::source::Source;
use crate::trace::{Plan, Record, Trace};

/// Below this many bytes of input, starting threads takes longer than they save.
const WORTH_THREADS: usize = 32 << 10;
/// Later errors are mostly the same again.
const MOST_ERRORS: usize = 20;

pub(crate) struct Compiled {
    pub(crate) contents: Vec<u8>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The dumps and reports that the options asked for.
    pub(crate) log: String,
    pub(crate) records: Vec<Record>,
    pub(crate) instruction_set: &'static str,
}

/// What the workers share.
pub(super) struct Job<'a> {
    pub(super) module: &'a Module<'a>,
    pub(super) options: &'a Options,
    pub(super) is_position_independent: bool,
    symbols: &'a Symbols,
    modifiers: mc::Spellings,
    unit: Unit<'a>,
    plan: Plan<'a>,
}

/// A function on its way to the output.
struct Item<'a> {
    subtarget: &'a Subtarget,
    /// Kept while the outliner may still change it, and then replaced by its chunk.
    function: Option<Function>,
    chunk: Chunk,
    missing: Vec<Routine>,
    record: Record,
    timer: Timer,
}

pub(crate) fn compile(source: &Source, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    let is_sequential = source.text.len() < WORTH_THREADS || options.trace.is_sequential();
    let threads = if is_sequential { 1 } else { options.threads.unwrap_or(0).into() };
    let pool = (threads != 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build().ok())
        .flatten();
    let mut extended = None;
    loop {
        let source = extended.as_ref().unwrap_or(source);
        match compile_once(source, options, pool.as_ref())? {
            Ok(compiled) => return Ok(compiled),
            Err(missing) => {
                let text = missing.iter().fold(source.text.clone() + "\n", |text, routine| text + &routine.text);
                extended = Some(Source::new(source.name.clone(), text));
            }
        }
    }
}

/// The inner error lists the routines that the module must be given before it can be compiled.
fn compile_once(
    source: &Source,
    options: &Options,
    pool: Option<&rayon::ThreadPool>,
) -> Result<Result<Compiled, Vec<Routine>>, Vec<Diagnostic>> {
    let locate = |problem| vec![source.locate(problem)];
    let locate_all =
        |problems: Vec<Problem>| problems.into_iter().take(MOST_ERRORS).map(|it| source.locate(it)).collect::<Vec<_>>();
    let mut timer = Timer::new(options.time_passes, "parse");
    let outline = Outline::scan(&source.text).map_err(locate)?;
    let architecture = Architecture::choose(source, &outline, options).map_err(|error| vec![error])?;
    let module =
        outline.into_module((architecture.backend.data_layout)(architecture.machine.features)).map_err(locate)?;
    timer.switch_to("load-rules");
    let subtargets = Subtargets::new(source, &module, &architecture, options).map_err(|error| vec![error])?;

    timer.switch_to("emit");
    let (symbols, is_position_independent) =
        (emit::symbols(&module).map_err(locate)?, subtargets.is_position_independent);
    let style = Style { aliases: !options.no_aliases, hexadecimal: false };
    let format = match options.filetype {
        FileType::Obj => Format::Object,
        FileType::Asm | FileType::Null => Format::Text { style, show_encoding: options.show_mc_encoding },
    };
    let output = mc::Module::new(subtargets.machine, &symbols, format).map_err(|error| vec![error])?;
    let Options { function_sections, data_sections, .. } = *options;
    let sections = emit::Options { function_sections, data_sections, position_independent: is_position_independent };
    let unit = Unit::new(&module, &output, &symbols, sections);
    // Inline assembly may use its macros, so it goes before any function.
    let module_asm = unit.module_asm().map_err(locate)?;
    let plan = Plan::new(&options.trace, source);
    let functions = module.globals.iter().filter(|global| global.is_definition()).map(|global| &*global.name);
    let unknown_names = plan.check_names(subtargets.all[0].rule_names(), functions).map_err(|error| vec![error])?;
    let modifiers = architecture.machine.isa.dialect().modifiers;
    let job = Job { module: &module, options, is_position_independent, symbols: &symbols, modifiers, unit, plan };

    timer.switch_to("");
    let mut items = job.compile_functions(&subtargets, pool).map_err(locate_all)?;
    let mut missing: Vec<_> = items.iter_mut().flat_map(|item| item.missing.drain(..)).collect();
    if !missing.is_empty() {
        missing.sort();
        missing.dedup();
        return Ok(Err(missing));
    }
    timer.switch_to("outline");
    job.outline(&mut items, &subtargets);
    timer.switch_to("");
    let items = each(pool, items, |(), number, item| job.finish_held(number, item)).map_err(locate_all)?;

    timer.switch_to("emit");
    let mut chunks = vec![output.header(module.source_filename.as_deref().unwrap_or(&source.name)), module_asm];
    let mut records = Vec::with_capacity(items.len());
    for item in items {
        chunks.push(item.chunk);
        records.push(item.record);
        timer.absorb(item.timer);
    }
    chunks.push(job.unit.data().map_err(locate)?);
    timer.switch_to("write");
    let asm_warnings = locate_all(chunks.iter_mut().flat_map(|chunk| chunk.warnings.drain(..)).collect());
    let contents = output.finish(chunks).map_err(locate_all)?;
    timer.switch_to("");

    let mut log = job.plan.report(&records, subtargets.all[0].names()).map_err(|error| vec![error])?;
    if options.time_passes {
        log += &timer.to_string();
    }
    let warnings =
        [subtargets.warnings.clone(), unknown_names, locate_all(module.warnings.clone()), asm_warnings].concat();
    Ok(Ok(Compiled { contents, warnings, log, records, instruction_set: architecture.machine.isa.llvm_name() }))
}

/// Does `work` on each input, with scratch space for each thread. Results and errors keep the order of the inputs.
fn each<Input: Send, Output: Send, Space: Default>(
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
    fn worker(&'a self, subtarget: &'a Subtarget, symbol: SymbolId, goal: Goal, record: Record) -> Worker<'a> {
        let Subtarget { target, rules } = subtarget;
        let (symbols, modifiers) = (self.symbols, self.modifiers);
        let context = Context { target: &**target, legality: target.legality(), rules, symbols, modifiers, goal };
        Worker {
            job: self,
            context,
            is_allocated: false,
            trace: Trace::new(&self.plan, context, symbol, record),
            timer: Timer::new(self.options.time_passes, ""),
            _activity: InFunction::new(&self.symbols.name(symbol)),
        }
    }

    fn compile_functions(
        &'a self,
        subtargets: &'a Subtargets,
        pool: Option<&rayon::ThreadPool>,
    ) -> Result<Vec<Item<'a>>, Vec<Problem>> {
        let definitions = self.module.globals.entries().filter(|(_, global)| global.is_definition());
        let functions = definitions.filter_map(|(id, global)| Some((id, global.function()?.attributes.flags)));
        let inputs: Vec<(_, &usize)> = functions.zip(&subtargets.chosen).collect();
        each(
            pool,
            inputs,
            |(dag, scratch): &mut (Dag, Scratch), number, ((id, flags), &chosen): ((GlobalId, FunctionFlags), _)| {
                let goal = match flags {
                    _ if self.options.level == 0 || flags.contains(FunctionFlags::OPT_NONE) => Goal::CompileTime,
                    _ if flags.contains(FunctionFlags::MIN_SIZE) => Goal::MinSize,
                    _ if flags.contains(FunctionFlags::OPT_SIZE) => Goal::Size,
                    _ => Goal::Speed,
                };
                let subtarget = &subtargets.all[chosen];
                let mut worker = self.worker(subtarget, emit::global_symbol(id), goal, Record::default());
                let Lowered { function, missing } = match worker.compile_function(id, dag, scratch) {
                    Ok(lowered) => lowered,
                    Err(problem) => return Err(worker.trace.abandon(problem)),
                };
                let may_outline = goal == Goal::MinSize && !function.keeps_calls_apart && self.may_outline(id, flags);
                let (function, chunk) = match may_outline {
                    true => (Some(function), Chunk::default()),
                    false => (None, self.finish(&mut worker, function, number)?),
                };
                Ok(Item { subtarget, function, chunk, missing, record: worker.trace.finish(), timer: worker.timer })
            },
        )
    }

    /// Code in a section of its own may have to run where the outlined code is not, and a handler has no register to spare.
    fn may_outline(&self, id: GlobalId, flags: FunctionFlags) -> bool {
        let global = &self.module.globals[id];
        !flags.intersects(FunctionFlags::NO_OUTLINE | FunctionFlags::NAKED)
            && global.section.is_none()
            && global.function().is_some_and(|function| function.attributes.interrupt.is_none())
    }

    fn outline(&self, items: &mut Vec<Item<'a>>, subtargets: &'a Subtargets) {
        let names = (0..u32::MAX).map(|number| self.symbols.intern(&format!("OUTLINED_FUNCTION_{number}")));
        let mut unused = names.filter(|symbol| symbol.0 as usize >= self.module.globals.len());
        for subtarget in &subtargets.all {
            let own = items.iter_mut().filter(|item| std::ptr::eq(item.subtarget, subtarget));
            let mut functions: Vec<_> = own.filter_map(|item| item.function.as_mut()).collect();
            let new_symbol = || unused.next().expect("there are more names than functions");
            let outlined = passes::outline(&mut functions, &*subtarget.target, new_symbol);
            items.extend(outlined.into_iter().map(|function| {
                let (chunk, missing, record, timer) = Default::default();
                Item { subtarget, function: Some(function), chunk, missing, record, timer }
            }));
        }
    }

    fn finish_held(&'a self, number: u32, mut item: Item<'a>) -> diagnostic::Result<Item<'a>> {
        if let Some(function) = item.function.take() {
            let mut worker = self.worker(item.subtarget, function.symbol, function.goal, item.record);
            item.chunk = self.finish(&mut worker, function, number)?;
            item.record = worker.trace.finish();
            item.timer.absorb(worker.timer);
        }
        Ok(item)
    }

    fn finish(&self, worker: &mut Worker, mut function: Function, number: u32) -> diagnostic::Result<Chunk> {
        let target = worker.context.target;
        worker.is_allocated = true;
        worker.run_passes(&mut function, |function, run| passes::before_emission(function, target, run))?;
        worker.time("emit", |worker| {
            let mut annotator = worker.trace.annotator();
            self.unit.function(&function, number, target, target.features(), annotator.as_mut().map(|it| it as _))
        })
    }
}
