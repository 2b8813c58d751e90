//! Follows each byte of a value back to where it comes from, to find byte swaps and loads taken a byte at a time.
//!
//! Every target is little-endian.

use smallvec::SmallVec;

use crate::dag::{Dag, Extension, Memory, NodeId, Op, Type};
use crate::hooks::{Context, Legality};
use crate::trace::{Product, Refusal};

/// Enough for eight bytes joined one after another, each shifted, masked and extended.
const DEEPEST: usize = 12;
/// How far along the chain the loads of one value may be spread.
const LOAD_REACH: usize = 24;

/// A byte of a node, counted from the lowest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Byte {
    pub(super) node: NodeId,
    pub(super) index: u32,
}

impl Byte {
    /// An equal byte, as far back as shifts and conversions lead.
    pub(super) fn source(self, dag: &Dag) -> Self {
        self.follow(|byte| byte.before_move(dag))
    }

    /// The same, through masks and `or`s too.
    fn deep_source(self, dag: &Dag) -> Self {
        self.follow(|byte| byte.before_move(dag).or_else(|| byte.before_logic(dag)))
    }

    fn follow(self, step: impl Fn(Self) -> Option<Self>) -> Self {
        std::iter::successors(Some(self), |&byte| step(byte)).take(DEEPEST + 1).last().unwrap_or(self)
    }

    fn before_move(self, dag: &Dag) -> Option<Self> {
        let (Self { node, index }, op, count) = (self, dag[self.node].op, dag[self.node].ty.bytes());
        let amount = || {
            let bits = dag.unsigned_value(dag.operand(node, 1))?;
            (bits.is_multiple_of(8) && bits / 8 < count.into()).then_some(bits as u32 / 8)
        };
        let index = match op {
            Op::ZeroExtend | Op::SignExtend | Op::AnyExtend | Op::Truncate => index,
            Op::Shl => index.checked_sub(amount()?)?,
            Op::Srl | Op::Sra => index + amount()?,
            _ if !dag[node].ty.bits().is_multiple_of(8) => return None,
            Op::Rotl => (index + count - amount()?) % count,
            Op::Rotr => (index + amount()?) % count,
            Op::Bswap => count - 1 - index,
            _ => return None,
        };
        let node = dag.operand(node, 0);
        (index < dag[node].ty.bits() / 8 && !dag[node].ty.is_wide()).then_some(Self { node, index })
    }

    fn before_logic(self, dag: &Dag) -> Option<Self> {
        let op = Some(dag[self.node].op).filter(|op| matches!(op, Op::And | Op::Or))?;
        let keeps = |kept: NodeId, other: NodeId| {
            let unchanged =
                if op == Op::Or { dag[other].known.zeros } else { dag[other].known.ones | dag[kept].known.zeros };
            ((unchanged >> (8 * self.index)) as u8 == u8::MAX).then_some(Self { node: kept, ..self })
        };
        let [left, right] = dag.inputs(self.node);
        keeps(left, right).or_else(|| keeps(right, left))
    }
}

/// Consecutive bytes of something, in ascending or descending order.
#[derive(Clone, Copy)]
pub(super) struct Run {
    lowest: i64,
    ty: Type,
    is_reversed: bool,
}

impl Run {
    /// `None` unless the positions are a run that the target can make.
    pub(super) fn of(positions: impl Iterator<Item = i64>, legality: &Legality) -> Option<Self> {
        let positions: SmallVec<[_; 8]> = positions.collect();
        let steps_by = |step| positions.windows(2).all(|pair| pair[0].checked_add(step) == Some(pair[1]));
        let (ty, is_reversed) = (Type::int(8 * positions.len() as u32), steps_by(-1));
        let can_reverse = legality.supports(Op::Bswap, legality.registers_for(ty).0);
        let lowest = positions[0].min(positions[positions.len() - 1]);
        (if is_reversed { can_reverse } else { steps_by(1) }).then_some(Self { lowest, ty, is_reversed })
    }

    /// The run that `bytes` are, if they all belong to one node.
    pub(super) fn within_node(bytes: &[Byte], legality: &Legality) -> Option<Self> {
        let is_one_node = bytes.iter().all(|byte| byte.node == bytes[0].node);
        is_one_node.then(|| Self::of(bytes.iter().map(|byte| byte.index.into()), legality))?
    }

    pub(super) fn take_from(self, dag: &mut Dag, node: NodeId) -> NodeId {
        let shifted = dag.with_constant(Op::Srl, node, 8 * self.lowest);
        let cut = dag.resize(Extension::Any, self.ty, shifted);
        self.put_in_order(dag, cut)
    }

    fn put_in_order(self, dag: &mut Dag, ascending: NodeId) -> NodeId {
        if self.is_reversed { dag.unary(Op::Bswap, ascending) } else { ascending }
    }
}

/// Whether an access takes no more instructions than its size makes necessary.
pub(super) fn is_single(memory: Memory, legality: &Legality) -> bool {
    legality.allows_misaligned || memory.align() >= legality.word.bytes().min(memory.bytes.into()).into()
}

/// A tree of `or`s that joins 2, 4 or 8 neighbouring bytes, and is zero elsewhere.
struct Joined {
    first: u32,
    bytes: SmallVec<[Byte; 8]>,
}

