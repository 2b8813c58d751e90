//! Moves invariant computations out of loops, for as long as registers remain to hold them.
//!
//! Loops are taken inner ones first. What leaves a loop waits in a list of its own, from which the loop around it
//! may take it further, and becomes part of a block only at the end.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dead_code::Value;
use super::movable::{close_gaps, fingerprint, is_constant, pure_result, same_computation, take, virtual_inputs};
use crate::hooks::{Costs, Target};
use crate::mc::{Effects, RegSet};
use crate::mir::{BlockId, Cfg, Function, Goal, Inst, VReg, generic};
use crate::support::graph::{Groups, LoopId};
use crate::support::index::{Idx, IndexVec};

/// The registers left to a loop's short-lived values.
const TEMPORARIES: usize = 3;
/// Splitting an edge takes time for each way out of its block, so the edges of a wider switch stay whole.
const MOST_WAYS: usize = 256;

pub(super) fn loops_with_calls(function: &Function, cfg: &Cfg) -> IndexVec<LoopId, bool> {
    let mut has_call = IndexVec::filled(false, cfg.loops.all.len());
    for &block in cfg.graph.order() {
        if let Some(id) = cfg.loops.innermost(block) {
            has_call[id] = has_call[id] || calls(function, block);
        }
    }
    for (id, inner) in cfg.loops.all.entries() {
        if let Some(outer) = inner.parent {
            has_call[outer] |= has_call[id];
        }
    }
    has_call
}

fn calls(function: &Function, block: BlockId) -> bool {
    function.blocks[block].insts.iter().any(|inst| inst.effects.contains(Effects::CALL))
}

/// An instruction of a block, or of the list that waits before the loop with this header.
#[derive(Clone, Copy)]
struct Site {
    block: BlockId,
    is_waiting: bool,
    at: usize,
}

/// One invariant computation of a loop, however often the loop repeats it.
struct Candidate {
    site: Site,
    result: VReg,
    /// How often all its copies run.
    frequency: f32,
    copies: u32,
    is_chosen: bool,
}

struct Hoister<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    target: &'a dyn Costs,
    /// The home of a value that has left a loop is the block that dominates the loop.
    values: &'a mut IndexVec<VReg, Value>,
    replacement: IndexVec<VReg, VReg>,
    has_replaced: bool,
    /// Indexed by header.
    waiting: IndexVec<BlockId, Vec<Inst>>,
    /// The last loop that counted a value as live throughout.
    counted: IndexVec<VReg, Option<LoopId>>,
    /// For the current loop: the candidates, the one that gives each value, and every instruction that is one.
    candidates: Vec<Candidate>,
    candidate_of: IndexVec<VReg, Option<u32>>,
    sites: Vec<(Site, VReg, usize)>,
    /// The blocks that instructions have left.
    thinned: IndexVec<BlockId, bool>,
}

/// Returns whether it added blocks.
pub(super) fn hoist_invariants(
    function: &mut Function,
    cfg: &Cfg,
    has_call: &IndexVec<LoopId, bool>,
    values: &mut IndexVec<VReg, Value>,
    target: &dyn Target,
) -> bool {
    let loops = &cfg.loops;
    if loops.all.is_empty() {
        return false;
    }
    // A header stands in its own loop for its instructions, and in the next one out for those that wait before it.
    let mut members = Vec::with_capacity(cfg.graph.order().len());
    for &block in cfg.graph.order() {
        let Some(inner) = loops.innermost(block) else { continue };
        if let Some(outer) = loops.all[inner].parent.filter(|_| loops.all[inner].header == block) {
            members.push((outer.index(), (block, true)));
        }
        members.push((inner.index(), (block, false)));
    }
    let members = Groups::new(loops.all.len(), members.iter().copied());
    let registers = target.classes()[0].order.iter().copied().collect::<RegSet>() - target.reserved(&function.frame);
    let (registers, preserved) = (registers.len(), (registers - target.caller_saved()).len());
    // The estimate counts the values of all paths through a loop, and the allocator can give up those of cold ones.
    let overdraft = if function.goal == Goal::Speed { registers } else { 0 };
    let mut hoister = Hoister {
        replacement: function.classes.ids().collect(),
        has_replaced: false,
        thinned: IndexVec::filled(false, function.blocks.len()),
        waiting: IndexVec::filled(Vec::new(), function.blocks.len()),
        counted: IndexVec::filled(None, function.classes.len()),
        candidates: Vec::new(),
        candidate_of: IndexVec::filled(None, function.classes.len()),
        sites: Vec::new(),
        values,
        function,
        cfg,
        target,
    };
    let mut inner_pressure = IndexVec::filled(0, loops.all.len());
    for (id, current) in loops.all.entries() {
        let mut pressure = hoister.survey(id, members.get(id.index())) + inner_pressure[id];
        let limit = overdraft + if has_call[id] { preserved } else { registers.saturating_sub(TEMPORARIES) };
        if hoister.has_room_before(current.header) {
            pressure += hoister.hoist(id, limit.saturating_sub(pressure), has_call[id]);
        }
        if let Some(outer) = current.parent {
            inner_pressure[outer] = pressure.max(inner_pressure[outer]);
        }
    }
    hoister.finish()
}

