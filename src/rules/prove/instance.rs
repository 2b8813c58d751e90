//! A form with a choice made for each of its types.

use crate::dag::{Op, OpSet, Type};
use crate::rules::{Form, Slot, Step, Template, Test, Transfer, TypeRef};

#[derive(Clone)]
pub(super) struct Instance<'a> {
    pub(super) form: &'a Form,
    /// Indexed by [`Slot`]. A node without a value has the first of the types that were offered.
    pub(super) types: Vec<Type>,
    /// What `access_size()` gives.
    pub(super) access_size: u32,
}

impl<'a> Instance<'a> {
    /// Every well-typed way to give `widths` to the types that a combine leaves open. There is none if it deals with
    /// floats.
    pub(super) fn of_combine(form: &'a Form, widths: &[u32]) -> Vec<Self> {
        let mut instances = Self::all(form, &Vec::from_iter(widths.iter().map(|&bits| Type::int(bits))));
        let makes_floats = form.result.any(&|part| matches!(part, Template::Node { op, .. } if !op.is_arithmetic()));
        instances.retain(|instance| !makes_floats && !instance.types.iter().any(|ty| ty.is_float()));
        instances
    }

    /// The same for a combine on floats. There is none if it rounds one, which is opaque to the solver.
    pub(super) fn of_float_combine(form: &'a Form) -> Vec<Self> {
        use Op::*;
        const EXACT: OpSet = OpSet::of(&[Bitcast, FNeg, FAbs, FCopySign, FTrunc, FMinNum, FMaxNum, FClass, FSetCc]);
        let rounds = |op| OpSet::FLOAT.contains(op) && !EXACT.contains(op);
        let is_opaque = form.steps.iter().any(|step| matches!(step.test, Test::Op(op) if rounds(op)))
            || form.result.any(&|part| matches!(*part, Template::Node { op, .. } if rounds(op)));
        let mut instances = Self::all(form, &[Type::I32, Type::I64, Type::Float(32), Type::Float(64)]);
        instances.retain(|instance| !is_opaque && instance.types.iter().any(|ty| ty.is_float()));
        instances
    }

    /// Every well-typed way to give `types` to those that the pattern leaves open.
    pub(super) fn all(form: &'a Form, types: &[Type]) -> Vec<Self> {
        let mut instances = vec![Self { form, types: Vec::new(), access_size: 1 }];
        for (slot, step) in form.steps.iter().enumerate() {
            let class = usize::from(step.same_type_as);
            let mut members = form.steps.iter().filter(|other| other.same_type_as == step.same_type_as);
            let fixed = members.find_map(|member| match member.required {
                Some(TypeRef::Fixed(ty)) => Some(ty),
                _ => None,
            });
            let has_no_value = matches!(step.test, Test::Op(op) if op.is_chained() && op != Op::Load || matches!(op, Op::AddParts | Op::SubParts));
            let extend = |instance: &Self| {
                let choices = match fixed {
                    _ if class < slot => vec![instance.types[class]],
                    Some(ty) => vec![ty],
                    None if has_no_value => vec![types[0]],
                    None => types.to_vec(),
                };
                let with = |ty| Self { types: [&instance.types[..], &[ty]].concat(), ..*instance };
                choices.into_iter().map(with).filter(|it| it.is_well_typed_at(slot)).collect::<Vec<_>>()
            };
            instances = instances.iter().flat_map(extend).collect();
        }
        for instance in &mut instances {
            instance.access_size = instance.bits_accessed(0).map_or(1, |bits| bits / 8);
        }
        instances
    }

    fn is_well_typed_at(&self, slot: usize) -> bool {
        let (step, ty) = (&self.form.steps[slot], self.types[slot]);
        let (parent, width) = (&self.form.steps[usize::from(step.parent)], ty.bits());
        let is_size = |bits: u32| bits >= 8 && bits.is_power_of_two();
        let suits_parent = match (parent.test, parent.access) {
            _ if slot == 0 || step.position > 0 => true,
            (Test::Op(Op::Store), Some(Transfer::Truncating(bits))) => !ty.is_float() && width >= bits.into(),
            (Test::Op(Op::Store), _) => is_size(width),
            (Test::Op(op), _) => op.takes(self.types[usize::from(step.parent)], ty),
            _ => true,
        };
        suits_parent
            && match (step.test, step.access) {
                (Test::Op(Op::Bswap), _) => width.is_multiple_of(16),
                (Test::Op(Op::SignExtendInReg), _) => (1..width.into()).contains(&step.attribute.unwrap_or(1)),
                (Test::Op(Op::Load), Some(Transfer::Extending(_, bits))) => !ty.is_float() && width > bits.into(),
                (Test::Op(Op::Load), _) => is_size(width),
                (Test::Constant | Test::Literal(_) | Test::Fragment(..), _) => !ty.is_float(),
                _ => true,
            }
    }

