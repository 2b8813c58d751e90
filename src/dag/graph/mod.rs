//! The arena that holds the DAG of one basic block.
//!
//! Each use list mirrors the operand lists. Nodes with effects lie on one chain, in the order of the source, from the
//! entry token to the terminator.

mod table;
mod touched;

use smallvec::SmallVec;

use super::sketch::Mark;
use super::{Asm, AsmId, CallId, CallSite, Detail, Known, Node, NodeId, Op, OpSet, Sketch, Type};
use crate::support::index::{Idx, IndexVec};

/// Ends a list of uses or of nodes.
const END: u32 = u32::MAX;
const ENTRY: NodeId = NodeId(0);

/// One operand of one node, linked with the other uses of the same value.
#[derive(Clone, Copy)]
struct Use {
    value: NodeId,
    user: NodeId,
    previous: u32,
    next: u32,
}

struct Slot {
    node: Node,
    mark: Mark,
    /// Its first two operands, which are asked for most. The entry token stands in for those that it lacks.
    nearest: [NodeId; 2],
    first_operand: u32,
    operand_count: u32,
    first_use: u32,
    use_count: u32,
    /// For a pure node, its hash and the next node in its bucket. For a chained one, its neighbours on the
    /// chain, which is a ring through the entry token.
    links: [u32; 2],
    is_live: bool,
    is_hashed: bool,
    is_touched: bool,
}

#[derive(Default)]
pub(crate) struct Dag {
    slots: IndexVec<NodeId, Slot>,
    uses: Vec<Use>,
    buckets: Vec<u32>,
    /// Nodes that are new or have a new operand, oldest first.
    touched: Vec<NodeId>,
    doomed: Vec<NodeId>,
    ops_seen: OpSet,
    /// One bit for each `width_class`.
    widths_seen: u8,
    /// No operand has been replaced and no effect inserted, so the order of the slots is that of the source.
    is_as_built: bool,
    origin: u32,
    /// New effects go on the chain just before this node; before the entry token means at the end.
    cursor: NodeId,
    pub(crate) calls: IndexVec<CallId, CallSite>,
    pub(crate) asms: IndexVec<AsmId, Asm>,
}

impl std::ops::Index<NodeId> for Dag {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.slots[id].node
    }
}

impl Dag {
    /// The start of the chain. An effect that is replaced by it just goes.
    pub(crate) const ENTRY: NodeId = ENTRY;

    /// Empties the arena for the next block, keeping its memory.
    pub(crate) fn reset(&mut self) {
        self.slots.clear();
        self.uses.clear();
        self.empty_table();
        self.touched.clear();
        self.calls.clear();
        self.asms.clear();
        (self.ops_seen, self.widths_seen) = (OpSet::EMPTY, 0);
        self.is_as_built = true;
        self.cursor = ENTRY;
        self.allocate(Op::EntryToken, Type::Chain, &[], Detail::None, [0, 0]);
    }

    /// Makes new nodes belong to the IR instruction at `origin`.
    pub(crate) fn set_origin(&mut self, origin: u32) {
        self.origin = origin;
    }

    pub(crate) fn origin(&self) -> u32 {
        self.origin
    }

    /// Makes new nodes take the place of `node` in the source and, if it has one, on the chain.
    pub(crate) fn position_at(&mut self, node: NodeId) {
        self.origin = self[node].origin;
        if self[node].op.is_chained() {
            self.cursor = node;
        }
    }

    /// The number of slots, dead nodes included.
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn is_live(&self, node: NodeId) -> bool {
        self.slots[node].is_live
    }

