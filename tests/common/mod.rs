//! Runs `seldag` and other programs for the end-to-end tests.

pub mod float_ir;
pub mod loop_ir;
#[cfg(unix)]
pub mod manual;
pub mod random_ir;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const SELDAG: &str = env!("CARGO_BIN_EXE_seldag");

/// A path below the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Programs that each check for a kind of miscompile. `main` returns 0 or the number of the failing check.
pub fn pitfalls() -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        repository("tests/pitfalls").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.sort();
    paths
}

/// A temporary folder in which programs run, so that tests name their files by relative paths.
pub struct Sandbox(tempfile::TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"))
    }

    /// Runs a command line such as `seldag llc in.ll`, split at white space. `seldag` is the binary under test.
    pub fn run(&self, line: &str) -> Outcome {
        self.pipe(line, "")
    }

    /// As [`Self::run`], with `input` on standard input.
    pub fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Outcome {
        self.run_words(line.split_whitespace(), input)
    }

    /// As [`Self::pipe`], for words that may hold spaces. A missing program fails the test.
    pub fn run_words(&self, words: impl IntoIterator<Item: AsRef<OsStr>>, input: impl AsRef<[u8]>) -> Outcome {
        let mut words = words.into_iter();
        let program = words.next().expect("a program's name");
        let mut command = Command::new(if program.as_ref() == "seldag" { SELDAG.as_ref() } else { program.as_ref() });
        command.args(words).current_dir(&self.0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // The program is free to leave its input unread.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        Outcome {
            command: format!("{command:?}"),
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    command: String,
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Asserts status 0 and returns standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        self.expect_status(0).stdout
    }

    /// Asserts status 1, without an internal fault, and returns standard error.
    #[track_caller]
    pub fn fails(self) -> String {
        self.expect_status(1).stderr
    }

    #[track_caller]
    pub fn expect_status(self, expected: i32) -> Self {
        let Self { command, status, stdout, stderr } = &self;
        let as_expected = *status == Some(expected) && !stderr.contains("internal fault");
        assert!(as_expected, "{command} ended with {status:?}, not {expected}\n{stdout}{stderr}");
        self
    }
}
