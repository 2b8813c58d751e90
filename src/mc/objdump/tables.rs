//! The listings of sections, symbols, relocations and raw contents.

use object::elf::*;

use super::file::{Relocation, Symbol};
use super::{Listing, put_line};

/// Bytes as text, with a dot for each that does not print.
pub(super) fn printable(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if matches!(byte, b' '..=b'~') { byte.into() } else { '.' }).collect()
}

impl Listing<'_> {
    pub(super) fn section_headers(&mut self) {
        let width = self.width();
        let name_width = self.chosen_sections().map(|(_, section)| section.name.len()).fold(13, usize::max).min(1000);
        put_line!(self, "\nSections:\nIdx {:name_width$} Size     {:width$} Type", "Name", "VMA");
        for (index, section) in self.chosen_sections() {
            let kind = match section.kind {
                _ if section.has(SHF_EXECINSTR) => "TEXT",
                SHT_PROGBITS if section.has(SHF_ALLOC) => "DATA",
                SHT_NOBITS if section.has(SHF_ALLOC) => "BSS",
                _ if section.name.starts_with(".debug") => "DEBUG",
                _ => "",
            };
            put_line!(
                self,
                "{index:3} {:name_width$} {:08x} {:0width$x} {kind}",
                section.name,
                section.size,
                section.address
            );
        }
    }

    /// Where a symbol points, without the Thumb bit.
    pub(super) fn address_of(&self, symbol: &Symbol) -> u64 {
        let bit =
            self.machine.isa.elf().filter(|_| symbol.info.st_type() == STT_FUNC).map_or(0, |elf| elf.function_bit);
        let base =
            symbol.section.filter(|_| self.file.is_relocatable).map_or(0, |index| self.file.sections[index].address);
        (symbol.value & !bit).wrapping_add(base)
    }

    pub(super) fn symbols(&mut self) {
        let (file, width) = (self.file, self.width());
        put_line!(self, "\nSYMBOL TABLE:");
        for symbol in file.symbols.iter().skip(1) {
            let (binding, kind) = (symbol.info.st_bind(), symbol.info.st_type());
            let is_common = symbol.special == SHN_COMMON;
            let scope = match binding {
                _ if symbol.section.is_none() && symbol.special != SHN_ABS => ' ',
                STB_LOCAL => 'l',
                STB_WEAK => ' ',
                STB_GNU_UNIQUE => 'u',
                _ => 'g',
            };
            let weak = if binding == STB_WEAK { 'w' } else { ' ' };
            let kind = match kind {
                STT_GNU_IFUNC => "i  ",
                STT_FILE => " df",
                STT_SECTION => " d ",
                STT_FUNC => "  F",
                STT_OBJECT | STT_COMMON => "  O",
                _ => "   ",
            };
            let place = match (symbol.section, symbol.special) {
                (Some(section), _) => &file.sections[section].name,
                (None, SHN_ABS) => "*ABS*",
                (None, SHN_COMMON) => "*COM*",
                (None, _) => "*UND*",
            };
            let (value, size) =
                if is_common { (symbol.size, symbol.value) } else { (self.address_of(symbol), symbol.size) };
            let visibility = match symbol.other.0 {
                known @ 0..4 => ["", " .internal", " .hidden", " .protected"][usize::from(known)].into(),
                other => format!(" {other:#04x}"),
            };
            put_line!(
                self,
                "{value:0width$x} {scope}{weak}  {kind} {place}\t{size:0width$x}{visibility} {}",
                symbol.name
            );
        }
    }

    /// A relocation's type and what it refers to.
    pub(super) fn describe(&self, relocation: Relocation) -> (&'static str, String) {
        let kind = self.machine.isa.relocation_name(relocation.kind).unwrap_or("Unknown");
        let symbol = if relocation.symbol == 0 { "*ABS*" } else { &self.file.symbols[relocation.symbol].name };
        match relocation.addend {
            0 => (kind, symbol.into()),
            addend => (kind, format!("{symbol}{}{:#x}", if addend < 0 { '-' } else { '+' }, addend.unsigned_abs())),
        }
    }

    pub(super) fn relocations(&mut self) {
        let width = self.width();
        for (_, section) in self.chosen_sections().filter(|(_, section)| !section.relocations.is_empty()) {
            put_line!(self, "\nRELOCATION RECORDS FOR [{}]:\n{:width$} {:24} VALUE", section.name, "OFFSET", "TYPE");
            for &relocation in &section.relocations {
                let (kind, value) = self.describe(relocation);
                put_line!(self, "{:0width$x} {kind:24} {value}", relocation.offset);
            }
        }
    }

    pub(super) fn contents(&mut self) {
        for (_, section) in self.chosen_sections().filter(|(_, section)| section.size > 0 && section.kind != SHT_NULL) {
            put_line!(self, "Contents of section {}:", section.name);
            if section.kind == SHT_NOBITS {
                let (start, end) = (section.address, section.address.wrapping_add(section.size));
                put_line!(self, "<skipping contents of bss section at [{start:04x}, {end:04x})>");
            }
            for (row, offset) in section.bytes.chunks(16).zip((0..).step_by(16)) {
                let words: Vec<String> =
                    row.chunks(4).map(|word| word.iter().map(|byte| format!("{byte:02x}")).collect()).collect();
                put_line!(
                    self,
                    " {:04x} {:35}  {}",
                    section.address.wrapping_add(offset),
                    words.join(" "),
                    printable(row)
                );
            }
        }
    }
}