impl Joined {
    fn at(dag: &Dag, node: NodeId) -> Option<Self> {
        let is_inner = || dag.has_one_use(node) && dag.users(node).all(|user| joins_bytes(dag, user));
        if !joins_bytes(dag, node) || is_inner() {
            return None;
        }
        let known = dag[node].known;
        let (first, end) = (known.trailing_zeros() / 8, known.significant_bits().div_ceil(8));
        let bytes = (first..end).map(|index| Byte { node, index }.deep_source(dag));
        matches!(bytes.len(), 2 | 4 | 8).then(|| Self { first, bytes: bytes.collect() })
    }

    fn put_in_place(&self, dag: &mut Dag, ty: Type, value: NodeId) -> NodeId {
        let extended = dag.resize(Extension::Zero, ty, value);
        dag.with_constant(Op::Shl, extended, 8 * self.first)
    }
}

/// Whether `node` is an `or` of operands that have no byte in common.
fn joins_bytes(dag: &Dag, node: NodeId) -> bool {
    const LOW_BITS: u64 = u64::MAX / 255 * 0x7f;
    let in_use = |position| {
        let possible = dag[dag.operand(node, position)].known.possible();
        (possible | ((possible & LOW_BITS) + LOW_BITS)) & !LOW_BITS
    };
    dag[node].op == Op::Or && in_use(0) & in_use(1) == 0 && dag[node].ty.bits().is_multiple_of(8)
}

pub(super) fn swap_bytes(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let joined = Joined::at(dag, node)?;
    let run = Run::within_node(&joined.bytes, context.legality).filter(|run| run.is_reversed)?;
    let swapped = run.take_from(dag, joined.bytes[0].node);
    Some(joined.put_in_place(dag, dag[node].ty, swapped))
}

pub(super) fn merge_loads(dag: &mut Dag, context: &Context, node: NodeId, refusal: &mut Refusal) -> Option<NodeId> {
    let joined = Joined::at(dag, node)?;
    let is_plain_load = |node: NodeId| dag[node].op == Op::Load && dag[node].memory().is_plain();
    let place = |byte: &Byte| {
        let is_loaded = is_plain_load(byte.node) && byte.index < dag[byte.node].memory().bytes.into();
        let (base, offset) = is_loaded.then(|| dag.base_and_offset(dag.operand(byte.node, 0)))?;
        Some((base, offset.wrapping_add(byte.index.into())))
    };
    let places: SmallVec<[_; 8]> = joined.bytes.iter().map(place).collect::<Option<_>>()?;
    let base = places[0].0;
    let run = Run::of(places.iter().map(|place| place.1), context.legality)?;
    let lowest = joined.bytes[if run.is_reversed { places.len() - 1 } else { 0 }];
    let memory = dag[lowest.node].memory().part(lowest.index, run.ty.bytes());
    let product = Product::Access(Op::Load, memory);
    if places.iter().any(|place| place.0 != base) {
        return None;
    } else if !is_single(memory, context.legality) {
        return refusal.give(product, "the merged load would be misaligned");
    }

    // Nothing may write to memory between the first of the loads and the last.
    let follows_the_rest = |&last: &NodeId| {
        let chain = std::iter::successors(Some(last), |&effect| Some(dag.previous_effect(effect)));
        let loads = chain.take(LOAD_REACH).take_while(|&effect| is_plain_load(effect));
        joined.bytes.iter().all(|byte| loads.clone().any(|load| load == byte.node))
    };
    let Some(last) = joined.bytes.iter().rev().map(|byte| byte.node).find(follows_the_rest) else {
        return refusal.give(product, "the loads are far apart, or something between them may write to memory");
    };
    dag.position_at(last);
    let address = dag.with_constant(Op::Add, base, run.lowest);
    let load = dag.load(run.ty, address, memory);
    let value = run.put_in_order(dag, load);
    Some(joined.put_in_place(dag, dag[node].ty, value))
}

/// An access that has to go a byte at a time can put the bytes in the opposite order for nothing.
pub(super) fn access_in_reverse(dag: &mut Dag, context: &Context, node: NodeId) -> Option<NodeId> {
    let input = dag.operand(node, 0);
    let (access, swap) = match (dag[node].op, dag[input].op) {
        (Op::Bswap, Op::Load) => (input, node),
        (Op::Store, Op::Bswap) => (node, input),
        _ => return None,
    };
    let (ty, memory, address) =
        (dag[swap].ty, dag[access].memory(), dag.operand(access, dag.operand_count(access) - 1));
    let is_bytewise = memory.align() == 1 && !context.legality.allows_misaligned && memory.is_plain();
    if !is_bytewise || memory.bits() != ty.bits() || ty.is_wide() || !dag.has_one_use(input) {
        return None;
    }
    dag.position_at(access);
    let mut so_far = None;
    for index in 0..ty.bytes() {
        let (address, shift) = (dag.offset(address, index), ty.bits() - 8 * (index + 1));
        so_far = Some(if access == node {
            let byte = dag.with_constant(Op::Srl, dag.operand(swap, 0), shift);
            dag.store(byte, address, memory.part(index, 1))
        } else {
            let byte = dag.load(ty, address, memory.part(index, 1));
            let placed = dag.with_constant(Op::Shl, byte, shift);
            so_far.map_or(placed, |others| dag.binary(Op::Or, others, placed))
        });
    }
    so_far
}
