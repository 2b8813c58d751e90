//! Changes to a body. They are collected while it is read, and then make a new one.
//!
//! The blocks and their edges stay as they are. A new instruction takes the place in the source of the one that it
//! precedes, so places still ascend.

use super::body::visit_operands;
use super::{Block, BlockId, Body, GepIndex, Incoming, Inst, List, Operand, Type, Value, ValueId};
use crate::support::index::{Idx, IndexVec};

pub(crate) struct Edit<'a> {
    body: &'a Body,
    /// Each with the instruction that it precedes. They are numbered on from the body's own.
    added: Vec<(ValueId, Value)>,
    replaced: Vec<(ValueId, Inst)>,
    redirected: Vec<(ValueId, Option<BlockId>, ValueId, Operand)>,
    incoming: Vec<Incoming>,
    gep_indices: Vec<GepIndex>,
}

impl<'a> Edit<'a> {
    pub(crate) fn new(body: &'a Body) -> Self {
        let (added, replaced, redirected, incoming, gep_indices) = Default::default();
        Self { body, added, replaced, redirected, incoming, gep_indices }
    }

    /// Puts `inst` just before `next`, which is one of the body's own instructions.
    pub(crate) fn insert(&mut self, next: ValueId, ty: Type, inst: Inst) -> ValueId {
        self.added.push((next, Value { inst, ty, offset: self.body[next].offset }));
        ValueId::new(self.body.values.len() + self.added.len() - 1)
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
        let start = self.body.incoming.len() + self.incoming.len();
        self.incoming.extend(entries);
        Inst::Phi(List::new(start, start + entries.len()))
    }

    pub(crate) fn gep(&mut self, base: Operand, offset: i64, indices: &[GepIndex]) -> Inst {
        let start = self.body.gep_indices.len() + self.gep_indices.len();
        self.gep_indices.extend(indices);
        Inst::Gep { base, offset, indices: List::new(start, start + indices.len()) }
    }

    /// The new body, or `None` if nothing has changed.
    pub(crate) fn finish(mut self) -> Option<Body> {
        if self.replaced.is_empty() && self.redirected.is_empty() {
            return None;
        }
        let (mut body, own) = (self.body.clone(), self.body.values.len());
        body.incoming.extend(self.incoming);
        body.gep_indices.extend(self.gep_indices);
        let mut places: Vec<_> = (own..).zip(&self.added).map(|(id, (next, _))| (*next, ValueId::new(id))).collect();
        places.sort_unstable();
        let mut values = std::mem::take(&mut body.values);
        self.added.into_iter().for_each(|(_, value)| _ = values.push(value));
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

        let mut numbers = IndexVec::filled(ValueId(0), values.len());
        let mut pending = &places[..];
        body.values.reserve(values.len());
        for old in (0..own).map(ValueId::new) {
            let count = pending.iter().take_while(|place| place.0 == old).count();
            for id in pending[..count].iter().map(|place| place.1).chain([old]) {
                let inst = std::mem::replace(&mut values[id].inst, Inst::Unreachable);
                numbers[id] = body.values.push(Value { inst, ..values[id] });
            }
            pending = &pending[count..];
        }
        for block in body.blocks.iter_mut() {
            let earlier = places.partition_point(|place| place.0 < block.first) as u32;
            *block = Block { first: ValueId(block.first.0 + earlier), terminator: numbers[block.terminator], ..*block };
        }
        let renumber = |operand: &mut Operand| {
            if let Operand::Local(value) = operand {
                *value = numbers[*value];
            }
        };
        let mut values = std::mem::take(&mut body.values);
        for value in values.iter_mut() {
            visit_operands!(body, &mut value.inst, renumber, mut);
        }
        Some(Body { values, ..body })
    }
}
