//! `seldag run`: runs a function of an IR file in the interpreter, or of some files on the simulator.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgGroup};

use super::{Errors, Tool, files, report};
use crate::hooks::Simulator;
use crate::ir::interpreter::{Outcome, Program, parse_number};
use crate::ir::{FloatType, Function, GlobalId, Module, Outline, ParamFlags, Type};
use crate::mc::{self, ElfFile, Features, Format, Machine};
use crate::pipeline::{self, FileType, Options};
use crate::rules;
use crate::simulate::{Input, Invocation, Platform, Signature, Simulation};
use crate::support::diagnostic::{Diagnostic, suggestion};
use crate::support::source::Source;
use crate::support::wide::Wide;
use crate::targets::{self, SIMULATORS};

/// For a module that has no data layout: 64-bit pointers, and everything aligned to its size.
const DEFAULT_LAYOUT: &str = "e-p:64:64-i64:64-i128:128";

/// Run `main` in the reference interpreter, or compiled on the simulator, and exit with its result
///
/// In the interpreter, undefined behaviour, such as a branch on poison or an access out of bounds, is an error. With
/// -march or -mtriple, IR is compiled as `seldag llc` would compile it, linked with any assembly and objects, and run
/// on the simulator. There, -stats also counts the instructions that are executed.
///
/// The program may call putchar, puts, strlen, memcpy, memmove, memset, memcmp, exit and abort, the arithmetic routines
/// of libgcc, and the maths functions that LLVM has intrinsics for. The simulator adds printf, malloc, calloc, realloc
/// and free.
#[derive(clap::Parser)]
#[command(group = ArgGroup::new(MACHINE).args(["march", "mtriple"]).multiple(true), mut_args = require_machine)]
pub(super) struct Run {
    /// LLVM IR text; for the simulator, any number of files of IR, assembly (.s) and ELF objects
    #[arg(default_value = "-")]
    input: Vec<PathBuf>,
    #[command(flatten)]
    entry: Entry,
    #[command(flatten, next_help_heading = "Compiling")]
    options: Options,
    /// Leaves out the warnings and the trace.
    #[arg(skip)]
    is_quiet: bool,
}

// A doc comment here would become the subcommand's description.
#[derive(Clone, clap::Args)]
pub(super) struct Entry {
    /// Call this function instead of `main`; `seldag run` prints its result
    #[arg(long, value_name = "NAME")]
    entry_function: Option<String>,
    /// The function's arguments, separated by commas
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', allow_hyphen_values = true)]
    args: Vec<String>,
    /// Stop with an error after this many instructions
    #[arg(long, value_name = "N", default_value_t = 100_000_000)]
    pub(super) max_steps: u64,
}

/// What a program has done.
pub(super) struct Ended {
    pub(super) printed: Vec<u8>,
    /// The exit status, and the value that was returned if there is one.
    pub(super) outcome: Result<(u8, Option<String>), Diagnostic>,
    /// How many instructions the interpreter has run.
    pub(super) steps: u64,
    statistics: String,
}

impl Ended {
    fn new(
        printed: Vec<u8>,
        outcome: Result<Outcome, Diagnostic>,
        &Signature { types, result, .. }: &Signature,
    ) -> Self {
        let outcome = outcome.map(|outcome| match outcome {
            Outcome::Exited(status) => (status, None),
            Outcome::Returned(_) if result == Type::Void => (0, None),
            Outcome::Returned(value) => {
                let bits = result.is_scalar().then(|| value.bits(types)).flatten();
                (bits.map_or(0, |bits| bits.low_u64() as u8), Some(value.describe(types, result)))
            }
        });
        Self { printed, outcome, steps: 0, statistics: String::new() }
    }
}

/// The flags that choose the simulator.
const MACHINE: &str = "machine";

/// The interpreter would ignore the compiler's flags.
fn require_machine(flag: Arg) -> Arg {
    let is_own = ["input", "entry_function", "args", "max_steps"].contains(&flag.get_id().as_str());
    if is_own { flag } else { flag.requires(MACHINE) }
}

pub(super) enum File {
    Ir(Source),
    Assembly(Source),
    Object(Input),
}

