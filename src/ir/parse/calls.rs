//! Calls: to functions, to intrinsics and to inline assembly.

use super::Reader;
use super::attributes::{Attributes, align_log2};
use super::constants::{Literal, LiteralKind, Typed};
use super::lexer::Name;
use super::scan::unquote;
use super::types::{Signature, TypeExpr};
use crate::ir::intrinsic::IntrinsicRow;
use crate::ir::{
    Argument, Call, Callee, Function, FunctionFlags, InlineAsm, Inst, Intrinsic, List, NameId, Operand,
    ParamAttributes, TailCall, Type,
};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::wide::Wide;

#[derive(Clone, Copy, Debug)]
pub(super) enum CalleeExpr {
    Address(Literal),
    Asm { template: Span, constraints: Span },
}

impl<'m, 's> Reader<'m, 's> {
    #[inline]
    pub(super) fn add_argument(&mut self, value: Typed, attributes: ParamAttributes) -> usize {
        self.operands.push(value);
        self.body.arguments.push(Argument { value: value.operand, attributes });
        self.body.arguments.len() - 1
    }

    pub(super) fn add_attributed_argument(&mut self, ty: TypeExpr, list: Attributes, value: Literal) -> Result<usize> {
        let value = self.typed(ty.object(), value)?;
        if self.list(list).is_empty() {
            return Ok(self.add_argument(value, ParamAttributes::default()));
        }
        let attributes = self.param_attributes(list, ty.pointee)?;
        self.check_attributes(value.span, value.ty, attributes)?;
        Ok(self.add_argument(value, attributes))
    }

    /// The arguments are in the body from `start` on, and are all that the operand stack holds.
    pub(super) fn call(
        &mut self,
        tail: TailCall,
        lists: [Attributes; 2],
        written: TypeExpr,
        callee: CalleeExpr,
        start: usize,
        bundles: Option<Span>,
    ) -> Result<()> {
        let (target, span) = match callee {
            CalleeExpr::Address(Literal { kind: LiteralKind::Global(name), span })
                if self.text(span).starts_with("@llvm.") =>
            {
                let declared = self.global_id(name).and_then(|id| self.module.globals[id].function());
                let row =
                    declared.map_or_else(|| Intrinsic::find(&self.text(span)[1..]), |function| function.intrinsic);
                let Some(row) = row else { return self.unlisted_intrinsic(span, written.ty, start, bundles) };
                if row.name.ends_with("trap") {
                    let flags = self.function_attributes(lists[1])?.flags;
                    self.body.keeps_calls_apart |= flags.contains(FunctionFlags::NO_MERGE);
                }
                return self.intrinsic(row, span, written.ty, start);
            }
            CalleeExpr::Address(address) => (Callee::Address(self.typed(Type::Ptr, address)?.operand), address.span),
            CalleeExpr::Asm { template, constraints } => {
                let asm = InlineAsm {
                    template: unquote(self.text(template)).into(),
                    constraints: unquote(self.text(constraints)).into(),
                    labels: 0,
                    span: template,
                };
                (Callee::Asm(Box::new(asm)), template)
            }
        };
        refuse_bundles(bundles)?;
        let declared = match target {
            Callee::Address(Operand::Global(id, 0)) => self.module.globals[id].function(),
            _ => None,
        };
        let count = self.operands.len() as u32;
        let (ty, signature) = result_and_signature(written, declared, count);
        if let Some(Signature { params, variadic, .. }) = signature
            && (count < params || count > params && !variadic)
        {
            return Err(Problem::error(span, format!("this call has {count} arguments, but its type has {params}")));
        }
        let [head, rest] = lists;
        self.check_convention(head)?;
        let mut call = Call {
            callee: target,
            arguments: List::new(start, self.body.arguments.len()),
            fixed_arguments: signature.filter(|signature| signature.variadic).map(|signature| signature.params),
            result: self.param_attributes(head, Type::Void)?,
            flags: self.function_flags(rest)?,
            tail,
        };
        self.check_attributes(span, ty, call.result)?;
        if let Some(function) = declared {
            self.inherit_attributes(&mut call, ty, function);
        }
        self.body.keeps_calls_apart |= call.flags.contains(FunctionFlags::NO_MERGE);
        self.end_call(Inst::Call(call), ty);
        Ok(())
    }

    fn inherit_attributes(&mut self, call: &mut Call, result: Type, function: &Function<'s>) {
        call.flags |= function.attributes.flags;
        if function.result.ty == result {
            call.result.merge(function.result.attributes);
        }
        let arguments = self.body[call.arguments].iter_mut().zip(&self.operands);
        for ((argument, written), param) in arguments.zip(&function.params) {
            if written.ty == param.ty {
                argument.attributes.merge(param.attributes);
            }
        }
    }

    fn end_call(&mut self, inst: Inst, ty: Type) {
        self.operands.clear();
        self.attributes.clear();
        self.push(inst, ty);
    }

