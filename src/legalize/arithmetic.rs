//! Arithmetic and comparisons on the parts of an integer.

use smallvec::smallvec;

use super::types::{Parts, Splitter};
use crate::dag::{Cond, Detail, Extension, NodeId, Op, Type};

impl Splitter<'_> {
    pub(super) fn arithmetic(&mut self, node: NodeId) -> Parts {
        let (op, ty) = (self.dag[node].op, self.dag[node].ty);
        let (part, count) = self.context.legality.registers_for(ty);
        let spare = count * part.bits() - ty.bits();
        let extension = match op {
            Op::SetCc => return self.compare(node),
            Op::Rotl | Op::Rotr | Op::Fshl | Op::Fshr if (count, spare) == (2, 0) => return self.funnel_shift(node),
            // The masks are smaller at the narrow type.
            Op::Bitreverse | Op::Ctlz if matches!(ty.bits(), 8 | 16) && !self.context.legality.supports(op, part) => {
                return self.expand(node);
            }
            Op::Add | Op::Sub | Op::Mul | Op::Cttz | Op::Bswap | Op::Bitreverse => Extension::Any,
            Op::UDiv | Op::URem | Op::Ctlz | Op::Ctpop => Extension::Zero,
            Op::SDiv | Op::SRem => Extension::Sign,
            Op::UMin | Op::UMax if count == 1 => Extension::Zero,
            Op::SMin | Op::SMax | Op::Abs if count == 1 => Extension::Sign,
            _ => return self.expand(node),
        };
        let mut left = self.extended(self.dag.operand(node, 0), extension);
        let right = self.extended(self.dag.operand(node, self.dag.operand_count(node) - 1), extension);
        let number = match op {
            Op::Bswap | Op::Bitreverse => {
                let reversed = left.iter().rev().map(|&part| self.dag.unary(op, part)).collect();
                return self.shift_by_constant(Op::Srl, reversed, spare);
            }
            Op::Ctpop => {
                let counts: Parts = left.iter().map(|&part| self.dag.unary(op, part)).collect();
                self.reduce(Op::Add, &counts)
            }
            Op::Ctlz => {
                let zeros = self.count_zeros(op, left.into_iter());
                self.dag.with_constant(Op::Sub, zeros, spare)
            }
            Op::Cttz => {
                let (last, stop) = (left.len() - 1, 1i64.unbounded_shl(part.bits() - spare));
                left[last] = self.dag.with_constant(Op::Or, left[last], if spare == 0 { 0 } else { stop });
                self.count_zeros(op, left.into_iter().rev())
            }
            Op::Abs => self.dag.unary(op, left[0]),
            _ if count == 1 => self.dag.binary(op, left[0], right[0]),
            Op::Add | Op::Sub => return self.carry_chain(op, &left, &right),
            Op::Mul => return self.multiply(node, &left, &right),
            _ => return self.call_library(node, &left, &right),
        };
        self.resized(smallvec![number], Extension::Zero, ty)
    }

    /// Counts from the end of `parts` back to its start.
    fn count_zeros(&mut self, op: Op, mut parts: impl Iterator<Item = NodeId>) -> NodeId {
        let farthest = self.dag.unary(op, parts.next().expect("a value has a part"));
        parts.fold(farthest, |beyond, part| {
            let (here, beyond) =
                (self.dag.unary(op, part), self.dag.with_constant(Op::Add, beyond, self.dag[part].ty.bits()));
            self.dag.select(part, here, beyond)
        })
    }

    fn is_zero(&self, part: NodeId) -> bool {
        self.dag[part].known.possible() == 0
    }

    fn carry_chain(&mut self, op: Op, left: &[NodeId], right: &[NodeId]) -> Parts {
        let part = self.dag[left[0]].ty;
        // No carry comes out of low words that add nothing.
        if self.is_zero(right[0]) || left.len() == 1 {
            let lowest = self.dag.binary(op, left[0], right[0]);
            let rest = if left.len() == 1 { Parts::new() } else { self.carry_chain(op, &left[1..], &right[1..]) };
            return [lowest].into_iter().chain(rest).collect();
        }
        let chain = if op == Op::Add { Op::AddParts } else { Op::SubParts };
        if self.context.legality.supports(chain, part) {
            let chain = self.dag.node(chain, Type::Chain, &[left, right].concat(), Detail::None);
            return (0..left.len()).map(|index| self.dag.result(part, chain, index)).collect();
        }

        let mut carry = None;
        let mut step = |(&left, &right): (&NodeId, &NodeId)| {
            let (mut sum, mut carry_out) = self.with_carry(op, left, right);
            if let Some(carry) = carry {
                let also;
                (sum, also) = self.with_carry(op, sum, carry);
                carry_out = self.dag.binary(Op::Or, carry_out, also);
            }
            carry = Some(carry_out);
            sum
        };
        left.iter().zip(right).map(&mut step).collect()
    }

    /// A sum or difference of two words, and its carry or borrow as 0 or 1.
    fn with_carry(&mut self, op: Op, left: NodeId, right: NodeId) -> (NodeId, NodeId) {
        let (part, result) = (self.dag[left].ty, self.dag.binary(op, left, right));
        let carry = match (op, self.dag.signed_value(right)) {
            (Op::Add, Some(1)) => self.dag.compare_with(part, result, Cond::Eq, 0),
            (Op::Add, Some(-1)) => self.dag.compare_with(part, left, Cond::Ne, 0),
            (Op::Add, Some(_)) => self.dag.compare(part, result, Cond::Ult, right),
            (Op::Add, _) => self.dag.compare(part, result, Cond::Ult, left),
            _ => self.dag.compare(part, left, Cond::Ult, right),
        };
        (result, carry)
    }

    fn multiply(&mut self, node: NodeId, left: &[NodeId], right: &[NodeId]) -> Parts {
        let (part, count) = (self.dag[left[0]].ty, left.len());
        if count == 2 && !self.context.legality.supports(Op::MulHighUnsigned, part) {
            return self.call_library(node, left, right);
        }
        let is_signed_word = |operand: NodeId| {
            let extends = || self.dag[self.dag.operand(operand, 0)].ty.bits() <= part.bits();
            self.dag[operand].known.is_extended(Extension::Sign, part.bits())
                || self.dag[operand].op == Op::SignExtend && extends()
        };
        if count == 2 && self.dag.operands(node).all(is_signed_word) {
            return [Op::Mul, Op::MulHighSigned].map(|op| self.dag.binary(op, left[0], right[0])).into_iter().collect();
        }

        // Long multiplication. A product of two words plus two more words never overflows two words.
        let zero = self.dag.constant(part, 0);
        let mut product: Parts = smallvec![zero; count];
        for (row, &factor) in right.iter().enumerate() {
            let mut carry = zero;
            for column in row..count {
                let (mut low, mut high) = (zero, zero);
                if !self.is_zero(factor) && !self.is_zero(left[column - row]) {
                    [low, high] =
                        [Op::Mul, Op::MulHighUnsigned].map(|op| self.dag.binary(op, left[column - row], factor));
                }
                for addend in [product[column], carry] {
                    if low == zero {
                        low = addend;
                    } else if addend != zero {
                        let overflow;
                        (low, overflow) = self.with_carry(Op::Add, low, addend);
                        high = self.dag.binary(Op::Add, high, overflow);
                    }
                }
                (product[column], carry) = (low, high);
            }
        }
        product
    }

    fn compare(&mut self, node: NodeId) -> Parts {
        let (ty, cond, operands) = (self.dag[node].ty, self.dag[node].cond(), self.dag.inputs::<2>(node));
        let (answer, _) = self.context.legality.registers_for(ty);
        // Sign extension keeps the unsigned order too, so it serves whenever it is free.
        let bits = self.dag[operands[0]].ty.bits();
        let mut is_free = |extension| {
            operands.iter().all(|&operand| {
                let part = self.parts(operand)[0];
                self.dag[part].op == Op::Constant || self.dag[part].known.is_extended(extension, bits)
            })
        };
        let is_signed = cond.is_signed() || !is_free(Extension::Zero) && is_free(Extension::Sign);
        let extension = if is_signed { Extension::Sign } else { Extension::Zero };
        let [left, right] = operands.map(|operand| self.extended(operand, extension));
        let result = self.compare_parts(answer, &left, cond, &right);
        self.resized(smallvec![result], Extension::Zero, ty)
    }

    fn compare_parts(&mut self, answer: Type, left: &[NodeId], cond: Cond, right: &[NodeId]) -> NodeId {
        let (part, last) = (self.dag[left[0]].ty, left.len() - 1);
        let lowest_is = |value| self.dag.signed_value(right[0]) == Some(value);
        match cond {
            _ if last == 0 => self.dag.compare(answer, left[0], cond, right[0]),
            Cond::Eq | Cond::Ne if right.iter().all(|&part| self.dag.signed_value(part) == Some(-1)) => {
                let common = self.reduce(Op::And, left);
                self.dag.compare_with(answer, common, cond, -1)
            }
            Cond::Eq | Cond::Ne => {
                let differences: Parts =
                    left.iter().zip(right).map(|(&a, &b)| self.dag.binary(Op::Xor, a, b)).collect();
                let any = self.reduce(Op::Or, &differences);
                self.dag.compare_with(answer, any, cond, 0)
            }
            // A lowest word that nothing can lie beyond never decides.
            Cond::Lt | Cond::Ge | Cond::Ult | Cond::Uge if lowest_is(0) => {
                self.compare_parts(answer, &left[1..], cond, &right[1..])
            }
            Cond::Gt | Cond::Le | Cond::Ugt | Cond::Ule if lowest_is(-1) => {
                self.compare_parts(answer, &left[1..], cond, &right[1..])
            }
            _ if self.context.legality.supports(Op::SetCcParts, part) => {
                let is_direct = matches!(cond, Cond::Lt | Cond::Ge | Cond::Ult | Cond::Uge);
                let (words, cond) = if is_direct { ([left, right], cond) } else { ([right, left], cond.swapped()) };
                self.dag.node(Op::SetCcParts, answer, &words.concat(), Detail::Int(cond as i64))
            }
            _ => {
                let below = self.compare_parts(answer, &left[..last], cond.unsigned(), &right[..last]);
                let on_top = self.dag.compare(answer, left[last], cond, right[last]);
                let is_tie = self.dag.compare(answer, left[last], Cond::Eq, right[last]);
                self.dag.select(is_tie, below, on_top)
            }
        }
    }
}
