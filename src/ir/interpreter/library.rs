//! The functions that a program may call without defining them, and the bulk operations that intrinsics share.

use super::value::{Pointer, Value};
use super::{Machine, Step, Stop};
use crate::ir::arithmetic::Routine;
use crate::ir::{Argument, Operand, Type};
use crate::support::wide::Wide;

impl Machine<'_, '_> {
    pub(super) fn library_call(&mut self, name: &str, arguments: &[Argument], result: Type) -> Step<Value> {
        let arguments: Vec<Operand> = arguments.iter().map(|argument| argument.value).collect();
        if let Some(routine) = Routine::named(name) {
            let operands = arguments.iter().map(|&argument| self.defined(argument, "an argument"));
            let operands = operands.collect::<Step<Vec<_>>>()?;
            if !operands.iter().map(Wide::bits).eq(routine.params().iter().map(|it| it.bits)) || !result.is_scalar() {
                return Err(format!("this call does not match the type of `@{name}`").into());
            }
            return Ok(Value::from_bits(result, routine.call(&operands)?.sext(self.module.types.bits(result))));
        }
        let number = match (name, &arguments[..]) {
            ("putchar", &[character]) => {
                let byte = self.defined(character, "the character")?.low_u64() as u8;
                self.output.push(byte);
                byte.into()
            }
            ("puts", &[string]) => {
                let bytes = self.c_string(string)?;
                self.output.extend(bytes.into_iter().chain([b'\n']));
                0
            }
            ("strlen", &[string]) => self.c_string(string)?.len() as i64,
            ("memcmp" | "bcmp", &[a, b, size]) => {
                let size = self.byte_count(size)?;
                let order =
                    self.defined_bytes(self.address(a)?, size)?.cmp(self.defined_bytes(self.address(b)?, size)?);
                self.spend_on_bytes(size).map(|()| order as i64)?
            }
            ("memcpy" | "memmove" | "memset", &[to, source, size]) => {
                if name == "memset" {
                    self.fill(to, source, size)
                } else {
                    self.transfer(to, source, size, name == "memmove")
                }?;
                return self.operand(if result == Type::Ptr { to } else { Operand::Undef(result) });
            }
            ("exit" | "_exit", &[status]) => {
                return Err(Stop::Exit(self.defined(status, "the status")?.low_u64() as u8));
            }
            ("abort", []) => return Err("the program aborts".into()),
            _ => return Err(format!("`@{name}` has no body, and the interpreter does not provide it").into()),
        };
        if let Type::Int(bits) = result {
            Ok(Value::Bits(Wide::from_signed(bits, number)))
        } else {
            self.operand(Operand::Undef(result))
        }
    }

    fn defined_bytes(&self, at: Pointer, size: u64) -> Step<&[u8]> {
        let (bytes, poison) = self.memory.read(at, size)?;
        if poison.iter().all(|&bits| bits == 0) { Ok(bytes) } else { Err("this reads poison".into()) }
    }

    fn c_string(&mut self, start: Operand) -> Step<Vec<u8>> {
        let (start, mut bytes) = (self.address(start)?, Vec::new());
        while let &[byte @ 1..=u8::MAX] = self.defined_bytes(self.offset(start, bytes.len() as u64), 1)? {
            self.spend(1)?;
            bytes.push(byte);
        }
        Ok(bytes)
    }

    fn byte_count(&self, size: Operand) -> Step<u64> {
        Ok(self.defined(size, "the length")?.to_u64().unwrap_or(u64::MAX))
    }

    /// Bulk operations count toward the step limit too.
    pub(super) fn spend_on_bytes(&mut self, size: u64) -> Step {
        self.spend(size / 256)
    }

    pub(super) fn copy(&mut self, to: Pointer, from: Pointer, size: u64) -> Step {
        self.memory.copy(to, from, size)?;
        self.spend_on_bytes(size)
    }

    pub(super) fn transfer(&mut self, to: Operand, from: Operand, size: Operand, may_overlap: bool) -> Step {
        let size @ 1.. = self.byte_count(size)? else { return Ok(()) };
        let (to, from) = (self.address(to)?, self.address(from)?);
        self.copy(to, from, size)?;
        if !may_overlap && (1..size).contains(&to.address.abs_diff(from.address)) {
            return Err("the source and the destination of this memcpy overlap".into());
        }
        Ok(())
    }

    pub(super) fn fill(&mut self, to: Operand, byte: Operand, size: Operand) -> Step {
        let size @ 1.. = self.byte_count(size)? else { return Ok(()) };
        let byte = self.bits(&self.operand(byte)?).map(|byte| byte.low_u64() as u8);
        let (bytes, poison) = self.memory.write(self.address(to)?, size)?;
        bytes.fill(byte.unwrap_or(0));
        poison.fill(if byte.is_some() { 0 } else { u8::MAX });
        self.spend_on_bytes(size)
    }
}
