//! Type rules for instructions that compute and that branch. Each method checks one and adds it to the body.

use rustc_hash::FxHashSet;

use super::Reader;
use super::constants::{Literal, Typed};
use super::lexer::Name;
use super::types::TypeExpr;
use crate::ir::{
    BinaryOp, BlockId, Case, CastOp, Flags, FloatPredicate, Incoming, Inst, IntPredicate, List, Operand, Type,
};
use crate::support::diagnostic::{Problem, Result, Span};

impl Reader<'_, '_> {
    #[inline]
    pub(super) fn require_number(&self, value: Typed, float: bool) -> Result<()> {
        match (value.ty.scalar(), float) {
            (Type::Int(_), false) | (Type::Float(_), true) => Ok(()),
            _ => Err(self.wrong_type(value.span, if float { "a float" } else { "an integer" }, value.ty)),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, flags: Flags, lhs: Typed, rhs: Literal) -> Result<()> {
        self.require_number(lhs, op.is_float())?;
        let allowed = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => Flags::NSW | Flags::NUW,
            BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr => Flags::EXACT,
            BinaryOp::Or => Flags::DISJOINT,
            _ => Flags::empty(),
        };
        let rhs = self.typed(lhs.ty, rhs)?.operand;
        self.push(Inst::Binary { op, flags: flags & allowed, lhs: lhs.operand, rhs }, lhs.ty);
        Ok(())
    }

    pub(super) fn fneg(&mut self, value: Typed) -> Result<()> {
        self.require_number(value, true)?;
        self.push(Inst::FNeg(value.operand), value.ty);
        Ok(())
    }

    pub(super) fn cast(&mut self, op: CastOp, flags: Flags, value: Typed, to: TypeExpr) -> Result<()> {
        use Type::{Float, Int, Ptr};
        let (types, from, to) = (&self.module.types, value.ty, to.object());
        let lanes_agree = from.lanes() == to.lanes();
        let is_valid = match (op, from.scalar(), to.scalar()) {
            (CastOp::Bitcast, Int(_) | Float(_), Int(_) | Float(_)) | (CastOp::Bitcast, Ptr, Ptr) => {
                types.bits(from) == types.bits(to)
            }
            (CastOp::Trunc, Int(a), Int(b)) | (CastOp::ZExt | CastOp::SExt, Int(b), Int(a)) => a > b && lanes_agree,
            (CastOp::FpTrunc, Float(a), Float(b)) | (CastOp::FpExt, Float(b), Float(a)) => {
                a.bits() > b.bits() && lanes_agree
            }
            (CastOp::FpToUi | CastOp::FpToSi, Float(_), Int(_))
            | (CastOp::UiToFp | CastOp::SiToFp, Int(_), Float(_))
            | (CastOp::PtrToInt, Ptr, Int(_))
            | (CastOp::IntToPtr, Int(_), Ptr) => lanes_agree,
            _ => false,
        };
        if !is_valid {
            let (op, from, to) = (format!("{op:?}").to_lowercase(), types.display(from), types.display(to));
            return Err(Problem::error(value.span, format!("`{op}` cannot turn `{from}` into `{to}`")));
        }
        let allowed = match op {
            CastOp::Trunc => Flags::NSW | Flags::NUW,
            CastOp::ZExt | CastOp::UiToFp => Flags::NNEG,
            _ => Flags::empty(),
        };
        self.push(Inst::Cast { op, flags: flags & allowed, value: value.operand }, to);
        Ok(())
    }

    pub(super) fn icmp(&mut self, flags: Flags, predicate: IntPredicate, lhs: Typed, rhs: Literal) -> Result<()> {
        self.require(lhs, matches!(lhs.ty.scalar(), Type::Int(_) | Type::Ptr), "an integer or a pointer")?;
        let (flags, rhs) = (flags & Flags::SAME_SIGN, self.typed(lhs.ty, rhs)?.operand);
        self.push(Inst::ICmp { predicate, flags, lhs: lhs.operand, rhs }, Type::BOOL.with_lanes(lhs.ty.lanes()));
        Ok(())
    }

