//! Debug information for a file of assembly text: the line of each instruction, and a unit that leads to those lines.

use gimli::constants::*;
use gimli::write::{AttributeValue, DwarfUnit, Range, RangeList};
use indexmap::IndexSet;

use super::entries::placeholder_lines;
use super::sections::{self, address};
use crate::mc::{Builder, LineDirective, LineFlags, Location, Section, SourceFile, SymbolId, Watcher};
use crate::support::line_markers::LineMarkers;

pub(crate) struct AssemblyLines<'a> {
    markers: &'a LineMarkers<'a>,
    /// 4 or 5.
    version: u16,
    directory: Vec<u8>,
    /// How a path may start, and what then replaces that start. The last that applies wins.
    prefixes: Vec<(Vec<u8>, Vec<u8>)>,
    /// Numbered from 1.
    files: IndexSet<&'a [u8]>,
    /// The sections that hold instructions.
    sections: IndexSet<Section>,
}

impl<'a> AssemblyLines<'a> {
    /// `None` if the text describes itself, as a compiler's does.
    pub(crate) fn new(
        markers: &'a LineMarkers<'a>,
        version: u16,
        directory: Vec<u8>,
        prefixes: Vec<(Vec<u8>, Vec<u8>)>,
    ) -> Option<Self> {
        let numbers_a_file =
            |rest: &str| rest.trim_start_matches([' ', '\t']).starts_with(|c: char| c.is_ascii_digit());
        let (files, sections, version) = (IndexSet::new(), IndexSet::new(), version.clamp(4, 5));
        let describes_itself = markers.source.text.split(".file").skip(1).any(numbers_a_file);
        (!describes_itself).then_some(Self { markers, version, directory, prefixes, files, sections })
    }

    fn mapped(&self, path: &[u8]) -> Vec<u8> {
        let replaced = |(old, new): &(Vec<u8>, Vec<u8>)| Some([new, path.strip_prefix(&old[..])?].concat());
        self.prefixes.iter().rev().find_map(replaced).unwrap_or_else(|| path.into())
    }

    fn declare_file(&self, out: &mut Builder, number: u32, directory: &[u8], name: &[u8]) {
        let file = SourceFile { directory: directory.into(), name: self.mapped(name), ..SourceFile::default() };
        out.line(LineDirective::File(number, Box::new(file)));
    }
}

impl Watcher for AssemblyLines<'_> {
    fn before_instruction(&mut self, out: &mut Builder, offset: u32) {
        let section = out.current_section().expect("assembly is always in a section");
        if !self.sections.contains(section) {
            self.sections.insert(section.clone());
            out.define(bound(out, "start", self.sections.len() - 1));
        }
        let (name, line) = self.markers.place(self.markers.source.line_of(offset));
        let (index, is_new) = self.files.insert_full(name);
        let file = index as u32 + 1;
        if is_new {
            self.declare_file(out, file, b"", name);
        }
        out.line(LineDirective::Loc(Location {
            file,
            line: line as u32,
            flags: LineFlags::IS_STMT,
            ..Location::default()
        }));
    }

    fn finish(&mut self, out: &mut Builder) {
        let Some(dwarf) = out.machine().isa.dwarf().filter(|_| !self.sections.is_empty()) else { return };
        let (directory, name) = (self.mapped(&self.directory), self.markers.main_file());
        if self.version == 5 {
            self.declare_file(out, 0, &directory, name);
        }
        let ranges = self.sections.iter().enumerate().map(|(index, section)| {
            out.section(section.clone());
            out.define(bound(out, "end", index));
            Range::StartEnd { begin: address(bound(out, "start", index)), end: address(bound(out, "end", index)) }
        });
        let ranges = RangeList(ranges.collect());

        let address_size = out.machine().address_size();
        let encoding = gimli::Encoding { address_size, format: gimli::Format::Dwarf32, version: self.version };
        let mut whole = DwarfUnit::new(encoding);
        whole.unit.line_program = placeholder_lines(encoding);
        let (root, ranges) = (whole.unit.root(), whole.unit.ranges.add(ranges));
        let root = whole.unit.get_mut(root);
        root.set(DW_AT_name, AttributeValue::String(self.mapped(name)));
        root.set(DW_AT_comp_dir, AttributeValue::String(directory));
        root.set(DW_AT_producer, AttributeValue::String(concat!("seldag ", env!("CARGO_PKG_VERSION")).into()));
        root.set(DW_AT_language, AttributeValue::Language(DW_LANG_Mips_Assembler));
        root.set(DW_AT_ranges, AttributeValue::RangeListRef(ranges));
        sections::write(whole, dwarf, out).expect("gimli can encode this unit");
    }
}

/// One end of the code in the section with this index.
fn bound(out: &Builder, which: &str, index: usize) -> SymbolId {
    out.intern(&format!(".Lcode${which}{index}"))
}
