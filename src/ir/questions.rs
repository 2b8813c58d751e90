//! Removes the code that the answer to a question for the optimizer rules out.
//!
//! At `-O0`, clang leaves `llvm.is.constant` and `llvm.objectsize` to the back end. C relies on the side not taken going
//! away even then: it may call a function that does not exist, or give inline assembly a variable for a constant.

use super::body::visit_operands;
use super::{BlockId, Body, Incoming, Inst, Intrinsic, List, Module, Operand, Type, ValueId, arithmetic};
use crate::support::index::IndexVec;

struct Folder<'a> {
    module: &'a Module<'a>,
    /// The results that are constant integers.
    known: IndexVec<ValueId, Option<Operand>>,
    exits: IndexVec<BlockId, Exit>,
}

/// Where control may go from a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Anywhere,
    Only(BlockId),
    /// It never gets there.
    Nowhere,
}

/// Propagates constants once through `body`, and turns the branches on them into jumps. It must then be verified again.
pub(super) fn settle(module: &Module, body: &mut Body) {
    let exits = |block| if body.graph().is_reachable(block) { Exit::Anywhere } else { Exit::Nowhere };
    let exits = body.blocks.ids().map(exits).collect();
    let mut folder = Folder { module, known: IndexVec::filled(None, body.values.len()), exits };
    for (position, &block) in body.graph().order().iter().enumerate() {
        if position > 0 && !body.graph().predecessors(block).iter().any(|&from| folder.leads(from, block)) {
            folder.exits[block] = Exit::Nowhere;
            continue;
        }
        body[block].values().for_each(|value| folder.known[value] = folder.evaluate(body, block, value));
        folder.exits[block] = folder.only_target(body, block).map_or(Exit::Anywhere, Exit::Only);
    }
    for block in body.blocks.ids() {
        body[block].values().for_each(|value| folder.rewrite(body, block, value));
    }
}

impl Folder<'_> {
    fn leads(&self, from: BlockId, to: BlockId) -> bool {
        [Exit::Anywhere, Exit::Only(to)].contains(&self.exits[from])
    }

    fn integer(&self, operand: Operand) -> Option<Operand> {
        match operand {
            Operand::Local(value) => self.known[value],
            _ => operand.unsigned().map(|_| operand),
        }
    }

    fn evaluate(&self, body: &Body, block: BlockId, value: ValueId) -> Option<Operand> {
        let Type::Int(bits @ ..=64) = body[value].ty else { return None };
        let number = |operand| self.module.bit_pattern(self.integer(operand)?);
        let result = match body[value].inst {
            Inst::Intrinsic { intrinsic: Intrinsic::Identity, arguments } => number(body[arguments].first()?.value)?,
            Inst::Binary { op, flags, lhs, rhs } => arithmetic::binary(op, flags, &number(lhs)?, &number(rhs)?)?,
            Inst::Cast { op, flags, value } => arithmetic::cast(op, flags, &number(value)?, bits)?,
            Inst::ICmp { predicate, flags, lhs, rhs } => {
                arithmetic::truth(arithmetic::compare(predicate, flags, &number(lhs)?, &number(rhs)?)?)
            }
            Inst::Select { condition, if_true, if_false } => {
                number(if number(condition)?.is_zero() { if_false } else { if_true })?
            }
            Inst::Phi(entries) => {
                let possible = body[entries].iter().filter(|entry| self.leads(entry.block, block));
                let values = possible.map(|entry| self.integer(entry.value));
                return values.reduce(|first, next| first.filter(|_| first == next))?;
            }
            _ => return None,
        };
        Some(Operand::int(bits, result.low_u64()))
    }

    fn only_target(&self, body: &Body, block: BlockId) -> Option<BlockId> {
        match body[body[block].terminator].inst {
            Inst::Branch { condition, targets, .. } => {
                Some(targets[usize::from(self.integer(condition)?.unsigned()? == 0)])
            }
            Inst::Switch { value, default, cases, .. } => {
                let value = self.integer(value)?;
                Some(body[cases].iter().find(|case| case.value == value).map_or(default, |case| case.target))
            }
            _ => None,
        }
    }

    fn rewrite(&self, body: &mut Body, block: BlockId, value: ValueId) {
        let mut inst = match (&body[value].inst, self.exits[block]) {
            (_, Exit::Only(target)) if value == body[block].terminator => Inst::Jump(target),
            (&Inst::Phi(entries), _) => {
                let edges = body[entries].chunk_by(|one, next| one.block == next.block);
                let kept = edges.flat_map(|edges| match self.exits[edges[0].block] {
                    Exit::Only(target) => &edges[..usize::from(target == block)],
                    _ => edges,
                });
                let (kept, start): (Vec<Incoming>, _) = (kept.copied().collect(), body.incoming.len());
                body.incoming.extend(kept);
                Inst::Phi(List::new(start, body.incoming.len()))
            }
            (inst, _) => inst.clone(),
        };
        let replace = |operand: &mut Operand| *operand = self.integer(*operand).unwrap_or(*operand);
        visit_operands!(body, &mut inst, replace, mut);
        body.values[value].inst = inst;
    }
}
