//! The listing of code: each executable section, symbol by symbol.

use std::ops::Range;

use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHN_ABS, STT_COMMON, STT_FILE, STT_OBJECT, STT_SECTION};

use super::file::{Relocation, Section};
use super::tables::printable;
use super::{Line, Listing, put_line};
use crate::mc::output::LABEL_NAME;
use crate::mc::{Decoder, PhysReg, Printer};

/// A run of zeros is left out if it is this long.
const SKIPPED_ZEROS: usize = 8;

/// A symbol that a listing shows. Of several at one address, it shows the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mark<'a> {
    address: u64,
    name: &'a str,
    is_data: bool,
}

/// The symbols of a section, each list sorted.
#[derive(Clone, Default)]
struct Marks<'a> {
    named: Vec<Mark<'a>>,
    /// Where data (true) and instructions (false) start.
    mappings: Vec<(u64, bool)>,
}

struct CodeListing<'a, 'l> {
    listing: &'l mut Listing<'a>,
    decoder: Decoder,
    /// For each section. The null section has the absolute symbols.
    marks: &'l [Marks<'a>],
    /// The start and the position of each section that is loaded, sorted; none in an object.
    loaded: Vec<(u64, usize)>,
    /// The current section's that are still to come, the next one last.
    relocations: Vec<Relocation>,
    text: String,
}

impl<'a> Listing<'a> {
    pub(super) fn code(&mut self) {
        let (file, marks, sections) = (self.file, self.marks(), self.chosen_sections());
        let loaded =
            file.sections.iter().zip(0..).filter(|(section, _)| !file.is_relocatable && section.has(SHF_ALLOC));
        let mut loaded: Vec<_> = loaded.map(|(section, index)| (section.address, index)).collect();
        loaded.sort_unstable();
        let (decoder, is_by_name) = (Decoder::new(self.machine), !self.request.only_sections.is_empty());
        let mut code =
            CodeListing { listing: self, decoder, marks: &marks, loaded, relocations: Vec::new(), text: String::new() };
        for (index, section) in sections.filter(|(_, it)| (is_by_name || it.has(SHF_EXECINSTR)) && !it.bytes.is_empty())
        {
            code.section(index, section);
        }
    }

    fn marks(&self) -> Vec<Marks<'a>> {
        let mut all = vec![Marks::default(); self.file.sections.len()];
        let has_mappings = self.machine.isa.elf().is_some_and(|elf| elf.code_mapping.is_some());
        for symbol in &self.file.symbols {
            let Some(section) = symbol.section.or((symbol.special == SHN_ABS).then_some(0)) else { continue };
            let (address, name, kind) = (self.address_of(symbol), &*symbol.name, symbol.info.st_type());
            match name.as_bytes() {
                [b'$', letter @ (b'a' | b'd' | b't' | b'x'), ..] if has_mappings => {
                    all[section].mappings.push((address, *letter == b'd'));
                }
                _ if name.is_empty() || name == LABEL_NAME || matches!(kind, STT_SECTION | STT_FILE) => {}
                _ => all[section].named.push(Mark { address, name, is_data: matches!(kind, STT_OBJECT | STT_COMMON) }),
            }
        }
        for (marks, section) in all.iter_mut().zip(&self.file.sections) {
            let is_listed =
                section.has(SHF_EXECINSTR) || self.request.only_sections.iter().any(|it| *it == section.name);
            if is_listed && !marks.named.iter().any(|mark| mark.address == section.address) {
                marks.named.push(Mark { address: section.address, name: &section.name, is_data: false });
            }
            marks.named.sort_unstable();
            marks.mappings.sort_by_key(|mapping| mapping.0);
        }
        all
    }
}

impl CodeListing<'_, '_> {
    fn section(&mut self, index: usize, section: &Section) {
        let (request, width, all_marks) = (self.listing.request, self.listing.width(), self.marks);
        if request.relocations {
            self.relocations.clone_from(&section.relocations);
            self.relocations.sort_by_key(|relocation| relocation.offset);
            self.relocations.reverse();
        }
        let offset_of =
            |mark: &Mark| mark.address.checked_sub(section.address).filter(|&it| it < section.bytes.len() as u64);
        let groups = all_marks[index].named.chunk_by(|first, second| first.address == second.address);
        let mut groups = groups.filter_map(|group| Some((offset_of(&group[0])? as usize, group))).peekable();
        let mut has_heading = false;
        while let Some((start, group)) = groups.next() {
            let is_wanted =
                |mark: &&Mark| request.only_symbols.is_empty() || request.only_symbols.iter().any(|it| it == mark.name);
            let Some(mark) = group.iter().rfind(is_wanted) else { continue };
            if !std::mem::replace(&mut has_heading, true) {
                put_line!(self.listing, "\nDisassembly of section {}:", section.name);
            }
            let address = if request.leading_addresses { format!("{:0width$x} ", mark.address) } else { String::new() };
            put_line!(self.listing, "\n{address}<{}>:", mark.name);
            let range = start..groups.peek().map_or(section.bytes.len(), |next| next.0);
            if mark.is_data && section.has(SHF_EXECINSTR) {
                self.object(mark.address, &section.bytes[range]);
            } else {
                self.function(index, section, range);
            }
        }
    }

    fn object(&mut self, address: u64, bytes: &[u8]) {
        for (row, offset) in bytes.chunks(8).zip((0..).step_by(8)) {
            let numbers: String = row.iter().map(|byte| format!(" {byte:02x}")).collect();
            put_line!(self.listing, "{:8x}:{numbers:33}{}", address.wrapping_add(offset), printable(row));
        }
    }

