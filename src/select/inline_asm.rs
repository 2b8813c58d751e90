//! Inline assembly: gives each operand of the statement its register or its text.

use crate::dag::{Asm, AsmOperand};
use crate::hooks::Emitter;
use crate::mc::{Effects, Modifier};
use crate::mir::{Assembly, Inst, Operand, Reg, Role, generic};

pub(super) fn select(emitter: &mut Emitter, asm: &Asm) {
    let (dag, node) = (emitter.dag, emitter.node);
    let index = Operand::Imm(emitter.function.inline_asm.len() as i64);
    emitter.function.inline_asm.push(Assembly { template: asm.template.clone(), staged: asm.staged.clone() });
    let effects = Effects::ORDERED | Effects::LOADS | Effects::STORES | Effects::SETS_FLAGS;
    let mut inst = Inst::new(generic::INLINE_ASM, effects, &[index]);

    let mut inputs = dag.operands(node);
    let mut input = || inputs.next().expect("each input has an operand");
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (number, &operand) in asm.operands.iter().enumerate() {
        inst.operands.push(match operand {
            AsmOperand::Output { ty, fixed, early } => {
                let result = emitter.numbered_result(node, number).unwrap_or_else(|| emitter.temporary(ty));
                after.extend(fixed.map(|register| Inst::copy(result, register)));
                Operand::Reg(fixed.map_or(result.into(), Reg::from), if early { Role::EarlyDef } else { Role::Def })
            }
            AsmOperand::Input { fixed } => {
                let value = emitter.vreg(input());
                before.extend(fixed.map(|register| Inst::copy(register, value)));
                Operand::read(fixed.map_or(value.into(), Reg::from))
            }
            AsmOperand::Tied(output) => Operand::Reg(emitter.vreg(input()).into(), Role::Tied(output + 1)),
            AsmOperand::Immediate => match dag.base_and_offset(input()) {
                (symbol, offset) if dag[symbol].address().is_some() => {
                    emitter.symbol(symbol, offset as i32, Modifier::NONE)
                }
                (constant, _) => Operand::Imm(dag[constant].int()),
            },
        });
    }
    inst.operands.extend(asm.clobbers.iter().map(|&register| Operand::Reg(register.into(), Role::EarlyDef)));
    before.into_iter().chain([inst]).chain(after).for_each(|inst| emitter.emit(inst));
}
