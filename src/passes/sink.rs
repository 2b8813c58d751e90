//! Moves computations down to the colder blocks, or edges, that use them.
//!
//! Blocks and instructions are taken last first, so a whole expression follows its result down.

use super::movable::{close_gaps, pure_result, take, virtual_inputs};
use crate::hooks::Costs;
use crate::mir::{BlockId, Cfg, Function, Goal, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::index::IndexVec;

/// How many steps are taken up the dominator tree before giving up, which keeps the pass linear.
const MAX_CLIMB: usize = 24;
/// An edge gets a block of its own, at the price of a jump, when its chance is below this.
const COLD_EDGE: f32 = 0.55;

/// Where the uses of a value are.
#[derive(Clone, Copy, PartialEq)]
enum Uses {
    None,
    /// Only in the phis of the second block, for control that comes from the first.
    Edge(BlockId, BlockId),
    /// In blocks that this one dominates.
    Below(BlockId),
    Scattered,
}

impl Uses {
    #[inline]
    fn add(&mut self, other: Self, cfg: &Cfg) {
        *self = match (*self, other) {
            (Self::None, _) => other,
            (Self::Below(first), Self::Below(second)) if cfg.dominators.dominates(second, first) => other,
            _ => self.around(other, cfg),
        };
    }

    fn around(self, other: Self, cfg: &Cfg) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Edge(first, _) | Self::Below(first), Self::Edge(second, _) | Self::Below(second)) => {
                cfg.nearby_common_dominator(second, first, MAX_CLIMB).map_or(Self::Scattered, Self::Below)
            }
            _ => Self::Scattered,
        }
    }
}

pub(super) fn sink_computations(function: &mut Function, cfg: &Cfg, target: &dyn Costs) {
    if function.layout.len() == 1 || !function.notes.allows("sink_computation") {
        return;
    }
    let constants = target.constant_registers();
    let mut uses = IndexVec::<VReg, Uses>::filled(Uses::None, function.classes.len());
    for &id in cfg.graph.order() {
        for &(from, reg) in function.blocks[id].phis.iter().flat_map(|phi| &phi.inputs) {
            uses[reg].add(Uses::Edge(from, id), cfg);
        }
    }
    let mut sunk: Vec<(Uses, Inst)> = Vec::new();
    for &id in cfg.graph.order().iter().rev() {
        let before = sunk.len();
        for at in (0..function.blocks[id].insts.len()).rev() {
            let insts = &function.blocks[id].insts;
            let place = match insts[at].operands.first() {
                Some(&Operand::Reg(Reg::Virtual(result), Role::Def | Role::EarlyDef))
                    if uses[result] != Uses::Below(id) =>
                {
                    pure_result(insts, at, constants)
                        .and_then(|_| better_place(function, cfg, id, &insts[at], uses[result]))
                }
                _ => None,
            };
            let (inst, here) = (&mut function.blocks[id].insts[at], place.unwrap_or(Uses::Below(id)));
            for reg in virtual_inputs(inst) {
                uses[reg].add(here, cfg);
            }
            if let Some(place) = place {
                function.notes.rewrote("sink_computation", [inst.origin]);
                sunk.push((place, take(inst)));
            }
        }
        if sunk.len() > before {
            close_gaps(&mut function.blocks[id].insts);
        }
    }
    // Reversed, definitions come before their uses, and a stable sort keeps them so.
    sunk.reverse();
    sunk.sort_by_cached_key(|&(place, _)| match place {
        Uses::Edge(from, to) => (from, Some(to)),
        Uses::Below(block) => (block, None),
        Uses::None | Uses::Scattered => unreachable!("an instruction sinks to a block or an edge"),
    });
    let mut sunk = sunk.into_iter().peekable();
    while let Some((place, first)) = sunk.next() {
        let block = match place {
            Uses::Edge(from, to) => function.split_edge(from, to),
            Uses::Below(block) => block,
            Uses::None | Uses::Scattered => unreachable!("an instruction sinks to a block or an edge"),
        };
        let others = std::iter::from_fn(|| sunk.next_if(|next| next.0 == place)).map(|next| next.1);
        // After a call that ends a block, its results leave their registers first.
        let insts = &mut function.blocks[block].insts;
        let is_result = |inst: &&Inst| {
            inst.opcode == generic::COPY
                && inst.uses().any(|reg| reg.physical().is_some_and(|reg| !constants.contains(reg)))
        };
        let start = insts.iter().take_while(is_result).count();
        insts.splice(start..start, std::iter::once(first).chain(others));
    }
}

fn better_place(function: &Function, cfg: &Cfg, home: BlockId, inst: &Inst, uses: Uses) -> Option<Uses> {
    let (Uses::Edge(lowest, _) | Uses::Below(lowest)) = uses else { return None };
    if inst.opcode == generic::IMPLICIT_DEF {
        return None;
    }
    let frequency = |block: BlockId| function.blocks[block].flow.frequency;
    let is_outside_new_loops = |block| cfg.loops.innermost(block).is_none_or(|id| cfg.loops.contains(id, home));
    if let Uses::Edge(from, to) = uses
        && (function.goal == Goal::Speed || cfg.loops.depth(to) < cfg.loops.depth(from))
        && function.blocks[from].successors.len() == 2
        && function.blocks[to].phis.len() * cfg.graph.predecessors(to).len() <= MAX_CLIMB * MAX_CLIMB
        && function.can_retarget(from)
        && function.blocks[from].chance(to) * frequency(from) < COLD_EDGE * frequency(home).min(frequency(from))
    {
        return Some(uses);
    }
    // With one input at most, it needs no more registers further down, so it goes even where it runs no less often.
    let limit = frequency(home) * if virtual_inputs(inst).count() <= 1 { 1.01 } else { 0.95 };
    let mut places = cfg.climb(lowest, MAX_CLIMB).take_while(|&block| block != home);
    places.find(|&block| frequency(block) < limit && is_outside_new_loops(block)).map(Uses::Below)
}
