//! Inline assembly: reads a statement's constraints.

use super::{Builder, Nodes};
use crate::dag::{Asm, AsmOperand, Detail, Extension, NodeId, Op, Type};
use crate::hooks::Context;
use crate::ir::{self, Argument, InlineAsm};
use crate::mc::{PhysReg, RegSet};
use crate::support::diagnostic::{Problem, Result, Span};

/// The constraints that a register with the operand's address satisfies.
const MEMORY: [char; 4] = ['m', 'o', 'Q', 'A'];

/// A register that a constraint of the statement at `span` names.
pub(super) struct NamedRegister {
    register: PhysReg,
    is_clobber: bool,
    span: Span,
}

/// Gives the plain references to operand `number` the modifier `m`, under which a target prints an address.
fn as_memory(template: &str, number: usize) -> String {
    let (digits, braced) = (number.to_string(), format!("{{{number}}}"));
    let mark = |after_dollar: &str| {
        let bare =
            after_dollar.strip_prefix(&digits).filter(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()));
        bare.or(after_dollar.strip_prefix(&braced))
            .map_or(format!("${after_dollar}"), |rest| format!("${{{number}:m}}{rest}"))
    };
    let between_escapes = template.split("$$").map(|text| {
        let mut pieces = text.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.map(mark).fold(first, |text, piece| text + &piece)
    });
    between_escapes.collect::<Vec<_>>().join("$$")
}

impl Builder<'_, '_> {
    pub(super) fn inline_asm(&mut self, asm: &InlineAsm, arguments: &[Argument], ty: ir::Type) -> Result<Nodes> {
        let refuse =
            |constraint: &str| Problem::error(asm.span, format!("the constraint `{constraint}` is not supported here"));
        let mut statement = Asm { template: asm.template.clone(), ..Asm::default() };
        let (mut inputs, mut outputs) = (Nodes::new(), Vec::new());
        let (mut arguments, mut results) = (arguments.iter(), self.scalars(ty).into_iter());
        for constraint in asm.constraints.split(',').filter(|constraint| !constraint.is_empty()) {
            let code = constraint.trim_start_matches(['=', '&', '~', '%']);
            let fixed = self.named_register(code);
            let is_clobber = constraint.starts_with('~');
            self.named_registers.extend(fixed.map(|register| NamedRegister { register, is_clobber, span: asm.span }));
            if is_clobber {
                statement.clobbers.extend(fixed);
                continue;
            }
            let operand = if code.starts_with('*') {
                // The operand is memory, and the argument is its address.
                let address = arguments.next().filter(|_| code.contains(MEMORY)).ok_or_else(|| refuse(constraint))?;
                inputs.push(self.value(address.value)?);
                statement.template = as_memory(&statement.template, statement.operands.len());
                AsmOperand::Input { fixed: None }
            } else if constraint.starts_with('=') {
                let result = results.next().map(|(scalar, _)| self.node_type(scalar));
                let result = result.ok_or_else(|| refuse(constraint))?;
                let held = self.asm_register_type(code, result).ok_or_else(|| refuse(constraint))?;
                outputs.push((statement.operands.len(), held, result));
                AsmOperand::Output { ty: held, fixed, early: constraint.contains('&') }
            } else {
                let value = arguments.next().map(|it| it.value).filter(|&value| self.type_of(value).is_scalar());
                let value = self.value(value.ok_or_else(|| refuse(constraint))?)?;
                let (operand, input) = self.asm_input(&statement, code, value).ok_or_else(|| refuse(constraint))?;
                inputs.push(input);
                operand
            };
            statement.operands.push(operand);
        }
        if results.next().is_some() || arguments.next().is_some() {
            return Err(Problem::error(asm.span, "the constraints do not cover every argument and result"));
        }

        self.stage_scratch_operands(&mut statement);
        let statement = self.dag.asms.push(statement);
        let node = self.dag.effect(Op::InlineAsm, &inputs, Detail::Asm(statement));
        let output = |(number, held, ty): (usize, Type, Type)| {
            let register = self.dag.result(held, node, number);
            self.join(&[register], Extension::Any, ty)
        };
        Ok(outputs.into_iter().map(output).collect())
    }

