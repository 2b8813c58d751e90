//! Emits machine instructions, expanding the pseudo-instructions.

use super::constants;
use super::isa::modifier::*;
use super::isa::op::*;
use super::isa::reg::{RA, TP, ZERO};
use super::isa::relative;
use super::pseudos::*;
use super::{RiscV, atomic_loops, selects};
use crate::hooks::{Emission, Stream, TableFormat};
use crate::mc::{self, Builder, Label, Modifier, Opcode, Reference};
use crate::mir::{Function, Inst, Operand, Reg, generic};

const NOTHING: mc::Operand = mc::Operand::Imm(0);

/// Copies a register or a 12-bit number.
pub(super) fn copy(out: &mut Builder, to: mc::Operand, from: mc::Operand) {
    match from {
        mc::Operand::Reg(_) => out.inst(ADDI, &[to, from, NOTHING]),
        _ => out.inst(ADDI, &[to, ZERO.into(), from]),
    }
}

fn under(modifier: Modifier, address: mc::Operand) -> mc::Operand {
    let mc::Operand::Ref(reference) = address else { unreachable!("{address:?} is not an address") };
    Reference { modifier, ..reference }.into()
}

impl RiscV {
    fn emit_address(&self, out: &mut Builder, opcode: Opcode, to: mc::Operand, address: mc::Operand) {
        let load = if self.xlen == 64 { LD } else { LW };
        match opcode {
            LA => {
                out.inst(LUI, &[to, under(HI, address)]);
                out.inst(ADDI, &[to, to, under(LO, address)]);
            }
            LLA => relative(out, ADDI, [to, to], under(PCREL_HI, address)),
            LGA => relative(out, load, [to, to], under(GOT_PCREL_HI, address)),
            LA_TLS_GD => relative(out, ADDI, [to, to], under(TLS_GD_PCREL_HI, address)),
            LA_TLS_IE => {
                relative(out, load, [to, to], under(TLS_IE_PCREL_HI, address));
                out.inst(ADD, &[to, to, TP.into()]);
            }
            _ => {
                out.inst(LUI, &[to, under(TPREL_HI, address)]);
                out.inst(ADD_TPREL, &[to, to, TP.into(), under(TPREL_ADD, address)]);
                out.inst(ADDI, &[to, to, under(TPREL_LO, address)]);
            }
        }
    }
}

impl Emission for RiscV {
    fn emit(&self, insts: &[Inst], stream: &mut Stream) -> usize {
        let Inst { opcode, ref operands, .. } = insts[0];
        if opcode.0 < Opcode::FIRST_PSEUDO {
            stream.inst(opcode, &operands[..TABLE[opcode].operands().len()]);
            return 1;
        }
        let [first, second] = [0, 1].map(|at| operands.get(at).map_or(NOTHING, |&operand| stream.operand(operand)));
        let out = &mut *stream.out;
        match (opcode, second) {
            (generic::COPY, _) => copy(out, first, second),
            (generic::JUMP, _) => out.inst(JAL, &[ZERO.into(), first]),
            (LI, mc::Operand::Imm(value)) => constants::emit(out, first, &constants::steps(value, self.features)),
            (LA | LLA | LGA | LA_TLS_LE | LA_TLS_IE | LA_TLS_GD, _) => self.emit_address(out, opcode, first, second),
            (CALLR, _) => out.inst(JALR, &[RA.into(), first, NOTHING]),
            (TAILR | BRIND | BRIND_OFFSET, _) => out.inst(JALR, &[ZERO.into(), first, NOTHING]),
            (RET, _) => out.inst(JALR, &[ZERO.into(), RA.into(), NOTHING]),
            (SELECT, _) => return selects::emit(insts, stream),
            _ => atomic_loops::emit(&insts[0], stream),
        }
        1
    }

    fn table_format(&self, branch: &Inst, table: Label, _function: &Function) -> Option<TableFormat> {
        Some(TableFormat { size: 4, base: (branch.opcode != BRIND).then_some(table.into()) })
    }

    fn asm_operand(&self, operand: Operand, modifier: &str) -> Option<String> {
        Some(match (operand, modifier) {
            (Operand::Reg(Reg::Physical(reg), _), "" | "z") => TABLE.register_name(reg),
            (Operand::Reg(Reg::Physical(reg), _), "N") => reg.0.to_string(),
            (Operand::Reg(Reg::Physical(reg), _), "m") => format!("0({})", TABLE.register_name(reg)),
            (Operand::Reg(..), "i") => String::new(),
            (Operand::Imm(0), "z") => TABLE.register_name(ZERO),
            (Operand::Imm(value), "" | "z") => value.to_string(),
            (Operand::Imm(_), "i") => "i".to_owned(),
            _ => return None,
        })
    }
}
