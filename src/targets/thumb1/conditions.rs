//! Selects what sets and reads the flags: branches, selects, comparisons as numbers, and carry chains.

use smallvec::SmallVec;

use super::constants;
use super::isa::op::*;
use super::pseudos::{ADDI, BORROW, BR_IF, SELECT, SELECT_FLAGS, Test};
use crate::dag::{Cond, NodeId, Op, Type};
use crate::hooks::Emitter;
use crate::mc::Opcode;
use crate::mir::{BlockId, Operand, Role};
use crate::targets::common::arm_conditions::Code;

/// An instruction that only sets the flags, and what they must say.
struct Condition {
    cond: Cond,
    test: Option<(Test, [Operand; 2])>,
}

impl Condition {
    fn new(cond: Cond, test: Test, left: Operand, right: Operand) -> Self {
        Self { cond, test: Some((test, [left, right])) }
    }

    fn against_zero(cond: Cond, value: Operand) -> Self {
        Self::new(cond, Test::Cmp, value, Operand::Imm(0))
    }

    /// That `node` is not zero.
    fn of(emitter: &mut Emitter, node: NodeId) -> Self {
        let dag = emitter.dag;
        match dag[node].op {
            Op::SetCc => Self::comparison(emitter, dag[node].cond(), dag.inputs(node)),
            Op::SetCcParts if dag.has_one_use(node) => compare_parts(emitter, node),
            Op::Xor
                if let Some((inverted, 1)) = dag.operation_with_constant(Op::Xor, node)
                    && dag[inverted].known.significant_bits() <= 1 =>
            {
                Self::zero_test(emitter, Cond::Eq, inverted)
            }
            _ => Self::zero_test(emitter, Cond::Ne, node),
        }
    }

    fn comparison(emitter: &mut Emitter, cond: Cond, [left, right]: [NodeId; 2]) -> Self {
        match [left, right].map(|side| emitter.dag.signed_value(side)) {
            [_, Some(0)] if cond.is_equality() => Self::zero_test(emitter, cond, left),
            [_, Some(value)] => Self::against_constant(emitter, cond, left, value as i32),
            [Some(value), _] => Self::against_constant(emitter, cond.swapped(), right, value as i32),
            _ => Self::new(cond, Test::Cmp, emitter.read(left), emitter.read(right)),
        }
    }

    /// A comparison with zero that follows a shift costs nothing in the end, so a shift tests the bits at either end.
    fn zero_test(emitter: &mut Emitter, cond: Cond, node: NodeId) -> Self {
        let dag = emitter.dag;
        if dag[node].op != Op::And || !dag.has_one_use(node) {
            return Self::against_zero(cond, emitter.read(node));
        }
        let [value, mask] = dag.inputs(node);
        let (cond, shift, amount) = match dag.unsigned_value(mask).map(|mask| mask as u32) {
            Some(bits @ 1..) if bits.leading_zeros() == bits.count_zeros() => (cond, LSLS_IMM, bits.leading_zeros()),
            Some(bits @ 1..) if bits.trailing_zeros() == bits.count_zeros() => (cond, LSRS_IMM, bits.trailing_zeros()),
            Some(bit) if bit.is_power_of_two() => {
                (if cond == Cond::Eq { Cond::Ge } else { Cond::Lt }, LSLS_IMM, bit.leading_zeros())
            }
            _ => return Self::new(cond, Test::Tst, emitter.read(value), emitter.read(mask)),
        };
        let inputs = [emitter.read(value), Operand::Imm(amount.into())];
        Self::against_zero(cond, emitter.compute(shift, &inputs))
    }