    pub(crate) fn live_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.slots.entries().filter_map(|(id, slot)| slot.is_live.then_some(id))
    }

    /// Every operation that a node of this block has had, which lets a stage skip a block unseen.
    pub(crate) fn ops_seen(&self) -> OpSet {
        self.ops_seen
    }

    /// False if every integer of this block has had one of `types`, and that of 32 or 64 bits.
    pub(crate) fn may_have_integers_besides(&self, types: impl Iterator<Item = Type>) -> bool {
        self.widths_seen & !types.fold(0, |classes, ty| classes | width_class(ty) & !OTHER_WIDTH) != 0
    }

    /// Whether every node comes after its operands and the effects before it, and in the order of the source.
    pub(super) fn is_as_built(&self) -> bool {
        self.is_as_built
    }

    #[inline]
    pub(crate) fn sketch(&self, node: NodeId) -> Sketch {
        let root = &self.slots[node];
        let (left, right) = (&self.slots[root.nearest[0]], &self.slots[root.nearest[1]]);
        let below = |slot: &Slot, position: usize| self.slots[slot.nearest[position]].mark;
        let marks = [root.mark, left.mark, right.mark, below(left, 0), below(left, 1), below(right, 0)];
        Sketch::new(marks, root.node.ty, root.nearest[0] == root.nearest[1])
    }

    #[inline]
    pub(crate) fn operand(&self, node: NodeId, position: usize) -> NodeId {
        debug_assert!(position < self.operand_count(node));
        let slot = &self.slots[node];
        slot.nearest.get(position).copied().unwrap_or_else(|| self.uses[slot.first_operand as usize + position].value)
    }

    pub(crate) fn operand_count(&self, node: NodeId) -> usize {
        self.slots[node].operand_count as usize
    }

    #[inline]
    pub(crate) fn operands(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator {
        let Slot { first_operand, operand_count, .. } = self.slots[node];
        self.uses[first_operand as usize..][..operand_count as usize].iter().map(|operand| operand.value)
    }

    pub(crate) fn operand_list(&self, node: NodeId) -> SmallVec<[NodeId; 4]> {
        self.operands(node).collect()
    }

    /// The first `N` operands.
    #[inline]
    pub(crate) fn inputs<const N: usize>(&self, node: NodeId) -> [NodeId; N] {
        std::array::from_fn(|position| self.operand(node, position))
    }

    pub(crate) fn use_count(&self, node: NodeId) -> u32 {
        self.slots[node].use_count
    }

    pub(crate) fn has_one_use(&self, node: NodeId) -> bool {
        self.use_count(node) == 1
    }

    /// The nodes that use the value of `node`, once for each use.
    pub(crate) fn users(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let first = self.uses.get(self.slots[node].first_use as usize);
        std::iter::successors(first, |this| self.uses.get(this.next as usize)).map(|this| this.user)
    }

    /// The effect before a chained node; the entry token for the first.
    pub(crate) fn previous_effect(&self, node: NodeId) -> NodeId {
        NodeId(self.slots[node].links[0])
    }

    /// The chained nodes in order, without the entry token.
    pub(crate) fn effects(&self) -> impl Iterator<Item = NodeId> {
        let next = |node: &NodeId| Some(NodeId(self.slots[*node].links[1])).filter(|&next| next != ENTRY);
        std::iter::successors(next(&ENTRY), next)
    }

    #[inline(never)]
    fn chained(&mut self, op: Op, ty: Type, operands: &[NodeId], detail: Detail) -> NodeId {
        let (previous, next) = (self.previous_effect(self.cursor), self.cursor);
        let node = self.allocate(op, ty, operands, detail, [previous.0, next.0]);
        self.slots[previous].links[1] = node.0;
        self.slots[next].links[0] = node.0;
        self.is_as_built &= next == ENTRY;
        node
    }

    /// Records facts about a value that comes from outside the DAG: a register, a result or memory.
    pub(crate) fn assume(&mut self, node: NodeId, known: Known) {
        let node = &mut self.slots[node].node;
        node.known = node.known.with(known);
    }

    /// Changes how a load or store accesses memory.
    pub(crate) fn set_detail(&mut self, node: NodeId, detail: Detail) {
        debug_assert!(self[node].op.is_chained());
        let slot = &mut self.slots[node];
        (slot.node.detail, slot.mark) = (detail, Mark::of(slot.node.op, slot.node.ty, detail));
    }

    /// Makes every user of `old` use `new`. `old` stays until it is removed.
    pub(crate) fn replace_uses(&mut self, old: NodeId, new: NodeId) {
        debug_assert!(old != new && self[old].ty == self[new].ty, "{old} cannot become {new}");
        while self.use_count(old) > 0 {
            self.redirect(self.slots[old].first_use, new);
        }
    }

    /// Replaces `old` by `new` and removes what that leaves unused.
    pub(crate) fn replace(&mut self, old: NodeId, new: NodeId) {
        self.replace_uses(old, new);
        self.remove(old);
    }

    /// Removes a node that has no users, even one with an effect, and the operands that only it needed.
    pub(crate) fn remove(&mut self, node: NodeId) {
        self.doomed.push(node);
        while let Some(node) = self.doomed.pop() {
            self.unlink(node);
            let Slot { first_operand, operand_count, .. } = self.slots[node];
            for position in first_operand..first_operand + operand_count {
                let value = self.detach(position);
                if self.is_unused(value) {
                    self.doomed.push(value);
                } else if self.has_one_use(value) && !self[value].op.is_leaf() {
                    // The last user may now pass a `one_use` guard.
                    self.touch(self.uses[self.slots[value].first_use as usize].user);
                }
            }
        }
    }

    /// Whether nothing needs a live node's value or its effect.
    pub(crate) fn is_unused(&self, node: NodeId) -> bool {
        let Slot { node, use_count, is_live, .. } = &self.slots[node];
        *use_count == 0 && *is_live && (!node.op.is_chained() || node.op == Op::Load && node.memory().is_plain())
    }

    pub(crate) fn remove_unused(&mut self) {
        for node in self.slots.ids().rev() {
            if self.is_unused(node) {
                self.remove(node);
            }
        }
    }

    pub(crate) fn recompute_known(&mut self, node: NodeId) {
        if self.is_live(node) && (self[node].op.is_arithmetic() || self[node].op == Op::BuildPair) {
            let Node { op, ty, detail, .. } = self[node];
            self.slots[node].node.known = Known::of_node(self, op, ty, &self.operand_list(node), detail);
        }
    }

    #[inline(always)]
    fn allocate(&mut self, op: Op, ty: Type, operands: &[NodeId], detail: Detail, links: [u32; 2]) -> NodeId {
        let (node, first_operand) = (NodeId::new(self.slots.len()), self.uses.len() as u32);
        let known = Known::of_node(self, op, ty, operands, detail);
        for (position, &value) in (first_operand..).zip(operands) {
            let next = self.add_use(position, value);
            self.uses.push(Use { value, user: node, previous: END, next });
        }
        let is_touched = !op.is_leaf() && op != Op::EntryToken;
        if is_touched {
            self.touched.push(node);
        }
        self.ops_seen.insert(op);
        self.widths_seen |= width_class(ty);
        self.slots.push(Slot {
            node: Node { op, ty, detail, known, origin: self.origin },
            mark: Mark::of(op, ty, detail),
            nearest: [0, 1].map(|position| operands.get(position).copied().unwrap_or(ENTRY)),
            first_operand,
            operand_count: operands.len() as u32,
            first_use: END,
            use_count: 0,
            links,
            is_live: true,
            is_hashed: false,
            is_touched,
        })
    }

    /// Makes the use at `position` the first of `value`, and returns the one that is to follow it.
    #[inline(always)]
    fn add_use(&mut self, position: u32, value: NodeId) -> u32 {
        let slot = &mut self.slots[value];
        debug_assert!(slot.is_live, "{value} was removed");
        let next = std::mem::replace(&mut slot.first_use, position);
        slot.use_count += 1;
        if let Some(next) = self.uses.get_mut(next as usize) {
            next.previous = position;
        }
        next
    }

    fn detach(&mut self, position: u32) -> NodeId {
        let Use { value, previous, next, .. } = self.uses[position as usize];
        match self.uses.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.slots[value].first_use = next,
        }
        if let Some(next) = self.uses.get_mut(next as usize) {
            next.previous = previous;
        }
        self.slots[value].use_count -= 1;
        value
    }

    fn redirect(&mut self, position: u32, value: NodeId) {
        let user = self.uses[position as usize].user;
        self.withdraw(user);
        self.detach(position);
        let next = self.add_use(position, value);
        self.uses[position as usize] = Use { value, user, previous: END, next };
        let slot = &mut self.slots[user];
        if let Some(nearest) = slot.nearest.get_mut((position - slot.first_operand) as usize) {
            *nearest = value;
        }
        self.is_as_built = false;
        self.touch(user);
    }

    fn unlink(&mut self, node: NodeId) {
        self.withdraw(node);
        self.slots[node].is_live = false;
        if self[node].op.is_chained() {
            let [previous, next] = self.slots[node].links;
            self.slots[NodeId(previous)].links[1] = next;
            self.slots[NodeId(next)].links[0] = previous;
            if self.cursor == node {
                self.cursor = NodeId(next);
            }
        }
    }
}

const OTHER_WIDTH: u8 = 4;

#[inline(always)]
fn width_class(ty: Type) -> u8 {
    match ty {
        Type::I32 => 1,
        Type::I64 => 2,
        Type::Int(_) => OTHER_WIDTH,
        Type::Chain | Type::Float(_) => 0,
    }
}
