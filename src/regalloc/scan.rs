//! What coalescing needs to know of a function in SSA form, gathered in one walk.
//!
//! A copy between virtual registers counts for nothing: its result stands for its source. So two registers never hold
//! one value, and they interfere exactly when their ranges overlap.

use super::constants::{Constants, Finder};
use super::liveness::Occurrence;
use super::machine::Machine;
use super::points::{Numbering, Rank, Segment, Span};
use crate::mc::Effects;
use crate::mir::{BlockId, Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

/// What one phi takes along one edge.
#[derive(Clone, Copy)]
pub(super) struct PhiInput {
    pub(super) to: BlockId,
    pub(super) result: VReg,
    pub(super) input: VReg,
}

pub(super) struct Tie {
    pub(super) block: BlockId,
    pub(super) result: VReg,
    pub(super) input: VReg,
    /// The other input of a commutative instruction, which would do as well.
    pub(super) alternative: Option<VReg>,
}

pub(super) struct Scan {
    pub(super) numbering: Numbering,
    /// One for each operand, the inputs and results of phis too. Only these have been led back to their sources.
    pub(super) occurrences: Vec<Occurrence>,
    /// For each register, itself or the one that it is a copy of.
    pub(super) sources: IndexVec<VReg, VReg>,
    /// By the edge's source. The inputs of one edge are adjacent.
    pub(super) phi_inputs: Groups<PhiInput>,
    /// Those between virtual registers, and whether there are any at all.
    pub(super) ties: Vec<Tie>,
    pub(super) has_ties: bool,
    pub(super) calls: Vec<Segment>,
}

impl Scan {
    pub(super) fn new(function: &Function, machine: &Machine) -> (Self, Constants) {
        let phi_inputs = phi_inputs(function);
        let mut finder = Finder::new(function, machine);
        let mut occurrences = Vec::with_capacity(3 * function.classes.len());
        let (mut copies, mut ties, mut calls) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_ties = false;
        let (mut spans, mut label) = (IndexVec::with_capacity(function.layout.len()), 0);
        for &id in &function.layout {
            let block = &function.blocks[id];
            let span = Span { block: id, label, terminator: label + 1 + block.first_terminator() as u32 };
            let rank = spans.push(span);
            block
                .phis
                .iter()
                .for_each(|phi| occurrences.push(Occurrence::new(phi.result, Role::Def, rank, label, false)));
            for (inst, index) in block.insts.iter().zip(label + 1..) {
                if let Some(copy) = virtual_copy(inst) {
                    copies.push(copy);
                    continue;
                }
                let (index, is_last, first) = (index.min(span.terminator), index >= span.terminator, occurrences.len());
                let (mut has_input, mut has_tie) = (false, false);
                for &operand in &inst.operands {
                    let Operand::Reg(reg, role) = operand else { continue };
                    has_tie |= matches!(role, Role::Tied(_));
                    if let Reg::Virtual(reg) = reg {
                        has_input |= !role.is_def();
                        occurrences.push(Occurrence::new(reg, role, rank, index, is_last));
                    }
                }
                if has_tie {
                    has_ties = true;
                    protect_inputs(inst, &mut occurrences[first..], rank, index);
                    let alternative = commuted_input(inst).map(|(_, other)| other);
                    ties.extend(tied_pairs(inst).map(|(result, input)| Tie { block: id, result, input, alternative }));
                } else if !has_input {
                    finder.consider(inst);
                }
                if inst.effects.contains(Effects::CALL) {
                    calls.push(Segment::new(2 * index + 1, 2 * index + 2));
                }
            }
            for input in phi_inputs.get(id.index()) {
                occurrences.push(Occurrence::read(input.input, rank, span.end() - 1));
            }
            label = span.terminator + 1;
        }
        let (numbering, sources) = (Numbering::new(function, spans), function.classes.ids().collect());
        let (mut scan, mut constants) =
            (Self { numbering, occurrences, sources, phi_inputs, ties, has_ties, calls }, finder.found);
        scan.follow_copies(&copies, &mut constants);
        (scan, constants)
    }

    fn follow_copies(&mut self, copies: &[(VReg, VReg)], constants: &mut Constants) {
        copies.iter().for_each(|&(to, from)| self.sources[to] = from);
        for &(to, _) in copies {
            self.sources[to] = self.sources.root(to);
            constants.held_by[to] = constants.held_by[self.sources[to]];
        }
        let mut reads = IndexVec::filled(0u32, self.sources.len());
        for occurrence in &mut self.occurrences {
            occurrence.reg = self.sources[occurrence.reg];
            reads[occurrence.reg] += u32::from(occurrence.reads);
        }
        for constant in constants.all.iter_mut() {
            constant.is_read_once =
                matches!(constant.inst.operands[0].reg(), Some(Reg::Virtual(reg)) if reads[reg] == 1);
        }
    }
}

fn phi_inputs(function: &Function) -> Groups<PhiInput> {
    let mut inputs = Vec::with_capacity(function.layout.len());
    for &to in &function.layout {
        for phi in &function.blocks[to].phis {
            inputs.extend(phi.inputs.iter().map(|&(from, input)| (from, PhiInput { to, result: phi.result, input })));
        }
    }
    Groups::new(function.blocks.len(), inputs.iter().map(|&(from, input)| (from.index(), input)))
}

/// The result and the source of a copy between virtual registers.
#[inline]
fn virtual_copy(inst: &Inst) -> Option<(VReg, VReg)> {
    match (inst.opcode, &inst.operands[..]) {
        (generic::COPY, &[Operand::Reg(Reg::Virtual(to), _), Operand::Reg(Reg::Virtual(from), _)]) => Some((to, from)),
        _ => None,
    }
}

/// The results and inputs of `inst` that are tied and virtual.
fn tied_pairs(inst: &Inst) -> impl Iterator<Item = (VReg, VReg)> {
    inst.operands.iter().filter_map(|operand| match *operand {
        Operand::Reg(Reg::Virtual(input), Role::Tied(to)) => match inst.operands[usize::from(to)] {
            Operand::Reg(Reg::Virtual(result), _) => Some((result, input)),
            _ => None,
        },
        _ => None,
    })
}

/// The position and register of the input that may change places with the tied one, if there are just those two.
pub(super) fn commuted_input(inst: &Inst) -> Option<(usize, VReg)> {
    if !inst.effects.contains(Effects::COMMUTES) || inst.uses().count() != 2 {
        return None;
    }
    let mut found = None;
    for (position, operand) in inst.operands.iter().enumerate() {
        match *operand {
            Operand::Reg(_, Role::EarlyDef) => return None,
            Operand::Reg(Reg::Virtual(reg), Role::Use) => found = Some((position, reg)),
            _ => {}
        }
    }
    found
}

/// A tied input that stays out of its result's web is copied there just before the instruction. So the result
/// starts early, unless that copy could not overwrite another input. `occurrences` are those of `inst`.
fn protect_inputs(inst: &Inst, occurrences: &mut [Occurrence], rank: Rank, index: u32) {
    let place = |position: usize| {
        let is_virtual = |operand: &&Operand| matches!(operand, Operand::Reg(Reg::Virtual(_), _));
        is_virtual(&&inst.operands[position]).then(|| inst.operands[..position].iter().filter(is_virtual).count())
    };
    for (position, &operand) in inst.operands.iter().enumerate() {
        let Operand::Reg(tied, Role::Tied(to)) = operand else { continue };
        let result = place(to.into());
        let starts_early = result.is_some_and(|result| occurrences[result].extent.start == 2 * index)
            || matches!(inst.operands[usize::from(to)], Operand::Reg(_, Role::EarlyDef))
            || commuted_input(inst).is_none() && inst.uses().any(|other| other != tied);
        if let (true, Some(result)) = (starts_early, result) {
            occurrences[result].extent.start = 2 * index;
        }
        if let (true, Some(input)) = (starts_early, place(position)) {
            occurrences[input] = Occurrence::read(occurrences[input].reg, rank, 2 * index - 1);
        }
    }
}
