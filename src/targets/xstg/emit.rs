//! Machine instructions after selection: what they cost, how a branch is turned round, and how they are emitted.

use super::Xstg;
use super::isa::{self, INSTRUCTION_SIZE, JABS, JREL, LINK, MOV, OPERANDS};
use crate::hooks::{Branches, Cost, Costs, Emission, Stream, TableFormat};
use crate::mc::Label;
use crate::mir::{Function, Inst, Operand, Reg, generic};
use crate::targets::common::pseudos::pseudo_instructions;

pseudo_instructions!("xstg/pseudos", isa::TABLE, isa::OPTIONS, OPERANDS);

impl Costs for Xstg {
    fn cost(&self, _: &Inst) -> Cost {
        Cost { instructions: 1, bytes: INSTRUCTION_SIZE as u32 }
    }
}

impl Branches for Xstg {
    /// Opposite conditions differ in their lowest bit.
    fn invert(&self, branch: &mut Inst) -> bool {
        let (isa::BR, [_, _, Operand::Imm(cond), ..]) = (branch.opcode, &mut branch.operands[..]) else { return false };
        *cond ^= 1;
        true
    }
}

impl Emission for Xstg {
    fn emit(&self, insts: &[Inst], stream: &mut Stream) -> usize {
        let Inst { opcode, ref operands, .. } = insts[0];
        match opcode {
            generic::COPY => stream.inst(MOV, &[operands[0], operands[1], Operand::Imm(64)]),
            generic::JUMP | TAIL => stream.inst(JREL, &operands[..1]),
            TAILABS => stream.inst(JABS, &operands[..1]),
            RET => stream.inst(JABS, &[Operand::read(LINK)]),
            _ => stream.inst(opcode, &operands[..self.table[opcode].operands().len()]),
        }
        1
    }

    fn table_format(&self, _: &Inst, _: Label, _: &Function) -> Option<TableFormat> {
        Some(TableFormat { size: 8, base: None })
    }

    fn asm_operand(&self, operand: Operand, modifier: &str) -> Option<String> {
        match (operand, modifier) {
            (Operand::Reg(Reg::Physical(reg), _), "") => Some(TABLE.register_name(reg)),
            (Operand::Imm(value), "") => Some(value.to_string()),
            _ => None,
        }
    }
}
