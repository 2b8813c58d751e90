//! The attributes of a function that shape its frame.

use super::Builder;
use crate::ir::{self, FramePointer, FunctionFlags};
use crate::mir::SlotKind;
use crate::support::diagnostic::{Problem, Result};

impl Builder<'_, '_> {
    pub(super) fn apply_attributes(&mut self) -> Result<()> {
        let ir::Function { attributes, params, result, .. } = self.signature;
        let refuse = |message: String| Problem::error(self.module.globals[self.input.id].span, message);
        self.function.keeps_calls_apart = self.body.keeps_calls_apart;
        let frame = &mut self.function.frame;
        frame.is_naked = attributes.flags.contains(FunctionFlags::NAKED);
        frame.is_unwound = self.module.needs_unwind_table(attributes.flags);
        // A naked function leaves through its own assembly, so it saves nothing.
        frame.never_returns = frame.is_naked
            || attributes.flags.contains(FunctionFlags::NO_RETURN | FunctionFlags::NO_UNWIND) && !frame.is_unwound;
        self.function.frame.reserves_frame_pointer =
            !matches!(attributes.frame_pointer, FramePointer::None | FramePointer::NonLeafNoReserve);
        self.function.frame.size_limit = attributes.frame_size_limit;
        if let Some(kind) = attributes.interrupt {
            let handler = self.context.target.handler(kind);
            let handler = handler.ok_or_else(|| refuse(format!("this target has no interrupts of kind `{kind}`")))?;
            if handler.own_return.is_some() && (!params.is_empty() || result.ty != ir::Type::Void) {
                return Err(refuse("an interrupt handler takes no arguments and gives no result".into()));
            }
            self.function.frame.interrupt_return = handler.own_return;
        }
        if let Some(align) = attributes.stack_align.filter(|_| !attributes.flags.contains(FunctionFlags::NAKED)) {
            self.new_slot(0, align, SlotKind::Local)?;
        }
        Ok(())
    }

    /// Needs to know whether the function calls anything.
    pub(super) fn settle_frame_pointer(&mut self) {
        let (attributes, frame) = (&self.signature.attributes, &mut self.function.frame);
        frame.keeps_frame_pointer |= match attributes.frame_pointer {
            _ if attributes.flags.contains(FunctionFlags::NAKED) => false,
            FramePointer::All => true,
            FramePointer::NonLeaf | FramePointer::NonLeafNoReserve => frame.has_calls,
            FramePointer::None | FramePointer::Reserved => false,
        };
    }
}
