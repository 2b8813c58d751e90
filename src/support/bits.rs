//! Arithmetic on bit fields of up to 64 bits.

/// The low `count` bits set; all 64 when `count` is larger.
pub(crate) const fn low_mask(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// The low `width` bits of `value`, read as a signed number. `width` is 1 to 64.
pub(crate) const fn sign_extend(value: u64, width: u32) -> i64 {
    ((value << (64 - width)) as i64) >> (64 - width)
}

pub(crate) const fn fits_signed(value: i64, width: u32) -> bool {
    sign_extend(value as u64, width) == value
}

pub(crate) const fn fits_unsigned(value: i64, width: u32) -> bool {
    value >= 0 && value as u64 <= low_mask(width)
}

/// The positions of the bits that are set, the lowest first.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// The alignment that remains `offset` bytes past an address aligned to `align`.
pub(crate) const fn common_alignment(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}

/// The number whose product with `odd` is 1, modulo 2^64. Each step doubles how many bits are right.
pub(crate) fn odd_inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}
