//! Entering and leaving outlined code. It is called with `bl`, so only where the link register holds nothing.

use super::isa::op::{BL, BLR, LDRX_POST, STRX_PRE};
use super::isa::reg::{LR, SP};
use super::pseudos::{RET, SCRATCH, TAIL, TAILR, inst};
use super::{AArch64, branch_protection};
use crate::hooks::{Ending, Linkage, Outlining};
use crate::mc::{Modifier, SymbolId};
use crate::mir::{Inst, Operand};

impl Outlining for AArch64 {
    fn linkage(&self, ending: Ending) -> Option<Linkage> {
        let (link, exit_size) = match ending {
            Ending::Plain => (LR, 4),
            Ending::Call => (LR, 0),
            Ending::Return => (SCRATCH, 0),
        };
        Some(Linkage { link, entry_size: 4, exit_size })
    }

    fn enter_outlined(&self, ending: Ending, symbol: SymbolId) -> Inst {
        inst(
            if ending == Ending::Return { TAIL } else { BL },
            &[Operand::Symbol { symbol, offset: 0, modifier: Modifier::NONE }],
        )
    }

    fn entry_marker(&self) -> Option<Inst> {
        Some(branch_protection::entry_marker())
    }

    fn finish_outlined(&self, ending: Ending, body: &mut Vec<Inst>) {
        match (ending, &mut body[..]) {
            (Ending::Return, _) => {}
            (Ending::Plain, _) => body.push(inst(RET, &[])),
            (_, [.., call]) if matches!(call.opcode, BL | BLR) => {
                let tail = inst(if call.opcode == BL { TAIL } else { TAILR }, &call.operands[..1]);
                *call = Inst { origin: call.origin, ..tail };
            }
            // More follows the call of a thread-local's descriptor, so it has to return here.
            _ => {
                let moving = |opcode, link, step| inst(opcode, &[link, Operand::def(SP), Operand::Imm(step)]);
                body.insert(body.len() - 1, moving(STRX_PRE, Operand::read(LR), -16));
                body.extend([moving(LDRX_POST, Operand::def(LR), 16), inst(RET, &[])]);
            }
        }
    }
}
