//! The immediates of `and`, `orr` and `eor`: an element of 2 to 64 bits, repeated, whose ones form one run that may
//! wrap around. Neither all zeros nor all ones is among them.

use crate::support::bits::low_mask;

fn repeat(element: u64, size: u32, width: u32) -> u64 {
    element * (low_mask(width) / low_mask(size))
}

fn rotate_right(element: u64, amount: u32, size: u32) -> u64 {
    (element >> amount | element.unbounded_shl(size - amount)) & low_mask(size)
}

/// The field `N:immr:imms` for the low `width` bits of `value`.
pub(crate) fn encode(value: u64, width: u32) -> Option<u64> {
    let value = repeat(value & low_mask(width), width, 64);
    if value == 0 || value == u64::MAX {
        return None;
    }
    let start = (value & !value.rotate_left(1)).trailing_zeros();
    let aligned = value.rotate_right(start);
    let ones = aligned.trailing_ones();
    let size = ones + aligned.leading_zeros();
    let field = u32::from(size == 64) << 12 | (start.wrapping_neg() % size) << 6 | !(2 * size - 1) & 0x3f | (ones - 1);
    (value.rotate_right(size) == value).then_some(field.into())
}

pub(super) fn decode(field: u64, width: u32) -> Option<u64> {
    let (rotation, length) = ((field >> 6 & 0x3f) as u32, (field & 0x3f) as u32);
    let size = 1 << ((field >> 12 << 6) as u32 | !length & 0x3f).checked_ilog2()?;
    let ones = length % size + 1;
    (size <= width && ones < size).then(|| repeat(rotate_right(low_mask(ones), rotation % size, size), size, width))
}

/// A value that agrees with `value` on the `demanded` bits and is all zeros, all ones, or else the immediate with the
/// widest element.
pub(crate) fn fill(value: u64, demanded: u64, width: u32) -> Option<u64> {
    let demanded = demanded & low_mask(width);
    let (mut ones, mut zeros) = (value & demanded, !value & demanded);
    if ones == 0 || zeros == 0 {
        return Some(if ones == 0 { 0 } else { low_mask(width) });
    }
    let mut size = width;
    // An element of half the size must do the work of both halves, so once they disagree no smaller one can.
    while ones & zeros == 0 {
        if let Some(element) = run_between(ones, zeros, size) {
            return Some(repeat(element, size, width));
        }
        size /= 2;
        [ones, zeros] = [ones, zeros].map(|bits| (bits | bits >> size) & low_mask(size));
    }
    None
}

/// A run in a ring of `size` bits that has all of `ones` and none of `zeros`. Neither may be empty.
fn run_between(ones: u64, zeros: u64, size: u32) -> Option<u64> {
    // Cut open at a zero, the ring is a line. The run goes from the first one up to the next zero.
    let cut = zeros.trailing_zeros();
    let [ones, zeros] = [ones, zeros].map(|bits| rotate_right(bits, cut, size));
    let from_first = u64::MAX << ones.trailing_zeros();
    let run = from_first & low_mask((zeros & from_first).trailing_zeros().min(size));
    (ones & !run == 0).then(|| rotate_right(run, (size - cut) % size, size))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every immediate with the size of its element, the widest first, straight from the definition.
    fn all(width: u32) -> Vec<(u64, u32)> {
        let mut values = Vec::new();
        for size in [64, 32, 16, 8, 4, 2].into_iter().filter(|&size| size <= width) {
            for (ones, start) in (1..size).flat_map(|ones| (0..size).map(move |start| (ones, start))) {
                let bits = (0..width).filter(|bit| (bit + size - start) % size < ones);
                values.push((bits.fold(0, |value, bit| value | 1 << bit), size));
            }
        }
        values
    }

    #[test]
    fn exactly_the_immediates_are_encoded() {
        for (width, count) in [(32, 1302), (64, 5334)] {
            let values: std::collections::HashSet<_> = all(width).into_iter().map(|entry| entry.0).collect();
            assert_eq!(values.len(), count);
            assert_eq!(
                (0..1 << 13).filter_map(|field| decode(field, width)).collect::<std::collections::HashSet<_>>(),
                values
            );
            for &value in &values {
                assert_eq!(encode(value, width).and_then(|field| decode(field, width)), Some(value));
                for neighbour in (0..width).map(|bit| value ^ 1 << bit) {
                    assert_eq!(encode(neighbour, width).is_some(), values.contains(&neighbour), "{neighbour:#x}");
                }
            }
        }
    }

    #[test]
    fn filling_agrees_with_brute_force() {
        let mut random = fastrand::Rng::with_seed(1);
        for width in [32, 64] {
            let (values, mut found, mut impossible) = (all(width), 0, 0);
            for &(immediate, _) in &values {
                let sparse = random.u64(..) & random.u64(..) & random.u64(..);
                let field = low_mask(random.u32(1..=width)).rotate_left(random.u32(..64));
                for demanded in [sparse, field, random.u64(..)].map(|bits| bits & low_mask(width)) {
                    let damage = u64::from(random.bool()) << random.u32(..width);
                    let value = (immediate ^ damage ^ random.u64(..) & !demanded) & low_mask(width);
                    let agrees = |candidate: u64| (candidate ^ value) & demanded == 0;
                    let filled = fill(value, demanded, width);
                    if let Some(uniform) = [0, low_mask(width)].into_iter().find(|&it| agrees(it)) {
                        assert_eq!(filled, Some(uniform));
                        continue;
                    }
                    let widest = values.iter().find(|entry| agrees(entry.0)).map(|entry| entry.1);
                    let size = filled.map(|filled| values.iter().find(|entry| entry.0 == filled).unwrap().1);
                    assert_eq!(size, widest, "{value:#x} under {demanded:#x}");
                    assert!(filled.is_none_or(agrees), "{value:#x} under {demanded:#x}");
                    *(if filled.is_some() { &mut found } else { &mut impossible }) += 1;
                }
            }
            assert!(found > 1000 && impossible > 100, "{found} found, {impossible} impossible");
        }
    }
}
