//! Short instruction sequences that build a constant in a register.

use smallvec::{SmallVec, smallvec};

use super::isa::fixup::LO12;
use super::isa::op::*;
use super::isa::reg::ZR;
use super::isa::{bitmask, halfword, sized, small_float};
use super::pseudos::SCRATCH;
use crate::mc::{Builder, Operand, Reference};
use crate::support::bits::low_mask;

#[derive(Clone, Copy, Debug)]
enum Step {
    /// `movz` and `movn`, with the immediate and its shift.
    Zero(i64, i64),
    Not(i64, i64),
    /// `orr` with the zero register.
    Mask(u64),
    /// `movk` of the constant's own halfword at this shift.
    Keep(u32),
    /// Copies the low word to the high one.
    Repeat,
}

type Steps = SmallVec<[Step; 4]>;

/// Writing the low word clears the high one.
fn width_for(value: u64) -> u32 {
    if value >> 32 == 0 { 32 } else { 64 }
}

fn in_one_step(value: u64, width: u32) -> Option<Step> {
    let zero = halfword(value as i64, width).map(|(bits, shift)| Step::Zero(bits, shift));
    let not = || halfword(!value as i64, width).map(|(bits, shift)| Step::Not(bits, shift));
    zero.or_else(not).or_else(|| bitmask::encode(value, width).map(|_| Step::Mask(value)))
}

/// One instruction makes something near `value`, and `movk` mends the halfwords that differ.
fn steps(value: u64) -> Steps {
    let width = width_for(value);
    if let Some(step) = in_one_step(value, width) {
        return smallvec![step];
    }
    let shifts = || (0..width).step_by(16);
    let mended = |start: u64| -> Option<Steps> {
        let wrong = shifts().filter(|shift| (start ^ value) >> shift & 0xffff != 0);
        Some([in_one_step(start, width)?].into_iter().chain(wrong.map(Step::Keep)).collect())
    };
    let filled = [0, low_mask(width)].map(|filler| {
        let first = 0xffff << ((value ^ filler).trailing_zeros() & 48);
        value & first | filler & !first
    });
    let plain = filled.into_iter().filter_map(mended).min_by_key(Steps::len).expect("`movz` makes any halfword");
    if plain.len() == 2 {
        return plain;
    }
    let pieces = || shifts().map(|shift| 0xffff << shift);
    let ignored =
        pieces().flat_map(|one: u64| pieces().filter(move |&other| other >= one).map(move |other| one | other));
    let masks = ignored.filter_map(|ignored| mended(bitmask::fill(value, !ignored, width)?));
    let low = value & 0xffff;
    let repeated = (value >> 32 == value & low_mask(32))
        .then(|| smallvec![Step::Zero(low as i64, 0), Step::Keep(16), Step::Repeat]);
    [plain].into_iter().chain(masks).chain(repeated).min_by_key(Steps::len).expect("there is the plain way")
}

/// How many instructions `MOV` of `value` takes.
pub(super) fn length(value: i64) -> u32 {
    steps(value as u64).len() as u32
}

pub(super) fn emit(out: &mut Builder, to: Operand, value: i64) {
    let width = width_for(value as u64);
    for step in steps(value as u64) {
        match step {
            Step::Zero(bits, shift) => out.inst(sized([MOVZW, MOVZX], width), &[to, bits.into(), shift.into()]),
            Step::Not(bits, shift) => out.inst(sized([MOVNW, MOVNX], width), &[to, bits.into(), shift.into()]),
            Step::Mask(mask) => out.inst(sized([ORRW_I, ORRX_I], width), &[to, ZR.into(), (mask as i64).into()]),
            Step::Keep(shift) => {
                out.inst(sized([MOVKW, MOVKX], width), &[to, (value >> shift & 0xffff).into(), i64::from(shift).into()])
            }
            Step::Repeat => out.inst(ORRX_S, &[to, to, to, 32.into()]),
        }
    }
}

fn as_small_float(bits: i64, width: u32) -> Option<i64> {
    small_float(if width == 64 { f64::from_bits(bits as u64) } else { f32::from_bits(bits as u32).into() })
}

/// Whether a double is better read from read-only data than built in an integer register.
pub(super) fn is_loaded(bits: i64) -> bool {
    length(bits) > 2
}

pub(super) fn float_length(bits: i64, width: u32) -> u32 {
    match as_small_float(bits, width) {
        None if is_loaded(bits) => 2,
        None if bits != 0 => length(bits) + 1,
        _ => 1,
    }
}

pub(super) fn emit_float(out: &mut Builder, to: Operand, bits: i64, width: u32) {
    match as_small_float(bits, width) {
        Some(field) => out.inst(sized([FMOVS_I, FMOVD_I], width), &[to, field.into()]),
        None if bits == 0 => out.inst(MOVID, &[to, 0.into()]),
        None if is_loaded(bits) => {
            let address = Operand::from(Reference::to(out.pooled(bits as u64)));
            out.inst(ADRP, &[SCRATCH.into(), address]);
            out.inst(LDRD, &[to, SCRATCH.into(), address.under(LO12)]);
        }
        None => {
            emit(out, SCRATCH.into(), bits);
            out.inst(if width == 64 { FMOVDX } else { FMOVSW }, &[to, SCRATCH.into()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(value: u64) -> u64 {
        let step = |so_far: u64, step| match step {
            Step::Zero(bits, shift) => (bits as u64) << shift,
            Step::Not(bits, shift) => !(bits << shift) as u64,
            Step::Mask(mask) => mask,
            Step::Keep(shift) => so_far & !(0xffff << shift) | value & 0xffff << shift,
            Step::Repeat => so_far | so_far << 32,
        };
        steps(value).into_iter().fold(0, step) & low_mask(width_for(value))
    }

    #[test]
    fn sequences_build_their_values() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut piece = || [0, 0xffff, 0x5555, 0xff00, random.u64(..0x10000)][random.usize(..5)];
            let value = (0..4).fold(0, |value, _| value << 16 | piece());
            for value in [value, value >> 32, (value >> 32) * 0x1_0000_0001] {
                assert_eq!(run(value), value);
            }
        }
    }

    #[test]
    fn masks_and_repeats_are_short() {
        let lengths =
            [0xffff_fffe, -2, 0x5555_5555_5555_5555, 0x5555_5555_5555_5556, 0x1234_5678_1234_5678].map(length);
        assert_eq!(lengths, [1, 1, 1, 2, 3]);
    }
}