    fn intrinsic(&mut self, row: &IntrinsicRow, span: Span, result: Type, start: usize) -> Result<()> {
        let intrinsic = match row.intrinsic {
            Intrinsic::ReadRegister(_) => Intrinsic::ReadRegister(self.register_name(span)?),
            Intrinsic::WriteRegister(_) => Intrinsic::WriteRegister(self.register_name(span)?),
            intrinsic => intrinsic,
        };
        match (intrinsic, self.operands.len()) {
            (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, 2) => self.remove_argument(start, 0),
            // The old forms gave one alignment for all the pointers.
            (Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset, 5) => {
                let Typed { operand, span, .. } = self.operands[3];
                let align = align_log2(span, operand.unsigned().map_or(0, |bytes| bytes.max(1)))?;
                let pointers = if intrinsic == Intrinsic::Memset { 1 } else { 2 };
                for pointer in &mut self.body.arguments[start..start + pointers] {
                    pointer.attributes.align_log2 = Some(align);
                }
                self.remove_argument(start, 3);
            }
            _ => {}
        }
        let arguments = self.operands.iter().map(|argument| (argument.ty, argument.operand));
        let Some(mut kept) = row.check(&self.module.types, result, arguments) else {
            return Err(Problem::error(span, "this call does not have the types that the intrinsic takes"));
        };
        self.body.arguments.truncate(start + kept);
        if let Some(value) = self.cautious_answer(row, result) {
            self.body.arguments.truncate(start);
            self.body.arguments.push(Argument { value, attributes: ParamAttributes::default() });
            (kept, self.has_question) = (1, true);
        }
        self.end_call(Inst::Intrinsic { intrinsic, arguments: List::new(start, start + kept) }, result);
        Ok(())
    }

    fn unlisted_intrinsic(&mut self, span: Span, result: Type, start: usize, bundles: Option<Span>) -> Result<()> {
        refuse_bundles(bundles)?;
        let name = self.body.names.push((self.text(span)["@llvm.".len()..].into(), span));
        let arguments = List::new(start, self.body.arguments.len());
        self.end_call(Inst::Intrinsic { intrinsic: Intrinsic::Unlisted(name), arguments }, result);
        Ok(())
    }

    /// The string in the metadata argument of the call whose callee is at `callee`.
    fn register_name(&mut self, callee: Span) -> Result<NameId> {
        let named = |argument: Span| Some((self.module.first_string(self.text(argument))?.into_owned(), argument));
        let name = self.metadata_argument.filter(|argument| argument.start > callee.start).and_then(named);
        let name = name.ok_or_else(|| Problem::error(callee, "expected metadata that holds the name of a register"))?;
        Ok(self.body.names.push(name))
    }

    /// `callbr` is read as two instructions: the call, which has just been pushed, and a terminator. Its targets are in
    /// the body from `start` on, the one that it falls through to first.
    pub(super) fn asm_goto(&mut self, offset: u32, name: Option<Name>, start: usize) -> Result<()> {
        let end = self.body.targets.len();
        let Some(Inst::Call(Call { callee: Callee::Asm(asm), .. })) =
            self.body.values.last_mut().map(|it| &mut it.inst)
        else {
            return Err(Problem::error(Span::at(offset), "`callbr` is supported only for inline assembly"));
        };
        asm.labels = end - start - 1;
        self.end_instruction(offset, name)?;
        self.push(Inst::AsmGoto(List::new(start, end)), Type::Void);
        self.end_instruction(offset, None)
    }

    /// Questions meant for the optimizer get the answer that is always allowed.
    fn cautious_answer(&self, row: &IntrinsicRow, ty: Type) -> Option<Operand> {
        match row.name {
            "objectsize" if self.operands[1].operand.unsigned() == Some(0) => {
                Some(self.module.number(ty, Wide::ones(self.module.types.bits(ty))))
            }
            "objectsize" | "is.constant" => Some(self.module.zero(ty)),
            "allow.runtime.check" | "allow.ubsan.check" => {
                Some(self.module.number(ty, Wide::ones(self.module.types.bits(ty))))
            }
            _ => None,
        }
    }

    fn remove_argument(&mut self, start: usize, position: usize) {
        self.operands.remove(position);
        self.body.arguments.remove(start + position);
    }

    pub(super) fn va_arg(&mut self, list: Typed, ty: TypeExpr) -> Result<()> {
        self.require_type(list.span, list.ty, Type::Ptr)?;
        self.require_sized(list.span, ty.object())?;
        self.push(Inst::VaArg(list.operand), ty.object());
        Ok(())
    }
}

fn refuse_bundles(bundles: Option<Span>) -> Result<()> {
    bundles.map_or(Ok(()), |bundles| Err(Problem::error(bundles, "operand bundles are not supported")))
}

/// Until 2015, `call i32 (i8*, ...)* @f()` gave the callee's own type. Since then it gives the result's.
fn result_and_signature(
    written: TypeExpr,
    declared: Option<&Function<'_>>,
    arguments: u32,
) -> (Type, Option<Signature>) {
    let Some(signature) = written.signature.filter(|signature| signature.behind_pointer) else {
        return (written.ty, written.signature);
    };
    let is_old = match declared {
        Some(function) => function.variadic || function.result.ty != Type::Ptr,
        None => signature.variadic && arguments >= signature.params,
    };
    if is_old { (written.pointee, Some(signature)) } else { (Type::Ptr, None) }
}
