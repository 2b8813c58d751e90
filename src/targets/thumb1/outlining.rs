//! Entering and leaving outlined code. It is always entered by `bl`, so it serves the functions that have saved `lr`.

use super::Thumb1;
use super::isa::op::BL;
use super::isa::reg::{LR, R3};
use super::pseudos::{BL_RET, JUMP_AWAY, LITERAL, RET, inst};
use crate::hooks::{Ending, Linkage, Outlining};
use crate::mc::{Modifier, RegSet, SymbolId};
use crate::mir::{Inst, Operand};

impl Outlining for Thumb1 {
    fn linkage(&self, ending: Ending) -> Option<Linkage> {
        let exit_size = match ending {
            Ending::Plain => 2,
            Ending::Call if self.is_position_independent => return None,
            // The callee's address, and on average a byte to align it.
            Ending::Call => 5,
            Ending::Return => 0,
        };
        Some(Linkage { link: LR, entry_size: 4, exit_size })
    }

    /// A `b` may not reach the callee, so its address goes in `r3`.
    fn scratch(&self, ending: Ending) -> RegSet {
        if ending == Ending::Call { RegSet::single(R3) } else { RegSet::EMPTY }
    }

    fn enter_outlined(&self, ending: Ending, symbol: SymbolId) -> Inst {
        let callee = Operand::Symbol { symbol, offset: 0, modifier: Modifier::NONE };
        inst(if ending == Ending::Return { BL_RET } else { BL }, &[callee])
    }

    fn finish_outlined(&self, ending: Ending, body: &mut Vec<Inst>) {
        match ending {
            Ending::Plain => body.push(inst(RET, &[])),
            Ending::Call => {
                let Inst { opcode, operands, origin, .. } = body.pop().expect("it ends with a call");
                let load = (opcode == BL).then(|| inst(LITERAL, &[Operand::def(R3), operands[0]]));
                let jump = inst(JUMP_AWAY, &[if opcode == BL { Operand::read(R3) } else { operands[0] }]);
                body.extend(load.into_iter().chain([jump]).map(|inst| Inst { origin, ..inst }));
            }
            Ending::Return => {}
        }
    }
}
