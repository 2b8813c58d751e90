//! The functions that a program may call without defining them.
//!
//! A target's own names for them follow from the table that gives those names to the code generator.

mod atomics;
mod c;
mod printf;

use smallvec::SmallVec;

use self::atomics::Atomic;
use super::convention::{Piece, low_bits, pieces};
use super::core::RUBBISH;
use super::processor::Processor;
use super::{Platform, Step};
use crate::dag::Type;
use crate::hooks::{Answer, Passing, Placement, Scalar, Signature, Transfer};
use crate::ir::arithmetic::{Number, Routine};
use crate::support::bits::low_mask;
use crate::support::wide::Wide;

/// The name of the function in every descriptor of a thread-local variable.
pub(super) const DESCRIPTOR_FUNCTION: &str = "<tls descriptor>";

#[derive(Clone, Copy)]
pub(super) enum Function {
    C(c::Function),
    /// `memcpy`, `memmove` or `memset`, with the positions in the C function of the arguments that it takes.
    Transfer(&'static str, &'static [usize]),
    /// With the routine whose result comes first, if there are two.
    Arithmetic(Routine, Option<Routine>),
    Atomic(Atomic),
    /// These two change only the register of their result.
    ThreadPointer,
    Descriptor,
}

/// `sqrt` for `sqrtl`, and so on.
fn double_form(name: &str) -> Option<&str> {
    let exists = |name: &str| c::named(name).is_some() || Routine::named(name).is_some();
    name.strip_suffix('l').filter(|stem| exists(stem) && exists(&format!("{stem}f")))
}

impl Function {
    /// Why [`Self::named`] finds nothing.
    pub(super) fn absence(name: &str, platform: Platform) -> String {
        if double_form(name).is_some() && (platform.long_form_bits)(name).is_none() {
            return format!("`@{name}` may take a `double` or an `fp128` here; IR must declare it, and use only one");
        }
        format!("`@{name}` has no body, and the simulator does not provide it")
    }

    pub(super) fn named(name: &str, Platform { target, long_form_bits, .. }: Platform) -> Option<Self> {
        let name = match double_form(name) {
            Some(stem) if long_form_bits(name)? == 64 => stem,
            _ => name,
        };
        let library = target.library();
        let transfer = || {
            let standard = ["memcpy", "memmove", "memset"].map(Transfer::standard);
            let found = standard.iter().chain(library.transfers).find(|transfer| transfer.name == name)?;
            Some(Self::Transfer(found.standard, found.positions))
        };
        let renamed = || {
            let rows = library.replacements.iter().filter(|row| row.1 == name);
            let &(standard, _, answer) = rows.max_by_key(|row| row.2 == Answer::Second)?;
            let routine = *Routine::named(standard)?;
            Some(match answer {
                Answer::Same => Self::Arithmetic(routine, None),
                Answer::Second => Self::Arithmetic(routine, Some(routine.quotient())),
                Answer::Boolean => Self::Arithmetic(routine.boolean(), None),
            })
        };
        match name {
            DESCRIPTOR_FUNCTION => Some(Self::Descriptor),
            _ if library.thread_pointer == Some(name) => Some(Self::ThreadPointer),
            _ => (c::named(name).map(Self::C).or_else(transfer))
                .or_else(|| Routine::named(name).map(|&routine| Self::Arithmetic(routine, None)))
                .or_else(|| Atomic::named(name).map(Self::Atomic))
                .or_else(renamed),
        }
    }
}

/// A call to the library, seen from inside. Its signature grows as the function reads its arguments.
pub(super) struct Call<'p, 'a> {
    processor: &'p mut Processor<'a>,
    params: SmallVec<[Scalar; 8]>,
    named: Option<usize>,
    result_types: SmallVec<[Type; 2]>,
    /// They are written last, when the arguments have been read.
    results: Vec<Piece>,
}

impl Processor<'_> {
    /// Does what the function would, apart from returning.
    pub(super) fn call_library(&mut self, function: Function) -> Step {
        let mut call = Call {
            processor: self,
            params: SmallVec::new(),
            named: None,
            result_types: SmallVec::new(),
            results: Vec::new(),
        };
        match function {
            Function::C(function) => function(&mut call)?,
            Function::Transfer(name, positions) => c::transfer(&mut call, name, positions)?,
            Function::Arithmetic(routine, first) => call.arithmetic(routine, first)?,
            Function::Atomic(atomic) => atomic.run(&mut call)?,
            Function::ThreadPointer => call.give_word(call.processor.image.thread_pointer)?,
            Function::Descriptor => {
                let offset = call.word().and_then(|descriptor| call.second_word(descriptor))?;
                call.give_word(offset)?;
            }
        }
        let results = call.results;
        if !matches!(function, Function::ThreadPointer | Function::Descriptor) {
            let rubbish = RUBBISH & low_mask(self.translator.register_bits);
            self.platform.target.caller_saved().iter().for_each(|register| self.set_register(register, rubbish.into()));
        }
        results.into_iter().try_for_each(|(location, ty, value)| self.put(location, ty, value))
    }
}

