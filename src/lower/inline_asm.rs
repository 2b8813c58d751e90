//! Inline assembly: reads a statement's constraints.

use super::{Builder, Nodes};
use crate::dag::{Asm, AsmOperand, Detail, Extension, NodeId, Op, Type};
use crate::ir::{self, Argument, InlineAsm};
use crate::mc::PhysReg;
use crate::support::diagnostic::{Problem, Result};

impl Builder<'_, '_> {
    pub(super) fn inline_asm(&mut self, asm: &InlineAsm, arguments: &[Argument], ty: ir::Type) -> Result<Nodes> {
        let refuse =
            |constraint: &str| Problem::error(asm.span, format!("the constraint `{constraint}` is not supported here"));
        let mut statement = Asm { template: asm.template.clone(), operands: Vec::new(), clobbers: Vec::new() };
        let (mut inputs, mut outputs) = (Nodes::new(), Vec::new());
        let (mut arguments, mut results) = (arguments.iter(), self.scalars(ty).into_iter());
        for constraint in asm.constraints.split(',').filter(|constraint| !constraint.is_empty()) {
            let code = constraint.trim_start_matches(['=', '&', '~', '%']);
            let fixed = self.named_register(code);
            if constraint.starts_with('~') {
                statement.clobbers.extend(fixed);
                continue;
            }
            let takes_register = fixed.is_some() || code.contains('r') && !code.contains(['{', '*']);
            let operand = if constraint.starts_with('=') {
                let result = results.next().map(|(scalar, _)| self.node_type(scalar));
                let result = result
                    .filter(|ty| takes_register && ty.bits() <= self.word.bits())
                    .ok_or_else(|| refuse(constraint))?;
                outputs.push((statement.operands.len(), result));
                AsmOperand::Output { ty: self.word, fixed, early: constraint.contains('&') }
            } else {
                let value = arguments.next().map(|it| it.value).filter(|&value| self.type_of(value).is_scalar());
                let value = self.value(value.ok_or_else(|| refuse(constraint))?)?;
                let (operand, input) =
                    self.asm_input(&statement, code, takes_register, value).ok_or_else(|| refuse(constraint))?;
                inputs.push(input);
                operand
            };
            statement.operands.push(operand);
        }
        if results.next().is_some() || arguments.next().is_some() {
            return Err(Problem::error(asm.span, "the constraints do not cover every argument and result"));
        }

        let statement = self.dag.asms.push(statement);
        let node = self.dag.effect(Op::InlineAsm, &inputs, Detail::Asm(statement));
        let output = |(number, ty): (usize, Type)| {
            let register = self.dag.result(self.word, node, number);
            self.join(&[register], Extension::Any, ty)
        };
        Ok(outputs.into_iter().map(output).collect())
    }

    fn asm_input(
        &mut self,
        statement: &Asm,
        code: &str,
        takes_register: bool,
        value: NodeId,
    ) -> Option<(AsmOperand, NodeId)> {
        let (base, _) = self.dag.base_and_offset(value);
        let is_number = self.dag[value].op == Op::Constant;
        if self.dag[value].ty.bits() > self.word.bits() {
            return None;
        }
        if !code.contains('{')
            && (is_number && code.contains(['i', 'n']) || self.dag[base].op == Op::GlobalAddress && code.contains('i'))
        {
            let value = if is_number { self.dag.resize(Extension::Sign, self.word, value) } else { value };
            return Some((AsmOperand::Immediate, value));
        }
        let operand = match code.parse::<u8>() {
            Ok(number) => match *statement.operands.get(usize::from(number))? {
                AsmOperand::Output { fixed: None, .. } => AsmOperand::Tied(number),
                AsmOperand::Output { fixed, .. } => AsmOperand::Input { fixed },
                _ => return None,
            },
            Err(_) => takes_register.then(|| AsmOperand::Input { fixed: self.named_register(code) })?,
        };
        Some((operand, self.split(value, Extension::Any, self.word, 1)[0]))
    }

    /// The register in `{name}`.
    fn named_register(&self, code: &str) -> Option<PhysReg> {
        self.context.target.instructions().register(code.strip_prefix('{')?.strip_suffix('}')?)
    }

    /// Keeps memory accesses on their own side, with no instruction.
    pub(super) fn compiler_barrier(&mut self) {
        let statement = self.dag.asms.push(Asm { template: String::new(), operands: Vec::new(), clobbers: Vec::new() });
        self.dag.effect(Op::InlineAsm, &[], Detail::Asm(statement));
    }
}
