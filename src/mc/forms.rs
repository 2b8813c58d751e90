//! Other ways to write an instruction: aliases, and the short encodings that compression picks.
//!
//! Both are a [`Form`]: some operands of its own, and the full instruction that it stands for. One statement serves
//! both directions.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::asm::Mnemonics;
use super::{Features, Inst, Modifier, Opcode, Operand, OperandKind, Row, Table};

/// Declares aliases. Each has a syntax and a set of needed features, then an instruction and its operands: the alias's
/// own, register names and numbers. With `=` the printer uses it too, the first that fits; with `=>` it is only read.
/// `via` names a [`Conversion`].
///
/// ```text
/// aliases! {
///     ALIASES using OPERANDS;
///     "mv {rd}, {rs1}"  I  =  ADDI "rd, rs1, 0";
/// }
/// ```
macro_rules! aliases {
    (@printed =) => { true };
    (@printed =>) => { false };
    (@conversion) => { None };
    (@conversion $conversion:expr) => { Some(&$conversion) };
    ($forms:ident using $($kinds:path),+;
     $($syntax:literal $needs:tt $arrow:tt $long:ident $operands:literal $(via $conversion:expr)?;)*) => {
        pub(super) static $forms: [$crate::mc::Form; [$($syntax),*].len()] = {
            static KINDS: &[&[$crate::mc::OperandKind]] = &[$($kinds),+];
            [$($crate::mc::Form::new(
                $syntax,
                $needs,
                KINDS,
                $long,
                $operands,
                None,
                $crate::mc::aliases!(@printed $arrow),
                $crate::mc::aliases!(@conversion $($conversion)?),
            )),*]
        };
    };
}

/// Declares pairs: a short instruction with the operands for which it is used, and the full one. The first pair that
/// fits compresses, and a short instruction expands by the first pair that it fits.
///
/// ```text
/// pairs! {
///     PAIRS using OPERANDS;
///     C_LI "{nzrd}, {imm6}"  =  ADDI "nzrd, zero, imm6";
/// }
/// ```
macro_rules! pairs {
    ($forms:ident using $($kinds:path),+; $($short:ident $own:literal = $long:ident $operands:literal;)*) => {
        pub(super) static $forms: [$crate::mc::Form; [$($own),*].len()] = {
            static KINDS: &[&[$crate::mc::OperandKind]] = &[$($kinds),+];
            [$($crate::mc::Form::new($own, $crate::mc::Features::NONE, KINDS, $long, $operands, Some($short), true, None)),*]
        };
    };
}
pub(crate) use {aliases, pairs};

/// Arithmetic between an alias's operands and its instruction's, as when a shift is a bit-field move. Each function
/// rewrites the full instruction's operands in place, or returns false if the alias does not apply.
pub(crate) struct Conversion {
    /// Runs after the alias's operands have been put in their places.
    pub(crate) read: fn(&mut [Operand]) -> bool,
    /// Undoes `read`, before they are taken from there.
    pub(crate) print: fn(&mut [Operand]) -> bool,
}

pub(crate) struct Form {
    /// Its own operands and, for an alias, its syntax and needs.
    pub(super) row: Row,
    pub(super) long: Opcode,
    long_operands: &'static str,
    short: Option<Opcode>,
    printed: bool,
    conversion: Option<&'static Conversion>,
    binding: OnceLock<Box<Binding>>,
}

/// How a form's operands and its full instruction's correspond.
struct Binding {
    needs: Features,
    /// For each operand of the full instruction.
    sources: Vec<Source>,
    /// For each of the form's own operands: its kind, and where it first stands in the full instruction.
    own: Vec<(&'static OperandKind, usize)>,
    /// What the full instruction's other operands must equal.
    constraints: Vec<(usize, Source)>,
}

#[derive(Clone, Copy)]
enum Source {
    Fixed(Operand),
    Operand(usize),
}

impl Source {
    #[inline]
    fn among(self, operands: &[Operand]) -> Operand {
        match self {
            Self::Fixed(operand) => operand,
            Self::Operand(index) => operands[index],
        }
    }
}

impl Form {
    #[expect(clippy::too_many_arguments, reason = "only the two macros call it")]
    pub(crate) const fn new(
        syntax: &'static str,
        needs: Features,
        kinds: &'static [&'static [OperandKind]],
        long: Opcode,
        long_operands: &'static str,
        short: Option<Opcode>,
        printed: bool,
        conversion: Option<&'static Conversion>,
    ) -> Self {
        let row = Row::new(syntax, syntax, "", needs, super::Effects::PURE, kinds);
        Self { row, long, long_operands, short, printed, conversion, binding: OnceLock::new() }
    }

