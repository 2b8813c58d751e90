//! `seldag llc`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::compilation::Compilation;
use super::{Errors, Tool, files};
use crate::pipeline::FileType;
use crate::support::files::failure;
use crate::trace;

/// Compile LLVM IR text to assembly or an ELF object, as llc does
#[derive(clap::Parser)]
pub(super) struct Llc {
    #[command(flatten)]
    compilation: Compilation,
    /// The same as -no-aliases
    #[arg(short = 'M', value_name = "OPTION", value_parser = ["no-aliases"])]
    printer_option: Option<String>,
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
        self.compilation.options.trace.keeps_counts = self.coverage_file.is_some();
        self.compilation.options.no_aliases |= self.printer_option.is_some();
        let compiled = self.compilation.compile()?;
        match &self.trace_file {
            Some(path) => files::write_output(path, &compiled.log)?,
            None => _ = std::io::stderr().write_all(compiled.log.as_bytes()),
        }
        if let Some(path) = &self.coverage_file {
            let line = |name| format!("{} {name}\n", compiled.instruction_set);
            let cases = trace::cases(&compiled.records).into_iter().map(|(rule, start)| format!("{rule} {start}"));
            let lines: String =
                trace::counts(&compiled.records).into_keys().map(String::from).chain(cases).map(line).collect();
            let appended =
                File::options().append(true).open(path).and_then(|mut file| file.write_all(lines.as_bytes()));
            appended.map_err(|error| failure("write", path.display(), &error))?;
        }
        match self.compilation.options.filetype {
            FileType::Asm => self.compilation.write("s", compiled.contents)?,
            FileType::Obj => self.compilation.write("o", compiled.contents)?,
            FileType::Null => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}
