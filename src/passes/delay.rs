//! Delays the step of a loop variable until its old value has been read, as in `*p++`, so that the two values can
//! share a register and the loop needs no copy.

use super::movable::{are_flags_live, pure_result, virtual_inputs};
use crate::hooks::Costs;
use crate::mc::Effects;
use crate::mir::{Function, Inst, Operand, Reg, RegClass, Role, VReg};
use crate::support::index::IndexVec;

/// The most instructions that a step moves past.
const MAX_DELAY: usize = 64;
/// The most steps that a variable takes in one turn.
const MAX_STEPS: usize = 8;

/// The result and the only input of an operation with a constant, if one register could hold both.
fn as_step(inst: &Inst, classes: &IndexVec<VReg, RegClass>) -> Option<(VReg, VReg)> {
    match inst.operands[..] {
        [
            Operand::Reg(Reg::Virtual(new), Role::Def),
            Operand::Reg(Reg::Virtual(old), Role::Use),
            Operand::Imm(_),
            ..,
        ] if !inst.effects.contains(Effects::LOADS) && classes[new] == classes[old] && inst.regs().count() == 2 => {
            Some((new, old))
        }
        _ => None,
    }
}

/// For each new value of a loop variable, the one that it takes over from.
fn predecessors(function: &Function) -> IndexVec<VReg, Option<VReg>> {
    let mut inputs = IndexVec::<VReg, Option<VReg>>::filled(None, function.classes.len());
    let mut predecessors = inputs.clone();
    let in_loops = || function.blocks.iter().filter(|block| block.flow.loop_depth > 0);
    let steps = in_loops().flat_map(|block| &block.insts).filter_map(|inst| as_step(inst, &function.classes));
    steps.for_each(|(new, old)| inputs[new] = Some(old));
    for phi in function.blocks.iter().flat_map(|block| &block.phis) {
        for &(_, last) in &phi.inputs {
            let chain = std::iter::successors(Some(last), |&link| inputs[link]).take(MAX_STEPS);
            predecessors[last] = Some(phi.result);
            if let Some(length) = chain.clone().position(|link| link == phi.result) {
                chain.take(length).for_each(|link| predecessors[link] = inputs[link]);
            }
        }
    }
    predecessors
}

pub(super) fn delay_steps(function: &mut Function, target: &dyn Costs) {
    let (predecessors, constants) = (predecessors(function), target.constant_registers());
    for block in function.blocks.iter_mut().filter(|block| block.flow.loop_depth > 0) {
        let end = block.first_terminator();
        for at in (0..end).rev() {
            let inst = &block.insts[at];
            let Some(Reg::Virtual(new)) = inst.operands.first().and_then(|first| first.reg()) else { continue };
            let Some(old) = predecessors[new].filter(|&old| virtual_inputs(inst).any(|input| input == old)) else {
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
            let last = readers.last().map(|reader| reader.1).filter(spares_flags);
            if as_step(inst, &function.classes) == Some((new, old)) {
                block.insts[at].operands[1] = Operand::Reg(old.into(), Role::Hinted(0));
            }
            if let Some(last) = last {
                function.notes.rewrote("delay_step", [block.insts[at].origin]);
                block.insts[at..=last].rotate_left(1);
            }
        }
    }
}
