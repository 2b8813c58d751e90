//! A machine function: its blocks, registers, stack slots and jump tables.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Exceptions, Flow, FrameDescription, Hardening, Inst, Notes, Operand, Reg, RegClass, VReg, generic};
use crate::mc::{Extent, Opcode, PhysReg, RegSet, SymbolId};
use crate::support::diagnostic::{Problem, Span};
use crate::support::index::{IndexVec, index_type};

index_type!(BlockId, "bb");
index_type!(SlotId, "slot");
index_type!(JumpTableId, "table");

/// What the code of a function is tuned for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Goal {
    /// `-O0` and `optnone`: no optional pass runs.
    CompileTime,
    #[default]
    Speed,
    /// `optsize`.
    Size,
    /// `minsize`.
    MinSize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub(crate) symbol: SymbolId,
    pub(crate) goal: Goal,
    pub(crate) blocks: IndexVec<BlockId, Block>,
    /// The blocks in the order they are emitted, the entry first; all are reachable. Selection lists them in
    /// source order. A block that is not listed is dead, and has no successors.
    pub(crate) layout: Vec<BlockId>,
    pub(crate) classes: IndexVec<VReg, RegClass>,
    pub(crate) frame: Frame,
    pub(crate) jump_tables: IndexVec<JumpTableId, JumpTable>,
    pub(crate) inline_asm: Vec<Assembly>,
    pub(crate) exceptions: Option<Box<Exceptions>>,
    /// Each call and trap must keep an address of its own, so no code is shared.
    pub(crate) keeps_calls_apart: bool,
    /// The outliner will see it.
    pub(crate) may_be_outlined: bool,
    /// It is outlined code or enters some, so its calls and returns read and keep registers that they do not name.
    pub(crate) has_unnamed_operands: bool,
    /// What the outlined code that it enters was made from, if frames are described.
    pub(crate) outlined: Option<Arc<Sequences>>,
    pub(crate) description: Option<Box<FrameDescription>>,
    pub(crate) notes: Notes,
    /// Under `-g`: each `origin` that has a `!dbg`, in order, and where the source names that node.
    pub(crate) locations: Vec<(u32, Span)>,
    /// Under `-asm-verbose`: for each block of the IR, its first `origin`, and its name unless that is a number.
    pub(crate) block_names: Vec<(u32, Option<String>)>,
    /// Where the source names it.
    pub(crate) span: Span,
    pub(crate) warnings: Vec<Problem>,
}

/// For each outlined function, the instructions that entering it stands for.
pub(crate) type Sequences = FxHashMap<SymbolId, Vec<Inst>>;

/// What an `INLINE_ASM` instruction refers to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assembly {
    pub(crate) template: String,
    /// The numbers of the operands that belong in scratch registers, and those registers. Any code may overwrite a
    /// scratch register, so until no more code can be added the operand waits in another one.
    pub(crate) staged: Vec<(usize, PhysReg)>,
    /// One for each operand that the template may name.
    pub(crate) spellings: Vec<Spelling>,
    /// Known once registers have been allocated.
    pub(crate) extent: Extent,
}

impl Assembly {
    /// How many labels it may jump to.
    pub(crate) fn labels(&self) -> usize {
        self.spellings.iter().filter(|spelling| matches!(spelling, Spelling::Label)).count()
    }
}

