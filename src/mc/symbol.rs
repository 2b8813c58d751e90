//! Names that instructions and data refer to.

use crate::support::index::index_type;

index_type! {
    /// An interned symbol name. Workers intern concurrently, so its number must never decide an order in the output.
    SymbolId, "sym"
}

/// Which of its instruction set's relocation operators (`%hi`, `:lo12:`) applies to a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Modifier(pub(crate) u8);

impl Modifier {
    pub(crate) const NONE: Self = Self(0);
}
