//! The code of stack probes.

use super::Thumb1;
use super::frame::{self, TEMPORARY, on_stack};
use super::isa::op::*;
use super::isa::reg::{R0, SP};
use super::pseudos::{LI, PROBE_DOWN, PROBE_TO, in_place, inst};
use crate::hooks::Stream;
use crate::mc::Opcode;
use crate::mir::{Inst, Operand};
use crate::targets::common::arm_conditions::Code;
use crate::targets::common::probes::{Loop, Probing};

impl Probing for Thumb1 {
    const FIXED_LOOP: Opcode = PROBE_TO;
    const DYNAMIC_LOOP: Opcode = PROBE_DOWN;

    fn inst(opcode: Opcode, operands: &[Operand]) -> Inst {
        inst(opcode, operands)
    }

    /// A power of two, so that a shift can compare a distance with it.
    fn loop_stride(stride: i64) -> i64 {
        1 << stride.ilog2().min(8)
    }

    fn move_stack_pointer(amount: i64, out: &mut Vec<Inst>) {
        frame::move_stack_pointer(amount, out);
    }

    fn address_in_stack(amount: i64, out: &mut Vec<Inst>) -> Operand {
        out.push(inst(LI, &[Operand::def(TEMPORARY), Operand::Imm(amount)]));
        out.push(in_place(ADD, TEMPORARY, Operand::read(SP)));
        Operand::read(TEMPORARY)
    }

    /// No register is sure to be zero, and any value serves.
    fn touch() -> Inst {
        on_stack(STR_SP, Operand::read(R0), 0)
    }
}

pub(super) fn emit(probes: &Inst, stream: &mut Stream) {
    let Loop { temporary, end, stride, again, done } = Loop::begin::<Thumb1>(probes, stream);
    let out = &mut *stream.out;
    if let Some(done) = done {
        out.inst(MOV, &[temporary, SP.into()]);
        out.inst(SUBS, &[temporary, temporary, end]);
        out.inst(LSRS_IMM, &[temporary, temporary, i64::from(stride.ilog2()).into()]);
        out.inst(B_COND, &[Code::EQ.into(), done.into()]);
    }
    out.inst(LOWER_SP, &[stride.into()]);
    out.inst(STR_SP, &[temporary, 0.into()]);
    if let Some(done) = done {
        out.inst(B, &[again.into()]);
        out.define(done);
    } else {
        out.inst(CMP_HIGH, &[SP.into(), end]);
        out.inst(B_COND, &[Code::NE.into(), again.into()]);
    }
}
