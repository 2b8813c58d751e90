//! Runs the RUN lines of one test, in a scratch folder of its own.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{self, Child};
use std::time::Instant;

use super::cause::Cause;
use super::foreign::{self, Aim};
use super::plumbing::{Children, Stream, wait_until};
use super::script::{RunLine, Script};
use super::self_check::{self, SelfCheck};
use super::shell::{After, Command, Pipeline, Target, Word, quote, quote_pattern};
use super::substitution::{self, Places};
use super::{Failure, Runner, quote_path};
use crate::support::diagnostic::{Diagnostic, INTERNAL_FAULT, Problem};
use crate::support::files;
use crate::support::source::Source;

/// The programs that this one stands in for.
const LLVM_TOOLS: [&str; 4] = ["llc", "llvm-mc", "llvm-objdump", "FileCheck"];
/// How many bytes of what a failed line printed are shown.
const LOG_REACH: u64 = 1 << 16;

/// The text that a check was about to be run on.
pub(super) struct Intercepted {
    pub(super) check: SelfCheck,
    pub(super) text: String,
}

pub(super) struct Session<'a> {
    runner: &'a Runner,
    source: &'a Source,
    places: Places,
    scratch: tempfile::TempDir,
    working_folder: PathBuf,
    deadline: Option<Instant>,
    wants_block_comments: bool,
    /// That of the pipeline that ran last, and the latest of any pipeline's.
    aim: Option<Aim>,
    latest_aim: Option<Aim>,
}

/// Why a line stopped before its commands could give a verdict.
type Fault = String;

/// A command that has run, and has failed its line.
struct Rejection {
    why: String,
    is_by_filecheck: bool,
}

type Verdict = Result<(), Rejection>;

impl<'a> Session<'a> {
    pub(super) fn new(
        runner: &'a Runner,
        path: &Path,
        source: &'a Source,
        script: &Script,
    ) -> Result<Self, Diagnostic> {
        let subject = std::path::absolute(path).map_err(|error| files::failure("find", path.display(), &error))?;
        let scratch = tempfile::tempdir().map_err(|error| files::failure("create", "a temporary folder", &error))?;
        let mut session = Self {
            runner,
            source,
            places: Places {
                folder: subject.parent().unwrap_or(&subject).into(),
                subject,
                scratch: scratch.path().into(),
            },
            working_folder: scratch.path().into(),
            scratch,
            deadline: runner.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            wants_block_comments: false,
            aim: None,
            latest_aim: None,
        };
        session.wants_block_comments = self_check::wants_block_comments(&source.text, &session.self_checks(script));
        Ok(session)
    }

    /// Has `%s` name a copy of the test with this text.
    pub(super) fn try_out(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.places.subject = self.scratch.path().join(self.places.subject.file_name().unwrap_or_default());
        files::replace(&self.places.subject, text.as_bytes())
    }

