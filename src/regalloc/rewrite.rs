//! Writes the chosen registers into the function, with the moves between them.

use std::rc::Rc;

use super::constants::ConstantId;
use super::contents::Contents;
use super::liveness::OccurrenceId;
use super::moves::{Location, Move, Mover};
use super::pieces::Pieces;
use super::points::{Point, Rank};
use super::slots::assign_slots;
use super::transfers::plan_transfers;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Function, Inst, Operand, Reg, RegClass, SlotId, VReg, generic};
use crate::support::index::IndexVec;

struct Places<'a> {
    pieces: &'a Pieces<'a>,
    slots: IndexVec<VReg, Option<SlotId>>,
    /// Where the current instruction finds each of its webs.
    registers: IndexVec<VReg, Option<PhysReg>>,
}

pub(super) fn rewrite(function: &mut Function, pieces: &Pieces) {
    let survey = pieces.survey;
    let (transfers, in_memory) = plan_transfers(pieces);
    let slots = assign_slots(survey, in_memory, &mut function.frame);
    let mut places = Places { pieces, slots, registers: IndexVec::filled(None, survey.classes.len()) };
    let used = pieces.all.iter().filter_map(|piece| piece.reg).collect::<RegSet>();
    let mut mover = Mover::new(survey, &mut function.frame, survey.paid_for | used);
    let mut transfers = transfers.iter().peekable();
    let mut occurrences = survey.liveness.occurrences.iter().zip((0..).map(OccurrenceId)).peekable();
    let busy_at = |point: Point| pieces.occupancy.masks.at(point);

    // Each block is written into the buffer that the one before it gave up.
    let mut out = Vec::new();
    let mut inherited = IndexVec::<Rank, _>::filled(None, survey.blocks.len());
    let overwritten_by_calls = survey.machine.caller_saved | survey.machine.partly_saved();
    for (rank, span) in survey.numbering.spans.entries() {
        mover.contents =
            inherited[rank].take().map_or_else(Default::default, |contents: Rc<Contents>| (*contents).clone());
        let insts = &mut function.blocks[span.block].insts;
        out.reserve(insts.len());
        for (offset, mut inst) in insts.drain(..).enumerate() {
            let index = span.index(offset);
            while let Some(transfer) = transfers.next_if(|transfer| transfer.index == index) {
                let [to, from] = [transfer.to, transfer.from].map(|reg| places.location(transfer.web, reg));
                mover.moves.extend(to.zip(from).map(|(to, from)| Move {
                    to,
                    from,
                    class: survey.classes[transfer.web],
                }));
            }
            if !mover.moves.is_empty() {
                mover.flush(busy_at(2 * index - 1) & busy_at(2 * index), &mut out);
            }
            while let Some((occurrence, id)) = occurrences.next_if(|next| next.0.index() == index) {
                places.registers[occurrence.reg] = pieces.register_of(id);
            }
            if inst.opcode == generic::COPY {
                mover.moves.extend(inst.operands.chunks(2).filter_map(|pair| places.as_move(pair[0], pair[1])));
                mover.flush(busy_at(2 * index) & busy_at(2 * index + 1), &mut out);
            } else if inst.opcode != generic::IMPLICIT_DEF
                && let Some(defined) = places.substitute(&mut inst)
            {
                mover.contents.forget(if inst.effects.contains(Effects::CALL) {
                    defined | overwritten_by_calls
                } else {
                    defined
                });
                out.push(inst);
            }
        }

        std::mem::swap(insts, &mut out);
        let contents = Rc::new(std::mem::take(&mut mover.contents));
        for next in function.blocks[span.block].successors.iter().map(|edge| survey.numbering.ranks[edge.to]) {
            if survey.numbering.predecessors(next).len() == 1 {
                inherited[next] = Some(contents.clone());
            }
        }
    }
}

impl Places<'_> {
    /// `reg`, or else the memory of `web`. There is none for a value that is never read from there.
    fn location(&self, web: VReg, reg: Option<PhysReg>) -> Option<Location> {
        let constant = || self.pieces.survey.constants.held_by[web].map(Location::Constant);
        reg.map(Location::Reg).or_else(|| self.slots[web].map(Location::Slot)).or_else(constant)
    }

    fn as_move(&self, to: Operand, from: Operand) -> Option<Move> {
        let survey = self.pieces.survey;
        let locate = |operand| match operand {
            Operand::Reg(Reg::Virtual(web), _) => (self.location(web, self.registers[web]), Some(survey.classes[web])),
            Operand::Reg(Reg::Physical(reg), _) => (Some(Location::Reg(reg)), None),
            Operand::Imm(id) => {
                let id = ConstantId(id as u32);
                (Some(Location::Constant(id)), Some(survey.constants.all[id].class))
            }
            _ => unreachable!("a copy moves registers and constants"),
        };
        let ((to, to_class), (from, from_class)) = (locate(to), locate(from));
        let to = to.filter(|to| !matches!(to, Location::Constant(_)))?;
        Some(Move { to, from: from?, class: to_class.or(from_class).unwrap_or(RegClass(0)) })
    }

    /// Returns the registers that `inst` defines, or nothing for the definition of a constant that is made later.
    fn substitute(&self, inst: &mut Inst) -> Option<RegSet> {
        let mut defined = RegSet::EMPTY;
        for operand in &mut inst.operands {
            let Operand::Reg(reg, role) = operand else { continue };
            let physical = match *reg {
                Reg::Virtual(web) => self.registers[web]?,
                Reg::Physical(reg) => reg,
            };
            *reg = physical.into();
            if role.is_def() {
                defined.insert(physical);
            }
        }
        Some(defined)
    }
}