fn number_type(Number { bits, is_float }: Number) -> Type {
    if is_float { Type::Float(bits as u16) } else { Type::int(bits) }
}

impl Call<'_, '_> {
    fn word_type(&self) -> Type {
        self.processor.platform.word()
    }

    fn placement(&self) -> Placement {
        let signature = Signature { params: &self.params, named: self.named, results: &self.result_types };
        self.processor.platform.target.place(signature)
    }

    /// The next argument, of up to 128 bits.
    fn argument(&mut self, ty: Type) -> Step<u128> {
        self.params.push(Scalar::plain(ty));
        // Each argument has them all placed again, so a very long list counts toward the step limit.
        self.processor.spend(self.params.len() as u64 / 64)?;
        let placement = self.placement();
        let (passing, locations) = placement.params.iter().last().expect("it has just been added");
        let value = if let Passing::Reference = passing {
            let address = self.processor.get(locations[0], self.word_type())?;
            self.processor.image.memory.read_number(address as u64, ty.bytes())?
        } else {
            let piece = passing.piece();
            locations.iter().rev().try_fold(0u128, |high, &location| {
                self.processor.get(location, piece).map(|low| high.unbounded_shl(piece.bits()) | low)
            })?
        };
        Ok(low_bits(value, ty.bits()))
    }

    fn variadic_argument(&mut self, ty: Type) -> Step<u128> {
        self.named.get_or_insert(self.params.len());
        self.argument(ty)
    }

    fn word(&mut self) -> Step<u64> {
        self.argument(self.word_type()).map(|value| value as u64)
    }

    /// A hidden pointer is the first argument, so a result that may need one must be declared before any is read.
    fn declare_result(&mut self, ty: Type) {
        self.result_types.push(ty);
    }

    /// Gives the result that was declared last.
    fn deliver(&mut self, value: u128) -> Step {
        let (ty, placement) = (*self.result_types.last().expect("a result has been declared"), self.placement());
        let Some((passing, locations)) = placement.results.iter().last() else {
            let address = self.processor.get(placement.params.locations[0], self.word_type())?;
            return self.processor.image.memory.write_number(address as u64, ty.bytes(), value);
        };
        let value = Wide::new(128, self.processor.platform.extended(ty, value));
        self.results.extend(pieces(passing, locations, &value));
        Ok(())
    }

    /// For a result that fits its registers.
    fn give(&mut self, ty: Type, value: u128) -> Step {
        self.declare_result(ty);
        self.deliver(value)
    }

    fn give_word(&mut self, value: u64) -> Step {
        self.give(self.word_type(), value.into())
    }

    fn arithmetic(&mut self, routine: Routine, first: Option<Routine>) -> Step {
        let ty = number_type(routine.result);
        self.declare_result(ty);
        let operand = |&number: &Number| Ok(Wide::new(number.bits, self.argument(number_type(number))?));
        let operands = routine.params().iter().map(operand).collect::<Step<Vec<_>>>()?;
        if let Some(first) = first {
            self.deliver(first.call(&operands)?.low_u128())?;
            self.declare_result(ty);
        }
        self.deliver(routine.call(&operands)?.low_u128())
    }

    fn second_word(&mut self, pair: u64) -> Step<u64> {
        let size = self.word_type().bytes();
        self.processor.image.memory.read_number(pair.wrapping_add(size.into()), size).map(|word| word as u64)
    }

    /// The bytes at `start`, up to a zero or to `most` of them.
    fn string(&mut self, start: u64, most: usize) -> Step<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < most
            && let &[byte @ 1..=u8::MAX] = self.processor.image.memory.read(start + bytes.len() as u64, 1)?
        {
            self.processor.spend(1)?;
            bytes.push(byte);
        }
        Ok(bytes)
    }

    /// Bulk operations count toward the step limit too.
    fn spend_on_bytes(&mut self, size: u64) -> Step {
        self.processor.spend(size / 256)
    }

    fn copy(&mut self, to: u64, from: u64, size: u64) -> Step {
        let memory = &mut self.processor.image.memory;
        let bytes = memory.read(from, size)?.to_vec();
        memory.write(to, &bytes)?;
        self.spend_on_bytes(size)
    }
}
