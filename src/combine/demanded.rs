//! Simplifies nodes whose users want only some of their bits.
//!
//! A backward pass finds the bits that any user wants of each node, so a value with several users is safe. A
//! forward pass then swaps nodes for simpler ones that agree on those bits, taking each node's known bits afresh
//! from operands that may just have changed. The sweep runs outside the combiner's loop, so no rule can fight it.

use super::{Rewrite, verify};
use crate::dag::{Dag, Detail, Extension, Known, NodeId, Op, OpSet, Order, demanded};
use crate::hooks::Context;
use crate::support::bits::low_mask;
use crate::support::diagnostic::Result;
use crate::support::index::IndexVec;
use crate::trace::{Kind, Trace};

/// The names of the sweep's rewrites.
pub(super) const STEPS: &[&str] = &[
    "demanded_bits_known",
    "demanded_bits_unchanged",
    "demanded_extension",
    "demanded_load_extension",
    "demanded_logical_shift",
    "demanded_not",
    "shrink_constant",
    "target_constant",
];

const BITWISE: OpSet = OpSet::of(&[Op::And, Op::Or, Op::Xor]);

/// A block with none of these has nothing to gain.
const SIMPLIFIABLE: OpSet =
    OpSet::of(&[Op::And, Op::Or, Op::Xor, Op::Sra, Op::ZeroExtend, Op::SignExtend, Op::SignExtendInReg, Op::BuildPair]);

#[derive(Default)]
pub(super) struct Sweep {
    order: Order,
    demanded: IndexVec<NodeId, u64>,
}

impl Sweep {
    /// Returns whether anything changed.
    #[inline]
    pub(super) fn simplify(
        &mut self,
        dag: &mut Dag,
        context: &Context,
        verifies: bool,
        trace: &mut Trace,
    ) -> Result<bool> {
        Ok(dag.ops_seen().meets(SIMPLIFIABLE)
            && self.sweep(dag, context, verifies, trace, |dag, node, bits| simplify(dag, context, node, bits))?)
    }

    pub(super) fn choose_constants(
        &mut self,
        dag: &mut Dag,
        context: &Context,
        verifies: bool,
        trace: &mut Trace,
    ) -> Result<()> {
        let is_dear = |node: NodeId| {
            let (op, width) = (dag[node].op, dag[node].ty.bits());
            let constant = BITWISE.contains(op).then(|| dag.operation_with_constant(op, node)).flatten();
            constant.is_some_and(|(_, value)| context.target.choose_constant(op, width, value as u64, 0).is_some())
        };
        if !dag.ops_seen().meets(BITWISE) || !dag.live_nodes().any(is_dear) {
            return Ok(());
        }
        self.sweep(dag, context, verifies, trace, |dag, node, demanded| {
            let (op, ty) = (dag[node].op, dag[node].ty);
            let (input, value) = dag.operation_with_constant(op, node).filter(|_| BITWISE.contains(op))?;
            let (value, demanded) = (value as u64 & ty.mask(), demanded & !settled_by(op, dag[input].known));
            let chosen = context.target.choose_constant(op, ty.bits(), value, demanded).filter(|&it| it != value)?;
            assert!((chosen ^ value) & demanded == 0, "the target changed a demanded bit of {value:#x}");
            let replacement = match (op, chosen & ty.mask()) {
                (Op::And, 0) => dag.constant(ty, 0),
                (Op::And, all) if all == ty.mask() => input,
                (Op::Or, all) if all == ty.mask() => dag.constant(ty, -1),
                _ => dag.with_constant(op, input, chosen as i64),
            };
            Some(("target_constant", replacement))
        })?;
        Ok(())
    }

