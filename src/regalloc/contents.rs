//! What the registers are known to hold while code is written out, so that a move which changes nothing is dropped.

use smallvec::SmallVec;

use super::moves::Location;
use crate::mc::{PhysReg, RegSet};

/// Each entry is a register, and another location that holds the same value.
#[derive(Clone, Default)]
pub(super) struct Contents {
    facts: SmallVec<[(PhysReg, Location); 8]>,
    /// Every register that a fact names is here.
    mentioned: RegSet,
}

impl Contents {
    /// Older facts are dropped beyond this many.
    const CAPACITY: usize = 16;

    pub(super) fn are_equal(&self, first: Location, second: Location) -> bool {
        self.facts.iter().any(|&(reg, other)| {
            let reg = Location::Reg(reg);
            (reg, other) == (first, second) || (reg, other) == (second, first)
        })
    }

    /// A register that holds what `location` does.
    pub(super) fn register_like(&self, location: Location) -> Option<PhysReg> {
        self.facts.iter().find(|fact| fact.1 == location).map(|fact| fact.0)
    }

    #[inline]
    pub(super) fn forget(&mut self, regs: RegSet) {
        if !(self.mentioned & regs).is_empty() {
            self.facts.retain(|(reg, other)| ((RegSet::single(*reg) | other.registers()) & regs).is_empty());
            self.mentioned = self.mentioned - regs;
        }
    }

    pub(super) fn record_move(&mut self, to: Location, from: Location) {
        let (reg, other) = match (to, from) {
            (Location::Reg(reg), _) => {
                self.forget(to.registers());
                (reg, from)
            }
            (_, Location::Reg(reg)) => {
                self.facts.retain(|fact| fact.1 != to);
                (reg, to)
            }
            _ => unreachable!("every move touches a register"),
        };
        if self.facts.len() == Self::CAPACITY {
            self.facts.remove(0);
        }
        self.facts.push((reg, other));
        self.mentioned |= to.registers() | from.registers();
    }
}
