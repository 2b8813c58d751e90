//! The code of stack probes.

use super::RiscV;
use super::frame::{self, TEMPORARY};
use super::isa::op::*;
use super::isa::reg::{SP, ZERO};
use super::pseudos::{PROBE_DOWN, PROBE_TO, inst};
use crate::hooks::Stream;
use crate::mc::Opcode;
use crate::mir::{Inst, Operand};
use crate::targets::common::probes::{Loop, Probing};

impl Probing for RiscV {
    const FIXED_LOOP: Opcode = PROBE_TO;
    const DYNAMIC_LOOP: Opcode = PROBE_DOWN;

    fn inst(opcode: Opcode, operands: &[Operand]) -> Inst {
        inst(opcode, operands)
    }

    fn loop_stride(stride: i64) -> i64 {
        stride.min(frame::LONGEST_STEP)
    }

    fn move_stack_pointer(amount: i64, out: &mut Vec<Inst>) {
        frame::add(SP, SP, amount, out);
    }

    fn address_in_stack(amount: i64, out: &mut Vec<Inst>) -> Operand {
        frame::add(TEMPORARY, SP, amount, out);
        Operand::read(TEMPORARY)
    }

    fn touch() -> Inst {
        inst(SW, &[Operand::read(ZERO), Operand::read(SP), Operand::Imm(0)])
    }
}

pub(super) fn emit(probes: &Inst, stream: &mut Stream) {
    let Loop { temporary, end, stride, again, done } = Loop::begin::<RiscV>(probes, stream);
    let out = &mut *stream.out;
    if let Some(done) = done {
        out.inst(SUB, &[temporary, SP.into(), end]);
        out.inst(SLTIU, &[temporary, temporary, (stride + 1).into()]);
        out.inst(BNE, &[temporary, ZERO.into(), done.into()]);
    }
    out.inst(ADDI, &[SP.into(), SP.into(), (-stride).into()]);
    out.inst(SW, &[ZERO.into(), SP.into(), 0.into()]);
    if let Some(done) = done {
        out.inst(JAL, &[ZERO.into(), again.into()]);
        out.define(done);
    } else {
        out.inst(BNE, &[SP.into(), end, again.into()]);
    }
}
