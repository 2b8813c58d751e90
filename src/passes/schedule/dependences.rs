//! Which instructions of a stretch must stay after which, and how long each waits for its operands.

use smallvec::SmallVec;

use crate::hooks::{Extent, Scheduling, Timing};
use crate::mc::{Effects, RegSet};
use crate::mir::{Function, Inst, Operand, Reg, Role, SlotId, SlotKind, VReg};
use crate::support::index::{Idx, IndexVec};

/// No instruction passes as many others as this, so a word can hold those that it must not pass.
pub(super) const WINDOW: usize = 64;

pub(super) struct Node {
    pub(super) timing: Timing,
    /// The earlier instructions that it must follow. Bit 0 is the one just before it.
    pub(super) after: u64,
    /// The instructions that make its operands, and how long after their starts it can start.
    inputs: SmallVec<[(u32, u8); 4]>,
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
            nodes: Vec::new(),
            first: 1,
            pasts: vec![Past::default(); 1 + RegSet::CAPACITY + values],
            constants,
            becomes,
            slots: function.frame.slots.iter().map(|slot| reach(slot.kind)).collect(),
            accesses: Vec::new(),
        }
    }

    pub(super) fn build(&mut self, stretch: &[Inst], timings: &[Timing], target: &dyn Scheduling) {
        self.first += self.nodes.len() as u32;
        self.nodes.clear();
        self.accesses.clear();
        for (inst, &timing) in stretch.iter().zip(timings) {
            let mut node = Node { timing, after: 0, inputs: SmallVec::new(), height: timing.latency.into(), start: 0 };
            self.follow_registers(inst, &mut node);
            if inst.effects.intersects(Effects::LOADS | Effects::STORES) {
                self.follow_accesses(inst.effects.contains(Effects::STORES), target.extent(inst), &mut node);
            }
            self.nodes.push(node);
        }
        let fence = self.nodes.len() - 1;
        for at in (1..=fence).rev() {
            let (earlier, [node, ..]) = self.nodes.split_at_mut(at) else { unreachable!("{at} is in the stretch") };
            let mut raise = |from: usize, delay: u8| {
                earlier[from].height = earlier[from].height.max(node.height + u32::from(delay));
            };
            node.inputs.iter().for_each(|&(from, delay)| raise(from as usize, delay));
            let rests = std::iter::successors(Some(node.after), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).for_each(|rest| raise(at - 1 - rest.trailing_zeros() as usize, 0));
        }
    }

    /// When the operands of an instruction are there, once those that make them have been placed.
    #[inline]
    pub(super) fn ready(&self, at: usize) -> u32 {
        let arrival = |&(from, delay): &(u32, u8)| self.nodes[from as usize].start + u32::from(delay);
        self.nodes[at].inputs.iter().map(arrival).max().unwrap_or(0)
    }

    pub(super) fn longest_path(&self) -> u32 {
        self.nodes.iter().map(|node| node.height).max().unwrap_or(0)
    }

    fn follow_registers(&mut self, inst: &Inst, node: &mut Node) {
        let constants = self.constants;
        let registers = inst.operands.iter().enumerate().filter_map(|(position, operand)| match *operand {
            Operand::Reg(Reg::Physical(reg), _) if constants.contains(reg) => None,
            Operand::Reg(reg, role) => Some((position, reg, role)),
            _ => None,
        });
        // Where two values are to share a register, the new one waits as if it had that register already.
        for (_, reg, role) in registers.clone() {
            let overwritten = match (role, reg) {
                (Role::Use, _) => continue,
                (Role::Def | Role::EarlyDef, Reg::Virtual(new)) => self.becomes[new].map(Reg::Virtual),
                _ => Some(reg),
            };
            node.after |= overwritten.map_or(0, |reg| self.users(key(reg)));
        }
        node.after |= if inst.effects.contains(Effects::SETS_FLAGS) { self.users(FLAGS) } else { 0 };

        for (position, reg, _) in registers.clone().filter(|(.., role)| !role.is_def()) {
            self.read(key(reg), node.timing.grace.get(position).copied().unwrap_or(0), node);
        }
        if inst.effects.contains(Effects::READS_FLAGS) {
            self.read(FLAGS, 0, node);
        }
        let written = Past { writer: self.now(), ..Past::default() };
        registers.filter(|(.., role)| role.is_def()).for_each(|(_, reg, _)| self.pasts[key(reg)] = written);
        if inst.effects.contains(Effects::SETS_FLAGS) {
            self.pasts[FLAGS] = written;
        }
    }

    /// The number of the instruction that is being added.
    fn now(&self) -> u32 {
        self.first + self.nodes.len() as u32
    }

    /// `bits`, whose lowest is for the instruction numbered `last`, as a part of [`Node::after`].
    fn within_stretch(&self, bits: u64, last: u32) -> u64 {
        bits.unbounded_shl(self.now() - 1 - last) & !u64::MAX.unbounded_shl(self.nodes.len() as u32)
    }

    /// The instruction that has made the present value of a register, and those that have read it.
    fn users(&self, key: usize) -> u64 {
        let Past { writer, last_reader, readers } = self.pasts[key];
        self.within_stretch(1, writer) | self.within_stretch(readers, last_reader)
    }

    fn read(&mut self, key: usize, grace: u8, node: &mut Node) {
        let (now, Past { writer, last_reader, readers }) = (self.now(), self.pasts[key]);
        self.pasts[key] = Past { writer, last_reader: now, readers: readers.unbounded_shl(now - last_reader) | 1 };
        if let Some(from) = writer.checked_sub(self.first) {
            let Timing { latency, is_forwarded, .. } = self.nodes[from as usize].timing;
            node.after |= self.within_stretch(1, writer);
            node.inputs.push((from, latency.saturating_sub(if is_forwarded { grace } else { 0 })));
        }
    }

    fn follow_accesses(&mut self, stores: bool, extent: Option<Extent>, node: &mut Node) {
        let at = self.nodes.len();
        for &(earlier, other_stores, other) in self.accesses.iter().rev().take_while(|it| at - it.0 <= WINDOW) {
            if (stores || other_stores) && !self.are_apart(extent, other) {
                node.after |= 1 << (at - 1 - earlier);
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
