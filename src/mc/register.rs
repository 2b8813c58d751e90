//! Physical registers and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::Features;
use crate::support::bits::low_mask;

/// A register of the machine. Views of one register at several widths share a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PhysReg(pub(crate) u16);

/// A set of the registers numbered below [`RegSet::CAPACITY`]; only those can be allocated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RegSet(pub(crate) u128);

impl RegSet {
    pub(crate) const CAPACITY: usize = 128;
    pub(crate) const EMPTY: Self = Self(0);
    pub(crate) const ALL: Self = Self(!0);

    /// The set of `reg` alone, or the empty set when it is past the capacity.
    #[inline]
    pub(crate) const fn single(reg: PhysReg) -> Self {
        // Shifting a number this wide takes a dozen instructions.
        static SINGLES: [RegSet; RegSet::CAPACITY + 1] = {
            let (mut sets, mut number) = ([RegSet::EMPTY; RegSet::CAPACITY + 1], 0);
            while number < RegSet::CAPACITY {
                sets[number] = RegSet(1 << number);
                number += 1;
            }
            sets
        };
        SINGLES[if (reg.0 as usize) < Self::CAPACITY { reg.0 as usize } else { Self::CAPACITY }]
    }

    pub(crate) const fn of(regs: &[PhysReg]) -> Self {
        match regs {
            [] => Self::EMPTY,
            [first, rest @ ..] => Self(Self::single(*first).0 | Self::of(rest).0),
        }
    }

    #[inline]
    pub(crate) const fn contains(self, reg: PhysReg) -> bool {
        self.0 & Self::single(reg).0 != 0
    }

    #[inline]
    pub(crate) fn insert(&mut self, reg: PhysReg) {
        *self |= Self::single(reg);
    }

    pub(crate) fn remove(&mut self, reg: PhysReg) {
        *self = *self - Self::single(reg);
    }

    #[inline]
    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The members, lowest first.
    pub(crate) fn iter(mut self) -> impl Iterator<Item = PhysReg> {
        std::iter::from_fn(move || {
            let lowest = (!self.is_empty()).then(|| PhysReg(self.0.trailing_zeros() as u16))?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl FromIterator<PhysReg> for RegSet {
    fn from_iter<Regs: IntoIterator<Item = PhysReg>>(regs: Regs) -> Self {
        regs.into_iter().map(Self::single).fold(Self::EMPTY, BitOr::bitor)
    }
}

impl BitOr for RegSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// How some registers are spelled: `x0` and `w0` are one register under two sets of names.
#[derive(Debug)]
pub(crate) struct RegNames {
    /// `count` registers from `first` answer to this prefix and their position.
    pub(crate) prefix: &'static str,
    pub(crate) first: PhysReg,
    pub(crate) count: u16,
    /// Names that are printed instead. Printing is quickest when they are in the order of the registers.
    pub(crate) proper: &'static [(&'static str, PhysReg)],
    /// Names that are only read.
    pub(crate) synonyms: &'static [(&'static str, PhysReg)],
}

impl RegNames {
    fn position(&self, reg: PhysReg) -> u16 {
        reg.0.wrapping_sub(self.first.0)
    }

    fn proper_name(&self, reg: PhysReg) -> Option<&'static str> {
        let in_order = self.proper.get(usize::from(self.position(reg)));
        in_order.into_iter().chain(self.proper).find(|entry| entry.1 == reg).map(|entry| entry.0)
    }

    pub(crate) fn covers(&self, reg: PhysReg) -> bool {
        self.position(reg) < self.count || self.proper_name(reg).is_some()
    }

    pub(crate) fn print(&self, reg: PhysReg, out: &mut String) {
        match self.proper_name(reg) {
            Some(name) => out.push_str(name),
            None => out.extend([self.prefix, &self.position(reg).to_string()]),
        }
    }

    /// Whether `name` is one of these prefixes and a number below the prefix's count.
    pub(crate) fn is_numbered(name: &str, families: &[(&'static str, u16)]) -> bool {
        let family = |&(prefix, count)| Self { prefix, first: PhysReg(0), count, proper: &[], synonyms: &[] };
        name.ends_with(|last: char| last.is_ascii_digit()) && families.iter().any(|it| family(it).parse(name).is_some())
    }

    /// The register called `name`, in either case.
    pub(crate) fn parse(&self, name: &str) -> Option<PhysReg> {
        if let Some(entry) = self.proper.iter().chain(self.synonyms).find(|entry| entry.0.eq_ignore_ascii_case(name)) {
            return Some(entry.1);
        }
        let (prefix, digits) = name.split_at_checked(self.prefix.len())?;
        let position = digits.parse::<u16>().ok().filter(|&position| position < self.count)?;
        let is_plain = digits == "0" || !digits.starts_with(['0', '+']);
        (is_plain && prefix.eq_ignore_ascii_case(self.prefix)).then(|| PhysReg(self.first.0 + position))
    }
}

/// What an instruction's meaning sees of a register. Writing it clears the rest, unless it is boxed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Contents {
    /// An integer as wide as a pointer.
    Word,
    Int(u16),
    Float(u16),
    /// A 32-bit float under 32 bits of ones. With anything else above it, it reads as a NaN if it is `checked`.
    Boxed {
        checked: bool,
    },
}

