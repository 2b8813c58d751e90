//! An ELF file of either class, read and checked once so that listing it cannot fail.

use std::borrow::Cow;

use object::elf::*;
use object::read::elf::{FileHeader, Rel, Rela, SectionHeader, Sym};
use object::{LittleEndian as Little, SectionIndex};

use crate::support::diagnostic::Diagnostic;

pub(crate) struct ElfFile<'a> {
    pub(crate) machine: Machine,
    pub(crate) is_64: bool,
    pub(crate) flags: u32,
    pub(super) is_relocatable: bool,
    pub(super) sections: Vec<Section<'a>>,
    /// With the null symbol, so that relocations can index it.
    pub(super) symbols: Vec<Symbol<'a>>,
}

pub(super) struct Section<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) kind: SectionType,
    pub(super) flags: SectionFlags,
    pub(super) address: u64,
    pub(super) size: u64,
    pub(super) bytes: &'a [u8],
    /// Those that patch it, in the order of the file.
    pub(super) relocations: Vec<Relocation>,
}

pub(super) struct Symbol<'a> {
    /// A section's symbol has the section's name.
    pub(super) name: Cow<'a, str>,
    pub(super) value: u64,
    pub(super) size: u64,
    pub(super) section: Option<usize>,
    /// Says what it is when it has no section.
    pub(super) special: SymbolSection,
    pub(super) info: SymbolInfo,
    pub(super) other: SymbolOther,
}

#[derive(Clone, Copy)]
pub(super) struct Relocation {
    pub(super) offset: u64,
    pub(super) kind: RelocationType,
    pub(super) symbol: usize,
    pub(super) addend: i64,
}

impl<'a> ElfFile<'a> {
    /// Parses a file that is to be listed.
    pub(crate) fn named(name: &str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        Self::parse(bytes).map_err(|why| Diagnostic::error(format!("cannot list `{name}`: {why}")))
    }

    /// Fails with what is wrong with the file.
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let parsed = match bytes {
            [0x7f, b'E', b'L', b'F', _, 2, ..] => return Err("it is big-endian".into()),
            [0x7f, b'E', b'L', b'F', 2, ..] => Self::parse_class::<FileHeader64<Little>>(bytes),
            [0x7f, b'E', b'L', b'F', ..] => Self::parse_class::<FileHeader32<Little>>(bytes),
            _ => return Err("it is not an ELF file".into()),
        };
        let file = parsed.map_err(|error| format!("it is damaged or truncated ({error})"))?;
        let mut relocations = file.sections.iter().flat_map(|section| &section.relocations);
        match relocations.find(|relocation| relocation.symbol >= file.symbols.len().max(1)) {
            Some(Relocation { symbol, .. }) => Err(format!("a relocation names symbol {symbol}, which does not exist")),
            None => Ok(file),
        }
    }

    fn parse_class<Header: FileHeader<Endian = Little>>(bytes: &'a [u8]) -> object::Result<Self> {
        let header = Header::parse(bytes)?;
        let table = header.sections(Little, bytes)?;
        let name_of = |section| table.section_name(Little, section).map(String::from_utf8_lossy);
        let sections = table.iter().map(|section| {
            Ok(Section {
                name: name_of(section)?,
                kind: section.sh_type(Little),
                flags: section.sh_flags(Little),
                address: section.sh_addr(Little).into(),
                size: section.sh_size(Little).into(),
                bytes: if section.sh_type(Little) == SHT_NULL { &[] } else { section.data(Little, bytes)? },
                relocations: Vec::new(),
            })
        });
        let mut sections = sections.collect::<object::Result<Vec<_>>>()?;

        let symbol_table = table.symbols(Little, bytes, SHT_SYMTAB)?;
        let symbols = symbol_table.enumerate().map(|(index, symbol)| {
            let section = symbol_table.symbol_section(Little, symbol, index)?;
            let name = match section.map(|index| table.section(index)).transpose()? {
                Some(section) if symbol.st_type() == STT_SECTION => name_of(section)?,
                _ => String::from_utf8_lossy(symbol_table.symbol_name(Little, symbol)?),
            };
            Ok(Symbol {
                name,
                value: symbol.st_value(Little).into(),
                size: symbol.st_size(Little).into(),
                section: section.map(|index| index.0),
                special: symbol.st_shndx(Little),
                info: symbol.st_info(),
                other: symbol.st_other(),
            })
        });
        let symbols = symbols.collect::<object::Result<_>>()?;

        // Dynamic relocations use another symbol table, and are not listed.
        for section in table.iter().filter(|section| section.link(Little) == symbol_table.section()) {
            let explicit =
                section.rela(Little, bytes)?.map_or(&[][..], |found| found.0).iter().map(|entry| Relocation {
                    offset: entry.r_offset(Little).into(),
                    kind: entry.r_type(Little, false),
                    symbol: entry.r_sym(Little, false) as usize,
                    addend: entry.r_addend(Little).into(),
                });
            let implicit =
                section.rel(Little, bytes)?.map_or(&[][..], |found| found.0).iter().map(|entry| Relocation {
                    offset: entry.r_offset(Little).into(),
                    kind: entry.r_type(Little),
                    symbol: entry.r_sym(Little) as usize,
                    addend: 0,
                });
            let SectionIndex(patched) = section.info_link(Little);
            if let Some(patched) = sections.get_mut(patched) {
                patched.relocations.extend(explicit.chain(implicit));
            }
        }
        let (machine, is_relocatable) = (header.e_machine(Little), header.e_type(Little) == ET_REL);
        Ok(Self {
            machine,
            is_64: header.is_class_64(),
            flags: header.e_flags(Little).0,
            is_relocatable,
            sections,
            symbols,
        })
    }

    pub(crate) fn has_section(&self, name: &str) -> bool {
        self.sections.iter().any(|section| section.name == name)
    }

    /// The contents of the sections of one kind.
    pub(crate) fn contents_of(&self, kind: SectionType) -> impl Iterator<Item = &'a [u8]> {
        self.sections.iter().filter(move |section| section.kind == kind).map(|section| section.bytes)
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.symbols.iter().any(|symbol| symbol.section.is_some() && symbol.name == name)
    }
}

impl Section<'_> {
    pub(super) fn has(&self, flag: SectionFlags) -> bool {
        self.flags.0 & flag.0 != 0
    }
}
