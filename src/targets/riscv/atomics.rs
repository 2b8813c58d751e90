//! Selects atomic operations, by the memory model's recommended mapping.

use super::isa::feature::ZAAMO;
use super::isa::op::*;
use super::isa::reg::ZERO;
use super::pseudos::*;
use crate::dag::{Detail, NodeId, Op, Ordering, Type};
use crate::hooks::Emitter;
use crate::ir::AtomicOp;
use crate::mc::Opcode;
use crate::mir::{Operand, Role, VReg};
use crate::support::bits::low_mask;

const WRITES: Operand = Operand::Imm(1);
const READS: Operand = Operand::Imm(2);
const BOTH: Operand = Operand::Imm(3);

pub(super) fn fence(emitter: &mut Emitter, ordering: Ordering) {
    match ordering {
        Ordering::Acquire => emitter.build(FENCE, None, &[READS, BOTH]),
        Ordering::Release => emitter.build(FENCE, None, &[BOTH, WRITES]),
        Ordering::AcquireRelease => emitter.build(FENCE_TSO, None, &[]),
        Ordering::Sequential => emitter.build(FENCE, None, &[BOTH, BOTH]),
        Ordering::NotAtomic | Ordering::Relaxed => {}
    }
}

/// Emits the fence that a load or a store needs on one side.
pub(super) fn fence_access(emitter: &mut Emitter, is_after: bool) {
    let node = &emitter.dag[emitter.node];
    let (before, after) = match (node.op, node.memory().ordering) {
        (Op::Load, Ordering::Sequential) => (Ordering::Sequential, Ordering::Acquire),
        (Op::Load, ordering) => (Ordering::Relaxed, ordering),
        (_, Ordering::Sequential) => (Ordering::Release, Ordering::Sequential),
        (_, ordering) => (ordering, Ordering::Relaxed),
    };
    fence(emitter, if is_after { after } else { before });
}

/// A read-modify-write or a compare-and-swap.
pub(super) fn update(emitter: &mut Emitter, node: NodeId, xlen: u32) {
    let (dag, memory) = (emitter.dag, emitter.dag[node].memory());
    let order = Operand::Imm(2 * i64::from(memory.ordering.acquires()) + i64::from(memory.ordering.releases()));
    let op = if let Detail::Rmw(_, op) = dag[node].detail { Some(op) } else { None };
    let address = Operand::read(emitter.vreg(dag.operand(node, 0)));
    let values: Vec<_> = dag.operands(node).skip(1).map(|value| emitter.read(value)).collect();
    let result = emitter.result(node);
    if memory.bytes < 4 {
        return Field::new(emitter, address, memory.bits(), xlen).update(emitter, op, order, &values, result);
    }
    let is_wide = memory.bytes == 8;
    match op {
        Some(op) => update_word(emitter, op, is_wide, result, [order, address, values[0]]),
        None => {
            let opcode = if is_wide { CMPXCHG_D } else { CMPXCHG_W };
            looping(emitter, opcode, result, &[order, address, values[0], values[1]]);
        }
    }
}

/// Updates 4 bytes or, if it `is_wide`, 8.
fn update_word(
    emitter: &mut Emitter,
    op: AtomicOp,
    is_wide: bool,
    result: VReg,
    [order, address, value]: [Operand; 3],
) {
    let sized = |opcodes: [Opcode; 2]| opcodes[usize::from(is_wide)];
    if op == AtomicOp::Nand || !emitter.target.features().contains(ZAAMO) {
        return looping(
            emitter,
            sized([UPDATE_W, UPDATE_D]),
            result,
            &[order, address, value, Operand::Imm(op as i64)],
        );
    }
    let opcodes = match op {
        AtomicOp::Xchg => [AMOSWAP_W, AMOSWAP_D],
        AtomicOp::Add | AtomicOp::Sub => [AMOADD_W, AMOADD_D],
        AtomicOp::And => [AMOAND_W, AMOAND_D],
        AtomicOp::Or => [AMOOR_W, AMOOR_D],
        AtomicOp::Xor => [AMOXOR_W, AMOXOR_D],
        AtomicOp::Max => [AMOMAX_W, AMOMAX_D],
        AtomicOp::Min => [AMOMIN_W, AMOMIN_D],
        AtomicOp::UMax => [AMOMAXU_W, AMOMAXU_D],
        AtomicOp::UMin => [AMOMINU_W, AMOMINU_D],
        op => unreachable!("{op:?} is lowered to a loop"),
    };
    let value = if op == AtomicOp::Sub { emitter.compute(SUB, &[Operand::read(ZERO), value]) } else { value };
    emitter.build(sized(opcodes), result, &[order, value, address]);
}

