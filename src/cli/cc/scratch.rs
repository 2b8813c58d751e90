//! Runs programs and holds temporary files, so that neither outlives the driver, however it ends.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use tempfile::TempDir;

use crate::support::diagnostic::Diagnostic;
use crate::support::files;

/// What there is to clear away. Whoever changes the folder holds the lock, or is the child.
struct Litter {
    folder: Option<TempDir>,
    child: Option<u32>,
    output: Option<Draft>,
}

static LITTER: Mutex<Litter> = Mutex::new(Litter { folder: None, child: None, output: None });

fn litter() -> MutexGuard<'static, Litter> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that another program is about to write.
struct Draft {
    path: PathBuf,
    before: Option<(SystemTime, u64)>,
}

impl Draft {
    /// `None` for anything but an ordinary file.
    fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
        let metadata = path.symlink_metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// A file that the program has not touched stays.
    fn discard(self) {
        if Self::stamp(&self.path).is_some_and(|now| Some(now) != self.before) {
            let _ = std::fs::remove_file(self.path);
        }
    }
}

/// The one temporary folder of this process.
pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new() -> Result<Self, Diagnostic> {
        // The hook ends the process, so no destructor runs.
        let report_fault = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            drop(LITTER.try_lock().map(|mut litter| litter.folder.take()));
            report_fault(panic);
        }));
        #[cfg(unix)]
        signals::watch().map_err(|error| files::failure("watch for", "signals", &error))?;

        let mut litter = litter();
        let folder = TempDir::with_prefix("seldag-").map_err(|error| {
            files::failure(
                "make",
                format_args!("a folder in `{}`", std::env::temp_dir().display()),
                &error.kind().into(),
            )
        })?;
        Ok(Self(litter.folder.insert(folder).path().into()))
    }

    pub(super) fn folder(&self) -> &Path {
        &self.0
    }

    /// Writes a result, which may be in the folder.
    pub(super) fn write(&self, path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
        let _litter = path.starts_with(&self.0).then(litter);
        crate::cli::files::write_output(path, contents)
    }

    /// If the program fails, what it has written of `output` is removed.
    pub(super) fn run(&self, command: &mut Command, output: Option<PathBuf>) -> io::Result<Output> {
        let child = {
            let mut litter = litter();
            let output = output.map(|path| Draft { before: Draft::stamp(&path), path });
            let child = command.spawn()?;
            (litter.child, litter.output) = (Some(child.id()), output);
            child
        };
        let ended = child.wait_with_output();
        let mut litter = litter();
        litter.child = None;
        let failed = !ended.as_ref().is_ok_and(|ended| ended.status.success());
        litter.output.take().filter(|_| failed).into_iter().for_each(Draft::discard);
        #[cfg(unix)]
        if let Some(signal) = ended.as_ref().ok().and_then(|ended| signals::interruption(ended.status)) {
            signals::die(litter, signal);
        }
        ended
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        litter().folder = None;
    }
}

#[cfg(unix)]
mod signals {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

    use super::*;
    use crate::cli::interruptions::{INTERRUPTIONS, not_ignored};

    pub(super) fn watch() -> io::Result<()> {
        let mut signals = signal_hook::iterator::Signals::new(not_ignored())?;
        let wait = move || {
            if let Some(signal) = signals.forever().next() {
                die(litter(), signal);
            }
        };
        std::thread::Builder::new().spawn(wait).map(drop)
    }

    /// A terminal interrupts the child too, which may be noticed first.
    pub(super) fn interruption(status: ExitStatus) -> Option<i32> {
        status.signal().filter(|signal| INTERRUPTIONS.contains(signal))
    }

    /// Keeps the lock to the end, so that nothing new is started or written.
    pub(super) fn die(mut litter: MutexGuard<Litter>, signal: i32) -> ! {
        if let Some(child) = litter.child.and_then(|id| Pid::from_raw(id as i32)) {
            let _ = kill_process(child, Signal::TERM);
            let _ = waitpid(Some(child), WaitOptions::empty());
        }
        litter.output.take().into_iter().for_each(Draft::discard);
        litter.folder = None;
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal)
    }
}
