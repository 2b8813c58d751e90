//! Floating point: an instruction where the target has one, and otherwise libgcc's or the C library's routine.
//!
//! A node's width tells its format, whether it is in a float register or is a soft float's integer.

use super::Builder;
use crate::dag::{Cond, Detail, Extension, NodeId, Op, Type};
use crate::hooks::Answer;
use crate::ir::{self, FloatType};
use crate::support::diagnostic::Result;

/// The outcomes of a comparison. A predicate is a set of them.
pub(super) const EQUAL: u8 = 1;
pub(super) const GREATER: u8 = 2;
pub(super) const LESS: u8 = 4;
pub(super) const UNORDERED: u8 = 8;
const ANY_OUTCOME: u8 = 15;

/// The predicates that one routine decides, and how its result compares with zero when they hold.
const COMPARISONS: [(u8, &str, Cond); 6] = [
    (EQUAL, "eq", Cond::Eq),
    (GREATER, "gt", Cond::Gt),
    (GREATER | EQUAL, "ge", Cond::Ge),
    (LESS, "lt", Cond::Lt),
    (LESS | EQUAL, "le", Cond::Le),
    (UNORDERED, "unord", Cond::Ne),
];

/// The IR type, libgcc's name for it, and the suffix of C's functions on it.
fn format(ty: Type) -> (ir::Type, &'static str, &'static str) {
    match ty.bits() {
        16 => (ir::Type::Float(FloatType::Half), "hf", "f"),
        32 => (ir::Type::Float(FloatType::Single), "sf", "f"),
        64 => (ir::Type::Float(FloatType::Double), "df", ""),
        _ => (ir::Type::Float(FloatType::Quad), "tf", "l"),
    }
}

/// The narrowest integer that libgcc converts which has `bits` bits, and its name there.
fn integer_mode(bits: u32) -> (Type, &'static str) {
    let bits = bits.next_power_of_two().max(32);
    (Type::int(bits), ["si", "di", "ti"][(bits / 32).ilog2() as usize])
}

impl Builder<'_, '_> {
    pub(super) fn has_instruction(&self, op: Op, ty: Type) -> bool {
        ty.is_float() && self.context.legality.supports(op, ty)
    }

    /// No routine works on a half, so it is computed as a float.
    pub(super) fn at_least_single(&mut self, value: NodeId) -> Result<NodeId> {
        let single = self.node_type(ir::Type::Float(FloatType::Single));
        if self.dag[value].ty.bits() == 16 { self.convert_float(value, single) } else { Ok(value) }
    }

    /// Calls the routine that `name` gives for the operands' format, whose result has that format too.
    fn call_on_floats(&mut self, operands: &[NodeId], name: impl Fn(&str, &str) -> String) -> Result<NodeId> {
        let ty = self.dag[operands[0]].ty;
        let operands = operands.iter().map(|&operand| self.at_least_single(operand)).collect::<Result<Vec<_>>>()?;
        let (float, mode, suffix) = format(self.dag[operands[0]].ty);
        let arguments: Vec<_> = operands.into_iter().map(|operand| (operand, float)).collect();
        let result = self.call_library(&name(mode, suffix), &arguments, float)?;
        self.convert_float(result, ty)
    }

    pub(super) fn call_math(&mut self, stem: &str, operands: &[NodeId]) -> Result<NodeId> {
        self.call_on_floats(operands, |_, suffix| format!("{stem}{suffix}"))
    }

    /// Calls a routine on a float and perhaps an `int`. It gives an integer of type `result` or else a float.
    pub(super) fn call_mixed(
        &mut self,
        name: impl Fn(&str, &str) -> String,
        operands: &[NodeId],
        result: Option<ir::Type>,
    ) -> Result<NodeId> {
        let value = self.at_least_single(operands[0])?;
        let (float, mode, suffix) = format(self.dag[value].ty);
        let mut arguments = vec![(value, float)];
        arguments
            .extend(operands.get(1).map(|&int| (self.dag.resize(Extension::Sign, Type::I32, int), ir::Type::Int(32))));
        let answer = self.call_library(&name(mode, suffix), &arguments, result.unwrap_or(float))?;
        if result.is_some() { Ok(answer) } else { self.convert_float(answer, self.dag[operands[0]].ty) }
    }

    /// Calls a C function that stores its second result through a pointer: an `int`, which becomes an `integer`, or
    /// else a float like the first.
    pub(super) fn call_with_second_result(
        &mut self,
        stem: &str,
        value: NodeId,
        integer: Option<Type>,
    ) -> Result<(NodeId, NodeId)> {
        let (ty, value) = (self.dag[value].ty, self.at_least_single(value)?);
        let (float, _, suffix) = format(self.dag[value].ty);
        let stored = if integer.is_some() { Type::I32 } else { self.dag[value].ty };
        let size = stored.bytes().into();
        let address = self.temporary(size, size)?;
        let first =
            self.call_library(&format!("{stem}{suffix}"), &[(value, float), (address, ir::Type::Ptr)], float)?;
        let second = self.load_scalar(stored, address, size, false);
        let second = match integer {
            Some(integer) => self.dag.resize(Extension::Sign, integer, second),
            None => self.convert_float(second, ty)?,
        };
        Ok((self.convert_float(first, ty)?, second))
    }

