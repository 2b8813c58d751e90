//! Operands, and the constants too large to live inside one.

use super::{FloatType, GlobalId, Inst, LabelId, Module, Type, ValueId};
use crate::support::bits::{low_mask, sign_extend};
use crate::support::index::index_type;
use crate::support::wide::Wide;

index_type! {
    /// A pooled constant. Equal constants may have different ids, and the number must never decide an order.
    ConstantId, "const"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    /// An argument or the result of an instruction.
    Local(ValueId),
    /// An integer of up to 64 bits. The bits of `value` above them are clear.
    Int {
        bits: u32,
        value: u64,
    },
    /// The bit pattern of a half, float or double.
    Float(FloatType, u64),
    /// `null`, or the `zeroinitializer` of a vector or an aggregate. Zeros of other types are numbers.
    Zero(Type),
    Undef(Type),
    Poison(Type),
    /// The address of a global, plus an offset in bytes.
    Global(GlobalId, i64),
    BlockAddress(LabelId),
    /// See `Module::constant`.
    Constant(ConstantId),
}

#[derive(Debug)]
pub(crate) enum Constant {
    /// An integer of more than 64 bits, or the bit pattern of an fp128.
    Wide(Wide),
    /// An array of integers of `unit` bytes each, the lowest byte first.
    Numbers { bytes: Box<[u8]>, unit: usize },
    /// The fields of a struct, the elements of an array or the lanes of a vector.
    Members(Box<[Operand]>),
    /// An expression over addresses. It is a `Binary`, `Cast`, `ICmp` or `Select`, or a `Gep` with no indices, and
    /// none of its operands is local.
    Expression(Inst),
}

impl Operand {
    /// The low `bits` bits of `value`, where `bits` is at most 64.
    pub(crate) fn int(bits: u32, value: u64) -> Self {
        Self::Int { bits, value: value & low_mask(bits) }
    }

    /// The value of an integer constant of up to 64 bits.
    pub(crate) fn unsigned(self) -> Option<u64> {
        if let Self::Int { value, .. } = self { Some(value) } else { None }
    }

    /// Like `unsigned`, but sign-extended.
    pub(crate) fn signed(self) -> Option<i64> {
        if let Self::Int { bits, value } = self { Some(sign_extend(value, bits)) } else { None }
    }
}

impl Module<'_> {
    pub(crate) fn constant(&self, id: ConstantId) -> &Constant {
        &self.constants.get(id.0).1
    }

    /// The type of any operand but a local; `Body::type_of` knows those too.
    pub(crate) fn type_of(&self, constant: Operand) -> Type {
        match constant {
            Operand::Local(value) => unreachable!("{value} is not a constant"),
            Operand::Int { bits, .. } => Type::Int(bits),
            Operand::Float(float, _) => Type::Float(float),
            Operand::Zero(ty) | Operand::Undef(ty) | Operand::Poison(ty) => ty,
            Operand::Global(..) | Operand::BlockAddress(_) => Type::Ptr,
            Operand::Constant(id) => self.constants.get(id.0).0,
        }
    }

    pub(super) fn add_constant(&self, ty: Type, constant: Constant) -> Operand {
        Operand::Constant(ConstantId(self.constants.push((ty, constant))))
    }

    /// The integer or float of type `ty` with this bit pattern.
    pub(super) fn number(&self, ty: Type, pattern: Wide) -> Operand {
        match ty {
            Type::Int(bits @ ..=64) => Operand::int(bits, pattern.low_u64()),
            Type::Float(float) if float != FloatType::Quad => Operand::Float(float, pattern.low_u64()),
            _ => self.add_constant(ty, Constant::Wide(pattern)),
        }
    }

    /// The bit pattern of an integer or float constant of any width.
    pub(crate) fn bit_pattern(&self, operand: Operand) -> Option<Wide> {
        match operand {
            Operand::Int { bits, value } => Some(Wide::new(bits, value)),
            Operand::Float(float, pattern) => Some(Wide::new(float.bits(), pattern)),
            Operand::Constant(id) => match self.constant(id) {
                Constant::Wide(pattern) => Some(pattern.clone()),
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn zero(&self, ty: Type) -> Operand {
        match ty {
            Type::Int(_) | Type::Float(_) => self.number(ty, Wide::zero(self.types.bits(ty))),
            _ => Operand::Zero(ty),
        }
    }

    /// A field, element or lane of a constant, however it was written. `None` for a local or an expression.
    pub(crate) fn member(&self, operand: Operand, index: u64) -> Option<Operand> {
        let member_type = |ty| self.types.member(ty, index).0;
        match operand {
            Operand::Zero(ty) => Some(self.zero(member_type(ty))),
            Operand::Undef(ty) => Some(Operand::Undef(member_type(ty))),
            Operand::Poison(ty) => Some(Operand::Poison(member_type(ty))),
            Operand::Constant(id) => match self.constant(id) {
                &Constant::Numbers { ref bytes, unit } => {
                    let highest_first = bytes[index as usize * unit..][..unit].iter().rev();
                    Some(Operand::int(
                        8 * unit as u32,
                        highest_first.fold(0, |high, &byte| high << 8 | u64::from(byte)),
                    ))
                }
                Constant::Members(members) => Some(members[index as usize]),
                Constant::Wide(_) | Constant::Expression(_) => None,
            },
            _ => None,
        }
    }
}
