//! The nodes for IR values, and the registers that carry them between blocks.
//!
//! Most `i1` values are comparisons that feed branches. So that they need no legalization, an `i1` is kept as 0 or
//! 1 in the target's boolean type, and truncated only for the rare user that wants the bit itself.

use smallvec::SmallVec;

use super::carriers::scalar_type;
use super::{Builder, Nodes, one};
use crate::dag::{Detail, Extension, Known, NodeId, Op, Type};
use crate::ir::{self, Operand, ValueId};
use crate::mir::{BlockId, Phi, VReg};
use crate::support::diagnostic::Result;
use crate::support::index::Idx;

pub(super) type Registers = SmallVec<[VReg; 2]>;

/// Where the runs of a value's nodes and of its registers start.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The DAG that the nodes are in.
    segment: u32,
    first_node: u32,
    node_count: u32,
    first_register: u32,
    register_count: u32,
}

impl Builder<'_, '_> {
    #[inline]
    pub(super) fn type_of(&self, operand: Operand) -> ir::Type {
        self.body.type_of(self.module, operand)
    }

    /// The type of the node for a scalar, or for each lane of a vector.
    #[inline]
    pub(super) fn node_type(&self, ty: ir::Type) -> Type {
        self.context.legality.held_as(scalar_type(ty, self.word))
    }

    /// The scalars of a type, each with its offset in memory.
    #[inline]
    pub(super) fn scalars(&self, ty: ir::Type) -> SmallVec<[(ir::Type, u64); 2]> {
        if ty.is_scalar() { one((ty, 0)) } else { self.scalars_of_members(ty) }
    }

    fn scalars_of_members(&self, ty: ir::Type) -> SmallVec<[(ir::Type, u64); 2]> {
        let types = &self.module.types;
        let count = if types.scalar_count(ty) == 0 { 0 } else { types.member_count(ty) };
        let inside = |(member, start)| self.scalars(member).into_iter().map(move |(ty, at)| (ty, start + at));
        (0..count).map(|index| types.member(ty, index)).flat_map(inside).collect()
    }

    #[inline]
    pub(super) fn define(&mut self, value: ValueId, nodes: &[NodeId]) {
        let place = &mut self.places[value];
        (place.segment, place.first_node, place.node_count) =
            (self.segment, self.nodes.len() as u32, nodes.len() as u32);
        match *nodes {
            [node] => self.nodes.push(node),
            _ => self.nodes.extend_from_slice(nodes),
        }
    }

    /// Tells the trace that `nodes` do the work of an instruction, which they may share with others.
    #[inline]
    pub(super) fn note_definition(&mut self, value: ValueId, nodes: &[NodeId]) {
        if let Some(log) = self.function.notes.log() {
            log.nodes.extend(nodes.iter().map(|node| (node.0, self.body[value].offset)));
        }
    }

    /// The nodes of a value, which are made now if this DAG lacks them.
    #[inline]
    fn nodes_of(&mut self, value: ValueId) -> Result<&[NodeId]> {
        if self.places[value].segment != self.segment {
            if self.plan[value].is_deferred { self.instruction(value)? } else { self.import(value) }
        }
        let Place { first_node, node_count, .. } = self.places[value];
        Ok(&self.nodes[first_node as usize..][..node_count as usize])
    }

    /// The scalars of an operand as they are kept, where an `i1` may be wider.
    pub(super) fn kept(&mut self, operand: Operand) -> Result<Nodes> {
        let Operand::Local(value) = operand else { return self.constant(operand) };
        Ok(match *self.nodes_of(value)? {
            [node] => one(node),
            ref nodes => Nodes::from_slice(nodes),
        })
    }

    /// The same for an operand that is one scalar.
    pub(super) fn kept_scalar(&mut self, operand: Operand) -> Result<NodeId> {
        match operand {
            Operand::Local(value) => Ok(self.nodes_of(value)?[0]),
            Operand::Int { bits: bits @ 2.., value } => Ok(self.dag.constant(Type::Int(bits as u16), value as i64)),
            _ => Ok(self.constant(operand)?[0]),
        }
    }

