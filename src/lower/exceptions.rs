//! `invoke`, `landingpad` and `resume`.
//!
//! Each `invoke` gets a landing pad of its own, which takes the exception out of its registers and jumps to the IR's.
//! Most of these come out empty or alike, and vanish when jumps are threaded and tails are merged.

use smallvec::{SmallVec, smallvec};

use super::{Builder, Nodes};
use crate::dag::{Detail, Extension, NodeId, Op, Type};
use crate::emit::global_symbol;
use crate::ir::{self, Clause, Inst, Operand, TypeInfo};
use crate::mc::PhysReg;
use crate::mir::{self, ActionId, BlockId, Edge, Exceptions, Handler, Phi, Test};
use crate::support::diagnostic::{Problem, Result, Span};

/// The chance that a call throws.
const THROWS: f32 = 1.0 / 65536.0;

const CXX_PERSONALITY: &str = "__gxx_personality_v0";
/// These do nothing in a function without a landing pad, so it need not name them.
const IDLE_PERSONALITIES: [&str; 3] = [CXX_PERSONALITY, "__gcc_personality_v0", "rust_eh_personality"];

impl Builder<'_, '_> {
    fn personality_name(&self) -> Option<&str> {
        self.signature.personality.map(|id| &*self.module.globals[id].name)
    }

    /// Makes sure that a personality routine which we do not know is called for this function.
    pub(super) fn name_personality(&mut self) -> Result<()> {
        // Rust mangles the name of its routine, and leaves the plain one at the end.
        let is_idle = |name: &str| IDLE_PERSONALITIES.iter().any(|idle| name.ends_with(idle));
        if !self.personality_name().is_none_or(is_idle) && self.exception_registers().is_ok() {
            self.exceptions()?;
        }
        Ok(())
    }

    fn exception_registers(&self) -> Result<[PhysReg; 2]> {
        self.context.target.exception_registers().ok_or_else(|| {
            Problem::error(Span::at(self.dag.origin()), "this target has no exceptions")
                .help("compile with clang's -fno-exceptions or rustc's -C panic=abort")
        })
    }

    fn exceptions(&mut self) -> Result<&mut Exceptions> {
        self.exception_registers()?;
        let missing = || Problem::error(Span::at(self.dag.origin()), "this function needs a `personality`");
        let personality = global_symbol(self.signature.personality.ok_or_else(missing)?);
        Ok(self.function.exceptions.get_or_insert_with(|| Box::new(Exceptions::new(personality))))
    }

    /// Ends a block whose last instruction has been lowered as a plain call.
    pub(super) fn end_invoke(&mut self, normal: ir::BlockId, pad: ir::BlockId) -> Result<()> {
        let (registers, caller, landing) = (self.exception_registers()?, self.current, self.new_block());
        let action = self.action_of(pad)?;
        let call = ir::ValueId(self.body[self.source].terminator.0 - 1);
        let can_throw = matches!(self.body[call].inst, Inst::Call(_));
        if can_throw {
            let site = self.dag.calls.last_mut().expect("the call is the last");
            site.unwinding = Some((Handler { pad: landing, action }, registers));
        }
        self.hand_over_to(normal)?;
        self.dag.effect(Op::Br, &[], Detail::Blocks(BlockId(normal.0), BlockId(normal.0)));
        self.finish()?;
        if can_throw {
            self.split_after_call(caller, landing);
        }
        self.has_lost_edges |= !can_throw;
        self.link(BlockId(normal.0), 1.0);

        self.begin(landing);
        self.take_exception(registers, pad);
        self.hand_over_to(pad)?;
        self.jump(BlockId(pad.0))
    }

    fn hand_over_to(&mut self, block: ir::BlockId) -> Result<()> {
        self.phi_inputs.clear();
        let handovers = self.plan.handovers(self.source).iter().copied();
        self.prepare_phi_inputs(&handovers.filter(|handover| handover.0 == block).collect::<Vec<_>>())
    }

