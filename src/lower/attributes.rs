//! The attributes of a function that shape its frame.

use super::Builder;
use crate::ir::{self, FramePointer, FunctionFlags};
use crate::mir::{Probes, SlotKind};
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
        self.apply_hardening()
    }

    fn apply_hardening(&mut self) -> Result<()> {
        let (mut asked, target) = (self.signature.attributes.hardening, self.context.target);
        asked.merge(&self.module.flags.hardening);
        let frame = &mut self.function.frame;
        if let Some(method) = asked.probe {
            if self.module.string(method) != "inline-asm" {
                let problem = Problem::error(method, "probing the stack with a function is not supported");
                return Err(problem.help("ask for \"probe-stack\"=\"inline-asm\""));
            }
            let probes = Probes::new(asked.probe_size.unwrap_or(Probes::USUAL_PAGE), target.stack_align());
            frame.hardening.probes = target.protects_stack().then_some(probes);
        }
        if (asked.marks_branch_targets.is_some() || asked.signing.is_some()) && target.protects_branches() {
            frame.hardening.marks_branch_targets = asked.marks_branch_targets == Some(true);
            frame.hardening.signing = asked.signing.filter(|_| !frame.is_naked).unwrap_or_default();
            frame.hardening.uses_key_b = asked.uses_key_b == Some(true);
        }
        Ok(())
    }

    /// rustc asks for probes in every function, so this is a warning, and only for a frame that needs them.
    pub(super) fn warn_of_missing_probes(&mut self) {
        let (asked, frame) = (&self.signature.attributes.hardening, &self.function.frame);
        if asked.probe.is_none() || frame.hardening.probes.is_some() {
            return;
        }
        let size = frame.slots.iter().map(|slot| u64::from(slot.size)).sum::<u64>() + u64::from(frame.outgoing_size);
        if frame.is_dynamic || size > asked.probe_size.unwrap_or(Probes::USUAL_PAGE).into() {
            let message = "`probe-stack` is not supported, and this function's frame may skip the stack's guard page";
            self.function.warnings.push(Problem::warning(self.function.span, message));
        }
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
