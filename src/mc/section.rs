//! The description of an ELF section, and what its name implies.

use std::borrow::Cow;

use object::elf::*;

use super::SymbolId;

/// Sections with the same name, `group`, `linked_to`, `companion_of` and `unique` are one section.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Section {
    pub(crate) name: Cow<'static, str>,
    pub(crate) kind: SectionType,
    /// Without `SHF_GROUP` and `SHF_LINK_ORDER`, which follow from the other fields.
    pub(crate) flags: SectionFlags,
    /// The size of what `SHF_MERGE` merges.
    pub(crate) entry_size: u32,
    /// The signature of its group, whose sections are kept or dropped together.
    pub(crate) group: Option<SymbolId>,
    /// The linker keeps only one group of that signature.
    pub(crate) is_comdat: bool,
    /// It is kept or dropped with this symbol's section.
    pub(crate) linked_to: Option<SymbolId>,
    /// Like `linked_to`, for a table that a directive makes about another section. Text has no way to say it.
    pub(crate) companion_of: Option<Box<Section>>,
    pub(crate) unique: Option<u32>,
    /// Which part of the section is meant. The parts are laid out in the order of their numbers.
    pub(crate) subsection: u32,
}

/// The letters of a `.section` directive, in the order that they are printed.
pub(super) const FLAG_LETTERS: [(char, SectionFlags); 8] = [
    ('a', SHF_ALLOC),
    ('e', SHF_EXCLUDE),
    ('x', SHF_EXECINSTR),
    ('w', SHF_WRITE),
    ('M', SHF_MERGE),
    ('S', SHF_STRINGS),
    ('T', SHF_TLS),
    ('R', SHF_GNU_RETAIN),
];

pub(super) const KIND_NAMES: [(&str, SectionType); 6] = [
    ("progbits", SHT_PROGBITS),
    ("nobits", SHT_NOBITS),
    ("note", SHT_NOTE),
    ("init_array", SHT_INIT_ARRAY),
    ("fini_array", SHT_FINI_ARRAY),
    ("preinit_array", SHT_PREINIT_ARRAY),
];

impl Section {
    /// The type of the section that names more libraries to link. GNU as knows it only by number.
    pub(crate) const DEPENDENT_LIBRARIES: SectionType = SectionType(0x6fff_4c04);

    /// A section with the type and flags that its name has by convention, as `.text` and `.text.f` hold code.
    pub(crate) fn named(name: impl Into<Cow<'static, str>>) -> Self {
        let name = name.into();
        let writable = SHF_ALLOC | SHF_WRITE;
        let (kind, flags) = match name.strip_prefix('.').and_then(|rest| rest.split('.').next()).unwrap_or_default() {
            "text" => (SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR),
            "init" | "fini" if name.len() == ".init".len() => (SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR),
            "rodata" | "srodata" => (SHT_PROGBITS, SHF_ALLOC),
            "data" | "sdata" => (SHT_PROGBITS, writable),
            "bss" | "sbss" => (SHT_NOBITS, writable),
            "tdata" => (SHT_PROGBITS, writable | SHF_TLS),
            "tbss" => (SHT_NOBITS, writable | SHF_TLS),
            "init_array" => (SHT_INIT_ARRAY, writable),
            "fini_array" => (SHT_FINI_ARRAY, writable),
            "preinit_array" => (SHT_PREINIT_ARRAY, writable),
            "note" if name != ".note.GNU-stack" => (SHT_NOTE, SectionFlags(0)),
            _ => (SHT_PROGBITS, SectionFlags(0)),
        };
        Self {
            name,
            kind,
            flags,
            entry_size: 0,
            group: None,
            is_comdat: false,
            linked_to: None,
            companion_of: None,
            unique: None,
            subsection: 0,
        }
    }

    pub(super) fn in_subsection(&self, subsection: u32) -> Self {
        Self { subsection, ..self.clone() }
    }

    pub(crate) fn has(&self, flag: SectionFlags) -> bool {
        self.flags.0 & flag.0 != 0
    }

    pub(super) fn identity(&self) -> Identity {
        let companion_of = self.companion_of.as_ref().map(|section| Box::new(section.identity()));
        Identity(self.name.clone(), self.group, self.linked_to, companion_of, self.unique)
    }

    /// Whether the two have one identity, and mean one subsection.
    pub(super) fn is(&self, other: &Self) -> bool {
        let rest = |it: &Self| (it.group, it.linked_to, it.unique, it.subsection);
        self.name == other.name && rest(self) == rest(other) && self.companion_of == other.companion_of
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity(Cow<'static, str>, Option<SymbolId>, Option<SymbolId>, Option<Box<Identity>>, Option<u32>);