    pub(super) fn short(&self) -> Opcode {
        self.short.expect("only a pair is asked for its short side")
    }

    #[inline]
    fn binding(&self, table: &Table) -> &Binding {
        self.binding.get_or_init(|| {
            let (kinds, syntax) = (self.row.operands(), self.row.syntax);
            let source = |word: &str| {
                let own = kinds.iter().position(|kind| kind.name == word).map(Source::Operand);
                let fixed = || word.parse().ok().map(Operand::Imm).or_else(|| table.register(word).map(Operand::Reg));
                own.or_else(|| fixed().map(Source::Fixed)).unwrap_or_else(|| panic!("`{syntax}` has no `{word}`"))
            };
            let sources: Vec<_> = self.long_operands.split_terminator(", ").map(source).collect();
            assert_eq!(sources.len(), table[self.long].operands().len(), "`{syntax}` miscounts its operands");

            let first_place = |own| {
                let place = sources.iter().position(|source| matches!(*source, Source::Operand(index) if index == own));
                place.unwrap_or_else(|| panic!("`{syntax}` drops an operand"))
            };
            let own: Vec<_> = kinds.iter().enumerate().map(|(index, &kind)| (kind, first_place(index))).collect();
            let constraints = sources.iter().enumerate().filter_map(|(place, &source)| match source {
                Source::Fixed(_) => Some((place, source)),
                Source::Operand(index) => (own[index].1 != place).then(|| (place, Source::Operand(own[index].1))),
            });
            let needs = self.short.map_or(self.row.needs, |short| table[short].needs);
            Box::new(Binding { needs, constraints: constraints.collect(), sources, own })
        })
    }

    /// The full instruction for the form's own operands.
    pub(super) fn expand(&self, own: &[Operand], table: &Table) -> Option<Inst> {
        let mut operands: SmallVec<_> = self.binding(table).sources.iter().map(|source| source.among(own)).collect();
        let applies = self.conversion.is_none_or(|conversion| (conversion.read)(&mut operands));
        applies.then_some(Inst { opcode: self.long, operands })
    }
}

impl Binding {
    #[inline(always)]
    fn fits(&self, long: &[Operand], features: Features) -> bool {
        features.contains(self.needs)
            && self.constraints.iter().all(|&(place, source)| long[place] == source.among(long))
            && self.own.iter().all(|&(kind, place)| takes(kind, long[place], features))
    }

    #[inline]
    fn own_operands(&self, long: &[Operand]) -> SmallVec<[Operand; 4]> {
        let mut own = SmallVec::new();
        self.own.iter().for_each(|&(_, place)| own.push(long[place]));
        own
    }
}

/// A number that only layout will know might not fit a narrower field.
#[inline(always)]
fn takes(kind: &OperandKind, operand: Operand, features: Features) -> bool {
    kind.encode(operand, features).is_some()
        && !matches!(operand, Operand::Ref(reference) if reference.modifier == Modifier::CONSTANT)
}

/// What a pair asks of one operand of its full instruction.
#[derive(Clone, Copy)]
pub(crate) enum Demand {
    Kind(&'static OperandKind),
    Fixed(Operand),
    /// To equal the operand at this earlier position.
    SameAs(usize),
}

/// The aliases and pairs of an instruction set.
pub(crate) struct Forms {
    pub(super) table: &'static Table,
    aliases: &'static [Form],
    pairs: &'static [Form],
    by_opcode: OnceLock<Vec<Related>>,
    by_mnemonic: OnceLock<Mnemonics>,
}

/// The forms that concern one opcode.
#[derive(Default)]
struct Related {
    aliases: Vec<&'static Form>,
    compressions: Vec<&'static Form>,
    expansions: Vec<&'static Form>,
}

impl Forms {
    pub(crate) const fn new(table: &'static Table, aliases: &'static [Form], pairs: &'static [Form]) -> Self {
        Self { table, aliases, pairs, by_opcode: OnceLock::new(), by_mnemonic: OnceLock::new() }
    }

    pub(super) fn with_table(&self, table: &'static Table) -> Self {
        Self::new(table, self.aliases, self.pairs)
    }

    /// Panics on a form that does not fit its instruction.
    #[cfg(test)]
    pub(super) fn check(&self) {
        self.aliases.iter().chain(self.pairs).for_each(|form| _ = form.binding(self.table));
    }

