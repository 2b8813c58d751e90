//! The callee's side of the calling convention: parameters, variadic arguments and the return.

use rustc_hash::FxHashMap;

use super::plan::extension_of;
use super::transfers::End;
use super::{Builder, Nodes};
use crate::dag::{CallSite, Detail, Extension, Location, NodeId, Op, Type};
use crate::hooks::{Passing, Taken};
use crate::ir::{self, Operand, ValueId};
use crate::mc::{Effects, PhysReg};
use crate::mir::{self, Inst, SlotId, SlotKind, VReg, generic};
use crate::support::bits::common_alignment;
use crate::support::diagnostic::Result;

/// What the function has been given, and has put in its frame.
#[derive(Default)]
pub(super) struct Incoming {
    /// What the named parameters have taken.
    pub(super) taken: Taken,
    /// Where to store a result that does not fit the registers.
    result_pointer: Option<VReg>,
    return_address: Option<VReg>,
    /// The registers that may hold variadic arguments, and their copies, once a `musttail` call needs them.
    unnamed: Option<Vec<(PhysReg, VReg, Type)>>,
    pub(super) allocas: FxHashMap<ValueId, SlotId>,
    /// An upper bound on the size of the slots.
    pub(super) size: u64,
}

impl Builder<'_, '_> {
    pub(super) fn receive_arguments(&mut self) -> Result<()> {
        let insts = &mut self.function.blocks[self.current].insts;
        insts.reserve(self.body[ir::BlockId(0)].terminator.0 as usize + 4);
        insts.push(Inst::new(generic::ENTRY, Effects::ORDERED, &[]));
        let (target, mut taken) = (self.context.target, Taken::default());
        if self.place_result(self.signature.result.ty).is_none() {
            let passing = target.pass_argument(&mut taken, &self.result_pointer());
            let pointer = self.receive(passing, self.word, Extension::Any, None)?;
            self.frame.result_pointer = Some(self.write_register(pointer));
        }
        for (value, param) in self.body.values.ids().zip(&self.signature.params) {
            let (extension, mut nodes) = (extension_of(param.attributes.flags), Nodes::new());
            for (scalar, carried) in
                self.abi_scalars(param.ty, param.attributes, false)?.iter().zip(self.carried(param.ty))
            {
                let passing = target.pass_argument(&mut taken, scalar);
                if self.plan[value].uses > 0 {
                    let whole = self.receive(passing, carried.whole(), extension, scalar.by_value)?;
                    nodes.extend(self.scatter(whole, carried));
                }
            }
            self.define(value, &nodes);
            self.export(value)?;
        }
        self.frame.taken = taken;
        Ok(())
    }

    fn receive(
        &mut self,
        passing: Passing,
        ty: Type,
        extension: Extension,
        by_value: Option<(u32, u32)>,
    ) -> Result<NodeId> {
        match passing {
            Passing::Pieces(piece, locations) => {
                // A caller that does not fill a whole word of the stack may store just the value's own bytes.
                let is_bare = piece != self.word && matches!(locations[0], Location::Stack(_));
                let extension = if is_bare { Extension::Any } else { extension };
                let pieces =
                    locations.into_iter().map(|at| self.receive_piece(at, piece)).collect::<Result<Nodes>>()?;
                Ok(self.join(&pieces, extension, ty))
            }
            Passing::Contents(registers, offset) => {
                let target = self.context.target;
                let all = target.argument_registers();
                let homed = all.iter().copied().skip_while(|register| Some(register) != registers.first());
                self.function.frame.homed_registers |= homed.clone().collect();
                let homed_size = homed.count() as u32 * self.word.bytes();
                let (size, align) = by_value.expect("only a `byval` pointer has contents");
                let address = self.incoming_address(offset as i32 - homed_size as i32, size)?;
                // A caller that has moved its stack pointer has kept only the stack's own alignment.
                match align > target.stack_align() {
                    true => self.copy_to_temporary(End { address, align: self.word.bytes().into() }, size, align),
                    false => Ok(address),
                }
            }
            Passing::Reference(location) => {
                let address = self.receive_piece(location, self.word)?;
                Ok(if by_value.is_some() {
                    address
                } else {
                    self.load_scalar(ty, address, self.word.bytes().into(), false)
                })
            }
        }
    }

    fn receive_piece(&mut self, location: Location, ty: Type) -> Result<NodeId> {
        match location {
            Location::Register(register) => {
                let reg = self.copy_on_entry(register, ty);
                Ok(self.read_register(reg, ty))
            }
            Location::Stack(offset) => {
                let address = self.incoming_address(offset as i32, ty.bytes())?;
                Ok(self.load_scalar(ty, address, ty.bytes().into(), false))
            }
        }
    }

    /// A virtual register with what `register` held when the function began.
    fn copy_on_entry(&mut self, register: PhysReg, ty: Type) -> VReg {
        let reg = self.new_register(ty);
        let insts = &mut self.function.blocks[mir::BlockId(0)].insts;
        insts[0].operands.push(mir::Operand::def(register));
        insts.insert(insts[0].operands.len(), Inst::copy(reg, register));
        reg
    }

    pub(super) fn incoming_address(&mut self, offset: i32, size: u32) -> Result<NodeId> {
        let align = common_alignment(self.context.target.stack_align().into(), offset.unsigned_abs().into());
        let slot = self.new_slot(size.into(), align, SlotKind::Incoming(offset))?;
        Ok(self.slot_address(slot))
    }

    pub(super) fn return_address(&mut self) -> NodeId {
        let reg = self
            .frame
            .return_address
            .unwrap_or_else(|| self.copy_on_entry(self.context.target.link_register(), self.word));
        self.frame.return_address = Some(reg);
        self.read_register(reg, self.word)
    }

