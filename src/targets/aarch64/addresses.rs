//! Selects loads and stores, with their addressing modes.

use smallvec::{SmallVec, smallvec};

use super::arithmetic::{self, Second};
use super::isa::fixup::LO12;
use super::isa::op::*;
use super::isa::split;
use super::pseudos::TABLE;
use super::{atomics, transfer};
use crate::dag::{Dag, Detail, NodeId, Op, Reach, Type};
use crate::hooks::Emitter;
use crate::mc::{Modifier, Opcode};
use crate::mir::Operand;
use crate::support::bits::fits_signed;

/// A symbol plus more than this might lie outside what the code model can reach.
const FARTHEST_OFFSET: i64 = 1 << 20;

type Address = (Opcode, SmallVec<[Operand; 4]>);

pub(super) fn store_of(ty: Type, bytes: u32) -> Opcode {
    (if ty.is_float() { &[STRFB, STRFH, STRS, STRD, STRQ][..] } else { &[STRB, STRH, STRW, STRX] })
        [bytes.ilog2() as usize]
}

pub(super) fn load(emitter: &mut Emitter, node: NodeId) {
    let (ty, memory) = (emitter.dag[node].ty, emitter.dag[node].memory());
    if memory.ordering.acquires() {
        return atomics::load_acquire(emitter, node);
    }
    let accesses: &[Opcode] = match (ty, memory.sign_extends) {
        (Type::Float(_), _) => &[LDRFB, LDRFH, LDRS, LDRD, LDRQ],
        (_, false) => &[LDRB, LDRH, LDRW, LDRX],
        (Type::I32, true) => &[LDRSBW, LDRSHW, LDRW],
        (_, true) => &[LDRSBX, LDRSHX, LDRSW, LDRX],
    };
    let (opcode, address) = address(emitter, accesses[memory.bytes.ilog2() as usize], emitter.dag.operand(node, 0));
    emitter.define(opcode, &address);
}

pub(super) fn store(emitter: &mut Emitter, node: NodeId) {
    let (dag, memory) = (emitter.dag, emitter.dag[node].memory());
    if memory.ordering.releases() {
        return atomics::store_release(emitter, node);
    }
    // The bits can be stored from whichever kind of register they are in.
    let [value, to] = dag.inputs(node);
    let is_recast = dag[value].op == Op::Bitcast && dag[value].ty.bits() == memory.bits();
    let value = if is_recast { dag.operand(value, 0) } else { value };
    let stored = emitter.read(value);
    let (opcode, mut operands) = address(emitter, store_of(dag[value].ty, memory.bytes.into()), to);
    operands.insert(0, stored);
    emitter.build(opcode, None, &operands);
}

/// An `or` of bits that the base lacks is an offset too.
fn base_and_offset(dag: &Dag, address: NodeId) -> (NodeId, i64) {
    let disjoint = dag
        .operation_with_constant(Op::Or, address)
        .filter(|&(base, bits)| dag[base].known.possible() & bits as u64 == 0);
    disjoint.unwrap_or_else(|| dag.base_and_offset(address))
}

/// The row of `access` that suits `address`, and its operands from the base on.
fn address(emitter: &mut Emitter, access: Opcode, address: NodeId) -> Address {
    let (dag, size) = (emitter.dag, transfer::access(access).size);
    let (base, offset) = base_and_offset(dag, address);
    match (dag[base].op, dag[base].detail) {
        (Op::FrameIndex, Detail::Slot(slot)) if fits_signed(offset, 32) => {
            return (access, smallvec![Operand::Slot(slot), Operand::Imm(offset)]);
        }
        // The low bits of the address are scaled, so the linker must find it aligned. Accesses at several offsets are
        // better off sharing the whole address.
        (Op::GlobalAddress, Detail::Symbol(symbol))
            if symbol.reach == Reach::Direct
                && (1 << symbol.align_log2 | offset) % size == 0
                && (0..FARTHEST_OFFSET).contains(&offset)
                && (base == address || dag.has_one_use(base))
                && !emitter.is_needed(address) =>
        {
            let page = emitter.compute(ADRP, &[emitter.symbol(base, offset as i32, Modifier::NONE)]);
            return (access, smallvec![page, emitter.symbol(base, offset as i32, LO12)]);
        }
        _ => {}
    }
    let at = |base, offset| Some((transfer::access(access).reaching(offset)?, smallvec![base, Operand::Imm(offset)]));
    let found = if base != address && transfer::access(access).reaching(offset).is_some() {
        at(emitter.read(base), offset)
    } else if emitter.is_needed(address) || dag[address].op != Op::Add {
        None
    } else if let (Some((bits, shift @ 12)), Some(_)) =
        (split(offset & !0xfff), transfer::access(access).reaching(offset & 0xfff))
    {
        let inputs = [emitter.read(base), Operand::Imm(bits), Operand::Imm(shift)];
        at(emitter.compute(ADDX_I, &inputs), offset & 0xfff)
    } else {
        indexed(emitter, access, address)
    };
    found.unwrap_or_else(|| (access, smallvec![emitter.read(address), Operand::Imm(0)]))
}

/// A sum of two registers, one of which may be extended from 32 bits and scaled by the size of the access.
fn indexed(emitter: &mut Emitter, access: Opcode, sum: NodeId) -> Option<Address> {
    let (dag, log) = (emitter.dag, i64::from(transfer::access(access).size.ilog2()));
    let as_index = |node| match arithmetic::extended(dag, node).or_else(|| arithmetic::shifted(dag, node, false))? {
        Second::Extended(index, how) if how >> 3 & 3 == 2 && [0, log].contains(&(how & 7)) => {
            Some(("_W", index, how >> 5 << 1 | i64::from(how & 7 != 0)))
        }
        _ if dag.operation_with_constant(Op::Shl, node).is_some_and(|(_, amount)| amount == log) => {
            Some(("_X", dag.operand(node, 0), 1))
        }
        _ => None,
    };
    let [left, right] = dag.inputs(sum);
    let scaled = [(left, right), (right, left)].into_iter().find_map(|(base, index)| Some((base, as_index(index)?)));
    // An addition that can do more than the access is worth keeping.
    let is_absorbed = dag.signed_value(right).is_some_and(super::combine::is_addend)
        || [left, right].into_iter().any(|node| dag.has_one_use(node) && arithmetic::adjusted(dag, node).is_some());
    let (base, (mode, index, how)) = scaled.or((!is_absorbed).then_some((left, ("_X", right, 0))))?;
    let opcode = TABLE.opcode(&[TABLE[access].name, mode].concat())?;
    Some((opcode, smallvec![emitter.read(base), emitter.read(index), Operand::Imm(how)]))
}
