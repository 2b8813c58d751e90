//! Machine instructions and their operands.

use smallvec::SmallVec;

use super::{BlockId, Handler, JumpTableId, SlotId};
use crate::mc::{Effects, Modifier, Opcode, PhysReg, RegSet, SymbolId};
use crate::support::index::index_type;

index_type! {
    /// A virtual register. Before allocation it has exactly one definition.
    VReg, "%"
}

/// A kind of value that some registers can hold: an index into the target's list of classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegClass(pub(crate) u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reg {
    Virtual(VReg),
    Physical(PhysReg),
}

impl Reg {
    pub(crate) fn as_virtual(self) -> Option<VReg> {
        if let Self::Virtual(reg) = self { Some(reg) } else { None }
    }

    pub(crate) fn physical(self) -> Option<PhysReg> {
        if let Self::Physical(reg) = self { Some(reg) } else { None }
    }
}

impl From<VReg> for Reg {
    fn from(reg: VReg) -> Self {
        Self::Virtual(reg)
    }
}

impl From<PhysReg> for Reg {
    fn from(reg: PhysReg) -> Self {
        Self::Physical(reg)
    }
}

/// How an instruction touches a register operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Use,
    /// A use that must share its register with the definition at this operand position.
    Tied(u8),
    /// A use that would like to share its register with the definition at this operand position.
    Hinted(u8),
    Def,
    /// A definition written before every input has been read, so it shares a register with none but a tied one.
    EarlyDef,
    /// After allocation, a temporary that is left holding nothing. The verifier checks that nobody misses its value.
    Spoiled,
}

impl Role {
    pub(crate) fn is_def(self) -> bool {
        matches!(self, Self::Def | Self::EarlyDef | Self::Spoiled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Reg(Reg, Role),
    Imm(i64),
    Block(BlockId),
    /// The address of a stack slot, standing where a base register will be once the frame is laid out.
    Slot(SlotId),
    Symbol {
        symbol: SymbolId,
        offset: i32,
        modifier: Modifier,
    },
    /// The address of a jump table or, on an indirect branch, the blocks it may reach.
    JumpTable(JumpTableId, Modifier),
    /// The last of a call whose callee leaves some caller-saved registers alone: the low words of that set.
    Spared([u32; 3]),
    /// The last of a call that may unwind to a block.
    Handler(Handler),
}

impl Operand {
    pub(crate) fn def(reg: impl Into<Reg>) -> Self {
        Self::Reg(reg.into(), Role::Def)
    }

    pub(crate) fn read(reg: impl Into<Reg>) -> Self {
        Self::Reg(reg.into(), Role::Use)
    }

    pub(super) fn spared_registers(words: [u32; 3]) -> RegSet {
        RegSet(words.iter().rfold(0, |high, &word| high << 32 | u128::from(word)))
    }

    pub(crate) fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg, _) => Some(reg),
            _ => None,
        }
    }
}

/// The opcodes that every target shares, numbered past the end of any table.
pub(crate) mod generic {
    use crate::mc::Opcode;

    /// `COPY to, from`, within one register class.
    pub(crate) const COPY: Opcode = Opcode(0xff00);
    /// `IMPLICIT_DEF to` gives a register an arbitrary value, with no code.
    pub(crate) const IMPLICIT_DEF: Opcode = Opcode(0xff01);
    /// `JUMP block`.
    pub(crate) const JUMP: Opcode = Opcode(0xff02);
    /// Ends a block that control never leaves, with no code.
    pub(crate) const UNREACHABLE: Opcode = Opcode(0xff03);
    /// `INLINE_ASM index, operands...`: an entry of `Function::inline_asm`, then `$0`, `$1` and so on, then the
    /// tied inputs and the clobbered registers.
    pub(crate) const INLINE_ASM: Opcode = Opcode(0xff04);
    /// The first instruction of a function. It defines the physical registers that arrive with a value.
    pub(crate) const ENTRY: Opcode = Opcode(0xff05);
    /// `ASM_EXIT statement, label, block`: a branch with no code, which says that the block's last inline assembly may
    /// jump to its label of this number. The first number is different for each statement. See `passes::asm_exits`.
    pub(crate) const ASM_EXIT: Opcode = Opcode(0xff06);
}