/// How an operand of inline assembly is written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spelling {
    Plain,
    /// Its register holds its address.
    Memory,
    /// Its upper half is the operand with this number.
    Pair(u8),
    /// As the destination of one of the statement's `ASM_EXIT`s.
    Label,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub(crate) phis: Vec<Phi>,
    pub(crate) insts: Vec<Inst>,
    /// Each block that this one may branch to, once.
    pub(crate) successors: SmallVec<[Edge; 2]>,
    /// The label that a `blockaddress` refers to. Such a block is never merged away, and an edge into it from
    /// an indirect branch cannot be split.
    pub(crate) address: Option<SymbolId>,
    pub(crate) flow: Flow,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) to: BlockId,
    /// The relative chance of this edge among its block's, from branch weights or from what the branch tests.
    /// [`Function::estimate_flow`] takes account of loops, and makes those of a block add up to 1.
    pub(crate) weight: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Phi {
    pub(crate) result: VReg,
    /// At most one for each predecessor. The result is undefined when control comes from one that is not listed.
    pub(crate) inputs: SmallVec<[(BlockId, VReg); 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct JumpTable {
    pub(crate) blocks: Vec<BlockId>,
    /// False for the destinations of an `indirectbr`, which are only a list and are not emitted.
    pub(crate) emitted: bool,
}

/// What selection knows about the stack frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) slots: IndexVec<SlotId, Slot>,
    /// Bytes at the stack pointer for the arguments of calls, reserved once for the whole function.
    pub(crate) outgoing_size: u32,
    /// Argument registers that the prologue stores just below the incoming stack arguments, lowest register
    /// first, so that variadic arguments and split aggregates lie in one run of memory.
    pub(crate) homed_registers: RegSet,
    /// The slot through which values go between two kinds of register that no instruction connects.
    pub(crate) transfer_slot: Option<SlotId>,
    pub(crate) has_calls: bool,
    pub(crate) has_pure_calls: bool,
    pub(crate) has_tail_calls: bool,
    /// The stack pointer moves while the function runs.
    pub(crate) is_dynamic: bool,
    /// The frame's address is taken, or the function's attributes ask for a frame pointer.
    pub(crate) keeps_frame_pointer: bool,
    /// The frame pointer's register holds nothing else, even if this function does not set it up.
    pub(crate) reserves_frame_pointer: bool,
    /// A frame of more bytes than this draws a warning.
    pub(crate) size_limit: Option<u32>,
    /// It calls `setjmp` or the like, so no two values may share a slot.
    pub(crate) returns_twice: bool,
    /// It is `noreturn`, `nounwind` and without a table, so nobody needs the callee-saved registers back.
    pub(crate) never_returns: bool,
    /// The program may unwind through it, and so leave it even from a call that never returns.
    pub(crate) is_unwound: bool,
    /// Its inline assembly makes the frame, if there is one.
    pub(crate) is_naked: bool,
    /// Once it is laid out: the registers that the prologue saves.
    pub(crate) saved: RegSet,
    /// Once it is laid out: only the frame pointer is at a known distance from the caller's frame.
    pub(crate) loses_stack_pointer: bool,
    /// Once it is laid out: its bytes, with the most that realigning can take and no dynamic allocation.
    pub(crate) size: u64,
    /// The bytes that are pushed for a moment, to free a register.
    pub(crate) pushed_size: u32,
    /// For an interrupt handler that must preserve every register, the instruction that leaves it.
    pub(crate) interrupt_return: Option<Opcode>,
    /// Under `-g`, the slots that a variable may live in.
    pub(crate) homes: Vec<Home>,
    pub(crate) hardening: Hardening,
}

/// The slot of an `alloca`, or of a `byval` argument.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    pub(crate) origin: u32,
    pub(crate) slot: SlotId,
    /// A register and an offset, once the frame is laid out. A slot that no instruction uses gets none.
    pub(crate) address: Option<(PhysReg, i64)>,
}

impl Frame {
    /// The most bytes of stack that the function takes, apart from dynamic allocations.
    pub(crate) fn deepest(&self) -> u64 {
        self.size + u64::from(self.pushed_size)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub(crate) size: u32,
    pub(crate) align: u32,
    pub(crate) kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotKind {
    /// An `alloca`, or a temporary of the calling convention.
    Local,
    /// A value that lost its register. Its address is never taken.
    Spill,
    /// At this offset from the stack pointer on entry: an argument or, when negative, a homed register.
    Incoming(i32),
    /// At the stack pointer, wherever that is: the arguments of the next call.
    Outgoing,
    /// Just above the outgoing arguments, wherever the stack pointer is: the newest dynamic `alloca`.
    Dynamic,
}

impl Function {
    pub(crate) fn entry(&self) -> BlockId {
        self.layout[0]
    }

    /// The instructions of the block at `index` in the layout, without a jump to the block that follows.
    pub(crate) fn code(&self, index: usize) -> &[Inst] {
        let next = self.layout.get(index + 1).map(|&next| Operand::Block(next));
        match &self.blocks[self.layout[index]].insts[..] {
            [body @ .., last] if last.opcode == generic::JUMP && Some(last.operands[0]) == next => body,
            [body @ .., last] if last.opcode == generic::UNREACHABLE => body,
            all => all,
        }
    }

    /// What an `INLINE_ASM` instruction refers to.
    pub(crate) fn assembly(&self, inst: &Inst) -> &Assembly {
        &self.inline_asm[inst.asm_index()]
    }

    /// Where the source has the instruction that `inst` comes from.
    pub(crate) fn span_of(&self, inst: &Inst) -> Span {
        Span::at(self.notes.offset(inst.origin))
    }

    pub(crate) fn new_vreg(&mut self, class: RegClass) -> VReg {
        self.classes.push(class)
    }

    /// Gives each virtual operand, and each input of a phi, the register that `map` has for it.
    pub(crate) fn replace_registers(&mut self, map: impl Fn(VReg) -> VReg) {
        for block in self.blocks.iter_mut() {
            block.phis.iter_mut().flat_map(|phi| &mut phi.inputs).for_each(|input| input.1 = map(input.1));
            for operand in block.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
                if let Operand::Reg(Reg::Virtual(reg), _) = operand {
                    *reg = map(*reg);
                }
            }
        }
    }
}
