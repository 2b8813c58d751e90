//! Values at run time.

use std::rc::Rc;

use num_bigint::BigInt;

use super::Step;
use crate::ir::arithmetic::{float, truth};
use crate::ir::{Type, Types};
use crate::support::wide::Wide;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// Of a scalar. Each member of a vector or an aggregate is poison or not by itself.
    Poison,
    /// An integer, or the bit pattern of a float.
    Bits(Wide),
    Pointer(Pointer),
    Members(Rc<[Value]>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    pub(super) address: u64,
    /// The only object that it may touch. A trip through memory or an integer forgets this.
    pub(super) origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    pub(super) address: u64,
    /// Tells apart objects that had the same address at different times.
    pub(super) serial: u64,
}

impl Pointer {
    pub(super) fn unknown(address: u64) -> Self {
        Self { address, origin: None }
    }
}

impl From<Option<Wide>> for Value {
    fn from(bits: Option<Wide>) -> Self {
        bits.map_or(Self::Poison, Self::Bits)
    }
}

impl Value {
    /// What an instruction with no result leaves behind.
    pub(super) const VOID: Self = Self::Pointer(Pointer { address: 0, origin: None });

    pub(super) fn zero(types: &Types, ty: Type) -> Self {
        Self::from_scalars(types, ty, &mut |scalar| Wide::zero(types.bits(scalar)))
    }

    /// Every byte of it is `byte`.
    pub(super) fn repeating(types: &Types, ty: Type, byte: u8) -> Self {
        let fill = |bits: u32| Wide::from_le_bytes(bits, &vec![byte; bits.div_ceil(8) as usize]);
        Self::from_scalars(types, ty, &mut |scalar| fill(types.bits(scalar)))
    }

    pub(super) fn poison(types: &Types, ty: Type) -> Self {
        Self::filled(types, ty, &mut |_| Self::Poison)
    }

    /// `next` gives the bits of each scalar in turn.
    pub(crate) fn from_scalars(types: &Types, ty: Type, next: &mut dyn FnMut(Type) -> Wide) -> Self {
        Self::filled(types, ty, &mut |scalar| Self::from_bits(scalar, next(scalar)))
    }

    /// The value that memory holds at the start of `bytes`.
    pub(crate) fn from_bytes(types: &Types, ty: Type, bytes: &[u8]) -> Step<Self> {
        if let Type::Aggregate(_) = ty {
            let members = (0..types.member_count(ty)).map(|index| types.member(ty, index));
            let members = members.map(|(member, offset)| Self::from_bytes(types, member, &bytes[offset as usize..]));
            return Ok(Self::Members(members.collect::<Step<_>>()?));
        }
        let bits = types.bits(ty);
        Self::unpack(types, ty, (Wide::from_le_bytes(bits, &bytes[..bits.div_ceil(8) as usize]), Wide::zero(bits)))
    }

    fn filled(types: &Types, ty: Type, scalar: &mut dyn FnMut(Type) -> Self) -> Self {
        match ty {
            Type::Void => Self::VOID,
            _ if ty.is_scalar() => scalar(ty),
            _ => Self::Members(
                (0..types.member_count(ty)).map(|at| Self::filled(types, types.member(ty, at).0, scalar)).collect(),
            ),
        }
    }

    pub(super) fn frozen(&self, types: &Types, ty: Type, filler: u8) -> Self {
        match self {
            Self::Poison => Self::repeating(types, ty, filler),
            Self::Members(members) => Self::Members(
                members
                    .iter()
                    .zip(0..)
                    .map(|(member, at)| member.frozen(types, types.member(ty, at).0, filler))
                    .collect(),
            ),
            _ => self.clone(),
        }
    }

    pub(super) fn from_bits(scalar: Type, bits: Wide) -> Self {
        if scalar == Type::Ptr { Self::Pointer(Pointer::unknown(bits.low_u64())) } else { Self::Bits(bits) }
    }

    /// Of a scalar, unless it is poison.
    pub(crate) fn bits(&self, types: &Types) -> Option<Wide> {
        match self {
            Self::Bits(bits) => Some(bits.clone()),
            Self::Pointer(pointer) => Some(Wide::new(types.layout.pointer_bits, pointer.address)),
            Self::Poison | Self::Members(_) => None,
        }
    }

