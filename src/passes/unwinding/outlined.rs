//! Describes outlined code, which may hold any part of a prologue or an epilogue.
//!
//! Code that is jumped to carries on its users' frame. Code that is called has a frame of its own, whose unwinding
//! must give the registers that the user's row at the call expects: those before the sequence or, if that ends in a
//! call, those after it.

use rustc_hash::FxHashMap;

use super::state::{State, Tracker, Value};
use super::{describe, entry_state, solve};
use crate::hooks::{Ending, Target};
use crate::mc::{Dwarf, SymbolId};
use crate::mir::{FrameDescription, Function, Inst, Sequences};

/// What holds wherever one sequence is entered.
struct Uses {
    state: State,
    all_use_frame_pointer: bool,
}

pub(in crate::passes) fn describe_outlined(
    users: &[&mut Function],
    outlined: &mut [Function],
    sequences: &Sequences,
    target: &dyn Target,
    dwarf: &Dwarf,
) {
    let mut uses = FxHashMap::default();
    users.iter().filter(|user| user.outlined.is_some()).for_each(|user| find_uses(user, target, &mut uses));
    for function in outlined {
        let Some(uses) = uses.remove(&function.symbol) else { continue };
        let sequence = &sequences[&function.symbol];
        let link = match Ending::of(sequence) {
            Ending::Return => target.link_register(),
            ending => target.linkage(ending).expect("it has been outlined").link,
        };
        let Some(mut tracker) = Tracker::new(function, target, link) else { continue };
        let entry = match Ending::of(sequence) {
            Ending::Return => uses.state,
            _ => called_entry(&mut tracker, sequence, &uses),
        };
        let description = FrameDescription { body: None, ..describe(function, &tracker, entry, dwarf) };
        function.description = Some(Box::new(description));
    }
}

fn find_uses(user: &Function, target: &dyn Target, uses: &mut FxHashMap<SymbolId, Uses>) {
    let Some(tracker) = Tracker::new(user, target, target.link_register()) else { return };
    let mut starts = solve(user, &tracker, entry_state(user, &tracker));
    for &id in &user.layout {
        let Some(mut state) = starts[id].take() else { continue };
        for inst in &user.blocks[id].insts {
            if let Some((symbol, sequence)) = tracker.sequence(inst) {
                tracker.enter(&mut state, sequence);
                let known = uses.entry(symbol).or_insert(Uses { state: state.clone(), all_use_frame_pointer: true });
                known.state.meet(&state);
                known.all_use_frame_pointer &= state.uses_frame_pointer();
            }
            tracker.run(&mut state, std::slice::from_ref(inst));
        }
    }
}

/// Chooses what the CFA of a called sequence is, and gives the state on entry in those terms.
fn called_entry(tracker: &mut Tracker, sequence: &[Inst], uses: &Uses) -> State {
    let mut entry = tracker.entry();
    entry.temporary = uses.state.temporary.filter(|value| matches!(value, Value::Number(_)));
    let (mut end, mut loses_stack_pointer) = (entry.clone(), false);
    for inst in sequence {
        tracker.run(&mut end, std::slice::from_ref(inst));
        loses_stack_pointer |= end.stack_pointer.is_none();
    }
    if loses_stack_pointer && uses.all_use_frame_pointer {
        // The users find their frames without the stack pointer, so any CFA will do.
        (entry.stack_pointer, entry.frame_pointer, tracker.promised_frame_pointer) = (None, Some(0), Some(0));
    } else if Ending::of(sequence) == Ending::Call {
        let moved = end.stack_pointer.unwrap_or(0);
        entry.stack_pointer = Some(moved.wrapping_neg());
        tracker.promised_frame_pointer = end.frame_pointer.map(|offset| offset.wrapping_sub(moved));
    }
    entry
}
