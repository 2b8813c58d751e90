//! Constant operands and the addresses of symbols.

use super::{Builder, Nodes, one};
use crate::dag::{Address, Detail, NodeId, Op, Reach};
use crate::emit::{global_symbol, is_exported_local, label_symbol, local_symbol};
use crate::ir::{self, Constant, GlobalId, GlobalKind, Linkage, Operand, TlsModel};
use crate::mc::SymbolId;
use crate::support::diagnostic::Result;

impl Builder<'_, '_> {
    pub(super) fn constant(&mut self, operand: Operand) -> Result<Nodes> {
        let ty = self.module.type_of(operand);
        let node_type = self.node_type(ty);
        let node = match operand {
            Operand::Int { bits: 1, value } => self.dag.constant(self.boolean, value as i64),
            Operand::Int { value, .. } => self.dag.constant(node_type, value as i64),
            Operand::Global(global, offset) => {
                let (address, distance) = self.route_to(global)?;
                let offset = offset.wrapping_add(distance);
                if offset == 0 { address } else { self.dag.offset(address, offset) }
            }
            Operand::BlockAddress(label) => self.symbol_address(label_symbol(self.module, label), Reach::Direct),
            Operand::Constant(id) if let Constant::Expression(inst) = self.module.constant(id) => {
                return self.computation(inst, ty);
            }
            _ if !ty.is_scalar() => return self.members(operand, ty),
            // Between blocks an `i1` must be 0 or 1, even when it does not matter which.
            Operand::Undef(ir::Type::BOOL) | Operand::Poison(ir::Type::BOOL) => self.dag.constant(self.boolean, 0),
            Operand::Undef(_) | Operand::Poison(_) => self.dag.undef(node_type),
            Operand::Zero(_) => {
                let bits = self.dag.constant(node_type.as_int(), 0);
                self.dag.bitcast(node_type, bits)
            }
            _ => {
                let pattern = self.module.bit_pattern(operand).expect("what is left is a number");
                let bits = self.dag.constant_from_words(node_type.as_int(), |index| pattern.word(index as usize));
                self.dag.bitcast(node_type, bits)
            }
        };
        Ok(one(node))
    }

    fn members(&mut self, operand: Operand, ty: ir::Type) -> Result<Nodes> {
        let mut nodes = Nodes::new();
        if self.module.types.scalar_count(ty) > 0 {
            for index in 0..self.module.types.member_count(ty) {
                nodes.extend(self.constant(self.module.member(operand, index).expect("a constant has its members"))?);
            }
        }
        Ok(nodes)
    }

    pub(super) fn symbol_address(&mut self, symbol: SymbolId, reach: Reach) -> NodeId {
        self.dag.node(Op::GlobalAddress, self.word, &[], Detail::Symbol(Address { symbol, reach, align_log2: 0 }))
    }

    /// The address of a global, by its own symbol.
    pub(super) fn own_address(&mut self, id: GlobalId) -> Result<NodeId> {
        let global = &self.module.globals[id];
        let is_final = global.linkage.is_strong();
        let align = match &global.kind {
            GlobalKind::Variable(variable) if variable.ty == ir::Type::Void => global.align.unwrap_or(1),
            // Only this definition is sure to be the one that is linked.
            GlobalKind::Variable(variable) if global.is_definition() && is_final => {
                self.module.definition_align(global, variable)
            }
            GlobalKind::Variable(variable) => global.align.unwrap_or_else(|| self.module.types.align(variable.ty)),
            _ => 1,
        };
        let is_weak = global.linkage == Linkage::ExternWeak;
        let is_movable = self.input.is_position_independent;
        let is_library = is_movable && self.module.flags.pie_level == 0;
        let local = local_symbol(self.module, id, is_movable);
        let reach = match global.thread_local {
            None if local.is_none() && is_exported_local(self.module, global, is_movable) => Reach::Table,
            None if is_movable && (is_weak || !global.dso_local) => Reach::Table,
            None if is_weak => Reach::Weak,
            None | Some(TlsModel::LocalExec) => Reach::Direct,
            Some(TlsModel::GeneralDynamic | TlsModel::LocalDynamic) if is_library => Reach::Dynamic,
            Some(_) if !is_library && (global.dso_local || global.is_definition()) => Reach::Direct,
            Some(_) => Reach::Table,
        };
        let op = if global.thread_local.is_some() { Op::TlsAddress } else { Op::GlobalAddress };
        let address = Address { symbol: local.unwrap_or(global_symbol(id)), reach, align_log2: align.ilog2() as u8 };
        let address = self.dag.node(op, self.word, &[], Detail::Symbol(address));
        match reach {
            Reach::Dynamic => self.find_thread_local(address),
            _ if op == Op::TlsAddress && self.context.target.library().thread_pointer.is_some() => {
                let base = self.thread_pointer();
                Ok(self.dag.binary(Op::Add, base, address))
            }
            _ => Ok(address),
        }
    }

    pub(super) fn thread_pointer(&mut self) -> NodeId {
        match self.context.target.library().thread_pointer {
            Some(name) => self.call_library(name, &[], self.word),
            None => self.dag.node(Op::ThreadPointer, self.word, &[], Detail::None),
        }
    }
}
