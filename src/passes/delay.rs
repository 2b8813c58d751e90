//! Delays the step of a loop variable until its old value has been read, as in `*p++`, so that the two values can
//! share a register and the loop needs no copy.

use super::movable::{are_flags_live, pure_result, virtual_inputs};
use crate::hooks::Costs;
use crate::mc::Effects;
use crate::mir::{Function, Reg, VReg};
use crate::support::index::IndexVec;

/// The most instructions that a step moves past.
const MAX_DELAY: usize = 64;

pub(super) fn delay_steps(function: &mut Function, target: &dyn Costs) {
    // For an input of a phi, the result of that phi.
    let mut becomes = IndexVec::<VReg, Option<VReg>>::filled(None, function.classes.len());
    for phi in function.blocks.iter().flat_map(|block| &block.phis) {
        phi.inputs.iter().for_each(|input| becomes[input.1] = Some(phi.result));
    }
    let constants = target.constant_registers();
    for block in function.blocks.iter_mut().filter(|block| block.flow.loop_depth > 0) {
        let end = block.first_terminator();
        for at in (0..end).rev() {
            let inst = &block.insts[at];
            let Some(Reg::Virtual(new)) = inst.operands.first().and_then(|first| first.reg()) else { continue };
            let Some(old) = becomes[new].filter(|&old| virtual_inputs(inst).any(|input| input == old)) else {
                continue;
            };
            if pure_result(&block.insts, at, constants).is_none() {
                continue;
            }
            let passed = block.insts[at + 1..end].iter().take(MAX_DELAY);
            let passed = passed.take_while(|later| virtual_inputs(later).all(|input| input != new));
            let readers = passed.zip(at + 1..).filter(|(later, _)| virtual_inputs(later).any(|input| input == old));
            let spares_flags = |&last: &usize| {
                !inst.effects.contains(Effects::SETS_FLAGS) || !are_flags_live(&block.insts[last + 1..])
            };
            if let Some(last) = readers.last().map(|reader| reader.1).filter(spares_flags) {
                function.notes.rewrote("delay_step", [inst.origin]);
                block.insts[at..=last].rotate_left(1);
            }
        }
    }
}
