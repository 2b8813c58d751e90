//! `-verify-combines`: evaluates a node and its replacement on the same inputs, and compares them.
//!
//! The inputs are whatever lies too far below the node or cannot be evaluated. They get edge and random values that
//! agree with their known bits. Memory holds random bytes, which the stores near the node overwrite and any other
//! effect on memory changes.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Rewrite;
use super::access::effects_before;
use crate::dag::evaluate::{Operation, sample};
use crate::dag::{Dag, Detail, NodeId, Op, Type};
use crate::rules::RuleSet;
use crate::support::bits::{low_mask, sign_extend};
use crate::support::diagnostic::Result;

const TRIALS: u64 = 48;
/// No pattern is deeper.
const DEEPEST: u32 = 32;
/// The most inputs that a report lists.
const MOST_SHOWN: usize = 12;

/// What a combine may change or rely on besides `node`: the accesses that lead up to an access. The last is `node`.
pub(super) fn surroundings(dag: &Dag, node: NodeId) -> Vec<NodeId> {
    let is_access = |&effect: &NodeId| matches!(dag[effect].op, Op::Load | Op::Store);
    let mut nodes = vec![node];
    if is_access(&node) {
        nodes.extend(effects_before(dag, node).take_while(is_access));
    }
    nodes.reverse();
    nodes
}

/// Checks a rewrite that is about to be made. `before` is from [`surroundings`].
#[cold]
pub(super) fn check(dag: &Dag, rules: &RuleSet, rewrite: &Rewrite, before: &[NodeId], demanded: u64) -> Result<()> {
    let (&node, earlier) = before.split_last().expect("a rewrite replaces a node");
    // A store may become several, or none.
    let chain = std::iter::successors(Some(node), |&effect| Some(dag.previous_effect(effect)));
    let mut made = vec![rewrite.replacement];
    if dag[node].op == Op::Store {
        made = chain.skip(1).take_while(|it| dag[*it].op == Op::Store && !before.contains(it)).collect();
        made.reverse();
    }
    let after: Vec<_> = earlier.iter().copied().filter(|&it| dag.is_live(it)).chain(made.iter().copied()).collect();
    // A float and its bits are unrelated inputs here.
    let stores_float = |node: NodeId| dag[node].op == Op::Store && dag[dag.operand(node, 0)].ty.is_float();
    let is_comparable = match made.last() {
        Some(&replacement) => stores_float(node) == stores_float(replacement),
        None => matches!(dag[dag.operand(node, 0)].ty, Type::Int(..=64)),
    };
    let Some(cone) = Cone::new(dag, before, &made).filter(|_| is_comparable) else {
        return Ok(());
    };
    let compared = demanded & low_mask(fixed_bits(dag, node));
    for seed in 0..TRIALS {
        let Some(trial) = cone.evaluate(seed) else { continue };
        let difference = match dag[node].op {
            Op::Store => (trial.traffic(before, &after).is_some_and(|old| trial.traffic(&after, &after) != Some(old)))
                .then(|| "the stores leave other bytes in memory".into()),
            Op::BrCond => {
                (trial.destination(node).is_some_and(|to| trial.destination(rewrite.replacement) != Some(to)))
                    .then(|| "the branch goes elsewhere".into())
            }
            op => {
                let [old, new] = [node, rewrite.replacement].map(|side| trial.values[&side]);
                let is_open = op == Op::Freeze && trial.values.get(&dag.operand(node, 0)) == Some(&None);
                let differs = old.is_some_and(|old| new.is_none_or(|new| !is_open && (old ^ new) & compared != 0));
                differs.then(|| format!("{node} is {}, but its replacement is {}", show(old), show(new)))
            }
        };
        if let Some(difference) = difference {
            let inputs = cone.order.iter().filter(|it| cone.inputs.contains(it) || dag[**it].op == Op::Load);
            let inputs: Vec<_> =
                inputs.take(MOST_SHOWN).map(|it| format!("{it} = {}", show(trial.values[it]))).collect();
            let with = if inputs.is_empty() { String::new() } else { format!("with {}, ", inputs.join(", ")) };
            let problem = rewrite.blame(rules, "changes a value").note(with + &difference);
            return Err(problem.help("-debug-only=dagcombine shows these nodes"));
        }
    }
    Ok(())
}

fn show(value: Option<u64>) -> String {
    value.map_or("poison".into(), |value| format!("{value:#x}"))
}