/// The registers that an operand may name. The field of each is its distance from `first`.
#[derive(Debug)]
pub(crate) struct RegView {
    pub(crate) names: &'static RegNames,
    /// What it takes, to follow "expected".
    pub(crate) description: &'static str,
    pub(crate) contents: Contents,
    first: PhysReg,
    count: u16,
    /// What the highest field means.
    last: PhysReg,
    /// One bit for each field that it does not take.
    excluded: u64,
    /// The bits of its field. With too few for every distance, the field has just the low ones.
    width: u32,
    /// A machine with this feature lacks these registers.
    lacking: (Features, RegSet),
}

impl RegView {
    pub(crate) const fn new(names: &'static RegNames, first: PhysReg, count: u16, description: &'static str) -> Self {
        let (contents, last) = (Contents::Word, PhysReg(first.0 + count - 1));
        let (width, lacking) = (count.next_power_of_two().trailing_zeros(), (Features::NONE, RegSet::EMPTY));
        Self { names, description, contents, first, count, last, excluded: 0, width, lacking }
    }

    /// The registers that it takes must differ in the low `width` bits of their distances.
    pub(crate) const fn packed_into(self, width: u32) -> Self {
        Self { width, ..self }
    }

    pub(crate) const fn lacking(self, regs: RegSet, with: Features) -> Self {
        Self { lacking: (with, regs), ..self }
    }

    /// The feature among `features` that takes `reg` away.
    pub(crate) fn remover_of(&self, reg: PhysReg, features: Features) -> Option<Features> {
        (self.lacking.1.contains(reg) && features.contains(self.lacking.0)).then_some(self.lacking.0)
    }

    pub(crate) const fn holding(self, contents: Contents) -> Self {
        Self { contents, ..self }
    }

    pub(crate) const fn except(self, regs: &[PhysReg]) -> Self {
        let excluded = (RegSet::of(regs).0 >> self.first.0) as u64;
        let fields = excluded & low_mask(self.count as u32);
        assert!(fields.count_ones() as usize == regs.len(), "a view can only exclude some of its first 64 registers");
        Self { excluded, ..self }
    }

    /// Makes the highest field mean `last`, as when 31 is the zero register here and the stack pointer elsewhere.
    pub(crate) const fn ending_with(self, last: PhysReg) -> Self {
        Self { last, ..self }
    }

    /// Those of its registers that a [`RegSet`] can hold.
    pub(crate) const fn allowed(&self) -> RegSet {
        let all_but_last = 1u128.unbounded_shl(self.count as u32 - 1).wrapping_sub(1);
        let excluded = (self.excluded as u128).unbounded_shl(self.first.0 as u32);
        RegSet((all_but_last.unbounded_shl(self.first.0 as u32) | RegSet::single(self.last).0) & !excluded)
    }

    pub(super) fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub(super) fn encode(&self, reg: PhysReg) -> Option<u64> {
        let position = reg.0.wrapping_sub(self.first.0);
        let field = if position < self.count - 1 { position } else { (reg == self.last).then(|| self.count - 1)? };
        (self.excluded.unbounded_shr(field.into()) & 1 == 0).then_some(field.into())
    }

    pub(super) fn decode(&self, field: u64, features: Features) -> Option<PhysReg> {
        (field..self.count.into()).step_by(1 << self.width).find_map(|distance| {
            let is_last = distance + 1 == u64::from(self.count);
            let reg = if is_last { self.last } else { PhysReg(self.first.0 + distance as u16) };
            (self.encode(reg) == Some(distance) && self.remover_of(reg, features).is_none()).then_some(reg)
        })
    }
}
