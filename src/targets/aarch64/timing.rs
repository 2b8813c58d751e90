//! The latencies of a small core that starts two instructions in a cycle, such as the Cortex-A53. Cores that reorder
//! instructions themselves hardly mind.

use super::AArch64;
use super::isa::Access;
use super::isa::op::*;
use super::pseudos::*;
use crate::hooks::{Costs, Extent, Scheduling, Timing, Unit};
use crate::mc::{Effects, Row, Work};
use crate::mir::{Inst, Operand};

const ARITHMETIC: Timing = Timing::of(3).forwarding(2);
/// An operand that passes the shifter first is needed a cycle sooner.
const SHIFTED: Timing = Timing { grace: [2, 2, 1, 0], ..ARITHMETIC };

impl Scheduling for AArch64 {
    fn issue_width(&self) -> Option<u8> {
        Some(2)
    }

    fn timing(&self, inst: &Inst) -> Option<Timing> {
        let row = self.table.get(inst.opcode);
        let adjusts_operand = || match inst.operands[..] {
            [_, _, Operand::Reg(..), Operand::Imm(how)] => {
                how != 0 && !inst.effects.contains(Effects::READS_FLAGS)
                    || row.is_some_and(|it| it.name.ends_with("_E"))
            }
            _ => false,
        };
        Some(match (inst.opcode, row.map_or(Work::Simple, Row::work)) {
            (LDPW | LDPSW | LDPX | LDPS | LDPD | LDPQ, _) => Timing::of(4).occupying(Unit::Memory, 2),
            _ if inst.effects.intersects(Effects::LOADS | Effects::STORES) => Timing::of(4).occupying(Unit::Memory, 1),
            _ if inst.effects.intersects(Effects::BRANCH | Effects::CALL | Effects::RETURN) => Timing::of(1),
            (UBFMW | UBFMX | SBFMW | SBFMX | LSLW | LSLX | LSRW | LSRX | ASRW | ASRX | RORW | RORX, _) => {
                Timing::of(2).forwarding(2)
            }
            (BFMW | BFMX, _) => Timing::of(2),
            (EXTRW | EXTRX, _) => Timing::of(3),
            (MOV | LA, _) => Timing { latency: 2 + self.cost(inst).instructions as u8, ..ARITHMETIC },
            (_, Work::Simple) if adjusts_operand() => SHIFTED,
            (_, Work::Simple) => ARITHMETIC,
            (_, Work::Product) => {
                Timing { grace: [1, 1, 1, 2], ..Timing::of(4).forwarding(1) }.occupying(Unit::Multiplier, 1)
            }
            (_, Work::Quotient) => Timing::of(4).forwarding(1).occupying(Unit::Divider, 1),
            (_, Work::Float) => Timing::of(6).occupying(Unit::Float, 1),
            (_, Work::FusedFloat) => Timing::of(10).occupying(Unit::Float, 1),
            (_, Work::FloatQuotient) => Timing::of(30).occupying(Unit::Divider, 28),
        })
    }

    fn extent(&self, inst: &Inst) -> Option<Extent> {
        let (access, &[.., base, offset]) = (Access::of(inst.opcode)?, &inst.operands[..]) else { return None };
        Some(Extent { base, offset, bytes: access.size as u32 })
    }
}