impl File {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (name, bytes) = (files::input_name(path), files::read_bytes(path)?);
        let extension = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
        if bytes.starts_with(b"\x7fELF") || extension == "o" {
            return Ok(Self::Object(Input { name, bytes }));
        }
        let source = Source::decode(name, bytes)?;
        // Both languages have block comments, but IR never starts with a directive, a label or an assembler's comment.
        let mut text = &*source.text;
        while let Some((_, rest)) = text.trim_start().strip_prefix("/*").and_then(|it| it.split_once("*/")) {
            text = rest;
        }
        let first = text.split_ascii_whitespace().next().unwrap_or_default();
        let is_like_assembly = first.starts_with(['.', '#'])
            || first.ends_with(':') && !first.starts_with(';')
            || ["@", "//"].contains(&first);
        let is_assembly = matches!(extension, "s" | "S") || extension != "ll" && is_like_assembly;
        Ok(if is_assembly { Self::Assembly(source) } else { Self::Ir(source) })
    }
}

fn parse<'s>(source: &'s Source, layout: &'static str) -> Result<Module<'s>, Diagnostic> {
    Outline::scan(&source.text)
        .and_then(|outline| outline.into_module(layout))
        .map_err(|problem| source.locate(problem))
}

fn functions<'m, 's>(module: &'m Module<'s>) -> impl Iterator<Item = (&'m str, GlobalId, &'m Function<'s>)> {
    module.globals.entries().filter_map(|(id, global)| Some((&*global.name, id, global.function()?)))
}

fn signature<'m>(module: &'m Module, function: &Function) -> Signature<'m> {
    let params = function.params.iter().map(|it| (it.ty, it.attributes.flags.contains(ParamFlags::SIGN_EXTEND)));
    Signature { types: &module.types, params: params.collect(), result: function.result.ty }
}

/// Where C's `long double` is a double, C passes one to a function such as `sqrtl`, but code compiled from `fp128`
/// operations calls the same name. Only IR shows which is meant.
fn width_passed_to(name: &str, files: &[File], modules: &[Module]) -> Option<u16> {
    let declarations = modules.iter().flat_map(functions).filter(|it| it.0 == name);
    let types = Vec::from_iter(declarations.filter_map(|(.., function)| Some(function.params.first()?.ty)));
    if types.contains(&Type::Float(FloatType::Double)) {
        let has_fp128 = files.iter().any(|file| matches!(file, File::Ir(source) if source.text.contains("fp128")));
        return (!has_fp128).then_some(64);
    }
    let is_all_lowered = types.is_empty() && modules.len() == files.len();
    (is_all_lowered || types.contains(&Type::Float(FloatType::Quad))).then_some(128)
}

fn simulator(architecture: Machine) -> Result<&'static Simulator, Diagnostic> {
    let name = architecture.isa.llvm_name();
    let simulator = SIMULATORS.iter().copied().find(|simulator| simulator.backend.isa.llvm_name() == name);
    simulator.ok_or_else(|| Diagnostic::error(format!("there is no simulator for {name}")))
}

