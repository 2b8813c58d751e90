//! The rows of an instruction set, by opcode and by name.

use std::ops::Index;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Additions, Feature, OperandSets, PhysReg, RegNames, Row};
use crate::syntax::Declaration;

/// A row's position in its instruction set's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Opcode(pub(crate) u16);

impl Opcode {
    /// Where the rows that a code generator adds are numbered from.
    pub(crate) const FIRST_PSEUDO: u16 = 0x8000;
    /// Where the rows that a user declares are numbered from.
    const FIRST_USERS: u16 = 0x4000;

    pub(crate) fn is_users(self) -> bool {
        (Self::FIRST_USERS..Self::FIRST_PSEUDO).contains(&self.0)
    }
}

/// Brings in what the build script has made of a `.rules` file of instructions: an [`Opcode`] constant for each, counted
/// from `$first`; the array `ROWS`; and `DEFINITIONS`, which has every `define` of the target.
macro_rules! declared_in {
    ($file:literal, $first:expr, $features:expr, $operands:expr) => {
        const FIRST: u16 = $first;
        const FEATURES: &[$crate::mc::Feature] = $features;
        static KINDS: $crate::mc::OperandSets = $operands;
        include!(concat!(env!("OUT_DIR"), "/src/targets/", $file, ".rs"));
    };
}
pub(crate) use declared_in;

/// The names that a target's declarations may use.
pub(crate) struct Definitions {
    /// Each `define`.
    pub(crate) named: &'static [(&'static str, Declaration)],
    pub(crate) operands: OperandSets,
}

pub(crate) struct Table {
    rows: &'static [Row],
    pseudos: &'static [Row],
    additions: Option<&'static Additions>,
    /// Every spelling of the registers. A register is called by the first that covers it.
    registers: &'static [&'static RegNames],
    pub(crate) features: &'static [Feature],
    definitions: &'static Definitions,
    /// The register that reads as zero and ignores what is written to it.
    pub(crate) zero: Option<PhysReg>,
    /// The program counter, if an operand can name it, and how many bytes past the instruction it reads as.
    pub(crate) counter: Option<(PhysReg, usize)>,
    by_name: OnceLock<FxHashMap<&'static str, Opcode>>,
    defined: OnceLock<FxHashMap<&'static str, &'static Declaration>>,
}

impl Table {
    pub(crate) const fn new(
        rows: &'static [Row],
        registers: &'static [&'static RegNames],
        features: &'static [Feature],
    ) -> Self {
        Self {
            rows,
            pseudos: &[],
            registers,
            features,
            additions: None,
            definitions: &Definitions { named: &[], operands: &[] },
            zero: None,
            counter: None,
            by_name: OnceLock::new(),
            defined: OnceLock::new(),
        }
    }

    /// Adds what the meanings of its rows need.
    pub(crate) const fn with_meanings(
        mut self,
        definitions: &'static Definitions,
        zero: Option<PhysReg>,
        counter: Option<(PhysReg, usize)>,
    ) -> Self {
        (self.definitions, self.zero, self.counter) = (definitions, zero, counter);
        self
    }

    /// The table as a code generator sees it, with rows of its own that it expands before emission.
    pub(crate) const fn with_pseudos(&self, pseudos: &'static [Row]) -> Self {
        Self { pseudos, by_name: OnceLock::new(), defined: OnceLock::new(), ..*self }
    }

    pub(super) fn with_additions(&self, additions: &'static Additions) -> Self {
        Self {
            additions: Some(additions),
            features: additions.features,
            by_name: OnceLock::new(),
            defined: OnceLock::new(),
            ..*self
        }
    }

    /// Its three runs of rows, each with its first opcode.
    fn runs(&self) -> [(u16, &'static [Row]); 3] {
        [
            (0, self.rows),
            (Opcode::FIRST_PSEUDO, self.pseudos),
            (Opcode::FIRST_USERS, self.additions.map_or(&[], |it| it.rows)),
        ]
    }

    #[inline]
    pub(crate) fn get(&self, opcode: Opcode) -> Option<&'static Row> {
        let later =
            || self.runs()[1..].iter().find_map(|&(first, rows)| rows.get(usize::from(opcode.0.wrapping_sub(first))));
        self.rows.get(usize::from(opcode.0)).or_else(later)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (Opcode, &'static Row)> + use<> {
        self.runs().into_iter().flat_map(|(first, rows)| rows.iter().zip(first..).map(|(row, at)| (Opcode(at), row)))
    }

    /// Where [`Self::rows`] has it.
    #[inline]
    pub(crate) fn position(&self, opcode: Opcode) -> Option<usize> {
        let mut before = 0;
        self.runs().into_iter().find_map(|(first, rows)| {
            let (own, start) = (usize::from(opcode.0.wrapping_sub(first)), before);
            before += rows.len();
            (own < rows.len()).then_some(start + own)
        })
    }

    pub(crate) fn operand_sets(&self) -> OperandSets {
        self.definitions.operands
    }

    /// The opcode whose constant is called `name`.
    pub(crate) fn opcode(&self, name: &str) -> Option<Opcode> {
        self.by_name.get_or_init(|| self.rows().map(|(opcode, row)| (row.name, opcode)).collect()).get(name).copied()
    }

    /// The `define` called `name`, and whether it is a user's. Those hide the built-in ones, but only from users' text.
    pub(crate) fn definition(&self, name: &str, for_user: bool) -> Option<(&'static Declaration, bool)> {
        let among = |all: &'static [(&str, Declaration)]| all.iter().find(|it| it.0 == name).map(|it| &it.1);
        let built_in = self.defined.get_or_init(|| self.definitions.named.iter().map(|it| (it.0, &it.1)).collect());
        let users = self.additions.filter(|_| for_user).and_then(|additions| among(additions.definitions));
        users.map(|it| (it, true)).or_else(|| built_in.get(name).map(|&it| (it, false)))
    }

    pub(crate) fn has_register(&self, reg: PhysReg) -> bool {
        self.registers.iter().any(|names| names.covers(reg))
    }

    pub(crate) fn register_name(&self, reg: PhysReg) -> String {
        let mut name = String::new();
        match self.registers.iter().find(|names| names.covers(reg)) {
            Some(names) => names.print(reg, &mut name),
            None => name = format!("reg{}", reg.0),
        }
        name
    }

    /// Whether two names are of one register at one width.
    pub(super) fn is_same_register(&self, first: &str, second: &str) -> bool {
        self.registers.iter().any(|names| names.parse(first).is_some_and(|reg| names.parse(second) == Some(reg)))
    }

    /// The register called `name` in any spelling.
    pub(crate) fn register(&self, name: &str) -> Option<PhysReg> {
        self.registers.iter().find_map(|names| names.parse(name))
    }
}

impl Index<Opcode> for Table {
    type Output = Row;

    #[inline]
    fn index(&self, opcode: Opcode) -> &Row {
        self.get(opcode).unwrap_or_else(|| panic!("{opcode:?} has no row in this table"))
    }
}
