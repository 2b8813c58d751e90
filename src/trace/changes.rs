//! Finds what each rewrite has changed in a DAG, so that the page can draw every step.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::dag::{Dag, NodeId, Op};
use crate::support::index::IndexVec;

/// Each comparison looks at every node. A block with more is too large for a page anyway.
pub(super) const MOST_NODES: usize = 30_000;

/// A hash of each node as it was last reported.
#[derive(Default)]
pub(super) struct Shadow(IndexVec<NodeId, Option<u64>>);

impl Shadow {
    pub(super) fn reset(&mut self, dag: &Dag, reported: impl Iterator<Item = NodeId>) {
        self.0.reset(None, dag.len());
        reported.for_each(|node| self.0[node] = fingerprint(dag, node));
    }

    /// The nodes that are new or different, and those that are gone.
    pub(super) fn catch_up(&mut self, dag: &Dag) -> (Vec<NodeId>, Vec<NodeId>) {
        if dag.len() > MOST_NODES {
            return Default::default();
        }
        self.0.grow(None, dag.len());
        let has_changed = |&node: &NodeId| {
            let now = fingerprint(dag, node);
            std::mem::replace(&mut self.0[node], now) != now
        };
        (0..dag.len() as u32).map(NodeId).filter(has_changed).partition(|&node| fingerprint(dag, node).is_some())
    }
}

fn fingerprint(dag: &Dag, node: NodeId) -> Option<u64> {
    let op = dag[node].op;
    (dag.is_live(node) && !dag.is_unused(node) && (!op.is_leaf() || op == Op::CopyFromReg)).then(|| {
        let mut hasher = rustc_hash::FxBuildHasher.build_hasher();
        let previous = (op.is_chained() && op != Op::EntryToken).then(|| dag.previous_effect(node));
        (dag[node].detail, previous).hash(&mut hasher);
        dag.operands(node).for_each(|operand| operand.hash(&mut hasher));
        hasher.finish()
    })
}
