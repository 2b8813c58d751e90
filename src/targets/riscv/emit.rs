//! Emits machine instructions, expanding the pseudo-instructions.

use super::constants;
use super::isa::modifier::*;
use super::isa::op::*;
use super::isa::reg::{RA, T0, TP, ZERO};
use super::isa::relative;
use super::pseudos::*;
use super::registers::FLOATS;
use super::{RiscV, atomic_loops, probes, selects};
use crate::hooks::{Branches, Emission, Stream, TableFormat};
use crate::mc::{self, Builder, Label, Opcode, Reference};
use crate::mir::{Function, Inst, Operand, Reg, generic};

const NOTHING: mc::Operand = mc::Operand::Imm(0);

/// Copies a register or a 12-bit number.
pub(super) fn copy(out: &mut Builder, to: mc::Operand, from: mc::Operand) {
    match from {
        mc::Operand::Reg(_) => out.inst(ADDI, &[to, from, NOTHING]),
        _ => out.inst(ADDI, &[to, ZERO.into(), from]),
    }
}

fn emit_routine_call(inst: &Inst, out: &mut Builder) {
    let Operand::Imm(count) = inst.operands[0] else { unreachable!("a routine is named by a number") };
    let routine = |action: &str| out.intern(&format!("__riscv_{action}_{count}"));
    match inst.opcode {
        SAVE => out.inst(CALL_REG, &[T0.into(), Reference::to(routine("save")).into()]),
        _ => out.inst(TAIL, &[Reference::to(routine("restore")).into()]),
    }
}

impl RiscV {
    /// Two bytes if no distance within the function can need more.
    fn near_entry_size(&self, function: &Function) -> u8 {
        let mut room = i32::from(i16::MAX);
        let mut insts = function.layout.iter().flat_map(|&block| &function.blocks[block].insts);
        let is_short = insts.all(|inst| {
            room -= self.max_size(inst) as i32;
            room >= 0
        });
        if is_short && function.inline_asm.iter().all(|assembly| assembly.template.is_empty()) { 2 } else { 4 }
    }

    fn emit_near_table(&self, inst: &Inst, stream: &mut Stream) {
        let operands: Vec<_> = inst.operands.iter().map(|&operand| stream.operand(operand)).collect();
        match (&operands[..], &inst.operands[..]) {
            (&[scratch, distance, _], &[.., Operand::JumpTable(table, _)]) => {
                stream.out.define(Stream::table_anchor(stream.table_label(table)));
                stream.out.inst(AUIPC, &[scratch, NOTHING]);
                stream.out.inst(ADD, &[scratch, scratch, distance]);
                stream.out.inst(JALR, &[ZERO.into(), scratch, NOTHING]);
            }
            (&[entry, scratch, index, table], _) => {
                let (load, shift) = if self.near_entry_size(stream.function) == 2 { (LH, 1) } else { (LW, 2) };
                stream.out.inst(SLLI, &[entry, index, shift.into()]);
                self.emit_address(stream.out, if self.is_relative { LLA } else { LA }, scratch, table);
                stream.out.inst(ADD, &[entry, entry, scratch]);
                stream.out.inst(load, &[entry, entry, NOTHING]);
            }
            _ => unreachable!("{inst:?} does not read a table"),
        }
    }

    fn emit_loaded_constant(&self, out: &mut Builder, to: mc::Operand, value: i64) {
        let address = mc::Operand::from(Reference::to(out.pooled(value as u64)));
        if self.is_relative {
            return relative(out, LD, [to, to], address.under(PCREL_HI));
        }
        out.inst(LUI, &[to, address.under(HI)]);
        out.inst(LD, &[to, to, address.under(LO)]);
    }

