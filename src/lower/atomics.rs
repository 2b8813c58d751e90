//! Atomic operations: nodes where the target has them, and the `__atomic` library elsewhere.

use smallvec::smallvec;

use super::{Builder, Nodes, Routine};
use crate::dag::{Cond, Detail, Extension, Memory, NodeId, Op, Ordering, Type};
use crate::ir::{self, Access, AtomicOp, Operand};
use crate::support::diagnostic::{Problem, Result, Span};

fn ordering(ordering: ir::Ordering) -> Ordering {
    match ordering {
        ir::Ordering::Unordered | ir::Ordering::Monotonic => Ordering::Relaxed,
        ir::Ordering::Acquire => Ordering::Acquire,
        ir::Ordering::Release => Ordering::Release,
        ir::Ordering::AcqRel => Ordering::AcquireRelease,
        ir::Ordering::SeqCst => Ordering::Sequential,
    }
}

impl Builder<'_, '_> {
    fn atomic_access(&self, ty: ir::Type, access: Access, order: Ordering) -> Result<Memory> {
        let bits = self.module.types.bits(ty);
        let mut memory = Memory::new(bits / 8, access.align()).volatile_if(access.volatile);
        memory.ordering = order;
        if !ty.is_scalar() || !matches!(bits, 8 | 16 | 32 | 64 | 128) || !memory.is_aligned() {
            return Err(self.unsupported("an atomic access that is not to an aligned scalar of 1, 2, 4, 8 or 16 bytes"));
        }
        Ok(memory)
    }

    fn atomic_update(&self, ty: ir::Type, access: Access, order: Ordering) -> Result<Memory> {
        let memory = self.atomic_access(ty, access, order)?;
        match self.is_native(memory).then(|| self.context.target.refusal_of_atomic_updates()).flatten() {
            Some(error) => Err(Problem::new(Span::at(self.dag.origin()), error)),
            None => Ok(memory),
        }
    }

    fn is_native(&self, memory: Memory) -> bool {
        memory.bits() <= self.context.legality.widest_atomic
    }

    /// Calls `__atomic_NAME_N(address, values..., orderings...)`.
    fn call_atomic(&mut self, name: &str, memory: Memory, values: &[NodeId], result: Type) -> NodeId {
        // C numbers them relaxed, consume, acquire, release, acq_rel, seq_cst.
        let mut number = |order: Ordering| self.dag.constant(Type::I32, [0, 0, 2, 3, 4, 5][order as usize]);
        let mut arguments = [values, &[number(memory.ordering)]].concat();
        if name == "compare_exchange" {
            arguments.push(number(memory.ordering.for_a_load()));
        }
        self.call_library(&format!("__atomic_{name}_{}", memory.bytes), &arguments, result)
    }

    fn bits_of(&mut self, value: Operand) -> Result<NodeId> {
        let value = self.value(value)?;
        Ok(self.dag.bits_of(value))
    }

    /// Does a native operation on registers, whose spare bits are arbitrary going in and coming out.
    fn in_registers(&mut self, op: Op, detail: Detail, address: NodeId, values: &[NodeId]) -> NodeId {
        if self.context.target.calls_for_atomic_updates() {
            return self.call_sync(detail, address, values);
        }
        let ty = self.dag[values[0]].ty;
        let (register, count) = self.context.legality.registers_for(ty);
        let mut operands: Nodes = smallvec![address];
        operands.extend(values.iter().flat_map(|&value| self.split(value, Extension::Any, register, count)));
        if count == 1 {
            let old = self.dag.node(op, register, &operands, detail);
            return self.dag.resize(Extension::Any, ty, old);
        }
        let update = self.dag.effect(op, &operands, detail);
        let words: Nodes = (0..count as usize).map(|index| self.dag.result(register, update, index)).collect();
        self.dag.concatenate(&words)
    }

    /// No load or store of two words is atomic by itself, so a native one is a read-modify-write.
    fn is_pair(&self, memory: Memory) -> bool {
        memory.bits() > self.word.bits()
    }

