//! A job that assembles, for which clang is not run at all.

use std::path::Path;

use super::job::{Flag, Job};
use super::{Driver, Stop};
use crate::cli::{files, report};
use crate::debug::AssemblyLines;
use crate::ir::verdicts::Subject;
use crate::mc::{self, Format, Machine, Setup};
use crate::pipeline::Options;
use crate::support::diagnostic::{Diagnostic, Severity};
use crate::support::line_markers::LineMarkers;
use crate::support::source::Source;
use crate::{rules, targets};

impl Driver {
    pub(super) fn assemble(&self, job: &Job) -> Result<(), Stop> {
        let (machine, mut warnings) = self.judge(job)?;
        let options = self.arguments.options(Vec::new())?;
        let machine = configure(job, machine, &options, &mut warnings).map_err(|error| Stop::Beyond(vec![error]))?;
        let source = match &self.piped_input {
            Some(copy) => Source::decode(job.source_name(), files::read_bytes(copy)?)?,
            None => files::read_source(Path::new(job.input()))?,
        };
        let markers = LineMarkers::new(&source);
        let mut lines = lines(job, &markers);
        let setup = Setup {
            include_folders: &[options.include_folders, job.include_folders()].concat(),
            first_statements: &first_statements(job),
            has_attributes: job.all("-mllvm").any(|flag| flag.text().ends_with("-add-build-attributes")),
            watcher: lines.as_mut().map(|lines| lines as _),
        };
        let (object, remarks) = mc::assemble_with(&source, machine, Format::Object, setup)
            .map_err(|errors| Stop::Beyond(markers.relocate(errors)))?;

        let (notes, remarks): (Vec<_>, Vec<_>) =
            markers.relocate(remarks).into_iter().partition(|remark| remark.severity == Severity::Note);
        notes.iter().for_each(report);
        if job.has("-massembler-fatal-warnings") && !job.has("-massembler-no-warn") && !remarks.is_empty() {
            let errors = remarks.into_iter().map(|warning| Diagnostic { severity: Severity::Error, ..warning });
            return Err(Stop::Errors(errors.collect()));
        }
        warnings.iter().chain(&remarks).filter(|_| !job.has("-massembler-no-warn")).for_each(report);
        match job.text("-filetype").as_deref() {
            Some("null") => Ok(()),
            _ => Ok(self.write_result(job, &object)?),
        }
    }
}

/// Clang lists every feature of its processor, so the processor's name adds nothing.
fn configure(
    job: &Job,
    base: Machine,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Machine, Diagnostic> {
    let mut machine = rules::declare(base, &options.rule_files()?)?;
    let (verdicts, features) = (targets::verdicts(targets::backend(base)?), job.features());
    let unknown = machine.features.apply(&features, machine.table().features);
    let turned_on = unknown.iter().filter_map(|item| item.strip_prefix('+'));
    let is_unheard_of = |name: &&str| verdicts.get(Subject::Feature, name).is_none();
    warnings.extend(turned_on.filter(is_unheard_of).filter_map(|it| verdicts.complaint(Subject::Feature, it, "")));
    let (machine, ignored) = machine.configured(options.mcpu.as_deref().unwrap_or_default(), &options.mattr)?;
    warnings.extend(ignored);
    // Clang names an ABI only where an object depends on it.
    machine.for_abi(options.target_abi.as_deref().or(job.text("-target-abi").as_deref()))
}

/// What the job's flags stand for in assembly text.
fn first_statements(job: &Job) -> String {
    let definitions = job.all("--defsym").map(|flag| format!("{}\n", flag.text()));
    let stack_note = job.has("-mnoexecstack").then(|| ".pushsection .note.GNU-stack\n.popsection".into());
    definitions.chain(stack_note).collect()
}

/// `None` without `-g`.
fn lines<'a>(job: &Job, markers: &'a LineMarkers) -> Option<AssemblyLines<'a>> {
    job.get("-debug-info-kind")?;
    let version = job.text("-dwarf-version").and_then(|text| text.parse().ok()).unwrap_or(5);
    let directory = job.get("-fdebug-compilation-dir").map(|flag| flag.bytes.into()).unwrap_or_default();
    let prefix =
        |flag: Flag| memchr::memchr(b'=', flag.bytes).map(|at| (flag.bytes[..at].into(), flag.bytes[at + 1..].into()));
    AssemblyLines::new(markers, version, directory, job.all("-fdebug-prefix-map").filter_map(prefix).collect())
}