    /// Gives each operand in a scratch register another register to wait in. If it can, that is one which the
    /// statement overwrites anyway, so the statement needs no more registers than it asks for.
    fn stage_scratch_operands(&self, statement: &mut Asm) {
        let target = self.context.target;
        let fixed = |operand: &AsmOperand| match *operand {
            AsmOperand::Output { fixed, .. } | AsmOperand::Input { fixed } => fixed,
            AsmOperand::Tied(_) | AsmOperand::Immediate => None,
        };
        let named: RegSet = statement.operands.iter().filter_map(fixed).collect();
        if !named.meets(target.scratch_registers()) {
            return;
        }
        let integers = RegSet::of(target.classes()[usize::from(target.class_of(self.word).0)].order);
        let overwritten = RegSet::of(&statement.clobbers) & integers & target.caller_saved();
        let spare = overwritten - named - target.reserved(&self.function.frame);
        let (mut for_inputs, mut for_outputs) = (spare.iter(), spare.iter());
        for (number, operand) in statement.operands.iter_mut().enumerate() {
            let Some(scratch) = fixed(operand).filter(|&it| target.scratch_registers().contains(it)) else { continue };
            match operand {
                AsmOperand::Input { fixed } => *fixed = for_inputs.next(),
                AsmOperand::Output { fixed, .. } => {
                    *fixed = for_outputs.next();
                    statement.clobbers.retain(|&clobbered| Some(clobbered) != *fixed);
                }
                AsmOperand::Tied(_) | AsmOperand::Immediate => {}
            }
            statement.staged.push((number, scratch));
            statement.clobbers.push(scratch);
        }
    }

    /// Which registers reach the frame is known only once the whole function has been lowered.
    pub(super) fn check_named_registers(&mut self) -> Result<()> {
        let target = self.context.target;
        for &NamedRegister { register, is_clobber, span } in &self.named_registers {
            if !target.frame_registers(&self.function.frame).contains(register) {
                continue;
            }
            let name = target.instructions().register_name(register);
            let role = "which this function keeps as its frame pointer or base pointer";
            let cause = "a variable-sized or over-aligned `alloca`, `llvm.frameaddress` and the \"frame-pointer\" \
                attribute each set such a register aside";
            if !is_clobber {
                let message = format!("inline assembly cannot have an operand in `{name}`, {role}");
                return Err(Problem::error(span, message).note(cause));
            }
            let warning = Problem::warning(span, format!("inline assembly overwrites `{name}`, {role}"));
            self.function
                .warnings
                .push(warning.note(cause).help("save and restore the register in the assembly itself"));
        }
        Ok(())
    }

    fn asm_input(&mut self, statement: &Asm, code: &str, value: NodeId) -> Option<(AsmOperand, NodeId)> {
        let (base, _) = self.dag.base_and_offset(value);
        let ty = self.dag[value].ty;
        let number = self.dag.signed_value(value).filter(|_| ty.bits() <= self.word.bits());
        // True is 1, though any other number is signed.
        let number = number.map(|number| if ty == Type::I1 { number & 1 } else { number });
        let takes_it = |letter| match number {
            Some(number) => "inX".contains(letter) || self.context.target.takes_constant(letter, number),
            None => "isX".contains(letter) && self.dag[base].op == Op::GlobalAddress,
        };
        if !code.contains(['{', '^', '@']) && code.chars().any(takes_it) {
            let value = number.map_or(value, |number| self.dag.constant(self.word, number));
            return Some((AsmOperand::Immediate, value));
        }
        let (operand, held) = match code.parse::<u8>() {
            Ok(number) => match *statement.operands.get(usize::from(number))? {
                AsmOperand::Output { ty, fixed: None, .. } => (AsmOperand::Tied(number), ty),
                AsmOperand::Output { ty, fixed, .. } => (AsmOperand::Input { fixed }, ty),
                _ => return None,
            },
            Err(_) => (AsmOperand::Input { fixed: self.named_register(code) }, self.asm_register_type(code, ty)?),
        };
        let extension = if ty == Type::I1 { Extension::Zero } else { Extension::Any };
        (ty.bits() <= held.bits()).then(|| (operand, self.split(value, extension, held, 1)[0]))
    }

    /// The type in which a register holds a `ty` under the constraint `code`, if that allows one.
    fn asm_register_type(&self, code: &str, ty: Type) -> Option<Type> {
        let Context { target, legality, .. } = self.context;
        let float = Type::Float(ty.bits().next_power_of_two().max(16) as u16);
        let (takes_float, takes_integer) = match self.named_register(code) {
            Some(register) => {
                let is_in = |ty| target.classes()[usize::from(target.class_of(ty).0)].order.contains(&register);
                let is_float = legality.is_legal(float) && is_in(float);
                (is_float, !is_float && target.can_hold_integer(register))
            }
            None if code.contains(['{', '^', '@']) => return None,
            None => (
                target.float_constraint().is_some_and(|letter| code.contains(letter)),
                code.contains(target.integer_constraints()),
            ),
        };
        let integer = (takes_integer && ty.bits() <= self.word.bits()).then_some(self.word);
        (takes_float && legality.is_legal(float)).then_some(float).or(integer)
    }

    /// The register in `{name}`.
    fn named_register(&self, code: &str) -> Option<PhysReg> {
        self.context.target.instructions().register(code.strip_prefix('{')?.strip_suffix('}')?)
    }

    /// Keeps memory accesses on their own side, with no instruction.
    pub(super) fn compiler_barrier(&mut self) {
        let statement = self.dag.asms.push(Asm::default());
        self.dag.effect(Op::InlineAsm, &[], Detail::Asm(statement));
    }
}
