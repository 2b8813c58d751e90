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
    body.graph = Some(Graph::new(body.blocks.len(), ENTRY, |block| body.successors(block)));
    check_uses(module, body)
}

pub(super) fn needs_exceptions(at: Span, opcode: &str) -> Problem {
    Problem::error(at, format!("`{opcode}` needs exceptions, which are not supported"))
        .help("compile with clang's -fno-exceptions or rustc's -C panic=abort")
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
    let graph = body.graph();
    let dominators = Dominators::new(graph);
    let mut homes = IndexVec::<ValueId, BlockId>::filled(ENTRY, body.values.len());
    for (id, block) in body.blocks.entries() {
        (*homes)[block.first.index()..=block.terminator.index()].fill(id);
    }
    if let Some(&resume) = body.resumes.iter().find(|&&resume| graph.is_reachable(homes[resume])) {
        return Err(needs_exceptions(Span::at(body[resume].offset), "resume"));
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
