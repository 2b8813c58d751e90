//! What each intrinsic does.

use super::value::{Pointer, Value};
use super::{Machine, Step};
use crate::ir::arithmetic::intrinsics::{binary, is_computed, reduce, ternary, two_results, unary, wrapping_operation};
use crate::ir::arithmetic::{self, number, truth, unbounded};
use crate::ir::{Argument, Flags, Intrinsic, Operand, Type};
use crate::support::wide::Wide;

impl Machine<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Argument], ty: Type) -> Step<Value> {
        use Intrinsic::*;
        let arguments: smallvec::SmallVec<[Operand; 4]> = arguments.iter().map(|argument| argument.value).collect();
        let (types, pointer) = (&self.module.types, |pointer| Ok(Value::Pointer(pointer)));
        let bits = types.bits(ty.scalar());
        let done = match (intrinsic, &arguments[..]) {
            (Nothing | LifetimeStart | LifetimeEnd | VaEnd | ThreadPointer | ReturnAddress, _) => Ok(()),
            (ClearCache | CycleCounter | SteadyCounter, _) => Ok(()),
            (ReadRegister(_) | WriteRegister(_), _) => Err("the interpreter has no registers".into()),
            (Unlisted(name), _) => {
                Err(format!("the intrinsic `llvm.{}` is not supported", self.frame().body.names[name].0).into())
            }
            (Identity | ThreadLocalAddress, &[value]) => return self.operand(value),
            (Memcpy | MemcpyInline | Memmove, &[to, from, size, _]) => {
                self.transfer(to, from, size, intrinsic == Memmove)
            }
            (Memset | MemsetInline, &[to, byte, size, _]) => self.fill(to, byte, size),
            (Trap | DebugTrap, _) => Err("the program traps".into()),
            (EhTypeIdFor, _) => Err(super::NO_EXCEPTIONS.into()),
            (StackSave, _) => return pointer(Pointer::unknown(self.memory.stack_top())),
            (FrameAddress, _) => return pointer(Pointer::unknown(self.frame().stack)),
            (StackGuard, _) => return pointer(Pointer::unknown(0)),
            (StackProtector, &[guard, slot]) => {
                self.memory.store(self.address(slot)?, Type::Ptr, &self.operand(guard)?)
            }
            (StackRestore, &[top]) => {
                self.memory.release(self.address(top)?.address.max(self.frame().stack));
                Ok(())
            }
            (VaStart, &[list]) => {
                let area = self.frame().variadic_arguments.ok_or("this function has no variadic arguments")?;
                self.memory.store(self.address(list)?, Type::Ptr, &Value::Pointer(area))
            }
            (VaCopy, &[to, from]) => self.memory.copy(self.address(to)?, self.address(from)?, types.size(Type::Ptr)),
            (LoadRelative, &[table, offset]) => {
                let (table, offset) = (self.address(table)?, self.defined(offset, "the offset")?.sext(64).low_u64());
                let entry = self.memory.load(self.offset(table, offset), Type::Int(32))?;
                let distance = self.bits(&entry).ok_or("the table's entry is poison")?.sext(64).low_u64();
                return pointer(self.offset(Pointer::unknown(table.address), distance));
            }
            (SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow | UMulOverflow, &[a, b]) => {
                let (op, signed) = wrapping_operation(intrinsic);
                let wrapped = |[a, b]: &[Wide; 2]| arithmetic::binary(op, Flags::empty(), a, b);
                let overflows = |pair: &[Wide; 2]| {
                    Some(truth(number(signed, &wrapped(pair)?) != unbounded(op, signed, &pair[0], &pair[1])))
                };
                let result = self.map_lanes(types.member(ty, 0).0, [a, b], wrapped)?;
                return Ok(Value::Members([result, self.map_lanes(types.member(ty, 1).0, [a, b], overflows)?].into()));
            }
            (Reduce(reduction), _) => {
                let values = arguments.iter().map(|&argument| self.operand(argument)).collect::<Step<Vec<_>>>()?;
                let lanes = values.iter().flat_map(Value::members).map(|lane| self.bits(lane));
                return Ok(lanes.reduce(|a, b| reduce(reduction, &a?, &b?)).flatten().into());
            }
            (Math(function), &[value, ..]) if !is_computed(intrinsic, types.bits(self.type_of(value).scalar())) => {
                Err(format!("the interpreter has no `{}` for fp128", function.name()).into())
            }
            (SinCos, &[a]) if !is_computed(intrinsic, types.bits(self.type_of(a).scalar())) => {
                Err("the interpreter has no `sincos` for fp128".into())
            }
            (Modf | Frexp | SinCos, &[a]) => {
                let bits = types.bits(types.member(ty, 1).0.scalar());
                let member = |index: usize| {
                    let result = |[a]: &[Wide; 1]| two_results(intrinsic, a, bits).into_iter().nth(index);
                    self.map_lanes(types.member(ty, index as _).0, [a], result)
                };
                return Ok(Value::Members([member(0)?, member(1)?].into()));
            }
            (_, &[a]) => return self.map_lanes(ty, [a], |[a]| unary(intrinsic, a, bits)),
            (_, &[a, b]) => return self.map_lanes(ty, [a, b], |[a, b]| binary(intrinsic, a, b, bits)),
            (_, &[a, b, c]) => {
                let is_fused = intrinsic == Intrinsic::FMulAdd && self.memory.filler != 0;
                let intrinsic = if is_fused { Intrinsic::Fma } else { intrinsic };
                return self.map_lanes(ty, [a, b, c], |[a, b, c]| Some(ternary(intrinsic, a, b, c)));
            }
            _ => unreachable!("the arguments of {intrinsic:?} were checked"),
        };
        done.map(|()| Value::zero(types, ty))
    }
}
