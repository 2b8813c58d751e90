//! Expands each run of `SELECT`s on one condition into a branch over moves, once registers are known.

use smallvec::smallvec;

use super::pseudos::{BR_IF, LI, SELECT, immediate, inst};
use crate::hooks::Target;
use crate::mc::Effects;
use crate::mir::{Block, BlockId, Edge, Flow, Function, Inst, Operand};
use crate::targets::common::arm_conditions::Code;
use crate::targets::common::select_runs::{Run, SelectRow};

const ROW: SelectRow = SelectRow { opcode: SELECT, if_true: 1, if_false: 2, condition: 3..7 };
/// The chance given to the moves that a branch skips. Being the likelier way keeps them in line.
const CHANCE_OF_MOVES: f32 = 0.6;

pub(super) fn expand_selects(function: &mut Function, _: &dyn Target) {
    for first in std::mem::take(&mut function.layout) {
        function.layout.push(first);
        if function.blocks[first].insts.iter().all(|inst| inst.opcode != SELECT) {
            continue;
        }
        let block = &mut function.blocks[first];
        let (insts, successors) = (std::mem::take(&mut block.insts), std::mem::take(&mut block.successors));
        let (mut rest, mut current) = (&insts[..], first);
        while let [next, others @ ..] = rest {
            if next.opcode == SELECT {
                // A select that reads flags cannot tell from its operands whose those are.
                let run = ROW.run(if next.effects.contains(Effects::READS_FLAGS) { &rest[..1] } else { rest });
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

/// Ends the block `start` with the branch of `run`, and returns the block where the two ways meet.
fn expand(function: &mut Function, start: BlockId, run: &Run) -> BlockId {
    let Inst { origin, effects, ref operands, .. } = run.selects[0];
    let code = |outcome| {
        run.moves(outcome).map(move |(to, from)| {
            let change = from.reg().map_or_else(|| inst(LI, &[Operand::def(to), from]), |from| Inst::copy(to, from));
            Inst { origin, ..change }
        })
    };
    // Making a constant would overwrite flags that are already set.
    let has_flags = effects.contains(Effects::READS_FLAGS);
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

    let cond = Code(immediate(&run.selects[0], ROW.condition.start));
    let mut branch = inst(BR_IF, &[Operand::Block(taken), if when_taken { cond } else { cond.inverse() }.into()]);
    branch.operands.extend_from_slice(&operands[ROW.condition.start + 1..]);
    branch.effects.set(Effects::READS_FLAGS, has_flags);
    let block = &mut function.blocks[start];
    block.insts.extend(leading.into_iter().flat_map(code));
    block.insts.extend([branch, Inst::jump(next)].map(|inst| Inst { origin, ..inst }));
    block.successors =
        smallvec![Edge { to: taken, weight: 1.0 - CHANCE_OF_MOVES }, Edge { to: next, weight: CHANCE_OF_MOVES }];
    end
}
