//! The checks that need a whole body: phis against predecessors, and definitions before uses.
//! Types were checked as each instruction was read.

use super::{BlockId, Body, Incoming, Inst, Module, Operand, ValueId};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::graph::{Dominators, Graph, Groups};
use crate::support::index::{Idx, IndexVec};

const ENTRY: BlockId = BlockId(0);

/// Also sorts the entries of each phi.
pub(super) fn verify(module: &Module<'_>, body: &mut Body) -> Result<()> {
    let mut edges = Vec::with_capacity(2 * body.blocks.len());
    for block in body.blocks.ids() {
        body.successors(block).for_each(|successor| edges.push((successor.index(), block)));
    }
    let predecessors = Groups::new(body.blocks.len(), edges.iter().copied());
    if let [from, ..] = *predecessors.get(ENTRY.index()) {
        return Err(error(body, body[from].terminator, "the entry block cannot be the target of a branch"));
    }
    for block in body.blocks.ids() {
        for id in body[block].values() {
            let Inst::Phi(list) = body[id].inst else { break };
            body[list].sort_by_key(|incoming| incoming.block);
            check_phi(module, body, id, &body[list], predecessors.get(block.index()))?;
        }
    }
    let graph = Graph::new(body.blocks.len(), ENTRY, |block| body.successors(block));
    let dominators = Dominators::new(&graph);
    body.flow = Some((graph, dominators));
    check_uses(module, body)
}

fn error(body: &Body, id: ValueId, message: impl Into<String>) -> Problem {
    Problem::error(Span::at(body[id].offset), message)
}

fn block_name(module: &Module<'_>, body: &Body, block: BlockId) -> String {
    match module.source(body[block].name) {
        "" if block == ENTRY => "the entry block".into(),
        "" => "an unnamed block".into(),
        name => format!("`%{name}`"),
    }
}

/// Both lists are sorted.
fn check_phi(module: &Module<'_>, body: &Body, phi: ValueId, incoming: &[Incoming], from: &[BlockId]) -> Result<()> {
    let name = |block| block_name(module, body, block);
    for position in 0..incoming.len().max(from.len()) {
        let message = match (incoming.get(position).map(|entry| entry.block), from.get(position).copied()) {
            (listed, actual) if listed == actual => continue,
            (listed, Some(actual)) if listed.is_none_or(|listed| listed > actual) => {
                format!("this phi lacks a value for an edge from {}", name(actual))
            }
            (listed, _) => {
                format!("this phi has a value for an edge from {} that does not exist", name(listed.unwrap_or(ENTRY)))
            }
        };
        return Err(error(body, phi, message));
    }
    match incoming.windows(2).find(|pair| pair[0].block == pair[1].block && !same(module, pair[0].value, pair[1].value))
    {
        Some(pair) => Err(error(body, phi, format!("this phi has different values for {}", name(pair[0].block)))),
        None => Ok(()),
    }
}

/// Pooled constants other than numbers get the benefit of the doubt.
fn same(module: &Module<'_>, a: Operand, b: Operand) -> bool {
    match (a, b) {
        (Operand::Constant(_), Operand::Constant(_)) => module.bit_pattern(a) == module.bit_pattern(b),
        _ => a == b,
    }
}

