//! `seldag filecheck`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{Errors, Tool, files, report};
use crate::filecheck::{Checker, Detail, Options};
use crate::support::diagnostic::Diagnostic;

/// Match text against the CHECK lines of a file, as FileCheck does
///
/// The exit status is 0 if the text matches, 1 if it does not, and 2 for any other error.
#[derive(clap::Parser)]
pub(super) struct FileCheck {
    /// The file that holds the directives
    check_file: PathBuf,
    /// The text to check
    #[arg(long, value_name = "FILE", default_value = "-")]
    input_file: PathBuf,
    /// Accept an empty input
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    detail: Detail,
}

impl Tool for FileCheck {
    const LLVM_NAME: Option<&str> = Some("FileCheck");
    const ERROR_STATUS: u8 = 2;

    fn run(self) -> Result<ExitCode, Errors> {
        let file = files::read_source(&self.check_file)?;
        self.options.lint(&file).iter().for_each(report);
        let checker = Checker::new(&file, &self.options)?;
        let input = files::read_source(&self.input_file)?;
        if input.text.is_empty() && !self.allow_empty {
            return Err(Diagnostic::error(format!("{} is empty", input.name)).help("-allow-empty accepts this").into());
        }
        let verdict = checker.check(&input, &self.detail);
        let _ = std::io::stderr().write_all(verdict.report.as_bytes());
        Ok(if verdict.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
