//! Joins two instructions into one of Zcmp's: moves to or from both `a0` and `a1`, and a return of zero.

use super::isa::op::{CM_MVA01S, CM_MVSA01, CM_POPRET, CM_POPRETZ};
use super::isa::reg::{A0, A1, S0, S1, S2, S3, S4, S5, S6, S7};
use super::pseudos::{LI, inst};
use crate::hooks::Target;
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Function, Inst, Operand, Reg, generic};
use crate::passes::liveness::{Access, Convention};
use crate::passes::{close_gaps, take};

/// The saved registers that a paired move can name.
const NAMEABLE: RegSet = RegSet::of(&[S0, S1, S2, S3, S4, S5, S6, S7]);
/// How far apart the two instructions may be.
const WINDOW: usize = 12;

/// The result and the source of a copy.
fn copied(inst: &Inst) -> Option<(PhysReg, PhysReg)> {
    match (inst.opcode, &inst.operands[..]) {
        (generic::COPY, &[Operand::Reg(Reg::Physical(to), _), Operand::Reg(Reg::Physical(from), _)]) => {
            Some((to, from))
        }
        _ => None,
    }
}

/// One instruction that does both copies, neither of which then depends on the other.
fn joined(first: (PhysReg, PhysReg), second: (PhysReg, PhysReg)) -> Option<Inst> {
    let (def, read) = (Operand::def, Operand::read);
    let are_nameable = |low, high| NAMEABLE.contains(low) && NAMEABLE.contains(high);
    match (first, second) {
        ((A0, low), (A1, high)) | ((A1, high), (A0, low)) if are_nameable(low, high) => {
            Some(inst(CM_MVA01S, &[read(low), read(high), def(A0), def(A1)]))
        }
        ((low, A0), (high, A1)) | ((high, A1), (low, A0)) if are_nameable(low, high) && low != high => {
            Some(inst(CM_MVSA01, &[def(low), def(high), read(A0), read(A1)]))
        }
        _ => None,
    }
}

/// Whether a copy can change places with code that has the access `other`.
fn commutes((to, from): (PhysReg, PhysReg), other: Access) -> bool {
    !(other.read | other.written).contains(to) && !other.written.contains(from)
}

pub(super) fn pair_moves(function: &mut Function, target: &dyn Target) {
    if !function.notes.allows("pair_moves") {
        return;
    }
    let convention = Convention::of(target);
    for block in function.blocks.iter_mut() {
        let (insts, mut has_gaps) = (&mut block.insts, false);
        for start in 0..insts.len() {
            let Some(first) = copied(&insts[start]) else { continue };
            let mut between = Access::default();
            for end in start + 1..insts.len().min(start + WINDOW) {
                if let Some(second) = copied(&insts[end])
                    && let Some(both) = joined(first, second)
                    && (commutes(first, between) || commutes(second, between))
                {
                    let (kept, dropped) = if commutes(first, between) { (end, start) } else { (start, end) };
                    function.notes.rewrote("pair_moves", [insts[start].origin, insts[end].origin]);
                    insts[kept] = Inst { origin: take(&mut insts[dropped]).origin, ..both };
                    has_gaps = true;
                    break;
                }
                if insts[end].opcode == generic::INLINE_ASM {
                    break;
                }
                between = between.then(convention.access(&insts[end]));
            }
        }
        if has_gaps {
            close_gaps(insts);
        }
    }
}

/// A jump to a `cm.popret` becomes a copy of it, which is no longer, and a `li a0, 0` joins the one that follows it.
pub(super) fn shorten_returns(function: &mut Function, target: &dyn Target) {
    if !function.notes.allows("shorten_return") {
        return;
    }
    let (convention, mut has_lost_edges) = (Convention::of(target), false);
    for index in 0..function.layout.len() {
        let (id, next) = (function.layout[index], function.layout.get(index + 1));
        let block = &function.blocks[id];
        let Some((last, body)) = block.insts.split_last() else { continue };
        let (exit, is_jump) = match (last.opcode, &block.successors[..]) {
            (generic::JUMP, [edge]) if block.first_terminator() == body.len() => {
                (&function.blocks[edge.to].insts[0], next != Some(&edge.to))
            }
            _ => (last, false),
        };
        if exit.opcode != CM_POPRET {
            continue;
        }
        let touches_result = |inst: &Inst| {
            let access = convention.access(inst);
            (access.read | access.written).contains(A0)
        };
        let is_zero = |&at: &usize| body[at].opcode == LI && body[at].operands[1] == Operand::Imm(0);
        let zero = body.iter().rposition(touches_result).filter(is_zero);
        if zero.is_none() && !is_jump {
            continue;
        }
        let mut exit = exit.clone();
        let block = &mut function.blocks[id];
        if let Some(log) = function.notes.log().filter(|_| !block.successors.is_empty()) {
            log.copied("shorten_return", &mut exit);
        }
        if let Some(at) = zero {
            function.notes.rewrote("shorten_return", [exit.origin, block.insts.remove(at).origin]);
            exit.opcode = CM_POPRETZ;
            exit.operands.retain(|operand| *operand != Operand::read(A0));
            exit.operands.push(Operand::def(A0));
        }
        has_lost_edges |= !block.successors.is_empty();
        block.successors.clear();
        *block.insts.last_mut().expect("the block has an exit") = exit;
    }
    if has_lost_edges {
        function.remove_unreachable_blocks();
    }
}
