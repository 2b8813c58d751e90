//! Selects the instructions whose second operand may be shifted or extended: additions, subtractions and logic.

use smallvec::SmallVec;

use super::isa::op::*;
use super::isa::reg::ZR;
use super::isa::{sized, split};
use super::{conditions, constants};
use crate::dag::{Dag, NodeId, Op, Type};
use crate::hooks::Emitter;
use crate::mc::Opcode;
use crate::mir::Operand;

#[derive(Clone, Copy)]
pub(super) enum Second {
    /// Twelve bits, and their shift.
    Immediate(i64, i64),
    /// A register, and the field that says what is done to it.
    Shifted(NodeId, i64),
    Extended(NodeId, i64),
}

/// The 32-bit rows of one operation for an immediate, a shifted register and an extended one.
pub(super) type Rows = [Opcode; 3];

const ADD: Rows = [ADDW_I, ADDW_S, ADDW_E];
const SUB: Rows = [SUBW_I, SUBW_S, SUBW_E];
pub(super) const ADDS: Rows = [ADDSW_I, ADDSW_S, ADDSW_E];
pub(super) const SUBS: Rows = [SUBSW_I, SUBSW_S, SUBSW_E];

const NOTHING: Operand = Operand::Imm(0);

impl Second {
    pub(super) fn immediate(value: i64) -> Option<Self> {
        split(value).map(|(bits, shift)| Self::Immediate(bits, shift))
    }

    /// The row that takes it at this type, and its two operands there.
    pub(super) fn select(self, emitter: &mut Emitter, rows: Rows, ty: Type) -> (Opcode, [Operand; 2]) {
        let (form, operand, how) = match self {
            Self::Immediate(bits, shift) => (0, Operand::Imm(bits), shift),
            Self::Shifted(node, how) => (1, emitter.read(node), how),
            Self::Extended(node, how) => (2, emitter.read(node), how),
        };
        (sized(rows[form], ty.bits()), [operand, Operand::Imm(how)])
    }
}

pub(super) fn shifted(dag: &Dag, node: NodeId, may_rotate: bool) -> Option<Second> {
    let kind = [Op::Shl, Op::Srl, Op::Sra, Op::Rotr][..3 + usize::from(may_rotate)]
        .iter()
        .position(|&op| op == dag[node].op)?;
    let (input, amount) = dag.operation_with_constant(dag[node].op, node)?;
    (0..dag[node].ty.bits().into()).contains(&amount).then_some(Second::Shifted(input, (kind as i64) << 6 | amount))
}

/// What `node` extends, from how many bits, and whether by its sign.
fn extension(dag: &Dag, node: NodeId) -> Option<(NodeId, u32, bool)> {
    let (bits, is_signed) = match dag[node].op {
        Op::ZeroExtend => (32, false),
        Op::SignExtend => (32, true),
        Op::SignExtendInReg => (dag[node].int() as u32, true),
        Op::And => (
            dag.unsigned_value(dag.operand(node, 1)).filter(|mask| mask & mask.wrapping_add(1) == 0)?.count_ones(),
            false,
        ),
        _ => return None,
    };
    Some((dag.operand(node, 0), bits, is_signed)).filter(|_| matches!(bits, 8 | 16 | 32) && bits < dag[node].ty.bits())
}

pub(super) fn extended(dag: &Dag, node: NodeId) -> Option<Second> {
    let (node, amount) =
        dag.operation_with_constant(Op::Shl, node).filter(|it| (0..=4).contains(&it.1)).unwrap_or((node, 0));
    let outer = extension(dag, node)?;
    let inner =
        || extension(dag, outer.0).filter(|inner| inner.1 < outer.1 && inner.2 == outer.2 && dag.has_one_use(outer.0));
    let (input, bits, is_signed) = inner().unwrap_or(outer);
    Some(Second::Extended(input, (i64::from(is_signed) << 2 | i64::from(bits.ilog2() - 3)) << 3 | amount))
}

/// What an addition can do to its second operand so that `node` needs no instruction.
pub(super) fn adjusted(dag: &Dag, node: NodeId) -> Option<Second> {
    extended(dag, node).or_else(|| shifted(dag, node, false))
}

/// The better of two operands to fold, with the other one, and whether they were swapped for it.
pub(super) fn fold_either(
    emitter: &Emitter,
    [left, right]: [NodeId; 2],
    fold: impl Fn(NodeId) -> Option<Second>,
) -> (NodeId, Second, bool) {
    let choices = [(left, right, false), (right, left, true)].into_iter();
    let folded = choices.filter(|it| !emitter.is_needed(it.1)).filter_map(|(first, second, is_swapped)| {
        Some((!emitter.dag.has_one_use(second), (first, fold(second)?, is_swapped)))
    });
    folded.min_by_key(|it| it.0).map_or((left, Second::Shifted(right, 0), false), |it| it.1)
}

fn define(emitter: &mut Emitter, rows: Rows, first: NodeId, second: Second) {
    let first = emitter.read(first);
    let (opcode, [second, how]) = second.select(emitter, rows, emitter.dag[emitter.node].ty);
    emitter.define(opcode, &[first, second, how]);
}

pub(super) fn add(emitter: &mut Emitter, node: NodeId) {
    let (dag, inputs @ [left, right]) = (emitter.dag, emitter.dag.inputs(node));
    if let Some(value) = dag.signed_value(right) {
        return add_constant(emitter, left, value);
    }
    if let Some([other, bit]) =
        [[left, right], [right, left]].into_iter().find(|it| conditions::is_comparison(dag, it[1]))
    {
        let (other, code) = (emitter.read(other), conditions::test(emitter, bit));
        return emitter.define(sized(CSINCW, dag[node].ty.bits()), &[other, other, code.inverse().into()]);
    }
    let (first, second, _) = fold_either(emitter, inputs, |node| adjusted(dag, node));
    define(emitter, ADD, first, second);
}

