//! Names that instructions and data refer to.

use std::borrow::Cow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::support::index::{Idx, index_type};

index_type! {
    /// An interned symbol name. Workers intern concurrently, so its number must never decide an order in the output.
    SymbolId, "sym"
}

/// Which of its instruction set's relocation operators (`%hi`, `:lo12:`) applies to a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Modifier(pub(crate) u8);

impl Modifier {
    pub(crate) const NONE: Self = Self(0);
    /// Stands for no operator, on an expression that layout will find to be a plain number.
    pub(crate) const CONSTANT: Self = Self(u8::MAX);
}

type Names = IndexSet<Box<str>, FxBuildHasher>;

/// The symbol names of one module. Threads share it, and only the names that were not known at the start cost a lock.
#[derive(Debug, Default)]
pub(crate) struct Symbols {
    initial: Names,
    later: Mutex<Names>,
}

impl Symbols {
    /// The ids of `names`, which must all differ, are their positions.
    pub(crate) fn new(names: impl IntoIterator<Item = impl Into<Box<str>>>) -> Self {
        Self { initial: names.into_iter().map(Into::into).collect(), later: Mutex::default() }
    }

    fn later(&self) -> MutexGuard<'_, Names> {
        self.later.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn intern(&self, name: &str) -> SymbolId {
        SymbolId::new(self.initial.get_index_of(name).unwrap_or_else(|| {
            let mut later = self.later();
            self.initial.len() + later.get_index_of(name).unwrap_or_else(|| later.insert_full(name.into()).0)
        }))
    }

    pub(crate) fn name(&self, symbol: SymbolId) -> Cow<'_, str> {
        match self.initial.get_index(symbol.index()) {
            Some(name) => Cow::Borrowed(name),
            None => Cow::Owned(self.later()[symbol.index() - self.initial.len()].to_string()),
        }
    }

    /// One more than the highest id so far.
    pub(crate) fn count(&self) -> usize {
        self.initial.len() + self.later().len()
    }
}