    fn against_constant(emitter: &mut Emitter, cond: Cond, node: NodeId, value: i32) -> Self {
        let dag = emitter.dag;
        if value == 0 && dag[node].op == Op::SignExtendInReg && dag.has_one_use(node) {
            let inputs = [emitter.read(dag.operand(node, 0)), Operand::Imm(32 - dag[node].int())];
            return Self::against_zero(cond, emitter.compute(LSLS_IMM, &inputs));
        }
        let left = emitter.read(node);
        let ways = || [Some((cond, value)), neighbour(cond, value)].into_iter().flatten();
        if let Some((cond, byte)) = ways().find(|way| (0..=255).contains(&way.1)) {
            return Self::new(cond, Test::Cmp, left, Operand::Imm(byte.into()));
        }
        let is_power = |way: &(Cond, i32)| matches!(way.0, Cond::Ult | Cond::Uge) && (way.1 as u32).is_power_of_two();
        if let Some((cond, power)) = ways().find(is_power) {
            let above = emitter.compute(LSRS_IMM, &[left, Operand::Imm(power.trailing_zeros().into())]);
            return Self::against_zero(if cond == Cond::Ult { Cond::Eq } else { Cond::Ne }, above);
        }
        if cond.is_equality() && (-7..0).contains(&value) {
            return Self::against_zero(cond, emitter.compute(ADDI, &[left, Operand::Imm((-value).into())]));
        }
        // `cmn` sets the flags as `cmp` with the negative does, unless the number is its own negative.
        let tests =
            ways().flat_map(|(cond, value)| [(cond, Test::Cmp, value), (cond, Test::Cmn, value.wrapping_neg())]);
        let cheapest = tests.min_by_key(|test| constants::bytes(test.2 as u32));
        let (cond, test, value) = cheapest.expect("there is a way");
        Self::new(cond, test, left, emitter.constant(Type::I32, value.into()))
    }

    /// Emits a pseudo-instruction that has these operands and then the condition's.
    fn emit(self, emitter: &mut Emitter, opcode: Opcode, first: &[Operand]) {
        let mut operands = SmallVec::<[_; 7]>::from_slice(first);
        let opcode = match self.test {
            Some((test, inputs)) => {
                operands.extend([self.cond as i64, test as i64].map(Operand::Imm).into_iter().chain(inputs));
                opcode
            }
            None => {
                operands.insert(if opcode == SELECT { 3 } else { 0 }, Code::of(self.cond).into());
                if opcode == SELECT { SELECT_FLAGS } else { B_COND }
            }
        };
        emitter.emit(emitter.inst(opcode, &operands));
    }
}

/// The same comparison with the next constant, as `x <= 255` is `x < 256`.
fn neighbour(cond: Cond, value: i32) -> Option<(Cond, i32)> {
    let (other, step) = match cond {
        Cond::Eq | Cond::Ne => return None,
        Cond::Lt => (Cond::Le, -1),
        Cond::Ge => (Cond::Gt, -1),
        Cond::Ult => (Cond::Ule, -1),
        Cond::Uge => (Cond::Ugt, -1),
        Cond::Le => (Cond::Lt, 1),
        Cond::Gt => (Cond::Ge, 1),
        Cond::Ule => (Cond::Ult, 1),
        Cond::Ugt => (Cond::Uge, 1),
    };
    let unsigned = || (value as u32).checked_add_signed(step).map(|next| next as i32);
    Some((other, if cond.is_signed() { value.checked_add(step)? } else { unsigned()? }))
}

pub(super) fn branch(emitter: &mut Emitter, node: NodeId, taken: BlockId) {
    Condition::of(emitter, emitter.dag.operand(node, 0)).emit(emitter, BR_IF, &[Operand::Block(taken)]);
}

pub(super) fn select(emitter: &mut Emitter, node: NodeId) {
    let [condition, chosen, otherwise] = emitter.dag.inputs(node);
    let [chosen, otherwise] = [chosen, otherwise].map(|value| match emitter.dag.signed_value(value) {
        Some(number) => Operand::Imm(number),
        None => Operand::Reg(emitter.vreg(value).into(), Role::Hinted(0)),
    });
    let result = Operand::def(emitter.result(node));
    Condition::of(emitter, condition).emit(emitter, SELECT, &[result, chosen, otherwise]);
}

