//! What the registers are known to hold while code is written out, so that a move which changes nothing is dropped,
//! and an instruction can read the source of a copy. That may leave the copy dead.

use super::moves::Location;
use crate::hooks::Costs;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Inst, Operand, Reg, Role, generic};

/// Older facts are dropped beyond this many.
const CAPACITY: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Contents {
    /// Each is a register, and another location that holds the same value: its source, if that is a register.
    facts: [(PhysReg, Location); CAPACITY],
    count: usize,
    /// The registers that the facts name, and those that they pair with another register.
    mentioned: RegSet,
    copied: RegSet,
}

impl Contents {
    pub(super) const UNKNOWN: Self = Self {
        facts: [(PhysReg(0), Location::Reg(PhysReg(0))); CAPACITY],
        count: 0,
        mentioned: RegSet::EMPTY,
        copied: RegSet::EMPTY,
    };

    fn facts(&self) -> &[(PhysReg, Location)] {
        &self.facts[..self.count]
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.count == 0
    }

    pub(super) fn clear(&mut self) {
        (self.count, self.mentioned, self.copied) = (0, RegSet::EMPTY, RegSet::EMPTY);
    }

    #[inline]
    pub(super) fn are_equal(&self, first: Location, second: Location) -> bool {
        self.mentioned.meets(first.registers() | second.registers())
            && self.facts().iter().any(|&(reg, other)| {
                let reg = Location::Reg(reg);
                (reg, other) == (first, second) || (reg, other) == (second, first)
            })
    }

    /// The register that `location` is a copy of or, for a slot, one that holds its value.
    #[inline]
    pub(super) fn better_source(&self, location: Location) -> Option<PhysReg> {
        match location {
            Location::Reg(reg) if self.copied.contains(reg) => {
                self.copies().find(|copy| copy.0 == reg).map(|copy| copy.1)
            }
            Location::Slot(_) => self.facts().iter().find(|fact| fact.1 == location).map(|fact| fact.0),
            _ => None,
        }
    }

    /// The result and the source of each copy between registers that still holds.
    fn copies(&self) -> impl Iterator<Item = (PhysReg, PhysReg)> {
        self.facts()
            .iter()
            .filter_map(|&(to, from)| if let Location::Reg(from) = from { Some((to, from)) } else { None })
    }

    /// Makes `inst`, which reads `read`, read the source of a copy unless that is longer, and its result if that is
    /// shorter.
    #[inline]
    pub(super) fn forward(&self, inst: &mut Inst, read: RegSet, target: &dyn Costs) {
        let has_fixed_registers = || {
            inst.effects.intersects(Effects::CALL | Effects::RETURN)
                || inst.opcode == generic::INLINE_ASM
                || inst.regs().any(|(_, role)| matches!(role, Role::Tied(_) | Role::EarlyDef))
        };
        if !read.meets(self.copied) || has_fixed_registers() {
            return;
        }
        for position in 0..inst.operands.len() {
            let Operand::Reg(Reg::Physical(reg), role @ (Role::Use | Role::Hinted(_))) = inst.operands[position] else {
                continue;
            };
            let Some((to, from)) = self.copies().find(|copy| copy.0 == reg || copy.1 == reg) else { continue };
            let mut cost_with = |reg: PhysReg| {
                inst.operands[position] = Operand::Reg(reg.into(), role);
                target.cost(inst)
            };
            if cost_with(to) < cost_with(from) {
                inst.operands[position] = Operand::Reg(to.into(), role);
            }
        }
    }

    #[inline]
    pub(super) fn forget(&mut self, regs: RegSet) {
        if self.mentioned.meets(regs) {
            self.retain(|reg, other| !(RegSet::single(reg) | other.registers()).meets(regs));
        }
    }

    fn retain(&mut self, mut keeps: impl FnMut(PhysReg, Location) -> bool) {
        let count = self.count;
        self.clear();
        for at in 0..count {
            let (reg, other) = self.facts[at];
            if keeps(reg, other) {
                self.push(reg, other);
            }
        }
    }

    #[inline]
    fn push(&mut self, reg: PhysReg, other: Location) {
        self.facts[self.count] = (reg, other);
        self.count += 1;
        let regs = RegSet::single(reg) | other.registers();
        self.mentioned |= regs;
        self.copied |= if matches!(other, Location::Reg(_)) { regs } else { RegSet::EMPTY };
    }

    pub(super) fn record_move(&mut self, to: Location, from: Location) {
        let (reg, other) = match (to, from) {
            (Location::Reg(reg), _) => {
                self.forget(to.registers());
                (reg, from)
            }
            (_, Location::Reg(reg)) => {
                if self.facts().iter().any(|fact| fact.1 == to) {
                    self.retain(|_, other| other != to);
                }
                (reg, to)
            }
            _ => unreachable!("every move touches a register"),
        };
        if self.count == CAPACITY {
            self.facts.copy_within(1.., 0);
            self.count -= 1;
        }
        self.push(reg, other);
    }
}
