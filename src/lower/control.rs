//! Branches, the edges that they make, and what those edges bring to phis.

use smallvec::SmallVec;

use super::Builder;
use super::plan::connective;
use crate::dag::{Detail, NodeId, Op};
use crate::ir::{self, Inst, IntPredicate, Operand};
use crate::mir::{self, BlockId, Edge, JumpTable, Phi};
use crate::support::diagnostic::Result;
use crate::support::index::Idx;

/// The chance of going to a block that ends the program or calls a cold function.
const COLD: f32 = 1.0 / 1024.0;
/// The chance that a value equals another, or is negative.
const SPECIAL: f32 = 0.375;

impl Builder<'_, '_> {
    pub(super) fn terminator(&mut self, inst: &Inst) -> Result<()> {
        self.phi_inputs.clear();
        if !matches!(inst, Inst::Switch { .. } | Inst::Invoked(_) | Inst::AsmGoto(_)) {
            self.prepare_phi_inputs(self.plan.handovers(self.source))?;
        }
        match *inst {
            Inst::Return(value) => self.return_value(value)?,
            Inst::Jump(to) => return self.jump(BlockId(to.0)),
            Inst::Branch { condition, targets, weights } => {
                let known = weights.map(|[taken, other]| (taken as f32 + 0.01) / (taken as f32 + other as f32 + 0.02));
                let chance = known.or(match targets.map(|target| self.plan.is_cold[target]) {
                    [true, false] => Some(COLD),
                    [false, true] => Some(1.0 - COLD),
                    _ => None,
                });
                return self.branch_on(condition, None, targets.map(|target| BlockId(target.0)), chance);
            }
            Inst::Switch { value, default, default_weight, cases } => {
                return self.switch(value, (default, default_weight), &self.body[cases]);
            }
            Inst::AsmGoto(targets) => return self.leave_assembly(&self.body[targets]),
            Inst::IndirectBranch { address, targets } if !targets.is_empty() => {
                let blocks = self.body[targets].iter().map(|target| BlockId(target.0)).collect();
                let address = self.value(address)?;
                return self.branch_indirectly(Op::BrIndirect, address, blocks);
            }
            Inst::Invoked([normal, pad]) => return self.end_invoke(normal, pad),
            Inst::Resume(exception) => self.resume(exception)?,
            _ => drop(self.dag.effect(Op::Unreachable, &[], Detail::None)),
        }
        self.finish()
    }

