//! Selects comparisons, and the branches and selects that use them.
//!
//! Each user sets the flags anew, directly before it reads them. That is never dearer than testing a stored answer.

use super::arithmetic::{self, ADDS, Rows, SUBS, Second};
use super::isa::op::*;
use super::isa::reg::ZR;
use super::isa::{bitmask, sized};
use super::pseudos::MOV_IF;
use crate::dag::{Cond, Dag, NodeId, Op, Type};
use crate::hooks::Emitter;
use crate::mc::Opcode;
use crate::mir::{BlockId, Operand};
use crate::targets::common::arm_conditions::Code;

/// The most comparisons that are chained with `ccmp`.
const LONGEST_CHAIN: u32 = 6;

/// Flags, as `ccmp` takes them, under which `code` holds.
fn witness(code: Code) -> Operand {
    Operand::Imm([4, 0, 2, 0, 8, 0, 1, 0, 2, 0, 0, 8, 0, 4][code.0 as usize])
}

/// A comparison that only one node wants.
pub(super) fn is_comparison(dag: &Dag, node: NodeId) -> bool {
    matches!(dag[node].op, Op::SetCc | Op::FSetCc) && dag.has_one_use(node)
}

/// The condition so far and the last comparison of an `and` or an `or` of truth values.
fn link(dag: &Dag, node: NodeId) -> Option<[NodeId; 2]> {
    let [left, right] = matches!(dag[node].op, Op::And | Op::Or).then(|| dag.inputs(node))?;
    let fits = |&[rest, last]: &[NodeId; 2]| dag[last].op == Op::SetCc && dag[rest].known.possible() <= 1;
    // Only the first comparison of a chain can use a wide immediate or fold an operand.
    let is_awkward = |&[_, last]: &[NodeId; 2]| {
        let [first, second] = dag.inputs(last);
        dag.signed_value(second).is_some_and(|value| !(-31..32).contains(&value)) || dag[first].op == Op::And
    };
    [[left, right], [right, left]].into_iter().filter(fits).min_by_key(is_awkward)
}

/// Whether the value of `node` is best made from the flags.
pub(super) fn is_comparison_chain(dag: &Dag, node: NodeId) -> bool {
    link(dag, node).is_some_and(|[rest, last]| {
        dag.has_one_use(last) && (is_comparison(dag, rest) || dag.has_one_use(rest) && link(dag, rest).is_some())
    })
}

/// Sets the flags, and returns the condition under which `node` is not zero.
pub(super) fn test(emitter: &mut Emitter, node: NodeId) -> Code {
    test_within(emitter, node, LONGEST_CHAIN)
}

fn test_within(emitter: &mut Emitter, node: NodeId, links: u32) -> Code {
    let dag = emitter.dag;
    let may_fold = links > 0 && (node == emitter.node || !emitter.is_needed(node));
    match dag[node].op {
        Op::SetCc => compare(emitter, dag.inputs(node), dag[node].cond()),
        Op::FSetCc => compare_floats(emitter, node),
        Op::SetCcParts => {
            arithmetic::carry_chain(emitter, node);
            Code::of(dag[node].cond())
        }
        Op::Xor
            if may_fold
                && let Some((inner, 1)) = dag.operation_with_constant(Op::Xor, node)
                && dag[inner].known.possible() <= 1 =>
        {
            test_within(emitter, inner, links - 1).inverse()
        }
        op if may_fold && let Some([rest, last]) = link(dag, node) => {
            let (so_far, code) = (test_within(emitter, rest, links - 1), Code::of(dag[last].cond()));
            // When the answer is already known, `ccmp` leaves flags that give it.
            let (undecided, known) = if op == Op::And { (so_far, code.inverse()) } else { (so_far.inverse(), code) };
            let [left, right] = dag.inputs(last);
            let (opcode, second) = match dag.signed_value(right) {
                Some(value @ 0..32) => (CCMPW_I, Operand::Imm(value)),
                Some(value @ -31..0) => (CCMNW_I, Operand::Imm(-value)),
                _ => (CCMPW, emitter.read(right)),
            };
            let inputs = [emitter.read(left), second, witness(known), undecided.into()];
            emitter.build(sized(opcode, dag[left].ty.bits()), None, &inputs);
            code
        }
        _ => compare_with_zero(emitter, node, Cond::Ne),
    }
}

/// Emits an instruction for its flags alone.
fn set_flags(emitter: &mut Emitter, opcode: Opcode, inputs: &[Operand]) {
    let mut inst = emitter.inst(opcode, &[Operand::def(ZR)]);
    inst.operands.extend_from_slice(inputs);
    emitter.emit(inst);
}

fn compare_by(emitter: &mut Emitter, rows: Rows, first: NodeId, second: Second) {
    // In most of these rows, register 31 is the stack pointer.
    let (ty, first) = (emitter.dag[first].ty, Operand::read(emitter.vreg(first)));
    let (opcode, [second, how]) = second.select(emitter, rows, ty);
    set_flags(emitter, opcode, &[first, second, how]);
}

