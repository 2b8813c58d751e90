//! Which section each function and variable goes in. The names are those that linker scripts expect of llc.

use object::elf::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use crate::ir::{self, FunctionFlags, Global, GlobalId, GlobalKind, Linkage};
use crate::mc::{Section, SymbolId, Symbols};

/// Sections that tools read from the file, and that take no memory in the program: embedded bitcode and coverage maps.
const FOR_TOOLS: [&str; 4] = [".llvmbc", ".llvmcmd", "__llvm_covmap", "__llvm_covfun"];

/// What a variable holds, as far as that decides its section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contents {
    Zeros,
    /// Characters of this many bytes, of which only the last is zero.
    String(u64),
    Numbers,
    Addresses,
}

pub(super) struct Sections<'a> {
    module: &'a ir::Module<'a>,
    symbols: &'a Symbols,
    options: Options,
    /// The members of `llvm.used`, which the linker must keep.
    retained: FxHashSet<GlobalId>,
    /// The first global in each section that the source names.
    founders: FxHashMap<&'a str, GlobalId>,
}

/// The members of an array such as `llvm.used`.
pub(super) fn members(module: &ir::Module, global: &Global) -> Vec<ir::Operand> {
    let GlobalKind::Variable(ir::Variable { ty, initializer: Some(list), .. }) = global.kind else { return Vec::new() };
    // These name nothing, and may be of any length.
    if matches!(list, ir::Operand::Zero(_) | ir::Operand::Undef(_) | ir::Operand::Poison(_)) {
        return Vec::new();
    }
    (0..module.types.member_count(ty)).map_while(|index| module.member(list, index)).collect()
}

impl<'a> Sections<'a> {
    pub(super) fn new(module: &'a ir::Module<'a>, symbols: &'a Symbols, options: Options) -> Self {
        let mut retained = FxHashSet::default();
        let mut founders = FxHashMap::default();
        for (id, global) in module.globals.entries().filter(|(_, global)| global.is_definition()) {
            if global.name == "llvm.used" {
                retained.extend(members(module, global).into_iter().filter_map(|member| match member {
                    ir::Operand::Global(global, _) => Some(global),
                    _ => None,
                }));
            } else if let Some(name) = &global.section {
                founders.entry(&**name).or_insert(id);
            }
        }
        Self { module, symbols, options, retained, founders }
    }

    /// `global` is `None` for a function that the compiler made.
    pub(super) fn code(&self, global: Option<GlobalId>, symbol: SymbolId) -> Section {
        let function = global.and_then(|id| self.module.globals[id].function());
        let is_cold = function.is_some_and(|function| function.attributes.flags.contains(FunctionFlags::COLD));
        let usual = || self.usual(if is_cold { ".text.unlikely" } else { ".text" }, global, symbol, true);
        global.and_then(|id| self.named_by_source(id)).unwrap_or_else(usual)
    }

    /// Where the jump tables of a function go.
    pub(super) fn tables(&self, global: Option<GlobalId>, symbol: SymbolId) -> Section {
        self.usual(".rodata", global, symbol, true)
    }

    pub(super) fn exception_table(&self, function: GlobalId, symbol: SymbolId) -> Section {
        let section = self.usual(".gcc_except_table", Some(function), symbol, true);
        Section { flags: section.flags | SHF_ALLOC, ..section }
    }

    pub(super) fn variable(&self, id: GlobalId, variable: &ir::Variable, contents: Contents, align: u64) -> Section {
        if let Some(section) = self.named_by_source(id) {
            return section;
        }
        let global = &self.module.globals[id];
        let size = self.module.types.size(variable.ty);
        let is_small = (1..=self.module.flags.small_data_limit.unwrap_or(0)).contains(&size);
        let can_merge = variable.constant && global.unnamed_addr && global.thread_local.is_none();
        let merged = match contents {
            _ if !can_merge || self.stands_alone(id) => None,
            Contents::String(unit) => Some((format!(".rodata.str{unit}.{align}"), SHF_MERGE | SHF_STRINGS, unit)),
            Contents::Zeros | Contents::Numbers if matches!(size, 4 | 8 | 16 | 32) && align <= size => {
                Some((format!(".rodata.cst{size}"), SHF_MERGE, size))
            }
            _ => None,
        };
        if let Some((name, flags, entry_size)) = merged {
            return Section { flags: SHF_ALLOC | flags, entry_size: entry_size as u32, ..Section::named(name) };
        }
        let name = match contents {
            Contents::Zeros if global.thread_local.is_some() => ".tbss",
            _ if global.thread_local.is_some() => ".tdata",
            Contents::Addresses if variable.constant && self.options.position_independent => ".data.rel.ro",
            _ if variable.constant => ".rodata",
            Contents::Zeros if is_small => ".sbss",
            Contents::Zeros => ".bss",
            _ if is_small => ".sdata",
            _ => ".data",
        };
        self.usual(name, Some(id), super::global_symbol(id), false)
    }

