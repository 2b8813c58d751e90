//! Known bits and sign bits: what is certain about a value without knowing it.
//!
//! A node gets its facts from its operands' when it is made, and again when an operand is replaced. So asking is free
//! and never recurses.

use super::evaluate::Operation;
use super::{Cond, Dag, Detail, Extension, NodeId, Op, Type};
use crate::support::bits::{low_mask, sign_extend};

/// Facts that hold unless the value is poison. There are none about floats or wide integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Known {
    pub(crate) zeros: u64,
    pub(crate) ones: u64,
    width: u16,
    /// How many of the highest bits equal the sign bit, itself included.
    sign_bits: u16,
}

impl Known {
    pub(crate) fn nothing(width: u32) -> Self {
        Self { zeros: 0, ones: 0, width: width as u16, sign_bits: 1 }
    }

    pub(crate) fn from_bits(width: u32, zeros: u64, ones: u64) -> Self {
        if !(1..=64).contains(&width) {
            return Self::nothing(width);
        }
        let run = |bits: u64| (bits << (64 - width)).leading_ones();
        let (zeros, ones) = (zeros & low_mask(width), ones & low_mask(width));
        Self { zeros, ones, width: width as u16, sign_bits: run(zeros).max(run(ones)).max(1) as u16 }
    }

    #[inline]
    pub(crate) fn constant(width: u32, value: u64) -> Self {
        if !(1..=64).contains(&width) {
            return Self::nothing(width);
        }
        let (mask, signed) = (u64::MAX >> (64 - width), sign_extend(value, width));
        let sign_bits = (signed ^ signed >> 63).leading_zeros() - (64 - width);
        Self { zeros: !value & mask, ones: value & mask, width: width as u16, sign_bits: sign_bits as u16 }
    }

    /// A value of `bits` bits that was extended to `width`.
    #[inline]
    pub(crate) fn extended(width: u32, extension: Extension, bits: u32) -> Self {
        match extension {
            _ if bits >= width || width > 64 => Self::nothing(width),
            Extension::Zero => {
                Self { zeros: low_mask(width) & !low_mask(bits), ..Self::nothing(width).with_sign_bits(width - bits) }
            }
            Extension::Sign => Self::nothing(width).with_sign_bits(width + 1 - bits),
            Extension::Any => Self::nothing(width),
        }
    }

    /// A multiple of `align`, which is a power of two.
    pub(crate) fn aligned(width: u32, align: u64) -> Self {
        Self::from_bits(width, align - 1, 0)
    }

    /// A value that is at most `limit`.
    pub(crate) fn at_most(width: u32, limit: u64) -> Self {
        Self::extended(width, Extension::Zero, 64 - limit.leading_zeros())
    }

    /// What is known when both sets of facts hold.
    pub(crate) fn with(self, other: Self) -> Self {
        Self::from_bits(self.width(), self.zeros | other.zeros, self.ones | other.ones)
            .with_sign_bits(self.sign_bits().max(other.sign_bits()))
    }

