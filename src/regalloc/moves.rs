//! Turns moves that happen at once into instructions that run one after another.

use super::constants::ConstantId;
use super::contents::Contents;
use super::explain::Explainer;
use super::points::Point;
use super::slots::new_spill_slot;
use super::survey::Survey;
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Frame, Inst, Operand, RegClass, SlotId, VReg};
use crate::support::index::Idx;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Reg(PhysReg),
    Slot(SlotId),
    Constant(ConstantId),
}

impl Location {
    /// A dense number for a place that can be written.
    fn key(self) -> usize {
        match self {
            Self::Constant(_) => 0,
            Self::Reg(reg) => 1 + 2 * usize::from(reg.0),
            Self::Slot(slot) => 2 + 2 * slot.index(),
        }
    }

    pub(super) fn registers(self) -> RegSet {
        if let Self::Reg(reg) = self { RegSet::single(reg) } else { RegSet::EMPTY }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    /// It happens between this point and the next.
    pub(super) point: Point,
    pub(super) to: Location,
    pub(super) from: Location,
    pub(super) class: RegClass,
    /// For the trace: the web that it moves, and the origin of the `COPY` that it was, or 0.
    pub(super) web: Option<VReg>,
    pub(super) origin: u32,
}

/// The moves still to come that touch one location.
#[derive(Clone, Copy, Default)]
struct Pending {
    readers: u32,
    writer: Option<u32>,
}

/// What a slot of last resort is for; both may be needed at once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    BreakCycle,
    BorrowRegister,
}

pub(super) struct Mover<'a> {
    survey: &'a Survey<'a>,
    frame: &'a mut Frame,
    /// The registers that may serve as temporaries when they hold nothing.
    paid_for: RegSet,
    pub(super) contents: Contents,
    pending: Vec<Pending>,
    /// The registers whose values are wanted after the moves, and are there already.
    settled: RegSet,
    spare_slots: Vec<(Purpose, u32, SlotId)>,
    explainer: Option<Explainer<'a>>,
}

impl<'a> Mover<'a> {
    pub(super) fn new(
        survey: &'a Survey<'a>,
        frame: &'a mut Frame,
        paid_for: RegSet,
        explainer: Option<Explainer<'a>>,
    ) -> Self {
        Self {
            survey,
            frame,
            paid_for,
            contents: Contents::UNKNOWN,
            pending: Vec::new(),
            settled: RegSet::EMPTY,
            spare_slots: Vec::new(),
            explainer,
        }
    }

    /// Emits moves that happen at once, of which none is idle. `busy` has the registers that are in use both before
    /// and after them.
    pub(super) fn emit_all(&mut self, moves: &mut [Move], busy: RegSet, out: &mut Vec<Inst>) {
        self.settled = moves.iter().fold(busy, |settled, step| settled - step.to.registers());
        if let [only] = *moves {
            return self.emit(only, out);
        }
        // Stores free registers, and loads take them; what needs a temporary goes between.
        moves.sort_by_key(|step| match (step.to, step.from) {
            (Location::Slot(_), Location::Reg(_)) => 0,
            (Location::Slot(_), _) => 1,
            (_, Location::Reg(_)) => 2,
            _ => 3,
        });
        let machine = self.survey.machine;
        let (mut read, mut is_in_order) = (RegSet::EMPTY, true);
        for step in moves.iter().rev() {
            is_in_order &=
                matches!(step.to, Location::Reg(to) if !read.contains(to) && machine.members(step.class).contains(to));
            read |= step.from.registers();
        }
        if is_in_order {
            // None of them needs a temporary, or overwrites what a later one reads.
            return moves.iter().for_each(|&step| self.emit(step, out));
        }
        for (index, step) in moves.iter().enumerate() {
            self.pending(step.from).readers += 1;
            self.pending(step.to).writer = Some(index as u32);
        }
        for index in 0..moves.len() {
            self.emit_chain(moves, index, out);
        }
        for index in 0..moves.len() {
            if self.pending(moves[index].to).writer.is_some() {
                self.break_cycle(moves, index, out);
                self.emit_chain(moves, index, out);
            }
        }
    }

    #[inline]
    fn pending(&mut self, location: Location) -> &mut Pending {
        if self.pending.len() <= location.key() {
            self.pending.resize(location.key() + 64, Pending::default());
        }
        &mut self.pending[location.key()]
    }

