//! Known bits, sign bits and demanded bits against brute force: on every input at small widths, and on samples at
//! larger ones.

use fastrand::Rng;

use super::evaluate::{Operation, sample};
use super::{Extension, Known, demanded};
use crate::support::bits::low_mask;

const LARGE_WIDTHS: [u32; 6] = [5, 8, 24, 32, 63, 64];
const SAMPLES: usize = 400;

/// Every operation at the widths whose inputs are few enough to list.
fn small_operations() -> impl Iterator<Item = Operation> {
    Operation::all(&[1, 2, 3, 4]).into_iter().filter(|operation| operation.operand_widths().iter().sum::<u32>() <= 8)
}

/// Calls `check` with every way to take one item from each list.
fn each_choice<T: Copy>(lists: &[Vec<T>], chosen: &mut Vec<T>, check: &mut impl FnMut(&[T])) {
    let Some(list) = lists.get(chosen.len()) else { return check(chosen) };
    for &item in list {
        chosen.push(item);
        each_choice(lists, chosen, check);
        chosen.pop();
    }
}

/// Facts that are true of `value`: its bits under `mask`, and at most `sign_bits` sign bits.
fn facts(width: u32, value: u64, mask: u64, sign_bits: u32) -> Known {
    let sign_bits = sign_bits.min(Known::constant(width, value).sign_bits());
    Known::from_bits(width, !value & mask, value & mask).with(Known::extended(
        width,
        Extension::Sign,
        width + 1 - sign_bits,
    ))
}

/// Each value with each set of facts that is true of it.
fn values_with_facts(width: u32) -> Vec<(u64, Known)> {
    let mut all = Vec::new();
    for (value, mask) in (0..1 << width).flat_map(|value| (0..1 << width).map(move |mask| (value, mask))) {
        all.extend((1..=width).map(|sign_bits| (value, facts(width, value, mask, sign_bits))));
    }
    all.dedup();
    all
}

fn check_known(operation: Operation, operands: &[(u64, Known)]) {
    let inputs = [0, 1, 2].map(|position| operands.get(position).copied().unwrap_or_default());
    let known = Known::after(operation, inputs.map(|input| input.1));
    for open_bits in [0, u64::MAX] {
        let result = operation.evaluate_with_poison(&inputs.map(|input| Some(input.0)), || open_bits);
        assert!(result.is_none_or(|result| known.admits(result)), "{operation:?} of {operands:x?} is not {known:x?}");
    }
}

#[test]
fn known_bits_hold_at_small_widths() {
    for operation in small_operations() {
        let lists: Vec<_> = operation.operand_widths().into_iter().map(values_with_facts).collect();
        each_choice(&lists, &mut Vec::new(), &mut |operands| check_known(operation, operands));
    }
}

#[test]
fn known_bits_hold_at_large_widths() {
    let mut random = Rng::with_seed(1);
    for operation in Operation::all(&LARGE_WIDTHS) {
        for _ in 0..SAMPLES {
            let operand = |width| {
                let (value, mask) =
                    (sample(&mut random, width), sample(&mut random, width) | sample(&mut random, width));
                (value, facts(width, value, mask, random.u32(1..=width)))
            };
            check_known(operation, &operation.operand_widths().into_iter().map(operand).collect::<Vec<_>>());
        }
    }
}

/// Gives the operands the bits of `other` wherever they are not demanded, all at once.
fn check_demanded(operation: Operation, operands: &[u64], wanted: u64, other: u64) {
    let Some(result) = operation.evaluate(operands) else { return };
    let (widths, last) = (operation.operand_widths(), operands.len() - 1);
    for constant in [None, Some(operands[last])] {
        let change = |position: usize| {
            let is_constant = position == last && constant.is_some();
            let kept = if is_constant { u64::MAX } else { demanded::through(operation, position, constant, wanted) };
            (operands[position] & kept | other & !kept) & low_mask(widths[position])
        };
        let changed: Vec<_> = (0..operands.len()).map(change).collect();
        let agrees = operation.evaluate(&changed).is_some_and(|it| (it ^ result) & wanted == 0);
        assert!(agrees, "bits {wanted:#x} of {operation:?} differ for {operands:x?} and {changed:x?}");
    }
}

/// All inputs that agree on the demanded bits come to the same input when the other bits are cleared.
#[test]
fn demanded_bits_suffice_at_small_widths() {
    for operation in small_operations() {
        let widths = [operation.width].into_iter().chain(operation.operand_widths());
        let lists: Vec<Vec<u64>> = widths.map(|width| (0..1 << width).collect()).collect();
        each_choice(&lists, &mut Vec::new(), &mut |chosen| {
            [0, u64::MAX].into_iter().for_each(|other| check_demanded(operation, &chosen[1..], chosen[0], other));
        });
    }
}

#[test]
fn demanded_bits_suffice_at_large_widths() {
    let mut random = Rng::with_seed(1);
    for operation in Operation::all(&LARGE_WIDTHS) {
        for _ in 0..SAMPLES {
            let operands: Vec<_> = operation.operand_widths().into_iter().map(|it| sample(&mut random, it)).collect();
            check_demanded(operation, &operands, sample(&mut random, operation.width), random.u64(..));
        }
    }
}
