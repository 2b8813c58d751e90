//! Two's-complement integers of any width.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{ToPrimitive, Zero};

use super::bits::low_mask;

/// An integer of `bits` bits. Arithmetic wraps, and both operands of an operation have the same width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wide {
    bits: u32,
    /// Always below `2^bits`.
    value: BigUint,
}

impl Wide {
    /// The low `bits` bits of `value`.
    pub(crate) fn new(bits: u32, value: impl Into<BigUint>) -> Self {
        let mut value = value.into();
        if value.bits() > bits.into() {
            value = match bits {
                ..=64 => (value.iter_u64_digits().next().unwrap_or(0) & low_mask(bits)).into(),
                _ => value & Self::ones(bits).value,
            };
        }
        Self { bits, value }
    }

    /// The low `bits` bits of `value`, which may be negative.
    pub(crate) fn from_signed(bits: u32, value: impl Into<BigInt>) -> Self {
        match value.into().into_parts() {
            (Sign::Minus, magnitude) => Self::new(bits, magnitude).neg(),
            (_, magnitude) => Self::new(bits, magnitude),
        }
    }

    pub(crate) fn from_le_bytes(bits: u32, bytes: &[u8]) -> Self {
        Self::new(bits, BigUint::from_bytes_le(bytes))
    }

    pub(crate) fn zero(bits: u32) -> Self {
        Self { bits, value: BigUint::ZERO }
    }

    pub(crate) fn ones(bits: u32) -> Self {
        let value = if bits <= 64 { low_mask(bits).into() } else { (BigUint::from(1u8) << bits) - 1u8 };
        Self { bits, value }
    }

    /// The most negative number: only the top bit set.
    pub(crate) fn signed_min(bits: u32) -> Self {
        Self { bits, value: BigUint::from(1u8) << (bits - 1) }
    }

    pub(crate) fn bits(&self) -> u32 {
        self.bits
    }

    pub(crate) fn unsigned(&self) -> &BigUint {
        &self.value
    }

    pub(crate) fn signed(&self) -> BigInt {
        if self.is_negative() { -BigInt::from(self.neg().value) } else { self.value.clone().into() }
    }

    /// `None` if the unsigned value needs more than 64 bits.
    pub(crate) fn to_u64(&self) -> Option<u64> {
        self.value.to_u64()
    }

    /// Bits `64 * index` and up.
    pub(crate) fn word(&self, index: usize) -> u64 {
        self.value.iter_u64_digits().nth(index).unwrap_or(0)
    }

    pub(crate) fn low_u64(&self) -> u64 {
        self.word(0)
    }

    pub(crate) fn low_u128(&self) -> u128 {
        u128::from(self.word(1)) << 64 | u128::from(self.word(0))
    }

    /// As many bytes as the width needs.
    pub(crate) fn to_le_bytes(&self) -> Vec<u8> {
        let mut bytes = self.value.to_bytes_le();
        bytes.resize(self.bits.div_ceil(8) as usize, 0);
        bytes
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    pub(crate) fn bit(&self, index: u32) -> bool {
        self.value.bit(index.into())
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.bit(self.bits - 1)
    }

    pub(crate) fn leading_zeros(&self) -> u32 {
        self.bits - self.value.bits() as u32
    }

    pub(crate) fn trailing_zeros(&self) -> u32 {
        self.value.trailing_zeros().map_or(self.bits, |count| count as u32)
    }

    pub(crate) fn count_ones(&self) -> u32 {
        self.value.count_ones() as u32
    }

    pub(crate) fn unsigned_cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }

    pub(crate) fn signed_cmp(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.unsigned_cmp(other))
    }

    /// Zero-extends or truncates.
    pub(crate) fn zext(&self, bits: u32) -> Self {
        Self::new(bits, self.value.clone())
    }

    /// Sign-extends or truncates.
    pub(crate) fn sext(&self, bits: u32) -> Self {
        Self::from_signed(bits, self.signed())
    }

    pub(crate) fn not(&self) -> Self {
        self.xor(&Self::ones(self.bits))
    }

    pub(crate) fn neg(&self) -> Self {
        Self::new(self.bits, self.not().value + 1u8)
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        Self { bits: self.bits, value: &self.value & &other.value }
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        Self { bits: self.bits, value: &self.value | &other.value }
    }

    pub(crate) fn xor(&self, other: &Self) -> Self {
        Self { bits: self.bits, value: &self.value ^ &other.value }
    }

    pub(crate) fn add(&self, other: &Self) -> Self {
        Self::new(self.bits, &self.value + &other.value)
    }

    pub(crate) fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    pub(crate) fn mul(&self, other: &Self) -> Self {
        Self::new(self.bits, &self.value * &other.value)
    }

    /// Shifts by the width or more push every bit out.
    pub(crate) fn shl(&self, amount: u32) -> Self {
        Self::new(self.bits, &self.value << amount.min(self.bits))
    }

    pub(crate) fn lshr(&self, amount: u32) -> Self {
        Self { bits: self.bits, value: &self.value >> amount }
    }

    pub(crate) fn ashr(&self, amount: u32) -> Self {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// The quotient and the remainder, or `None` if `divisor` is zero.
    pub(crate) fn unsigned_div_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        let (a, b) = (&self.value, &divisor.value);
        (!b.is_zero()).then(|| (Self::new(self.bits, a / b), Self::new(self.bits, a % b)))
    }

    /// Like `unsigned_div_rem`, rounding toward zero. Dividing the minimum by -1 wraps.
    pub(crate) fn signed_div_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        let (a, b) = (self.signed(), divisor.signed());
        (!b.is_zero()).then(|| (Self::from_signed(self.bits, &a / &b), Self::from_signed(self.bits, a % b)))
    }

    pub(crate) fn reverse_bits(&self) -> Self {
        let bytes: Vec<u8> = self.to_le_bytes().iter().map(|byte| byte.reverse_bits()).collect();
        Self::new(self.bits, BigUint::from_bytes_be(&bytes) >> (self.bits.next_multiple_of(8) - self.bits))
    }

    /// The width is a whole number of bytes.
    pub(crate) fn swap_bytes(&self) -> Self {
        Self::new(self.bits, BigUint::from_bytes_be(&self.to_le_bytes()))
    }
}

/// In signed decimal, as IR text has it.
impl fmt::Display for Wide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.signed().fmt(f)
    }
}
