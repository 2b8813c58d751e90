//! The reference interpreter: slow, plain, and strict about undefined behaviour.
//!
//! It reports poison that reaches a branch, an address, a divisor or the outside world, and any access outside a
//! live object. Where the IR leaves a choice, it is deterministic: `undef`, uninitialized memory and frozen poison
//! are zero, unless another filler is asked for.

mod calls;
mod globals;
mod instructions;
mod intrinsics;
mod library;
mod memory;
mod value;

use self::memory::{Memory, Object};
use self::value::Pointer;
pub(crate) use self::value::{Value, parse_number};
use super::{BlockId, Body, Constant, GlobalId, Inst, Module, Operand, Type, ValueId, parse_body};
use crate::support::bits::low_mask;
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::IndexVec;
use crate::support::wide::Wide;

/// Where the addresses of blocks start, above every object.
const LABEL_ADDRESSES: u64 = 0xf000_0000;

pub(crate) const STEP_LIMIT: &str = "the step limit is reached; -max-steps raises it";
const NO_EXCEPTIONS: &str = "the interpreter does not throw or catch exceptions";

/// How a run ended, if all went well.
#[derive(Debug)]
pub(crate) enum Outcome {
    Returned(Value),
    /// The program called `exit`.
    Exited(u8),
}

/// Why execution stops early.
pub(crate) enum Stop {
    Exit(u8),
    Fault(String),
}

impl<T: Into<String>> From<T> for Stop {
    fn from(message: T) -> Self {
        Self::Fault(message.into())
    }
}

type Step<T = ()> = std::result::Result<T, Stop>;

/// A module with all its bodies read and verified.
pub(crate) struct Program<'m, 's> {
    module: &'m Module<'s>,
    bodies: IndexVec<GlobalId, Option<Body>>,
    filler: u8,
}

impl<'m, 's> Program<'m, 's> {
    pub(crate) fn new(module: &'m Module<'s>) -> Result<Self> {
        let bodies = module.globals.entries().map(|(id, global)| {
            global.function().and_then(|function| function.body).map(|_| parse_body(module, id)).transpose()
        });
        Ok(Self { module, bodies: bodies.collect::<Result<_>>()?, filler: 0 })
    }

    /// Makes the choices that the IR leaves open in another way: undefined bytes follow from `filler`, objects move,
    /// and `llvm.fmuladd` is fused.
    pub(crate) fn with_filler(self, filler: u8) -> Self {
        Self { filler, ..self }
    }

    /// Runs the module's constructors, then `function`, which has a body and scalar parameters, one for each of
    /// `arguments`. What the program prints is added to `output`, even if it then goes wrong.
    pub(crate) fn run(
        &self,
        function: GlobalId,
        arguments: &[Wide],
        steps_left: &mut u64,
        output: &mut Vec<u8>,
    ) -> Result<Outcome> {
        let mut machine = Machine {
            module: self.module,
            bodies: &self.bodies,
            memory: Memory::new(&self.module.types, self.filler),
            globals: IndexVec::default(),
            frames: Vec::new(),
            values: Vec::new(),
            steps_left: *steps_left,
            place: Span::default(),
            output,
        };
        let result = machine.run(function, arguments);
        *steps_left = machine.steps_left;
        match result {
            Ok(result) => Ok(Outcome::Returned(result)),
            Err(Stop::Exit(status)) => Ok(Outcome::Exited(status)),
            Err(Stop::Fault(message)) => Err(machine.report(message)),
        }
    }
}

struct Frame<'p> {
    function: GlobalId,
    body: &'p Body,
    block: BlockId,
    /// The instruction being executed.
    at: ValueId,
    /// Where its values start in `Machine::values`.
    base: usize,
    /// The top of the stack on entry.
    stack: u64,
    variadic_arguments: Option<Pointer>,
}

struct Machine<'p, 's> {
    module: &'p Module<'s>,
    bodies: &'p IndexVec<GlobalId, Option<Body>>,
    memory: Memory<'p>,
    globals: IndexVec<GlobalId, Pointer>,
    frames: Vec<Frame<'p>>,
    values: Vec<Value>,
    steps_left: u64,
    /// What a fault is blamed on.
    place: Span,
    output: &'p mut Vec<u8>,
}

