//! Type rules for instructions that compute addresses and touch memory.

use super::Reader;
use super::attributes::align_log2;
use super::constants::{Literal, Typed};
use super::types::TypeExpr;
use crate::ir::{Access, AtomicOp, GepIndex, Inst, List, Operand, Ordering, Shape, Type};
use crate::support::bits::sign_extend;
use crate::support::diagnostic::{Problem, Result, Span};

/// What may follow the operands of a memory instruction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suffix {
    span: Span,
    align_log2: Option<u8>,
    ordering: Option<Ordering>,
    failure: Option<Ordering>,
    single_thread: bool,
}

impl Suffix {
    #[inline]
    pub(super) fn plain(span: Span) -> Self {
        Self { span, align_log2: None, ordering: None, failure: None, single_thread: false }
    }

    /// Old IR has `align 0` for the default.
    #[inline]
    pub(super) fn aligned(self, bytes: u64) -> Result<Self> {
        Ok(if bytes == 0 { self } else { Self { align_log2: Some(align_log2(self.span, bytes)?), ..self } })
    }

    fn required_ordering(self) -> Result<Ordering> {
        let ordering = self.ordering.filter(|&ordering| ordering != Ordering::Unordered);
        ordering.ok_or_else(|| Problem::error(self.span, "expected an ordering, `monotonic` or stronger"))
    }
}

impl Reader<'_, '_> {
    pub(super) fn atomic(
        &self,
        span: Span,
        scope: Option<Span>,
        ordering: Ordering,
        failure: Option<Ordering>,
    ) -> Suffix {
        let single_thread = scope.is_some_and(|scope| self.text(scope).contains("singlethread"));
        Suffix { span, align_log2: None, ordering: Some(ordering), failure, single_thread }
    }

    #[inline(always)]
    fn access(&self, volatile: bool, ty: Type, address: Typed, suffix: Suffix) -> Result<Access> {
        self.require_type(address.span, address.ty, Type::Ptr)?;
        self.require_sized(address.span, ty)?;
        let types = &self.module.types;
        if suffix.ordering.is_some() && !(ty.is_scalar() && types.bits(ty) >= 8 && types.bits(ty).is_power_of_two()) {
            return Err(Problem::error(suffix.span, "an atomic access needs a scalar of 1, 2, 4, 8, ... bytes"));
        }
        let natural = || if suffix.ordering.is_some() { types.store_size(ty) } else { types.align(ty) }.ilog2() as u8;
        Ok(Access { align_log2: suffix.align_log2.unwrap_or_else(natural), volatile, ordering: suffix.ordering })
    }

    pub(super) fn alloca(&mut self, start: u32, ty: TypeExpr, count: Option<Typed>, suffix: Suffix) -> Result<()> {
        let (types, ty) = (&self.module.types, ty.object());
        self.require_sized(Span::at(start), ty)?;
        if let Some(count) = count {
            self.require(count, matches!(count.ty, Type::Int(_)), "an integer")?;
        }
        let align = suffix.align_log2.map_or_else(|| types.align(ty), |log2| 1 << log2);
        let count = count.map_or(Operand::int(32, 1), |count| count.operand);
        self.push(Inst::Alloca { ty, count, align, is_trusted: false }, Type::Ptr);
        Ok(())
    }

    pub(super) fn load(&mut self, volatile: bool, ty: Type, address: Typed, suffix: Suffix) -> Result<()> {
        if matches!(suffix.ordering, Some(Ordering::Release | Ordering::AcqRel)) {
            return Err(Problem::error(suffix.span, "a load cannot release"));
        }
        let access = self.access(volatile, ty, address, suffix)?;
        self.push(Inst::Load { address: address.operand, access, range: None }, ty);
        Ok(())
    }

    /// `load i32* %p`.
    pub(super) fn old_load(
        &mut self,
        volatile: bool,
        pointer: TypeExpr,
        address: Literal,
        suffix: Suffix,
    ) -> Result<()> {
        let (ty, address) = self.typed_pointer(pointer, address)?;
        self.load(volatile, ty, address, suffix)
    }

    fn typed_pointer(&mut self, pointer: TypeExpr, address: Literal) -> Result<(Type, Typed)> {
        if pointer.pointee == Type::Void || pointer.signature.is_some() {
            return Err(Problem::error(address.span, "expected `,` and an address after the type"));
        }
        Ok((pointer.pointee, self.typed(pointer.ty, address)?))
    }

    pub(super) fn store(&mut self, volatile: bool, value: Typed, address: Typed, suffix: Suffix) -> Result<()> {
        if matches!(suffix.ordering, Some(Ordering::Acquire | Ordering::AcqRel)) {
            return Err(Problem::error(suffix.span, "a store cannot acquire"));
        }
        let access = self.access(volatile, value.ty, address, suffix)?;
        self.push(Inst::Store { value: value.operand, address: address.operand, access }, Type::Void);
        Ok(())
    }

    pub(super) fn atomic_rmw(
        &mut self,
        volatile: bool,
        word: Span,
        address: Typed,
        value: Typed,
        suffix: Suffix,
    ) -> Result<()> {
        let op = match self.text(word) {
            "xchg" => AtomicOp::Xchg,
            "add" => AtomicOp::Add,
            "sub" => AtomicOp::Sub,
            "and" => AtomicOp::And,
            "nand" => AtomicOp::Nand,
            "or" => AtomicOp::Or,
            "xor" => AtomicOp::Xor,
            "max" => AtomicOp::Max,
            "min" => AtomicOp::Min,
            "umax" => AtomicOp::UMax,
            "umin" => AtomicOp::UMin,
            "fadd" => AtomicOp::FAdd,
            "fsub" => AtomicOp::FSub,
            "fmax" => AtomicOp::FMax,
            "fmin" => AtomicOp::FMin,
            other => return Err(Problem::error(word, format!("`atomicrmw {other}` is not supported"))),
        };
        if op != AtomicOp::Xchg {
            self.require_number(value, self.text(word).starts_with('f'))?;
        }
        suffix.required_ordering()?;
        let access = self.access(volatile, value.ty, address, suffix)?;
        self.push(Inst::AtomicRmw { op, address: address.operand, value: value.operand, access }, value.ty);
        Ok(())
    }

