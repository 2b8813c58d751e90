//! Copy propagation, and sharing of repeated computations along the dominator tree.
//!
//! Selection makes each constant afresh before each use. Sharing one costs a register, and across a call that is a
//! register to save and restore, so a cheap constant is shared only nearby. What becomes unused is left to
//! dead-code removal.

use rustc_hash::FxHashMap;

use super::movable::{fingerprint, pure_result, same_computation, virtual_inputs};
use crate::hooks::{Cost, Costs};
use crate::mc::Effects;
use crate::mir::{BlockId, Cfg, Function, Inst, Operand, Reg, VReg, generic};
use crate::support::graph::LoopId;
use crate::support::index::IndexVec;

/// How many instructions away a one-instruction constant is still reused.
const NEARBY: u32 = 64;

/// Where a computation was last made.
#[derive(Clone, Copy)]
struct Available {
    block: BlockId,
    at: u32,
    result: VReg,
    /// When it was last used.
    moment: Moment,
}

#[derive(Clone, Copy, Default)]
struct Moment {
    /// No call runs between two places that have the same epoch.
    epoch: u32,
    /// The instructions on the way down the dominator tree.
    distance: u32,
}

pub(super) fn share_computations(
    function: &mut Function,
    cfg: &Cfg,
    loop_has_call: &IndexVec<LoopId, bool>,
    target: &dyn Costs,
) {
    if !function.notes.allows("share_computation") {
        return;
    }
    let constants = target.constant_registers();
    let mut replacement: IndexVec<VReg, VReg> = function.classes.ids().collect();
    let mut is_phi_input = IndexVec::filled(false, replacement.len());
    let phis = function.blocks.iter().flat_map(|block| &block.phis);
    phis.flat_map(|phi| &phi.inputs).for_each(|input| is_phi_input[input.1] = true);
    let copy_cost = target.cost(&Inst::copy(VReg(0), VReg(0)));
    let mut available = FxHashMap::<u64, Available>::default();
    available.reserve(replacement.len() / 2);
    let mut ends = IndexVec::<BlockId, Option<Moment>>::filled(None, function.blocks.len());
    let mut epochs = 0;
    for &id in cfg.dominators.preorder() {
        let mut now = cfg.dominators.parent(id).and_then(|parent| ends[parent]).unwrap_or_default();
        let is_quiet = |&from: &BlockId| match ends[from] {
            Some(end) => end.epoch == now.epoch,
            None => cfg.loops.headed_by(id).is_some_and(|around| !loop_has_call[around]),
        };
        if !cfg.graph.predecessors(id).iter().all(is_quiet) {
            epochs += 1;
            now.epoch = epochs;
        }
        for phi in &function.blocks[id].phis {
            let mut inputs = phi.inputs.iter().map(|input| replacement[input.1]).filter(|&reg| reg != phi.result);
            if phi.inputs.len() == cfg.graph.predecessors(id).len()
                && let Some(only) = inputs.next()
                && inputs.all(|other| other == only)
                && function.classes[only] == function.classes[phi.result]
            {
                replacement[phi.result] = only;
            }
        }
        for at in 0..function.blocks[id].insts.len() {
            let (insts, mut is_constant) = (&mut function.blocks[id].insts, true);
            let inst = &mut insts[at];
            for operand in &mut inst.operands {
                if let Operand::Reg(Reg::Virtual(reg), role) = operand {
                    *reg = replacement[*reg];
                    is_constant &= role.is_def();
                }
            }
            now.distance += 1;
            if inst.effects.contains(Effects::CALL) {
                epochs += 1;
                now.epoch = epochs;
            }
            let Some(result) = pure_result(insts, at, constants) else { continue };
            let (inst, later) = function.blocks[id].insts[at..].split_first().expect("it is in the block");
            let same_class = |other: VReg| function.classes[other] == function.classes[result];
            if inst.opcode == generic::COPY
                && let Some(source) = virtual_inputs(inst).next().filter(|&source| same_class(source))
            {
                replacement[result] = source;
                continue;
            }
            if inst.opcode == generic::IMPLICIT_DEF {
                continue;
            }
            let cost = is_constant.then(|| target.cost(inst));
            // A constant that a copy reads is better made where it goes; one that phis read can serve several edges.
            if cost.is_some_and(|cost| cost <= copy_cost) && !is_phi_input[result] && is_for_copy(result, later) {
                continue;
            }
            let here = Available { block: id, at: at as u32, result, moment: now };
            let earlier = available.entry(fingerprint(inst, &inst.operands[1..])).or_insert(here);
            // Comparing the instructions last keeps the choice free of the hash, collisions aside.
            if earlier.result != result
                && cfg.dominators.dominates(earlier.block, id)
                && cost.is_none_or(|cost| pays_to_share(cost, earlier.moment, now))
                && same_class(earlier.result)
                && same_computation(&function.blocks[earlier.block].insts[earlier.at as usize], inst)
            {
                let kept = &function.blocks[earlier.block].insts[earlier.at as usize];
                function.notes.rewrote("share_computation", [kept.origin, inst.origin]);
                replacement[result] = earlier.result;
                earlier.moment = now;
            } else {
                *earlier = here;
            }
        }
        ends[id] = Some(now);
    }
    for block in function.blocks.iter_mut() {
        for input in block.phis.iter_mut().flat_map(|phi| &mut phi.inputs) {
            input.1 = replacement[input.1];
        }
    }
}

fn pays_to_share(cost: Cost, earlier: Moment, now: Moment) -> bool {
    cost.instructions > 1 || earlier.epoch == now.epoch && now.distance.abs_diff(earlier.distance) <= NEARBY
}

/// Whether a copy is the first of `later` to read `constant`.
fn is_for_copy(constant: VReg, later: &[Inst]) -> bool {
    let reader = later.iter().take(NEARBY as usize).find(|inst| virtual_inputs(inst).any(|input| input == constant));
    reader.is_some_and(|inst| inst.opcode == generic::COPY)
}