/// A loop, which writes its result and its temporary while it still needs its inputs.
fn looping(emitter: &mut Emitter, opcode: Opcode, result: VReg, inputs: &[Operand]) {
    emitter.build(opcode, result, inputs);
    for operand in &mut emitter.insts.last_mut().expect("it has just been emitted").operands {
        if let Operand::Reg(_, role @ Role::Def) = operand {
            *role = Role::EarlyDef;
        }
    }
}

/// A byte or a halfword within an aligned word.
struct Field {
    word: Operand,
    shift: Operand,
    /// Its bits before they are shifted into place.
    ones: Operand,
    bits: u32,
    /// The shifts that work on 32 bits.
    left: Opcode,
    right: Opcode,
}

impl Field {
    fn new(emitter: &mut Emitter, address: Operand, bits: u32, xlen: u32) -> Self {
        let (left, right) = if xlen == 64 { (SLLW, SRLW) } else { (SLL, SRL) };
        let word = emitter.compute(ANDI, &[address, Operand::Imm(-4)]);
        let shift = emitter.compute(SLLI, &[address, Operand::Imm(3)]);
        Self { word, shift, ones: emitter.constant(Type::I32, low_mask(bits) as i64), bits, left, right }
    }

    fn place(&self, emitter: &mut Emitter, value: Operand) -> Operand {
        let low = emitter.compute(AND, &[value, self.ones]);
        emitter.compute(self.left, &[low, self.shift])
    }

    fn update(&self, emitter: &mut Emitter, op: Option<AtomicOp>, order: Operand, values: &[Operand], result: VReg) {
        let (old, mask) = (emitter.temporary(Type::I32), emitter.compute(self.left, &[self.ones, self.shift]));
        let value = self.place(emitter, values[0]);
        let masked = |emitter: &mut Emitter, opcode, values: &[Operand]| {
            looping(emitter, opcode, old, &[&[order, self.word, mask], values].concat());
        };
        match op {
            None => {
                let new = self.place(emitter, values[1]);
                masked(emitter, MASKED_CMPXCHG, &[value, new]);
            }
            Some(AtomicOp::Xchg) => masked(emitter, MASKED_SWAP, &[value]),
            Some(AtomicOp::Add) => masked(emitter, MASKED_ADD, &[value]),
            Some(AtomicOp::Sub) => masked(emitter, MASKED_SUB, &[value]),
            Some(AtomicOp::Nand) => masked(emitter, MASKED_NAND, &[value]),
            Some(op @ (AtomicOp::Or | AtomicOp::Xor)) => {
                update_word(emitter, op, false, old, [order, self.word, value])
            }
            Some(AtomicOp::And) => {
                let others = emitter.compute(XORI, &[mask, Operand::Imm(-1)]);
                let value = emitter.compute(OR, &[value, others]);
                update_word(emitter, AtomicOp::And, false, old, [order, self.word, value]);
            }
            Some(op @ (AtomicOp::Max | AtomicOp::Min | AtomicOp::UMax | AtomicOp::UMin)) => {
                let sign = emitter
                    .constant(Type::I32, i64::from(matches!(op, AtomicOp::Max | AtomicOp::Min)) << (self.bits - 1));
                let sign = emitter.compute(self.left, &[sign, self.shift]);
                let flipped = emitter.compute(XOR, &[value, sign]);
                masked(
                    emitter,
                    if matches!(op, AtomicOp::Max | AtomicOp::UMax) { MASKED_MAX } else { MASKED_MIN },
                    &[flipped, sign],
                );
            }
            Some(op) => unreachable!("{op:?} is lowered to a loop"),
        }
        emitter.build(self.right, result, &[Operand::read(old), self.shift]);
    }
}
