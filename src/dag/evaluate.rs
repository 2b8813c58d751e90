//! What each integer operation computes, at widths up to 64.

use smallvec::SmallVec;

use super::{Cond, Dag, NodeId, Op};
use crate::support::bits::{low_mask, sign_extend};

/// One arithmetic operation with its widths.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operation {
    pub(crate) op: Op,
    pub(crate) width: u32,
    /// The width of the first operand.
    pub(crate) input_width: u32,
    /// The condition of a `setcc`, or the number of bits of a `sign_extend_inreg`.
    pub(crate) attribute: i64,
}

impl Operation {
    pub(crate) fn of(dag: &Dag, node: NodeId) -> Self {
        let input_width = dag[dag.operand(node, 0)].ty.bits();
        Self { op: dag[node].op, width: dag[node].ty.bits(), input_width, attribute: dag[node].int() }
    }

    /// The result for zero-extended operands, or `None` where it is poison or the operation is undefined.
    /// An `any_extend` is taken to fill with zeros.
    pub(crate) fn evaluate(self, operands: &[u64]) -> Option<u64> {
        let Self { op, width, input_width, attribute } = self;
        let [a, b, c] = std::array::from_fn(|position| operands.get(position).copied().unwrap_or(0));
        let (signed_a, signed_b) = (sign_extend(a, input_width), sign_extend(b, input_width));
        let amount = (b < width.into()).then_some(b as u32);
        let overflows = signed_b == -1 && a == 1 << (input_width - 1);
        let funnel = |high: u64, low: u64, right: u64| ((u128::from(high) << width | u128::from(low)) >> right) as u64;
        let turn = |amount: u64| amount % u64::from(width);
        let result = match op {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::MulHighUnsigned => ((u128::from(a) * u128::from(b)) >> width) as u64,
            Op::MulHighSigned => ((i128::from(signed_a) * i128::from(signed_b)) >> width) as u64,
            Op::UDiv => a.checked_div(b)?,
            Op::URem => a.checked_rem(b)?,
            Op::SDiv if !overflows => signed_a.checked_div(signed_b)? as u64,
            Op::SRem if !overflows => signed_a.checked_rem(signed_b)? as u64,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Shl => a << amount?,
            Op::Srl => a >> amount?,
            Op::Sra => (signed_a >> amount?) as u64,
            Op::Rotl => funnel(a, a, u64::from(width) - turn(b)),
            Op::Rotr => funnel(a, a, turn(b)),
            Op::Fshl => funnel(a, b, u64::from(width) - turn(c)),
            Op::Fshr => funnel(a, b, turn(c)),
            Op::SMin => signed_a.min(signed_b) as u64,
            Op::SMax => signed_a.max(signed_b) as u64,
            Op::UMin => a.min(b),
            Op::UMax => a.max(b),
            Op::Abs => signed_a.unsigned_abs(),
            Op::Ctlz => (a.leading_zeros() - (64 - width)).into(),
            Op::Cttz => a.trailing_zeros().min(width).into(),
            Op::Ctpop => a.count_ones().into(),
            Op::Bswap if width.is_multiple_of(8) => a.swap_bytes() >> (64 - width),
            Op::Bitreverse => a.reverse_bits() >> (64 - width),
            Op::Freeze | Op::ZeroExtend | Op::AnyExtend | Op::Truncate => a,
            Op::SignExtend => signed_a as u64,
            Op::SignExtendInReg => sign_extend(a, attribute as u32) as u64,
            Op::SetCc => Cond::from_code(attribute)?.holds(a, b, input_width).into(),
            Op::Select => [c, b][usize::from(a != 0)],
            _ => return None,
        };
        Some(result & low_mask(width))
    }

    /// As [`Self::evaluate`], where `None` is a poison operand. `open_bits` gives the bits that an `any_extend`, or
    /// a `freeze` of poison, is free to choose.
    pub(crate) fn evaluate_with_poison(self, operands: &[Option<u64>], open_bits: impl FnOnce() -> u64) -> Option<u64> {
        match self.op {
            Op::Freeze => operands[0].or_else(|| Some(open_bits() & low_mask(self.width))),
            Op::AnyExtend => Some(operands[0]? | open_bits() & low_mask(self.width) & !low_mask(self.input_width)),
            Op::Select => operands[if operands[0]? != 0 { 1 } else { 2 }],
            _ => self.evaluate(&operands.iter().copied().collect::<Option<SmallVec<[_; 3]>>>()?),
        }
    }
}

/// A value of `width` bits, most often one of the kinds that show up faults.
pub(crate) fn sample(random: &mut fastrand::Rng, width: u32) -> u64 {
    let value = match random.u8(..8) {
        0 => random.u64(..3),
        1 | 2 => random.u64(..=u64::from(width)),
        3 => (1u64 << (width - 1)).wrapping_sub(random.u64(..2)),
        4 => (1u64 << random.u32(..width)).wrapping_sub(random.u64(..2)),
        5 => random.u64(..) >> random.u32(64 - width..64),
        _ => random.u64(..),
    };
    (if random.u8(..4) == 0 { !value } else { value }) & low_mask(width)
}

#[cfg(test)]
impl Operation {
    /// Every well-typed operation whose types have these widths.
    pub(crate) fn all(widths: &[u32]) -> Vec<Self> {
        let mut all = Vec::new();
        for &op in Op::ALL.iter().filter(|op| op.is_arithmetic()) {
            for (&width, &input_width) in widths.iter().flat_map(|width| widths.iter().map(move |it| (width, it))) {
                let attributes = match op {
                    Op::SetCc => 0..Cond::ALL.len() as i64 * i64::from(width == widths[0] || width == input_width),
                    Op::Select => 0..1,
                    Op::ZeroExtend | Op::SignExtend | Op::AnyExtend => 0..(input_width < width).into(),
                    Op::Truncate => 0..(input_width > width).into(),
                    _ if input_width != width => 0..0,
                    Op::SignExtendInReg => 1..width.into(),
                    _ => 0..1,
                };
                all.extend(attributes.map(|attribute| Self { op, width, input_width, attribute }));
            }
        }
        all
    }

    pub(crate) fn operand_widths(self) -> Vec<u32> {
        match self.op.shape() {
            super::Shape::Uniform(count) => vec![self.width; count.into()],
            super::Shape::Compare => vec![self.input_width; 2],
            super::Shape::Select => vec![self.input_width, self.width, self.width],
            _ => vec![self.input_width],
        }
    }
}
