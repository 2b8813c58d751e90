//! `seldag bisect`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use super::{Errors, Tool, files};
use crate::pipeline::{self, Compiled, FileType, Options};
use crate::support::diagnostic::Diagnostic;
use crate::support::files::failure;
use crate::support::source::Source;
use crate::trace;

/// Find the first rewrite that makes a command fail on the compiled output
///
/// The command gets the output on its standard input, and the name of a file that holds it in place of each `{}`.
#[derive(clap::Parser)]
pub(super) struct Bisect {
    /// The IR to compile
    input: PathBuf,
    /// Exits with 0 when the output is good
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    options: Options,
}

struct Search {
    source: Source,
    options: Options,
    command: Vec<OsString>,
    output: PathBuf,
}

impl Tool for Bisect {
    fn run(self) -> Result<ExitCode, Errors> {
        let folder = tempfile::tempdir().map_err(|error| failure("create", "a temporary folder", &error))?;
        let output = folder.path().join(if self.options.filetype == FileType::Obj { "output.o" } else { "output.s" });
        let search =
            Search { source: files::read_source(&self.input)?, options: self.options, command: self.command, output };

        let whole = search.compile(search.options.trace.quiet())?;
        let total = trace::rewrite_count(&whole.records);
        if search.passes(&whole, &format!("with all {total} rewrites"))? {
            return Err(Diagnostic::error("the command passes on the usual output, so there is nothing to find").into());
        }
        let verdict = if search.passes_with(0)? { search.blame_rewrite(total)? } else { search.blame_pattern()? };
        files::print(verdict)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Search {
    fn blame_rewrite(&self, total: u64) -> Result<String, Errors> {
        let (mut good, mut bad) = (0, total);
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *(if self.passes_with(middle)? { &mut good } else { &mut bad }) = middle;
        }
        let records = self.compile(self.limited(bad).explaining())?.records;
        let unsteady = || Diagnostic::error("the command both passes and fails on the same output");
        let (function, rewrite) = trace::combines(&records).last().ok_or_else(unsteady)?;
        let (file, line, rule) = (&self.source.name, rewrite.line(), &rewrite.rule);
        Ok(format!(
            "\n{file}:{line}: in {function}: rewrite {bad}, by {rule}, is the first to fail\n  {}\n\
             help: compare -rule-limit={good} with -rule-limit={bad}, or try -disable-rule={}@{function}\n",
            rewrite.summary, rule.name
        ))
    }

    /// No combine is at fault, so tries doing without each pattern that was chosen.
    fn blame_pattern(&self) -> Result<String, Errors> {
        let records = self.compile(self.limited(0).explaining())?.records;
        let mut seen = BTreeSet::new();
        for rule in trace::patterns(&records).filter(|rule| rule.place().is_some() && seen.insert(&rule.name)) {
            let mut trace = self.limited(0);
            trace.disable_rule.push(rule.name.clone());
            // Many patterns have no stand-in.
            if let Ok(compiled) = self.compile(trace)
                && self.passes(&compiled, &format!("without {}", rule.name))?
            {
                return Ok(format!("\nthe pattern {rule} makes it fail\nhelp: try -disable-rule={}\n", rule.name));
            }
        }
        let error = Diagnostic::error("the command fails with no rewrites too, and no single pattern is at fault");
        Err(error.help("check the command on output that is known to be good, then try -O0").into())
    }

    fn limited(&self, limit: u64) -> trace::Options {
        let mut trace = self.options.trace.quiet();
        trace.rule_limit = Some(limit);
        trace
    }

    fn compile(&self, trace: trace::Options) -> Result<Compiled, Vec<Diagnostic>> {
        pipeline::compile(&self.source, &Options { trace, ..self.options.clone() })
    }

    fn passes_with(&self, limit: u64) -> Result<bool, Errors> {
        Ok(self.passes(&self.compile(self.limited(limit))?, &format!("with -rule-limit={limit}"))?)
    }

    fn passes(&self, compiled: &Compiled, circumstances: &str) -> Result<bool, Diagnostic> {
        files::write_output(&self.output, &compiled.contents)?;
        let path = self.output.to_string_lossy();
        let fill = |word: &OsString| word.to_str().map_or(word.clone(), |text| text.replace("{}", &path).into());
        let words: Vec<_> = self.command.iter().map(fill).collect();
        let status = File::open(&self.output).and_then(|input| {
            Command::new(&words[0]).args(&words[1..]).stdin(input).stdout(Stdio::null()).stderr(Stdio::null()).status()
        });
        let passes = status.map_err(|error| failure("run", format!("`{}`", words[0].display()), &error))?.success();
        files::print(format!("{} {circumstances}\n", if passes { "passes" } else { "fails" }))?;
        Ok(passes)
    }
}
