//! Describes outlined code, which may hold a part of a prologue or an epilogue.
//!
//! Code that is jumped to carries on its users' frame. Code that is called has a frame of its own, whose unwinding
//! gives the registers as they were before the sequence.

use rustc_hash::FxHashMap;

use super::state::{State, Tracker, Value};
use super::{describe, entry_state, solve};
use crate::hooks::{Ending, Target};
use crate::mc::{Dwarf, SymbolId};
use crate::mir::{FrameDescription, Function, Sequences};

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
        let Some(arriving) = uses.remove(&function.symbol) else { continue };
        let sequence = &sequences[&function.symbol];
        let link = match Ending::of(sequence) {
            Ending::Return => target.link_register(),
            ending => target.linkage(ending).expect("it has been outlined").link,
        };
        let Some(tracker) = Tracker::new(function, target, link) else { continue };
        let mut entry = tracker.entry();
        entry.temporary = arriving.temporary.filter(|value| matches!(value, Value::Number(_)));
        let entry = if Ending::of(sequence) == Ending::Return { arriving } else { entry };
        let description = FrameDescription { body: None, ..describe(function, &tracker, entry, dwarf) };
        function.description = Some(Box::new(description));
    }
}

/// Finds what holds wherever each sequence is entered.
fn find_uses(user: &Function, target: &dyn Target, uses: &mut FxHashMap<SymbolId, State>) {
    let Some(tracker) = Tracker::new(user, target, target.link_register()) else { return };
    let mut starts = solve(user, &tracker, entry_state(user, &tracker));
    for &id in &user.layout {
        let Some(mut state) = starts[id].take() else { continue };
        for inst in &user.blocks[id].insts {
            if let Some((symbol, sequence)) = tracker.sequence(inst) {
                tracker.enter(&mut state, sequence);
                uses.entry(symbol).or_insert_with(|| state.clone()).meet(&state);
            }
            tracker.run(&mut state, std::slice::from_ref(inst));
        }
    }
}
