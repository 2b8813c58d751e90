//! Stack slots, loads and stores.

use super::{Builder, Nodes, one};
use crate::dag::{Detail, Extension, Known, Memory, NodeId, Op, Type};
use crate::hooks;
use crate::ir::{self, Access, GlobalKind, Operand, ValueId, ValueRange};
use crate::mir::{Slot, SlotId, SlotKind};
use crate::support::bits::common_alignment;
use crate::support::diagnostic::Result;

/// The most bytes that the slots of one frame may have in all, so that offsets fit in 32 bits.
const LARGEST_FRAME: u64 = 1 << 30;

impl Builder<'_, '_> {
    /// Counts a slot that is about to be made toward the limit on the frame's size.
    pub(super) fn make_room(&mut self, size: u64, align: u64) -> Result<()> {
        self.frame.size = self.frame.size.saturating_add(size).saturating_add(align);
        if self.frame.size > LARGEST_FRAME {
            return Err(self.unsupported("a stack frame of more than 1 GiB"));
        }
        Ok(())
    }

    pub(super) fn new_slot(&mut self, size: u64, align: u64, kind: SlotKind) -> Result<SlotId> {
        self.make_room(size, align)?;
        Ok(self.function.frame.slots.push(Slot { size: size as u32, align: align as u32, kind }))
    }

    pub(super) fn slot_address(&mut self, slot: SlotId) -> NodeId {
        self.dag.slot_address(self.word, slot, self.function.frame.slots[slot].align)
    }

    /// The address of fresh memory in the frame.
    pub(super) fn temporary(&mut self, size: u64, align: u64) -> Result<NodeId> {
        self.make_room(size, align)?;
        Ok(hooks::temporary(self.dag, self.context.legality, &mut self.function.frame, size as u32, align))
    }

    /// For an `alloca` of a fixed size, when its address is first needed.
    fn slot_of_variable(&mut self, value: ValueId, size: u64, align: u64) -> Result<SlotId> {
        let (shared, size, align) =
            self.sharing.group_of(value).map_or((None, size, align), |group| (group.slot, group.size, group.align));
        let slot = shared.unwrap_or(SlotId(self.function.frame.slots.len() as u32));
        if shared.is_none() {
            self.temporary(size, align)?;
            if let Some(group) = self.sharing.group_of(value) {
                group.slot = Some(slot);
            }
            let exposure = self.protector.as_ref().and_then(|protector| protector.exposed.get(&value));
            self.function.frame.hardening.exposed.extend(exposure.map(|&exposure| (slot, exposure)));
        }
        self.frame.allocas.insert(value, slot);
        Ok(slot)
    }

    pub(super) fn alloca(&mut self, value: ValueId, size: u64, count: Operand, align: u64) -> Result<NodeId> {
        if let (true, Some(count)) = (self.plan[value].is_deferred, count.unsigned()) {
            let known = self.frame.allocas.get(&value).copied();
            let slot = known.map_or_else(|| self.slot_of_variable(value, size.saturating_mul(count), align), Ok)?;
            return Ok(self.slot_address(slot));
        }

        self.function.frame.is_dynamic = true;
        let stack_align = u64::from(self.context.target.stack_align());
        let slack = align.saturating_sub(stack_align);
        let count = self.value(count)?;
        let count = self.dag.resize(Extension::Zero, self.word, count);
        let bytes = self.dag.with_constant(Op::Mul, count, size as i64);
        let bytes = self.dag.align_up(bytes, stack_align);
        let bytes = self.dag.offset(bytes, slack as i64);
        let top = self.dag.node(Op::StackSave, self.word, &[], Detail::None);
        let lowered = self.dag.binary(Op::Sub, top, bytes);
        let probes = self.function.frame.hardening.probes;
        if let Some(probes) = probes {
            self.dag.effect(Op::ProbeStack, &[lowered], Detail::Int(probes.stride.into()));
        }
        self.dag.effect(Op::StackRestore, &[lowered], Detail::None);
        if probes.is_some() {
            // If no bytes were asked for, a store here would overwrite something.
            self.load_scalar(self.word, lowered, self.word.bytes().into(), true);
        }
        let slot = self.new_slot(0, 1, SlotKind::Dynamic)?;
        let area = self.dag.node(Op::DynamicArea, self.word, &[], Detail::Slot(slot));
        Ok(if slack == 0 { area } else { self.dag.align_up(area, align) })
    }

    pub(super) fn load(
        &mut self,
        ty: ir::Type,
        pointer: Operand,
        access: Access,
        range: Option<ValueRange>,
    ) -> Result<Nodes> {
        let address = self.kept_scalar(pointer)?;
        if let Some(ordering) = access.ordering {
            return Ok(one(self.atomic_load(ty, address, access, ordering)?));
        }
        let mut nodes = Nodes::new();
        self.load_members(ty, address, access.align(), access.volatile, &mut nodes);
        if let (Some(ValueRange { low, end }), ir::Type::Int(bits)) = (range, ty)
            && low < end
            && bits.is_multiple_of(8)
        {
            self.dag.assume(nodes[0], Known::at_most(bits, end - 1));
        }
        if ty == ir::Type::BOOL && self.is_global_flag(pointer) {
            // The node truncates the byte that was loaded.
            self.dag.assume(self.dag.operand(nodes[0], 0), Known::at_most(8, 1));
        }
        Ok(nodes)
    }

