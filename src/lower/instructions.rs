//! The instructions that compute a value, one lane at a time.

use super::plan::connective;
use super::{Builder, Nodes, Routine, one};
use crate::dag::{Cond, Extension, NodeId, Op};
use crate::ir::{self, BinaryOp, CastOp, Flags, GepIndex, Inst, IntPredicate, Operand, ValueId};
use crate::support::bits::odd_inverse;
use crate::support::diagnostic::{Result, Span};

impl Builder<'_, '_> {
    /// Lowers any instruction but a phi or a terminator, and defines its value.
    pub(super) fn instruction(&mut self, value: ValueId) -> Result<()> {
        let ir::Value { inst, ty, .. } = &self.body[value];
        let nodes = match *inst {
            Inst::Alloca { ty, count, align, .. } => {
                // A fixed one is lowered at its first use, but its errors belong here.
                let (here, size) = (Span::at(self.body[value].offset), self.module.types.size(ty));
                one(self.alloca(value, size, count, align).map_err(|problem| problem.moved_to(here))?)
            }
            Inst::Load { address, access, range } => self.load(*ty, address, access, range)?,
            Inst::Store { value, address, access } if self.copy_vector(value, address, access)? => return Ok(()),
            Inst::Store { value, address, access } => return self.store(value, address, access),
            Inst::AtomicRmw { op, address, value, access } => one(self.read_modify_write(op, address, value, access)?),
            Inst::CmpXchg { address, expected, new, access, failure } => {
                self.compare_and_swap([address, expected, new], access, failure)?
            }
            Inst::Fence { ordering, single_thread } => self.fence(ordering, single_thread),
            Inst::Call(ref call) => self.call(*ty, call)?,
            Inst::Intrinsic { intrinsic, arguments } => self.intrinsic(intrinsic, &self.body[arguments], *ty)?,
            Inst::LandingPad(_) => self.landed_exception(),
            Inst::VaArg(list) => one(self.next_variadic(list, *ty)?),
            // With both sides 0 or 1 whatever happens, the side that is not chosen can do no harm.
            Inst::Select { .. } if let Some((is_and, [left, right])) = connective(self.body, value) => {
                self.binary(if is_and { BinaryOp::And } else { BinaryOp::Or }, Flags::empty(), left, right, *ty)?
            }
            _ => self.computation(inst, *ty)?,
        };
        self.define(value, &nodes);
        self.note_definition(value, &nodes);
        Ok(())
    }

    /// An instruction with no effect, which a constant expression may also be.
    #[inline(always)]
    pub(super) fn computation(&mut self, inst: &Inst, ty: ir::Type) -> Result<Nodes> {
        match *inst {
            Inst::Binary { op, flags, lhs, rhs } => self.binary(op, flags, lhs, rhs, ty),
            Inst::FNeg(value) => self.each_lane([value], |builder, [lane]| Ok(builder.float(Op::FNeg, &[lane]))),
            Inst::Cast { op: CastOp::Bitcast, value, .. } => self.bitcast(value, ty),
            Inst::Cast { op, flags, value } => {
                let (from, mut lanes) = (self.type_of(value).scalar(), self.kept(value)?);
                for lane in &mut lanes {
                    *lane = self.cast(op, flags, *lane, from, ty.scalar());
                }
                Ok(lanes)
            }
            Inst::ICmp { predicate, lhs, rhs, .. } => self.each_lane([lhs, rhs], |builder, [left, right]| {
                Ok(builder.dag.compare(builder.boolean, left, condition(predicate), right))
            }),
            Inst::FCmp { predicate, lhs, rhs } => {
                self.each_lane([lhs, rhs], |builder, operands| Ok(builder.compare_floats(predicate as u8, operands)))
            }
            Inst::Select { condition, if_true, if_false } => {
                let (conditions, chosen, others) =
                    (self.widened(condition)?, self.widened(if_true)?, self.widened(if_false)?);
                let lanes = conditions.iter().cycle().zip(chosen).zip(others);
                Ok(lanes.map(|((&condition, chosen), other)| self.dag.select(condition, chosen, other)).collect())
            }
            Inst::Freeze(value) => {
                let scalars = self.scalars(ty).into_iter().zip(self.widened(value)?);
                Ok(scalars.map(|((scalar, _), node)| self.freeze(scalar, node)).collect())
            }
            Inst::Gep { base, offset, indices, .. } => {
                let indices = if indices.is_empty() { &[] } else { &self.body[indices] };
                match ty.lanes() {
                    None => self.element_address(base, offset, indices).map(one),
                    Some(lanes) => self.element_addresses(base, offset, indices, lanes as usize),
                }
            }
            _ => self.rearrange(inst, ty),
        }
    }

