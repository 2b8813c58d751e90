//! Finds the user's clang, and asks it which commands a command line stands for.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::{Command, ExitStatus, Stdio};

use super::job::Job;
use super::scratch::Scratch;
use super::words;
use crate::support::diagnostic::Diagnostic;

/// Set while clang is asked, so that a script or a cache that leads back here is noticed.
const ASKING: &str = "SELDAG_IS_ASKING_CLANG";
const ADVICE: &str = "set CLANG to its name or path, as in `CLANG=clang-22`";

/// How the lines start that follow clang's version.
const BANNER: &[&str] = &[
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "Configuration file: ",
    "System configuration file directory: ",
    "User configuration file directory: ",
];

/// Clang with the user's arguments.
pub(super) struct Clang {
    program: OsString,
    arguments: Vec<OsString>,
}

pub(super) struct Plan {
    pub(super) status: ExitStatus,
    /// The errors and warnings of clang's driver, and its version if that was wanted.
    pub(super) messages: Vec<u8>,
    pub(super) jobs: Vec<Job>,
}

impl Clang {
    /// Passes over links to this program.
    pub(super) fn find(arguments: Vec<OsString>) -> Result<Self, Diagnostic> {
        if std::env::var_os(ASKING).is_some() {
            return Err(Diagnostic::error("the clang that seldag runs leads back to seldag").help(ADVICE));
        }
        let name = std::env::var_os("CLANG").filter(|name| !name.is_empty()).unwrap_or_else(|| "clang".into());
        let own = std::env::current_exe().and_then(|path| path.canonicalize()).ok();
        let found = which::which_all(&name).into_iter().flatten().find(|path| path.canonicalize().ok() != own);
        let missing = || format!("seldag needs clang as its front end, but cannot find `{}`", name.display());
        Ok(Self { program: found.ok_or_else(|| Diagnostic::error(missing()).help(ADVICE))?.into(), arguments })
    }

    /// Leaves the whole command to clang.
    pub(super) fn run(&self, scratch: &Scratch) -> Result<ExitStatus, Diagnostic> {
        let ended = scratch.run(Command::new(&self.program).args(&self.arguments), None);
        Ok(ended.map_err(|error| super::cannot_run(&self.program, &error))?.status)
    }

    /// The files that pass from one job to the next are in the folder of `scratch`.
    pub(super) fn plan(&self, scratch: &Scratch, shows_banner: bool) -> Result<Plan, Diagnostic> {
        let mut command = Command::new(&self.program);
        // Clang would decide by looking at the pipe.
        if wants_colours() {
            command.args(["--start-no-unused-arguments", "-fcolor-diagnostics", "--end-no-unused-arguments"]);
        }
        command.arg("-###").args(&self.arguments).env(ASKING, "1").env("TMPDIR", scratch.folder());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let answer = scratch.run(&mut command, None).map_err(|error| super::cannot_run(&self.program, &error))?;

        let mut plan = Plan { status: answer.status, messages: Vec::new(), jobs: Vec::new() };
        let (mut text, mut is_clang) = (&answer.stderr[..], false);
        while !text.is_empty() {
            if text.starts_with(b" \"") {
                plan.jobs.push(take_job(&mut text));
                continue;
            }
            let (line, rest) = text.split_at(memchr::memchr(b'\n', text).map_or(text.len(), |newline| newline + 1));
            let is_version = rest.starts_with(BANNER[0].as_bytes());
            let is_banner = is_version || BANNER.iter().any(|start| line.starts_with(start.as_bytes()));
            is_clang |= line.starts_with(b"InstalledDir: ");
            if line != b" (in-process)\n" && (shows_banner || !is_banner) {
                plan.messages.extend(line);
            }
            text = rest;
        }
        // Another compiler's plan would look empty, and it would then make the code.
        if answer.status.success() && answer.stdout.is_empty() && !is_clang {
            return Err(Diagnostic::error(format!("`{}` is not clang", self.program.display())).help(ADVICE));
        }
        Ok(plan)
    }
}

/// Takes a line of quoted words, in which a word may hold a line break.
fn take_job(text: &mut &[u8]) -> Job {
    let mut words = std::iter::from_fn(|| {
        *text = text.strip_prefix(b" ")?;
        Some(words::take(text))
    });
    let job = Job { program: words.next().unwrap_or_default(), words: words.collect() };
    *text = text.strip_prefix(b"\r").unwrap_or(text);
    *text = text.strip_prefix(b"\n").unwrap_or(text);
    job
}

fn wants_colours() -> bool {
    let is_set = |name, unless| std::env::var_os(name).is_some_and(|value| value != unless);
    std::io::stderr().is_terminal() && is_set("TERM", "dumb") && !is_set("NO_COLOR", "")
}
