//! The types of nodes, and the small enumerations that qualify operations.

use std::fmt;

use super::Op;
use crate::support::bits::{low_mask, sign_extend};

/// Pointers are integers, and aggregates and vectors have been taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// The node is there for its effect alone.
    Chain,
    Int(u16),
    /// Once floats have been softened, a value in a floating-point register.
    Float(u16),
}

impl Type {
    pub(crate) const I1: Self = Self::Int(1);
    pub(crate) const I32: Self = Self::Int(32);
    pub(crate) const I64: Self = Self::Int(64);

    pub(crate) fn int(bits: u32) -> Self {
        Self::Int(bits.try_into().expect("the IR limits the width of integers"))
    }

    /// `i1` to `i64`, or a float.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let (kind, bits) = name.split_at_checked(1)?;
        match (kind, bits.parse().ok()?) {
            ("i", bits @ 1..=64) => Some(Self::Int(bits)),
            ("f", bits @ (16 | 32 | 64 | 128)) => Some(Self::Float(bits)),
            _ => None,
        }
    }

    pub(crate) const fn bits(self) -> u32 {
        match self {
            Self::Chain => 0,
            Self::Int(bits) | Self::Float(bits) => bits as u32,
        }
    }

    pub(crate) const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub(crate) const fn mask(self) -> u64 {
        low_mask(self.bits())
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// An integer of more than 64 bits. Rules and bit analyses leave it alone until it has been split.
    pub(crate) const fn is_wide(self) -> bool {
        matches!(self, Self::Int(65..))
    }

    pub(crate) const fn as_int(self) -> Self {
        Self::Int(self.bits() as u16)
    }
}

impl Op {
    /// Whether its result and its first operand are floats, where it settles that.
    pub(crate) fn floats(self) -> [Option<bool>; 2] {
        use Op::*;
        match self {
            Select | BrCond => [None, Some(false)],
            Freeze | Bitcast => [None, None],
            Load => [None, Some(false)],
            FpToSint | FpToUint | FClass | FSetCc => [Some(false), Some(true)],
            SintToFp | UintToFp => [Some(true), Some(false)],
            AddParts | SubParts | SetCcParts | Constant | FrameIndex | GlobalAddress => [Some(false); 2],
            _ if self.is_chained() || self.shape().arity().is_none() => [None, None],
            _ => [Some(!self.is_arithmetic()); 2],
        }
    }

    /// Whether it can give a `ty` when its first operand is an `input`.
    pub(crate) fn takes(self, ty: Type, input: Type) -> bool {
        let [gives, takes] = self.floats();
        gives.is_none_or(|it| it == ty.is_float())
            && takes.is_none_or(|it| it == input.is_float())
            && match self {
                Op::ZeroExtend | Op::SignExtend | Op::AnyExtend | Op::FpExtend => input.bits() < ty.bits(),
                Op::Truncate | Op::FpRound => input.bits() > ty.bits(),
                Op::Bitcast => input != ty && input.bits() == ty.bits(),
                _ => true,
            }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chain => f.write_str("ch"),
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(bits) => write!(f, "f{bits}"),
        }
    }
}

/// What fills the bits above a narrow value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Extension {
    #[default]
    Any,
    Zero,
    Sign,
}

impl Extension {
    pub(crate) fn op(self) -> Op {
        match self {
            Self::Any => Op::AnyExtend,
            Self::Zero => Op::ZeroExtend,
            Self::Sign => Op::SignExtend,
        }
    }
}

/// An integer comparison. Opposites are neighbours, so the lowest bit inverts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cond {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
    Ult,
    Uge,
    Ugt,
    Ule,
}

impl Cond {
    pub(crate) const ALL: [Self; 10] =
        [Self::Eq, Self::Ne, Self::Lt, Self::Ge, Self::Gt, Self::Le, Self::Ult, Self::Uge, Self::Ugt, Self::Ule];

    pub(crate) fn from_code(code: i64) -> Option<Self> {
        Self::ALL.get(usize::try_from(code).ok()?).copied()
    }

    pub(crate) fn name(self) -> &'static str {
        ["eq", "ne", "lt", "ge", "gt", "le", "ult", "uge", "ugt", "ule"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "eq" => Self::Eq,
            "ne" => Self::Ne,
            "lt" => Self::Lt,
            "ge" => Self::Ge,
            "gt" => Self::Gt,
            "le" => Self::Le,
            "ult" => Self::Ult,
            "uge" => Self::Uge,
            "ugt" => Self::Ugt,
            "ule" => Self::Ule,
            _ => return None,
        })
    }

    pub(crate) fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The comparison that gives the same answer with its operands exchanged.
    pub(crate) fn swapped(self) -> Self {
        Self::ALL[[0, 1, 4, 5, 2, 3, 8, 9, 6, 7][self as usize]]
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Self::Lt | Self::Ge | Self::Gt | Self::Le)
    }

    pub(crate) fn unsigned(self) -> Self {
        if self.is_signed() { Self::ALL[self as usize + 4] } else { self }
    }

    pub(crate) fn holds(self, left: u64, right: u64, width: u32) -> bool {
        let order =
            if self.is_signed() { sign_extend(left, width).cmp(&sign_extend(right, width)) } else { left.cmp(&right) };
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt | Self::Ult => order.is_lt(),
            Self::Ge | Self::Uge => order.is_ge(),
            Self::Gt | Self::Ugt => order.is_gt(),
            Self::Le | Self::Ule => order.is_le(),
        }
    }
}
