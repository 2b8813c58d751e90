//! Compiles a whole module: its functions in parallel, then what needs them all.

use object::{Object, ObjectSymbol};
use rustc_hash::FxHashMap;

use super::job::Job;
use super::subtargets::{Architecture, Subtargets};
use super::timing::Timer;
use super::{FileType, Options, calls, routines};
use crate::debug::{self, DebugInfo};
use crate::emit::{self, Unit};
use crate::ir::{Module, Outline};
use crate::mc::{self, Format, Style};
use crate::support::diagnostic::{Diagnostic, Problem};
use crate::support::source::Source;
use crate::trace::{Plan, Record};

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
    /// Those that any function has.
    pub(crate) features: mc::Features,
}

pub(crate) fn compile(source: &Source, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    let is_sequential = source.text.len() < WORTH_THREADS || options.trace.is_sequential();
    let threads = if is_sequential { 1 } else { options.threads.unwrap_or(0).into() };
    let pool = (threads != 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build().ok())
        .flatten();
    let pool = pool.as_ref();
    let locate = |problem| vec![source.locate(problem)];
    let mut timer = Timer::new(options.time_passes, "parse");
    let mut outline = Outline::scan(&source.text).map_err(locate)?;
    let architecture = Architecture::choose(source, &outline, options).map_err(|error| vec![error])?;
    outline.verdicts = architecture.verdicts;
    let data_layout = (architecture.backend.data_layout)(architecture.machine.features);
    let module = outline.into_module(data_layout).map_err(locate)?;
    let locate_all = |problems| locate_first(source, &module, problems);
    let locate = |problem| locate_all(vec![problem]);
    timer.switch_to("load-rules");
    let subtargets = Subtargets::new(source, &module, &architecture, options).map_err(|error| vec![error])?;

    timer.switch_to("emit");
    let is_position_independent = subtargets.is_position_independent;
    let symbols = emit::symbols(&module, is_position_independent).map_err(locate)?;
    let output = mc::Module::new(subtargets.machine, &symbols, format(options)).map_err(|error| vec![error])?;
    let output = output.including_from(&options.include_folders);
    let Options { function_sections, data_sections, stack_size_section, asm_verbose, .. } = *options;
    let sections = emit::Options {
        function_sections,
        data_sections,
        stack_size_section,
        asm_verbose,
        position_independent: is_position_independent,
    };
    let debug = DebugInfo::new(&module, subtargets.machine, emit::global_symbol).map_err(locate)?;
    let unit = Unit::new(&module, &output, &symbols, sections, debug);
    // Inline assembly may use its macros, so it goes before any function.
    let module_asm = unit.module_asm().map_err(locate)?;
    let features = subtargets.all.iter().fold(mc::Features::NONE, |all, it| all | it.target.features());
    let plan = Plan::new(&options.trace, source).for_machine(mc::Machine { features, ..subtargets.machine });
    let functions = module.defined_functions().map(|(_, global, _)| &*global.name);
    let unknown_names = plan.check_names(subtargets.all[0].rule_names(), functions).map_err(|error| vec![error])?;
    let modifiers = architecture.machine.isa.dialect().modifiers;
    let forbids_calls = calls::are_any_forbidden(&module);
    let job = Job {
        module: &module,
        options,
        is_position_independent,
        forbids_calls,
        dwarf: architecture.machine.isa.dwarf().filter(|_| unit.describes_any_frame()),
        symbols: &symbols,
        modifiers,
        unit,
        plan,
    };

    timer.switch_to("");
    let mut items = job.compile_functions(&subtargets, pool).map_err(locate_all)?;
    let needs = routines::take_needs(&mut items);
    if !needs.is_empty() {
        let subtarget = subtargets.common(source, &module, &architecture, options).map_err(|error| vec![error])?;
        let first = items.len() as u32;
        items.extend(job.compile_routines(needs, first, subtarget, data_layout, pool).map_err(locate_all)?);
    }
    timer.switch_to("outline");
    job.outline(&mut items, &subtargets);
    timer.switch_to("");
    let items = job.finish_held(items, pool).map_err(locate_all)?;

    timer.switch_to(if module.debug.units.is_some() { "debug-info" } else { "emit" });
    let [source_files, debug_sections] = job.unit.debug_chunks().map_err(locate)?;
    timer.switch_to("emit");
    let (header, target) =
        (output.header(module.source_filename.as_deref().unwrap_or(&source.name)), &*subtargets.all[0].target);
    let mut chunks =
        vec![header, job.unit.build_attributes(target), job.unit.frame_sections(target), source_files, module_asm];
    let mut records = Vec::with_capacity(items.len());
    chunks.reserve(items.len() + 5);
    for item in items {
        chunks.push(*item.chunk);
        records.push(*item.record);
        timer.absorb(item.timer);
    }
    chunks.extend([
        job.unit.exception_pointers(),
        job.unit.data(target).map_err(locate)?,
        job.unit.property_note(target),
        debug_sections,
    ]);
    timer.switch_to("write");
    let code_warnings = locate_all(chunks.iter_mut().flat_map(|chunk| chunk.warnings.drain(..)).collect());
    let contents = output.finish(chunks).map_err(locate_all)?;
    timer.switch_to("");

    if options.trace.stats && architecture.machine.isa.elf().is_some() {
        measure(&mut records, source, options, &contents);
    }
    let mut log = match options_for_why_not(options, subtargets.machine) {
        Some(options) => compile(source, &options)?.log,
        None => job.plan.report(&module, &records, subtargets.all[0].names()).map_err(|error| vec![error])?,
    };
    if options.time_passes {
        log += &timer.to_string();
    }
    let warnings = [subtargets.warnings.clone(), unknown_names, locate_all(module.warnings()), code_warnings].concat();
    Ok(Compiled { contents, warnings, log, records, features, instruction_set: architecture.machine.isa.llvm_name() })
}