/// How many low bits a replacement must keep. It may choose those that an `any_extend` leaves open.
fn fixed_bits(dag: &Dag, node: NodeId) -> u32 {
    let inner = |&node: &NodeId| matches!(dag[node].op, Op::AnyExtend | Op::Truncate).then(|| dag.operand(node, 0));
    std::iter::successors(Some(node), inner).take(DEEPEST as usize).map(|it| dag[it].ty.bits()).min().unwrap_or(0)
}

fn is_evaluable(dag: &Dag, node: NodeId) -> bool {
    let is_plain_integer = |node: NodeId| matches!(dag[node].ty, Type::Int(..=64));
    match dag[node].op {
        Op::Store | Op::Br | Op::BrCond => true,
        Op::Constant | Op::Load => is_plain_integer(node),
        op => (op.is_arithmetic() || op == Op::BuildPair) && dag.operands(node).chain([node]).all(is_plain_integer),
    }
}

/// The nodes that the two sides of a rewrite depend on.
struct Cone<'a> {
    dag: &'a Dag,
    /// Each node after its operands.
    order: Vec<NodeId>,
    inputs: FxHashSet<NodeId>,
    /// The nodes of the old side, whose known bits a combine may rely on.
    old: FxHashSet<NodeId>,
    /// The node that is rewritten, after its surroundings.
    before: &'a [NodeId],
    /// Values near these are the likeliest to show a fault.
    constants: Vec<u64>,
}

impl<'a> Cone<'a> {
    /// `None` if the rewrite involves floats or wide integers in a way that cannot be followed.
    fn new(dag: &'a Dag, before: &'a [NodeId], made: &[NodeId]) -> Option<Self> {
        let (mut old, mut inputs): (FxHashSet<_>, _) = (before.iter().copied().collect(), FxHashSet::default());
        let mut queue: VecDeque<_> = before.iter().map(|&node| (node, 0)).collect();
        while let Some((node, depth)) = queue.pop_front() {
            if is_evaluable(dag, node) && (depth < DEEPEST || dag[node].op == Op::Constant) {
                queue.extend(dag.operands(node).filter(|&operand| old.insert(operand)).map(|it| (it, depth + 1)));
            } else {
                inputs.insert(node);
            }
        }

        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack: Vec<_> = before.iter().chain(made).rev().map(|&node| (node, false)).collect();
        while let Some((node, is_ready)) = stack.pop() {
            if is_ready {
                order.push(node);
            } else if seen.insert(node) {
                stack.push((node, true));
                if !inputs.contains(&node) {
                    is_evaluable(dag, node)
                        .then(|| stack.extend(dag.operands(node).map(|operand| (operand, false))))?;
                }
            }
        }

        let constants = order.iter().filter_map(|&node| dag.unsigned_value(node)).collect();
        (!inputs.contains(before.last()?)).then_some(Self { dag, order, inputs, old, before, constants })
    }