    /// The mnemonics that are printed for only some operands of a full instruction, each with that instruction.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = (&str, Opcode)> {
        let aliases = self.aliases.iter().filter(|alias| alias.printed).map(|alias| (alias.row.mnemonic(), alias.long));
        aliases.chain(self.short_spellings()).chain(self.mnemonics().with_operands())
    }

    /// Whether each alias of this name has a certain register as an input, as a product is a sum with the zero register.
    pub(crate) fn fixes_input(&self, mnemonic: &str) -> bool {
        let is_register = |source: &Source| matches!(source, Source::Fixed(Operand::Reg(_)));
        let mut aliases = self.aliases.iter().filter(|it| it.printed && it.row.mnemonic() == mnemonic).peekable();
        aliases.peek().is_some() && aliases.all(|it| it.binding(self.table).sources.iter().skip(1).any(is_register))
    }

    pub(crate) fn short_spellings(&self) -> impl Iterator<Item = (&str, Opcode)> {
        self.pairs.iter().map(|pair| (self.table[pair.short()].mnemonic(), pair.long))
    }

    pub(super) fn mnemonics(&self) -> &Mnemonics {
        self.by_mnemonic.get_or_init(|| Mnemonics::new(self.table, self.aliases))
    }

    #[inline]
    fn related(&self, opcode: Opcode) -> Option<&Related> {
        let by_opcode = self.by_opcode.get_or_init(|| {
            let mut all: Vec<_> = self.table.rows().map(|_| Related::default()).collect();
            for alias in self.aliases.iter().filter(|alias| alias.printed) {
                all[usize::from(alias.long.0)].aliases.push(alias);
            }
            for pair in self.pairs {
                all[usize::from(pair.long.0)].compressions.push(pair);
                all[usize::from(pair.short().0)].expansions.push(pair);
            }
            all
        });
        by_opcode.get(usize::from(opcode.0))
    }

    /// For each pair that may compress an instruction: the features that it needs, and what it asks of each operand.
    pub(crate) fn demands_of_pairs(&self, opcode: Opcode) -> impl Iterator<Item = (Features, Vec<Demand>)> {
        self.related(opcode).into_iter().flat_map(|related| &related.compressions).map(|pair| {
            let Binding { needs, sources, own, .. } = pair.binding(self.table);
            let demand = |(place, &source): (usize, &Source)| match source {
                Source::Fixed(operand) => Demand::Fixed(operand),
                Source::Operand(index) if own[index].1 == place => Demand::Kind(own[index].0),
                Source::Operand(index) => Demand::SameAs(own[index].1),
            };
            (*needs, sources.iter().enumerate().map(demand).collect())
        })
    }

    /// The pair that compresses an instruction.
    #[inline]
    pub(super) fn pair(&self, opcode: Opcode, operands: &[Operand], features: Features) -> Option<&'static Form> {
        let pairs = &self.related(opcode)?.compressions;
        pairs.iter().copied().find(|pair| pair.binding(self.table).fits(operands, features))
    }

    #[inline(always)]
    pub(crate) fn compress(&self, opcode: Opcode, operands: &[Operand], features: Features) -> Option<Inst> {
        let pair = self.pair(opcode, operands, features)?;
        Some(Inst { opcode: pair.short(), operands: pair.binding(self.table).own_operands(operands) })
    }

    /// The full instruction that a short one stands for.
    pub(crate) fn expand(&self, opcode: Opcode, operands: &[Operand], features: Features) -> Option<Inst> {
        let fits =
            |pair: &&&Form| pair.row.operands().iter().zip(operands).all(|(kind, &own)| takes(kind, own, features));
        self.related(opcode)?.expansions.iter().find(fits)?.expand(operands, self.table)
    }

    /// The alias that an instruction prints as, and the alias's operands.
    pub(super) fn alias(
        &self,
        opcode: Opcode,
        operands: &[Operand],
        features: Features,
    ) -> Option<(&'static Row, SmallVec<[Operand; 4]>)> {
        self.related(opcode)?.aliases.iter().find_map(|alias| {
            let binding = alias.binding(self.table);
            let own = |long: &[Operand]| binding.fits(long, features).then(|| (&alias.row, binding.own_operands(long)));
            let Some(conversion) = alias.conversion else { return own(operands) };
            let mut converted = SmallVec::<[Operand; 8]>::from_slice(operands);
            (conversion.print)(&mut converted).then(|| own(&converted))?
        })
    }
}
