//! A job that compiles: clang's front end and optimizer write IR, and seldag makes the code.

use std::ffi::OsString;
use std::path::Path;

use super::job::Job;
use super::{Driver, Stop, print_error};
use crate::cli::report;
use crate::ir::verdicts::is_among;
use crate::pipeline::{self, Options};
use crate::support::diagnostic::Diagnostic;
use crate::support::files;
use crate::support::source::Source;
use crate::trace::Record;

/// What the front end is not told. Vectors would only be taken apart again, and debug information is never split.
const WITHHELD: &str = "-vectorize-loops -vectorize-slp -split-dwarf-file -split-dwarf-output";

impl Driver {
    pub(super) fn compile(&self, job: &Job) -> Result<(), Stop> {
        let (_, mut warnings) = self.judge(job)?;
        let options = self.compiler_options(job)?;
        let ir = self.scratch.folder().join("module.ll");
        // A plug-in may keep the front end from writing any, and the last job's must not be taken for it.
        let _ = std::fs::remove_file(&ir);
        self.run(&front_end(job, &ir))?;
        let source = Source::decode(format!("<IR of {}>", job.source_name()), files::read(&ir)?)?;
        let compiled = pipeline::compile(&source, &options).map_err(|mut errors| {
            let last = errors.last_mut().filter(|last| last.location().is_some_and(|at| at.file() == source.name));
            if let Some(last) = last.filter(|_| !job.has("-debug-info-kind")) {
                last.notes.push("help: -S -emit-llvm shows this IR, and -g adds the line of the source".into());
            }
            Stop::Beyond(errors)
        })?;

        warnings.extend(compiled.warnings);
        warnings.iter().filter(|_| !job.has("-w")).for_each(report);
        print_error(compiled.log.as_bytes());
        if let Some(file) = job.get("-stack-usage-file") {
            self.scratch.write(&file.path(), stack_usage(job, &compiled.records).as_bytes())?;
        }
        Ok(self.write_result(job, &compiled.contents)?)
    }

    fn compiler_options(&self, job: &Job) -> Result<Options, Diagnostic> {
        let is_text = job.action().is_some_and(|action| action.name == "-S");
        let mut flags = vec![format!("--filetype={}", if is_text { "asm" } else { "obj" })];
        flags.extend(job.text("-O").is_none_or(|level| level == "0").then(|| "-O0".into()));
        for (theirs, ours) in [
            ("-ffunction-sections", "--function-sections"),
            ("-fdata-sections", "--data-sections"),
            ("-fstack-size-section", "--stack-size-section"),
            ("-mrelocation-model", "--relocation-model="),
            ("-mcmodel", "--code-model="),
            ("-target-abi", "--target-abi="),
        ] {
            flags.extend(job.text(theirs).map(|value| format!("{ours}{value}")));
        }
        let mut options = self.arguments.options(flags)?;
        options.include_folders.extend(job.include_folders());
        options.default_features = Some(job.features());
        options.emulates_thread_locals = job.has("-femulated-tls");
        options.forbids_outlining = job.all("-mllvm").any(|flag| flag.text() == "-enable-machine-outliner=never");
        options.trace.keeps_frames = job.has("-stack-usage-file");
        Ok(options)
    }
}

/// `job`, stopped before its code generator.
fn front_end(job: &Job, ir: &Path) -> Job {
    let mut words = Vec::<OsString>::new();
    for flag in job.flags().filter(|flag| !is_among(&flag.name, WITHHELD)) {
        match &*flag.name {
            "-emit-obj" | "-S" => words.push("-emit-llvm".into()),
            "-o" => words.extend(["-o".into(), ir.into()]),
            _ => words.extend_from_slice(&job.words[flag.words]),
        }
    }
    Job { program: job.program.clone(), words }
}

/// The contents of a `.su` file.
fn stack_usage(job: &Job, records: &[Record]) -> String {
    let file = job.input().display();
    let line = |(function, bytes, is_dynamic)| {
        format!("{file}:{function}\t{bytes}\t{}\n", if is_dynamic { "dynamic" } else { "static" })
    };
    records.iter().filter_map(Record::frame).map(line).collect()
}
