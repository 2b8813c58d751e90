//! The kinds of operand that table rows name: which values each takes, and the bits that stand for them.

use std::ops::RangeInclusive;

use super::features::is_same_text;
use super::{Features, Fixup, Modifier, Operand, Parsed, Parser, PhysReg, Printer, RegSet, RegView};
use crate::support::bits::{fits_unsigned, low_mask, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
}

/// What `{name}` means in a row's syntax, and `name` in its encoding.
#[derive(Clone, Copy)]
pub(crate) struct OperandKind {
    pub(crate) name: &'static str,
    pub(crate) class: OperandClass,
    /// One for each relocation operator that it takes. Without any, it cannot be symbolic.
    pub(crate) fixups: &'static [Fixup],
    /// A number stands for an address here, and its row is never decoded.
    pub(crate) only_symbolic: bool,
    /// A pseudo-instruction also takes a number for this register.
    pub(crate) takes_numbers: bool,
    /// This register had best be that of the result.
    pub(crate) is_hinted: bool,
}

/// What `using` may name in a declaration, each with the lists in which its operands are then looked up. The set with
/// an empty name is the default.
pub(crate) type OperandSets = &'static [(&'static str, &'static [&'static [OperandKind]])];

pub(crate) const fn kinds_named(name: &str, sets: OperandSets) -> &'static [&'static [OperandKind]] {
    match sets {
        [] => panic!("an instruction is `using` a set of operands that its target lacks"),
        [(first, kinds), ..] if is_same_text(name, first) => kinds,
        [_, rest @ ..] => kinds_named(name, rest),
    }
}

/// The registers that the operand called `name` takes, which are none if it is no register.
pub(super) const fn registers_of(name: &str, mut lists: &[&[OperandKind]]) -> RegSet {
    while let [list, other_lists @ ..] = lists {
        let mut kinds = *list;
        while let [kind, others @ ..] = kinds {
            if is_same_text(kind.name, name) {
                return if let OperandClass::Reg(_, view) = kind.class { view.allowed() } else { RegSet::EMPTY };
            }
            kinds = others;
        }
        lists = other_lists;
    }
    RegSet::EMPTY
}

#[derive(Clone, Copy)]
pub(crate) enum OperandClass {
    Reg(Access, &'static RegView),
    Imm(Immediate),
    /// A distance from the instruction, written as a label.
    Target(Immediate),
    /// A number written as a word, such as a condition. It prints as the first word listed for it.
    Choice(&'static [(&'static str, i64)]),
    Custom(&'static dyn Codec),
}

/// A number whose field is the number itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Immediate {
    /// Its width, the low zeros included.
    bits: u8,
    /// How many of its low bits are always zero, and so are left out of the encoding.
    zeros: u8,
    signed: bool,
    /// The range that its width allows.
    least: i64,
    greatest: i64,
    nonzero: bool,
    /// With these features it is one bit narrower, and the top bit of its field is zero.
    narrowed_by: Option<Features>,
    /// Whether it prints in hexadecimal, when that does not depend on the listing's style.
    pub(super) hexadecimal: Option<bool>,
}

/// An operand with an encoding or a spelling of its own, such as a bitmask immediate or a register list.
pub(crate) trait Codec: Sync {
    /// The width of its field.
    fn width(&self) -> u32;
    fn encode(&self, operand: Operand) -> Option<u64>;
    fn decode(&self, field: u64) -> Option<Operand>;
    /// What it takes, to follow "expected".
    fn describe(&self) -> String;

    /// An optional operand prints its own separator, or nothing.
    fn print(&self, operand: Operand, printer: &mut Printer) {
        printer.value(operand);
    }

    /// Reads what `print` writes. The operand is then checked with `encode`.
    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        parser.value()
    }

    /// The field which says that a 32-bit literal follows the instruction. `encode` returns that literal, and `decode`
    /// gets it, in the upper half of the field.
    fn literal_field(&self) -> Option<u64> {
        None
    }
}

impl Immediate {
    pub(crate) const fn unsigned(bits: u8) -> Self {
        let greatest = (low_mask(bits as u32) & i64::MAX as u64) as i64;
        Self { bits, zeros: 0, signed: false, least: 0, greatest, nonzero: false, narrowed_by: None, hexadecimal: None }
    }

