//! `seldag view`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Errors, Tool, files, report};
use crate::pipeline::{self, FileType, Options};

/// Write the trace of a compilation as one web page: IR, DAG and assembly, rewrite by rewrite
#[derive(clap::Parser)]
pub(super) struct View {
    /// The IR to compile
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where to write [default: the input's name with .html, or standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Tool for View {
    fn run(self) -> Result<ExitCode, Errors> {
        let source = files::read_source(&self.input)?;
        let trace = self.options.trace.for_page();
        let options = Options { filetype: FileType::Asm, time_passes: false, trace, ..self.options };
        let compiled = pipeline::compile(&source, &options)?;
        compiled.warnings.iter().for_each(report);
        files::write_output(&self.output.unwrap_or_else(|| files::beside(&self.input, "html")), compiled.log)?;
        Ok(ExitCode::SUCCESS)
    }
}
