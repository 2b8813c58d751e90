//! Divides by a constant by multiplying with its reciprocal. Powers of two are left to the rules.

use crate::dag::{Cond, Dag, Extension, NodeId, Op, OpSet, Type};
use crate::hooks::Context;
use crate::mir::Goal;
use crate::support::bits::{low_mask, odd_inverse};
use crate::trace::{Product, Refusal};

pub(super) const DIVISIONS: OpSet = OpSet::of(&[Op::UDiv, Op::URem, Op::SDiv, Op::SRem]);

fn extension_of(op: Op) -> Extension {
    if matches!(op, Op::SDiv | Op::SRem) { Extension::Sign } else { Extension::Zero }
}

/// A division of two words is a library call, so one word is far better when it will do.
pub(super) fn narrow_division(dag: &mut Dag, context: &Context, node: NodeId, refusal: &mut Refusal) -> Option<NodeId> {
    let (op, ty, word) = (dag[node].op, dag[node].ty, context.legality.word);
    let ([dividend, divisor], extension) = (dag.inputs(node), extension_of(op));
    // The lowest word divided by -1 is more than a word holds.
    let may_overflow = extension == Extension::Sign && dag[divisor].known.zeros == 0;
    let fits = |operand: NodeId, bits| dag[operand].known.is_extended(extension, bits);
    let is_narrow = fits(dividend, word.bits() - u32::from(may_overflow)) && fits(divisor, word.bits());
    if ty.bits() <= word.bits() || ty.is_wide() {
        return None;
    } else if !is_narrow {
        let ops: &[_] = if extension == Extension::Sign { &[Op::SDiv, Op::SRem] } else { &[Op::UDiv, Op::URem] };
        let own = if matches!(op, Op::SDiv | Op::UDiv) { &ops[..1] } else { &ops[1..] };
        return refusal.give(Product::Operation(own), "the operands are not known to fit one word");
    }
    let [dividend, divisor] = [dividend, divisor].map(|operand| dag.resize(Extension::Any, word, operand));
    let result = dag.binary(op, dividend, divisor);
    Some(dag.resize(extension, ty, result))
}

/// The dividend and the divisor's magnitude, if `node` is a remainder that nothing wants but a test for zero, and a
/// product can answer that.
fn tested_remainder(dag: &Dag, context: &Context, node: NodeId) -> Option<(NodeId, u64)> {
    let (op, ty, legality) = (dag[node].op, dag[node].ty, context.legality);
    let (dividend, constant) = dag.operation_with_constant(op, node).filter(|_| matches!(op, Op::URem | Op::SRem))?;
    let divisor = if op == Op::SRem { constant.unsigned_abs() } else { constant as u64 & ty.mask() };
    let is_test = |user: NodeId| {
        dag.operation_with_constant(Op::SetCc, user) == Some((node, 0)) && dag[user].cond().is_equality()
    };
    let suits = !ty.is_wide() && legality.supports(Op::Mul, legality.word) && context.goal != Goal::MinSize;
    (suits && divisor.count_ones() > 1 && dag.has_one_use(node) && dag.users(node).all(is_test))
        .then_some((dividend, divisor))
}

/// Multiplying by the inverse of the divisor's odd part takes its multiples to their quotients, which are the smallest
/// numbers. A rotate then makes those large that lack the divisor's twos.
pub(super) fn test_divisibility(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let remainder = dag.operand(node, 0);
    let (dividend, divisor) = tested_remainder(dag, context, remainder)?;
    let (ty, twos) = (dag[dividend].ty, divisor.trailing_zeros());
    let each_side = (ty.mask() >> 1) / divisor;
    let (negative_multiples, last) = match dag[remainder].op {
        Op::SRem => (each_side, 2 * each_side),
        _ => (0, ty.mask() / divisor),
    };
    let product = dag.with_constant(Op::Mul, dividend, odd_inverse(divisor >> twos) as i64);
    let mut rank = dag.with_constant(Op::Add, product, (negative_multiples << twos) as i64);
    if twos > 0 {
        rank = dag.with_constant(Op::Rotr, rank, twos);
    }
    let cond = if dag[node].cond() == Cond::Eq { Cond::Ult } else { Cond::Uge };
    Some(dag.compare_with(dag[node].ty, rank, cond, last as i64 + 1))
}

