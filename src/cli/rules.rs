//! `seldag rules`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::llc::Llc;
use super::{Errors, Tool, files, report};
use crate::combine::{self, lint::Verdict};
use crate::hooks::{Backend, Target};
use crate::mc::Machine;
use crate::mir::Rewrite;
use crate::rules::{self, Rule, RuleSet};
use crate::suite::{self, Runner};
use crate::support::diagnostic::{Diagnostic, Problem, suggestion};
use crate::support::files::failure;
use crate::support::source::Source;
use crate::{syntax, targets};

/// List, show and check the combines and the selection patterns
///
/// --lint and --coverage exit with 1 if they find anything.
#[derive(Parser)]
pub(super) struct Rules {
    /// The rules and instructions to show in full or, with --coverage, the tests, IR files and folders to run
    #[arg(value_name = "NAME|PATH", conflicts_with = "lint")]
    names: Vec<String>,
    /// The architecture or the triple [default: every one, with and without its optional features]
    #[arg(long, visible_alias = "mtriple", value_name = "NAME")]
    march: Option<String>,
    /// Features to turn on or off
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true, requires = "march")]
    mattr: Vec<String>,
    /// Add the rules of this file
    #[arg(long, value_name = "FILE", requires = "march")]
    rules: Vec<PathBuf>,
    /// Report the patterns whose input the combiner rewrites before they can match
    #[arg(long, conflicts_with = "coverage")]
    lint: bool,
    /// List the cases that never fire in the PATHs
    #[arg(long, requires = "names")]
    coverage: bool,
}

/// One target with one set of features.
pub(super) struct Variant {
    backend: &'static Backend,
    target: Box<dyn Target>,
    pub(super) rules: RuleSet,
}

/// A rule by its file and name, or a combine written in Rust.
type Catalogue<'a> = IndexMap<(&'a str, &'a str), Option<&'a Rule>>;

