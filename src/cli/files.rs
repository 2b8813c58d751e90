//! The subcommands' input and output, where `-` names the standard stream.

use std::io::{self, Read, Write};
use std::path::Path;

use crate::support::diagnostic::Diagnostic;
use crate::support::files;
use crate::support::source::Source;

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What diagnostics call the input at `path`.
pub(super) fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    if !is_standard_stream(path) {
        return files::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|error| files::failure("read", "standard input", &error))?;
    Ok(bytes)
}

pub(super) fn read_source(path: &Path) -> Result<Source, Diagnostic> {
    Source::decode(input_name(path), read_bytes(path)?)
}

/// Writes a whole result. After a failure, an existing file is as it was.
pub(super) fn write_output(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    if is_standard_stream(path) { print(contents) } else { files::replace(path, contents.as_ref()) }
}

/// Writes to standard output. Unlike `print!`, it is quiet when the reader has left.
pub(super) fn print(contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(contents.as_ref()).and_then(|()| stdout.flush());
    files::ignore_closed_pipe(written).map_err(|error| files::failure("write", "standard output", &error))
}