/// `-why-not` finds the uses of an instruction in the text. These options print it, if the user's do not.
fn options_for_why_not(options: &Options, machine: mc::Machine) -> Option<Options> {
    let name = options.trace.why_not.as_ref()?;
    let is_short = machine.forms().short_spellings().any(|(mnemonic, _)| mnemonic.eq_ignore_ascii_case(name));
    let is_printed = options.filetype != FileType::Obj && options.no_aliases == is_short;
    (!is_printed).then(|| Options {
        filetype: FileType::Null,
        no_aliases: is_short,
        time_passes: false,
        ..options.clone()
    })
}

/// Gives the records the sizes of their functions' symbols. Text has no layout, so it is compiled again as an object.
fn measure(records: &mut [Record], source: &Source, options: &Options, contents: &[u8]) {
    let as_object =
        || compile(source, &Options { filetype: FileType::Obj, trace: options.trace.quiet(), ..options.clone() });
    let again = (options.filetype != FileType::Obj).then(as_object).and_then(Result::ok);
    let Ok(object) = object::File::parse(again.as_ref().map_or(contents, |again| &again.contents)) else { return };
    let sizes: FxHashMap<_, _> = object.symbols().filter_map(|it| Some((it.name().ok()?, it.size()))).collect();
    records.iter_mut().for_each(|record| record.measure(|name| sizes.get(name).copied()));
}

fn locate_first(source: &Source, module: &Module, problems: Vec<Problem>) -> Vec<Diagnostic> {
    let locate = |problem: Problem| {
        let note = debug::source_note(module, problem.span().start);
        let mut diagnostic = source.locate(problem);
        diagnostic.notes.splice(..0, note.map(|note| format!("note: {note}")));
        diagnostic
    };
    problems.into_iter().take(MOST_ERRORS).map(locate).collect()
}

fn format(options: &Options) -> Format {
    let style = Style { aliases: !options.no_aliases, hexadecimal: false };
    match options.filetype {
        FileType::Obj => Format::Object,
        FileType::Asm | FileType::Null => Format::Text { style, show_encoding: options.show_mc_encoding },
    }
}
