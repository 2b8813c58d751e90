//! An object's symbol table.
//!
//! Unless the instruction set asks for a section plus an offset, relocations name the symbol or label itself: that stays
//! right when the linker shortens code. A label or `.L` name that no relocation needs is left out.

use indexmap::IndexMap;
use object::elf::*;
use object::write::elf::Sym;
use rustc_hash::FxBuildHasher;

use super::contents::Relocation;
use super::gather::{Definition, Object, Place};
use super::{Binding, SymbolKind, Visibility};
use crate::mc::{Anchor, Label, Modifier, Reference, SymbolId};
use crate::support::diagnostic::{Problem, Span};
use crate::support::index::IndexVec;

/// The name of every label. Linkers drop it and listings hide it.
pub(in crate::mc) const LABEL_NAME: &str = ".L0 ";

const BLANK: Sym = Sym {
    section: None,
    st_name: 0,
    st_info: SymbolInfo(0),
    st_other: SymbolOther(0),
    st_shndx: SHN_UNDEF,
    st_value: 0,
    st_size: 0,
};

pub(super) struct Strings {
    pub(super) bytes: Vec<u8>,
}

impl Default for Strings {
    fn default() -> Self {
        Self { bytes: vec![0] }
    }
}

impl Strings {
    pub(super) fn add(&mut self, name: &str) -> u32 {
        let offset = self.bytes.len() as u32;
        self.bytes.extend_from_slice(name.as_bytes());
        self.bytes.push(0);
        offset
    }
}

pub(super) struct SymbolTable {
    /// Without the null symbol.
    pub(super) entries: Vec<Sym>,
    pub(super) first_global: u32,
    /// The symbol of each section that a relocation counts from.
    pub(super) sections: Vec<u32>,
    symbols: IndexVec<SymbolId, u32>,
    labels: IndexVec<Label, u32>,
}

impl SymbolTable {
    pub(super) fn new(
        object: &Object,
        relocations: &[Vec<Relocation>],
        groups: &IndexMap<SymbolId, Vec<u32>, FxBuildHasher>,
        first_section: u32,
        strings: &mut Strings,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut table = Self {
            entries: Vec::new(),
            first_global: 0,
            sections: vec![0; object.sections.len()],
            symbols: IndexVec::filled(0, object.symbols.len()),
            labels: IndexVec::filled(0, object.labels.len()),
        };
        let at = |place: Place, st_name| Sym {
            section: Some(first_section + place.section),
            st_name,
            st_value: object.address(place) as u64,
            ..BLANK
        };

        for name in &object.files {
            let st_name = strings.add(name);
            table.push(Sym { st_name, st_info: STB_LOCAL | STT_FILE, st_shndx: SHN_ABS, ..BLANK });
        }
        if let Some(code) = object.elf.code_mapping {
            let names = [strings.add("$d"), strings.add(code)];
            let mappings = object.sections.values().flat_map(|contents| &contents.mappings);
            table.entries.extend(mappings.map(|&(place, is_code)| at(place, names[usize::from(is_code)])));
        }

        for section in relocations.iter().flatten().filter_map(|relocation| relocation.section) {
            if table.sections[section as usize] == 0 {
                let entry = Sym { section: Some(first_section + section), st_info: STB_LOCAL | STT_SECTION, ..BLANK };
                table.sections[section as usize] = table.push(entry);
            }
        }

        let label_name = strings.add(LABEL_NAME);
        let mut needed = IndexVec::filled(false, object.symbols.len());
        for target in relocations.iter().flatten().filter_map(|relocation| relocation.target) {
            match target {
                Anchor::Symbol(symbol) => needed[symbol] = true,
                Anchor::Label(label) if table.labels[label] == 0 => {
                    let place = object.place(target).expect("a label that is referred to is defined");
                    table.labels[label] = table.push(at(place, label_name));
                }
                Anchor::Label(_) => {}
            }
        }
        // A signature that names nothing else is a local symbol of its group's section.
        for (&signature, group) in groups.keys().zip(first_section - groups.len() as u32..) {
            needed[signature] = true;
            if object.symbols[signature].origin.is_none() {
                let st_name = strings.add(&object.names.name(signature));
                table.symbols[signature] = table.push(Sym { section: Some(group), st_name, ..BLANK });
            }
        }

        for locals in [true, false] {
            table.first_global = table.entries.len() as u32 + 1;
            for &id in object.mentioned.iter().filter(|&&id| (object.binding(id.into()) == Binding::Local) == locals) {
                let name = object.names.name(id);
                if locals && !needed[id] && name.starts_with(".L") {
                    continue;
                }
                match object.entry(id, &name, first_section) {
                    Ok(Some(entry)) => table.symbols[id] = table.push(Sym { st_name: strings.add(&name), ..entry }),
                    Ok(None) => {}
                    Err(message) => {
                        problems.push(Problem::error(Span::at(object.symbols[id].origin.unwrap_or(0)), message))
                    }
                }
            }
        }
        table
    }

