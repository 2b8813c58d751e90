//! Entering and leaving outlined code. A plain sequence is called through `t0`, the alternate link register, so
//! `ra` need not be saved.

use super::RiscV;
use super::isa::feature::{RELAX, ZCA};
use super::isa::op::{CALL, CALL_REG, TAIL};
use super::isa::reg::{RA, T0, T1};
use super::pseudos::{TAILR, inst};
use crate::hooks::{Ending, Linkage, Outlining};
use crate::mc::{Modifier, SymbolId};
use crate::mir::{Inst, Operand};

impl Outlining for RiscV {
    fn linkage(&self, ending: Ending) -> Option<Linkage> {
        let entry_size = if self.features.contains(RELAX) { 4 } else { 8 };
        let (link, exit_size) = match ending {
            Ending::Plain => (T0, if self.features.contains(ZCA) { 2 } else { 4 }),
            Ending::Call => (RA, 0),
            Ending::Return => (T1, 0),
        };
        Some(Linkage { link, entry_size, exit_size })
    }

    fn enter_outlined(&self, ending: Ending, symbol: SymbolId) -> Inst {
        let callee = Operand::Symbol { symbol, offset: 0, modifier: Modifier::NONE };
        match ending {
            Ending::Plain => inst(CALL_REG, &[Operand::def(T0), callee]),
            Ending::Call => inst(CALL, &[callee]),
            Ending::Return => inst(TAIL, &[callee]),
        }
    }

    fn finish_outlined(&self, ending: Ending, body: &mut Vec<Inst>) {
        match (ending, &mut body[..]) {
            (Ending::Plain, _) => body.push(inst(TAILR, &[Operand::read(T0)])),
            (Ending::Call, [.., call]) => {
                let tail = inst(if call.opcode == CALL { TAIL } else { TAILR }, &call.operands[..1]);
                *call = Inst { origin: call.origin, ..tail };
            }
            _ => {}
        }
    }
}
