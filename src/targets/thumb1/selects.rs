//! Expands each run of `SELECT`s on one condition into a branch over moves, once registers are known.

use smallvec::smallvec;

use super::costs::invert;
use super::isa::op::B_COND;
use super::pseudos::{BR_IF, LI, SELECT, SELECT_FLAGS, inst};
use crate::hooks::Target;
use crate::mir::{Block, BlockId, Edge, Flow, Function, Inst, Operand};
use crate::targets::common::select_runs::{Run, SelectRow};

const ROW: SelectRow = SelectRow { opcode: SELECT, if_true: 1, if_false: 2, condition: 3..7 };
const FLAGS_ROW: SelectRow = SelectRow { opcode: SELECT_FLAGS, condition: 3..4, ..ROW };
/// The chance given to the moves that a branch skips. Being the likelier way keeps them in line.
const CHANCE_OF_MOVES: f32 = 0.6;

pub(super) fn expand_selects(function: &mut Function, _: &dyn Target) {
    for first in std::mem::take(&mut function.layout) {
        function.layout.push(first);
        if !function.blocks[first].insts.iter().any(is_select) {
            continue;
        }
        let block = &mut function.blocks[first];
        let (insts, successors) = (std::mem::take(&mut block.insts), std::mem::take(&mut block.successors));
        let (mut rest, mut current) = (&insts[..], first);
        while let [next, others @ ..] = rest {
            if is_select(next) {
                // A select that reads flags cannot tell from its operands whose those are.
                let run = if next.opcode == SELECT { ROW.run(rest) } else { FLAGS_ROW.run(&rest[..1]) };
                current = expand(function, current, &run);
                rest = &rest[run.selects.len()..];
            } else {
                function.blocks[current].insts.push(next.clone());
                rest = others;
            }
        }
        function.blocks[current].successors = successors;
    }
}

fn is_select(inst: &Inst) -> bool {
    matches!(inst.opcode, SELECT | SELECT_FLAGS)
}

/// Ends the block `start` with the branch of `run`, and returns the block where the two ways meet.
fn expand(function: &mut Function, start: BlockId, run: &Run) -> BlockId {
    let Inst { origin, opcode, ref operands, .. } = run.selects[0];
    let code = |outcome| {
        run.moves(outcome).map(move |(to, from)| {
            let change = from.reg().map_or_else(|| inst(LI, &[Operand::def(to), from]), |from| Inst::copy(to, from));
            Inst { origin, ..change }
        })
    };
    // Making a constant would overwrite flags that are already set.
    let has_flags = opcode == SELECT_FLAGS;
    let leading = run.leading_outcome(|source| source.reg().is_some() || !has_flags);
    let when_taken = leading.unwrap_or(true);

    let flow = Flow { heads_loop: false, ..function.blocks[start].flow };
    let end = function.blocks.push(Block { flow, ..Block::default() });
    let mut detour = |outcome| {
        let share = if outcome == when_taken { 1.0 - CHANCE_OF_MOVES } else { CHANCE_OF_MOVES };
        let block = function.new_block_between(start, end, share);
        function.blocks[block].insts.splice(..0, code(outcome));
        block
    };
    let (next, taken) = (detour(!when_taken), if leading.is_some() { end } else { detour(when_taken) });
    function.layout.push(end);

    let mut branch = inst(if has_flags { B_COND } else { BR_IF }, &operands[ROW.condition.start..]);
    branch.operands.insert(usize::from(has_flags), Operand::Block(taken));
    if !when_taken {
        invert(&mut branch);
    }
    let block = &mut function.blocks[start];
    block.insts.extend(leading.into_iter().flat_map(code));
    block.insts.extend([branch, Inst::jump(next)].map(|inst| Inst { origin, ..inst }));
    block.successors =
        smallvec![Edge { to: taken, weight: 1.0 - CHANCE_OF_MOVES }, Edge { to: next, weight: CHANCE_OF_MOVES }];
    end
}
