//! Links one object in memory.

use std::error::Error;

use object::read::elf::ElfFile64;
use object::{
    LittleEndian, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SectionKind, SymbolKind,
    SymbolSection,
};
use rustc_hash::FxHashMap;

use super::memory::{IMAGE_START, IMPORTS_START, Memory};
use crate::targets::xstg::isa::{INSTRUCTION_SIZE, RELATIVE};

/// The addresses set aside for each import, so that an access to a member of one can still name it.
const IMPORT_SIZE: u64 = 0x1000;

pub(super) struct Image<'a> {
    pub(super) memory: Memory,
    /// In the order they run.
    pub(super) constructors: Vec<u64>,
    /// The name and the address of each function.
    functions: Vec<(&'a str, u64)>,
    /// The symbols that the object uses but does not define.
    imports: Vec<&'a str>,
}

impl<'a> Image<'a> {
    pub(super) fn load(object: &'a [u8]) -> Result<Self, Box<dyn Error>> {
        let file = ElfFile64::<LittleEndian>::parse(object)?;
        let mut end = IMAGE_START;
        let mut allocate = |size: u64, align: u64| {
            let start = end.next_multiple_of(align.max(1));
            end = start.checked_add(size).filter(|&end| end <= IMPORTS_START).ok_or("it needs a gigabyte or more")?;
            Ok::<_, &str>(start)
        };

        // Code, then constants, then variables.
        let (mut starts, mut boundaries) = (FxHashMap::default(), [0; 3]);
        for (rank, boundary) in boundaries.iter_mut().enumerate() {
            for section in file.sections().filter(|section| rank_of(section.kind()) == rank) {
                starts.insert(section.index(), allocate(section.size(), section.align())?);
            }
            *boundary = allocate(0, INSTRUCTION_SIZE)?;
        }

        let (mut addresses, mut functions, mut imports) = (FxHashMap::default(), Vec::new(), Vec::new());
        for symbol in file.symbols() {
            let address = match symbol.section() {
                SymbolSection::Section(section) => starts[&section].wrapping_add(symbol.address()),
                // The value of a common symbol is its alignment.
                SymbolSection::Common => allocate(symbol.size(), symbol.elf_symbol().st_value.get(LittleEndian))?,
                SymbolSection::Undefined if !symbol.is_weak() => {
                    imports.push(symbol.name()?);
                    IMPORTS_START + IMPORT_SIZE * (imports.len() as u64 - 1)
                }
                _ => symbol.address(),
            };
            addresses.insert(symbol.index(), address);
            if symbol.kind() == SymbolKind::Text && symbol.is_definition() {
                functions.push((symbol.name()?, address));
            }
        }

        let (mut memory, mut constructors) = (Memory::new(boundaries[0], boundaries[1]..end), Vec::new());
        for section in file.sections() {
            let (start, data) = (starts[&section.index()], section.data()?);
            let bytes = memory.bytes_mut(start, data.len() as u64).expect("the section has been given room");
            bytes.copy_from_slice(data);
            for (offset, relocation) in section.relocations() {
                let RelocationFlags::Elf { r_type } = relocation.flags() else { unreachable!("the file is ELF") };
                let symbol =
                    if let RelocationTarget::Symbol(index) = relocation.target() { addresses[&index] } else { 0 };
                let origin = if r_type.0 >= RELATIVE { start + offset } else { 0 };
                let value = symbol.wrapping_add_signed(relocation.addend()).wrapping_sub(origin);
                let size = (r_type.0 % RELATIVE) as usize;
                bytes[offset as usize..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
            }
            if let Some(suffix) = section.name()?.strip_prefix(".init_array") {
                let priority = suffix.trim_start_matches('.').parse().unwrap_or(u16::MAX.into());
                constructors.extend(bytes.as_chunks().0.iter().map(|&entry| (priority, u64::from_le_bytes(entry))));
            }
        }
        constructors.sort_by_key(|&(priority, _): &(u64, _)| priority);
        Ok(Self { memory, constructors: constructors.into_iter().map(|entry| entry.1).collect(), functions, imports })
    }

    pub(super) fn address_of(&self, function: &str) -> Option<u64> {
        self.functions.iter().find(|&&(name, _)| name == function).map(|&(_, address)| address)
    }

    /// The function that holds `address`, and how far into it that is.
    pub(super) fn function_at(&self, address: u64) -> Option<(&'a str, u64)> {
        let before = self.functions.iter().filter_map(|&(name, start)| Some((name, address.checked_sub(start)?)));
        before.min_by_key(|&(_, offset)| offset)
    }

    pub(super) fn import_at(&self, address: u64) -> Option<&'a str> {
        self.imports.get((address.checked_sub(IMPORTS_START)? / IMPORT_SIZE) as usize).copied()
    }
}

/// There is one thread, so thread-local variables are ordinary ones.
fn rank_of(kind: SectionKind) -> usize {
    match kind {
        SectionKind::Text => 0,
        SectionKind::Data | SectionKind::UninitializedData | SectionKind::Tls | SectionKind::UninitializedTls => 2,
        _ => 1,
    }
}
