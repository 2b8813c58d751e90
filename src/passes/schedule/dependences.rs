//! Which instructions of a stretch must stay after which, and how long each waits for its operands.

use std::ops::Range;

use crate::hooks::{Extent, Scheduling, Timing};
use crate::mc::{Effects, RegSet};
use crate::mir::{Function, Inst, Operand, Reg, Role, SlotId, SlotKind, VReg};
use crate::support::bits::set_bits;
use crate::support::index::{Idx, IndexVec};

/// No instruction passes as many others as this, so a word can hold those that it must not pass.
pub(super) const WINDOW: usize = 64;

pub(super) struct Node {
    pub(super) timing: Timing,
    /// The earlier instructions that it must follow. Bit 0 is the one just before it.
    pub(super) after: u64,
    /// The later ones that must follow it. Bit 0 is the one just after it.
    pub(super) before: u64,
    /// Its part of [`Dependences::inputs`].
    inputs: Range<u32>,
    /// The cycles from its start to the end of the stretch, if it waited for nothing but operands.
    pub(super) height: u32,
    /// Once it has been placed.
    pub(super) start: u32,
}

/// What has lately happened to a register or the flags. Instructions are numbered through the function, from 1.
#[derive(Clone, Copy, Default)]
struct Past {
    writer: u32,
    last_reader: u32,
    /// Those since the writer. Bit 0 is the last.
    readers: u64,
}

pub(super) struct Dependences {
    pub(super) nodes: Vec<Node>,
    /// The instruction that makes an operand, and how long after its start the reader can start.
    inputs: Vec<(u32, u8)>,
    /// The number of the stretch's first instruction.
    first: u32,
    /// For the flags, each physical register and each virtual one.
    pasts: Vec<Past>,
    constants: RegSet,
    /// For an input of a phi, its result.
    becomes: IndexVec<VReg, Option<VReg>>,
    slots: IndexVec<SlotId, Reach>,
    /// The position of each access so far, whether it stores, and its bytes if they are known.
    accesses: Vec<(usize, bool, Option<Extent>)>,
}

/// What can reach the bytes of a slot, besides an instruction that names it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Nothing,
    Pointers,
    /// Slots of arguments may overlap.
    PointersAndSlots,
}

const FLAGS: usize = 0;

fn key(reg: Reg) -> usize {
    match reg {
        Reg::Physical(reg) => 1 + usize::from(reg.0),
        Reg::Virtual(reg) => 1 + RegSet::CAPACITY + reg.index(),
    }
}

impl Dependences {
    pub(super) fn new(function: &Function, constants: RegSet, is_ssa: bool) -> Self {
        let values = if is_ssa { function.classes.len() } else { 0 };
        let mut becomes = IndexVec::filled(None, values);
        for phi in function.blocks.iter().flat_map(|block| &block.phis) {
            phi.inputs.iter().for_each(|input| becomes[input.1] = Some(phi.result));
        }
        let reach = |kind| match kind {
            SlotKind::Spill => Reach::Nothing,
            SlotKind::Local => Reach::Pointers,
            _ => Reach::PointersAndSlots,
        };
        Self {
            nodes: Vec::with_capacity(WINDOW),
            inputs: Vec::with_capacity(WINDOW),
            first: 1,
            pasts: vec![Past::default(); 1 + RegSet::CAPACITY + values],
            constants,
            becomes,
            slots: function.frame.slots.iter().map(|slot| reach(slot.kind)).collect(),
            accesses: Vec::with_capacity(WINDOW / 4),
        }
    }

    /// Finds what the registers imply, which is enough to tell how long the present order takes.
    pub(super) fn begin(&mut self, stretch: &[Inst], timings: &[Timing]) {
        self.first += self.nodes.len() as u32;
        self.nodes.clear();
        self.inputs.clear();
        for (inst, &timing) in stretch.iter().zip(timings) {
            let inputs = self.inputs.len() as u32..0;
            let mut node = Node { timing, after: 0, before: 0, inputs, height: timing.latency.into(), start: 0 };
            self.follow_registers(inst, &mut node);
            node.inputs.end = self.inputs.len() as u32;
            node.after &= !u64::MAX.unbounded_shl(self.nodes.len() as u32);
            self.nodes.push(node);
        }
    }

    /// Adds the order of accesses, the heights, and what must follow each instruction.
    pub(super) fn complete(&mut self, stretch: &[Inst], target: &dyn Scheduling) {
        self.accesses.clear();
        for (at, inst) in stretch.iter().enumerate() {
            if inst.effects.intersects(Effects::LOADS | Effects::STORES) {
                self.follow_accesses(at, inst.effects.contains(Effects::STORES), target.extent(inst));
            }
        }
        let fence = self.nodes.len() - 1;
        for at in (1..=fence).rev() {
            let (earlier, [node, ..]) = self.nodes.split_at_mut(at) else { unreachable!("{at} is in the stretch") };
            for &(from, delay) in &self.inputs[node.inputs.start as usize..node.inputs.end as usize] {
                let from = &mut earlier[from as usize];
                from.height = from.height.max(node.height + u32::from(delay));
            }
            for distance in set_bits(node.after) {
                let from = &mut earlier[at - 1 - distance];
                (from.height, from.before) = (from.height.max(node.height), from.before | 1 << distance);
            }
        }
    }

