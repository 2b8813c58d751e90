//! Selection that differs between targets only in its registers and opcodes.

use crate::dag::{NodeId, Op};
use crate::hooks::Emitter;
use crate::mc::{Effects, Modifier, Opcode, PhysReg};
use crate::mir::{Inst, Operand};

/// Selects a node that reads or moves the stack. `None` for any other node.
pub(crate) fn stack_operation(emitter: &mut Emitter, stack_pointer: PhysReg, frame_pointer: PhysReg) -> Option<()> {
    let node = emitter.node;
    match emitter.dag[node].op {
        Op::StackSave => emitter.copy_from(stack_pointer),
        Op::StackRestore => emitter.copy_to(stack_pointer),
        Op::FrameAddress => emitter.copy_from(frame_pointer),
        Op::DynamicArea => {
            let result = emitter.result(node);
            emitter.target.load_address(emitter, result, node, 0);
            // The slot moves with the stack pointer.
            emitter.insts.last_mut()?.effects |= Effects::ORDERED;
        }
        _ => return None,
    }
    Some(())
}

/// The instructions that call a symbol or a register.
pub(crate) struct CallRows {
    pub(crate) direct: Opcode,
    pub(crate) indirect: Opcode,
    pub(crate) tail: Opcode,
    pub(crate) indirect_tail: Opcode,
    /// Holds the address of an indirect tail call. It takes no argument, and no epilogue touches it.
    pub(crate) tail_callee: PhysReg,
}

impl CallRows {
    pub(crate) fn call(&self, emitter: &mut Emitter, callee: NodeId, is_tail: bool) -> Inst {
        if emitter.dag[callee].op == Op::GlobalAddress {
            let opcode = if is_tail { self.tail } else { self.direct };
            return emitter.inst(opcode, &[emitter.symbol(callee, 0, Modifier::NONE)]);
        }
        let address = emitter.vreg(callee);
        if !is_tail {
            return emitter.inst(self.indirect, &[Operand::read(address)]);
        }
        emitter.emit(Inst::copy(self.tail_callee, address));
        emitter.inst(self.indirect_tail, &[Operand::read(self.tail_callee)])
    }
}