impl Tool for Rules {
    fn run(self) -> Result<ExitCode, Errors> {
        let variants = variants(self.march.as_deref(), &self.mattr, &combine::read_rules(&self.rules)?)?;
        let catalogue = catalogue(&variants);
        let is_clean = match &self.names[..] {
            _ if self.lint => lint(&variants)?,
            paths if self.coverage => self.coverage(&variants, &paths.iter().map(PathBuf::from).collect::<Vec<_>>())?,
            [] => files::print(list(catalogue, &variants)).map(|()| true)?,
            names => show(&catalogue, &variants, names).map(|()| true)?,
        };
        Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// The targets that `march` names, or all. Each comes with and without its optional features, unless `mattr` chooses.
pub(super) fn variants(
    march: Option<&str>,
    mattr: &[String],
    user_files: &[Arc<Source>],
) -> Result<Vec<Variant>, Diagnostic> {
    let wanted = march.map(targets::machine).transpose()?;
    let mut variants = Vec::new();
    for (backend, base) in targets::every_machine() {
        let is_same =
            |wanted: Machine| wanted.isa.llvm_name() == base.isa.llvm_name() && wanted.is_64() == base.is_64();
        if !wanted.is_none_or(is_same) {
            continue;
        }
        let mut machine = rules::declare(wanted.unwrap_or(base), user_files)?;
        let (richest, known) = (machine.with_listed_features(), machine.table().features);
        if let Some(item) = mattr.iter().flat_map(|list| machine.features.apply(list, known)).next() {
            let hint = suggestion(item.trim_start_matches(['+', '-']), known.iter().map(|it| it.name));
            return Err(Diagnostic::error(format!("unknown feature `{item}`{hint}")));
        }
        for machine in
            [machine].into_iter().chain(Some(richest).filter(|it| mattr.is_empty() && it.features != machine.features))
        {
            let target = backend.for_machine(machine).map_err(Diagnostic::error)?;
            variants.push(Variant { backend, rules: combine::load_rules(&*target, user_files)?, target });
        }
    }
    if variants.is_empty() {
        return Err(Diagnostic::error("this architecture has an assembler but no code generator"));
    }
    Ok(variants)
}

impl Rules {
    fn coverage(&self, variants: &[Variant], paths: &[PathBuf]) -> Result<bool, Errors> {
        let log = tempfile::NamedTempFile::new().map_err(|error| failure("create", "a temporary file", &error))?;
        let flag = format!("--coverage-file={}", log.path().display());
        let runner = Runner {
            seldag: std::env::current_exe().map_err(|error| failure("find", "seldag's own executable", &error))?,
            time_limit: Some(Duration::from_secs(600)),
            features: super::test::built_in_features().collect(),
            update: false,
            default_triple: None,
            llc_flags: vec![flag.clone()],
        };
        suite::discover(paths)?.par_iter().try_for_each(|test| -> Result<(), Errors> {
            if test.path.extension().is_some_and(|it| it == "ll")
                && !files::read_source(&test.path)?.text.contains("RUN:")
            {
                return self.compile(&test.path, &flag);
            }
            // A test that fails has still made its rules fire.
            runner.run(test);
            Ok(())
        })?;

        let log = files::read_source(log.path())?.text;
        let fired: BTreeSet<_> = log.lines().filter_map(|line| line.split_once(' ')).collect();
        // Each case by its place, or each combine in Rust by its name, with its line of the report unless it has fired.
        let mut cases = IndexMap::new();
        for Variant { backend, rules, .. } in variants {
            let natives =
                combine::built_in_names().map(|name| (("", name.to_owned()), format!("combine {name} built in\n")));
            let written = rules.all_forms().filter(|(rule, form)| rule.unmet.is_none() && form.can_apply()).map(
                |(rule, form)| {
                    let (file, line, text) =
                        (&rule.source.name, rule.source.line_of(form.place.start), rule.excerpt(form.place));
                    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
                    (
                        (&**file, format!("{} {}", rule.name, form.place.start)),
                        format!("{} {} {file}:{line}: {text}\n", kind(Some(rule)), rule.name),
                    )
                },
            );
            for (key, line) in natives.chain(written) {
                let has_fired = fired.contains(&(backend.isa.llvm_name(), &key.1));
                cases.entry(key).or_insert(Some(line)).take_if(|_| has_fired);
            }
        }
        let (total, idle) = (cases.len(), cases.values().flatten().count());
        files::print(format!(
            "{}{idle} of {total} cases never fire\n",
            cases.into_values().flatten().collect::<String>()
        ))?;
        Ok(idle == 0)
    }

    /// Runs `llc` on a file that has no commands of its own.
    fn compile(&self, path: &Path, flag: &str) -> Result<(), Errors> {
        let march = self.march.iter().map(|name| format!("--march={name}"));
        let mattr = self.mattr.iter().map(|list| format!("--mattr={list}"));
        let rules = self.rules.iter().map(|path| format!("--rules={}", path.display()));
        let fixed = ["llc", "--filetype=null", flag].map(String::from);
        let words =
            fixed.into_iter().chain(march).chain(mattr).chain(rules).chain(["--".into(), path.display().to_string()]);
        Llc::parse_from(words).run().map(drop)
    }
}

fn catalogue(variants: &[Variant]) -> Catalogue<'_> {
    let mut catalogue = Catalogue::new();
    for Variant { rules, .. } in variants {
        let written = rules.rules.iter().map(|rule| ((&*rule.source.name, &*rule.name), Some(rule)));
        for (key, rule) in combine::built_in_names().map(|name| (("", name), None)).chain(written) {
            catalogue.entry(key).or_insert(rule);
        }
    }
    catalogue
}

fn kind(rule: Option<&Rule>) -> &'static str {
    if rule.is_none_or(Rule::is_combine) { "combine" } else { "select " }
}

/// The rewrites of the passes over machine code that can be disabled, by their names.
fn optional_rewrites(variants: &[Variant]) -> IndexMap<&'static str, &'static Rewrite> {
    let all = variants.iter().flat_map(|variant| Rewrite::all(variant.target.rewrites()));
    all.filter(|rewrite| rewrite.is_optional).map(|rewrite| (rewrite.name, rewrite)).collect()
}

fn list(catalogue: Catalogue, variants: &[Variant]) -> String {
    let width = catalogue.keys().map(|(_, name)| name.len()).max().unwrap_or(0);
    let line = |((_, name), rule): (_, Option<&Rule>)| {
        format!("{} {name:width$} {}\n", kind(rule), rule.map_or("built in".into(), Rule::place))
    };
    let rewrite = |Rewrite { name, pass, .. }: &Rewrite| format!("rewrite {name:width$} pass {pass}\n");
    catalogue.into_iter().map(line).chain(optional_rewrites(variants).into_values().map(rewrite)).collect()
}

