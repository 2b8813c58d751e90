//! An opcode for each row of `pseudos.rules`, and helpers that build instructions on physical registers.

use super::isa::op::{ADDS_IMM3, ADDS_IMM8, LDM, POP, PUSH, STM, SUBS_IMM3, SUBS_IMM8};
use super::isa::reg::{LR, PC, SP};
use super::isa::{self, LOW, OPERANDS, list_number};
use crate::dag::Cond;
use crate::mc::Access::Read;
use crate::mc::{Immediate, Opcode, OperandKind as Kind, PhysReg, RegSet};
use crate::mir::{Inst, Operand, Reg, Role};
use crate::targets::common::pseudos::{CONDITIONS, pseudo_instructions};

static MORE_OPERANDS: &[Kind] = &[
    Kind::choice("cc", CONDITIONS),
    Kind::choice("test", &[("cmp", 0), ("cmn", 1), ("tst", 2)]),
    Kind::imm("addend", Immediate::signed(10)),
    Kind::reg("against", Read, &LOW).or_number(),
    Kind::reg("x", Read, &LOW).or_number().hinted(),
    Kind::reg("y", Read, &LOW).or_number().hinted(),
];

pseudo_instructions!("thumb1/pseudos", isa::TABLE, isa::FEATURES, OPERANDS, MORE_OPERANDS);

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

/// The `cc` of a `BR_IF` or a `SELECT`.
pub(super) fn condition(inst: &Inst, position: usize) -> Cond {
    Cond::from_code(immediate(inst, position)).expect("the operand is a condition")
}
