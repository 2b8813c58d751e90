//! How a symbolic operand gets its value: at layout when that is known, or else from the linker.
//!
//! A fixup only computes the operand's number. The row says where its bits go, and the operand's kind what fits.

use object::elf::RelocationType;

use super::{Features, Modifier, Row, Table};

#[derive(Debug)]
pub(crate) struct Fixup {
    /// The relocation operator that selects it.
    pub(super) modifier: Modifier,
    /// What `-show-encoding` calls it.
    pub(super) name: &'static str,
    pub(super) relocation: Option<RelocationType>,
    pub(super) known: Known,
    /// The operand, from the addresses of the target and of the instruction.
    pub(super) value: fn(i64, i64) -> i64,
    pub(super) shrinks: bool,
    pub(super) widens: bool,
    pub(super) thread_local: bool,
    pub(super) shuns_registers: bool,
    pub(super) takes_idle_operator: bool,
    pub(super) is_read_apart: bool,
}

/// When layout knows a fixup's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Known {
    Never,
    /// The target is a plain number.
    IfConstant,
    /// The target is in the same section, and the linker can neither replace nor move it.
    IfNearby,
}

impl Fixup {
    /// That of [`Modifier::CONSTANT`], which every immediate takes.
    pub(super) const CONSTANT: Self = Self::unrelocated(Modifier::CONSTANT, "constant").absolute(|value, _| value);

    /// One that is always left to the linker.
    pub(crate) const fn new(modifier: Modifier, name: &'static str, relocation: RelocationType) -> Self {
        Self { relocation: Some(relocation), ..Self::unrelocated(modifier, name) }
    }

    /// One that the linker cannot apply, so layout must.
    pub(crate) const fn unrelocated(modifier: Modifier, name: &'static str) -> Self {
        Self {
            modifier,
            name,
            relocation: None,
            known: Known::Never,
            value: |target, _| target,
            shrinks: false,
            widens: false,
            thread_local: false,
            shuns_registers: false,
            takes_idle_operator: false,
            is_read_apart: false,
        }
    }

    /// How the operand follows from the two addresses. Listings and `REL` addends need this even of the linker's fixups.
    pub(crate) const fn valued(self, value: fn(i64, i64) -> i64) -> Self {
        Self { value, ..self }
    }

    /// Layout applies it to a plain number.
    pub(crate) const fn absolute(self, value: fn(i64, i64) -> i64) -> Self {
        Self { known: Known::IfConstant, ..self.valued(value) }
    }

    /// Layout applies it to a target in the same section.
    pub(crate) const fn relative(self, value: fn(i64, i64) -> i64) -> Self {
        Self { known: Known::IfNearby, ..self.valued(value) }
    }

    /// A relaxing linker may shorten or remove the instruction.
    pub(crate) const fn shrinking(self) -> Self {
        Self { shrinks: true, ..self }
    }

    /// Layout asks `Isa::widen` for a longer form when the target is out of reach or unknown.
    pub(crate) const fn widening(self) -> Self {
        Self { widens: true, ..self }
    }

    /// A symbol that is named like a register must be written in quotes here.
    pub(crate) const fn shunning_registers(self) -> Self {
        Self { shuns_registers: true, ..self }
    }

    /// The symbol may have an operator that changes nothing, such as `@plt` or `:pg_hi21:`.
    pub(crate) const fn with_idle_operator(self) -> Self {
        Self { takes_idle_operator: true, ..self }
    }

    /// Its operator decides other operands too, so only `Isa::pseudo_instruction` reads it.
    pub(crate) const fn read_apart(self) -> Self {
        Self { is_read_apart: true, ..self }
    }

    pub(crate) const fn thread_local(self) -> Self {
        Self { thread_local: true, ..self }
    }
}

/// An operand that a linker fills in, and the fixup that says how. Every row with one relocation has the operand in the
/// same bits, so any of them serves.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    row: &'static Row,
    index: usize,
    fixup: &'static Fixup,
}

impl Patch {
    /// Those of a table whose value follows from the addresses of the symbol and of the instruction alone.
    pub(crate) fn all(table: &Table) -> impl Iterator<Item = (RelocationType, Self)> + use<> {
        let operands = table.rows().flat_map(|(_, row)| row.operands().iter().zip(0..).map(move |it| (row, it)));
        let all =
            operands.flat_map(|(row, (kind, index))| kind.fixups.iter().map(move |fixup| Self { row, index, fixup }));
        let is_plain =
            |fixup: &Fixup| !fixup.thread_local && (fixup.modifier == Modifier::NONE || fixup.known != Known::Never);
        all.filter(move |patch| is_plain(patch.fixup)).filter_map(|patch| Some((patch.fixup.relocation?, patch)))
    }

    /// The bytes of the instruction.
    pub(crate) fn size(self) -> usize {
        self.row.size()
    }

    /// The addend that the instruction `bits` hold, where relocations have none of their own.
    pub(crate) fn addend(self, bits: u128, features: Features) -> Option<i64> {
        Some(self.row.number(bits, self.index, features)? - (self.fixup.value)(0, 0))
    }

    /// The instruction `bits`, once the one at `here` refers to `target`.
    pub(crate) fn apply(self, bits: u128, target: i64, here: i64, features: Features) -> Result<u128, String> {
        let number = (self.fixup.value)(target, here);
        let expected = || self.row.operands()[self.index].describe_number(features);
        let field = self
            .row
            .patch(self.index, number, features)
            .ok_or_else(|| format!("gives {number}; expected {}", expected()))?;
        Ok(bits & !self.row.patched_bits(self.index) | field)
    }
}
