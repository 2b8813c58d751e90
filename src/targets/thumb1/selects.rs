//! Expands each run of `SELECT`s on one condition into a branch over moves, once registers are known.

use smallvec::{SmallVec, smallvec};

use super::conditions::{ALREADY_SET, opposite};
use super::pseudos::{BR_IF, LI, SELECT, immediate, inst, register};
use crate::hooks::Target;
use crate::mc::{Effects, PhysReg};
use crate::mir::{Block, BlockId, Edge, Function, Inst, Operand};

const MAX_RUN: usize = 8;
/// Where the operands of a select's condition start.
const CONDITION: usize = 3;
/// The chance given to the moves that a branch skips. Being the likelier way keeps them in line.
const CHANCE_OF_MOVES: f32 = 0.6;

/// The result and the source of each select, for one outcome of the condition.
type Moves = SmallVec<[(PhysReg, Operand); MAX_RUN]>;

pub(super) fn expand_selects(function: &mut Function, _: &dyn Target) {
    for first in std::mem::take(&mut function.layout) {
        function.layout.push(first);
        if function.blocks[first].insts.iter().all(|inst| inst.opcode != SELECT) {
            continue;
        }
        let block = &mut function.blocks[first];
        let (insts, successors) = (std::mem::take(&mut block.insts), std::mem::take(&mut block.successors));
        let (mut rest, mut current) = (&insts[..], first);
        while let Some(next) = rest.first() {
            let length = run_length(rest);
            match length {
                0 => function.blocks[current].insts.push(next.clone()),
                _ => current = expand(function, current, &rest[..length]),
            }
            rest = &rest[length.max(1)..];
        }
        function.blocks[current].successors = successors;
    }
}

fn is_tested(select: &Inst, reg: PhysReg) -> bool {
    select.operands[CONDITION..].contains(&Operand::read(reg))
}

/// How many selects at the start of `insts` have one outcome.
fn run_length(insts: &[Inst]) -> usize {
    let continues = |pair: &&[Inst]| {
        pair[1].opcode == SELECT
            && pair[0].operands[CONDITION..] == pair[1].operands[CONDITION..]
            && immediate(&pair[0], CONDITION + 1) != ALREADY_SET
            && !is_tested(&pair[0], register(&pair[0], 0))
    };
    if insts[0].opcode == SELECT { 1 + insts.windows(2).take(MAX_RUN - 1).take_while(continues).count() } else { 0 }
}

fn changes(moves: &Moves) -> impl Iterator<Item = (PhysReg, Operand)> {
    moves.iter().copied().filter(|&(to, from)| from.reg() != Some(to.into()))
}

/// Ends the block `start` with the branch of `run`, and returns the block where the two ways meet.
fn expand(function: &mut Function, start: BlockId, run: &[Inst]) -> BlockId {
    let select = &run[0];
    let side = |position: usize| run.iter().map(|it| (register(it, 0), it.operands[position])).collect::<Moves>();
    let (if_true, if_false, cond) = (side(1), side(2), immediate(select, CONDITION));
    let code = |moves: &Moves| -> Vec<Inst> {
        let one = |(to, from): (PhysReg, Operand)| match from.reg() {
            Some(from) => Inst::copy(to, from),
            None => inst(LI, &[Operand::def(to), from]),
        };
        changes(moves).map(|change| Inst { origin: select.origin, ..one(change) }).collect()
    };

    // One side's moves can run before the branch if they disturb neither it nor the other side.
    let has_flags = select.effects.contains(Effects::READS_FLAGS);
    let can_lead = |first: &Moves, other: &Moves| {
        changes(first).all(|(to, from)| {
            !is_tested(select, to)
                && (from.reg().is_some() || !has_flags)
                && other.iter().all(|it| it.1.reg() != Some(to.into()))
        })
    };
    let sides = [(cond, &if_true, &if_false), (opposite(cond), &if_false, &if_true)];
    let leading = sides.into_iter().filter(|side| can_lead(side.1, side.2)).min_by_key(|side| changes(side.1).count());
    let (cond, when_taken, otherwise) = leading.unwrap_or(sides[0]);

    let end = function.blocks.push(Block::default());
    let mut detour = |moves: &Moves| {
        let block = function.new_block_to(end);
        function.blocks[block].insts.splice(..0, code(moves));
        block
    };
    let (next, taken) = (detour(otherwise), if leading.is_some() { end } else { detour(when_taken) });
    function.layout.push(end);

    let mut branch = inst(BR_IF, &[Operand::Block(taken), Operand::Imm(cond)]);
    branch.operands.extend_from_slice(&select.operands[CONDITION + 1..]);
    branch.effects.set(Effects::READS_FLAGS, has_flags);
    let block = &mut function.blocks[start];
    block.insts.extend(leading.into_iter().flat_map(|_| code(when_taken)));
    block.insts.extend([branch, Inst::jump(next)].map(|inst| Inst { origin: select.origin, ..inst }));
    block.successors =
        smallvec![Edge { to: taken, weight: 1.0 - CHANCE_OF_MOVES }, Edge { to: next, weight: CHANCE_OF_MOVES }];
    end
}