    pub(super) fn pointer(&self) -> Step<Pointer> {
        if let Self::Pointer(pointer) = self { Ok(*pointer) } else { Err("this address is poison".into()) }
    }

    pub(super) fn has_poison(&self) -> bool {
        match self {
            Self::Members(members) => members.iter().any(Self::has_poison),
            _ => matches!(self, Self::Poison),
        }
    }

    /// A scalar is its own only member.
    pub(super) fn members(&self) -> &[Self] {
        if let Self::Members(members) = self { members } else { std::slice::from_ref(self) }
    }

    /// A scalar is the same in every lane.
    pub(super) fn lane(&self, index: usize) -> &Self {
        if let Self::Members(lanes) = self { &lanes[index] } else { self }
    }

    /// The scalar or the vector of type `ty` whose lanes `lane` computes.
    pub(super) fn from_lanes(ty: Type, mut lane: impl FnMut(usize) -> Step<Self>) -> Step<Self> {
        match ty.lanes() {
            Some(lanes) => Ok(Self::Members((0..lanes as usize).map(lane).collect::<Step<_>>()?)),
            None => lane(0),
        }
    }

    /// The bits of a scalar or a vector, and a mask of those that are poison.
    pub(super) fn pack(&self, types: &Types, ty: Type) -> (Wide, Wide) {
        let (total, width) = (types.bits(ty), types.bits(ty.scalar()));
        let (mut bits, mut poison) = (Wide::zero(total), Wide::zero(total));
        for (lane, index) in self.members().iter().zip(0..) {
            let (target, lane) = lane.bits(types).map_or((&mut poison, Wide::ones(width)), |lane| (&mut bits, lane));
            *target = target.or(&lane.zext(total).shl(index * width));
        }
        (bits, poison)
    }

    pub(super) fn unpack(types: &Types, ty: Type, (bits, poison): (Wide, Wide)) -> Step<Self> {
        let width = types.bits(ty.scalar());
        Self::from_lanes(ty, |index| {
            let lane = |whole: &Wide| whole.lshr(index as u32 * width).zext(width);
            Ok(if lane(&poison).is_zero() { Self::from_bits(ty.scalar(), lane(&bits)) } else { Self::Poison })
        })
    }

    /// Integers are signed and decimal; a float is decimal if a double holds it exactly.
    pub(crate) fn describe(&self, types: &Types, ty: Type) -> String {
        match (self, ty) {
            (Self::Poison, _) => "poison".into(),
            (Self::Pointer(pointer), _) => format!("{:#x}", pointer.address),
            (Self::Bits(bits), Type::BOOL) => (!bits.is_zero()).to_string(),
            (Self::Bits(bits), Type::Float(_)) => match float::convert(bits, 64) {
                double if float::is_nan(bits) || float::convert(&double, bits.bits()) == *bits => {
                    format!("{:?}", f64::from_bits(double.low_u64()))
                }
                _ => format!("0xL{:016X}{:016X}", bits.word(0), bits.word(1)),
            },
            (Self::Bits(bits), _) => bits.to_string(),
            (Self::Members(members), _) => {
                let members =
                    members.iter().zip(0..).map(|(member, at)| member.describe(types, types.member(ty, at).0));
                let members = members.collect::<Vec<_>>().join(", ");
                if ty.lanes().is_some() { format!("<{members}>") } else { format!("{{ {members} }}") }
            }
        }
    }
}

/// The bits of a scalar given on the command line. An integer is decimal or `0x` hexadecimal, and must fit the type
/// as a signed or an unsigned number.
pub(crate) fn parse_number(types: &Types, ty: Type, text: &str) -> Option<Wide> {
    let bits = types.bits(ty);
    let value = match (ty, text) {
        (Type::Float(_), _) => return Some(float::convert(&Wide::new(64, text.parse::<f64>().ok()?.to_bits()), bits)),
        (Type::BOOL, "true" | "false") => return Some(truth(text == "true")),
        (Type::Int(_) | Type::Ptr, _) => match text.strip_prefix("0x") {
            Some(digits) => BigInt::parse_bytes(digits.as_bytes(), 16)?,
            None => text.parse().ok()?,
        },
        _ => return None,
    };
    Some(Wide::from_signed(bits, value.clone()))
        .filter(|bits| bits.signed() == value || BigInt::from(bits.unsigned().clone()) == value)
}
