//! Decides whether a function gets a stack protector, and which of its locals could overflow. The criteria are LLVM's.

use rustc_hash::FxHashMap;

use crate::ir::{Body, CastOp, FunctionAttributes, FunctionFlags, Inst, Intrinsic, Module, Operand, Protector};
use crate::ir::{Shape, Type, Types, ValueId};
use crate::mir::Exposure;
use crate::support::index::IndexVec;

const USUAL_BUFFER_SIZE: u32 = 8;
/// The extent of a pointer through which anything may be reached.
const UNBOUNDED: u64 = u64::MAX;
/// A pointer whose extent keeps growing is stepped in a loop.
const MOST_REVISITS: u8 = 8;

/// The `alloca`s that could overflow. `None` if the function goes without a protector.
pub(super) fn exposed_allocas(
    module: &Module,
    body: &Body,
    attributes: &FunctionAttributes,
) -> Option<FxHashMap<ValueId, Exposure>> {
    let protector = attributes.hardening.protector.filter(|_| !attributes.flags.contains(FunctionFlags::NAKED))?;
    let mut arrays = Arrays {
        types: &module.types,
        buffer_size: attributes.hardening.buffer_size.unwrap_or(USUAL_BUFFER_SIZE).into(),
        is_strong: protector >= Protector::Strong,
        known: FxHashMap::default(),
    };
    let (mut exposed, mut all_extents) = (FxHashMap::default(), None);
    for (id, value) in body.values.entries() {
        let Inst::Alloca { ty, count, is_trusted: false, .. } = value.inst else { continue };
        let exposure = match count.unsigned() {
            Some(1) => arrays.within(ty).or_else(|| {
                let extents = arrays.is_strong.then(|| &*all_extents.get_or_insert_with(|| extents(module, body)))?;
                (extents[id] > module.types.size(ty)).then_some(Exposure::AddressTaken)
            }),
            Some(count) => arrays.of_size(count),
            None => Some(Exposure::Buffer),
        };
        exposed.extend(exposure.map(|exposure| (id, exposure)));
    }
    let returns = || body.blocks.iter().any(|block| matches!(body[block.terminator].inst, Inst::Return(_)));
    ((protector == Protector::Always || !exposed.is_empty()) && returns()).then_some(exposed)
}

struct Arrays<'a> {
    types: &'a Types,
    buffer_size: u64,
    is_strong: bool,
    /// The answer for each struct, which other structs may hold many times over.
    known: FxHashMap<Type, Option<Exposure>>,
}

impl Arrays<'_> {
    fn of_size(&self, size: u64) -> Option<Exposure> {
        if size >= self.buffer_size { Some(Exposure::Buffer) } else { self.is_strong.then_some(Exposure::SmallArray) }
    }

    fn within(&mut self, ty: Type) -> Option<Exposure> {
        let (Type::Aggregate(id), types) = (ty, self.types) else { return None };
        match &types[id].shape {
            Shape::Array { element, .. } if self.is_strong || *element == Type::Int(8) => self.of_size(types.size(ty)),
            Shape::Array { .. } => None,
            Shape::Struct { fields, .. } => self.known.get(&ty).copied().unwrap_or_else(|| {
                let worst = fields.iter().filter_map(|&field| self.within(field)).max();
                self.known.insert(ty, worst);
                worst
            }),
        }
    }
}

/// For each pointer, how many bytes from it onwards the function may reach.
fn extents(module: &Module, body: &Body) -> IndexVec<ValueId, u64> {
    let mut extents = IndexVec::filled(0, body.values.len());
    let mut revisits = IndexVec::filled(0, body.values.len());
    // The last comes first, so most users are seen before their operands.
    let mut pending: Vec<ValueId> = body.values.ids().collect();
    let mut is_pending = IndexVec::filled(true, body.values.len());
    while let Some(user) = pending.pop() {
        is_pending[user] = false;
        for_each_demand(module, body, user, extents[user], |operand, extent| {
            let Operand::Local(pointer) = operand else { return };
            if extent > extents[pointer] {
                if !std::mem::replace(&mut is_pending[pointer], true) {
                    revisits[pointer] += 1;
                    pending.push(pointer);
                }
                extents[pointer] = if revisits[pointer] > MOST_REVISITS { UNBOUNDED } else { extent };
            }
        });
    }
    extents
}

/// Shows `demand` each operand of `user` with the extent that it gets from there. `own` is the extent of the result.
fn for_each_demand(module: &Module, body: &Body, user: ValueId, own: u64, mut demand: impl FnMut(Operand, u64)) {
    let size = |operand| module.types.store_size(body.type_of(module, operand));
    match body[user].inst {
        Inst::Load { address, .. } => demand(address, size(Operand::Local(user))),
        Inst::Store { address, value, .. }
        | Inst::AtomicRmw { address, value, .. }
        | Inst::CmpXchg { address, new: value, .. } => {
            demand(address, size(value));
            demand(value, UNBOUNDED);
        }
        Inst::Gep { base, offset: offset @ 0.., indices } if indices.is_empty() => {
            demand(base, own.max(1).saturating_add(offset as u64));
        }
        Inst::Return(_) | Inst::Intrinsic { intrinsic: Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, .. } => {}
        ref inst @ (Inst::Phi(_) | Inst::Select { .. } | Inst::Cast { op: CastOp::Bitcast, .. }) => {
            body.for_each_operand(inst, |operand| demand(operand, own));
        }
        ref inst => body.for_each_operand(inst, |operand| demand(operand, UNBOUNDED)),
    }
}
