//! The passes over machine code before and after register allocation.

mod asm_exits;
mod clean_up;
mod cse;
mod dead_code;
mod delay;
mod frames;
mod gather;
mod hoist;
mod jumps;
pub(crate) mod liveness;
mod movable;
mod outline;
mod placement;
mod postpone;
mod relax;
mod scavenge;
mod schedule;
mod shrink_wrap;
mod sink;
mod staged_operands;
mod tail_duplicate;
mod tail_merge;
mod unwinding;

pub(crate) use movable::{close_gaps, insert_all, take};
pub(crate) use outline::{Held, outline};
pub(crate) use unwinding::describe_frame;

use crate::hooks::{PassPoint, Target};
use crate::mir::{Cfg, Function, Goal};
use crate::support::index::IndexVec;

/// Runs a named pass on the function, and may time it, print the result or verify it.
pub(crate) type Runner<'a> = dyn FnMut(&'static str, &mut Function, &mut dyn FnMut(&mut Function)) + 'a;

/// How many times tails are merged at most. Each round can make more blocks end alike.
const MERGE_ROUNDS: usize = 4;

/// Estimates the flow through a function in SSA form, and improves it.
pub(crate) fn before_allocation(function: &mut Function, target: &dyn Target, run: &mut Runner) {
    let mut cfg = Cfg::new(function);
    function.estimate_flow(&cfg);
    if function.goal == Goal::CompileTime {
        return;
    }
    let has_call = hoist::loops_with_calls(function, &cfg);
    run("machine-cse", function, &mut |function| cse::share_computations(function, &cfg, &has_call, target));
    let mut values = IndexVec::default();
    run("dead-code", function, &mut |function| values = dead_code::remove_dead_code(function, &cfg));
    run("hoist", function, &mut |function| {
        if function.notes.allows("hoist_invariant")
            && hoist::hoist_invariants(function, &cfg, &has_call, &mut values, target)
        {
            cfg = Cfg::new(function);
        }
    });
    if function.goal == Goal::MinSize && function.layout.len() > 2 && function.notes.allows("gather_constant") {
        run("gather", function, &mut |function| gather::gather_constants(function, &cfg, target));
    }
    run("sink", function, &mut |function| sink::sink_computations(function, &cfg, target));
    // A load must not pass the end of a dynamic allocation.
    if function.frame.has_pure_calls && !function.frame.is_dynamic && function.notes.allows("postpone_load") {
        run("postpone", function, &mut postpone::postpone_loads);
    }
    if !cfg.loops.all.is_empty() && function.notes.allows("delay_step") {
        run("delay-steps", function, &mut |function| delay::delay_steps(function, target));
    }
    if let Some(width) =
        target.issue_width().filter(|_| function.goal == Goal::Speed && function.notes.allows("hide_latency"))
    {
        run("schedule", function, &mut |function| schedule::hide_latencies(function, target, width));
    }
}

/// Gives an allocated function its frame and its final order of blocks.
pub(crate) fn after_allocation(function: &mut Function, target: &dyn Target, run: &mut Runner) {
    run("clean-up", function, &mut |function| clean_up::clean_up(function, target));
    let minds_cycles = matches!(function.goal, Goal::Speed | Goal::Size) && function.notes.allows("fill_stall");
    if let Some(width) = target.issue_width().filter(|_| minds_cycles) {
        run("reschedule", function, &mut |function| schedule::fill_stalls(function, target, width));
    }
    own_passes(PassPoint::BeforeFrame, function, target, run);
    run("frame", function, &mut |function| frames::build_frame(function, target));
    arrange_blocks(function, target, run);
    own_passes(PassPoint::AfterPlacement, function, target, run);
}

fn own_passes(point: PassPoint, function: &mut Function, target: &dyn Target, run: &mut Runner) {
    for &(name, pass) in target.own_passes(point) {
        run(name, function, &mut |function| pass(function, target));
    }
}

fn arrange_blocks(function: &mut Function, target: &dyn Target, run: &mut Runner) {
    if function.goal == Goal::CompileTime || function.layout.len() == 1 {
        return run("place-blocks", function, &mut |function| placement::orient_branches(function, target));
    }
    run("tail-merge", function, &mut |function| {
        jumps::simplify_jumps(function);
        for _ in 0..MERGE_ROUNDS {
            if !tail_merge::merge_tails(function, target) {
                break;
            }
            jumps::simplify_jumps(function);
        }
    });
    run("place-blocks", function, &mut |function| {
        placement::place_blocks(function);
        if function.goal == Goal::Speed && function.notes.allows("duplicate_ending") {
            tail_duplicate::duplicate_tails(function);
        }
        placement::orient_branches(function, target);
    });
}

/// Settles the operands and exits of inline assembly, and makes every branch reach. Nothing may add code afterwards.
pub(crate) fn before_emission(function: &mut Function, target: &dyn Target, run: &mut Runner) {
    if staged_operands::are_pending(function) {
        run("staged-operands", function, &mut staged_operands::move_staged_operands);
    }
    if function.inline_asm.iter().any(|assembly| assembly.labels() > 0) {
        run("asm-exits", function, &mut asm_exits::join_exits_to_statements);
    }
    run("relax-branches", function, &mut |function| relax::relax_branches(function, target));
}
