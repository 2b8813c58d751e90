//! Atomic operations on 16 bytes. The two halves that `ldxp` reads belong together only if the `stxp` after it
//! succeeds, so every loop stores, even that of a load or of a compare-and-swap that fails.

use smallvec::SmallVec;

use super::{OPERATIONS, number_of};
use crate::dag::{Detail, NodeId, Type};
use crate::hooks::{Emitter, Stream};
use crate::ir::AtomicOp;
use crate::mc::{self, Builder, Opcode};
use crate::mir::{Inst, Operand, Role};
use crate::targets::aarch64::isa::op::*;
use crate::targets::aarch64::isa::reg::ZR;
use crate::targets::aarch64::pseudos::{ATOMIC_PAIR, CMPXCHG_PAIR, SCRATCH, SECOND_SCRATCH};
use crate::targets::common::arm_conditions::Code;

/// The registers of a value, the low half first.
type Pair = [mc::Operand; 2];

const NEW: Pair = [mc::Operand::Reg(SCRATCH), mc::Operand::Reg(SECOND_SCRATCH)];
const ZERO_REGISTER: mc::Operand = mc::Operand::Reg(ZR);
const ZERO: mc::Operand = mc::Operand::Imm(0);

/// A read-modify-write or a compare-and-swap.
pub(crate) fn update(emitter: &mut Emitter, node: NodeId) {
    let (dag, ordering) = (emitter.dag, emitter.dag[node].memory().ordering);
    let written = [emitter.numbered_result(node, 0), emitter.numbered_result(node, 1), None]
        .map(|result| Operand::Reg(result.unwrap_or_else(|| emitter.temporary(Type::I64)).into(), Role::EarlyDef));
    let operation = if let Detail::Rmw(_, op) = dag[node].detail { Some(number_of(op)) } else { None };
    let mut inst = emitter.inst(if operation.is_some() { ATOMIC_PAIR } else { CMPXCHG_PAIR }, &written);
    inst.operands.push(Operand::read(emitter.vreg(dag.operand(node, 0))));
    inst.operands.extend([ordering.acquires(), ordering.releases()].map(|holds| Operand::Imm(holds.into())));
    inst.operands.extend(operation);
    inst.operands.extend(dag.operands(node).skip(1).map(|half| emitter.read(half)));
    emitter.emit(inst);
}

/// Applies an instruction with three registers and then `last` to each half.
fn on_halves(out: &mut Builder, opcode: Opcode, left: Pair, right: Pair, last: mc::Operand) -> Pair {
    (0..2).for_each(|half| out.inst(opcode, &[NEW[half], left[half], right[half], last]));
    NEW
}

fn with_carry(out: &mut Builder, [low, high]: [Opcode; 2], to: Pair, left: Pair, right: Pair) -> Pair {
    out.inst(low, &[to[0], left[0], right[0], ZERO]);
    out.inst(high, &[to[1], left[1], right[1]]);
    to
}

/// Returns the registers with what is to be stored.
fn compute(out: &mut Builder, op: AtomicOp, old: Pair, value: Pair) -> Pair {
    let mut keep_old_if = |code: Code| {
        with_carry(out, [SUBSX_S, SBCSX], [ZERO_REGISTER; 2], old, value);
        on_halves(out, CSELX, old, value, code.into())
    };
    match op {
        AtomicOp::Max => keep_old_if(Code::GE),
        AtomicOp::Min => keep_old_if(Code::LT),
        AtomicOp::UMax => keep_old_if(Code::LO.inverse()),
        AtomicOp::UMin => keep_old_if(Code::LO),
        AtomicOp::Xchg => value,
        AtomicOp::Add => with_carry(out, [ADDSX_S, ADCX], NEW, old, value),
        AtomicOp::Sub => with_carry(out, [SUBSX_S, SBCX], NEW, old, value),
        AtomicOp::And => on_halves(out, ANDX_S, old, value, ZERO),
        AtomicOp::Or if value == [ZERO_REGISTER; 2] => old,
        AtomicOp::Or => on_halves(out, ORRX_S, old, value, ZERO),
        AtomicOp::Xor => on_halves(out, EORX_S, old, value, ZERO),
        AtomicOp::Nand => {
            let both = on_halves(out, ANDX_S, old, value, ZERO);
            on_halves(out, ORNX_S, [ZERO_REGISTER; 2], both, ZERO)
        }
        _ => unreachable!("{op:?} is lowered to a loop"),
    }
}

pub(crate) fn emit(inst: &Inst, stream: &mut Stream) {
    let operands: SmallVec<[_; 10]> = inst.operands.iter().map(|&operand| stream.operand(operand)).collect();
    let [low, high, status, address, acquire, release, ref rest @ ..] = operands[..] else {
        unreachable!("{inst:?} lacks operands")
    };
    let out = &mut *stream.out;
    let again = out.here("atomic");
    out.inst(LDXPX, &[acquire, low, high, address]);
    let [new_low, new_high] = match *rest {
        [mc::Operand::Imm(operation), value_low, value_high] => {
            compute(out, OPERATIONS[operation as usize], [low, high], [value_low, value_high])
        }
        [expected_low, expected_high, desired_low, desired_high] => {
            out.inst(SUBSX_S, &[ZERO_REGISTER, low, expected_low, ZERO]);
            out.inst(CCMPX, &[high, expected_high, ZERO, Code::EQ.into()]);
            on_halves(out, CSELX, [desired_low, desired_high], [low, high], Code::EQ.into())
        }
        _ => unreachable!("{inst:?} lacks its values"),
    };
    out.inst(STXPX, &[release, status, new_low, new_high, address]);
    out.inst(CBNZW, &[status, again.into()]);
}
