//! Tells the trace why webs were split, and what each move is for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::Constants;
use super::moves::{Location, Move};
use super::pieces::Pieces;
use super::points::{Point, Segment};
use crate::mc::{Effects, RegSet};
use crate::mir::{Deed, Displacement, Inst, Log, Note, Reg, VReg, generic};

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
                let web = occurrences.next().expect("each virtual operand is listed").reg;
                explainer.mentions.entry(web).or_default().push((
                    2 * index + u32::from(role.is_def()),
                    reg,
                    !role.is_def(),
                ));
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
            let call = range.iter().find_map(|segment| {
                let next = self.calls.get(self.calls.partition_point(|call| call.0 < segment.start));
                next.filter(|call| call.0 + 1 < segment.end)
            });
            let tenant_in = |tenants: &[(Segment, VReg)], segment: &Segment| {
                let later = &tenants[tenants.partition_point(|tenant| tenant.0.end <= segment.start)..];
                let (held, other) = later.iter().take_while(|it| it.0.start < segment.end).find(|it| it.1 != web)?;
                Some(self.value_at(*other, held.start.max(segment.start)))
            };
            let tenant_of = |tenants: &[_]| range.iter().find_map(|segment| tenant_in(tenants, segment));
            let why = Box::new(Displacement {
                value: self.value_at(web, call.map_or(range[0].start, |call| call.0)),
                call: call.map(|call| call.1),
                registers: survey
                    .allowed(web, range)
                    .iter()
                    .map(|reg| (reg, tenant_of(&tenants[usize::from(reg.0)])))
                    .collect(),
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
