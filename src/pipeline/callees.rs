//! Compiles some local functions ahead of their callers, which can then keep values in the registers that those leave alone.
//!
//! Functions are compiled in waves, and each knows only of earlier waves, so the number of threads changes nothing. A
//! glance at the text chooses the waves. What a callee overwrites is read off its machine code, so a wrong guess is harmless.

use rustc_hash::FxHashMap;

use super::subtargets::Subtarget;
use crate::hooks::{Ending, Target};
use crate::ir::{FunctionFlags, Global, GlobalId, Module};
use crate::mc::{Effects, RegSet, SymbolId};
use crate::mir::{Function, Goal, Operand, Reg};
use crate::support::index::IndexVec;

/// Each wave ends with idle threads, and a function that stands on more calls than this leaves hardly a register alone.
pub(super) const EARLY_WAVES: u8 = 3;
/// A longer function may get far jumps later, and those take a temporary.
const MOST_INSTRUCTIONS: usize = 4096;

/// For each function, how many waves it is ahead of the last. Leaves go first, then what calls only those, and so on.
pub(super) fn leads(module: &Module, is_optimized: impl Fn(FunctionFlags) -> bool) -> IndexVec<GlobalId, u8> {
    let mut leads = IndexVec::filled(0, module.globals.len());
    let mut waiting: Vec<_> = module
        .defined_functions()
        .filter(|(_, global, it)| is_final(global) && is_optimized(it.attributes.flags))
        .map(|(id, ..)| (id, module.apparent_callees(id).peekable()))
        .collect();
    for lead in (1..=EARLY_WAVES).rev() {
        waiting.retain_mut(|(id, callees)| {
            while callees.next_if(|callee| callee.is_some_and(|callee| leads[callee] > lead)).is_some() {}
            let is_ready = callees.peek().is_none();
            leads[*id] = if is_ready { lead } else { 0 };
            !is_ready
        });
    }
    leads
}

/// Whether no linker or loader puts another definition in the place of this one. The optimizer counts on the same.
fn is_final(global: &Global) -> bool {
    global.linkage.is_strong() && global.dso_local && global.comdat.is_none()
}

/// The caller-saved registers that each function leaves alone.
pub(super) type Spared = FxHashMap<SymbolId, RegSet>;

/// What the earlier waves spare. Functions with other features may have other registers, so they are kept apart.
#[derive(Default)]
pub(super) struct Callees<'a>(Vec<(&'a Subtarget, Spared)>);

impl<'a> Callees<'a> {
    pub(super) fn insert(&mut self, function: SymbolId, subtarget: &'a Subtarget, spared: RegSet) {
        match self.0.iter_mut().find(|known| std::ptr::eq(known.0, subtarget)) {
            Some((_, known)) => known.extend([(function, spared)]),
            None => self.0.push((subtarget, Spared::from_iter([(function, spared)]))),
        }
    }

    pub(super) fn known_to(&self, subtarget: &Subtarget) -> Option<&Spared> {
        self.0.iter().find(|known| std::ptr::eq(known.0, subtarget)).map(|known| &known.1)
    }
}

/// Tells each call what its callee spares. An unwinder restores none of those registers for a landing pad.
pub(super) fn mark_calls(function: &mut Function, known: &Spared) {
    if function.goal == Goal::CompileTime || !function.notes.allows("spare_registers") {
        return;
    }
    let insts = function.blocks.iter_mut().flat_map(|block| &mut block.insts);
    for call in insts.filter(|inst| inst.calls() && !inst.effects.contains(Effects::BRANCH)) {
        if let Some(Operand::Symbol { symbol, offset: 0, .. }) = call.operands.first()
            && let Some(&spared) = known.get(symbol)
        {
            call.spare(spared - call.defs().filter_map(Reg::physical).collect());
            function.notes.rewrote("spare_registers", [call.origin]);
        }
    }
}

/// The caller-saved registers that a call of `function` leaves alone, once it has its frame.
pub(super) fn spared_by(function: &Function, target: &dyn Target) -> RegSet {
    let insts = || function.layout.iter().flat_map(|&block| &function.blocks[block].insts);
    // Assembly often counts on being in a function of its own, and names less than it overwrites.
    if !function.inline_asm.is_empty() || function.frame.has_tail_calls || insts().count() > MOST_INSTRUCTIONS {
        return RegSet::EMPTY;
    }
    // Linkers' veneers need some registers, and so do the ways into code that is outlined later.
    let links = Ending::ALL.into_iter().filter_map(|ending| Some(target.linkage(ending)?.link));
    let on_the_way = target.scratch_registers() | RegSet::single(target.link_register()) | links.collect();
    let after_calls = if function.frame.has_calls { target.scratch(Ending::Call) } else { RegSet::EMPTY };
    insts().fold(target.caller_saved() - on_the_way - after_calls, |spared, inst| {
        let kept = if inst.calls() { spared & inst.spared() } else { spared };
        kept - inst.defs().filter_map(Reg::physical).collect()
    })
}
