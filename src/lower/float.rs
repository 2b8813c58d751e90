//! Operations on floats. Legalization deals with those that the target has no instruction for.
//!
//! A soft float is kept as its bits, and is a float only for the length of one operation.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Builder;
use crate::dag::{Detail, Extension, NodeId, Op, Type, outcome};
use crate::ir::MathFunction;
use crate::support::diagnostic::Result;

impl Builder<'_, '_> {
    pub(super) fn has_instruction(&self, op: Op, ty: Type) -> bool {
        ty.is_float() && self.context.legality.supports(op, ty)
    }

    /// A node whose value may be a float, as it is kept.
    fn float_node(&mut self, op: Op, ty: Type, operands: &[NodeId], detail: Detail) -> NodeId {
        let node = self.dag.node(op, ty, operands, detail);
        self.dag.bitcast(self.context.legality.held_as(ty), node)
    }

    fn on_floats(&mut self, op: Op, operands: &[NodeId], detail: Detail) -> NodeId {
        let operands: SmallVec<[_; 3]> = operands.iter().map(|&operand| self.dag.float_of(operand)).collect();
        self.float_node(op, self.dag[operands[0]].ty, &operands, detail)
    }

    /// An operation whose operands and result have one format.
    pub(super) fn float(&mut self, op: Op, operands: &[NodeId]) -> NodeId {
        self.on_floats(op, operands, Detail::None)
    }

    /// A function of the C library, whose result has type `ty`.
    pub(super) fn math(&mut self, function: MathFunction, operands: &[NodeId], ty: Type) -> NodeId {
        let detail = Detail::Math(function);
        let (rounding, integer) = match function {
            MathFunction::Ldexp => {
                let exponent = self.clamp_to_int(operands[1]);
                return self.with_exponent(Op::FMath, [operands[0], exponent], detail);
            }
            MathFunction::Lround => (Op::FRound, self.word),
            MathFunction::Lrint => (Op::FRint, self.word),
            MathFunction::Llround => (Op::FRound, Type::I64),
            MathFunction::Llrint => (Op::FRint, Type::I64),
            _ => return self.on_floats(Op::FMath, operands, detail),
        };
        // The intrinsic may have a wider result than the C function.
        if ty.bits() > integer.bits() {
            let whole = self.float(rounding, operands);
            return self.float_to_int(whole, ty, true);
        }
        let value = self.dag.float_of(operands[0]);
        let rounded = self.dag.node(Op::FMath, integer, &[value], detail);
        self.dag.resize(Extension::Any, ty, rounded)
    }

    /// The nearest number that an `int` holds, in the type of `value`.
    fn clamp_to_int(&mut self, value: NodeId) -> NodeId {
        if self.dag[value].ty.bits() <= 32 {
            return value;
        }
        let capped = self.dag.with_constant(Op::SMin, value, i32::MAX);
        self.dag.with_constant(Op::SMax, capped, i32::MIN)
    }

    /// An operation on a float and an `int`.
    pub(super) fn with_exponent(&mut self, op: Op, [value, exponent]: [NodeId; 2], detail: Detail) -> NodeId {
        let operands = [self.dag.float_of(value), self.dag.resize(Extension::Sign, Type::I32, exponent)];
        self.float_node(op, self.dag[operands[0]].ty, &operands, detail)
    }

    /// Calls a C function that stores its second result through a pointer: an `int`, which becomes an `integer`, or
    /// else a float like the first. It has none for a half.
    pub(super) fn call_with_second_result(
        &mut self,
        stem: &str,
        value: NodeId,
        integer: Option<Type>,
    ) -> Result<(NodeId, NodeId)> {
        let ty = self.dag[value].ty;
        let format = Type::Float(ty.bits().max(32) as u16);
        let value = self.convert_float(value, format);
        let stored = if integer.is_some() { Type::I32 } else { self.dag[value].ty };
        let size = stored.bytes().into();
        let arguments = [self.dag.float_of(value), self.temporary(size, size)?];
        let first = self.call_library(&format!("{stem}{}", format.c_suffix()), &arguments, format);
        let second = self.load_scalar(stored, arguments[1], size, false);
        let second = match integer {
            Some(integer) => self.dag.resize(Extension::Sign, integer, second),
            None => self.convert_float(second, ty),
        };
        Ok((self.convert_float(first, ty), second))
    }

    pub(super) fn compare_floats(&mut self, outcomes: u8, operands: [NodeId; 2]) -> NodeId {
        if outcomes == 0 || outcomes == outcome::ANY {
            return self.dag.constant(self.boolean, (outcomes != 0).into());
        }
        let operands = operands.map(|operand| self.dag.float_of(operand));
        self.dag.node(Op::FSetCc, self.boolean, &operands, Detail::Int(outcomes.into()))
    }

    pub(super) fn convert_float(&mut self, value: NodeId, to: Type) -> NodeId {
        let (value, to) = (self.dag.float_of(value), to.as_float());
        match self.dag[value].ty.bits().cmp(&to.bits()) {
            Ordering::Less => self.float_node(Op::FpExtend, to, &[value], Detail::None),
            Ordering::Equal => self.dag.bitcast(self.context.legality.held_as(to), value),
            Ordering::Greater => self.float_node(Op::FpRound, to, &[value], Detail::None),
        }
    }

    pub(super) fn float_to_int(&mut self, value: NodeId, to: Type, is_signed: bool) -> NodeId {
        let value = self.dag.float_of(value);
        self.dag.convert(if is_signed { Op::FpToSint } else { Op::FpToUint }, to, value)
    }

    pub(super) fn int_to_float(&mut self, value: NodeId, to: Type, is_signed: bool) -> NodeId {
        self.float_node(if is_signed { Op::SintToFp } else { Op::UintToFp }, to.as_float(), &[value], Detail::None)
    }
}
