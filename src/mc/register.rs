//! Physical registers and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A register of the machine. Views of one register at several widths share a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PhysReg(pub(crate) u16);

/// A set of the registers numbered below [`RegSet::CAPACITY`]; only those can be allocated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RegSet(pub(crate) u128);

impl RegSet {
    pub(crate) const CAPACITY: usize = 128;
    pub(crate) const EMPTY: Self = Self(0);

    /// The set of `reg` alone, or the empty set when it is past the capacity.
    pub(crate) const fn single(reg: PhysReg) -> Self {
        Self(if (reg.0 as usize) < Self::CAPACITY { 1 << reg.0 } else { 0 })
    }

    pub(crate) const fn of(regs: &[PhysReg]) -> Self {
        match regs {
            [] => Self::EMPTY,
            [first, rest @ ..] => Self(Self::single(*first).0 | Self::of(rest).0),
        }
    }

    pub(crate) const fn contains(self, reg: PhysReg) -> bool {
        self.0 & Self::single(reg).0 != 0
    }

    pub(crate) fn insert(&mut self, reg: PhysReg) {
        *self |= Self::single(reg);
    }

    pub(crate) fn remove(&mut self, reg: PhysReg) {
        *self = *self - Self::single(reg);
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