    /// When the operands of an instruction are there, once those that make them have been placed.
    #[inline]
    pub(super) fn ready(&self, at: usize) -> u32 {
        let arrival = |&(from, delay): &(u32, u8)| self.nodes[from as usize].start + u32::from(delay);
        let Range { start, end } = self.nodes[at].inputs;
        self.inputs[start as usize..end as usize].iter().map(arrival).fold(0, u32::max)
    }

    pub(super) fn longest_path(&self) -> u32 {
        self.nodes.iter().map(|node| node.height).max().unwrap_or(0)
    }

    fn follow_registers(&mut self, inst: &Inst, node: &mut Node) {
        let operands = &inst.operands[..];
        for (position, operand) in operands.iter().enumerate() {
            if let Operand::Reg(reg, role @ (Role::Use | Role::Tied(_) | Role::Hinted(_))) = *operand {
                // Where two values are to share a register, the new one waits as if it had that register already.
                node.after |= if role == Role::Use { 0 } else { self.users(key(reg)) };
                self.read(key(reg), node.timing.grace.get(position).copied().unwrap_or(0), node);
            }
        }
        if inst.effects.contains(Effects::READS_FLAGS) {
            self.read(FLAGS, 0, node);
        }
        for operand in operands {
            match *operand {
                Operand::Reg(_, role) if !role.is_def() => {}
                Operand::Reg(Reg::Physical(reg), _) if self.constants.contains(reg) => {}
                Operand::Reg(reg, _) => {
                    let shared = reg.as_virtual().and_then(|new| self.becomes[new]);
                    node.after |= shared.map_or(0, |old| self.users(key(old.into())));
                    self.write(key(reg), node);
                }
                _ => {}
            }
        }
        if inst.effects.contains(Effects::SETS_FLAGS) {
            self.write(FLAGS, node);
        }
    }

    /// The number of the instruction that is being added.
    fn now(&self) -> u32 {
        self.first + self.nodes.len() as u32
    }

    /// `bits`, whose lowest is for the instruction numbered `last`, as a part of [`Node::after`]. That has no bit for
    /// the instruction itself.
    fn as_after(&self, bits: u64, last: u32) -> u64 {
        bits.unbounded_shl(self.now() - last) >> 1
    }

    /// The instruction that has made the present value of a register, and those that have read it.
    fn users(&self, key: usize) -> u64 {
        let Past { writer, last_reader, readers } = self.pasts[key];
        self.as_after(1, writer) | self.as_after(readers, last_reader)
    }

    fn read(&mut self, key: usize, grace: u8, node: &mut Node) {
        let (now, Past { writer, last_reader, readers }) = (self.now(), self.pasts[key]);
        self.pasts[key] = Past { writer, last_reader: now, readers: readers.unbounded_shl(now - last_reader) | 1 };
        if let Some(from) = writer.checked_sub(self.first) {
            let Timing { latency, is_forwarded, .. } = self.nodes[from as usize].timing;
            node.after |= self.as_after(1, writer);
            self.inputs.push((from, latency.saturating_sub(if is_forwarded { grace } else { 0 })));
        }
    }

    fn write(&mut self, key: usize, node: &mut Node) {
        node.after |= self.users(key);
        self.pasts[key] = Past { writer: self.now(), ..Past::default() };
    }

    fn follow_accesses(&mut self, at: usize, stores: bool, extent: Option<Extent>) {
        for &(earlier, other_stores, other) in self.accesses.iter().rev().take_while(|it| at - it.0 <= WINDOW) {
            if (stores || other_stores) && !self.are_apart(extent, other) {
                self.nodes[at].after |= 1 << (at - 1 - earlier);
            }
        }
        self.accesses.push((at, stores, extent));
    }

    /// Whether two accesses are sure to have no byte in common. If a base register changes between them, the answer
    /// does not matter: they keep their order because of that register.
    fn are_apart(&self, first: Option<Extent>, second: Option<Extent>) -> bool {
        let reach = |extent: Option<Extent>| match extent?.base {
            Operand::Slot(slot) => Some(self.slots[slot]),
            _ => None,
        };
        if let Some((first, second)) = first.zip(second).filter(|(first, second)| first.base == second.base) {
            let distance = match (first.offset, second.offset) {
                (Operand::Imm(one), Operand::Imm(other)) => other - one,
                _ => return false,
            };
            return distance >= first.bytes.into() || -distance >= second.bytes.into();
        }
        match (reach(first), reach(second)) {
            (Some(one), Some(other)) => one.min(other) < Reach::PointersAndSlots,
            (one, other) => one.or(other) == Some(Reach::Nothing),
        }
    }
}
