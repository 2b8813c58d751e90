//! The target's registers as one function may use them, and the price of an instruction in it.

use smallvec::SmallVec;

use crate::hooks::{Class, Registers};
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Function, Goal, RegClass};

/// How much of the space for saving a register is spared if it joins others in one instruction. It is not all: the
/// first needs that instruction, and each makes the frame larger.
const SPACE_DISCOUNT: f32 = 0.9;

pub(super) struct Machine<'a> {
    pub(super) target: &'a dyn Registers,
    classes: &'a [Class],
    /// The registers of each class that are not reserved.
    pub(super) members: SmallVec<[RegSet; 4]>,
    /// The order of each class, cut into runs of rising numbers.
    runs: SmallVec<[SmallVec<[RegSet; 6]>; 3]>,
    pub(super) reserved: RegSet,
    pub(super) caller_saved: RegSet,
    pub(super) callee_saved: RegSet,
    pub(super) compact: RegSet,
    pub(super) goal: Goal,
    save_cost: f32,
    saved_in_no_space: RegSet,
}

impl<'a> Machine<'a> {
    pub(super) fn new(function: &Function, target: &'a dyn Registers) -> Self {
        let (classes, reserved) = (target.classes(), target.reserved(&function.frame));
        let run = |regs: &[PhysReg]| regs.iter().copied().collect::<RegSet>();
        let runs: SmallVec<[SmallVec<_>; 3]> =
            classes.iter().map(|class| class.order.chunk_by(|a, b| a < b).map(run).collect()).collect();
        Self {
            target,
            classes,
            members: runs
                .iter()
                .map(|runs| runs.iter().fold(RegSet::EMPTY, |all, &run| all | run) - reserved)
                .collect(),
            runs,
            save_cost: target.save_cost(),
            saved_in_no_space: target.saved_in_no_space(&function.frame),
            reserved,
            caller_saved: target.caller_saved(),
            callee_saved: target.callee_saved(),
            compact: target.compact(),
            goal: function.goal,
        }
    }

    #[inline]
    pub(super) fn class(&self, class: RegClass) -> &'a Class {
        &self.classes[usize::from(class.0)]
    }

    #[inline]
    pub(super) fn members(&self, class: RegClass) -> RegSet {
        self.members[usize::from(class.0)]
    }

    pub(super) fn allocatable(&self) -> RegSet {
        self.members.iter().fold(RegSet::EMPTY, |all, &members| all | members)
    }

    /// The registers that can hold more than a call preserves.
    pub(super) fn partly_saved(&self) -> RegSet {
        let fragile = self.classes.iter().zip(&self.members).filter(|(class, _)| !class.survives_calls);
        fragile.fold(RegSet::EMPTY, |all, (_, &members)| all | members)
    }

    /// The most wanted register of `class` in `among`.
    #[inline]
    pub(super) fn first(&self, class: RegClass, among: RegSet) -> Option<PhysReg> {
        self.runs[usize::from(class.0)].iter().find_map(|&run| (run & among).iter().next())
    }

    /// The class whose spills keep the whole of `reg`.
    pub(super) fn widest_class(&self, reg: PhysReg) -> RegClass {
        let holding = (0..self.classes.len() as u8).map(RegClass).filter(|&class| self.members(class).contains(reg));
        holding.max_by_key(|&class| self.class(class).spill_size).expect("an allocatable register has a class")
    }

    /// What the space of one short instruction is worth, when running one once is worth 1 in code tuned for speed.
    pub(super) fn space_price(&self) -> f32 {
        match self.goal {
            Goal::CompileTime | Goal::Speed => 0.25,
            Goal::Size | Goal::MinSize => 1.0,
        }
    }

    /// The price of saving and restoring `reg`.
    #[inline]
    pub(super) fn save_price(&self, reg: PhysReg) -> f32 {
        let discount = if self.saved_in_no_space.contains(reg) { SPACE_DISCOUNT * self.space_price() } else { 0.0 };
        self.save_cost * (self.price(1.0) - discount)
    }

    /// The price of one more short instruction that runs `frequency` times a call.
    #[inline]
    pub(super) fn price(&self, frequency: f32) -> f32 {
        self.space_price()
            + match self.goal {
                Goal::CompileTime | Goal::Speed => frequency,
                Goal::Size => 0.25 * frequency,
                Goal::MinSize => 0.05 * frequency.sqrt(),
            }
    }
}
