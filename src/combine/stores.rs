//! Merges two neighbouring stores of one size, of constants, of pieces of one value or of neighbouring loads. Bytes
//! become a word in two rounds.

use smallvec::SmallVec;

use super::access::Access;
use super::bytes::{Byte, Run, is_single};
use crate::dag::{Dag, NodeId, Op, Type};
use crate::hooks::Context;
use crate::support::bits::{fits_signed, low_mask, sign_extend};
use crate::trace::{Product, Refusal};

/// The earlier store moves down to join `node`, so nothing in between may touch its bytes.
pub(super) fn merge_stores(dag: &mut Dag, context: &Context, node: NodeId, refusal: &mut Refusal) -> Option<NodeId> {
    let bytes = dag[node].memory().bytes;
    if u32::from(bytes) >= context.legality.word.bytes() || !bytes.is_power_of_two() {
        return None;
    }
    let later = Access::of(dag, node)?;
    let accesses: SmallVec<[_; 8]> = later.earlier(dag).collect();
    for (distance, &earlier) in accesses.iter().enumerate() {
        let [low, high] = if earlier.offset < later.offset { [earlier, later] } else { [later, earlier] };
        let memory = low.memory.part(0, 2 * u32::from(bytes));
        if (earlier.base, earlier.memory.bytes, dag[earlier.node].op) == (later.base, bytes, Op::Store)
            && low.end() == high.offset
        {
            let product = Product::Access(Op::Store, memory);
            if !is_single(memory, context.legality) {
                refusal.give(product, "the merged store would be misaligned");
            } else if !accesses[..distance].iter().all(|access| access.is_apart_from(earlier, dag)) {
                refusal.give(product, "an access between the two stores may touch the first one's bytes");
            } else if let Some(value) = join(dag, context, [low, high].map(|it| dag.operand(it.node, 0)), bytes.into())
            {
                dag.position_at(node);
                let merged = dag.store(value, dag.operand(low.node, 1), memory);
                dag.remove(earlier.node);
                return Some(merged);
            } else {
                refusal
                    .give(product, "the two values are neither cheap constants nor neighbouring pieces of one value");
            }
        }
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
    if let Some(load) = join_loads(dag, context, halves, bytes) {
        return Some(load);
    }
    let pieces = halves.into_iter().flat_map(|node| (0..bytes).map(move |index| Byte { node, index }));
    let sources: SmallVec<[_; 8]> = pieces.map(|byte| byte.source(dag)).collect();
    Some(Run::within_node(&sources, context.legality)?.take_from(dag, sources[0].node))
}

/// One load in place of two that only feed the stores, if they are neighbours and no store stands between them.
fn join_loads(dag: &mut Dag, context: &Context, halves: [NodeId; 2], bytes: u32) -> Option<NodeId> {
    let as_load =
        |half| Access::of(dag, half).filter(|it| dag.has_one_use(half) && u32::from(it.memory.bytes) == bytes);
    let (low, high) = (as_load(halves[0])?, as_load(halves[1])?);
    let follows = |later: Access, earlier: Access| {
        later.earlier(dag).take_while(|other| !other.is_store(dag)).any(|other| other.node == earlier.node)
    };
    let last = [(high, low), (low, high)].into_iter().find(|&(later, earlier)| follows(later, earlier))?.0;
    let memory = low.memory.part(0, 2 * bytes);
    let is_float = halves.iter().any(|&half| dag[half].ty.is_float());
    (low.base == high.base && low.end() == high.offset && is_single(memory, context.legality) && !is_float).then(|| {
        dag.position_at(last.node);
        dag.load(Type::int(16 * bytes), dag.operand(low.node, 0), memory)
    })
}
