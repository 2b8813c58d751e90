//! Expands a run of `SELECT`s on one condition into a branch and moves.

use super::emit::copy;
use super::isa::op::JAL;
use super::isa::opposite;
use super::isa::reg::ZERO;
use super::pseudos::SELECT;
use crate::hooks::Stream;
use crate::mc::Opcode;
use crate::mir::{Inst, Operand};
use crate::targets::common::select_runs::SelectRow;

const ROW: SelectRow = SelectRow { opcode: SELECT, condition: 1..4, if_true: 4, if_false: 5 };

/// Returns how many instructions it has emitted.
pub(super) fn emit(insts: &[Inst], stream: &mut Stream) -> usize {
    let run = ROW.run(insts);
    let [left, right] = [1, 2].map(|at| stream.operand(insts[0].operands[at]));
    let Operand::Imm(branch) = insts[0].operands[3] else { unreachable!("a condition is an opcode") };
    let branch = Opcode(branch as u16);
    let emit_moves = |outcome, stream: &mut Stream| {
        for (to, from) in run.moves(outcome) {
            let [to, from] = [Operand::def(to), from].map(|operand| stream.operand(operand));
            copy(stream.out, to, from);
        }
    };
    let end = stream.out.temporary("select");
    if let Some(outcome) = run.leading_outcome(|_| true) {
        let skip = if outcome { branch } else { opposite(branch).expect("a condition is the opcode of a branch") };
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
