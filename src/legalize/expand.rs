//! Spells an operation with simpler ones of the same type, whatever its width.

use crate::dag::{Cond, Dag, Extension, NodeId, Op, Type};
use crate::hooks::Context;
use crate::support::bits::low_mask;

/// The most shifts and additions that are cheaper than a call to multiply.
const MOST_TERMS: usize = 4;

pub(super) fn expand(dag: &mut Dag, context: &Context, node: NodeId) -> NodeId {
    let (op, ty, legality) = (dag[node].op, dag[node].ty, context.legality);
    let has = |op| legality.is_legal(ty) && legality.supports(op, ty);
    let (first, last) = (dag.operand(node, 0), dag.operand(node, dag.operand_count(node) - 1));
    match op {
        Op::Rotl if has(Op::Rotr) => rotate_back(dag, Op::Rotr, first, last),
        Op::Rotr if has(Op::Rotl) => rotate_back(dag, Op::Rotl, first, last),
        Op::Rotl => funnel_shift(dag, Op::Fshl, [first, first, last]),
        Op::Rotr => funnel_shift(dag, Op::Fshr, [first, first, last]),
        Op::Fshl | Op::Fshr => funnel_shift(dag, op, dag.inputs(node)),
        Op::SMin | Op::SMax if !legality.is_legal(ty) && dag.signed_value(last) == Some(0) => {
            let sign = dag.sign_mask(first);
            let kept = if op == Op::SMin { sign } else { dag.not(sign) };
            dag.binary(Op::And, first, kept)
        }
        Op::SMin | Op::SMax | Op::UMin | Op::UMax => {
            let cond = match op {
                Op::SMin => Cond::Lt,
                Op::SMax => Cond::Gt,
                Op::UMin => Cond::Ult,
                _ => Cond::Ugt,
            };
            let first_wins = dag.compare(legality.boolean(), first, cond, last);
            dag.select(first_wins, first, last)
        }
        Op::Abs if has(Op::SMax) => {
            let negated = dag.negate(first);
            dag.binary(Op::SMax, first, negated)
        }
        Op::Abs => {
            let sign = dag.sign_mask(first);
            let flipped = dag.binary(Op::Xor, first, sign);
            dag.binary(Op::Sub, flipped, sign)
        }
        Op::URem | Op::SRem => {
            let quotient = dag.binary(if op == Op::URem { Op::UDiv } else { Op::SDiv }, first, last);
            let product = dag.binary(Op::Mul, quotient, last);
            dag.binary(Op::Sub, first, product)
        }
        Op::MulHighUnsigned if ty == legality.word => high_product_from_halves(dag, first, last),
        Op::MulHighSigned if ty == legality.word => high_product_from_unsigned(dag, first, last),
        Op::MulHighUnsigned => high_product_from_whole(dag, Extension::Zero, first, last),
        Op::MulHighSigned => high_product_from_whole(dag, Extension::Sign, first, last),
        Op::Ctlz => leading_zeros(dag, first),
        Op::Cttz if has(Op::Bitreverse) && has(Op::Ctlz) => {
            let reversed = dag.unary(Op::Bitreverse, first);
            dag.unary(Op::Ctlz, reversed)
        }
        Op::Cttz if has(Op::Mul) && !has(Op::Ctpop) => trailing_zeros(dag, first),
        Op::Cttz => {
            let (less, others) = (dag.with_constant(Op::Add, first, -1), dag.not(first));
            let below = dag.binary(Op::And, less, others);
            dag.unary(Op::Ctpop, below)
        }
        Op::Ctpop => population_count(dag, first, has(Op::Mul)),
        Op::Bswap => swap_bytes(dag, first),
        Op::Bitreverse => {
            let bytes = if ty.bits() == 8 { first } else { dag.unary(Op::Bswap, first) };
            [4, 2, 1].into_iter().fold(bytes, |value, bits| swap_neighbours(dag, value, bits))
        }
        _ => unreachable!("`{}` of type {ty} has no expansion", op.name()),
    }
}

/// A rotation by `amount` one way, as one by its negation the `opposite` way.
fn rotate_back(dag: &mut Dag, opposite: Op, value: NodeId, amount: NodeId) -> NodeId {
    let ty = dag[value].ty;
    let back = match dag.signed_value(amount) {
        Some(amount) => dag.constant(ty, amount.wrapping_neg() & i64::from(ty.bits() - 1)),
        None => dag.negate(amount),
    };
    dag.binary(opposite, value, back)
}

