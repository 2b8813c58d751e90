//! Symbols that are set more than once. References mean the first value, and the symbol table gets the last.

use rustc_hash::FxHashMap;

use super::Builder;
use super::event::{Event, Item};
use crate::mc::{Anchor, Expr, Reference, SymbolId};

const STEM: &str = "set";

impl Builder<'_> {
    /// Gives symbols their last values, each of which has its own origin, without changing what the chunk refers to.
    pub(in crate::mc) fn reassign(&mut self, last_values: Vec<(SymbolId, Expr, u32)>) {
        if last_values.is_empty() {
            return;
        }
        // A last value may refer to another symbol's first, so none is replaced until all are held.
        let mut held = Vec::new();
        for (symbol, mut value, origin) in last_values {
            if !matches!(value, Expr::Number(_)) {
                let label = self.temporary(STEM);
                self.set_origin(origin);
                self.set(label, std::mem::replace(&mut value, Reference::to(label).into()));
            }
            held.push((symbol, value, origin));
        }
        // Text needs no more: an assembler tells the values apart by their order.
        let first_values: FxHashMap<Anchor, Anchor> =
            held.iter().map(|&(symbol, ..)| (symbol.into(), self.temporary(STEM).into())).collect();
        for recorded in &mut self.chunk.events {
            rename(&mut recorded.event, |anchor| *anchor = *first_values.get(anchor).unwrap_or(anchor));
        }
        for (symbol, value, origin) in held {
            self.set_origin(origin);
            self.set(symbol, value);
        }
    }
}

fn rename(event: &mut Event, change: impl Fn(&mut Anchor)) {
    let expr = match event {
        Event::Item(Item::Inst(site)) => return change(&mut site.target.anchor),
        Event::Frame(frame) => return frame.pointers().for_each(|pointer| change(&mut pointer.target)),
        Event::Relocation(stated) => {
            return stated.expressions().for_each(|expr| expr.for_each_reference(&mut |it| change(&mut it.anchor)));
        }
        Event::Set(anchor, value) => {
            change(anchor);
            value
        }
        Event::Size(_, value)
        | Event::Item(Item::Data { value, .. } | Item::Leb128 { value, .. } | Item::Advance { to: value, .. }) => value,
        _ => return,
    };
    expr.for_each_reference(&mut |reference| change(&mut reference.anchor));
}
