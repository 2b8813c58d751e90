//! Line directives, which say where in the source each instruction comes from.
//!
//! An object's table goes at the end of `.debug_line`. So `.debug_info` refers to it by a label that is defined in that
//! section, which is otherwise left empty.

use std::collections::BTreeMap;

use bitflags::bitflags;

use super::event::Event;
use super::{Builder, Chunk};
use crate::mc::Printer;
use crate::support::diagnostic::{Problem, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LineDirective {
    /// `.file`, with a number. Each number is given once, before any use of it in this chunk or a later one, and the
    /// numbers from 1 up leave no gap. Number 0 is the file being compiled, and makes the table one of DWARF 5, not 4.
    File(u32, Box<SourceFile>),
    /// `.loc`: the position of the next instruction, and of those after it.
    Loc(Location),
}

/// None of its strings holds a zero byte.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceFile {
    /// May be empty. In DWARF 4, GNU as takes a directory only as the start of the name.
    pub(crate) directory: Vec<u8>,
    pub(crate) name: Vec<u8>,
    /// The table keeps these only in DWARF 5, and only if every file has one.
    pub(crate) md5: Option<[u8; 16]>,
    /// The file's text, which only DWARF 5 keeps.
    pub(crate) source: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) file: u32,
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) flags: LineFlags,
    pub(crate) isa: u32,
    pub(crate) discriminator: u32,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct LineFlags: u8 {
        /// A good place for a breakpoint.
        const IS_STMT = 1;
        const BASIC_BLOCK = 2;
        const PROLOGUE_END = 4;
        const EPILOGUE_BEGIN = 8;
    }
}

impl LineFlags {
    /// The options of `.loc` that take no value.
    pub(in crate::mc) const WORDS: [(&str, Self); 3] = [
        ("basic_block", Self::BASIC_BLOCK),
        ("prologue_end", Self::PROLOGUE_END),
        ("epilogue_begin", Self::EPILOGUE_BEGIN),
    ];
}

/// A file's number where a chunk gives it or starts to use it.
pub(super) struct FileMention {
    number: u32,
    origin: u32,
    given: Option<Box<SourceFile>>,
}

/// The files of a line table, each with the origin of its directive.
pub(super) type Files = BTreeMap<u32, (Box<SourceFile>, u32)>;

impl Builder<'_> {
    pub(crate) fn line(&mut self, directive: LineDirective) {
        let origin = self.origin();
        match directive {
            LineDirective::File(number, file) => {
                self.print(|printer| printer.source_file(number, &file));
                self.chunk.files.push(FileMention { number, origin, given: Some(file) });
            }
            LineDirective::Loc(location) => {
                let previous = self.location.replace(location);
                if previous.is_none_or(|previous| previous.file != location.file) {
                    self.chunk.files.push(FileMention { number: location.file, origin, given: None });
                }
                self.print(|printer| printer.location(location, previous));
                self.record(Event::Location(location));
                self.announce_next_contents();
            }
        }
    }
}

/// Takes the files out of `chunks`, and checks their numbers.
pub(super) fn collect_files(chunks: &mut [Chunk], problems: &mut Vec<Problem>) -> Files {
    let mut files = Files::new();
    let mut report = |origin, message: String| problems.push(Problem::error(Span::at(origin), message));
    for FileMention { number, origin, given } in chunks.iter_mut().flat_map(|chunk| chunk.files.drain(..)) {
        match (given, files.contains_key(&number)) {
            (Some(file), false) => _ = files.insert(number, (file, origin)),
            (Some(_), true) => report(origin, format!("file {number} already has a name")),
            (None, false) => report(origin, format!("no `.file {number}` comes before this")),
            (None, true) => {}
        }
    }
    if let Some(((number, &(_, origin)), missing)) = files.range(1..).zip(1..).find(|(file, next)| file.0 != next) {
        report(origin, format!("there is a file {number}, but no file {missing}"));
    }
    files
}

impl Printer<'_> {
    fn source_file(&mut self, number: u32, file: &SourceFile) {
        self.text("\t.file\t").display(number).text(" ");
        if !file.directory.is_empty() {
            self.string(&file.directory).text(" ");
        }
        self.string(&file.name);
        if let Some(md5) = file.md5 {
            self.display(format_args!(" md5 {:#034x}", u128::from_be_bytes(md5)));
        }
        if let Some(source) = &file.source {
            self.text(" source ").string(source);
        }
    }

    /// Assemblers carry `is_stmt` over from the directive before, and GNU as carries `isa` over too. A chunk does not
    /// know how the one before it ended, so its first directive always says `is_stmt`.
    fn location(&mut self, location: Location, previous: Option<Location>) {
        let Location { file, line, column, flags, isa, discriminator } = location;
        self.display(format_args!("\t.loc\t{file} {line} {column}"));
        for (word, _) in LineFlags::WORDS.iter().filter(|word| flags.contains(word.1)) {
            self.text(" ").text(word);
        }
        if previous.is_none_or(|previous| (previous.flags ^ flags).contains(LineFlags::IS_STMT)) {
            self.text(if flags.contains(LineFlags::IS_STMT) { " is_stmt 1" } else { " is_stmt 0" });
        }
        if isa != 0 || previous.is_some_and(|previous| previous.isa != 0) {
            self.text(" isa ").display(isa);
        }
        if discriminator != 0 {
            self.text(" discriminator ").display(discriminator);
        }
    }
}