    /// An operation whose operands and result have one format.
    pub(super) fn float(&mut self, op: Op, operands: &[NodeId]) -> Result<NodeId> {
        let ty = self.dag[operands[0]].ty;
        match op {
            _ if self.has_instruction(op, ty) => Ok(self.dag.node(op, ty, operands, Detail::None)),
            _ if ty.bits() == 16 && op != Op::Fma && self.has_instruction(op, Type::Float(32)) => {
                let operands = operands.iter().map(|&it| self.at_least_single(it)).collect::<Result<Vec<_>>>()?;
                let result = self.float(op, &operands)?;
                self.convert_float(result, ty)
            }
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv => {
                self.call_on_floats(operands, |mode, _| format!("__{}{mode}3", &op.name()[1..]))
            }
            // Rounding to a float on the way to a half could move the result onto a tie.
            Op::Fma if ty.bits() == 16 => {
                let double = self.node_type(ir::Type::Float(FloatType::Double));
                let operands = operands.iter().map(|&it| self.convert_float(it, double)).collect::<Result<Vec<_>>>()?;
                let result = self.float(op, &operands)?;
                self.convert_float(result, ty)
            }
            Op::Fma => self.call_math("fma", operands),
            Op::FMinNum => self.call_math("fmin", operands),
            Op::FMaxNum => self.call_math("fmax", operands),
            _ => self.call_math(&op.name()[1..], operands),
        }
    }

    pub(super) fn compare_floats(&mut self, predicate: u8, operands: [NodeId; 2]) -> Result<NodeId> {
        if predicate == 0 || predicate == ANY_OUTCOME {
            return Ok(self.dag.constant(self.boolean, (predicate != 0).into()));
        }
        let operands = [self.at_least_single(operands[0])?, self.at_least_single(operands[1])?];
        let ty = self.dag[operands[0]].ty;
        if self.has_instruction(Op::FSetCc, ty) {
            return Ok(self.dag.node(Op::FSetCc, self.boolean, &operands, Detail::Int(predicate.into())));
        }
        let decides = |&&(outcomes, ..): &&(u8, _, _)| outcomes == predicate || outcomes == ANY_OUTCOME - predicate;
        let Some(&(outcomes, name, cond)) = COMPARISONS.iter().find(decides) else {
            let (equal, unordered) = (self.compare_floats(EQUAL, operands)?, self.compare_floats(UNORDERED, operands)?);
            let either = self.dag.binary(Op::Or, equal, unordered);
            return Ok(self.dag.with_constant(Op::Xor, either, predicate != EQUAL | UNORDERED));
        };
        let (float, mode, _) = format(ty);
        let name = format!("__{name}{mode}2");
        let order = self.call_library(&name, &operands.map(|it| (it, float)), ir::Type::Int(32))?;
        let cond = if self.context.target.library().routine(&name).1 == Answer::Boolean { Cond::Ne } else { cond };
        Ok(self.dag.compare_with(self.boolean, order, if outcomes == predicate { cond } else { cond.inverse() }, 0))
    }

    pub(super) fn convert_float(&mut self, mut value: NodeId, to: Type) -> Result<NodeId> {
        if self.dag[value].ty.bits() == 16 && to.bits() > 32 {
            value = self.at_least_single(value)?;
        }
        let from = self.dag[value].ty;
        let (op, name) = if from.bits() < to.bits() { (Op::FpExtend, "extend") } else { (Op::FpRound, "trunc") };
        let ((source, source_mode, _), (result, result_mode, _)) = (format(from), format(to));
        match from == to {
            true => Ok(value),
            _ if self.has_instruction(op, from) && self.has_instruction(op, to) => Ok(self.dag.convert(op, to, value)),
            _ => self.call_library(&format!("__{name}{source_mode}{result_mode}2"), &[(value, source)], result),
        }
    }

    pub(super) fn float_to_int(&mut self, value: NodeId, to: Type, is_signed: bool) -> Result<NodeId> {
        if to.bits() > 2 * self.word.bits() {
            return Ok(self.float_to_wide_int(value, to));
        }
        let (value, (integer, integer_mode)) = (self.at_least_single(value)?, integer_mode(to.bits()));
        let is_signed = is_signed || to.bits() < integer.bits();
        let (op, name) = if is_signed { (Op::FpToSint, "fix") } else { (Op::FpToUint, "fixuns") };
        let (float, mode, _) = format(self.dag[value].ty);
        let result = match self.has_instruction(op, self.dag[value].ty) && self.context.legality.is_legal(integer) {
            true => self.dag.convert(op, integer, value),
            false => self.call_library(
                &format!("__{name}{mode}{integer_mode}"),
                &[(value, float)],
                ir::Type::Int(integer.bits()),
            )?,
        };
        Ok(self.dag.resize(Extension::Any, to, result))
    }

    pub(super) fn int_to_float(&mut self, value: NodeId, to: Type, is_signed: bool) -> Result<NodeId> {
        let bits = self.dag[value].ty.bits();
        if bits > 2 * self.word.bits() || to.bits() == 16 {
            return Ok(self.int_to_float_by_bits(value, to, is_signed));
        }
        let (integer, integer_mode) = integer_mode(bits);
        let value = self.dag.resize(if is_signed { Extension::Sign } else { Extension::Zero }, integer, value);
        let (op, name) = if is_signed { (Op::SintToFp, "float") } else { (Op::UintToFp, "floatun") };
        let (float, mode, _) = format(to);
        match self.has_instruction(op, to) && self.context.legality.is_legal(integer) {
            true => Ok(self.dag.convert(op, to, value)),
            false => self.call_library(
                &format!("__{name}{integer_mode}{mode}"),
                &[(value, ir::Type::Int(integer.bits()))],
                float,
            ),
        }
    }
}
