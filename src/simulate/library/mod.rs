//! The functions that a program may call without defining them.
//!
//! A target's own names for them follow from the hooks that give those names to the code generator.

mod atomics;
mod c;
mod printf;

use self::atomics::Atomic;
use super::convention::{ResultPlace, low_bits};
use super::core::RUBBISH;
use super::processor::Processor;
use super::{Platform, Step};
use crate::dag::{Location, Type};
use crate::hooks::{Passing, Scalar, Taken};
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
        let transfer = || {
            let forms = ["memcpy", "memmove", "memset"].into_iter().flat_map(|it| [1, 4, 8].map(|align| (it, align)));
            forms.flat_map(|form| [(form, false), (form, true)]).find_map(|((standard, align), clears)| {
                let (own, positions) = target.transfer_routine(standard, align, clears);
                let positions = if name == standard { &[0, 1, 2] } else { positions };
                (name == own || name == standard).then_some(Self::Transfer(standard, positions))
            })
        };
        let renamed = || {
            let standard = Routine::names().filter(|&standard| target.library_name(standard) == name);
            let standard = standard.max_by_key(|standard| target.skipped_results(standard))?;
            let routine = *Routine::named(standard)?;
            let is_boolean = target.float_comparisons_are_boolean(routine.params()[0].bits);
            let quotient = (target.skipped_results(standard) > 0).then(|| routine.quotient());
            Some(Self::Arithmetic(if is_boolean { routine.boolean() } else { routine }, quotient))
        };
        match name {
            DESCRIPTOR_FUNCTION => Some(Self::Descriptor),
            _ if target.thread_pointer_routine() == Some(name) => Some(Self::ThreadPointer),
            _ => (c::named(name).map(Self::C).or_else(transfer))
                .or_else(|| Routine::named(name).map(|&routine| Self::Arithmetic(routine, None)))
                .or_else(|| Atomic::named(name).map(Self::Atomic))
                .or_else(renamed),
        }
    }
}

/// A call to the library, seen from inside.
pub(super) struct Call<'p, 'a> {
    processor: &'p mut Processor<'a>,
    taken: Taken,
    /// They are written last, when the arguments have been read.
    results: Vec<(Location, Type, u128)>,
}

/// Where a result goes.
enum Destination {
    Registers(ResultPlace),
    Memory(u64),
}

impl Processor<'_> {
    /// Does what the function would, apart from returning.
    pub(super) fn call_library(&mut self, function: Function) -> Step {
        let mut call = Call { processor: self, taken: Taken::default(), results: Vec::new() };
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

    /// The next argument, of up to 128 bits.
    fn scalar(&mut self, scalar: Scalar) -> Step<u128> {
        let value = match self.processor.platform.target.pass_argument(&mut self.taken, &scalar) {
            Passing::Pieces(piece, locations) => locations.into_iter().rev().try_fold(0u128, |high, location| {
                self.processor.get(location, piece).map(|low| high.unbounded_shl(piece.bits()) | low)
            })?,
            Passing::Reference(location) => {
                let address = self.processor.get(location, self.word_type())?;
                self.processor.image.memory.read_number(address as u64, scalar.ty.bytes())?
            }
            Passing::Contents(..) => unreachable!("only a `byval` pointer has contents"),
        };
        Ok(low_bits(value, scalar.ty.bits()))
    }

    fn argument(&mut self, ty: Type) -> Step<u128> {
        self.scalar(Scalar::plain(ty))
    }

    fn word(&mut self) -> Step<u64> {
        self.argument(self.word_type()).map(|value| value as u64)
    }

    /// A hidden pointer is the first argument, so for a result of more than two words this must come before the others.
    fn destination(&mut self, ty: Type) -> Step<Destination> {
        let platform = self.processor.platform;
        Ok(match platform.place_result([ty]) {
            Some(places) => Destination::Registers(places[0]),
            None => Destination::Memory(self.scalar(platform.result_pointer())? as u64),
        })
    }

    fn deliver(&mut self, destination: Destination, ty: Type, value: u128) -> Step {
        match destination {
            Destination::Memory(address) => self.processor.image.memory.write_number(address, ty.bytes(), value)?,
            Destination::Registers((piece, registers)) => {
                let value = self.processor.platform.extended(ty, value);
                let pieces = registers.iter().zip(0..);
                self.results
                    .extend(pieces.map(|(&to, at)| (Location::Register(to), piece, value >> (at * piece.bits()))));
            }
        }
        Ok(())
    }

    /// For a result that fits its registers.
    fn give(&mut self, ty: Type, value: u128) -> Step {
        let destination = self.destination(ty)?;
        self.deliver(destination, ty, value)
    }

    fn give_word(&mut self, value: u64) -> Step {
        self.give(self.word_type(), value.into())
    }

    fn arithmetic(&mut self, routine: Routine, first: Option<Routine>) -> Step {
        let ty = number_type(routine.result);
        let mut destination = self.destination(ty)?;
        let operand = |&number: &Number| Ok(Wide::new(number.bits, self.argument(number_type(number))?));
        let operands = routine.params().iter().map(operand).collect::<Step<Vec<_>>>()?;
        if let Some(first) = first {
            self.deliver(destination, ty, first.call(&operands)?.low_u128())?;
            let both = self.processor.platform.place_result([ty, ty]).expect("a target's routine returns in registers");
            destination = Destination::Registers(both[1]);
        }
        self.deliver(destination, ty, routine.call(&operands)?.low_u128())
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
