//! Calls: describes their scalars to the calling convention, passes the arguments, and puts results together.

use smallvec::SmallVec;

use super::carriers::scalar_type;
use super::plan::extension_of;
use super::transfers::End;
use super::{Builder, Nodes};
use crate::dag::{Detail, Extension, Memory, NodeId, Op, Type};
use crate::hooks::{Caller, Carried, Element, LibraryCall, Passing, Placement, Scalar, Signature};
use crate::ir::{
    self, Call, Callee, FunctionFlags, Inst, Intrinsic, Operand, ParamAttributes, ParamFlags, TailCall, ValueId,
};
use crate::mc::PhysReg;
use crate::mir::{Goal, SlotKind};
use crate::support::bits::common_alignment;
use crate::support::diagnostic::Result;

/// The scalars of a function's parameters, or of a call's arguments.
pub(super) type Scalars = SmallVec<[Scalar; 8]>;

/// One scalar of an argument.
#[derive(Clone, Copy)]
enum Outgoing {
    Value(NodeId, Extension),
    /// What a `byval` pointer points to. With `alignstack`, the copy has another alignment than the source.
    Copied {
        source: End,
        size: u32,
        align: u32,
    },
}

impl Builder<'_, '_> {
    /// Adds each scalar of a parameter or an argument, as the calling convention sees it.
    #[inline]
    pub(super) fn describe(&self, ty: ir::Type, attributes: ParamAttributes, scalars: &mut Scalars) -> Result<()> {
        let special = ParamFlags::NEST | ParamFlags::BY_VALUE | ParamFlags::STRUCT_RETURN;
        if ty.is_scalar() && !attributes.flags.intersects(special) {
            scalars.push(Scalar::plain(scalar_type(ty, self.word)));
            return Ok(());
        }
        self.describe_special(ty, attributes, scalars)
    }

    fn describe_special(&self, ty: ir::Type, attributes: ParamAttributes, scalars: &mut Scalars) -> Result<()> {
        if attributes.flags.contains(ParamFlags::NEST) {
            return Err(self.unsupported("a `nest` parameter"));
        }
        let types = &self.module.types;
        let pointee = attributes.pointee.filter(|_| attributes.flags.contains(ParamFlags::BY_VALUE));
        let by_value = pointee.map(|ty| {
            let align = attributes.stack_align().or(attributes.align()).unwrap_or(types.align(ty));
            (types.size(ty).min(u32::MAX.into()) as u32, align as u32)
        });
        let (all, is_result_pointer) = (self.carried(ty), attributes.flags.contains(ParamFlags::STRUCT_RETURN));
        let is_array = matches!(ty, ir::Type::Aggregate(id) if matches!(types[id].shape, ir::Shape::Array { .. }))
            && all.iter().all(|carried| carried.ty == all[0].ty);
        let describe = |(index, carried): (u32, &Carried)| {
            let align = || attributes.stack_align().unwrap_or(types.align(ty)) as u32;
            let element = is_array.then(|| Element { index, count: all.len() as u32, align: align() });
            let vector_align = (index == 0 && matches!(ty, ir::Type::Vector(..))).then(|| types.align(ty) as u32);
            Scalar { ty: carried.ty, by_value, is_result_pointer, vector_align, element }
        };
        scalars.extend((0..).zip(&all).map(describe));
        Ok(())
    }

    /// `named` is as in a [`Signature`].
    pub(super) fn place(&self, params: &[Scalar], named: Option<usize>, result: ir::Type) -> Placement {
        let results: SmallVec<[Type; 4]> = self.carried(result).iter().map(|carried| carried.ty).collect();
        self.context.target.place(Signature { params, named, results: &results })
    }

    /// Fills `scalars` with those of the arguments, and places them and the result.
    fn place_call(&self, call: &Call, result: ir::Type, scalars: &mut Scalars) -> Result<Placement> {
        let mut named = None;
        for (position, argument) in (0..).zip(&self.body[call.arguments]) {
            if call.fixed_arguments == Some(position) {
                named = Some(scalars.len());
            }
            self.describe(self.type_of(argument.value), argument.attributes, scalars)?;
        }
        Ok(self.place(scalars, call.fixed_arguments.map(|_| named.unwrap_or(scalars.len())), result))
    }

    pub(super) fn call(&mut self, ty: ir::Type, call: &Call) -> Result<Nodes> {
        match &call.callee {
            Callee::Asm(asm) => self.inline_asm(asm, &self.body[call.arguments], ty),
            Callee::Address(callee) => self.call_address(Op::Call, *callee, ty, call),
        }
    }

    /// For the call being lowered.
    fn expect_second_return(&mut self) {
        let frame = &mut self.function.frame;
        frame.returns_twice = true;
        if frame.hardening.marks_branch_targets {
            // Its origin identifies it only for as long as no other call takes its place.
            frame.hardening.reentered_calls.push(self.dag.origin());
            self.function.keeps_calls_apart = true;
        }
    }

