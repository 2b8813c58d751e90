//! Short instruction sequences that build a constant in a register.

use smallvec::{SmallVec, smallvec};

use super::isa::feature::{RV64, ZBA, ZBB, ZBS, ZCA};
use super::isa::op::*;
use super::isa::reg::ZERO;
use crate::hooks::Cost;
use crate::mc::{Builder, Features, Opcode, Operand};
use crate::support::bits::{fits_signed, fits_unsigned, low_mask, sign_extend};

/// One step from the value so far, which starts at zero.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// `lui`.
    Upper(i32),
    /// An instruction on the value and an immediate.
    With(Opcode, i32),
    /// An instruction on the value and itself.
    Twice(Opcode),
    /// `zext.w`.
    ZeroExtend,
}

pub(super) type Steps = SmallVec<[Step; 8]>;

/// A longer sequence is slower and larger than a load from read-only data.
const LONGEST: usize = 4;

pub(super) fn is_loaded(value: i64, features: Features) -> bool {
    !fits_signed(value, 32) && features.contains(RV64) && steps(value, features).len() > LONGEST
}

/// What `LI` of `value` takes.
pub(super) fn cost_of_li(value: i64, features: Features) -> Cost {
    if is_loaded(value, features) { Cost { instructions: 2, bytes: 8 } } else { cost(value, features) }
}

/// What it takes to build `value`.
pub(super) fn cost(value: i64, features: Features) -> Cost {
    measure(&steps(value, features), features)
}

fn measure(steps: &[Step], features: Features) -> Cost {
    let mut cost = Cost::default();
    for &step in steps {
        let (instructions, short) = match step {
            Step::Upper(upper) => (1, fits_signed(sign_extend(upper as u64, 20), 6)),
            Step::With(ADDI | ADDIW, low) => (1, fits_signed(low.into(), 6)),
            Step::With(opcode, _) => (1, matches!(opcode, SLLI | SRLI)),
            Step::Twice(_) | Step::ZeroExtend => (1, false),
        };
        cost.instructions += instructions;
        cost.bytes += 4 * instructions - if short && features.contains(ZCA) { 2 } else { 0 };
    }
    cost
}

/// The sequence of the assembler's `li`. For 32 bits it is the one that readers of
/// other assemblers' output expect: `lui` and `addi`, or a small number shifted.
pub(super) fn steps_for_assembly(value: i64, features: Features) -> Steps {
    let value = if features.contains(RV64) { value } else { sign_extend(value as u64, 32) };
    let best = steps(value, features);
    let is_shifted = matches!(best[..], [_] | [Step::With(ADDI, -32..32), Step::With(SLLI, _)]);
    if is_shifted || !fits_signed(value, 32) { best } else { by_pieces(value, features) }
}

pub(super) fn emit(out: &mut Builder, to: Operand, steps: &[Step]) {
    let mut from = ZERO.into();
    for &step in steps {
        match step {
            Step::Upper(upper) => out.inst(LUI, &[to, i64::from(upper).into()]),
            Step::With(opcode, number) => out.inst(opcode, &[to, from, i64::from(number).into()]),
            Step::Twice(opcode) => out.inst(opcode, &[to, to, to]),
            Step::ZeroExtend => out.inst(ADD_UW, &[to, to, ZERO.into()]),
        }
        from = to;
    }
}

/// The sequence with the fewest instructions, and then the fewest bytes, among those tried.
pub(super) fn steps(value: i64, features: Features) -> Steps {
    let value = if features.contains(RV64) { value } else { sign_extend(value as u64, 32) };
    let mut best = by_pieces(value, features);
    if best.len() == 1 {
        return best;
    }
    let mut least = measure(&best, features);
    let mut consider = |start: i64, ending: &[Step]| {
        let mut steps = if start == 0 { Steps::new() } else { by_pieces(start, features) };
        ending.iter().for_each(|&step| steps.push(step));
        if steps.len() <= least.instructions as usize
            && let cost = measure(&steps, features)
            && cost < least
        {
            (best, least) = (steps, cost);
        }
    };
    let zeros = value.trailing_zeros();
    consider(value >> zeros, &[Step::With(SLLI, zeros as i32)]);
    if features.contains(ZBS) && value.count_ones() == 1 {
        consider(0, &[Step::With(BSETI, zeros as i32)]);
    }
    if features.contains(RV64) {
        propose_for_64_bits(value, &mut consider);
        propose_with_extensions(value, features, &mut consider);
    } else if value > 0 && (value + 1).count_ones() == 1 {
        consider(-1, &[Step::With(SRLI, (value as u32).leading_zeros() as i32)]);
    }
    best
}

/// `consider` takes a number to start from, and the steps that turn it into `value`.
fn propose_for_64_bits(value: i64, consider: &mut impl FnMut(i64, &[Step])) {
    // Shifting right clears the top, and lets the bits that fall off be whatever is cheapest.
    for (source, ending) in [(value, &[][..]), (!value, &[Step::With(XORI, -1)][..])] {
        if source > 0 {
            let zeros = source.leading_zeros();
            let mut steps: Steps = smallvec![Step::With(SRLI, zeros as i32)];
            steps.extend_from_slice(ending);
            consider(source << zeros, &steps);
            consider(source << zeros | low_mask(zeros) as i64, &steps);
        }
    }
    // Leaving the low bits at 0x800 makes the next piece borrow, which can clear a long run above.
    let adjustment = (value & 0xfff) - 0x800;
    consider(value.wrapping_sub(adjustment), &[Step::With(ADDI, adjustment as i32)]);
}

