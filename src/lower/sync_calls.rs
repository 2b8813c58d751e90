//! Atomic updates on a machine that has no instruction for them, but whose features declare them free of locks.
//!
//! Loads and stores are then plain ones, so updates must call `__sync_*`: the `__atomic_*` routines may take a lock.

use super::Builder;
use crate::dag::{Detail, Extension, NodeId, Op, Ordering, Type};
use crate::ir::AtomicOp;

impl Builder<'_, '_> {
    /// The read-modify-write or compare-and-swap that `detail` describes. It gives the old value.
    pub(super) fn call_sync(&mut self, detail: Detail, address: NodeId, values: &[NodeId]) -> NodeId {
        let (memory, op) = match detail {
            Detail::Rmw(memory, op) => (memory, Some(op)),
            Detail::Memory(memory) => (memory, None),
            _ => unreachable!("an atomic update has an access"),
        };
        let name = match op {
            None => "val_compare_and_swap".into(),
            Some(AtomicOp::Xchg) => "lock_test_and_set".into(),
            Some(op) => format!("fetch_and_{op:?}").to_lowercase(),
        };
        let is_signed = matches!(op, Some(AtomicOp::Max | AtomicOp::Min)) && memory.bits() < 32;
        let extend = |&value| if is_signed { self.dag.resize(Extension::Sign, Type::I32, value) } else { value };
        let arguments = Vec::from_iter([address].into_iter().chain(values.iter().map(extend)));
        // Not every library's routines are barriers themselves.
        if memory.ordering.releases() {
            self.dag.effect(Op::Fence, &[], Detail::Fence(Ordering::Sequential));
        }
        let old = self.call_library(&format!("__sync_{name}_{}", memory.bytes), &arguments, Type::int(memory.bits()));
        if memory.ordering.acquires() {
            self.dag.effect(Op::Fence, &[], Detail::Fence(Ordering::Sequential));
        }
        old
    }
}
