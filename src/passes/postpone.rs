//! Moves loads past the calls that touch no memory, such as those of soft floats, to where their values are needed.
//!
//! The value then waits in its variable, and not in a saved register or a spill slot.

use smallvec::SmallVec;

use super::movable::{close_gaps, insert_all, take, virtual_inputs};
use crate::mc::Effects;
use crate::mir::{Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::index::IndexVec;

/// How many loads are watched at a time, which keeps the pass linear.
const MOST_WAITING: usize = 16;

/// A plain load whose value has not been read yet.
#[derive(Clone, Copy)]
struct Load {
    at: usize,
    result: VReg,
    /// `None` for a slot.
    base: Option<VReg>,
}

impl Load {
    fn of(inst: &Inst, at: usize) -> Option<Self> {
        let [Operand::Reg(Reg::Virtual(result), Role::Def), base, Operand::Imm(_)] = inst.operands[..] else {
            return None;
        };
        let base = match base {
            Operand::Slot(_) => None,
            Operand::Reg(Reg::Virtual(base), Role::Use) => Some(base),
            _ => return None,
        };
        (inst.effects == Effects::LOADS).then_some(Self { at, result, base })
    }
}

pub(super) fn postpone_loads(function: &mut Function) {
    // How many reads of each value are still to come, in the order of the blocks.
    let mut readers = IndexVec::filled(0u32, function.classes.len());
    let insts = function.layout.iter().flat_map(|&id| &function.blocks[id].insts);
    insts.flat_map(virtual_inputs).for_each(|reg| readers[reg] += 1);
    let (mut waiting, mut moved) = (SmallVec::<[Load; MOST_WAITING]>::new(), Vec::new());
    for &id in &function.layout {
        let (end, mut last_call) = (function.blocks[id].first_terminator(), 0);
        let insts = &mut function.blocks[id].insts;
        // The bases that are known to outlive the last call.
        let mut kept = SmallVec::<[VReg; MOST_WAITING]>::new();
        waiting.clear();
        for at in 0..insts.len() {
            for input in SmallVec::<[VReg; 4]>::from_iter(virtual_inputs(&insts[at])) {
                readers[input] -= 1;
                let Some(index) = waiting.iter().position(|load| load.result == input) else { continue };
                let load = waiting.remove(index);
                if load.at < last_call && at < end && load.base.is_none_or(|base| kept.contains(&base)) {
                    function.notes.rewrote("postpone_load", [insts[load.at].origin]);
                    moved.push((at, take(&mut insts[load.at])));
                }
            }
            let inst = &insts[at];
            if inst.effects.contains(Effects::SPARES_MEMORY) {
                // One base is cheaper to keep than two values.
                let is_shared = |base| waiting.iter().filter(|load| load.base == Some(base)).count() > 1;
                let bases = waiting.iter().filter_map(|load| load.base);
                (last_call, kept) = (at, bases.filter(|&base| readers[base] > 0 || is_shared(base)).collect());
            } else if may_change_memory(inst) {
                waiting.clear();
            } else if waiting.len() < MOST_WAITING {
                waiting.extend(Load::of(inst, at));
            }
        }
        if !moved.is_empty() {
            insert_all(insts, &mut moved);
            close_gaps(insts);
        }
    }
}

fn may_change_memory(inst: &Inst) -> bool {
    inst.effects.intersects(Effects::STORES | Effects::ORDERED | Effects::CALL) || inst.opcode == generic::INLINE_ASM
}
