//! Runs an XSTG object: `loader` lays it out in `memory`, `execute` does each instruction, and `library` stands in
//! for the functions that it does not define.

mod execute;
mod library;
mod loader;
mod memory;

use self::execute::Instruction;
use self::loader::Image;
use self::memory::STACK_TOP;
use super::abi::{ARGUMENTS, RESULTS, STACK_ALIGN, STACK_POINTER};
use super::isa::{self, INSTRUCTION_SIZE, LINK};
use crate::hooks::{Invocation, Simulator};
use crate::ir::interpreter::{Outcome, STEP_LIMIT, Stop, Value};
use crate::ir::{ParamFlags, Type};
use crate::mc::{self, Decoder, PhysReg, Printer, Style};
use crate::support::diagnostic::Diagnostic;
use crate::support::wide::Wide;

pub(in crate::targets) static SIMULATOR: Simulator = Simulator { backend: &super::BACKEND, run };

/// The return address of the outermost call. Nothing is there.
const FINISH: u64 = 0x8000;
const MACHINE: mc::Machine = mc::Machine::new(&isa::InstructionSet, isa::I);

type Step<T = ()> = Result<T, Stop>;

struct Processor<'a> {
    image: Image<'a>,
    /// Indexed by [`PhysReg`].
    registers: [u64; 512],
    /// The address of the instruction to execute next, and that of the last one begun.
    next: u64,
    last: u64,
    decoder: Decoder,
    /// The instructions that have been decoded so far, by their position in the code.
    decoded: Vec<Option<Instruction>>,
    steps_left: u64,
    output: &'a mut Vec<u8>,
}

fn run(object: &[u8], invocation: &Invocation, output: &mut Vec<u8>) -> Result<Outcome, Diagnostic> {
    let image = Image::load(object).map_err(|why| Diagnostic::error(format!("cannot load the program: {why}")))?;
    let mut processor = Processor {
        decoded: vec![None; image.memory.code().len() / INSTRUCTION_SIZE as usize],
        image,
        registers: [0; 512],
        next: FINISH,
        last: FINISH,
        decoder: Decoder::new(MACHINE),
        steps_left: invocation.max_steps,
        output,
    };
    match processor.invoke(invocation) {
        Ok(result) => Ok(Outcome::Returned(result)),
        Err(Stop::Exit(status)) => Ok(Outcome::Exited(status)),
        Err(Stop::Fault(message)) => {
            Err(Diagnostic { notes: Vec::from_iter(processor.whereabouts()), ..Diagnostic::error(message) })
        }
    }
}

/// The registers that a value takes, the lowest first.
fn words(value: &Wide) -> impl Iterator<Item = u64> {
    (0..value.bits().div_ceil(64)).map(|index| value.word(index as usize))
}

/// The value that the next of `words` hold.
fn join(words: &mut impl Iterator<Item = u64>, bits: u32) -> Wide {
    let bytes: Vec<_> = words.take(bits.div_ceil(64) as usize).flat_map(u64::to_le_bytes).collect();
    Wide::from_le_bytes(bits, &bytes)
}

impl Processor<'_> {
    /// Runs the constructors, and then calls the function as compiled code would.
    fn invoke(&mut self, &Invocation { module, function, arguments, .. }: &Invocation) -> Step<Value> {
        for constructor in std::mem::take(&mut self.image.constructors) {
            self.call(constructor, &[], STACK_TOP)?;
        }
        let (global, types) = (&module.globals[function], &module.types);
        let address = self.image.address_of(&global.name);
        let address = address.ok_or_else(|| format!("the object has no symbol for `@{}`", global.name))?;
        let signature = global.function().expect("only a function is invoked");
        let ty = signature.result.ty;

        let mut result_words = 0;
        Value::from_scalars(types, ty, &mut |scalar| {
            result_words += types.bits(scalar).div_ceil(64) as usize;
            Wide::zero(types.bits(scalar))
        });
        let result_area = (result_words > RESULTS.len())
            .then(|| STACK_TOP.saturating_sub(types.size(ty)) & types.align(ty).wrapping_neg());
        let mut passed = Vec::from_iter(result_area);
        for (param, argument) in signature.params.iter().zip(arguments) {
            let is_signed = param.attributes.flags.contains(ParamFlags::SIGN_EXTEND);
            let bits = argument.bits().next_multiple_of(64);
            passed.extend(words(&if is_signed { argument.sext(bits) } else { argument.zext(bits) }));
        }
        self.call(address, &passed, result_area.unwrap_or(STACK_TOP))?;

        if let Some(area) = result_area {
            return Value::from_bytes(types, ty, self.read(area, types.size(ty))?);
        }
        let mut results = RESULTS.iter().map(|&register| self[register]);
        Ok(Value::from_scalars(types, ty, &mut |scalar: Type| join(&mut results, types.bits(scalar))))
    }

    /// Runs the function at `address` until it returns, with a stack that ends at `top`.
    fn call(&mut self, address: u64, arguments: &[u64], top: u64) -> Step {
        let (in_registers, on_stack) = arguments.split_at(arguments.len().min(ARGUMENTS.len()));
        ARGUMENTS.iter().zip(in_registers).for_each(|(&register, &word)| self[register] = word);
        self[STACK_POINTER] = top.saturating_sub(8 * on_stack.len() as u64) & u64::from(STACK_ALIGN).wrapping_neg();
        for (word, at) in on_stack.iter().zip((self[STACK_POINTER]..).step_by(8)) {
            self.write(at, &word.to_le_bytes())?;
        }
        (self[LINK], self.next) = (FINISH, address);
        while self.next != FINISH {
            self.spend(1)?;
            match self.image.import_at(self.next) {
                Some(name) => self.call_library(name)?,
                None => self.execute()?,
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: u64) -> Step {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(STEP_LIMIT)?;
        Ok(())
    }

    /// A note about the last instruction.
    fn whereabouts(&self) -> Option<String> {
        let (name, offset) = self.image.function_at(self.last)?;
        let (inst, _) = self.decoder.decode(self.read(self.last, INSTRUCTION_SIZE).ok()?).ok()?;
        let mut text = String::new();
        Printer::new(&mut text, MACHINE, Style { aliases: true, hexadecimal: false }).inst(inst.opcode, &inst.operands);
        Some(format!("note: at `{}`, instruction {} of `@{name}`", text.trim(), offset / INSTRUCTION_SIZE + 1))
    }
}

impl std::ops::Index<PhysReg> for Processor<'_> {
    type Output = u64;

    fn index(&self, register: PhysReg) -> &u64 {
        &self.registers[usize::from(register.0)]
    }
}

impl std::ops::IndexMut<PhysReg> for Processor<'_> {
    fn index_mut(&mut self, register: PhysReg) -> &mut u64 {
        &mut self.registers[usize::from(register.0)]
    }
}
