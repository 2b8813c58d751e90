//! Bounds the size of inline assembly by assembling it on trial, so that branches and loads can be made to reach over it.

use rustc_hash::FxHashMap;

use super::contents::SIZE_LIMIT;
use super::event::{Event, Item};
use super::layout::MOST_GROWTH;
use super::{Builder, Format, Module};
use crate::mc::expr::Environment;
use crate::mc::{Anchor, Expr};
use crate::support::diagnostic::Span;

const LONGEST_LEB128: u64 = 10;

/// The most bytes that a statement adds to the section that it starts in.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(crate) code: u64,
    /// The pool that it leaves to be placed.
    pub(crate) literals: u64,
}

impl Module<'_> {
    /// A module like this one, for chunks that are only measured.
    pub(crate) fn for_trials(&self) -> Self {
        Self { format: Format::Object, prelude: self.prelude.clone(), ..*self }
    }
}

/// How far the labels of a statement are from its start, at most.
#[derive(Default)]
struct Offsets(FxHashMap<Anchor, i64>);

impl Environment for Offsets {
    fn definition(&self, _: Anchor) -> Option<&Expr> {
        None
    }

    fn distance(&self, to: Anchor, from: Anchor) -> Option<i64> {
        Some(self.0.get(&to)? - self.0.get(&from)?)
    }
}

impl Builder<'_> {
    /// Assembles a statement in a chunk of [`Module::for_trials`]. Whatever is wrong in it counts for nothing.
    pub(crate) fn measure(&mut self, text: &str) -> Extent {
        _ = self.assemble(text, Span::default());
        let code = self.take_bound();
        if let Some(mut scope) = self.scope.take() {
            scope.flush_pool(self);
            self.scope = Some(scope);
        }
        Extent { code, literals: self.take_bound() }
    }

    /// Empties the chunk, which began and now is in one section, and bounds what it had added to that.
    fn take_bound(&mut self) -> u64 {
        let (events, length) = (std::mem::take(&mut self.chunk.events), std::mem::take(&mut self.chunk.bytes).len());
        let (home, mut offsets) = (self.current_section(), Offsets::default());
        let mut size = 0;
        // The second round knows the labels that come after an `.org` or a `.space`.
        for _ in 0..2 {
            // The bytes in other sections are counted too, since a statement may pad its code to match them.
            let (mut sizes, mut side, mut counted) = ([0, 0], 0, 0);
            for recorded in &events {
                sizes[side] += (recorded.offset - counted) as u64;
                counted = recorded.offset;
                match &recorded.event {
                    Event::Section(section) => side = usize::from(Some(&**section) != home),
                    &Event::Define(anchor) => _ = offsets.0.insert(anchor, sizes[side] as i64),
                    Event::Item(item) => sizes[side] += most_bytes(item, sizes[side], &offsets).min(SIZE_LIMIT),
                    _ => {}
                }
            }
            size = sizes[0] + (length - counted) as u64;
        }
        size
    }
}

fn most_bytes(item: &Item, offset: u64, offsets: &Offsets) -> u64 {
    match *item {
        Item::Inst(ref site) => site.code.size as u64 * if site.fixup.widens { MOST_GROWTH as u64 } else { 1 },
        Item::Data { size, .. } => size.into(),
        Item::Leb128 { .. } => LONGEST_LEB128,
        Item::Fill { count, .. } => count,
        Item::Align { bytes, limit, .. } => (bytes - 1).min(limit.unwrap_or(u64::MAX)),
        Item::Advance { ref to, .. } => to.evaluate(offsets).map_or(0, |goal| {
            let base = goal.plus.and_then(|anchor| offsets.0.get(&anchor)).copied().unwrap_or(0);
            base.saturating_add(goal.addend).saturating_sub(offset as i64).max(0) as u64
        }),
        Item::Relocation { .. } => 0,
    }
}