/// Where the odd part of the divisor divides a word of ones, as that of 3, 10 or 60 does, a number of two words has the
/// same remainder as their sum.
pub(super) fn remainder_by_words(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let (ty, word) = (dag[node].ty, context.legality.word);
    let (dividend, divisor) = dag.operation_with_constant(Op::URem, node)?;
    let (twos, is_double) = (divisor.trailing_zeros(), ty.bits() == 2 * word.bits());
    let odd = u64::try_from(divisor).ok()?.checked_shr(twos).filter(|&odd| odd > 1 && word.mask() % odd == 0)?;
    if !is_double
        || divisor as u64 > word.mask()
        || context.goal != Goal::Speed
        || tested_remainder(dag, context, node).is_some()
    {
        return None;
    }
    let shifted = dag.with_constant(Op::Srl, dividend, twos);
    let upper = dag.with_constant(Op::Srl, shifted, word.bits());
    let [lowest, low, high] = [dividend, shifted, upper].map(|value| dag.resize(Extension::Any, word, value));
    let sum = dag.binary(Op::Add, low, high);
    let carry = dag.compare(word, sum, Cond::Ult, low);
    let folded = dag.binary(Op::Add, sum, carry);
    let by_odd = dag.with_constant(Op::URem, folded, odd as i64);
    let (raised, by_twos) =
        (dag.with_constant(Op::Shl, by_odd, twos), dag.with_constant(Op::And, lowest, low_mask(twos) as i64));
    let remainder = dag.binary(Op::Or, raised, by_twos);
    Some(dag.resize(Extension::Zero, ty, remainder))
}

/// A remainder that would be a call of its own is found from the quotient, if the block has that anyway.
pub(super) fn share_quotient(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let (op, ty, legality) = (dag[node].op, dag[node].ty, context.legality);
    let ([dividend, divisor], division) = (dag.inputs(node), if op == Op::URem { Op::UDiv } else { Op::SDiv });
    let quotient = dag.existing(division, dividend, divisor).filter(|_| dag[divisor].op != Op::Constant)?;
    let is_instruction = ty.bits() <= legality.word.bits() && legality.supports(op, legality.word);
    (!is_instruction && !context.target.library().gives_quotient_with_remainder()).then(|| {
        let product = dag.binary(Op::Mul, quotient, divisor);
        dag.binary(Op::Sub, dividend, product)
    })
}

pub(super) fn divide_by_constant(
    dag: &mut Dag,
    context: &Context,
    node: NodeId,
    refusal: &mut Refusal,
) -> Option<NodeId> {
    let (op, ty, legality) = (dag[node].op, dag[node].ty, context.legality);
    let (dividend, constant) = dag.operation_with_constant(op, node).filter(|_| !ty.is_wide())?;
    let (known, extension) = (dag[dividend].known, extension_of(op));
    let divisor = if extension == Extension::Sign { constant.unsigned_abs() } else { constant as u64 & ty.mask() };
    let product = Product::Operation(match extension {
        Extension::Sign => &[Op::Mul, Op::MulHighSigned],
        _ => &[Op::Mul, Op::MulHighUnsigned],
    });
    if divisor == 0 || divisor.is_power_of_two() || tested_remainder(dag, context, node).is_some() {
        return None;
    } else if context.goal == Goal::MinSize {
        return refusal.give(product, "the function is `minsize`, and a division is shorter");
    }
    let is_signed = extension == Extension::Sign && !known.is_non_negative();
    let limit = if is_signed { 1 << (ty.bits() - known.sign_bits()) } else { u128::from(known.possible()) + 1 };

    let mut quotient = if !is_signed && limit <= 2 * u128::from(divisor) {
        dag.compare_with(legality.boolean(), dividend, Cond::Uge, divisor as i64)
    } else {
        let (register, count) = legality.registers_for(ty);
        let work = if count == 1 { register } else { Type::I64 };
        let plan = Plan { context, work, is_signed, reciprocal: Reciprocal::new(divisor, limit) };
        if !plan.is_worthwhile() {
            return refusal.give(product, "this target would need too many instructions for the product");
        }
        let dividend = dag.resize(if is_signed { Extension::Sign } else { Extension::Zero }, work, dividend);
        plan.quotient(dag, dividend)
    };
    quotient = dag.resize(Extension::Zero, ty, quotient);
    if matches!(op, Op::URem | Op::SRem) {
        let product = dag.with_constant(Op::Mul, quotient, divisor as i64);
        return Some(dag.binary(Op::Sub, dividend, product));
    }
    Some(if extension == Extension::Sign && constant < 0 { dag.negate(quotient) } else { quotient })
}

/// `x * factor >> shift` is `x / divisor` for `0 <= x < limit`, and one less for `-limit <= x < 0`.
#[derive(Clone, Copy)]
struct Reciprocal {
    divisor: u64,
    limit: u128,
    factor: u128,
    shift: u32,
}

impl Reciprocal {
    /// The one with the smallest factor.
    fn new(divisor: u64, limit: u128) -> Self {
        Self::shifting_at_least(0, divisor, limit)
    }

    /// The factor is rounded up. That is harmless while the excess, times `x`, is below one step of the quotient.
    fn shifting_at_least(least: u32, divisor: u64, limit: u128) -> Self {
        let factor = |shift: u32| (1u128 << shift).div_ceil(divisor.into());
        let excess = |shift: u32| factor(shift) * u128::from(divisor) - (1 << shift);
        let shift = (least..128).find(|&shift| excess(shift) * limit <= 1 << shift);
        let shift = shift.expect("the excess is below the divisor, which is below 2^63");
        Self { divisor, limit, factor: factor(shift), shift }
    }
}

struct Plan<'a> {
    context: &'a Context<'a>,
    /// The type of the dividend: that of a register, or else of two.
    work: Type,
    is_signed: bool,
    reciprocal: Reciprocal,
}

