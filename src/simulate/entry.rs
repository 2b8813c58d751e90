//! Calls the program's function from outside, as compiled code would.

use super::Step;
use super::convention::pieces;
use super::memory::STACK_TOP;
use super::processor::Processor;
use crate::hooks::{self, Passing, Places, Scalar};
use crate::ir::interpreter::Value;
use crate::ir::{self, Types};
use crate::lower::carriers::{carried, scalar_type};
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

impl Processor<'_> {
    pub(super) fn invoke(&mut self, &Invocation { name, signature, arguments }: &Invocation) -> Step<Value> {
        let Signature { types, result, .. } = *signature;
        let label = self.image.labels.iter().find(|label| label.1 == name);
        let address = label.ok_or_else(|| format!("the object has no symbol for `@{name}`"))?.0;
        for constructor in std::mem::take(&mut self.image.constructors) {
            self.pass(&Places::default(), &[], STACK_TOP)?;
            self.call(constructor)?;
        }

        let (target, word) = (self.platform.target, self.platform.word());
        let carried = carried(target, types, result);
        let results: Vec<_> = carried.iter().map(|part| part.ty).collect();
        let params: Vec<_> = signature.params.iter().map(|&(ty, _)| Scalar::plain(scalar_type(ty, word))).collect();
        let placement = target.place(hooks::Signature { params: &params, named: None, results: &results });

        let area = STACK_TOP.saturating_sub(types.size(result)) & types.align(result).wrapping_neg();
        let area = placement.returns_in_memory.then_some(area);
        let mut values = Vec::from_iter(area.map(|area| Wide::new(word.bits(), area)));
        for (&(_, is_signed), argument) in signature.params.iter().zip(arguments) {
            let bits = argument.bits().next_multiple_of(word.bits());
            values.push(if is_signed { argument.sext(bits) } else { argument.zext(bits) });
        }
        self.pass(&placement.params, &values, area.unwrap_or(STACK_TOP))?;
        self.call(address)?;

        if let Some(area) = area {
            return Value::from_bytes(types, result, self.image.memory.read(area, types.size(result))?);
        }
        let mut lanes = Vec::new();
        for ((passing, locations), part) in placement.results.iter().zip(carried) {
            let (piece, mut bytes) = (passing.piece(), Vec::new());
            for &location in locations {
                bytes.extend(&self.get(location, piece)?.to_le_bytes()[..piece.bytes() as usize]);
            }
            let whole = Wide::from_le_bytes(8 * bytes.len() as u32, &bytes);
            lanes.extend((0..part.lanes).map(|lane| whole.lshr(lane * part.stride).zext(part.lane.bits())));
        }
        let mut lanes = lanes.into_iter();
        Ok(Value::from_scalars(types, result, &mut |_| lanes.next().expect("every scalar is carried")))
    }

    /// Starts a stack that ends at `top`, and puts the arguments in their places. Each is a whole number of words.
    fn pass(&mut self, places: &Places, arguments: &[Wide], mut top: u64) -> Step {
        let (target, word) = (self.platform.target, self.platform.word());
        let (align, mut all) = (u64::from(target.stack_align()).wrapping_neg(), Vec::new());
        self.image.memory.stack_pointer = 0;
        for ((passing, locations), value) in places.iter().zip(arguments) {
            if let Passing::Reference = passing {
                top = top.saturating_sub((value.bits() / 8).into()) & align;
                self.image.memory.write(top, &value.to_le_bytes())?;
                all.push((locations[0], word, top.into()));
            } else {
                all.extend(pieces(passing, locations, value));
            }
        }
        self.set_register(target.stack_pointer(), (top.saturating_sub(places.taken.stack.into()) & align).into());
        all.into_iter().try_for_each(|(location, ty, value)| self.put(location, ty, value))
    }
}
