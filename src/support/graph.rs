//! Control-flow graphs over dense node numbers: orders, predecessors, dominators and loops.
//!
//! Everything is iterative and near linear. Nodes that the entry does not reach take no part: they are nobody's
//! predecessor, dominate nothing and belong to no loop.

use super::index::{Idx, IndexVec, index_type};

const NONE: u32 = u32::MAX;

/// A list for each of a run of keys, all in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// Groups `pairs` by their keys, which are below `keys`, keeping their order.
    pub(crate) fn new(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0u32; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..keys + 2 {
            starts[key] += starts[key - 1];
        }
        let mut items = pairs.clone().next().map_or(Vec::new(), |(_, any)| vec![any; starts[keys + 1] as usize]);
        pairs.for_each(|(key, item)| {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        Self { starts, items }
    }

    #[inline]
    pub(crate) fn get(&self, key: usize) -> &[T] {
        let bounds = &self.starts[key..key + 2];
        &self.items[bounds[0] as usize..bounds[1] as usize]
    }

    /// How many items there are in all.
    pub(crate) fn total(&self) -> usize {
        self.items.len()
    }
}

/// What a depth-first search finds.
#[derive(Clone, Debug)]
pub(crate) struct Search<N> {
    /// The reachable nodes in reverse postorder. Of two independent successors, the first comes first.
    pub(crate) order: Vec<N>,
    /// Each node's place in `order`.
    pub(crate) positions: IndexVec<N, u32>,
    /// The nodes as they were found, each with its parent's place in this list.
    tree: Vec<(N, u32)>,
}

impl<N: Idx> Search<N> {
    /// Searches the nodes below `count`, and shows each edge to `visit`.
    pub(crate) fn new<S: IntoIterator<Item = N>>(
        count: usize,
        entry: N,
        mut successors: impl FnMut(N) -> S,
        mut visit: impl FnMut(N, N),
    ) -> Self {
        let mut positions = IndexVec::filled(NONE, count);
        let (mut order, mut tree) = (Vec::with_capacity(count), Vec::with_capacity(count));
        // Each entry is a node to enter from that parent, or to leave if it has none.
        let mut stack = Vec::with_capacity(count + 2);
        stack.push((entry, 0));
        while let Some((node, parent)) = stack.pop() {
            if parent == NONE {
                order.push(node);
            } else if positions[node] == NONE {
                let place = tree.len() as u32;
                positions[node] = place;
                tree.push((node, parent));
                stack.push((node, NONE));
                for next in successors(node) {
                    visit(node, next);
                    if positions[next] == NONE {
                        stack.push((next, place));
                    }
                }
            }
        }
        order.reverse();
        for (position, &node) in order.iter().enumerate() {
            positions[node] = position as u32;
        }
        Self { order, positions, tree }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Graph<N> {
    search: Search<N>,
    predecessors: Groups<N>,
}

impl<N: Idx> Graph<N> {
    /// The graph of the nodes below `count`. An edge that `successors` gives twice is listed twice.
    pub(crate) fn new<S: IntoIterator<Item = N>>(count: usize, entry: N, successors: impl FnMut(N) -> S) -> Self {
        let mut edges = Vec::with_capacity(2 * count);
        let search = Search::new(count, entry, successors, |from, to| edges.push((from, to)));
        Self { search, predecessors: Groups::new(count, edges.iter().map(|&(from, to)| (to.index(), from))) }
    }

    /// See [`Search::order`].
    pub(crate) fn order(&self) -> &[N] {
        &self.search.order
    }

    /// A node's place in [`Self::order`].
    #[inline]
    pub(crate) fn position(&self, node: N) -> u32 {
        self.search.positions[node]
    }

    #[inline]
    pub(crate) fn is_reachable(&self, node: N) -> bool {
        self.position(node) != NONE
    }

    #[inline]
    pub(crate) fn predecessors(&self, node: N) -> &[N] {
        self.predecessors.get(node.index())
    }
}

/// The places that a subtree takes in a preorder walk of its tree.
#[derive(Clone, Copy, Debug)]
struct Subtree {
    start: u32,
    size: u32,
}

impl Subtree {
    #[inline]
    fn holds(self, other: Self) -> bool {
        other.start.wrapping_sub(self.start) < self.size
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Dominators<N> {
    nodes: IndexVec<N, (u32, Subtree)>,
    preorder: Vec<N>,
}

impl<N: Idx> Dominators<N> {
    pub(crate) fn new(graph: &Graph<N>) -> Self {
        let mut nodes = IndexVec::filled((NONE, Subtree { start: NONE, size: 0 }), graph.search.positions.len());
        let search = lengauer_tarjan(graph);
        for (&(node, _), vertex) in graph.search.tree.iter().zip(&search).skip(1) {
            nodes[node].0 = graph.search.tree[vertex.dominator as usize].0.index() as u32;
        }
        // Going backwards, each subtree is placed by how far before the end of its parent's it starts.
        for &node in graph.search.order[1..].iter().rev() {
            nodes[node].1.size += 1;
            let (parent, subtree) = nodes[node];
            nodes[N::new(parent as usize)].1.size += subtree.size;
            nodes[node].1.start = nodes[N::new(parent as usize)].1.size;
        }
        let mut preorder = graph.search.order.clone();
        nodes[graph.search.order[0]].1 = Subtree { start: 0, size: preorder.len() as u32 };
        for &node in &graph.search.order[1..] {
            let parent = nodes[N::new(nodes[node].0 as usize)].1;
            nodes[node].1.start = parent.start + parent.size - nodes[node].1.start;
            preorder[nodes[node].1.start as usize] = node;
        }
        Self { nodes, preorder }
    }

    /// The immediate dominator.
    #[inline]
    pub(crate) fn parent(&self, node: N) -> Option<N> {
        let parent = self.nodes[node].0;
        (parent != NONE).then(|| N::new(parent as usize))
    }

    /// Whether every path to `below` passes `above`. A node dominates itself.
    #[inline]
    pub(crate) fn dominates(&self, above: N, below: N) -> bool {
        self.nodes[above].1.holds(self.nodes[below].1)
    }

    /// The reachable nodes, each followed at once by those it dominates; siblings are in reverse postorder.
    pub(crate) fn preorder(&self) -> &[N] {
        &self.preorder
    }

    /// The nearest node that dominates both, in as many steps as it lies above `first`.
    pub(crate) fn common(&self, mut first: N, second: N) -> N {
        while !self.dominates(first, second) {
            first = self.parent(first).expect("the entry dominates every reachable node");
        }
        first
    }
}

/// A node's state in the Lengauer-Tarjan algorithm. Every field is a place in the search tree.
#[derive(Clone, Copy)]
struct Vertex {
    semi: u32,
    dominator: u32,
    ancestor: u32,
    /// The vertex with the least semidominator on the way to `ancestor`.
    best: u32,
    /// The vertices that this one semidominates, as a linked list.
    bucket: u32,
    next: u32,
}

fn lengauer_tarjan<N: Idx>(graph: &Graph<N>) -> Vec<Vertex> {
    let count = graph.search.tree.len();
    let mut places = IndexVec::<N, u32>::filled(NONE, graph.search.positions.len());
    let mut vertices = Vec::with_capacity(count);
    for (place, &(node, parent)) in (0..).zip(&graph.search.tree) {
        places[node] = place;
        vertices.push(Vertex { semi: place, dominator: 0, ancestor: parent, best: place, bucket: NONE, next: NONE });
    }
    let mut path = Vec::new();
    // The vertices past `current` are linked to their ancestors.
    let mut evaluate = |vertices: &mut [Vertex], start: u32, current: usize| {
        let mut at = start as usize;
        while vertices[at].ancestor as usize > current {
            path.push(at);
            at = vertices[at].ancestor as usize;
        }
        while let Some(below) = path.pop() {
            if vertices[vertices[at].best as usize].semi < vertices[vertices[below].best as usize].semi {
                vertices[below].best = vertices[at].best;
            }
            vertices[below].ancestor = vertices[at].ancestor;
            at = below;
        }
        vertices[start as usize].best
    };
    for current in (0..count).rev() {
        let mut waiting = vertices[current].bucket;
        while waiting != NONE {
            let best = evaluate(&mut vertices, waiting, current);
            let is_lower = vertices[best as usize].semi < current as u32;
            vertices[waiting as usize].dominator = if is_lower { best } else { current as u32 };
            waiting = vertices[waiting as usize].next;
        }
        let mut semi = vertices[current].semi;
        for &predecessor in graph.predecessors(graph.search.tree[current].0) {
            let mut candidate = places[predecessor];
            if candidate as usize > current {
                let best = evaluate(&mut vertices, candidate, current);
                candidate = vertices[best as usize].semi;
            }
            semi = semi.min(candidate);
        }
        vertices[current].semi = semi;
        vertices[current].next = std::mem::replace(&mut vertices[semi as usize].bucket, current as u32);
    }
    for current in 1..count {
        let Vertex { semi, dominator, .. } = vertices[current];
        if dominator != semi {
            vertices[current].dominator = vertices[dominator as usize].dominator;
        }
    }
    vertices
}

index_type! {
    /// A natural loop. An inner loop has a lower number than those around it.
    LoopId, "loop"
}

#[derive(Clone, Debug)]
pub(crate) struct Loop<N> {
    pub(crate) header: N,
    pub(crate) parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub(crate) depth: u32,
    subtree: Subtree,
}

/// The natural loops, one for each header. A cycle with several entries is not a loop.
#[derive(Clone, Debug)]
pub(crate) struct Loops<N> {
    pub(crate) all: IndexVec<LoopId, Loop<N>>,
    innermost: IndexVec<N, Option<LoopId>>,
}

impl<N: Idx> Loops<N> {
    pub(crate) fn new(graph: &Graph<N>, dominators: &Dominators<N>) -> Self {
        let mut all = IndexVec::<LoopId, Loop<N>>::default();
        let mut innermost = IndexVec::<N, Option<LoopId>>::filled(None, graph.search.positions.len());
        // A union-find forest that leads from a loop to the outermost one found around it so far.
        let mut outer = IndexVec::<LoopId, LoopId>::default();
        let mut pending = Vec::new();
        for &header in graph.search.order.iter().rev() {
            for &from in graph.predecessors(header) {
                if dominators.dominates(header, from) {
                    pending.push(from);
                }
            }
            if pending.is_empty() {
                continue;
            }
            let id = all.push(Loop { header, parent: None, depth: 1, subtree: Subtree { start: 0, size: 1 } });
            outer.push(id);
            innermost[header] = Some(id);
            while let Some(node) = pending.pop() {
                let Some(mut inner) = innermost[node] else {
                    innermost[node] = Some(id);
                    pending.extend_from_slice(graph.predecessors(node));
                    continue;
                };
                while outer[inner] != inner {
                    outer[inner] = outer[outer[inner]];
                    inner = outer[inner];
                }
                if inner != id {
                    outer[inner] = id;
                    all[inner].parent = Some(id);
                    all[inner].subtree.start = all[id].subtree.size;
                    all[id].subtree.size += all[inner].subtree.size;
                    pending.extend_from_slice(graph.predecessors(all[inner].header));
                }
            }
        }
        let mut next_root = 0;
        for id in all.ids().rev() {
            if let Some(parent) = all[id].parent {
                all[id].depth = all[parent].depth + 1;
                all[id].subtree.start += all[parent].subtree.start;
            } else {
                all[id].subtree.start = next_root;
                next_root += all[id].subtree.size;
            }
        }
        Self { all, innermost }
    }

    #[inline]
    pub(crate) fn innermost(&self, node: N) -> Option<LoopId> {
        self.innermost[node]
    }

    /// How many loops are around `node`.
    #[inline]
    pub(crate) fn depth(&self, node: N) -> u32 {
        self.innermost[node].map_or(0, |id| self.all[id].depth)
    }

    /// Whether `node` is in the loop `id` or one inside it.
    #[inline]
    pub(crate) fn contains(&self, id: LoopId, node: N) -> bool {
        self.innermost[node].is_some_and(|inner| self.all[id].subtree.holds(self.all[inner].subtree))
    }

    /// The loop that `node` is the header of.
    #[inline]
    pub(crate) fn headed_by(&self, node: N) -> Option<LoopId> {
        self.innermost[node].filter(|&id| self.all[id].header.index() == node.index())
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;

    use super::*;

    index_type!(Node, "n");

    fn reached(edges: &[Vec<Node>], from: Node, avoiding: Option<Node>) -> Vec<bool> {
        let mut seen = vec![false; edges.len()];
        let mut pending = vec![from];
        while let Some(node) = pending.pop() {
            if Some(node) != avoiding && !std::mem::replace(&mut seen[node.index()], true) {
                pending.extend(&edges[node.index()]);
            }
        }
        seen
    }

    #[test]
    fn random_graphs_agree_with_the_definitions() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let count = random.u32(1..14);
            let edges: Vec<Vec<Node>> =
                (0..count).map(|_| (0..random.u32(1..4)).map(|_| Node(random.u32(..count))).collect()).collect();
            let graph = Graph::new(edges.len(), Node(0), |node| edges[node.index()].iter().copied());
            let dominators = Dominators::new(&graph);
            let loops = Loops::new(&graph, &dominators);
            for &above in graph.order() {
                let around = reached(&edges, Node(0), Some(above));
                for &below in graph.order() {
                    assert_eq!(dominators.dominates(above, below), !around[below.index()], "{edges:?}");
                    let onward = reached(&edges, below, Some(above));
                    let closes_loop =
                        |&latch: &Node| !around[latch.index()] && (below == above || onward[latch.index()]);
                    let is_inside = loops.headed_by(above).is_some_and(|id| loops.contains(id, below));
                    assert_eq!(is_inside, graph.predecessors(above).iter().any(closes_loop), "{edges:?}");
                }
            }
        }
    }

    /// These are too large for the test above, and have longer paths to compress.
    #[test]
    fn dominators_agree_with_petgraph() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let count = random.u32(1..300);
            let reach = random.u32(1..=count);
            let mut edges: Vec<Vec<Node>> = Vec::new();
            for from in 0..count {
                let near = from.saturating_sub(reach)..count.min(from + 2 * reach);
                edges.push((0..random.u32(1..4)).map(|_| Node(random.u32(near.clone()))).collect());
                edges[from as usize].extend((from + 1 < count && random.u8(..8) > 0).then_some(Node(from + 1)));
            }
            let ours = Dominators::new(&Graph::new(edges.len(), Node(0), |node| edges[node.index()].iter().copied()));
            let pairs = (0u32..).zip(&edges).flat_map(|(from, targets)| targets.iter().map(move |to| (from, to.0)));
            let theirs = simple_fast(&petgraph::Graph::<(), ()>::from_edges(pairs), 0.into());
            for node in 0..count {
                let expected = theirs.immediate_dominator(node.into()).map(|parent| Node::new(parent.index()));
                assert_eq!(ours.parent(Node(node)), expected, "{node} in {edges:?}");
            }
        }
    }

    #[test]
    fn a_deep_nest_does_not_overflow_the_stack() {
        let depth = 100_000;
        let graph = Graph::new(2 * depth as usize, Node(0), |Node(at)| {
            let onward = (at + 1 < 2 * depth).then_some(Node(at + 1));
            onward.into_iter().chain((at >= depth).then(|| Node(2 * depth - 1 - at)))
        });
        assert_eq!(Loops::new(&graph, &Dominators::new(&graph)).depth(Node(depth)), depth);
    }
}
