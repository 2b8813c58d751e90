//! `seldag run`: runs a function of an IR file.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Errors, Tool, files, report};
use crate::ir::interpreter::{Outcome, Program, parse_number};
use crate::ir::{Function, GlobalId, Module, Outline, Type};
use crate::support::diagnostic::{Diagnostic, suggestion};
use crate::support::wide::Wide;

/// For a module that has no data layout: 64-bit pointers, and everything aligned to its size.
const DEFAULT_LAYOUT: &str = "e-p:64:64-i64:64-i128:128";

/// Run `main` in the reference interpreter, and exit with its result
///
/// Undefined behaviour, such as a branch on poison or an access out of bounds, is an error. The program may call
/// putchar, puts, strlen, memcpy, memmove, memset, memcmp, exit and abort.
#[derive(clap::Parser)]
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
}

impl Tool for Run {
    fn run(self) -> Result<ExitCode, Errors> {
        let source = files::read_source(&self.input)?;
        let locate = |problem| source.locate(problem);
        let module =
            Outline::scan(&source.text).and_then(|outline| outline.into_module(DEFAULT_LAYOUT)).map_err(locate)?;
        module.warnings.iter().for_each(|warning| report(&locate(warning.clone())));
        let program = Program::new(&module).map_err(locate)?;
        let (id, function) = self.entry(&module)?;
        let arguments = self.arguments(&module, function)?;

        let mut output = Vec::new();
        let outcome = program.run(id, &arguments, self.max_steps, &mut output);
        files::print(output)?;
        let status = match (outcome.map_err(locate)?, function.result.ty) {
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
