//! Atomic operations. Those that need a loop of exclusive accesses stay whole until emission, which keeps spills out of
//! the loop, where they could make it fail for ever.

pub(super) mod pairs;

use super::isa::op::*;
use super::isa::reg::ZR;
use super::isa::sized;
use super::pseudos::{ATOMIC, CMPXCHG, SCRATCH, SECOND_SCRATCH};
use crate::dag::{Detail, NodeId, Ordering};
use crate::hooks::{Emitter, Stream};
use crate::ir::AtomicOp;
use crate::mc::{self, Builder};
use crate::mir::{Inst, Operand, Role};
use crate::targets::common::arm_conditions::Code;

/// Numbers the operations for `ATOMIC`.
const OPERATIONS: [AtomicOp; 11] = {
    use AtomicOp::*;
    [Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin]
};

fn number_of(op: AtomicOp) -> Operand {
    Operand::Imm(OPERATIONS.iter().take_while(|&&other| other != op).count() as i64)
}

pub(super) fn fence(emitter: &mut Emitter, ordering: Ordering) {
    const ISHLD: i64 = 9;
    const ISH: i64 = 11;
    emitter.build(DMB, None, &[Operand::Imm(if ordering.releases() { ISH } else { ISHLD })]);
}

pub(super) fn load_acquire(emitter: &mut Emitter, node: NodeId) {
    let (ty, memory) = (emitter.dag[node].ty, emitter.dag[node].memory());
    let inputs = [Operand::Imm(memory.bytes.ilog2().into()), Operand::read(emitter.vreg(emitter.dag.operand(node, 0)))];
    if !memory.sign_extends {
        return emitter.define(sized([LDARW, LDARX], memory.bits()), &inputs);
    }
    let value = emitter.compute(sized([LDARW, LDARX], memory.bits()), &inputs);
    emitter
        .define(sized([SBFMW, SBFMX], ty.bits()), &[value, Operand::Imm(0), Operand::Imm((memory.bits() - 1).into())]);
}

pub(super) fn store_release(emitter: &mut Emitter, node: NodeId) {
    let (memory, [value, address]) = (emitter.dag[node].memory(), emitter.dag.inputs(node));
    let inputs = [Operand::Imm(memory.bytes.ilog2().into()), emitter.read(value), emitter.read(address)];
    emitter.build(sized([STLRW, STLRX], memory.bits()), None, &inputs);
}

/// A read-modify-write or a compare-and-swap.
pub(super) fn update(emitter: &mut Emitter, node: NodeId) {
    let (dag, memory) = (emitter.dag, emitter.dag[node].memory());
    let [address, value] = dag.inputs(node).map(|operand| emitter.read(operand));
    let (opcode, last) = match dag[node].detail {
        Detail::Rmw(_, op) => (ATOMIC, number_of(op)),
        _ => (CMPXCHG, emitter.read(dag.operand(node, 2))),
    };
    let [log, acquire, release] =
        [memory.bytes.ilog2().into(), memory.ordering.acquires().into(), memory.ordering.releases().into()];
    emitter.define(opcode, &[address, Operand::Imm(log), Operand::Imm(acquire), Operand::Imm(release), value, last]);
    let result = Operand::Reg(emitter.result(node).into(), Role::EarlyDef);
    emitter.insts.last_mut().expect("it has just been emitted").operands[0] = result;
}

/// Compares `1 << log` bytes of `old`, which is zero-extended, and of `value`.
fn compare(out: &mut Builder, log: i64, is_signed: bool, mut old: mc::Operand, value: mc::Operand) {
    if log >= 2 {
        return out.inst(sized([SUBSW_S, SUBSX_S], 8 << log), &[ZR.into(), old, value, 0.into()]);
    }
    if is_signed {
        out.inst(SBFMW, &[SCRATCH.into(), old, 0.into(), ((8 << log) - 1).into()]);
        old = SCRATCH.into();
    }
    out.inst(SUBSW_E, &[ZR.into(), old, value, ((i64::from(is_signed) << 2 | log) << 3).into()]);
}

/// Returns the register with what is to be stored.
fn compute(out: &mut Builder, op: AtomicOp, log: i64, old: mc::Operand, value: mc::Operand) -> mc::Operand {
    let (new, at_width) = (SCRATCH.into(), |rows| sized(rows, 8 << log));
    let (rows, last) = match op {
        AtomicOp::Xchg => return value,
        AtomicOp::Add => ([ADDW_S, ADDX_S], 0),
        AtomicOp::Sub => ([SUBW_S, SUBX_S], 0),
        AtomicOp::And | AtomicOp::Nand => ([ANDW_S, ANDX_S], 0),
        AtomicOp::Or => ([ORRW_S, ORRX_S], 0),
        AtomicOp::Xor => ([EORW_S, EORX_S], 0),
        AtomicOp::Max => ([CSELW, CSELX], Code::GT.0),
        AtomicOp::Min => ([CSELW, CSELX], Code::LT.0),
        AtomicOp::UMax => ([CSELW, CSELX], Code::HI.0),
        AtomicOp::UMin => ([CSELW, CSELX], Code::LO.0),
        _ => unreachable!("{op:?} is lowered to a loop"),
    };
    if rows[0] == CSELW {
        compare(out, log, matches!(op, AtomicOp::Max | AtomicOp::Min), old, value);
    }
    out.inst(at_width(rows), &[new, old, value, last.into()]);
    if op == AtomicOp::Nand {
        out.inst(at_width([ORNW_S, ORNX_S]), &[new, ZR.into(), new, 0.into()]);
    }
    new
}

pub(super) fn emit(inst: &Inst, stream: &mut Stream) {
    let operands: [_; 7] = std::array::from_fn(|at| stream.operand(inst.operands[at]));
    let [old, address, size @ mc::Operand::Imm(log), acquire, release, value, last] = operands else {
        unreachable!("{inst:?} has no size")
    };
    let (out, status) = (&mut *stream.out, SECOND_SCRATCH.into());
    let (again, done) = (out.here("atomic"), out.temporary("atomic"));
    out.inst(sized([LDXRW, LDXRX], 8 << log), &[acquire, size, old, address]);
    let new = match last {
        mc::Operand::Imm(operation) => compute(out, OPERATIONS[operation as usize], log, old, value),
        _ => {
            compare(out, log, false, old, value);
            out.inst(B_COND, &[Code::NE.into(), done.into()]);
            last
        }
    };
    out.inst(sized([STXRW, STXRX], 8 << log), &[release, size, status, new, address]);
    out.inst(CBNZW, &[status, again.into()]);
    out.define(done);
}
