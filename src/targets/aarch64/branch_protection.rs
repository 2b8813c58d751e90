//! Branch target identification (BTI) and signed return addresses.
//!
//! Every instruction here is a hint, which a processor without the feature passes over.

use super::isa::dwarf::{B_KEY_FRAME, NEGATE_RA_STATE};
use super::isa::op::{BL, BLR, HINT};
use super::isa::reg::{LR, SP};
use super::pseudos::{BL_MARKED, BLR_MARKED, CALL_TLS, SCRATCH, TAILR, inst};
use crate::hooks::{Emitter, FrameStep, Property};
use crate::ir::{ModuleFlags, Signing};
use crate::mc::{Effects, RegSet};
use crate::mir::{Frame, Function, Inst, Operand, SigningKey};
use crate::passes::insert_all;
use crate::support::index::IndexVec;

const XPACLRI: i64 = 7;
const PACIASP: i64 = 25;
const PACIBSP: i64 = 27;
const AUTIASP: i64 = 29;
const AUTIBSP: i64 = 31;
/// A call may arrive at the first, and so may a jump through x16 or x17. Any jump may arrive at the second.
const BTI_C: i64 = 34;
pub(super) const BTI_J: i64 = 36;

pub(super) static KEY_A: SigningKey = SigningKey { toggle: &NEGATE_RA_STATE, key: None };
pub(super) static KEY_B: SigningKey = SigningKey { toggle: &NEGATE_RA_STATE, key: Some(&B_KEY_FRAME) };

/// What the module's code is fit for. A linker keeps the features that all its inputs have.
pub(super) fn property(flags: &ModuleFlags) -> Option<Property> {
    let features = ["branch-target-enforcement", "sign-return-address", "guarded-control-stack"];
    let bit = |(name, position)| u32::from(flags.number(name).is_some_and(|value| value != 0)) << position;
    let bits = features.into_iter().zip(0u32..).map(bit).sum();
    (bits != 0).then_some(Property { kind: object::elf::GNU_PROPERTY_AARCH64_FEATURE_1_AND.0, bits })
}

/// How a function that saves these registers signs its return address, if it does.
pub(super) fn signature(frame: &Frame, saved: RegSet) -> Option<&'static SigningKey> {
    let signs = match frame.hardening.signing {
        Signing::None => false,
        Signing::NonLeaf => saved.contains(LR),
        Signing::All => true,
    };
    signs.then_some(if frame.hardening.uses_key_b { &KEY_B } else { &KEY_A })
}

/// The hint does not define the link register, whose value stays the same address to everything but a return.
fn on_return_address(hint: i64) -> Inst {
    inst(HINT, &[Operand::Imm(hint), Operand::read(LR), Operand::read(SP)])
}

/// It may have to serve as its function's `bti c`, so it stays there.
pub(super) fn sign(signature: &SigningKey) -> Inst {
    staying(on_return_address(if *signature == KEY_B { PACIBSP } else { PACIASP }))
}

pub(super) fn authenticate(signature: &SigningKey) -> Inst {
    on_return_address(if *signature == KEY_B { AUTIBSP } else { AUTIASP })
}

pub(super) fn frame_step(inst: &Inst) -> Option<FrameStep> {
    match (inst.opcode, inst.operands.first()?) {
        (HINT, Operand::Imm(PACIASP)) => Some(FrameStep::Sign(&KEY_A)),
        (HINT, Operand::Imm(PACIBSP)) => Some(FrameStep::Sign(&KEY_B)),
        (HINT, Operand::Imm(AUTIASP | AUTIBSP)) => Some(FrameStep::Authenticate),
        _ => None,
    }
}

/// Selects a `StripSignature` node. The hint works on the link register alone.
pub(super) fn strip(emitter: &mut Emitter) {
    emitter.copy_to(LR);
    emitter.emit(inst(HINT, &[Operand::Imm(XPACLRI), Operand::def(LR), Operand::read(LR)]));
    emitter.copy_from(LR);
}

fn staying(inst: Inst) -> Inst {
    Inst { effects: inst.effects | Effects::STAYS, ..inst }
}

pub(super) fn entry_marker() -> Inst {
    staying(inst(HINT, &[Operand::Imm(BTI_C)]))
}

/// Runs once blocks are placed, since only then is it settled where each jump table leads.
pub(super) fn protect_branches(function: &mut Function) {
    if function.frame.hardening.signing != Signing::None {
        // Outlined code would keep its own return address on the stack during this call, unsigned.
        let insts = function.blocks.iter_mut().flat_map(|block| &mut block.insts);
        insts.filter(|inst| inst.opcode == CALL_TLS).for_each(|call| call.effects |= Effects::STAYS);
    }
    if function.frame.hardening.marks_branch_targets {
        mark_targets(function);
    }
}

fn mark_targets(function: &mut Function) {
    let mut is_target: IndexVec<_, bool> = function.blocks.iter().map(|block| block.address.is_some()).collect();
    for block in function.blocks.iter() {
        let is_table = |operand: &Operand| matches!(operand, Operand::JumpTable(..));
        if block.insts.last().is_some_and(|last| last.operands.iter().any(is_table)) {
            block.successors.iter().for_each(|edge| is_target[edge.to] = true);
        }
        if let Some(handler) = block.invoke().and_then(Inst::handler) {
            is_target[handler.pad] = true;
        }
    }
    let reentered = &mut function.frame.hardening.reentered_calls;
    reentered.sort_unstable();
    let mut additions = Vec::new();
    for (index, &id) in function.layout.iter().enumerate() {
        let insts = &mut function.blocks[id].insts;
        if index == 0 && !matches!(frame_step(&insts[0]), Some(FrameStep::Sign(_))) {
            additions.push((0, entry_marker()));
        }
        additions.extend(is_target[id].then(|| (0, staying(inst(HINT, &[Operand::Imm(BTI_J)])))));
        for (at, inst) in insts.iter_mut().enumerate() {
            if let (TAILR, Some(&Operand::Reg(callee, _))) = (inst.opcode, inst.operands.first()) {
                // The epilogue may need x16, so the address has waited elsewhere.
                additions.push((at, Inst { origin: inst.origin, ..Inst::copy(SCRATCH, callee) }));
                inst.operands[0] = Operand::read(SCRATCH);
            } else if inst.opcode == BLR {
                // At the end of outlined code it would become a jump, which its callee does not accept.
                inst.effects |= Effects::STAYS;
            }
            if matches!(inst.opcode, BL | BLR) && reentered.binary_search(&function.notes.offset(inst.origin)).is_ok() {
                function.notes.rewrote("mark_branch_target", [inst.origin]);
                inst.opcode = if inst.opcode == BL { BL_MARKED } else { BLR_MARKED };
            }
        }
        for (_, added) in &mut additions {
            function.notes.made("mark_branch_target", std::slice::from_mut(added));
        }
        insert_all(insts, &mut additions);
    }
}
