//! The intrinsics that reach the machine itself. Most are statements of inline assembly, which the target supplies.

use super::{Builder, Nodes, one};
use crate::dag::Extension;
use crate::hooks::RegisterUse;
use crate::ir::{self, Argument, InlineAsm, Intrinsic, NameId, Operand};
use crate::mir::Frame;
use crate::support::diagnostic::{Problem, Result, Span};

impl Builder<'_, '_> {
    pub(super) fn target_intrinsic(&mut self, name: NameId, arguments: &[Argument], ty: ir::Type) -> Result<Nodes> {
        let (name, span) = &self.body.names[name];
        let unknown = || {
            let why = self.context.target.excuse_for_builtin(name).map(|why| format!(": {why}")).unwrap_or_default();
            Problem::error(*span, format!("the intrinsic `llvm.{name}` is not supported{why}"))
        };
        let [template, constraints] = self.context.target.builtin(name).ok_or_else(unknown)?;
        self.builtin(template.into(), constraints, arguments, ty, *span)
    }

    /// A machine without the counter gives 0.
    pub(super) fn read_counter(&mut self, name: &str, ty: ir::Type) -> Result<Nodes> {
        match self.context.target.builtin(name) {
            Some([template, constraints]) => {
                self.builtin(template.into(), constraints, &[], ty, Span::at(self.dag.origin()))
            }
            None => self.constant(self.module.zero(ty)),
        }
    }

    pub(super) fn clear_cache(&mut self, start: Operand, end: Operand) -> Result<()> {
        let (routine, others) = self.context.target.library().cache_flush;
        let mut arguments = vec![self.value(start)?, self.value(end)?];
        arguments.extend(others.iter().map(|&value| self.dag.constant(self.word, value)));
        self.call_library(routine, &arguments, self.word);
        Ok(())
    }

    /// Reads a register or, given an argument, writes it. The frame knows nothing of a write, and so never undoes it.
    pub(super) fn access_register(&mut self, name: NameId, arguments: &[Argument], ty: ir::Type) -> Result<Nodes> {
        let (target, &(ref name, span)) = (self.context.target, &self.body.names[name]);
        let refuse = |why: &str| Problem::error(span, format!("the register `{name}` {why}"));
        let (usage, accessed) = match arguments.first() {
            None => (RegisterUse::Read, ty),
            Some(&Argument { value: Operand::Int { bits, .. }, .. }) => {
                (RegisterUse::WriteConstant, ir::Type::Int(bits))
            }
            Some(argument) => (RegisterUse::Write, self.type_of(argument.value)),
        };
        if self.node_type(accessed).bits() > self.word.bits() {
            return Err(refuse("is narrower than this value"));
        }
        let register = target.instructions().register(name);
        let frame_pointer = target.frame_registers(&Frame { keeps_frame_pointer: true, ..Frame::default() });
        let is_allocated = |register| target.classes().iter().any(|class| class.order.contains(&register));
        let statement = match register {
            Some(it) if frame_pointer.contains(it) && usage == RegisterUse::Read => {
                let depth = Argument { value: Operand::int(32, 0), attributes: Default::default() };
                let address = self.intrinsic(Intrinsic::FrameAddress, &[depth], ir::Type::Ptr)?;
                return Ok(one(self.join(&address, Extension::Any, self.node_type(ty))));
            }
            Some(it)
                if (target.reserved(&Frame::default()) - target.scratch_registers() - frame_pointer).contains(it) =>
            {
                let name = target.instructions().register_name(it);
                target.copy_mnemonic().map(|copy| match usage {
                    RegisterUse::Read => (format!("{copy} $0, {name}"), "=r"),
                    _ => (format!("{copy} {name}, $0"), "r"),
                })
            }
            Some(it) if is_allocated(it) || (target.scratch_registers() | frame_pointer).contains(it) => {
                return Err(refuse("is not reserved, so compiled code may keep anything in it"));
            }
            _ if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(&byte)) => {
                target.system_register(name, usage)
            }
            _ => None,
        };
        let (template, constraints) =
            statement.ok_or_else(|| refuse("cannot be read or written by name on this target"))?;
        self.builtin(template, constraints, arguments, ty, span)
    }

    fn builtin(
        &mut self,
        template: String,
        constraints: &str,
        arguments: &[Argument],
        ty: ir::Type,
        span: Span,
    ) -> Result<Nodes> {
        let asm = InlineAsm { template, constraints: constraints.into(), labels: 0, span };
        let mismatch =
            |_| Problem::error(span, "this call does not have the types and constants that the intrinsic takes");
        self.inline_asm(&asm, arguments, ty).map_err(mismatch)
    }
}
