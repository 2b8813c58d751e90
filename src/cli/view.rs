//! `seldag view`.

use std::process::ExitCode;

use super::compilation::Compilation;
use super::{Errors, Tool};
use crate::pipeline::FileType;

/// Write the trace of a compilation as one web page: IR, DAG and assembly, rewrite by rewrite
#[derive(clap::Parser)]
pub(super) struct View {
    #[command(flatten)]
    compilation: Compilation,
}

impl Tool for View {
    fn run(mut self) -> Result<ExitCode, Errors> {
        let options = &mut self.compilation.options;
        (options.filetype, options.time_passes, options.trace) = (FileType::Asm, false, options.trace.for_page());
        options.asm_verbose = false;
        self.compilation.write("html", self.compilation.compile()?.log)?;
        Ok(ExitCode::SUCCESS)
    }
}
