//! `seldag cc` and `seldag c++`, the compiler driver.
//!
//! Clang's driver turns the command line into jobs, which it prints under `-###`. They are run here, in order: one that
//! compiles or assembles is taken over, and any other is run as it stands.

mod arguments;
mod assemble;
mod clang;
mod compile;
mod job;
mod scratch;
mod words;

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};

use self::arguments::Arguments;
use self::clang::Clang;
use self::job::{Job, Kind};
use self::scratch::Scratch;
use super::{Errors, Tool, files, report};
use crate::ir::verdicts::Subject;
use crate::mc::Machine;
use crate::pipeline::System;
use crate::support::diagnostic::{Diagnostic, Severity, printable};
use crate::support::files::{failure, is_ordinary};
use crate::targets;

const OWN_ARGUMENTS: &str = "\
Besides clang's arguments:
  -Xseldag FLAG      Pass on a flag of `seldag llc`, such as -rules=FILE or -explain
  -fseldag-fallback  Let clang compile a file that seldag cannot

The variable CLANG names the clang to run. Without it, `clang` is found on PATH.";

/// Compile, assemble and link as clang does, with seldag making the code
#[derive(clap::Parser)]
#[command(after_help = OWN_ARGUMENTS, disable_version_flag = true)]
pub(super) struct Cc {
    /// Any that clang takes
    arguments: Vec<OsString>,
}

/// The same for C++, as clang++ does
#[derive(clap::Parser)]
#[command(after_help = OWN_ARGUMENTS, disable_version_flag = true)]
pub(super) struct Cxx {
    /// Any that clang++ takes
    arguments: Vec<OsString>,
}

impl Tool for Cc {
    const LLVM_NAME: Option<&str> = Some("clang");
    const IS_DRIVER: bool = true;

    fn run(self) -> Result<ExitCode, Errors> {
        drive(self.arguments)
    }
}

impl Tool for Cxx {
    const LLVM_NAME: Option<&str> = Some("clang++");
    const IS_DRIVER: bool = true;

    fn run(self) -> Result<ExitCode, Errors> {
        drive([vec!["--driver-mode=g++".into()], self.arguments].concat())
    }
}

/// Why a job has no result.
enum Stop {
    /// Another program has failed, and has said why.
    Status(u8),
    /// The input is beyond seldag, though perhaps not beyond clang.
    Beyond(Vec<Diagnostic>),
    Errors(Vec<Diagnostic>),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(vec![error])
    }
}

struct Driver {
    arguments: Arguments,
    scratch: Scratch,
    is_verbose: bool,
    /// A copy of the current job's input, if that is a pipe and a fallback might have to read it again.
    piped_input: Option<PathBuf>,
}

fn drive(given: Vec<OsString>) -> Result<ExitCode, Errors> {
    let arguments = Arguments::new(given)?;
    let clang = Clang::find(arguments.for_clang.clone())?;
    let is_verbose = arguments.has("-v") || arguments.has("--verbose");
    let mut driver = Driver { arguments, scratch: Scratch::new()?, is_verbose, piped_input: None };
    let plan = clang.plan(&driver.scratch, is_verbose)?;
    if plan.status.success() && plan.jobs.is_empty() || driver.arguments.has("-###") {
        // A probe such as `--version`.
        return Ok(status_of(clang.run(&driver.scratch)?).into());
    }
    print_error(&plan.messages);
    if !plan.status.success() {
        return Ok(status_of(plan.status).into());
    }
    driver.check_driver_flags(&plan.jobs)?;

    // As under clang, a failure stops only the jobs that need its result.
    let (mut status, mut missing, mut has_lost_dependencies) = (None, Vec::new(), false);
    for job in &plan.jobs {
        let is_blocked = job.all("").any(|input| missing.contains(&input.path()));
        let failure = if is_blocked { status } else { driver.carry_out(job).err().map(report_stop) };
        if failure.is_some() {
            missing.extend(job.output().filter(|path| !files::is_standard_stream(path)));
            // Without its dependency file, which clang removes if a header is missing, make would take the old object
            // for current.
            has_lost_dependencies =
                job.get("-dependency-file").map_or(is_blocked && has_lost_dependencies, |file| !file.path().exists());
            if let Some(stale) = job.output().filter(|path| has_lost_dependencies && is_ordinary(path)) {
                let _ = std::fs::remove_file(stale);
            }
        }
        status = status.or(failure);
    }
    Ok(status.unwrap_or(0).into())
}

impl Driver {
    /// Clang's driver acts on these itself, and not under `-###`.
    fn check_driver_flags(&self, jobs: &[Job]) -> Result<(), Diagnostic> {
        let is_given = |flag: &str| {
            self.arguments.for_clang.iter().any(|word| word.as_encoded_bytes().starts_with(flag.as_bytes()))
        };
        if is_given("-working-directory") || jobs.iter().any(|job| job.has("-working-directory")) {
            return Err(Diagnostic::error("`-working-directory` is not supported").help("change directory first"));
        }
        for flag in ["-MJ", "-gen-cdb-fragment-path"].into_iter().filter(|flag| is_given(flag)) {
            report(&Diagnostic::warning(format!("`{flag}` is ignored, so no compilation database is written")));
        }
        Ok(())
    }

