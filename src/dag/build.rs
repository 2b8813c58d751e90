//! Shorthands for making and reading common nodes.

use super::{Cond, Dag, Detail, Extension, Known, Memory, NodeId, Op, Type};
use crate::mir::SlotId;
use crate::support::bits::{low_mask, sign_extend};

impl Dag {
    /// `value` cut to `ty` or, for a wide type, sign-extended to it.
    #[inline(never)]
    pub(crate) fn constant(&mut self, ty: Type, value: i64) -> NodeId {
        self.node(Op::Constant, ty, &[], Detail::Int(sign_extend(value as u64, ty.bits().min(64))))
    }

    /// The constant of any width with these 64-bit words, lowest first.
    pub(crate) fn constant_from_words(&mut self, ty: Type, word: impl Fn(u32) -> u64) -> NodeId {
        if !ty.is_wide() {
            return self.constant(ty, word(0) as i64);
        }
        let pieces: Vec<_> = (0..ty.bits().div_ceil(64))
            .map(|index| self.constant(Type::int((ty.bits() - 64 * index).min(64)), word(index) as i64))
            .collect();
        self.concatenate(&pieces)
    }

    /// The constant with its low `count` bits set.
    pub(crate) fn low_bits(&mut self, ty: Type, count: u32) -> NodeId {
        self.constant_from_words(ty, |index| low_mask(count.saturating_sub(64 * index)))
    }

    pub(crate) fn undef(&mut self, ty: Type) -> NodeId {
        self.node(Op::Undef, ty, &[], Detail::None)
    }

    pub(crate) fn convert(&mut self, op: Op, ty: Type, value: NodeId) -> NodeId {
        self.node(op, ty, &[value], Detail::None)
    }

    pub(crate) fn unary(&mut self, op: Op, value: NodeId) -> NodeId {
        self.convert(op, self[value].ty, value)
    }

    #[inline(never)]
    pub(crate) fn binary(&mut self, op: Op, left: NodeId, right: NodeId) -> NodeId {
        debug_assert_eq!(self[left].ty, self[right].ty, "operands of {}", op.name());
        self.node(op, self[left].ty, &[left, right], Detail::None)
    }

    /// `left op constant`, or just `left` where a zero would change nothing.
    #[inline]
    pub(crate) fn with_constant(&mut self, op: Op, left: NodeId, constant: impl Into<i64>) -> NodeId {
        let constant = constant.into();
        if constant == 0 && matches!(op, Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Srl | Op::Sra) {
            return left;
        }
        let right = self.constant(self[left].ty, constant);
        self.binary(op, left, right)
    }

    pub(crate) fn not(&mut self, value: NodeId) -> NodeId {
        self.with_constant(Op::Xor, value, -1)
    }

    pub(crate) fn negate(&mut self, value: NodeId) -> NodeId {
        let zero = self.constant(self[value].ty, 0);
        self.binary(Op::Sub, zero, value)
    }

    /// All ones if `value` is negative, or else zero.
    pub(crate) fn sign_mask(&mut self, value: NodeId) -> NodeId {
        self.with_constant(Op::Sra, value, self[value].ty.bits() - 1)
    }

    pub(crate) fn compare(&mut self, ty: Type, left: NodeId, cond: Cond, right: NodeId) -> NodeId {
        debug_assert_eq!(self[left].ty, self[right].ty, "operands of setcc");
        self.node(Op::SetCc, ty, &[left, right], Detail::Int(cond as i64))
    }

    pub(crate) fn compare_with(&mut self, ty: Type, left: NodeId, cond: Cond, constant: i64) -> NodeId {
        let right = self.constant(self[left].ty, constant);
        self.compare(ty, left, cond, right)
    }

    pub(crate) fn select(&mut self, condition: NodeId, chosen: NodeId, otherwise: NodeId) -> NodeId {
        debug_assert_eq!(self[chosen].ty, self[otherwise].ty, "operands of select");
        self.node(Op::Select, self[chosen].ty, &[condition, chosen, otherwise], Detail::None)
    }

    /// Extends or truncates an integer to `ty`, as needed.
    pub(crate) fn resize(&mut self, extension: Extension, ty: Type, value: NodeId) -> NodeId {
        let from = self[value].ty;
        match (self.unsigned_value(value), extension) {
            _ if from == ty => value,
            (Some(constant), Extension::Zero) if !ty.is_wide() => self.constant(ty, constant as i64),
            (Some(_), Extension::Sign | Extension::Any) => self.constant(ty, self[value].int()),
            _ => self.convert(if ty.bits() < from.bits() { Op::Truncate } else { extension.op() }, ty, value),
        }
    }