impl<'p> Machine<'p, '_> {
    fn run(&mut self, function: GlobalId, arguments: &[Wide]) -> Step<Value> {
        self.create_globals()?;
        for constructor in self.constructors() {
            self.run_function(constructor, Vec::new())?;
        }
        let params = self.module.globals[function].function().map_or(&[][..], |function| &function.params);
        let arguments = params.iter().zip(arguments).map(|(param, bits)| Value::from_bits(param.ty, bits.clone()));
        let result = self.run_function(function, arguments.collect())?;
        if result.has_poison() { Err("the result is poison".into()) } else { Ok(result) }
    }

    fn report(&self, message: String) -> Problem {
        let mut problem = Problem::error(self.place, message);
        for (frame, depth) in self.frames.iter().rev().zip(0..8) {
            let name = &self.module.globals[frame.function].name;
            problem = problem.note(format_args!("{} `@{name}`", if depth == 0 { "in" } else { "called from" }));
        }
        problem
    }

    fn run_function(&mut self, function: GlobalId, arguments: Vec<Value>) -> Step<Value> {
        self.enter(function, arguments, self.memory.stack_top(), None)?;
        loop {
            let Frame { body, at, .. } = *self.frame();
            self.place = Span::at(body[at].offset);
            self.spend(1)?;
            match &body[at].inst {
                Inst::Return(value) => {
                    let result = value.map_or(Ok(Value::VOID), |value| self.operand(value))?;
                    self.leave();
                    if self.frames.is_empty() {
                        return Ok(result);
                    }
                    self.finish_instruction(result);
                }
                Inst::Call(call) => self.call(call, body[at].ty)?,
                inst if inst.is_terminator() => {
                    let target = self.branch_target(inst)?;
                    self.jump(target)?;
                }
                inst => {
                    let result = self.execute(inst, body[at].ty)?;
                    self.finish_instruction(result);
                }
            }
        }
    }

    fn spend(&mut self, steps: u64) -> Step {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(STEP_LIMIT)?;
        Ok(())
    }

    fn frame(&self) -> &Frame<'p> {
        self.frames.last().expect("a function is running")
    }

    fn finish_instruction(&mut self, result: Value) {
        let frame = self.frames.last_mut().expect("a function is running");
        self.values[frame.base + frame.at.0 as usize] = result;
        frame.at.0 += 1;
    }

    fn branch_target(&self, terminator: &Inst) -> Step<BlockId> {
        let Frame { body, function, .. } = *self.frame();
        match *terminator {
            Inst::Jump(target) | Inst::Invoked([target, _]) => Ok(target),
            Inst::Resume(_) => Err(NO_EXCEPTIONS.into()),
            Inst::AsmGoto(targets) => Ok(body[targets][0]),
            Inst::Branch { condition, targets, .. } => {
                Ok(targets[usize::from(self.defined(condition, "this branch's condition")?.is_zero())])
            }
            Inst::Switch { value, default, cases, .. } => {
                let value = Some(self.defined(value, "this switch's value")?);
                let case = body[cases].iter().find(|case| self.module.bit_pattern(case.value) == value);
                Ok(case.map_or(default, |case| case.target))
            }
            Inst::IndirectBranch { address, targets } => {
                let address = self.address(address)?.address;
                let is_there = |&&target: &&BlockId| {
                    body[target].label.is_some_and(|label| LABEL_ADDRESSES + u64::from(label.0) == address)
                };
                let name = &self.module.globals[function].name;
                body[targets]
                    .iter()
                    .find(is_there)
                    .copied()
                    .ok_or_else(|| format!("this address is not a listed block of `@{name}`").into())
            }
            _ => Err("`unreachable` is reached".into()),
        }
    }

    /// All the phis of `target` read their values before any is set.
    fn jump(&mut self, target: BlockId) -> Step {
        let Frame { body, block, .. } = *self.frame();
        let incoming = body
            .phis(target)
            .map(|(_, incoming)| self.operand(incoming[incoming.partition_point(|entry| entry.block < block)].value));
        let incoming = incoming.collect::<Step<Vec<_>>>()?;
        let frame = self.frames.last_mut().expect("a function is running");
        (frame.block, frame.at) = (target, body[target].first);
        incoming.into_iter().for_each(|value| self.finish_instruction(value));
        Ok(())
    }

    fn type_of(&self, operand: Operand) -> Type {
        if let Operand::Local(value) = operand { self.frame().body[value].ty } else { self.module.type_of(operand) }
    }

    fn operand(&self, operand: Operand) -> Step<Value> {
        let module = self.module;
        if let Some(bits) = module.bit_pattern(operand) {
            return Ok(Value::Bits(bits));
        }
        let ty = self.type_of(operand);
        Ok(match operand {
            Operand::Local(value) => self.values[self.frame().base + value.0 as usize].clone(),
            Operand::Global(global, offset) => Value::Pointer(self.offset(self.globals[global], offset as u64)),
            Operand::BlockAddress(label) => Value::Pointer(Pointer::unknown(LABEL_ADDRESSES + u64::from(label.0))),
            Operand::Constant(id) => match module.constant(id) {
                Constant::Expression(inst) => self.compute(inst, ty)?,
                _ => {
                    let member =
                        |index| self.operand(module.member(operand, index).expect("this constant has members"));
                    Value::Members((0..module.types.member_count(ty)).map(member).collect::<Step<_>>()?)
                }
            },
            Operand::Poison(_) => Value::poison(&module.types, ty),
            Operand::Undef(_) => Value::repeating(&module.types, ty, self.memory.filler),
            _ => Value::zero(&module.types, ty),
        })
    }

    /// A scalar that must not be poison. `role` names it for the report.
    fn defined(&self, operand: Operand, role: &str) -> Step<Wide> {
        self.bits(&self.operand(operand)?).ok_or_else(|| format!("{role} is poison").into())
    }

    fn address(&self, operand: Operand) -> Step<Pointer> {
        self.operand(operand)?.pointer()
    }

    fn bits(&self, scalar: &Value) -> Option<Wide> {
        scalar.bits(&self.module.types)
    }

    fn offset(&self, pointer: Pointer, bytes: u64) -> Pointer {
        let address = pointer.address.wrapping_add(bytes) & low_mask(self.module.types.layout.pointer_bits);
        Pointer { address, ..pointer }
    }

    fn function_at(&self, pointer: Pointer) -> Option<GlobalId> {
        let Object { global, .. } = self.memory.object_at(pointer.address)?;
        global.filter(|&id| self.module.globals[id].function().is_some())
    }
}
