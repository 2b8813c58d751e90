//! What frame layout asks of a target.
//!
//! From the stack pointer on entry downwards, a frame holds the homed argument registers, the saved registers,
//! padding, the slots, any dynamic allocations, and the outgoing arguments.

use smallvec::SmallVec;

use crate::mc::{PhysReg, RegSet};
use crate::mir::{Function, Goal, Inst, Operand, Probes, SigningKey};

/// The part of a frame that the target decides.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SaveArea {
    pub(crate) saved: RegSet,
    /// Those of them that one instruction or call saves, if the target needs to remember that.
    pub(crate) grouped: RegSet,
    /// The bytes of the homed and the saved registers together.
    pub(crate) size: u32,
    /// The bytes of saved registers that lie between the outgoing arguments and the slots instead.
    pub(crate) size_below: u32,
    /// The register, and how far below the stack pointer on entry it points. A frame that is dynamic or
    /// over-aligned needs one.
    pub(crate) frame_pointer: Option<(PhysReg, u32)>,
    /// A copy of the stack pointer as the prologue leaves it. A frame that is dynamic and over-aligned needs one.
    pub(crate) base_pointer: Option<PhysReg>,
    /// The prologue and epilogue work in the middle of a function too, where any register may be live.
    pub(crate) is_movable: bool,
    /// The prologue touches the stack as it makes room for the slots.
    pub(crate) probes: Option<Probes>,
    /// The prologue signs the return address, even if the frame is empty.
    pub(crate) signature: Option<&'static SigningKey>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameLayout {
    pub(crate) area: SaveArea,
    pub(crate) homed: RegSet,
    /// The bytes of the outgoing arguments.
    pub(crate) outgoing: u32,
    /// How far the prologue lowers the stack pointer in all, before it realigns.
    pub(crate) size: i64,
    /// What the prologue then rounds the stack pointer down to.
    pub(crate) realign: Option<u32>,
    /// The epilogue must recover the stack pointer from the frame pointer.
    pub(crate) loses_stack_pointer: bool,
    /// It is an interrupt handler that must preserve every register.
    pub(crate) is_handler: bool,
    pub(crate) goal: Goal,
}

/// Part of what an instruction does. An operand is a register or, as an input, a number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FrameStep {
    /// Sets the first to the sum of the others.
    Add(Operand, Operand, Operand),
    Multiply(Operand, Operand, i64),
    /// A whole register, a base and an offset.
    Load(Operand, Operand, i64),
    Store(Operand, Operand, i64),
    /// Lowers the stack pointer in a loop, until it equals the temporary. It is its instruction's only step.
    Approach(Operand),
    /// These two are done to the return address.
    Sign(&'static SigningKey),
    Authenticate,
}

pub(crate) type FrameSteps = SmallVec<[FrameStep; 4]>;

pub(crate) trait Frames {
    fn stack_pointer(&self) -> PhysReg;

    /// The alignment of the stack pointer at a call.
    fn stack_align(&self) -> u32;

    /// `written` is the callee-saved registers that are overwritten, by a call too, on some path that returns.
    fn save_area(&self, function: &Function, written: RegSet) -> SaveArea;

    fn prologue(&self, layout: &FrameLayout) -> Vec<Inst>;

    /// The code that undoes the prologue. `exit` is the return, tail call or jump that follows, and may be changed.
    fn epilogue(&self, layout: &FrameLayout, exit: &mut Inst) -> Vec<Inst>;

    /// The registers that the prologue and the epilogue overwrite without saving them.
    fn frame_temporaries(&self, _layout: &FrameLayout) -> RegSet {
        RegSet::EMPTY
    }

    /// The frame pointer, and the one other register through which prologues and epilogues pass values. `None` if the
    /// target's frames cannot be described.
    fn frame_step_registers(&self) -> Option<[PhysReg; 2]> {
        None
    }

    /// Lists in order what `inst` does, if it is of a kind that a prologue, an epilogue or a push may end up with.
    /// Call-frame information is derived from these steps, and any other result counts as unknown.
    fn frame_steps(&self, _inst: &Inst, _steps: &mut FrameSteps) {}

    /// Rewrites `inst`, whose operand at `position` is a slot, to use the address `base + offset`. Returns the code
    /// that must run before it, which leaves the flags alone. Returns `None`, and changes nothing, to ask for a
    /// temporary register. The other methods below serve only a target that does so, or that has far jumps.
    fn resolve_slot(&self, inst: &mut Inst, position: usize, base: PhysReg, offset: i64) -> Option<Vec<Inst>>;

    /// As [`Self::resolve_slot`], with the temporary that it asked for. `address` is the base and the offset.
    fn resolve_far_slot(&self, _inst: &mut Inst, _position: usize, _address: (PhysReg, i64), _: PhysReg) -> Vec<Inst> {
        unreachable!("the target asks for no temporary")
    }

    /// Lowers the stack pointer by [`Self::stack_align`], and saves an integer register there.
    fn push(&self, _reg: PhysReg) -> Vec<Inst> {
        unreachable!("the target asks for no temporary")
    }

    /// Undoes [`Self::push`].
    fn pop(&self, _reg: PhysReg) -> Vec<Inst> {
        unreachable!("the target asks for no temporary")
    }
}
