//! Expands the atomic operations that need a loop of `lr` and `sc`. Doing it last keeps spills out of the loop,
//! where they could make it fail for ever.

use super::emit::copy;
use super::isa::op::*;
use super::isa::reg::ZERO;
use super::pseudos::*;
use crate::hooks::Stream;
use crate::ir::AtomicOp;
use crate::mc::{Builder, Operand};
use crate::mir::Inst;

const RELEASE: i64 = 1;
const ACQUIRE_AND_RELEASE: i64 = 3;

/// Sets `new` to what the operation numbered `code` makes of `old` and `value`. Only a loop of base instructions is sure
/// to end, so a branch stands in for Zbb's `max`.
fn compute(out: &mut Builder, code: i64, new: Operand, old: Operand, value: Operand) {
    use AtomicOp::*;
    #[rustfmt::skip]
    let rows = [
        (Add, ADD), (Sub, SUB), (And, AND), (Nand, AND), (Or, OR), (Xor, XOR),
        (Max, BGE), (Min, BLT), (UMax, BGEU), (UMin, BLTU),
    ];
    let (op, opcode) = rows.into_iter().find(|row| row.0 as i64 == code).expect("the operation has a loop");
    if matches!(op, Max | Min | UMax | UMin) {
        let keep = out.temporary("atomic");
        copy(out, new, old);
        out.inst(opcode, &[old, value, keep.into()]);
        copy(out, new, value);
        return out.define(keep);
    }
    out.inst(opcode, &[new, old, value]);
    if op == Nand {
        out.inst(XORI, &[new, new, (-1).into()]);
    }
}

pub(super) fn emit(inst: &Inst, stream: &mut Stream) {
    let operands: Vec<Operand> = inst.operands.iter().map(|&operand| stream.operand(operand)).collect();
    let [Operand::Imm(order), old, new, address, ref rest @ ..] = operands[..] else {
        unreachable!("{:?} has no expansion", inst.opcode)
    };
    let out = &mut *stream.out;
    let (load, store) = if matches!(inst.opcode, CMPXCHG_D | UPDATE_D) { (LR_D, SC_D) } else { (LR_W, SC_W) };
    let again = out.here("atomic");
    let done = out.temporary("atomic");
    out.inst(load, &[(if order == ACQUIRE_AND_RELEASE { order } else { order & !RELEASE }).into(), old, address]);
    let mut stored = new;
    match (inst.opcode, rest) {
        (CMPXCHG_W | CMPXCHG_D, &[expected, replacement]) => {
            out.inst(BNE, &[old, expected, done.into()]);
            stored = replacement;
        }
        (UPDATE_W | UPDATE_D, &[value, Operand::Imm(code)]) if code == AtomicOp::Xchg as i64 => stored = value,
        (UPDATE_W | UPDATE_D, &[value, Operand::Imm(code)]) => compute(out, code, new, old, value),
        (MASKED_CMPXCHG, &[mask, expected, replacement]) => {
            out.inst(AND, &[new, old, mask]);
            out.inst(BNE, &[new, expected, done.into()]);
            out.inst(XOR, &[new, new, replacement]);
            out.inst(XOR, &[new, new, old]);
        }
        (MASKED_MIN | MASKED_MAX, &[mask, value, sign]) => {
            let replace = out.temporary("atomic");
            out.inst(AND, &[new, old, mask]);
            out.inst(XOR, &[new, new, sign]);
            out.inst(if inst.opcode == MASKED_MIN { BGEU } else { BLTU }, &[new, value, replace.into()]);
            copy(out, new, value);
            out.define(replace);
            out.inst(XOR, &[new, new, value]);
            out.inst(XOR, &[new, new, old]);
        }
        (_, &[mask, value]) => {
            match inst.opcode {
                MASKED_ADD => out.inst(ADD, &[new, old, value]),
                MASKED_SUB => out.inst(SUB, &[new, old, value]),
                MASKED_NAND => {
                    out.inst(AND, &[new, old, value]);
                    out.inst(XORI, &[new, new, (-1).into()]);
                }
                _ => copy(out, new, value),
            }
            // Takes the field from `new` and the rest from `old`.
            out.inst(XOR, &[new, new, old]);
            out.inst(AND, &[new, new, mask]);
            out.inst(XOR, &[new, new, old]);
        }
        _ => unreachable!("{:?} has no expansion", inst.opcode),
    }
    out.inst(store, &[(order & RELEASE).into(), new, stored, address]);
    out.inst(BNE, &[new, ZERO.into(), again.into()]);
    out.define(done);
}
