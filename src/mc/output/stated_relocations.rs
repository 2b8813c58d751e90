//! The relocations that `.reloc` asks for. They change no byte, and may be anywhere in any section.

use object::elf::{RelocationType, SHT_NOBITS};

use super::contents::Relocation;
use super::gather::Object;
use crate::mc::expr::Value;
use crate::mc::{Expr, Modifier};
use crate::support::diagnostic::{Problem, Span};

pub(super) struct StatedRelocation {
    /// An address, or an offset in the section of the directive.
    pub(super) at: Expr,
    pub(super) kind: RelocationType,
    pub(super) target: Option<Expr>,
}

impl StatedRelocation {
    pub(super) fn expressions(&mut self) -> impl Iterator<Item = &mut Expr> {
        [&mut self.at].into_iter().chain(&mut self.target)
    }
}

impl Object<'_> {
    /// Adds them to the relocations of each section, which stay in the order of their offsets.
    pub(super) fn add_stated_relocations(&self, all: &mut [Vec<Relocation>], problems: &mut Vec<Problem>) {
        for (stated, section, origin) in &self.stated_relocations {
            match self.place_relocation(stated, *section) {
                Ok((section, relocation)) => all[section].push(relocation),
                Err(message) => problems.push(Problem::error(Span::at(*origin), message)),
            }
        }
        if !self.stated_relocations.is_empty() {
            all.iter_mut().for_each(|relocations| relocations.sort_by_key(|relocation| relocation.offset));
        }
    }

    fn place_relocation(&self, stated: &StatedRelocation, section: usize) -> Result<(usize, Relocation), &'static str> {
        let is_plain = |value: &Value| value.minus.is_none() && value.modifier == Modifier::NONE;
        let at = self.evaluate(&stated.at, true)?;
        let (section, offset) = match at.plus.map(|anchor| self.place(anchor)) {
            None if is_plain(&at) => (section, at.addend),
            Some(Some(place)) if is_plain(&at) => (place.section as usize, self.address(place).wrapping_add(at.addend)),
            _ => return Err("a relocation must be at an offset, or at an address that this file defines"),
        };
        if offset as u64 > self.section_size(section) {
            return Err("this relocation lies outside its section");
        }
        if stated.kind.0 != 0 && self.sections[section].section.kind == SHT_NOBITS {
            return Err("this relocation lies in a section that can hold only zeros");
        }
        let value = stated.target.as_ref().map_or(Ok(Value::default()), |target| self.evaluate(target, false))?;
        if !is_plain(&value) {
            return Err("a relocation's target must be a symbol, a number or their sum");
        }
        if value.addend != 0 && !self.elf.explicit_addends {
            return Err("this target keeps an addend in the bytes that are relocated, so it cannot be given here");
        }
        let (offset, kind, target, addend) = (offset as u64, stated.kind, value.plus, value.addend);
        Ok((section, Relocation { offset, kind, target, section: None, addend }))
    }
}
