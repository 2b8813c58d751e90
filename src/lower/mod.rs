//! Lowering: turns the IR of a function into one DAG after another.
//!
//! Aggregates and vectors become lists of scalars, and switches and compound conditions become several blocks.
//! Values pass between blocks in virtual registers of legal types.

mod atomics;
mod attributes;
mod bases;
mod builtins;
mod calls;
pub(crate) mod carriers;
mod constants;
mod constraints;
mod control;
mod entry;
mod exceptions;
mod exposure;
mod float;
mod float_bits;
mod inline_asm;
mod instructions;
mod intrinsics;
mod lifetimes;
mod memory;
mod overflow;
mod plan;
mod protector;
mod routines;
mod switch;
mod sync_calls;
mod transfers;
mod values;
mod variadic;
mod vectors;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::bases::Bases;
use self::lifetimes::Sharing;
use self::plan::Plan;
pub(crate) use self::routines::Need;
use self::routines::Routine;
use crate::dag::{Dag, Detail, Known, NodeId, Op, Type};
use crate::emit::{Clusters, label_symbol};
use crate::hooks::Context;
use crate::ir::{self, Body, GlobalId, Module, ValueId};
use crate::mc::SymbolId;
use crate::mir::{self, BlockId, Exposure, Goal, VReg};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::{Idx, IndexVec};

/// The scalars of one IR value, in the order of memory.
type Nodes = SmallVec<[NodeId; 2]>;

/// A list of one item, made with none of the tests that `smallvec!` needs.
#[inline]
fn one<T: Copy>(item: T) -> SmallVec<[T; 2]> {
    SmallVec::from_buf_and_len([item; 2], 1)
}

/// One function of a module, and how its code will be linked.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) module: &'a Module<'a>,
    pub(crate) id: GlobalId,
    pub(crate) symbol: SymbolId,
    pub(crate) is_position_independent: bool,
    pub(crate) clusters: &'a Clusters,
}

/// Takes a finished DAG through the later stages, and appends its instructions to a block. The name is for traces.
pub(crate) type Compile<'a> = dyn FnMut(&mut Dag, &mut mir::Function, BlockId, Span) -> Result<()> + 'a;

pub(crate) struct Lowered {
    pub(crate) function: mir::Function,
    /// The compiler's own routines that it calls.
    pub(crate) needs: Vec<Need>,
}

pub(crate) fn lower<'a>(
    input: Input<'a>,
    body: &'a Body,
    context: &'a Context<'a>,
    notes: mir::Notes,
    dag: &'a mut Dag,
    compile: &'a mut Compile<'a>,
) -> Result<Lowered> {
    let Input { module, id, symbol, .. } = input;
    let signature = module.globals[id].function().expect("only functions have bodies");
    let span = module.globals[id].span;
    let mut function = mir::Function { symbol, span, goal: context.goal, notes, ..Default::default() };
    let label = |block: &ir::Block| block.label.map(|label| label_symbol(module, label));
    // Conditions and switches, and later split edges, add blocks.
    let room = body.blocks.len() * 3 / 2;
    let mut blocks = Vec::with_capacity(room);
    blocks.extend(body.blocks.iter().map(|block| mir::Block { address: label(block), ..Default::default() }));
    (function.blocks, function.classes) = (blocks.into(), Vec::with_capacity(2 * body.values.len()).into());

    let exposed = exposure::exposed_allocas(module, body, &signature.attributes);
    let plan = Plan::new(module, body, context, exposed.is_some());
    let allows = |name| context.goal != Goal::CompileTime && function.notes.allows(name);
    let sharing = if allows("share_slots") { Sharing::new(module, body, exposed.as_ref()) } else { Sharing::default() };
    let bases = allows("merge_globals").then(|| Bases::new(input.clusters, body, context, &mut function.notes));
    sharing.report(body, &mut function.notes);
    let mut builder = Builder {
        input,
        module,
        body,
        signature,
        context,
        word: context.legality.word,
        boolean: context.legality.boolean(),
        dag,
        compile,
        function,
        places: IndexVec::filled(values::Place::default(), body.values.len()),
        links: IndexVec::filled(0, body.blocks.len()),
        plan: &plan,
        nodes: Vec::with_capacity(64),
        registers: Vec::with_capacity(body.values.len()),
        facts: Vec::with_capacity(2 * body.values.len()).into(),
        segment: 0,
        source: ir::BlockId(0),
        current: BlockId(0),
        phi_inputs: Vec::new(),
        owners: Vec::with_capacity(room),
        has_lost_edges: false,
        frame: entry::Incoming::default(),
        sharing,
        bases: bases.unwrap_or_default(),
        named_registers: Vec::new(),
        actions: FxHashMap::default(),
        needs: Vec::new(),
        protector: None,
    };
    builder.lower_function(exposed)?;
    if module.debug.units.is_some() {
        let home = |(&value, &slot): (&ValueId, _)| mir::Home { origin: body[value].offset, slot, address: None };
        builder.function.frame.homes = builder.frame.allocas.iter().map(home).collect();
        builder.function.locations = module.locations(id, body);
    }
    Ok(Lowered { function: builder.function, needs: builder.needs })
}