    /// Applies `compute` to each lane of the operands, or just once to scalars.
    #[inline]
    pub(super) fn each_lane<const N: usize>(
        &mut self,
        operands: [Operand; N],
        mut compute: impl FnMut(&mut Self, [NodeId; N]) -> Result<NodeId>,
    ) -> Result<Nodes> {
        if self.type_of(operands[0]).is_scalar() {
            let mut nodes = [NodeId(0); N];
            for (node, operand) in nodes.iter_mut().zip(operands) {
                *node = self.value(operand)?;
            }
            return Ok(one(compute(self, nodes)?));
        }
        self.each_vector_lane(operands, &mut compute)
    }

    #[cold]
    fn each_vector_lane<const N: usize>(
        &mut self,
        operands: [Operand; N],
        compute: &mut dyn FnMut(&mut Self, [NodeId; N]) -> Result<NodeId>,
    ) -> Result<Nodes> {
        let lanes = operands.iter().map(|&operand| self.lanes(operand)).collect::<Result<Vec<_>>>()?;
        let at = |lane: usize| std::array::from_fn(|position| lanes[position][lane % lanes[position].len()]);
        (0..lanes[0].len()).map(|lane| compute(self, at(lane))).collect()
    }

    fn freeze(&mut self, scalar: ir::Type, node: NodeId) -> NodeId {
        match (scalar, self.dag[node].op) {
            (_, Op::Constant) | (ir::Type::BOOL, Op::SetCc) => node,
            (ir::Type::BOOL, _) => {
                let frozen = self.dag.unary(Op::Freeze, node);
                self.dag.with_constant(Op::And, frozen, 1)
            }
            _ => self.dag.unary(Op::Freeze, node),
        }
    }

    fn binary(&mut self, op: BinaryOp, flags: Flags, lhs: Operand, rhs: Operand, ty: ir::Type) -> Result<Nodes> {
        let op = match op {
            // As a sum, the constant can become part of an address.
            BinaryOp::Or if flags.contains(Flags::DISJOINT) && rhs.unsigned().is_some() && ty != ir::Type::BOOL => {
                Op::Add
            }
            BinaryOp::Add => Op::Add,
            BinaryOp::Sub => Op::Sub,
            BinaryOp::Mul => Op::Mul,
            BinaryOp::UDiv => Op::UDiv,
            BinaryOp::SDiv => Op::SDiv,
            BinaryOp::URem => Op::URem,
            BinaryOp::SRem => Op::SRem,
            BinaryOp::Shl => Op::Shl,
            BinaryOp::LShr => Op::Srl,
            BinaryOp::AShr => Op::Sra,
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            BinaryOp::Xor => Op::Xor,
            BinaryOp::FAdd => Op::FAdd,
            BinaryOp::FSub => Op::FSub,
            BinaryOp::FMul => Op::FMul,
            BinaryOp::FDiv => Op::FDiv,
            BinaryOp::FRem => Op::FRem,
        };
        match op {
            Op::And | Op::Or | Op::Xor if ty.scalar() == ir::Type::BOOL => {
                let lanes = self.widened(lhs)?.into_iter().zip(self.widened(rhs)?);
                Ok(lanes.map(|(left, right)| self.dag.binary(op, left, right)).collect())
            }
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem => {
                self.each_lane([lhs, rhs], |builder, lanes| Ok(builder.float(op, &lanes)))
            }
            Op::UDiv | Op::SDiv | Op::URem | Op::SRem => {
                self.each_lane([lhs, rhs], |builder, [left, right]| builder.divide(op, flags, left, right))
            }
            _ => self.each_lane([lhs, rhs], |builder, [left, right]| Ok(builder.dag.binary(op, left, right))),
        }
    }

