//! Values as written, which become operands once their type is known.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::lexer::{Name, integer_list};
use super::outline::undefined;
use super::scan::unescape;
use super::{Reader, span};
use crate::ir::arithmetic::{self, float};
use crate::ir::{
    BinaryOp, CastOp, Constant, Flags, FloatType, GepIndex, Inst, LabelId, List, Operand, Shape, Type, Value, bulk,
};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::Idx;
use crate::support::source::{NOT_UTF8, UNDECODED};
use crate::support::wide::Wide;

/// More digits than the widest integer has.
const MAX_DIGITS: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Typed {
    pub(super) operand: Operand,
    pub(super) ty: Type,
    /// Of the value, without its type.
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Literal {
    pub(super) kind: LiteralKind,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LiteralKind {
    Local(Name),
    Global(Name),
    Int(i64),
    Atom(Atom),
    /// The members are on the operand stack, from this index up.
    Members(Bracket, usize),
    /// A constant that has a type of its own.
    Known(Operand),
}

/// A literal of one token, whose text says the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Atom {
    True,
    False,
    Null,
    Zero,
    Undef,
    Poison,
    LongInt,
    Float,
    Bytes,
    /// An array of plain integers.
    Integers,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bracket {
    Array,
    Struct,
    Packed,
    Vector,
    Splat,
}

impl Literal {
    #[inline]
    pub(super) fn new(start: u32, end: u32, kind: LiteralKind) -> Self {
        Self { kind, span: span(start, end) }
    }
}

impl Reader<'_, '_> {
    #[inline(always)]
    pub(super) fn typed(&mut self, ty: Type, literal: Literal) -> Result<Typed> {
        let operand = match (literal.kind, ty) {
            (LiteralKind::Local(name), _) => return self.local(ty, name),
            (LiteralKind::Int(value), Type::Int(bits @ ..=64)) => Operand::int(bits, value as u64),
            (LiteralKind::Atom(Atom::Null), Type::Ptr) => Operand::Zero(ty),
            _ => self.constant(ty, literal)?,
        };
        Ok(Typed { operand, ty, span: literal.span })
    }

    #[inline(never)]
    fn constant(&mut self, ty: Type, Literal { kind, span }: Literal) -> Result<Operand> {
        let module = self.module;
        self.require_sized(span, ty)?;
        if self.result.is_some() {
            self.require_small(span, ty)?;
            self.has_wide_constant |= bulk::is_wide(ty);
        }
        let operand = match (kind, ty) {
            (LiteralKind::Global(name), Type::Ptr) => {
                Some(Operand::Global(self.global_id(name).ok_or_else(|| undefined(module.text, name))?, 0))
            }
            (LiteralKind::Int(value), Type::Int(bits)) => Some(module.number(ty, Wide::from_signed(bits, value))),
            (LiteralKind::Atom(Atom::Bytes), _) if self.text(span).contains(UNDECODED) => {
                return Err(Problem::error(span, NOT_UTF8).help("write each such byte as an escape, such as \\E9"));
            }
            (LiteralKind::Atom(atom), _) => self.atom(ty, atom, self.text(span)),
            (LiteralKind::Members(bracket, start), _) => self.members(ty, bracket, start, span)?,
            (LiteralKind::Known(operand), _) => {
                require_constant(span, operand)?;
                self.require_type(span, module.type_of(operand), ty)?;
                Some(operand)
            }
            _ => None,
        };
        operand.ok_or_else(|| {
            let problem = Problem::error(span, format!("this is not a value of type `{}`", module.types.display(ty)));
            match ty {
                Type::Float(_) => problem.note("a float is written with a point or in hexadecimal, and must be exact"),
                _ => problem,
            }
        })
    }

    fn atom(&self, ty: Type, atom: Atom, text: &str) -> Option<Operand> {
        let module = self.module;
        Some(match (atom, ty) {
            (Atom::True | Atom::False, Type::BOOL) => Operand::int(1, (atom == Atom::True).into()),
            (Atom::Null, Type::Ptr) | (Atom::Zero, _) => module.zero(ty),
            (Atom::Undef, _) => Operand::Undef(ty),
            (Atom::Poison, _) => Operand::Poison(ty),
            (Atom::LongInt, Type::Int(bits)) => module.number(ty, long_integer(bits, text)?),
            (Atom::Float, Type::Float(format)) => module.number(ty, float_literal(format, text)?),
            (Atom::Bytes, Type::Aggregate(id)) => {
                let bytes = unescape(&text[2..text.len() - 1]);
                let shape = Shape::Array { element: Type::Int(8), len: bytes.len() as u64 };
                (module.types[id].shape == shape)
                    .then(|| module.add_constant(ty, Constant::Numbers { bytes: bytes.into(), unit: 1 }))?
            }
            (Atom::Integers, Type::Aggregate(id)) => {
                let Shape::Array { element: Type::Int(bits @ (8 | 16 | 32 | 64)), len } = module.types[id].shape else {
                    return None;
                };
                let bytes = integer_list(text.as_bytes(), bits)
                    .filter(|bytes| bytes.len() as u64 / u64::from(bits / 8) == len)?;
                let unit = bits as usize / 8;
                module.add_constant(ty, Constant::Numbers { bytes: bytes.into(), unit })
            }
            _ => return None,
        })
    }

    fn members(&mut self, ty: Type, bracket: Bracket, start: usize, span: Span) -> Result<Option<Operand>> {
        let types = &self.module.types;
        let suits = match ty {
            Type::Vector(..) => matches!(bracket, Bracket::Vector | Bracket::Splat),
            Type::Aggregate(id) => match types[id].shape {
                Shape::Array { .. } => bracket == Bracket::Array,
                Shape::Struct { packed, .. } => bracket == if packed { Bracket::Packed } else { Bracket::Struct },
            },
            _ => false,
        };
        if !suits {
            return Ok(None);
        }
        let (written, count) = (&self.operands[start..], types.member_count(ty));
        let wanted = if bracket == Bracket::Splat { 1 } else { count };
        if written.len() as u64 != wanted {
            return Err(Problem::error(span, format!("expected {wanted} members, but found {}", written.len())));
        }
        for (member, index) in written.iter().zip(0..) {
            self.require_type(member.span, member.ty, types.member(ty, index).0)?;
            require_constant(member.span, member.operand)?;
        }
        let members = written.iter().map(|member| member.operand).cycle().take(count as usize).collect();
        self.operands.truncate(start);
        Ok(Some(self.module.add_constant(ty, Constant::Members(members))))
    }

    pub(super) fn block_address(&self, function: Name, block: Name) -> Result<Operand> {
        let text = self.module.text;
        let (id, block) = (self.global_id(function).ok_or_else(|| undefined(text, function))?, block.key(text));
        match self.module.labels.binary_search_by(|label| (label.function, &label.block).cmp(&(id, &block))) {
            Ok(index) => Ok(Operand::BlockAddress(LabelId::new(index))),
            Err(_) => Err(Problem::error(function.span, "this is not a function with a body")),
        }
    }

    /// Takes the last instruction back out of the body and makes a constant of it, folded if possible.
    pub(super) fn constant_expression(&mut self, span: Span) -> Result<Operand> {
        let Value { mut inst, ty, .. } = self.body.values.pop().expect("the grammar has just added the operation");
        let mut checked = Ok(());
        self.body.for_each_operand(&inst, |operand| checked = checked.clone().and(require_constant(span, operand)));
        checked?;
        if let Inst::Gep { base, indices, .. } = &mut inst {
            if !indices.is_empty() && ty != Type::Ptr {
                return Err(Problem::error(
                    span,
                    "the indices of a constant vector of addresses must be plain integers",
                ));
            }
            // A constant belongs to no one body.
            *base = self.add_indices(*base, &self.body[std::mem::replace(indices, List::new(0, 0))]);
        }
        Ok(self.expression(inst, ty))
    }

    fn expression(&self, inst: Inst, ty: Type) -> Operand {
        self.fold(&inst, ty).unwrap_or_else(|| self.module.add_constant(ty, Constant::Expression(inst)))
    }

    /// An address plus indices that are constant but not yet known, as arithmetic on integers.
    fn add_indices(&self, base: Operand, indices: &[GepIndex]) -> Operand {
        if indices.is_empty() {
            return base;
        }
        let (bits, flags) = (self.module.types.layout.pointer_bits, Flags::empty());
        let cast = |op, value, ty| self.expression(Inst::Cast { op, flags, value }, ty);
        let binary = |op, lhs, rhs| self.expression(Inst::Binary { op, flags, lhs, rhs }, Type::Int(bits));
        let add = |sum, &GepIndex { value, scale }: &GepIndex| {
            let index = match self.module.types.bits(self.module.type_of(value)).cmp(&bits) {
                Ordering::Less => cast(CastOp::SExt, value, Type::Int(bits)),
                Ordering::Equal => value,
                Ordering::Greater => cast(CastOp::Trunc, value, Type::Int(bits)),
            };
            let offset = if scale == 1 { index } else { binary(BinaryOp::Mul, index, Operand::int(bits, scale)) };
            binary(BinaryOp::Add, sum, offset)
        };
        cast(CastOp::IntToPtr, indices.iter().fold(cast(CastOp::PtrToInt, base, Type::Int(bits)), add), Type::Ptr)
    }

    fn fold(&self, inst: &Inst, ty: Type) -> Option<Operand> {
        let module = self.module;
        let pattern = match *inst {
            Inst::Gep { base: Operand::Global(global, start), offset, .. } if ty == Type::Ptr => {
                return Some(Operand::Global(global, start.wrapping_add(offset)));
            }
            Inst::Cast { op: CastOp::Bitcast, value, .. } if module.type_of(value) == ty => return Some(value),
            Inst::Select { condition, if_true, if_false } => {
                return Some(if condition.unsigned()? == 1 { if_true } else { if_false });
            }
            Inst::Cast { op: CastOp::PtrToInt, value, .. } if ty.is_scalar() => {
                let address = module.linear(value).filter(|address| address.plus.or(address.minus).is_none())?;
                Wide::from_signed(module.types.layout.pointer_bits, address.addend).zext(module.types.bits(ty))
            }
            Inst::Cast { op, flags, value } if ty.is_scalar() && ty != Type::Ptr => {
                arithmetic::cast(op, flags, &module.bit_pattern(value)?, module.types.bits(ty))?
            }
            Inst::Binary { op, flags, lhs, rhs } => {
                arithmetic::binary(op, flags, &module.bit_pattern(lhs)?, &module.bit_pattern(rhs)?)?
            }
            _ => return None,
        };
        Some(module.number(ty, pattern))
    }
}

fn require_constant(span: Span, operand: Operand) -> Result<()> {
    match operand {
        Operand::Local(_) => Err(Problem::error(span, "a constant cannot use a local value")),
        _ => Ok(()),
    }
}

fn long_integer(bits: u32, text: &str) -> Option<Wide> {
    if text.len() > MAX_DIGITS {
        return None;
    }
    let Some((sign, digits)) = text.split_once("0x") else {
        return Some(Wide::from_signed(bits, text.parse::<BigInt>().ok()?));
    };
    let value = BigInt::parse_bytes(digits.as_bytes(), 16)?;
    // In `s0x`, the highest set bit is the sign.
    let width = if sign == "s" { (value.bits() as u32).max(1) } else { bits };
    Some(Wide::from_signed(width, value).sext(bits))
}

/// Halves and floats may be written as the double with the same value.
fn float_literal(format: FloatType, text: &str) -> Option<Wide> {
    let hexadecimal = |digits| u64::from_str_radix(digits, 16).ok();
    let double = match (text.strip_prefix("0x").map(|digits| digits.split_at(1)), format) {
        (Some(("H", digits)), FloatType::Half) => return Some(Wide::new(16, hexadecimal(digits)?)),
        (Some(("L", digits)), FloatType::Quad) => {
            let (low, high) = digits.split_at_checked(16)?;
            return Some(Wide::new(128, u128::from(hexadecimal(high)?) << 64 | u128::from(hexadecimal(low)?)));
        }
        (Some(_), _) => hexadecimal(&text[2..])?,
        (None, _) => text.parse::<f64>().ok()?.to_bits(),
    };
    float::from_double_exactly(double, format)
}

impl From<Typed> for Literal {
    fn from(Typed { operand, span, .. }: Typed) -> Self {
        Self { kind: LiteralKind::Known(operand), span }
    }
}
