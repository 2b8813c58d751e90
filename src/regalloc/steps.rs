//! The function as the allocator sees it once it has left SSA form: numbered steps, each an instruction or a parallel
//! copy, whose operands are occurrences of webs.

use smallvec::SmallVec;

use super::constants::Constants;
use super::copies::{PhiCopies, Source};
use super::hints::{HintList, Party};
use super::liveness::{Occurrence, OccurrenceId};
use super::machine::Machine;
use super::points::{Point, Rank, Segment, Span};
use super::scan::commuted_input;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Block, BlockId, Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::index::{Idx, IndexVec};

/// One of the moves of a parallel copy.
pub(super) struct Copy {
    pub(super) index: u32,
    pub(super) to: Party,
    pub(super) from: Party,
    /// That of the `COPY` that it was or of the instruction whose tie it serves, or 0.
    pub(super) origin: u32,
    /// It saves an input from the result that is tied to it, so what it moves is not yet `to`'s value.
    pub(super) is_for_tie: bool,
}

/// What it takes to write the registers back. Each list is in the order of the layout.
pub(super) struct Steps {
    /// For each instruction, its index, or none if it is to be dropped.
    pub(super) indices: Vec<Option<u32>>,
    /// For each virtual operand of the instructions that have an index.
    pub(super) operands: Vec<OccurrenceId>,
    pub(super) copies: Vec<Copy>,
}

/// Which way a copy goes between webs and allocatable physical registers. Copies that go the same way do not depend
/// on each other, so a run of them can be parallel.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    ToPhysical,
    FromPhysical,
}

pub(super) struct Walk<'a> {
    pub(super) machine: &'a Machine<'a>,
    pub(super) constants: &'a Constants,
    leaders: IndexVec<VReg, VReg>,
    has_ties: bool,

    pub(super) steps: Steps,
    pub(super) spans: IndexVec<Rank, Span>,
    pub(super) occurrences: IndexVec<OccurrenceId, Occurrence>,
    pub(super) hints: HintList,
    /// Where physical registers are live or overwritten.
    pub(super) fixed: Vec<(Segment, RegSet)>,
    /// The physical registers that the function writes.
    pub(super) written: RegSet,
    pub(super) calls: Vec<Segment>,

    /// One more than the number of each web's latest occurrence.
    latest: IndexVec<VReg, u32>,
    /// How far each physical register is known to be live.
    fixed_until: [Point; RegSet::CAPACITY],
    /// Of the current block: its label, the price of a copy, and whether its terminators have begun.
    label: u32,
    price: f32,
    is_ending: bool,
    /// Of the current step: its index, how many occurrences came before it, and the physical registers it defines.
    index: u32,
    before_step: u32,
    defined: RegSet,
    direction: Option<Direction>,
}

impl<'a> Walk<'a> {
    /// `leaders` gives the web of each register.
    pub(super) fn over(
        function: &mut Function,
        machine: &'a Machine<'a>,
        constants: &'a Constants,
        leaders: IndexVec<VReg, VReg>,
        phi_copies: &PhiCopies,
        has_ties: bool,
    ) -> Self {
        let count = function.classes.len();
        let mut walk = Self {
            machine,
            constants,
            leaders,
            has_ties,
            steps: Steps {
                indices: Vec::with_capacity(2 * count),
                operands: Vec::with_capacity(3 * count),
                copies: Vec::with_capacity(count / 2),
            },
            spans: IndexVec::with_capacity(function.layout.len()),
            occurrences: IndexVec::with_capacity(3 * count),
            hints: HintList::with_capacity(count + count / 2),
            fixed: Vec::with_capacity(count + 16),
            written: RegSet::EMPTY,
            calls: Vec::new(),
            latest: IndexVec::filled(0, count),
            fixed_until: [0; RegSet::CAPACITY],
            label: 0,
            price: 0.0,
            is_ending: false,
            index: 0,
            before_step: 0,
            defined: RegSet::EMPTY,
            direction: None,
        };
        function.layout.iter().for_each(|&id| walk.visit_block(id, &mut function.blocks[id], phi_copies));
        walk
    }

    fn visit_block(&mut self, id: BlockId, block: &mut Block, phi_copies: &PhiCopies) {
        (self.label, self.price, self.is_ending) = (self.index, self.machine.price(block.flow.frequency), false);
        self.direction = None;
        let (first_terminator, is_in_loop) = (block.first_terminator(), block.flow.loop_depth > 0);
        let (mut body, terminators) = block.insts.split_at_mut(first_terminator);
        self.phi_copies(phi_copies.at(id, false));
        while let [inst, rest @ ..] = body {
            if inst.opcode == generic::COPY {
                self.copy_instruction(inst, is_in_loop);
            } else if rest.first().is_some_and(|next| self.is_made_by_copy(inst, next, is_in_loop)) {
                self.steps.indices.push(None);
            } else {
                self.untie(inst);
                self.begin_step();
                self.instruction(inst);
            }
            body = rest;
        }
        terminators.iter_mut().for_each(|inst| self.untie(inst));
        self.phi_copies(phi_copies.at(id, true));
        self.begin_step();
        self.is_ending = true;
        terminators.iter().for_each(|inst| self.instruction(inst));
        self.spans.push(Span { block: id, label: self.label, terminator: self.index });
        self.index += 1;
    }

