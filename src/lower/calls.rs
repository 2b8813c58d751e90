//! Calls: takes arguments apart into the pieces that the calling convention places, and puts results together.

use smallvec::{SmallVec, smallvec};

use super::carriers::Carried;
use super::plan::extension_of;
use super::transfers::End;
use super::{Builder, Nodes, one};
use crate::dag::{CallSite, Detail, Extension, Location, Memory, NodeId, Op, Reach, Type};
use crate::hooks::{Context, Element, Passing, Scalar, Taken};
use crate::ir::{
    self, Call, Callee, FunctionFlags, Inst, Intrinsic, Operand, ParamAttributes, ParamFlags, TailCall, ValueId,
};
use crate::mc::PhysReg;
use crate::mir::{Goal, SlotKind};
use crate::support::bits::common_alignment;
use crate::support::diagnostic::Result;

/// One scalar of an argument.
#[derive(Clone, Copy)]
struct Outgoing {
    node: NodeId,
    scalar: Scalar,
    extension: Extension,
    /// The alignment of what a `byval` pointer points to. With `alignstack`, the copy has another.
    source_align: u64,
}

impl Outgoing {
    fn new(node: NodeId, scalar: Scalar, extension: Extension) -> Self {
        Self { node, scalar, extension, source_align: 1 }
    }
}

