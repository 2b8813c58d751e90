//! Types and their layout in memory.
//!
//! Types are structural: a named struct is the same type as its body, and every pointer is `ptr`. Equal types
//! compare equal with `==`.

use std::fmt;
use std::ops::Index;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::layout::{Alignment, DataLayout};
use super::pool::Pool;
use crate::support::index::index_type;

pub(super) const MAX_INT_BITS: u32 = 4096;
pub(super) const MAX_LANES: u64 = 1024;
/// How deep types, and brackets in general, may nest. Code may therefore recurse over a type or a constant.
pub(super) const MAX_NESTING: u32 = 256;
/// How many members, at all depths, a struct or array may have if code handles it as a value.
pub(super) const MAX_VALUE_PARTS: u64 = 65_536;
/// The size of the largest type, small enough that its size in bits fits an `i64`.
const MAX_SIZE: u64 = 1 << 56;

index_type! {
    /// A struct or array type. Workers add types concurrently, so its number must never decide an order in the output.
    AggregateId, "type"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// No value. Opaque structs, which have no values either, are read as this too.
    Void,
    Int(u32),
    Ptr,
    Float(FloatType),
    /// `Type::scalar` and `Type::lanes` take it apart.
    Vector(Lane, u16),
    Aggregate(AggregateId),
}

/// The element of a vector, packed so that a `Type` fits a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    Int(u16),
    Ptr,
    Float(FloatType),
}

/// An IEEE 754 binary format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatType {
    Half,
    Single,
    Double,
    Quad,
}

impl FloatType {
    pub(crate) fn bits(self) -> u32 {
        16 << self as u32
    }
}

impl Type {
    pub(crate) const BOOL: Self = Self::Int(1);

    /// The element of a vector; any other type is its own scalar.
    pub(crate) fn scalar(self) -> Self {
        match self {
            Self::Vector(Lane::Int(bits), _) => Self::Int(bits.into()),
            Self::Vector(Lane::Ptr, _) => Self::Ptr,
            Self::Vector(Lane::Float(float), _) => Self::Float(float),
            _ => self,
        }
    }

    /// `None` unless this is a vector.
    pub(crate) fn lanes(self) -> Option<u32> {
        if let Self::Vector(_, lanes) = self { Some(lanes.into()) } else { None }
    }

    /// A vector of this scalar, or the type itself if `lanes` is `None` or it is not a scalar.
    pub(crate) fn with_lanes(self, lanes: Option<u32>) -> Self {
        match (self, lanes) {
            (Self::Int(bits), Some(lanes)) => Self::Vector(Lane::Int(bits as u16), lanes as u16),
            (Self::Ptr, Some(lanes)) => Self::Vector(Lane::Ptr, lanes as u16),
            (Self::Float(float), Some(lanes)) => Self::Vector(Lane::Float(float), lanes as u16),
            _ => self,
        }
    }