    pub(crate) const fn signed(bits: u8) -> Self {
        let least = -1 << (bits - 1);
        Self { signed: true, least, greatest: !least, ..Self::unsigned(bits) }
    }

    pub(crate) const fn multiple_of(self, step: u32) -> Self {
        Self { zeros: step.trailing_zeros() as u8, ..self }
    }

    pub(crate) const fn nonzero(self) -> Self {
        Self { nonzero: true, ..self }
    }

    pub(crate) const fn narrowed_by(self, features: Features) -> Self {
        Self { narrowed_by: Some(features), ..self }
    }

    pub(crate) const fn in_hexadecimal(self, always_or_never: bool) -> Self {
        Self { hexadecimal: Some(always_or_never), ..self }
    }

    #[inline]
    fn bounds(self, features: Features) -> RangeInclusive<i64> {
        match self.narrowed_by {
            Some(narrowing) if features.contains(narrowing) => self.least >> 1..=self.greatest >> 1,
            _ => self.least..=self.greatest,
        }
    }

    #[inline]
    pub(crate) fn fits(self, value: i64, features: Features) -> bool {
        self.bounds(features).contains(&value)
            && if value == 0 { !self.nonzero } else { value.trailing_zeros() >= self.zeros.into() }
    }

    /// What `number` means here on a machine of 32 bits, where a negative one may be written as its bits.
    pub(super) fn in_32_bits(self, number: i64) -> i64 {
        if self.signed && fits_unsigned(number, 32) { sign_extend(number as u64, 32) } else { number }
    }

    /// The least and the greatest that it takes, and what they are all multiples of.
    pub(crate) fn range(self, features: Features) -> (RangeInclusive<i64>, i64) {
        let ((least, greatest), step) = (self.bounds(features).into_inner(), 1 << self.zeros);
        (if least == 0 && self.nonzero { step } else { least }..=greatest & -step, step)
    }

    fn describe(self, features: Features) -> String {
        let (range, step) = self.range(features);
        let (lowest, highest) = range.into_inner();
        let what = if step == 1 { "an integer".into() } else { format!("a multiple of {step}") };
        let except = if self.signed && self.nonzero { " other than 0" } else { "" };
        format!("{what} in the range [{lowest}, {highest}]{except}")
    }
}

impl OperandKind {
    const fn new(name: &'static str, class: OperandClass) -> Self {
        Self { name, class, fixups: &[], only_symbolic: false, takes_numbers: false, is_hinted: false }
    }

    pub(crate) const fn reg(name: &'static str, access: Access, view: &'static RegView) -> Self {
        Self::new(name, OperandClass::Reg(access, view))
    }

    pub(crate) const fn imm(name: &'static str, immediate: Immediate) -> Self {
        Self::new(name, OperandClass::Imm(immediate))
    }

    pub(crate) const fn target(name: &'static str, distance: Immediate) -> Self {
        Self::new(name, OperandClass::Target(distance))
    }