    /// How many bits the node in `slot` loads or stores, if it does.
    pub(super) fn bits_accessed(&self, slot: Slot) -> Option<u32> {
        let step = &self.form.steps[usize::from(slot)];
        Some(match step.access? {
            Transfer::Whole => self.bits(slot + Slot::from(step.test == Test::Op(Op::Store))),
            Transfer::Extending(_, bits) | Transfer::Truncating(bits) => bits.into(),
        })
    }

    pub(super) fn bits(&self, slot: Slot) -> u32 {
        self.types[usize::from(slot)].bits()
    }

    /// Those of its values, other than the address of an access.
    pub(super) fn widths(&self) -> impl Iterator<Item = u32> {
        let is_chain = |step: &Step| matches!(step.test, Test::Op(op) if op.is_chained() && op != Op::Load);
        let is_address = |step: &Step| {
            let parent = self.form.steps[usize::from(step.parent)].test;
            [(Test::Op(Op::Load), 0), (Test::Op(Op::Store), 1)].contains(&(parent, step.position))
                && !std::ptr::eq(step, &self.form.steps[0])
        };
        self.form
            .steps
            .iter()
            .zip(&self.types)
            .filter(move |(step, _)| !is_chain(step) && !is_address(step))
            .map(|(_, ty)| ty.bits())
    }

    /// Whether each comparison and each condition of a select that has a type to itself has one bit, or the
    /// width of some other type.
    pub(super) fn has_usual_truths(&self) -> bool {
        let typed = || self.form.steps.iter().zip(&self.types);
        let is_truth = |step: &Step| {
            let is_condition =
                self.form.steps[usize::from(step.parent)].test == Test::Op(Op::Select) && step.position == 0;
            step.required.is_none() && (step.test == Test::Op(Op::SetCc) || is_condition)
        };
        typed().filter(|(step, _)| is_truth(step)).all(|(step, &width)| {
            let is_shared = typed().filter(|(other, _)| other.same_type_as == step.same_type_as).count() > 1;
            width == Type::I1
                || is_shared
                || typed().any(|(other, &its)| other.same_type_as != step.same_type_as && its == width)
        })
    }

    pub(super) fn ty(&self, ty: TypeRef) -> Type {
        match ty {
            TypeRef::Of(slot) => self.types[usize::from(slot)],
            TypeRef::Fixed(ty) => ty,
        }
    }

    pub(super) fn width(&self, ty: TypeRef) -> u32 {
        self.ty(ty).bits()
    }

    pub(super) fn widest(&self) -> u32 {
        self.widths().max().unwrap_or(0)
    }

    /// How many low bits of a node a replacement must keep. It may choose those that an `any_extend` leaves open.
    pub(super) fn fixed_bits(&self, slot: Slot) -> u32 {
        let width = self.bits(slot);
        match self.form.steps[usize::from(slot)].test {
            Test::Op(Op::AnyExtend | Op::Truncate) => width.min(self.fixed_bits(slot + 1)),
            Test::Op(Op::Store) => self.bits_accessed(slot).unwrap_or(width).min(self.fixed_bits(slot + 1)),
            _ => width,
        }
    }
}

/// What a conversion in a result does between these widths. `None` if it does nothing.
pub(super) fn resolve_conversion(op: Op, from: u32, to: u32) -> Option<Op> {
    match op {
        Op::ZeroExtend | Op::SignExtend | Op::AnyExtend | Op::Truncate if from == to => None,
        Op::ZeroExtend | Op::SignExtend | Op::AnyExtend if from > to => Some(Op::Truncate),
        Op::Truncate if from < to => Some(Op::AnyExtend),
        _ => Some(op),
    }
}
