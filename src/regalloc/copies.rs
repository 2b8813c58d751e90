//! Leaves SSA form: names each web by its leader, and makes copies of the phis and ties that were not joined.
//!
//! From here until registers are written out, a `COPY` is parallel. Its operands are pairs of a destination and a
//! source, and a source may be the number of a constant, as an immediate.

use smallvec::SmallVec;

use super::coalesce::{PhiInput, Webs, commuted_input};
use super::constants::Constants;
use super::machine::Machine;
use crate::mc::Effects;
use crate::mir::{BlockId, Cfg, Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::index::{Idx, IndexVec};

/// Past this many successors, nobody checks whether a copy for one edge would harm the others.
const FEW_SUCCESSORS: usize = 4;

pub(super) struct Copies<'a> {
    pub(super) function: &'a mut Function,
    pub(super) cfg: &'a Cfg,
    pub(super) machine: &'a Machine<'a>,
    pub(super) constants: &'a Constants,
    pub(super) uses: &'a IndexVec<VReg, u32>,
    pub(super) webs: Webs,
}

fn parallel_copy(operands: &[Operand]) -> Option<Inst> {
    (!operands.is_empty()).then(|| Inst::new(generic::COPY, Effects::PURE, operands))
}

impl Copies<'_> {
    /// Returns the frequency of each block, the new ones too.
    pub(super) fn insert(mut self) -> IndexVec<BlockId, f32> {
        let layout = self.function.layout.clone();
        layout.iter().for_each(|&block| self.rename(block));
        if layout.iter().all(|&block| self.function.blocks[block].phis.is_empty()) {
            return self.cfg.frequency.clone();
        }
        let carriers = self.isolate_phis(&layout);
        layout.iter().for_each(|&block| self.end_undefined_inputs(block, &carriers));
        let mut frequencies = self.cfg.frequency.clone();
        let mut per_successor = IndexVec::filled((0.0, BlockId(0)), self.function.blocks.len());
        self.function.layout.clear();
        for &block in &layout {
            self.function.layout.push(block);
            self.copy_on_edges(block, &carriers, &mut per_successor, &mut frequencies);
        }
        layout.iter().for_each(|&block| self.function.blocks[block].phis = Vec::new());
        frequencies
    }

    /// The source operand of a copy from the SSA value `reg`: its web, or the constant if that is as cheap.
    fn source(&mut self, reg: VReg, is_only_use: bool) -> Operand {
        match self.constants.held_by[reg] {
            Some(id) if is_only_use || self.constants.all[id].price <= 1.0 => Operand::Imm(id.0.into()),
            _ => Operand::read(self.webs.leader(reg)),
        }
    }

    fn rename(&mut self, block: BlockId) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        let mut tie_copies = Vec::new();
        let last = self.webs.numbering.span(block);
        let first_terminator = (last.terminator - last.label - 1) as usize;
        for (offset, inst) in insts.iter_mut().enumerate() {
            if let (generic::COPY, [_, from @ Operand::Reg(Reg::Virtual(_), _)]) = (inst.opcode, &mut inst.operands[..])
            {
                let Operand::Reg(Reg::Virtual(reg), _) = *from else { unreachable!() };
                *from = self.source(reg, self.uses[reg] == 1 && self.cfg.loops.innermost(block).is_none());
                continue;
            }
            if inst.regs().any(|(_, role)| matches!(role, Role::Tied(_))) {
                tie_copies.extend(self.untie(inst).map(|copy| (offset.min(first_terminator), copy)));
            }
            for operand in &mut inst.operands {
                if let Operand::Reg(Reg::Virtual(reg), _) = operand {
                    *reg = self.webs.leader(*reg);
                }
            }
        }
        if !tie_copies.is_empty() {
            let mut copies = tie_copies.into_iter().peekable();
            for (offset, inst) in std::mem::take(&mut insts).into_iter().enumerate() {
                insts.extend(std::iter::from_fn(|| copies.next_if(|copy| copy.0 == offset)).map(|copy| copy.1));
                insts.push(inst);
            }
        }
        insts.dedup_by(|later, earlier| {
            let kind = self.boundary_kind(later);
            let merges =
                kind.is_some() && kind == self.boundary_kind(earlier) && !earlier.operands.contains(&later.operands[0]);
            if merges {
                earlier.operands.extend_from_slice(&later.operands);
            }
            merges
        });
        self.function.blocks[block].insts = insts;
    }

    /// True for a copy into an allocatable physical register, and false for one out of it. Copies of one kind do
    /// not depend on each other, so a run of them can be parallel.
    #[inline]
    fn boundary_kind(&self, inst: &Inst) -> Option<bool> {
        if inst.opcode != generic::COPY {
            return None;
        }
        let (reg, is_inward) = match (inst.operands[0].reg(), inst.operands[1].reg()) {
            (Some(Reg::Physical(to)), Some(Reg::Virtual(_)) | None) => (to, true),
            (Some(Reg::Physical(to)), Some(Reg::Physical(from))) if self.machine.reserved.contains(from) => (to, true),
            (Some(Reg::Virtual(_)), Some(Reg::Physical(from))) => (from, false),
            _ => return None,
        };
        (!self.machine.reserved.contains(reg)).then_some(is_inward)
    }

    /// Makes each tied input of `inst` the register of its result. Returns the copy that must come before it.
    fn untie(&mut self, inst: &mut Inst) -> Option<Inst> {
        let mut operands = SmallVec::<[Operand; 4]>::new();
        for position in 0..inst.operands.len() {
            let Operand::Reg(input, role @ Role::Tied(to)) = inst.operands[position] else { continue };
            let result = self.web_of(inst.operands[usize::from(to)].reg().expect("an input is tied to a register"));
            if self.web_of(input) == result {
                continue;
            }
            inst.operands[position] = Operand::Reg(result, role);
            match (commuted_input(inst), input) {
                (Some((other, reg)), _) if self.web_of(reg.into()) == result => {
                    inst.operands[other] = Operand::read(input)
                }
                (_, Reg::Virtual(reg)) => operands.extend([Operand::def(result), self.source(reg, false)]),
                (_, Reg::Physical(reg)) => operands.extend([Operand::def(result), Operand::read(reg)]),
            }
        }
        parallel_copy(&operands).map(|copy| Inst { origin: inst.origin, ..copy })
    }

    fn web_of(&mut self, reg: Reg) -> Reg {
        if let Reg::Virtual(reg) = reg { self.webs.leader(reg).into() } else { reg }
    }

    /// Returns, for each phi, the register that carries its value along the edges. When an edge that cannot be
    /// split would need a copy, it is a new register, which nothing else uses.
    fn isolate_phis(&mut self, layout: &[BlockId]) -> IndexVec<VReg, VReg> {
        let mut carriers: IndexVec<VReg, VReg> = self.function.classes.ids().collect();
        for &block in layout {
            let mut operands = Vec::new();
            let phis = std::mem::take(&mut self.function.blocks[block].phis);
            for phi in &phis {
                let (result, web) = (self.webs.leader(phi.result), self.webs.carrier(phi.result));
                carriers[phi.result] = web;
                let is_stuck = |&(from, input): &(BlockId, VReg)| {
                    self.webs.leader(input) != web && !self.function.can_retarget(from)
                };
                if phi.inputs.iter().filter(|input| !self.constants.is_undefined(input.1)).any(is_stuck) {
                    carriers[phi.result] = self.function.new_vreg(self.function.classes[web]);
                }
                if carriers[phi.result] != result {
                    operands.extend([Operand::def(result), Operand::read(carriers[phi.result])]);
                }
            }
            let block = &mut self.function.blocks[block];
            block.phis = phis;
            block.insts.splice(0..0, parallel_copy(&operands));
        }
        carriers
    }

    /// Keeps a phi's web from being live all the way back along the edges where it is undefined.
    fn end_undefined_inputs(&mut self, block: BlockId, carriers: &IndexVec<VReg, VReg>) {
        let predecessors = self.cfg.graph.predecessors(block);
        for index in 0..self.function.blocks[block].phis.len() {
            let phi = &self.function.blocks[block].phis[index];
            let defined = phi.inputs.iter().filter(|input| !self.constants.is_undefined(input.1));
            if defined.clone().count() == predecessors.len() {
                continue;
            }
            let (web, mut defined): (_, Vec<_>) = (carriers[phi.result], defined.map(|input| input.0).collect());
            defined.sort_unstable();
            for &from in predecessors.iter().filter(|from| defined.binary_search(from).is_err()) {
                if !self.webs.is_live(web, 2 * self.webs.numbering.span(from).terminator) {
                    self.append(from, Inst::new(generic::IMPLICIT_DEF, Effects::PURE, &[Operand::def(web)]));
                }
            }
        }
    }

    fn append(&mut self, block: BlockId, inst: Inst) {
        let block = &mut self.function.blocks[block];
        block.insts.insert(block.first_terminator(), inst);
    }

    /// `per_successor` is scratch space: the chance of each edge, and the block that it should lead to.
    fn copy_on_edges(
        &mut self,
        from: BlockId,
        carriers: &IndexVec<VReg, VReg>,
        per_successor: &mut IndexVec<BlockId, (f32, BlockId)>,
        frequencies: &mut IndexVec<BlockId, f32>,
    ) {
        let rank = self.webs.numbering.ranks[from].index();
        let mut copies = SmallVec::<[(BlockId, VReg, Operand); 8]>::new();
        for index in 0..self.webs.phi_inputs.get(rank).len() {
            let PhiInput { to, result, input } = self.webs.phi_inputs.get(rank)[index];
            if self.webs.leader(input) != carriers[result] && !self.constants.is_undefined(input) {
                copies.push((to, carriers[result], self.source(input, false)));
            }
        }
        if copies.is_empty() {
            return;
        }
        self.cfg.chances(self.function, from).for_each(|(to, chance)| per_successor[to] = (chance, to));
        let (frequency, blocks_before) = (self.cfg.frequency[from], frequencies.len());
        let mut in_place = Vec::new();
        for edge in copies.chunk_by(|a, b| a.0 == b.0) {
            let (to, count) = (edge[0].0, edge.len() as f32);
            let operands = edge.iter().flat_map(|&(_, web, source)| [Operand::def(web), source]);
            let on_edge = frequency * per_successor[to].0;
            let is_cheaper = count * self.machine.price(frequency) <= (count + 1.0) * self.machine.price(on_edge);
            if !self.function.can_retarget(from) || is_cheaper && self.can_precede_branches(from, edge, &copies) {
                in_place.extend(operands);
            } else {
                let middle = self.function.new_block_to(to);
                self.append(
                    middle,
                    Inst { operands: operands.collect(), ..Inst::new(generic::COPY, Effects::PURE, &[]) },
                );
                per_successor[to].1 = middle;
                frequencies.push(on_edge);
            }
        }
        if let Some(copy) = parallel_copy(&in_place) {
            self.append(from, copy);
        }
        if frequencies.len() > blocks_before {
            self.function.retarget_all(from, |to| per_successor.get(to.index()).map_or(to, |entry| entry.1));
        }
    }

    /// Whether the copies of `edge`, which are among `all` of the block, harm neither its branches nor its other edges.
    fn can_precede_branches(
        &self,
        from: BlockId,
        edge: &[(BlockId, VReg, Operand)],
        all: &[(BlockId, VReg, Operand)],
    ) -> bool {
        let block = &self.function.blocks[from];
        if block.successors.len() > FEW_SUCCESSORS {
            return false;
        }
        let to = edge[0].0;
        let in_branches = block.insts[block.first_terminator()..].iter().flat_map(Inst::regs).map(|(reg, _)| reg);
        let on_other_edges = all.iter().filter(|copy| copy.0 != to).filter_map(|copy| copy.2.reg());
        let mut needed: SmallVec<[VReg; 8]> = (in_branches.chain(on_other_edges))
            .filter_map(|reg| if let Reg::Virtual(reg) = reg { Some(reg) } else { None })
            .collect();
        needed.sort_unstable();
        edge.iter().all(|&(_, web, _)| {
            let mut others = block.successors.iter().filter(|other| other.to != to);
            needed.binary_search(&web).is_err()
                && !others.any(|other| self.webs.is_live(web, self.webs.numbering.span(other.to).start()))
        })
    }
}