    pub(super) fn fcmp(&mut self, word: Span, lhs: Typed, rhs: Literal) -> Result<()> {
        let predicate = match self.text(word) {
            "false" => FloatPredicate::False,
            "oeq" => FloatPredicate::Oeq,
            "ogt" => FloatPredicate::Ogt,
            "oge" => FloatPredicate::Oge,
            "olt" => FloatPredicate::Olt,
            "ole" => FloatPredicate::Ole,
            "one" => FloatPredicate::One,
            "ord" => FloatPredicate::Ord,
            "uno" => FloatPredicate::Uno,
            "ueq" => FloatPredicate::Ueq,
            "ugt" => FloatPredicate::Ugt,
            "uge" => FloatPredicate::Uge,
            "ult" => FloatPredicate::Ult,
            "ule" => FloatPredicate::Ule,
            "une" => FloatPredicate::Une,
            "true" => FloatPredicate::True,
            _ => return Err(Problem::error(word, "expected a float predicate, such as `oeq` or `ult`")),
        };
        self.require_number(lhs, true)?;
        let rhs = self.typed(lhs.ty, rhs)?.operand;
        self.push(Inst::FCmp { predicate, lhs: lhs.operand, rhs }, Type::BOOL.with_lanes(lhs.ty.lanes()));
        Ok(())
    }

    pub(super) fn select(&mut self, condition: Typed, if_true: Typed, if_false: Typed) -> Result<()> {
        if condition.ty != Type::BOOL {
            self.require_type(condition.span, condition.ty, Type::BOOL.with_lanes(if_true.ty.lanes()))?;
        }
        self.require_type(if_false.span, if_false.ty, if_true.ty)?;
        let inst = Inst::Select { condition: condition.operand, if_true: if_true.operand, if_false: if_false.operand };
        self.push(inst, if_true.ty);
        Ok(())
    }

    pub(super) fn add_incoming(&mut self, phi: (Type, usize), value: Literal, block: Name) -> Result<(Type, usize)> {
        let incoming = Incoming { value: self.typed(phi.0, value)?.operand, block: self.block_reference(block) };
        self.body.incoming.push(incoming);
        Ok(phi)
    }

    pub(super) fn phi(&mut self, (ty, start): (Type, usize)) {
        self.push(Inst::Phi(List::new(start, self.body.incoming.len())), ty);
    }

    pub(super) fn add_index(&mut self, start: usize, index: i64) -> usize {
        self.body.numbers.push(index.try_into().unwrap_or(u32::MAX));
        start
    }

    /// The indices from `start` on, and the type of the member that they lead to.
    fn path(&self, aggregate: Typed, start: usize) -> Result<(List<u32>, Type)> {
        let (types, mut ty) = (&self.module.types, aggregate.ty);
        for &index in &self.body.numbers[start..] {
            if !matches!(ty, Type::Aggregate(_)) || u64::from(index) >= types.member_count(ty) {
                return Err(Problem::error(aggregate.span, format!("`{}` has no member {index}", types.display(ty))));
            }
            ty = types.member(ty, index.into()).0;
        }
        Ok((List::new(start, self.body.numbers.len()), ty))
    }

    pub(super) fn extract_value(&mut self, aggregate: Typed, path: usize) -> Result<()> {
        let (indices, ty) = self.path(aggregate, path)?;
        self.push(Inst::ExtractValue { aggregate: aggregate.operand, indices }, ty);
        Ok(())
    }

    pub(super) fn insert_value(&mut self, aggregate: Typed, value: Typed, path: usize) -> Result<()> {
        let (indices, ty) = self.path(aggregate, path)?;
        self.require_type(value.span, value.ty, ty)?;
        self.push(Inst::InsertValue { aggregate: aggregate.operand, value: value.operand, indices }, aggregate.ty);
        Ok(())
    }

    fn require_lane(&self, vector: Typed, index: Typed) -> Result<()> {
        self.require(vector, vector.ty.lanes().is_some(), "a vector")?;
        self.require(index, matches!(index.ty, Type::Int(_)), "an integer")
    }

