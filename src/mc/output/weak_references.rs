//! `.weakref alias, target`: a use of the alias is one of the target, which is weak if the file uses it in no other way.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Binding;
use super::gather::{Definition, Object};
use crate::mc::{Reference, SymbolId};
use crate::support::diagnostic::{Problem, Span};

/// The target of each alias, and the origin of its directive.
pub(super) type WeakReferences = IndexMap<SymbolId, (SymbolId, u32), FxBuildHasher>;

/// The most aliases that may lead to one another.
const LONGEST_CHAIN: usize = 100;

impl Object<'_> {
    /// Defines the aliases that anything uses, and keeps them out of the symbol table.
    pub(super) fn resolve_weak_references(&mut self, all: &WeakReferences, problems: &mut Vec<Problem>) {
        if all.is_empty() {
            return;
        }
        for (&alias, &(first, origin)) in all {
            let chain = std::iter::successors(Some(first), |target| all.get(target).map(|next| next.0));
            let target = chain.take(LONGEST_CHAIN).last().expect("a chain has its first link");
            let symbol = &mut self.symbols[alias];
            let fault = match (&symbol.definition, symbol.binding) {
                _ if all.contains_key(&target) => "leads back to itself, or through too many others",
                (Definition::Missing, None | Some(Binding::Local)) if symbol.origin.is_none() => continue,
                (Definition::Missing, None | Some(Binding::Local)) => {
                    symbol.definition = Definition::Equal(Box::new(Reference::to(target).into()));
                    let kind = symbol.kind;
                    let symbol = &mut self.symbols[target];
                    if symbol.origin.is_none() {
                        (symbol.origin, symbol.binding, symbol.kind) = (Some(origin), Some(Binding::Weak), kind);
                        self.mentioned.push(target);
                    }
                    continue;
                }
                (Definition::Missing, _) => "cannot be exported",
                _ => "is already defined",
            };
            let message = format!("the weak reference `{}` {fault}", self.names.name(alias));
            problems.push(Problem::error(Span::at(origin), message));
        }
        self.mentioned.retain(|symbol| !all.contains_key(symbol));
    }
}