fn show(catalogue: &Catalogue, variants: &[Variant], names: &[String]) -> Result<(), Diagnostic> {
    let mut texts = Vec::new();
    for name in names {
        let before = texts.len();
        texts.extend(instructions(variants, name));
        texts.extend(
            catalogue.iter().filter(|(key, rule)| key.1 == name && !rule.is_some_and(Rule::is_instruction)).map(
                |(_, rule)| match rule {
                    Some(rule) => format!("{}:\n{}\n", rule.place(), rule.text()),
                    None => format!("`{name}` is a combine written in Rust.\n"),
                },
            ),
        );
        let rewrites = optional_rewrites(variants).into_values().filter(|it| [it.name, it.pass].contains(&&**name));
        texts.extend(
            rewrites.map(|it| format!("`{}` is a rewrite of the pass {}: {}.\n", it.name, it.pass, it.purpose)),
        );
        if texts.len() == before {
            let hint = suggestion(
                name,
                catalogue
                    .keys()
                    .map(|key| key.1)
                    .chain(variants.iter().flat_map(|it| it.target.instructions().rows().map(|(_, row)| row.name))),
            );
            return Err(Diagnostic::error(format!("unknown rule `{name}`{hint}")));
        }
    }
    files::print(texts.join("\n"))
}

/// The declaration of each instruction that has `name` as its name or mnemonic, and what follows from its meaning.
fn instructions(variants: &[Variant], name: &str) -> impl Iterator<Item = String> {
    let mut shown = IndexMap::<_, (String, IndexSet<String>)>::new();
    for Variant { target, rules, .. } in variants {
        for (opcode, row) in target.instructions().rows().filter(|(_, row)| row.name == name || row.mnemonic() == name)
        {
            let Some((declaration, _)) = row.declaration else { continue };
            let (_, notes) = shown.entry((declaration.file_name, row.name)).or_insert_with(|| {
                let source = Source::new(declaration.file_name, declaration.file_text);
                let (line, text) =
                    (source.line_of(declaration.span.start), syntax::with_comment(&source.text, declaration.span));
                let effects: Vec<_> = row.effects.iter_names().map(|(name, _)| name.to_lowercase()).collect();
                let effects = if effects.is_empty() { "none".into() } else { effects.join(", ") };
                (
                    format!("{}:{line}:\n{text}\n# The effects of {}: {effects}\n", source.name, row.name),
                    IndexSet::new(),
                )
            });
            let own = rules.rules.iter().find(|rule| rule.heading.span == declaration.span && rule.is_instruction());
            let obstacle = own.and_then(|rule| rules.obstacle(rule));
            match obstacle.map_or_else(|| rules::derived_cases(&rules.dialect, opcode, !opcode.is_users()), Err) {
                _ if !target.features().contains(row.needs) => {}
                Ok(cases) => notes.extend(cases.iter().map(|case| format!("# Its meaning gives the pattern {case}\n"))),
                Err(why) => notes.extend([format!("# No pattern follows from its meaning: {why}\n")]),
            }
        }
    }
    shown.into_values().map(|(text, notes)| notes.into_iter().fold(text, |text, note| text + &note))
}

/// A case that can match on one variant may be lost on another, so each is reported for the first that loses it.
fn lint(variants: &[Variant]) -> Result<bool, Diagnostic> {
    let richest = variants.last().map(|it| &it.rules).into_iter();
    for (set, rule) in
        richest.flat_map(|set| set.rules.iter().filter(|rule| rule.is_instruction()).map(move |rule| (set, rule)))
    {
        let problem = |why| {
            Problem::warning(rule.heading.name, format!("no pattern follows from the meaning of `{}`", rule.name))
                .note(why)
        };
        set.obstacle(rule).into_iter().for_each(|why| report(&rule.source.locate(problem(why))));
    }
    let verdicts: Vec<_> = variants.par_iter().map(|it| combine::lint::lint(&*it.target, &it.rules)).collect();
    let mut cases = IndexMap::<_, (bool, bool)>::new();
    for (rule, form, verdict) in verdicts.into_iter().flatten() {
        let (is_tried, is_lost) = cases.entry((&rule.source.name, form.place.start)).or_default();
        *is_tried |= !matches!(verdict, Verdict::Untried);
        if let Verdict::Lost(problem) = verdict
            && !std::mem::replace(is_lost, true)
        {
            report(&rule.source.locate(problem));
        }
    }
    let (tried, lost) = (cases.values().filter(|it| it.0).count(), cases.values().filter(|it| it.1).count());
    files::print(format!(
        "{lost} of {tried} patterns lose their input; {} more could not be tried\n",
        cases.len() - tried
    ))?;
    Ok(lost == 0)
}