fn check_uses(module: &Module<'_>, body: &Body) -> Result<()> {
    let (graph, dominators) = (body.graph(), body.dominators());
    let mut homes = IndexVec::<ValueId, BlockId>::filled(ENTRY, body.values.len());
    for (id, block) in body.blocks.entries() {
        (*homes)[block.first.index()..=block.terminator.index()].fill(id);
    }
    if body.has_exceptions {
        check_landing_pads(body)?;
        check_invoked_results(body)?;
    }
    for (block, extent) in body.blocks.entries() {
        let (is_reachable, mut past_phis) = (graph.is_reachable(block), false);
        for id in extent.values() {
            let mut missing = None;
            match &body[id].inst {
                Inst::Phi(_) if past_phis => {
                    return Err(error(body, id, "a phi must come before the other instructions of its block"));
                }
                Inst::Phi(list) => {
                    for entry in &body[*list] {
                        if let Operand::Local(value) = entry.value
                            && graph.is_reachable(entry.block)
                            && !dominators.dominates(homes[value], entry.block)
                        {
                            missing = Some(value);
                        }
                    }
                }
                inst => {
                    past_phis = true;
                    body.for_each_operand(inst, |operand| {
                        let Operand::Local(value) = operand else { return };
                        let home = homes[value];
                        if is_reachable && if home == block { value >= id } else { !dominators.dominates(home, block) }
                        {
                            missing = Some(value);
                        }
                    });
                }
            }
            if let Some(value) = missing {
                let definition = &module.text[body[value].offset as usize..];
                let name = definition.starts_with('%').then(|| definition.split('=').next()).flatten();
                let name = name.map_or("a value".into(), |name| format!("`{}`", name.trim_end()));
                return Err(error(body, id, format!("{name} is not defined on every path to this use"))
                    .note(format_args!("it is defined in {}", block_name(module, body, homes[value]))));
            }
        }
    }
    Ok(())
}

/// A block begins with a `landingpad` exactly if the edges into it are those of exceptions.
fn check_landing_pads(body: &Body) -> Result<()> {
    let is_landing_pad = |value: ValueId| matches!(body[value].inst, Inst::LandingPad(_));
    let is_pad: IndexVec<BlockId, bool> =
        body.blocks.ids().map(|id| is_landing_pad(body.first_past_phis(id))).collect();
    for (id, block) in body.blocks.entries() {
        let first = body.first_past_phis(id);
        if let Some(late) = block.values().find(|&value| is_landing_pad(value) && (value != first || id == ENTRY)) {
            return Err(error(body, late, "a `landingpad` must begin a block that an `invoke` unwinds to"));
        }
        let is_invoke = matches!(body[block.terminator].inst, Inst::Invoked(_));
        for (position, successor) in body.successors(id).enumerate() {
            let message = match (is_invoke && position == 1, is_pad[successor]) {
                (true, false) => "this `invoke` unwinds to a block that does not begin with a `landingpad`",
                (false, true) => "only an exception can lead to a block with a `landingpad`",
                _ => continue,
            };
            return Err(error(body, block.terminator, message));
        }
    }
    Ok(())
}

/// The result of an `invoke` is used only past the edge by which it returns.
fn check_invoked_results(body: &Body) -> Result<()> {
    let (graph, dominators) = (body.graph(), body.dominators());
    let has_one_entry = |block: BlockId| {
        graph.predecessors(block).iter().filter(|&&from| !dominators.dominates(block, from)).count() == 1
    };
    let has_one_entry: IndexVec<BlockId, bool> =
        body.blocks.ids().map(|block| graph.is_reachable(block) && has_one_entry(block)).collect();
    let mut edges = IndexVec::<ValueId, _>::filled(None, body.values.len());
    for &from in graph.order() {
        if let Inst::Invoked([normal, _]) = body[body[from].terminator].inst {
            edges[ValueId(body[from].terminator.0 - 1)] = Some((from, normal));
        }
    }
    let edge_of = |operand| if let Operand::Local(value) = operand { edges[value] } else { None };
    let is_past = |(_, normal): (BlockId, BlockId), block| has_one_entry[normal] && dominators.dominates(normal, block);
    for &block in graph.order() {
        for id in body[block].values() {
            let mut is_sound = true;
            match &body[id].inst {
                Inst::Phi(list) => {
                    for entry in body[*list].iter().filter(|entry| graph.is_reachable(entry.block)) {
                        let arrives = |edge| edge == (entry.block, block) || is_past(edge, entry.block);
                        is_sound &= edge_of(entry.value).is_none_or(arrives);
                    }
                }
                inst => {
                    body.for_each_operand(inst, |used| is_sound &= edge_of(used).is_none_or(|it| is_past(it, block)))
                }
            }
            if !is_sound {
                return Err(error(body, id, "this uses the result of an `invoke` that may have thrown"));
            }
        }
    }
    Ok(())
}
