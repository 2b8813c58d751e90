//! Leads from each line of assembly back to the pattern that made it.
//!
//! An instruction carries only its place in the IR, so it is known again by that and its opcode.

use rustc_hash::FxHashMap;

use super::event::Event;
use crate::mc::{Effects, Opcode};
use crate::mir::{Inst, generic};

/// What stays the same in an instruction from selection to emission.
pub(super) type Mark = (u32, Option<Opcode>);

/// Conditional branches count as one opcode, since placing the blocks inverts them.
pub(super) fn mark(inst: &Inst) -> Mark {
    let is_conditional = inst.effects & (Effects::BRANCH | Effects::BARRIER) == Effects::BRANCH;
    (inst.origin, Some(inst.opcode).filter(|_| !is_conditional))
}

pub(super) struct Makers(FxHashMap<Mark, Vec<usize>>);

impl Makers {
    pub(super) fn new(events: &[Event]) -> Self {
        let mut makers = FxHashMap::<_, Vec<_>>::default();
        for (position, event) in events.iter().enumerate() {
            if let Event::Selection(selection) = event {
                selection.made.iter().for_each(|&key| makers.entry(key).or_default().push(position));
            }
        }
        Self(makers)
    }

    /// The positions of the selections that made instructions like `inst` for its IR instruction.
    pub(super) fn of(&self, inst: &Inst) -> &[usize] {
        self.0.get(&mark(inst)).map_or(&[], Vec::as_slice)
    }
}

/// `clear_bit, line 7`
pub(super) fn comment(inst: &Inst, events: &[Event], makers: &[usize], line: usize) -> String {
    let mut names = Vec::new();
    for &position in makers {
        let Event::Selection(selection) = &events[position] else { continue };
        let name = selection.rule.name.clone() + &selection.with_fragments(|fragment| fragment.name.clone());
        names.extend(Some(name).filter(|name| !names.contains(name)));
    }
    let maker = match names[..] {
        [] if inst.opcode == generic::COPY => "a copy".into(),
        [] => "a later pass".into(),
        _ => names.join(" or "),
    };
    if line == 0 { maker } else { format!("{maker}, line {line}") }
}
