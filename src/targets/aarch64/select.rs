//! The part of AArch64's selection that patterns cannot say: constants, symbols, atomics, jump tables and calls.

use super::isa::THREAD_POINTER;
use super::isa::fixup::LO12;
use super::isa::op::*;
use super::isa::reg::{FP, SP, ZR, x};
use super::pseudos::*;
use super::{AArch64, atomics, branch_protection, extensions, flags, pairing, registers};
use crate::dag::{Detail, NodeId, Op, Reach, Type};
use crate::hooks::{Emitter, Selection};
use crate::mc::{Effects, Features, Modifier, PhysReg, Table};
use crate::mir::{Function, Inst, Operand, RegClass, SlotId, VReg};
use crate::targets::common::arm_conditions::Code;
use crate::targets::common::probes::Probing;
use crate::targets::common::select::{CallRows, carry_chain, stack_operation};

const ZERO: Operand = Operand::Imm(0);
/// The codes of `brk` that debuggers and kernels take for failed checks, with the check in the low byte.
const SANITIZER_TRAPS: i64 = 0x5500;

const CALLS: CallRows = CallRows { direct: BL, indirect: BLR, tail: TAIL, indirect_tail: TAILR, tail_callee: x(9) };

impl Selection for AArch64 {
    fn instructions(&self) -> &'static Table {
        self.table
    }

    fn features(&self) -> Features {
        self.features
    }

    fn class_of(&self, ty: Type) -> RegClass {
        match ty {
            Type::Float(128) => registers::QUAD,
            Type::Float(_) => registers::FLOAT,
            _ => registers::INTEGER,
        }
    }

    fn zero_register(&self) -> Option<PhysReg> {
        Some(ZR)
    }

    fn load_constant(&self, emitter: &mut Emitter, result: VReg, ty: Type, value: i64) {
        // Writing a double clears the rest of the register, which serves for the zero of an f128.
        let opcode = match ty {
            Type::Float(..64) => MOVS,
            Type::Float(_) => MOVD,
            _ => MOV,
        };
        emitter.build(opcode, result, &[Operand::Imm(value & ty.mask() as i64)]);
    }

    fn load_address(&self, emitter: &mut Emitter, result: VReg, leaf: NodeId, offset: i32) {
        let node = &emitter.dag[leaf];
        let opcode = match (node.op, node.detail) {
            (_, Detail::Slot(slot)) => {
                return emitter.build(ADDX_I, result, &[Operand::Slot(slot), Operand::Imm(offset.into()), ZERO]);
            }
            (Op::TlsAddress, Detail::Symbol(address)) if address.reach == Reach::Table => LA_TLS_IE,
            (Op::TlsAddress, _) => LA_TLS_LE,
            (_, Detail::Symbol(address)) if address.reach == Reach::Direct => LA,
            _ => LA_GOT,
        };
        emitter.build(opcode, result, &[emitter.symbol(leaf, offset, Modifier::NONE)]);
    }

    fn relocations(&self) -> &'static [(&'static str, Modifier)] {
        &[("page", Modifier::NONE), ("lo12", LO12)]
    }

    fn select(&self, emitter: &mut Emitter, node: NodeId) -> Option<&'static str> {
        let dag = emitter.dag;
        match (dag[node].op, dag[node].detail) {
            (Op::Load, _) if dag[node].memory().ordering.acquires() => atomics::load_acquire(emitter, node),
            (Op::Store, _) if dag[node].memory().ordering.releases() => atomics::store_release(emitter, node),
            (Op::AddParts, _) => carry_chain(emitter, [ADDSX_S, ADCSX, ADCX], &[ZERO]),
            (Op::SubParts, _) => carry_chain(emitter, [SUBSX_S, SBCSX, SBCX], &[ZERO]),
            (Op::SetCcParts, _) => {
                carry_chain(emitter, [SUBSX_S, SBCSX, SBCSX], &[ZERO]);
                let (zero, fails) = (Operand::read(ZR), Code::of(dag[node].cond().inverse()));
                emitter.define(CSINCW, &[zero, zero, fails.into()]);
            }
            (Op::BuildPair, _) => build_float(emitter, node),
            (Op::ExtractElement, Detail::Int(index)) => {
                let float = emitter.read(dag.operand(node, 0));
                emitter.define(if index == 0 { FMOVXD } else { FMOVXV }, &[float]);
            }
            (Op::AtomicRmw | Op::AtomicCmpSwap, _) if dag[node].memory().bytes == 16 => {
                atomics::pairs::update(emitter, node)
            }
            (Op::AtomicRmw | Op::AtomicCmpSwap, _) => atomics::update(emitter, node),
            (Op::Fence, Detail::Fence(ordering)) => atomics::fence(emitter, ordering),
            (Op::BrTable, Detail::Table(table)) => {
                let index = dag.operand(node, 0);
                let index = if dag[index].op == Op::ZeroExtend { dag.operand(index, 0) } else { index };
                let (index, count) = (emitter.read(index), emitter.function.jump_tables[table].blocks.len());
                let table = Operand::JumpTable(table, Modifier::NONE);
                emitter.build(BR_TABLE, None, &[index, table, Operand::Imm(count as i64), Operand::Imm(2)]);
            }
            (Op::BrIndirect, Detail::Table(table)) => {
                let address = emitter.read(dag.operand(node, 0));
                emitter.build(BRIND, None, &[address, Operand::JumpTable(table, Modifier::NONE)]);
            }
            (Op::UbsanTrap, Detail::Int(check)) => emitter.build(BRK, None, &[Operand::Imm(SANITIZER_TRAPS | check)]),
            (Op::ProbeStack, Detail::Int(stride)) => self.select_probes(emitter, stride),
            (Op::StripSignature, _) => branch_protection::strip(emitter),
            (Op::ThreadPointer, Detail::Int(register)) => {
                emitter.define(MRS, &[Operand::Imm(register)]);
                // The way to a stack guard is never kept.
                emitter.insts.last_mut()?.effects |= Effects::ORDERED;
            }
            (Op::ThreadPointer, _) => emitter.define(MRS, &[Operand::Imm(THREAD_POINTER)]),
            _ => stack_operation(emitter, SP, FP)?,
        }
        Some(dag[node].op.name())
    }

    fn store_argument(&self, emitter: &mut Emitter, value: Operand, ty: Type, slot: SlotId, offset: u32) {
        let stores = if ty.is_float() { &[STRFB, STRFH, STRS, STRD, STRQ][..] } else { &[STRB, STRH, STRW, STRX] };
        let inputs = [value, Operand::Slot(slot), Operand::Imm(offset.into())];
        emitter.build(stores[ty.bytes().ilog2() as usize], None, &inputs);
    }

    fn call(&self, emitter: &mut Emitter, callee: NodeId, is_tail: bool) -> Inst {
        match emitter.dag[callee].address() {
            Some(address) if address.reach == Reach::Dynamic => {
                emitter.inst(CALL_TLS, &[emitter.symbol(callee, 0, Modifier::NONE)])
            }
            _ => CALLS.call(emitter, callee, is_tail),
        }
    }

    fn ret(&self, emitter: &mut Emitter) -> Inst {
        emitter.inst(RET, &[])
    }

    fn refine(&self, function: &mut Function) {
        if function.notes.allows("drop_extension") {
            extensions::drop_needless_extensions(function, &self.halves);
        }
        if function.notes.allows("merge_into_subs") {
            flags::merge_subtractions(function);
        }
        pairing::pair_transfers(function);
    }
}

/// Makes a half of the low bits of a word, or an f128 of two doublewords.
fn build_float(emitter: &mut Emitter, node: NodeId) {
    let (dag, ty) = (emitter.dag, emitter.dag[node].ty);
    let low = emitter.read(dag.operand(node, 0));
    if ty.bits() == 16 {
        return emitter.define(FMOVSW, &[low]);
    }
    if dag.signed_value(dag.operand(node, 1)) == Some(0) {
        return emitter.define(FMOVDX, &[low]);
    }
    let (high, half_made) = (emitter.read(dag.operand(node, 1)), emitter.temporary(ty));
    emitter.build(FMOVDX, half_made, &[low]);
    emitter.define(FMOVVX, &[Operand::read(half_made), high]);
}
