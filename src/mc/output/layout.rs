//! Gives every item its size, and so every place its address.
//!
//! Branches start short and only ever widen, so the passes end, and they end at the shortest layout.

use object::elf::SHF_EXECINSTR;

use super::event::{Item, Site};
use super::gather::{Definition, Object, Place, Slot};
use super::{Binding, SymbolKind};
use crate::mc::expr::{Environment, Value};
use crate::mc::{Anchor, Encoded, Expr, Inst, Operand, Reach, Reference, leb128};

/// Real code settles in a few passes, but a chain of branches at the edge of their reach could take one for each. So
/// this pass widens every branch that the others' widening could still put out of reach.
const CAUTIOUS_PASS: u32 = 16;
/// The most that widening multiplies a distance by.
pub(super) const MOST_GROWTH: i64 = 4;
/// Only sizes that depend on themselves get this far. Writing the contents reports them.
const LAST_PASS: u32 = 40;

/// The anchors of an object as they are now laid out.
pub(super) struct View<'a> {
    pub(super) object: &'a Object<'a>,
    /// Whether to disregard that the linker can replace symbols and shorten code.
    pub(super) as_assembled: bool,
}

impl Environment for View<'_> {
    fn definition(&self, anchor: Anchor) -> Option<&Expr> {
        let Definition::Equal(value) = self.object.definition(anchor) else { return None };
        (self.as_assembled || self.object.is_final(anchor)).then_some(value)
    }

    fn distance(&self, to: Anchor, from: Anchor) -> Option<i64> {
        let object = self.object;
        let (end, start) = (object.place(to)?, object.place(from)?);
        let is_fixed = || object.binding(to) != Binding::Weak && object.is_rigid(start, end);
        let is_function = object.kind(to) == Some(SymbolKind::Function);
        let function_bit = if is_function { object.elf.function_bit as i64 } else { 0 };
        (end.section == start.section && (self.as_assembled || is_fixed()))
            .then(|| (object.address(end) | function_bit).wrapping_sub(object.address(start)))
    }
}

