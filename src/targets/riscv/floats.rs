//! The floats that patterns cannot make: constants, and on RV32 a double from its two words and the reverse.

use super::isa::modifier::{HI, LO, PCREL_HI};
use super::isa::op::*;
use super::isa::relative;
use super::pseudos::{POOL_BASE, POOL_LOAD};
use super::{RiscV, constants};
use crate::dag::{Detail, NodeId, Op, Type};
use crate::hooks::Emitter;
use crate::mc::{self, Builder, Opcode, Reference};
use crate::mir::{Function, Operand, Slot, SlotKind, VReg};

impl RiscV {
    /// A float always comes through an integer register, and a double does if that is no longer than loading it.
    pub(super) fn load_float(&self, emitter: &mut Emitter, result: VReg, ty: Type, bits: i64) {
        let length = |value| constants::cost(value, self.features).instructions;
        let whole = f64::from_bits(bits as u64) as i32;
        let is_whole = f64::from(whole).to_bits() == bits as u64;
        let (opcode, integer, rounding): (_, _, &[_]) = match ty.bits() {
            32 => (FMV_W_X, (bits as i32).into(), &[]),
            _ if self.xlen == 64 && length(bits) == 1 => (FMV_D_X, bits, &[]),
            _ if is_whole && length(whole.into()) == 1 => (FCVT_D_W, whole.into(), &[Operand::Imm(0)]),
            _ if self.xlen == 64 && length(bits) == 2 => (FMV_D_X, bits, &[]),
            _ => {
                let base = emitter.compute(POOL_BASE, &[Operand::Imm(bits)]);
                return emitter.build(POOL_LOAD, result, &[base, Operand::Imm(bits)]);
            }
        };
        let source = emitter.constant(self.legality.word, integer);
        emitter.build(opcode, result, &[&[source], rounding].concat());
    }

    /// Selects a `bitcast` of a constant, or a `build_pair` or an `extract_element` of a double.
    pub(super) fn select_float_bits(&self, emitter: &mut Emitter, node: NodeId) -> Option<()> {
        let (dag, ty) = (emitter.dag, emitter.dag[node].ty);
        let constant = |position| dag.signed_value(dag.operand(node, position));
        let bits = match (dag[node].op, dag[node].detail) {
            (Op::Bitcast, _) => constant(0)?,
            (Op::BuildPair, _) if let (Some(low), Some(high)) = (constant(0), constant(1)) => {
                high << 32 | low & 0xffff_ffff
            }
            (Op::BuildPair, _) => {
                let slot = transfer_slot(emitter.function);
                for (word, offset) in dag.operands(node).zip([0, 4]) {
                    let word = emitter.read(word);
                    emitter.build(SW, None, &[word, slot, Operand::Imm(offset)]);
                }
                emitter.define(FLD, &[slot, Operand::Imm(0)]);
                return Some(());
            }
            (Op::ExtractElement, Detail::Int(index)) => {
                let (slot, double) = (transfer_slot(emitter.function), emitter.read(dag.operand(node, 0)));
                emitter.build(FSD, None, &[double, slot, Operand::Imm(0)]);
                emitter.define(LW, &[slot, Operand::Imm(4 * index)]);
                return Some(());
            }
            _ => return None,
        };
        let result = emitter.result(node);
        self.load_float(emitter, result, ty, bits);
        Some(())
    }

    /// Expands `POOL_BASE` or `POOL_LOAD`.
    pub(super) fn emit_pooled(&self, out: &mut Builder, opcode: Opcode, [to, base]: [mc::Operand; 2], bits: i64) {
        let address = mc::Operand::from(Reference::to(out.pooled(bits as u64)));
        match (opcode, self.is_relative) {
            (POOL_BASE, false) => out.inst(LUI, &[to, address.under(HI)]),
            (POOL_BASE, true) => relative(out, ADDI, [to, to], address.under(PCREL_HI)),
            (_, false) => out.inst(FLD, &[to, base, address.under(LO)]),
            (_, true) => out.inst(FLD, &[to, base, 0.into()]),
        }
    }
}

fn transfer_slot(function: &mut Function) -> Operand {
    let (frame, slot) = (&mut function.frame, Slot { size: 8, align: 8, kind: SlotKind::Local });
    Operand::Slot(*frame.transfer_slot.get_or_insert_with(|| frame.slots.push(slot)))
}

/// Each word of a double is selected on its own, with a store that the other may have made already.
pub(super) fn drop_repeated_transfers(function: &mut Function) {
    let Some(slot) = function.frame.transfer_slot.filter(|_| function.notes.allows("drop_transfer")).map(Operand::Slot)
    else {
        return;
    };
    for block in function.blocks.iter_mut() {
        let mut stored = None;
        block.insts.retain(|inst| match (inst.opcode, &inst.operands[..]) {
            (FSD | SW, &[value, base, _]) if base == slot => {
                let is_repeat = stored.replace(value) == Some(value) && inst.opcode == FSD;
                is_repeat.then(|| function.notes.rewrote("drop_transfer", [inst.origin])).is_none()
            }
            _ => {
                stored = stored.filter(|_| !inst.effects.contains(mc::Effects::CALL));
                true
            }
        });
    }
}
