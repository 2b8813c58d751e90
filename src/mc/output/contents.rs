//! The bytes and relocations of a section that has been laid out.

use object::elf::{RelocationType, SHF_EXECINSTR, SHT_NOBITS};

use super::event::{Filler, Item, Site};
use super::gather::{Object, Place};
use crate::mc::expr::{Value, check_data};
use crate::mc::fixup::Known;
use crate::mc::{Anchor, Encoded, Expr, Modifier, leb128};
use crate::support::diagnostic::{Problem, Span};

/// The most bytes that an object's sections hold together, since it is built in memory.
pub(super) const SIZE_LIMIT: u64 = 1 << 31;

pub(super) struct Relocation {
    pub(super) offset: u64,
    pub(super) kind: RelocationType,
    pub(super) target: Option<Anchor>,
    /// The section whose start stands in for the target.
    pub(super) section: Option<u32>,
    pub(super) addend: i64,
}

type Outcome = Result<(), String>;

pub(super) struct SectionWriter<'a> {
    object: &'a Object<'a>,
    out: &'a mut Vec<u8>,
    relocations: Vec<Relocation>,
    /// The item being written.
    place: Place,
}

impl Object<'_> {
    pub(super) fn section_size(&self, section: usize) -> u64 {
        let contents = &self.sections[section];
        contents.growth[contents.items.len()].saturating_add(contents.bytes.len() as u64)
    }

    /// Appends a section's bytes to `out`, and returns its relocations.
    pub(super) fn write_section(
        &self,
        section: usize,
        out: &mut Vec<u8>,
        problems: &mut Vec<Problem>,
    ) -> Vec<Relocation> {
        let contents = &self.sections[section];
        let (name, size) = (&contents.section.name, self.section_size(section));
        let has_bytes = contents.section.kind != SHT_NOBITS;
        let room =
            if has_bytes { SIZE_LIMIT.saturating_sub(out.len() as u64) } else { self.machine.address_mask() >> 1 };
        if size > room {
            let culprit = contents.growth.iter().skip(1).position(|&growth| growth > room);
            let origin = culprit.map_or(contents.origin, |index| contents.items[index].origin);
            problems.push(Problem::error(
                Span::at(origin),
                format!("`{name}` would take {size} bytes; {room} is the most"),
            ));
            return Vec::new();
        }
        if !has_bytes {
            let is_zeros = |item: &Item| {
                matches!(
                    item,
                    Item::Fill { byte: 0, .. }
                        | Item::Align { fill: None | Some(Filler { value: 0, .. }), .. }
                        | Item::Advance { fill: 0, .. }
                )
            };
            let culprit = contents.items.iter().find(|slot| !is_zeros(&slot.item)).map(|slot| slot.origin);
            if let Some(origin) = culprit.or(contents.bytes.iter().any(|&byte| byte != 0).then_some(contents.origin)) {
                problems.push(Problem::error(Span::at(origin), format!("`{name}` can hold only zeros")));
            }
            return Vec::new();
        }

        out.reserve(size as usize);
        let place = Place { section: section as u32, items: 0, offset: 0 };
        let mut writer = SectionWriter { object: self, out, relocations: Vec::new(), place };
        for (index, slot) in contents.items.iter().enumerate() {
            writer.out.extend_from_slice(&contents.bytes[writer.place.offset..slot.offset]);
            writer.place = self.place_of_item(section, index);
            let size = (contents.growth[index + 1] - contents.growth[index]) as usize;
            if let Err(message) = writer.item(&slot.item, size) {
                problems.push(Problem::error(Span::at(slot.origin), message));
            }
        }
        writer.out.extend_from_slice(&contents.bytes[writer.place.offset..]);
        writer.relocations
    }
}

