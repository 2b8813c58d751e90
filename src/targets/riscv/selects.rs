//! Expands a run of `SELECT`s on one condition into a branch and moves.

use super::emit::copy;
use super::isa::op::*;
use super::isa::opposite;
use super::isa::reg::ZERO;
use super::pseudos::{SELECT_D, SELECT_S};
use crate::dag::Cond;
use crate::hooks::Stream;
use crate::mc::Opcode;
use crate::mir::{Inst, Operand};
use crate::targets::common::select_runs::SelectRow;

fn branch_on(cond: Cond) -> Opcode {
    match cond {
        Cond::Eq => BEQ,
        Cond::Ne => BNE,
        Cond::Lt => BLT,
        Cond::Ge => BGE,
        Cond::Ult => BLTU,
        _ => BGEU,
    }
}

/// Returns how many instructions it has emitted.
pub(super) fn emit(insts: &[Inst], stream: &mut Stream) -> usize {
    let row = SelectRow { opcode: insts[0].opcode, condition: 1..4, if_true: 4, if_false: 5 };
    let run = row.run(insts);
    let [left, right] = [1, 2].map(|at| stream.operand(insts[0].operands[at]));
    let Operand::Imm(code) = insts[0].operands[3] else { unreachable!("a condition is a number") };
    let (branch, left, right) = match Cond::ALL[code as usize] {
        cond @ (Cond::Gt | Cond::Le | Cond::Ugt | Cond::Ule) => (branch_on(cond.swapped()), right, left),
        cond => (branch_on(cond), left, right),
    };
    let emit_moves = |outcome, stream: &mut Stream| {
        for (to, from) in run.moves(outcome) {
            let [to, from] = [Operand::def(to), from].map(|operand| stream.operand(operand));
            match row.opcode {
                SELECT_S => stream.out.inst(FSGNJ_S, &[to, from, from]),
                SELECT_D => stream.out.inst(FSGNJ_D, &[to, from, from]),
                _ => copy(stream.out, to, from),
            }
        }
    };
    let end = stream.out.temporary("select");
    if let Some(outcome) = run.leading_outcome(|_| true) {
        let skip = if outcome { branch } else { opposite(branch).expect("every branch has an opposite") };
        emit_moves(outcome, stream);
        stream.out.inst(skip, &[left, right, end.into()]);
        emit_moves(!outcome, stream);
    } else {
        let taken = stream.out.temporary("select");
        stream.out.inst(branch, &[left, right, taken.into()]);
        emit_moves(false, stream);
        stream.out.inst(JAL, &[ZERO.into(), end.into()]);
        stream.out.define(taken);
        emit_moves(true, stream);
    }
    stream.out.define(end);
    run.selects.len()
}
