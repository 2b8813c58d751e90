//! `seldag llc`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{Errors, Tool, files, report};
use crate::pipeline::{self, FileType, Options};

/// Compile LLVM IR text to assembly or an ELF object, as llc does
#[derive(clap::Parser)]
pub(super) struct Llc {
    /// The IR to compile
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where to write [default: the input's name with .s or .o, or standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Llc {
    fn default_output(&self) -> PathBuf {
        let extension = if self.options.filetype == FileType::Obj { "o" } else { "s" };
        match self.input.extension() {
            _ if files::is_standard_stream(&self.input) => self.input.clone(),
            Some(own) if own == "ll" => self.input.with_extension(extension),
            _ => self.input.with_added_extension(extension),
        }
    }
}

impl Tool for Llc {
    const LLVM_NAME: Option<&str> = Some("llc");

    fn run(self) -> Result<ExitCode, Errors> {
        let source = files::read_source(&self.input)?;
        let compiled = pipeline::compile(&source, &self.options)?;
        compiled.warnings.iter().for_each(report);
        let _ = std::io::stderr().write_all(compiled.log.as_bytes());
        if self.options.filetype != FileType::Null {
            files::write_output(&self.output.clone().unwrap_or_else(|| self.default_output()), compiled.contents)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
