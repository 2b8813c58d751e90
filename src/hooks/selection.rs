//! What instruction selection asks of a target, besides its patterns.

use super::{Emitter, InlineAssembly};
use crate::dag::{NodeId, Type};
use crate::mc::{Features, Modifier, PhysReg, Table};
use crate::mir::{Function, Inst, Operand, RegClass, SlotId, VReg};

pub(crate) trait Selection: InlineAssembly {
    /// Its instructions, the pseudo-instructions included.
    fn instructions(&self) -> &'static Table;

    fn features(&self) -> Features;

    /// The class of the registers for a legal type.
    fn class_of(&self, _ty: Type) -> RegClass {
        RegClass(0)
    }

    /// A register that always reads as zero.
    fn zero_register(&self) -> Option<PhysReg> {
        None
    }

    /// Whether a register holds a valid `ty` whatever its bits are, so that `undef` needs no instruction.
    fn takes_any_bits(&self, _ty: Type) -> bool {
        true
    }

    /// Whether a `ty` is [boxed](crate::mc::Contents::Boxed) in its register.
    fn is_boxed(&self, _ty: Type) -> bool {
        false
    }

    /// Puts a constant in `result`, preferably with one instruction that the allocator can repeat.
    fn load_constant(&self, emitter: &mut Emitter, result: VReg, ty: Type, value: i64);

    /// Puts the address that a leaf stands for, plus `offset`, in `result`. The offset is zero unless the leaf is a
    /// slot or a symbol within direct reach.
    fn load_address(&self, emitter: &mut Emitter, result: VReg, leaf: NodeId, offset: i32);

    /// The relocation operators that its patterns may apply to a symbol. A `define` of each name says what it gives.
    fn relocations(&self) -> &'static [(&'static str, Modifier)] {
        &[]
    }

    /// Emits what must stand before, or after, the ordinary instruction for the load or the store being selected, which
    /// acquires or releases. False if such an access has instructions of its own, which [`Self::select`] then chooses.
    fn fence_access(&self, _emitter: &mut Emitter, _is_after: bool) -> bool {
        false
    }

    /// Selects a node that no pattern covers, and names the way it chose for the trace. `None` if it cannot.
    fn select(&self, emitter: &mut Emitter, node: NodeId) -> Option<&'static str>;

    /// Stores an argument of type `ty` at `offset` in `slot`.
    fn store_argument(&self, emitter: &mut Emitter, value: Operand, ty: Type, slot: SlotId, offset: u32);

    /// The instruction that calls `callee`, without its implicit operands. What it needs first is emitted now.
    fn call(&self, emitter: &mut Emitter, callee: NodeId, is_tail: bool) -> Inst;

    /// The instruction that returns, without its implicit operands.
    fn ret(&self, emitter: &mut Emitter) -> Inst;

    /// Improves a whole function in SSA form, straight after selection.
    fn refine(&self, _function: &mut Function) {}
}