impl Tool for Run {
    fn run(mut self) -> Result<ExitCode, Errors> {
        self.options.read_rules()?;
        let files = self.input.iter().map(|path| File::read(path)).collect::<Result<Vec<_>, _>>()?;
        let ended = match (self.options.march.as_ref().or(self.options.mtriple.as_ref()), &files[..]) {
            (Some(triple), _) => self.simulate(targets::machine(triple)?, &files),
            (None, [File::Ir(source)]) => self.interpret(source, DEFAULT_LAYOUT, 0),
            (None, _) => Err(Diagnostic::error("the interpreter runs one file of IR")
                .help("-march=NAME runs assembly, objects and several files on the simulator")
                .into()),
        }?;
        files::print(ended.printed)?;
        _ = std::io::stderr().write_all(ended.statistics.as_bytes());
        match ended.outcome? {
            (_, Some(value)) if self.entry.entry_function.is_some() => files::print(value + "\n")?,
            (status, _) => return Ok(status.into()),
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Run {
    /// For another subcommand, which has read the file called `name` itself.
    pub(super) fn quiet(name: &str, entry: &Entry, options: &Options) -> Self {
        Self { input: vec![name.into()], entry: entry.clone(), options: options.clone(), is_quiet: true }
    }

    fn warn(&self, warnings: &[Diagnostic]) {
        warnings.iter().filter(|_| !self.is_quiet).for_each(report);
    }

    /// The one that a module without its own has on the simulator.
    pub(super) fn data_layout(&self, architecture: Machine) -> Result<&'static str, Diagnostic> {
        Ok((simulator(architecture)?.backend.data_layout)(self.machine(architecture)?.0.features))
    }

    /// `filler` is what undefined bytes hold.
    pub(super) fn interpret(&self, source: &Source, layout: &'static str, filler: u8) -> Result<Ended, Errors> {
        let module = parse(source, layout)?;
        let defined = || functions(&module).filter(|(.., function)| function.body.is_some());
        let (_, id, function) =
            defined().find(|it| it.0 == self.name()).ok_or_else(|| self.no_entry(defined().map(|it| it.0)))?;
        let signature = signature(&module, function);
        let (arguments, mut output) = (self.arguments(&signature)?, Vec::new());
        self.warn(&Vec::from_iter(module.warnings().into_iter().map(|warning| source.locate(warning))));
        let program = Program::new(&module).map(|program| program.with_filler(filler));
        let mut steps_left = self.entry.max_steps;
        let outcome = program.and_then(|it| it.run(id, &arguments, &mut steps_left, &mut output));
        let ended = Ended::new(output, outcome.map_err(|problem| source.locate(problem)), &signature);
        Ok(Ended { steps: self.entry.max_steps - steps_left, ..ended })
    }

    pub(super) fn simulate(&self, architecture: Machine, files: &[File]) -> Result<Ended, Errors> {
        let simulator = simulator(architecture)?;
        let (machine, ignored) = self.machine(architecture)?;
        // The compiler gives these warnings itself.
        if !files.iter().any(|file| matches!(file, File::Ir(_))) {
            ignored.iter().for_each(report);
        }

        // Only some targets' assemblers take an ABI.
        let abi = self.options.target_abi.as_deref().filter(|_| simulator.abi_flags != 0);
        let (mut inputs, mut modules, mut compiled) = (Vec::new(), Vec::new(), None);
        for file in files {
            inputs.push(match file {
                File::Ir(source) => {
                    let (bytes, features) = self.compile(source, machine)?;
                    compiled = Some(compiled.unwrap_or(Features::NONE) | features);
                    modules.push(parse(source, (simulator.backend.data_layout)(machine.features))?);
                    Input { name: source.name.clone(), bytes }
                }
                File::Assembly(source) => {
                    let (bytes, warnings) = mc::assemble(source, machine.for_abi(abi)?, Format::Object)?;
                    warnings.iter().for_each(report);
                    Input { name: source.name.clone(), bytes }
                }
                File::Object(input) => Input { name: input.name.clone(), bytes: input.bytes.clone() },
            });
        }

        // The calling convention is that of the compiled code, or else of the first object. As in a listing, any
        // extension is decoded unless the flags turn it off. The linker reports an object that cannot be read.
        let objects = inputs.iter().filter_map(|input| ElfFile::parse(&input.bytes).ok());
        let stated = Vec::from_iter(objects.map(|object| machine.isa.features_of_file(&object)));
        let features = compiled.unwrap_or(machine.features | stated.first().copied().unwrap_or_default());
        let target = simulator.backend.for_machine(Machine { features, ..machine }).map_err(Diagnostic::error)?;
        let (listed, _) = machine.with_listed_features().configured("", &self.options.mattr)?;
        let machine =
            Machine { features: stated.into_iter().fold(listed.features | features, Features::union), ..machine };
        let long_form_bits = &|name: &str| match simulator.long_double_bits {
            128 => Some(128),
            _ => width_passed_to(name, files, &modules),
        };
        self.call(Platform { simulator, machine, target: &*target, long_form_bits }, &inputs, &modules)
    }

    /// `modules` are those that some of `inputs` were compiled from.
    fn call(&self, platform: Platform, inputs: &[Input], modules: &[Module]) -> Result<Ended, Errors> {
        let mut simulation = Simulation::load(platform, inputs, self.entry.max_steps)?;
        if !simulation.functions().any(|name| name == self.name()) {
            return Err(self.no_entry(simulation.functions()).into());
        }

        // Where no IR gives the function's type, its arguments and its result are words.
        let declared = modules.iter().flat_map(|module| functions(module).map(move |function| (module, function)));
        let declared = declared.filter(|(_, function)| function.0 == self.name());
        let nothing = Source::new("", "");
        let (empty, word) = (parse(&nothing, DEFAULT_LAYOUT)?, Type::Int(platform.target.legality().word.bits()));
        let signature = match declared.min_by_key(|(_, (.., function))| function.body.is_none()) {
            Some((module, (.., function))) => signature(module, function),
            None => {
                let count = if self.is_plain_main() { 2 } else { self.entry.args.len() };
                Signature { types: &empty.types, params: vec![(word, false); count], result: word }
            }
        };
        let arguments = self.arguments(&signature)?;
        let outcome = simulation.run(&Invocation { name: self.name(), signature: &signature, arguments: &arguments });
        let mut ended = Ended::new(simulation.output().into(), outcome, &signature);
        if self.options.trace.stats {
            let statistics = simulation.statistics();
            ended.statistics = if self.options.trace.is_json() { statistics.json() } else { statistics.text() };
        }
        Ok(ended)
    }

    /// What the flags make of an architecture, and the warnings about them. The assembler, the decoder and the meanings
    /// all get their table from it.
    fn machine(&self, architecture: Machine) -> Result<(Machine, Vec<Diagnostic>), Diagnostic> {
        let Options { mcpu, mattr, .. } = &self.options;
        let extended = rules::declare(architecture, &self.options.rule_files()?)?;
        let (machine, ignored) = extended.configured(mcpu.as_deref().unwrap_or_default(), mattr)?;
        // Of what the triple turns on, only an optional extension can be turned off.
        let features = machine.features | (architecture.features - architecture.isa.listed_features());
        Ok((Machine { features, ..machine }, ignored))
    }

    /// Compiles to assembly text and assembles that, unless -filetype asks for an object straight away. It also gives
    /// the features that the code may use.
    fn compile(&self, source: &Source, machine: Machine) -> Result<(Vec<u8>, Features), Errors> {
        let compiled = pipeline::compile(source, &self.options)?;
        self.warn(&compiled.warnings);
        if !self.is_quiet {
            _ = std::io::stderr().write_all(compiled.log.as_bytes());
        }
        let features = compiled.features;
        if self.options.filetype == FileType::Obj {
            return Ok((compiled.contents, features));
        }
        let assembly = Source::decode(format!("the assembly of {}", source.name), compiled.contents)?;
        Ok((mc::assemble(&assembly, Machine { features, ..machine }, Format::Object)?.0, features))
    }

    fn name(&self) -> &str {
        self.entry.entry_function.as_deref().map_or("main", |name| name.trim_start_matches('@'))
    }

    fn no_entry<'n>(&self, defined: impl Iterator<Item = &'n str>) -> Diagnostic {
        let (name, files) = (self.name(), Vec::from_iter(self.input.iter().map(|path| files::input_name(path))));
        let (verb, nearest) = (if files.len() == 1 { "defines" } else { "define" }, suggestion(name, defined));
        Diagnostic::error(format!("{} {verb} no function `{name}`{nearest}", files.join(" and ")))
            .help("-entry-function names the function to call")
    }

    fn is_plain_main(&self) -> bool {
        self.entry.entry_function.is_none() && self.entry.args.is_empty()
    }

    /// With no arguments given, `main` gets zeros: an `argc` of 0 and a null `argv`.
    fn arguments(&self, Signature { types, params, .. }: &Signature) -> Result<Vec<Wide>, Diagnostic> {
        let count = params.len();
        let texts = if self.is_plain_main() { vec!["0".into(); count] } else { self.entry.args.clone() };
        if texts.len() != count {
            let message = format!("`{}` takes {count} arguments, but -args gives {}", self.name(), texts.len());
            return Err(Diagnostic::error(message));
        }
        let parse = |(text, &(ty, _)): (&String, &(Type, bool))| {
            parse_number(types, ty, text)
                .ok_or_else(|| Diagnostic::error(format!("`{text}` is not a value of type `{}`", types.display(ty))))
        };
        texts.iter().zip(params).map(parse).collect()
    }
}
