//! What each instruction does, apart from calls and terminators.

use super::value::{Pointer, Value};
use super::{Machine, Step};
use crate::ir::arithmetic::{self, float, modify, truth};
use crate::ir::{Access, AtomicOp, BinaryOp, CastOp, GepIndex, Inst, Operand, Type, ValueRange};
use crate::support::wide::Wide;

impl Machine<'_, '_> {
    pub(super) fn execute(&mut self, inst: &Inst, ty: Type) -> Step<Value> {
        match *inst {
            Inst::Alloca { ty, count, align, .. } => {
                let size = self.module.types.size(ty);
                let count = self.defined(count, "this alloca's count")?.to_u64().unwrap_or(u64::MAX);
                let pointer = self.memory.allocate(size.saturating_mul(count), align, None)?;
                self.spend_on_bytes(size * count).map(|()| Value::Pointer(pointer))
            }
            Inst::Load { address, access, range } => {
                let value = self.memory.load(self.aligned(address, access)?, ty)?;
                let (Value::Bits(bits), Some(ValueRange { low, end })) = (&value, range) else { return Ok(value) };
                let from_low = |number: u64| Wide::new(bits.bits(), number.wrapping_sub(low)).low_u64();
                Ok(if from_low(bits.low_u64()) < from_low(end) { value } else { Value::Poison })
            }
            Inst::Store { value, address, access } => {
                self.memory.store(self.aligned(address, access)?, self.type_of(value), &self.operand(value)?)?;
                Ok(Value::VOID)
            }
            Inst::AtomicRmw { op, address, value, access } => {
                let (address, value) = (self.aligned(address, access)?, self.operand(value)?);
                let old = self.memory.load(address, ty)?;
                let new = match op {
                    AtomicOp::Xchg => value,
                    _ => {
                        self.bits(&old).zip(self.bits(&value)).and_then(|(old, value)| modify(op, &old, &value)).into()
                    }
                };
                self.memory.store(address, ty, &new)?;
                Ok(old)
            }
            Inst::CmpXchg { address, expected, new, access, .. } => {
                let (address, ty) = (self.aligned(address, access)?, self.type_of(new));
                let old = self.memory.load(address, ty)?;
                let matches = self.bits(&old).ok_or("the value in memory is poison")?
                    == self.defined(expected, "the expected value")?;
                if matches {
                    self.memory.store(address, ty, &self.operand(new)?)?;
                }
                Ok(Value::Members([old, Value::Bits(truth(matches))].into()))
            }
            Inst::Fence { .. } => Ok(Value::VOID),
            Inst::VaArg(list) => self.next_variadic_argument(self.address(list)?, ty),
            Inst::Intrinsic { intrinsic, arguments } => self.intrinsic(intrinsic, &self.frame().body[arguments], ty),
            _ => self.compute(inst, ty),
        }
    }

    fn aligned(&self, address: Operand, access: Access) -> Step<Pointer> {
        Some(self.address(address)?).filter(|pointer| pointer.address.is_multiple_of(access.align())).ok_or_else(|| {
            format!("this address is not aligned to {} bytes, as the instruction promises", access.align()).into()
        })
    }

