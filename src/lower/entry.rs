//! The callee's side of the calling convention: parameters and the return.

use rustc_hash::FxHashMap;

use super::calls::Scalars;
use super::plan::extension_of;
use super::transfers::End;
use super::{Builder, Nodes};
use crate::dag::{CallSite, Detail, Extension, Location, NodeId, Op, Type};
use crate::hooks::{Passing, Placement, Places, Taken};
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
    results: Places,
    /// Where to store a result that does not fit the registers.
    result_pointer: Option<VReg>,
    return_address: Option<VReg>,
    /// The registers that may hold variadic arguments, and their copies, once a `musttail` call needs them.
    pub(super) unnamed: Option<Vec<(PhysReg, VReg, Type)>>,
    /// The slots of `alloca`s, and of `byval` arguments.
    pub(super) allocas: FxHashMap<ValueId, SlotId>,
    /// An upper bound on the size of the slots.
    pub(super) size: u64,
}

impl Builder<'_, '_> {
    pub(super) fn receive_arguments(&mut self) -> Result<()> {
        let insts = &mut self.function.blocks[self.current].insts;
        insts.reserve(self.body[ir::BlockId(0)].terminator.0 as usize + 4);
        insts.push(Inst::new(generic::ENTRY, Effects::ORDERED, &[]));
        let (signature, mut scalars) = (self.signature, Scalars::new());
        for param in &signature.params {
            self.describe(param.ty, param.attributes, &mut scalars)?;
        }
        let Placement { params, results, returns_in_memory } =
            self.place(&scalars, signature.variadic.then_some(scalars.len()), signature.result.ty);
        (self.frame.taken, self.frame.results) = (params.taken, results);

        let mut places = params.iter();
        if returns_in_memory && let Some(place) = places.next() {
            let pointer = self.receive(place, self.word, Extension::Any, None)?;
            self.frame.result_pointer = Some(self.write_register(pointer));
        }
        let mut places = places.zip(&scalars);
        for (value, param) in self.body.values.ids().zip(&signature.params) {
            let (extension, mut nodes) = (extension_of(param.attributes.flags), Nodes::new());
            let first = self.function.classes.len() as u32;
            for (&carried, (place, scalar)) in self.carried(param.ty).iter().zip(&mut places) {
                if self.plan[value].uses > 0 {
                    let whole = self.receive(place, self.gathered_type(carried), extension, scalar.by_value)?;
                    if let (Some(_), Detail::Slot(slot)) = (scalar.by_value, self.dag[whole].detail) {
                        self.frame.allocas.insert(value, slot);
                    }
                    nodes.extend(self.scatter(whole, carried));
                }
            }
            self.define(value, &nodes);
            // What arrives in registers is known by those, and what is on the stack by its loads.
            let registers = (first..self.function.classes.len() as u32).map(VReg);
            match self.function.notes.log() {
                Some(log) if registers.len() > 0 => {
                    log.registers.extend(registers.map(|reg| (reg, self.body[value].offset)))
                }
                _ => self.note_definition(value, &nodes),
            }
            self.export(value)?;
        }
        Ok(())
    }

    fn receive(
        &mut self,
        (passing, locations): (Passing, &[Location]),
        ty: Type,
        extension: Extension,
        by_value: Option<(u32, u32)>,
    ) -> Result<NodeId> {
        match passing {
            Passing::Contents { homed, offset, .. } => {
                self.function.frame.homed_registers |= homed.iter().copied().collect();
                let homed_size = homed.len() as u32 * self.word.bytes();
                let (size, align) = by_value.expect("only a `byval` pointer has contents");
                let address = self.incoming_address(offset as i32 - homed_size as i32, size)?;
                // A caller that has moved its stack pointer has kept only the stack's own alignment.
                match align > self.context.target.stack_align() {
                    true => self.copy_to_temporary(End { address, align: self.word.bytes().into() }, size, align),
                    false => Ok(address),
                }
            }
            Passing::Reference => {
                let address = self.receive_piece(locations[0], self.word)?;
                Ok(if by_value.is_some() {
                    address
                } else {
                    self.load_scalar(ty, address, self.word.bytes().into(), false)
                })
            }
            _ => {
                // A caller that does not fill a whole word of the stack may store just the value's own bytes.
                let piece = passing.piece();
                let is_bare = piece != self.word && matches!(locations[0], Location::Stack(_));
                let extension = if is_bare { Extension::Any } else { extension };
                let pieces = locations.iter().map(|&at| self.receive_piece(at, piece)).collect::<Result<Nodes>>()?;
                Ok(self.join(&pieces, extension, ty))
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
    pub(super) fn copy_on_entry(&mut self, register: PhysReg, ty: Type) -> VReg {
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
        let address = self.read_register(reg, self.word);
        match self.function.frame.hardening.signing {
            ir::Signing::None => address,
            _ => self.dag.node(Op::StripSignature, self.word, &[address], Detail::None),
        }
    }

    pub(super) fn return_value(&mut self, value: Option<Operand>) -> Result<()> {
        self.check_guard()?;
        let ir::Param { ty, attributes, .. } = self.signature.result;
        if let Some((pointer, value)) = self.frame.result_pointer.zip(value) {
            let (pointer, nodes) = (self.read_register(pointer, self.word), self.kept(value)?);
            self.store_members(ty, &mut &nodes[..], pointer, self.module.types.align(ty), false)?;
        }
        let (mut site, mut operands) = (CallSite::default(), Nodes::new());
        if let Some(value) = value.filter(|_| self.frame.result_pointer.is_none()) {
            for (index, (node, carried)) in self.gather(value)?.into_iter().zip(self.carried(ty)).enumerate() {
                let (node, extension) = self.ready_to_pass(node, self.gathered_type(carried), attributes);
                operands.extend(self.frame.results.passings[index].split(self.dag, node, extension));
            }
            site.arguments.extend_from_slice(&self.frame.results.locations);
        }
        let site = self.dag.calls.push(site);
        self.dag.effect(Op::Return, &operands, Detail::Call(site));
        Ok(())
    }
}
