//! Selection that differs between targets only in its registers and opcodes.

use smallvec::SmallVec;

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

/// Adds, subtracts or compares the two numbers of the node being selected, which have more words than a pattern takes.
/// There is a row for the lowest pair of words, one for those in between and one for the highest. The lowest also gets
/// the inputs in `shift`.
pub(crate) fn carry_chain(emitter: &mut Emitter, [lowest, between, highest]: [Opcode; 3], shift: &[Operand]) {
    // Making a constant may change the flags, so every word is read before the first link.
    let node = emitter.node;
    let words: SmallVec<[_; 8]> = emitter.dag.operands(node).map(|word| emitter.read(word)).collect();
    let (left, right) = words.split_at(words.len() / 2);
    for (index, (&left_word, &right_word)) in left.iter().zip(right).enumerate() {
        let (opcode, rest) = match index {
            0 => (lowest, shift),
            _ => (if index + 1 == left.len() { highest } else { between }, &[][..]),
        };
        emitter.build(opcode, emitter.numbered_result(node, index), &[&[left_word, right_word], rest].concat());
    }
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
