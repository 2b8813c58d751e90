//! How a symbolic operand gets its value: at layout when the distance is known, or else from the linker.

use super::Modifier;

#[derive(Debug)]
pub(crate) struct Fixup {
    /// The relocation operator that selects it.
    pub(crate) modifier: Modifier,
    /// What `-show-encoding` calls it.
    pub(crate) name: &'static str,
    /// Its ELF relocation type.
    pub(crate) relocation: u32,
}

impl Fixup {
    pub(crate) const fn new(modifier: Modifier, name: &'static str, relocation: u32) -> Self {
        Self { modifier, name, relocation }
    }
}
