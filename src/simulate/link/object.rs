//! One ELF object, read and checked.

use std::error::Error;

use object::elf::{self, RelocationType};
use object::read::elf::{ElfSection, ElfSymbol, FileHeader, Sym};
use object::{
    LittleEndian, Object as _, ObjectComdat, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget,
    SectionFlags, SymbolFlags, SymbolSection,
};

use crate::mc::ElfFile;
use crate::simulate::Platform;

pub(super) struct Object {
    pub(super) name: String,
    /// By their numbers in the file. Those that take no memory at run time are `None`.
    pub(super) sections: Vec<Option<Section>>,
    pub(super) symbols: Vec<Symbol>,
    /// The name and the sections of each comdat.
    pub(super) groups: Vec<(String, Vec<usize>)>,
}

/// In the order of their addresses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Area {
    Code,
    Constants,
    ThreadLocals,
    Variables,
}

pub(super) struct Section {
    pub(super) name: String,
    pub(super) area: Area,
    pub(super) size: u64,
    pub(super) align: u64,
    /// Empty if it is all zeros.
    pub(super) bytes: Vec<u8>,
    pub(super) relocations: Vec<Site>,
    /// Once it has been laid out.
    pub(super) address: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) offset: u64,
    pub(super) kind: RelocationType,
    pub(super) symbol: usize,
    pub(super) addend: i64,
}

#[derive(Default)]
pub(super) struct Symbol {
    pub(super) name: String,
    pub(super) home: Home,
    /// For a common symbol, its alignment.
    pub(super) value: u64,
    pub(super) size: u64,
    pub(super) is_global: bool,
    pub(super) is_weak: bool,
    pub(super) is_function: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Home {
    #[default]
    Absolute,
    Undefined,
    Common,
    Section(usize),
}

type Outcome<T> = Result<T, Box<dyn Error>>;

impl Object {
    pub(super) fn read(name: &str, bytes: &[u8], platform: Platform) -> Outcome<Self> {
        let header = ElfFile::parse(bytes)?;
        if (header.machine, header.is_64) != (platform.elf().machine, platform.machine.is_64()) {
            let bits = if header.is_64 { 64 } else { 32 };
            return Err(format!("it is for another target (ELF{bits}, machine {})", header.machine.0).into());
        }
        let read = if header.is_64 {
            Self::read_class::<elf::FileHeader64<_>>
        } else {
            Self::read_class::<elf::FileHeader32<_>>
        };
        let mut object = read(name, bytes, platform)?;
        let bit = platform.elf().function_bit;
        let mut functions = object.symbols.iter().filter(|it| it.is_function && object.section_of(it).is_some());
        if let Some(Symbol { name, .. }) = functions.find(|it| it.value & bit != bit) {
            return Err(format!("`{name}` is in another instruction set: its function bit is clear").into());
        }
        if object.sections.iter().flatten().flat_map(|it| &it.relocations).any(|it| it.symbol >= object.symbols.len()) {
            return Err("a relocation names a symbol that does not exist".into());
        }
        object.trim_padding(platform).ok_or("a relocation marks padding that is not there")?;
        Ok(object)
    }

    fn read_class<Header: FileHeader<Endian = LittleEndian>>(
        name: &str,
        bytes: &[u8],
        platform: Platform,
    ) -> Outcome<Self> {
        let file = object::read::elf::ElfFile::<Header>::parse(bytes)?;
        if file.kind() != object::ObjectKind::Relocatable {
            return Err("it has been linked already; give the objects that it was made of".into());
        }
        let flags = [file.elf_header().e_flags(LittleEndian).0, (platform.elf().flags)(platform.target.features())];
        let [own, wanted] = flags.map(|flags| flags & platform.simulator.abi_flags);
        if own != wanted {
            let bits = format!("its `e_flags` have the bits {own:#x}, not {wanted:#x}");
            return Err(format!("it is for another ABI than the rest of the program ({bits})").into());
        }
        // The file's iterators leave out the null section and the null symbol.
        let sections = [Ok(None)].into_iter().chain(file.sections().map(|section| Section::read(&section)));
        let symbols = [Ok(Symbol::default())].into_iter().chain(file.symbols().map(|symbol| Symbol::read(&symbol)));
        let groups = file.comdats().map(|group| Ok((group.name()?.into(), group.sections().map(|it| it.0).collect())));
        Ok(Self {
            name: name.into(),
            sections: sections.collect::<Outcome<_>>()?,
            symbols: symbols.collect::<Outcome<_>>()?,
            groups: groups.collect::<Outcome<_>>()?,
        })
    }

    /// The section that a symbol is in, unless it has none or that is not loaded.
    pub(super) fn section_of(&self, symbol: &Symbol) -> Option<&Section> {
        let Home::Section(number) = symbol.home else { return None };
        self.sections.get(number)?.as_ref()
    }

