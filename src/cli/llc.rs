//! `seldag llc`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{Errors, Tool, files, report};
use crate::pipeline::{self, FileType, Options};
use crate::support::files::failure;
use crate::trace;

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
    /// Write the trace to a file, not to standard error
    #[arg(long, value_name = "FILE", help_heading = "Debugging")]
    trace_file: Option<PathBuf>,
    /// Add the names of the rules that fired to a file, for `seldag rules --coverage`
    #[arg(long, value_name = "FILE", hide = true)]
    coverage_file: Option<PathBuf>,
}

impl Tool for Llc {
    const LLVM_NAME: Option<&str> = Some("llc");

    fn run(mut self) -> Result<ExitCode, Errors> {
        let source = files::read_source(&self.input)?;
        self.options.trace.keeps_counts = self.coverage_file.is_some();
        let compiled = pipeline::compile(&source, &self.options)?;
        compiled.warnings.iter().for_each(report);
        match &self.trace_file {
            Some(path) => files::write_output(path, &compiled.log)?,
            None => _ = std::io::stderr().write_all(compiled.log.as_bytes()),
        }
        if let Some(path) = &self.coverage_file {
            let line = |name| format!("{} {name}\n", compiled.instruction_set);
            let lines: String = trace::counts(&compiled.records).into_keys().map(line).collect();
            let appended =
                File::options().append(true).open(path).and_then(|mut file| file.write_all(lines.as_bytes()));
            appended.map_err(|error| failure("write", path.display(), &error))?;
        }
        if self.options.filetype != FileType::Null {
            let extension = if self.options.filetype == FileType::Obj { "o" } else { "s" };
            files::write_output(
                &self.output.unwrap_or_else(|| files::beside(&self.input, extension)),
                compiled.contents,
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
