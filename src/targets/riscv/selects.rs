//! Expands a run of `SELECT`s on one condition into a branch and moves.

use smallvec::SmallVec;

use super::emit::copy;
use super::isa::op::JAL;
use super::isa::opposite;
use super::isa::reg::ZERO;
use super::pseudos::SELECT;
use crate::hooks::Stream;
use crate::mc::{Builder, Opcode, Operand};
use crate::mir::{self, Inst};

const MAX_RUN: usize = 8;

/// The result and the source of each select, for one outcome of the condition.
type Moves = SmallVec<[(Operand, Operand); MAX_RUN]>;

/// Returns how many instructions it has emitted.
pub(super) fn emit(insts: &[Inst], stream: &mut Stream) -> usize {
    let condition = |inst: &Inst| [1, 2, 3].map(|at| stream.operand(inst.operands[at]));
    let [left, right, _] = condition(&insts[0]);
    let (mut if_true, mut if_false) = (Moves::new(), Moves::new());
    for inst in
        insts.iter().take(MAX_RUN).take_while(|inst| inst.opcode == SELECT && condition(inst) == condition(&insts[0]))
    {
        let [to, x, y] = [0, 4, 5].map(|at| stream.operand(inst.operands[at]));
        if_true.push((to, x));
        if_false.push((to, y));
        if to == left || to == right {
            break;
        }
    }
    let mir::Operand::Imm(branch) = insts[0].operands[3] else { unreachable!("a condition is an opcode") };
    let branch = Opcode(branch as u16);
    let inverse = opposite(branch).expect("a condition is the opcode of a branch");

    // One side's moves can run before the branch if they disturb neither it nor the other side.
    let can_lead = |first: &Moves, other: &Moves| {
        changes(first).all(|(to, _)| to != left && to != right && other.iter().all(|&(_, from)| from != to))
    };
    let sides = [(branch, &if_true, &if_false), (inverse, &if_false, &if_true)];
    let leading = sides.into_iter().filter(|side| can_lead(side.1, side.2)).min_by_key(|side| changes(side.1).count());
    let out = &mut *stream.out;
    let end = out.temporary("select");
    if let Some((skip, first, other)) = leading {
        moves(out, first);
        out.inst(skip, &[left, right, end.into()]);
        moves(out, other);
    } else {
        let taken = out.temporary("select");
        out.inst(branch, &[left, right, taken.into()]);
        moves(out, &if_false);
        out.inst(JAL, &[ZERO.into(), end.into()]);
        out.define(taken);
        moves(out, &if_true);
    }
    out.define(end);
    if_true.len()
}

fn changes(moves: &Moves) -> impl Iterator<Item = (Operand, Operand)> {
    moves.iter().copied().filter(|(to, from)| to != from)
}

fn moves(out: &mut Builder, moves: &Moves) {
    changes(moves).for_each(|(to, from)| copy(out, to, from));
}