    fn carry_out(&mut self, job: &Job) -> Result<(), Stop> {
        self.piped_input = None;
        let take_over = match job.kind() {
            Kind::Compile => Self::compile,
            Kind::Assemble => Self::assemble,
            Kind::Other => return self.run(job),
        };
        let input = Path::new(job.input());
        if self.arguments.falls_back && !is_ordinary(input) {
            let copy = self.scratch.folder().join("input");
            self.scratch.write(&copy, &files::read_bytes(input)?)?;
            self.piped_input = Some(copy);
        }
        match take_over(self, job) {
            Err(Stop::Beyond(reasons)) if self.arguments.falls_back && !self.blames_rules(&reasons)? => {
                let reason = reasons.iter().find(|it| it.severity == Severity::Error).map_or("", Diagnostic::message);
                let note = format!("note: clang compiles `{}`, since seldag cannot: {reason}", job.source_name());
                print_error(format!("{}\n", printable(&note)).as_bytes());
                self.run(job)
            }
            outcome => outcome,
        }
    }

    fn blames_rules(&self, errors: &[Diagnostic]) -> Result<bool, Diagnostic> {
        let files = self.arguments.options(Vec::new())?.rules;
        Ok(errors
            .iter()
            .filter_map(Diagnostic::location)
            .any(|at| files.iter().any(|file| file == Path::new(at.file()))))
    }

    /// The machine that `job` is for, and warnings about the options that will have no effect.
    fn judge(&self, job: &Job) -> Result<(Machine, Vec<Diagnostic>), Stop> {
        let triple = job.text("-triple").unwrap_or_default();
        let found = targets::machine(&triple).and_then(|machine| Ok((machine, targets::backend(machine)?)));
        let (machine, backend) = found.map_err(|error| {
            let advice = format!("clang's target is {triple}; choose another with --target, or add -fseldag-fallback");
            Stop::Beyond(vec![error.help(advice)])
        })?;
        let verdicts = targets::verdicts(backend);
        System::new(&triple, verdicts).map_err(|error| Stop::Beyond(vec![error]))?;
        let (mut complaints, is_assembly) = (Vec::new(), job.kind() == Kind::Assemble);
        for flag in job.flags().skip(1).filter(|flag| !flag.name.is_empty()) {
            let (value, whole) = (flag.text(), format!("{}={}", flag.name, flag.text()));
            let complaint =
                match [&*whole, &flag.name].into_iter().find(|it| verdicts.get(Subject::ClangFlag, it).is_some()) {
                    Some(name) => verdicts.complaint(Subject::ClangFlag, name, &value),
                    None if flag.name == "-mllvm" => Some(Diagnostic::warning(format!(
                        "`-mllvm {value}` does not reach seldag's code generator or assembler"
                    ))),
                    // Nothing else will read it.
                    None if is_assembly => {
                        Some(Diagnostic::error(format!("the assembler's option `{}` is not supported", flag.name)))
                    }
                    None => None,
                };
            complaints.extend(complaint.filter(|complaint| !complaints.contains(complaint)));
        }
        let (errors, warnings): (Vec<_>, _) = complaints.into_iter().partition(|it| it.severity == Severity::Error);
        if errors.is_empty() { Ok((machine, warnings)) } else { Err(Stop::Beyond(errors)) }
    }

    fn write_result(&self, job: &Job, contents: &[u8]) -> Result<(), Diagnostic> {
        self.scratch.write(&job.output().unwrap_or_else(|| "-".into()), contents)
    }

    /// Runs a job as it stands.
    fn run(&self, job: &Job) -> Result<(), Stop> {
        let mut job = job.clone();
        if let (Some(_), Some(input)) = (&self.piped_input, job.words.last_mut()) {
            *input = "-".into();
        }
        if self.is_verbose {
            print_error(&job.line());
        }
        let start = |words: &[OsString]| {
            let mut command = Command::new(&job.program);
            command.args(words);
            if let Some(copy) = &self.piped_input {
                command.stdin(std::fs::File::open(copy)?);
            }
            self.scratch.run(&mut command, job.output().filter(|path| !files::is_standard_stream(path)))
        };
        let ended = match start(&job.words) {
            Err(error) if error.kind() == io::ErrorKind::ArgumentListTooLong => start(&[self.response_file(&job)?]),
            ended => ended,
        };
        let status = ended.map_err(|error| cannot_run(&job.program, &error))?.status;
        if !status.success() && !is_closed_pipe(status) && (!job.is_clangs() || status.code().is_none()) {
            let error = Diagnostic::error(format!("`{}` has failed ({status})", job.program.display()));
            report(&if self.is_verbose { error } else { error.help("-v shows the command") });
        }
        if status.success() { Ok(()) } else { Err(Stop::Status(status_of(status))) }
    }

    /// The one word that stands for all of `job`'s.
    fn response_file(&self, job: &Job) -> Result<OsString, Diagnostic> {
        let (path, mut text) = (self.scratch.folder().join("arguments"), Vec::new());
        job.words.iter().for_each(|word| words::append(&mut text, word, true));
        self.scratch.write(&path, &text)?;
        Ok([OsStr::new("@"), path.as_os_str()].into_iter().collect())
    }
}

/// Returns the exit status.
fn report_stop(stop: Stop) -> u8 {
    match stop {
        Stop::Status(status) => status,
        Stop::Beyond(errors) | Stop::Errors(errors) => {
            errors.iter().for_each(report);
            1
        }
    }
}

/// The reader of the output has seen enough, as `head` does.
fn is_closed_pipe(status: ExitStatus) -> bool {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status) == Some(signal_hook::consts::SIGPIPE);
    #[cfg(not(unix))]
    false
}

fn status_of(status: ExitStatus) -> u8 {
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)
}

fn cannot_run(program: &OsStr, error: &io::Error) -> Diagnostic {
    failure("run", format_args!("`{}`", program.display()), error)
}

fn print_error(text: &[u8]) {
    let _ = io::stderr().write_all(text);
}