    #[inline(never)]
    fn sweep(
        &mut self,
        dag: &mut Dag,
        context: &Context,
        verifies: bool,
        trace: &mut Trace,
        mut rewrite: impl FnMut(&mut Dag, NodeId, u64) -> Option<(&'static str, NodeId)>,
    ) -> Result<bool> {
        let order = self.order.topological(dag);
        self.demanded.reset(0, dag.len());
        for &node in order.iter().rev() {
            demanded::of_operands(dag, node, self.demanded[node], |operand, bits| self.demanded[operand] |= bits);
        }

        let mut has_changed = false;
        for &node in order {
            if has_changed {
                dag.recompute_known(node);
            }
            if !dag.is_live(node) || dag[node].ty.is_wide() || !dag[node].op.is_arithmetic() && dag[node].op != Op::Load
            {
                continue;
            }
            dag.position_at(node);
            let Some((rule, replacement)) = rewrite(dag, node, self.demanded[node]) else { continue };
            debug_assert!(STEPS.contains(&rule), "`{rule}` is not listed");
            if !trace.allows(rule) {
                if dag.is_unused(replacement) {
                    dag.remove(replacement);
                }
                continue;
            }
            if verifies {
                let rewrite = Rewrite::native(rule, dag, node, replacement);
                verify::check(dag, context.rules, &rewrite, &[node], self.demanded[node])?;
            }
            // The replacement's turn may be still to come, and until then its new users rely on all its known bits.
            self.demanded.grow(0, dag.len());
            self.demanded[replacement] = dag[node].ty.mask();
            dag.recompute_known(replacement);
            dag.replace(node, replacement);
            trace.rewrote(dag, Kind::Demanded(self.demanded[node]), rule, [node, replacement]);
            has_changed = true;
        }
        Ok(has_changed)
    }
}

/// The bits of a bitwise operation that one operand decides alone.
fn settled_by(op: Op, operand: Known) -> u64 {
    match op {
        Op::And => operand.zeros,
        Op::Or => operand.ones,
        _ => 0,
    }
}

fn simplify(dag: &mut Dag, context: &Context, node: NodeId, demanded: u64) -> Option<(&'static str, NodeId)> {
    let (op, ty, known) = (dag[node].op, dag[node].ty, dag[node].known);
    if op == Op::Load {
        return choose_extension(dag, node, demanded).map(|load| ("demanded_load_extension", load));
    }
    if ty.is_float() || dag[dag.operand(node, 0)].ty.is_wide() {
        return None;
    }
    if demanded & !(known.zeros | known.ones) == 0 {
        return Some(("demanded_bits_known", dag.constant(ty, known.ones as i64)));
    }
    if let Some(operand) = passed_through(dag, node, demanded) {
        return Some(("demanded_bits_unchanged", operand));
    }

    let input = dag.operand(node, 0);
    let is_within = |bits: u32| demanded <= low_mask(bits);
    match (op, dag.operation_with_constant(op, node)) {
        (Op::ZeroExtend | Op::SignExtend, _) if is_within(dag[input].ty.bits()) => {
            Some(("demanded_extension", dag.resize(Extension::Any, ty, input)))
        }
        (Op::Sra, Some((_, amount @ 0..64))) if is_within(ty.bits().saturating_sub(amount as u32)) => {
            Some(("demanded_logical_shift", dag.with_constant(Op::Srl, input, amount)))
        }
        // A `not` stays a `not`, and what does the work of one becomes one.
        (Op::Xor, Some((_, value))) if demanded & !(value as u64) == 0 => {
            (value != -1).then(|| ("demanded_not", dag.not(input)))
        }
        (Op::And | Op::Or | Op::Xor, Some((_, value))) if value as u64 & ty.mask() & !demanded != 0 => {
            let is_cheap = |value| context.target.is_cheap_immediate(op, ty.bits(), value);
            let shrunk = value & demanded as i64;
            (!is_cheap(value) || is_cheap(shrunk)).then(|| ("shrink_constant", dag.with_constant(op, input, shrunk)))
        }
        _ => None,
    }
}

/// An operand that equals `node` in the demanded bits.
fn passed_through(dag: &Dag, node: NodeId, demanded: u64) -> Option<NodeId> {
    let op = dag[node].op;
    if op == Op::SignExtendInReg {
        return (demanded <= low_mask(dag[node].int() as u32)).then(|| dag.operand(node, 0));
    }
    if !matches!(op, Op::And | Op::Or | Op::Xor | Op::Add | Op::Sub) {
        return None;
    }
    let [left, right] = dag.inputs(node);
    let changes_nothing = |kept: NodeId, other: NodeId| {
        let (matters, other) = (demanded & !settled_by(op, dag[kept].known), dag[other].known);
        match op {
            Op::And => matters & !other.ones == 0,
            Op::Or | Op::Xor => matters & other.possible() == 0,
            _ => demanded <= low_mask(other.trailing_zeros()),
        }
    };
    changes_nothing(left, right).then_some(left).or((op != Op::Sub && changes_nothing(right, left)).then_some(right))
}

/// Where no user wants a narrow load's own extension, gives it the one that a user is about to make.
fn choose_extension(dag: &mut Dag, load: NodeId, demanded: u64) -> Option<NodeId> {
    let (ty, memory) = (dag[load].ty, dag[load].memory());
    if memory.bits() >= ty.bits() || demanded > low_mask(memory.bits()) || !memory.is_plain() {
        return None;
    }
    let extends_sign =
        |user: NodeId| (dag[user].op, dag[user].detail) == (Op::SignExtendInReg, Detail::Int(memory.bits().into()));
    (!memory.sign_extends && dag.users(load).any(extends_sign))
        .then(|| dag.load(ty, dag.operand(load, 0), memory.extending(true)))
}
