//! The loop that fetches and executes, and the cache of the instructions that it has met.

use super::core::{Core, MicroOp, Slot};
use super::library::Function;
use super::link::Image;
use super::memory::IMPORTS_START;
use super::translate::Translator;
use super::{Platform, Step};
use crate::ir::interpreter::STEP_LIMIT;
use crate::mc::{Decoder, Inst, PhysReg, Printer, Style};

/// The return address of the outermost call. Nothing is there.
const FINISH: u64 = 0x8000;

pub(super) struct Processor<'a> {
    pub(super) platform: Platform<'a>,
    pub(super) image: Image,
    pub(super) core: Core,
    pub(super) translator: Translator,
    decoder: Decoder,
    /// Instructions start at multiples of two to this power.
    unit_shift: u32,
    /// For each such place among the imports and the code, one more than its position in `visited`, or else 0.
    positions: Vec<u32>,
    pub(super) visited: Vec<Visited>,
    /// The address of the last instruction that was begun.
    last: u64,
    steps_left: u64,
    pub(super) output: Vec<u8>,
}

/// An address that the program has come to.
pub(super) struct Visited {
    pub(super) address: u64,
    pub(super) count: u64,
    pub(super) work: Work,
}

pub(super) enum Work {
    Instruction { ops: Box<[MicroOp]>, next: u64, moves_stack: bool },
    Library(Function),
}

impl<'a> Processor<'a> {
    pub(super) fn new(platform: Platform<'a>, image: Image, max_steps: u64) -> Self {
        let (machine, mut core) = (platform.machine, Core::new());
        if let Some(register) = platform.simulator.thread_pointer {
            core[Slot::register(register)] = image.thread_pointer.into();
        }
        let unit_shift = machine.isa.code_unit(machine.features).ilog2();
        Self {
            platform,
            core,
            translator: Translator::new(machine.table(), platform.word(), platform.elf().function_bit != 0),
            decoder: Decoder::new(machine),
            unit_shift,
            positions: vec![0; ((image.memory.code.end - IMPORTS_START) >> unit_shift) as usize],
            visited: Vec::new(),
            image,
            last: FINISH,
            steps_left: max_steps,
            output: Vec::new(),
        }
    }

    /// The lower half of a register.
    pub(super) fn register(&self, register: PhysReg) -> u64 {
        self.core[Slot::register(register)] as u64
    }

    pub(super) fn set_register(&mut self, register: PhysReg, value: u128) {
        self.core[Slot::register(register)] = value;
    }

    /// Runs the function at `address`, whose arguments are in place, until it returns.
    pub(super) fn call(&mut self, address: u64) -> Step {
        self.call_watched(address, |_, _| {})
    }

    /// Shows `watch` the address of each instruction that is about to run.
    pub(super) fn call_watched(&mut self, address: u64, mut watch: impl FnMut(&mut Self, u64)) -> Step {
        let (target, function_bit) = (self.platform.target, self.platform.elf().function_bit);
        let stack_pointer = Slot::register(target.stack_pointer());
        self.set_register(target.link_register(), (FINISH | function_bit).into());
        let mut address = address & !function_bit;
        while address != FINISH {
            watch(self, address);
            self.spend(1)?;
            // The rotation sends a misaligned address out of range.
            let place = address.wrapping_sub(IMPORTS_START).rotate_right(self.unit_shift) as usize;
            let position = match self.positions.get(place) {
                Some(&known @ 1..) => known as usize - 1,
                Some(_) => self.visit(address, place)?,
                None => return Err(no_instruction(address).into()),
            };
            let (visited, memory) = (&mut self.visited[position], &mut self.image.memory);
            visited.count += 1;
            memory.stack_pointer = self.core[stack_pointer] as u64;
            address = match visited.work {
                Work::Instruction { ref ops, next, moves_stack } => {
                    (self.last, memory.moves_stack, self.core[Slot::NEXT]) = (address, moves_stack, next as u128);
                    self.core.execute(ops, memory)?;
                    self.core[Slot::NEXT] as u64
                }
                Work::Library(function) => {
                    memory.moves_stack = false;
                    let return_address = self.register(target.link_register()) & !function_bit;
                    self.call_library(function).map(|()| return_address)?
                }
            };
        }
        self.image.memory.stack_pointer = self.register(target.stack_pointer());
        Ok(())
    }

    /// Adds an address to `visited`, and gives its position there.
    #[cold]
    fn visit(&mut self, address: u64, place: usize) -> Step<usize> {
        let work = match self.image.memory.import_at(address) {
            Some((start, name)) => match Function::named(name, self.platform) {
                Some(function) if *start == address => Work::Library(function),
                Some(_) => return Err(no_instruction(address).into()),
                None => return Err(Function::absence(name, self.platform).into()),
            },
            None => self.prepare(address)?,
        };
        self.visited.push(Visited { address, count: 0, work });
        self.positions[place] = self.visited.len() as u32;
        Ok(self.visited.len() - 1)
    }

    fn prepare(&mut self, address: u64) -> Step<Work> {
        self.last = address;
        let refusal = |why: &str| format!("the code at {address:#x} cannot be run: {why}");
        let (inst, size) = self.decode(address).map_err(|why| refusal(&why))?;
        let meaning = self.translator.meaning(&inst).map_err(|error| refusal(&error.to_string()))?;
        let ops = self.translator.translate(&meaning, address, &mut self.core);
        let moves_stack = ops.iter().any(|op| op.to == Slot::register(self.platform.target.stack_pointer()));
        Ok(Work::Instruction { ops: ops.into(), next: address + size as u64, moves_stack })
    }

    fn decode(&self, address: u64) -> Result<(Inst, usize), String> {
        self.decoder.decode(self.image.memory.code_at(address).unwrap_or_default())
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, steps: u64) -> Step {
        if steps > self.steps_left {
            return Err(STEP_LIMIT.into());
        }
        self.steps_left -= steps;
        Ok(())
    }

    /// The instruction at an address, as assembly text has it.
    pub(super) fn text(&self, address: u64) -> Option<String> {
        let ((inst, _), mut text) = (self.decode(address).ok()?, String::new());
        let style = Style { aliases: true, hexadecimal: false };
        Printer::new(&mut text, self.platform.machine, style).inst(inst.opcode, &inst.operands);
        Some(text.trim().replace('\t', " "))
    }

    /// A note about the last instruction.
    pub(super) fn whereabouts(&self) -> Option<String> {
        let (address, memory) = (self.last, &self.image.memory);
        memory.code_at(address)?;
        let text = self.text(address).map(|text| format!("`{text}`, ")).unwrap_or_default();
        let place = self.image.function_at(address).map(|(start, name)| {
            let after = |&at: &u64| {
                let skipped = self.platform.machine.isa.undecodable_size(memory.code_at(at)?);
                Some(at + self.decode(at).map_or(skipped, |decoded| decoded.1) as u64).filter(|&next| next <= address)
            };
            format!(", instruction {} of `@{name}`", std::iter::successors(Some(start), after).count())
        });
        Some(format!("note: at {text}address {address:#x}{}", place.unwrap_or_default()))
    }
}

fn no_instruction(address: u64) -> String {
    format!("the program jumps to {address:#x}, where there is no instruction")
}
