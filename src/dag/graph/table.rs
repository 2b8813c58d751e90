//! The hash table that holds each pure node once.
//!
//! So equal ids mean equal computations, and a rule can test "same operand" with `==`. A node whose operand is
//! replaced leaves the table until [`Dag::refresh`] finds its twin or puts it back.

use std::hash::{Hash, Hasher};

use super::{Dag, END, Slot};
use crate::dag::{Detail, Node, NodeId, Op, Type};

const FEWEST_BUCKETS: usize = 64;

impl Dag {
    pub(super) fn empty_table(&mut self) {
        self.buckets.clear();
        self.buckets.resize(FEWEST_BUCKETS, END);
    }

    /// The node for an operation: a new one if it is chained, or else one that is alike if there is any.
    #[inline]
    pub(crate) fn node(&mut self, op: Op, ty: Type, operands: &[NodeId], detail: Detail) -> NodeId {
        if op.is_chained() {
            return self.chained(op, ty, operands, detail);
        }
        // The commonest counts of operands get code with no loops.
        let hash = hash_of(op, ty, operands, detail);
        match *operands {
            [] => self.pure(hash, op, ty, [], detail),
            [left, right] => self.pure(hash, op, ty, [left, right], detail),
            _ => self.pure(hash, op, ty, operands, detail),
        }
    }

    /// The node for an operation on two values, if the block has it.
    pub(crate) fn existing(&self, op: Op, left: NodeId, right: NodeId) -> Option<NodeId> {
        let (ty, operands) = (self[left].ty, [left, right]);
        self.find(hash_of(op, ty, &operands, Detail::None), op, ty, &operands, Detail::None)
    }

    #[inline(never)]
    fn pure(&mut self, hash: u32, op: Op, ty: Type, operands: impl AsRef<[NodeId]>, detail: Detail) -> NodeId {
        self.find(hash, op, ty, operands.as_ref(), detail).unwrap_or_else(|| {
            let node = self.allocate(op, ty, operands.as_ref(), detail, [hash, END]);
            self.enter(node);
            node
        })
    }

    /// Whether a pure node has had an operand replaced since it was made or refreshed.
    pub(crate) fn is_stale(&self, node: NodeId) -> bool {
        !self.slots[node].is_hashed && !self[node].op.is_chained()
    }

    /// Brings a stale node up to date with its operands. Returns an older node that has become alike, if there is one.
    pub(crate) fn refresh(&mut self, node: NodeId) -> Option<NodeId> {
        let Node { op, ty, detail, .. } = self[node];
        self.recompute_known(node);
        let operands = self.operand_list(node);
        let hash = hash_of(op, ty, &operands, detail);
        let twin = self.find(hash, op, ty, &operands, detail);
        if twin.is_none() {
            self.slots[node].links[0] = hash;
            self.enter(node);
        }
        twin
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    fn find(&self, hash: u32, op: Op, ty: Type, operands: &[NodeId], detail: Detail) -> Option<NodeId> {
        let mut candidate = self.buckets[self.bucket(hash)];
        while let Some(Slot { node, links, .. }) = self.slots.get(candidate as usize) {
            if links[0] == hash
                && (node.op, node.ty, node.detail) == (op, ty, detail)
                && self.operands(NodeId(candidate)).eq(operands.iter().copied())
            {
                return Some(NodeId(candidate));
            }
            candidate = links[1];
        }
        None
    }

    /// Puts a node whose hash is up to date in the table.
    #[inline(always)]
    fn enter(&mut self, node: NodeId) {
        if self.slots.len() > self.buckets.len() {
            self.grow_table();
        }
        self.add_to_bucket(node);
    }

    #[cold]
    fn grow_table(&mut self) {
        self.buckets.clear();
        self.buckets.resize(4 * self.slots.len().next_power_of_two(), END);
        for node in self.slots.ids() {
            if self.slots[node].is_hashed {
                self.add_to_bucket(node);
            }
        }
    }

    #[inline(always)]
    fn add_to_bucket(&mut self, node: NodeId) {
        let bucket = self.bucket(self.slots[node].links[0]);
        let slot = &mut self.slots[node];
        (slot.is_hashed, slot.links[1]) = (true, std::mem::replace(&mut self.buckets[bucket], node.0));
    }

    pub(super) fn withdraw(&mut self, node: NodeId) {
        if !std::mem::take(&mut self.slots[node].is_hashed) {
            return;
        }
        let [hash, next] = self.slots[node].links;
        let bucket = self.bucket(hash);
        let mut before = NodeId(self.buckets[bucket]);
        if before == node {
            self.buckets[bucket] = next;
            return;
        }
        while self.slots[before].links[1] != node.0 {
            before = NodeId(self.slots[before].links[1]);
        }
        self.slots[before].links[1] = next;
    }
}

#[inline(always)]
fn hash_of(op: Op, ty: Type, operands: &[NodeId], detail: Detail) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write_u32(ty.bits() << 8 | op as u32);
    operands.iter().for_each(|operand| hasher.write_u32(operand.0));
    detail.hash(&mut hasher);
    hasher.finish() as u32
}
