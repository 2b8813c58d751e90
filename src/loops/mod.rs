//! Rewrites the variables of innermost loops, in the IR, so that each turn takes fewer instructions.
//!
//! A *counter* is a phi that every turn changes by the same amount, its *step*. An address that is computed from
//! counters can be a counter itself, which replaces shifts, additions and multiplications by one step. That is strength
//! reduction. A counter that is then left only to end the loop can often go too.

mod chains;
mod exits;
mod last_values;
mod pointers;
mod shape;
mod sums;

use rustc_hash::FxHashSet;

use self::shape::Loop;
use crate::hooks::Context;
use crate::ir::{Body, Edit, Flags, Inst, Module, Operand, Type, ValueId};
use crate::mir::{Goal, Notes};
use crate::support::index::IndexVec;

#[derive(Clone, Copy, Default)]
struct Uses {
    all: u32,
    /// Those as the address of a load or a store.
    accesses: u32,
    /// The size of the last of these.
    bytes: u32,
}

struct Rewriter<'a> {
    module: &'a Module<'a>,
    body: &'a Body,
    context: &'a Context<'a>,
    notes: &'a mut Notes,
    uses: IndexVec<ValueId, Uses>,
    edit: Edit,
    /// The counters that no longer end their loops, and so are dead.
    retired: FxHashSet<ValueId>,
    /// The bits of an address.
    word: u32,
}

pub(crate) fn improve(module: &Module, body: &mut Body, context: &Context, notes: &mut Notes) {
    let loops = if context.goal == Goal::CompileTime { Vec::new() } else { shape::counted_loops(body) };
    if loops.is_empty() {
        return;
    }
    let (uses, word) = (count_uses(module, body), context.legality.word.bits());
    let mut rewriter =
        Rewriter { module, body, context, notes, uses, edit: Edit::new(body), retired: FxHashSet::default(), word };
    for current in &loops {
        rewriter.reduce_strength(current);
        rewriter.chain_steps(current);
    }
    if context.goal == Goal::Speed && rewriter.notes.allows("derive_last_value") {
        rewriter.derive_last_values(&loops);
    }
    rewriter.edit.apply(body);
}

fn count_uses(module: &Module, body: &Body) -> IndexVec<ValueId, Uses> {
    let mut uses = IndexVec::filled(Uses::default(), body.values.len());
    for value in body.values.iter() {
        body.for_each_operand(&value.inst, |operand| {
            if let Operand::Local(used) = operand {
                uses[used].all += 1;
            }
        });
        let (address, ty) = match value.inst {
            Inst::Load { address: Operand::Local(address), .. } => (address, value.ty),
            Inst::Store { address: Operand::Local(address), value, .. } => (address, body.type_of(module, value)),
            _ => continue,
        };
        uses[address].accesses += 1;
        uses[address].bytes = module.types.size(ty) as u32;
    }
    uses
}

impl Rewriter<'_> {
    /// Computes something once, before the loop. It may run although the loop does not, so it must not trap.
    fn before_loop(&mut self, current: &Loop, ty: Type, inst: Inst) -> Operand {
        Operand::Local(self.edit.insert(self.body[current.entry].terminator, ty, inst))
    }

    /// Computes something as each turn ends.
    fn after_turn(&mut self, current: &Loop, ty: Type, inst: Inst) -> Operand {
        let latch = self.body[current.latch];
        // A new test then has the old one's place in the source.
        let test = latch.values().rev().nth(1).filter(|&last| matches!(self.body[last].inst, Inst::ICmp { .. }));
        Operand::Local(self.edit.insert(test.unwrap_or(latch.terminator), ty, inst))
    }

    /// Lets a counter's step wrap around, as it may in the last turn if nothing needed its result there.
    fn allow_wrapping(&mut self, next: ValueId) {
        if let Inst::Binary { op, lhs, rhs, .. } = self.body[next].inst {
            self.edit.replace(next, Inst::Binary { op, flags: Flags::empty(), lhs, rhs });
        }
    }

    /// Adds a counter, and returns its values during a turn and after it.
    fn new_counter(
        &mut self,
        current: &Loop,
        (ty, start): (Type, Operand),
        step: impl FnOnce(&mut Edit, Operand) -> Inst,
    ) -> [Operand; 2] {
        let phi = self.edit.insert(self.body[current.header].first, ty, Inst::Unreachable);
        let step = step(&mut self.edit, Operand::Local(phi));
        let next = self.after_turn(current, ty, step);
        let inst = self.edit.phi(current.entries(start, next));
        self.edit.replace(phi, inst);
        [Operand::Local(phi), next]
    }
}
