//! The flags and the steps that `llc` and `view` share.

use std::path::PathBuf;

use super::{Errors, files, report};
use crate::pipeline::{self, Compiled, Options};
use crate::support::diagnostic::Diagnostic;

// A doc comment here would become the subcommand's description.
#[derive(clap::Args)]
pub(super) struct Compilation {
    /// The IR to compile
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where to write [default: the input's name with the result's extension, or standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) options: Options,
}

impl Compilation {
    /// Also prints the warnings.
    pub(super) fn compile(&self) -> Result<Compiled, Errors> {
        let compiled = pipeline::compile(&files::read_source(&self.input)?, &self.options)?;
        compiled.warnings.iter().for_each(report);
        Ok(compiled)
    }

    pub(super) fn write(&self, extension: &str, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        let beside = || match self.input.extension() {
            _ if files::is_standard_stream(&self.input) => self.input.clone(),
            Some(own) if own == "ll" => self.input.with_extension(extension),
            _ => self.input.with_added_extension(extension),
        };
        files::write_output(&self.output.clone().unwrap_or_else(beside), contents)
    }
}
