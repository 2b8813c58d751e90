//! The condition codes that Thumb and A64 share.

use crate::dag::Cond;
use crate::{mc, mir};

/// A condition on the flags. Opposites differ in their lowest bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Code(pub(crate) i64);

impl Code {
    pub(crate) const EQ: Self = Self(0);
    pub(crate) const NE: Self = Self(1);
    pub(crate) const LO: Self = Self(3);
    pub(crate) const MI: Self = Self(4);
    pub(crate) const PL: Self = Self(5);
    pub(crate) const HI: Self = Self(8);
    pub(crate) const GE: Self = Self(10);
    pub(crate) const LT: Self = Self(11);
    pub(crate) const GT: Self = Self(12);

    pub(crate) fn inverse(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// What the flags say after a comparison of two numbers for which `cond` holds.
    pub(crate) fn of(cond: Cond) -> Self {
        match cond {
            Cond::Eq => Self::EQ,
            Cond::Lt => Self::LT,
            Cond::Gt => Self::GT,
            Cond::Ult => Self::LO,
            Cond::Ugt => Self::HI,
            _ => Self::of(cond.inverse()).inverse(),
        }
    }
}

impl From<Code> for mir::Operand {
    fn from(code: Code) -> Self {
        Self::Imm(code.0)
    }
}

impl From<Code> for mc::Operand {
    fn from(code: Code) -> Self {
        Self::Imm(code.0)
    }
}
