//! An instruction on its way to or from bytes: physical registers, numbers and references only.

use smallvec::SmallVec;

use super::{Modifier, Opcode, PhysReg, SymbolId};
use crate::support::index::index_type;

index_type! {
    /// A place that is known only inside its chunk, such as a basic block.
    Label, "label"
}

/// What a [`Reference`] counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Anchor {
    Symbol(SymbolId),
    Label(Label),
}

impl From<SymbolId> for Anchor {
    fn from(symbol: SymbolId) -> Self {
        Self::Symbol(symbol)
    }
}

impl From<Label> for Anchor {
    fn from(label: Label) -> Self {
        Self::Label(label)
    }
}

/// `modifier(anchor + addend)`: a value that is not known before layout or linking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reference {
    pub(crate) anchor: Anchor,
    pub(crate) addend: i32,
    pub(crate) modifier: Modifier,
}

impl Reference {
    pub(crate) fn to(anchor: impl Into<Anchor>) -> Self {
        Self { anchor: anchor.into(), addend: 0, modifier: Modifier::NONE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Reg(PhysReg),
    /// A number, as the syntax shows it. For a branch, the distance in bytes.
    Imm(i64),
    Ref(Reference),
}

impl Operand {
    /// A reference, under another relocation operator.
    pub(crate) fn under(self, modifier: Modifier) -> Self {
        let Self::Ref(reference) = self else { unreachable!("{self:?} is not an address") };
        Self::Ref(Reference { modifier, ..reference })
    }
}

impl From<PhysReg> for Operand {
    fn from(reg: PhysReg) -> Self {
        Self::Reg(reg)
    }
}

impl From<i64> for Operand {
    fn from(value: i64) -> Self {
        Self::Imm(value)
    }
}

impl From<Reference> for Operand {
    fn from(reference: Reference) -> Self {
        Self::Ref(reference)
    }
}

impl From<Label> for Operand {
    fn from(label: Label) -> Self {
        Self::Ref(Reference::to(label))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Inst {
    pub(crate) opcode: Opcode,
    /// Exactly those of the row, in its order.
    pub(crate) operands: SmallVec<[Operand; 4]>,
}

impl Inst {
    pub(crate) fn new(opcode: Opcode, operands: &[Operand]) -> Self {
        Self { opcode, operands: SmallVec::from_slice(operands) }
    }
}