fn propose_with_extensions(value: i64, features: Features, consider: &mut impl FnMut(i64, &[Step])) {
    if features.contains(ZBA) {
        if fits_unsigned(value, 32) {
            consider(sign_extend(value as u64, 32), &[Step::ZeroExtend]);
        }
        let low = sign_extend(value as u64, 12);
        let rest = value.wrapping_sub(low);
        for (factor, opcode) in [(3, SH1ADD), (5, SH2ADD), (9, SH3ADD)] {
            if value % factor == 0 {
                consider(value / factor, &[Step::Twice(opcode)]);
            }
            if rest % factor == 0 {
                consider(rest / factor, &[Step::Twice(opcode), Step::With(ADDI, low as i32)]);
            }
        }
    }
    if features.contains(ZBS) {
        for (start, opcode) in [(value & 0x7fff_ffff, BSETI), (value | !0x7fff_ffff, BCLRI)] {
            if (start ^ value).count_ones() < 8 {
                let differing = (31..64).filter(|bit| (start ^ value) >> bit & 1 == 1);
                consider(start, &differing.map(|bit| Step::With(opcode, bit)).collect::<Steps>());
            }
        }
    }
    if features.contains(ZBB)
        && let Some(amount) = (1..64).find(|&amount| fits_signed(value.rotate_left(amount), 12))
    {
        consider(value.rotate_left(amount), &[Step::With(RORI, amount as i32)]);
    }
}

/// Builds the top 32 bits or fewer with `lui` and `addi`, and shifts the rest in, 12 bits at a time.
fn by_pieces(value: i64, features: Features) -> Steps {
    let low = sign_extend(value as u64, 12);
    let rest = value.wrapping_sub(low);
    if rest == 0 {
        return smallvec![Step::With(ADDI, low as i32)];
    }
    let mut add = ADDI;
    let mut steps = if fits_signed(value, 32) {
        if features.contains(RV64) && !fits_signed(rest, 32) {
            add = ADDIW;
        }
        smallvec![Step::Upper((rest >> 12 & 0xfffff) as i32)]
    } else if fits_signed(rest, 32) {
        by_pieces(rest, features)
    } else {
        let is_word = |value| fits_signed(value, 32) || features.contains(ZBA) && fits_unsigned(value, 32);
        let mut shift = rest.trailing_zeros();
        if !fits_signed(rest >> shift, 12) && is_word(rest >> (shift - 12)) {
            shift -= 12;
        }
        let top = rest >> shift;
        let is_unsigned = is_word(top) && !fits_signed(top, 32);
        let mut steps = by_pieces(if is_unsigned { sign_extend(top as u64, 32) } else { top }, features);
        steps.push(Step::With(if is_unsigned { SLLI_UW } else { SLLI }, shift as i32));
        steps
    };
    if low != 0 {
        steps.push(Step::With(add, low as i32));
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::super::isa::feature::RV32;
    use super::*;

    fn run(steps: &[Step], width: u32) -> i64 {
        steps.iter().fold(0, |value: i64, &step| {
            let result = match step {
                Step::Upper(upper) => (upper << 12).into(),
                Step::With(ADDI, low @ -2048..2048) => value.wrapping_add(low.into()),
                Step::With(ADDIW, low @ -2048..2048) => (value as i32).wrapping_add(low).into(),
                Step::With(XORI, -1) => !value,
                Step::With(SLLI, amount) => value << amount,
                Step::With(SRLI, amount) => ((value as u64 & low_mask(width)) >> amount) as i64,
                Step::With(SLLI_UW, amount) => i64::from(value as u32) << amount,
                Step::With(RORI, amount) => value.rotate_right(amount as u32),
                Step::With(BSETI, bit) => value | 1 << bit,
                Step::With(BCLRI, bit) => value & !(1 << bit),
                Step::Twice(SH1ADD) => value.wrapping_mul(3),
                Step::Twice(SH2ADD) => value.wrapping_mul(5),
                Step::Twice(SH3ADD) => value.wrapping_mul(9),
                Step::ZeroExtend => (value as u32).into(),
                _ => panic!("{step:?} cannot be encoded"),
            };
            sign_extend(result as u64, width)
        })
    }

    #[test]
    fn sequences_build_their_values() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut piece = || (random.i64(..) >> random.u32(..64)) << random.u32(..64);
            let value = piece() ^ if piece() % 3 == 0 { piece() } else { 0 };
            for value in [value, !value, value.wrapping_mul(0x1_0000_0001), value.wrapping_sub(0x800)] {
                for extras in [ZCA, ZCA | ZBA | ZBB | ZBS] {
                    assert_eq!(run(&steps(value, RV64 | extras), 64), value);
                    assert_eq!(run(&steps(value, RV32 | extras), 32), i64::from(value as i32));
                }
            }
        }
    }

    #[test]
    fn masks_and_long_constants_are_short() {
        let length = |value: u64, extras| cost(value as i64, RV64 | extras).instructions;
        assert_eq!(length(0xffff_ffff, ZCA), 2);
        assert_eq!(cost_of_li(0x5555_5555_5555_5555, RV64).instructions, 2);
        assert_eq!(length(1 << 40, ZBS), 1);
        assert_eq!(cost(0xffff, RV32 | ZCA), Cost { instructions: 2, bytes: 4 });
    }
}