    /// Leaves the files that the failing command may need to run again.
    pub(super) fn keep_files_for(self, mut failure: Failure) -> Failure {
        if self.scratch.path().read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            failure.text += &format!("note: the test's temporary files stay in {}\n", self.scratch.keep().display());
        }
        failure
    }

    /// As in lit, a pattern that matches no file stands for itself.
    fn expand(&self, word: &Word) -> Vec<String> {
        let pattern = word.pattern.as_ref().map(|pattern| self.places.expand_pattern(pattern));
        let paths = pattern.map(|pattern| substitution::matches(&pattern, &self.working_folder));
        paths.filter(|paths| !paths.is_empty()).unwrap_or_else(|| vec![self.places.expand(&word.text)])
    }

    fn expand_to_one(&self, word: &Word) -> Result<String, Fault> {
        match <[_; 1]>::try_from(self.expand(word)) {
            Ok([path]) => Ok(path),
            Err(paths) => Err(format!("`{}` must name one file, but matches {}", word.text, paths.len())),
        }
    }

    /// The program and the arguments that `command` stands for.
    fn words(&self, command: &Command) -> Vec<String> {
        self.with_program(command.words.iter().flat_map(|word| self.expand(word)).collect(), str::to_owned)
    }

    /// Has this program stand in for LLVM's tools. `spell` is applied to each word that is added.
    fn with_program(&self, mut words: Vec<String>, spell: fn(&str) -> String) -> Vec<String> {
        let seldag = || spell(&self.runner.seldag.to_string_lossy());
        match words[0].as_str() {
            "seldag" => words[0] = seldag(),
            tool if LLVM_TOOLS.contains(&tool) => words.insert(0, seldag()),
            _ => {}
        }
        if let [program, tool, ..] = &words[..]
            && *program == seldag()
        {
            let flags = self.flags_for(tool);
            words.splice(2..2, flags.iter().map(|flag| spell(flag)));
        }
        words
    }

    /// They go before the command's own flags, which therefore win.
    fn flags_for(&self, tool: &str) -> Vec<String> {
        let triple = |flag| self.runner.default_triple.iter().map(move |triple| format!("{flag}={triple}"));
        let comments = self.wants_block_comments.then(|| "-asm-verbose".into());
        match tool {
            "llc" => self.runner.llc_flags.iter().cloned().chain(triple("-default-triple")).chain(comments).collect(),
            "mc" | "llvm-mc" => triple("-triple").collect(),
            _ => Vec::new(),
        }
    }

    /// What a pipeline compiles or assembles for. One foreign target is enough to make it fail.
    fn aim_of(&self, commands: &[Command]) -> Option<Aim> {
        let aims = commands.iter().filter_map(|command| {
            let words = self.words(command);
            let (_, arguments) = words.split_first().filter(|(program, _)| self.runner.seldag == Path::new(program))?;
            let redirected = command.redirections.iter().filter_map(|(_, target)| match target {
                Target::Read(path) => self.expand_to_one(path).ok(),
                _ => None,
            });
            let reads_test = redirected.chain(arguments.to_vec()).any(|path| self.places.subject == Path::new(&path));
            foreign::aim(arguments, reads_test.then_some(&self.source.text))
        });
        aims.max_by_key(|aim| matches!(aim, Aim::Foreign(_)))
    }

    pub(super) fn self_checks(&self, script: &Script) -> Vec<SelfCheck> {
        let pipelines = script.lines.iter().flat_map(|line| &line.pipelines);
        pipelines.flat_map(|pipeline| &pipeline.commands).filter_map(|command| self.as_self_check(command)).collect()
    }

    fn as_self_check(&self, command: &Command) -> Option<SelfCheck> {
        SelfCheck::recognize(command, &self.places.subject, |word| self.places.expand(word))
    }

    pub(super) fn run(&mut self, script: &Script) -> Result<(), Failure> {
        self.run_lines(script, None)
    }

    /// Runs all but the test's own checks, and returns what those would have read.
    pub(super) fn intercept_checks(&mut self, script: &Script) -> Result<Vec<Intercepted>, Failure> {
        let mut intercepted = Vec::new();
        self.run_lines(script, Some(&mut intercepted)).or_else(Failure::unless_foreign)?;
        Ok(intercepted)
    }

    /// Stops at the first line that fails, unless that is for a foreign target. The lines after that may lack their
    /// input, until one names a target of ours.
    fn run_lines(&mut self, script: &Script, mut intercepted: Option<&mut Vec<Intercepted>>) -> Result<(), Failure> {
        let mut foreign = None;
        for line in &script.lines {
            let Err(failure) = self.run_line(line, intercepted.as_deref_mut()) else { continue };
            match (self.aim.take(), &self.latest_aim) {
                (Some(Aim::Foreign(target)), _) => {
                    foreign.get_or_insert(Failure { cause: Cause::ForeignTarget(target), ..failure });
                }
                (None, Some(Aim::Foreign(_))) if foreign.is_some() => {}
                _ => return Err(failure),
            }
        }
        foreign.map_or(Ok(()), Err)
    }

    fn run_line(&mut self, line: &RunLine, intercepted: Option<&mut Vec<Intercepted>>) -> Result<(), Failure> {
        let mut log = tempfile::tempfile().map_err(|error| files::failure("create", "a temporary file", &error))?;
        let mut again = self.render(line);
        if self.working_folder != self.scratch.path() {
            again = format!("cd {} && {again}", quote_path(&self.working_folder));
        }
        let outcome = self.run_pipelines(&line.pipelines, &log, intercepted);
        let printed = read_back(&mut log, LOG_REACH).unwrap_or_default();
        let (cause, why) = match outcome {
            Err(why) => (None, why),
            Ok(Err(Rejection { why, is_by_filecheck: true })) => (Some(Cause::of_check(&printed)), why),
            Ok(Err(Rejection { why, .. })) => (Cause::of_command(&printed), why),
            // Its status is 1 as for any error, which would satisfy `not`.
            Ok(Ok(())) if printed.contains(INTERNAL_FAULT) => (None, "a command reported a bug in seldag".into()),
            Ok(Ok(())) => return Ok(()),
        };
        let cause = cause.unwrap_or_else(|| Cause::of_message(&why));
        let error = self.source.locate(Problem::error(line.span, why));
        let end = if printed.ends_with('\n') { "" } else { "\n" };
        Err(Failure { text: format!("{error}\n$ {again}\n{printed}{end}"), cause })
    }

    fn run_pipelines(
        &mut self,
        pipelines: &[Pipeline],
        log: &File,
        mut intercepted: Option<&mut Vec<Intercepted>>,
    ) -> Result<Verdict, Fault> {
        let mut verdict = Ok(());
        for Pipeline { after, commands } in pipelines {
            if matches!((after, &verdict), (After::Success, Err(_)) | (After::Failure, Ok(()))) {
                continue;
            }
            self.aim = self.aim_of(commands);
            self.latest_aim = self.aim.clone().or(self.latest_aim.take());
            let (last, feeders) = commands.split_last().expect("a pipeline has a command");
            let check = self.as_self_check(last).filter(|_| last.negations == 0);
            verdict = if let (Some(check), Some(intercepted)) = (check, intercepted.as_deref_mut()) {
                let mut output = tempfile::tempfile().map_err(cannot("create", "a temporary file"))?;
                let verdict = self.run_pipeline(feeders, &output, log)?;
                if let Some(path) = check.input_file.as_deref().filter(|&path| path != "-") {
                    output = self.open(path, File::options().read(true))?;
                }
                let text = read_back(&mut output, u64::MAX).map_err(cannot("read", "the output"))?;
                intercepted.push(Intercepted { check, text });
                verdict
            } else if let ([], [cd, folder]) = (feeders, &self.words(last)[..])
                && cd == "cd"
            {
                self.working_folder =
                    self.working_folder.join(folder).canonicalize().map_err(cannot("enter", folder))?;
                Ok(())
            } else {
                self.run_pipeline(commands, log, log)?
            };
        }
        Ok(verdict)
    }

    /// The first command to fail fails the pipeline.
    fn run_pipeline(&self, commands: &[Command], output: &File, log: &File) -> Result<Verdict, Fault> {
        let mut children = Children(Vec::new());
        let mut input = Stream::Nothing;
        let duplicate = |file: &File| file.try_clone().map(Stream::File).map_err(cannot("duplicate", "a stream"));
        for (index, command) in commands.iter().enumerate() {
            let (next_input, output) = if index + 1 < commands.len() {
                let (reader, writer) = io::pipe().map_err(cannot("create", "a pipe"))?;
                (Stream::Reader(reader), Stream::Writer(writer))
            } else {
                (Stream::Nothing, duplicate(output)?)
            };
            children.0.push(self.spawn(command, [input, output, duplicate(log)?])?);
            input = next_input;
        }

        let mut verdict = Ok(());
        for (command, child) in commands.iter().zip(&mut children.0) {
            let (name, status) = (&command.words[0].text, self.wait(child)?);
            let own = match (status.code(), command.negations % 2 == 1) {
                (None, _) => Err(format!("`{name}` was stopped by {status}")),
                (Some(0), true) => Err(format!("`{name}` succeeded, but `not` expects it to fail")),
                (Some(0), false) | (Some(_), true) => Ok(()),
                (Some(code), false) => Err(format!("`{name}` failed with status {code}")),
            };
            let is_by_filecheck = self_check::filecheck_arguments(command).is_some() && !status.success();
            verdict = verdict.and(own.map_err(|why| Rejection { why, is_by_filecheck }));
        }
        Ok(verdict)
    }

    fn spawn(&self, command: &Command, mut streams: [Stream; 3]) -> Result<Child, Fault> {
        for (descriptor, target) in &command.redirections {
            let open = |path, options: &mut _| self.open(&self.expand_to_one(path)?, options).map(Stream::File);
            streams[*descriptor] = match target {
                Target::Read(path) => open(path, File::options().read(true))?,
                Target::Write(path) => open(path, File::options().write(true).create(true).truncate(true))?,
                Target::Append(path) => open(path, File::options().append(true).create(true))?,
                Target::SameAs(other) => streams[*other].try_clone().map_err(cannot("duplicate", "a stream"))?,
            };
        }
        let words = self.words(command);
        let mut process = process::Command::new(&words[0]);
        for (name, value) in command.environment.iter().filter_map(|setting| setting.split_once('=')) {
            process.env(name, self.places.expand(value));
        }
        let [input, output, errors] = streams;
        process.args(&words[1..]).current_dir(&self.working_folder).stdin(input).stdout(output).stderr(errors);
        process.spawn().map_err(cannot("run", &format!("`{}`", words[0])))
    }

    fn open(&self, path: &str, options: &std::fs::OpenOptions) -> Result<File, Fault> {
        options.open(self.working_folder.join(path)).map_err(cannot("open", &format!("`{path}`")))
    }

    fn wait(&self, child: &mut Child) -> Result<process::ExitStatus, Fault> {
        let is_late = || self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        let status = wait_until(child, is_late).map_err(cannot("wait for", "a command"))?;
        let limit = self.runner.time_limit.unwrap_or_default();
        status.ok_or_else(|| format!("the test ran past its time limit of {limit:?}"))
    }

    /// The line as a POSIX shell would be given it.
    fn render(&self, line: &RunLine) -> String {
        let mut text = String::new();
        for Pipeline { after, commands } in &line.pipelines {
            text += match after {
                After::Anything if text.is_empty() => "",
                After::Anything => "; ",
                After::Success => " && ",
                After::Failure => " || ",
            };
            text += &commands.iter().map(|command| self.render_command(command)).collect::<Vec<_>>().join(" | ");
        }
        text
    }

    fn render_word(&self, word: &Word) -> String {
        match &word.pattern {
            Some(pattern) => quote_pattern(&self.places.expand_pattern(pattern)),
            None => quote(&self.places.expand(&word.text)),
        }
    }

    fn render_command(&self, command: &Command) -> String {
        let mut words = Vec::from_iter((!command.environment.is_empty()).then(|| "env".to_owned()));
        words.extend(command.environment.iter().map(|setting| quote(&self.places.expand(setting))));
        words.extend(self.with_program(command.words.iter().map(|word| self.render_word(word)).collect(), quote));
        for (descriptor, target) in &command.redirections {
            let number = if *descriptor == 2 { "2" } else { "" };
            words.push(match target {
                Target::Read(path) => format!("< {}", self.render_word(path)),
                Target::Write(path) => format!("{number}> {}", self.render_word(path)),
                Target::Append(path) => format!("{number}>> {}", self.render_word(path)),
                Target::SameAs(other) => format!("{number}>&{other}"),
            });
        }
        let text = words.join(" ");
        if command.negations % 2 == 1 { format!("(! {text})") } else { text }
    }
}

fn cannot(verb: &str, what: &str) -> impl FnOnce(io::Error) -> Fault {
    move |error| files::failure(verb, what, &error).message
}

fn read_back(file: &mut File, limit: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
