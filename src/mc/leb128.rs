//! Numbers of variable length, seven bits to a byte.

pub(crate) fn size(number: i64, signed: bool) -> u64 {
    let bits = if signed { 65 - (number ^ number >> 63).leading_zeros() } else { 64 - number.leading_zeros() };
    bits.div_ceil(7).max(1).into()
}

/// Writes `number` in `size` bytes, which may be more than it needs.
pub(crate) fn write_padded(out: &mut Vec<u8>, number: i64, signed: bool, size: u64) {
    let wide = if signed { number.into() } else { i128::from(number as u64) };
    out.extend((0..size).map(|index| (wide >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < size) << 7));
}

pub(crate) fn write_unsigned(out: &mut Vec<u8>, number: u64) {
    write_padded(out, number as i64, false, size(number as i64, false));
}

pub(crate) fn write_signed(out: &mut Vec<u8>, number: i64) {
    write_padded(out, number, true, size(number, true));
}
