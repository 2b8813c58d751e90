//! The latencies of a core with five stages that starts one instruction in a cycle, such as Rocket.

use super::RiscV;
use super::isa::op::*;
use super::pseudos::*;
use crate::hooks::{Extent, Scheduling, Timing, Unit};
use crate::mc::{Effects, Row, Work};
use crate::mir::Inst;

impl Scheduling for RiscV {
    fn issue_width(&self) -> Option<u8> {
        Some(1)
    }

    fn timing(&self, inst: &Inst) -> Option<Timing> {
        Some(match (inst.opcode, self.table.get(inst.opcode).map_or(Work::Simple, Row::work)) {
            // They hold a branch, which neighbours on one condition share.
            (SELECT | SELECT_S | SELECT_D, _) => return None,
            (LB | LBU | LH | LHU, _) => Timing::of(3),
            _ if inst.effects.contains(Effects::LOADS) => Timing::of(2),
            (_, Work::Simple) => Timing::of(1),
            (_, Work::Product) => Timing::of(4),
            (_, Work::Quotient) => Timing::of(33).occupying(Unit::Divider, 33),
            (_, Work::Float | Work::FusedFloat) => Timing::of(5),
            (_, Work::FloatQuotient) => Timing::of(20).occupying(Unit::Float, 20),
        })
    }

    fn extent(&self, inst: &Inst) -> Option<Extent> {
        let bytes = match inst.opcode {
            LB | LBU | SB => 1,
            LH | LHU | SH => 2,
            LW | LWU | SW | FLW | FSW => 4,
            LD | SD | FLD | FSD => 8,
            _ => return None,
        };
        Some(Extent { base: inst.operands[1], offset: inst.operands[2], bytes })
    }
}
