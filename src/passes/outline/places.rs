//! Which instructions of one function may be outlined, and how the new function may be entered there.
//!
//! A linker may put a veneer on the way into the new function, so a sequence is not taken from a place where the flags
//! or a scratch register are live.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::hooks::{Ending, Target};
use crate::ir::{Global, GlobalKind, Linkage, Module};
use crate::mc::{Effects, Opcode, SymbolId};
use crate::mir::{BlockId, Function, Inst, Operand, generic};
use crate::passes::liveness::{Convention, blocks_that_pass_flags, live_in, live_out};
use crate::support::index::Idx;

/// An instruction that may move.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) block: BlockId,
    pub(super) at: u32,
    /// Indexed by [`Ending`]: whether all that entering may overwrite is free before it.
    pub(super) can_enter: [bool; 3],
    /// Of its [`spelling`]. Finding repeats by this saves fetching every instruction of the module again.
    pub(super) hash: u64,
}

/// A function that waits for the outliner.
pub(crate) struct Held {
    pub(crate) function: Function,
    /// In the order of the code. No sequence runs past a `None`.
    pub(super) places: Vec<Option<Place>>,
}

impl Held {
    pub(crate) fn new(function: Function, target: &dyn Target, module: &Module) -> Self {
        let (convention, scratch) = (Convention::of(target), target.scratch_registers());
        let (links, way_out) =
            (Ending::ALL.map(|ending| Some(target.linkage(ending)?.link)), target.scratch(Ending::Call));
        let live_in = live_in(&function, &function.graph(), convention);
        let passing_flags = blocks_that_pass_flags(&function);
        // Only code in a comdat may name what is local to one.
        let is_in_comdat = module.globals.get(function.symbol.index()).is_some_and(may_be_discarded);
        let mut places = Vec::with_capacity(function.blocks.iter().map(|block| block.insts.len() + 1).sum());
        for &block in &function.layout {
            let mut live = live_out(&function, block, &live_in);
            let mut flags_are_live = passing_flags.contains(&block);
            let start = places.len();
            places.push(None);
            for (at, inst) in function.blocks[block].insts.iter().enumerate().rev() {
                let access = convention.access(inst);
                let is_way_out_taken = inst.calls() && (live - access.written).meets(way_out);
                live = access.live_before(live);
                flags_are_live &= !inst.effects.intersects(Effects::SETS_FLAGS | Effects::CALL);
                flags_are_live |= inst.effects.contains(Effects::READS_FLAGS);
                let stays = !can_move(inst)
                    || calls_weak_symbol(inst, module)
                    || is_way_out_taken
                    || is_in_comdat && names_local_of_comdat(inst, module);
                if stays || inst.effects.contains(Effects::CALL) {
                    places.push(None);
                }
                if !stays {
                    let allows_veneer = !flags_are_live && !live.meets(scratch);
                    let can_enter = links.map(|link| allows_veneer && link.is_some_and(|link| !live.contains(link)));
                    places.push(Some(Place {
                        block,
                        at: at as u32,
                        can_enter,
                        hash: FxBuildHasher.hash_one(spelling(inst)),
                    }));
                }
            }
            places[start..].reverse();
        }
        Self { function, places }
    }
}

/// What two instructions must agree in for one to stand for both.
pub(super) fn spelling(inst: &Inst) -> (Opcode, Effects, &[Operand]) {
    (inst.opcode, inst.effects & Effects::MAKES_FRAME, &inst.operands)
}

/// A linker turns a call of an undefined weak symbol into nothing, which is no help to the jump that it would become.
fn calls_weak_symbol(inst: &Inst, module: &Module) -> bool {
    // The module's globals are the first symbols.
    let is_weak =
        |symbol: SymbolId| module.globals.get(symbol.index()).is_some_and(|it| it.linkage == Linkage::ExternWeak);
    inst.effects.contains(Effects::CALL) && symbols(inst).any(is_weak)
}

/// Outlined code is in no comdat, so it would be left naming a symbol that the linker has discarded.
fn names_local_of_comdat(inst: &Inst, module: &Module) -> bool {
    let globals = &module.globals;
    symbols(inst).any(|symbol| match globals.get(symbol.index()) {
        Some(global) => {
            let holder = if let GlobalKind::Alias { target, .. } = global.kind { &globals[target] } else { global };
            matches!(global.linkage, Linkage::Internal | Linkage::Private) && may_be_discarded(holder)
        }
        // The labels of `blockaddress` are the next symbols.
        None => {
            let label = module.labels.get(symbol.index() - globals.len());
            label.is_some_and(|label| may_be_discarded(&globals[label.function]))
        }
    })
}

fn may_be_discarded(global: &Global) -> bool {
    global.comdat.as_ref().is_some_and(|comdat| comdat.deduplicate)
}

fn symbols(inst: &Inst) -> impl Iterator<Item = SymbolId> {
    inst.operands.iter().filter_map(|operand| match *operand {
        Operand::Symbol { symbol, .. } => Some(symbol),
        _ => None,
    })
}

fn can_move(inst: &Inst) -> bool {
    let is_local =
        |operand: &Operand| matches!(operand, Operand::Block(_) | Operand::JumpTable(..) | Operand::Handler(_));
    !matches!(inst.opcode, generic::INLINE_ASM | generic::UNREACHABLE)
        && !inst.effects.contains(Effects::STAYS)
        && !inst.operands.iter().any(is_local)
}
