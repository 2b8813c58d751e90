//! Copies sections into memory, and applies their relocations.

use std::ops::Range;

use object::elf::RelocationType;
use rustc_hash::FxHashMap;

use super::object::{Object, Section, Site};
use super::{DESCRIPTOR_FUNCTION, Global, Linker};
use crate::hooks::{Field, Origin, Referent, Relocation, Update};
use crate::mc::{Modifier, Patch};
use crate::simulate::Platform;
use crate::simulate::memory::{Memory, from_bytes};
use crate::support::bits::{fits_signed, fits_unsigned, low_mask, sign_extend};

/// Each relocation of a target, and the operand of each that has a fixup.
pub(super) struct Kinds {
    relocations: FxHashMap<RelocationType, Relocation>,
    patches: FxHashMap<RelocationType, Patch>,
}

/// Most follow from what the assembler knows.
pub(super) fn kinds(platform: Platform) -> Kinds {
    let (elf, mut patches) = (platform.elf(), FxHashMap::default());
    for (kind, patch) in Patch::all(platform.machine.table()) {
        patches.entry(kind).or_insert(patch);
    }
    let mut all = Vec::from_iter(patches.keys().map(|&kind| Relocation::new(kind, Field::Like(kind))));
    all.push(Relocation::new(RelocationType(0), Field::Nothing));
    for size in [1, 2, 4, 8] {
        let data = |origin| {
            let kind = (elf.data_relocation)(size, Modifier::NONE, origin == Origin::Place)?;
            Some(Relocation::new(kind, Field::Data(8 * u32::from(size))).from(origin))
        };
        all.extend([Origin::Zero, Origin::Place].into_iter().filter_map(data));
    }
    if let Some(relaxation) = &elf.relaxation {
        for ([add, subtract], bits) in relaxation.differences.into_iter().zip([8, 16, 32, 64]) {
            all.push(Relocation::new(add, Field::Wrapping(bits, Update::Add)));
            all.push(Relocation::new(subtract, Field::Wrapping(bits, Update::Subtract)));
        }
        let [set, subtract] = relaxation.uleb128_difference;
        all.push(Relocation::new(set, Field::Leb128(Update::Set)));
        all.push(Relocation::new(subtract, Field::Leb128(Update::Subtract)));
        all.push(Relocation::new(relaxation.marker, Field::Nothing));
    }
    all.extend(platform.simulator.relocations);
    Kinds { relocations: all.into_iter().map(|relocation| (relocation.kind, relocation)).collect(), patches }
}

/// The most bytes that the global offset table can need.
pub(super) fn table_size(objects: &[Object], kinds: &Kinds, platform: Platform) -> u64 {
    let sites = objects.iter().flat_map(|object| object.sections.iter().flatten()).flat_map(|it| &it.relocations);
    let referents = sites.filter_map(|site| Some(kinds.relocations.get(&site.kind)?.referent));
    let count = referents.filter(|referent| !matches!(referent, Referent::Symbol | Referent::Partner)).count();
    2 * u64::from(platform.word().bytes()) * count as u64
}

pub(super) struct Relocator<'l> {
    pub(super) linker: &'l Linker<'l>,
    pub(super) memory: &'l mut Memory,
    pub(super) kinds: Kinds,
    /// The part of the global offset table that is in use.
    pub(super) table: Range<u64>,
    pub(super) thread_pointer: u64,
    /// The address of the entry for each symbol's address.
    pub(super) entries: FxHashMap<(Referent, u64), u64>,
    /// The value of each relocation that may have a partner, by its address.
    pub(super) values: FxHashMap<u64, u64>,
}

