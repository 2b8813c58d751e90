//! The types and operations that a target has instructions for.

use crate::dag::{Op, OpSet, Type};

/// Operations that a target may lack. Legalization expands those that it does; all others it must select.
const OPTIONAL: OpSet = {
    use Op::*;
    OpSet::of(&[
        Mul,
        MulHighUnsigned,
        MulHighSigned,
        UDiv,
        SDiv,
        URem,
        SRem,
        Rotl,
        Rotr,
        Fshl,
        Fshr,
        SMin,
        SMax,
        UMin,
        UMax,
        Abs,
        Ctlz,
        Cttz,
        Ctpop,
        Bswap,
        Bitreverse,
        FAdd,
        FSub,
        FMul,
        FDiv,
        Fma,
        FNeg,
        FAbs,
        FCopySign,
        FSqrt,
        FFloor,
        FCeil,
        FTrunc,
        FRound,
        FRoundEven,
        FRint,
        FNearbyInt,
        FMinNum,
        FMaxNum,
        FpExtend,
        FpRound,
        FpToSint,
        FpToUint,
        SintToFp,
        UintToFp,
        FClass,
        FSetCc,
        FRem,
        FPowi,
        FMath,
        AddParts,
        SubParts,
        SetCcParts,
        UbsanTrap,
    ])
};

#[derive(Clone, Debug)]
pub(crate) struct Legality {
    /// The type of a pointer, and the widest legal integer.
    pub(crate) word: Type,
    /// The types that registers hold, each with its optional operations. Integers come first, the narrowest
    /// first. A comparison or a conversion is listed under each float type that it may take or give.
    pub(crate) types: Vec<(Type, OpSet)>,
    /// Whether a load or a store works at any address.
    pub(crate) allows_misaligned: bool,
    /// The widest atomic access that needs no library call, in bits; 0 for none.
    pub(crate) widest_atomic: u32,
    /// Whether sign-extending the narrowest legal integer to a word is free, where zero-extending is not.
    pub(crate) prefers_sign_extension: bool,
}

impl Legality {
    #[inline]
    pub(crate) fn is_legal(&self, ty: Type) -> bool {
        ty == self.word || ty == Type::Chain || self.types.iter().any(|&(legal, _)| legal == ty)
    }

    /// Whether `op` can be selected at a legal type.
    #[inline]
    pub(crate) fn supports(&self, op: Op, ty: Type) -> bool {
        !OPTIONAL.contains(op) || self.types.iter().any(|&(legal, ops)| legal == ty && ops.contains(op))
    }

    /// Makes `op` selectable at `ty`, if that type is legal.
    pub(crate) fn add(&mut self, op: Op, ty: Type) {
        self.types.iter_mut().filter(|entry| entry.0 == ty).for_each(|entry| entry.1.insert(op));
    }

    /// The narrowest legal integer, which holds the results of comparisons.
    pub(crate) fn boolean(&self) -> Type {
        self.types[0].0
    }

    /// The type in which a scalar is kept: that of its bits, if it is a soft float.
    #[inline]
    pub(crate) fn held_as(&self, ty: Type) -> Type {
        if ty.is_float() && !self.is_legal(ty) { ty.as_int() } else { ty }
    }

    /// The type of the registers that hold a value of type `ty`, and how many it takes.
    #[inline]
    pub(crate) fn registers_for(&self, ty: Type) -> (Type, u32) {
        match ty {
            Type::Float(_) => (ty, 1),
            _ if ty.bits() <= self.boolean().bits() => (self.boolean(), 1),
            _ => (self.word, ty.bits().div_ceil(self.word.bits())),
        }
    }
}
