//! `seldag bisect`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Arg;
use indexmap::IndexSet;

use super::comparison::Reference;
use super::run::Entry;
use super::trial::{self, UserCommand};
use super::{Errors, Tool, files};
use crate::pipeline::{self, Compiled, FileType, Options};
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;
use crate::trace;

/// Find the first rewrite that makes a command fail on the compiled output
///
/// The command gets the output on its standard input, and the name of a file that holds it in place of each `{}`.
#[derive(clap::Parser)]
#[command(mut_args = exclude_command)]
pub(super) struct Bisect {
    /// The IR to compile
    input: PathBuf,
    /// Exits with 0 when the output is good
    #[arg(last = true, required_unless_present = "against_interpreter")]
    command: Vec<OsString>,
    /// Stop the command after this long, and count that as a failure
    #[arg(long, value_name = "SECONDS", value_parser = trial::seconds, conflicts_with = "against_interpreter")]
    timeout: Option<Duration>,
    /// In place of a command, compare the result and the output on the simulator with those in the interpreter
    #[arg(long)]
    against_interpreter: bool,
    #[command(flatten, next_help_heading = "With --against-interpreter")]
    entry: Entry,
    #[command(flatten, next_help_heading = "Compiling")]
    options: Options,
}

/// A command runs the program in its own way.
fn exclude_command(flag: Arg) -> Arg {
    let is_for_comparing =
        ["against_interpreter", "entry_function", "args", "max_steps"].contains(&flag.get_id().as_str());
    if is_for_comparing { flag.conflicts_with("command") } else { flag }
}

/// What tells good code from bad.
enum Judge {
    Command(UserCommand),
    Interpreter(Box<Reference>),
}

struct Search {
    source: Source,
    options: Options,
    judge: Judge,
}

