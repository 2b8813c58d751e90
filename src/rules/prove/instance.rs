//! A form of a combine with a width chosen for each of its types.

use crate::dag::{Op, Type};
use crate::rules::{Form, Slot, Step, Template, Test, TypeRef};

pub(super) struct Instance<'a> {
    pub(super) form: &'a Form,
    /// Indexed by [`Slot`].
    pub(super) widths: Vec<u32>,
}

impl<'a> Instance<'a> {
    /// Every well-typed way to give `widths` to the types that the pattern leaves open. There is none if the form
    /// deals with floats.
    pub(super) fn all(form: &'a Form, widths: &[u32]) -> Vec<Self> {
        let mut instances = vec![Self { form, widths: Vec::new() }];
        for (slot, step) in form.steps.iter().enumerate() {
            let class = usize::from(step.same_type_as);
            let mut members = form.steps.iter().filter(|other| other.same_type_as == step.same_type_as);
            let fixed = members.find_map(|member| match member.required {
                Some(TypeRef::Fixed(ty)) => Some(ty),
                _ => None,
            });
            let extend = |instance: &Self| {
                let choices = match fixed {
                    _ if class < slot => vec![instance.widths[class]],
                    Some(Type::Int(bits)) => vec![bits.into()],
                    Some(_) => Vec::new(),
                    None => widths.to_vec(),
                };
                let with = |width| Self { form, widths: [&instance.widths[..], &[width]].concat() };
                choices.into_iter().map(with).filter(|it| it.is_well_typed_at(slot)).collect::<Vec<_>>()
            };
            instances = instances.iter().flat_map(extend).collect();
        }
        instances.retain(|_| is_on_integers(&form.result));
        instances
    }

    fn is_well_typed_at(&self, slot: usize) -> bool {
        let step = &self.form.steps[slot];
        let (width, outer) = (self.widths[slot], self.widths[usize::from(step.parent)]);
        let suits_parent = match self.form.steps[usize::from(step.parent)].test {
            _ if slot == 0 => true,
            Test::Op(Op::ZeroExtend | Op::SignExtend | Op::AnyExtend) => width < outer,
            Test::Op(Op::Truncate) => width > outer,
            _ => true,
        };
        suits_parent
            && match step.test {
                Test::Op(Op::Bswap) => width.is_multiple_of(16),
                Test::Op(Op::SignExtendInReg) => (1..width.into()).contains(&step.attribute.unwrap_or(1)),
                Test::Op(op) => op.is_arithmetic(),
                _ => true,
            }
    }

    /// Whether each comparison and each condition of a select that has a type to itself has one bit, or the
    /// width of some other type.
    pub(super) fn has_usual_truths(&self) -> bool {
        let typed = || self.form.steps.iter().zip(&self.widths);
        let is_truth = |step: &Step| {
            let is_condition =
                self.form.steps[usize::from(step.parent)].test == Test::Op(Op::Select) && step.position == 0;
            step.required.is_none() && (step.test == Test::Op(Op::SetCc) || is_condition)
        };
        typed().filter(|(step, _)| is_truth(step)).all(|(step, &width)| {
            let is_shared = typed().filter(|(other, _)| other.same_type_as == step.same_type_as).count() > 1;
            width == 1
                || is_shared
                || typed().any(|(other, &its)| other.same_type_as != step.same_type_as && its == width)
        })
    }

    pub(super) fn width(&self, ty: TypeRef) -> u32 {
        match ty {
            TypeRef::Of(slot) => self.widths[usize::from(slot)],
            TypeRef::Fixed(ty) => ty.bits(),
        }
    }

    pub(super) fn widest(&self) -> u32 {
        self.widths.iter().copied().max().unwrap_or(0)
    }

    /// How many low bits of a node a replacement must keep. It may choose those that an `any_extend` leaves open.
    pub(super) fn fixed_bits(&self, slot: Slot) -> u32 {
        let width = self.widths[usize::from(slot)];
        match self.form.steps[usize::from(slot)].test {
            Test::Op(Op::AnyExtend | Op::Truncate) => width.min(self.fixed_bits(slot + 1)),
            _ => width,
        }
    }
}

fn is_on_integers(template: &Template) -> bool {
    match template {
        Template::Node { op, operands, .. } => op.is_arithmetic() && operands.iter().all(is_on_integers),
        _ => true,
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
