//! Keeps a schedule from needing more registers than there are.
//!
//! An instruction that rises makes its result live at each place that it passes. It may do so only while all of those
//! have a register to spare, so the order of the source can always finish the stretch.

use crate::hooks::Target;
use crate::mc::RegSet;
use crate::mir::{Function, Inst, RegClass, VReg};
use crate::passes::movable::{virtual_inputs, virtual_results};
use crate::support::index::IndexVec;

/// Values that only pass through a stretch are not counted, so this many registers are left for them.
const BYSTANDERS: i32 = 4;
/// In case there are more of those, a new order needs at most this many registers more than the old.
const MOST_ADDED: i32 = 4;

/// A number for the integer registers, and one for all others.
type Counts = [i32; 2];

#[derive(Clone, Copy, Default)]
struct Value {
    bank: u8,
    /// In the whole function.
    uses: u32,
    /// The last stretch that names it, and how many of its uses that one has yet to place or leaves to others.
    stretch: u32,
    left: u32,
}

pub(super) struct Pressure {
    values: IndexVec<VReg, Value>,
    registers: Counts,
    stretch: u32,
    /// The registers to spare after each instruction, if those still to be placed keep their order.
    spare: Vec<Counts>,
}

impl Pressure {
    pub(super) fn new(function: &Function, target: &dyn Target) -> Self {
        let value = |&class: &RegClass| Value { bank: class.0.min(1), ..Value::default() };
        let mut values: IndexVec<VReg, Value> = function.classes.iter().map(value).collect();
        for block in function.blocks.iter() {
            block.phis.iter().flat_map(|phi| &phi.inputs).for_each(|input| values[input.1].uses += 1);
            block.insts.iter().flat_map(virtual_inputs).for_each(|reg| values[reg].uses += 1);
        }
        let registers = [0, 1].map(|bank| {
            let all: RegSet = target.classes().get(bank).iter().flat_map(|class| class.order).copied().collect();
            (all - target.reserved(&function.frame)).len() as i32
        });
        Self { values, registers, stretch: 0, spare: Vec::new() }
    }

    pub(super) fn begin(&mut self, stretch: &[Inst]) {
        self.stretch += 1;
        self.spare.clear();
        let (mut live, mut inherited, mut peak) = ([0; 2], [0; 2], [0; 2]);
        for inst in stretch {
            for reg in virtual_inputs(inst) {
                let is_new = self.meet(reg);
                inherited[usize::from(self.values[reg].bank)] += i32::from(is_new);
            }
            virtual_results(inst).for_each(|reg| _ = self.meet(reg));
            let change = self.change(inst);
            virtual_inputs(inst).for_each(|reg| self.values[reg].left -= 1);
            live = [0, 1].map(|bank| live[bank] + change[bank]);
            peak = [0, 1].map(|bank| peak[bank].max(live[bank]));
            self.spare.push(live);
        }
        stretch.iter().flat_map(virtual_inputs).for_each(|reg| self.values[reg].left += 1);
        let free = |bank: usize| self.registers[bank] - BYSTANDERS - inherited[bank] - peak[bank];
        let limit = [0, 1].map(|bank| peak[bank] + free(bank).clamp(0, MOST_ADDED));
        self.spare.iter_mut().for_each(|live| *live = [0, 1].map(|bank| limit[bank] - live[bank]));
    }

    /// Returns whether the stretch has not named `reg` before.
    fn meet(&mut self, reg: VReg) -> bool {
        let value = &mut self.values[reg];
        let is_new = std::mem::replace(&mut value.stretch, self.stretch) != self.stretch;
        if is_new {
            value.left = value.uses;
        }
        is_new
    }

    /// How many more registers are live after `inst`, if it is placed now.
    fn change(&self, inst: &Inst) -> Counts {
        let mut change = [0; 2];
        virtual_results(inst).for_each(|reg| change[usize::from(self.values[reg].bank)] += 1);
        for value in virtual_inputs(inst).map(|reg| self.values[reg]) {
            change[usize::from(value.bank)] -= i32::from(value.left == 1);
        }
        change
    }

    /// Whether the instruction at `at` may rise above that at `first`.
    pub(super) fn allows(&self, stretch: &[Inst], first: usize, at: usize) -> bool {
        let change = self.change(&stretch[at]);
        (0..2).all(|bank| change[bank] <= 0 || self.spare[first..at].iter().all(|spare| spare[bank] >= change[bank]))
    }

    pub(super) fn place(&mut self, stretch: &[Inst], first: usize, at: usize) {
        let change = self.change(&stretch[at]);
        self.spare[first..at].iter_mut().for_each(|spare| *spare = [0, 1].map(|bank| spare[bank] - change[bank]));
        virtual_inputs(&stretch[at]).for_each(|reg| self.values[reg].left -= 1);
    }
}
