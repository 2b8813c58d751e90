//! Tells the trace why webs were split, and what each move is for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::Constants;
use super::moves::{Location, Move};
use super::pieces::Pieces;
use super::points::{Point, Segment};
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Deed, Displacement, Inst, Log, Note, Reg, VReg, generic};

/// How many of the calls that a value lives across are looked at.
const MOST_CALLS: usize = 64;

pub(super) struct Explainer<'a> {
    log: &'a mut Log,
    /// For each web, in order: where an instruction names one of its registers, which one, and whether it reads that.
    mentions: FxHashMap<VReg, Vec<(Point, VReg, bool)>>,
    /// The points at which calls overwrite registers, with their origins.
    calls: Vec<(Point, u32)>,
    /// The origin of the note about each web that was split.
    displacements: FxHashMap<VReg, u32>,
}

impl<'a> Explainer<'a> {
    /// `code` is the function's, before any register is written in.
    pub(super) fn new<'c>(
        log: &'a mut Log,
        code: impl Iterator<Item = &'c Inst>,
        pieces: &Pieces,
        moves: &[Move],
    ) -> Self {
        let mut explainer =
            Self { log, mentions: Default::default(), calls: Vec::new(), displacements: Default::default() };
        let survey = pieces.survey;
        let mut occurrences = survey.steps.operands.iter().map(|&id| &survey.liveness.occurrences[id]);
        for (inst, index) in code.zip(&survey.steps.indices).filter_map(|(inst, index)| Some((inst, (*index)?))) {
            explainer.calls.extend(inst.effects.contains(Effects::CALL).then_some((2 * index + 1, inst.origin)));
            for (reg, role) in inst.regs() {
                let Reg::Virtual(reg) = reg else { continue };
                // A tied input has been given the name of its result.
                let is_read = !role.is_def() && inst.defs().all(|result| result != reg.into());
                let web = occurrences.next().expect("each virtual operand is listed").reg;
                explainer.mentions.entry(web).or_default().push((2 * index + u32::from(role.is_def()), reg, is_read));
            }
        }
        explainer.mentions.values_mut().for_each(|mentions| mentions.sort_by_key(|mention| mention.0));
        explainer.explain_displacements(pieces, moves);
        explainer
    }

    /// Which of the values that share a web is in it at `point`: the one that is read next, or else named last.
    fn value_at(&self, web: VReg, point: Point) -> VReg {
        let mentions = self.mentions.get(&web).map_or(&[][..], Vec::as_slice);
        let (earlier, later) = mentions.split_at(mentions.partition_point(|mention| mention.0 <= point));
        later.first().filter(|next| next.2).or(earlier.last()).map_or(web, |mention| mention.1)
    }

    fn explain_displacements(&mut self, pieces: &Pieces, moves: &[Move]) {
        let survey = pieces.survey;
        let mut tenants = vec![Vec::new(); RegSet::CAPACITY];
        for (id, piece) in pieces.all.entries() {
            let Some(reg) = piece.reg else { continue };
            tenants[usize::from(reg.0)].extend(pieces.segments(id).iter().map(|&segment| (segment, piece.web)));
        }
        tenants.iter_mut().for_each(|tenants| tenants.sort_unstable());
        let reloads = moves.iter().filter(|step| matches!(step.from, Location::Slot(_)));
        let spilled: FxHashSet<_> = reloads.filter_map(|step| step.web).collect();

        let wholes = pieces.all.iter().take(survey.liveness.registers.len());
        for web in wholes.filter(|piece| piece.reg.is_none() && !piece.is_idle).map(|piece| piece.web) {
            let range = survey.liveness.range(web);
            let tenant_in = |reg: PhysReg, segment: &Segment| {
                let tenants = &tenants[usize::from(reg.0)];
                let later = &tenants[tenants.partition_point(|tenant| tenant.0.end <= segment.start)..];
                let (held, other) = later.iter().take_while(|it| it.0.start < segment.end).find(|it| it.1 != web)?;
                Some(self.value_at(*other, held.start.max(segment.start)))
            };
            let (allowed, at) = (survey.allowed(web, range), |call: &(Point, u32)| Segment::new(call.0, call.0 + 1));
            let crossed = range.iter().flat_map(|segment| {
                let later = &self.calls[self.calls.partition_point(|call| call.0 < segment.start)..];
                later.iter().take_while(|call| call.0 + 1 < segment.end)
            });
            // The call to blame is the one at which the fewest registers are left.
            let left_at = |call: &&_| allowed.iter().filter(|&reg| tenant_in(reg, &at(call)).is_none()).count();
            let call = crossed.take(MOST_CALLS).min_by_key(left_at);
            let tenant_of = |reg| call.map(at).iter().chain(range).find_map(|segment| tenant_in(reg, segment));
            let why = Box::new(Displacement {
                value: self.value_at(web, call.map_or(range[0].start, |call| call.0)),
                call: call.map(|call| call.1),
                registers: allowed.iter().map(|reg| (reg, tenant_of(reg))).collect(),
            });
            let name = match survey.constants.of(web) {
                Some(_) => "remade",
                None if spilled.contains(&web) => "spilled",
                None => "split",
            };
            let origin = self.log.new_origin(0);
            self.log.notes.push(Note { name, origins: Default::default(), deed: Deed::Displaced(origin, why) });
            self.displacements.insert(web, origin);
        }
    }

    /// `inst` has been made for `step`, and reads `from`.
    #[cold]
    pub(super) fn moved(&mut self, step: Move, from: Location, inst: &mut Inst, constants: &Constants) {
        let name = match (step.to, from) {
            _ if inst.opcode == generic::COPY => "copy",
            (Location::Slot(_), _) => "spill",
            (_, Location::Slot(_)) => "reload",
            _ => "rematerialize",
        };
        let displacement = step.web.and_then(|web| self.displacements.get(&web).copied());
        // A constant that only has a new place is still what selection made.
        if displacement.is_none() && matches!(from, Location::Constant(id) if constants.all[id].is_read_once) {
            return;
        }
        let causes = [inst.origin, step.origin, displacement.unwrap_or(0)].into_iter().filter(|&origin| origin != 0);
        let value = step.web.map(|web| self.value_at(web, step.point));
        self.log.made(name, std::slice::from_mut(inst), &causes.collect::<Vec<_>>(), value);
    }

    /// `inst` saves or restores a register that a move needs for a moment.
    #[cold]
    pub(super) fn borrowed(&mut self, name: &'static str, inst: &mut Inst) {
        self.log.made(name, std::slice::from_mut(inst), &[], None);
    }
}
