//! Orders in which to visit a DAG.

use super::{Dag, NodeId};
use crate::support::index::IndexVec;

/// Scratch space for the walks, kept from block to block.
#[derive(Default)]
pub(crate) struct Order {
    nodes: Vec<NodeId>,
    stack: Vec<(NodeId, usize)>,
    /// When a node is due, as an offset in the source; `UNSEEN` until the walk reaches it.
    due: IndexVec<NodeId, u32>,
}

const UNSEEN: u32 = u32::MAX;

impl Order {
    /// The nodes that the chain needs and perhaps others, except leaves, each after its operands and the effects
    /// before it.
    pub(crate) fn topological(&mut self, dag: &Dag) -> &[NodeId] {
        self.nodes.clear();
        if dag.is_as_built() {
            dag.live_nodes().skip(1).filter(|&node| !dag[node].op.is_leaf()).for_each(|node| self.nodes.push(node));
            return &self.nodes;
        }
        self.due.reset(UNSEEN, dag.len());
        for effect in dag.effects() {
            let (mut node, mut position) = (effect, 0);
            self.due[effect] = dag[effect].origin;
            loop {
                if position < dag.operand_count(node) {
                    let operand = dag.operand(node, position);
                    position += 1;
                    if self.due[operand] == UNSEEN && !dag[operand].op.is_leaf() {
                        debug_assert!(!dag[operand].op.is_chained(), "{effect} needs a later effect, {operand}");
                        self.due[operand] = dag[operand].origin;
                        self.stack.push((node, position));
                        (node, position) = (operand, 0);
                    }
                    continue;
                }
                self.nodes.push(node);
                let Some(user) = self.stack.pop() else { break };
                (node, position) = user;
            }
        }
        &self.nodes
    }

    /// The topological order that is nearest to the order of the source.
    pub(crate) fn as_in_source(&mut self, dag: &Dag) -> &[NodeId] {
        self.topological(dag);
        if dag.is_as_built() {
            return &self.nodes;
        }
        let mut next_effect = UNSEEN;
        for &node in self.nodes.iter().rev() {
            if dag[node].op.is_chained() {
                next_effect = next_effect.min(self.due[node]);
                self.due[node] = next_effect;
            }
            for operand in dag.operands(node) {
                self.due[operand] = self.due[operand].min(self.due[node]);
            }
        }
        if !self.nodes.is_sorted_by_key(|&node| self.due[node]) {
            self.nodes.sort_by_key(|&node| self.due[node]);
        }
        &self.nodes
    }
}
