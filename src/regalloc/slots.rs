//! Gives spilled webs their stack slots. Webs that are never live together share one.

use super::points::{PointSet, overlaps};
use super::survey::Survey;
use crate::mir::{Frame, Slot, SlotId, SlotKind, VReg};
use crate::support::index::IndexVec;

/// How many slots a web looks at before it takes a new one.
const MAX_TRIES: usize = 64;

pub(super) fn new_spill_slot(frame: &mut Frame, size: u32) -> SlotId {
    frame.slots.push(Slot { size, align: size, kind: SlotKind::Spill })
}

pub(super) fn assign_slots(survey: &Survey, mut webs: Vec<VReg>, frame: &mut Frame) -> IndexVec<VReg, Option<SlotId>> {
    let mut slots = IndexVec::filled(None, survey.classes.len());
    let mut taken: Vec<(SlotId, PointSet)> = Vec::new();
    let tries = if frame.returns_twice { 0 } else { MAX_TRIES };
    // With more slots than it may try, the search goes round them all in turn.
    let mut first_tried = 0;
    webs.sort_by_key(|&web| survey.liveness.range(web)[0].start);
    for web in webs {
        let (range, size) = (survey.liveness.range(web), survey.machine.class(survey.classes[web]).spill_size);
        let fits = |&index: &usize| frame.slots[taken[index].0].size == size && !overlaps(&taken[index].1.0, range);
        let found = (first_tried..taken.len()).chain(0..first_tried).take(tries).find(fits);
        if taken.len() > MAX_TRIES {
            first_tried = found.unwrap_or((first_tried + MAX_TRIES) % taken.len());
        }
        let index = found.unwrap_or_else(|| {
            taken.push((new_spill_slot(frame, size), PointSet::default()));
            taken.len() - 1
        });
        taken[index].1.absorb(range);
        slots[web] = Some(taken[index].0);
    }
    slots
}