    /// `section`, in the group that `global` belongs to.
    pub(super) fn in_group_of(&self, global: Option<&Global>, section: Section) -> Section {
        let Some(comdat) = global.and_then(|global| global.comdat.as_ref()) else { return section };
        Section { group: Some(self.symbols.intern(&comdat.name)), is_comdat: comdat.deduplicate, ..section }
    }

    /// Whether the linker must be able to keep or drop a global apart from its neighbours.
    pub(super) fn stands_alone(&self, id: GlobalId) -> bool {
        let global = &self.module.globals[id];
        global.comdat.is_some() || global.associated.is_some() || self.retained.contains(&id)
    }

    /// `section`, tied to what `id` stands or falls with.
    fn tied(&self, id: GlobalId, section: Section) -> Section {
        let globals = &self.module.globals;
        let associate = globals[id].associated.map(|other| match globals[other].kind {
            GlobalKind::Alias { target, .. } => target,
            _ => other,
        });
        let has_section =
            |&other: &GlobalId| globals[other].is_definition() && globals[other].linkage != Linkage::Common;
        let linked_to = associate.filter(has_section).map(super::global_symbol);
        self.in_group_of(Some(&globals[id]), Section { linked_to, ..section })
    }

    /// The section `name`, or a part of it for this symbol alone if the linker must be able to single it out.
    fn usual(&self, name: &'static str, id: Option<GlobalId>, symbol: SymbolId, is_function: bool) -> Section {
        let is_split = if is_function { self.options.function_sections } else { self.options.data_sections };
        if !(is_split || id.is_some_and(|id| self.stands_alone(id))) {
            return Section::named(name);
        }
        let mut section = Section::named(format!("{name}.{}", self.symbols.name(symbol)));
        if let Some(id) = id {
            section = self.tied(id, section);
            if self.retained.contains(&id) {
                section.flags |= SHF_GNU_RETAIN;
            }
        }
        let name = &*section.name;
        let is_shared =
            self.founders.contains_key(name) || is_merged(name) || [".text.unlikely", ".data.rel.ro"].contains(&name);
        if is_shared { self.distinguished(section) } else { section }
    }

    fn named_by_source(&self, id: GlobalId) -> Option<Section> {
        let name = self.module.globals[id].section.as_deref()?;
        Some(self.distinguished(self.tied(id, Section { flags: self.flags(id), ..Section::named(name.to_owned()) })))
    }

    /// An assembler takes one set of flags for a name, so other sets make sections of their own. A name that has flags
    /// by convention keeps those, since the compiler may use it too. Any other has those of its first global.
    fn distinguished(&self, section: Section) -> Section {
        let conventional = Section::named(section.name.clone()).flags;
        let founder = self.founders.get(&*section.name).filter(|_| conventional.0 == 0);
        let is_usual = section.flags == founder.map_or(conventional, |&id| self.flags(id)) && !is_merged(&section.name);
        Section { unique: (!is_usual).then_some(section.flags.0 as u32), ..section }
    }

    /// The flags that a global needs of the section that the source puts it in.
    fn flags(&self, id: GlobalId) -> SectionFlags {
        let global = &self.module.globals[id];
        if global.is_excluded {
            return SHF_EXCLUDE;
        }
        let may_be_relocated = |variable: &ir::Variable| {
            let has_addresses =
                |value| matches!(super::data::classify(self.module, value, global), Ok(Contents::Addresses));
            self.options.position_independent && variable.initializer.is_some_and(has_addresses)
        };
        let access = match &global.kind {
            GlobalKind::Variable(_) if global.thread_local.is_some() => SHF_WRITE | SHF_TLS,
            GlobalKind::Variable(variable) if !variable.constant || may_be_relocated(variable) => SHF_WRITE,
            GlobalKind::Function(_) => SHF_EXECINSTR,
            _ => SectionFlags(0),
        };
        let usual = Section::named(global.section.as_deref().unwrap_or_default().to_owned()).flags;
        let is_loaded = !global.section.as_deref().is_some_and(|name| FOR_TOOLS.contains(&name));
        let flags = if is_loaded { usual | SHF_ALLOC | access } else { SectionFlags(0) };
        flags | if self.retained.contains(&id) { SHF_GNU_RETAIN } else { SectionFlags(0) }
    }
}

/// Whether the compiler gives this name to sections of constants that the linker merges.
fn is_merged(name: &str) -> bool {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let widths = name.strip_prefix(".rodata.str").and_then(|rest| rest.split_once('.'));
    name.strip_prefix(".rodata.cst").is_some_and(is_number)
        || widths.is_some_and(|it| is_number(it.0) && is_number(it.1))
}