fn compare_with_zero(emitter: &mut Emitter, node: NodeId, cond: Cond) -> Code {
    let (dag, bits) = (emitter.dag, emitter.dag[node].ty.bits());
    let may_fold = !emitter.is_needed(node);
    match (dag[node].op, dag.operation_with_constant(dag[node].op, node)) {
        // `tst` leaves another carry than `cmp`, and `cmn` another overflow too.
        (Op::And, constant) if may_fold && (cond.is_equality() || cond.is_signed()) => {
            if let Some((input, mask)) = constant.filter(|it| bitmask::encode(it.1 as u64, bits).is_some()) {
                let inputs = [emitter.read(input), Operand::Imm(mask)];
                set_flags(emitter, sized(ANDSW_I, bits), &inputs);
            } else {
                let (opcode, inputs) = arithmetic::logical_operands(emitter, [ANDSW_S, BICSW_S], dag.inputs(node));
                set_flags(emitter, opcode, &inputs);
            }
        }
        (Op::Add, None) if may_fold && cond.is_equality() && dag.has_one_use(node) => {
            let (first, second, _) =
                arithmetic::fold_either(emitter, dag.inputs(node), |it| arithmetic::adjusted(dag, it));
            compare_by(emitter, ADDS, first, second);
        }
        _ => compare_by(emitter, SUBS, node, Second::Immediate(0, 0)),
    }
    Code::of(cond)
}

fn compare(emitter: &mut Emitter, [left, right]: [NodeId; 2], cond: Cond) -> Code {
    let dag = emitter.dag;
    if let Some(value) = dag.signed_value(right) {
        if value == 0 {
            return compare_with_zero(emitter, left, cond);
        }
        // The constant next to it may fit where it does not. Those that could wrap around always fit.
        let neighbour = match cond {
            Cond::Eq | Cond::Ne => (value, cond),
            Cond::Lt | Cond::Ge | Cond::Ult | Cond::Uge => (value.wrapping_sub(1), cond.swapped().inverse()),
            _ => (value.wrapping_add(1), cond.swapped().inverse()),
        };
        for (value, cond) in [(value, cond), neighbour] {
            if let Some(second) = Second::immediate(value.wrapping_abs()) {
                compare_by(emitter, if value < 0 { ADDS } else { SUBS }, left, second);
                return Code::of(cond);
            }
        }
    }
    let (first, second, is_swapped) =
        arithmetic::fold_either(emitter, [left, right], |it| arithmetic::adjusted(dag, it));
    compare_by(emitter, SUBS, first, second);
    Code::of(if is_swapped { cond.swapped() } else { cond })
}

fn compare_floats(emitter: &mut Emitter, node: NodeId) -> Code {
    const QUIET: Operand = Operand::Imm(0);
    const UNORDERED: i64 = 8;
    const LESS_OR_GREATER: i64 = 6;
    let (dag, [left, right]) = (emitter.dag, emitter.dag.inputs(node));
    let (bits, is_unordered) = (dag[left].ty.bits(), dag[node].int() & UNORDERED != 0);
    let ordered = if is_unordered { !dag[node].int() & 7 } else { dag[node].int() };
    let is_zero = dag[right].op == Op::Bitcast && dag.signed_value(dag.operand(right, 0)) == Some(0);
    let left = emitter.read(left);
    if is_zero && ordered != LESS_OR_GREATER {
        emitter.build(sized(FCMPS_0, bits), None, &[QUIET, left]);
    } else {
        let right = emitter.read(right);
        emitter.build(sized(FCMPS, bits), None, &[QUIET, left, right]);
        if ordered == LESS_OR_GREATER {
            // No condition says this, so equal operands are made to look unordered.
            emitter.build(
                sized(FCCMPS, bits),
                None,
                &[QUIET, left, right, witness(Code::VC.inverse()), Code::NE.into()],
            );
        }
    }
    let code = [Code::EQ, Code::GT, Code::GE, Code::MI, Code::HI.inverse(), Code::VC, Code::VC][ordered as usize - 1];
    if is_unordered { code.inverse() } else { code }
}

/// Gives `node`, a condition, its value of 0 or 1.
pub(super) fn materialize(emitter: &mut Emitter, node: NodeId) {
    let code = test(emitter, node);
    emitter.define(CSINCW, &[Operand::read(ZR), Operand::read(ZR), code.inverse().into()]);
}

pub(super) fn absolute(emitter: &mut Emitter, node: NodeId) {
    let input = emitter.dag.operand(node, 0);
    compare_by(emitter, SUBS, input, Second::Immediate(0, 0));
    let value = emitter.read(input);
    emitter.define(sized(CSNEGW, emitter.dag[node].ty.bits()), &[value, value, Code::GE.into()]);
}