    /// Emits move `index` if nothing still reads its destination, and then the moves that were waiting for it.
    fn emit_chain(&mut self, moves: &[Move], mut index: usize, out: &mut Vec<Inst>) {
        while let Pending { readers: 0, writer: Some(_) } = *self.pending(moves[index].to) {
            let step = moves[index];
            self.emit(step, out);
            self.settled |= step.to.registers();
            self.pending(step.to).writer = None;
            let source = self.pending(step.from);
            source.readers -= 1;
            let Some(next) = source.writer else { break };
            index = next as usize;
        }
    }

    /// Sets aside what move `index` would overwrite.
    fn break_cycle(&mut self, moves: &mut [Move], index: usize, out: &mut Vec<Inst>) {
        let (blocked, mut reader) = (moves[index].to, index);
        while moves[reader].from != blocked {
            reader = self.pending(moves[reader].from).writer.expect("the moves left form cycles") as usize;
        }
        let class = moves[reader].class;
        let aside = match self.free_register(class) {
            Some(reg) => Location::Reg(reg),
            None => Location::Slot(self.spare_slot(Purpose::BreakCycle, class)),
        };
        self.emit(Move { to: aside, ..moves[reader] }, out);
        moves[reader].from = aside;
        self.pending(blocked).readers -= 1;
        self.pending(aside).readers += 1;
    }

    fn free_register(&mut self, class: RegClass) -> Option<PhysReg> {
        let machine = self.survey.machine;
        let unused = (machine.members(class) & self.paid_for) - self.settled;
        let mut order = machine.class(class).order.iter().copied();
        order.find(|&reg| unused.contains(reg) && self.pending(Location::Reg(reg)).readers == 0)
    }

    fn spare_slot(&mut self, purpose: Purpose, class: RegClass) -> SlotId {
        let size = self.survey.machine.class(class).spill_size;
        let known = self.spare_slots.iter().find(|spare| (spare.0, spare.1) == (purpose, size)).map(|spare| spare.2);
        known.unwrap_or_else(|| {
            let slot = new_spill_slot(self.frame, size);
            self.spare_slots.push((purpose, size, slot));
            slot
        })
    }

    fn emit(&mut self, step: Move, out: &mut Vec<Inst>) {
        let Move { to, mut from, class, .. } = step;
        let (machine, constants) = (self.survey.machine, self.survey.constants);
        if self.contents.are_equal(to, from) {
            return;
        }
        let is_member = |reg| machine.members(class).contains(reg);
        if let Some(reg) = self.contents.better_source(from).filter(|&reg| is_member(reg)) {
            from = Location::Reg(reg);
            if to == from || self.contents.are_equal(to, from) {
                return;
            }
        }
        out.push(match (to, from) {
            (_, Location::Constant(id)) if constants.all[id].is_undefined() && !self.is_reserved(to) => return,
            (Location::Reg(to), Location::Reg(from)) => Inst::copy(to, from),
            (Location::Reg(to), Location::Slot(from)) if is_member(to) => machine.target.reload(class, to, from),
            (Location::Slot(to), Location::Reg(from)) if is_member(from) => machine.target.spill(class, from, to),
            (Location::Reg(to), Location::Constant(id)) if is_member(to) => {
                let mut inst = constants.all[id].inst.clone();
                inst.operands[0] = Operand::def(to);
                inst
            }
            _ => return self.emit_through_register(Move { from, ..step }, out),
        });
        if let (Some(explainer), [.., inst]) = (&mut self.explainer, &mut out[..]) {
            explainer.moved(step, from, inst, constants);
        }
        self.contents.record_move(to, from);
        self.contents.forget(machine.reserved);
    }

    fn is_reserved(&self, location: Location) -> bool {
        !(location.registers() & self.survey.machine.reserved).is_empty()
    }

    fn borrowing(&mut self, name: &'static str, mut inst: Inst) -> Inst {
        self.explainer.iter_mut().for_each(|explainer| explainer.borrowed(name, &mut inst));
        inst
    }

    fn emit_through_register(&mut self, step: Move, out: &mut Vec<Inst>) {
        let machine = self.survey.machine;
        let free = self.free_register(step.class);
        let any = || machine.first(step.class, machine.members(step.class)).expect("a class has registers");
        let reg = free.unwrap_or_else(any);
        let (temporary, widest) = (Location::Reg(reg), machine.widest_class(reg));
        let saved = free.is_none().then(|| self.spare_slot(Purpose::BorrowRegister, widest));
        out.extend(saved.map(|slot| self.borrowing("spill", machine.target.spill(widest, reg, slot))));
        self.emit(Move { to: temporary, ..step }, out);
        self.emit(Move { from: temporary, ..step }, out);
        if let Some(slot) = saved {
            out.push(self.borrowing("reload", machine.target.reload(widest, reg, slot)));
            self.contents.forget(temporary.registers());
        }
    }
}
