//! The combiner: applies rules to a DAG until none fits, and shrinks it by its demanded bits.

mod access;
mod bytes;
mod demanded;
mod division;
mod floats;
mod fold;
mod fuel;
mod library;
pub(crate) mod lint;
mod loads;
mod repeats;
mod rewrite;
mod stores;
mod verify;

pub(crate) use library::{load_rules, read_rules};

use crate::dag::{Dag, NodeId, Op, OpSet};
use crate::hooks::Context;
use crate::rules::{Match, Phases};
use crate::support::diagnostic::Result;
use crate::support::index::Idx;
use crate::trace::{Kind, Refusal, Trace};
use fuel::Fuel;
use rewrite::Rewrite;

/// A combine written in Rust. It is tried before the rules, and returns the node's replacement.
struct Native {
    name: &'static str,
    roots: OpSet,
    phases: Phases,
    run: fn(&mut Dag, &Context, NodeId, &mut Refusal) -> Option<NodeId>,
}

/// A row ends in `, with refusal` if its function can tell `-why-not` why it did not apply.
macro_rules! natives {
    ($($module:ident::$name:ident in $phases:ident at $roots:expr $(, with $refusal:ident)?;)*) => {
        &[$(Native {
            name: stringify!($name),
            roots: $roots,
            phases: Phases::$phases,
            run: |dag, context, node, _refusal| {
                $(let $refusal = _refusal;)?
                $module::$name(dag, context, node $(, $refusal)?)
            },
        }),*]
    };
}

const NATIVES: &[Native] = natives! {
    fold::fold_constants            in COMBINER at OpSet::PURE;
    fold::constant_to_the_right     in COMBINER at fold::TURNABLE;
    fold::constant_branch           in COMBINER at OpSet::of(&[Op::BrCond]);
    floats::fold_float_constants    in INITIAL  at floats::FOLDABLE;
    floats::float_identity          in COMBINER at floats::WITH_IDENTITY;
    floats::find_negation           in INITIAL  at OpSet::of(&[Op::FSub, Op::FMul]);
    floats::absorb_negation         in INITIAL  at OpSet::of(&[Op::FAdd, Op::FSub, Op::FMul]);
    floats::compare_float_bits      in INITIAL  at OpSet::of(&[Op::FSetCc]);
    floats::double_by_adding        in INITIAL  at OpSet::of(&[Op::FMul]);
    floats::access_without_cast     in INITIAL  at OpSet::of(&[Op::Bitcast, Op::Store]);
    loads::narrow_load              in COMBINER at loads::NARROWING, with refusal;
    loads::truncating_store         in COMBINER at OpSet::of(&[Op::Store]);
    loads::store_loaded_piece       in COMBINER at OpSet::of(&[Op::Store]);
    repeats::reuse_access           in COMBINER at OpSet::of(&[Op::Load]);
    repeats::drop_idle_store        in COMBINER at OpSet::of(&[Op::Store]);
    repeats::drop_overwritten_store in COMBINER at OpSet::of(&[Op::Store]);
    stores::merge_stores            in INITIAL  at OpSet::of(&[Op::Store]), with refusal;
    bytes::swap_bytes               in INITIAL  at OpSet::of(&[Op::Or]);
    bytes::access_in_reverse        in INITIAL  at OpSet::of(&[Op::Bswap, Op::Store]);
    bytes::merge_loads              in INITIAL  at OpSet::of(&[Op::Or]), with refusal;
    division::narrow_division       in INITIAL  at division::DIVISIONS, with refusal;
    division::test_divisibility     in INITIAL  at OpSet::of(&[Op::SetCc]);
    division::remainder_by_words    in INITIAL  at OpSet::of(&[Op::URem]);
    division::divide_by_constant    in INITIAL  at division::DIVISIONS, with refusal;
    division::share_quotient        in INITIAL  at OpSet::of(&[Op::URem, Op::SRem]);
};

/// For each operation, one bit for each of [`NATIVES`] that it is a root of.
const NATIVES_BY_ROOT: [u32; Op::ALL.len()] = {
    let (mut table, mut next) = ([0; Op::ALL.len()], 0);
    while next < table.len() * NATIVES.len() {
        let (op, native) = (next / NATIVES.len(), next % NATIVES.len());
        table[op] |= (NATIVES[native].roots.contains(Op::ALL[op]) as u32) << native;
        next += 1;
    }
    table
};

