//! Lays out the stack frame, turns slots into addresses, and adds the prologue and the epilogues.

use rustc_hash::FxHashMap;

use super::insert_all;
use super::scavenge::resolve_far_slots;
use super::shrink_wrap::Region;
use crate::hooks::{Ending, FrameLayout, Frames, SaveArea, Target};
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{BlockId, Exposure, Function, Goal, Inst, Operand, Reg, SlotId, SlotKind};
use crate::support::diagnostic::Problem;
use crate::support::index::IndexVec;

/// From this many instructions on, outlining mostly saves more than a frame costs.
const LONG_LEAF: usize = 100;

/// What the instructions of a block do that concerns the frame.
#[derive(Clone, Copy, Default)]
struct Usage {
    touched: RegSet,
    /// What it reads before writing.
    inherited: RegSet,
    has_slot: bool,
}

pub(super) fn build_frame(function: &mut Function, target: &dyn Target) {
    let mut usage = IndexVec::filled(Usage::default(), function.blocks.len());
    let mut slot_uses = IndexVec::<SlotId, u32>::filled(0, function.frame.slots.len());
    let mut lets_address_out = false;
    // Nobody misses a register that is overwritten on a path that never returns.
    let can_return = |id: BlockId| {
        !function.frame.never_returns && (function.goal == Goal::CompileTime || !function.blocks[id].flow.never_returns)
    };
    // Except for an unwinder, which may start from a call there.
    let may_throw = function.frame.has_calls || function.exceptions.is_some();
    let is_unwound = function.frame.is_unwound && !function.frame.never_returns && may_throw;
    // And a backtrace needs the return address, which is worth a few bytes unless every byte counts.
    let is_traced = function.goal != Goal::MinSize && !function.frame.is_naked;
    let missed_at_dead_ends = match (is_unwound, is_traced) {
        (true, _) => RegSet::ALL,
        (false, true) => RegSet::single(target.link_register()),
        (false, false) => RegSet::EMPTY,
    };
    let missed = |id: BlockId| if can_return(id) { RegSet::ALL } else { missed_at_dead_ends };
    let (clobbered, mut overwritten) = (target.caller_saved(), RegSet::EMPTY);
    for &id in &function.layout {
        let (mut inherited, mut written, mut has_slot, mut calls) = (RegSet::EMPTY, RegSet::EMPTY, false, false);
        for inst in &function.blocks[id].insts {
            calls |= inst.calls();
            let fresh = written;
            for operand in &inst.operands {
                match *operand {
                    Operand::Reg(Reg::Physical(reg), role) if role.is_def() => written.insert(reg),
                    Operand::Reg(Reg::Physical(reg), _) => inherited |= RegSet::single(reg) - fresh,
                    Operand::Slot(slot) => {
                        has_slot = true;
                        slot_uses[slot] += 1;
                        lets_address_out |= !inst.effects.intersects(Effects::LOADS | Effects::STORES);
                    }
                    _ => {}
                }
            }
        }
        written |= if calls { clobbered } else { RegSet::EMPTY };
        overwritten |= written & missed(id);
        usage[id] = Usage { touched: inherited | written, inherited, has_slot };
    }
    if wants_link_for_outlining(function, target) {
        overwritten.insert(target.link_register());
    }
    let area = target.save_area(function, overwritten & target.preserved(&function.frame));
    let (layout, offsets) = lay_out(function, area, &slot_uses, target.stack_align());

    let pointers: RegSet = area.frame_pointer.map(|it| it.0).into_iter().chain([target.stack_pointer()]).collect();
    let disturbed = pointers | target.frame_temporaries(&layout);
    let needs_frame = |id: BlockId| {
        let Usage { touched, inherited, has_slot } = usage[id];
        // A backtrace from a call that never returns still reads the frame record.
        let missed = if function.frame.keeps_frame_pointer { RegSet::ALL } else { missed(id) };
        // Even on a path that never returns, a value in a saved register would not outlive an epilogue.
        has_slot || touched.meets(disturbed) || (touched & missed | inherited).meets(area.saved)
    };
    let is_movable = area.is_movable && layout.size > 0 && layout.homed.is_empty() && !function.frame.returns_twice;
    let region = (is_movable && function.goal != Goal::CompileTime && function.notes.allows("shrink_wrap"))
        .then(|| Region::smallest(function, needs_frame, |id| can_return(id) || is_traced, lets_address_out))
        .flatten()
        .unwrap_or_else(|| Region::whole(function));

    let address = |function: &Function, slot| address(function, &layout, &offsets, slot, target);
    for index in 0..function.frame.homes.len() {
        let slot = function.frame.homes[index].slot;
        function.frame.homes[index].address = (slot_uses[slot] > 0).then(|| address(function, slot));
    }
    let mut unresolved = Vec::new();
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        if usage[id].has_slot {
            let mut insts = std::mem::take(&mut function.blocks[id].insts);
            if !resolve_slots(&mut insts, target, |slot| address(function, slot)) {
                unresolved.push(id);
            }
            function.blocks[id].insts = insts;
        }
    }
    if layout.size > 0 || area.signature.is_some() {
        let first = region.first;
        if first != function.entry() {
            function.notes.rewrote("shrink_wrap", []);
        }
        for id in region.close(function) {
            let insts = &mut function.blocks[id].insts;
            let mut exit = insts.pop().expect("a block ends with a terminator");
            let opcode = exit.opcode;
            insts.extend(function.notes.made("epilogue", target.epilogue(&layout, &mut exit)));
            if exit.opcode != opcode {
                function.notes.rewrote("epilogue", [exit.origin]);
            }
            exit.operands.extend(area.saved.iter().filter(|_| layout.is_handler).map(Operand::read));
            insts.push(exit);
        }
        let mut prologue = function.notes.made("prologue", target.prologue(&layout));
        prologue.iter_mut().for_each(|inst| inst.effects |= Effects::MAKES_FRAME);
        function.blocks[first].insts.splice(..0, prologue);
    }
    function.frame.saved = area.saved;
    if !unresolved.is_empty() {
        resolve_far_slots(function, &unresolved, target, address);
    }
    let frame = &mut function.frame;
    frame.loses_stack_pointer = layout.loses_stack_pointer;
    frame.size = layout.size as u64 + layout.realign.map_or(0, |align| u64::from(align - target.stack_align()));
    warn_of_size(function);
}

