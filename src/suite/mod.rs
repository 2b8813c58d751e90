//! Runs and updates tests that carry their own commands in RUN lines, as LLVM's lit does.

mod cause;
mod condition;
mod execute;
mod foreign;
mod functions;
mod plumbing;
mod preprocess;
mod script;
mod self_check;
mod shell;
mod substitution;
mod update;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use self::cause::Cause;
use self::execute::Session;
pub(crate) use self::plumbing::wait_until;
use self::script::Script;
use crate::filecheck::{DEFAULT_COMMENT_PREFIXES, lint};
use crate::support::diagnostic::Diagnostic;
use crate::support::files;
use crate::support::source::Source;

const EXTENSIONS: [&str; 3] = ["ll", "s", "test"];

pub(crate) struct Test {
    pub(crate) path: PathBuf,
    /// Whether the user named this very file, rather than a folder above it.
    is_named: bool,
}

/// The tests at or below `paths`. As in lit, a folder called `Inputs` holds no tests.
pub(crate) fn discover(paths: &[PathBuf]) -> Result<Vec<Test>, Diagnostic> {
    let mut tests = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    let mut pending: Vec<_> = paths.iter().rev().map(|path| (path.clone(), true)).collect();
    while let Some((path, is_named)) = pending.pop() {
        let unreadable = |error| files::failure("read", format_args!("`{}`", path.display()), &error);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_folder = path.is_dir();
        let has_extension = path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|&ours| extension == ours));
        let is_wanted = is_named || !name.starts_with('.') && if is_folder { name != "Inputs" } else { has_extension };
        if !is_wanted || !seen.insert(path.canonicalize().map_err(unreadable)?) {
            continue;
        }
        if is_folder {
            let entries = path.read_dir().map_err(unreadable)?.map(|entry| Ok((entry?.path(), false)));
            let mut entries = entries.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
            entries.sort();
            pending.extend(entries.into_iter().rev());
        } else {
            tests.push(Test { path, is_named });
        }
    }
    Ok(tests)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Passed,
    Updated,
    FailedAsExpected,
    Unsupported,
    PassedUnexpectedly,
    Failed,
}

impl Status {
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::PassedUnexpectedly)
    }
}

pub(crate) struct Report {
    pub(crate) status: Status,
    /// Warnings, then the reason for a failure or the diff of an update.
    pub(crate) details: String,
    /// Of a failure, or of a skip that the test did not ask for.
    pub(crate) cause: Option<Cause>,
}

/// What all tests of one run share.
pub(crate) struct Runner {
    /// This program, which also stands in for LLVM's tools.
    pub(crate) seldag: PathBuf,
    pub(crate) time_limit: Option<Duration>,
    /// The names that are true in REQUIRES, UNSUPPORTED and XFAIL lines.
    pub(crate) features: Vec<String>,
    pub(crate) update: bool,
    /// The target of a command that has no other.
    pub(crate) default_triple: Option<String>,
    /// Added to each command that runs `llc`.
    pub(crate) llc_flags: Vec<String>,
}

struct Failure {
    /// Ready to print.
    text: String,
    cause: Cause,
}

impl Failure {
    fn unless_foreign(self) -> Result<(), Self> {
        if matches!(self.cause, Cause::ForeignTarget(_)) { Ok(()) } else { Err(self) }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { text: format!("{diagnostic}\n"), cause: Cause::of_message(&diagnostic.message) }
    }
}

impl Runner {
    pub(crate) fn run(&self, test: &Test) -> Report {
        let mut details = String::new();
        match self.try_run(test, &mut details) {
            Ok(status) => Report { status, details, cause: None },
            Err(Failure { text, cause: Cause::Other(cause) }) => {
                let absolute = std::path::absolute(&test.path).unwrap_or_else(|_| test.path.clone());
                let unnamed = |cause: String, path: &PathBuf| cause.replace(&*path.to_string_lossy(), "the test");
                let cause = [&absolute, &test.path].into_iter().fold(cause, unnamed);
                Report { status: Status::Failed, details: details + &text, cause: Some(Cause::Other(cause)) }
            }
            Err(foreign) => Report { status: Status::Unsupported, details: String::new(), cause: Some(foreign.cause) },
        }
    }

    fn try_run(&self, test: &Test, details: &mut String) -> Result<Status, Failure> {
        let source = Source::decode(test.path.display().to_string(), files::read(&test.path)?)?;
        let script = Script::parse(&source, &self.features)?;
        if !script.is_supported {
            return Ok(Status::Unsupported);
        }
        if self.update
            && !script.should_fail
            && let Some(diff) = update::update(self, test, &source, &script)?
        {
            details.push_str(&diff);
            return Ok(Status::Updated);
        }

        let mut session = Session::new(self, &test.path, &source, &script)?;
        details.extend(warnings(&source, &script, &session).iter().map(|warning| format!("{warning}\n")));
        match (session.run(&script), script.should_fail) {
            (Ok(()), false) => Ok(Status::Passed),
            (Ok(()), true) => Ok(Status::PassedUnexpectedly),
            (Err(foreign @ Failure { cause: Cause::ForeignTarget(_), .. }), _) => Err(foreign),
            (Err(_), true) => Ok(Status::FailedAsExpected),
            (Err(failure), false) => Err(session.keep_files_for(failure)),
        }
    }
}

/// Of directives that no run of FileCheck will see.
fn warnings(source: &Source, script: &Script, session: &Session) -> Vec<Diagnostic> {
    let checks = session.self_checks(script);
    let used: Vec<_> = checks.iter().flat_map(|check| &check.prefixes).map(String::as_str).collect();
    let stated = checks.iter().flat_map(|check| &check.comment_prefixes).map(String::as_str);
    let comments: Vec<_> = stated.chain(DEFAULT_COMMENT_PREFIXES).collect();
    let mut warnings = lint::misspelt_directives(source, &used, &comments);
    let mut unused = lint::unused_prefixes(source, &used, &comments);
    unused.retain(|unused| warnings.iter().all(|misspelt| misspelt.location != unused.location));
    warnings.append(&mut unused);
    warnings
}

/// `path` as one word for a POSIX shell.
pub(crate) fn quote_path(path: &Path) -> String {
    shell::quote(&path.to_string_lossy())
}