    fn divide(&mut self, op: Op, flags: Flags, dividend: NodeId, divisor: NodeId) -> Result<NodeId> {
        let ty = self.dag[dividend].ty;
        if let Some(divisor @ 1..) = self.dag.signed_value(divisor)
            && flags.contains(Flags::EXACT)
            && !ty.is_wide()
        {
            // With no remainder, dividing by an odd number is multiplying by its inverse modulo 2^64.
            let (twos, odd) = (divisor.trailing_zeros(), divisor >> divisor.trailing_zeros());
            let halved = self.dag.with_constant(if op == Op::SDiv { Op::Sra } else { Op::Srl }, dividend, twos);
            return Ok(self.dag.with_constant(Op::Mul, halved, odd_inverse(odd as u64) as i64));
        }
        if ty.bits() <= 2 * self.word.bits() {
            return Ok(self.dag.binary(op, dividend, divisor));
        }
        self.call_routine(Routine::division(op, ir::Type::Int(ty.bits())), &[dividend, divisor], ty)
    }

    /// `lane` is as it is kept, so an `i1` may be wider.
    fn cast(&mut self, op: CastOp, flags: Flags, lane: NodeId, from: ir::Type, to: ir::Type) -> NodeId {
        let ty = self.node_type(to);
        let exact = |builder: &mut Self| builder.dag.resize(Extension::Any, builder.node_type(from), lane);
        let is_free_as_signed = flags.contains(Flags::NNEG)
            && self.context.legality.prefers_sign_extension
            && self.node_type(from) == self.boolean;
        match op {
            CastOp::Trunc if to == ir::Type::BOOL => {
                let bits = self.dag.resize(Extension::Any, self.boolean, lane);
                self.dag.with_constant(Op::And, bits, 1)
            }
            CastOp::SExt if from == ir::Type::BOOL => {
                let bit = self.dag.resize(Extension::Zero, ty, lane);
                self.dag.negate(bit)
            }
            CastOp::SExt => self.dag.resize(Extension::Sign, ty, lane),
            CastOp::ZExt if is_free_as_signed => self.dag.resize(Extension::Sign, ty, lane),
            CastOp::FpTrunc | CastOp::FpExt => self.convert_float(lane, ty),
            CastOp::FpToUi | CastOp::FpToSi => self.float_to_int(lane, ty, op == CastOp::FpToSi),
            CastOp::UiToFp | CastOp::SiToFp => {
                let lane = exact(self);
                self.int_to_float(lane, ty, op == CastOp::SiToFp)
            }
            _ => self.dag.resize(Extension::Zero, ty, lane),
        }
    }

    fn element_address(&mut self, base: Operand, offset: i64, indices: &[GepIndex]) -> Result<NodeId> {
        let mut address = self.kept_scalar(base)?;
        for &GepIndex { value, scale } in indices {
            let index = self.value(value)?;
            address = self.add_scaled(address, index, scale);
        }
        Ok(self.dag.with_constant(Op::Add, address, offset))
    }

    fn element_addresses(&mut self, base: Operand, offset: i64, indices: &[GepIndex], lanes: usize) -> Result<Nodes> {
        let mut addresses = self.kept(base)?;
        addresses.resize(lanes, addresses[0]);
        for &GepIndex { value, scale } in indices {
            for (address, &index) in addresses.iter_mut().zip(self.lanes(value)?.iter().cycle()) {
                *address = self.add_scaled(*address, index, scale);
            }
        }
        addresses.iter_mut().for_each(|address| *address = self.dag.with_constant(Op::Add, *address, offset));
        Ok(addresses)
    }

    fn add_scaled(&mut self, address: NodeId, index: NodeId, scale: u64) -> NodeId {
        let index = self.dag.resize(Extension::Sign, self.word, index);
        let step = match scale.is_power_of_two() && scale <= self.word.mask() {
            true => self.dag.with_constant(Op::Shl, index, scale.ilog2()),
            false => self.dag.with_constant(Op::Mul, index, scale as i64),
        };
        self.dag.binary(Op::Add, address, step)
    }
}

fn condition(predicate: IntPredicate) -> Cond {
    match predicate {
        IntPredicate::Eq => Cond::Eq,
        IntPredicate::Ne => Cond::Ne,
        IntPredicate::Ugt => Cond::Ugt,
        IntPredicate::Uge => Cond::Uge,
        IntPredicate::Ult => Cond::Ult,
        IntPredicate::Ule => Cond::Ule,
        IntPredicate::Sgt => Cond::Gt,
        IntPredicate::Sge => Cond::Ge,
        IntPredicate::Slt => Cond::Lt,
        IntPredicate::Sle => Cond::Le,
    }
}