    pub(super) fn cmpxchg(
        &mut self,
        volatile: bool,
        address: Typed,
        expected: Typed,
        new: Typed,
        suffix: Suffix,
    ) -> Result<()> {
        self.require(expected, matches!(expected.ty, Type::Int(_) | Type::Ptr), "an integer or a pointer")?;
        self.require_type(new.span, new.ty, expected.ty)?;
        suffix.required_ordering()?;
        let failure = Suffix { ordering: suffix.failure, ..suffix }.required_ordering()?;
        let access = self.access(volatile, new.ty, address, suffix)?;
        let ty = self.intern(new.span, Shape::Struct { fields: [new.ty, Type::BOOL].into(), packed: false })?;
        let (address, expected, new) = (address.operand, expected.operand, new.operand);
        self.push(Inst::CmpXchg { address, expected, new, access, failure }, ty);
        Ok(())
    }

    pub(super) fn fence(&mut self, suffix: Suffix) -> Result<()> {
        self.push(
            Inst::Fence { ordering: suffix.required_ordering()?, single_thread: suffix.single_thread },
            Type::Void,
        );
        Ok(())
    }

    /// `getelementptr i32* %p, ...`.
    pub(super) fn old_gep(&mut self, pointer: TypeExpr, base: Literal, start: usize) -> Result<()> {
        let (ty, base) = self.typed_pointer(pointer, base)?;
        self.operands.insert(start, base);
        self.gep(ty.into(), start)
    }

    /// `getelementptr i8, ptr base, i32 offset`, which is what LLVM makes of most addresses.
    pub(super) fn byte_offset(&mut self, base: Typed, offset: i64) -> Result<()> {
        self.require_type(base.span, base.ty, Type::Ptr)?;
        let offset = sign_extend(offset as u64, self.module.types.layout.pointer_bits);
        self.push(Inst::Gep { base: base.operand, offset, indices: List::new(0, 0) }, Type::Ptr);
        Ok(())
    }

    /// The base and the indices are on the operand stack from `start` up.
    pub(super) fn gep(&mut self, source: TypeExpr, start: usize) -> Result<()> {
        let (types, base, first_index) = (&self.module.types, self.operands[start], self.body.gep_indices.len());
        self.require(base, base.ty.scalar() == Type::Ptr, "a pointer")?;
        let (mut ty, mut lanes, mut offset) = (source.object(), base.ty.lanes(), 0u64);
        self.require_sized(base.span, ty)?;
        for (position, &index) in self.operands[start + 1..].iter().enumerate() {
            self.require_number(index, false)?;
            lanes = lanes.or(index.ty.lanes());
            self.require(index, index.ty.lanes().is_none_or(|own| Some(own) == lanes), "as many lanes as before")?;
            let constant = self.uniform_integer(index);
            match ty {
                _ if position == 0 => {}
                Type::Vector(..) => ty = ty.scalar(),
                Type::Aggregate(id) => match &types[id].shape {
                    Shape::Array { element, .. } => ty = *element,
                    Shape::Struct { fields, .. } => {
                        let message =
                            || format!("expected a field's number, which is a constant below {}", fields.len());
                        let field = constant.filter(|&field| field < fields.len() as u64);
                        let (member, member_offset) =
                            types.member(ty, field.ok_or_else(|| Problem::error(index.span, message()))?);
                        (ty, offset) = (member, offset.wrapping_add(member_offset));
                        continue;
                    }
                },
                _ => {
                    return Err(Problem::error(index.span, format!("`{}` has no members to index", types.display(ty))));
                }
            }
            match (constant, types.size(ty)) {
                (_, 0) => {}
                (Some(constant), scale) => offset = offset.wrapping_add(constant.wrapping_mul(scale)),
                (None, scale) => self.body.gep_indices.push(GepIndex { value: index.operand, scale }),
            }
        }
        self.operands.truncate(start);
        let inst = Inst::Gep {
            base: base.operand,
            offset: sign_extend(offset, types.layout.pointer_bits),
            indices: List::new(first_index, self.body.gep_indices.len()),
        };
        self.push(inst, Type::Ptr.with_lanes(lanes));
        Ok(())
    }

    /// A constant index, or one that is the same constant in every lane, sign-extended or truncated to 64 bits.
    #[inline]
    fn uniform_integer(&self, index: Typed) -> Option<u64> {
        match index.operand {
            Operand::Local(_) => None,
            Operand::Int { bits, value } => Some(sign_extend(value, bits) as u64),
            constant => {
                let lane = |lane: u32| {
                    if index.ty.is_scalar() { Some(constant) } else { self.module.member(constant, lane.into()) }
                };
                let mut lanes = (0..index.ty.lanes().unwrap_or(1)).map(|at| self.module.bit_pattern(lane(at)?));
                let first = lanes.next()??;
                lanes.all(|other| other.as_ref() == Some(&first)).then(|| first.sext(64).low_u64())
            }
        }
    }
}