/// Outlined code may be called only where the link register is free, and a long leaf is likely to repeat itself.
fn wants_link_for_outlining(function: &Function, target: &dyn Target) -> bool {
    function.may_be_outlined
        && target.linkage(Ending::Plain).is_some_and(|linkage| linkage.link == target.link_register())
        && function.layout.iter().map(|&id| function.blocks[id].insts.len()).sum::<usize>() >= LONG_LEAF
}

fn warn_of_size(function: &mut Function) {
    let size = function.frame.size;
    if let Some(limit) = function.frame.size_limit.filter(|&limit| size > limit.into()) {
        let message = format!("this function's stack frame of {size} bytes exceeds the limit of {limit}");
        function.warnings.push(Problem::warning(function.span, message));
    }
}

/// Gives each slot that is used its offset from the stack pointer. Short encodings reach only the nearest bytes,
/// so those go to the slots with the most uses for their size. What a stack protector guards goes last.
fn lay_out(
    function: &Function,
    area: SaveArea,
    uses: &IndexVec<SlotId, u32>,
    stack_align: u32,
) -> (FrameLayout, IndexVec<SlotId, u64>) {
    let frame = &function.frame;
    let is_local = |&id: &SlotId| uses[id] > 0 && matches!(frame.slots[id].kind, SlotKind::Local | SlotKind::Spill);
    let mut order: Vec<SlotId> = frame.slots.ids().filter(is_local).collect();
    let density = |of: SlotId, over: SlotId| u64::from(uses[of]) * u64::from(frame.slots[over].size.max(1));
    order.sort_by(|&first, &second| density(second, first).cmp(&density(first, second)));
    let exposures: FxHashMap<SlotId, Exposure> = frame.hardening.exposed.iter().copied().collect();
    if !exposures.is_empty() {
        order.sort_by_key(|id| exposures.get(id));
    }

    let mut offsets = IndexVec::filled(0, frame.slots.len());
    let outgoing = outgoing_size(function, stack_align);
    let mut end = outgoing + u64::from(area.size_below);
    let locals = frame.slots.iter().filter(|slot| matches!(slot.kind, SlotKind::Local | SlotKind::Spill));
    let align = locals.map(|slot| slot.align).fold(stack_align, u32::max);
    // The last stretch of padding, which later slots fill if they fit.
    let mut hole = 0..0;
    for id in order {
        let slot = frame.slots[id];
        let place = |start: u64| start.next_multiple_of(slot.align.into());
        if place(hole.start) + u64::from(slot.size) <= hole.end && !exposures.contains_key(&id) {
            offsets[id] = place(hole.start);
            hole.start = offsets[id] + u64::from(slot.size);
        } else {
            offsets[id] = place(end);
            if offsets[id] > end {
                hole = end..offsets[id];
            }
            end = offsets[id] + u64::from(slot.size);
        }
    }
    let realign = (align > stack_align).then_some(align);
    let layout = FrameLayout {
        area,
        homed: frame.homed_registers,
        outgoing: outgoing as u32,
        size: (end + u64::from(area.size)).next_multiple_of(stack_align.into()) as i64,
        realign,
        loses_stack_pointer: frame.is_dynamic || realign.is_some(),
        is_handler: frame.interrupt_return.is_some(),
        goal: function.goal,
    };
    (layout, offsets)
}

