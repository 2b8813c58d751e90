//! Derives call-frame information from finished code.
//!
//! A data-flow over the blocks finds the [`State`] at the start of each, from what the instructions themselves do, so
//! no earlier pass has anything to keep up to date. One more walk writes down how each row differs from the last.

mod outlined;
mod state;

pub(super) use outlined::describe_outlined;
use state::{State, Tracker};

use crate::hooks::{Ending, Target};
use crate::mc::{Cfi, Dwarf};
use crate::mir::{BlockId, FrameDescription, FrameRow, Function, Whereabouts};
use crate::support::index::IndexVec;

/// Nothing may change the code afterwards. Outlined code has been described already, with its users.
pub(crate) fn describe_frame(function: &mut Function, target: &dyn Target, dwarf: &Dwarf) {
    if function.description.is_some() {
        return;
    }
    let Some(tracker) = Tracker::new(function, target, target.link_register()) else { return };
    let description = match function.frame.is_naked {
        true => FrameDescription { directives: Vec::new(), body: Some(tracker.row(&tracker.entry())) },
        false => describe(function, &tracker, entry_state(function, &tracker), dwarf),
    };
    function.description = Some(Box::new(description));
}

fn entry_state(function: &Function, tracker: &Tracker) -> State {
    let (frame, mut state) = (&function.frame, tracker.entry());
    // Inline assembly may move the stack pointer without saying so.
    state.prefers_frame_pointer =
        frame.loses_stack_pointer || frame.keeps_frame_pointer && !function.inline_asm.is_empty();
    state
}

/// The state at the start of each block.
fn solve(function: &Function, tracker: &Tracker, entry: State) -> IndexVec<BlockId, Option<State>> {
    let mut starts = IndexVec::filled(None, function.blocks.len());
    starts[function.entry()] = Some(entry);
    let mut pending = vec![function.entry()];
    while let Some(id) = pending.pop() {
        let block = &function.blocks[id];
        let Some(mut state) = starts[id].clone().filter(|_| !block.successors.is_empty()) else { continue };
        tracker.run(&mut state, &block.insts);
        if block.successors.len() > 1 {
            tracker.fork(&mut state);
        }
        for edge in &block.successors {
            let has_changed = match &mut starts[edge.to] {
                Some(known) => known.meet(&state),
                unseen => unseen.replace(state.clone()).is_none(),
            };
            pending.extend(has_changed.then_some(edge.to));
        }
    }
    starts
}

fn describe(function: &Function, tracker: &Tracker, entry: State, dwarf: &Dwarf) -> FrameDescription {
    let mut starts = solve(function, tracker, entry);
    let mut directives = Vec::new();
    if tracker.link != dwarf.return_address {
        directives.extend(dwarf.number(tracker.link).map(|link| ((0, 0), Cfi::ReturnColumn(link))));
    }
    let mut row = FrameRow { cfa: (tracker.stack_pointer, 0), moved: Default::default(), signature: None };
    let (mut body, mut best, mut key) = (row.clone(), None, None);
    // The state that `row` was made from, if that was at the start of a block. Most blocks start alike.
    let mut shown: Option<State> = None;
    for (index, &id) in function.layout.iter().enumerate() {
        let Some(mut state) = starts[id].take() else { continue };
        let mut is_stale = shown.as_ref() != Some(&state);
        let mut is_as_at_start = true;
        let start = is_stale.then(|| state.clone());
        let code = function.code(index);
        for (at, inst) in code.iter().enumerate() {
            let calls = inst.calls();
            is_stale = tracker.step(&mut state, inst, |state, has_changed| {
                if is_stale || has_changed {
                    let next = tracker.row(state);
                    differences(&row, &next, dwarf, |directive| directives.push(((index, at), directive)));
                    is_as_at_start &= at == 0 && !has_changed;
                    key = key.or(next.signature.and_then(|signature| signature.key));
                    row = next;
                } else if !calls {
                    return;
                }
                // The fullest frame, by preference at a call, and by way of the frame pointer.
                let may_throw = calls && tracker.sequence(inst).is_none_or(|(_, it)| Ending::of(it) == Ending::Call);
                let rank = (may_throw, row.moved.len(), state.uses_frame_pointer());
                if best < Some((rank, row.cfa.1)) && !state.is_approaching {
                    (best, body) = (Some((rank, row.cfa.1)), row.clone());
                }
            });
        }
        if !code.is_empty() {
            shown = start.or(shown).filter(|_| is_as_at_start);
        }
    }
    directives.splice(..0, key.map(|key| ((0, 0), Cfi::Extension(key))));
    FrameDescription { directives, body: Some(body) }
}

fn differences(old: &FrameRow, new: &FrameRow, dwarf: &Dwarf, mut emit: impl FnMut(Cfi)) {
    let number = |reg| dwarf.number(reg).expect("a register that is preserved has a number");
    match (new.cfa.0 == old.cfa.0, new.cfa.1 == old.cfa.1) {
        (true, true) => {}
        (true, false) => emit(Cfi::DefCfaOffset(new.cfa.1)),
        (false, _) => emit(Cfi::DefCfa(number(new.cfa.0), new.cfa.1)),
    }
    if let (Some(signature), None) | (None, Some(signature)) = (old.signature, new.signature) {
        emit(Cfi::Extension(signature.toggle));
    }
    if old.moved == new.moved {
        return;
    }
    for &(reg, _) in old.moved.iter().filter(|entry| new.find(entry.0).is_none()) {
        emit(Cfi::Restore(number(reg)));
    }
    for &(reg, whereabouts) in new.moved.iter().filter(|entry| !old.moved.contains(entry)) {
        emit(match whereabouts {
            Whereabouts::Saved(offset) => Cfi::Offset(number(reg), offset),
            Whereabouts::In(holder) => Cfi::Register(number(reg), number(holder)),
            Whereabouts::Lost => Cfi::Undefined(number(reg)),
        });
    }
}