    /// Whether `address` is that of a global `i1`. Its other bits start clear and a store clears them, whereas memory
    /// that nothing has written may hold any byte.
    fn is_global_flag(&self, address: Operand) -> bool {
        let Operand::Global(id, 0) = address else { return false };
        let global = &self.module.globals[id];
        matches!(&global.kind, GlobalKind::Variable(variable) if variable.ty == ir::Type::BOOL)
            && global.section.is_none()
    }

    pub(super) fn store(&mut self, value: Operand, address: Operand, access: Access) -> Result<()> {
        let (ty, nodes, address) = (self.type_of(value), self.kept(value)?, self.kept_scalar(address)?);
        match access.ordering {
            Some(ordering) => self.atomic_store(ty, &nodes, address, access, ordering),
            None => self.store_members(ty, &mut &nodes[..], address, access.align(), access.volatile),
        }
    }

    /// The lanes of a vector lie in memory as one integer when they are not whole bytes.
    fn packed_lanes(&self, ty: ir::Type) -> Option<u32> {
        ty.lanes().filter(|_| !self.node_type(ty).bits().is_multiple_of(8))
    }

    /// The members of a value that hold any scalars, each with its address and alignment.
    fn members_at(&mut self, ty: ir::Type, address: NodeId, align: u64) -> Vec<(ir::Type, NodeId, u64)> {
        let types = &self.module.types;
        let count = if types.scalar_count(ty) == 0 { 0 } else { types.member_count(ty) };
        let place =
            |(member, offset)| (member, self.dag.offset(address, offset as i64), common_alignment(align, offset));
        (0..count).map(|index| types.member(ty, index)).map(place).collect()
    }

    pub(super) fn load_members(
        &mut self,
        ty: ir::Type,
        address: NodeId,
        align: u64,
        volatile: bool,
        nodes: &mut Nodes,
    ) {
        let lane = self.node_type(ty);
        if ty.is_scalar() {
            nodes.push(self.load_scalar(lane, address, align, volatile));
        } else if let Some(count) = self.packed_lanes(ty) {
            let bits = self.load_scalar(Type::int(count * lane.bits()), address, align, volatile);
            nodes.extend(if count == 1 { one(bits) } else { self.split(bits, Extension::Any, lane, count) });
        } else {
            for (member, address, align) in self.members_at(ty, address, align) {
                self.load_members(member, address, align, volatile, nodes);
            }
        }
    }

    /// Stores as many of `nodes` as a value of type `ty` has, and leaves the rest.
    pub(super) fn store_members(
        &mut self,
        ty: ir::Type,
        nodes: &mut &[NodeId],
        address: NodeId,
        align: u64,
        volatile: bool,
    ) -> Result<()> {
        if ty.is_scalar() {
            let value = *nodes.split_off_first().expect("there is a node for each scalar");
            self.store_scalar(self.node_type(ty), value, address, align, volatile);
        } else if let Some(count) = self.packed_lanes(ty) {
            let (lane, lanes) =
                (self.node_type(ty), nodes.split_off(..count as usize).expect("there is a node for each lane"));
            let lanes: Nodes = lanes.iter().map(|&node| self.dag.resize(Extension::Any, lane, node)).collect();
            let bits = self.pack(&lanes)?;
            self.store_scalar(self.dag[bits].ty, bits, address, align, volatile);
        } else {
            for (member, address, align) in self.members_at(ty, address, align) {
                self.store_members(member, nodes, address, align, volatile)?;
            }
        }
        Ok(())
    }

    /// Whether this is a float that legalization must split, which it can do only to an integer.
    fn needs_splitting(&self, ty: Type, memory: Memory) -> bool {
        ty.is_float() && !memory.is_aligned() && !self.context.legality.allows_misaligned
    }

    pub(super) fn load_scalar(&mut self, ty: Type, address: NodeId, align: u64, volatile: bool) -> NodeId {
        let memory = Memory::new(ty.bytes(), align).volatile_if(volatile);
        if self.needs_splitting(ty, memory) {
            let bits = self.dag.load(ty.as_int(), address, memory);
            return self.dag.bitcast(ty, bits);
        }
        if ty.bits() == memory.bits() {
            return self.dag.load(ty, address, memory);
        }
        let bytes = self.dag.load(Type::int(memory.bits()), address, memory);
        self.dag.resize(Extension::Any, ty, bytes)
    }

    pub(super) fn store_scalar(&mut self, ty: Type, value: NodeId, address: NodeId, align: u64, volatile: bool) {
        let memory = Memory::new(ty.bytes(), align).volatile_if(volatile);
        let value = if self.needs_splitting(ty, memory) { self.dag.bitcast(ty.as_int(), value) } else { value };
        if self.dag[value].op == Op::Undef && !volatile {
            return;
        }
        let is_whole_bytes = self.dag[value].ty.bits().is_multiple_of(8);
        let value =
            if is_whole_bytes { value } else { self.dag.resize(Extension::Zero, Type::int(memory.bits()), value) };
        self.dag.store(value, address, memory);
    }
}
