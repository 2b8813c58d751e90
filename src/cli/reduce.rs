//! `seldag reduce`.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Arg;
use indicatif::ProgressBar;

use super::comparison::Reference;
use super::run::Entry;
use super::trial::{self, UserCommand};
use super::{Errors, Tool, files, report};
use crate::pipeline::Options;
use crate::reduce::{Reducer, Test};
use crate::support::diagnostic::Diagnostic;
use crate::support::files::{failure, is_ordinary};
use crate::support::source::Source;

/// The limits on a run without `-timeout`: one for the input, and for a candidate one that follows the input's time.
const FIRST_TIMEOUT: Duration = Duration::from_secs(600);
const LEAST_TIMEOUT: Duration = Duration::from_secs(2);
const SLOWDOWN: u32 = 10;
/// Many candidates loop for ever, so the interpreter gives one only this many steps more than twice the input's.
const SPARE_STEPS: u64 = 10_000;

const CANDIDATE: &str = "candidate.ll";

/// Shrink IR for as long as a command succeeds on it
///
/// The command gets each candidate on its standard input, and the name of a file that holds it in place of each `{}`.
/// An output file always holds the best result so far, so the search can be interrupted.
#[derive(clap::Parser)]
#[command(mut_args = exclude_command)]
pub(super) struct Reduce {
    /// The IR to shrink
    input: PathBuf,
    /// Where to write the result
    #[arg(short, value_name = "FILE")]
    output: PathBuf,
    /// Exits with 0 when the IR is still interesting
    #[arg(last = true, required_unless_present = "against_interpreter")]
    command: Vec<OsString>,
    /// Stop a run after this long, and reject its candidate [default: 2, plus ten times what the input took]
    #[arg(long, value_name = "SECONDS", value_parser = trial::seconds)]
    timeout: Option<Duration>,
    /// In place of a command, keep IR whose result or output on the simulator is not that in the interpreter
    #[arg(long)]
    against_interpreter: bool,
    /// Make only that comparison, of standard input, with so many steps for the interpreter. In a process of its own,
    /// the compiler is free to crash or hang.
    #[arg(long, hide = true)]
    compare_candidate: Option<u64>,
    #[command(flatten, next_help_heading = "With --against-interpreter")]
    entry: Entry,
    #[command(flatten, next_help_heading = "With --against-interpreter")]
    options: Options,
}

/// A command does its own compiling and running, so the flags for those would be ignored.
fn exclude_command(flag: Arg) -> Arg {
    let is_shared = ["input", "output", "command", "timeout"].contains(&flag.get_id().as_str());
    if is_shared { flag } else { flag.conflicts_with("command") }
}