    /// `None` if the values contradict what is known of some node.
    fn evaluate(&self, seed: u64) -> Option<Trial<'a>> {
        let (dag, mut random) = (self.dag, Rng::with_seed(seed));
        let mut values = Values::default();
        for &node in &self.order {
            let (op, ty, known) = (dag[node].op, dag[node].ty, dag[node].known);
            let value = match op {
                _ if self.inputs.contains(&node) => Some(self.choose(node, &mut random)),
                Op::Store | Op::Br | Op::BrCond => continue,
                Op::Constant => dag.unsigned_value(node),
                Op::Load => values[&dag.operand(node, 0)].and_then(|address| self.load(node, address, &values, seed)),
                Op::BuildPair => dag
                    .operands(node)
                    .try_rfold(0u64, |high, piece| Some(high.unbounded_shl(dag[piece].ty.bits()) | values[&piece]?)),
                _ => {
                    let operands: Vec<_> = dag.operands(node).map(|operand| values[&operand]).collect();
                    Operation::of(dag, node).evaluate_with_poison(&operands, || random.u64(..))
                }
            };
            let is_relied_on = matches!(ty, Type::Int(..=64)) && self.old.contains(&node);
            if is_relied_on && value.is_some_and(|value| !known.admits(value)) {
                return None;
            }
            values.insert(node, value);
        }
        Some(Trial { dag, values, writer: self.history(self.before[0]).1, seed })
    }

    fn choose(&self, input: NodeId, random: &mut Rng) -> u64 {
        let (known, width) = (self.dag[input].known, self.dag[input].ty.bits().clamp(1, 64));
        let value = match random.choice(&self.constants) {
            // Slots and symbols lie far apart.
            _ if matches!(self.dag[input].op, Op::FrameIndex | Op::GlobalAddress) => random.u64(..),
            Some(constant) if random.u8(..4) == 0 => constant.wrapping_add_signed(random.i64(-1..=1)),
            _ => sample(random, width),
        };
        let value = sign_extend(value & !known.zeros | known.ones, width + 1 - known.sign_bits().min(width)) as u64;
        value & low_mask(width)
    }

    /// The stores among the surroundings that come before `node`, the nearest first, and then the last effect that
    /// may write.
    fn history(&self, node: NodeId) -> (Vec<NodeId>, NodeId) {
        let (dag, mut stores, mut effect) = (self.dag, Vec::new(), node);
        while dag[effect].op.is_chained() && effect != Dag::ENTRY {
            effect = dag.previous_effect(effect);
            match dag[effect].op {
                Op::Store if self.before.contains(&effect) => stores.push(effect),
                Op::Load | Op::CopyToReg => {}
                _ => break,
            }
        }
        (stores, effect)
    }

    fn load(&self, load: NodeId, address: u64, values: &Values, seed: u64) -> Option<u64> {
        let (dag, memory, (stores, writer)) = (self.dag, self.dag[load].memory(), self.history(load));
        let pointer = dag[dag.operand(load, 0)].ty;
        let byte = |address: u64| {
            for &store in &stores {
                let [value, start] = dag.inputs(store).map(|operand| values.get(&operand).copied().flatten());
                let index = address.wrapping_sub(start?) & pointer.mask();
                if index < dag[store].memory().bytes.into() {
                    return Some(value?.rotate_right(8 * index as u32) as u8);
                }
            }
            Some(byte_left_by(writer, address, seed))
        };
        let bytes = (0..memory.bytes.into()).map(|index| byte(address.wrapping_add(index) & pointer.mask()));
        let bits = bytes.rev().try_fold(0, |high, byte| Some(high << 8 | u64::from(byte?)))?;
        Some((if memory.sign_extends { sign_extend(bits, memory.bits()) as u64 } else { bits }) & dag[load].ty.mask())
    }
}

/// What is in memory after an effect that is not followed in detail.
fn byte_left_by(writer: NodeId, address: u64, seed: u64) -> u8 {
    let mut random = Rng::with_seed(FxBuildHasher.hash_one((address, writer, seed)));
    // Some trials have small bytes only, which loads with a known range need.
    (if seed.is_multiple_of(4) { random.u64(..4) / 3 } else { sample(&mut random, 8) }) as u8
}

/// `None` is poison.
type Values = FxHashMap<NodeId, Option<u64>>;

struct Trial<'a> {
    dag: &'a Dag,
    values: Values,
    /// The last effect before the surroundings that may write.
    writer: NodeId,
    seed: u64,
}

impl Trial<'_> {
    /// The stored bytes that the loads among `observers` read, then those that `accesses` change in memory.
    /// `None` if any address or stored value is poison.
    fn traffic(&self, accesses: &[NodeId], observers: &[NodeId]) -> Option<Vec<(u64, u8)>> {
        let (dag, mut memory, mut seen) = (self.dag, BTreeMap::new(), Vec::new());
        for &access in accesses {
            let pointer = dag.operand(access, dag.operand_count(access) - 1);
            for index in 0..u32::from(dag[access].memory().bytes) {
                let address = self.values.get(&pointer)?.as_ref()?.wrapping_add(index.into()) & dag[pointer].ty.mask();
                if dag[access].op == Op::Store {
                    memory.insert(address, self.values[&dag.operand(access, 0)]?.rotate_right(8 * index) as u8);
                } else if observers.contains(&access) {
                    seen.extend(memory.get(&address).map(|&byte| (address, byte)));
                }
            }
        }
        memory.retain(|&address, byte| *byte != byte_left_by(self.writer, address, self.seed));
        Some(seen.into_iter().chain(memory).collect())
    }

    fn destination(&self, branch: NodeId) -> Option<u32> {
        let Detail::Blocks(taken, otherwise) = self.dag[branch].detail else { return None };
        let is_taken = self.dag[branch].op == Op::Br || self.values[&self.dag.operand(branch, 0)]? != 0;
        Some(if is_taken { taken.0 } else { otherwise.0 })
    }
}