    /// Fills all but the low `bits` bits of `value`, unless they are known to be filled so already.
    pub(crate) fn extend_in_register(&mut self, extension: Extension, bits: u32, value: NodeId) -> NodeId {
        let ty = self[value].ty;
        match extension {
            _ if bits >= ty.bits() || self[value].known.is_extended(extension, bits) => value,
            _ if self[value].op == Op::Constant && !ty.is_wide() => {
                let low = self[value].int() as u64 & low_mask(bits);
                self.constant(ty, if extension == Extension::Sign { sign_extend(low, bits) } else { low as i64 })
            }
            Extension::Sign => self.node(Op::SignExtendInReg, ty, &[value], Detail::Int(bits.into())),
            _ => {
                let mask = self.low_bits(ty, bits);
                self.binary(Op::And, value, mask)
            }
        }
    }

    /// The same bits as another type of the same width.
    pub(crate) fn bitcast(&mut self, ty: Type, value: NodeId) -> NodeId {
        let value = if self[value].op == Op::Bitcast { self.operand(value, 0) } else { value };
        if self[value].ty == ty { value } else { self.convert(Op::Bitcast, ty, value) }
    }

    /// Integers side by side, the lowest first.
    pub(crate) fn concatenate(&mut self, pieces: &[NodeId]) -> NodeId {
        if let [whole] = *pieces {
            return whole;
        }
        let bits = pieces.iter().map(|&piece| self[piece].ty.bits()).sum();
        self.node(Op::BuildPair, Type::int(bits), pieces, Detail::None)
    }

    /// The piece numbered `index` of `value`, which is a whole number of pieces of type `ty`.
    pub(crate) fn piece(&mut self, ty: Type, value: NodeId, index: u32) -> NodeId {
        match self[value].op {
            _ if self[value].ty == ty => value,
            Op::BuildPair if self.operands(value).all(|piece| self[piece].ty == ty) => {
                self.operand(value, index as usize)
            }
            Op::Constant => self.constant(ty, self[value].int() >> (index * ty.bits()).min(63)),
            _ => self.node(Op::ExtractElement, ty, &[value], Detail::Int(index.into())),
        }
    }

    pub(crate) fn result(&mut self, ty: Type, producer: NodeId, index: usize) -> NodeId {
        self.node(Op::Result, ty, &[producer], Detail::Int(index as i64))
    }

    pub(crate) fn load(&mut self, ty: Type, address: NodeId, memory: Memory) -> NodeId {
        let memory = memory.aligned_to_at_least(self[address].known.trailing_zeros());
        self.node(Op::Load, ty, &[address], Detail::Memory(memory))
    }

    pub(crate) fn store(&mut self, value: NodeId, address: NodeId, memory: Memory) -> NodeId {
        let memory = memory.aligned_to_at_least(self[address].known.trailing_zeros());
        self.effect(Op::Store, &[value, address], Detail::Memory(memory))
    }

    pub(crate) fn effect(&mut self, op: Op, operands: &[NodeId], detail: Detail) -> NodeId {
        self.node(op, Type::Chain, operands, detail)
    }

    /// `address + offset`, with one addition where `address` has an offset already.
    pub(crate) fn offset(&mut self, address: NodeId, offset: impl Into<i64>) -> NodeId {
        let (base, own) = self.base_and_offset(address);
        self.with_constant(Op::Add, base, own.wrapping_add(offset.into()))
    }

    /// `value` rounded up to a multiple of `align`, which is a power of two.
    pub(crate) fn align_up(&mut self, value: NodeId, align: u64) -> NodeId {
        let raised = self.offset(value, align as i64 - 1);
        self.with_constant(Op::And, raised, -(align as i64))
    }

    pub(crate) fn slot_address(&mut self, word: Type, slot: SlotId, align: u32) -> NodeId {
        let address = self.node(Op::FrameIndex, word, &[], Detail::Slot(slot));
        self.assume(address, Known::aligned(word.bits(), align.into()));
        address
    }

    pub(crate) fn base_and_offset(&self, address: NodeId) -> (NodeId, i64) {
        self.operation_with_constant(Op::Add, address).unwrap_or((address, 0))
    }

    /// The operands of `node` if it is `op` with a constant on the right.
    #[inline]
    pub(crate) fn operation_with_constant(&self, op: Op, node: NodeId) -> Option<(NodeId, i64)> {
        if self[node].op != op || self.operand_count(node) != 2 {
            return None;
        }
        Some((self.operand(node, 0), self.signed_value(self.operand(node, 1))?))
    }

    pub(crate) fn signed_value(&self, node: NodeId) -> Option<i64> {
        (self[node].op == Op::Constant).then(|| self[node].int())
    }

    pub(crate) fn unsigned_value(&self, node: NodeId) -> Option<u64> {
        let ty = self[node].ty;
        self.signed_value(node).filter(|&value| value >= 0 || !ty.is_wide()).map(|value| value as u64 & ty.mask())
    }
}
