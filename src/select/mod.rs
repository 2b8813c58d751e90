//! Instruction selection: covers a legal DAG with patterns, the largest first, and emits them in source order.

mod calls;
mod expansion;
mod inline_asm;

use self::expansion::Expansion;
use crate::dag::{Dag, Detail, NodeId, Op, Order, Printer, Reach};
use crate::hooks::{Context, Emitter};
use crate::mc::Effects;
use crate::mir::{BlockId, Function, Inst, VReg, generic};
use crate::rules::{Form, Match, Matcher, Phases, Progress, RuleId};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::IndexVec;
use crate::trace::{Choice, Trace};

/// A symbol plus more than this might lie outside what the code model can reach.
const FARTHEST_OFFSET: i64 = 1 << 20;

/// How many nodes before its user a load may stand and still become a part of that instruction.
const FARTHEST_LOAD: usize = 32;

/// Scratch space, kept from block to block.
#[derive(Default)]
pub(crate) struct Selector {
    order: Order,
    regs: IndexVec<NodeId, Option<VReg>>,
    insts: Vec<Inst>,
    found: Match,
}

impl Selector {
    /// Appends the instructions for `dag` to `block`.
    pub(crate) fn select(
        &mut self,
        dag: &Dag,
        context: &Context,
        function: &mut Function,
        block: BlockId,
        trace: &mut Trace,
    ) -> Result<()> {
        self.regs.reset(None, dag.len());
        self.insts.clear();
        let (regs, insts) = (&mut self.regs, &mut self.insts);
        let (target, table) = (context.target, context.target.instructions());
        let mut emitter = Emitter { dag, function, target, table, regs, insts, node: NodeId(0) };
        let (mut earlier, mut folded_loads) = (self.order.as_in_source(dag), Vec::new());
        while let [rest @ .., node] = earlier {
            earlier = rest;
            if emitter.regs[*node].is_some() || dag[*node].op.is_chained() && !folded_loads.contains(node) {
                let start = emitter.insts.len();
                emitter.node = *node;
                select_node(&mut emitter, context, trace, earlier, &mut self.found, &mut folded_loads)?;
                emitter.insts[start..].reverse();
            }
        }
        function.blocks[block].insts.extend(self.insts.drain(..).rev());
        Ok(())
    }
}

/// `earlier` holds the nodes that come before it.
fn select_node(
    emitter: &mut Emitter,
    context: &Context,
    trace: &mut Trace,
    earlier: &[NodeId],
    found: &mut Match,
    folded_loads: &mut Vec<NodeId>,
) -> Result<()> {
    let (dag, node, start) = (emitter.dag, emitter.node, emitter.insts.len());
    if let Some((leaf, offset)) = offset_address(dag, context, node) {
        let result = emitter.result(node);
        context.target.load_address(emitter, result, leaf, offset);
        trace.selected(Choice::Native("offset_address"), emitter, start);
        return Ok(());
    }
    if select_for_any_target(emitter) {
        trace.selected(Choice::Native(dag[node].op.name()), emitter, start);
        return Ok(());
    }

    let is_ordered = matches!(dag[node].detail, Detail::Memory(it) if it.ordering.acquires() || it.ordering.releases());
    let takes_patterns =
        !is_ordered || matches!(dag[node].op, Op::Load | Op::Store) && context.target.fence_access(emitter, false);
    let matcher = context.matcher();
    let progress = Progress { regs: emitter.regs, disabled: trace.disabled() };
    let accept = |rule: RuleId, form: &Form, found: &Match| {
        takes_patterns && trace.allows_pattern(&context.rules[rule].name) && can_fold_load(dag, form, found, earlier)
    };
    let fitting = Matcher { progress: Some(&progress), ..matcher }.find(dag, node, Phases::SELECTION, found, accept);
    let choice = match fitting.map(|(rule, number)| context.rules.form(rule, number)) {
        Some((rule, form)) => {
            if dag[node].op == Op::Load {
                emitter.result(node);
            }
            Expansion::emit(emitter, matcher, &form.result, found);
            if let Some(load) = form.folded_load.map(|slot| found.node(slot)).filter(|&load| !emitter.is_needed(load)) {
                // Only those that have yet to be passed over matter.
                folded_loads.retain(|other| earlier.iter().rev().take(FARTHEST_LOAD).any(|it| it == other));
                folded_loads.push(load);
            }
            if is_ordered {
                context.target.fence_access(emitter, true);
            }
            Choice::Pattern(rule, form, found)
        }
        None => Choice::Native(context.target.select(emitter, node).ok_or_else(|| {
            let printer = Printer { dag, symbols: context.symbols };
            Problem::error(Span::at(dag[node].origin), "this target has no instruction for this operation")
                .note(format!("no pattern matches {}", printer.node(node)))
        })?),
    };
    if let (Op::BrCond, Detail::Blocks(_, otherwise)) = (dag[node].op, dag[node].detail) {
        emitter.emit(Inst::jump(otherwise));
    }
    trace.selected(choice, emitter, start);
    Ok(())
}

