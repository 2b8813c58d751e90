//! `va_start`, `va_copy` and `va_arg`, and the registers that a variadic `musttail` call passes on.

use super::Builder;
use super::carriers::scalar_type;
use super::transfers::End;
use crate::dag::NodeId;
use crate::hooks::{ListField, ListStart};
use crate::ir::{self, Intrinsic, Operand};
use crate::mc::PhysReg;
use crate::support::diagnostic::Result;

impl Builder<'_, '_> {
    pub(super) fn start_variadic(&mut self, list: Operand) -> Result<()> {
        let ListStart { homed, fields } = self.context.target.variadic().start(self.frame.taken);
        self.function.frame.homed_registers |= homed;
        let list = self.value(list)?;
        for (offset, field) in fields {
            let value = match field {
                ListField::Address(offset) => self.incoming_address(offset, 0)?,
                ListField::Number(ty, number) => self.dag.constant(ty, number),
            };
            let (ty, address) = (self.dag[value].ty, self.dag.offset(list, offset));
            self.store_scalar(ty, value, address, ty.bytes().into(), false);
        }
        Ok(())
    }

    pub(super) fn copy_variadic(&mut self, to: Operand, from: Operand) -> Result<()> {
        let align = self.word.bytes().into();
        let [to, from] = [self.value(to)?, self.value(from)?].map(|address| End { address, align });
        let length = self.dag.constant(self.word, self.context.target.variadic().list_size().into());
        self.move_bytes(Intrinsic::MemcpyInline, to, from, length, false)
    }

    pub(super) fn next_variadic(&mut self, list: Operand, ty: ir::Type) -> Result<NodeId> {
        if !ty.is_scalar() {
            return Err(self.unsupported("`va_arg` of a vector or an aggregate"));
        }
        let list = self.value(list)?;
        let address = self.context.target.variadic().next(self.dag, list, scalar_type(ty, self.word));
        let address = address.map_err(|what| self.unsupported(what))?;
        Ok(self.load_scalar(self.node_type(ty), address, self.word.bytes().into(), false))
    }

    /// What was on entry in each argument register that no parameter names.
    pub(super) fn unnamed_registers(&mut self) -> Vec<(PhysReg, NodeId)> {
        let copies = self.frame.unnamed.take().unwrap_or_else(|| {
            let unnamed = self.context.target.variadic().unnamed_registers(self.frame.taken);
            unnamed.into_iter().map(|(register, ty)| (register, self.copy_on_entry(register, ty), ty)).collect()
        });
        let nodes = copies.iter().map(|&(register, copy, ty)| (register, self.read_register(copy, ty))).collect();
        self.frame.unnamed = Some(copies);
        nodes
    }
}