#[derive(Debug)]
pub(crate) struct Inst {
    pub(crate) opcode: Opcode,
    /// The table row's effects, plus `ORDERED` on a volatile or atomic access.
    pub(crate) effects: Effects,
    /// Where its IR instruction starts in the source, as a byte offset; 0 for code that has none. Under a
    /// trace it only stands for that: see [`Notes::offset`](super::Notes::offset).
    pub(crate) origin: u32,
    /// Those of the table row, in its order; a register that the row both reads and writes stands there as the
    /// definition. Then the implicit ones: the `Tied` use of such a register, a call's arguments and results.
    pub(crate) operands: SmallVec<[Operand; 4]>,
}

/// `SmallVec` clones item by item, which takes several times as long as a copy.
impl Clone for Inst {
    #[inline]
    fn clone(&self) -> Self {
        Self { operands: SmallVec::from_slice(&self.operands), ..*self }
    }
}

impl Inst {
    #[inline]
    pub(crate) fn new(opcode: Opcode, effects: Effects, operands: &[Operand]) -> Self {
        Self { opcode, effects, origin: 0, operands: SmallVec::from_slice(operands) }
    }

    #[inline]
    pub(crate) fn copy(to: impl Into<Reg>, from: impl Into<Reg>) -> Self {
        Self::new(generic::COPY, Effects::PURE, &[Operand::def(to), Operand::read(from)])
    }

    #[inline]
    pub(crate) fn jump(to: BlockId) -> Self {
        Self::new(generic::JUMP, Effects::BRANCH | Effects::BARRIER, &[Operand::Block(to)])
    }

    /// Which entry of `Function::inline_asm` an `INLINE_ASM` is for.
    pub(crate) fn asm_index(&self) -> usize {
        let Operand::Imm(index) = self.operands[0] else { unreachable!("inline assembly starts with its template") };
        index as usize
    }

    pub(crate) fn asm_exit(statement: i64, label: usize, to: BlockId) -> Self {
        let operands = [Operand::Imm(statement), Operand::Imm(label as i64), Operand::Block(to)];
        Self::new(generic::ASM_EXIT, Effects::BRANCH, &operands)
    }

    /// The label's number and its block, if this is an `ASM_EXIT`.
    pub(crate) fn as_asm_exit(&self) -> Option<(usize, BlockId)> {
        match (self.opcode, &self.operands[..]) {
            (generic::ASM_EXIT, &[_, Operand::Imm(label), Operand::Block(to)]) => Some((label as usize, to)),
            _ => None,
        }
    }

    pub(crate) fn regs(&self) -> impl Iterator<Item = (Reg, Role)> {
        self.operands.iter().filter_map(|operand| match *operand {
            Operand::Reg(reg, role) => Some((reg, role)),
            _ => None,
        })
    }

    /// The first operand that is a slot, and its position.
    #[inline]
    pub(crate) fn slot(&self) -> Option<(usize, SlotId)> {
        self.operands.iter().enumerate().find_map(|(position, operand)| match *operand {
            Operand::Slot(slot) => Some((position, slot)),
            _ => None,
        })
    }

    /// Whether it calls a function that is to come back to this frame, unlike a tail call.
    #[inline]
    pub(crate) fn calls(&self) -> bool {
        self.effects & (Effects::CALL | Effects::RETURN) == Effects::CALL
    }

    /// The caller-saved registers that this call leaves alone.
    #[inline]
    pub(crate) fn spared(&self) -> RegSet {
        let Some(Operand::Spared(words)) = self.operands.last() else { return RegSet::EMPTY };
        Operand::spared_registers(*words)
    }

    pub(crate) fn spare(&mut self, registers: RegSet) {
        self.operands.push(Operand::Spared([0, 32, 64].map(|bit| (registers.0 >> bit) as u32)));
    }

    pub(crate) fn defs(&self) -> impl Iterator<Item = Reg> {
        self.regs().filter_map(|(reg, role)| role.is_def().then_some(reg))
    }

    pub(crate) fn uses(&self) -> impl Iterator<Item = Reg> {
        self.regs().filter_map(|(reg, role)| (!role.is_def()).then_some(reg))
    }
}
