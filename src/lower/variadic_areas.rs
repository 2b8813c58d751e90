//! Variadic arguments where the integer and the float registers are saved in an area each.
//!
//! The integer area lies just below the stack arguments, and the float area below that. A `va_list` holds the next
//! stack argument, the top of each area, and for each area the negative offset of its next register.

use super::Builder;
use super::transfers::End;
use crate::dag::{Cond, Extension, NodeId, Op, Type};
use crate::ir::{self, Intrinsic, Operand};
use crate::support::diagnostic::Result;

/// The bytes of a float register, and the alignment of its area.
const FLOAT_SIZE: u32 = 16;

impl Builder<'_, '_> {
    /// The addresses of the top and of the offset of one area.
    fn area_fields(&mut self, list: NodeId, is_float: bool) -> [NodeId; 2] {
        let (word, area) = (self.word.bytes(), u32::from(is_float));
        [word * (1 + area), 3 * word + 4 * area].map(|offset| self.dag.offset(list, offset))
    }

    pub(super) fn start_areas(&mut self, list: Operand) -> Result<()> {
        let (target, taken, word) = (self.context.target, self.frame.taken, self.word.bytes());
        let integers = target.argument_registers().get(taken.integers..).unwrap_or_default();
        let floats = target.float_registers().get(taken.floats..).unwrap_or_default();
        self.function.frame.homed_registers = integers.iter().chain(floats).copied().collect();
        let (integer_size, float_size) = (integers.len() as u32 * word, floats.len() as u32 * FLOAT_SIZE);

        let (list, stack) = (self.value(list)?, self.incoming_address(taken.stack.next_multiple_of(word) as i32, 0)?);
        self.store_pointer(stack, list);
        for (is_float, depth, size) in
            [(false, 0, integer_size), (true, integer_size.next_multiple_of(FLOAT_SIZE), float_size)]
        {
            let [top_field, offset_field] = self.area_fields(list, is_float);
            let (top, offset) =
                (self.incoming_address(-(depth as i32), 0)?, self.dag.constant(Type::I32, -i64::from(size)));
            self.store_pointer(top, top_field);
            self.store_scalar(Type::I32, offset, offset_field, 4, false);
        }
        Ok(())
    }

    pub(super) fn copy_areas(&mut self, to: NodeId, from: NodeId) -> Result<()> {
        let word = self.word.bytes();
        let [to, from] = [to, from].map(|address| End { address, align: word.into() });
        let length = self.dag.constant(self.word, (3 * word + 8).into());
        self.move_bytes(Intrinsic::MemcpyInline, to, from, length, false)
    }

    pub(super) fn next_in_areas(&mut self, list: Operand, ty: ir::Type) -> Result<NodeId> {
        let (ty, word) = (self.node_type(ty), self.word.bytes());
        let size = ty.bytes().next_multiple_of(word);
        if size > 2 * word {
            return Err(self.unsupported("`va_arg` of an integer of more than two words"));
        }
        let list = self.value(list)?;
        let [top_field, offset_field] = self.area_fields(list, ty.is_float());
        let (stack, top) = (self.load_pointer(list), self.load_pointer(top_field));
        let offset = self.load_scalar(Type::I32, offset_field, 4, false);

        let offset = self.align_up(offset, size.into());
        let is_saved = self.dag.compare_with(self.boolean, offset, Cond::Lt, 0);
        let advanced = self.dag.offset(offset, if ty.is_float() { FLOAT_SIZE } else { size });
        let next_offset = self.dag.select(is_saved, advanced, offset);
        self.store_scalar(Type::I32, next_offset, offset_field, 4, false);

        let on_stack = self.align_up(stack, size.into());
        let advanced = self.dag.offset(on_stack, size);
        let next_stack = self.dag.select(is_saved, stack, advanced);
        self.store_pointer(next_stack, list);

        let offset = self.dag.resize(Extension::Sign, self.word, offset);
        let in_area = self.dag.binary(Op::Add, top, offset);
        let address = self.dag.select(is_saved, in_area, on_stack);
        Ok(self.load_scalar(ty, address, word.into(), false))
    }
}