    /// What was in each argument register that no parameter names, for a variadic `musttail` call to pass on. The
    /// register for a result's address is among them, since a thunk's type need not be that of its callee.
    pub(super) fn unnamed_registers(&mut self) -> Vec<(PhysReg, NodeId)> {
        let copies = self.frame.unnamed.take().unwrap_or_else(|| self.copy_unnamed_registers());
        let nodes = copies.iter().map(|&(register, copy, ty)| (register, self.read_register(copy, ty))).collect();
        self.frame.unnamed = Some(copies);
        nodes
    }

    fn copy_unnamed_registers(&mut self) -> Vec<(PhysReg, VReg, Type)> {
        let (target, taken, word) = (self.context.target, self.frame.taken, self.word);
        let has_result_pointer =
            self.signature.params.iter().any(|param| param.attributes.flags.contains(ir::ParamFlags::STRUCT_RETURN));
        let result_pointer = match target.pass_argument(&mut Taken::default(), &self.result_pointer()) {
            Passing::Pieces(_, places) if let [Location::Register(register)] = places[..] => Some(register),
            _ => None,
        };
        let result_pointer =
            result_pointer.filter(|it| !has_result_pointer && !target.argument_registers().contains(it));
        let integers = target.argument_registers().iter().copied().skip(taken.integers).chain(result_pointer);
        let widest = self.context.legality.types.iter().map(|&(ty, _)| ty).max_by_key(|ty| (ty.is_float(), ty.bits()));
        let floats = target.float_registers().iter().copied().skip(taken.floats).zip(widest.into_iter().cycle());
        let all = integers.map(|register| (register, word)).chain(floats);
        all.map(|(register, ty)| (register, self.copy_on_entry(register, ty), ty)).collect()
    }

    pub(super) fn return_value(&mut self, value: Option<Operand>) -> Result<()> {
        let ir::Param { ty, attributes, .. } = self.signature.result;
        if let Some((pointer, value)) = self.frame.result_pointer.zip(value) {
            let (pointer, nodes) = (self.read_register(pointer, self.word), self.kept(value)?);
            self.store_members(ty, &mut &nodes[..], pointer, self.module.types.align(ty), false)?;
        }
        let (mut site, mut operands) = (CallSite::default(), Nodes::new());
        let nodes = value.map_or(Ok(Nodes::new()), |value| self.gather(value))?;
        for (((piece, registers), node), carried) in
            self.place_result(ty).into_iter().flatten().zip(nodes).zip(self.carried(ty))
        {
            let (node, extension) = self.ready_to_pass(node, carried.whole(), attributes);
            operands.extend(self.split(node, extension, piece, registers.len() as u32));
            site.arguments.extend(registers.iter().copied().map(Location::Register));
        }
        let site = self.dag.calls.push(site);
        self.dag.effect(Op::Return, &operands, Detail::Call(site));
        Ok(())
    }

    /// The prologue puts the unnamed argument registers just below the stack arguments, so a `va_list` is a pointer.
    pub(super) fn start_variadic(&mut self, list: Operand) -> Result<()> {
        if self.context.target.has_variadic_areas() {
            return self.start_areas(list);
        }
        let Taken { integers, stack, .. } = self.frame.taken;
        let unnamed = self.context.target.argument_registers().get(integers..).unwrap_or_default();
        self.function.frame.homed_registers |= unnamed.iter().copied().collect();
        let homed_size = unnamed.len() as u32 * self.word.bytes();
        let (first, list) = (self.incoming_address(stack as i32 - homed_size as i32, 0)?, self.value(list)?);
        self.store_pointer(first, list);
        Ok(())
    }

    pub(super) fn copy_variadic(&mut self, to: Operand, from: Operand) -> Result<()> {
        let (to, from) = (self.value(to)?, self.value(from)?);
        if self.context.target.has_variadic_areas() {
            return self.copy_areas(to, from);
        }
        let next = self.load_pointer(from);
        self.store_pointer(next, to);
        Ok(())
    }

    pub(super) fn next_variadic(&mut self, list: Operand, ty: ir::Type) -> Result<NodeId> {
        if !ty.is_scalar() {
            return Err(self.unsupported("`va_arg` of a vector or an aggregate"));
        }
        if self.context.target.has_variadic_areas() {
            return self.next_in_areas(list, ty);
        }
        // Where it would go after one word on the stack shows its alignment and its size.
        let word = self.word.bytes();
        let mut taken = Taken { integers: usize::MAX / 2, stack: word, ..Taken::default() };
        let passing =
            self.context.target.pass_argument(&mut taken, &self.abi_scalars(ty, Default::default(), true)?[0]);
        let (size, is_aligned) = match &passing {
            Passing::Pieces(piece, locations) => {
                (piece.bytes() * locations.len() as u32, locations[0] != Location::Stack(word))
            }
            Passing::Reference(_) | Passing::Contents(..) => (word, false),
        };
        let list = self.value(list)?;
        let next = self.load_pointer(list);
        let address = if is_aligned { self.align_up(next, (taken.stack - size).into()) } else { next };
        let after = self.dag.offset(address, size.next_multiple_of(word));
        self.store_pointer(after, list);
        let address = if matches!(passing, Passing::Reference(_)) { self.load_pointer(address) } else { address };
        Ok(self.load_scalar(self.node_type(ty), address, word.into(), false))
    }

    pub(super) fn load_pointer(&mut self, address: NodeId) -> NodeId {
        self.load_scalar(self.word, address, self.word.bytes().into(), false)
    }

    pub(super) fn store_pointer(&mut self, pointer: NodeId, address: NodeId) {
        self.store_scalar(self.word, pointer, address, self.word.bytes().into(), false);
    }
}