    fn call_address(&mut self, op: Op, callee: Operand, ty: ir::Type, call: &Call) -> Result<Nodes> {
        if call.flags.contains(FunctionFlags::RETURNS_TWICE) {
            self.expect_second_return();
        }
        let (mut scalars, mut arguments) = (Scalars::new(), SmallVec::<[_; 8]>::new());
        let placement = self.place_call(call, ty, &mut scalars)?;
        for &ir::Argument { value, attributes } in &self.body[call.arguments] {
            for &node in &self.gather(value)? {
                let scalar = &scalars[arguments.len()];
                arguments.push(if let Some((size, align)) = scalar.by_value {
                    let natural = attributes.pointee.map_or(1, |ty| self.module.types.align(ty));
                    let source = End { address: node, align: attributes.align().unwrap_or(natural) };
                    Outgoing::Copied { source, size, align }
                } else {
                    let (node, extension) = self.ready_to_pass(node, scalar.ty, attributes);
                    Outgoing::Value(node, extension)
                });
            }
        }
        let caller = Caller::new(placement, self.value(callee)?);
        let is_thunk = call.tail == TailCall::Required && call.fixed_arguments.is_some() && self.signature.variadic;
        let forwarded = if is_thunk { self.unnamed_registers() } else { Vec::new() };
        self.emit_call(op, caller, &arguments, &forwarded, ty, extension_of(call.result.flags))
    }

    /// A scalar as it is kept, ready to be extended to a register in the way that is returned with it.
    pub(super) fn ready_to_pass(&mut self, node: NodeId, ty: Type, attributes: ParamAttributes) -> (NodeId, Extension) {
        match extension_of(attributes.flags) {
            Extension::Sign if ty == Type::I1 => (self.dag.resize(Extension::Any, ty, node), Extension::Sign),
            _ if ty == Type::I1 => (node, Extension::Zero),
            extension => (node, extension),
        }
    }

    /// Calls a routine for its effect. A float among the arguments, or as the result, is a `Float` even if it is soft.
    pub(super) fn call_library(&mut self, name: &str, arguments: &[NodeId], result: Type) -> NodeId {
        LibraryCall { name, arguments, result, is_pure: false }.make(self.dag, self.context, &mut self.function.frame)
    }

    /// The address of the thread-local that `descriptor` stands for.
    pub(super) fn find_thread_local(&mut self, descriptor: NodeId) -> Result<NodeId> {
        if let Some(finder) = self.context.target.library().thread_local_finder {
            return Ok(self.call_library(finder, &[descriptor], self.word));
        }
        let caller = Caller::new(self.place(&[], None, ir::Type::Ptr), descriptor);
        Ok(self.emit_call(Op::Call, caller, &[], &[], ir::Type::Ptr, Extension::Any)?[0])
    }

    /// `forwarded` has values for registers that no argument takes.
    fn emit_call(
        &mut self,
        op: Op,
        mut caller: Caller,
        arguments: &[Outgoing],
        forwarded: &[(PhysReg, NodeId)],
        ty: ir::Type,
        extension: Extension,
    ) -> Result<Nodes> {
        let types = &self.module.types;
        let area = caller.returns_in_memory().then(|| self.temporary(types.size(ty), types.align(ty))).transpose()?;
        if let Some(area) = area {
            caller.pass_pieces(&[area]);
        }
        for &argument in arguments {
            self.pass(&mut caller, argument)?;
        }
        forwarded.iter().for_each(|&(register, node)| caller.forward(register, node));
        let called = caller.finish(self.dag, op);

        let mut results = Nodes::new();
        if let Some(area) = area {
            self.load_members(ty, area, types.align(ty), false, &mut results);
            return Ok(results);
        }
        for (index, &carried) in self.carried(ty).iter().enumerate() {
            let pieces = called.result(self.dag, index);
            let whole = self.join(&pieces, extension, self.gathered_type(carried));
            self.scatter(whole, carried).iter().for_each(|&node| results.push(node));
        }
        Ok(results)
    }

    fn pass(&mut self, caller: &mut Caller, argument: Outgoing) -> Result<()> {
        match (argument, caller.passing()) {
            (Outgoing::Value(node, extension), passing) => {
                if matches!(passing, Passing::Reference) {
                    self.make_room(self.dag[node].ty.bytes().into(), self.context.target.stack_align().into())?;
                }
                caller.pass(self.dag, self.context, &mut self.function.frame, node, extension);
            }
            (Outgoing::Copied { source, size, align }, Passing::Contents { words, offset, .. }) => {
                caller.pass_pieces(&self.pass_contents(source, size, align, words, offset)?);
            }
            (Outgoing::Copied { source, size, align }, _) => {
                caller.pass_pieces(&[self.copy_to_temporary(source, size, align)?]);
            }
        }
        Ok(())
    }

