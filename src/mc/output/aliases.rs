//! The aliases that mean more than what they are set to.
//!
//! A use of a local alias is replaced by the alias's value. Where a linker would then do something else, the alias
//! becomes a label of its own instead, once layout has found its place.

use super::gather::{Definition, Object, Place};
use super::{Binding, SymbolKind};
use crate::mc::{Anchor, Modifier, Reference, SymbolId};

impl Object<'_> {
    pub(super) fn place_aliases(&mut self) {
        // These go first, so that their own aliases are indirect functions too, and not the code that chooses one.
        self.place_each(|object, alias, _| object.kind(alias.into()) == Some(SymbolKind::IndirectFunction));
        self.place_each(|object, alias, original| {
            object.adds_function_bit(alias, original) || object.pins_exported_symbol(alias)
        });
    }

    fn adds_function_bit(&self, alias: SymbolId, original: Anchor) -> bool {
        let is_function = |anchor| self.kind(anchor) == Some(SymbolKind::Function);
        self.elf.function_bit != 0 && is_function(alias.into()) && !is_function(original)
    }

    /// A local alias means this file's definition, even if the linker takes another for the exported name.
    fn pins_exported_symbol(&self, alias: SymbolId) -> bool {
        let named = || self.resolve(Reference::to(alias)).ok()?.plus;
        self.binding(alias.into()) == Binding::Local && named().is_some_and(|it| self.binding(it) != Binding::Local)
    }

    /// `is_wanted` is asked about each alias of a place in this file, with the symbol or label that is defined there.
    fn place_each(&mut self, is_wanted: impl Fn(&Self, SymbolId, Anchor) -> bool) {
        let placed = self.mentioned.iter().filter_map(|&alias| {
            let Definition::Equal(value) = &self.symbols[alias].definition else { return None };
            let value = self.evaluate(value, true).ok()?;
            let original = value.plus.filter(|_| value.minus.is_none() && value.modifier == Modifier::NONE)?;
            let place = self.place(original).filter(|_| is_wanted(self, alias, original))?;
            Some((alias, original, Place { offset: place.offset.wrapping_add(value.addend as usize), ..place }))
        });
        for (alias, original, place) in placed.collect::<Vec<_>>() {
            let size = if let Anchor::Symbol(original) = original { self.symbols[original].size.clone() } else { None };
            let kind = self.kind(original);
            let symbol = &mut self.symbols[alias];
            symbol.definition = Definition::At(place);
            symbol.kind = symbol.kind.or(kind);
            symbol.size = symbol.size.take().or(size);
        }
    }
}
