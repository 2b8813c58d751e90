//! Drops the loads and stores that an access just before or after them makes needless.

use super::access::Access;
use crate::dag::{Dag, NodeId, Op};
use crate::hooks::Context;

/// The nearest of the accesses before `access` that `is_wanted`, unless one in between `is_obstacle`.
fn nearest(
    dag: &Dag,
    access: Access,
    is_wanted: impl Fn(Access) -> bool,
    is_obstacle: impl Fn(Access) -> bool,
) -> Option<Access> {
    access.earlier(dag).find(|&other| is_wanted(other) || is_obstacle(other)).filter(|&other| is_wanted(other))
}

/// The same, where the obstacles are the stores that may touch the same bytes.
fn while_unchanged(dag: &Dag, access: Access, is_wanted: impl Fn(Access) -> bool) -> Option<Access> {
    nearest(dag, access, is_wanted, |other| other.is_store(dag) && !other.is_apart_from(access, dag))
}

/// Takes a load's value from an earlier load or store of the same bytes.
pub(super) fn reuse_access(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let (load, ty) = (Access::of(dag, node)?, dag[node].ty);
    let has_value = |other: Access| {
        other.has_bytes_of(load)
            && if other.is_store(dag) {
                let stored = dag[dag.operand(other.node, 0)].ty;
                stored == ty || !stored.is_float() && !ty.is_float()
            } else {
                // What is assumed of an `i1` need not hold for the byte, so the facts have to agree.
                (dag[other.node].ty, dag[other.node].known, other.memory.sign_extends)
                    == (ty, dag[node].known, load.memory.sign_extends)
            }
    };
    let source = while_unchanged(dag, load, has_value)?;
    if !source.is_store(dag) {
        return Some(source.node);
    }
    let (stored, extension) = (dag.operand(source.node, 0), load.memory.extension());
    let resized = dag.resize(extension, ty, stored);
    Some(dag.extend_in_register(extension, load.memory.bits(), resized))
}

/// Drops a store of what has just been loaded from there, or stored there.
pub(super) fn drop_idle_store(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let value = Some(dag.operand(node, 0)).filter(|&value| dag[value].op == Op::Load || !dag.has_one_use(value))?;
    let store = Access::of(dag, node)?;
    let holds_value = |other: Access| {
        other.has_bytes_of(store) && value == if other.is_store(dag) { dag.operand(other.node, 0) } else { other.node }
    };
    while_unchanged(dag, store, holds_value).map(|_| Dag::ENTRY)
}

/// Drops an earlier store to the bytes of this one, unless something in between may read them.
pub(super) fn drop_overwritten_store(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let store = Access::of(dag, node)?;
    let is_overwritten = |other: Access| other.is_store(dag) && store.covers(other);
    let may_read = |other: Access| dag[other.node].op == Op::Load && !other.is_apart_from(store, dag);
    let dead = nearest(dag, store, is_overwritten, may_read)?;
    let [value, address] = dag.inputs(node);
    let again = dag.store(value, address, store.memory);
    dag.remove(dead.node);
    Some(again)
}