    /// Loads the first `words` words of a `byval` argument, and copies the rest to `offset` among the stack arguments.
    fn pass_contents(&mut self, source: End, size: u32, align: u32, words: u32, offset: u32) -> Result<Nodes> {
        let word = self.word.bytes();
        if align > self.context.target.stack_align() {
            // The arguments lie at the stack pointer, which this aligns.
            self.new_slot(0, align.into(), SlotKind::Local)?;
        }
        let end = |builder: &mut Self, start: u32| End {
            address: builder.dag.offset(source.address, start),
            align: common_alignment(source.align, start.into()),
        };
        if let rest @ 1.. = size.saturating_sub(words * word) {
            let frame = &mut self.function.frame;
            frame.outgoing_size = frame.outgoing_size.max(offset + rest.next_multiple_of(word));
            let slot = self.new_slot(0, 1, SlotKind::Outgoing)?;
            let area = self.dag.node(Op::DynamicArea, self.word, &[], Detail::Slot(slot));
            let to = End { address: self.dag.offset(area, offset), align: word.into() };
            let (from, length) = (end(self, words * word), self.dag.constant(self.word, rest.into()));
            self.move_bytes(Intrinsic::Memcpy, to, from, length, false)?;
        }
        let load = |start: u32| {
            let End { address, align } = end(self, start);
            self.dag.load(self.word, address, Memory::new(word.min(size - start), align))
        };
        Ok((0..words).map(|index| index * word).map(load).collect())
    }

    /// The address of a copy of `size` bytes in the frame.
    pub(super) fn copy_to_temporary(&mut self, from: End, size: u32, align: u32) -> Result<NodeId> {
        let (copy, length) = (self.temporary(size.into(), align.into())?, self.dag.constant(self.word, size.into()));
        self.move_bytes(Intrinsic::Memcpy, End { address: copy, align: align.into() }, from, length, false)?;
        Ok(copy)
    }

    /// Whether `call` can take the place of the return that follows it.
    pub(super) fn is_tail_call(&self, value: ValueId, call: &Call) -> Result<bool> {
        let attributes = &self.signature.attributes;
        let is_wanted = call.tail == TailCall::Required
            || call.tail == TailCall::Allowed
                && self.context.goal != Goal::CompileTime
                && !attributes.flags.contains(FunctionFlags::NO_TAIL_CALLS);
        let is_possible = is_wanted
            && self.is_returned(value, call)
            && self.context.target.makes_tail_calls()
            && attributes.interrupt.is_none()
            && !call.flags.contains(FunctionFlags::RETURNS_TWICE)
            && matches!(call.callee, Callee::Address(callee) if !self.is_weak(callee))
            && self.is_passed_in_registers(call, self.body[value].ty)?;
        if call.tail == TailCall::Required && !is_possible {
            return Err(self.unsupported("a `musttail` call that needs the stack, or on this target,"));
        }
        Ok(is_possible)
    }

    /// A linker may turn a jump to an undefined weak symbol into no instruction at all.
    fn is_weak(&self, callee: Operand) -> bool {
        matches!(callee, Operand::Global(id, _) if self.module.globals[id].linkage == ir::Linkage::ExternWeak)
    }

    /// Whether nothing follows a call but the return of its result, here or in the next block.
    fn is_returned(&self, value: ValueId, call: &Call) -> bool {
        let body = self.body;
        let does_something = |inst: &&Inst| {
            !matches!(
                inst,
                Inst::Phi(_) | Inst::Intrinsic { intrinsic: Intrinsic::Nothing | Intrinsic::LifetimeEnd, .. }
            )
        };
        let next = |start: ValueId| body.values.iter().skip(start.0 as usize).map(|it| &it.inst).find(does_something);
        let returned = match next(ValueId(value.0 + 1)) {
            Some(&Inst::Return(returned)) => returned,
            Some(&Inst::Jump(exit)) if let Some(&Inst::Return(returned)) = next(body[exit].first) => {
                let handed = self.plan.handovers(self.source).iter().find(|it| Some(Operand::Local(it.1)) == returned);
                handed.map(|it| it.2).or(returned)
            }
            _ => return false,
        };
        let promised = extension_of(self.signature.result.attributes.flags);
        returned.is_none()
            || returned == Some(Operand::Local(value))
                && [Extension::Any, extension_of(call.result.flags)].contains(&promised)
    }

    fn is_passed_in_registers(&self, call: &Call, result: ir::Type) -> Result<bool> {
        let placement = self.place_call(call, result, &mut Scalars::new())?;
        Ok(!placement.returns_in_memory && placement.params.are_all_registers())
    }

    pub(super) fn tail_call(&mut self, value: ValueId, call: &Call) -> Result<()> {
        let Callee::Address(callee) = call.callee else { unreachable!("inline assembly is never a tail call") };
        self.check_guard()?;
        self.call_address(Op::TailCall, callee, ir::Type::Void, call)?;
        self.has_lost_edges = true;
        // The block that returns the result is lowered all the same, and dropped if nothing else leads to it.
        if self.plan[value].is_exported {
            self.new_registers(value);
        }
        self.finish()
    }
}
