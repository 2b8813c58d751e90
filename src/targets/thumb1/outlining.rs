//! Entering and leaving outlined code. It is always entered by `bl`, so it serves the functions that have saved `lr`.

use super::Thumb1;
use super::isa::op::BL;
use super::isa::reg::LR;
use super::pseudos::{BL_RET, RET, inst};
use crate::hooks::{Ending, Linkage, Outlining};
use crate::mc::{Modifier, SymbolId};
use crate::mir::{Inst, Operand};

impl Outlining for Thumb1 {
    fn linkage(&self, ending: Ending) -> Option<Linkage> {
        let exit_size = match ending {
            Ending::Plain => 2,
            Ending::Call => return None,
            Ending::Return => 0,
        };
        Some(Linkage { link: LR, entry_size: 4, exit_size })
    }

    fn enter_outlined(&self, ending: Ending, symbol: SymbolId) -> Inst {
        let callee = Operand::Symbol { symbol, offset: 0, modifier: Modifier::NONE };
        inst(if ending == Ending::Return { BL_RET } else { BL }, &[callee])
    }

    fn finish_outlined(&self, ending: Ending, body: &mut Vec<Inst>) {
        if ending == Ending::Plain {
            body.push(inst(RET, &[]));
        }
    }
}
