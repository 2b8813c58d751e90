//! Has gimli encode a unit, and passes the result on as bytes and symbolic data, which serve both text and objects.

use gimli::constants::{DW_OP_const4u, DW_OP_const8u};
use gimli::write::{self, Address, DwarfUnit, EndianVec, RelocateWriter, Relocation, RelocationTarget, Sections};
use gimli::{LittleEndian, SectionId};
use object::elf::{SHF_MERGE, SHF_STRINGS};

use crate::mc::{Builder, Dwarf, Label, Reference, Section, SymbolId};
use crate::support::index::Idx;

pub(super) fn address(symbol: SymbolId) -> Address {
    Address::Symbol { symbol: 2 * symbol.index(), addend: 0 }
}

/// gimli has no relocated constant. This goes in a `DW_OP_addr`, which becomes one when it is written.
pub(super) fn thread_local_offset(symbol: SymbolId) -> Address {
    Address::Symbol { symbol: 2 * symbol.index() + 1, addend: 0 }
}

#[derive(Clone)]
struct Recorder {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for Recorder {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

pub(super) fn write(mut unit: DwarfUnit, dwarf: &Dwarf, out: &mut Builder) -> write::Result<()> {
    let mut sections = Sections::new(Recorder { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    unit.write(&mut sections)?;

    // The assembler fills this section. What gimli has for it only made the unit refer to it.
    out.section(Section::named(SectionId::DebugLine.name()));
    let mut starts = vec![(SectionId::DebugLine, out.here("debug"))];
    let strings = write_strings(sections.debug_str.bytes.slice(), out);
    // Each refers only to those before it.
    for id in [SectionId::DebugAbbrev, SectionId::DebugRanges, SectionId::DebugRngLists, SectionId::DebugInfo] {
        let Recorder { bytes, relocations } = sections.get_mut(id).expect("gimli writes this section");
        let (bytes, mut written) = (bytes.slice(), 0);
        if bytes.is_empty() {
            continue;
        }
        out.section(Section::named(id.name()));
        starts.push((id, out.here("debug")));
        relocations.sort_by_key(|relocation| relocation.offset);
        for &Relocation { offset, size, target, addend, .. } in &*relocations {
            let before = &bytes[std::mem::replace(&mut written, offset + usize::from(size))..offset];
            let reference = match target {
                RelocationTarget::Symbol(number) if number % 2 == 1 => {
                    let constant = if size == 4 { DW_OP_const4u } else { DW_OP_const8u };
                    out.bytes(&[&before[..before.len() - 1], &[constant.0]].concat());
                    let modifier = dwarf.thread_local_offset.expect("the target has one");
                    out.data(size, Reference { modifier, ..Reference::to(SymbolId::new(number / 2)) });
                    continue;
                }
                RelocationTarget::Symbol(number) => Reference::to(SymbolId::new(number / 2)),
                RelocationTarget::Section(SectionId::DebugStr) => {
                    Reference::to(strings[strings.partition_point(|&(start, _)| start < addend as usize)].1)
                }
                RelocationTarget::Section(section) => {
                    let (_, start) = starts.iter().find(|known| known.0 == section).expect("it has been written");
                    Reference { addend: addend as i32, ..Reference::to(*start) }
                }
            };
            write_bytes(before, out);
            out.data(size, reference);
        }
        write_bytes(&bytes[written..], out);
    }
    Ok(())
}

/// The linker merges strings, so each needs a label of its own. Returns them with their offsets.
fn write_strings(bytes: &[u8], out: &mut Builder) -> Vec<(usize, Label)> {
    let (mut labels, mut offset) = (Vec::new(), 0);
    for string in bytes.split_inclusive(|&byte| byte == 0) {
        if offset == 0 {
            let section = Section::named(SectionId::DebugStr.name());
            out.section(Section { flags: SHF_MERGE | SHF_STRINGS, entry_size: 1, ..section });
        }
        labels.push((offset, out.here("debug")));
        out.bytes(string);
        offset += string.len();
    }
    labels
}

fn write_bytes(bytes: &[u8], out: &mut Builder) {
    const PER_LINE: usize = 32;
    bytes.chunks(if out.is_text() { PER_LINE } else { usize::MAX }).for_each(|line| out.bytes(line));
}