    #[inline]
    fn begin_step(&mut self) {
        if !self.defined.is_empty() {
            self.finish_definitions(RegSet::EMPTY);
        }
        self.index += 1;
        (self.before_step, self.direction) = (self.occurrences.len() as u32, None);
    }

    /// Notes the physical registers that the current step defines, and those that it merely overwrites.
    fn finish_definitions(&mut self, clobbered: RegSet) {
        let (defined, writing) =
            (std::mem::take(&mut self.defined), Segment::new(2 * self.index + 1, 2 * self.index + 2));
        defined.iter().for_each(|reg| self.fixed_until[usize::from(reg.0)] = writing.end);
        self.fixed.push((writing, defined | clobbered));
        self.written |= defined | clobbered;
    }

    #[inline]
    fn web_of(&self, reg: Reg) -> Reg {
        if let Reg::Virtual(reg) = reg { self.leaders[reg].into() } else { reg }
    }

    /// What a copy from `reg` reads: its web, or the constant if that is no dearer.
    #[inline]
    fn source(&self, reg: Reg, may_move_constant: bool) -> Source {
        if let Reg::Virtual(reg) = reg
            && let Some(id) = self.constants.held_by[reg]
            && (self.constants.all[id].price <= 1.0 || may_move_constant && self.constants.all[id].is_read_once)
        {
            return Source::Constant(id);
        }
        Source::Reg(self.web_of(reg))
    }

    /// Whether `inst` defines a constant that only the copy `next` reads, and that this will make itself.
    #[inline]
    fn is_made_by_copy(&self, inst: &Inst, next: &Inst, is_in_loop: bool) -> bool {
        let (generic::COPY, &[Operand::Reg(Reg::Physical(_), _), Operand::Reg(from, _)]) =
            (next.opcode, &next.operands[..])
        else {
            return false;
        };
        inst.operands.first() == Some(&Operand::def(from))
            && matches!(self.source(from, !is_in_loop), Source::Constant(id) if self.constants.all[id].is_read_once)
    }

    fn phi_copies(&mut self, copies: &[(VReg, Source)]) {
        if !copies.is_empty() {
            self.begin_step();
            copies.iter().for_each(|&(to, from)| self.copy(to.into(), from, 0));
        }
    }

    fn copy_instruction(&mut self, inst: &Inst, is_in_loop: bool) {
        self.steps.indices.push(None);
        let [Operand::Reg(to, _), Operand::Reg(from, _)] = inst.operands[..] else {
            panic!("a copy has two registers")
        };
        let is_reserved = |reg| self.machine.reserved.contains(reg);
        let direction = match (to, from) {
            (Reg::Virtual(_), Reg::Virtual(_)) => return,
            (Reg::Physical(_), Reg::Physical(from)) if !is_reserved(from) => None,
            (Reg::Physical(to), _) => (!is_reserved(to)).then_some(Direction::ToPhysical),
            (Reg::Virtual(_), Reg::Physical(from)) => (!is_reserved(from)).then_some(Direction::FromPhysical),
        };
        let to = self.web_of(to);
        let is_written = match to {
            Reg::Virtual(web) => self.latest[web] > self.before_step,
            Reg::Physical(reg) => self.defined.contains(reg),
        };
        if direction.is_none() || direction != self.direction || is_written {
            self.begin_step();
        }
        self.direction = direction;
        self.copy(to, self.source(from, !is_in_loop), inst.origin);
    }

    /// Adds a move to the current step.
    fn copy(&mut self, to: Reg, from: Source, origin: u32) {
        let to = self.operand(to, Role::Def, false);
        let from = match from {
            Source::Undefined => return,
            Source::Constant(id) => Party::Constant(id),
            Source::Reg(reg) => {
                let from = self.operand(reg, Role::Use, false);
                self.hints.share(to, from, self.price);
                from
            }
        };
        self.steps.copies.push(Copy { index: self.index, to, from, origin, is_for_tie: false });
    }

    /// Makes each tied input of `inst` the register of its result, by a copy if need be.
    #[inline]
    fn untie(&mut self, inst: &mut Inst) {
        if self.has_ties && inst.regs().any(|(_, role)| matches!(role, Role::Tied(_))) {
            self.copy_tied_inputs(inst);
        }
    }