impl Hoister<'_> {
    fn list(&mut self, block: BlockId, is_waiting: bool) -> &mut Vec<Inst> {
        if is_waiting { &mut self.waiting[block] } else { &mut self.function.blocks[block].insts }
    }

    fn inst(&self, site: Site) -> &Inst {
        &(if site.is_waiting { &self.waiting[site.block] } else { &self.function.blocks[site.block].insts })[site.at]
    }

    fn before(&self, header: BlockId) -> BlockId {
        self.cfg.dominators.parent(header).expect("the entry block is in no loop")
    }

    /// Whether the code that leaves the loop gets a block of its own, on the only edge that enters.
    fn gets_preheader(&self, header: BlockId) -> bool {
        let before = self.before(header);
        let is_entry = |&&from: &&BlockId| !self.cfg.dominators.dominates(header, from);
        (2..=MOST_WAYS).contains(&self.function.blocks[before].successors.len())
            && self.function.can_retarget(before)
            && self.cfg.graph.predecessors(header).iter().filter(is_entry).eq([&before])
    }

    fn has_room_before(&self, header: BlockId) -> bool {
        let block = &self.function.blocks[self.before(header)];
        let reads_flags = |inst: &Inst| inst.effects.contains(Effects::READS_FLAGS);
        // The arguments of a call that ends the block are in their registers by then.
        let is_crowded = block.invoke().is_some() || block.insts[block.first_terminator()..].iter().any(reads_flags);
        !is_crowded || self.gets_preheader(header)
    }

    fn frequency_before(&self, header: BlockId) -> f32 {
        let before = self.before(header);
        let ways = if self.gets_preheader(header) { self.function.blocks[before].successors.len() } else { 1 };
        self.function.blocks[before].flow.frequency / ways as f32
    }

    /// Finds the candidates of a loop, and returns how many values seem to be live throughout it.
    fn survey(&mut self, id: LoopId, members: &[(BlockId, bool)]) -> usize {
        self.candidates.clear();
        self.sites.drain(..).for_each(|(_, result, _)| self.candidate_of[result] = None);
        let mut seen = FxHashMap::<u64, usize>::default();
        let constants = self.target.constant_registers();
        let mut pressure = self.function.blocks[self.cfg.loops.all[id].header].phis.len();
        for &(block, is_waiting) in members {
            let frequency =
                if is_waiting { self.frequency_before(block) } else { self.function.blocks[block].flow.frequency };
            let insts = if is_waiting { &self.waiting[block] } else { &self.function.blocks[block].insts };
            for (at, inst) in insts.iter().enumerate() {
                let mut is_invariant = true;
                for reg in virtual_inputs(inst) {
                    if self.cfg.loops.contains(id, self.values[reg].home) {
                        is_invariant &= self.candidate_of[reg].is_some();
                    } else if self.counted[self.replacement[reg]].replace(id) != Some(id) {
                        pressure += 1;
                    }
                }
                if !is_invariant || inst.opcode == generic::IMPLICIT_DEF {
                    continue;
                }
                let Some(result) = pure_result(insts, at, constants) else { continue };
                if !self.values[result].is_computed_with
                    && is_constant(inst)
                    && self.target.cost(inst).instructions <= 1
                {
                    continue;
                }
                let site = Site { block, is_waiting, at };
                let known = seen.entry(fingerprint(inst, &inst.operands[1..])).or_insert(usize::MAX);
                if !self.candidates.get(*known).is_some_and(|other| {
                    same_computation(self.inst(other.site), inst)
                        && self.function.classes[other.result] == self.function.classes[result]
                }) {
                    *known = self.candidates.len();
                    self.candidates.push(Candidate { site, result, frequency: 0.0, copies: 0, is_chosen: false });
                }
                self.candidates[*known].frequency += frequency;
                self.candidates[*known].copies += 1;
                self.candidate_of[result] = Some(*known as u32);
                self.sites.push((site, result, *known));
            }
        }
        pressure
    }

    /// Hoists the best candidates into at most `room` registers, and returns how many it took.
    fn hoist(&mut self, id: LoopId, room: usize, has_call: bool) -> usize {
        let header = self.cfg.loops.all[id].header;
        let outside = self.frequency_before(header);
        let mut ranked: Vec<(f32, usize)> = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            let cost = self.target.cost(self.inst(candidate.site));
            // Across a call the value needs a register that is saved and restored, and that another may have had.
            let gain = (candidate.frequency - outside) * cost.instructions as f32 - if has_call { 4.0 } else { 0.0 };
            let shrinks = (candidate.copies - 1) * cost.bytes > 4;
            if gain > 0.0 && (self.function.goal == Goal::Speed || !has_call || shrinks) {
                ranked.push((gain, index));
            }
        }
        ranked.sort_by(|first, second| second.0.total_cmp(&first.0));
        let mut taken = 0;
        for (_, index) in ranked {
            if taken < room && self.choose(index) {
                taken += 1;
            }
        }
        let before = self.before(header);
        if self.function.notes.are_kept() {
            self.note_chosen();
        }
        for position in 0..self.sites.len() {
            let (site, result, index) = self.sites[position];
            if self.candidates[index].is_chosen {
                let inst = take(&mut self.list(site.block, site.is_waiting)[site.at]);
                self.thinned[site.block] |= !site.is_waiting;
                self.values[result].home = before;
                self.replacement[result] = self.candidates[index].result;
                if self.replacement[result] == result {
                    self.waiting[header].push(inst);
                } else {
                    self.has_replaced = true;
                }
            }
        }
        taken
    }

    #[cold]
    fn note_chosen(&mut self) {
        let mut origins = vec![Vec::new(); self.candidates.len()];
        self.sites.iter().for_each(|&(site, _, index)| origins[index].push(self.inst(site).origin));
        let chosen = origins.into_iter().zip(&self.candidates).filter(|(_, candidate)| candidate.is_chosen);
        chosen.for_each(|(origins, _)| self.function.notes.rewrote("hoist_invariant", origins));
    }

    /// Chooses a candidate with those that it is computed from. Returns false if it was chosen already.
    fn choose(&mut self, index: usize) -> bool {
        if self.candidates[index].is_chosen {
            return false;
        }
        let mut pending = SmallVec::<[usize; 8]>::from_slice(&[index]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut self.candidates[index].is_chosen, true) {
                let inputs = virtual_inputs(self.inst(self.candidates[index].site));
                pending.extend(inputs.filter_map(|reg| self.candidate_of[reg]).map(|input| input as usize));
            }
        }
        true
    }

    fn finish(mut self) -> bool {
        if self.waiting.iter().all(Vec::is_empty) {
            return false;
        }
        let blocks = self.function.blocks.len();
        for current in self.cfg.loops.all.iter() {
            let mut insts = std::mem::take(&mut self.waiting[current.header]);
            close_gaps(&mut insts);
            if !insts.is_empty() {
                let mut before = self.before(current.header);
                if self.gets_preheader(current.header) {
                    before = self.function.split_edge(before, current.header);
                }
                let block = &mut self.function.blocks[before];
                let end = block.first_terminator();
                block.insts.splice(end..end, insts);
            }
        }
        for id in self.thinned.ids().filter(|&id| self.thinned[id]) {
            close_gaps(&mut self.function.blocks[id].insts);
        }
        if self.has_replaced {
            self.function.replace_registers(|mut reg| {
                while self.replacement[reg] != reg {
                    reg = self.replacement[reg];
                }
                reg
            });
        }
        self.function.blocks.len() > blocks
    }
}