    pub(crate) const fn choice(name: &'static str, words: &'static [(&'static str, i64)]) -> Self {
        Self::new(name, OperandClass::Choice(words))
    }

    pub(crate) const fn custom(name: &'static str, codec: &'static dyn Codec) -> Self {
        Self::new(name, OperandClass::Custom(codec))
    }

    pub(crate) const fn with_fixups(self, fixups: &'static [Fixup]) -> Self {
        Self { fixups, ..self }
    }

    pub(crate) const fn only_symbolic(self) -> Self {
        Self { only_symbolic: true, ..self }
    }

    pub(crate) const fn or_number(self) -> Self {
        Self { takes_numbers: true, ..self }
    }

    pub(crate) const fn hinted(self) -> Self {
        Self { is_hinted: true, ..self }
    }

    /// How the instruction touches it, when it is a register.
    pub(crate) fn access(&self) -> Option<Access> {
        match self.class {
            OperandClass::Reg(access, _) => Some(access),
            _ => None,
        }
    }

    pub(crate) fn allows(&self, reg: PhysReg) -> bool {
        self.encode(Operand::Reg(reg), Features::NONE).is_some()
    }

    /// Whether it takes the number `value`.
    pub(crate) fn fits(&self, value: i64, features: Features) -> bool {
        self.encode(Operand::Imm(value), features).is_some()
    }

    /// The fixup of a symbol or label under `modifier`, if it takes one.
    pub(crate) fn fixup(&self, modifier: Modifier) -> Option<&'static Fixup> {
        if modifier == Modifier::CONSTANT && matches!(self.class, OperandClass::Imm(_)) {
            return Some(&Fixup::CONSTANT);
        }
        self.fixups.iter().find(|fixup| fixup.modifier == modifier)
    }

    /// The field that says that its value follows the instruction.
    pub(super) fn literal_field(&self) -> Option<u64> {
        match self.class {
            OperandClass::Custom(codec) => codec.literal_field(),
            _ => None,
        }
    }

    /// Whether `field` says so. Bits past the codec's width, such as a sign, have no say.
    pub(super) fn is_literal(&self, field: u64) -> bool {
        self.literal_field().is_some_and(|literal| field & low_mask(self.stored_bits().end) == literal)
    }

    /// The bits of its field that a bare name stands for in an encoding.
    pub(crate) fn stored_bits(&self) -> std::ops::Range<u32> {
        match self.class {
            OperandClass::Reg(_, view) => 0..view.width(),
            OperandClass::Imm(number) | OperandClass::Target(number) => number.zeros.into()..number.bits.into(),
            OperandClass::Choice(words) => 0..64 - words.iter().fold(0, |all, word| all | word.1).leading_zeros(),
            OperandClass::Custom(codec) => 0..codec.width(),
        }
    }

    /// The field for `operand`, if it takes it. That of a reference is zero until its fixup is applied.
    #[inline(always)]
    pub(crate) fn encode(&self, operand: Operand, features: Features) -> Option<u64> {
        match (&self.class, operand) {
            (OperandClass::Reg(_, view), Operand::Reg(reg)) => view.encode(reg),
            (OperandClass::Imm(number) | OperandClass::Target(number), Operand::Imm(value)) => {
                number.fits(value, features).then_some(value as u64)
            }
            _ => self.encode_special(operand),
        }
    }

    fn encode_special(&self, operand: Operand) -> Option<u64> {
        match (&self.class, operand) {
            (_, Operand::Ref(reference)) => self.fixup(reference.modifier).map(|_| self.literal_field().unwrap_or(0)),
            (OperandClass::Choice(words), Operand::Imm(value)) => {
                words.iter().any(|word| word.1 == value).then_some(value as u64)
            }
            (OperandClass::Custom(codec), _) => codec.encode(operand),
            _ => None,
        }
    }

    pub(crate) fn decode(&self, field: u64, features: Features) -> Option<Operand> {
        let value = match self.class {
            OperandClass::Reg(_, view) => return view.decode(field, features).map(Operand::Reg),
            OperandClass::Custom(codec) => return codec.decode(field),
            OperandClass::Imm(number) | OperandClass::Target(number) if number.signed => {
                sign_extend(field, number.bits.into())
            }
            _ => field as i64,
        };
        self.fits(value, features).then_some(Operand::Imm(value))
    }

    /// Like `describe`, for the number that a label has turned out to be.
    pub(super) fn describe_number(&self, features: Features) -> String {
        match self.class {
            OperandClass::Imm(number) | OperandClass::Target(number) => number.describe(features),
            _ => self.describe(features),
        }
    }

    /// What it takes, to follow "expected".
    pub(crate) fn describe(&self, features: Features) -> String {
        match self.class {
            OperandClass::Reg(_, view) => view.description.into(),
            _ if self.only_symbolic => "a symbol".into(),
            OperandClass::Imm(number) if self.fixups.is_empty() => number.describe(features),
            OperandClass::Imm(number) => format!("{} or a symbol under an operator", number.describe(features)),
            OperandClass::Target(distance) => format!("a label or {}", distance.describe(features)),
            OperandClass::Choice(words) => {
                let words: Vec<_> = words.iter().map(|word| word.0).filter(|word| !word.is_empty()).collect();
                format!("one of {}", words.join(", "))
            }
            OperandClass::Custom(codec) => codec.describe(),
        }
    }
}