impl Tool for Reduce {
    fn run(self) -> Result<ExitCode, Errors> {
        if let Some(steps) = self.compare_candidate {
            return self.compare(steps);
        }
        let source = files::read_source(&self.input)?;
        let input = if self.input.as_os_str() == "-" { "/dev/stdin".as_ref() } else { self.input.as_path() };
        if input
            .canonicalize()
            .is_ok_and(|input| input.is_file() && self.output.canonicalize().is_ok_and(|it| it == input))
        {
            let error = Diagnostic::error(format!("the result would replace the input, `{}`", source.name));
            return Err(error.help("give -o another name").into());
        }
        let reducer =
            Reducer::new(&source).map_err(|error| error.help("only IR that seldag can read can be reduced"))?;
        let mut command = UserCommand::new(self.words(&source)?, self.timeout.or(Some(FIRST_TIMEOUT)))?;
        command.names_file = !self.against_interpreter;
        let first = command.run(CANDIDATE, source.text.as_bytes())?;
        if !first.succeeded() {
            return Err(self.not_interesting(&source.name, &first).into());
        }
        command.timeout = self.timeout.or(Some(LEAST_TIMEOUT + first.time * SLOWDOWN));

        let is_stream = files::is_standard_stream(&self.output)
            || self.output.exists() && !self.output.is_dir() && !is_ordinary(&self.output);
        let file = (!is_stream).then(|| self.output.clone());
        let mut search =
            Search { command, file, best: String::new(), runs: 1, timeouts: 0, bar: ProgressBar::new_spinner() };
        search.keep(&source.text)?;
        search.report("the input is interesting");
        let outcome = reducer.run(&mut search);
        search.bar.finish_and_clear();
        if !outcome? {
            let error = Diagnostic::error(format!("{} is no longer interesting without its comments", source.name));
            return Err(error
                .help("the test must not depend on comments or line numbers, nor vary between runs")
                .into());
        }
        if is_stream {
            files::write_output(&self.output, &search.best)?;
        }
        search.report("done");
        if search.best.is_empty() {
            let warning = Diagnostic::warning("the command succeeds even on an empty file");
            report(&warning.help("it must read its standard input, or the file whose name replaces `{}`"));
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Reduce {
    fn words(&self, source: &Source) -> Result<Vec<OsString>, Errors> {
        if !self.against_interpreter {
            return Ok(self.command.clone());
        }
        if let Some(pipe) = self.options.rules.iter().find(|path| path.exists() && !is_ordinary(path)) {
            let error =
                Diagnostic::error(format!("`{}` is no file that can be read for each candidate", pipe.display()));
            return Err(error.help("save the rules in a file").into());
        }
        let steps = 2 * Reference::new(source, &self.entry, &self.options)?.steps() + SPARE_STEPS;
        let program = std::env::current_exe().map_err(|error| failure("find", "seldag itself", &error))?;
        let start = [program.into(), "reduce".into(), format!("--compare-candidate={steps}").into()];
        Ok(start.into_iter().chain(std::env::args_os().skip(2)).collect())
    }

    fn compare(self, steps: u64) -> Result<ExitCode, Errors> {
        let mut source = files::read_source("-".as_ref())?;
        source.name = files::input_name(&self.input);
        let mut brief = self.entry.clone();
        brief.max_steps = steps;
        let mut reference = Reference::new(&source, &brief, &self.options)?;
        reference.entry = self.entry;
        let agreement = || Diagnostic::error("the simulator agrees with the interpreter");
        reference.difference(&self.options)?.ok_or_else(agreement)?;
        Ok(ExitCode::SUCCESS)
    }

    fn not_interesting(&self, name: &str, trial: &trial::Trial) -> Diagnostic {
        let what = if self.against_interpreter { "the search for a difference" } else { "the command" };
        let mut error = Diagnostic::error(format!("{what} fails on {name} itself, so there is nothing to reduce"));
        error.notes.push(trial.account());
        if self.against_interpreter {
            return error;
        }
        error.help(
            "it must exit with 0 on IR that shows the fault, which it gets on standard input and in place of `{}`",
        )
    }
}

struct Search {
    command: UserCommand,
    /// The output, if it can be written again and again.
    file: Option<PathBuf>,
    best: String,
    runs: usize,
    timeouts: usize,
    /// Shown only on a terminal.
    bar: ProgressBar,
}

impl Search {
    fn keep(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.best = text.into();
        self.file.iter().try_for_each(|file| files::write_output(file, text))
    }

    fn state(&self) -> String {
        let (lines, bytes) = (self.best.lines().filter(|line| !line.is_empty()).count(), self.best.len());
        let timeouts = if self.timeouts > 0 { format!(" ({} timed out)", self.timeouts) } else { String::new() };
        format!("{lines} lines, {bytes} bytes, after run {}{timeouts}", self.runs)
    }
}

impl Test for Search {
    fn is_interesting(&mut self, candidate: &str) -> Result<bool, Diagnostic> {
        let trial = self.command.run(CANDIDATE, candidate.as_bytes())?;
        self.runs += 1;
        self.timeouts += usize::from(trial.timed_out());
        if trial.succeeded() {
            self.keep(candidate)?;
        }
        self.bar.set_message(self.state());
        Ok(trial.succeeded())
    }

    fn report(&mut self, pass: &str) {
        self.bar.suspend(|| _ = writeln!(std::io::stderr(), "{pass}: {}", self.state()));
    }
}
