//! The combiner: applies rules to a DAG until none fits, and shrinks it by its demanded bits.

mod demanded;
mod fold;
mod library;
pub(crate) mod lint;
mod loads;
mod rewrite;

pub(crate) use library::{load_rules, read_rules};

use crate::dag::{Dag, NodeId, Op, OpSet};
use crate::hooks::Context;
use crate::rules::Phases;
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::Idx;
use crate::trace::{Kind, Trace};

/// A combine written in Rust. It is tried before the rules, and returns the node's replacement.
struct Native {
    name: &'static str,
    roots: OpSet,
    run: fn(&mut Dag, &Context, NodeId) -> Option<NodeId>,
}

const NATIVES: &[Native] = &[
    Native { name: "fold_constants", roots: OpSet::ALL, run: fold::fold_constants },
    Native { name: "constant_to_the_right", roots: fold::TURNABLE, run: fold::constant_to_the_right },
    Native { name: "constant_branch", roots: OpSet::of(&[Op::BrCond]), run: fold::constant_branch },
    Native { name: "narrow_load", roots: loads::NARROWING, run: loads::narrow_load },
    Native { name: "truncating_store", roots: OpSet::of(&[Op::Store]), run: loads::truncating_store },
    Native { name: "store_loaded_piece", roots: OpSet::of(&[Op::Store]), run: loads::store_loaded_piece },
];

/// The names of the combines that are written in Rust.
pub(crate) fn built_in_names<'a>() -> impl Iterator<Item = &'a str> + Clone {
    NATIVES.iter().map(|native| native.name).chain(demanded::STEPS.iter().copied())
}

/// How many rewrites each node of a block pays for. Rules that undo each other run out.
const FUEL_PER_NODE: usize = 64;

/// Scratch space, kept from block to block.
#[derive(Default)]
pub(crate) struct Combiner {
    pending: Vec<NodeId>,
    sweep: demanded::Sweep,
}

impl Combiner {
    /// Rewrites the nodes that are new or changed, and those that the rules of this phase have not seen.
    pub(crate) fn run(&mut self, dag: &mut Dag, context: &Context, phase: Phases, trace: &mut Trace) -> Result<()> {
        let unseen = context.rules.roots_new_in(phase);
        if phase != Phases::INITIAL && dag.ops_seen().meets(unseen) {
            for node in (0..dag.len()).map(NodeId::new) {
                if dag.is_live(node) && unseen.contains(dag[node].op) {
                    dag.touch(node);
                }
            }
        }
        let had_work = self.settle(dag, context, phase, trace)?;
        if had_work && self.sweep.simplify(dag, context, trace) {
            self.settle(dag, context, phase, trace)?;
        }
        Ok(())
    }

    /// Lets the target choose among the constants that agree on their demanded bits.
    pub(crate) fn choose_constants(&mut self, dag: &mut Dag, context: &Context, trace: &mut Trace) {
        self.sweep.choose_constants(dag, context, trace);
    }

    /// Visits touched nodes, operands first, until there are none. Returns whether there were any.
    fn settle(&mut self, dag: &mut Dag, context: &Context, phase: Phases, trace: &mut Trace) -> Result<bool> {
        dag.take_touched(&mut self.pending);
        let had_work = !self.pending.is_empty();
        let mut fuel = FUEL_PER_NODE * (dag.len() + 16);
        let mut cycle = Vec::new();
        while let Some(node) = self.pending.pop() {
            dag.settle(node);
            if let Some(rule) = visit(dag, context, phase, node, trace) {
                fuel -= 1;
                if fuel < FUEL_PER_NODE && !cycle.contains(&rule) {
                    cycle.push(rule);
                }
                if fuel == 0 {
                    self.pending.clear();
                    return Err(Problem::error(
                        Span::at(dag[node].origin),
                        "the combiner does not come to an end here",
                    )
                    .note(format!("these rules keep firing: {}", cycle.join(", "))));
                }
            }
            dag.take_touched(&mut self.pending);
        }
        Ok(had_work)
    }
}

/// Returns the name of the rule that replaced `node`, if one did.
fn visit<'a>(dag: &mut Dag, context: &Context<'a>, phase: Phases, node: NodeId, trace: &mut Trace) -> Option<&'a str> {
    if !dag.is_live(node) {
        return None;
    }
    if dag.is_unused(node) {
        dag.remove(node);
        return None;
    }
    let has_changed = dag.is_stale(node);
    if let Some(twin) = dag.refresh(node) {
        dag.replace(node, twin);
        return None;
    }

    dag.position_at(node);
    trace.visit(dag, node);
    let op = dag[node].op;
    let mut natives = NATIVES.iter().filter(|native| native.roots.contains(op) && trace.allows(native.name));
    let by_native = natives.find_map(|native| Some((native.name, (native.run)(dag, context, node)?)));
    let Some((rule, replacement)) = by_native.or_else(|| rewrite::apply_rule(dag, context, phase, node, trace)) else {
        trace.left_alone(dag, node, phase);
        if has_changed {
            // A pattern rooted at a user may reach down to the new operand.
            dag.touch_users(node);
        }
        return None;
    };
    if replacement != node {
        dag.replace(node, replacement);
    }
    trace.rewrote(dag, Kind::Combine, rule, [node, replacement]);
    Some(rule)
}
