//! Adds a table to the end of a section after layout, when the distances that the table holds are known.

use object::elf::RelocationType;

use super::event::Item;
use super::gather::{Definition, Object, Place, Slot};
use crate::mc::expr::Value;
use crate::mc::{Anchor, Label, LinkerRelaxation, Modifier, Reference, Section, leb128};

pub(super) struct Appendix<'a, 'm> {
    pub(super) object: &'a mut Object<'m>,
    section: usize,
    /// The section's final bytes, until `finish` gives them back.
    pub(super) bytes: Vec<u8>,
}

impl<'a, 'm> Appendix<'a, 'm> {
    pub(super) fn new(object: &'a mut Object<'m>, section: Section, align: u64, origin: u32) -> Self {
        let section = object.enter(section, origin);
        let contents = &mut object.sections[section];
        contents.align = contents.align.max(align);
        contents.growth.resize(contents.items.len() + 1, 0);
        let bytes = std::mem::take(&mut contents.bytes);
        Self { object, section, bytes }
    }

    pub(super) fn finish(self) {
        self.object.sections[self.section].bytes = self.bytes;
    }

    pub(super) fn address_size(&self) -> u8 {
        self.object.machine.address_size()
    }

    pub(super) fn here(&self) -> Place {
        let items = self.object.sections[self.section].items.len() as u32;
        Place { section: self.section as u32, items, offset: self.bytes.len() }
    }

    pub(super) fn label(&mut self, place: Place) -> Label {
        self.object.labels.push(Definition::At(place))
    }

    pub(super) fn number(&mut self, size: u8, value: u64) {
        self.bytes.extend_from_slice(&value.to_le_bytes()[..size.into()]);
    }

    pub(super) fn unsigned(&mut self, value: impl Into<u64>) {
        leb128::write_unsigned(&mut self.bytes, value.into());
    }

    pub(super) fn string(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.bytes.push(0);
    }

    /// Leaves four bytes for the length of what follows, and returns where that starts.
    pub(super) fn begin_length(&mut self) -> usize {
        self.number(4, 0);
        self.bytes.len()
    }

    pub(super) fn end_length(&mut self, start: usize) {
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    /// Has the linker patch the bytes that come next.
    fn relocate(&mut self, kind: RelocationType, target: Anchor, addend: i64) {
        let contents = &mut self.object.sections[self.section];
        let (count, item) = (contents.items.len(), Item::Relocation { kind, target, addend });
        contents.growth.push(contents.growth[count]);
        contents.shrinkable.push(contents.shrinkable[count]);
        contents.items.push(Slot { offset: self.bytes.len(), origin: contents.origin, item });
    }

    /// Has the linker put the distance between two labels in the bytes that come next.
    pub(super) fn relocate_distance(
        &mut self,
        choose: impl FnOnce(&LinkerRelaxation) -> [RelocationType; 2],
        to: Label,
        from: Label,
    ) {
        let [add, subtract] = choose(self.object.elf.relaxation.as_ref().expect("the linker may shorten code"));
        self.relocate(add, to.into(), 0);
        self.relocate(subtract, from.into(), 0);
    }

    /// Writes the address of `target`, or its distance from here.
    pub(super) fn pointer(&mut self, size: u8, is_relative: bool, target: Anchor) -> Result<(), String> {
        let elf = self.object.elf;
        let Value { plus: Some(target), minus: None, addend, modifier: Modifier::NONE } =
            self.object.resolve(Reference::to(target))?
        else {
            return Err("a pointer in this table must be an address".into());
        };
        let kind = (elf.data_relocation)(size, Modifier::NONE, is_relative);
        match (kind, &elf.relaxation) {
            (Some(kind), _) => self.relocate(kind, target, addend),
            (None, Some(relaxation)) if is_relative => {
                let ([add, subtract], here) = (relaxation.differences[size.ilog2() as usize], self.label(self.here()));
                self.relocate(add, target, addend);
                self.relocate(subtract, here.into(), 0);
            }
            (None, _) => return Err(format!("no relocation puts a pointer of this table in {size} bytes")),
        }
        let rebased = kind.and_then(|kind| self.object.rebase(self.section as u32, kind, target, addend));
        self.number(size, if elf.explicit_addends { 0 } else { rebased.map_or(addend, |it| it.1) as u64 });
        Ok(())
    }

    /// The distance between two places of one section as assembled, and whether the linker leaves it so.
    pub(super) fn distance(&self, to: Place, from: Place) -> (u64, bool) {
        (self.object.address(to).wrapping_sub(self.object.address(from)) as u64, self.object.is_rigid(from, to))
    }
}