fn outgoing_size(function: &Function, stack_align: u32) -> u64 {
    let align = if function.frame.is_dynamic { stack_align } else { 1 };
    function.frame.outgoing_size.next_multiple_of(align).into()
}

/// The register and the offset by which a slot is reached.
fn address(
    function: &Function,
    layout: &FrameLayout,
    offsets: &IndexVec<SlotId, u64>,
    slot: SlotId,
    target: &dyn Frames,
) -> (PhysReg, i64) {
    let from_entry = |offset: i64| {
        let (pointer, below) = layout.area.frame_pointer.expect("a frame of unknown size has a frame pointer");
        (pointer, offset + i64::from(below))
    };
    let local = offsets[slot] as i64;
    match function.frame.slots[slot].kind {
        SlotKind::Outgoing => (target.stack_pointer(), 0),
        SlotKind::Dynamic => (target.stack_pointer(), outgoing_size(function, target.stack_align()) as i64),
        SlotKind::Incoming(offset) if layout.loses_stack_pointer => from_entry(offset.into()),
        SlotKind::Incoming(offset) => (target.stack_pointer(), layout.size + i64::from(offset)),
        SlotKind::Local | SlotKind::Spill => match layout.area.base_pointer {
            Some(base) => (base, local),
            None if function.frame.is_dynamic => from_entry(local - layout.size),
            None => (target.stack_pointer(), local),
        },
    }
}

/// Returns false if it has left any slot that needs a temporary.
fn resolve_slots(insts: &mut Vec<Inst>, target: &dyn Frames, address: impl Fn(SlotId) -> (PhysReg, i64)) -> bool {
    let (mut additions, mut is_done) = (Vec::new(), true);
    for (at, inst) in insts.iter_mut().enumerate() {
        while let Some((position, slot)) = inst.slot() {
            let (base, offset) = address(slot);
            let Some(before) = target.resolve_slot(inst, position, base, offset) else {
                is_done = false;
                break;
            };
            for added in before {
                additions.push((at, added));
            }
        }
    }
    insert_all(insts, &mut additions);
    is_done
}
