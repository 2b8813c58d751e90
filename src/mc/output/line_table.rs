//! `.debug_line`: a header that lists the files, then a sequence of rows for each section.

use gimli::constants::*;
use indexmap::IndexSet;

use super::appendix::Appendix;
use super::gather::{Object, Place};
use super::lines::{Files, LineFlags, Location, SourceFile};
use crate::mc::{Label, Section, leb128};
use crate::support::diagnostic::{Problem, Span};

/// A special opcode adds a row that is a little further on in the code, and one of these lines away.
const LINE_BASE: i64 = -5;
const LINE_RANGE: u64 = 14;
const FIRST_SPECIAL: u64 = 13;
/// How many operands each opcode below the first special one has.
const OPERAND_COUNTS: [u8; FIRST_SPECIAL as usize - 1] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

impl Object<'_> {
    pub(super) fn add_line_table(&mut self, files: &Files) -> Result<(), Problem> {
        let Some(&(_, origin)) = files.values().next() else { return Ok(()) };
        let mut rows = std::mem::take(&mut self.rows);
        rows.sort_by_key(|row| row.0.section);
        let mut out = Appendix::new(self, Section::named(".debug_line"), 1, origin);
        let unit = out.begin_length();
        write_header(&mut out, files);
        for rows in rows.chunk_by(|first, second| first.0.section == second.0.section) {
            Sequence::write(&mut out, rows).map_err(|message| Problem::error(Span::at(origin), message))?;
        }
        out.end_length(unit);
        out.finish();
        Ok(())
    }
}

/// A file as the header lists it.
struct Entry<'a> {
    file: &'a SourceFile,
    name: &'a [u8],
    directory: u64,
}

fn write_header(out: &mut Appendix, files: &Files) {
    let root = files.get(&0).map(|root| &*root.0);
    out.number(2, if root.is_some() { 5 } else { 4 });
    if root.is_some() {
        // The size of an address, and that of a segment selector.
        out.bytes.extend([out.address_size(), 0]);
    }
    let header = out.begin_length();
    // Addresses count in bytes, an instruction is one operation, and a row starts as a statement.
    out.bytes.extend([1, 1, 1, LINE_BASE as u8, LINE_RANGE as u8, FIRST_SPECIAL as u8]);
    out.bytes.extend(OPERAND_COUNTS);

    // Directory 0 is the one in which the compiler ran.
    let mut directories = IndexSet::from([root.map_or(&[][..], |root| &root.directory)]);
    let entries = files.iter().map(|(&number, (file, _))| {
        let (directory, name) = if number == 0 { (&[][..], &file.name[..]) } else { directory_and_name(file) };
        let directory = if directory.is_empty() { 0 } else { directories.insert_full(directory).0 as u64 };
        // In DWARF 4, an empty name would end the list.
        Entry { file, name: if name.is_empty() { b"<stdin>" } else { name }, directory }
    });
    let entries: Vec<_> = entries.collect();
    if root.is_some() {
        write_described_lists(out, &directories, &entries);
    } else {
        directories.iter().skip(1).for_each(|directory| out.string(directory));
        out.bytes.push(0);
        for entry in entries {
            out.string(entry.name);
            out.unsigned(entry.directory);
            // Neither the file's time nor its length is known.
            out.bytes.extend([0, 0]);
        }
        out.bytes.push(0);
    }
    out.end_length(header);
}

/// A file without a directory gets the one that its name starts with.
fn directory_and_name(file: &SourceFile) -> (&[u8], &[u8]) {
    match file.name.iter().rposition(|&byte| byte == b'/') {
        Some(slash) if file.directory.is_empty() && slash + 1 < file.name.len() => {
            (&file.name[..slash.max(1)], &file.name[slash + 1..])
        }
        _ => (&file.directory, &file.name),
    }
}

/// The lists of DWARF 5, each of which starts by saying what its entries hold.
fn write_described_lists(out: &mut Appendix, directories: &IndexSet<&[u8]>, entries: &[Entry]) {
    let describe = |out: &mut Appendix, fields: &[(DwLnct, DwForm)], count: usize| {
        out.bytes.push(fields.len() as u8);
        fields.iter().flat_map(|(content, form)| [content.0, form.0]).for_each(|code| out.unsigned(code));
        out.unsigned(count as u64);
    };
    describe(out, &[(DW_LNCT_path, DW_FORM_string)], directories.len());
    directories.iter().for_each(|directory| out.string(directory));

    let has_md5 = entries.iter().all(|entry| entry.file.md5.is_some());
    let has_source = entries.iter().any(|entry| entry.file.source.is_some());
    let mut fields = vec![(DW_LNCT_path, DW_FORM_string), (DW_LNCT_directory_index, DW_FORM_udata)];
    fields.extend(has_md5.then_some((DW_LNCT_MD5, DW_FORM_data16)));
    fields.extend(has_source.then_some((DW_LNCT_LLVM_source, DW_FORM_string)));
    describe(out, &fields, entries.len());
    for Entry { file, name, directory } in entries {
        out.string(name);
        out.unsigned(*directory);
        out.bytes.extend(file.md5.iter().filter(|_| has_md5).flatten());
        if has_source {
            out.string(file.source.as_deref().unwrap_or_default());
        }
    }
}