fn funnel_shift(dag: &mut Dag, op: Op, [high, low, amount]: [NodeId; 3]) -> NodeId {
    let (ty, width) = (dag[high].ty, dag[high].ty.bits());
    let (toward, away) =
        if op == Op::Fshl { ((Op::Shl, high), (Op::Srl, low)) } else { ((Op::Srl, low), (Op::Shl, high)) };
    let (main, rest) = match dag.unsigned_value(amount).map(|amount| (amount % u64::from(width)) as u32) {
        _ if width == 1 => return toward.1,
        Some(0) => return toward.1,
        Some(amount) => {
            (dag.with_constant(toward.0, toward.1, amount), dag.with_constant(away.0, away.1, width - amount))
        }
        None if high == low && width.is_power_of_two() => {
            let back = dag.negate(amount);
            let [amount, back] = [amount, back].map(|amount| dag.with_constant(Op::And, amount, width - 1));
            (dag.binary(toward.0, high, amount), dag.binary(away.0, high, back))
        }
        // The other shift takes two steps, since its whole amount may be the width.
        None => {
            let (amount, back) = if width.is_power_of_two() {
                let back = dag.not(amount);
                [amount, back].map(|amount| dag.with_constant(Op::And, amount, width - 1)).into()
            } else {
                let (amount, limit) = (remainder(dag, amount), dag.constant(ty, (width - 1).into()));
                (amount, dag.binary(Op::Sub, limit, amount))
            };
            let begun = dag.with_constant(away.0, away.1, 1);
            (dag.binary(toward.0, toward.1, amount), dag.binary(away.0, begun, back))
        }
    };
    dag.binary(Op::Or, main, rest)
}

/// `amount` modulo its own width. A wide one is reduced 16 bits at a time, since no routine divides it.
fn remainder(dag: &mut Dag, amount: NodeId) -> NodeId {
    let (ty, width) = (dag[amount].ty, dag[amount].ty.bits());
    if !ty.is_wide() {
        return dag.with_constant(Op::URem, amount, width);
    }
    let whole = dag.resize(Extension::Zero, Type::int(width.next_multiple_of(16)), amount);
    let left = (0..width.div_ceil(16)).rev().fold(dag.constant(Type::I32, 0), |left, index| {
        let (digit, left) = (dag.piece(Type::Int(16), whole, index), dag.resize(Extension::Any, Type::Int(16), left));
        let dividend = dag.concatenate(&[digit, left]);
        dag.with_constant(Op::URem, dividend, width)
    });
    dag.resize(Extension::Zero, ty, left)
}

fn high_product_from_halves(dag: &mut Dag, left: NodeId, right: NodeId) -> NodeId {
    let half = dag[left].ty.bits() / 2;
    let halves = |dag: &mut Dag, value| {
        [dag.extend_in_register(Extension::Zero, half, value), dag.with_constant(Op::Srl, value, half)]
    };
    let multiply_add = |dag: &mut Dag, a, b, addend| {
        let product = dag.binary(Op::Mul, a, b);
        dag.binary(Op::Add, product, addend)
    };
    let ([left_low, left_high], [right_low, right_high]) = (halves(dag, left), halves(dag, right));
    let lowest = dag.binary(Op::Mul, left_low, right_low);
    let carry = dag.with_constant(Op::Srl, lowest, half);
    let middle = multiply_add(dag, left_high, right_low, carry);
    let [middle_low, middle_high] = halves(dag, middle);
    let other_middle = multiply_add(dag, left_low, right_high, middle_low);
    let carry = dag.with_constant(Op::Srl, other_middle, half);
    let highest = multiply_add(dag, left_high, right_high, middle_high);
    dag.binary(Op::Add, highest, carry)
}

/// The signed one. A negative factor is too large by 2^width when it is read as unsigned.
fn high_product_from_unsigned(dag: &mut Dag, left: NodeId, right: NodeId) -> NodeId {
    let unsigned = dag.binary(Op::MulHighUnsigned, left, right);
    [(left, right), (right, left)].into_iter().fold(unsigned, |high, (factor, other)| {
        let sign = dag.sign_mask(factor);
        let excess = dag.binary(Op::And, sign, other);
        dag.binary(Op::Sub, high, excess)
    })
}

fn high_product_from_whole(dag: &mut Dag, extension: Extension, left: NodeId, right: NodeId) -> NodeId {
    let ty = dag[left].ty;
    let [left, right] = [left, right].map(|factor| dag.resize(extension, Type::int(2 * ty.bits()), factor));
    let product = dag.binary(Op::Mul, left, right);
    let high = dag.with_constant(Op::Srl, product, ty.bits());
    dag.resize(Extension::Any, ty, high)
}

fn leading_zeros(dag: &mut Dag, value: NodeId) -> NodeId {
    let smeared = (0..dag[value].ty.bits().ilog2()).fold(value, |value, power| {
        let shifted = dag.with_constant(Op::Srl, value, 1 << power);
        dag.binary(Op::Or, value, shifted)
    });
    let above = dag.not(smeared);
    dag.unary(Op::Ctpop, above)
}

