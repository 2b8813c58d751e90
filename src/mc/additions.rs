//! The instructions that a user adds to an instruction set.
//!
//! Tables are `'static`, so additions are made once for each text and stay for the life of the process.

use std::sync::OnceLock;

use super::row::Shape;
use super::{Encoded, Feature, Features, Fixup, Format, Forms, Machine, OperandKind, Row, Style, Table};
use crate::support::source::Source;
use crate::syntax::Declaration;

/// How many fillings of a row's fields are tried, to see that it is told apart from the other rows.
const SAMPLES: usize = 200;
const ASSEMBLED_SAMPLES: usize = 12;

pub(crate) struct Additions {
    pub(super) rows: &'static [Row],
    /// Those of the instruction set, then the user's.
    pub(super) features: &'static [Feature],
    pub(super) definitions: &'static [(&'static str, Declaration)],
    forms: OnceLock<Forms>,
    with_pseudos: OnceLock<Table>,
}

impl Additions {
    pub(crate) fn new(
        rows: Vec<Row>,
        features: Vec<Feature>,
        definitions: Vec<(&'static str, Declaration)>,
    ) -> &'static Self {
        let (rows, features, definitions) = (rows.leak(), features.leak(), definitions.leak());
        Box::leak(Box::new(Self { rows, features, definitions, forms: OnceLock::new(), with_pseudos: OnceLock::new() }))
    }

    pub(super) fn over_forms(&'static self, base: &'static Forms) -> &'static Forms {
        self.forms.get_or_init(|| base.with_table(Box::leak(Box::new(base.table.with_additions(self)))))
    }

    /// A code generator's table with these in it.
    pub(crate) fn over(&'static self, base: &'static Table) -> &'static Table {
        self.with_pseudos.get_or_init(|| base.with_additions(self))
    }
}

/// What is wrong with a user's row.
pub(crate) enum Flaw {
    Syntax(String),
    Encoding(String),
}

impl Row {
    /// Refuses a row that `machine` could not assemble or decode.
    pub(crate) fn check_alone(&self, machine: Machine) -> Result<(), Flaw> {
        let braces: String = self.syntax.matches(['{', '}']).collect();
        if !braces.replace("{}", "").is_empty() || braces.contains("{{") {
            return Err(Flaw::Syntax("each operand stands between one pair of braces".into()));
        }
        let shape = self.read()?;
        for (kind, slices) in shape.operands.iter().zip(&shape.slices) {
            let stored = slices.iter().fold(0, |bits, slice| bits | slice.mask << slice.in_field);
            if let Some(bit) = kind.stored_bits().find(|bit| stored >> bit & 1 == 0) {
                let what = if stored == 0 { String::new() } else { format!("bit {bit} of ") };
                return Err(Flaw::Encoding(format!("the encoding leaves out {what}`{}`", kind.name)));
            }
        }
        let (isa, bits) = (machine.isa, 8 * shape.size);
        let longest = isa.code_unit(Features::NONE).max(4) as usize;
        let mut lengths =
            [0, !shape.mask].into_iter().map(|fields| isa.undecodable_size(&(shape.fixed | fields).to_le_bytes()));
        if let Some(length) = lengths.find(|&length| length != shape.size) {
            return Err(Flaw::Encoding(format!(
                "the encoding has {bits} bits, but one that starts so has {}",
                8 * length
            )));
        }
        let features = machine
            .table()
            .features
            .iter()
            .filter(|it| it.bit != Features::NONE && self.needs.contains(it.bit))
            .fold(self.needs, |all, it| all | it.implies);
        let unit = isa.code_unit(features) as usize;
        if shape.size > longest || !shape.size.is_multiple_of(unit) {
            let message = format!(
                "the encoding has {bits} bits, but with the features that it requires an instruction has {}",
                8 * unit
            );
            return Err(Flaw::Encoding(if unit == longest {
                message
            } else {
                format!("{message} or {}", 8 * longest)
            }));
        }
        Ok(())
    }

    /// Whether some bits would be an instruction of both rows.
    pub(crate) fn overlaps(&self, other: &Self, features: Features) -> bool {
        let (ours, theirs) = (self.shape(), other.shape());
        if ours.size != theirs.size || !other.is_decoded() || (ours.fixed ^ theirs.fixed) & ours.mask & theirs.mask != 0
        {
            return false;
        }
        let mut codes = samples(ours.size, ours.fixed | theirs.fixed, ours.mask | theirs.mask);
        codes.any(|code| [self, other].iter().all(|row| row.decode(code, features).is_ok()))
    }

    /// A line that it prints as, but that `machine` does not assemble to the same.
    pub(crate) fn misread_line(&self, machine: Machine) -> Option<String> {
        let Shape { size, fixed, mask, .. } = *self.shape();
        let format =
            |show_encoding| Format::Text { style: Style { aliases: false, hexadecimal: false }, show_encoding };
        let is_sound = |code: &Encoded| {
            let operands = self.decode(*code, machine.features);
            operands.is_ok_and(|(operands, _)| self.encode(&operands, machine.features) == Ok(*code))
        };
        samples(size, fixed, mask).filter(is_sound).take(ASSEMBLED_SAMPLES).find_map(|code| {
            let listed = |show_encoding| {
                super::disassemble_bytes(&code.bits.to_le_bytes()[..size], machine, format(show_encoding))
                    .ok()
                    .map(|it| it.0)
            };
            let line = String::from_utf8(listed(false)?).ok()?;
            let again = super::assemble(&Source::new("", &*line), machine, format(true)).ok().map(|it| it.0);
            let last = |text: Vec<u8>| String::from_utf8_lossy(&text).lines().last().map(String::from);
            (again.and_then(last) != listed(true).and_then(last))
                .then(|| line.lines().last().unwrap_or_default().trim().replace('\t', " "))
        })
    }

    /// The kind for the operand at `position`, where a linker would put a symbol's bits elsewhere than this row has them,
    /// as it does unless a row of `table` has them in the same place. Labels nearby still resolve.
    pub(crate) fn unrelocated_operand(&self, position: usize, table: &Table) -> OperandKind {
        let (shape, kind) = (self.shape(), self.operands()[position]);
        let is_alike = |other: &Shape| {
            let mut operands = other.operands.iter().zip(&other.slices);
            other.size == shape.size
                && operands
                    .any(|(it, slices)| std::ptr::eq(it.fixups, kind.fixups) && *slices == shape.slices[position])
        };
        let is_relocated = !kind.fixups.is_empty() && table.rows().any(|(_, row)| is_alike(row.shape()));
        // A linker that shortens code, and the assembler when it lengthens a branch, know only their own instructions.
        let fixed = |fixup: &Fixup| Fixup {
            relocation: fixup.relocation.filter(|_| is_relocated),
            shrinks: false,
            widens: false,
            ..*fixup
        };
        OperandKind { fixups: kind.fixups.iter().map(fixed).collect::<Vec<_>>().leak(), ..*kind }
    }
}

/// Instructions of `size` bytes with the `fixed` bits under `mask`.
fn samples(size: usize, fixed: u128, mask: u128) -> impl Iterator<Item = Encoded> {
    let mut random = fastrand::Rng::with_seed(1);
    // Sparse fields are likelier to hold one of a few words.
    let fields = std::iter::repeat_with(move || (0..random.u8(1..4)).fold(u128::MAX, |bits, _| bits & random.u128(..)));
    fields.take(SAMPLES).map(move |bits| Encoded { bits: (fixed | bits & !mask) & u128::MAX >> (128 - 8 * size), size })
}
