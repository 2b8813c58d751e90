//! Merges two neighbouring stores of one size, of constants or of pieces of one value. Bytes become a word in two
//! rounds.

use smallvec::SmallVec;

use super::bytes::{Byte, Run, is_single};
use crate::dag::{Dag, Detail, Memory, NodeId, Op, Product, Type};
use crate::hooks::Context;
use crate::support::bits::{fits_signed, low_mask, sign_extend};

/// How many effects back the other store may be.
pub(super) const REACH: usize = 8;

/// A plain load or store.
#[derive(Clone, Copy)]
struct Access {
    node: NodeId,
    base: NodeId,
    offset: i64,
    memory: Memory,
}

impl Access {
    fn of(dag: &Dag, node: NodeId) -> Option<Self> {
        let (Op::Load | Op::Store, Detail::Memory(memory)) = (dag[node].op, dag[node].detail) else { return None };
        let (base, offset) = dag.base_and_offset(dag.operand(node, dag.operand_count(node) - 1));
        // Far offsets could wrap round the address space and meet.
        (memory.is_plain() && fits_signed(offset, 31)).then_some(Self { node, base, offset, memory })
    }

    fn end(self) -> i64 {
        self.offset + i64::from(self.memory.bytes)
    }

    fn is_apart_from(self, other: Self, dag: &Dag) -> bool {
        match [self.base, other.base].map(|base| dag[base].op) {
            _ if self.base == other.base => self.end() <= other.offset || other.end() <= self.offset,
            // Two symbols may be aliases, and the slots of arguments may lie over one another.
            [Op::FrameIndex, Op::GlobalAddress] | [Op::GlobalAddress, Op::FrameIndex] => true,
            _ => false,
        }
    }
}

/// The earlier store moves down to join `node`, so nothing in between may touch its bytes.
pub(super) fn merge_stores(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let bytes = dag[node].memory().bytes;
    if u32::from(bytes) >= context.legality.word.bytes() || !bytes.is_power_of_two() {
        return None;
    }
    let later = Access::of(dag, node)?;
    let (mut earlier, mut passed) = (later, SmallVec::<[Access; REACH]>::new());
    while passed.len() < REACH {
        earlier = Access::of(dag, dag.previous_effect(earlier.node))?;
        let [low, high] = if earlier.offset < later.offset { [earlier, later] } else { [later, earlier] };
        let memory = low.memory.part(0, 2 * u32::from(bytes));
        if (earlier.base, earlier.memory.bytes, dag[earlier.node].op) == (later.base, bytes, Op::Store)
            && low.end() == high.offset
        {
            let product = Product::Access(Op::Store, memory);
            if !is_single(memory, context.legality) {
                dag.refuse(product, "the merged store would be misaligned");
            } else if !passed.iter().all(|access| access.is_apart_from(earlier, dag)) {
                dag.refuse(product, "an access between the two stores may touch the first one's bytes");
            } else if let Some(value) = join(dag, context, [low, high].map(|it| dag.operand(it.node, 0)), bytes.into())
            {
                let merged = dag.store(value, dag.operand(low.node, 1), memory);
                dag.remove(earlier.node);
                return Some(merged);
            } else {
                dag.refuse(product, "the two values are neither cheap constants nor neighbouring pieces of one value");
            }
        }
        passed.push(earlier);
    }
    None
}

/// The low `bytes` bytes of two values side by side, if that is no dearer to make than they are.
fn join(dag: &mut Dag, context: &Context, halves: [NodeId; 2], bytes: u32) -> Option<NodeId> {
    let bits = 8 * bytes;
    if let [Some(low), Some(high)] = halves.map(|half| dag.signed_value(half)) {
        let value = sign_extend(low as u64 & low_mask(bits) | (high as u64) << bits, 2 * bits);
        let is_cheap = fits_signed(value, 32) || context.target.is_cheap_immediate(Op::Or, 2 * bits, value);
        return is_cheap.then(|| dag.constant(Type::int(2 * bits), value));
    }
    let pieces = halves.into_iter().flat_map(|node| (0..bytes).map(move |index| Byte { node, index }));
    let sources: SmallVec<[_; 8]> = pieces.map(|byte| byte.source(dag)).collect();
    Some(Run::within_node(&sources, context.legality)?.take_from(dag, sources[0].node))
}
