//! From an instruction at a known address to micro-operations, by way of its meaning.
//!
//! Constants are folded, and equal terms are computed once. Every term is computed before any action is done, except
//! that a result goes straight to its register when nothing still needs what that held.

use rustc_hash::FxHashMap;

use super::core::{Cause, Code, Core, MicroOp, Slot};
use crate::dag::evaluate::Operation;
use crate::dag::{Cond, Op, Type};
use crate::mc::{Inst, Operand, OperandClass, Table};
use crate::rules::Expr;
use crate::rules::meaning::{
    Action, Argument, Effect, Kind, Meaning, Place, Register, TermId, compute, compute_float, contents_type,
};
use crate::support::bits::low_mask;
use crate::support::diagnostic::Diagnostic;

pub(super) struct Translator {
    table: &'static Table,
    word: Type,
    has_function_bit: bool,
    /// The lower half of a register never holds more bits than this.
    pub(super) register_bits: u32,
    constants: FxHashMap<u64, Slot>,
    /// Every instruction uses them afresh.
    temporaries: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Known(u64),
    In(Slot),
}

use Value::{In, Known};

/// The fields of an [`Operation`], which can be compared.
type Identity = (Op, u32, u32, i64);

struct Translation<'a> {
    translator: &'a mut Translator,
    core: &'a mut Core,
    meaning: &'a Meaning,
    address: u64,
    values: Vec<Option<Value>>,
    /// The operations so far, each with its operands and its result.
    computed: Vec<(Identity, [Value; 3], Value)>,
    ops: Vec<MicroOp>,
}

impl Translator {
    pub(super) fn new(table: &'static Table, word: Type, has_function_bit: bool) -> Self {
        let views = table.rows().flat_map(|(_, row)| row.operands()).filter_map(|kind| match kind.class {
            OperandClass::Reg(_, view) => Some(contents_type(view.contents, word).bits()),
            _ => None,
        });
        let register_bits = views.fold(word.bits(), u32::max).min(64);
        let constants = FxHashMap::from_iter([(0, Slot::ZERO)]);
        Self { table, word, has_function_bit, register_bits, constants, temporaries: Vec::new() }
    }

    pub(super) fn meaning(&self, inst: &Inst) -> Result<Meaning, Diagnostic> {
        let argument = |operand: &Operand| match *operand {
            Operand::Reg(register) => Argument::Register(Some(register)),
            Operand::Imm(value) => Argument::Number(Expr::Int(value.into())),
            Operand::Ref(_) => unreachable!("a decoded operand is never symbolic"),
        };
        Meaning::of(self.table, self.word, inst.opcode, &Vec::from_iter(inst.operands.iter().map(argument)))
    }

    /// The micro-operations expect [`Slot::NEXT`] to hold the address that follows the instruction.
    pub(super) fn translate(&mut self, meaning: &Meaning, address: u64, core: &mut Core) -> Vec<MicroOp> {
        let (values, computed, ops) = (vec![None; meaning.terms.len()], Vec::new(), Vec::new());
        let mut translation = Translation { translator: self, core, meaning, address, values, computed, ops };
        // A load may fail even though nothing uses its value.
        for (id, _) in meaning.terms.entries().filter(|(_, term)| matches!(term.kind, Kind::Load(_))) {
            translation.value(id);
        }
        let mut actions: Vec<_> = meaning.actions.iter().filter_map(|action| translation.action(action)).collect();
        translation.keep_inputs(&mut actions);
        translation.ops.extend(actions);
        write_directly(&mut translation.ops);
        translation.ops
    }
}

fn number(expr: &Expr) -> i128 {
    let Expr::Int(value) = *expr else { unreachable!("every operand is known, so every number is") };
    value
}

fn slot_of(place: Place) -> Slot {
    match place {
        Place::Register(Register::Fixed(register)) | Place::High(Register::Fixed(register)) => Slot::register(register),
        Place::Flag(position) => Slot::flag(position),
        _ => unreachable!("every operand is known, so every register is"),
    }
}