    fn push(&mut self, entry: Sym) -> u32 {
        self.entries.push(entry);
        self.entries.len() as u32
    }

    pub(super) fn index(&self, anchor: Anchor) -> u32 {
        match anchor {
            Anchor::Symbol(symbol) => self.symbols[symbol],
            Anchor::Label(label) => self.labels[label],
        }
    }
}

impl Object<'_> {
    /// The section and the addend that stand in for `target` in a relocation of the section `patched`, if any do.
    ///
    /// Debug information names sections wherever it can. When GNU ld drops a copy of a group, it points that copy's
    /// information at the one it keeps, but only if both have the same symbols.
    pub(super) fn rebase(&self, patched: u32, kind: RelocationType, target: Anchor, addend: i64) -> Option<(u32, i64)> {
        let is_debug_address = || {
            !self.sections[patched as usize].section.has(SHF_ALLOC)
                && self.elf.relaxation.is_none()
                && (self.elf.data_relocation)(4, Modifier::NONE, false) == Some(kind)
                && self.kind(target) != Some(SymbolKind::Function)
        };
        let is_wanted = self.machine.isa.relocates_by_section(kind) || is_debug_address();
        let place = is_wanted.then(|| self.plain_local_place(target, addend))??;
        Some((place.section, addend.wrapping_add(self.address(place))))
    }

    /// Where `anchor` is, if a linker needs to know nothing else about it when `addend` is added.
    fn plain_local_place(&self, anchor: Anchor, addend: i64) -> Option<Place> {
        let place = self.place(anchor).filter(|_| self.binding(anchor) == Binding::Local)?;
        let section = &self.sections[place.section as usize].section;
        let is_indirect = self.kind(anchor) == Some(SymbolKind::IndirectFunction);
        (!is_indirect && !section.has(SHF_TLS) && (addend == 0 || !section.has(SHF_MERGE))).then_some(place)
    }

    /// A symbol's entry, without its name. A local alias of an undefined symbol has none.
    fn entry(&self, id: SymbolId, name: &str, first_section: u32) -> Result<Option<Sym>, String> {
        let (symbol, binding) = (&self.symbols[id], self.binding(id.into()));
        let value = self.evaluate(&Reference::to(id).into(), true)?;
        let mut entry = Sym { st_value: value.addend as u64, ..BLANK };
        let original = match value.plus {
            Some(Anchor::Symbol(original)) => &self.symbols[original],
            _ => symbol,
        };
        let mut kind = symbol.kind.or(original.kind);
        let is_alias = matches!(symbol.definition, Definition::Equal(_));
        match value.plus.map(|anchor| self.definition(anchor)) {
            _ if value.minus.is_some() => return Err(format!("`{name}` is set to a distance that is not known")),
            None => entry.st_shndx = SHN_ABS,
            Some(&Definition::At(place)) => {
                entry.section = Some(first_section + place.section);
                entry.st_value = self.address(place).wrapping_add(value.addend) as u64;
                if self.sections[place.section as usize].section.has(SHF_TLS) {
                    kind = Some(SymbolKind::ThreadLocal);
                }
            }
            Some(_) if is_alias && binding == Binding::Local => return Ok(None),
            Some(_) if is_alias => {
                return Err(format!("`{name}` is exported, so what it is set to must be defined here"));
            }
            Some(&Definition::Common { align }) => (entry.st_shndx, entry.st_value) = (SHN_COMMON, align),
            Some(_) if name.starts_with(".L") => return Err(format!("`{name}` is not defined")),
            Some(_) => {}
        }
        let is_defined = entry.section.is_some() || entry.st_shndx == SHN_ABS;
        if is_defined && matches!(kind, Some(SymbolKind::Function | SymbolKind::IndirectFunction)) {
            entry.st_value |= self.elf.function_bit;
        }
        if let Some(size) = symbol.size.as_ref().or(original.size.as_ref()) {
            let size = self.evaluate(size, true)?.number();
            entry.st_size = size.ok_or_else(|| format!("the size of `{name}` is not a constant"))? as u64;
        }

        let binding = match binding {
            Binding::Local => STB_LOCAL,
            Binding::Global => STB_GLOBAL,
            Binding::Weak => STB_WEAK,
        };
        let kind = kind.map_or(if symbol.is_section { STT_SECTION } else { STT_NOTYPE }, |kind| match kind {
            SymbolKind::Function => STT_FUNC,
            SymbolKind::Object => STT_OBJECT,
            SymbolKind::ThreadLocal => STT_TLS,
            SymbolKind::IndirectFunction => STT_GNU_IFUNC,
        });
        let visibility = symbol.visibility.map_or(STV_DEFAULT, |visibility| match visibility {
            Visibility::Internal => STV_INTERNAL,
            Visibility::Hidden => STV_HIDDEN,
            Visibility::Protected => STV_PROTECTED,
        });
        Ok(Some(Sym { st_info: binding | kind, st_other: SymbolOther(visibility.0), ..entry }))
    }
}