    /// Computes, in the current DAG, the values for some phis of the successors.
    pub(super) fn prepare_phi_inputs(&mut self, handovers: &[(ir::BlockId, ir::ValueId, Operand)]) -> Result<()> {
        for &(block, phi, value) in handovers {
            let Some(&first) = self.registers_of(phi).first() else { continue };
            let block = BlockId(block.0);
            let position = first.index() - self.function.blocks[block].phis[0].result.index();
            let inputs = self.phi_input(phi, value)?;
            (position..).zip(&inputs).for_each(|(position, &input)| self.phi_inputs.push((block, position, input)));
        }
        if !self.phi_inputs.is_sorted_by_key(|&(block, ..)| block) {
            self.phi_inputs.sort_by_key(|&(block, ..)| block);
        }
        Ok(())
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Default::default())
    }

    /// Adds the edge from the current block to `to`, which must be new.
    pub(super) fn link(&mut self, to: BlockId, weight: f32) {
        self.function.blocks[self.current].successors.push(Edge { to, weight });
        if let Some(links) = self.links.get_mut(to.index()) {
            *links += 1;
            let first = self.phi_inputs.partition_point(|&(block, ..)| block < to);
            for &(_, position, input) in self.phi_inputs[first..].iter().take_while(|&&(block, ..)| block == to) {
                self.function.blocks[to].phis[position].inputs.push((self.current, input));
            }
        }
    }

    pub(super) fn jump(&mut self, to: BlockId) -> Result<()> {
        self.dag.effect(Op::Br, &[], Detail::Blocks(to, to));
        self.link(to, 1.0);
        self.finish()
    }

    /// Ends the current block with a branch to the first target, which has the given chance, or else to the second.
    pub(super) fn branch(&mut self, condition: NodeId, [taken, otherwise]: [BlockId; 2], chance: f32) -> Result<()> {
        if taken == otherwise {
            return self.jump(taken);
        }
        self.dag.effect(Op::BrCond, &[condition], Detail::Blocks(taken, otherwise));
        self.finish()?;
        // The combiner may have found which way it goes.
        match self.dag[self.dag.previous_effect(NodeId(0))].detail {
            Detail::Blocks(only, same) if only == same => {
                self.has_lost_edges = true;
                self.link(only, 1.0);
            }
            _ => {
                [(taken, chance), (otherwise, 1.0 - chance)].into_iter().for_each(|(to, weight)| self.link(to, weight))
            }
        }
        Ok(())
    }

    /// Ends the current block with a jump through a table, or to an address, that leads to one of `blocks`.
    pub(super) fn branch_indirectly(&mut self, op: Op, selector: NodeId, blocks: Vec<BlockId>) -> Result<()> {
        let mut sorted = blocks.clone();
        sorted.sort_unstable();
        sorted.chunk_by(|one, next| one == next).for_each(|same| self.link(same[0], same.len() as f32));
        let table = self.function.jump_tables.push(JumpTable { blocks, emitted: op == Op::BrTable });
        self.dag.effect(op, &[selector], Detail::Table(table));
        self.finish()
    }

    /// Ends the block of an `asm goto`. Each edge gets a block, so that little stands between the text and its exits.
    fn leave_assembly(&mut self, targets: &[ir::BlockId]) -> Result<()> {
        let edges: Vec<_> = targets.iter().map(|_| self.new_block()).collect();
        let (statement, origin) = (self.current.0.into(), self.dag.origin());
        self.jump(edges[0])?;
        for (label, &edge) in edges[1..].iter().enumerate() {
            let insts = &mut self.function.blocks[self.current].insts;
            let exit = mir::Inst { origin, ..mir::Inst::asm_exit(statement, label, edge) };
            let [exit] = self.function.notes.made("leave_assembly", [exit]);
            insts.insert(insts.len() - 1, exit);
            self.link(edge, if self.plan.is_cold[targets[label + 1]] { COLD } else { SPECIAL });
        }
        for (&target, edge) in targets.iter().zip(edges) {
            self.begin(edge);
            self.phi_inputs.clear();
            let phis: Vec<_> = self.plan.handovers(self.source).iter().copied().filter(|it| it.0 == target).collect();
            self.prepare_phi_inputs(&phis)?;
            self.jump(BlockId(target.0))?;
        }
        Ok(())
    }

    /// Branches on an `i1`, testing the sides of an `and` or an `or` one after the other. `whole` is the one that
    /// this condition is a side of.
    fn branch_on(
        &mut self,
        condition: Operand,
        whole: Option<ir::ValueId>,
        [taken, otherwise]: [BlockId; 2],
        chance: Option<f32>,
    ) -> Result<()> {
        if let Operand::Local(value) = condition
            && self.plan[value].is_split
            && let Some((is_and, [first, second])) = connective(self.body, value)
        {
            let middle = self.new_block();
            let each = chance.map(|chance| if is_and { chance.sqrt() } else { 1.0 - (1.0 - chance).sqrt() });
            self.branch_on(first, whole, if is_and { [middle, otherwise] } else { [taken, middle] }, each)?;
            self.begin(middle);
            return self.branch_on(second, Some(value), [taken, otherwise], each);
        }
        let node = self.kept_scalar(condition)?;
        let node = self.widen(node);
        whole.into_iter().for_each(|whole| self.note_definition(whole, &[node]));
        self.branch(node, [taken, otherwise], chance.unwrap_or_else(|| self.guess(condition)))
    }

    /// Branches to the work on each of a select's values, and goes on in a new block where a phi has the result.
    pub(super) fn select_by_branch(
        &mut self,
        select: ir::ValueId,
        condition: Operand,
        arms: [Operand; 2],
    ) -> Result<()> {
        let (start, join, origin) = (self.current, self.new_block(), self.dag.origin());
        let has_work = arms.map(|arm| matches!(arm, Operand::Local(arm) if self.plan[arm].is_behind_branch));
        let ways = has_work.map(|has_work| if has_work { self.new_block() } else { join });
        let mut inputs = Vec::new();
        if let Some(ready) = ways.iter().position(|&way| way == join) {
            inputs.push((start, self.phi_input(select, arms[ready])?));
        }
        let node = self.widened(condition)?[0];
        self.note_definition(select, &[node]);
        self.branch(node, ways, self.guess(condition))?;
        // The branch may have turned out to go one way only.
        inputs.retain(|_| self.function.blocks[start].successors.iter().any(|edge| edge.to == join));
        for (way, arm) in ways.into_iter().zip(arms).filter(|&(way, _)| way != join) {
            self.begin(way);
            self.dag.set_origin(origin);
            inputs.push((way, self.phi_input(select, arm)?));
            self.jump(join)?;
        }

        self.begin(join);
        for (position, result) in self.new_registers(select).into_iter().enumerate() {
            let inputs: SmallVec<[_; 2]> =
                inputs.iter().filter_map(|(from, all)| Some((*from, *all.get(position)?))).collect();
            self.facts.grow(None, self.function.classes.len());
            if inputs.len() == 2 {
                self.facts[result] =
                    self.facts[inputs[0].1].zip(self.facts[inputs[1].1]).map(|(one, other)| one.either(other));
            }
            self.function.blocks[join].phis.push(Phi { result, inputs });
        }
        Ok(())
    }

    /// The chance that a condition holds, going by what it compares.
    fn guess(&self, condition: Operand) -> f32 {
        let Operand::Local(value) = condition else { return 0.5 };
        let Inst::ICmp { predicate, rhs, .. } = self.body[value].inst else { return 0.5 };
        match (predicate, rhs.signed()) {
            (IntPredicate::Eq, _) => SPECIAL,
            (IntPredicate::Ne, _) => 1.0 - SPECIAL,
            (IntPredicate::Slt, Some(0 | 1)) => SPECIAL,
            (IntPredicate::Sgt, Some(-1 | 0)) => 1.0 - SPECIAL,
            _ => 0.5,
        }
    }
}