    /// An instruction with no effects, or a constant expression.
    pub(super) fn compute(&self, inst: &Inst, ty: Type) -> Step<Value> {
        let types = &self.module.types;
        match *inst {
            Inst::Binary { op, flags, lhs, rhs } => {
                if matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) {
                    self.check_division(op, &self.operand(lhs)?, &self.operand(rhs)?)?;
                }
                self.map_lanes(ty, [lhs, rhs], |[a, b]| arithmetic::binary(op, flags, a, b))
            }
            Inst::FNeg(value) => self.map_lanes(ty, [value], |[a]| Some(a.xor(&Wide::signed_min(a.bits())))),
            Inst::Cast { op: CastOp::Bitcast, value, .. } if self.type_of(value) == ty => self.operand(value),
            Inst::Cast { op: CastOp::Bitcast, value, .. } => {
                Value::unpack(types, ty, self.operand(value)?.pack(types, self.type_of(value)))
            }
            Inst::Cast { op, flags, value } => {
                self.map_lanes(ty, [value], |[a]| arithmetic::cast(op, flags, a, types.bits(ty.scalar())))
            }
            Inst::ICmp { predicate, flags, lhs, rhs } => {
                self.map_lanes(ty, [lhs, rhs], |[a, b]| arithmetic::compare(predicate, flags, a, b).map(truth))
            }
            Inst::FCmp { predicate, lhs, rhs } => self.map_lanes(ty, [lhs, rhs], |[a, b]| {
                let outcome = float::compare(a, b).map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
                Some(truth(predicate as u8 & outcome != 0))
            }),
            Inst::Select { condition, if_true, if_false } => {
                let pick = |condition: &Value, a: &Value, b: &Value, ty| match self.bits(condition) {
                    Some(condition) => (if condition.is_zero() { b } else { a }).clone(),
                    None => Value::poison(types, ty),
                };
                let (condition, a, b) = (self.operand(condition)?, self.operand(if_true)?, self.operand(if_false)?);
                Value::from_lanes(ty, |lane| match ty.lanes() {
                    Some(_) => Ok(pick(condition.lane(lane), a.lane(lane), b.lane(lane), ty.scalar())),
                    None => Ok(pick(&condition, &a, &b, ty)),
                })
            }
            Inst::Freeze(value) => Ok(self.operand(value)?.frozen(types, ty, self.memory.filler)),
            // A constant expression has no indices, and perhaps no frame.
            Inst::Gep { base, offset, indices, .. } if indices.is_empty() => self.gep(ty, base, offset, &[]),
            Inst::Gep { base, offset, indices, .. } => self.gep(ty, base, offset, &self.frame().body[indices]),
            Inst::ExtractValue { aggregate, indices } => {
                let (aggregate, path) = (self.operand(aggregate)?, &self.frame().body[indices]);
                Ok(path.iter().fold(&aggregate, |value, &index| &value.members()[index as usize]).clone())
            }
            Inst::InsertValue { aggregate, value, indices } => {
                Ok(replaced(&self.operand(aggregate)?, &self.frame().body[indices], self.operand(value)?))
            }
            Inst::ExtractElement { vector, index } => {
                let vector = self.operand(vector)?;
                Ok(self.lane_index(&vector, index)?.map_or(Value::Poison, |lane| vector.lane(lane as usize).clone()))
            }
            Inst::InsertElement { vector, value, index } => {
                let (vector, value) = (self.operand(vector)?, self.operand(value)?);
                let lane = self.lane_index(&vector, index)?;
                Ok(lane.map_or_else(|| Value::poison(types, ty), |lane| replaced(&vector, &[lane], value)))
            }
            Inst::Shuffle { lhs, rhs, mask } => {
                let lanes = [self.operand(lhs)?.members(), self.operand(rhs)?.members()].concat();
                let pick = |&lane: &u32| lanes.get(lane as usize).cloned().unwrap_or(Value::Poison);
                Ok(Value::Members(self.frame().body[mask].iter().map(pick).collect()))
            }
            _ => unreachable!("{inst:?} is executed elsewhere"),
        }
    }

    /// Applies `operation` lane by lane. Poison in any operand makes the lane poison.
    pub(super) fn map_lanes<const N: usize>(
        &self,
        ty: Type,
        operands: [Operand; N],
        operation: impl Fn(&[Wide; N]) -> Option<Wide>,
    ) -> Step<Value> {
        let mut values = [const { Value::Poison }; N];
        for (value, operand) in values.iter_mut().zip(operands) {
            *value = self.operand(operand)?;
        }
        Value::from_lanes(ty, |lane| {
            let lanes = values.each_ref().map(|value| self.bits(value.lane(lane)));
            let result =
                lanes.iter().all(Option::is_some).then(|| operation(&lanes.map(|bits| bits.expect("none is poison"))));
            Ok(result.flatten().map_or(Value::Poison, |bits| Value::from_bits(ty.scalar(), bits)))
        })
    }

    fn check_division(&self, op: BinaryOp, dividend: &Value, divisor: &Value) -> Step {
        for (dividend, divisor) in dividend.members().iter().zip(divisor.members()) {
            let divisor = self.bits(divisor).ok_or("the divisor is poison")?;
            if divisor.is_zero() {
                return Err("this divides by zero".into());
            }
            let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            if is_signed && divisor.not().is_zero() && self.bits(dividend) == Some(Wide::signed_min(divisor.bits())) {
                return Err("this divides the most negative number by -1".into());
            }
        }
        Ok(())
    }

    /// Leaving an object is no fault until the pointer is used, when the report can say more than "poison".
    fn gep(&self, ty: Type, base: Operand, offset: i64, indices: &[GepIndex]) -> Step<Value> {
        let base = self.operand(base)?;
        Value::from_lanes(ty, |lane| {
            let Value::Pointer(pointer) = *base.lane(lane) else { return Ok(Value::Poison) };
            let mut distance = offset as u64;
            for index in indices {
                let Some(steps) = self.bits(self.operand(index.value)?.lane(lane)) else { return Ok(Value::Poison) };
                distance = distance.wrapping_add(steps.sext(64).low_u64().wrapping_mul(index.scale));
            }
            Ok(Value::Pointer(self.offset(pointer, distance)))
        })
    }

    fn lane_index(&self, vector: &Value, index: Operand) -> Step<Option<u32>> {
        let index = self.bits(&self.operand(index)?).and_then(|index| index.to_u64());
        Ok(index.filter(|&index| index < vector.members().len() as u64).map(|index| index as u32))
    }
}

fn replaced(whole: &Value, path: &[u32], value: Value) -> Value {
    let Some((&index, rest)) = path.split_first() else { return value };
    let mut members = whole.members().to_vec();
    members[index as usize] = replaced(&members[index as usize], rest, value);
    Value::Members(members.into())
}