    pub(super) fn extract_element(&mut self, vector: Typed, index: Typed) -> Result<()> {
        self.require_lane(vector, index)?;
        self.push(Inst::ExtractElement { vector: vector.operand, index: index.operand }, vector.ty.scalar());
        Ok(())
    }

    pub(super) fn insert_element(&mut self, vector: Typed, value: Typed, index: Typed) -> Result<()> {
        self.require_lane(vector, index)?;
        self.require_type(value.span, value.ty, vector.ty.scalar())?;
        self.push(
            Inst::InsertElement { vector: vector.operand, value: value.operand, index: index.operand },
            vector.ty,
        );
        Ok(())
    }

    pub(super) fn shuffle(&mut self, lhs: Typed, rhs: Typed, mask: Typed) -> Result<()> {
        self.require(lhs, lhs.ty.lanes().is_some(), "a vector")?;
        self.require_type(rhs.span, rhs.ty, lhs.ty)?;
        self.require(mask, mask.ty.lanes().is_some() && mask.ty.scalar() == Type::Int(32), "a vector of `i32`")?;
        let (start, limit) = (self.body.numbers.len(), 2 * self.module.types.member_count(lhs.ty));
        for lane in 0..self.module.types.member_count(mask.ty) {
            self.body.numbers.push(match self.module.member(mask.operand, lane) {
                Some(Operand::Int { value, .. }) if value < limit => value as u32,
                Some(Operand::Undef(_) | Operand::Poison(_)) => Inst::POISON_LANE,
                _ => return Err(Problem::error(mask.span, format!("the mask must hold constants below {limit}"))),
            });
        }
        let (ty, mask) = (lhs.ty.scalar().with_lanes(mask.ty.lanes()), List::new(start, self.body.numbers.len()));
        self.push(Inst::Shuffle { lhs: lhs.operand, rhs: rhs.operand, mask }, ty);
        Ok(())
    }

    pub(super) fn ret(&mut self, span: Span, value: Option<Typed>) -> Result<()> {
        self.require_type(span, value.map_or(Type::Void, |value| value.ty), self.result.unwrap_or(Type::Void))?;
        self.push(Inst::Return(value.map(|value| value.operand)), Type::Void);
        Ok(())
    }

    pub(super) fn branch(&mut self, condition: Typed, if_true: BlockId, if_false: BlockId) -> Result<()> {
        self.require_type(condition.span, condition.ty, Type::BOOL)?;
        self.push(
            Inst::Branch { condition: condition.operand, targets: [if_true, if_false], weights: None },
            Type::Void,
        );
        Ok(())
    }

    pub(super) fn add_case(&mut self, value: Typed, target: BlockId) {
        self.operands.push(value);
        self.body.cases.push(Case { value: value.operand, target, weight: 0 });
    }

    pub(super) fn switch(&mut self, value: Typed, default: BlockId, start: usize) -> Result<()> {
        self.require(value, matches!(value.ty, Type::Int(_)), "an integer")?;
        let mut seen = FxHashSet::with_capacity_and_hasher(self.operands.len(), Default::default());
        for case in &self.operands {
            self.require_type(case.span, case.ty, value.ty)?;
            let number = self.module.bit_pattern(case.operand);
            if !seen.insert(number.ok_or_else(|| Problem::error(case.span, "a case must be a plain integer"))?) {
                return Err(Problem::error(case.span, "this switch already has a case for this value"));
            }
        }
        self.operands.clear();
        let cases = List::new(start, self.body.cases.len());
        self.push(Inst::Switch { value: value.operand, default, default_weight: None, cases }, Type::Void);
        Ok(())
    }

    pub(super) fn indirect_branch(&mut self, address: Typed, start: usize) -> Result<()> {
        self.require_type(address.span, address.ty, Type::Ptr)?;
        let targets = List::new(start, self.body.targets.len());
        self.push(Inst::IndirectBranch { address: address.operand, targets }, Type::Void);
        Ok(())
    }
}
