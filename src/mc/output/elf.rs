//! The ELF file of an object that has been laid out.

use indexmap::IndexMap;
use object::Endianness;
use object::elf::*;
use object::write::elf::{AttributesWriter, Encoder, FileHeader, FileHeaderLayout, Rel, SectionHeader};
use rustc_hash::FxBuildHasher;

use super::contents::Relocation;
use super::gather::Object;
use super::symbols::{Strings, SymbolTable};
use super::{Attribute, SymbolKind};
use crate::mc::SymbolId;
use crate::support::diagnostic::Problem;

/// File offsets are aligned no further than this, whatever a section's addresses need.
const FILE_ALIGNMENT: u64 = 16;

/// The positions of the sections that come first. The groups follow, and then the object's own sections.
const STRINGS: u32 = 1;
const SYMBOLS: u32 = 2;
const FIRST_GROUP: u32 = 3;

struct File {
    encoder: Encoder<Endianness>,
    bytes: Vec<u8>,
    strings: Strings,
    /// Without the null section's.
    headers: Vec<SectionHeader>,
}

pub(super) fn write(object: &Object) -> Result<Vec<u8>, Vec<Problem>> {
    let encoder = Encoder::new(Endianness::Little, object.machine.is_64(), object.elf.machine);
    // The words of each group's section: its flags, then its members.
    let mut groups: IndexMap<SymbolId, Vec<u32>, FxBuildHasher> =
        object.sections.values().filter_map(|contents| Some((contents.section.group?, Vec::new()))).collect();
    let first_section = FIRST_GROUP + groups.len() as u32;
    let mut file = File {
        encoder,
        bytes: vec![0; encoder.file_header_size() as usize],
        strings: Strings::default(),
        headers: vec![SectionHeader::default(); first_section as usize - 1],
    };

    let mut problems = Vec::new();
    let mut relocations: Vec<_> = (0..object.sections.len())
        .map(|index| file.add_contents(object, index, first_section, &mut problems))
        .collect();
    object.add_stated_relocations(&mut relocations, &mut problems);
    let table = SymbolTable::new(object, &relocations, &groups, first_section, &mut file.strings, &mut problems);
    if !problems.is_empty() {
        return Err(problems);
    }

    for ((contents, relocations), index) in object.sections.values().zip(&relocations).zip(first_section..) {
        let mut members = vec![index];
        if !relocations.is_empty() {
            members.push(file.add_relocations(object, &table, &contents.section.name, index, relocations));
        }
        if let Some(signature) = contents.section.group {
            members.iter().for_each(|&member| file.headers[member as usize - 1].sh_flags.0 |= SHF_GROUP.0);
            if groups[&signature].is_empty() {
                groups[&signature].push(if contents.section.is_comdat { GRP_COMDAT.0 } else { 0 });
            }
            groups[&signature].extend(members);
        }
    }
    for ((&signature, words), index) in groups.iter().zip(FIRST_GROUP..) {
        let header = SectionHeader {
            sh_link: SYMBOLS,
            sh_info: table.index(signature.into()),
            ..encoder.comdat_section_header()
        };
        file.place(index, ".group", header, |out| out.extend(words.iter().copied().flat_map(u32::to_le_bytes)));
    }
    file.add_attributes(object);
    file.add_symbols(&table);
    Ok(file.finish(object))
}

/// GNU ld honours a retained section or an indirect function only in an object that says it uses GNU's extensions.
fn os_abi(object: &Object) -> OsAbi {
    let is_gnu = object.sections.values().any(|contents| contents.section.has(SHF_GNU_RETAIN))
        || object.symbols.iter().any(|symbol| symbol.kind == Some(SymbolKind::IndirectFunction));
    if is_gnu && object.elf.os_abi.0 == ELFOSABI_NONE { ELFOSABI_GNU } else { object.elf.os_abi.0 }
}

impl File {
    /// Writes a section, and completes its header.
    fn write(&mut self, name: &str, header: SectionHeader, contents: impl FnOnce(&mut Vec<u8>)) -> SectionHeader {
        self.align(header.sh_addralign);
        let start = self.bytes.len();
        contents(&mut self.bytes);
        let (sh_offset, sh_size) = (start as u64, (self.bytes.len() - start) as u64);
        SectionHeader { sh_name: self.strings.add(name), sh_offset, sh_size, ..header }
    }

    /// Writes a section whose position was reserved.
    fn place(&mut self, index: u32, name: &str, header: SectionHeader, contents: impl FnOnce(&mut Vec<u8>)) {
        self.headers[index as usize - 1] = self.write(name, header, contents);
    }

    fn append(&mut self, name: &str, header: SectionHeader, contents: impl FnOnce(&mut Vec<u8>)) -> u32 {
        let header = self.write(name, header, contents);
        self.headers.push(header);
        self.headers.len() as u32
    }

    fn align(&mut self, alignment: u64) {
        self.bytes.resize(self.bytes.len().next_multiple_of(alignment.clamp(1, FILE_ALIGNMENT) as usize), 0);
    }

