//! The code of stack probes.

use super::frame_steps::UXTX;
use super::isa::op::*;
use super::isa::reg::{SP, ZR};
use super::isa::split;
use super::pseudos::{PROBE_DOWN, PROBE_TO, SCRATCH, inst};
use super::{AArch64, frame};
use crate::hooks::Stream;
use crate::mc::Opcode;
use crate::mir::{Inst, Operand};
use crate::targets::common::arm_conditions::Code;
use crate::targets::common::probes::{Loop, Probing};

impl Probing for AArch64 {
    const FIXED_LOOP: Opcode = PROBE_TO;
    const DYNAMIC_LOOP: Opcode = PROBE_DOWN;

    fn inst(opcode: Opcode, operands: &[Operand]) -> Inst {
        inst(opcode, operands)
    }

    fn loop_stride(stride: i64) -> i64 {
        if stride <= 0xfff { stride } else { stride.min(0xff_ffff) & !0xfff }
    }

    fn move_stack_pointer(amount: i64, out: &mut Vec<Inst>) {
        frame::add(SP, SP, amount, out);
    }

    fn address_in_stack(amount: i64, out: &mut Vec<Inst>) -> Operand {
        frame::add(SCRATCH, SP, amount, out);
        Operand::read(SCRATCH)
    }

    fn touch() -> Inst {
        inst(STRX, &[Operand::read(ZR), Operand::read(SP), Operand::Imm(0)])
    }
}

pub(super) fn emit(probes: &Inst, stream: &mut Stream) {
    let Loop { temporary, end, stride, again, done } = Loop::begin::<AArch64>(probes, stream);
    let (bits, shift) = split(stride).expect("the stride was chosen to fit");
    let (whole, out) = (stream.operand(UXTX), &mut *stream.out);
    if let Some(done) = done {
        out.inst(SUBX_X, &[temporary, SP.into(), end, whole]);
        out.inst(SUBSX_I, &[ZR.into(), temporary, bits.into(), shift.into()]);
        out.inst(B_COND, &[Code::HI.inverse().into(), done.into()]);
    }
    out.inst(SUBX_I, &[SP.into(), SP.into(), bits.into(), shift.into()]);
    out.inst(STRX, &[ZR.into(), SP.into(), 0.into()]);
    if let Some(done) = done {
        out.inst(B, &[again.into()]);
        out.define(done);
    } else {
        out.inst(SUBSX_X, &[ZR.into(), SP.into(), end, whole]);
        out.inst(B_COND, &[Code::NE.into(), again.into()]);
    }
}
