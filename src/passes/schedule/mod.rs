//! Reorders the instructions of a block so that an in-order core waits less for their results.
//!
//! It runs twice. In SSA form only true dependences bind it, and it must not ask for more registers than there are.
//! After allocation it finds places for spills and reloads. Nothing moves past a *fence*: a call, a branch, a volatile
//! or atomic access, inline assembly, or a change of the stack pointer. The code up to a fence is a *stretch*, and keeps
//! its order unless the new one takes fewer cycles.

mod core;
mod dependences;
mod pressure;
mod window;

use self::core::Core;
use self::dependences::{Dependences, WINDOW};
use self::pressure::Pressure;
use self::window::Window;
use crate::hooks::{Target, Timing};
use crate::mc::{Effects, RegSet};
use crate::mir::{Block, Frame, Function, Goal, Inst, Reg, Role, SlotKind, generic};

/// A block that seems to run less often than this in a call is left alone, unless it is in a loop.
const COLD: f32 = 1.0 / 1024.0;
const FENCES: Effects =
    Effects::ORDERED.union(Effects::CALL).union(Effects::BRANCH).union(Effects::BARRIER).union(Effects::RETURN);

pub(super) fn hide_latencies(function: &mut Function, target: &dyn Target, width: u8) {
    // A physical register lives only beside the call that it serves, so what names one stays there.
    let fixed = RegSet::ALL - target.constant_registers();
    let pressure = Some(Pressure::new(function, target));
    Scheduler::new("hide_latency", function, target, width, pressure).run(function, fixed, fixed, |_, _| true);
}

pub(super) fn fill_stalls(function: &mut Function, target: &dyn Target, width: u8) {
    // Where there has been a first run, only spills and reloads are new.
    let is_second = function.goal == Goal::Speed;
    if is_second && function.frame.slots.iter().all(|slot| slot.kind != SlotKind::Spill) {
        return;
    }
    let is_wanted = |block: &Block, frame: &Frame| {
        !is_second
            || block.insts.iter().filter_map(Inst::slot).any(|(_, slot)| frame.slots[slot].kind == SlotKind::Spill)
    };
    let reserved = target.reserved(&function.frame) - target.constant_registers();
    let scheduler = Scheduler::new("fill_stall", function, target, width, None);
    scheduler.run(function, target.scratch_registers(), reserved, is_wanted);
}

struct Scheduler<'a> {
    name: &'static str,
    target: &'a dyn Target,
    width: u8,
    graph: Dependences,
    pressure: Option<Pressure>,
    /// The positions of the stretch's instructions, in their new order.
    order: Vec<usize>,
}

impl<'a> Scheduler<'a> {
    fn new(
        name: &'static str,
        function: &Function,
        target: &'a dyn Target,
        width: u8,
        pressure: Option<Pressure>,
    ) -> Self {
        let graph = Dependences::new(function, target.constant_registers(), pressure.is_some());
        Self { name, target, width, graph, pressure, order: Vec::with_capacity(WINDOW) }
    }

    /// An instruction is a fence too if it reads one of `fixed_inputs`, or writes one of `fixed_results`.
    fn run(
        mut self,
        function: &mut Function,
        fixed_inputs: RegSet,
        fixed_results: RegSet,
        is_wanted: impl Fn(&Block, &Frame) -> bool,
    ) {
        let fixed = |role: Role| if role.is_def() { fixed_results } else { fixed_inputs };
        let names_fixed =
            |inst: &Inst| inst.regs().any(|(reg, role)| matches!(reg, Reg::Physical(reg) if fixed(role).contains(reg)));
        let (mut timings, mut moved) = (Vec::with_capacity(WINDOW), Vec::new());
        for &id in &function.layout {
            let block = &mut function.blocks[id];
            let is_cold = block.flow.loop_depth == 0 && block.flow.frequency < COLD;
            if block.insts.len() < 3 || is_cold || !is_wanted(block, &function.frame) {
                continue;
            }
            for at in 0..block.insts.len() {
                let inst = &block.insts[at];
                let timing = self.target.timing(inst);
                timings.push(timing.unwrap_or(Timing::of(1)));
                let is_fence = inst.effects.intersects(FENCES) || inst.opcode == generic::INLINE_ASM;
                if !(is_fence || timing.is_none() || names_fixed(inst)) {
                    continue;
                }
                let stretch = &mut block.insts[at + 1 - timings.len()..=at];
                // Instructions that take one cycle each never wait.
                if timings.len() > 2 && timings.iter().any(|timing| timing.latency > 1) {
                    self.graph.begin(stretch, &timings);
                    if self.improve(stretch) {
                        let rises = self.order.iter().enumerate().filter(|&(now, &before)| now < before);
                        rises.for_each(|(_, &before)| function.notes.rewrote(self.name, [stretch[before].origin]));
                        moved.extend(self.order.iter().map(|&before| super::take(&mut stretch[before])));
                        stretch.swap_with_slice(&mut moved);
                        moved.clear();
                    }
                }
                timings.clear();
            }
        }
    }

    /// Finds a new `order`, and returns whether it is faster.
    fn improve(&mut self, stretch: &[Inst]) -> bool {
        let (mut core, fence) = (Core::new(self.width), stretch.len() - 1);
        for at in 0..=fence {
            self.graph.nodes[at].start = core.issue(&self.graph.nodes[at].timing, self.graph.ready(at));
        }
        let cycles = core.drained();
        if cycles <= (stretch.len() as u32).div_ceil(self.width.into()) {
            return false;
        }
        self.graph.complete(stretch, self.target);
        if cycles <= self.graph.longest_path() {
            return false;
        }

        self.pressure.iter_mut().for_each(|pressure| pressure.begin(stretch));
        self.order.clear();
        let (mut core, mut window) = (Core::new(self.width), Window::new(&self.graph));
        while !window.is_empty() {
            let (at, ready) = self.choose(&core, &window);
            self.graph.nodes[at].start = core.issue(&self.graph.nodes[at].timing, ready);
            self.pressure.iter_mut().for_each(|pressure| pressure.place(window.first, at));
            self.order.push(at);
            window.place(&self.graph, at);
        }
        core.issue(&self.graph.nodes[fence].timing, self.graph.ready(fence));
        self.order.push(fence);
        core.drained() < cycles
    }

    /// Of the instructions that can start soonest, the one with the longest way to go.
    fn choose(&self, core: &Core, window: &Window) -> (usize, u32) {
        let (mut best, mut best_rank) = ((window.first, 0), u64::MAX);
        for (at, ready) in window.candidates() {
            let node = &self.graph.nodes[at];
            let rank = u64::from(core.earliest(&node.timing, ready)) << 32 | u64::from(u32::MAX - node.height);
            if rank < best_rank && self.pressure.as_ref().is_none_or(|pressure| pressure.allows(window.first, at)) {
                (best, best_rank) = ((at, ready), rank);
            }
        }
        best
    }
}
