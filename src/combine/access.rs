//! Loads and stores as ranges of bytes from a base, for the combines that look along the chain.

use crate::dag::{Dag, Detail, Memory, NodeId, Op};
use crate::support::bits::fits_signed;

/// How many effects back a combine looks for another access.
const REACH: usize = 8;

/// The effects within reach before `node`, the nearest first, but for those that only set a register.
pub(super) fn effects_before(dag: &Dag, node: NodeId) -> impl Iterator<Item = NodeId> {
    let chain = std::iter::successors(Some(dag.previous_effect(node)), |&effect| Some(dag.previous_effect(effect)));
    chain.take(REACH).filter(|&effect| dag[effect].op != Op::CopyToReg)
}

/// A plain load or store.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) node: NodeId,
    pub(super) base: NodeId,
    pub(super) offset: i64,
    pub(super) memory: Memory,
}

impl Access {
    #[inline]
    pub(super) fn of(dag: &Dag, node: NodeId) -> Option<Self> {
        let (Op::Load | Op::Store, Detail::Memory(memory)) = (dag[node].op, dag[node].detail) else { return None };
        let (base, offset) = dag.base_and_offset(dag.operand(node, dag.operand_count(node) - 1));
        // Far offsets could wrap round the address space and meet.
        (memory.is_plain() && fits_signed(offset, 31)).then_some(Self { node, base, offset, memory })
    }

    /// The accesses before this one, the nearest first, as far back as nothing else has an effect on memory.
    pub(super) fn earlier(self, dag: &Dag) -> impl Iterator<Item = Self> {
        effects_before(dag, self.node).map_while(|effect| Self::of(dag, effect))
    }

    pub(super) fn is_store(self, dag: &Dag) -> bool {
        dag[self.node].op == Op::Store
    }

    pub(super) fn covers(self, other: Self) -> bool {
        self.base == other.base && self.offset <= other.offset && other.end() <= self.end()
    }

    pub(super) fn has_bytes_of(self, other: Self) -> bool {
        self.covers(other) && self.memory.bytes == other.memory.bytes
    }

    pub(super) fn end(self) -> i64 {
        self.offset + i64::from(self.memory.bytes)
    }

    pub(super) fn is_apart_from(self, other: Self, dag: &Dag) -> bool {
        match [self.base, other.base].map(|base| dag[base].op) {
            _ if self.base == other.base => self.end() <= other.offset || other.end() <= self.offset,
            // Two symbols may be aliases, and the slots of arguments may lie over one another.
            [Op::FrameIndex, Op::GlobalAddress] | [Op::GlobalAddress, Op::FrameIndex] => true,
            _ => false,
        }
    }
}
