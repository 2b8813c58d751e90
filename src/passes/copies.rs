//! Cleans up after allocation: reads past copies, then drops what is dead and sinks what only one successor needs.
//!
//! Together these move the copies of arguments into saved registers below a function's early exits, which is what
//! lets the prologue move there too.

use smallvec::SmallVec;

use super::liveness::{Convention, live_in, live_out};
use super::movable::{close_gaps, is_removable, take};
use crate::hooks::Registers;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{BlockId, Function, Goal, Inst, Operand, Reg, Role, generic};
use crate::support::graph::Graph;
use crate::support::index::IndexVec;

const MAX_COPIES: usize = 8;

/// The copies whose two registers still hold the same value.
#[derive(Clone, Default)]
struct Copies {
    pairs: SmallVec<[(PhysReg, PhysReg); MAX_COPIES]>,
    involved: RegSet,
}

impl Copies {
    fn forget(&mut self, written: RegSet) {
        if !(self.involved & written).is_empty() {
            self.pairs.retain(|&mut (to, from)| !written.contains(to) && !written.contains(from));
            self.involved = self.pairs.iter().flat_map(|&(to, from)| [to, from]).collect();
        }
    }

    fn add(&mut self, to: PhysReg, from: PhysReg) {
        if self.pairs.len() < MAX_COPIES {
            self.pairs.push((to, from));
            self.involved |= RegSet::of(&[to, from]);
        }
    }

    /// Makes `inst` read the source of a copy unless that is longer, and its result if that is shorter.
    fn forward(&self, inst: &mut Inst, target: &dyn Registers) {
        let has_fixed_registers = inst.effects.intersects(Effects::CALL | Effects::RETURN)
            || inst.opcode == generic::INLINE_ASM
            || inst.regs().any(|(_, role)| matches!(role, Role::Tied(_) | Role::EarlyDef));
        if has_fixed_registers {
            return;
        }
        for position in 0..inst.operands.len() {
            let Operand::Reg(Reg::Physical(reg), role @ (Role::Use | Role::Hinted(_))) = inst.operands[position] else {
                continue;
            };
            let Some(&(to, from)) = self.pairs.iter().find(|pair| pair.0 == reg || pair.1 == reg) else { continue };
            let mut cost_with = |reg: PhysReg| {
                inst.operands[position] = Operand::Reg(reg.into(), role);
                target.cost(inst)
            };
            if cost_with(to) < cost_with(from) {
                inst.operands[position] = Operand::Reg(to.into(), role);
            }
        }
    }
}

fn as_copy(inst: &Inst) -> Option<(PhysReg, PhysReg)> {
    match (inst.opcode, &inst.operands[..]) {
        (generic::COPY, &[Operand::Reg(Reg::Physical(to), _), Operand::Reg(Reg::Physical(from), _)]) => {
            Some((to, from))
        }
        _ => None,
    }
}

pub(super) fn clean_up(function: &mut Function, target: &dyn Registers) {
    let graph = function.graph();
    let reserved = target.reserved(&function.frame);
    forward_copies(function, &graph, reserved, target);
    drop_and_sink(function, &graph, reserved, target);
}

fn forward_copies(function: &mut Function, graph: &Graph<BlockId>, reserved: RegSet, target: &dyn Registers) {
    let convention = Convention::before_frame(target);
    let mut at_end = IndexVec::filled(Copies::default(), function.blocks.len());
    for &id in graph.order() {
        let mut copies = if let &[from] = graph.predecessors(id) { at_end[from].clone() } else { Copies::default() };
        function.blocks[id].insts.retain_mut(|inst| {
            if !copies.pairs.is_empty() {
                let access = convention.access(inst);
                if !(access.read & copies.involved).is_empty() {
                    copies.forward(inst, target);
                }
                if as_copy(inst).is_some_and(|(to, from)| to == from || copies.pairs.contains(&(to, from))) {
                    return false;
                }
                // A call may keep only a part of a register, so no copy is trusted across one.
                copies.forget(if inst.effects.contains(Effects::CALL) { copies.involved } else { access.written });
            }
            if let Some((to, from)) =
                as_copy(inst).filter(|&(to, from)| (RegSet::of(&[to, from]) & reserved).is_empty())
            {
                copies.add(to, from);
            }
            true
        });
        at_end[id] = copies;
    }
}

fn drop_and_sink(function: &mut Function, graph: &Graph<BlockId>, reserved: RegSet, target: &dyn Registers) {
    let convention = Convention::before_frame(target);
    let mut live_in = live_in(function, graph, convention);
    let changing = reserved - target.constant_registers();
    for &id in graph.order() {
        let successors = function.blocks[id].successors.clone();
        let mut live = live_out(function, id, &live_in);
        // What the instructions that stay below this point read or write, and what they write.
        let (mut touched, mut written) = (reserved, changing);
        let mut sunk = [Vec::new(), Vec::new()];
        let mut has_gaps = false;
        for at in (0..function.blocks[id].insts.len()).rev() {
            let insts = &function.blocks[id].insts;
            let access = convention.access(&insts[at]);
            if (access.written & (live | reserved)).is_empty() && is_removable(insts, at) {
                take(&mut function.blocks[id].insts[at]);
                has_gaps = true;
                continue;
            }
            live = access.live_before(live);
            if let [first, second] = successors[..]
                && Effects::COMMUTES.contains(insts[at].effects)
                && (access.written & touched).is_empty()
                && (access.read & written).is_empty()
                && let needs = [first, second].map(|edge| !(live_in[edge.to] & access.written).is_empty())
                && needs[0] != needs[1]
                && let to = successors[usize::from(needs[1])].to
                && (graph.predecessors(to).len() == 1
                    || function.goal == Goal::Speed
                        && id == function.entry()
                        && !(access.written & target.callee_saved()).is_empty())
                && function.can_retarget(id)
            {
                sunk[usize::from(needs[1])].push(take(&mut function.blocks[id].insts[at]));
                live_in[to] |= access.read;
                has_gaps = true;
            } else {
                touched |= access.read | access.written;
                written |= access.written;
            }
        }
        if has_gaps {
            close_gaps(&mut function.blocks[id].insts);
        }
        for (edge, insts) in successors.iter().zip(sunk).filter(|(_, insts)| !insts.is_empty()) {
            let to = if graph.predecessors(edge.to).len() == 1 { edge.to } else { function.split_edge(id, edge.to) };
            function.blocks[to].insts.splice(..0, insts.into_iter().rev());
        }
    }
}
