//! `seldag completions`.

use std::process::ExitCode;

use super::{Errors, Tool, files};

/// Print a tab-completion script for a shell
#[derive(clap::Parser)]
pub(super) struct Completions {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Tool for Completions {
    fn run(self) -> Result<ExitCode, Errors> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::overview(), "seldag", &mut script);
        files::print(script)?;
        Ok(ExitCode::SUCCESS)
    }
}