    fn emit_address(&self, out: &mut Builder, opcode: Opcode, to: mc::Operand, address: mc::Operand) {
        let load = if self.xlen == 64 { LD } else { LW };
        match opcode {
            LA => {
                out.inst(LUI, &[to, address.under(HI)]);
                out.inst(ADDI, &[to, to, address.under(LO)]);
            }
            LLA => relative(out, ADDI, [to, to], address.under(PCREL_HI)),
            LGA => relative(out, load, [to, to], address.under(GOT_PCREL_HI)),
            LA_TLS_GD => relative(out, ADDI, [to, to], address.under(TLS_GD_PCREL_HI)),
            LA_TLS_IE => {
                relative(out, load, [to, to], address.under(TLS_IE_PCREL_HI));
                out.inst(ADD, &[to, to, TP.into()]);
            }
            _ => {
                out.inst(LUI, &[to, address.under(TPREL_HI)]);
                out.inst(ADD_TPREL, &[to, to, TP.into(), address.under(TPREL_ADD)]);
                out.inst(ADDI, &[to, to, address.under(TPREL_LO)]);
            }
        }
    }
}

impl Emission for RiscV {
    fn emit(&self, insts: &[Inst], stream: &mut Stream) -> usize {
        let Inst { opcode, ref operands, .. } = insts[0];
        if opcode.0 < Opcode::FIRST_PSEUDO {
            stream.inst(opcode, &operands[..self.table[opcode].operands().len()]);
            return 1;
        }
        let [first, second] = [0, 1].map(|at| operands.get(at).map_or(NOTHING, |&operand| stream.operand(operand)));
        let out = &mut *stream.out;
        match (opcode, second) {
            (generic::COPY, mc::Operand::Reg(from)) if FLOATS.contains(from) => {
                out.inst(if self.registers.float_bytes == 8 { FSGNJ_D } else { FSGNJ_S }, &[first, second, second]);
            }
            (generic::COPY | LOW_WORD, _) => copy(out, first, second),
            (generic::JUMP, _) => out.inst(JAL, &[ZERO.into(), first]),
            (LI, mc::Operand::Imm(value)) if constants::is_loaded(value, self.features) => {
                self.emit_loaded_constant(out, first, value)
            }
            (LI, mc::Operand::Imm(value)) => constants::emit(out, first, &constants::steps(value, self.features)),
            (LA | LLA | LGA | LA_TLS_LE | LA_TLS_IE | LA_TLS_GD, _) => self.emit_address(out, opcode, first, second),
            (CALLR, _) => out.inst(JALR, &[RA.into(), first, NOTHING]),
            (TAILR | BRIND | BRIND_OFFSET, _) => out.inst(JALR, &[ZERO.into(), first, NOTHING]),
            (RET, _) => out.inst(JALR, &[ZERO.into(), RA.into(), NOTHING]),
            (PROBE_TO | PROBE_DOWN, _) => probes::emit(&insts[0], stream),
            (SAVE | RESTORE, _) => emit_routine_call(&insts[0], out),
            (TABLE_ENTRY | BRIND_NEAR, _) => self.emit_near_table(&insts[0], stream),
            (SELECT | SELECT_S | SELECT_D, _) => return selects::emit(insts, stream),
            (POOL_BASE | POOL_LOAD, _) if let Some(&Operand::Imm(bits)) = operands.last() => {
                self.emit_pooled(out, opcode, [first, second], bits);
            }
            _ => atomic_loops::emit(&insts[0], stream),
        }
        1
    }

    fn table_format(&self, branch: &Inst, table: Label, function: &Function) -> Option<TableFormat> {
        Some(match branch.opcode {
            BRIND => TableFormat { size: 4, base: None },
            BRIND_NEAR => {
                TableFormat { size: self.near_entry_size(function), base: Some(Stream::table_anchor(table).into()) }
            }
            _ => TableFormat { size: 4, base: Some(table.into()) },
        })
    }

    fn asm_operand(&self, operand: Operand, modifier: &str) -> Option<String> {
        Some(match (operand, modifier) {
            (Operand::Reg(Reg::Physical(reg), _), "" | "z") => TABLE.register_name(reg),
            (Operand::Reg(Reg::Physical(reg), _), "N") => (reg.0 % 32).to_string(),
            (Operand::Reg(Reg::Physical(reg), _), "m") => format!("0({})", TABLE.register_name(reg)),
            (Operand::Reg(..), "i") => String::new(),
            (Operand::Imm(0), "z") => TABLE.register_name(ZERO),
            (Operand::Imm(value), "" | "z") => value.to_string(),
            (Operand::Imm(_), "i") => "i".to_owned(),
            _ => return None,
        })
    }
}