/// Whether the load below the root of a pattern, if it has one, reads the same where the root stands.
fn can_fold_load(dag: &Dag, form: &Form, found: &Match, earlier: &[NodeId]) -> bool {
    form.folded_load.is_none_or(|slot| {
        let is_harmless = |&&node: &&NodeId| match dag[node].op {
            Op::Load => dag[node].memory().is_plain(),
            op => !op.is_chained() || op == Op::CopyToReg,
        };
        earlier.iter().rev().take(FARTHEST_LOAD).take_while(is_harmless).any(|&node| node == found.node(slot))
    })
}

/// A slot or a symbol plus a constant, where the sum is as easy to come by as the address itself.
fn offset_address(dag: &Dag, context: &Context, node: NodeId) -> Option<(NodeId, i32)> {
    let (leaf, offset) = dag.operation_with_constant(Op::Add, node)?;
    let is_free = match (dag[leaf].op, dag[leaf].detail) {
        (Op::FrameIndex, _) => context.target.is_cheap_immediate(Op::Add, dag[node].ty.bits(), offset),
        (Op::GlobalAddress, Detail::Symbol(address)) => {
            address.reach == Reach::Direct && dag.has_one_use(leaf) && (0..FARTHEST_OFFSET).contains(&offset)
        }
        _ => false,
    };
    is_free.then_some((leaf, offset as i32))
}

/// Selects the nodes that become the same thing everywhere.
fn select_for_any_target(emitter: &mut Emitter) -> bool {
    let (dag, node) = (emitter.dag, emitter.node);
    match (dag[node].op, dag[node].detail) {
        (Op::CopyToReg, Detail::Reg(reg)) => emitter.assign(reg, dag.operand(node, 0)),
        (Op::Freeze, _) => {
            let (result, value) = (emitter.result(node), dag.operand(node, 0));
            match dag[value].op {
                Op::Undef => emitter.target.load_constant(emitter, result, dag[node].ty, 0),
                _ => emitter.assign(result, value),
            }
        }
        (Op::FreshAddress, _) => {
            let (result, start) = (emitter.result(node), emitter.insts.len());
            emitter.assign(result, dag.operand(node, 0));
            emitter.insts[start..].iter_mut().for_each(|inst| inst.effects |= Effects::ORDERED);
        }
        // Its producer defines it, and only has to know that it is needed.
        (Op::Result, _) => emitter.regs[dag.operand(node, 0)] = emitter.regs[node],
        (Op::Br, Detail::Blocks(to, _)) => emitter.emit(Inst::jump(to)),
        (Op::Unreachable, _) => emitter.emit(Inst::new(generic::UNREACHABLE, Effects::BARRIER, &[])),
        (_, Detail::Call(site)) => calls::select(emitter, &dag.calls[site]),
        (_, Detail::Asm(asm)) => inline_asm::select(emitter, &dag.asms[asm]),
        _ => return false,
    }
    true
}
