//! Divides a value into the things that a calling convention places: scalars, and vectors that share a float register.
//!
//! No ABI covers a vector that does not fill 8 or 16 bytes, so such a one travels as it does in LLVM's code.

use smallvec::{SmallVec, smallvec};

use super::{Builder, Nodes, one};
use crate::dag::{Extension, NodeId, Type};
use crate::ir::{self, Operand};
use crate::support::diagnostic::Result;

/// What travels as one scalar: a scalar, or some lanes of a vector.
#[derive(Clone, Copy)]
pub(crate) struct Carried {
    /// As the calling convention sees it.
    pub(crate) ty: Type,
    /// The type of its nodes, and how many it has.
    pub(crate) lane: Type,
    pub(crate) lanes: u32,
    /// The bits from the start of one lane to that of the next.
    pub(crate) stride: u32,
}

impl Carried {
    pub(crate) fn single(ty: Type, lane: Type) -> Self {
        Self { ty, lane, lanes: 1, stride: lane.bits() }
    }

    /// The type of the one node that [`Builder::gather`] makes of it.
    pub(super) fn whole(self) -> Type {
        if self.lanes == 1 { self.lane } else { Type::int(self.lanes * self.stride) }
    }
}

/// How a vector fills float registers: what each holds, and how many it takes. `None` if its lanes travel as scalars.
pub(crate) fn in_float_registers(lane: Type, lanes: u32) -> Option<(Carried, u32)> {
    let (bits, is_plain) = (lane.bits(), matches!(lane.bits(), 8 | 16 | 32 | 64));
    let part = |size: u32, lanes, stride| Carried { ty: Type::Float(size as u16), lane, lanes, stride };
    // Integer lanes grow to fill a register if their number suits one. Otherwise unused lanes are added.
    let stride = match lane {
        Type::Int(_) if lanes > 1 && lanes.is_power_of_two() => bits.next_power_of_two().max(8).max(64 / lanes),
        _ if is_plain => bits,
        _ => return None,
    };
    match stride * lanes.next_power_of_two() {
        size @ (64 | 128) => Some((part(size, lanes, stride), 1)),
        ..64 if lanes == 1 || lane.is_float() => Some((part(64, lanes, stride), 1)),
        size @ 129.. if is_plain && lanes.is_power_of_two() => Some((part(128, 128 / bits, bits), size / 128)),
        _ if bits == 64 => Some((part(64, 1, bits), lanes)),
        _ => None,
    }
}

impl Builder<'_, '_> {
    #[inline]
    pub(super) fn carried(&self, ty: ir::Type) -> SmallVec<[Carried; 2]> {
        let lane = self.node_type(ty);
        match ty {
            ir::Type::Void => SmallVec::new(),
            ir::Type::Float(_) => one(Carried::single(Type::Float(lane.bits() as u16), lane)),
            ir::Type::Int(_) | ir::Type::Ptr => one(Carried::single(lane, lane)),
            ir::Type::Vector(..) | ir::Type::Aggregate(_) => self.carried_members(ty),
        }
    }

    fn carried_members(&self, ty: ir::Type) -> SmallVec<[Carried; 2]> {
        let types = &self.module.types;
        match ty {
            ir::Type::Vector(_, lanes)
                if !self.context.target.float_registers().is_empty()
                    && let Some((part, count)) = in_float_registers(self.node_type(ty), lanes.into()) =>
            {
                smallvec![part; count as usize]
            }
            _ if types.scalar_count(ty) == 0 => SmallVec::new(),
            _ => (0..types.member_count(ty)).flat_map(|index| self.carried(types.member(ty, index).0)).collect(),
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
        fields.into_iter().map(|field| self.join(&[field], Extension::Any, carried.lane)).collect()
    }
}