struct Builder<'a, 'p> {
    input: Input<'a>,
    module: &'a Module<'a>,
    body: &'a Body,
    signature: &'a ir::Function<'a>,
    context: &'a Context<'a>,
    plan: &'p Plan,
    word: Type,
    boolean: Type,
    dag: &'a mut Dag,
    compile: &'a mut Compile<'a>,
    /// Its first blocks have the numbers of the IR's.
    function: mir::Function,

    places: IndexVec<ValueId, values::Place>,
    /// The runs of nodes and of registers that `places` refers to.
    nodes: Vec<NodeId>,
    registers: Vec<VReg>,
    facts: IndexVec<VReg, Option<Known>>,
    /// Counts the DAGs, to tell the nodes of this one from those of earlier ones.
    segment: u32,
    source: ir::BlockId,
    current: BlockId,
    /// What the edges out of the current IR block bring to phis: their block, their position and the register.
    phi_inputs: Vec<(BlockId, usize, VReg)>,
    /// How many edges have been made into each IR block.
    links: IndexVec<ir::BlockId, u32>,
    /// Each block that has been begun, and the IR block that it comes from.
    owners: Vec<(ir::BlockId, BlockId)>,
    /// Some edge of the IR was not made, so a block may be out of reach.
    has_lost_edges: bool,
    frame: entry::Incoming,
    sharing: Sharing,
    bases: Bases,
    named_registers: Vec<inline_asm::NamedRegister>,
    /// Of the landing pads that an `invoke` has led to so far.
    actions: FxHashMap<ir::BlockId, mir::ActionId>,
    needs: Vec<Need>,
    protector: Option<protector::Protector>,
}

impl Builder<'_, '_> {
    /// `exposed` is given if the function gets a stack protector.
    fn lower_function(&mut self, mut exposed: Option<FxHashMap<ValueId, Exposure>>) -> Result<()> {
        let order = self.body.graph().order();
        order.iter().for_each(|&block| self.declare_phis(block));
        for &block in order {
            self.source = block;
            self.begin(BlockId(block.0));
            self.dag.set_origin(self.body[self.body[block].first].offset);
            if block.index() == 0 {
                self.apply_attributes()?;
                self.name_personality()?;
                self.receive_arguments()?;
                exposed.take().map_or(Ok(()), |exposed| self.place_guard(exposed))?;
            }
            self.learn_about_phis(block);
            self.lower_block(block)?;
        }
        self.report_overflow()?;

        self.owners.sort_by_key(|&(source, _)| source);
        self.function.layout = self.owners.iter().map(|&(_, block)| block).collect();
        if self.has_lost_edges {
            self.function.remove_unreachable_blocks();
        }
        self.settle_frame_pointer();
        self.warn_of_missing_probes();
        self.check_named_registers()
    }

    fn lower_block(&mut self, block: ir::BlockId) -> Result<()> {
        for value in self.body[block].values() {
            let ir::Value { inst, offset, .. } = &self.body[value];
            self.dag.set_origin(*offset);
            self.make_bases_before(value)?;
            match inst {
                ir::Inst::Phi(_) => {}
                ir::Inst::Call(call) if self.is_tail_call(value, call)? => return self.tail_call(value, call),
                _ if inst.is_terminator() => return self.terminator(inst),
                &ir::Inst::Select { condition, if_true, if_false } if self.plan[value].is_branch => {
                    self.select_by_branch(value, condition, [if_true, if_false])?
                }
                _ if self.plan[value].is_deferred => {}
                _ => {
                    self.instruction(value)?;
                    self.export(value)?;
                }
            }
        }
        unreachable!("a block ends with a terminator")
    }

    /// Starts the DAG of `block`.
    fn begin(&mut self, block: BlockId) {
        self.dag.reset();
        self.nodes.clear();
        self.segment += 1;
        self.current = block;
        self.owners.push((self.source, block));
    }

    /// Compiles the DAG, which has its terminator, and keeps what it learned about the registers it sets.
    fn finish(&mut self) -> Result<()> {
        let origin = self.dag.origin();
        (self.compile)(self.dag, &mut self.function, self.current, self.body[self.source].name)?;
        self.dag.set_origin(origin);
        if self.context.goal != Goal::CompileTime && self.dag.ops_seen().contains(Op::CopyToReg) {
            for effect in self.dag.effects() {
                if let (Op::CopyToReg, Detail::Reg(reg)) = (self.dag[effect].op, self.dag[effect].detail) {
                    self.facts.grow(None, self.function.classes.len());
                    self.facts[reg] = Some(self.dag[self.dag.operand(effect, 0)].known);
                }
            }
        }
        Ok(())
    }

    /// An error at the instruction being lowered.
    fn unsupported(&self, what: impl std::fmt::Display) -> Problem {
        Problem::error(Span::at(self.dag.origin()), format!("{what} is not supported"))
    }
}
