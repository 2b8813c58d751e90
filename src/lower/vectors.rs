//! Instructions that only rearrange the scalars of vectors and aggregates, or their bits.

use smallvec::smallvec;

use super::{Builder, Nodes};
use crate::dag::{Cond, Dag, Extension, Memory, NodeId, Op, Type};
use crate::ir::{self, Access, Inst, Operand};
use crate::support::diagnostic::Result;

/// Each store of a vector loads it again, and the combiner merges those loads only if they are this close.
const MOST_PIECES: u32 = 8;

impl Builder<'_, '_> {
    pub(super) fn rearrange(&mut self, inst: &Inst, ty: ir::Type) -> Result<Nodes> {
        Ok(match *inst {
            Inst::ExtractValue { aggregate, indices } => {
                let start = self.first_scalar(self.type_of(aggregate), &self.body[indices]);
                self.kept(aggregate)?[start..][..self.module.types.scalar_count(ty) as usize].into()
            }
            Inst::InsertValue { aggregate, value, indices } => {
                let (mut scalars, inserted) = (self.kept(aggregate)?, self.kept(value)?);
                scalars[self.first_scalar(ty, &self.body[indices])..][..inserted.len()].copy_from_slice(&inserted);
                scalars
            }
            Inst::ExtractElement { vector, index: Operand::Int { value: index, .. } } => {
                let lanes = self.kept(vector)?;
                smallvec![*lanes.get(index as usize).unwrap_or(&lanes[0])]
            }
            Inst::ExtractElement { vector, index } => {
                let (lanes, index) = (self.widened(vector)?, self.lane_number(index)?);
                smallvec![(1..lanes.len()).fold(lanes[0], |other, lane| self.if_lane(index, lane, lanes[lane], other))]
            }
            Inst::InsertElement { vector, value, index: Operand::Int { value: index, .. } } => {
                let (mut lanes, value) = (self.kept(vector)?, self.kept(value)?[0]);
                if let Some(lane) = lanes.get_mut(index as usize) {
                    *lane = value;
                }
                lanes
            }
            Inst::InsertElement { vector, value, index } => {
                let (lanes, value, index) = (self.widened(vector)?, self.widened(value)?[0], self.lane_number(index)?);
                lanes.into_iter().enumerate().map(|(lane, old)| self.if_lane(index, lane, value, old)).collect()
            }
            Inst::Shuffle { lhs, rhs, mask } => {
                let lanes = [self.kept(lhs)?, self.kept(rhs)?].concat();
                let poison = self.constant(Operand::Poison(ty.scalar()))?[0];
                self.body[mask].iter().map(|&lane| lanes.get(lane as usize).copied().unwrap_or(poison)).collect()
            }
            _ => unreachable!("{inst:?} computes nothing"),
        })
    }

    /// Stores a vector that this block has loaded by reading it again, at that point, in pieces wider than its lanes.
    /// The loads of the lanes go unless something else needs them. Returns whether it has done so.
    #[inline]
    pub(super) fn copy_vector(&mut self, value: Operand, address: Operand, store: Access) -> Result<bool> {
        let Operand::Local(source) = value else { return Ok(false) };
        let (ir::Type::Vector(..), &Inst::Load { access: load, .. }) = (self.body[source].ty, &self.body[source].inst)
        else {
            return Ok(false);
        };
        let (lanes, legality) = (self.kept(value)?, self.context.legality);
        let (first, lane) = (lanes[0], self.dag[lanes[0]].ty);
        let (bytes, align) = (lanes.len() as u32 * lane.bytes(), load.align().min(store.align()));
        let fits =
            |ty: &Type| bytes.is_multiple_of(ty.bytes()) && (legality.allows_misaligned || align >= ty.bytes().into());
        let quad = Some(Type::Float(128)).filter(|&quad| legality.is_legal(quad));
        let piece = quad.into_iter().chain([self.word, Type::I32, Type::Int(16)]).find(fits);
        let is_plain = [load, store].iter().all(|access| !access.volatile && access.ordering.is_none());
        let is_loaded_here = self.dag[first].op == Op::Load && self.dag[first].memory().bits() == lane.bits();
        let gains = |piece: &Type| piece.bits() > lane.bits() && bytes <= MOST_PIECES * piece.bytes();
        let Some(piece) = piece.filter(|piece| gains(piece) && is_plain && is_loaded_here) else {
            return Ok(false);
        };

        let (from, to, origin) = (self.dag.operand(first, 0), self.kept_scalar(address)?, self.dag.origin());
        let offsets = (0..bytes).step_by(piece.bytes() as usize);
        let at = |dag: &mut Dag, start, access: Access, offset| {
            (dag.offset(start, offset), Memory::new(piece.bytes(), access.align()).part(offset, piece.bytes()))
        };
        self.dag.position_at(first);
        let read = |offset| {
            let (address, memory) = at(self.dag, from, load, offset);
            self.dag.load(piece, address, memory)
        };
        let pieces: Vec<_> = offsets.clone().map(read).collect();
        self.dag.position_at(Dag::ENTRY);
        self.dag.set_origin(origin);
        for (offset, piece) in offsets.zip(pieces) {
            let (address, memory) = at(self.dag, to, store, offset);
            self.dag.store(piece, address, memory);
        }
        Ok(true)
    }

    /// How many scalars of an aggregate come before the member that `path` leads to.
    fn first_scalar(&self, mut ty: ir::Type, path: &[u32]) -> usize {
        let types = &self.module.types;
        let mut before = 0;
        for index in path.iter().copied().map(u64::from) {
            before += (0..index).map(|earlier| types.scalar_count(types.member(ty, earlier).0)).sum::<u64>();
            ty = types.member(ty, index).0;
        }
        before as usize
    }

    fn lane_number(&mut self, index: Operand) -> Result<NodeId> {
        let index = self.value(index)?;
        Ok(self.dag.resize(Extension::Zero, self.boolean, index))
    }

    fn if_lane(&mut self, index: NodeId, lane: usize, chosen: NodeId, otherwise: NodeId) -> NodeId {
        let is_it = self.dag.compare_with(self.boolean, index, Cond::Eq, lane as i64);
        self.dag.select(is_it, chosen, otherwise)
    }

    pub(super) fn bitcast(&mut self, value: Operand, to: ir::Type) -> Result<Nodes> {
        let (lanes, lane) = (self.lanes(value)?, self.node_type(to));
        let (from, to) = (self.dag[lanes[0]].ty.bits(), lane.bits());
        // The fewest lanes that make a whole number of the new ones.
        let group = (1..=lanes.len()).find(|&count| (count as u32 * from).is_multiple_of(to)).expect("the sizes agree");
        let mut result = Nodes::new();
        for lanes in lanes.chunks(group) {
            let bits = self.pack(lanes)?;
            result.extend(self.split(bits, Extension::Any, lane, group as u32 * from / to));
        }
        Ok(result)
    }

    /// The bits of some lanes as one integer.
    pub(super) fn pack(&mut self, lanes: &[NodeId]) -> Result<NodeId> {
        let lane: Type = self.dag[lanes[0]].ty.as_int();
        if lanes.len() * lane.bits() as usize > usize::from(u16::MAX) / 2 {
            return Err(self.unsupported("reinterpreting a vector of this size"));
        }
        let lanes: Nodes = lanes.iter().map(|&node| self.dag.bitcast(lane, node)).collect();
        Ok(self.dag.concatenate(&lanes))
    }
}