/// A row that makes `value` from another node, or from zero, when its condition fails.
fn derivation(emitter: &Emitter, value: NodeId, other: NodeId) -> Option<(Opcode, Option<NodeId>)> {
    let dag = emitter.dag;
    match (dag.signed_value(value), dag.signed_value(other)) {
        (Some(0), _) => None,
        (Some(1), _) => Some((CSINCW, None)),
        (Some(-1), _) => Some((CSINVW, None)),
        (Some(value), Some(from)) => [(CSINCW, from.wrapping_add(1)), (CSINVW, !from), (CSNEGW, from.wrapping_neg())]
            .into_iter()
            .find_map(|(opcode, made)| (made == value).then_some((opcode, Some(other)))),
        _ if emitter.is_needed(value) => None,
        _ => match (dag[value].op, dag.operation_with_constant(dag[value].op, value)) {
            (Op::Add, Some((input, 1))) => Some((CSINCW, Some(input))),
            (Op::Xor, Some((input, -1))) => Some((CSINVW, Some(input))),
            (Op::Sub, _) if dag.signed_value(dag.operand(value, 0)) == Some(0) => {
                Some((CSNEGW, Some(dag.operand(value, 1))))
            }
            _ => None,
        },
    }
}

pub(super) fn select(emitter: &mut Emitter, node: NodeId) {
    let (ty, [condition, chosen, otherwise]) = (emitter.dag[node].ty, emitter.dag.inputs(node));
    let plain = (if ty.is_float() { FCSELS } else { CSELW }, Some(otherwise));
    let ((opcode, second), first, is_inverted) = match derivation(emitter, otherwise, chosen) {
        Some(derived) => (derived, chosen, false),
        None => derivation(emitter, chosen, otherwise).map_or((plain, chosen, false), |it| (it, otherwise, true)),
    };
    let first_operand = emitter.read(first);
    let second =
        second.map_or(Operand::read(ZR), |second| if second == first { first_operand } else { emitter.read(second) });
    let code = test(emitter, condition);
    let code = if is_inverted { code.inverse() } else { code }.into();
    match ty {
        Type::Float(128) => emitter.define(MOV_IF, &[code, second, first_operand]),
        _ => emitter.define(sized(opcode, ty.bits()), &[first_operand, second, code]),
    }
}

/// The value and the bit of it that decide `node` compared with zero, and whether that holds when the bit is set.
fn deciding_bit(dag: &Dag, node: NodeId, cond: Cond) -> Option<(NodeId, u32, bool)> {
    let (mut value, mut bit) = match cond {
        Cond::Lt | Cond::Ge => (node, dag[node].ty.bits() - 1),
        Cond::Eq | Cond::Ne
            if matches!(dag[node].op, Op::And | Op::Srl) && dag[node].known.possible().is_power_of_two() =>
        {
            (node, dag[node].known.possible().trailing_zeros())
        }
        _ => return None,
    };
    // Looks through what only moves the bit, as long as nothing else wants that.
    while value == node || dag.has_one_use(value) {
        let op = dag[value].op;
        bit = match (op, dag.operation_with_constant(op, value)) {
            (Op::And, Some((_, mask))) if mask >> bit & 1 == 1 => bit,
            (Op::Srl | Op::Sra, Some((_, amount @ 0..64))) if bit + (amount as u32) < dag[value].ty.bits() => {
                bit + amount as u32
            }
            (Op::Shl, Some((_, amount @ 0..64))) if amount as u32 <= bit => bit - amount as u32,
            (Op::SignExtendInReg, _) => bit.min(dag[value].int() as u32 - 1),
            (Op::SignExtend, _) => bit.min(31),
            _ => break,
        };
        value = dag.operand(value, 0);
    }
    (value != node || cond.is_signed()).then_some((value, bit, matches!(cond, Cond::Lt | Cond::Ne)))
}

pub(super) fn branch(emitter: &mut Emitter, condition: NodeId, to: BlockId) {
    let (dag, to) = (emitter.dag, Operand::Block(to));
    let (value, cond) = match (dag[condition].op, dag.operation_with_constant(dag[condition].op, condition)) {
        (Op::SetCc, Some((value, 0))) => (value, dag[condition].cond()),
        (Op::Xor, Some((value, 1))) if dag[value].known.possible() <= 1 => (value, Cond::Eq),
        _ => (condition, Cond::Ne),
    };
    let needs_flags = matches!(dag[value].op, Op::SetCc | Op::FSetCc | Op::SetCcParts)
        || !emitter.is_needed(value) && is_comparison_chain(dag, value);
    if !needs_flags {
        if let Some((value, bit, if_set)) = deciding_bit(dag, value, cond) {
            let inputs = [emitter.read(value), Operand::Imm(bit.into()), to];
            return emitter.build(sized(if if_set { TBNZW } else { TBZW }, bit + 1), None, &inputs);
        }
        if cond.is_equality() {
            let inputs = [emitter.read(value), to];
            return emitter.build(
                sized(if cond == Cond::Eq { CBZW } else { CBNZW }, dag[value].ty.bits()),
                None,
                &inputs,
            );
        }
    }
    let code = test(emitter, condition);
    emitter.build(B_COND, None, &[code.into(), to]);
}