    /// What is known about a value that is one or the other.
    pub(crate) fn either(self, other: Self) -> Self {
        let sign_bits = self.sign_bits.min(other.sign_bits);
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, sign_bits, ..self }
    }

    fn with_sign_bits(self, count: u32) -> Self {
        Self { sign_bits: self.sign_bits.max(count.min(self.width()) as u16), ..self }
    }

    fn width(self) -> u32 {
        self.width.into()
    }

    pub(crate) fn sign_bits(self) -> u32 {
        self.sign_bits.into()
    }

    /// The bits that may be set, which is also the largest unsigned value.
    pub(crate) fn possible(self) -> u64 {
        !self.zeros & low_mask(self.width())
    }

    pub(crate) fn value(self) -> Option<u64> {
        ((1..=64).contains(&self.width) && self.possible() == self.ones).then_some(self.ones)
    }

    /// Whether the facts are true of `value`.
    pub(crate) fn admits(self, value: u64) -> bool {
        let signs = sign_extend(value, self.width()) >> (self.width() - self.sign_bits());
        value & self.zeros == 0 && !value & self.ones == 0 && matches!(signs, 0 | -1)
    }

    pub(crate) fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// How many low bits hold every bit that may be set.
    pub(crate) fn significant_bits(self) -> u32 {
        if self.width > 64 { self.width() } else { 64 - self.possible().leading_zeros() }
    }

    pub(crate) fn is_non_negative(self) -> bool {
        self.significant_bits() < self.width()
    }

    /// Whether the value is its low `bits` bits, extended.
    pub(crate) fn is_extended(self, extension: Extension, bits: u32) -> bool {
        match extension {
            Extension::Any => true,
            Extension::Zero => self.significant_bits() <= bits,
            Extension::Sign => self.sign_bits() + bits > self.width(),
        }
    }

    #[inline(always)]
    pub(super) fn of_node(dag: &Dag, op: Op, ty: Type, operands: &[NodeId], detail: Detail) -> Self {
        let Type::Int(..=64) = ty else { return Self::nothing(ty.bits()) };
        let width = ty.bits();
        let input = |position| operands.get(position).map_or(Self::default(), |&operand| dag[operand].known);
        match (op, detail) {
            (Op::Constant, Detail::Int(value)) => Self::constant(width, value as u64),
            (Op::Load, Detail::Memory(memory)) => Self::extended(width, memory.extension(), memory.bits()),
            (Op::GlobalAddress, Detail::Symbol(address)) => Self::aligned(width, 1 << address.align_log2),
            _ if operands.is_empty() => Self::nothing(width),
            (Op::FClass, _) => Self::at_most(width, 0x3ff),
            (Op::FSetCc | Op::SetCcParts, _) => Self::at_most(width, 1),
            (Op::BuildPair, _) => (0..operands.len()).rev().map(input).fold(Self::nothing(width), |high, low| {
                Self::from_bits(width, high.zeros << low.width | low.zeros, high.ones << low.width | low.ones)
            }),
            _ if op.is_arithmetic() => match input(0).width() {
                65.. if op == Op::SetCc => Self::at_most(width, 1),
                65.. => Self::nothing(width),
                input_width => {
                    let operation = Operation { op, width, input_width, attribute: detail.int() };
                    Self::after(operation, [input(0), input(1), input(2)])
                }
            },
            _ => Self::nothing(width),
        }
    }

    /// The facts about the result of an operation, given those about its operands.
    pub(crate) fn after(operation: Operation, [a, b, c]: [Self; 3]) -> Self {
        let Operation { op, width, input_width, attribute } = operation;
        let bits = |zeros, ones| Self::from_bits(width, zeros, ones);
        let common_sign_bits = a.sign_bits().min(b.sign_bits());
        // For operations that only move bits about, once the amount is known.
        let moved = |amount: u64| {
            let place =
                |a, b| operation.evaluate(&[a, if matches!(op, Op::Rotl | Op::Rotr) { amount } else { b }, amount]);
            bits(place(a.zeros, b.zeros).unwrap_or(0), place(a.ones, b.ones).unwrap_or(0))
        };
        let amount = || b.value().filter(|&amount| amount < width.into()).map(|amount| amount as u32);
        match op {
            Op::And => bits(a.zeros | b.zeros, a.ones & b.ones).with_sign_bits(common_sign_bits),
            Op::Or => bits(a.zeros & b.zeros, a.ones | b.ones).with_sign_bits(common_sign_bits),
            Op::Xor => bits(a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros)
                .with_sign_bits(common_sign_bits),
            // Nothing is known of most addresses.
            Op::Add if a == Self::nothing(width) => a,
            Op::Add => a.plus(b, false).with_sign_bits(common_sign_bits - 1),
            Op::Sub if a.possible() == 0 && b.possible() == 1 => Self::nothing(width).with_sign_bits(width),
            Op::Sub => a.plus(bits(b.ones, b.zeros), true).with_sign_bits(common_sign_bits - 1),
            Op::Mul => {
                let largest = a.possible().saturating_mul(b.possible());
                bits(low_mask(a.trailing_zeros() + b.trailing_zeros()), 0)
                    .with(Self::at_most(width, largest))
                    .with_sign_bits((a.sign_bits() + b.sign_bits()).saturating_sub(width + 1))
            }
            Op::MulHighUnsigned => {
                Self::at_most(width, ((u128::from(a.possible()) * u128::from(b.possible())) >> width) as u64)
            }
            Op::UDiv => Self::at_most(width, a.possible() / b.ones.max(1)),
            Op::URem => Self::at_most(width, a.possible().min(b.possible().saturating_sub(1))),
            Op::SDiv => Self::nothing(width).with_sign_bits(a.sign_bits() - 1),
            Op::SRem => Self::nothing(width).with_sign_bits(a.sign_bits().max(b.sign_bits())),
            Op::Shl => match amount() {
                Some(n) => {
                    bits(a.zeros << n | low_mask(n), a.ones << n).with_sign_bits(a.sign_bits().saturating_sub(n))
                }
                None => {
                    let reach = u64::from(a.significant_bits()).saturating_add(b.possible()).min(64) as u32;
                    bits(low_mask(a.trailing_zeros()) | !low_mask(reach), 0)
                }
            },
            Op::Srl => match amount() {
                Some(n) => bits(!(a.possible() >> n), a.ones >> n),
                None => Self::at_most(width, a.possible() >> b.ones.min(63)),
            },
            Op::Sra => match amount() {
                Some(n) => bits((sign_extend(a.zeros, width) >> n) as u64, (sign_extend(a.ones, width) >> n) as u64)
                    .with_sign_bits(a.sign_bits() + n),
                None if a.is_non_negative() => Self::at_most(width, a.possible()),
                None => Self::nothing(width).with_sign_bits(a.sign_bits()),
            },
            Op::Rotl | Op::Rotr => b.value().map_or(Self::nothing(width), moved),
            Op::Fshl | Op::Fshr => c.value().map_or(Self::nothing(width), moved),
            Op::Bswap | Op::Bitreverse => moved(0),
            Op::UMin => a.either(b).with(Self::at_most(width, a.possible().min(b.possible()))),
            Op::SMax if a.is_non_negative() || b.is_non_negative() => a.either(b).with(bits(1 << (width - 1), 0)),
            Op::UMax | Op::SMin | Op::SMax => a.either(b),
            Op::Abs if a.sign_bits() > 1 => Self::extended(width, Extension::Zero, width + 1 - a.sign_bits()),
            Op::Ctlz | Op::Cttz | Op::Ctpop => Self::at_most(width, width.into()),
            Op::ZeroExtend => bits(!a.possible(), a.ones),
            Op::AnyExtend => bits(a.zeros, a.ones),
            Op::Truncate => bits(a.zeros, a.ones).with_sign_bits((a.sign_bits() + width).saturating_sub(input_width)),
            Op::SignExtend | Op::SignExtendInReg => {
                let from = if op == Op::SignExtend { input_width } else { attribute as u32 };
                bits(sign_extend(a.zeros, from) as u64, sign_extend(a.ones, from) as u64)
                    .with_sign_bits((width - from + 1).max(a.sign_bits() + width - input_width))
            }
            Op::SetCc => match Cond::from_code(attribute).and_then(|cond| a.compare(cond, b)) {
                Some(answer) => Self::constant(width, answer.into()),
                None => Self::at_most(width, 1),
            },
            Op::Select => b.either(c),
            // A freeze turns poison, of which anything may have been "known", into some value.
            _ => Self::nothing(width),
        }
    }

    /// A sum's bit is known where both inputs' bits are, and the carry is the same for the least and the greatest.
    fn plus(self, other: Self, carry: bool) -> Self {
        let sum = |a: u64, b: u64| a.wrapping_add(b).wrapping_add(carry.into());
        let (least, greatest) = (sum(self.ones, other.ones), sum(self.possible(), other.possible()));
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(least ^ greatest);
        Self::from_bits(self.width(), !least & known, least & known)
    }

    /// The answer to a comparison, if the facts settle it.
    fn compare(self, cond: Cond, other: Self) -> Option<bool> {
        if cond.is_equality() {
            let differ = self.zeros & other.ones | self.ones & other.zeros != 0;
            let equal = self.value().is_some() && self.value() == other.value();
            return (differ || equal).then_some(equal == (cond == Cond::Eq));
        }
        let sign = u64::from(cond.is_signed()) << (self.width - 1);
        let extremes = |known: Self| (known.ones | sign & !known.zeros, known.possible() & !(sign & !known.ones));
        let ((least, greatest), (other_least, other_greatest)) = (extremes(self), extremes(other));
        let answer = cond.holds(least, other_greatest, self.width());
        (answer == cond.holds(greatest, other_least, self.width())).then_some(answer)
    }
}