/// A comparison as 0 or 1.
pub(super) fn boolean(emitter: &mut Emitter, node: NodeId) {
    let (dag, cond) = (emitter.dag, emitter.dag[node].cond());
    if cond.is_equality() {
        return equality(emitter, cond, dag.inputs(node));
    }
    let condition = if dag[node].op == Op::SetCc { Condition::of(emitter, node) } else { compare_parts(emitter, node) };
    if condition.test.is_none() && !cond.is_signed() {
        let borrow = emitter.compute(BORROW, &[]);
        return match cond {
            Cond::Ult => emitter.define(RSBS, &[borrow]),
            _ => emitter.define(ADDI, &[borrow, Operand::Imm(1)]),
        };
    }
    let result = Operand::def(emitter.result(node));
    condition.emit(emitter, SELECT, &[result, Operand::Imm(1), Operand::Imm(0)]);
}

/// `-x + x` and `x - (x - 1)` leave nothing but the carry of their first step.
fn equality(emitter: &mut Emitter, cond: Cond, [left, right]: [NodeId; 2]) {
    let left = emitter.read(left);
    let difference = match emitter.dag.signed_value(right) {
        Some(0) => left,
        Some(value @ -255..=255) => emitter.compute(ADDI, &[left, Operand::Imm(-value)]),
        _ => {
            let right = emitter.read(right);
            emitter.compute(SUBS, &[left, right])
        }
    };
    if cond == Cond::Eq {
        let negative = emitter.compute(RSBS, &[difference]);
        emitter.define(ADCS, &[negative, difference]);
    } else {
        let less = emitter.compute(SUBS_IMM3, &[difference, Operand::Imm(1)]);
        emitter.define(SBCS, &[difference, less]);
    }
}

/// The words of a chain's two numbers, in pairs from the lowest. The second of the lowest pair stays a number if it is
/// one in `immediates`.
fn word_pairs(
    emitter: &mut Emitter,
    node: NodeId,
    immediates: std::ops::RangeInclusive<i64>,
) -> SmallVec<[[Operand; 2]; 2]> {
    let dag = emitter.dag;
    let count = dag.operand_count(node) / 2;
    let pair = |index: usize| {
        let (left, right) = (emitter.read(dag.operand(node, index)), dag.operand(node, count + index));
        let number = dag.signed_value(right).filter(|value| index == 0 && immediates.contains(value));
        [left, number.map_or_else(|| emitter.read(right), Operand::Imm)]
    };
    (0..count).map(pair).collect()
}

fn compare_parts(emitter: &mut Emitter, node: NodeId) -> Condition {
    let pairs = word_pairs(emitter, node, 0..=255);
    emitter.build(if pairs[0][1].reg().is_some() { CMP } else { CMP_IMM }, None, &pairs[0]);
    pairs[1..].iter().for_each(|pair| _ = emitter.compute(SBCS, pair));
    Condition { cond: emitter.dag[node].cond(), test: None }
}

/// Adding a negative number carries just as subtracting its magnitude does, and the other way round.
pub(super) fn carry_chain(emitter: &mut Emitter, node: NodeId) {
    let is_sum = emitter.dag[node].op == Op::AddParts;
    for (index, mut pair) in word_pairs(emitter, node, -255..=255).into_iter().enumerate() {
        let [adds, subtracts] = match pair[1] {
            Operand::Imm(value) => {
                pair[1] = Operand::Imm(value.abs());
                let [adds, subtracts] = if value.abs() <= 7 { [ADDS_IMM3, SUBS_IMM3] } else { [ADDS_IMM8, SUBS_IMM8] };
                if value < 0 { [subtracts, adds] } else { [adds, subtracts] }
            }
            _ if index == 0 => [ADDS, SUBS],
            _ => [ADCS, SBCS],
        };
        emitter.build(if is_sum { adds } else { subtracts }, emitter.numbered_result(node, index), &pair);
    }
}
