//! Which frames need a frame pointer or a base pointer.

use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, SlotKind};

/// Spill slots do not count: they come after the registers have been set aside, and never ask for more than the stack has.
pub(crate) fn is_realigned(frame: &Frame, stack_align: u32) -> bool {
    frame.slots.iter().any(|slot| slot.kind == SlotKind::Local && slot.align > stack_align)
}

/// The registers that a function sets aside to reach its frame, on a machine whose offsets may be negative.
pub(crate) fn pointers(frame: &Frame, stack_align: u32, frame_pointer: PhysReg, base_pointer: PhysReg) -> RegSet {
    match (frame.is_dynamic, is_realigned(frame, stack_align)) {
        (true, true) => RegSet::of(&[frame_pointer, base_pointer]),
        (false, false) if !frame.keeps_frame_pointer => RegSet::EMPTY,
        _ => RegSet::single(frame_pointer),
    }
}

/// The frame pointer's register, if it must hold nothing else whether or not the function sets it up.
pub(crate) fn kept_free(frame: &Frame, frame_pointer: PhysReg) -> RegSet {
    if frame.reserves_frame_pointer { RegSet::single(frame_pointer) } else { RegSet::EMPTY }
}

/// A bound on the bytes below the saved registers.
pub(crate) fn most_local_bytes(frame: &Frame) -> i64 {
    let locals = frame.slots.iter().filter(|slot| matches!(slot.kind, SlotKind::Local | SlotKind::Spill));
    locals.map(|slot| i64::from(slot.size) + i64::from(slot.align)).sum::<i64>() + i64::from(frame.outgoing_size)
}