    pub(super) fn atomic_load(
        &mut self,
        ty: ir::Type,
        address: NodeId,
        access: Access,
        order: ir::Ordering,
    ) -> Result<NodeId> {
        let memory = self.atomic_access(ty, access, ordering(order))?;
        let bits = match self.is_native(memory) {
            true if self.is_pair(memory) => {
                let zero = self.dag.constant(Type::int(memory.bits()), 0);
                self.in_registers(Op::AtomicRmw, Detail::Rmw(memory, AtomicOp::Or), address, &[zero])
            }
            true => self.dag.load(Type::int(memory.bits()), address, memory),
            false => self.call_atomic("load", memory, &[address], Type::int(memory.bits())),
        };
        Ok(self.dag.bitcast(self.node_type(ty), bits))
    }

    pub(super) fn atomic_store(
        &mut self,
        ty: ir::Type,
        value: &[NodeId],
        address: NodeId,
        access: Access,
        order: ir::Ordering,
    ) -> Result<()> {
        let memory = self.atomic_access(ty, access, ordering(order))?;
        let bits = self.dag.bitcast(Type::int(memory.bits()), value[0]);
        match self.is_native(memory) {
            true if self.is_pair(memory) => {
                self.in_registers(Op::AtomicRmw, Detail::Rmw(memory, AtomicOp::Xchg), address, &[bits])
            }
            true => self.dag.store(bits, address, memory),
            false => self.call_atomic("store", memory, &[address, bits], self.word),
        };
        Ok(())
    }

    pub(super) fn read_modify_write(
        &mut self,
        op: AtomicOp,
        address: Operand,
        value: Operand,
        access: Access,
    ) -> Result<NodeId> {
        let ty = self.type_of(value);
        let memory = self.atomic_update(ty, access, access.ordering.map_or(Ordering::Sequential, ordering))?;
        let (address, bits) = (self.value(address)?, self.bits_of(value)?);
        let name = match op {
            AtomicOp::Xchg => Some("exchange"),
            AtomicOp::Add => Some("fetch_add"),
            AtomicOp::Sub => Some("fetch_sub"),
            AtomicOp::And => Some("fetch_and"),
            AtomicOp::Nand => Some("fetch_nand"),
            AtomicOp::Or => Some("fetch_or"),
            AtomicOp::Xor => Some("fetch_xor"),
            _ => None,
        };
        let integer = Type::int(memory.bits());
        let old = match name {
            _ if self.is_native(memory) && !op.is_float() => {
                self.in_registers(Op::AtomicRmw, Detail::Rmw(memory, op), address, &[bits])
            }
            Some(name) => self.call_atomic(name, memory, &[address, bits], integer),
            None => {
                let routine = Routine::atomic_update(op, &self.module.types.display(ty).to_string(), memory.bits());
                self.call_routine(routine, &[address, bits], integer)?
            }
        };
        Ok(self.dag.bitcast(self.node_type(ty), old))
    }

    pub(super) fn compare_and_swap(
        &mut self,
        operands: [Operand; 3],
        access: Access,
        failure: ir::Ordering,
    ) -> Result<Nodes> {
        let order = match (access.ordering.map_or(Ordering::Sequential, ordering), ordering(failure)) {
            (_, Ordering::Sequential) => Ordering::Sequential,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (Ordering::Relaxed, failure) => failure,
            (success, _) => success,
        };
        let memory = self.atomic_update(self.type_of(operands[1]), access, order)?;
        let [address, expected, new] = [self.value(operands[0])?, self.value(operands[1])?, self.value(operands[2])?];
        let old = if self.is_native(memory) {
            self.in_registers(Op::AtomicCmpSwap, Detail::Memory(memory), address, &[expected, new])
        } else {
            let (ty, size) = (self.dag[expected].ty, u64::from(memory.bytes));
            let cell = self.temporary(size, size)?;
            self.store_scalar(ty, expected, cell, size, false);
            self.call_atomic("compare_exchange", memory, &[address, cell, new], self.word);
            self.load_scalar(ty, cell, size, false)
        };
        Ok(smallvec![old, self.dag.compare(self.boolean, old, Cond::Eq, expected)])
    }

    pub(super) fn fence(&mut self, order: ir::Ordering, single_thread: bool) -> Nodes {
        match single_thread {
            true => self.compiler_barrier(),
            false => drop(self.dag.effect(Op::Fence, &[], Detail::Fence(ordering(order)))),
        }
        Nodes::new()
    }
}