    fn add_contents(
        &mut self,
        object: &Object,
        index: usize,
        first: u32,
        problems: &mut Vec<Problem>,
    ) -> Vec<Relocation> {
        let contents = &object.sections[index];
        let section = &contents.section;
        let linked_place = section.linked_to.and_then(|symbol| object.place(symbol.into()));
        let companion = section.companion_of.as_ref().and_then(|it| object.sections.get_index_of(&it.identity()));
        let linked = linked_place.map(|place| place.section).or(companion.map(|index| index as u32));
        let header = SectionHeader {
            sh_type: section.kind,
            sh_flags: if section.linked_to.is_some() || companion.is_some() {
                section.flags | SHF_LINK_ORDER
            } else {
                section.flags
            },
            sh_link: linked.map_or(0, |index| first + index),
            sh_addralign: contents.align,
            sh_entsize: section.entry_size.into(),
            ..SectionHeader::default()
        };
        let mut relocations = Vec::new();
        let position =
            self.append(&section.name, header, |out| relocations = object.write_section(index, out, problems));
        self.headers[position as usize - 1].sh_size = object.section_size(index);
        relocations
    }

    fn add_relocations(
        &mut self,
        object: &Object,
        table: &SymbolTable,
        name: &str,
        patched: u32,
        all: &[Relocation],
    ) -> u32 {
        let (encoder, is_rela) = (self.encoder, object.elf.explicit_addends);
        let header = SectionHeader {
            sh_flags: SHF_INFO_LINK,
            sh_link: SYMBOLS,
            sh_info: patched,
            ..encoder.relocation_section_header(is_rela)
        };
        self.append(&[if is_rela { ".rela" } else { ".rel" }, name].concat(), header, |out| {
            for &Relocation { offset, kind, target, section, addend } in all {
                let r_sym =
                    section.map(|it| table.sections[it as usize]).or(target.map(|it| table.index(it))).unwrap_or(0);
                encoder.relocation(out, is_rela, &Rel { r_offset: offset, r_sym, r_type: kind, r_addend: addend });
            }
        })
    }

    fn add_attributes(&mut self, object: &Object) {
        let Some(section) = object.elf.attributes.as_ref().filter(|_| !object.attributes.is_empty()) else { return };
        let mut writer = AttributesWriter::new(Endianness::Little);
        writer.start_subsection(section.vendor.as_bytes());
        writer.start_subsubsection(Tag_File);
        for (&tag, value) in &object.attributes {
            writer.write_attribute_tag(tag.into());
            if let Attribute::Number(number) | Attribute::Both(number, _) = value {
                writer.write_attribute_integer(*number);
            }
            if let Attribute::Text(text) | Attribute::Both(_, text) = value {
                writer.write_attribute_string(text.replace('\0', "").as_bytes());
            }
        }
        writer.end_subsubsection();
        writer.end_subsection();
        let header = SectionHeader { sh_type: section.kind, sh_addralign: 1, ..SectionHeader::default() };
        self.append(section.name, header, |out| out.extend(writer.data()));
    }

    fn add_symbols(&mut self, table: &SymbolTable) {
        let encoder = self.encoder;
        // A symbol has no room for the position of a late section; a table beside it has.
        let mut positions = vec![0];
        self.place(SYMBOLS, ".symtab", encoder.symtab_section_header(STRINGS, table.first_global), |out| {
            encoder.null_symbol(out);
            positions.extend(table.entries.iter().map(|entry| encoder.symbol(out, entry).unwrap_or(0)));
        });
        if positions.iter().any(|&position| position != 0) {
            let words = positions.into_iter().flat_map(u32::to_le_bytes);
            self.append(".symtab_shndx", encoder.symtab_shndx_section_header(SYMBOLS), |out| out.extend(words));
        }
    }

    fn finish(mut self, object: &Object) -> Vec<u8> {
        let encoder = self.encoder;
        let sh_name = self.strings.add(".strtab");
        let strings = std::mem::take(&mut self.strings);
        self.place(STRINGS, "", encoder.strtab_section_header(), |out| out.extend(strings.bytes));
        self.headers[STRINGS as usize - 1].sh_name = sh_name;

        self.align(encoder.address_size());
        let layout = FileHeaderLayout {
            e_shoff: self.bytes.len() as u64,
            section_num: self.headers.len() as u32 + 1,
            shstrtab_index: STRINGS,
            ..FileHeaderLayout::default()
        };
        encoder.null_section_header(&mut self.bytes, &layout);
        self.headers.iter().for_each(|header| encoder.section_header(&mut self.bytes, header));

        let header = FileHeader {
            os_abi: os_abi(object),
            abi_version: object.elf.os_abi.1,
            e_type: ET_REL,
            e_machine: object.elf.machine,
            e_entry: 0,
            e_flags: FileFlags((object.elf.flags)(object.declared_features)),
        };
        encoder.file_header(&mut &mut self.bytes[..], &header, &layout).expect("an object's header is valid");
        self.bytes
    }
}
