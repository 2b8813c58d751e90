//! Changes to a body. They are collected while it is read, and then applied together.
//!
//! The blocks and their edges stay as they are. A new instruction takes the place in the source of the one that it
//! precedes, so places still ascend.

use super::body::visit_operands;
use super::{Block, BlockId, Body, GepIndex, Incoming, Inst, List, Operand, Type, Value, ValueId};
use crate::support::index::{Idx, IndexVec};

#[derive(Default)]
pub(crate) struct Edit {
    /// The lengths of the body's lists, which the new entries will follow.
    first_value: usize,
    first_incoming: usize,
    first_index: usize,
    /// Each with the instruction that it precedes. They are numbered on from the body's own.
    added: Vec<(ValueId, Type, Inst)>,
    replaced: Vec<(ValueId, Inst)>,
    redirected: Vec<(ValueId, Option<BlockId>, ValueId, Operand)>,
    incoming: Vec<Incoming>,
    gep_indices: Vec<GepIndex>,
}

impl Edit {
    pub(crate) fn new(body: &Body) -> Self {
        let (first_value, first_incoming) = (body.values.len(), body.incoming.len());
        Self { first_value, first_incoming, first_index: body.gep_indices.len(), ..Self::default() }
    }

    /// Puts `inst` just before `next`, which is one of the body's own instructions.
    pub(crate) fn insert(&mut self, next: ValueId, ty: Type, inst: Inst) -> ValueId {
        self.added.push((next, ty, inst));
        ValueId::new(self.first_value + self.added.len() - 1)
    }

    /// The last replacement of a value counts.
    pub(crate) fn replace(&mut self, value: ValueId, inst: Inst) {
        self.replaced.push((value, inst));
    }

    /// Has `user` read `new` in place of `old`: if it is a phi, only on the edges from one block.
    pub(crate) fn redirect(&mut self, user: ValueId, from: Option<BlockId>, old: ValueId, new: Operand) {
        self.redirected.push((user, from, old, new));
    }

    pub(crate) fn phi(&mut self, mut entries: [Incoming; 2]) -> Inst {
        entries.sort_by_key(|entry| entry.block);
        let start = self.first_incoming + self.incoming.len();
        self.incoming.extend(entries);
        Inst::Phi(List::new(start, start + entries.len()))
    }

    pub(crate) fn gep(&mut self, base: Operand, offset: i64, indices: &[GepIndex]) -> Inst {
        let start = self.first_index + self.gep_indices.len();
        self.gep_indices.extend(indices);
        Inst::Gep { base, offset, indices: List::new(start, start + indices.len()) }
    }

    /// Changes the body that it was made for, unless nothing would use the new instructions.
    pub(crate) fn apply(mut self, body: &mut Body) {
        if self.replaced.is_empty() && self.redirected.is_empty() {
            return;
        }
        body.incoming.extend(self.incoming);
        body.gep_indices.extend(self.gep_indices);
        let mut values = std::mem::take(&mut body.values);
        let mut places = Vec::with_capacity(self.added.len());
        for (next, ty, inst) in self.added {
            places.push((next, values.push(Value { inst, ty, offset: values[next].offset })));
        }
        places.sort_unstable();
        self.replaced.into_iter().for_each(|(value, inst)| values[value].inst = inst);
        // One of them changes all such operands.
        self.redirected.sort_by_key(|&(user, from, old, _)| (user, from, old));
        self.redirected.dedup_by_key(|&mut (user, from, old, _)| (user, from, old));
        for (user, from, old, new) in self.redirected {
            let redirect =
                |operand: &mut Operand| *operand = if *operand == Operand::Local(old) { new } else { *operand };
            match (&mut values[user].inst, from) {
                (&mut Inst::Phi(entries), Some(from)) => {
                    let first = body[entries].partition_point(|entry| entry.block < from);
                    let edges = body[entries][first..].iter_mut().take_while(|entry| entry.block == from);
                    edges.for_each(|entry| redirect(&mut entry.value));
                }
                (inst, _) => visit_operands!(body, inst, redirect, mut),
            }
        }

        let numbers = interleave(&mut values, &places);
        for block in body.blocks.iter_mut() {
            let earlier = places.partition_point(|place| place.0 < block.first) as u32;
            *block = Block { first: ValueId(block.first.0 + earlier), terminator: numbers[block.terminator], ..*block };
        }
        let renumber = |operand: &mut Operand| {
            if let Operand::Local(value) = operand {
                *value = numbers[*value];
            }
        };
        for value in values.iter_mut() {
            visit_operands!(body, &mut value.inst, renumber, mut);
        }
        body.values = values;
    }
}

/// Moves the last values before others. `places` has each of those others, in order, and the value that is to precede it.
/// Returns the new number of each value.
fn interleave(values: &mut IndexVec<ValueId, Value>, places: &[(ValueId, ValueId)]) -> IndexVec<ValueId, ValueId> {
    let mut end = values.len() - places.len();
    let added = (**values)[end..].to_vec();
    let (own, mut numbers): (_, IndexVec<_, _>) = (end, values.ids().collect());
    for (earlier, &(next, id)) in places.iter().enumerate().rev() {
        for old in (next.index()..end).rev() {
            values.swap(old, old + earlier + 1);
            numbers[ValueId::new(old)] = ValueId::new(old + earlier + 1);
        }
        (end, numbers[id]) = (next.index(), ValueId::new(next.index() + earlier));
        values[numbers[id]] = added[id.index() - own].clone();
    }
    numbers
}