impl SectionWriter<'_> {
    fn address(&self) -> i64 {
        self.object.address(self.place)
    }

    /// Returns the addend, which is another if the target's section stands in for it.
    fn relocate(&mut self, skip: usize, kind: RelocationType, target: Option<Anchor>, addend: i64) -> i64 {
        let offset = self.address() as u64 + skip as u64;
        let relocation = match target.and_then(|target| self.object.rebase(self.place.section, kind, target, addend)) {
            Some((section, addend)) => Relocation { offset, kind, target: None, section: Some(section), addend },
            None => Relocation { offset, kind, target, section: None, addend },
        };
        self.relocations.push_mut(relocation).addend
    }

    fn fill(&mut self, size: usize, byte: u8) {
        self.out.resize(self.out.len() + size, byte);
    }

    /// Whether the linker may shorten the item being written.
    fn shrinks(&self) -> bool {
        !self.object.is_rigid(self.place, Place { items: self.place.items + 1, ..self.place })
    }

    fn item(&mut self, item: &Item, size: usize) -> Outcome {
        match *item {
            Item::Inst(ref site) => self.inst(site)?,
            Item::Data { size, ref value } => self.data(size, value)?,
            Item::Leb128 { signed, ref value } => self.leb128(signed, value, size)?,
            Item::Relocation { kind, target, addend } => _ = self.relocate(0, kind, Some(target), addend),
            Item::Fill { byte, .. } => self.fill(size, byte),
            Item::Align { bytes, fill, .. } => self.align(bytes, fill, size)?,
            Item::Advance { ref to, fill } => {
                let goal = self
                    .object
                    .goal(to, self.place.section)
                    .ok_or("expected a constant, or a place in this section")?;
                if goal != self.address() + size as i64 {
                    return Err(format!("cannot move from offset {} to {goal}", self.address()));
                }
                self.fill(size, fill);
            }
        }
        Ok(())
    }

    fn align(&mut self, bytes: u64, fill: Option<Filler>, size: usize) -> Outcome {
        let (machine, start) = (self.object.machine, self.out.len());
        let unit = machine.isa.code_unit(machine.features) as usize;
        self.fill(size, 0);
        if let Some(Filler { value, size: width }) = fill {
            if !size.is_multiple_of(width.into()) {
                return Err(format!("{size} bytes of padding cannot be filled with a pattern of {width}"));
            }
            let pattern = value.to_le_bytes().into_iter().take(width.into()).cycle();
            self.out[start..].iter_mut().zip(pattern).for_each(|(place, byte)| *place = byte);
        }
        if fill.is_none() && self.object.sections[self.place.section as usize].section.has(SHF_EXECINSTR) {
            machine.isa.pad(&mut self.out[start + size % unit..]);
        }
        if let Some(relaxation) = self.object.elf.relaxation.as_ref().filter(|_| self.shrinks()) {
            self.relocate(size % unit, relaxation.padding, None, bytes as i64 - unit as i64);
        }
        Ok(())
    }

    fn inst(&mut self, site: &Site) -> Outcome {
        let (object, fixup, lead) = (self.object, site.fixup, usize::from(site.lead));
        let (row, index) = (&object.machine.table()[site.opcode], usize::from(site.operand));
        let value = object.resolve(site.target)?;
        let patch = |number: i64, what: &str| {
            let expected = || row.operands()[index].describe_number(site.features);
            row.patch(index, number, site.features).ok_or_else(|| {
                let excuse = object.machine.isa.excuse(row.mnemonic(), site.features, &|_| true);
                format!(
                    "{what} is {number}; expected {}{}",
                    expected(),
                    excuse.map(|it| format!("; {it}")).unwrap_or_default()
                )
            })
        };
        let bits = match (fixup.known, value.number(), self.fixed_address(value)) {
            (Known::IfConstant, Some(number), _) => patch((fixup.value)(number, 0), "the operand")?,
            (Known::IfNearby, _, Some(target)) if !self.shrinks() => {
                patch((fixup.value)(target, self.address() + lead as i64), "the distance to the target")?
            }
            _ => {
                let kind = fixup.relocation.filter(|_| value.minus.is_none()).ok_or(match fixup.known {
                    Known::IfNearby => "the target must be defined in this section",
                    _ => "the operand needs a value that only the linker knows, and no relocation computes it",
                })?;
                if let (Known::IfNearby, Some((_, target))) = (fixup.known, object.locate(value, self.place.section))
                    && value.plus.is_some_and(|anchor| object.is_final(anchor))
                {
                    patch((fixup.value)(target, self.address() + lead as i64), "the distance to the target")?;
                }
                self.relocate(lead + row.relocation_offset(index), kind, value.plus, value.addend);
                if let Some(relaxation) = object.elf.relaxation.as_ref().filter(|_| self.shrinks()) {
                    self.relocate(lead, relaxation.marker, None, 0);
                }
                if object.elf.explicit_addends { 0 } else { patch((fixup.value)(value.addend, 0), "the addend")? }
            }
        };
        Encoded { bits: site.code.bits | bits << (8 * lead), ..site.code }.write(self.out);
        Ok(())
    }

    /// The address of `value`, if the linker cannot change its distance from here.
    fn fixed_address(&self, value: Value) -> Option<i64> {
        let (place, address) = self.object.locate(value, self.place.section)?;
        (self.object.is_final(value.plus?) && self.object.is_rigid(place, self.place)).then_some(address)
    }

    fn data(&mut self, size: u8, value: &Expr) -> Outcome {
        let (object, elf) = (self.object, self.object.elf);
        let value = object.evaluate(value, false)?;
        let unsupported =
            || format!("no relocation puts this expression in {size} byte{}", if size == 1 { "" } else { "s" });
        let mut stored = value.addend;
        match (value.plus, value.minus, &elf.relaxation) {
            (None, None, _) => {}
            (None, Some(_), _) => return Err(unsupported()),
            (Some(_), Some(_), Some(relaxation)) if value.modifier == Modifier::NONE => {
                self.relocate_difference(relaxation.differences[size.ilog2() as usize], value);
                stored = 0;
            }
            (Some(_), minus, _) => {
                if let Some(minus) = minus {
                    let base = object.place(minus).filter(|&base| object.is_rigid(base, self.place));
                    let base =
                        base.ok_or("only an address in this section can be subtracted from another section's")?;
                    stored = stored.wrapping_add(self.address() - object.address(base));
                }
                let kind = (elf.data_relocation)(size, value.modifier, minus.is_some()).ok_or_else(unsupported)?;
                let addend = self.relocate(0, kind, value.plus, stored);
                stored = if elf.explicit_addends { 0 } else { addend };
            }
        }
        check_data(stored, size)?;
        Encoded { bits: stored as u128, size: size.into() }.write(self.out);
        Ok(())
    }

    fn relocate_difference(&mut self, [add, subtract]: [RelocationType; 2], value: Value) {
        self.relocate(0, add, value.plus, value.addend);
        self.relocate(0, subtract, value.minus, 0);
    }

    fn leb128(&mut self, signed: bool, value: &Expr, size: usize) -> Outcome {
        const UNKNOWN: &str = "a LEB128 number must be a constant, or the distance between two places in one section";
        let number = self.object.evaluate(value, true)?.number().ok_or(UNKNOWN)?;
        let linked = self.object.evaluate(value, false)?;
        if linked.number().is_none() {
            let relaxation = self.object.elf.relaxation.as_ref().filter(|_| !signed && linked.minus.is_some());
            self.relocate_difference(relaxation.ok_or(UNKNOWN)?.uleb128_difference, linked);
        }
        if leb128::size(number, signed) > size as u64 {
            return Err("the size of this LEB128 number depends on a section that is laid out later".into());
        }
        leb128::write_padded(self.out, number, signed, size as u64);
        Ok(())
    }
}
