//! Runs the user's command on a file, for `bisect` and `reduce`.
//!
//! The file exists only during a run. So between runs there is nothing to clear away, and a signal has its usual
//! effect. A command with a time limit has a process group of its own, which ends with the run. Any other stays in
//! ours, where it can use the terminal.

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::suite::wait_until;
use crate::support::diagnostic::Diagnostic;
use crate::support::files::failure;

/// How much of the end of a command's output is shown.
const SHOWN_BYTES: usize = 4096;
const SHOWN_LINES: usize = 20;
/// A process that has left the command's group may keep the pipe open.
const WAIT_FOR_OUTPUT: Duration = Duration::from_secs(1);
/// How long a command has to clean up after it is asked to stop.
const GRACE: Duration = Duration::from_secs(1);

/// The parser of `-timeout`.
pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

pub(super) struct UserCommand {
    words: Vec<OsString>,
    pub(super) timeout: Option<Duration>,
    /// Whether `{}` in the words stands for the file.
    pub(super) names_file: bool,
    is_idle: Arc<AtomicBool>,
    /// The signal that has come during a run, or 0.
    interruption: Arc<AtomicUsize>,
}

pub(super) struct Trial {
    /// `None` if the time ran out.
    status: Option<ExitStatus>,
    pub(super) time: Duration,
    /// The end of its standard output and standard error together.
    pub(super) printed: String,
}

impl UserCommand {
    pub(super) fn new(words: Vec<OsString>, timeout: Option<Duration>) -> Result<Self, Diagnostic> {
        let command =
            Self { words, timeout, names_file: true, is_idle: Arc::new(true.into()), interruption: Arc::default() };
        #[cfg(unix)]
        for signal in super::interruptions::not_ignored() {
            signal_hook::flag::register_conditional_default(signal, command.is_idle.clone())
                .and_then(|_| signal_hook::flag::register_usize(signal, command.interruption.clone(), signal as usize))
                .map_err(|error| failure("watch for", "signals", &error))?;
        }
        Ok(command)
    }

    /// The command gets `contents` on its standard input, and in place of each `{}` the path of a file called `name`.
    pub(super) fn run(&self, name: &str, contents: &[u8]) -> Result<Trial, Diagnostic> {
        self.is_idle.store(false, SeqCst);
        let trial = self.run_in_new_folder(name, contents);
        self.is_idle.store(true, SeqCst);
        #[cfg(unix)]
        if let signal @ 1.. = self.interruption.load(SeqCst) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
        trial
    }

    fn run_in_new_folder(&self, name: &str, contents: &[u8]) -> Result<Trial, Diagnostic> {
        let folder = tempfile::tempdir().map_err(|error| failure("create", "a temporary folder", &error))?;
        let path = folder.path().join(name);
        let input = std::fs::write(&path, contents).and_then(|()| std::fs::File::open(&path));
        let input = input.map_err(|error| failure("write", format_args!("`{}`", path.display()), &error))?;
        let path = path.to_string_lossy();
        let fill = |word: &OsString| {
            word.to_str().filter(|_| self.names_file).map_or(word.clone(), |text| text.replace("{}", &path).into())
        };
        let mut command = Command::new(fill(&self.words[0]));
        command.args(self.words[1..].iter().map(fill)).stdin(input);
        self.watch(command).map_err(|error| failure("run", format_args!("`{}`", self.words[0].display()), &error))
    }

    fn watch(&self, mut command: Command) -> io::Result<Trial> {
        let (reader, writer) = io::pipe()?;
        #[cfg(unix)]
        if self.timeout.is_some() {
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        let (sender, printed) = mpsc::channel();
        std::thread::Builder::new().spawn(move || sender.send(read_end(reader)))?;
        let (start, mut child) = (Instant::now(), command.stdout(writer.try_clone()?).stderr(writer).spawn()?);
        // It holds the pipe open.
        drop(command);
        let is_over = || self.interruption.load(SeqCst) != 0 || self.timeout.is_some_and(|it| start.elapsed() > it);
        let status = wait_until(&mut child, is_over);
        let time = start.elapsed();
        if self.timeout.is_some() {
            end_group(&mut child);
        }
        Ok(Trial { status: status?, time, printed: printed.recv_timeout(WAIT_FOR_OUTPUT).unwrap_or_default() })
    }
}

fn end_group(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let (group, start) = (Pid::from_child(child), Instant::now());
        let _ = kill_process_group(group, Signal::TERM);
        let _ = wait_until(child, || start.elapsed() > GRACE);
        let _ = kill_process_group(group, Signal::KILL);
    }
    let _ = child.kill().and_then(|()| child.wait());
}

fn read_end(mut reader: impl Read) -> String {
    let mut end = Vec::new();
    while let Ok(1..) = reader.by_ref().take(SHOWN_BYTES as u64).read_to_end(&mut end) {
        end.drain(..end.len().saturating_sub(SHOWN_BYTES));
    }
    String::from_utf8_lossy(&end).into()
}

impl Trial {
    pub(super) fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub(super) fn timed_out(&self) -> bool {
        self.status.is_none()
    }

    /// How the command ended and what it printed, as a note for a diagnostic.
    pub(super) fn account(&self) -> String {
        let ending = match self.status.map(|status| (status, status.code())) {
            None => format!("was stopped after {:.1} s, which -timeout can raise,", self.time.as_secs_f64()),
            Some((_, Some(code))) => format!("exited with {code}"),
            Some((status, None)) => format!("ended with {status}"),
        };
        let lines = Vec::from_iter(self.printed.lines().map(|line| format!("\n  {line}")));
        let printed = match lines.len() {
            0 => " nothing",
            1..=SHOWN_LINES => ":",
            _ => ", at the end:",
        };
        format!("note: it {ending} and printed{printed}{}", lines[lines.len().saturating_sub(SHOWN_LINES)..].concat())
    }
}
