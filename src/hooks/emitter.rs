//! Turns nodes into registers and instructions, for patterns and for a target's own selection code alike.
//!
//! Nodes are selected last to first. Asking for a node's register is what marks it as needed, so a node that all
//! its users have folded into themselves is never selected.

use super::Selection;
use crate::dag::{Dag, Detail, NodeId, Op, Type};
use crate::mc::{Access, Effects, Modifier, Opcode, OperandKind, PhysReg, Table};
use crate::mir::{Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::index::IndexVec;

pub(crate) struct Emitter<'a> {
    pub(crate) dag: &'a Dag,
    pub(crate) function: &'a mut Function,
    pub(crate) target: &'a dyn Selection,
    pub(crate) table: &'static Table,
    /// The register of each node that is needed.
    pub(crate) regs: &'a mut IndexVec<NodeId, Option<VReg>>,
    pub(crate) insts: &'a mut Vec<Inst>,
    /// The node being selected.
    pub(crate) node: NodeId,
}

impl Emitter<'_> {
    pub(crate) fn temporary(&mut self, ty: Type) -> VReg {
        self.function.new_vreg(self.target.class_of(ty))
    }

    /// The register that `node` is computed into.
    pub(crate) fn result(&mut self, node: NodeId) -> VReg {
        self.regs[node].unwrap_or_else(|| {
            let reg = self.temporary(self.dag[node].ty);
            *self.regs[node].insert(reg)
        })
    }

    /// Whether a later instruction already needs the value of `node` in a register.
    pub(crate) fn is_needed(&self, node: NodeId) -> bool {
        self.regs[node].is_some()
    }

    /// The register for one of the several results of `node`, if anything needs that result.
    pub(crate) fn numbered_result(&self, node: NodeId, index: usize) -> Option<VReg> {
        let is_it = |&user: &NodeId| self.dag[user].op == Op::Result && self.dag[user].int() == index as i64;
        self.dag.users(node).filter(is_it).find_map(|user| self.regs[user])
    }

    /// A virtual register with the value of `node`. A leaf is computed here and now.
    pub(crate) fn vreg(&mut self, node: NodeId) -> VReg {
        match self.dag[node].detail {
            Detail::Reg(reg) => reg,
            _ if self.dag[node].op.is_leaf() => {
                let reg = self.temporary(self.dag[node].ty);
                self.assign(reg, node);
                reg
            }
            _ => self.result(node),
        }
    }

    /// An operand that reads the value of `node`, from the zero register if that has it.
    pub(crate) fn read(&mut self, node: NodeId) -> Operand {
        match self.dag.signed_value(node) {
            Some(value) => self.constant(self.dag[node].ty, value),
            None => Operand::read(self.vreg(node)),
        }
    }

    /// An operand that reads a register with this constant in it.
    pub(crate) fn constant(&mut self, ty: Type, value: i64) -> Operand {
        if let (0, Some(zero)) = (value, self.target.zero_register()) {
            return Operand::read(zero);
        }
        let reg = self.temporary(ty);
        self.target.load_constant(self, reg, ty, value);
        Operand::read(reg)
    }

    /// Gives `result` the value of `node`, with no instruction if the node can be computed straight into it.
    pub(crate) fn assign(&mut self, result: VReg, node: NodeId) {
        let (op, ty) = (self.dag[node].op, self.dag[node].ty);
        match op {
            Op::Constant => self.target.load_constant(self, result, ty, self.dag[node].int()),
            Op::Undef if !self.target.takes_any_bits(ty) || self.target.is_boxed(ty) => {
                self.target.load_constant(self, result, ty, 0)
            }
            Op::Undef => self.emit(Inst::new(generic::IMPLICIT_DEF, Effects::PURE, &[Operand::def(result)])),
            _ if op.is_leaf() && op != Op::CopyFromReg => self.target.load_address(self, result, node, 0),
            _ if !op.is_leaf() && self.regs[node].is_none() => self.regs[node] = Some(result),
            _ => {
                let source = self.vreg(node);
                self.emit(Inst::copy(result, source));
            }
        }
    }

    /// The operand for the symbol of an address node, plus `offset`.
    pub(crate) fn symbol(&self, node: NodeId, offset: i32, modifier: Modifier) -> Operand {
        let address = self.dag[node].address().expect("the node is the address of a symbol");
        Operand::Symbol { symbol: address.symbol, offset, modifier }
    }

    #[inline]
    pub(crate) fn emit(&mut self, mut inst: Inst) {
        let node = &self.dag[self.node];
        inst.origin = node.origin;
        if let Detail::Memory(memory) | Detail::Rmw(memory, _) = node.detail
            && !memory.is_plain()
            && inst.effects.intersects(Effects::LOADS | Effects::STORES)
        {
            inst.effects |= Effects::ORDERED;
        }
        self.insts.push(inst);
    }

    /// Gives the node being selected what a reserved register holds at this point.
    pub(crate) fn copy_from(&mut self, register: PhysReg) {
        let result = self.result(self.node);
        self.emit(Inst { effects: Effects::ORDERED, ..Inst::copy(result, register) });
    }

    /// Sets a reserved register to the operand of the node being selected.
    pub(crate) fn copy_to(&mut self, register: PhysReg) {
        let value = self.vreg(self.dag.operand(self.node, 0));
        self.emit(Inst::copy(register, value));
    }

    /// An instruction with exactly these operands.
    pub(crate) fn inst(&self, opcode: Opcode, operands: &[Operand]) -> Inst {
        Inst::new(opcode, self.table[opcode].effects, operands)
    }

    /// Emits an instruction, given what its row reads. Its first written operand is `result`, and any other a
    /// temporary, or the zero register where the instruction is there for its flags.
    pub(crate) fn build(&mut self, opcode: Opcode, result: impl Into<Option<VReg>>, inputs: &[Operand]) {
        self.build_row(opcode, result.into(), inputs);
    }

    fn build_row(&mut self, opcode: Opcode, mut result: Option<VReg>, inputs: &[Operand]) {
        let row = &self.table[opcode];
        let mut inst = Inst::new(opcode, row.effects, &[]);
        let (mut inputs, mut tied) = (inputs.iter().copied(), None);
        for kind in row.operands() {
            let access = kind.access().unwrap_or(Access::Read);
            if access != Access::Write {
                let mut input = inputs.next().unwrap_or_else(|| panic!("{} lacks its `{}`", row.name, kind.name));
                if let Operand::Reg(Reg::Physical(zero), _) = input
                    && Some(zero) == self.target.zero_register()
                    && (access == Access::ReadWrite || !kind.allows(zero))
                {
                    let reg = self.temporary(Type::I32);
                    self.target.load_constant(self, reg, Type::I32, 0);
                    input = Operand::read(reg);
                }
                if let (Operand::Reg(reg @ Reg::Virtual(_), _), true) = (input, kind.is_hinted) {
                    input = Operand::Reg(reg, Role::Hinted(0));
                }
                if access == Access::Read {
                    inst.operands.push(input);
                    continue;
                }
                tied = input.reg().map(|reg| Operand::Reg(reg, Role::Tied(inst.operands.len() as u8)));
            }
            let written = result.take().map_or_else(|| self.unwanted(kind, row.effects), Reg::from);
            inst.operands.push(Operand::def(written));
        }
        tied.into_iter().chain(inputs).for_each(|implicit| inst.operands.push(implicit));
        self.emit(inst);
    }

    /// A register for a result that nothing reads.
    #[cold]
    fn unwanted(&mut self, kind: &OperandKind, effects: Effects) -> Reg {
        let is_comparison = effects.contains(Effects::SETS_FLAGS) && kind.access() == Some(Access::Write);
        let zero = self.target.zero_register().filter(|&zero| is_comparison && kind.allows(zero));
        zero.map_or_else(|| self.temporary(Type::I32).into(), Reg::from)
    }

    /// Emits an instruction that gives the value of the node being selected.
    pub(crate) fn define(&mut self, opcode: Opcode, inputs: &[Operand]) {
        let result = self.result(self.node);
        self.build(opcode, result, inputs);
    }

    /// Emits an instruction on integers, and returns an operand that reads its result.
    pub(crate) fn compute(&mut self, opcode: Opcode, inputs: &[Operand]) -> Operand {
        let result = self.temporary(Type::I32);
        self.build(opcode, result, inputs);
        Operand::read(result)
    }
}
