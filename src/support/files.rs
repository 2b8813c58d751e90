//! Reading and replacing whole files, with failures worded for the user.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::diagnostic::Diagnostic;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    fs::read(path).map_err(|error| failure("read", format_args!("`{}`", path.display()), &error))
}

/// Gives `path` new contents, all of them or none. Devices and pipes are written in place.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    ignore_closed_pipe(try_replace(path, contents))
        .map_err(|error| failure("write", format_args!("`{}`", path.display()), &error))
}

fn try_replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Opening also refuses a read-only file, which a rename would replace.
    let existing = match File::options().append(true).open(path) {
        Ok(file) => Some((file.metadata()?, file)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    if let Some((metadata, file)) = &existing
        && (!metadata.is_file() || is_descriptor(&target))
    {
        return (&*file).write_all(contents);
    }

    let folder = target.parent().unwrap_or(Path::new("."));
    let create = |name: &Path| File::create_new(name);
    let mut draft = match (tempfile::Builder::new().prefix(".seldag").make_in(folder, create), existing) {
        (Ok(draft), Some((metadata, _))) => {
            draft.as_file().set_permissions(metadata.permissions())?;
            draft
        }
        // A writable file in a read-only folder can only be overwritten.
        (Err(error), Some(_)) if error.kind() == ErrorKind::PermissionDenied => return fs::write(path, contents),
        (draft, _) => draft?,
    };
    draft.as_file_mut().write_all(contents)?;
    draft.persist(target)?;
    Ok(())
}

/// Unlike `canonicalize`, this accepts a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path.set_file_name(target),
            _ => break,
        }
    }
    path
}

/// Whether `path` names a file that is open already, as `/dev/stdout` does.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") || path.starts_with("/dev/fd")
}

pub(crate) fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// "cannot `verb` `what`: why".
pub(crate) fn failure(verb: &str, what: impl Display, error: &io::Error) -> Diagnostic {
    let why = match error.kind() {
        ErrorKind::NotFound => "no such file or folder".into(),
        ErrorKind::IsADirectory => "it is a folder, not a file".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    };
    Diagnostic::error(format!("cannot {verb} {what}: {why}"))
}