    /// The lanes of a vector, or a scalar alone, each of exactly its type.
    pub(super) fn lanes(&mut self, operand: Operand) -> Result<Nodes> {
        let mut nodes = self.kept(operand)?;
        if self.type_of(operand).scalar() == ir::Type::BOOL {
            nodes.iter_mut().for_each(|node| *node = self.dag.resize(Extension::Any, Type::I1, *node));
        }
        Ok(nodes)
    }

    /// The same for operations where 0 or 1 in a wider type serves as well as an `i1`.
    pub(super) fn widened(&mut self, operand: Operand) -> Result<Nodes> {
        let mut nodes = self.kept(operand)?;
        nodes.iter_mut().for_each(|node| *node = self.widen(*node));
        Ok(nodes)
    }

    pub(super) fn widen(&mut self, node: NodeId) -> NodeId {
        if self.dag[node].ty == Type::I1 { self.dag.resize(Extension::Zero, self.boolean, node) } else { node }
    }

    /// A scalar of exactly its type.
    #[inline]
    pub(super) fn value(&mut self, operand: Operand) -> Result<NodeId> {
        let node = self.kept_scalar(operand)?;
        Ok(if self.type_of(operand) == ir::Type::BOOL { self.dag.resize(Extension::Any, Type::I1, node) } else { node })
    }

    /// A scalar as `count` pieces of type `piece`.
    #[inline]
    pub(super) fn split(&mut self, node: NodeId, extension: Extension, piece: Type, count: u32) -> Nodes {
        self.dag.split(node, extension, piece, count)
    }

    /// The reverse of [`Self::split`], for pieces that are known to be extended. It gives a scalar as it is kept.
    #[inline]
    pub(super) fn join(&mut self, pieces: &[NodeId], extension: Extension, ty: Type) -> NodeId {
        let piece = self.dag[pieces[0]].ty;
        if ty == Type::I1 && extension == Extension::Zero && piece != ty {
            self.dag.assume(pieces[0], Known::extended(piece.bits(), extension, 1));
            return self.dag.resize(Extension::Any, self.boolean, pieces[0]);
        }
        self.dag.join(pieces, extension, ty)
    }

    /// How the register for a scalar of `value` is filled.
    fn extension(&self, value: ValueId, scalar: ir::Type) -> Extension {
        if scalar == ir::Type::BOOL { Extension::Zero } else { self.plan[value].extension() }
    }

    pub(super) fn read_register(&mut self, reg: VReg, ty: Type) -> NodeId {
        let node = self.dag.node(Op::CopyFromReg, ty, &[], Detail::Reg(reg));
        if let Some(&Some(known)) = self.facts.get(reg.index())
            && known != self.dag[node].known
        {
            self.dag.assume(node, known);
        }
        node
    }

    pub(super) fn new_register(&mut self, ty: Type) -> VReg {
        self.function.new_vreg(self.context.target.class_of(ty))
    }

    /// A register that holds `node` once this DAG has run.
    pub(super) fn write_register(&mut self, node: NodeId) -> VReg {
        if let Detail::Reg(reg) = self.dag[node].detail {
            self.facts.grow(None, self.function.classes.len());
            self.facts[reg] = Some(self.dag[node].known);
            return reg;
        }
        let reg = self.new_register(self.dag[node].ty);
        self.dag.effect(Op::CopyToReg, &[node], Detail::Reg(reg));
        reg
    }

    /// Puts `nodes` in registers in the form that `value` has between blocks.
    fn write_registers(&mut self, value: ValueId, nodes: &[NodeId]) -> Registers {
        let mut registers = Registers::new();
        for (&(scalar, _), &node) in self.scalars(self.body[value].ty).iter().zip(nodes) {
            let (piece, count) = self.context.legality.registers_for(self.dag[node].ty);
            for &piece in &self.split(node, self.extension(value, scalar), piece, count) {
                registers.push(self.write_register(piece));
            }
        }
        registers
    }

    fn set_registers(&mut self, value: ValueId, registers: &[VReg]) {
        let place = &mut self.places[value];
        (place.first_register, place.register_count) = (self.registers.len() as u32, registers.len() as u32);
        registers.iter().for_each(|&reg| self.registers.push(reg));
        if let Some(log) = self.function.notes.log() {
            log.registers.extend(registers.iter().map(|&reg| (reg, self.body[value].offset)));
        }
    }