    fn copy_tied_inputs(&mut self, inst: &mut Inst) {
        let mut copies = SmallVec::<[(Reg, Source); 2]>::new();
        for position in 0..inst.operands.len() {
            let Operand::Reg(input, role @ Role::Tied(to)) = inst.operands[position] else { continue };
            let result = inst.operands[usize::from(to)].reg().expect("an input is tied to a register");
            let web = self.web_of(result);
            if self.web_of(input) == web {
                continue;
            }
            inst.operands[position] = Operand::Reg(result, role);
            match commuted_input(inst) {
                Some((other, reg)) if self.web_of(reg.into()) == web => inst.operands[other] = Operand::read(input),
                _ => copies.push((web, self.source(input, false))),
            }
        }
        if !copies.is_empty() {
            self.begin_step();
            let first = self.steps.copies.len();
            copies.into_iter().for_each(|(to, from)| self.copy(to, from, inst.origin));
            self.steps.copies[first..].iter_mut().for_each(|copy| copy.is_for_tie = true);
        }
    }

    #[inline]
    fn instruction(&mut self, inst: &Inst) {
        let is_real = inst.opcode != generic::IMPLICIT_DEF;
        self.steps.indices.push(is_real.then_some(self.index));
        let mut parties = [Party::None; 3];
        for (position, &operand) in inst.operands.iter().enumerate() {
            let Operand::Reg(reg, mut role) = operand else { continue };
            if inst.opcode == generic::INLINE_ASM && matches!((reg, role), (Reg::Physical(_), Role::Def)) {
                role = Role::EarlyDef;
            }
            let party = self.operand(self.web_of(reg), role, is_real);
            if let (Party::Virtual(occurrence), true) = (party, is_real) {
                self.steps.operands.push(occurrence);
            }
            if let Some(slot) = parties.get_mut(position) {
                *slot = party;
            }
            if let Role::Hinted(to) = role {
                self.hints.share(parties.get(usize::from(to)).copied().unwrap_or(Party::None), party, self.price);
            }
        }
        self.hints.shorten(inst, parties, self.machine);
        if inst.effects.intersects(Effects::RETURN | Effects::CALL) || !self.defined.is_empty() {
            self.finish_instruction(inst);
        }
    }

    fn finish_instruction(&mut self, inst: &Inst) {
        let (point, written) = (2 * self.index, self.written);
        let mut clobbered = RegSet::EMPTY;
        if inst.effects.contains(Effects::RETURN) {
            // The epilogue, which comes just before, restores these.
            self.fixed.push((Segment::new(point, point + 1), self.machine.callee_saved));
        } else if inst.effects.contains(Effects::CALL) {
            clobbered = self.machine.caller_saved - inst.spared();
            self.calls.push(Segment::new(point + 1, point + 2));
        }
        self.finish_definitions(clobbered);
        if inst.opcode == generic::ENTRY {
            self.written = written;
        }
    }

    /// `reg` is a web or a physical register.
    #[inline(always)]
    fn operand(&mut self, reg: Reg, role: Role, needs_register: bool) -> Party {
        let web = match reg {
            Reg::Virtual(web) => web,
            Reg::Physical(reg) => return self.physical_operand(reg, role),
        };
        let mut new = Occurrence::new(web, role, Rank::new(self.spans.len()), self.index, self.is_ending);
        new.needs_register = needs_register & (new.reads | self.constants.held_by[web].is_none());
        let latest = &mut self.latest[web];
        if *latest <= self.before_step {
            *latest = self.occurrences.len() as u32 + 1;
            return Party::Virtual(self.occurrences.push(new));
        }
        let id = OccurrenceId(*latest - 1);
        let old = &mut self.occurrences[id];
        old.extent = Segment::new(old.extent.start.min(new.extent.start), old.extent.end.max(new.extent.end));
        old.reads |= new.reads;
        old.writes |= new.writes;
        Party::Virtual(id)
    }

    fn physical_operand(&mut self, reg: PhysReg, role: Role) -> Party {
        let (point, regs) = (2 * self.index, RegSet::single(reg));
        if role == Role::EarlyDef {
            self.fixed.push((Segment::new(point, point + 1), regs));
        }
        if role.is_def() {
            self.defined |= regs;
        } else if !self.machine.reserved.meets(regs)
            && let Some(until) = self.fixed_until.get_mut(usize::from(reg.0))
            && *until <= point
        {
            self.fixed.push((Segment::new((2 * self.label + 1).max(*until), point + 1), regs));
            *until = point + 1;
        }
        Party::Physical(reg)
    }
}
