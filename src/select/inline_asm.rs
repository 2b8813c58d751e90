//! Inline assembly: gives each operand of the statement its register or its text.

use crate::dag::{Asm, AsmOperand, Op};
use crate::hooks::Emitter;
use crate::mc::{Effects, Modifier};
use crate::mir::{Inst, Operand, Reg, Role, generic};

pub(super) fn select(emitter: &mut Emitter, asm: &Asm) {
    let (dag, node) = (emitter.dag, emitter.node);
    let index = Operand::Imm(emitter.function.inline_asm.len() as i64);
    emitter.function.inline_asm.push(asm.assembly.clone());
    let effects = Effects::ORDERED | Effects::LOADS | Effects::STORES | Effects::SETS_FLAGS;
    let mut inst = Inst::new(generic::INLINE_ASM, effects, &[index]);

    let mut inputs = dag.operands(node);
    let mut input = || inputs.next().expect("each input has an operand");
    let (mut before, mut after, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
    for (number, &operand) in asm.operands.iter().enumerate() {
        inst.operands.push(match operand {
            AsmOperand::Output { ty, fixed, early } => {
                let result = emitter.numbered_result(node, number).unwrap_or_else(|| emitter.temporary(ty));
                after.extend(fixed.map(|register| Inst::copy(result, register)));
                Operand::Reg(fixed.map_or(result.into(), Reg::from), if early { Role::EarlyDef } else { Role::Def })
            }
            AsmOperand::Input { fixed } => {
                let source = input();
                let value = emitter.vreg(source);
                // A register variable that was never assigned stands for what its register holds, so that is kept.
                before.extend(fixed.map(|register| match dag[source].op {
                    Op::Undef => Inst::new(generic::IMPLICIT_DEF, Effects::PURE, &[Operand::def(register)]),
                    _ => Inst::copy(register, value),
                }));
                Operand::read(fixed.map_or(value.into(), Reg::from))
            }
            AsmOperand::Tied(output) => Operand::Reg(emitter.vreg(input()).into(), Role::Tied(output + 1)),
            AsmOperand::Symbol => {
                let (symbol, offset) = dag.base_and_offset(input());
                emitter.symbol(symbol, offset as i32, Modifier::NONE)
            }
            AsmOperand::Number(value) => Operand::Imm(value),
            AsmOperand::Condition(condition) => {
                conditions.extend(emitter.numbered_result(node, number).map(|result| (result, condition)));
                Operand::Imm(condition)
            }
        });
    }
    inst.operands.extend(asm.clobbers.iter().map(|&register| Operand::Reg(register.into(), Role::EarlyDef)));
    before.into_iter().chain([inst]).chain(after).for_each(|inst| emitter.emit(inst));
    conditions.into_iter().for_each(|(result, condition)| emitter.target.read_condition(emitter, result, condition));
}