    pub(super) fn registers_of(&self, value: ValueId) -> &[VReg] {
        let Place { first_register, register_count, .. } = self.places[value];
        &self.registers[first_register as usize..][..register_count as usize]
    }

    /// Makes a value that has just been defined available to other blocks, if they need it.
    #[inline]
    pub(super) fn export(&mut self, value: ValueId) -> Result<()> {
        if self.plan[value].is_exported {
            let mut nodes = self.kept(Operand::Local(value))?;
            if !self.plan[value].is_wanted_whole {
                nodes[1..].iter_mut().for_each(|node| *node = self.dag.undef(self.dag[*node].ty));
            }
            let registers = self.write_registers(value, &nodes);
            self.set_registers(value, &registers);
        }
        Ok(())
    }

    fn import(&mut self, value: ValueId) {
        let mut next = self.places[value].first_register as usize;
        let mut nodes = Nodes::new();
        for &(scalar, _) in &self.scalars(self.body[value].ty) {
            let ty = self.node_type(scalar);
            let (piece, count) = self.context.legality.registers_for(ty);
            let mut pieces = Nodes::new();
            (next..next + count as usize).for_each(|at| pieces.push(self.read_register(self.registers[at], piece)));
            nodes.push(self.join(&pieces, self.extension(value, scalar), ty));
            next += count as usize;
        }
        self.define(value, &nodes);
    }

    /// Gives `value` registers that nothing writes yet.
    pub(super) fn new_registers(&mut self, value: ValueId) -> Registers {
        let mut registers = Registers::new();
        for &(scalar, _) in &self.scalars(self.body[value].ty) {
            let (piece, count) = self.context.legality.registers_for(self.node_type(scalar));
            (0..count).for_each(|_| registers.push(self.new_register(piece)));
        }
        self.set_registers(value, &registers);
        registers
    }

    /// Gives the phis of `block` their registers, which are consecutive.
    pub(super) fn declare_phis(&mut self, block: ir::BlockId) {
        for (phi, _) in self.body.phis(block).filter(|&(phi, _)| self.plan[phi].uses > 0) {
            let registers = self.new_registers(phi);
            let phis = &mut self.function.blocks[BlockId(block.0)].phis;
            phis.extend(registers.iter().map(|&result| Phi { result, inputs: SmallVec::new() }));
        }
    }

    /// The registers with what `phi` gets from `operand`; none if that is undefined.
    pub(super) fn phi_input(&mut self, phi: ValueId, operand: Operand) -> Result<Registers> {
        let (ty, wanted) = (self.body[phi].ty, self.plan[phi].extension());
        let is_plain = ty.is_scalar() && (ty != ir::Type::BOOL && wanted == Extension::Any || self.fills_registers(ty));
        match operand {
            Operand::Undef(_) | Operand::Poison(_)
                if is_plain && self.context.target.takes_any_bits(self.node_type(ty)) =>
            {
                Ok(Registers::new())
            }
            Operand::Local(value)
                if self.plan[value].is_exported && (is_plain || wanted == self.plan[value].extension()) =>
            {
                Ok(match *self.registers_of(value) {
                    [reg] => one(reg),
                    ref all => all.into(),
                })
            }
            _ => {
                let nodes = self.kept(operand)?;
                Ok(self.write_registers(phi, &nodes))
            }
        }
    }

    fn fills_registers(&self, scalar: ir::Type) -> bool {
        let ty = self.node_type(scalar);
        let (piece, count) = self.context.legality.registers_for(ty);
        ty.bits() == count * piece.bits()
    }

    /// Once every edge into `block` has been made, its phis have the bits that all their inputs have.
    pub(super) fn learn_about_phis(&mut self, block: ir::BlockId) {
        let (phis, graph) = (&self.function.blocks[self.current].phis, self.body.graph());
        let is_loop_header =
            || graph.predecessors(block).iter().any(|&from| graph.position(from) >= graph.position(block));
        if phis.is_empty() || is_loop_header() {
            return;
        }
        self.facts.grow(None, self.function.classes.len());
        for phi in phis.iter().filter(|phi| phi.inputs.len() == self.links[block] as usize) {
            let facts = phi.inputs.iter().map(|&(_, input)| self.facts[input]);
            self.facts[phi.result] = facts.reduce(|one, other| Some(one?.either(other?))).flatten();
        }
    }
}
