//! Instruction selection: covers a legal DAG with patterns, the largest first, and emits them in source order.

mod calls;
mod inline_asm;

use smallvec::SmallVec;

use crate::dag::{Dag, Detail, NodeId, Op, Order, Printer, Reach};
use crate::hooks::{Context, Emitter};
use crate::mc::Effects;
use crate::mir::{BlockId, Function, Inst, Operand, VReg, generic};
use crate::rules::{Match, Matcher, Phases, Template};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::IndexVec;
use crate::trace::Trace;

/// A symbol plus more than this might lie outside what the code model can reach.
const FARTHEST_OFFSET: i64 = 1 << 20;

/// Scratch space, kept from block to block.
#[derive(Default)]
pub(crate) struct Selector {
    order: Order,
    regs: IndexVec<NodeId, Option<VReg>>,
    insts: Vec<Inst>,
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
        for &node in self.order.as_in_source(dag).iter().rev() {
            if emitter.regs[node].is_some() || dag[node].op.is_chained() {
                let start = emitter.insts.len();
                emitter.node = node;
                let pattern = select_node(&mut emitter, context, trace)?;
                trace.selected(pattern, &emitter, start);
                emitter.insts[start..].reverse();
            }
        }
        function.blocks[block].insts.extend(self.insts.drain(..).rev());
        Ok(())
    }
}

/// Returns the name of the pattern that it chose.
fn select_node<'a>(emitter: &mut Emitter, context: &Context<'a>, trace: &Trace) -> Result<&'a str> {
    let (dag, node) = (emitter.dag, emitter.node);
    if let Some((leaf, offset)) = offset_address(dag, context, node) {
        let result = emitter.result(node);
        context.target.load_address(emitter, result, leaf, offset);
        return Ok("offset_address");
    }
    if select_for_any_target(emitter) {
        return Ok(dag[node].op.name());
    }
    let matcher = context.matcher();
    let name = match &matcher
        .find(dag, node, Phases::SELECTION, |rule, _, _| trace.allows_pattern(&context.rules[rule].name))
    {
        Some((rule, form, found)) => {
            let result = emitter.regs[node];
            Expansion { emitter, matcher, found }.root(&form.result, result);
            &context.rules[*rule].name
        }
        None => context.target.select(emitter, node).ok_or_else(|| {
            let printer = Printer { dag, symbols: context.symbols };
            Problem::error(Span::at(dag[node].origin), "this target has no instruction for this operation")
                .note(format!("no pattern matches {}", printer.node(node)))
        })?,
    };
    if let (Op::BrCond, Detail::Blocks(_, otherwise)) = (dag[node].op, dag[node].detail) {
        emitter.emit(Inst::jump(otherwise));
    }
    Ok(name)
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

/// Emits the result of a pattern that has matched.
struct Expansion<'a, 'b> {
    emitter: &'a mut Emitter<'b>,
    matcher: Matcher<'a>,
    found: &'a Match,
}

impl Expansion<'_, '_> {
    fn root(&mut self, template: &Template, result: Option<VReg>) {
        match (template, result) {
            (Template::Instruction { opcode, operands, .. }, _) => {
                let table = self.emitter.table;
                let (inputs, setter) = operands
                    .split_at(operands.len() - usize::from(table[*opcode].effects.contains(Effects::READS_FLAGS)));
                let mut operands = SmallVec::<[_; 4]>::new();
                inputs.iter().for_each(|input| operands.push(self.operand(input)));
                setter.iter().for_each(|setter| self.root(setter, None));
                self.emitter.build(*opcode, result, &operands);
            }
            (Template::Matched(slot), Some(result)) => self.emitter.assign(result, self.found.node(*slot)),
            (_, result) => {
                let (source, result) = self.operand(template).reg().zip(result).expect("a value is in a register");
                self.emitter.emit(Inst::copy(result, source));
            }
        }
    }

    fn operand(&mut self, template: &Template) -> Operand {
        let dag = self.emitter.dag;
        match template {
            Template::Matched(slot) => self.emitter.read(self.found.node(*slot)),
            Template::Immediate(value) => Operand::Imm(value.evaluate(&self.matcher, dag, self.found) as i64),
            Template::Constant(ty, value) => {
                let value = value.evaluate(&self.matcher, dag, self.found) as i64;
                self.emitter.constant(self.found.ty(dag, *ty), value)
            }
            Template::Register(reg) => Operand::read(*reg),
            Template::Destination => match dag[self.emitter.node].detail {
                Detail::Blocks(taken, _) => Operand::Block(taken),
                _ => unreachable!("only a branch has a destination"),
            },
            Template::Instruction { ty, .. } => {
                let result = self.emitter.temporary(self.found.ty(dag, *ty));
                self.root(template, Some(result));
                Operand::read(result)
            }
            Template::Node { .. } => unreachable!("a selection pattern makes no nodes"),
        }
    }
}