fn add_constant(emitter: &mut Emitter, input: NodeId, value: i64) {
    let (dag, ty, size) = (emitter.dag, emitter.dag[input].ty, value.wrapping_abs());
    let (rows, length) = (if value < 0 { SUB } else { ADD }, |value| constants::length(value & ty.mask() as i64));
    if let Some(second) = Second::immediate(size) {
        return define(emitter, rows, input, second);
    }
    let cheapest = length(value).min(length(size));
    if size >> 24 == 0 && cheapest > 1 {
        let (opcode, inputs) =
            (sized(rows[0], ty.bits()), [emitter.read(input), Operand::Imm(size >> 12), Operand::Imm(12)]);
        let high = emitter.compute(opcode, &inputs);
        return emitter.define(opcode, &[high, Operand::Imm(size & 0xfff), NOTHING]);
    }
    match adjusted(dag, input).filter(|_| dag.has_one_use(input)) {
        Some(second) => define(emitter, ADD, dag.operand(emitter.node, 1), second),
        None => {
            let (rows, value) = if length(value) == cheapest { (ADD, value) } else { (rows, size) };
            let inputs = [emitter.read(input), emitter.constant(ty, value), NOTHING];
            emitter.define(sized(rows[1], ty.bits()), &inputs);
        }
    }
}

pub(super) fn subtract(emitter: &mut Emitter, node: NodeId) {
    let (dag, [left, right]) = (emitter.dag, emitter.dag.inputs(node));
    let is_negation = dag.signed_value(left) == Some(0);
    if is_negation && conditions::is_comparison(dag, right) {
        let (zero, code) = (Operand::read(ZR), conditions::test(emitter, right));
        return emitter.define(sized(CSINVW, dag[node].ty.bits()), &[zero, zero, code.inverse().into()]);
    }
    let folded = if is_negation { shifted(dag, right, false) } else { adjusted(dag, right) };
    let second = dag.signed_value(right).and_then(Second::immediate).or(folded.filter(|_| !emitter.is_needed(right)));
    define(emitter, SUB, left, second.unwrap_or(Second::Shifted(right, 0)));
}

fn complemented(dag: &Dag, node: NodeId) -> Option<NodeId> {
    dag.operation_with_constant(Op::Xor, node).filter(|it| it.1 == -1).map(|it| it.0)
}

/// The row, of a plain one and one that complements its second operand, and the inputs for a bitwise operation.
pub(super) fn logical_operands(
    emitter: &mut Emitter,
    rows: [Opcode; 2],
    [left, right]: [NodeId; 2],
) -> (Opcode, [Operand; 3]) {
    let dag = emitter.dag;
    let fold = |node| shifted(dag, node, true);
    let negated = [(left, right), (right, left)]
        .into_iter()
        .find_map(|(first, second)| Some((first, complemented(dag, second)?)));
    let (first, second, _) = match negated {
        Some((first, second)) => (first, fold(second).unwrap_or(Second::Shifted(second, 0)), false),
        None => fold_either(emitter, [left, right], fold),
    };
    let first = emitter.read(first);
    let (opcode, [second, how]) = second.select(emitter, [rows[usize::from(negated.is_some())]; 3], dag[left].ty);
    (opcode, [first, second, how])
}

pub(super) fn logical(emitter: &mut Emitter, node: NodeId) {
    let (dag, ty) = (emitter.dag, emitter.dag[node].ty);
    let (rows, inputs) = match (dag[node].op, complemented(dag, node)) {
        _ if conditions::is_comparison_chain(dag, node) => return conditions::materialize(emitter, node),
        (Op::And, _) => ([ANDW_S, BICW_S], node),
        (Op::Or, _) => ([ORRW_S, ORNW_S], node),
        (_, None) => ([EORW_S, EONW_S], node),
        (_, Some(inner)) if dag[inner].op == Op::Xor && dag.has_one_use(inner) => ([EONW_S, EORW_S], inner),
        (_, Some(inner)) => {
            let second = shifted(dag, inner, true).unwrap_or(Second::Shifted(inner, 0));
            let (opcode, [second, how]) = second.select(emitter, [ORNW_S; 3], ty);
            return emitter.define(opcode, &[Operand::read(ZR), second, how]);
        }
    };
    let (opcode, inputs) = logical_operands(emitter, rows, dag.inputs(inputs));
    emitter.define(opcode, &inputs);
}

/// Adds, subtracts or compares two numbers of several words.
pub(super) fn carry_chain(emitter: &mut Emitter, node: NodeId) {
    let op = emitter.dag[node].op;
    let [first, middle, last] = match op {
        Op::AddParts => [ADDSX_S, ADCSX, ADCX],
        Op::SubParts => [SUBSX_S, SBCSX, SBCX],
        _ => [SUBSX_S, SBCSX, SBCSX],
    };
    if op != Op::SetCcParts && emitter.dag.operand_count(node) > 4 {
        return crate::targets::common::select::carry_chain(emitter, [first, middle, last], &[NOTHING]);
    }
    let words: SmallVec<[_; 4]> = emitter.dag.operands(node).map(|word| emitter.read(word)).collect();
    let (left, right) = words.split_at(words.len() / 2);
    for (index, (&left_word, &right_word)) in left.iter().zip(right).enumerate() {
        let result = emitter.numbered_result(node, index).map_or(Operand::def(ZR), Operand::def);
        let inst = match index {
            0 => emitter.inst(first, &[result, left_word, right_word, NOTHING]),
            _ => emitter.inst(if index + 1 == left.len() { last } else { middle }, &[result, left_word, right_word]),
        };
        emitter.emit(inst);
    }
}
