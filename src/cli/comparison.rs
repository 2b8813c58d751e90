//! `--against-interpreter`: whether a program does on the simulator what it does in the interpreter.

use super::Errors;
use super::run::{Ended, Entry, File, Run};
use crate::ir::Outline;
use crate::mc::Machine;
use crate::pipeline::Options;
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;
use crate::targets;

/// What the interpreter takes for each undefined byte, in turn: zero, a negative number and a large one.
const FILLERS: [u8; 3] = [0, 0xff, 0x55];

/// The simulator counts machine instructions, so it gets at least this many for each step of the interpreter's.
const INSTRUCTIONS_PER_STEP: u64 = 1000;

/// A program, and what it is meant to do.
pub(super) struct Reference {
    program: [File; 1],
    pub(super) entry: Entry,
    architecture: Machine,
    expected: Ended,
}

impl Reference {
    /// It is an error if the program's behaviour is undefined, or if the IR allows it more than one.
    pub(super) fn new(source: &Source, entry: &Entry, options: &Options) -> Result<Self, Errors> {
        let own = Outline::scan(&source.text).map_err(|problem| source.locate(problem))?.triple;
        let triple = options.march.as_deref().or(options.mtriple.as_deref()).or(own.as_ref().map(|it| &*it.0));
        let no_triple =
            || Diagnostic::error(format!("{} has no target triple", source.name)).help("give one with -mtriple");
        let architecture = targets::machine(triple.ok_or_else(no_triple)?)?;

        let run = Run::quiet(&source.name, entry, options);
        let layout = run.data_layout(architecture)?;
        let expected = run.interpret(source, layout, FILLERS[0])?;
        if let Err(fault) = expected.outcome {
            return Err(fault.help("the program must run to its end in the interpreter, as with `seldag run`").into());
        }
        for &filler in &FILLERS[1..] {
            if differences(&run.interpret(source, layout, filler)?, &expected).is_some() {
                let message = "what the program does depends on `undef`, on uninitialized memory, on an address \
                               or on whether `llvm.fmuladd` is fused";
                return Err(Diagnostic::error(message).help("the simulator is then free to differ").into());
            }
        }
        let program = [File::Ir(Source::new(&source.name, &source.text))];
        Ok(Self { program, entry: entry.clone(), architecture, expected })
    }

    /// How many instructions the interpreter has run.
    pub(super) fn steps(&self) -> u64 {
        self.expected.steps
    }

    /// How the code that `options` give goes wrong, if it does. It is an error if it cannot be compiled or linked.
    pub(super) fn difference(&self, options: &Options) -> Result<Option<String>, Errors> {
        let mut entry = self.entry.clone();
        entry.max_steps = entry.max_steps.max(self.steps().saturating_mul(INSTRUCTIONS_PER_STEP));
        let simulated = Run::quiet("the program", &entry, options).simulate(self.architecture, &self.program)?;
        let describe =
            |[got, wanted]: [String; 2]| format!("on the simulator it {got}, but in the interpreter it {wanted}");
        Ok(differences(&simulated, &self.expected).map(describe))
    }
}

/// What each run does at the first point where they differ.
fn differences(first: &Ended, second: &Ended) -> Option<[String; 2]> {
    let endings = [first, second].map(|ended| match &ended.outcome {
        Ok((_, Some(value))) => format!("returns {value}"),
        Ok((status, None)) => format!("exits with {status}"),
        Err(fault) => format!("stops with `{}`", fault.message()),
    });
    if first.printed == second.printed || first.outcome.is_err() {
        return (endings[0] != endings[1]).then_some(endings);
    }
    let lines = [first, second].map(|ended| Vec::from_iter(ended.printed.split_inclusive(|&byte| byte == b'\n')));
    let index = lines[0].iter().zip(&lines[1]).take_while(|(a, b)| a == b).count();
    let line = |lines: Vec<&[u8]>| lines.get(index).map(|line| format!("\"{}\"", line.escape_ascii()));
    Some(lines.map(|lines| format!("prints {} as line {}", line(lines).unwrap_or("nothing".into()), index + 1)))
}
