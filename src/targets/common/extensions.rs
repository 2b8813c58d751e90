//! Follows 32-bit values through the 64-bit registers of a function in SSA form, by the meanings of its instructions.

use super::flow::{phi_pairs, spread, undefined_phis};
use crate::mc::PhysReg;
use crate::mir::{Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::rules::meaning::{Halves, HalvesTable};
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

pub(crate) fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.insts)
}

#[inline]
fn halves(inst: &Inst, table: &HalvesTable) -> Halves {
    if inst.opcode == generic::COPY {
        return Halves { extended: 1, sources: 2, ignored: 0, passed: 2 };
    }
    table.of(inst.opcode, &|position| {
        if let Operand::Imm(value) = *inst.operands.get(usize::from(position))? { Some(value) } else { None }
    })
}

/// Each operand, with the bit that stands for it in [`Halves`]. A tied input has that of its result.
fn operands(inst: &Inst) -> impl Iterator<Item = (u8, Operand)> {
    inst.operands.iter().enumerate().map(|(position, &operand)| {
        let position = if let Operand::Reg(_, Role::Tied(result)) = operand { result.into() } else { position };
        (1u8.checked_shl(position as u32).unwrap_or(0), operand)
    })
}

/// What gives a register its value: an instruction, by the operand with this bit, or one input of a phi.
#[derive(Clone, Copy)]
enum Maker<'a> {
    Inst(&'a Inst, u8),
    Phi(VReg),
}

/// Turns each extension of a word that is extended already into a copy. `extended_by` gives the input of an instruction
/// that is such an extension.
pub(crate) fn drop_repeated(
    function: &mut Function,
    table: &HalvesTable,
    zero: PhysReg,
    extended_by: impl Fn(&Inst) -> Option<VReg>,
) {
    let mut pending = Vec::from_iter(insts(function).filter_map(&extended_by));
    if pending.is_empty() {
        return;
    }
    let mut makers = Vec::with_capacity(function.classes.len());
    makers.extend(phi_pairs(function).map(|(result, input)| (result.index(), Maker::Phi(input))));
    for inst in insts(function) {
        for (bit, operand) in operands(inst) {
            match operand {
                Operand::Reg(Reg::Virtual(result), role) if role.is_def() => {
                    makers.push((result.index(), Maker::Inst(inst, bit)))
                }
                _ => {}
            }
        }
    }
    let makers = Groups::new(function.classes.len(), makers.iter().copied());

    // A value is taken to be extended until one that it depends on turns out not to be.
    let (mut arbitrary, mut flows) = (undefined_phis(function), Vec::new());
    let mut is_seen = IndexVec::filled(false, function.classes.len());
    while let Some(result) = pending.pop() {
        if std::mem::replace(&mut is_seen[result], true) {
            continue;
        }
        let known_flows = flows.len();
        for &maker in makers.get(result.index()) {
            let (inst, bit) = match maker {
                Maker::Inst(inst, bit) => (inst, bit),
                Maker::Phi(input) => {
                    flows.push((input, result));
                    continue;
                }
            };
            let Halves { extended, sources, .. } = halves(inst, table);
            arbitrary.extend((extended & bit == 0).then_some(result));
            for (_, source) in operands(inst).filter(|(bit, _)| sources & bit != 0) {
                match source {
                    Operand::Reg(_, role) if role.is_def() => {}
                    Operand::Reg(Reg::Virtual(source), _) => flows.push((source, result)),
                    Operand::Reg(Reg::Physical(reg), _) if reg == zero => {}
                    Operand::Imm(value) if table.is_extended(value) => {}
                    _ => arbitrary.push(result),
                }
            }
        }
        pending.extend(flows[known_flows..].iter().map(|&(source, _)| source));
    }
    let is_arbitrary = spread(function, arbitrary, &flows);
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Some((to, from)) =
            extended_by(inst).filter(|&from| !is_arbitrary[from]).and_then(|from| Some((inst.defs().next()?, from)))
        {
            *inst = Inst { origin: inst.origin, ..Inst::copy(to, from) };
        }
    }
}

/// The registers whose upper half may matter.
pub(crate) fn read_whole(function: &Function, table: &HalvesTable) -> IndexVec<VReg, bool> {
    let (mut whole, mut flows) = (Vec::new(), Vec::from_iter(phi_pairs(function)));
    for inst in insts(function) {
        let mut known = None;
        for (bit, operand) in operands(inst) {
            let Operand::Reg(Reg::Virtual(input), Role::Use | Role::Tied(_) | Role::Hinted(_)) = operand else {
                continue;
            };
            let Halves { ignored, passed, .. } = *known.get_or_insert_with(|| halves(inst, table));
            match inst.operands[0] {
                _ if ignored & bit != 0 => {}
                Operand::Reg(Reg::Virtual(result), _) if passed & bit != 0 => flows.push((result, input)),
                _ => whole.push(input),
            }
        }
    }
    spread(function, whole, &flows)
}
