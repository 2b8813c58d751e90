//! Cleans up after allocation: drops what is dead, and sinks what only one successor needs.
//!
//! The allocator reads past its own copies, so this moves the copies of arguments into saved registers below a
//! function's early exits, which is what lets the prologue move there too.

use super::liveness::{Access, Convention, live_out, solve};
use super::movable::{close_gaps, is_removable, take};
use crate::hooks::Registers;
use crate::mc::Effects;
use crate::mir::{Function, Goal, generic};
use crate::support::index::IndexVec;

pub(super) fn clean_up(function: &mut Function, target: &dyn Registers) {
    let entry = function.entry();
    function.blocks[entry].insts.retain(|inst| inst.opcode != generic::ENTRY);
    if function.goal != Goal::CompileTime {
        drop_and_sink(function, target);
    }
}

fn drop_and_sink(function: &mut Function, target: &dyn Registers) {
    let (graph, convention) = (function.graph(), Convention::before_frame(target));
    // Those of all the instructions, the last block first. They are taken from the end as they are needed.
    let mut accesses = Vec::with_capacity(function.blocks.iter().map(|block| block.insts.len()).sum());
    let mut lengths = IndexVec::filled(0, function.blocks.len());
    let mut summaries = IndexVec::filled(Access::default(), function.blocks.len());
    for &id in graph.order().iter().rev() {
        let (insts, start) = (&function.blocks[id].insts, accesses.len());
        accesses.extend(insts.iter().map(|inst| convention.access(inst)));
        summaries[id] = accesses[start..].iter().fold(Access::default(), |all, &next| all.then(next));
        lengths[id] = insts.len();
    }
    let mut live_in = solve(function, &graph, &summaries);

    let reserved = target.reserved(&function.frame);
    let changing = reserved - target.constant_registers();
    let mut sunk = [Vec::new(), Vec::new()];
    let [may_drop, may_sink] = ["drop_dead_write", "sink_past_branch"].map(|name| function.notes.allows(name));
    for &id in graph.order() {
        let block = &function.blocks[id];
        let ways = match block.successors[..] {
            [first, second] if may_sink && function.can_retarget(id) => Some([first.to, second.to]),
            _ => None,
        };
        // How many instructions have sunk to the top of this block.
        let arrivals = block.insts.len() - lengths[id];
        let mut live = live_out(function, id, &live_in);
        // What the instructions that stay below this point read or write, and what they write.
        let (mut touched, mut written) = (reserved, changing);
        let (is_entry, mut has_gaps) = (id == function.entry(), false);
        let insts = &mut function.blocks[id].insts;
        for at in (0..insts.len()).rev() {
            let known = if at >= arrivals { accesses.pop() } else { None };
            let access = known.unwrap_or_else(|| convention.access(&insts[at]));
            if may_drop && is_removable(insts, at) && !access.written.meets(live | reserved) {
                function.notes.rewrote("drop_dead_write", [take(&mut insts[at]).origin]);
                has_gaps = true;
                continue;
            }
            live = access.live_before(live);
            let Some(ways) = ways else { continue };
            if Effects::COMMUTES.contains(insts[at].effects)
                & !access.written.meets(touched)
                & !access.read.meets(written)
                && let needs = ways.map(|to| live_in[to].meets(access.written))
                && needs[0] != needs[1]
                && let way = usize::from(needs[1])
                && (graph.predecessors(ways[way]).len() == 1
                    || function.goal == Goal::Speed && is_entry && access.written.meets(target.callee_saved()))
            {
                function.notes.rewrote("sink_past_branch", [insts[at].origin]);
                sunk[way].push(take(&mut insts[at]));
                live_in[ways[way]] |= access.read;
                has_gaps = true;
            } else {
                touched |= access.read | access.written;
                written |= access.written;
            }
        }
        if has_gaps {
            close_gaps(insts);
            for (to, insts) in ways.into_iter().flatten().zip(&mut sunk).filter(|(_, insts)| !insts.is_empty()) {
                let to = if graph.predecessors(to).len() == 1 { to } else { function.split_edge(id, to) };
                function.blocks[to].insts.splice(..0, insts.drain(..).rev());
            }
        }
    }
}
