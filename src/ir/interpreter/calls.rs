//! Calls and variadic arguments.
//!
//! A `va_list` is one pointer into a row of pointer-sized slots. An argument of up to two slots is aligned as its type
//! is, and a larger one is passed by address.

use super::value::{Pointer, Value};
use super::{Frame, Machine, Step};
use crate::ir::{Argument, BlockId, Call, Callee, GlobalId, InlineAsm, Operand, ParamFlags, TailCall, Type};

/// In all frames together, which also limits the depth of calls.
const MAX_VALUES: usize = 1 << 23;

impl Machine<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, result: Type) -> Step {
        let arguments = &self.frame().body[call.arguments];
        let function = match &call.callee {
            Callee::Address(address) => {
                self.function_at(self.address(*address)?).ok_or("this calls something that is not a function")?
            }
            Callee::Asm(asm) => {
                let value = self.empty_asm(asm, arguments, result)?;
                self.finish_instruction(value);
                return Ok(());
            }
        };
        let global = &self.module.globals[function];
        let signature = global.function().expect("`function_at` finds only functions");
        if signature.body.is_none() {
            let value = self.library_call(&global.name, arguments, result)?;
            self.finish_instruction(value);
            return Ok(());
        }
        let (named, extra) = arguments.split_at(signature.params.len().min(arguments.len()));
        if !named.iter().map(|argument| self.type_of(argument.value)).eq(signature.params.iter().map(|param| param.ty))
            || result != signature.result.ty
            || !extra.is_empty() && !signature.variadic
        {
            return Err(format!("this call does not match the type of `@{}`", global.name).into());
        }
        let mut stack = self.memory.stack_top();
        let values = named.iter().map(|argument| self.pass(argument)).collect::<Step<_>>()?;
        let variadic_arguments = match call.tail {
            TailCall::Required => self.frame().variadic_arguments,
            _ => signature.variadic.then(|| self.pass_variadic(extra)).transpose()?,
        };
        // A loop of such calls must not run out of frames. The caller's objects last until the callee returns.
        if call.tail == TailCall::Required
            && self.module.globals[self.frame().function].function().is_some_and(|caller| caller.result.ty == result)
        {
            let caller = self.frames.pop().expect("a function is running");
            self.values.truncate(caller.base);
            stack = caller.stack;
        }
        self.enter(function, values, stack, variadic_arguments)
    }

    pub(super) fn enter(
        &mut self,
        function: GlobalId,
        arguments: Vec<Value>,
        stack: u64,
        variadic_arguments: Option<Pointer>,
    ) -> Step {
        let (body, base) = (self.bodies[function].as_ref().expect("the function has a body"), self.values.len());
        if base + body.values.len() > MAX_VALUES {
            return Err("the stack overflows".into());
        }
        self.values.extend(arguments);
        self.values.resize(base + body.values.len(), Value::Poison);
        let block = BlockId(0);
        self.frames.push(Frame { function, body, block, at: body[block].first, base, stack, variadic_arguments });
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        let frame = self.frames.pop().expect("a function is running");
        self.values.truncate(frame.base);
        self.memory.release(frame.stack);
    }

    fn pass(&mut self, &Argument { value, attributes }: &Argument) -> Step<Value> {
        let Some(ty) = attributes.pointee.filter(|_| attributes.flags.contains(ParamFlags::BY_VALUE)) else {
            return self.operand(value);
        };
        let (size, align) = (self.module.types.size(ty), self.module.types.align(ty));
        let copy = self.memory.allocate(size, attributes.align().unwrap_or(1).max(align), None)?;
        self.copy(copy, self.address(value)?, size)?;
        Ok(Value::Pointer(copy))
    }

    /// Where a variadic argument goes if the next free slot is at `address`, where the slot after it is, and whether
    /// it is passed by address.
    fn slot(&self, address: u64, ty: Type) -> (u64, u64, bool) {
        let (types, word) = (&self.module.types, self.module.types.size(Type::Ptr));
        let is_indirect = types.size(ty) > 2 * word;
        let ty = if is_indirect { Type::Ptr } else { ty };
        let start = address.wrapping_add(address.wrapping_neg() % types.align(ty).max(word));
        (start, start.wrapping_add(types.size(ty).next_multiple_of(word)), is_indirect)
    }

    fn pass_variadic(&mut self, arguments: &[Argument]) -> Step<Pointer> {
        let size = arguments.iter().fold(0, |next, argument| self.slot(next, self.type_of(argument.value)).1);
        let (area, mut next) = (self.memory.allocate(size, 16, None)?, 0);
        for argument in arguments {
            let (ty, value) = (self.type_of(argument.value), self.pass(argument)?);
            let (start, end, is_indirect) = self.slot(next, ty);
            let mut home = self.offset(area, start);
            if is_indirect {
                let copy = self.memory.allocate(self.module.types.size(ty), self.module.types.align(ty), None)?;
                self.memory.store(home, Type::Ptr, &Value::Pointer(copy))?;
                home = copy;
            }
            self.memory.store(home, ty, &value)?;
            next = end;
        }
        Ok(area)
    }

    pub(super) fn next_variadic_argument(&mut self, list: Pointer, ty: Type) -> Step<Value> {
        let (start, end, is_indirect) = self.slot(self.memory.load(list, Type::Ptr)?.pointer()?.address, ty);
        self.memory.store(list, Type::Ptr, &Value::Pointer(Pointer::unknown(end)))?;
        let slot = Pointer::unknown(start);
        self.memory.load(if is_indirect { self.memory.load(slot, Type::Ptr)?.pointer()? } else { slot }, ty)
    }

    /// A barrier: each output is the input tied to it.
    fn empty_asm(&self, asm: &InlineAsm, arguments: &[Argument], result: Type) -> Step<Value> {
        if !asm.template.trim().is_empty() {
            return Err("the interpreter can run inline assembly only if it is empty".into());
        }
        let takes_argument = |constraint: &&str| !constraint.starts_with(['=', '~']) || constraint.contains('*');
        let output = |index: u64, ty| {
            let mut inputs = asm.constraints.split(',').filter(takes_argument).zip(arguments);
            match inputs.find(|(constraint, input)| constraint.parse() == Ok(index) && self.type_of(input.value) == ty)
            {
                Some((_, input)) => self.operand(input.value),
                None => self.operand(Operand::Undef(ty)),
            }
        };
        let (types, Type::Aggregate(_)) = (&self.module.types, result) else { return output(0, result) };
        let outputs = (0..types.member_count(result)).map(|index| output(index, types.member(result, index).0));
        Ok(Value::Members(outputs.collect::<Step<_>>()?))
    }
}