    /// Moves what follows the call to a new block, which becomes the current one.
    fn split_after_call(&mut self, caller: BlockId, landing: BlockId) {
        self.current = self.new_block();
        self.owners.push((self.source, self.current));
        let block = &mut self.function.blocks[caller];
        let call = block.insts.iter().rposition(|inst| inst.handler().is_some()).expect("the call has been selected");
        let rest = block.insts.split_off(call + 1);
        block.insts.push(mir::Inst { origin: self.dag.origin(), ..mir::Inst::jump(self.current) });
        block.successors = smallvec![Edge { to: self.current, weight: 1.0 }, Edge { to: landing, weight: THROWS }];
        self.function.blocks[self.current].insts = rest;
    }

    /// Sends the exception and its selector from the current block to the last two phis of `pad`.
    fn take_exception(&mut self, registers: [PhysReg; 2], pad: ir::BlockId) {
        self.dag.set_origin(self.body[self.body.first_past_phis(pad)].offset);
        if self.links[pad] == 0 {
            let phis = registers.map(|_| Phi { result: self.new_register(self.word), inputs: SmallVec::new() });
            self.function.blocks[BlockId(pad.0)].phis.extend(phis);
        }
        let first = self.function.blocks[BlockId(pad.0)].phis.len() - registers.len();
        for (position, register) in (first..).zip(registers) {
            let copy = self.new_register(self.word);
            let inst = mir::Inst { origin: self.dag.origin(), ..mir::Inst::copy(copy, register) };
            self.function.blocks[self.current].insts.push(inst);
            self.function.blocks[BlockId(pad.0)].phis[position].inputs.push((self.current, copy));
        }
    }

    fn action_of(&mut self, pad: ir::BlockId) -> Result<ActionId> {
        if let Some(&action) = self.actions.get(&pad) {
            return Ok(action);
        }
        let Inst::LandingPad(landing_pad) = &self.body[self.body.first_past_phis(pad)].inst else {
            unreachable!("the verifier has found a `landingpad` in {pad}")
        };
        let exceptions = self.exceptions()?;
        let test = |clause: &Clause| {
            let mut number = |ty: &TypeInfo| exceptions.type_number(ty.0.map(global_symbol));
            match clause {
                Clause::Catch(ty) => Test::Catch(number(ty)),
                Clause::Filter(allowed) => {
                    let numbers = allowed.iter().map(number).collect();
                    exceptions.filter(numbers)
                }
            }
        };
        let cleanup = landing_pad.is_cleanup.then_some(Test::Cleanup);
        let tests: Vec<_> = landing_pad.clauses.iter().map(test).chain(cleanup).collect();
        let action = exceptions.chain(&tests);
        self.actions.insert(pad, action);
        Ok(action)
    }

    /// The result of a `landingpad`.
    pub(super) fn landed_exception(&mut self) -> Nodes {
        let phis = self.function.blocks[BlockId(self.source.0)].phis.last_chunk().expect("an `invoke` leads here");
        let [exception, selector] = phis.each_ref().map(|phi| phi.result).map(|reg| self.read_register(reg, self.word));
        smallvec![exception, self.dag.resize(Extension::Any, Type::I32, selector)]
    }

    /// The selector that a `landingpad` of this function gives for an exception of a type.
    pub(super) fn selector_for(&mut self, ty: Operand, result: ir::Type) -> Result<NodeId> {
        let ty = TypeInfo::of(ty).ok_or_else(|| Problem::error(Span::at(self.dag.origin()), TypeInfo::EXPECTED))?;
        let number = self.exceptions()?.type_number(ty.0.map(global_symbol));
        Ok(self.dag.constant(self.node_type(result), number.into()))
    }

    /// Calls the routine that goes on unwinding, which never returns.
    pub(super) fn resume(&mut self, exception: Operand) -> Result<()> {
        self.exceptions()?;
        if !matches!(self.scalars(self.type_of(exception))[..], [(ir::Type::Ptr, _), ..]) {
            return Err(self.unsupported("a `resume` of anything but the result of a `landingpad`"));
        }
        let is_cxx = self.personality_name() == Some(CXX_PERSONALITY);
        match self.context.target.library().cxx_cleanup_end.filter(|_| is_cxx) {
            Some(routine) => self.call_library(routine, &[], self.word),
            None => {
                let pointer = self.kept(exception)?[0];
                self.call_library("_Unwind_Resume", &[pointer], self.word)
            }
        };
        self.dag.effect(Op::Unreachable, &[], Detail::None);
        Ok(())
    }
}
