//! Emits machine instructions, expanding the pseudo-instructions.

use super::branch_protection::BTI_J;
use super::isa::THREAD_POINTER;
use super::isa::fixup::*;
use super::isa::op::*;
use super::isa::reg::{LR, SP, SPELLINGS, ZR, is_float, x};
use super::pseudos::*;
use super::{AArch64, atomics, constants, probes, tables};
use crate::hooks::{Emission, Stream, TableFormat};
use crate::mc::{self, Builder, Label, Opcode};
use crate::mir::{Function, Inst, Operand, Reg, generic};

const ZERO: mc::Operand = mc::Operand::Imm(0);

fn copy(out: &mut Builder, to: mc::Operand, from: mc::Operand) {
    const WHOLE_VECTOR: mc::Operand = mc::Operand::Imm(1);
    match to {
        mc::Operand::Reg(reg) if is_float(reg) => out.inst(ORR_V, &[to, WHOLE_VECTOR, from, from]),
        _ if [to, from].contains(&SP.into()) => out.inst(ADDX_I, &[to, from, ZERO, ZERO]),
        _ => out.inst(ORRX_S, &[to, ZR.into(), from, ZERO]),
    }
}

fn add_thread_pointer(out: &mut Builder, to: mc::Operand) {
    out.inst(MRS, &[SCRATCH.into(), THREAD_POINTER.into()]);
    out.inst(ADDX_S, &[to, SCRATCH.into(), to, ZERO]);
}

fn load_address(out: &mut Builder, opcode: Opcode, to: mc::Operand, address: mc::Operand) {
    match opcode {
        LA => {
            out.inst(ADRP, &[to, address]);
            out.inst(ADDX_I, &[to, to, address.under(LO12), ZERO]);
        }
        LA_GOT => {
            out.inst(ADRP, &[to, address.under(GOT)]);
            out.inst(LDRX, &[to, to, address.under(GOT_LO12)]);
        }
        LA_TLS_IE => {
            out.inst(ADRP, &[to, address.under(GOTTPREL)]);
            out.inst(LDRX, &[to, to, address.under(GOTTPREL_LO12)]);
            add_thread_pointer(out, to);
        }
        _ => {
            out.inst(MRS, &[to, THREAD_POINTER.into()]);
            out.inst(ADDX_I, &[to, to, address.under(TPREL_HI12), 12.into()]);
            out.inst(ADDX_I, &[to, to, address.under(TPREL_LO12_NC), ZERO]);
        }
    }
}

/// A linker recognizes exactly this sequence, and may replace it by a faster one.
fn call_descriptor(out: &mut Builder, variable: mc::Operand) {
    let [descriptor, resolver] = [x(0), x(1)].map(mc::Operand::from);
    out.inst(ADRP, &[descriptor, variable.under(TLSDESC)]);
    out.inst(LDRX, &[resolver, descriptor, variable.under(TLSDESC_LO12)]);
    out.inst(ADDX_I, &[descriptor, descriptor, variable.under(TLSDESC_LO12), ZERO]);
    out.inst(TLS_MARK, &[variable]);
    out.inst(BLR, &[resolver]);
    add_thread_pointer(out, descriptor);
}

impl Emission for AArch64 {
    fn emit(&self, insts: &[Inst], stream: &mut Stream) -> usize {
        let Inst { opcode, ref operands, .. } = insts[0];
        if opcode.0 < Opcode::FIRST_PSEUDO {
            stream.inst(opcode, &operands[..self.table[opcode].operands().len()]);
            return 1;
        }
        let [first, second, third] =
            [0, 1, 2].map(|at| operands.get(at).map_or(ZERO, |&operand| stream.operand(operand)));
        let out = &mut *stream.out;
        match (opcode, first, second) {
            (generic::COPY, ..) => copy(out, first, second),
            (generic::JUMP | TAIL, ..) => stream.inst(B, &operands[..1]),
            (MOV, _, mc::Operand::Imm(value)) => constants::emit(out, first, value),
            (MOVS, _, mc::Operand::Imm(bits)) => constants::emit_float(out, first, bits, 32),
            (MOVD, _, mc::Operand::Imm(bits)) => constants::emit_float(out, first, bits, 64),
            (LA | LA_GOT | LA_TLS_LE | LA_TLS_IE, ..) => load_address(out, opcode, first, second),
            (CALL_TLS, ..) => call_descriptor(out, first),
            (BL_MARKED | BLR_MARKED, ..) => {
                stream.inst(if opcode == BL_MARKED { BL } else { BLR }, &operands[..1]);
                stream.out.inst(HINT, &[BTI_J.into()]);
            }
            (TAILR | BRIND, ..) => out.inst(BR, &[first]),
            (RET, ..) => out.inst(RET_TO, &[LR.into()]),
            (BR_TABLE, ..) => tables::emit(&insts[0], stream),
            (MOV_IF, mc::Operand::Imm(code), _) => {
                let done = out.temporary("select");
                out.inst(B_COND, &[(code ^ 1).into(), done.into()]);
                copy(out, second, third);
                out.define(done);
            }
            (PROBE_TO | PROBE_DOWN, ..) => probes::emit(&insts[0], stream),
            (ATOMIC_PAIR | CMPXCHG_PAIR, ..) => atomics::pairs::emit(&insts[0], stream),
            _ => atomics::emit(&insts[0], stream),
        }
        1
    }

    fn table_format(&self, _branch: &Inst, _table: Label, _function: &Function) -> Option<TableFormat> {
        None
    }

    fn asm_operand(&self, operand: Operand, modifier: &str) -> Option<String> {
        let reg = match (operand, modifier) {
            (Operand::Reg(Reg::Physical(reg), _), "") => return Some(TABLE.register_name(reg)),
            (Operand::Reg(Reg::Physical(reg), _), "a" | "m") => return Some(format!("[{}]", TABLE.register_name(reg))),
            (Operand::Reg(Reg::Physical(reg), _), _) => reg,
            (Operand::Imm(0), "w" | "x") => ZR,
            (Operand::Imm(value), "" | "w" | "x") => return Some(value.to_string()),
            _ => return None,
        };
        let (names, mut name) =
            (SPELLINGS.iter().find(|names| names.prefix == modifier && names.covers(reg))?, String::new());
        names.print(reg, &mut name);
        Some(name)
    }
}