impl Plan<'_> {
    /// A register that holds the whole product, so that a plain multiplication will do.
    fn product_type(&self) -> Option<Type> {
        let (Reciprocal { limit, factor, shift, .. }, word) = (self.reciprocal, self.context.legality.word);
        let largest = factor.saturating_mul(limit);
        let holds = |ty: &Type| shift < ty.bits() && largest <= low_mask(ty.bits() - u32::from(self.is_signed)).into();
        [self.work, word].into_iter().find(holds).filter(|_| self.work.bits() <= word.bits())
    }

    /// Without an instruction for the high product, this gains too little on a call to pay for its length.
    fn is_worthwhile(&self) -> bool {
        let Context { legality, goal, .. } = *self.context;
        let has = |op| legality.supports(op, legality.word);
        let has_high_product = has(Op::MulHighUnsigned) || self.work.bits() < legality.word.bits();
        if self.work.bits() > legality.word.bits() {
            return goal == Goal::Speed && has_high_product;
        }
        has(Op::Mul) && (has_high_product || self.product_type().is_some())
    }

    fn quotient(&self, dag: &mut Dag, dividend: NodeId) -> NodeId {
        let Reciprocal { divisor, limit, factor, shift } = self.reciprocal;
        let (extension, down) = if self.is_signed { (Extension::Sign, Op::Sra) } else { (Extension::Zero, Op::Srl) };
        let floor = match self.product_type() {
            Some(ty) => {
                let extended = dag.resize(extension, ty, dividend);
                let product = dag.with_constant(Op::Mul, extended, factor as i64);
                let shifted = dag.with_constant(down, product, shift);
                dag.resize(Extension::Any, self.work, shifted)
            }
            None if self.is_signed => signed_floor(dag, self.context, dividend, divisor, limit),
            None => unsigned_floor(dag, dividend, divisor, limit),
        };
        if !self.is_signed {
            return floor;
        }
        let is_negative = dag.with_constant(Op::Srl, dividend, self.work.bits() - 1);
        dag.binary(Op::Add, floor, is_negative)
    }
}

fn unsigned_floor(dag: &mut Dag, dividend: NodeId, divisor: u64, limit: u128) -> NodeId {
    let width = dag[dividend].ty.bits();
    let Reciprocal { factor, shift, .. } = Reciprocal::shifting_at_least(width, divisor, limit);
    let is_too_large = factor >> width != 0;
    if let (true, twos @ 1..) = (is_too_large, divisor.trailing_zeros()) {
        // A smaller dividend needs less precision.
        let halved = dag.with_constant(Op::Srl, dividend, twos);
        return unsigned_floor(dag, halved, divisor >> twos, limit.div_ceil(1 << twos));
    }
    let high = dag.with_constant(Op::MulHighUnsigned, dividend, factor as i64);
    if !is_too_large {
        return dag.with_constant(Op::Srl, high, shift - width);
    }
    // The factor's top bit adds the dividend once more. Taking the mean of the two avoids the overflow.
    let gap = dag.binary(Op::Sub, dividend, high);
    let half = dag.with_constant(Op::Srl, gap, 1);
    let mean = dag.binary(Op::Add, half, high);
    dag.with_constant(Op::Srl, mean, shift - width - 1)
}

fn signed_floor(dag: &mut Dag, context: &Context, dividend: NodeId, divisor: u64, limit: u128) -> NodeId {
    let (ty, width) = (dag[dividend].ty, dag[dividend].ty.bits());
    let Reciprocal { factor, shift, .. } = Reciprocal::shifting_at_least(width, divisor, limit);
    let high = if context.legality.supports(Op::MulHighSigned, ty) {
        // A factor with its top bit set is read as 2^width too small.
        let high = dag.with_constant(Op::MulHighSigned, dividend, factor as i64);
        if factor >> (width - 1) == 0 { high } else { dag.binary(Op::Add, high, dividend) }
    } else {
        // A negative dividend is read as 2^width too large.
        let (high, sign) = (dag.with_constant(Op::MulHighUnsigned, dividend, factor as i64), dag.sign_mask(dividend));
        let excess = dag.with_constant(Op::And, sign, factor as i64);
        dag.binary(Op::Sub, high, excess)
    };
    dag.with_constant(Op::Sra, high, shift - width)
}

#[cfg(test)]
mod tests {
    use super::Reciprocal;

    #[test]
    fn reciprocals_are_exact_up_to_their_limit() {
        for divisor in (3..300u64).filter(|divisor| !divisor.is_power_of_two()) {
            for (limit, least) in [(128, 0), (256, 8), (1000, 0), (1024, 12)] {
                let Reciprocal { factor, shift, .. } = Reciprocal::shifting_at_least(least, divisor, limit);
                for x in -(limit as i128)..limit as i128 {
                    let quotient = ((x * factor as i128) >> shift) + i128::from(x < 0);
                    assert_eq!(quotient, x / i128::from(divisor), "{x} / {divisor}");
                }
            }
        }
    }
}