    /// An assembler that expects a relaxing linker pads as much as could ever be needed. This removes what is not.
    fn trim_padding(&mut self, platform: Platform) -> Option<()> {
        let Some(relaxation) = &platform.elf().relaxation else { return Some(()) };
        // For each section: where each piece of padding ended, and how many bytes have gone up to there.
        let mut cuts = vec![Vec::new(); self.sections.len()];
        for (section, cuts) in
            self.sections.iter_mut().zip(&mut cuts).filter_map(|(it, cuts)| Some((it.as_mut()?, cuts)))
        {
            let mut paddings: Vec<_> = section.relocations.extract_if(.., |it| it.kind == relaxation.padding).collect();
            paddings.sort_by_key(|site| site.offset);
            let (mut kept, mut copied) = (Vec::new(), 0);
            for Site { offset, addend, .. } in paddings {
                let end = usize::try_from(offset.checked_add(addend.try_into().ok()?)?).ok()?;
                section.bytes.get(..end)?;
                kept.extend(section.bytes.get(copied..offset as usize)?);
                let (start, align) = (kept.len(), (addend as usize + 2).next_power_of_two());
                kept.resize(start.next_multiple_of(align), 0);
                let padding = Some(&mut kept[start..]).filter(|it| it.len() <= addend as usize && it.len() % 2 == 0)?;
                platform.machine.isa.pad(padding);
                (copied, section.align) = (end, section.align.max(align as u64));
                cuts.push((end as u64, (end - kept.len()) as u64));
            }
            section.size -= (copied - kept.len()) as u64;
            section.bytes.splice(..copied, kept);
            section.relocations.iter_mut().for_each(|site| site.offset = moved(cuts, site.offset));
        }
        for symbol in &mut self.symbols {
            if let Home::Section(number) = symbol.home {
                let [start, end] = [0, symbol.size].map(|it| moved(&cuts[number], symbol.value.saturating_add(it)));
                (symbol.value, symbol.size) = (start, end.saturating_sub(start));
            }
        }
        Some(())
    }
}

fn moved(cuts: &[(u64, u64)], offset: u64) -> u64 {
    offset - cuts[..cuts.partition_point(|cut| cut.0 <= offset)].last().map_or(0, |cut| cut.1)
}

impl Section {
    fn read(section: &ElfSection<impl FileHeader>) -> Outcome<Option<Self>> {
        let SectionFlags::Elf { sh_flags, .. } = section.flags() else { unreachable!("the file is ELF") };
        let (has, name) = (|flag: elf::SectionFlags| sh_flags.0 & flag.0 != 0, section.name()?);
        if matches!(name.split('.').take(2).collect::<Vec<_>>()[..], ["", "ctors" | "dtors"]) {
            return Err(format!("the section `{name}` is not supported; constructors go in `.init_array`").into());
        }
        // Nothing unwinds the stack.
        if !has(elf::SHF_ALLOC) || name == ".eh_frame" {
            return Ok(None);
        }
        let areas =
            [(elf::SHF_EXECINSTR, Area::Code), (elf::SHF_TLS, Area::ThreadLocals), (elf::SHF_WRITE, Area::Variables)];
        let relocations = section.relocations().map(|(offset, relocation)| {
            let RelocationFlags::Elf { r_type: kind } = relocation.flags() else { unreachable!("the file is ELF") };
            let symbol = if let RelocationTarget::Symbol(index) = relocation.target() { index.0 } else { 0 };
            Site { offset, kind, symbol, addend: relocation.addend() }
        });
        Ok(Some(Self {
            name: name.into(),
            area: areas.into_iter().find(|area| has(area.0)).map_or(Area::Constants, |area| area.1),
            size: section.size(),
            align: section.align(),
            bytes: section.data()?.into(),
            relocations: relocations.collect(),
            address: 0,
        }))
    }
}

impl Symbol {
    fn read(symbol: &ElfSymbol<impl FileHeader<Endian = LittleEndian>>) -> Outcome<Self> {
        let SymbolFlags::Elf { st_info, .. } = symbol.flags() else { unreachable!("the file is ELF") };
        let name = String::from_utf8_lossy(symbol.name_bytes()?).into_owned();
        if st_info.st_type() == elf::STT_GNU_IFUNC {
            return Err(format!("`{name}` is an indirect function, which is not supported").into());
        }
        let home = match symbol.section() {
            SymbolSection::Undefined => Home::Undefined,
            SymbolSection::Common => Home::Common,
            SymbolSection::Section(number) => Home::Section(number.0),
            _ => Home::Absolute,
        };
        Ok(Self {
            name,
            home,
            value: symbol.elf_symbol().st_value(LittleEndian).into(),
            size: symbol.size(),
            is_global: symbol.is_global(),
            is_weak: symbol.is_weak(),
            is_function: st_info.st_type() == elf::STT_FUNC,
        })
    }
}