impl Tool for Bisect {
    fn run(mut self) -> Result<ExitCode, Errors> {
        self.options.read_rules()?;
        let source = files::read_source(&self.input)?;
        let judge = match self.against_interpreter {
            true => Judge::Interpreter(Reference::new(&source, &self.entry, &self.options)?.into()),
            false => Judge::Command(UserCommand::new(self.command, self.timeout)?),
        };
        let search = Search { source, options: self.options, judge };

        let usual = search.options.trace.quiet();
        let total = trace::rewrite_count(&search.compile(&usual)?.records);
        if search.passes(&usual, &format!("with all {total} rewrites"))? {
            let fact = match search.judge {
                Judge::Command(_) => "the command passes on the usual output",
                Judge::Interpreter(_) => "the simulator agrees with the interpreter",
            };
            return Err(Diagnostic::error(format!("{fact}, so there is nothing to find")).into());
        }
        files::print(match search.failure(&search.limited(0), "with -rule-limit=0")? {
            None => search.blame_combine(total)?,
            Some(account) => search.blame_later_stage(account)?,
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A count that fails while the one before it passes, given that 0 passes and `total` fails.
fn first_failing(total: u64, passes: impl Fn(u64) -> Result<bool, Errors>) -> Result<u64, Errors> {
    let (mut good, mut bad) = (0, total);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if passes(middle)? { &mut good } else { &mut bad }) = middle;
    }
    Ok(bad)
}

impl Search {
    fn blame_combine(&self, total: u64) -> Result<String, Errors> {
        let bad =
            first_failing(total, |limit| self.passes(&self.limited(limit), &format!("with -rule-limit={limit}")))?;
        let good = bad.saturating_sub(1);
        let records = self.compile(&self.limited(bad).explaining())?.records;
        let unsteady = || Diagnostic::error("the command both passes and fails on the same output");
        let (function, rewrite) = trace::combines(&records).last().ok_or_else(unsteady)?;
        let (file, line, rule) = (&self.source.name, rewrite.line(), &rewrite.rule);
        let second = self.blame_pass(&self.limited(bad))?;
        let second = second.map(|it| format!("\nthat combine may be right, and only expose a later fault:\n{it}"));
        Ok(format!(
            "\n{file}:{line}: in {function}: rewrite {bad}, by {rule}, is the first to fail\n  {}\n\
             help: compare -rule-limit={good} with -rule-limit={bad}, or try -disable-rule={}@{function}\n",
            rewrite.summary, rule.name
        ) + &second.unwrap_or_default())
    }

    /// Searches the optional rewrites of machine code that are made under `failing`, each taken for a whole function.
    fn blame_pass(&self, failing: &trace::Options) -> Result<Option<String>, Errors> {
        let records = self.compile(&failing.clone().explaining())?.records;
        let made = IndexSet::<_>::from_iter(trace::optional_rewrites(&records));
        let total = made.len() as u64;
        let passes_with = |count: u64| {
            let mut trace = failing.clone();
            let later = made.iter().skip(count as usize);
            trace.disable_rule.extend(later.map(|(function, name)| format!("{name}@{function}")));
            let circumstances = match count {
                0 => "without the optional rewrites of machine code".into(),
                _ => format!("with {count} of the {total} rewrites of machine code"),
            };
            // Code can be too large for its branches without them.
            self.compiles_and_passes(&trace, &circumstances)
        };
        if total == 0 || !passes_with(0)? {
            return Ok(None);
        }
        let (function, name) = made[first_failing(total, passes_with)? as usize - 1];
        Ok(Some(format!(
            "in {function}: {name} is the first rewrite of machine code to fail\n\
             help: try -disable-rule={name}@{function}; -debug-only=passes shows what it does\n"
        )))
    }

    /// No combine is at fault, so tries doing without the rewrites of passes, and then without each chosen pattern.
    fn blame_later_stage(&self, account: String) -> Result<String, Errors> {
        if let Some(verdict) = self.blame_pass(&self.limited(0))? {
            return Ok(format!("\n{verdict}"));
        }
        let records = self.compile(&self.limited(0).explaining())?.records;
        let mut seen = BTreeSet::new();
        for rule in trace::patterns(&records).filter(|rule| rule.place().is_some() && seen.insert(&rule.name)) {
            let mut trace = self.limited(0);
            trace.disable_rule.push(rule.name.clone());
            // Many patterns have no stand-in.
            if self.compiles_and_passes(&trace, &format!("without {}", rule.name))? {
                return Ok(format!("\nthe pattern {rule} makes it fail\nhelp: try -disable-rule={}\n", rule.name));
            }
        }
        let (what, help) = match self.judge {
            Judge::Command(_) => ("command", "check the command on output that is known to be good, then try -O0"),
            Judge::Interpreter(_) => ("program", "`seldag reduce --against-interpreter` can shrink it"),
        };
        let mut error = Diagnostic::error(format!(
            "the {what} fails with no rewrites too, and no pass or single pattern is at fault"
        ));
        error.notes.push(account);
        Err(error.help(help).into())
    }

    fn limited(&self, limit: u64) -> trace::Options {
        let mut trace = self.options.trace.quiet();
        trace.rule_limit = Some(limit);
        trace
    }

    fn options(&self, trace: &trace::Options) -> Options {
        Options { trace: trace.clone(), ..self.options.clone() }
    }

    fn compile(&self, trace: &trace::Options) -> Result<Compiled, Vec<Diagnostic>> {
        pipeline::compile(&self.source, &self.options(trace))
    }

    fn passes(&self, trace: &trace::Options, circumstances: &str) -> Result<bool, Errors> {
        Ok(self.failure(trace, circumstances)?.is_none())
    }

    /// Like `passes`, where it is no error if the code cannot be compiled.
    fn compiles_and_passes(&self, trace: &trace::Options, circumstances: &str) -> Result<bool, Errors> {
        match self.passes(trace, circumstances) {
            Err(_) if self.compile(trace).is_err() => Ok(false),
            verdict => verdict,
        }
    }

    /// Judges the code, and prints a line of progress. For bad code it gives a note on what went wrong.
    fn failure(&self, trace: &trace::Options, circumstances: &str) -> Result<Option<String>, Errors> {
        let (timed_out, failure) = match &self.judge {
            Judge::Command(command) => {
                let name = if self.options.filetype == FileType::Obj { "output.o" } else { "output.s" };
                let trial = command.run(name, &self.compile(trace)?.contents)?;
                (trial.timed_out(), (!trial.succeeded()).then(|| trial.account()))
            }
            Judge::Interpreter(reference) => {
                (false, reference.difference(&self.options(trace))?.map(|difference| format!("note: {difference}")))
            }
        };
        let verb = match failure {
            None => "passes",
            Some(_) if timed_out => "times out",
            Some(_) => "fails",
        };
        files::print(format!("{verb} {circumstances}\n"))?;
        if let (Judge::Interpreter(_), Some(difference)) = (&self.judge, &failure) {
            files::print(format!("  {difference}\n"))?;
        }
        Ok(failure)
    }
}
