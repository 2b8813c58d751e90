//! `seldag run`: runs a function of an IR file.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgGroup};

use super::{Errors, Tool, files, report};
use crate::hooks::{Invocation, Simulator};
use crate::ir::interpreter::{Outcome, Program, parse_number};
use crate::ir::{Function, GlobalId, Module, Outline, Type};
use crate::mc::{self, Format, Machine};
use crate::pipeline::{self, FileType, Options};
use crate::support::diagnostic::{Diagnostic, suggestion};
use crate::support::source::Source;
use crate::support::wide::Wide;
use crate::targets::{self, SIMULATORS};

/// For a module that has no data layout: 64-bit pointers, and everything aligned to its size.
const DEFAULT_LAYOUT: &str = "e-p:64:64-i64:64-i128:128";

/// Run `main` in the reference interpreter, or compiled on a simulator, and exit with its result
///
/// In the interpreter, undefined behaviour, such as a branch on poison or an access out of bounds, is an error. With
/// -march or -mtriple, the file is compiled as `seldag llc` would compile it, and runs on that target's simulator.
///
/// The program may call putchar, puts, strlen, memcpy, memmove, memset, memcmp, exit and abort, the arithmetic routines
/// of libgcc, and the maths functions that LLVM has intrinsics for.
#[derive(clap::Parser)]
#[command(group = ArgGroup::new(MACHINE).args(["march", "mtriple"]).multiple(true), mut_args = require_machine)]
pub(super) struct Run {
    /// LLVM IR text
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Call this function instead, and print its result
    #[arg(long, value_name = "NAME")]
    entry_function: Option<String>,
    /// The function's arguments, separated by commas
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', allow_hyphen_values = true)]
    args: Vec<String>,
    /// Stop with an error after this many instructions
    #[arg(long, value_name = "N", default_value_t = 100_000_000)]
    max_steps: u64,
    #[command(flatten, next_help_heading = "Compiling")]
    options: Options,
}

/// The flags that choose a simulator.
const MACHINE: &str = "machine";

/// The interpreter would ignore the compiler's flags.
fn require_machine(flag: Arg) -> Arg {
    let is_own = ["input", "entry_function", "args", "max_steps"].contains(&flag.get_id().as_str());
    if is_own { flag } else { flag.requires(MACHINE) }
}

fn simulator_for(machine: Machine) -> Result<&'static Simulator, Diagnostic> {
    let name = |simulator: &&Simulator| simulator.backend.isa.llvm_name();
    SIMULATORS.iter().copied().find(|simulator| name(simulator) == machine.isa.llvm_name()).ok_or_else(|| {
        let names: Vec<_> = SIMULATORS.iter().map(name).collect();
        Diagnostic::error(format!("there is no simulator for {}", machine.isa.llvm_name()))
            .help(format!("there is one for {}; with no -march, the interpreter runs the file", names.join(", ")))
    })
}

impl Tool for Run {
    fn run(self) -> Result<ExitCode, Errors> {
        let source = files::read_source(&self.input)?;
        let locate = |problem| source.locate(problem);
        let machine = self.options.march.as_ref().or(self.options.mtriple.as_ref());
        let machine = machine.map(|name| targets::machine(name)).transpose()?;
        let simulation = machine.map(simulator_for).transpose()?.zip(machine);
        let layout = simulation.map_or(DEFAULT_LAYOUT, |(it, machine)| (it.backend.data_layout)(machine.features));
        let module = Outline::scan(&source.text).and_then(|outline| outline.into_module(layout)).map_err(locate)?;
        let (id, function) = self.entry(&module)?;
        let arguments = self.arguments(&module, function)?;

        let mut output = Vec::new();
        let outcome = match simulation {
            Some((simulator, machine)) => {
                let call =
                    Invocation { module: &module, function: id, arguments: &arguments, max_steps: self.max_steps };
                (simulator.run)(&self.object(&source, machine)?, &call, &mut output)
            }
            None => {
                module.warnings().into_iter().for_each(|warning| report(&locate(warning)));
                Program::new(&module).and_then(|it| it.run(id, &arguments, self.max_steps, &mut output)).map_err(locate)
            }
        };
        files::print(output)?;
        let status = match (outcome?, function.result.ty) {
            (Outcome::Exited(status), _) => status,
            (Outcome::Returned(_), Type::Void) => 0,
            (Outcome::Returned(value), ty) if self.entry_function.is_some() => {
                files::print(value.describe(&module.types, ty) + "\n")?;
                0
            }
            (Outcome::Returned(value), _) => value.bits(&module.types).map_or(0, |bits| bits.low_u64() as u8),
        };
        Ok(status.into())
    }
}

impl Run {
    /// Compiles to assembly text and assembles that, unless -filetype asks for an object straight away.
    fn object(&self, source: &Source, machine: Machine) -> Result<Vec<u8>, Errors> {
        let compiled = pipeline::compile(source, &self.options)?;
        compiled.warnings.iter().for_each(report);
        let _ = std::io::stderr().write_all(compiled.log.as_bytes());
        if self.options.filetype == FileType::Obj {
            return Ok(compiled.contents);
        }
        let assembly = Source::decode(format!("the assembly of {}", source.name), compiled.contents)?;
        Ok(mc::assemble(&assembly, machine, Format::Object)?.0)
    }

    fn name(&self) -> &str {
        self.entry_function.as_deref().map_or("main", |name| name.trim_start_matches('@'))
    }

    fn entry<'m, 's>(&self, module: &'m Module<'s>) -> Result<(GlobalId, &'m Function<'s>), Diagnostic> {
        let name = self.name();
        let defined = || {
            let functions = module.globals.entries().filter_map(|(id, global)| Some((id, global.function()?)));
            functions.filter(|(_, function)| function.body.is_some())
        };
        defined().find(|&(id, _)| module.globals[id].name == name).ok_or_else(|| {
            let nearest = suggestion(name, defined().map(|(id, _)| &*module.globals[id].name));
            Diagnostic::error(format!("{} defines no function `{name}`{nearest}", files::input_name(&self.input)))
                .help("-entry-function names the function to call")
        })
    }

    /// With no arguments given, `main` gets zeros: an `argc` of 0 and a null `argv`.
    fn arguments(&self, module: &Module<'_>, function: &Function<'_>) -> Result<Vec<Wide>, Diagnostic> {
        let count = function.params.len();
        let is_plain_main = self.entry_function.is_none() && self.args.is_empty();
        let texts = if is_plain_main { vec!["0".into(); count] } else { self.args.clone() };
        if texts.len() != count {
            let message = format!("`{}` takes {count} arguments, but -args gives {}", self.name(), texts.len());
            return Err(Diagnostic::error(message));
        }
        let parse = |(text, ty): (&String, Type)| {
            parse_number(&module.types, ty, text).ok_or_else(|| {
                Diagnostic::error(format!("`{text}` is not a value of type `{}`", module.types.display(ty)))
            })
        };
        texts.iter().zip(function.params.iter().map(|param| param.ty)).map(parse).collect()
    }
}
