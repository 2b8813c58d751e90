//! Follows the instructions of the IR through one DAG, as their nodes are rewritten away or folded into others.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dag::{Dag, NodeId, Op};
use crate::hooks::Emitter;

/// A combine may remove effects besides its root, as when stores merge. They are looked for this far from it.
const NEIGHBOURS: u32 = 128;
/// How many levels of operands are searched for a node to take over from one that has vanished.
const DEEPEST_HEIR: usize = 4;
/// A node that many instructions fold lists only so many of its lines for all but one of them.
const MOST_REPEATED: usize = 16;

/// Instructions go by their offsets in the source.
#[derive(Default)]
pub(super) struct Lines {
    /// Those whose work a node does, besides its own origin.
    taken_over: FxHashMap<NodeId, Vec<u32>>,
    /// The one whose whole result a node is.
    values: FxHashMap<NodeId, u32>,
    /// The dead nodes that have handed theirs on.
    settled: FxHashSet<NodeId>,
    /// Those that a selection has listed in full.
    listed: FxHashSet<NodeId>,
}

impl Lines {
    /// `definitions` has the number of each node that lowering has made for an instruction, and that instruction.
    pub(super) fn new(definitions: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut lines = Self::default();
        for (node, offset) in definitions {
            lines.taken_over.entry(NodeId(node)).or_default().push(offset);
            lines.values.entry(NodeId(node)).or_insert(offset);
        }
        lines
    }

    pub(super) fn value(&self, node: NodeId) -> Option<u32> {
        self.values.get(&node).copied()
    }

    fn of(&self, dag: &Dag, node: NodeId) -> impl Iterator<Item = u32> {
        // A leaf has the origin of whichever instruction was the first to use it.
        let own = (!dag[node].op.is_leaf()).then_some(dag[node].origin);
        own.into_iter().chain(self.taken_over.get(&node).into_iter().flatten().copied())
    }

    /// `after` has replaced `before`, and takes over from the nodes that have died with it. Returns their origins.
    pub(super) fn replaced(&mut self, dag: &Dag, before: NodeId, after: NodeId) -> Vec<u32> {
        let mut pending = vec![before];
        if dag[before].op.is_chained() {
            let around = before.0.saturating_sub(NEIGHBOURS)..(before.0 + NEIGHBOURS).min(dag.len() as u32);
            pending.extend(around.map(NodeId).filter(|&node| dag[node].op == Op::Store));
        }
        let (mut origins, mut heir) = (Vec::new(), self.taken_over.remove(&after).unwrap_or_default());
        while let Some(node) = pending.pop() {
            if !dag.is_live(node) && self.settled.insert(node) {
                let mut bequest = self.taken_over.remove(&node).unwrap_or_default();
                // Moving the shorter list keeps a long chain of rewrites near linear.
                if bequest.len() > heir.len() {
                    std::mem::swap(&mut bequest, &mut heir);
                }
                heir.append(&mut bequest);
                origins.extend((!dag[node].op.is_leaf()).then_some(dag[node].origin));
                pending.extend(dag.operands(node));
            }
        }
        heir.extend(&origins);
        self.taken_over.insert(after, heir);
        self.values.remove(&before).into_iter().for_each(|value| _ = self.values.entry(after).or_insert(value));
        origins
    }

    /// Legalization rebuilds nodes without a word. What they had taken over goes to a new node of the same origin.
    pub(super) fn catch_up(&mut self, dag: &Dag) {
        let mut orphans: Vec<_> = self.taken_over.keys().copied().filter(|&node| !dag.is_live(node)).collect();
        orphans.sort_unstable();
        let computations = dag.live_nodes().filter(|&node| !dag[node].op.is_leaf() && !orphans.is_empty());
        let heirs: FxHashMap<_, _> = computations.map(|node| (dag[node].origin, node)).collect();
        for orphan in orphans {
            let bequest = self.taken_over.remove(&orphan).unwrap_or_default();
            // An extension may vanish into the node that it extends.
            let mut sources = std::iter::successors(Some(orphan), |&node| dag.operands(node).next()).take(DEEPEST_HEIR);
            if let Some(&heir) = sources.find_map(|node| heirs.get(&dag[node].origin)) {
                self.taken_over.entry(heir).or_default().extend(bequest);
            }
        }
    }

    /// Those whose work the emitter's node does, now that it has been selected.
    pub(super) fn selected(&mut self, emitter: &Emitter, folded_load: Option<NodeId>) -> Vec<u32> {
        let (dag, mut offsets) = (emitter.dag, vec![emitter.dag[emitter.node].origin]);
        let (mut pending, mut seen) = (vec![emitter.node], FxHashSet::default());
        while let Some(node) = pending.pop() {
            let most = if self.listed.insert(node) { usize::MAX } else { MOST_REPEATED };
            offsets.extend(self.of(dag, node).take(most));
            let is_folded =
                |&it: &NodeId| !emitter.is_needed(it) && (!dag[it].op.is_chained() || Some(it) == folded_load);
            pending.extend(dag.operands(node).filter(is_folded).filter(|&operand| seen.insert(operand)));
        }
        offsets
    }
}