    fn function(&mut self, index: usize, section: &Section, Range { start: mut offset, end }: Range<usize>) {
        let mappings = &self.marks[index].mappings;
        // An object's relocations count from its sections, and an executable's are addresses.
        let base = if self.listing.file.is_relocatable { 0 } else { section.address };
        let place = |offset: usize| base.wrapping_add(offset as u64);
        while self.relocations.pop_if(|relocation| relocation.offset < place(offset)).is_some() {}
        let mut known = Vec::new();
        let unit = self.listing.machine.isa.code_unit(self.listing.machine.features).max(4) as usize;
        while offset < end {
            let address = section.address.wrapping_add(offset as u64);
            let unpatched = self.relocations.last().map_or(u64::MAX, |next| next.offset.saturating_sub(place(offset)));
            let skippable = if self.listing.request.skips_zeros { unpatched as usize } else { 0 };
            let zeros = section.bytes[offset..end].iter().take(skippable).take_while(|&&byte| byte == 0).count();
            let zeros = zeros - zeros % unit;
            if zeros >= SKIPPED_ZEROS {
                put_line!(self.listing, "\t\t...");
                offset += zeros;
                continue;
            }
            let (before, after) = mappings.split_at(mappings.partition_point(|mapping| mapping.0 <= address));
            offset += if before.last().is_some_and(|mapping| mapping.1) {
                let room = after.first().map_or(u64::MAX, |next| next.0 - address).min((end - offset) as u64);
                self.data(address, &section.bytes[offset..][..room as usize])
            } else {
                self.instruction(index, address, &section.bytes[offset..], &mut known)
            };
            while let Some(relocation) = self.relocations.pop_if(|relocation| relocation.offset < place(offset)) {
                let ((kind, value), width) = (self.listing.describe(relocation), self.listing.width());
                let indent =
                    if self.listing.file.is_64 || !self.listing.request.leading_addresses { "\t\t" } else { "\t\t\t" };
                let shown = section.address.wrapping_add(relocation.offset.wrapping_sub(base));
                let address =
                    if self.listing.request.leading_addresses { format!("{shown:0width$x}:  ") } else { String::new() };
                put_line!(self.listing, "{indent}{address}{kind}\t{value}");
            }
        }
    }

    /// Lists the first word, halfword or byte of `bytes`, and returns its size.
    fn data(&mut self, address: u64, bytes: &[u8]) -> usize {
        let (size, directive) = match bytes.len() {
            4.. => (4, ".word"),
            2.. => (2, ".short"),
            _ => (1, ".byte"),
        };
        let Listing { machine, request, out, .. } = self.listing;
        let (shows_address, shows_bytes) = (request.leading_addresses, request.raw_bytes);
        let line = Line { address, bytes: &bytes[..size], decoded: Err(""), target: None, shows_address, shows_bytes };
        let mut printer = Printer::new(out, *machine, request.style);
        line.print_margin(1, &mut printer);
        let digits: String = line.bytes.iter().rev().map(|byte| format!("{byte:02x}")).collect();
        printer.display(format_args!("{directive}\t0x{digits}\n"));
        size
    }

    /// Lists the instruction that `bytes` start with, and returns its size.
    fn instruction(&mut self, section: usize, address: u64, bytes: &[u8], known: &mut Vec<(PhysReg, u64)>) -> usize {
        let (machine, request) = (self.listing.machine, self.listing.request);
        let decoded = self.decoder.decode(bytes);
        let (size, target) = match &decoded {
            Ok((inst, size)) => {
                self.text.clear();
                let mut printer =
                    Printer { address: Some(address), ..Printer::new(&mut self.text, machine, request.style) };
                printer.inst(inst.opcode, &inst.operands);
                let computed = machine.isa.destination(inst, address, machine.features, known);
                (*size, printer.target.or(computed.map(|target| target & machine.address_mask())))
            }
            Err(_) => {
                known.clear();
                (machine.isa.undecodable_size(bytes).min(bytes.len()), None)
            }
        };
        let line = Line {
            address,
            bytes: &bytes[..size],
            decoded: decoded.as_ref().map(|(inst, _)| (inst, self.text.as_str())).map_err(String::as_str),
            target: target.map(|target| (target, self.name_of(target, section))),
            shows_address: request.leading_addresses,
            shows_bytes: request.raw_bytes,
        };
        let mut printer = Printer::new(&mut self.listing.out, machine, request.style);
        machine.isa.list(&line, &mut printer);
        printer.text("\n");
        size
    }

    /// An address by the symbol before it: in the same section of an object, or wherever it is in an executable.
    fn name_of(&self, address: u64, section: usize) -> Option<String> {
        let before = &self.loaded[..self.loaded.partition_point(|loaded| loaded.0 <= address)];
        let nearest = before.iter().rev().take_while(|loaded| Some(loaded.0) == before.last().map(|last| last.0));
        let own = self.listing.file.is_relocatable.then_some(section);
        let mark = own.into_iter().chain(nearest.map(|loaded| loaded.1)).chain([0]).find_map(|section| {
            let named = &self.marks[section].named;
            named[..named.partition_point(|mark| mark.address <= address)].last()
        })?;
        Some(match address - mark.address {
            0 => mark.name.into(),
            offset => format!("{}+{offset:#x}", mark.name),
        })
    }
}