impl Relocator<'_> {
    pub(super) fn load(&mut self, object: &Object) -> Result<(), String> {
        let mut sites = Vec::new();
        for section in object.sections.iter().flatten() {
            self.bytes(section.address, section.bytes.len()).copy_from_slice(&section.bytes);
            sites.extend(section.relocations.iter().map(|&site| (section, site)));
        }
        // A partner may come before the relocation that it refers to.
        let referent = |site: Site| self.kinds.relocations.get(&site.kind).map(|relocation| relocation.referent);
        sites.sort_by_key(|&(_, site)| referent(site) == Some(Referent::Partner));
        sites.into_iter().try_for_each(|(section, site)| {
            self.apply(object, section, site).map_err(|why| {
                let name = self.linker.platform.machine.isa.relocation_name(site.kind);
                let kind = name.map_or_else(|| site.kind.0.to_string(), String::from);
                let symbol = Some(&object.symbols[site.symbol].name).filter(|name| !name.is_empty());
                let symbol = symbol.map(|name| format!(" to `{name}`")).unwrap_or_default();
                format!("the relocation {kind}{symbol}, at {}+{:#x}, {why}", section.name, site.offset)
            })
        })
    }

    fn bytes(&mut self, address: u64, size: usize) -> &mut [u8] {
        &mut self.memory.image[(address - self.memory.code.start) as usize..][..size]
    }

    /// The address of the entry for a symbol's address, which is made if it is new.
    fn entry(&mut self, referent: Referent, address: u64) -> u64 {
        if let Some(&entry) = self.entries.get(&(referent, address)) {
            return entry;
        }
        let offset = address.wrapping_sub(self.thread_pointer);
        let words = match (referent, self.linker.globals.get(DESCRIPTOR_FUNCTION)) {
            (Referent::DescriptorEntry, Some(&Global::At(function))) => vec![function, offset],
            (Referent::ModuleEntry, _) => {
                vec![1, offset.wrapping_sub(self.linker.platform.module_origin().unwrap_or(0))]
            }
            (Referent::OffsetEntry, _) => vec![offset],
            _ => vec![address],
        };
        let (entry, size) = (self.table.end, self.linker.platform.word().bytes() as usize);
        for word in words {
            self.bytes(self.table.end, size).copy_from_slice(&word.to_le_bytes()[..size]);
            self.table.end += size as u64;
        }
        *self.entries.entry((referent, address)).or_insert(entry)
    }

    fn apply(&mut self, object: &Object, section: &Section, site: Site) -> Result<(), String> {
        let platform = self.linker.platform;
        let Relocation { referent, origin, field, .. } =
            *self.kinds.relocations.get(&site.kind).ok_or("is not supported")?;
        let old = usize::try_from(site.offset).ok().and_then(|offset| section.bytes.get(offset..)).unwrap_or_default();
        let (size, patch) = match field {
            Field::Nothing => return Ok(()),
            Field::Data(bits) | Field::Wrapping(bits, _) => (bits.div_ceil(8) as usize, None),
            Field::Leb128(_) => (old.iter().take(9).take_while(|&&byte| byte >= 0x80).count() + 1, None),
            Field::Bits { .. } | Field::Rewritten(_) => (4, None),
            Field::Like(kind) => {
                self.kinds.patches.get(&kind).map(|it| (it.size(), Some(*it))).ok_or("is not supported")?
            }
        };
        let old = from_bytes(old.get(..size).ok_or("lies outside its section")?);
        let addend = match (field, patch) {
            _ if platform.elf().explicit_addends => site.addend,
            (Field::Data(bits), _) => sign_extend(old as u64, bits),
            (_, Some(patch)) => patch.addend(old, platform.machine.features).ok_or("is on no valid operand")?,
            _ => 0,
        };

        let (here, symbol) = (section.address + site.offset, self.linker.address(object, &object.symbols[site.symbol]));
        let target = match referent {
            Referent::Symbol => symbol.wrapping_add_signed(addend),
            Referent::Partner => *self.values.get(&symbol.wrapping_add_signed(addend)).ok_or("has no partner there")?,
            _ if platform.simulator.entries_hold_addends => self.entry(referent, symbol.wrapping_add_signed(addend)),
            _ => self.entry(referent, symbol).wrapping_add_signed(addend),
        };
        let value = target.wrapping_sub(match origin {
            Origin::Zero => 0,
            Origin::Place => here,
            Origin::Table => self.table.start,
            Origin::ThreadPointer => self.thread_pointer,
        });
        if origin == Origin::Place && patch.is_some() {
            self.values.insert(here, value);
        }

        let (value, bytes) = (sign_extend(value, platform.word().bits()), self.bytes(here, size));
        let current = from_bytes(bytes);
        let with_bits = |value: u64, count: u32, at: u32| {
            current & !(u128::from(low_mask(count)) << at) | u128::from(value & low_mask(count)) << at
        };
        let new = match (field, patch) {
            (Field::Data(bits), _) if fits_signed(value, bits) || fits_unsigned(value, bits) => {
                with_bits(value as u64, bits, 0)
            }
            (Field::Wrapping(bits, update), _) => with_bits(updated(current as u64, update, value), bits, 0),
            (Field::Bits { from, count, at }, _) => with_bits(value as u64 >> from, count, at),
            (Field::Rewritten(rewrite), _) if let Some(new) = rewrite(current as u32, value) => new.into(),
            (Field::Leb128(update), _) => {
                let number = bytes.iter().rev().fold(0, |high, byte| high << 7 | u64::from(byte & 0x7f));
                let number = u128::from(updated(number, update, value));
                (0..size).fold(current, |all, at| all & !(0x7f << (8 * at)) | (number >> (7 * at) & 0x7f) << (8 * at))
            }
            (_, Some(patch)) => {
                let target = value & !(platform.elf().function_bit as i64);
                patch.apply(current, target, here as i64, platform.machine.features)?
            }
            _ => return Err(format!("gives {value}, which does not fit")),
        };
        bytes.copy_from_slice(&new.to_le_bytes()[..size]);
        Ok(())
    }
}

fn updated(old: u64, update: Update, value: i64) -> u64 {
    match update {
        Update::Set => value as u64,
        Update::Add => old.wrapping_add(value as u64),
        Update::Subtract => old.wrapping_sub(value as u64),
    }
}
