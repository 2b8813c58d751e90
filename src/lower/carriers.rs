//! Divides a value into the things that a calling convention places: scalars, and groups of a vector's lanes.

use smallvec::{SmallVec, smallvec};

use super::{Builder, Nodes, one};
use crate::dag::{Extension, NodeId, Type};
use crate::hooks::{Carried, Target};
use crate::ir::{self, Operand, Types};
use crate::support::diagnostic::Result;

/// A scalar, or a lane of a vector, as a calling convention sees it: a float is a `Float` even where it is soft.
#[inline]
pub(crate) fn scalar_type(ty: ir::Type, word: Type) -> Type {
    match ty.scalar() {
        ir::Type::Int(bits) => Type::Int(bits as u16),
        ir::Type::Float(float) => Type::Float(float.bits() as u16),
        _ => word,
    }
}

/// What carries a value of type `ty`, in the order of memory.
pub(crate) fn carried(target: &dyn Target, types: &Types, ty: ir::Type) -> SmallVec<[Carried; 2]> {
    let lane = scalar_type(ty, target.legality().word);
    match ty {
        ir::Type::Void => SmallVec::new(),
        _ if ty.is_scalar() => one(Carried::single(lane)),
        ir::Type::Vector(_, lanes) if let Some((part, count)) = target.pack_vector(lane, lanes.into()) => {
            smallvec![part; count as usize]
        }
        _ if types.scalar_count(ty) == 0 => SmallVec::new(),
        _ => (0..types.member_count(ty)).flat_map(|index| carried(target, types, types.member(ty, index).0)).collect(),
    }
}

impl Builder<'_, '_> {
    #[inline]
    pub(super) fn carried(&self, ty: ir::Type) -> SmallVec<[Carried; 2]> {
        if ty.is_scalar() {
            return one(Carried::single(scalar_type(ty, self.word)));
        }
        carried(self.context.target, &self.module.types, ty)
    }

    /// The type of the one node that [`Self::gather`] makes of `carried`.
    pub(super) fn gathered_type(&self, carried: Carried) -> Type {
        if carried.lanes == 1 {
            self.context.legality.held_as(carried.lane)
        } else {
            Type::int(carried.lanes * carried.stride)
        }
    }

    /// One node for each thing that carries a value.
    pub(super) fn gather(&mut self, value: Operand) -> Result<Nodes> {
        let (ty, nodes) = (self.type_of(value), self.kept(value)?);
        if ty.is_scalar() {
            return Ok(nodes);
        }
        let (mut rest, all) = (&nodes[..], self.carried(ty));
        let gather = |carried: Carried| match rest.split_off(..carried.lanes as usize).expect("each lane has a node") {
            &[node] => Ok(node),
            lanes => {
                let field = Type::int(carried.stride);
                let fields: Nodes = lanes.iter().map(|&lane| self.split(lane, Extension::Any, field, 1)[0]).collect();
                self.pack(&fields)
            }
        };
        all.into_iter().map(gather).collect()
    }

    /// The reverse of [`Self::gather`], for one of its nodes.
    #[inline]
    pub(super) fn scatter(&mut self, whole: NodeId, carried: Carried) -> Nodes {
        if carried.lanes == 1 {
            return one(whole);
        }
        let fields = self.split(whole, Extension::Any, Type::int(carried.stride), carried.lanes);
        fields
            .into_iter()
            .map(|field| self.join(&[field], Extension::Any, self.context.legality.held_as(carried.lane)))
            .collect()
    }
}