impl Translation<'_> {
    fn slot(&mut self, value: Value) -> Slot {
        match value {
            In(slot) => slot,
            Known(bits) => *self.translator.constants.entry(bits).or_insert_with(|| self.core.new_slot(bits)),
        }
    }

    /// Adds an operation whose result goes to a temporary of its own.
    fn emit(&mut self, code: Code, inputs: [Value; 3]) -> Value {
        if self.ops.len() == self.translator.temporaries.len() {
            self.translator.temporaries.push(self.core.new_slot(0));
        }
        let op =
            MicroOp { code, to: self.translator.temporaries[self.ops.len()], inputs: inputs.map(|it| self.slot(it)) };
        self.ops.push(op);
        In(op.to)
    }

    fn value(&mut self, id: TermId) -> Value {
        if let Some(value) = self.values[id.0 as usize] {
            return value;
        }
        let term = &self.meaning.terms[id];
        let width = term.ty.bits();
        let value = match term.kind {
            Kind::Number(ref expr) => Known(number(expr) as u64 & low_mask(width)),
            Kind::Pc => Known(self.address),
            Kind::Undefined => self.cut(In(Slot::UNDEFINED), 64, width),
            Kind::Read(place @ Place::Flag(_)) => In(slot_of(place)),
            Kind::Read(place @ Place::Register(_)) => {
                self.cut(In(slot_of(place)), self.translator.register_bits, width)
            }
            Kind::Read(place @ Place::High(_)) => {
                let high = self.emit(Code::High, [In(slot_of(place)), Known(0), Known(0)]);
                self.cut(high, 64, width)
            }
            Kind::Load(address) => {
                let [base, offset] = match self.meaning.terms[address].kind {
                    Kind::Operation(Op::Add, ref parts, _) => [self.value(parts[0]), self.value(parts[1])],
                    _ => [self.value(address), Known(0)],
                };
                self.emit(Code::Load(term.ty.bytes() as u8), [base, offset, Known(self.translator.word.mask())])
            }
            Kind::Operation(op, ref operands, ref attribute) => {
                let inputs =
                    std::array::from_fn(|at| operands.get(at).map_or(Known(0), |&operand| self.value(operand)));
                let input_width = self.meaning.terms[operands[0]].ty.bits();
                self.operation(Operation { op, width, input_width, attribute: number(attribute) as i64 }, inputs)
            }
        };
        *self.values[id.0 as usize].insert(value)
    }

    fn cut(&mut self, value: Value, input_width: u32, width: u32) -> Value {
        if width >= input_width {
            return value;
        }
        self.operation(Operation { op: Op::Truncate, width, input_width, attribute: 0 }, [value, Known(0), Known(0)])
    }

    fn operation(&mut self, operation: Operation, inputs: [Value; 3]) -> Value {
        let key = (operation.op, operation.width, operation.input_width, operation.attribute);
        let earlier = || self.computed.iter().find(|entry| (entry.0, entry.1) == (key, inputs)).map(|entry| entry.2);
        simplified(operation, inputs).or_else(earlier).unwrap_or_else(|| {
            let (code, operands) = encoded(operation, inputs);
            let result = self.emit(code, operands);
            self.computed.push((key, inputs, result));
            result
        })
    }

    /// Computes what an action needs, and gives the operation that then does it.
    fn action(&mut self, action: &Action) -> Option<MicroOp> {
        let condition = Some(action.condition.map_or(Known(1), |it| self.value(it))).filter(|&it| it != Known(0))?;
        let copy = if matches!(condition, Known(_)) { Code::Copy } else { Code::CopyIf };
        let (code, to, [first, second]) = match action.effect {
            Effect::Write(place @ Place::High(_), value) => (Code::SetHighIf, slot_of(place), [Some(value), None]),
            Effect::Write(place, value) => (copy, slot_of(place), [Some(value), None]),
            Effect::Jump(address) => (copy, Slot::NEXT, [Some(address), None]),
            Effect::Store { value, address } => {
                (Code::StoreIf(self.meaning.terms[value].ty.bytes() as u8), Slot::ZERO, [Some(value), Some(address)])
            }
            Effect::Trap => {
                let is_division =
                    |kind: &Kind| matches!(kind, Kind::Operation(Op::UDiv | Op::SDiv | Op::URem | Op::SRem, ..));
                let divides = self.meaning.terms.iter().any(|term| is_division(&term.kind));
                let jumps = self.meaning.actions.iter().any(|it| matches!(it.effect, Effect::Jump(_)));
                let cause = match (divides, jumps && self.translator.has_function_bit) {
                    (true, _) => Cause::Division,
                    (_, true) => Cause::FunctionBit,
                    _ => Cause::Other,
                };
                (Code::TrapIf(cause), Slot::ZERO, [None; 2])
            }
            Effect::Unknown => (Code::UnknownIf, Slot::ZERO, [None; 2]),
        };
        let [first, second] = [first, second].map(|term| term.map_or(Known(0), |term| self.value(term)));
        Some(MicroOp { code, to, inputs: [first, second, condition].map(|value| self.slot(value)) })
    }

    /// Copies each register that an action reads after another has written it.
    fn keep_inputs(&mut self, actions: &mut [MicroOp]) {
        for position in 1..actions.len() {
            let (earlier, later) = actions.split_at_mut(position);
            for input in &mut later[0].inputs {
                if input.is_state() && earlier.iter().any(|action| action.to == *input) {
                    let copy = self.emit(Code::Copy, [In(*input), Known(0), Known(0)]);
                    *input = self.slot(copy);
                }
            }
        }
    }
}

