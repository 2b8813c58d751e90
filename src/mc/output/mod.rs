//! Assembly text and ELF objects, made from chunks.
//!
//! Each worker fills a [`Builder`] with one function or global, which is printed or encoded there and then. A
//! [`Chunk`] depends on no other, so [`Module::finish`] gives the same bytes for any number of threads. For text it
//! joins them. For an object it gathers them into sections, widens the branches that need it, and resolves or
//! relocates what refers to an address. The tables of frames and lines hold distances in code, so they are added last.

mod aliases;
mod appendix;
mod builder;
mod contents;
mod elf;
mod event;
mod extent;
mod frame_table;
mod frames;
mod gather;
mod layout;
mod line_table;
mod lines;
mod reassignment;
mod region;
mod stated_relocations;
mod subsections;
mod symbols;
mod text;
mod weak_references;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

pub(crate) use builder::Builder;
use event::Recorded;
pub(crate) use event::{Attribute, Binding, SymbolKind, Visibility};
pub(crate) use extent::Extent;
pub(crate) use frames::{Cfi, EncodedPointer, FrameSections};
pub(crate) use lines::{LineDirective, LineFlags, Location, SourceFile};
use object::elf::{SHF_ALLOC, SHF_MERGE};

pub(super) use event::Filler;
pub(super) use frames::pointer_size;
pub(super) use symbols::LABEL_NAME;

use super::asm::Prelude;
use super::{Expr, Features, Machine, Section, Style, Symbols};
use crate::support::diagnostic::{Diagnostic, Problem, Span};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    Text { style: Style, show_encoding: bool },
    Object,
}

/// One output file in the making. Threads share it.
pub(crate) struct Module<'a> {
    machine: Machine,
    pub(super) symbols: &'a Symbols,
    format: Format,
    pub(super) prelude: OnceLock<Prelude>,
    pub(super) include_folders: &'a [PathBuf],
}

/// A finished part of a file.
#[derive(Default)]
pub(crate) struct Chunk {
    text: String,
    /// The first section that `text` enters, with its directive, and the last.
    opening: Option<(Section, Range<usize>)>,
    closing: Option<Section>,
    /// The bytes that are final. `events` says what else happens among them.
    bytes: Vec<u8>,
    events: Vec<Recorded>,
    label_count: u32,
    has_subsections: bool,
    /// Every feature that was on at some point.
    features: Features,
    /// What it says that the whole file's features are.
    declared_features: Option<Features>,
    /// The eight-byte constants that it loads.
    pooled: Vec<u64>,
    files: Vec<lines::FileMention>,
    /// The directives that were out of place, by their origins.
    errors: Vec<(u32, String)>,
    /// About its code and its inline assembly.
    pub(crate) warnings: Vec<Problem>,
}

impl<'a> Module<'a> {
    /// `machine` has the features that the file as a whole declares. Private symbols' names start with `.L`.
    pub(crate) fn new(machine: Machine, symbols: &'a Symbols, format: Format) -> Result<Self, Diagnostic> {
        if matches!(format, Format::Object) && machine.isa.elf().is_none() {
            return Err(Diagnostic::error("this target has no object format").help("use `-filetype=asm`"));
        }
        Ok(Self { machine, symbols, format, prelude: OnceLock::new(), include_folders: &[] })
    }

    /// Has `.include` and `.incbin` look in these folders, in order, for a file that the working folder lacks.
    pub(crate) fn including_from(self, include_folders: &'a [PathBuf]) -> Self {
        Self { include_folders, ..self }
    }

    /// Starts a chunk in no section. `number` goes into the names of its labels, as the 3 in `.LBB3_1`, so chunks with
    /// labels of the same stem need different numbers.
    pub(crate) fn chunk(&self, number: u32) -> Builder<'_> {
        Builder::new(self, Some(number))
    }

    /// The first chunk of a compiled file: the target's preamble, and the name of the source.
    pub(crate) fn header(&self, source_name: &str) -> Chunk {
        let mut out = Builder::new(self, None);
        self.machine.isa.preamble(&mut out);
        out.file(source_name);
        out.finish()
    }

    /// The constants that any chunk loads, once each, where a linker can merge them with other files'.
    fn pool(&self, chunks: &[Chunk]) -> Option<Chunk> {
        let constants = BTreeSet::from_iter(chunks.iter().flat_map(|chunk| &chunk.pooled));
        (!constants.is_empty()).then(|| {
            let mut out = Builder::new(self, None);
            out.section(Section { flags: SHF_ALLOC | SHF_MERGE, entry_size: 8, ..Section::named(".rodata.cst8") });
            out.align(8);
            for &bits in constants {
                let symbol = out.pooled(bits);
                out.define(symbol);
                out.data(8, Expr::Number(bits as i64));
            }
            out.finish()
        })
    }

    /// The file's contents. A problem's place is the origin that its builder had been given.
    pub(crate) fn finish(&self, mut chunks: Vec<Chunk>) -> Result<Vec<u8>, Vec<Problem>> {
        let errors = chunks.iter().flat_map(|chunk| &chunk.errors);
        let mut problems: Vec<_> = errors.map(|(origin, why)| Problem::error(Span::at(*origin), why.clone())).collect();
        let files = lines::collect_files(&mut chunks, &mut problems);
        if !problems.is_empty() {
            return Err(problems);
        }
        chunks.extend(self.pool(&chunks));
        match self.format {
            Format::Text { .. } => Ok(text::join(&chunks).into_bytes()),
            Format::Object => {
                let mut object = gather::Object::gather(self, chunks)?;
                object.lay_out();
                object.place_aliases();
                object.add_frame_tables().and_then(|()| object.add_line_table(&files)).map_err(|it| vec![it])?;
                elf::write(&object)
            }
        }
    }
}