/// The registers of one scalar of a result, and their type.
pub(super) type ResultPlace = (Type, &'static [PhysReg]);

impl Builder<'_, '_> {
    /// How the calling convention sees each scalar of a parameter or an argument.
    #[inline]
    pub(super) fn abi_scalars(
        &self,
        ty: ir::Type,
        attributes: ParamAttributes,
        is_variadic: bool,
    ) -> Result<SmallVec<[Scalar; 2]>> {
        let special = ParamFlags::NEST | ParamFlags::BY_VALUE | ParamFlags::STRUCT_RETURN;
        if ty.is_scalar() && !attributes.flags.intersects(special) {
            return Ok(one(Scalar { is_variadic, ..Scalar::plain(self.carried(ty)[0].ty) }));
        }
        self.special_scalars(ty, attributes, is_variadic)
    }

    fn special_scalars(
        &self,
        ty: ir::Type,
        attributes: ParamAttributes,
        is_variadic: bool,
    ) -> Result<SmallVec<[Scalar; 2]>> {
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
        let describe = |(index, carried): (usize, &Carried)| {
            let align = || attributes.stack_align().unwrap_or(types.align(ty)) as u32;
            let element = is_array.then(|| Element { index, count: all.len(), align: align() });
            let vector_align = (index == 0 && matches!(ty, ir::Type::Vector(..))).then(|| types.align(ty) as u32);
            Scalar { ty: carried.ty, is_variadic, by_value, is_result_pointer, vector_align, element }
        };
        Ok(all.iter().enumerate().map(describe).collect())
    }

    /// Where each scalar of a result goes, unless they do not all fit and it is returned through a hidden pointer.
    pub(super) fn place_result(&self, ty: ir::Type) -> Option<SmallVec<[ResultPlace; 2]>> {
        let Context { target, legality, .. } = self.context;
        let (mut integers, mut floats) = (target.result_registers(), target.float_registers());
        let mut places = SmallVec::new();
        for &Carried { ty, .. } in &self.carried(ty) {
            places.push(if ty.is_float() && legality.is_legal(ty) {
                (ty, floats.split_off(..1)?)
            } else {
                let (piece, count) = legality.registers_for(ty.as_int());
                let piece = if legality.prefers_sign_extension { self.word } else { piece };
                (piece, integers.split_off(..count as usize)?)
            });
        }
        Some(places)
    }

    pub(super) fn result_pointer(&self) -> Scalar {
        Scalar { is_result_pointer: true, ..Scalar::plain(self.word) }
    }

    pub(super) fn call(&mut self, ty: ir::Type, call: &Call) -> Result<Nodes> {
        match &call.callee {
            Callee::Asm(asm) => self.inline_asm(asm, &self.body[call.arguments], ty),
            Callee::Address(callee) => self.call_address(Op::Call, *callee, ty, call),
        }
    }

    fn call_address(&mut self, op: Op, callee: Operand, ty: ir::Type, call: &Call) -> Result<Nodes> {
        self.function.frame.returns_twice |= call.flags.contains(FunctionFlags::RETURNS_TWICE);
        let mut arguments = SmallVec::<[_; 8]>::new();
        for (position, argument) in (0..).zip(&self.body[call.arguments]) {
            let is_variadic = call.fixed_arguments.is_some_and(|fixed| position >= fixed);
            let scalars = self.abi_scalars(self.type_of(argument.value), argument.attributes, is_variadic)?;
            for (&node, &scalar) in self.gather(argument.value)?.iter().zip(&scalars) {
                let (node, extension) = self.ready_to_pass(node, scalar.ty, argument.attributes);
                let mut outgoing = Outgoing::new(node, scalar, extension);
                if scalar.by_value.is_some() {
                    let natural = argument.attributes.pointee.map_or(1, |ty| self.module.types.align(ty));
                    outgoing.source_align = argument.attributes.align().unwrap_or(natural);
                }
                arguments.push(outgoing);
            }
        }
        let callee = self.value(callee)?;
        let is_thunk = call.tail == TailCall::Required && call.fixed_arguments.is_some() && self.signature.variadic;
        let forwarded = if is_thunk { self.unnamed_registers() } else { Vec::new() };
        self.emit_call(op, callee, &arguments, &forwarded, ty, extension_of(call.result.flags))
    }

    /// A scalar as it is kept, ready to be extended to a register in the way that is returned with it.
    pub(super) fn ready_to_pass(&mut self, node: NodeId, ty: Type, attributes: ParamAttributes) -> (NodeId, Extension) {
        match extension_of(attributes.flags) {
            Extension::Sign if ty == Type::I1 => (self.dag.resize(Extension::Any, ty, node), Extension::Sign),
            _ if ty == Type::I1 => (node, Extension::Zero),
            extension => (node, extension),
        }
    }

    /// Calls a C function. As C does, it extends what is narrower than an `int`, which it takes to be unsigned.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        arguments: &[(NodeId, ir::Type)],
        result: ir::Type,
    ) -> Result<NodeId> {
        let extension = |ty| match ty {
            ir::Type::Int(..32) => Extension::Zero,
            ir::Type::Int(32) if self.context.legality.prefers_sign_extension => Extension::Sign,
            _ => Extension::Any,
        };
        let mut outgoing = SmallVec::<[_; 4]>::new();
        for &(node, ty) in arguments {
            let scalar = self.abi_scalars(ty, ParamAttributes::default(), false)?[0];
            outgoing.push(Outgoing::new(node, scalar, extension(ty)));
        }
        let extension = if result == ir::Type::Int(32) { extension(result) } else { Extension::Any };
        let callee =
            self.symbol_address(self.context.symbols.intern(self.context.target.library_name(name)), Reach::Direct);
        Ok(self.emit_call(Op::Call, callee, &outgoing, &[], result, extension)?[0])
    }

    /// The address of the thread-local that `descriptor` stands for.
    pub(super) fn find_thread_local(&mut self, descriptor: NodeId) -> Result<NodeId> {
        if self.context.target.has_tls_descriptors() {
            return Ok(self.emit_call(Op::Call, descriptor, &[], &[], ir::Type::Ptr, Extension::Any)?[0]);
        }
        self.call_library("__tls_get_addr", &[(descriptor, ir::Type::Ptr)], ir::Type::Ptr)
    }

    /// `forwarded` has values for registers that no argument takes.
    fn emit_call(
        &mut self,
        op: Op,
        callee: NodeId,
        arguments: &[Outgoing],
        forwarded: &[(PhysReg, NodeId)],
        ty: ir::Type,
        extension: Extension,
    ) -> Result<Nodes> {
        let (places, types) = (self.place_result(ty), &self.module.types);
        let mut hidden = None;
        if places.is_none() {
            let node = self.temporary(types.size(ty), types.align(ty))?;
            hidden = Some(Outgoing::new(node, self.result_pointer(), Extension::Any));
        }

        let (mut taken, mut site) = (Taken::default(), CallSite::default());
        let mut operands: SmallVec<[_; 8]> = smallvec![callee];
        for argument in hidden.iter().chain(arguments) {
            match self.context.target.pass_argument(&mut taken, &argument.scalar) {
                Passing::Pieces(piece, locations) => {
                    let pieces = self.split(argument.node, argument.extension, piece, locations.len() as u32);
                    for (&piece, &location) in pieces.iter().zip(&locations) {
                        operands.push(piece);
                        site.arguments.push(location);
                    }
                }
                Passing::Reference(location) => {
                    operands.push(self.copy_for_callee(argument)?);
                    site.arguments.push(location);
                }
                Passing::Contents(registers, offset) => {
                    operands.extend(self.pass_contents(argument, registers.len() as u32, offset)?);
                    site.arguments.extend(registers.iter().copied().map(Location::Register));
                }
            }
        }
        for &(register, node) in forwarded {
            if !site.arguments.contains(&Location::Register(register)) {
                operands.push(node);
                site.arguments.push(Location::Register(register));
            }
        }
        let places = places.as_deref().unwrap_or_default();
        places.iter().flat_map(|&(_, registers)| registers).for_each(|&register| site.results.push(register));
        let site = self.dag.calls.push(site);
        let call = self.dag.effect(op, &operands, Detail::Call(site));

        let mut results = Nodes::new();
        if let Some(hidden) = hidden {
            self.load_members(ty, hidden.node, types.align(ty), false, &mut results);
        }
        let mut numbers = 0..;
        for (&(piece, registers), &carried) in places.iter().zip(&self.carried(ty)) {
            let mut pieces = Nodes::new();
            numbers.by_ref().take(registers.len()).for_each(|index| pieces.push(self.dag.result(piece, call, index)));
            let whole = self.join(&pieces, extension, carried.whole());
            self.scatter(whole, carried).iter().for_each(|&node| results.push(node));
        }
        Ok(results)
    }

    /// Loads the first `words` words of a `byval` argument, and copies the rest to `offset` among the stack arguments.
    fn pass_contents(&mut self, argument: &Outgoing, words: u32, offset: u32) -> Result<Nodes> {
        let (size, align) = argument.scalar.by_value.expect("only a `byval` pointer has contents");
        let word = self.word.bytes();
        if align > self.context.target.stack_align() {
            // The arguments lie at the stack pointer, which this aligns.
            self.new_slot(0, align.into(), SlotKind::Local)?;
        }
        let end = |builder: &mut Self, start: u32| End {
            address: builder.dag.offset(argument.node, start),
            align: common_alignment(argument.source_align, start.into()),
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

    /// The address of a copy that the callee may change.
    fn copy_for_callee(&mut self, argument: &Outgoing) -> Result<NodeId> {
        let Some((size, align)) = argument.scalar.by_value else {
            let ty = self.dag[argument.node].ty;
            let align = u64::from(ty.bytes().next_power_of_two().min(self.context.target.stack_align()));
            let copy = self.temporary(ty.bytes().next_multiple_of(self.word.bytes()).into(), align)?;
            self.store_scalar(ty, argument.node, copy, align, false);
            return Ok(copy);
        };
        self.copy_to_temporary(End { address: argument.node, align: argument.source_align }, size, align)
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
            && self.place_result(self.body[value].ty).is_some()
            && self.is_passed_in_registers(call)?;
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

    fn is_passed_in_registers(&self, call: &Call) -> Result<bool> {
        let mut taken = Taken::default();
        for (position, argument) in (0..).zip(&self.body[call.arguments]) {
            let is_variadic = call.fixed_arguments.is_some_and(|fixed| position >= fixed);
            for scalar in self.abi_scalars(self.type_of(argument.value), argument.attributes, is_variadic)? {
                if !matches!(self.context.target.pass_argument(&mut taken, &scalar), Passing::Pieces(..)) {
                    return Ok(false);
                }
            }
        }
        Ok(taken.stack == 0)
    }

    pub(super) fn tail_call(&mut self, value: ValueId, call: &Call) -> Result<()> {
        let Callee::Address(callee) = call.callee else { unreachable!("inline assembly is never a tail call") };
        self.call_address(Op::TailCall, callee, ir::Type::Void, call)?;
        self.has_lost_edges = true;
        // The block that returns the result is lowered all the same, and dropped if nothing else leads to it.
        if self.plan[value].is_exported {
            self.new_registers(value);
        }
        self.finish()
    }
}