/// The names of the combines that are written in Rust.
pub(crate) fn built_in_names<'a>() -> impl Iterator<Item = &'a str> + Clone {
    NATIVES.iter().map(|native| native.name).chain(demanded::STEPS.iter().copied())
}

/// Scratch space, kept from block to block.
#[derive(Default)]
pub(crate) struct Combiner {
    /// Whether to evaluate both sides of each rewrite.
    pub(crate) verifies: bool,
    /// When it does, the nodes around the one being visited.
    surroundings: Vec<NodeId>,
    pending: Vec<NodeId>,
    found: Match,
    sweep: demanded::Sweep,
}

impl Combiner {
    /// Rewrites the nodes that are new or changed, and those that the rules of this phase have not seen.
    #[inline]
    pub(crate) fn run(&mut self, dag: &mut Dag, context: &Context, phase: Phases, trace: &mut Trace) -> Result<()> {
        let unseen = context.rules.roots_new_in(phase);
        if phase != Phases::INITIAL && dag.ops_seen().meets(unseen) {
            for node in (0..dag.len()).map(NodeId::new) {
                if unseen.contains(dag[node].op) && dag.is_live(node) {
                    dag.touch(node);
                }
            }
        }
        if dag.has_touched() {
            self.settle(dag, context, phase, trace)?;
            if self.sweep.simplify(dag, context, self.verifies, trace)? {
                self.settle(dag, context, phase, trace)?;
            }
        }
        Ok(())
    }

    /// Lets the target choose among the constants that agree on their demanded bits.
    pub(crate) fn choose_constants(&mut self, dag: &mut Dag, context: &Context, trace: &mut Trace) -> Result<()> {
        self.sweep.choose_constants(dag, context, self.verifies, trace)
    }

    /// Visits touched nodes, operands first, until there are none.
    fn settle(&mut self, dag: &mut Dag, context: &Context, phase: Phases, trace: &mut Trace) -> Result<()> {
        // An error in the last function may have left some.
        self.pending.clear();
        dag.take_touched(&mut self.pending);
        let mut fuel = Fuel::new(dag);
        while let Some(node) = self.pending.pop() {
            dag.settle(node);
            self.visit(dag, context, phase, node, trace, &mut fuel)?;
            dag.take_touched(&mut self.pending);
        }
        Ok(())
    }

    #[inline(always)]
    fn visit<'a>(
        &mut self,
        dag: &mut Dag,
        context: &Context<'a>,
        phase: Phases,
        node: NodeId,
        trace: &mut Trace,
        fuel: &mut Fuel<'a>,
    ) -> Result<()> {
        if !dag.is_live(node) {
            return Ok(());
        }
        if dag.is_unused(node) {
            dag.remove(node);
            return Ok(());
        }
        let has_changed = dag.is_stale(node);
        if has_changed && let Some(twin) = dag.refresh(node) {
            dag.replace(node, twin);
            trace.merged(dag, node, twin);
            return Ok(());
        }

        dag.position_at(node);
        trace.visit(dag, node);
        if self.verifies {
            self.surroundings = verify::surroundings(dag, node);
        }
        let found = match apply_native(dag, context, phase, node, trace) {
            None => rewrite::apply_rule(dag, context, phase, node, &mut self.found, trace)?,
            found => found,
        };
        let Some(rewrite) = found else {
            trace.left_alone(dag, node, phase);
            if has_changed {
                // A pattern rooted at a user may reach down to the new operand.
                dag.touch_users(node);
            }
            return Ok(());
        };
        if self.verifies {
            verify::check(dag, context.rules, &rewrite, &self.surroundings, u64::MAX)?;
        }
        dag.replace(node, rewrite.replacement);
        trace.rewrote(dag, Kind::Combine, rewrite.name, [node, rewrite.replacement]);
        fuel.burn(rewrite, context.rules)
    }
}

#[inline(always)]
fn apply_native(
    dag: &mut Dag,
    context: &Context,
    phase: Phases,
    node: NodeId,
    trace: &mut Trace,
) -> Option<Rewrite<'static>> {
    let mut left = NATIVES_BY_ROOT[dag[node].op as usize];
    while let Some(native) = NATIVES.get(left.trailing_zeros() as usize) {
        left &= left - 1;
        let mut refusal = Refusal::default();
        if native.phases.intersects(phase)
            && trace.allows(native.name)
            && let Some(replacement) = (native.run)(dag, context, node, &mut refusal).filter(|&it| it != node)
        {
            return Some(Rewrite::native(native.name, dag, node, replacement));
        }
        trace.refused(native.name, dag, node, refusal);
    }
    None
}
