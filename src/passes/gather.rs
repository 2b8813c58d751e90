//! Makes a long constant once, above the branches that would each make it.
//!
//! Sharing computations has left only copies of which none dominates another. If the one that replaces them finds no
//! register, the allocator makes it again where it is used.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::movable::{close_gaps, fingerprint, is_constant, pure_result, same_computation, take};
use crate::hooks::Costs;
use crate::mc::Effects;
use crate::mir::{BlockId, Cfg, Function, Inst, VReg};
use crate::support::index::IndexVec;

/// How many steps are taken up the dominator tree for one copy, which keeps the pass linear.
const MAX_CLIMB: usize = 32;
/// A register that is held for long tends to cost this many copies.
const PRICE_IN_COPIES: u32 = 2;

/// An instruction that makes a constant.
#[derive(Clone, Copy)]
struct Site {
    block: BlockId,
    at: usize,
    result: VReg,
}

type Sites = SmallVec<[Site; 2]>;

pub(super) fn gather_constants(function: &mut Function, cfg: &Cfg, target: &dyn Costs) {
    let copy_bytes = target.cost(&Inst::copy(VReg(0), VReg(0))).bytes;
    let mut replacement = IndexVec::<VReg, Option<VReg>>::default();
    let mut gathered = Vec::new();
    for mut sites in long_constants(function, cfg, target, copy_bytes).filter(|sites| sites.len() > 1) {
        let inst = |site: &Site| &function.blocks[site.block].insts[site.at];
        let (first, model) = (sites[0], inst(&sites[0]));
        let class = function.classes[first.result];
        sites.retain(|site| same_computation(model, inst(site)) && function.classes[site.result] == class);
        let saving = target.cost(model).bytes * (sites.len() as u32 - 1);
        let Some(home) = home_of(&sites, function, cfg).filter(|_| saving >= PRICE_IN_COPIES * copy_bytes) else {
            continue;
        };
        let mut copies: Vec<_> = sites.iter().map(|it| take(&mut function.blocks[it.block].insts[it.at])).collect();
        function.notes.rewrote("gather_constant", copies.iter().map(|copy| copy.origin));
        gathered.push((home, copies.swap_remove(0)));
        replacement.grow(None, function.classes.len());
        sites.iter().for_each(|site| replacement[site.result] = Some(first.result));
    }
    if gathered.is_empty() {
        return;
    }
    function.blocks.iter_mut().for_each(|block| close_gaps(&mut block.insts));
    function.replace_registers(|reg| replacement[reg].unwrap_or(reg));
    for (home, made) in gathered {
        let block = &mut function.blocks[home];
        block.insts.insert(block.first_terminator(), made);
    }
}

/// The makers of each constant that is longer than a copy, and that may go between a comparison and its branch.
fn long_constants(
    function: &Function,
    cfg: &Cfg,
    target: &dyn Costs,
    copy_bytes: u32,
) -> impl Iterator<Item = Sites> + use<> {
    let (mut sites, registers) = (IndexMap::<u64, Sites, FxBuildHasher>::default(), target.constant_registers());
    for &block in cfg.graph.order() {
        let insts = &function.blocks[block].insts;
        for (at, inst) in insts.iter().enumerate() {
            if is_constant(inst)
                && !inst.effects.contains(Effects::SETS_FLAGS)
                && let Some(result) = pure_result(insts, at, registers)
                && inst.slot().is_none()
                && target.cost(inst).bytes > copy_bytes
            {
                sites.entry(fingerprint(inst, &inst.operands[1..])).or_default().push(Site { block, at, result });
            }
        }
    }
    sites.into_values()
}

/// The nearest block above all the sites, if there is room at its end.
fn home_of(sites: &[Site], function: &Function, cfg: &Cfg) -> Option<BlockId> {
    let above_both = |home, site: &Site| cfg.nearby_common_dominator(home, site.block, MAX_CLIMB);
    let home = sites.iter().try_fold(sites[0].block, above_both)?;
    // The arguments of a call that ends the block are in their registers by then.
    (function.blocks[home].invoke().is_none() && sites.iter().all(|site| site.block != home)).then_some(home)
}