/// The result, if it takes no work.
fn simplified(operation: Operation, inputs: [Value; 3]) -> Option<Value> {
    let ones = Known(low_mask(operation.width));
    Some(match (operation.op, inputs) {
        (op, [Known(a), Known(b), Known(c)]) if op.is_arithmetic() => Known(compute(operation, &[a, b, c])),
        (_, [Known(a), Known(b), Known(c)]) => Known(compute_float(operation, [a, b, c])),
        (Op::ZeroExtend | Op::Bitcast, [value, ..])
        | (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Srl | Op::Sra | Op::Rotr, [value, Known(0), _])
        | (Op::Add | Op::Or | Op::Xor, [Known(0), value, _])
        | (Op::Select, [Known(0), _, value] | [Known(1..), value, _]) => value,
        (Op::And, [value, mask, _]) if mask == ones => value,
        _ => return None,
    })
}

/// The quickest micro-operation that does an operation.
fn encoded(operation: Operation, [a, b, c]: [Value; 3]) -> (Code, [Value; 3]) {
    let mask = Known(low_mask(operation.width));
    match operation.op {
        Op::Add => (Code::Add, [a, b, mask]),
        Op::Sub => (Code::Sub, [a, b, mask]),
        Op::Mul => (Code::Mul, [a, b, mask]),
        Op::Shl => (Code::Shl, [a, b, mask]),
        Op::SignExtend => (Code::SignExtend, [a, Known(operation.input_width.into()), mask]),
        Op::Truncate => (Code::And, [a, mask, c]),
        Op::And => (Code::And, [a, b, c]),
        Op::Or => (Code::Or, [a, b, c]),
        Op::Xor => (Code::Xor, [a, b, c]),
        Op::Srl => (Code::Srl, [a, b, c]),
        Op::Select => (Code::Select, [a, b, c]),
        Op::SetCc => {
            let condition = Cond::from_code(operation.attribute).expect("the meaning has been checked");
            let flipped = Known(u64::from(condition.is_signed()) << (operation.input_width - 1));
            match condition {
                Cond::Eq => (Code::Equal, [a, b, c]),
                Cond::Ne => (Code::Unequal, [a, b, c]),
                Cond::Lt | Cond::Ult => (Code::Less, [a, b, flipped]),
                Cond::Gt | Cond::Ugt => (Code::Less, [b, a, flipped]),
                Cond::Ge | Cond::Uge => (Code::AtLeast, [a, b, flipped]),
                Cond::Le | Cond::Ule => (Code::AtLeast, [b, a, flipped]),
            }
        }
        op if op.is_arithmetic() => (Code::Integer(operation), [a, b, c]),
        _ => (Code::Float(operation), [a, b, c]),
    }
}

/// Drops each copy from a temporary to a register, where the register can stand in for the temporary.
fn write_directly(ops: &mut Vec<MicroOp>) {
    for position in (0..ops.len()).rev() {
        let MicroOp { code: Code::Copy, to: register, inputs: [temporary, ..] } = ops[position] else { continue };
        let source = ops[..position].iter().position(|op| op.to == temporary);
        let Some(source) = source.filter(|_| register.is_state() && !temporary.is_state()) else { continue };
        let touches = |op: &MicroOp| op.to == register || op.inputs.contains(&register);
        if temporary == Slot::ZERO || ops[source + 1..position].iter().chain(&ops[position + 1..]).any(touches) {
            continue;
        }
        ops.remove(position);
        ops[source].to = register;
        let inputs = ops[source + 1..].iter_mut().flat_map(|op| &mut op.inputs);
        inputs.filter(|input| **input == temporary).for_each(|input| *input = register);
    }
}
