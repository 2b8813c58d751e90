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

    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let fill = |mut draft: &File| {
        existing.iter().try_for_each(|(metadata, _)| draft.set_permissions(metadata.permissions()))?;
        draft.write_all(contents)
    };
    let mut hidden = tempfile::Builder::new();
    hidden.prefix(".seldag");

    // A draft with no name vanishes with the process, however that ends. Not every file system has them.
    #[cfg(target_os = "linux")]
    if let Ok(draft) = unnamed::create(folder) {
        fill(&draft)?;
        if existing.is_none() && unnamed::link(&draft, &target).is_ok() {
            return Ok(());
        }
        // Only a rename replaces a file in one step, so the draft needs a name for that moment.
        if let Ok(named) = hidden.make_in(folder, |name| unnamed::link(&draft, name)) {
            return Ok(named.persist(target)?);
        }
    }

    match hidden.make_in(folder, |name| File::create_new(name)) {
        // A writable file in a read-only folder can only be overwritten.
        Err(error) if existing.is_some() && error.kind() == ErrorKind::PermissionDenied => fs::write(path, contents),
        draft => {
            let draft = draft?;
            fill(draft.as_file())?;
            draft.persist(target)?;
            Ok(())
        }
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    pub(super) fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into())
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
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

/// Whether `path` names a file that can be read twice, unlike a pipe or a standard stream.
pub(crate) fn is_ordinary(path: &Path) -> bool {
    path != "-" && path.is_file() && !is_descriptor(&follow_links(path))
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn links_and_permissions_survive() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target, plain] = ["link", "target", "plain"].map(|name| folder.path().join(name));
        symlink("target", &link).unwrap();
        fs::write(&plain, "").unwrap();
        replace(&link, b"first").unwrap();
        assert_eq!(mode(&target), mode(&plain));

        fs::set_permissions(&target, fs::Permissions::from_mode(0o751)).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!((read(&target).unwrap(), mode(&target), link.is_symlink()), (b"new".into(), 0o751, true));
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }

    #[test]
    fn devices_and_open_files_are_written_in_place() {
        let message = |path: &str| replace(path.as_ref(), b"more").map_err(|error| error.message);
        assert_eq!(message("/dev/null"), Ok(()));
        assert_eq!(message("/dev/full"), Err("cannot write `/dev/full`: no space left on device".into()));
        assert_eq!(message("."), Err("cannot write `.`: it is a folder, not a file".into()));
        assert_eq!(message("no/folder"), Err("cannot write `no/folder`: no such file or folder".into()));

        let mut open = tempfile::NamedTempFile::new().unwrap();
        open.write_all(b"some ").unwrap();
        assert_eq!(message(&format!("/dev/fd/{}", open.as_raw_fd())), Ok(()));
        assert_eq!(read(open.path()).unwrap(), b"some more");
    }
}
