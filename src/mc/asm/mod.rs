//! The assembler: reads statements and drives a [`Builder`], for a whole file or for inline assembly.
//!
//! `reader` walks the statements, through macros and conditionals. A [`Parser`] then reads one statement: a directive
//! from `directives`, or an instruction, which `matcher` compares with the syntax of the rows that have its mnemonic.

mod alternate;
mod comments;
mod data;
mod directives;
mod expression;
mod frames;
mod lines;
mod macros;
mod matcher;
mod parser;
mod reader;
mod register_names;
mod relocations;
mod scope;
mod sections;

use std::path::PathBuf;

pub(super) use matcher::Mnemonics;
pub(crate) use parser::{Mistake, Parsed, Parser};
use reader::{MOST_ERRORS, Reader};
pub(super) use scope::{Prelude, Scope};

use super::{Builder, Chunk, Format, Machine, Module, Section, Symbols};
use crate::support::diagnostic::{Diagnostic, Problem, Span};
use crate::support::source::{Source, refuse_binary};

/// The contents of an output file, and the warnings about it.
pub(crate) type Product = (Vec<u8>, Vec<Diagnostic>);

/// Assembles a file. The warnings come before the errors.
pub(crate) fn assemble(source: &Source, machine: Machine, format: Format) -> Result<Product, Vec<Diagnostic>> {
    assemble_with(source, machine, format, Setup::default())
}

/// What a command line adds to a file.
#[derive(Default)]
pub(crate) struct Setup<'a> {
    pub(crate) include_folders: &'a [PathBuf],
    /// Statements that come before the file's own.
    pub(crate) first_statements: &'a str,
    /// The object gets the build attributes of compiled code, unless the file states others.
    pub(crate) has_attributes: bool,
    pub(crate) watcher: Option<&'a mut dyn Watcher>,
}

/// Adds something of its own as a file is assembled, such as line numbers.
pub(crate) trait Watcher {
    /// `offset` is that of the statement in the file, or of the use of the macro that it comes from.
    fn before_instruction(&mut self, out: &mut Builder, offset: u32);

    fn finish(&mut self, out: &mut Builder);
}

pub(crate) fn assemble_with(
    source: &Source,
    machine: Machine,
    format: Format,
    setup: Setup,
) -> Result<Product, Vec<Diagnostic>> {
    let Setup { include_folders, first_statements, has_attributes, mut watcher } = setup;
    refuse_binary(&source.text, "assembly text").map_err(|problem| vec![source.locate(problem)])?;
    let symbols = Symbols::default();
    let module = Module::new(machine, &symbols, format).map_err(|error| vec![error])?.including_from(include_folders);
    let mut out = Builder::new(&module, None);
    out.assume_section(Section::named(".text"));
    let mut scope = Scope::default();
    if has_attributes {
        machine.isa.preamble(&mut out);
    }
    let mut errors = Reader::new(&mut out, &mut scope).read(first_statements, Some(Span::at(0)));
    let reader = Reader::new(&mut out, &mut scope).watched_by(watcher.as_deref_mut().map(|it| it as _));
    errors.extend(reader.read(&source.text, None));
    scope.finish(&mut out);
    watcher.into_iter().for_each(|watcher| watcher.finish(&mut out));
    out.assume_features(machine.features);

    let locate = |problems: Vec<Problem>| problems.into_iter().take(MOST_ERRORS).map(|problem| source.locate(problem));
    let warnings = locate(scope.warnings);
    match if errors.is_empty() { module.finish(vec![out.finish()]) } else { Err(errors) } {
        Ok(bytes) => Ok((bytes, warnings.collect())),
        Err(errors) => Err(warnings.chain(locate(errors)).collect()),
    }
}

impl Builder<'_> {
    /// Assembles inline assembly whose operands have been substituted. Every problem points at `span`. The section is
    /// afterwards as it was; macros, options and literal pools last to the end of the chunk.
    pub(crate) fn assemble(&mut self, text: &str, span: Span) -> Result<(), Problem> {
        let section = self.current_section().cloned().unwrap_or_else(|| Section::named(".text"));
        self.section(section.clone());
        let mut scope = self.scope.take().unwrap_or_else(|| Box::new(Scope::after(self.module.prelude.get())));
        let errors = Reader::new(self, &mut scope).read(text, Some(span));
        self.section(section);
        self.scope = Some(scope);
        errors.into_iter().next().map_or(Ok(()), Err)
    }
}

impl Module<'_> {
    /// The chunk of a module's top-level assembly. The inline assembly of chunks that start later can use its macros
    /// and constants.
    pub(crate) fn assemble(&self, text: &str, span: Span) -> Result<Chunk, Problem> {
        let mut out = Builder::new(self, None);
        out.assemble(text, span)?;
        self.prelude.get_or_init(|| out.scope.as_deref().map(Scope::prelude).unwrap_or_default());
        Ok(out.finish())
    }
}
