//! Makes the exits of each `asm goto` follow its text directly.
//!
//! Until now the statement has been an ordinary instruction, and its `ASM_EXIT`s have been branches at the end of its
//! block. So no other pass knows that control can leave in the middle of a block, and any may put code in between:
//! copies and stores of the outputs, reloads, or whatever else. That code must run on every way out, so each label
//! gets a block with a copy of it.

use super::jumps::destination;
use crate::mir::{Block, BlockId, Edge, Function, Inst, generic};

pub(super) fn join_exits_to_statements(function: &mut Function) {
    for id in std::mem::take(&mut function.layout) {
        // The last statement of a block comes first, so that the others find the rest of the block finished.
        let mut followers = Vec::new();
        let mut end = function.blocks[id].insts.len();
        let has_labels = |function: &Function, inst: &Inst| {
            inst.opcode == generic::INLINE_ASM && function.assembly(inst).labels() > 0
        };
        let has_exits = function.blocks[id].insts.iter().any(|inst| inst.opcode == generic::ASM_EXIT);
        while let Some(at) = function.blocks[id].insts[..end].iter().rposition(|inst| has_labels(function, inst)) {
            followers.push(split_after(function, id, at));
            end = at;
        }
        assert!(!has_exits || !followers.is_empty(), "an `asm goto` has been parted from its exits");
        function.layout.push(id);
        function.layout.extend(followers.into_iter().rev().flatten());
    }
}

/// Ends block `id` with the statement at `at` and one exit for each of its labels. Returns the new blocks in order.
fn split_after(function: &mut Function, id: BlockId, at: usize) -> Vec<BlockId> {
    let statement = &function.blocks[id].insts[at];
    let (origin, labels) = (statement.origin, function.assembly(statement).labels());
    let block = &mut function.blocks[id];
    let (flow, mut rest) = (block.flow, block.insts.split_off(at + 1));
    let successors = std::mem::take(&mut block.successors);
    // An exit that went where the block goes anyway has been dropped. If all have, later ones are not this statement's.
    let between = rest.iter().take_while(|inst| inst.opcode != generic::INLINE_ASM);
    let first_exit = between.clone().position(|inst| inst.opcode == generic::ASM_EXIT);
    let exits: Vec<_> = between.filter_map(Inst::as_asm_exit).collect();
    let chance = |to: BlockId| successors.iter().find(|edge| edge.to == to).map_or(0.0, |edge| edge.weight);

    let mut added = Vec::new();
    let mut add = |insts: Vec<Inst>, successors| {
        added.push(function.blocks.push(Block { insts, successors, flow, ..Block::default() }));
        added[added.len() - 1]
    };
    let mut destinations = vec![None; labels];
    let onward = match first_exit {
        None => add(rest, successors.clone()),
        Some(length) => {
            let end = rest.last().and_then(destination).expect("a jump follows the exits");
            rest.truncate(length);
            let mut way_to = |to: BlockId| match rest.is_empty() {
                true => to,
                false => add([&rest[..], &[Inst::jump(to)]].concat(), [Edge { to, weight: 1.0 }].into_iter().collect()),
            };
            let onward = way_to(end);
            exits
                .iter()
                .filter(|exit| exit.1 != end)
                .for_each(|&(label, to)| destinations[label] = Some((way_to(to), chance(to))));
            onward
        }
    };

    let block = &mut function.blocks[id];
    block.successors.push(Edge { to: onward, weight: 1.0 });
    for (label, way) in destinations.into_iter().enumerate() {
        let (to, weight) = way.unwrap_or((onward, 0.0));
        block.insts.push(Inst { origin, ..Inst::asm_exit(id.0.into(), label, to) });
        if block.successors.iter().all(|edge| edge.to != to) {
            block.successors.push(Edge { to, weight });
        }
    }
    block.insts.push(Inst::jump(onward));
    added
}