    pub(crate) fn is_scalar(self) -> bool {
        matches!(self, Self::Int(_) | Self::Ptr | Self::Float(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Array { element: Type, len: u64 },
    Struct { fields: Box<[Type]>, packed: bool },
}

#[derive(Debug)]
pub(crate) struct Aggregate {
    pub(crate) shape: Shape,
    size: u64,
    align: u64,
    /// Of each field of a struct.
    offsets: Box<[u64]>,
    scalars: u64,
    parts: u64,
    depth: u32,
}

/// A module's aggregates and its data layout, shared by all workers.
pub(crate) struct Types {
    pub(crate) layout: DataLayout,
    aggregates: Pool<Aggregate>,
    ids: Mutex<FxHashMap<Shape, AggregateId>>,
}

impl Index<AggregateId> for Types {
    type Output = Aggregate;

    fn index(&self, id: AggregateId) -> &Aggregate {
        self.aggregates.get(id.0)
    }
}

impl Types {
    pub(super) fn new(layout: DataLayout) -> Self {
        Self { layout, aggregates: Pool::default(), ids: Mutex::default() }
    }

    /// The error says which limit the type exceeds.
    pub(super) fn intern(&self, shape: Shape) -> Result<Type, String> {
        let mut ids = self.ids.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = ids.get(&shape) {
            return Ok(Type::Aggregate(id));
        }
        let aggregate = self.lay_out(shape.clone()).ok_or("this type is larger than 2^56 bytes, the limit")?;
        if aggregate.depth > MAX_NESTING {
            return Err(format!("this type nests deeper than {MAX_NESTING} levels, the limit"));
        }
        let id = AggregateId(self.aggregates.push(aggregate));
        ids.insert(shape, id);
        Ok(Type::Aggregate(id))
    }

    fn lay_out(&self, shape: Shape) -> Option<Aggregate> {
        let depth_of = |ty| if let Type::Aggregate(id) = ty { self[id].depth } else { 0 };
        let within_limit = |size: u64| (size <= MAX_SIZE).then_some(size);
        let (mut size, mut align, mut scalars, mut depth, mut offsets) = (0, 1, 0u64, 0, Vec::new());
        match shape {
            Shape::Array { element, len } => {
                size = within_limit(self.size(element).checked_mul(len)?)?;
                (align, depth) = (self.align(element), depth_of(element));
                scalars = self.scalar_count(element).saturating_mul(len);
            }
            Shape::Struct { ref fields, packed } => {
                for &field in fields {
                    let field_align = if packed { 1 } else { self.align(field) };
                    let offset = size.next_multiple_of(field_align);
                    offsets.push(offset);
                    size = within_limit(offset + self.size(field))?;
                    (align, depth) = (align.max(field_align), depth.max(depth_of(field)));
                    scalars = scalars.saturating_add(self.scalar_count(field));
                }
                size = size.next_multiple_of(align);
                if !packed {
                    align = align.max(self.layout.struct_align.abi);
                }
            }
        }
        let size = size.next_multiple_of(align);
        let parts = match &shape {
            Shape::Array { element, len } => self.part_count(*element).max(1).saturating_mul(*len),
            Shape::Struct { fields, .. } => {
                fields.iter().fold(0, |sum, &field| self.part_count(field).max(1).saturating_add(sum))
            }
        };
        Some(Aggregate { shape, size, align, offsets: offsets.into(), scalars, parts, depth: depth + 1 })
    }

    /// The width of a scalar or of a whole vector, whose lanes are packed with no padding; 0 for any other type.
    #[inline]
    pub(crate) fn bits(&self, ty: Type) -> u32 {
        match ty {
            Type::Int(bits) => bits,
            Type::Ptr => self.layout.pointer_bits,
            Type::Float(float) => float.bits(),
            Type::Vector(Lane::Int(bits), lanes) => u32::from(bits) * u32::from(lanes),
            Type::Vector(Lane::Ptr, lanes) => self.layout.pointer_bits * u32::from(lanes),
            Type::Vector(Lane::Float(float), lanes) => float.bits() * u32::from(lanes),
            Type::Void | Type::Aggregate(_) => 0,
        }
    }

    /// The bytes that a load or a store touches.
    pub(crate) fn store_size(&self, ty: Type) -> u64 {
        match ty {
            Type::Aggregate(id) => self[id].size,
            _ => self.bits(ty).div_ceil(8).into(),
        }
    }

    /// The distance between neighbours in an array, which is C's `sizeof`.
    pub(crate) fn size(&self, ty: Type) -> u64 {
        match ty {
            Type::Aggregate(id) => self[id].size,
            _ => {
                let slack = self.align(ty) - 1;
                (self.store_size(ty) + slack) & !slack
            }
        }
    }

    /// The alignment that the ABI demands, in bytes.
    pub(crate) fn align(&self, ty: Type) -> u64 {
        self.alignment(ty).abi
    }

    /// The alignment that the data layout prefers, which is at least the ABI's.
    pub(super) fn preferred_align(&self, ty: Type) -> u64 {
        let Type::Aggregate(id) = ty else { return self.alignment(ty).preferred };
        match self[id].shape {
            Shape::Array { element, .. } => self.preferred_align(element),
            Shape::Struct { .. } => self[id].align.max(self.layout.struct_align.preferred),
        }
    }

    /// For an aggregate, only the ABI's is known.
    #[inline]
    fn alignment(&self, ty: Type) -> Alignment {
        match ty {
            Type::Void => Alignment::both(1),
            Type::Int(bits) => self.layout.integer_align(bits),
            Type::Ptr => self.layout.pointer_align,
            Type::Float(float) => self.layout.float_align(float.bits()),
            Type::Vector(..) => self.layout.vector_align(self.bits(ty)),
            Type::Aggregate(id) => Alignment::both(self[id].align),
        }
    }

    /// How many scalars a value of this type holds, counting each lane of a vector.
    pub(crate) fn scalar_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Void => 0,
            Type::Vector(_, lanes) => lanes.into(),
            Type::Aggregate(id) => self[id].scalars,
            _ => 1,
        }
    }

    /// Like `scalar_count`, but an empty member counts too.
    #[inline]
    pub(super) fn part_count(&self, ty: Type) -> u64 {
        if let Type::Aggregate(id) = ty { self[id].parts } else { ty.lanes().map_or(1, u64::from) }
    }

    /// The number of fields, elements or lanes; 0 for any other type.
    pub(crate) fn member_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Vector(_, lanes) => lanes.into(),
            Type::Aggregate(id) => match &self[id].shape {
                Shape::Array { len, .. } => *len,
                Shape::Struct { fields, .. } => fields.len() as u64,
            },
            _ => 0,
        }
    }

    /// The type and byte offset of a field, element or lane, where `index < member_count(ty)`.
    /// A lane's offset means something only if its width is a whole number of bytes.
    pub(crate) fn member(&self, ty: Type, index: u64) -> (Type, u64) {
        let Type::Aggregate(id) = ty else { return (ty.scalar(), index * self.store_size(ty.scalar())) };
        let aggregate = &self[id];
        match &aggregate.shape {
            Shape::Array { element, .. } => (*element, index * self.size(*element)),
            Shape::Struct { fields, .. } => (fields[index as usize], aggregate.offsets[index as usize]),
        }
    }

    /// The type as IR text spells it, with very large ones cut short.
    pub(crate) fn display(&self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty, &mut 24))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, ty: Type, budget: &mut u32) -> fmt::Result {
        *budget = budget.saturating_sub(1);
        match ty {
            Type::Void => f.write_str("void"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Ptr => f.write_str("ptr"),
            Type::Float(float) => f.write_str(["half", "float", "double", "fp128"][float as usize]),
            Type::Vector(_, lanes) => write!(f, "<{lanes} x {}>", self.display(ty.scalar())),
            Type::Aggregate(id) => match &self[id].shape {
                Shape::Array { element, len } => {
                    write!(f, "[{len} x ")?;
                    self.write(f, *element, budget)?;
                    f.write_str("]")
                }
                Shape::Struct { fields, packed } => {
                    f.write_str(if *packed { "<{" } else { "{" })?;
                    for (index, &field) in fields.iter().enumerate() {
                        f.write_str(if index == 0 { " " } else { ", " })?;
                        if *budget == 0 {
                            f.write_str("...")?;
                            break;
                        }
                        self.write(f, field, budget)?;
                    }
                    f.write_str(if *packed { " }>" } else { " }" })
                }
            },
        }
    }
}
