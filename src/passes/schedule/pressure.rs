//! Keeps a schedule from needing more registers than there are.
//!
//! An instruction that rises makes its result live at each place that it passes. It may do so only while all of those
//! have a register to spare, so the order of the source can always finish the stretch.

use std::ops::Range;

use super::dependences::WINDOW;
use crate::hooks::Target;
use crate::mc::RegSet;
use crate::mir::{Function, Inst, Operand, Reg, RegClass, VReg};
use crate::passes::movable::virtual_inputs;
use crate::support::index::IndexVec;

/// Values that only pass through a stretch are not counted, so this many registers are left for them.
const BYSTANDERS: i32 = 4;
/// In case there are more of those, a new order needs at most this many registers more than the old.
const MOST_ADDED: i32 = 4;

/// A number for the integer registers, and one for those of floats.
type Counts = [i32; 2];

#[derive(Clone, Copy, Default)]
struct Value {
    is_float: bool,
    /// In the whole function.
    uses: u32,
    /// The last stretch that names it, and how many of its uses that one has yet to place or leaves to others.
    stretch: u32,
    left: u32,
}

impl Value {
    fn bank(&self) -> usize {
        self.is_float.into()
    }
}

pub(super) struct Pressure {
    values: IndexVec<VReg, Value>,
    registers: Counts,
    stretch: u32,
    /// The registers to spare after each instruction, if those still to be placed keep their order.
    spare: Vec<Counts>,
    /// For each instruction of the stretch, how many results it has, and its part of `inputs`.
    operands: Vec<(Counts, Range<usize>)>,
    inputs: Vec<VReg>,
}

impl Pressure {
    pub(super) fn new(function: &Function, target: &dyn Target) -> Self {
        let value = |&class: &RegClass| Value { is_float: class.0 > 0, ..Value::default() };
        let mut values: IndexVec<VReg, Value> = function.classes.iter().map(value).collect();
        for block in function.blocks.iter() {
            block.phis.iter().flat_map(|phi| &phi.inputs).for_each(|input| values[input.1].uses += 1);
            block.insts.iter().flat_map(virtual_inputs).for_each(|reg| values[reg].uses += 1);
        }
        let registers = [0, 1].map(|bank| {
            let all: RegSet = target.classes().get(bank).iter().flat_map(|class| class.order).copied().collect();
            (all - target.reserved(&function.frame)).len() as i32
        });
        let (spare, operands) = (Vec::with_capacity(WINDOW), Vec::with_capacity(WINDOW));
        Self { values, registers, stretch: 0, spare, operands, inputs: Vec::with_capacity(2 * WINDOW) }
    }

    pub(super) fn begin(&mut self, stretch: &[Inst]) {
        self.stretch += 1;
        self.spare.clear();
        self.operands.clear();
        self.inputs.clear();
        let (mut live, mut inherited, mut peak) = ([0; 2], [0; 2], [0; 2]);
        for (at, inst) in stretch.iter().enumerate() {
            let (mut results, start) = ([0; 2], self.inputs.len());
            for operand in &inst.operands {
                let Operand::Reg(Reg::Virtual(reg), role) = *operand else { continue };
                let (is_new, bank) = (self.meet(reg), self.values[reg].bank());
                if role.is_def() {
                    results[bank] += 1;
                } else {
                    inherited[bank] += i32::from(is_new);
                    self.inputs.push(reg);
                }
            }
            self.operands.push((results, start..self.inputs.len()));
            let change = self.use_up_inputs(at);
            live = [0, 1].map(|bank| live[bank] + change[bank]);
            peak = [0, 1].map(|bank| peak[bank].max(live[bank]));
            self.spare.push(live);
        }
        self.inputs.iter().for_each(|&reg| self.values[reg].left += 1);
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

    /// How many more registers are live after the instruction at `at`, if it is placed now.
    #[inline]
    fn change(&self, at: usize) -> Counts {
        let (mut change, inputs) = self.operands[at].clone();
        for value in self.inputs[inputs].iter().map(|&reg| &self.values[reg]) {
            change[value.bank()] -= i32::from(value.left == 1);
        }
        change
    }

    /// Returns the [`Self::change`].
    fn use_up_inputs(&mut self, at: usize) -> Counts {
        let change = self.change(at);
        self.inputs[self.operands[at].1.clone()].iter().for_each(|&reg| self.values[reg].left -= 1);
        change
    }

    /// Whether the instruction at `at` may rise above that at `first`.
    #[inline]
    pub(super) fn allows(&self, first: usize, at: usize) -> bool {
        if at == first {
            return true;
        }
        let change = self.change(at);
        (0..2).all(|bank| change[bank] <= 0 || self.spare[first..at].iter().all(|spare| spare[bank] >= change[bank]))
    }

    pub(super) fn place(&mut self, first: usize, at: usize) {
        let change = self.use_up_inputs(at);
        self.spare[first..at].iter_mut().for_each(|spare| *spare = [0, 1].map(|bank| spare[bank] - change[bank]));
    }
}
