//! Splits loads and stores that are misaligned, or whose size is no power of two.

use crate::dag::{Dag, Memory, NodeId, Op};
use crate::hooks::Legality;

pub(super) fn is_legal(memory: Memory, legality: &Legality) -> bool {
    memory.bytes.is_power_of_two() && (memory.is_aligned() || legality.allows_misaligned)
}

/// The size of the lower of the two accesses that `memory` becomes.
fn lower_bytes(memory: Memory) -> u32 {
    u32::from(memory.bytes).next_power_of_two() / 2
}

pub(super) fn split_load(dag: &mut Dag, node: NodeId) -> NodeId {
    let (ty, memory, address) = (dag[node].ty, dag[node].memory(), dag.operand(node, 0));
    let lower = lower_bytes(memory);
    let low = dag.load(ty, address, memory.part(0, lower));
    let address = dag.offset(address, lower);
    let high =
        dag.load(ty, address, memory.part(lower, u32::from(memory.bytes) - lower).extending(memory.sign_extends));
    let high = dag.with_constant(Op::Shl, high, 8 * lower);
    dag.binary(Op::Or, high, low)
}

pub(super) fn split_store(dag: &mut Dag, node: NodeId) -> NodeId {
    let (memory, [value, address]) = (dag[node].memory(), dag.inputs(node));
    let lower = lower_bytes(memory);
    dag.store(value, address, memory.part(0, lower));
    let (high, address) = (dag.with_constant(Op::Srl, value, 8 * lower), dag.offset(address, lower));
    dag.store(high, address, memory.part(lower, u32::from(memory.bytes) - lower))
}
