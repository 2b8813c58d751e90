//! Writes the chosen registers into the function, with the moves between them.

use std::slice::Iter;

use super::contents::Contents;
use super::explain::Explainer;
use super::hints::Party;
use super::liveness::OccurrenceId;
use super::moves::{Location, Move, Mover};
use super::pieces::Pieces;
use super::points::{Point, Rank};
use super::slots::assign_slots;
use super::transfers::plan_transfers;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Frame, Function, Goal, Inst, Operand, Reg, RegClass, VReg};
use crate::support::index::IndexVec;

struct Rewriter<'a> {
    pieces: &'a Pieces<'a>,
    mover: Mover<'a>,
    /// What is left of these lists.
    moves: &'a mut [Move],
    indices: Iter<'a, Option<u32>>,
    operands: Iter<'a, OccurrenceId>,
    overwritten_by_calls: RegSet,
    /// A block that gains instructions is written into the buffer that the last such block gave up.
    out: Vec<Inst>,
}

pub(super) fn rewrite(function: &mut Function, pieces: &Pieces) {
    let (survey, numbering) = (pieces.survey, &pieces.survey.numbering);
    let mut moves = list_moves(pieces, &mut function.frame);
    let code = function.layout.iter().flat_map(|&block| &function.blocks[block].insts);
    let explainer = function.notes.log().map(|log| Explainer::new(log, code, pieces, &moves));
    let mut rewriter = Rewriter {
        pieces,
        mover: Mover::new(survey, &mut function.frame, pieces.used(), explainer),
        moves: &mut moves,
        indices: survey.steps.indices.iter(),
        operands: survey.steps.operands.iter(),
        overwritten_by_calls: survey.machine.caller_saved | survey.machine.partly_saved(),
        out: Vec::new(),
    };
    // A block with one predecessor starts with what was known at the end of that.
    let mut bequests: Vec<Contents> = Vec::new();
    let mut inherited = IndexVec::<Rank, Option<u32>>::filled(None, numbering.spans.len());
    for (rank, span) in numbering.spans.entries() {
        match inherited[rank] {
            Some(bequest) => rewriter.mover.contents = bequests[bequest as usize],
            None => rewriter.mover.contents.clear(),
        }
        let block = &mut function.blocks[span.block];
        rewriter.rewrite_block(&mut block.insts, span.end());
        if !rewriter.mover.contents.is_unknown() {
            let mut bequest = None;
            for next in block.successors.iter().map(|edge| numbering.ranks[edge.to]) {
                if numbering.predecessors(next).len() == 1 {
                    bequest = Some(bequests.len() as u32);
                    inherited[next] = bequest;
                }
            }
            bequests.extend(bequest.map(|_| rewriter.mover.contents));
        }
    }
}

/// The transfers and the copies that are not idle, in the order of their points. Gives the webs in memory their slots.
fn list_moves(pieces: &Pieces, frame: &mut Frame) -> Vec<Move> {
    let survey = pieces.survey;
    let (transfers, in_memory) = plan_transfers(pieces);
    let slots = assign_slots(survey, in_memory, frame);
    // There is no place for a value that is never read from memory.
    let location = |web: VReg, reg: Option<PhysReg>| {
        let constant = || survey.constants.held_by[web].map(Location::Constant);
        reg.map(Location::Reg).or_else(|| slots[web].map(Location::Slot)).or_else(constant)
    };
    let locate = |party| match party {
        Party::Virtual(occurrence) => {
            let web = survey.liveness.occurrences[occurrence].reg;
            (location(web, pieces.register_of(occurrence)), Some(survey.classes[web]), Some(web))
        }
        Party::Physical(reg) => (Some(Location::Reg(reg)), None, None),
        Party::Constant(id) => (Some(Location::Constant(id)), Some(survey.constants.all[id].class), None),
        Party::None => unreachable!("a copy moves registers and constants"),
    };

    let mut moves = Vec::with_capacity(survey.steps.copies.len() + transfers.len());
    let mut add = |point, to, from, web: Option<VReg>, class, origin| match (to, from) {
        (Some(Location::Constant(_)), _) => {}
        (Some(to), Some(from)) if to != from => moves.push(Move { point, to, from, class, web, origin }),
        _ => {}
    };
    for copy in &survey.steps.copies {
        let ((to, to_class, to_web), (from, from_class, from_web)) = (locate(copy.to), locate(copy.from));
        let is_of_source =
            matches!(from, Some(Location::Slot(_))) || copy.is_for_tie && matches!(to, Some(Location::Reg(_)));
        let web = if is_of_source { from_web.or(to_web) } else { to_web.or(from_web) };
        add(2 * copy.index, to, from, web, to_class.or(from_class).unwrap_or(RegClass(0)), copy.origin);
    }
    for transfer in transfers {
        let web = transfer.web;
        add(
            2 * transfer.index - 1,
            location(web, transfer.to),
            location(web, transfer.from),
            Some(web),
            survey.classes[web],
            0,
        );
    }
    moves.sort_by_key(|step| step.point);
    moves
}

impl Rewriter<'_> {
    fn has_move_before(&self, point: Point) -> bool {
        self.moves.first().is_some_and(|next| next.point < point)
    }

    fn next_index(&mut self) -> Option<u32> {
        *self.indices.next().expect("each instruction is listed")
    }

    fn rewrite_block(&mut self, insts: &mut Vec<Inst>, end: Point) {
        if !self.has_move_before(end) {
            return insts.retain_mut(|inst| self.next_index().is_some() && self.substitute(inst));
        }
        self.out.reserve(insts.len() + self.moves.iter().take_while(|step| step.point < end).count());
        for mut inst in insts.drain(..) {
            let Some(index) = self.next_index() else { continue };
            while self.has_move_before(2 * index) {
                let point = self.moves[0].point;
                let count = self.moves.iter().take_while(|step| step.point == point).count();
                let moves = self.moves.split_off_mut(..count).expect("they have been counted");
                let masks = &self.pieces.occupancy.masks;
                self.mover.emit_all(moves, masks.at(point) & masks.at(point + 1), &mut self.out);
            }
            if self.substitute(&mut inst) {
                self.out.push(inst);
            }
        }
        std::mem::swap(insts, &mut self.out);
    }

    /// Returns false for the definition of a constant that is made later.
    #[inline(always)]
    fn substitute(&mut self, inst: &mut Inst) -> bool {
        let mut named = RegSet::EMPTY;
        for operand in &mut inst.operands {
            if let Operand::Reg(Reg::Physical(reg), _) = *operand {
                named.insert(reg);
            } else if let Operand::Reg(reg, _) = operand {
                let occurrence = *self.operands.next().expect("each virtual operand is listed");
                let Some(physical) = self.pieces.register_of(occurrence) else { return false };
                *reg = physical.into();
            }
        }
        if !self.mover.contents.is_unknown() {
            self.track(inst, named);
        }
        true
    }

    /// `named` has the registers that were physical before allocation, and so must stay as they are.
    fn track(&mut self, inst: &mut Inst, named: RegSet) {
        let (mut read, mut written) = (RegSet::EMPTY, RegSet::EMPTY);
        for (reg, role) in inst.regs() {
            if let Reg::Physical(reg) = reg {
                if role.is_def() { written.insert(reg) } else { read.insert(reg) }
            }
        }
        if inst.effects.contains(Effects::CALL) {
            written |= self.overwritten_by_calls;
        }
        let machine = self.pieces.survey.machine;
        if machine.goal != Goal::CompileTime && !(named - machine.reserved).meets(read) {
            self.mover.contents.forward(inst, read, machine.target);
        }
        self.mover.contents.forget(written);
    }
}
