//! The instructions that only the code generator knows, and helpers that build instructions on physical registers.

use super::isa::op::{ADDS_IMM3, ADDS_IMM8, LDM, POP, PUSH, STM, SUBS_IMM3, SUBS_IMM8};
use super::isa::reg::{LR, PC, SP};
use super::isa::{self, BASE as V6M, OPERANDS, list_number};
use crate::mc::{Immediate, Opcode, OperandKind as Kind, PhysReg, RegSet};
use crate::mir::{Inst, Operand, Reg, Role};
use crate::targets::common::pseudos::pseudo_instructions;

static MORE_OPERANDS: &[Kind] = &[
    Kind::imm("test", Immediate::signed(17)),
    Kind::reg("x", crate::mc::Access::Read, &isa::LOW),
    Kind::reg("y", crate::mc::Access::Read, &isa::LOW),
];

pseudo_instructions! {
    extending isa::TABLE, using OPERANDS, MORE_OPERANDS;

    // These are expanded once the flags are known to be live or dead.
    /// Any constant.
    LI         "li {rd}, {value}"                    V6M  PURE;
    /// The address of a slot plus an offset.
    ADDRESS    "address {rd}, {hn}, {value}"         V6M  PURE;
    /// A store to a slot that no instruction reaches, so that it needs another register.
    STORE_FAR  "store.far {rt}, {hn}, {value}"       V6M  STORES;
    /// Adds up to 510, or subtracts as much.
    ADDI       "addi {rd}, {rn}, {value}"            V6M  SETS_FLAGS;
    /// `sbcs rd, rd`, whose result does not depend on `rd`.
    BORROW     "borrow {rd}"                         V6M  SETS_FLAGS | READS_FLAGS;
    /// These two end with the four operands of a `Condition`. Each of `x` and `y` is a register or a constant.
    BR_IF      "br.if {near}, {cond}, {test}, {rn}, {rm}"           V6M  BRANCH | SETS_FLAGS;
    SELECT     "select {rd}, {x}, {y}, {cond}, {test}, {rn}, {rm}"  V6M  SETS_FLAGS;

    // These stay until emission.
    /// Loads a number or an address from a literal pool.
    LITERAL      "literal {rd}, {value}"             V6M  PURE;
    /// The same, for an address that is stored as its distance from the code.
    RELATIVE     "relative {rd}, {value}"            V6M  PURE;
    /// Jumps through the table that follows it, and overwrites the index.
    BR_TABLE     "br.table {rdn}, {table}"           V6M  BRANCH | BARRIER | SETS_FLAGS;
    BR_INDIRECT  "br.indirect {rm}, {table}"         V6M  BRANCH | BARRIER;
    RET          "ret"                               V6M  RETURN | BARRIER;
    POP_RET      "pop.ret {popped}"                  V6M  RETURN | BARRIER | LOADS;
    /// Ends outlined code with a call that returns to its user.
    JUMP_AWAY    "jump.away {rm}"                    V6M  RETURN | BARRIER;
    /// A `bl` to outlined code that returns for its user.
    BL_RET       "bl.ret {far}"                      V6M  RETURN | BARRIER;
}

pub(super) fn with_immediate(opcode: Opcode, to: PhysReg, from: PhysReg, value: i64) -> Inst {
    inst(opcode, &[Operand::def(to), Operand::read(from), Operand::Imm(value)])
}

/// An instruction whose first operand is both read and written.
pub(super) fn in_place(opcode: Opcode, reg: PhysReg, other: Operand) -> Inst {
    inst(opcode, &[Operand::def(reg), other, Operand::Reg(reg.into(), Role::Tied(0))])
}

/// The one instruction that sets `to` to `from + amount`, if there is one.
pub(super) fn short_addition(to: PhysReg, from: PhysReg, amount: i64) -> Option<Inst> {
    let [wide, narrow] = if amount < 0 { [SUBS_IMM8, SUBS_IMM3] } else { [ADDS_IMM8, ADDS_IMM3] };
    match amount.abs() {
        size @ ..=255 if to == from => Some(in_place(wide, to, Operand::Imm(size))),
        size @ ..=7 => Some(with_immediate(narrow, to, from, size)),
        _ => None,
    }
}

/// One of `push`, `pop`, `ldm` and `stm`, or a `pop` that returns. The base of the first two is `sp`.
pub(super) fn with_list(opcode: Opcode, base: PhysReg, list: RegSet) -> Inst {
    let named = if opcode == POP_RET { (list - RegSet::single(LR)) | RegSet::single(PC) } else { list };
    let number = list_number(Some(base).filter(|&base| base != SP), named);
    let mut transfer = inst(opcode, &[Operand::Imm(number), Operand::def(base), Operand::read(base)]);
    debug_assert!(matches!(opcode, PUSH | POP | POP_RET | LDM | STM));
    let role = if matches!(opcode, PUSH | STM) { Role::Use } else { Role::Def };
    transfer.operands.extend(list.iter().map(|reg| Operand::Reg(reg.into(), role)));
    transfer
}

/// The register at `position` in an allocated instruction.
pub(super) fn register(inst: &Inst, position: usize) -> PhysReg {
    match inst.operands[position] {
        Operand::Reg(Reg::Physical(reg), _) => reg,
        other => unreachable!("{other:?} is not a physical register"),
    }
}

pub(super) fn immediate(inst: &Inst, position: usize) -> i64 {
    match inst.operands[position] {
        Operand::Imm(value) => value,
        other => unreachable!("{other:?} is not a number"),
    }
}
