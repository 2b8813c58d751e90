//! Calls the program's function from outside, as compiled code would.

use super::Step;
use super::memory::STACK_TOP;
use super::processor::Processor;
use crate::dag::{Location, Type};
use crate::hooks::{Passing, Scalar, Taken};
use crate::ir::interpreter::Value;
use crate::ir::{self, Types};
use crate::lower::carriers::{Carried, in_float_registers};
use crate::support::wide::Wide;

/// The types of a function's parameters, which are scalars, and of its result.
pub(crate) struct Signature<'a> {
    pub(crate) types: &'a Types,
    /// Each with whether it is `signext`.
    pub(crate) params: Vec<(ir::Type, bool)>,
    pub(crate) result: ir::Type,
}

pub(crate) struct Invocation<'a> {
    pub(crate) name: &'a str,
    pub(crate) signature: &'a Signature<'a>,
    /// One for each parameter.
    pub(crate) arguments: &'a [Wide],
}

fn scalar_type(types: &Types, ty: ir::Type) -> Type {
    if let ir::Type::Float(format) = ty { Type::Float(format.bits() as u16) } else { Type::int(types.bits(ty)) }
}

impl Processor<'_> {
    pub(super) fn invoke(&mut self, &Invocation { name, signature, arguments }: &Invocation) -> Step<Value> {
        let Signature { types, result, .. } = *signature;
        let label = self.image.labels.iter().find(|label| label.1 == name);
        let address = label.ok_or_else(|| format!("the object has no symbol for `@{name}`"))?.0;
        for constructor in std::mem::take(&mut self.image.constructors) {
            self.pass(&[], STACK_TOP)?;
            self.call(constructor)?;
        }

        let carried = self.carried(types, result);
        let places = self.platform.place_result(carried.iter().map(|part| part.ty));
        let area = STACK_TOP.saturating_sub(types.size(result)) & types.align(result).wrapping_neg();
        let word = self.platform.word().bits();
        let mut passed =
            Vec::from_iter(places.is_none().then(|| (self.platform.result_pointer(), Wide::new(word, area))));
        for (&(ty, is_signed), argument) in signature.params.iter().zip(arguments) {
            let bits = argument.bits().next_multiple_of(word);
            passed.push((
                Scalar::plain(scalar_type(types, ty)),
                if is_signed { argument.sext(bits) } else { argument.zext(bits) },
            ));
        }
        self.pass(&passed, if places.is_none() { area } else { STACK_TOP })?;
        self.call(address)?;

        let Some(places) = places else {
            return Value::from_bytes(types, result, self.image.memory.read(area, types.size(result))?);
        };
        let mut lanes = Vec::new();
        for ((piece, registers), part) in places.into_iter().zip(carried) {
            let mut bytes = Vec::new();
            for &register in registers {
                bytes.extend(&self.get(Location::Register(register), piece)?.to_le_bytes()[..piece.bytes() as usize]);
            }
            let whole = Wide::from_le_bytes(8 * bytes.len() as u32, &bytes);
            lanes.extend((0..part.lanes).map(|lane| whole.lshr(lane * part.stride).zext(part.lane.bits())));
        }
        let mut lanes = lanes.into_iter();
        Ok(Value::from_scalars(types, result, &mut |_| lanes.next().expect("every scalar is carried")))
    }

    /// What the calling convention sees of a value.
    fn carried(&self, types: &Types, ty: ir::Type) -> Vec<Carried> {
        match ty {
            _ if ty == ir::Type::Void || types.scalar_count(ty) == 0 => Vec::new(),
            _ if ty.is_scalar() => vec![Carried::single(scalar_type(types, ty), scalar_type(types, ty))],
            ir::Type::Vector(_, lanes)
                if !self.platform.target.float_registers().is_empty()
                    && let Some((part, count)) = in_float_registers(scalar_type(types, ty.scalar()), lanes.into()) =>
            {
                vec![part; count as usize]
            }
            _ => (0..types.member_count(ty)).flat_map(|at| self.carried(types, types.member(ty, at).0)).collect(),
        }
    }

    /// Starts a stack that ends at `top`, and puts the arguments in their places. Each is a whole number of words.
    fn pass(&mut self, arguments: &[(Scalar, Wide)], mut top: u64) -> Step {
        let (target, word) = (self.platform.target, self.platform.word());
        let (align, mut taken, mut pieces) =
            (u64::from(target.stack_align()).wrapping_neg(), Taken::default(), Vec::new());
        self.image.memory.stack_pointer = 0;
        for (scalar, value) in arguments {
            match target.pass_argument(&mut taken, scalar) {
                Passing::Pieces(ty, locations) => pieces.extend(
                    locations
                        .into_iter()
                        .zip(0..)
                        .map(|(to, index)| (to, ty, value.lshr(index * ty.bits()).low_u128())),
                ),
                Passing::Reference(location) => {
                    top = top.saturating_sub((value.bits() / 8).into()) & align;
                    self.image.memory.write(top, &value.to_le_bytes())?;
                    pieces.push((location, word, top.into()));
                }
                Passing::Contents(..) => unreachable!("only a `byval` pointer has contents"),
            }
        }
        self.set_register(target.stack_pointer(), (top.saturating_sub(taken.stack.into()) & align).into());
        pieces.into_iter().try_for_each(|(location, ty, value)| self.put(location, ty, value))
    }
}