/// A product counts the nibbles below the lowest bit that is set, and that bit is then 1, 2, 4 or 8 in its own.
fn trailing_zeros(dag: &mut Dag, value: NodeId) -> NodeId {
    let width = dag[value].ty.bits();
    let negated = dag.negate(value);
    let lowest = dag.binary(Op::And, value, negated);
    let below = dag.with_constant(Op::Add, lowest, -1);
    let tops = dag.with_constant(Op::Srl, below, 3);
    // Sixteen nibbles are more than one nibble can count, so the last of those is added apart.
    let each_nibble = (u64::MAX / 15) as i64;
    let marks = dag.with_constant(Op::And, tops, each_nibble & low_mask(60) as i64);
    let sums = dag.with_constant(Op::Mul, marks, each_nibble);
    let nibbles = dag.with_constant(Op::Srl, sums, width - 4);
    let mut start = dag.with_constant(Op::Shl, nibbles, 2);
    let amount = dag.with_constant(Op::And, start, width - 1);
    if width == 64 {
        let is_zero = dag.with_constant(Op::Srl, below, 63);
        let last = dag.with_constant(Op::Shl, is_zero, 2);
        start = dag.binary(Op::Add, start, last);
    }
    let bit = dag.binary(Op::Srl, lowest, amount);
    let [half, eighth] = [1, 3].map(|bits| dag.with_constant(Op::Srl, bit, bits));
    let within = dag.binary(Op::Sub, half, eighth);
    dag.binary(Op::Add, start, within)
}

/// The mask of the lower of every two neighbouring groups of `bits` bits: `0x5555...` for 1.
fn lower_groups(bits: u32) -> i64 {
    (u64::MAX / ((1 << bits) + 1)) as i64
}

fn swap_neighbours(dag: &mut Dag, value: NodeId, bits: u32) -> NodeId {
    let shifted = dag.with_constant(Op::Srl, value, bits);
    let [lower, upper] = [value, shifted].map(|value| dag.with_constant(Op::And, value, lower_groups(bits)));
    let raised = dag.with_constant(Op::Shl, lower, bits);
    dag.binary(Op::Or, raised, upper)
}

fn swap_bytes(dag: &mut Dag, value: NodeId) -> NodeId {
    let half = dag[value].ty.bits() / 2;
    let swapped =
        [8, 16].into_iter().filter(|&bits| bits < half).fold(value, |value, bits| swap_neighbours(dag, value, bits));
    dag.with_constant(Op::Rotl, swapped, half)
}

fn population_count(dag: &mut Dag, value: NodeId, can_multiply: bool) -> NodeId {
    // A narrow value needs fewer steps, and smaller masks.
    let width = dag[value].known.significant_bits().next_power_of_two().max(8);
    let keep_lower =
        |dag: &mut Dag, value, bits| dag.with_constant(Op::And, value, lower_groups(bits) & low_mask(width) as i64);
    let upper = |dag: &mut Dag, value, bits| {
        let shifted = dag.with_constant(Op::Srl, value, bits);
        keep_lower(dag, shifted, bits)
    };
    let fold = |dag: &mut Dag, value, bits: u32| {
        let shifted = dag.with_constant(Op::Srl, value, bits);
        dag.binary(Op::Add, value, shifted)
    };
    let odd = upper(dag, value, 1);
    let pairs = dag.binary(Op::Sub, value, odd);
    let (lower, upper) = (keep_lower(dag, pairs, 2), upper(dag, pairs, 2));
    let nibbles = dag.binary(Op::Add, lower, upper);
    let bytes = fold(dag, nibbles, 4);
    let bytes = keep_lower(dag, bytes, 4);
    if can_multiply && width > 16 {
        let sum = dag.with_constant(Op::Mul, bytes, (u64::MAX / 255) as i64);
        return dag.with_constant(Op::Srl, sum, dag[value].ty.bits() - 8);
    }
    let sum = (3..width.ilog2()).fold(bytes, |sum, power| fold(dag, sum, 1 << power));
    dag.with_constant(Op::And, sum, 2 * width - 1)
}

/// A product with a constant that is a short sum or difference of powers of two.
pub(super) fn multiply_by_shifts(dag: &mut Dag, node: NodeId) -> Option<NodeId> {
    let (value, mut factor) = dag.operation_with_constant(Op::Mul, node)?;
    let mut terms = Vec::new();
    while let power = factor.trailing_zeros()
        && power < dag[node].ty.bits()
    {
        // A run of ones is cheaper as one more, less one.
        let is_run = factor >> power & 3 == 3;
        factor = if is_run { factor.wrapping_add(1 << power) } else { factor.wrapping_sub(1 << power) };
        terms.push((if is_run { Op::Sub } else { Op::Add }, power));
    }
    (terms.len() <= MOST_TERMS).then(|| {
        terms.into_iter().rev().fold(dag.constant(dag[node].ty, 0), |sum, (op, power)| {
            let term = dag.with_constant(Op::Shl, value, power);
            dag.binary(op, sum, term)
        })
    })
}
