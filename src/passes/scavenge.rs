//! Finds a temporary for code that is added after allocation, on a target that sets no register aside for it.
//!
//! It is a register that holds nothing there. If all are in use, one is pushed and popped again: unlike a slot of the
//! frame, the top of the stack is always in reach, and costs nothing until it is needed.

use super::insert_all;
use super::liveness::{Convention, live_in, live_out, never_free};
use crate::hooks::Target;
use crate::mc::{PhysReg, RegSet};
use crate::mir::{BlockId, Function, Inst, Operand, Role, SlotId};
use crate::support::index::IndexVec;

/// What is live in a function that has its prologue and epilogues.
pub(super) struct Scavenger {
    convention: Convention,
    live_in: IndexVec<BlockId, RegSet>,
    /// The integer registers that are not reserved, the most wanted first.
    candidates: Vec<PhysReg>,
    never_free: RegSet,
}

impl Scavenger {
    pub(super) fn new(function: &Function, target: &dyn Target) -> Self {
        let (convention, reserved) = (Convention::within(function, target), target.reserved(&function.frame));
        let integers = target.classes()[usize::from(target.class_of(target.legality().word).0)].order;
        let live_in = match function.has_unnamed_operands {
            true => IndexVec::filled(RegSet::ALL, function.blocks.len()),
            false => live_in(function, &function.graph(), convention),
        };
        Self {
            convention,
            live_in,
            candidates: integers.iter().copied().filter(|&reg| !reserved.contains(reg)).collect(),
            never_free: never_free(function, target),
        }
    }

    pub(super) fn live_out(&self, function: &Function, block: BlockId) -> RegSet {
        live_out(function, block, &self.live_in)
    }

    pub(super) fn free_outside(&self, taken: RegSet) -> Option<PhysReg> {
        self.first_outside(taken | self.never_free)
    }

    fn first_outside(&self, taken: RegSet) -> Option<PhysReg> {
        self.candidates.iter().copied().find(|&reg| !taken.contains(reg))
    }

    /// The register to push, around code that has `operands`.
    pub(super) fn victim(&self, operands: RegSet) -> PhysReg {
        self.first_outside(operands).expect("no instruction names every register")
    }
}

/// Resolves the slots that are left in `blocks`, each of which needs a temporary.
#[cold]
pub(super) fn resolve_far_slots(
    function: &mut Function,
    blocks: &[BlockId],
    target: &dyn Target,
    address: impl Fn(&Function, SlotId) -> (PhysReg, i64),
) {
    let scavenger = Scavenger::new(function, target);
    for &id in blocks {
        let mut live = scavenger.live_out(function, id);
        let mut insts = std::mem::take(&mut function.blocks[id].insts);
        // The last comes first.
        let mut additions = Vec::new();
        for (at, inst) in insts.iter_mut().enumerate().rev() {
            let access = scavenger.convention.access(inst);
            live = access.live_before(live);
            let Some((position, slot)) = inst.slot() else { continue };
            let (base, mut offset) = address(function, slot);
            let free = scavenger.free_outside(live | access.written);
            let temporary = free.unwrap_or_else(|| scavenger.victim(access.read | access.written));
            let (mut before, after) = match free {
                Some(_) => Default::default(),
                None => (target.push(temporary), target.pop(temporary)),
            };
            if free.is_none() {
                function.frame.pushed_size = target.stack_align();
                offset += if base == target.stack_pointer() { target.stack_align().into() } else { 0 };
            }
            before.extend(target.resolve_far_slot(inst, position, (base, offset), temporary));
            inst.operands.push(Operand::Reg(temporary.into(), Role::Spoiled));
            let placed = |at: usize, code: Vec<Inst>| code.into_iter().rev().map(move |added| (at, added));
            additions.extend(placed(at + 1, after).chain(placed(at, before)));
        }
        additions.reverse();
        insert_all(&mut insts, &mut additions);
        function.blocks[id].insts = insts;
    }
}