/// Writes the rows of one section, and keeps the state that a reader has after the latest.
struct Sequence<'s, 'a, 'm> {
    out: &'s mut Appendix<'a, 'm>,
    location: Location,
    place: Place,
    /// That of `place`, once a relocation has needed one.
    label: Option<Label>,
}

impl<'s, 'a, 'm> Sequence<'s, 'a, 'm> {
    fn write(out: &'s mut Appendix<'a, 'm>, rows: &[(Place, Location)]) -> Result<(), String> {
        let (place, contents) = (rows[0].0, &out.object.sections[rows[0].0.section as usize]);
        let end = Place { items: contents.items.len() as u32, offset: contents.bytes.len(), ..place };
        let location = Location { file: 1, line: 1, flags: LineFlags::IS_STMT, ..Location::default() };
        let mut sequence = Self { out, location, place, label: None };
        sequence.set_address(place)?;
        for &(place, location) in rows {
            let lines = i64::from(location.line) - i64::from(sequence.location.line);
            let bytes = sequence.move_to(place)?;
            sequence.describe(location);
            sequence.add_row(bytes, lines);
        }
        let bytes = sequence.move_to(end)?;
        if bytes > 0 {
            sequence.standard(DW_LNS_advance_pc, bytes);
        }
        sequence.extended(DW_LNE_end_sequence, 0);
        Ok(())
    }

    fn standard(&mut self, opcode: DwLns, operand: impl Into<u64>) {
        self.out.bytes.push(opcode.0);
        self.out.unsigned(operand);
    }

    /// Starts an extended instruction, whose operands take `size` bytes.
    fn extended(&mut self, opcode: DwLne, size: u8) {
        self.out.bytes.extend([0, 1 + size, opcode.0]);
    }

    fn set_address(&mut self, place: Place) -> Result<(), String> {
        let (label, size) = (self.out.label(place), self.out.address_size());
        (self.place, self.label) = (place, Some(label));
        self.extended(DW_LNE_set_address, size);
        self.out.pointer(size, false, label.into())
    }

    /// Returns by how many bytes the caller must still advance: by none, if only the linker knows the distance.
    fn move_to(&mut self, place: Place) -> Result<u64, String> {
        match self.out.distance(place, self.place) {
            (bytes, true) => {
                (self.place, self.label) = (place, self.label.filter(|_| bytes == 0));
                return Ok(bytes);
            }
            (..=0xffff, false) => {
                let (from, to) = (self.label.unwrap_or_else(|| self.out.label(self.place)), self.out.label(place));
                self.out.bytes.push(DW_LNS_fixed_advance_pc.0);
                self.out.relocate_distance(|linker| linker.differences[1], to, from);
                self.out.number(2, 0);
                (self.place, self.label) = (place, Some(to));
            }
            (_, false) => self.set_address(place)?,
        }
        Ok(0)
    }

    /// Sets everything about the next row but its line and its address.
    fn describe(&mut self, new: Location) {
        let old = std::mem::replace(&mut self.location, new);
        let numbers = [
            (DW_LNS_set_file, old.file, new.file),
            (DW_LNS_set_column, old.column, new.column),
            (DW_LNS_set_isa, old.isa, new.isa),
        ];
        for (opcode, old, new) in numbers {
            if old != new {
                self.standard(opcode, new);
            }
        }
        if new.discriminator != 0 {
            self.extended(DW_LNE_set_discriminator, leb128::size(new.discriminator.into(), false) as u8);
            self.out.unsigned(new.discriminator);
        }
        // Each row clears the other flags.
        let changes = new.flags ^ (old.flags & LineFlags::IS_STMT);
        let opcodes = [
            (LineFlags::IS_STMT, DW_LNS_negate_stmt),
            (LineFlags::BASIC_BLOCK, DW_LNS_set_basic_block),
            (LineFlags::PROLOGUE_END, DW_LNS_set_prologue_end),
            (LineFlags::EPILOGUE_BEGIN, DW_LNS_set_epilogue_begin),
        ];
        self.out.bytes.extend(opcodes.iter().filter(|entry| changes.contains(entry.0)).map(|entry| entry.1.0));
    }

    fn add_row(&mut self, mut bytes: u64, mut lines: i64) {
        /// What `DW_LNS_const_add_pc` adds.
        const STRIDE: u64 = (255 - FIRST_SPECIAL) / LINE_RANGE;
        if !(LINE_BASE..LINE_BASE + LINE_RANGE as i64).contains(&lines) {
            self.out.bytes.push(DW_LNS_advance_line.0);
            leb128::write_signed(&mut self.out.bytes, std::mem::take(&mut lines));
        }
        let base = FIRST_SPECIAL + (lines - LINE_BASE) as u64;
        let reach = (255 - base) / LINE_RANGE;
        if (STRIDE..=STRIDE + reach).contains(&bytes) && bytes > reach {
            self.out.bytes.push(DW_LNS_const_add_pc.0);
            bytes -= STRIDE;
        } else if bytes > reach {
            self.standard(DW_LNS_advance_pc, std::mem::take(&mut bytes));
        }
        self.out.bytes.push((base + bytes * LINE_RANGE) as u8);
    }
}