impl Object<'_> {
    pub(super) fn binding(&self, anchor: Anchor) -> Binding {
        let Anchor::Symbol(symbol) = anchor else { return Binding::Local };
        let symbol = &self.symbols[symbol];
        match (&symbol.definition, symbol.binding) {
            (Definition::Missing, None | Some(Binding::Local)) => Binding::Global,
            (_, binding) => binding.unwrap_or(Binding::Local),
        }
    }

    pub(super) fn kind(&self, anchor: Anchor) -> Option<SymbolKind> {
        let Anchor::Symbol(symbol) = anchor else { return None };
        self.symbols[symbol].kind
    }

    /// Whether a use of `anchor` means its definition here. The linker may replace a symbol that is exported, and it
    /// sends the callers of an indirect function to whatever the code at that symbol returns.
    pub(super) fn is_final(&self, anchor: Anchor) -> bool {
        self.binding(anchor) == Binding::Local && self.kind(anchor) != Some(SymbolKind::IndirectFunction)
    }

    pub(super) fn place(&self, anchor: Anchor) -> Option<Place> {
        match *self.definition(anchor) {
            Definition::At(place) => Some(place),
            _ => None,
        }
    }

    pub(super) fn place_of_item(&self, section: usize, index: usize) -> Place {
        Place { section: section as u32, items: index as u32, offset: self.sections[section].items[index].offset }
    }

    pub(super) fn address(&self, place: Place) -> i64 {
        (self.sections[place.section as usize].growth[place.items as usize] as i64).wrapping_add(place.offset as i64)
    }

    /// Whether two places are in one section, with nothing between them that the linker may shorten.
    pub(super) fn is_rigid(&self, first: Place, second: Place) -> bool {
        let shrinkable = &self.sections[first.section as usize].shrinkable;
        first.section == second.section && shrinkable[first.items as usize] == shrinkable[second.items as usize]
    }

    pub(super) fn evaluate(&self, expr: &Expr, as_assembled: bool) -> Result<Value, &'static str> {
        expr.evaluate(&View { object: self, as_assembled })
    }

    /// What an instruction refers to. Few anchors are defined by an expression, and the others need no evaluation.
    pub(super) fn resolve(&self, target: Reference) -> Result<Value, &'static str> {
        let Reference { anchor, addend, modifier } = target;
        match self.definition(anchor) {
            Definition::Equal(_) => self.evaluate(&target.into(), false),
            _ => Ok(Value { plus: Some(anchor), minus: None, addend: addend.into(), modifier }),
        }
    }

    /// Where `value` is and its address, if it is one place in `section`.
    pub(super) fn locate(&self, value: Value, section: u32) -> Option<(Place, i64)> {
        let place = self.place(value.plus?).filter(|place| place.section == section && value.minus.is_none())?;
        Some((place, self.address(place).wrapping_add(value.addend)))
    }

    /// The address that an `Advance` in `section` pads to.
    pub(super) fn goal(&self, to: &Expr, section: u32) -> Option<i64> {
        let value = self.evaluate(to, true).ok()?;
        value.number().or_else(|| Some(self.locate(value, section)?.1))
    }

    pub(super) fn lay_out(&mut self) {
        for contents in self.sections.values_mut() {
            contents.growth = vec![0; contents.items.len() + 1];
        }
        // Code goes first, because the size of a number in data can depend on a distance in code.
        let mut order: Vec<_> = (0..self.sections.len()).collect();
        order.sort_by_key(|&section| !self.sections[section].section.has(SHF_EXECINSTR));
        for section in order {
            let is_computed = |slot: &Slot| matches!(slot.item, Item::Leb128 { .. } | Item::Advance { .. });
            let has_computed_sizes = self.sections[section].items.iter().any(is_computed);
            self.measure(section);
            for pass in 1..=LAST_PASS {
                let widened = self.widen_branches(section, if pass == CAUTIOUS_PASS { MOST_GROWTH } else { 1 });
                let moved = (widened || has_computed_sizes) && self.measure(section);
                if !widened && !moved {
                    break;
                }
            }
        }
    }

    /// Adds up the sizes of a section's items, and says whether any has moved.
    fn measure(&mut self, section: usize) -> bool {
        let mut moved = false;
        let mut old_start = 0;
        for index in 0..self.sections[section].items.len() {
            let growth = &self.sections[section].growth;
            let old_end = growth[index + 1];
            let end = growth[index].saturating_add(self.size_of(section, index, old_end.saturating_sub(old_start)));
            self.sections[section].growth[index + 1] = end;
            moved |= end != old_end;
            old_start = old_end;
        }
        moved
    }

    fn size_of(&self, section: usize, index: usize, old_size: u64) -> u64 {
        let contents = &self.sections[section];
        let address = || self.address(self.place_of_item(section, index));
        match contents.items[index].item {
            Item::Inst(ref site) => site.code.size as u64,
            Item::Data { size, .. } => size.into(),
            Item::Fill { count, .. } => count,
            Item::Relocation { .. } => 0,
            Item::Leb128 { signed, ref value } => {
                let number = self.evaluate(value, true).ok().and_then(Value::number);
                leb128::size(number.unwrap_or(0), signed).max(old_size)
            }
            Item::Align { bytes, limit, .. } => {
                let padding = |to: u64| address().wrapping_neg() as u64 & (to - 1);
                if contents.linker_aligns(index, bytes, self.machine) {
                    let unit = self.machine.isa.code_unit(self.machine.features);
                    return padding(unit) + bytes - unit;
                }
                Some(padding(bytes)).filter(|&padding| limit.is_none_or(|limit| padding <= limit)).unwrap_or(0)
            }
            Item::Advance { ref to, .. } => {
                self.goal(to, section as u32).map_or(0, |goal| goal.saturating_sub(address()).max(0) as u64)
            }
        }
    }

    /// Widens each branch that does not reach `margin` times as far as it has to.
    fn widen_branches(&mut self, section: usize, margin: i64) -> bool {
        let mut widened = false;
        for index in 0..self.sections[section].items.len() {
            while let Item::Inst(site) = &self.sections[section].items[index].item
                && site.fixup.widens
                && site.lead == 0
                && let Some(wider) = self.widened(site, self.place_of_item(section, index), margin)
            {
                self.sections[section].items[index].item = Item::Inst(wider);
                widened = true;
            }
        }
        widened
    }

    fn widened(&self, site: &Site, place: Place, margin: i64) -> Option<Site> {
        let (isa, features) = (self.machine.isa, site.features);
        let (table, index) = (self.machine.table(), usize::from(site.operand));
        let value = self.resolve(site.target).ok()?;
        let address = self.address(place);
        let reaches = |target| {
            let distance = (site.fixup.value)(target, address).saturating_mul(margin);
            table[site.opcode].operands()[index].fits(distance, features)
        };
        let why = match self.locate(value, place.section) {
            Some((_, target)) if !reaches(target) => Reach::TooFar,
            Some(_) if value.plus.is_some_and(|anchor| self.is_final(anchor)) => return None,
            _ => Reach::Unknown,
        };

        let (mut operands, _) = table[site.opcode].decode(site.code, features).expect("a branch decodes as it encodes");
        operands[index] = Operand::Ref(site.target);
        let insts = isa.widen(&Inst { opcode: site.opcode, operands }, why, features)?;
        let encode = |inst: &Inst| table[inst.opcode].encode(&inst.operands, features).expect("a wider branch encodes");
        let (last, before) = insts.split_last().expect("a wider branch has instructions");
        let before = before.iter().map(encode).fold(Encoded::default(), Encoded::then);
        let wider = Site::of(&table[last.opcode], last.opcode, &last.operands, before.then(encode(last)), features);
        Some(Site { lead: before.size as u8, ..wider.expect("a wider branch keeps its target") })
    }
}
